//! A key: the value of a field at one time, and how it goes on from there.

use crate::components::choice;
use glam::Vec4;
use serde_json::Value;
use std::sync::Arc;

choice!(Ease {
    Step,
    Linear,
    In,
    Out,
    InOut,
    Bezier
});

/// A field's value at one time: up to four numbers, or else a word, which is any value that cannot be blended.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    pub numbers: Vec4,
    pub word: Option<Arc<Value>>,
}

impl Sample {
    pub(super) fn word(word: Value) -> Self {
        Self {
            numbers: Vec4::ZERO,
            word: Some(Arc::new(word)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub time: f32,
    pub value: Sample,
    /// How the value goes on to the next key.
    pub ease: Ease,
    /// For Bézier curves, the change in a second as they arrive and as they leave. A handle is a third of the way to
    /// the key beside it.
    pub slopes: [Vec4; 2],
}

impl Key {
    pub fn new(time: f32, numbers: Vec4) -> Self {
        Self {
            time,
            value: Sample { numbers, word: None },
            ease: Ease::Linear,
            slopes: [Vec4::ZERO; 2],
        }
    }
}
