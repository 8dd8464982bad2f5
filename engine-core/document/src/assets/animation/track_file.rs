//! A track as its clip's file holds it.

use super::key::{Ease, Key, Sample};
use crate::base::Id;
use glam::Vec4;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TrackFile {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub target: String,
    pub component: String,
    pub field: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<usize>,
    pub keys: Vec<KeyFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a key: a time and its numbers in a list, or an object with a time and a value or a word"
)]
pub(super) enum KeyFile {
    /// A linear key: its time, then its numbers.
    Short(Vec<f32>),
    Numbers {
        time: f32,
        value: Vec<f32>,
        ease: Ease,
        #[serde(default, rename = "in", skip_serializing_if = "Vec::is_empty")]
        arriving: Vec<f32>,
        #[serde(default, rename = "out", skip_serializing_if = "Vec::is_empty")]
        leaving: Vec<f32>,
    },
    Word {
        time: f32,
        word: Value,
    },
}

impl KeyFile {
    /// `width` is how many numbers each key of the track has.
    pub(super) fn of(key: Key, width: usize) -> Self {
        let Key {
            time,
            value,
            ease,
            slopes,
        } = key;
        if let Some(word) = value.word {
            return Self::Word {
                time,
                word: Value::clone(&word),
            };
        }
        let list = |numbers: Vec4| numbers.to_array()[..width.min(4)].to_vec();
        if ease == Ease::Linear && slopes == [Vec4::ZERO; 2] {
            return Self::Short([vec![time], list(value.numbers)].concat());
        }
        let [arriving, leaving] = slopes.map(|slope| if slope == Vec4::ZERO { Vec::new() } else { list(slope) });
        Self::Numbers {
            time,
            value: list(value.numbers),
            ease,
            arriving,
            leaving,
        }
    }

    /// How many numbers its value has.
    pub(super) fn width(&self) -> usize {
        match self {
            Self::Short(row) => row.len().saturating_sub(1),
            Self::Numbers { value, .. } => value.len(),
            Self::Word { .. } => 0,
        }
    }

    /// `None` if it lacks a time or a value, or has a number that is not finite.
    pub(super) fn into_key(self) -> Option<Key> {
        let width = self.width();
        let key = match self {
            Self::Short(row) => {
                let (time, numbers) = row.split_first()?;
                Key::new(*time, padded(numbers))
            }
            Self::Numbers {
                time,
                value,
                ease,
                arriving,
                leaving,
            } => Key {
                ease,
                slopes: [padded(&arriving), padded(&leaving)],
                ..Key::new(time, padded(&value))
            },
            Self::Word { time, word } => Key {
                value: Sample::word(word),
                ease: Ease::Step,
                ..Key::new(time, Vec4::ZERO)
            },
        };
        let is_finite =
            key.time.is_finite() && key.value.numbers.is_finite() && key.slopes.iter().all(|slope| slope.is_finite());
        let has_a_value = key.value.word.is_some() || (1..=4).contains(&width);
        (is_finite && has_a_value).then_some(key)
    }
}

fn padded(numbers: &[f32]) -> Vec4 {
    Vec4::from_array(std::array::from_fn(|at| numbers.get(at).copied().unwrap_or_default()))
}

#[derive(Debug, thiserror::Error)]
#[error("key {number} of {target} {component} {field} needs a time, and as many numbers as the others")]
pub(super) struct BadKey {
    /// Counted from 1.
    pub number: usize,
    pub target: String,
    pub component: String,
    pub field: String,
}
