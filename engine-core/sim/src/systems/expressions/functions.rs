//! The functions that the typed tree works out itself. `None` leaves a call to Rhai, which must agree with all the rest.

use super::context::entity_value;
use super::typed::{finite, number};
use crate::state::Sim;
use crate::systems::{relations, tags};
use crate::variable::Variable::{self, Count, Entity, Flag, List, Number, Text, Vector};
use backlot_world::chance;

#[derive(Clone, Copy)]
pub(super) enum Function {
    Abs,
    Ceil,
    Chance,
    Clamp,
    Contains,
    Cos,
    Distance,
    DistanceTo,
    Dot,
    EndsWith,
    Find,
    Floor,
    HasTag,
    Len,
    Length,
    Lerp,
    Max,
    Min,
    Nearest,
    Normalized,
    Pick,
    Pow,
    Random,
    Round,
    Sign,
    Sin,
    Sqrt,
    StartsWith,
    Time,
    ToLower,
    ToUpper,
    Vec,
}

impl Function {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "abs" => Self::Abs,
            "ceil" => Self::Ceil,
            "chance" => Self::Chance,
            "clamp" => Self::Clamp,
            "contains" => Self::Contains,
            "cos" => Self::Cos,
            "distance" => Self::Distance,
            "distance_to" => Self::DistanceTo,
            "dot" => Self::Dot,
            "ends_with" => Self::EndsWith,
            "find" => Self::Find,
            "floor" => Self::Floor,
            "has_tag" => Self::HasTag,
            "len" => Self::Len,
            "length" => Self::Length,
            "lerp" => Self::Lerp,
            "max" => Self::Max,
            "min" => Self::Min,
            "nearest" => Self::Nearest,
            "normalized" => Self::Normalized,
            "pick" => Self::Pick,
            "pow" => Self::Pow,
            "random" => Self::Random,
            "round" => Self::Round,
            "sign" => Self::Sign,
            "sin" => Self::Sin,
            "sqrt" => Self::Sqrt,
            "starts_with" => Self::StartsWith,
            "time" => Self::Time,
            "to_lower" => Self::ToLower,
            "to_upper" => Self::ToUpper,
            "vec" => Self::Vec,
            _ => return None,
        })
    }

    pub(super) fn call(self, sim: &mut Sim, arguments: &[Variable]) -> Option<Variable> {
        let float = |value: &Variable| Some(number(value)?.clamp(-1e9, 1e9) as f32);
        Some(match (self, arguments) {
            (Self::Abs, [Count(whole)]) => Count(whole.checked_abs()?),
            (Self::Abs, [Number(value)]) => Number(value.abs()),
            (Self::Ceil | Self::Floor | Self::Round, [whole @ Count(_)]) => whole.clone(),
            (Self::Floor, [Number(value)]) => Variable::of_number(value.floor()),
            (Self::Ceil, [Number(value)]) => Variable::of_number(value.ceil()),
            (Self::Sign, [Count(whole)]) => Count(whole.signum()),
            (Self::Sign, [Number(value)]) => Count(value.partial_cmp(&0.0)? as i64),
            (Self::Pow, [base, power]) => finite(libm::pow(number(base)?, number(power)?))?,
            (Self::Lerp, [from, to, share]) => finite(number(from)? + (number(to)? - number(from)?) * number(share)?)?,
            (Self::Round, [Number(value)]) => Variable::of_number(value.round()),
            (Self::Sqrt, [value]) => finite(number(value)?.sqrt())?,
            (Self::Sin, [value]) => finite(libm::sin(number(value)?))?,
            (Self::Cos, [value]) => finite(libm::cos(number(value)?))?,
            (Self::Max, [Count(a), Count(b)]) => Count(*a.max(b)),
            (Self::Min, [Count(a), Count(b)]) => Count(*a.min(b)),
            (Self::Max, [a, b]) => Number(number(a)?.max(number(b)?)),
            (Self::Min, [a, b]) => Number(number(a)?.min(number(b)?)),
            (Self::Clamp, [Count(value), Count(least), Count(most)]) => Count(*value.min(most).max(least)),
            (Self::Clamp, [value, least, most]) => Number(number(value)?.min(number(most)?).max(number(least)?)),
            (Self::Random, [Count(from), Count(to)]) => Count(chance::whole_between(&mut sim.state.random, *from, *to)),
            (Self::Random, [from, to]) => finite(chance::between(&mut sim.state.random, number(from)?, number(to)?))?,
            (Self::Time, []) => Number(sim.seconds()),
            (Self::Find, [Text(name)]) => entity_value(sim.world.find(name)),
            (Self::Vec, [x, y]) if number(x)?.abs().max(number(y)?.abs()) < 1e7 => Vector {
                parts: [float(x)?, float(y)?, 0.0].into(),
            },
            (Self::Vec, [x, y, z]) => Vector {
                parts: [float(x)?, float(y)?, float(z)?].into(),
            },
            (Self::Length, [Vector { parts }]) => finite(parts.length().into())?,
            (Self::Distance, [Vector { parts }, Vector { parts: other }]) => finite(parts.distance(*other).into())?,
            (Self::Normalized, [Vector { parts }]) => Vector {
                parts: parts.normalize_or_zero(),
            },
            (Self::Dot, [Vector { parts }, Vector { parts: other }]) => finite(parts.dot(*other).into())?,
            (Self::Chance, [percent]) => Flag(relations::chance(sim, number(percent)?)),
            (Self::Pick, [List(items)]) => {
                let index = chance::random(&mut sim.state.random) * items.len() as f64;
                items.get(index as usize)?.clone()
            }
            (Self::Len, [List(items)]) => Count(items.len() as i64),
            (Self::Len, [Text(text)]) => Count(text.chars().count() as i64),
            (Self::Contains, [Text(text), Text(part)]) => Flag(text.contains(part)),
            (Self::StartsWith, [Text(text), Text(part)]) => Flag(text.starts_with(part)),
            (Self::EndsWith, [Text(text), Text(part)]) => Flag(text.ends_with(part)),
            (Self::ToLower, [Text(text)]) => Text(text.to_lowercase()),
            (Self::ToUpper, [Text(text)]) => Text(text.to_uppercase()),
            (Self::HasTag, [Entity { id }, Text(tag)]) => Flag(tags::has_tag(&sim.world, *id, tag)),
            (Self::Nearest, [Entity { id }, Text(tag)]) => entity_value(tags::nearest(sim, *id, tag)),
            (Self::DistanceTo, [Entity { id }, Entity { id: other }]) => {
                finite(sim.position(*id)?.distance(sim.position(*other)?).into())?
            }
            _ => return None,
        })
    }
}
