//! The keys of one field, and the curve through them.

use crate::components::{Transform, Transform3d, choice};
use crate::{Color, ComponentType, FieldKind};
use glam::{Quat, Vec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "TrackFile", try_from = "TrackFile")]
pub struct Track {
    pub id: Option<crate::Id>,
    /// The name of an entity under the Animator, or nothing for the Animator's own. Names let rigs share a clip.
    pub target: String,
    pub component: String,
    pub field: String,
    /// Which number of a list.
    pub item: Option<usize>,
    /// How many numbers each key has; none for words. A 3D rotation has the four of a quaternion.
    pub width: usize,
    /// By their times.
    pub keys: Vec<Key>,
}

/// Along the shortest arc.
#[inline]
pub fn slerp(from: Quat, to: Quat, share: f32) -> Quat {
    let (dot, to) = (from.dot(to).abs(), if from.dot(to) < 0.0 { -to } else { to });
    if dot < 0.7 {
        return from.slerp(to, share);
    }
    // The series of sin(tθ) / sin θ in cos θ - 1, which is several times as quick as the sines and as exact this near.
    let weight = |t: f32| {
        let term = |sum: f32, i: f32| 1.0 + sum * (t * t - i * i) * (1.0 / (i * (2.0 * i + 1.0))) * (dot - 1.0);
        t * [6.0, 5.0, 4.0, 3.0, 2.0, 1.0].into_iter().fold(1.0, term)
    };
    from * weight(1.0 - share) + to * weight(share)
}

impl Track {
    pub fn new(target: &str, component: &str, field: &str) -> Self {
        Self {
            target: target.into(),
            component: component.into(),
            field: field.into(),
            ..Self::default()
        }
    }

    /// What tells it from the other tracks of a clip.
    pub fn address(&self) -> (&str, &str, &str, Option<usize>) {
        (&self.target, &self.component, &self.field, self.item)
    }

    /// Whether its keys are shifts from where the entity was placed, as those of an Animator's own position are. Copies of a
    /// lift can then share a clip.
    pub fn is_relative(&self) -> bool {
        self.target.is_empty()
            && self.field == "position"
            && [Transform::NAME, Transform3d::NAME].contains(&&*self.component)
    }

    pub fn is_turn(&self) -> bool {
        self.component == Transform3d::NAME && self.field == "rotation"
    }

    /// The last key at or before a time, or else the first.
    #[inline]
    fn before(&self, time: f32) -> usize {
        self.keys.partition_point(|key| key.time <= time).saturating_sub(1)
    }

    /// `turn` is [`Track::is_turn`].
    #[inline]
    pub fn numbers_at(&self, time: f32, turn: bool) -> Vec4 {
        let (from, to) = match &self.keys[self.before(time)..] {
            [from, to, ..] if time > from.time && from.ease != Ease::Step => (from, to),
            rest => return rest.first().map_or(Vec4::W, |key| key.value.numbers),
        };
        let (a, b, span) = (from.value.numbers, to.value.numbers, to.time - from.time);
        let t = (time - from.time) / span;
        let smooth = t * t * (3.0 - 2.0 * t);
        let share = match from.ease {
            Ease::In => t * t,
            Ease::Out => t * (2.0 - t),
            Ease::InOut => smooth,
            Ease::Bezier => {
                let near = if turn && a.dot(b) < 0.0 && to.slopes[0] == Vec4::ZERO {
                    -b
                } else {
                    b
                };
                let curve =
                    a.lerp(near, smooth) + (from.slopes[1] * (1.0 - t) - to.slopes[0] * t) * (t * (1.0 - t) * span);
                return if turn { curve.normalize_or(a) } else { curve };
            }
            Ease::Linear | Ease::Step => t,
        };
        if turn {
            slerp(Quat::from_vec4(a), Quat::from_vec4(b), share).into()
        } else {
            a.lerp(b, share)
        }
    }

    pub fn sample(&self, time: f32) -> Sample {
        let word = self.keys.get(self.before(time)).and_then(|key| key.value.word.clone());
        Sample {
            numbers: if word.is_some() {
                Vec4::ZERO
            } else {
                self.numbers_at(time, self.is_turn())
            },
            word,
        }
    }

