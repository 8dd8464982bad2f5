//! Stands in for `story.rs` in a player that has no Ink.

use super::telling::{DialogueError, Line, Move, Progress, Teller};
use crate::variable::Variable;
use backlot_document::{AssetPath, Document};

pub fn check_dialogue(_: &Document, _: &AssetPath) -> Result<(), DialogueError> {
    Err(DialogueError::new("this player was built without dialogue"))
}

pub fn dialogue_variables(_: &Document, _: &AssetPath) -> Vec<(String, Variable)> {
    Vec::new()
}

pub(super) fn advance(teller: &Teller, _: &mut Progress, _: &Move) -> Result<Line, DialogueError> {
    check_dialogue(teller.assets, teller.dialogue).map(|()| Line::default())
}
