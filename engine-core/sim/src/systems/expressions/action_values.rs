//! Fills in the values of an action, or of a rule, that expressions give.

use super::context::Context;
use super::error::{Cause, ExpressionError};
use super::evaluate;
use crate::state::Sim;
use crate::systems::scripts::field_value;
use crate::variable::Variable;
use backlot_document::components::{Action, ActionValue, Assignment, FieldValue, NamedValue, RuleAction, Subject};
use backlot_document::{AnyValue, Expression, Expressions, Field, FieldKind, Form, Id};
use glam::Vec3;
use std::any::Any;
use std::collections::HashMap;
use std::sync::LazyLock;

static FIELDS: LazyLock<HashMap<String, Field>> = LazyLock::new(|| {
    let fields = Form::of::<RuleAction>().fields.into_iter();
    fields.map(|field| (field.name.clone(), field)).collect()
});

/// Whether an action has values that only [`work_out`] gives.
pub(crate) fn needs_working_out(listed: &RuleAction) -> bool {
    let action = &listed.action;
    !listed.expressions.is_empty() || action.has_field_of::<AnyValue>() || action.has_field_of::<Vec<NamedValue>>()
}

/// Gives a copy of a rule's action, and of its `entity`, the values that its expressions have now.
pub(crate) fn work_out(
    sim: &mut Sim,
    listed: &RuleAction,
    context: &Context,
    action: &mut Action,
    entity: &mut Option<Id>,
) -> Result<(), ExpressionError> {
    let mut fill = |name: &str, slot: &mut dyn ActionValue| fill_in(sim, &listed.expressions, context, name, slot);
    if listed.who == Subject::Entity {
        fill("entity", entity)?;
    }
    action.try_each_field(fill)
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