    /// The change in a second as the curve arrives at a key (side 0) or leaves it, and the seconds, before or after, that a
    /// handle for that reaches. `None` where there is no curve.
    pub fn handle(&self, at: usize, side: usize) -> Option<(Vec4, f32)> {
        let [from, to, ..] = self.keys.get((at + side).checked_sub(1)?..)? else {
            return None;
        };
        let span = Some(to.time - from.time).filter(|span| *span > 0.0 && from.ease != Ease::Step)?;
        let factors = match from.ease {
            Ease::Linear => [1.0, 1.0],
            Ease::In => [2.0, 0.0],
            Ease::Out => [0.0, 2.0],
            _ => [0.0, 0.0],
        };
        let slope = if from.ease == Ease::Bezier {
            self.keys[at].slopes[side]
        } else {
            (to.value.numbers - from.value.numbers) / span * factors[side]
        };
        Some((slope, span / 3.0 * if side == 0 { -1.0 } else { 1.0 }))
    }

    /// Gives one side of a key a slope. Its curve becomes a Bézier one, and keeps the slope at its other end.
    pub fn bend(&mut self, at: usize, side: usize, slope: Vec4) {
        let other = (at + 2 * side).wrapping_sub(1);
        if let Some((kept, _)) = self.handle(at, side).and_then(|_| self.handle(other, 1 - side)) {
            (self.keys[other].slopes[1 - side], self.keys[at].slopes[side]) = (kept, slope);
            self.keys[at.min(other)].ease = Ease::Bezier;
        }
    }

    /// The key within half a millisecond of a time.
    pub fn key_at(&self, time: f32) -> Option<usize> {
        Some(self.before(time + 5e-4))
            .filter(|at| self.keys.get(*at).is_some_and(|key| (key.time - time).abs() <= 5e-4))
    }

    /// Adds a key in place of any at its time, and returns where it is.
    pub fn insert(&mut self, key: Key) -> usize {
        self.key_at(key.time).map(|old| self.keys.remove(old));
        let at = self.keys.partition_point(|other| other.time < key.time);
        self.keys.insert(at, key);
        at
    }

    /// Keys the value of a field of a kind. A new key eases as the one before it does, and a whole number steps.
    pub fn set(&mut self, time: f32, kind: &FieldKind, value: &Value) {
        let (sample, width) = self.sample_of(kind, value);
        if std::mem::replace(&mut self.width, width) != width {
            self.keys.clear();
        }
        let steps = matches!(kind, FieldKind::Number { whole: true, .. }) || sample.word.is_some();
        let like = self.keys.get(self.before(time + 5e-4));
        let ease = like.map_or(if steps { Ease::Step } else { Ease::Linear }, |like| like.ease);
        let slopes = self.key_at(time).map_or([Vec4::ZERO; 2], |old| self.keys[old].slopes);
        let opposite = self.is_turn() && like.is_some_and(|like| like.value.numbers.dot(sample.numbers) < 0.0);
        let value = if opposite {
            Sample {
                numbers: -sample.numbers,
                word: None,
            }
        } else {
            sample
        };
        self.insert(Key {
            time,
            value,
            ease,
            slopes,
        });
    }

    /// The value of the whole field as this track holds it, and how many numbers that is.
    pub fn sample_of(&self, kind: &FieldKind, value: &Value) -> (Sample, usize) {
        let number = |value: &Value| value.as_f64().unwrap_or_default() as f32;
        let all = Vec4::from_array(std::array::from_fn(|at| number(&value[at])));
        let (numbers, width) = match (kind, self.item) {
            _ if self.is_turn() => (
                Transform3d {
                    rotation: all.truncate(),
                    ..Transform3d::default()
                }
                .turn()
                .into(),
                4,
            ),
            (_, Some(item)) => (Vec4::X * number(&value[item]), 1),
            (FieldKind::Number { .. }, _) => (Vec4::X * number(value), 1),
            (FieldKind::Vector { size, .. }, _) => (all, *size),
            (FieldKind::Point, _) => (all, 2),
            (FieldKind::Place, _) => (all, 3),
            (FieldKind::Color, _) => (
                Vec4::from(Color::deserialize(value).unwrap_or(Color::WHITE).0.map(f32::from)),
                4,
            ),
            _ => {
                return (
                    Sample {
                        numbers: Vec4::ZERO,
                        word: Some(Arc::new(value.clone())),
                    },
                    0,
                );
            }
        };
        (Sample { numbers, word: None }, width)
    }

