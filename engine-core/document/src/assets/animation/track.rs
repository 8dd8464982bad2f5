//! The keys of one field, and the curve through them.

use super::key::{Ease, Key, Sample};
use super::track_file::{BadKey, KeyFile, TrackFile};
use crate::base::{Color, Id};
use crate::components::{Traits, Transform3d};
use crate::scene::{ComponentType, FieldKind};
use glam::{Quat, Vec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "TrackFile", try_from = "TrackFile")]
pub struct Track {
    pub id: Option<Id>,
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
    let dot = from.dot(to).abs();
    let to = if from.dot(to) < 0.0 { -to } else { to };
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
        self.target.is_empty() && self.field == "position" && Traits::of(&self.component).contains(Traits::TRANSFORM)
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
        let a = from.value.numbers;
        let b = to.value.numbers;
        let span = to.time - from.time;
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
        let span = to.time - from.time;
        if span <= 0.0 || from.ease == Ease::Step {
            return None;
        }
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
            self.keys[other].slopes[1 - side] = kept;
            self.keys[at].slopes[side] = slope;
            self.keys[at.min(other)].ease = Ease::Bezier;
        }
    }

    /// The key within half a millisecond of a time.
    pub fn key_at(&self, time: f32) -> Option<usize> {
        let at = self.before(time + 5e-4);
        let is_near = (self.keys.get(at)?.time - time).abs() <= 5e-4;
        is_near.then_some(at)
    }

    /// Adds a key in place of any at its time, and returns where it is.
    pub fn insert(&mut self, key: Key) -> usize {
        if let Some(old) = self.key_at(key.time) {
            self.keys.remove(old);
        }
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
            _ => return (Sample::word(value.clone()), 0),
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
            (_, Some(item), _) => {
                if let Some(part) = value.get_mut(item) {
                    *part = number(0);
                }
            }
            (FieldKind::Number { .. }, ..) => *value = number(0),
            (FieldKind::Color, ..) => {
                *value = String::from(Color(sample.numbers.round().to_array().map(|part| part as u8))).into()
            }
            _ => *value = (0..self.width).map(number).collect(),
        }
    }
}

impl From<Track> for TrackFile {
    fn from(track: Track) -> Self {
        let Track {
            id,
            target,
            component,
            field,
            item,
            width,
            keys,
        } = track;
        let keys = keys.into_iter().map(|key| KeyFile::of(key, width)).collect();
        Self {
            id,
            target,
            component,
            field,
            item,
            keys,
        }
    }
}

impl TryFrom<TrackFile> for Track {
    type Error = BadKey;

    fn try_from(file: TrackFile) -> Result<Self, BadKey> {
        let TrackFile {
            id,
            target,
            component,
            field,
            item,
            keys: written,
        } = file;
        let width = written.first().map_or(0, KeyFile::width);
        let mut keys = Vec::with_capacity(written.len());
        for (number, written) in (1..).zip(written) {
            let has_the_width = written.width() == width;
            match written.into_key() {
                Some(key) if has_the_width => keys.push(key),
                _ => {
                    return Err(BadKey {
                        number,
                        target,
                        component,
                        field,
                    });
                }
            }
        }
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(Self {
            id,
            target,
            component,
            field,
            item,
            width,
            keys,
        })
    }
}
