//! The actions that change a variable.

use crate::entities::ActionError;
use crate::state::Sim;
use crate::variable::{Variable, is_too_large, numbered};
use backlot_document::Id;

/// Replaces the value of the variable that a name means for an entity.
fn change(
    sim: &mut Sim,
    subject: Option<Id>,
    name: &str,
    new_value: impl FnOnce(&Variable) -> Option<Variable>,
    given: &Variable,
) -> Result<(), ActionError> {
    if name.is_empty() {
        return Ok(());
    }
    let name = numbered(name, || sim.pending.player);
    sim.change_variable(subject, &name, |old| match (old, new_value(old)) {
        // What is on or off stays so for as long as it is given 0 or 1.
        (Variable::Flag(_), Some(Variable::Count(count @ 0..=1))) => Ok(Variable::Flag(count == 1)),
        (_, Some(new)) if is_too_large(&new) => Err(ActionError::TooLarge(name.to_string())),
        (_, Some(new)) => Ok(new),
        (_, None) => Err(ActionError::CannotAdd {
            variable: name.to_string(),
            given: given.described(),
        }),
    })
}

pub(super) fn set(sim: &mut Sim, subject: Option<Id>, name: &str, value: &Variable) -> Result<(), ActionError> {
    change(sim, subject, name, |_| Some(value.clone()), value)
}

/// Adds numbers or vectors, or puts something at the end of a text or a list.
pub(super) fn add(sim: &mut Sim, subject: Option<Id>, name: &str, amount: &Variable) -> Result<(), ActionError> {
    let sum = |old: &Variable| match (old, amount) {
        (Variable::List(items), _) => Some(Variable::List([&items[..], std::slice::from_ref(amount)].concat())),
        (Variable::Text(text), Variable::Text(_) | Variable::Count(_) | Variable::Number(_)) => {
            Some(Variable::Text(format!("{text}{amount}")))
        }
        (Variable::Vector { parts }, Variable::Vector { parts: more }) => {
            let parts = *parts + *more;
            parts.is_finite().then_some(Variable::Vector { parts })
        }
        (Variable::Vector { .. }, _) => None,
        (Variable::Number(_), Variable::Flag(_) | Variable::Count(_)) | (_, Variable::Number(_)) => Some(
            Variable::Number((old.amount() + amount.amount()).clamp(f64::MIN, f64::MAX)),
        ),
        (_, Variable::Flag(_) | Variable::Count(_)) => {
            Some(Variable::Count(old.number().saturating_add(amount.number())))
        }
        _ => None,
    };
    change(sim, subject, name, sum, amount)
}

/// Takes the first item that is equal to a value out of a list.
pub(super) fn remove(sim: &mut Sim, subject: Option<Id>, name: &str, item: &Variable) -> Result<(), ActionError> {
    let without = |old: &Variable| {
        let mut new = old.clone();
        if let Variable::List(items) = &mut new
            && let Some(index) = items.iter().position(|other| other == item)
        {
            items.remove(index);
        }
        Some(new)
    };
    change(sim, subject, name, without, item)
}

/// What is off becomes 1, or true, and anything else 0, or false.
pub(super) fn toggle(sim: &mut Sim, subject: Option<Id>, name: &str) -> Result<(), ActionError> {
    let opposite = |old: &Variable| Some(Variable::Count((!old.is_on()).into()));
    change(sim, subject, name, opposite, &Variable::Nothing)
}

pub(super) fn keep_highest(sim: &mut Sim, subject: Option<Id>, name: &str, of: &str) -> Result<(), ActionError> {
    let rival = match sim.variable(subject, &numbered(of, || sim.pending.player)) {
        Some(fraction @ Variable::Number(_)) => fraction,
        other => Variable::Count(other.map_or(0, |value| value.number())),
    };
    let highest = |old: &Variable| Some(if rival.amount() > old.amount() { &rival } else { old }.clone());
    change(sim, subject, name, highest, &rival)
}
