//! Reads one field of a component by its name, without turning all of it into JSON.

use crate::{Variable, widened};
use glam::{Vec2, Vec3};
use std::any::Any;

/// The macro `component!` implements it.
pub trait NamedFields {
    fn named_field(&self, name: &str) -> Option<&dyn Any>;
}

/// `None` unless it is a number, a flag, a text or a vector.
pub(super) fn plain_value(field: &dyn Any) -> Option<Variable> {
    if let Some(number) = field.downcast_ref::<f32>() {
        return number.is_finite().then(|| Variable::Number(widened(*number)));
    }
    let whole = field.downcast_ref::<u32>().map(|whole| i64::from(*whole));
    if let Some(whole) = whole.or_else(|| field.downcast_ref::<i32>().map(|whole| i64::from(*whole))) {
        return Some(Variable::Count(whole));
    }
    let flat = field.downcast_ref::<Vec2>().map(|parts| parts.extend(0.0));
    if let Some(parts) = flat.or_else(|| field.downcast_ref::<Vec3>().copied()) {
        return parts.is_finite().then_some(Variable::Vector { parts });
    }
    let flag = field.downcast_ref::<bool>().copied().map(Variable::Flag);
    flag.or_else(|| field.downcast_ref::<String>().cloned().map(Variable::Text))
}
