//! Brings in what artists save in other programs, and does what can be done with an asset's source.

use super::Workspace;
use super::files::file_name;
use super::jobs::JobKind;
use super::pickers::ask_for_one;
use super::project::Project;
use crate::context::Level;
use crate::dialogs::{Question, Wanted};
use crate::panels;
use crate::recovery::FolderWatch;
use backlot_document::{AssetPath, Document, Result};
use backlot_import::{Imported, Sources, Update};
use backlot_model::edits::assets::library;
use backlot_model::edits::project::versions;
use egui::{Context, Event};
use std::path::{Path, PathBuf};

/// What the open project knows of its sources.
pub struct Linked {
    pub(super) sources: Sources,
    /// Hears of the folders outside the project that hold some.
    pub(super) watch: FolderWatch,
    /// The project as it was before its folder was last read, until the sources have been looked at.
    pub(super) before: Option<Document>,
    /// Rises whenever an import changes `sources`, which makes a look that began before it worthless.
    pub(super) imports: u64,
}

impl Linked {
    pub(super) fn new(sources: Sources, ctx: &Context) -> Self {
        Self {
            sources,
            watch: FolderWatch::new(ctx),
            before: None,
            imports: 0,
        }
    }

    /// Takes over the sources that an import has worked with.
    pub(super) fn take(&mut self, sources: Sources) {
        self.sources = sources;
        self.imports += 1;
        self.watch.stir();
    }
}

pub(super) fn linked(workspace: &mut Workspace) -> Option<&mut Linked> {
    let project = workspace.project.as_mut()?;
    let root = project.root().map(Path::to_owned);
    let open = || {
        Linked::new(
            Sources::open(root.as_deref(), workspace.startup.data.as_deref()),
            &workspace.ctx,
        )
    };
    Some(project.linked.get_or_insert_with(open))
}

/// Is called in every frame.
pub fn follow(workspace: &mut Workspace, ctx: &Context) {
    let is_waiting = [JobKind::Reading, JobKind::Writing, JobKind::Linking]
        .into_iter()
        .any(|kind| workspace.jobs.has(kind));
    let Some(editor) = workspace.editor() else { return };
    let is_busy = editor.is_busy();
    let Some(linked) = linked(workspace) else { return };
    if ctx.input(|input| input.events.contains(&Event::WindowFocused(true))) {
        linked.watch.stir();
    }
    if is_waiting || is_busy || !linked.watch.is_due(ctx) {
        return;
    }
    let mut sources = linked.sources.clone();
    let imports = linked.imports;
    let before = linked.before.clone();
    let Some(project) = &workspace.project else { return };
    let document = project.editor.document().clone();
    let revision = project.editor.revision();
    workspace
        .jobs
        .spawn(JobKind::Linking, "Looking at the sources", move || {
            let update = sources.catch_up(&document, before.as_ref().unwrap_or(&document));
            let folders = sources.outside_folders(&update.document);
            move |workspace: &mut Workspace| {
                let Some(Project {
                    editor,
                    linked: Some(linked),
                    ..
                }) = &mut workspace.project
                else {
                    return;
                };
                let is_overtaken = !update.changed.is_empty() && (editor.is_busy() || editor.revision() != revision);
                if is_overtaken || linked.imports != imports {
                    return linked.watch.stir();
                }
                linked.sources = sources;
                linked.before = None;
                linked.watch.set_folders(folders);
                take_in(workspace, update);
            }
        });
}

fn take_in(workspace: &mut Workspace, update: Update) {
    let Some(project) = &mut workspace.project else { return };
    project.shared.sources = update.states;
    if !update.changed.is_empty() {
        let label = match &update.changed[..] {
            [only] => format!("Bring in {only}"),
            many => format!("Bring in {} files", many.len()),
        };
        merge(workspace, label, &update.document, &update.warnings);
    }
    for name in &update.changed {
        workspace.log.say(Level::Note, format!("Brought in {name}"));
    }
    for error in &update.failures {
        workspace
            .log
            .say(Level::Error, format!("A changed file could not be brought in: {error}"));
        workspace.reveal(panels::console::ID);
    }
    remember(workspace);
}

