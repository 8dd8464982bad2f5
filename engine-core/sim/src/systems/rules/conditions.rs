//! Tests the conditions of rules. `None` stands for a test that has failed and been reported, and so neither holds nor does not.

use super::scope::Scope;
use crate::state::Sim;
use crate::systems::expressions::{evaluate, number_of};
use crate::systems::parameters::parameter;
use crate::systems::{relations, tags};
use crate::variable::{Variable, numbered};
use backlot_document::components::{Comparison, ConditionKind, Counterpart, RuleCondition, Traits};
use backlot_document::{Expression, Id, Machine};
use std::cmp::Ordering;

pub(super) fn all_hold(sim: &mut Sim, scope: &Scope, conditions: &[RuleCondition]) -> Option<bool> {
    Some(!any_is(false, sim, scope, conditions)?)
}

/// Those after the first that has the wanted outcome are not tested, so one can guard the next.
fn any_is(wanted: bool, sim: &mut Sim, scope: &Scope, conditions: &[RuleCondition]) -> Option<bool> {
    for condition in conditions {
        if (holds(sim, scope, condition)? != condition.not) == wanted {
            return Some(true);
        }
    }
    Some(false)
}

fn value(sim: &mut Sim, scope: &Scope, expression: &Expression) -> Option<Variable> {
    let outcome = evaluate(sim, expression, &scope.context());
    scope.checked(sim, outcome)
}

pub(super) fn number(sim: &mut Sim, scope: &Scope, expression: &Expression) -> Option<f64> {
    let outcome = number_of(sim, expression, &scope.context());
    scope.checked(sim, outcome)
}

/// Without its `not`.
fn holds(sim: &mut Sim, scope: &Scope, condition: &RuleCondition) -> Option<bool> {
    match condition.kind {
        ConditionKind::Value => Some(
            condition
                .test
                .holds(named_value(sim, scope, &condition.parameter), condition.value),
        ),
        ConditionKind::Compare => compare(sim, scope, condition),
        ConditionKind::Expression => Some(value(sim, scope, &condition.expression)?.is_on()),
        ConditionKind::Chance => {
            let percent = number(sim, scope, &condition.percent)?;
            Some(relations::chance(sim, percent))
        }
        ConditionKind::HasTag => {
            let subject = scope.subject(condition.who, condition.entity);
            Some(subject.is_some_and(|id| tags::has_tag(&sim.world, id, &condition.tag)))
        }
        ConditionKind::Distance | ConditionKind::Overlap | ConditionKind::Sight => relates(sim, scope, condition),
        ConditionKind::All => all_hold(sim, scope, &condition.of),
        ConditionKind::Any => any_is(true, sim, scope, &condition.of),
        ConditionKind::None => Some(!any_is(true, sim, scope, &condition.of)?),
    }
}

fn named_value(sim: &Sim, scope: &Scope, name: &str) -> f32 {
    if let Some(local) = scope.local(name) {
        return local.amount() as f32;
    }
    let entity = scope.id.entity;
    let name = numbered(name, || sim.pending.player);
    let holder = if Machine::PARAMETERS.contains(&&*name) {
        sim.holder(entity)
    } else {
        None
    };
    parameter(sim, entity, holder, &name)
}

fn order(left: &Variable, right: &Variable) -> Option<Ordering> {
    let is_a_number = |value: &Variable| matches!(value, Variable::Flag(_) | Variable::Count(_) | Variable::Number(_));
    match (left, right) {
        (Variable::Count(left), Variable::Count(right)) => Some(left.cmp(right)),
        (Variable::Text(left), Variable::Text(right)) => Some(left.cmp(right)),
        _ if is_a_number(left) && is_a_number(right) => {
            // As in an expression, three tenths are 0.3.
            let (left, right) = (left.amount(), right.amount());
            if (left - right).abs() <= f64::EPSILON * left.abs().max(right.abs()) {
                return Some(Ordering::Equal);
            }
            left.partial_cmp(&right)
        }
        _ => None,
    }
}

fn compare(sim: &mut Sim, scope: &Scope, condition: &RuleCondition) -> Option<bool> {
    let left = value(sim, scope, &condition.left)?;
    let right = value(sim, scope, &condition.right)?;
    let order = order(&left, &right);
    let are_equal = order.map_or_else(|| left == right, Ordering::is_eq);
    match (condition.is, order) {
        (Comparison::Equal, _) => Some(are_equal),
        (Comparison::NotEqual, _) => Some(!are_equal),
        (Comparison::Below, Some(order)) => Some(order.is_lt()),
        (Comparison::AtMost, Some(order)) => Some(order.is_le()),
        (Comparison::Above, Some(order)) => Some(order.is_gt()),
        (Comparison::AtLeast, Some(order)) => Some(order.is_ge()),
        (_, None) => {
            let RuleCondition { left, right, .. } = condition;
            let fault =
                format!("cannot tell which of {left} and {right} is greater; compare two numbers, or two texts");
            scope.complain(sim, &fault);
            None
        }
    }
}

/// Those of which any one will do.
fn counterparts(sim: &Sim, scope: &Scope, condition: &RuleCondition) -> Vec<Id> {
    match condition.target {
        Counterpart::Character => sim.world.with_trait(Traits::CHARACTER).collect(),
        Counterpart::Tagged => tags::any_tagged(sim, &condition.target_tag).collect(),
        Counterpart::Other => Vec::from_iter(scope.other),
        Counterpart::Item => Vec::from_iter(scope.item),
        Counterpart::Entity => Vec::from_iter(scope.entity(condition.target_entity)),
        Counterpart::This => vec![scope.id.entity],
    }
}

/// What is gone is near nothing, and nothing is near itself.
fn relates(sim: &mut Sim, scope: &Scope, condition: &RuleCondition) -> Option<bool> {
    let subject = scope.subject(condition.who, condition.entity);
    let Some((id, position)) = subject.and_then(|id| Some((id, sim.position(id)?))) else {
        return Some(false);
    };
    let mut others = counterparts(sim, scope, condition);
    others.retain(|other| *other != id);
    Some(match condition.kind {
        ConditionKind::Overlap => relations::overlaps(sim, id, &others),
        ConditionKind::Sight => others.into_iter().any(|other| relations::sees(sim, id, other)),
        _ => {
            let within = number(sim, scope, &condition.within)?;
            let mut places = others.into_iter().filter_map(|other| sim.position(other));
            places.any(|place| f64::from(place.distance(position)) <= within)
        }
    })
}
