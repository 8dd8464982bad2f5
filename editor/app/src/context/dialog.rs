//! Modal dialogs, and the context that they draw with.

use super::{EditQueue, Request};
use crate::media::Pictures;
use crate::preferences::Preferences;
use backlot_model::{CommandId, Commands, Editor};
use egui::Ui;
use std::any::Any;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Then {
    Stay,
    Close,
}

pub trait Dialog: Any {
    /// Empty for a dialog without a heading.
    fn title(&self) -> String;

    fn width(&self) -> f32 {
        440.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then;
}

/// What every dialog works with.
pub struct DialogCx<'a> {
    /// `None` while no project is open.
    pub editor: Option<&'a Editor>,
    pub commands: &'a Commands,
    pub can: &'a dyn Fn(CommandId) -> bool,
    pub preferences: &'a mut Preferences,
    pub pictures: &'a mut Pictures,
    pub requests: &'a mut Vec<Request>,
    pub edits: &'a mut EditQueue,
}

impl DialogCx<'_> {
    /// Queues a change of the editor, which is made once the dialog has drawn.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Editor) + 'static) {
        self.edits.edit(|editor, _| edit(editor));
    }

    /// The same, for a change whose result decides what is to be requested.
    pub fn edit_and_request(&mut self, edit: impl FnOnce(&mut Editor, &mut Vec<Request>) + 'static) {
        self.edits.edit(edit);
    }

    /// Names the preview that has just been queued. It becomes one undo step when the drag or the typing ends.
    pub fn editing(&mut self, ui: &Ui, label: impl Into<String>) {
        self.edits.open(ui, label.into());
    }

    pub fn request(&mut self, id: CommandId) {
        self.requests.push(Request::Do(id));
    }
}

/// Carries a dialog's answer back to whoever asked. Only the first answer counts.
pub struct Reply<T>(Option<Box<dyn FnOnce(T) + Send>>);

impl<T> Reply<T> {
    pub fn new(deliver: impl FnOnce(T) + Send + 'static) -> Self {
        Self(Some(Box::new(deliver)))
    }

    pub fn send(&mut self, answer: T) {
        if let Some(deliver) = self.0.take() {
            deliver(answer);
        }
    }
}
