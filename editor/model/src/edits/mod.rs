//! The edits that menus and panels ask for. Each works out patches, and applies them as one undo step.

mod arrange;
mod assets;
mod clipboard;
mod create;
mod custom;
mod fields;
mod layers;
mod tree;

pub use arrange::Alignment;
pub(crate) use arrange::moved;
pub(crate) use clipboard::Clipboard;
pub use create::Preset;
pub use layers::{add_value, marker_color};
pub use tree::Drop;

use crate::Editor;
use backlot_document::{Entity, Id, Patch};
use std::sync::Arc;

impl Editor {
    /// Patches that put entities into the scene in view.
    pub(crate) fn put(&self, entities: impl IntoIterator<Item = Entity>) -> Vec<Patch> {
        let Some(path) = self.scene_path() else { return Vec::new() };
        entities.into_iter().map(|entity| Patch::put(path, entity)).collect()
    }

    /// Patches that make the same kind of change to several entities.
    pub(crate) fn changed<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a Id>,
        mut change: impl FnMut(&mut Entity),
    ) -> Vec<Patch> {
        self.put(ids.into_iter().filter_map(|id| self.scene()?.get(*id)).map(|entity| {
            let mut entity = Entity::clone(entity);
            change(&mut entity);
            entity
        }))
    }

    /// The name of an undo step for the selection, such as "Move Hero".
    pub fn label(&self, verb: &str) -> String {
        label(verb, &self.selected().cloned().collect::<Vec<_>>())
    }
}

pub(crate) fn label(verb: &str, entities: &[Arc<Entity>]) -> String {
    match entities {
        [one] => format!("{verb} {}", one.name),
        many => format!("{verb} {} entities", many.len()),
    }
}
