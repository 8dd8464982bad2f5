//! Fills in the values of an action, or of a rule, that expressions give.

use super::context::Context;
use super::error::{Cause, ExpressionError};
use super::evaluate;
use crate::state::Sim;
use crate::systems::scripts::field_value;
use crate::variable::{Variable, numbered};
use backlot_document::components::{Action, ActionValue, Assignment, FieldValue, NamedValue, RuleAction, Subject};
use backlot_document::{AnyValue, Expression, Expressions, Field, FieldKind, Form, Id};
use glam::Vec3;
use std::any::Any;
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

static FIELDS: LazyLock<HashMap<String, Field>> = LazyLock::new(|| {
    let fields = Form::of::<RuleAction>().fields.into_iter();
    fields.map(|field| (field.name.clone(), field)).collect()
});

/// An action of a rule with its values, and its `entity`, as they are now. `None` is for one that is passed over, since it is
/// on a variable which the Other or the Item does not have.
pub(crate) fn work_out<'a>(
    sim: &mut Sim,
    listed: &'a RuleAction,
    context: &Context,
) -> Result<Option<Cow<'a, RuleAction>>, ExpressionError> {
    sim.pending.this = context.this;
    sim.pending.other = context.other;
    sim.pending.item = context.item;
    let action = &listed.action;
    let mut worked_out = Cow::Borrowed(listed);
    if !listed.expressions.is_empty() || action.has_field_of::<AnyValue>() || action.has_field_of::<Vec<NamedValue>>() {
        let mut new = RuleAction::on(listed.who, action.clone());
        new.id = listed.id;
        new.entity = listed.entity;
        let mut fill = |name: &str, slot: &mut dyn ActionValue| fill_in(sim, &listed.expressions, context, name, slot);
        if listed.who == Subject::Entity {
            fill("entity", &mut new.entity)?;
        }
        new.action.try_each_field(fill)?;
        worked_out = Cow::Owned(new);
    }
    Ok(has_its_variable(sim, &worked_out, context).then_some(worked_out))
}

/// Anything may be the Other, and touching a wall must not change the game's variable of the same name.
fn has_its_variable(sim: &Sim, listed: &RuleAction, context: &Context) -> bool {
    let (Action::SetVariable { variable, .. }
    | Action::AddToVariable { variable, .. }
    | Action::KeepHighest { variable, .. }
    | Action::Toggle { variable }) = &listed.action
    else {
        return true;
    };
    let subject = match listed.who {
        // What a rule has destroyed no longer declares anything.
        Subject::This if context.this.is_some_and(|this| sim.world.scene().get(this).is_none()) => {
            return sim
                .shared_variable(&numbered(variable, || sim.pending.player))
                .is_some();
        }
        Subject::This | Subject::Entity => return true,
        Subject::Other => context.other,
        Subject::Item => context.item,
    };
    subject.is_some_and(|id| sim.declarer(id, variable).is_some() || sim.entity_variable(id, variable).is_some())
}

fn fill_in(
    sim: &mut Sim,
    expressions: &Expressions,
    context: &Context,
    name: &str,
    slot: &mut dyn ActionValue,
) -> Result<(), ExpressionError> {
    let typed: &mut dyn Any = &mut *slot;
    if let Some(any) = typed.downcast_mut::<AnyValue>() {
        return fill_any(sim, context, any);
    }
    if let Some(values) = typed.downcast_mut::<Vec<NamedValue>>() {
        for named in values {
            fill_any(sim, context, &mut named.value)?;
        }
        return Ok(());
    }
    if let Some(fields) = typed.downcast_mut::<Vec<FieldValue>>() {
        for set in fields {
            fill_in(sim, &set.expressions, context, "field", &mut set.field)?;
        }
        return Ok(());
    }
    let Some(expression) = expressions.get(name) else {
        return Ok(());
    };
    let value = evaluate(sim, expression, context)?;
    put(sim, name, slot, value).map_err(|cause| ExpressionError::new(expression, cause))
}

fn fill_any(sim: &mut Sim, context: &Context, any: &mut AnyValue) -> Result<(), ExpressionError> {
    if !any.expression.is_empty() {
        any.value = evaluate(sim, &any.expression, context)?;
    }
    Ok(())
}

/// A number is kept to its field's range, as in the Inspector.
fn put(sim: &Sim, name: &str, slot: &mut dyn ActionValue, value: Variable) -> Result<(), Cause> {
    let typed: &mut dyn Any = &mut *slot;
    if let Some(any) = typed.downcast_mut::<Variable>() {
        *any = value;
        return Ok(());
    }
    if let Some(vector) = typed.downcast_mut::<Vec3>() {
        let Variable::Vector { parts } = value else {
            return Err(wrong_type("a vector", &value));
        };
        *vector = parts.clamp(Vec3::splat(-1e7), Vec3::splat(1e7));
        return Ok(());
    }
    if let Some(text) = typed.downcast_mut::<String>() {
        *text = value.to_string();
        return Ok(());
    }
    let given = value.clone();
    let unsuited = |field: &str| Cause::Unsuited {
        field: field.into(),
        given: given.described(),
    };
    if let Some(assignment) = typed.downcast_mut::<Assignment>() {
        let registry = sim.world.assets().registry();
        let field = registry.field(&assignment.component, &assignment.field);
        assignment.value = field_value(sim, &field.ok_or_else(|| unsuited(&assignment.field))?.kind, value)?;
        return Ok(());
    }
    let field = FIELDS.get(name).ok_or_else(|| unsuited(name))?;
    let value = match &field.kind {
        FieldKind::Number { range, .. } => {
            let number = as_number(&value)?.clamp(range.min, range.max);
            if let Some(float) = typed.downcast_mut::<f32>() {
                *float = number as f32;
                return Ok(());
            }
            (number.round() as i64).into()
        }
        FieldKind::Flag => value.is_on().into(),
        kind => field_value(sim, kind, value)?,
    };
    if slot.read_from(&value) {
        Ok(())
    } else {
        Err(unsuited(&field.label))
    }
}

fn wrong_type(wanted: &'static str, given: &Variable) -> Cause {
    Cause::WrongType {
        wanted,
        given: given.described(),
    }
}

pub(super) fn as_number(value: &Variable) -> Result<f64, Cause> {
    match value {
        Variable::Flag(_) | Variable::Count(_) | Variable::Number(_) => Ok(value.amount()),
        _ => Err(wrong_type("a number", value)),
    }
}

/// An expression that must give a number.
pub(crate) fn number_of(sim: &mut Sim, expression: &Expression, context: &Context) -> Result<f64, ExpressionError> {
    let value = evaluate(sim, expression, context)?;
    as_number(&value).map_err(|cause| ExpressionError::new(expression, cause))
}

/// Tells the designer, once in each scene, that an expression of an entity's rule has failed. `rule` is what that is called.
pub(crate) fn report(sim: &mut Sim, entity: Id, rule: &str, error: &ExpressionError) {
    // The cause may hold a value that is another in each tick.
    let place = format!("{}, {rule}", sim.name_of(entity));
    let key = format!("{place}: {}", error.expression());
    sim.notes.complain_once_of(key, || format!("{place}, {error}"));
}
