//! What an edit comes to.

use super::Editor;
use super::refusal::Refusal;
use backlot_document::{Entity, Id, Patch};
use std::sync::Arc;

pub(crate) fn label(verb: &str, entities: &[Arc<Entity>]) -> String {
    match entities {
        [one] => format!("{verb} {}", one.name),
        many => format!("{verb} {} entities", many.len()),
    }
}

pub(crate) fn label_for(editor: &Editor, verb: &str, ids: &[Id]) -> String {
    label(
        verb,
        &ids.iter()
            .filter_map(|id| editor.scene()?.get(*id).cloned())
            .collect::<Vec<_>>(),
    )
}

/// One undo step, worked out and not yet done.
#[derive(Clone, Debug)]
#[must_use]
pub struct Transaction {
    pub label: String,
    pub patches: Vec<Patch>,
    /// What is selected afterwards; with `None`, the selection stays.
    pub selection: Option<Vec<Id>>,
}

impl Transaction {
    pub fn new(label: impl Into<String>, patches: Vec<Patch>) -> Self {
        Self {
            label: label.into(),
            patches,
            selection: None,
        }
    }

    pub fn selecting(self, ids: impl IntoIterator<Item = Id>) -> Self {
        Self {
            selection: Some(ids.into_iter().collect()),
            ..self
        }
    }
}

/// What [`Editor::submit`] takes.
pub type EditResult = Result<Transaction, Refusal>;
