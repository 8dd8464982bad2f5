//! The Problems panel: the conflicts of a merge, and all else that is wrong with the project.

mod conflicts;

use super::register_panel;
use crate::context::{Cx, Findings, Panel, PanelInfo, Request};
use crate::preferences::layout::{PanelId, Place};
use crate::theme::icons::{self, ICON_ERROR, ICON_MOBILE};
use crate::theme::{self, colors};
use crate::widgets;
use backlot_document::{Problem, Remedy};
use backlot_model::Editor;
use egui::Ui;

pub const ID: PanelId = PanelId::new("Problems");

#[derive(Default)]
pub struct Problems;

register_panel!(Problems, 70);

impl Panel for Problems {
    fn info() -> PanelInfo {
        PanelInfo {
            id: ID,
            title: "Problems".into(),
            icon: icons::ICON_ERROR,
            place: Place::UnderViewport,
        }
    }

    fn badge(&self, editor: &Editor, findings: &Findings) -> usize {
        findings.count(editor.document())
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let problems = &cx.findings.problems;
        let conflicts: Vec<_> = cx.editor.document().conflicts().cloned().collect();
        let conflicts = conflicts::groups(&conflicts);
        if problems.is_empty() && conflicts.is_empty() {
            widgets::empty(
                ui,
                "No problems. Missing images and broken references would be listed here.",
                &[],
            );
        }
        widgets::padded_rows(
            ui,
            conflicts.len() + problems.len(),
            false,
            |ui, index| match conflicts.get(index) {
                Some(group) => conflicts::row(ui, cx, group),
                None => widgets::from_right(ui, theme::ROW, |ui| {
                    problem_row(ui, cx, &problems[index - conflicts.len()])
                }),
            },
        );
    }
}

fn problem_row(ui: &mut Ui, cx: &mut Cx, problem: &Problem) {
    let lost = problem.missing_file().filter(|path| cx.findings.missing.contains(path));
    if let Some(path) = lost
        && ui.small_button("Locate…").clicked()
    {
        cx.requests.push(Request::Locate(path.clone()));
    }
    let is_damaged = cx
        .editor
        .document()
        .damaged()
        .iter()
        .any(|error| error.file == problem.file);
    if is_damaged && ui.small_button("Backups…").clicked() {
        cx.request("Backups");
    }
    if let Some(remedy) = problem.remedy {
        let label = match remedy {
            Remedy::AlwaysExport => "Always export",
            Remedy::AddFont => "Add a font…",
            Remedy::ChooseEncoding => "Choose its encoding…",
            Remedy::KeepDropped => "Keep it",
            Remedy::DeclareVariable => "Declare it",
            Remedy::MergeAgain => "Merge it now",
            Remedy::UpdateNames => "Update the names",
            Remedy::ForgetPart(_) => "Leave it there",
        };
        if ui.small_button(label).clicked() {
            let subject = match &problem.kind {
                backlot_document::ProblemKind::UnknownVariable(name)
                | backlot_document::ProblemKind::LacksLetters(name) => name,
                _ => &problem.file,
            };
            cx.requests.push(Request::Remedy(remedy, subject.clone()));
        }
    }
    let is_mild = problem.is_a_loss() && !problem.breaks;
    let (icon, ink) = if is_mild {
        (ICON_MOBILE, colors(ui).accent_text)
    } else {
        (ICON_ERROR, colors(ui).error)
    };
    let text = problem.to_string();
    if widgets::list_row(ui, icon, ink, &text, false)
        .on_hover_text(&text)
        .clicked()
        && !is_damaged
    {
        cx.requests.push(Request::GoTo(Box::new(problem.clone())));
    }
}
