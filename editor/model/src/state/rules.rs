//! What the Rules panel has in hand: the rules that are chosen, and what was copied.

use backlot_document::components::Rule;
use backlot_document::{AssetPath, Id};

/// Whose list of rules is meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RuleOwner {
    Entity(Id),
    Group(AssetPath),
}

#[derive(Clone, Default)]
pub struct RuleDesk {
    /// Whether the Edit menu means rules.
    pub focused: bool,
    /// The group that is shown in place of the selection's rules, until something else is selected.
    pub group: Option<AssetPath>,
    /// Each by its owner and its id. Some may be gone.
    pub chosen: Vec<(RuleOwner, Id)>,
    pub(crate) copied: Vec<Rule>,
}
