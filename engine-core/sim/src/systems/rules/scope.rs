//! What the names in a rule mean while it runs.

use super::arguments::Arguments;
use super::listeners::RuleId;
use crate::state::Sim;
use crate::systems::expressions::{self, Context, ExpressionError};
use crate::variable::Variable;
use backlot_document::Id;
use backlot_document::components::{Action, ActionValue, Rule, Subject};
use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::convert::Infallible;

/// The name by which expressions read the turn of the innermost loop.
const INDEX: &str = "index";

pub(super) struct Scope<'a> {
    pub id: &'a RuleId,
    pub rule: &'a Rule,
    pub arguments: Option<&'a Arguments>,
    pub other: Option<Id>,
    pub item: Option<Id>,
    locals: Cow<'a, BTreeMap<String, Variable>>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(id: &'a RuleId, rule: &'a Rule, arguments: Option<&'a Arguments>, other: Option<Id>) -> Self {
        static NO_LOCALS: BTreeMap<String, Variable> = BTreeMap::new();
        Self {
            id,
            rule,
            arguments,
            other,
            item: None,
            locals: Cow::Borrowed(arguments.map_or(&NO_LOCALS, |arguments| &arguments.values)),
        }
    }

    pub(super) fn context(&self) -> Context<'_> {
        Context {
            other: self.other,
            item: self.item,
            locals: &self.locals,
            ..Context::of(self.id.entity)
        }
    }

    pub(super) fn local(&self, name: &str) -> Option<&Variable> {
        self.locals.get(name)
    }

    /// A text with the parameters that it names in braces.
    pub(super) fn fill_in_locals(&self, text: &str) -> String {
        let locals = self.locals.iter();
        locals.fold(text.to_owned(), |text, (name, value)| {
            text.replace(&format!("{{{name}}}"), &value.to_string())
        })
    }

    /// Returns the one that it had.
    pub(super) fn set_index(&mut self, index: Option<Variable>) -> Option<Variable> {
        let locals = self.locals.to_mut();
        match (index, locals.get_mut(INDEX)) {
            (Some(index), Some(old)) => Some(std::mem::replace(old, index)),
            (Some(index), None) => locals.insert(INDEX.into(), index),
            (None, _) => locals.remove(INDEX),
        }
    }

    pub(super) fn entity(&self, named: Option<Id>) -> Option<Id> {
        self.arguments.map_or(named, |arguments| arguments.entity(named))
    }

    /// Whether the entities that an action's fields name may be parameters of the rule's group.
    pub(super) fn may_name_parameters(&self, action: &Action) -> bool {
        self.arguments.is_some_and(|arguments| !arguments.entities.is_empty()) && action.has_field_of::<Option<Id>>()
    }

    /// Replaces those parameters by the entities that they stand for.
    pub(super) fn put_in_entities(&self, action: &mut Action) {
        if !self.may_name_parameters(action) {
            return;
        }
        let Ok(()) = action.try_each_field(|_, slot: &mut dyn ActionValue| {
            if let Some(named) = (slot as &mut dyn Any).downcast_mut::<Option<Id>>() {
                *named = self.entity(*named);
            }
            Ok::<(), Infallible>(())
        });
    }

    pub(super) fn subject(&self, who: Subject, named: Option<Id>) -> Option<Id> {
        match who {
            Subject::This => Some(self.id.entity),
            Subject::Other => self.other,
            Subject::Item => self.item,
            Subject::Entity => self.entity(named),
        }
    }

    /// Tells the designer of a fault of the rule, once in each scene.
    pub(super) fn complain(&self, sim: &mut Sim, fault: &str) {
        let name = sim.name_of(self.id.entity);
        sim.notes
            .complain_once(format!("{name}, {}, {fault}", self.id.title(self.rule)));
    }

    /// Tells the designer of an expression that has failed.
    pub(super) fn report(&self, sim: &mut Sim, error: &ExpressionError) {
        expressions::report(sim, self.id.entity, &self.id.title(self.rule), error);
    }

    /// The value of an expression, or `None` for one that has failed and is reported.
    pub(super) fn checked<T>(&self, sim: &mut Sim, outcome: Result<T, ExpressionError>) -> Option<T> {
        outcome.inspect_err(|error| self.report(sim, error)).ok()
    }
}