/// Makes one undo step of an update, and shows what came of it.
fn merge(workspace: &mut Workspace, label: String, updated: &Document, warnings: &[String]) {
    let Some(editor) = workspace.editor_mut() else { return };
    let conflicts = editor.document().conflicts().count();
    versions::take_update(editor, label, updated);
    for warning in warnings {
        workspace.log.say(Level::Warning, warning);
    }
    if updated.conflicts().count() > conflicts {
        let text = "Some changes in the source conflict with yours; yours are kept, and Problems has the choice";
        workspace.log.say(Level::Warning, text);
        workspace.reveal(panels::problems::ID);
    }
}

pub(super) fn remember(workspace: &mut Workspace) {
    let Some(mut sources) = linked(workspace).map(|linked| linked.sources.clone()) else {
        return;
    };
    workspace
        .jobs
        .spawn(JobKind::Backing, "Remembering the sources", move || {
            if let Err(error) = sources.remember() {
                tracing::warn!("the sources that were chosen could not be remembered: {error}");
            }
            |_: &mut Workspace| {}
        });
}

/// Runs an import that the designer has asked for, for the selected asset.
fn update_selected(
    workspace: &mut Workspace,
    verb: &'static str,
    import: impl FnOnce(&mut Sources, &Document, &AssetPath) -> Result<Imported> + Send + 'static,
) {
    let Some(mut sources) = linked(workspace).map(|linked| linked.sources.clone()) else {
        return;
    };
    let Some(project) = &workspace.project else { return };
    let Some(asset) = project.shared.selected_asset.clone() else {
        return;
    };
    let mut document = project.editor.document().clone();
    let label = format!("{verb} {}", asset.file_name());
    workspace.jobs.spawn(JobKind::Reading, label.clone(), move || {
        let result = import(&mut sources, &document, &asset);
        move |workspace: &mut Workspace| match result {
            Ok(mut imported) => {
                for patch in &mut imported.patches {
                    document.apply(patch);
                }
                merge(workspace, label, &document, &imported.warnings);
                if let Some(linked) = linked(workspace) {
                    linked.take(sources);
                }
            }
            Err(error) => workspace.fail("Could not import", error),
        }
    });
}

pub fn reimport(workspace: &mut Workspace) {
    update_selected(workspace, "Reimport", |sources, document, asset| {
        sources.reimport(document, asset)
    });
}

pub fn ask_to_relink(workspace: &mut Workspace) {
    let question = Question {
        title: "Choose the asset's source",
        verb: "Link",
        wanted: Wanted::Imports,
    };
    ask_for_one(workspace, question, |workspace, file| {
        update_selected(workspace, "Relink", move |sources, document, asset| {
            sources.relink(document, asset, &file)
        });
    });
}

pub fn unlink(workspace: &mut Workspace) {
    if let Some(project) = &mut workspace.project
        && let Some(asset) = &project.shared.selected_asset
    {
        project.editor.submit(library::unlink(&project.editor, asset));
    }
}

fn selected_file(workspace: &mut Workspace) -> Option<PathBuf> {
    linked(workspace)?;
    let project = workspace.project.as_ref()?;
    let asset = project.shared.selected_asset.as_ref()?;
    project
        .linked
        .as_ref()?
        .sources
        .file_of(project.editor.document(), asset)
}

fn open_with_system(workspace: &mut Workspace, path: Option<PathBuf>) {
    let Some(path) = path else {
        let text =
            "It has no file that another program opens. Save the project first, or choose Relink… to name its source.";
        return workspace.fail("Could not open the asset", text);
    };
    if let Some(open) = &workspace.startup.open_file {
        return open(&path);
    }
    workspace.jobs.spawn(JobKind::Quiet, "Opening a file", move || {
        let result = opener::open(&path);
        move |workspace: &mut Workspace| {
            if let Err(error) = result {
                workspace.fail(&format!("Could not open {}", file_name(&path)), error);
            }
        }
    });
}

pub fn open_source(workspace: &mut Workspace) {
    let file = selected_file(workspace);
    open_with_system(workspace, file);
}

pub fn show_in_folder(workspace: &mut Workspace) {
    let stored = workspace
        .project
        .as_ref()
        .and_then(|project| Some(project.root()?.join(project.shared.selected_asset.as_ref()?.as_str())));
    let folder = selected_file(workspace)
        .or(stored)
        .and_then(|file| Some(file.parent()?.to_owned()));
    // On macOS, opening a folder whose name has an ending may run it as a program.
    let is_plain = |folder: &PathBuf| folder.is_dir() && !(cfg!(target_os = "macos") && folder.extension().is_some());
    open_with_system(workspace, folder.filter(is_plain));
}
