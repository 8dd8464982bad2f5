//! What the names in an expression mean.

use crate::session::players::variable_or_players;
use crate::state::Sim;
use crate::variable::Variable;
use backlot_document::Id;
use std::collections::BTreeMap;

static NO_LOCALS: BTreeMap<String, Variable> = BTreeMap::new();

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub this: Option<Id>,
    pub other: Option<Id>,
    /// The entity that a for-each has come to.
    pub item: Option<Id>,
    /// Named values that hide variables, such as a group's parameters.
    pub locals: &'a BTreeMap<String, Variable>,
}

impl Default for Context<'_> {
    fn default() -> Self {
        Self {
            this: None,
            other: None,
            item: None,
            locals: &NO_LOCALS,
        }
    }
}

pub(super) fn entity_value(id: Option<Id>) -> Variable {
    id.map_or(Variable::Nothing, |id| Variable::Entity { id })
}

impl Context<'_> {
    pub(crate) fn of(this: Id) -> Self {
        Self {
            this: Some(this),
            ..Self::default()
        }
    }

    /// What a bare name stands for.
    pub(super) fn value_of(&self, sim: &Sim, name: &str) -> Option<Variable> {
        if name == "other" {
            return Some(entity_value(self.other));
        }
        if name == "item" && self.item.is_some() {
            return Some(entity_value(self.item));
        }
        let local = self.locals.get(name).cloned();
        local.or_else(|| variable_or_players(sim, self.this, name))
    }
}
