//! How a saved game names a state of a machine. A game knows those by their indices, which an update may shift.

use backlot_document::{Id, Layer};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StateName {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<Id>,
    name: String,
}

impl StateName {
    pub(super) fn new(id: Option<Id>, name: &str) -> Self {
        Self { id, name: name.into() }
    }

    pub fn all_in(layer: &Layer) -> Vec<Self> {
        layer
            .states
            .iter()
            .map(|state| Self::new(state.id, &state.name))
            .collect()
    }

    /// Its index among the present ones. It had `index` when it was saved.
    pub fn index_in(&self, index: usize, present: &[Self]) -> Option<usize> {
        let by_id = present
            .iter()
            .position(|other| other.id.is_some() && other.id == self.id);
        let has_not_moved = present.get(index).is_some_and(|other| other.name == self.name);
        by_id
            .or(has_not_moved.then_some(index))
            .or_else(|| present.iter().position(|other| other.name == self.name))
    }
}