    /// The other way: writes a sample into the value of the whole field, within the field's range.
    pub fn write(&self, kind: &FieldKind, sample: &Sample, value: &mut Value) {
        let number = |at: usize| match (kind.item(), f64::from(sample.numbers[at])) {
            (FieldKind::Number { whole, range } | FieldKind::Vector { whole, range, .. }, number) => {
                match number.clamp(range.min, range.max) {
                    number if *whole => Value::from(number.round() as i64),
                    number => number.into(),
                }
            }
            (_, number) => number.into(),
        };
        match (kind, self.item, &sample.word) {
            (.., Some(word)) => *value = Value::clone(word),
            (_, Some(item), _) => value.get_mut(item).into_iter().for_each(|part| *part = number(0)),
            (FieldKind::Number { .. }, ..) => *value = number(0),
            (FieldKind::Color, ..) => {
                *value = String::from(Color(sample.numbers.round().to_array().map(|part| part as u8))).into()
            }
            _ => *value = (0..self.width).map(number).collect(),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TrackFile {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<crate::Id>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    target: String,
    component: String,
    field: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    item: Option<usize>,
    keys: Vec<KeyFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a key: a time and its numbers in a list, or an object with a time and a value or a word"
)]
enum KeyFile {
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

impl From<Track> for TrackFile {
    fn from(
        Track {
            id,
            target,
            component,
            field,
            item,
            width,
            keys,
        }: Track,
    ) -> Self {
        let list = |numbers: Vec4| numbers.to_array()[..width.min(4)].to_vec();
        let written = |Key {
                           time,
                           value,
                           ease,
                           slopes,
                       }: Key| {
            let [arriving, leaving] = slopes.map(|slope| if slope == Vec4::ZERO { Vec::new() } else { list(slope) });
            match value.word {
                Some(word) => KeyFile::Word {
                    time,
                    word: Value::clone(&word),
                },
                None if ease == Ease::Linear && slopes == [Vec4::ZERO; 2] => {
                    KeyFile::Short([vec![time], list(value.numbers)].concat())
                }
                None => KeyFile::Numbers {
                    time,
                    value: list(value.numbers),
                    ease,
                    arriving,
                    leaving,
                },
            }
        };
        Self {
            id,
            target,
            component,
            field,
            item,
            keys: keys.into_iter().map(written).collect(),
        }
    }
}

impl TryFrom<TrackFile> for Track {
    type Error = String;

    fn try_from(
        TrackFile {
            id,
            target,
            component,
            field,
            item,
            keys,
        }: TrackFile,
    ) -> Result<Self, String> {
        let mut track = Self {
            id,
            target,
            component,
            field,
            item,
            width: 0,
            keys: Vec::with_capacity(keys.len()),
        };
        let padded =
            |numbers: &[f32]| Vec4::from_array(std::array::from_fn(|at| numbers.get(at).copied().unwrap_or_default()));
        for (index, key) in keys.into_iter().enumerate() {
            let (key, width) = match key {
                KeyFile::Short(row) => {
                    let (time, numbers) = row
                        .split_first()
                        .map_or((f32::NAN, &[][..]), |(time, numbers)| (*time, numbers));
                    (Key::new(time, padded(numbers)), numbers.len())
                }
                KeyFile::Numbers {
                    time,
                    value,
                    ease,
                    arriving,
                    leaving,
                } => (
                    Key {
                        ease,
                        slopes: [padded(&arriving), padded(&leaving)],
                        ..Key::new(time, padded(&value))
                    },
                    value.len(),
                ),
                KeyFile::Word { time, word } => (
                    Key {
                        value: Sample {
                            numbers: Vec4::ZERO,
                            word: Some(word.into()),
                        },
                        ease: Ease::Step,
                        ..Key::new(time, Vec4::ZERO)
                    },
                    0,
                ),
            };
            let finite = key.time.is_finite()
                && [key.value.numbers, key.slopes[0], key.slopes[1]]
                    .iter()
                    .all(|all| all.is_finite());
            if !finite || width > 4 || (index > 0 && width != track.width) || (width == 0) != key.value.word.is_some() {
                let Self {
                    target,
                    component,
                    field,
                    ..
                } = track;
                return Err(format!(
                    "key {} of {target} {component} {field} needs a time, and as many numbers as the others",
                    index + 1
                ));
            }
            track.width = width;
            track.keys.push(key);
        }
        track.keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(track)
    }
}
