//! Help with writing Rhai and Ink: what may be typed at a place, and what is wrong with an expression or a dialogue.

mod completion;
mod dialogues;
mod faults;
mod outline;
mod scripts;

pub use completion::{Completion, Group, Suggestion, complete};
pub use dialogues::{
    Passage, Reading, Route, conversation_problems, dialogue_fault, knot_places, offers_choices, read_dialogue,
};
pub use faults::{expression_problems, fault_in};
pub use scripts::{Help, complete_in_script, help_at};

use backlot_document::{Document, VariableNames, VariableReader};
use backlot_sim::ScriptEntry;
use std::sync::LazyLock;

static REFERENCE: LazyLock<Vec<ScriptEntry>> = LazyLock::new(backlot_sim::script_reference);

/// Where something is written.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub document: &'a Document,
    pub names: &'a VariableNames,
    /// The scene, and the entity that is `this`.
    pub reader: VariableReader<'a>,
    /// The names that are known there besides variables.
    pub locals: &'a [String],
    /// A script may call what changes the game, and has no variables by their bare names.
    pub is_a_script: bool,
}
