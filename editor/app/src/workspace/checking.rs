//! Looks for the project's problems on another thread, whenever it has changed.

use super::Workspace;
use super::jobs::JobKind;
use super::project::Checked;
use crate::checks::problems::check;
use crate::context::{Findings, Level};
use crate::panels;
use backlot_document::{Document, Fit, Problem, Profile, Remedy};
use backlot_model::edits::assets::exporting;
use backlot_model::viewport::screen;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// `git add` changes no file that is watched, so a merge that waits for it is looked at this often.
const GIT_POLL: Duration = Duration::from_secs(3);

struct Outcome {
    findings: Findings,
    would_lose_work: bool,
    waits_for_git: bool,
    variables: backlot_document::VariableNames,
}

/// Is called in every frame.
pub fn follow(workspace: &mut Workspace) {
    let Some(project) = &mut workspace.project else { return };
    if let Some(due) = project.check_again_at {
        workspace
            .ctx
            .request_repaint_after(due.saturating_duration_since(Instant::now()));
        if due <= Instant::now() {
            project.check_again_at = None;
            project.checked = None;
        }
    }
    let named = project
        .editor
        .playing()
        .map(|play| play.runner.game().take_named_assets());
    for path in named.into_iter().flatten() {
        if project.editor.playtests_mut().named_assets.insert(path) {
            project.checked = None;
        }
    }
    let device = screen::device(&project.editor);
    let wanted = Some(Checked {
        revision: project.editor.revision(),
        device: device.clone(),
    });
    if project.checked == wanted || project.editor.is_busy() || workspace.jobs.has(JobKind::Quiet) {
        return;
    }
    project.checked = wanted;
    let document = project.editor.document().clone();
    let root = project.root().map(Path::to_owned);
    let unreadable = project.unreadable.clone();
    let named = project.editor.playtests().named_assets.clone();
    workspace.jobs.spawn(JobKind::Quiet, "Checking the project", move || {
        let mut outcome = examine(&document, device, root, unreadable);
        outcome.findings.problems.extend(exporting::left_out(&document, &named));
        move |workspace: &mut Workspace| take_in(workspace, outcome)
    });
}

fn examine(
    document: &Document,
    device: Option<Profile>,
    root: Option<PathBuf>,
    unreadable: Option<Problem>,
) -> Outcome {
    let mut problems = check(document);
    let fit = device.map(|profile| Fit::new(document, &profile)).unwrap_or_default();
    let missing = if problems.is_empty() {
        BTreeSet::new()
    } else {
        document.missing()
    };
    let git = root.map(|root| backlot_model::git_findings(&root)).unwrap_or_default();
    let has_old_names = problems
        .iter()
        .any(|problem| problem.remedy == Some(Remedy::UpdateNames));
    let would_lose_work = has_old_names || !git.problems.is_empty();
    let waits_for_git = !git.problems.is_empty() || !git.waiting.is_empty();
    problems.splice(..0, unreadable.into_iter().chain(git.problems).chain(git.waiting));
    problems.extend(fit.losses.iter().cloned());
    Outcome {
        findings: Findings { problems, missing, fit },
        would_lose_work,
        waits_for_git,
        variables: backlot_document::VariableNames::of(document),
    }
}

/// Declares a variable that a rule reads as one of the game's, and shows it.
pub fn declare(workspace: &mut Workspace, name: &str) {
    use backlot_model::edits::project::variables::{self, Declarer};
    let Some(project) = &mut workspace.project else { return };
    let new = backlot_document::components::Declaration::new(name, &backlot_document::Variable::Number(0.0));
    project
        .editor
        .submit(variables::declare(&project.editor, Declarer::Game, new));
    workspace.reveal(panels::variables::ID);
}

fn take_in(workspace: &mut Workspace, outcome: Outcome) {
    let Some(project) = &mut workspace.project else { return };
    let is_news = outcome.findings.problems.first() != project.findings.problems.first();
    project.check_again_at = outcome.waits_for_git.then(|| Instant::now() + GIT_POLL);
    let is_newly_left_out = |problem: &&Problem| {
        problem.remedy == Some(Remedy::AlwaysExport) && !project.findings.problems.contains(problem)
    };
    for problem in outcome.findings.problems.iter().filter(is_newly_left_out) {
        let warning = format!("{problem}. Click Always export in Problems");
        workspace.log.say(Level::Warning, warning);
    }
    project.findings = outcome.findings;
    crate::widgets::set_variable_names(&workspace.ctx, outcome.variables);
    if outcome.would_lose_work && is_news {
        workspace.reveal(panels::problems::ID);
    }
}
