//! What panels, pages and dialogs are handed in place of the app: the editor to read, and queues for what they want
//! done.
//!
//! Edits are applied as soon as whoever queued them has drawn. Requests wait for the end of the frame.

mod dialog;
mod library;
mod log;
mod panel;

pub use dialog::{Dialog, DialogCx, Reply, Then};
pub use library::{Answer, Inquiry, LibraryView};
pub use log::{Level, Log};
pub use panel::{Cx, Page, Panel, PanelHost, PanelInfo, SharedView};

use crate::preferences::layout::PanelId;
use backlot_document::{AssetPath, Document, Fit, Match, Problem, Remedy};
use backlot_model::{CommandId, Commands, Editor};
use backlot_sim::Note;
use egui::{Context, Ui};
use std::collections::BTreeSet;

/// What is asked of the app. It is done when the frame has been laid out.
pub enum Request {
    Do(CommandId),
    Show(Box<dyn Dialog>),
    /// Fills the middle with a page, or with `None` the scene.
    Page(Option<Box<dyn Page>>),
    Reveal(PanelId),
    /// Selects an asset, so that the Inspector shows it.
    Inspect(AssetPath),
    DeselectAsset,
    /// Opens the tree of the Assets panel down to a folder.
    RevealFolder(AssetPath),
    /// The same, and lists what is in it.
    ShowFolder(AssetPath),
    GoToUse(Match),
    /// Opens a text beside the viewport, maybe at a line.
    Code(AssetPath, Option<usize>),
    /// Asks for the file of a missing asset.
    Locate(AssetPath),
    /// Mends a problem of a file, or of the variable with that name.
    Remedy(Remedy, String),
    /// Selects a problem's cause: an entity, an asset, or the settings.
    GoTo(Box<Problem>),
    /// Adds what a script has said to the Console.
    Note(Note),
}

/// What the last check of the project found.
#[derive(Default)]
pub struct Findings {
    pub problems: Vec<Problem>,
    /// The assets that are referred to and are not there.
    pub missing: BTreeSet<AssetPath>,
    /// How the game fares on the device that is previewed.
    pub fit: Fit,
}

impl Findings {
    /// With the conflicts.
    pub fn count(&self, document: &Document) -> usize {
        self.problems.len() + document.conflicts().count()
    }
}

/// An edit that a widget has begun. It becomes one undo step when the drag or the typing ends.
pub struct OpenEdit {
    label: String,
    /// The widget that had the keyboard as it began.
    pub focus: Option<egui::Id>,
}

impl OpenEdit {
    pub fn commit(self, editor: &mut Editor) {
        editor.commit(self.label);
    }
}

type Edit = Box<dyn FnOnce(&mut Editor, &mut Vec<Request>)>;

enum Step {
    Edit(Edit),
    Open(OpenEdit),
    Commit,
}

/// The changes to the editor that a panel or a dialog has asked for while it drew, in order.
#[derive(Default)]
pub struct EditQueue(Vec<Step>);

impl EditQueue {
    fn edit(&mut self, edit: impl FnOnce(&mut Editor, &mut Vec<Request>) + 'static) {
        self.0.push(Step::Edit(Box::new(edit)));
    }

    fn open(&mut self, ui: &Ui, label: String) {
        let focus = ui.memory(egui::Memory::focused);
        self.0.push(Step::Open(OpenEdit { label, focus }));
    }

    fn commit(&mut self) {
        self.0.push(Step::Commit);
    }

    pub fn apply(self, ctx: &Context, editor: &mut Editor, open: &mut Option<OpenEdit>, requests: &mut Vec<Request>) {
        if !self.0.is_empty() {
            // Whoever queued them has drawn the editor as it was before.
            ctx.request_repaint();
        }
        for step in self.0 {
            match step {
                Step::Edit(edit) => edit(editor, requests),
                Step::Open(edit) => *open = Some(edit),
                Step::Commit => {
                    if let Some(edit) = open.take() {
                        edit.commit(editor);
                    }
                }
            }
        }
    }
}

/// Those of some commands that have a place in the menus, with the scene that is in view.
pub fn offered(commands: &Commands, editor: Option<&Editor>, ids: &[CommandId]) -> Vec<CommandId> {
    let kind = editor
        .and_then(Editor::scene)
        .map(|scene| scene.kind)
        .unwrap_or_default();
    ids.iter().copied().filter(|id| commands[*id].suits(kind)).collect()
}
