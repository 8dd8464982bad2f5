//! The fields of an action, whatever their types, as expressions fill them in.

use crate::{Variable, widened};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::any::Any;

/// Any field of an [`Action`](crate::components::Action).
pub trait ActionValue: Any {
    /// Takes a value as files have it. Returns whether that suits the field.
    fn read_from(&mut self, value: &Value) -> bool;
}

impl<T: DeserializeOwned + Any> ActionValue for T {
    fn read_from(&mut self, value: &Value) -> bool {
        T::deserialize(value).map(|read| *self = read).is_ok()
    }
}

/// A field of an action that its record keeps as a `T`. Most are kept as they are, but all amounts share one number.
pub(super) trait KeptAs<T> {
    fn from_kept(kept: &T) -> Self;
    fn to_kept(&self) -> T;
}

impl<T: Clone> KeptAs<T> for T {
    fn from_kept(kept: &T) -> Self {
        kept.clone()
    }

    fn to_kept(&self) -> T {
        self.clone()
    }
}

impl KeptAs<f32> for i32 {
    fn from_kept(kept: &f32) -> Self {
        kept.round() as i32
    }

    fn to_kept(&self) -> f32 {
        *self as f32
    }
}

/// Typed in, it is a number. An expression may give it any value.
impl KeptAs<f32> for Variable {
    fn from_kept(kept: &f32) -> Self {
        Self::of_number(widened(*kept))
    }

    fn to_kept(&self) -> f32 {
        self.amount() as f32
    }
}
