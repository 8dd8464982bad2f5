//! The operators of expressions: where they differ from those of scripts, and how the typed tree works them out.

use super::typed::{finite, number};
use crate::variable::Variable::{self, Count, Flag, Number, Text, Vector};
use glam::Vec3;
use rhai::{Dynamic, Engine, EvalAltResult, ImmutableString};
use std::cmp::Ordering;

/// `None` for a division by zero. What leaves no rest stays a whole number.
fn divided(dividend: i64, divisor: i64) -> Option<Variable> {
    match dividend.checked_rem(divisor) {
        Some(0) => Some(Count(dividend / divisor)),
        _ => finite(dividend as f64 / divisor as f64),
    }
}

/// A designer expects `7 / 2` to be 3.5, and a number in a text to read as it does between braces: 3, and not 3.0.
pub(super) fn register(engine: &mut Engine) {
    let divide = |dividend: i64, divisor: i64| -> Result<Dynamic, Box<EvalAltResult>> {
        match divided(dividend, divisor) {
            Some(Count(whole)) => Ok(whole.into()),
            Some(fraction) => Ok(fraction.amount().into()),
            None => Err("it divides by zero".into()),
        }
    };
    // What is rounded is whole, so that it can index a list.
    let whole = |value: f64| match Variable::of_number(value) {
        Count(whole) => Dynamic::from_int(whole),
        _ => Dynamic::from_float(value),
    };
    engine
        .set_fast_operators(false)
        .register_fn("floor", move |value: f64| whole(value.floor()))
        .register_fn("round", move |value: f64| whole(value.round()))
        .register_fn("ceil", move |value: f64| whole(value.ceil()))
        .register_fn("/", divide)
        .register_fn("+", |text: ImmutableString, value: f64| {
            format!("{text}{}", Number(value))
        })
        .register_fn("+", |value: f64, text: ImmutableString| {
            format!("{}{text}", Number(value))
        })
        .register_fn("to_string", |value: f64| Number(value).to_string())
        // The system's own differs in its last bits from one platform to the next.
        .register_fn("**", libm::pow)
        .register_fn("**", |base: i64, power: f64| libm::pow(base as f64, power))
        .register_fn("**", |base: f64, power: i64| libm::pow(base, power as f64));
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    Plus,
    Minus,
    Times,
    Over,
    Rest,
    /// It holds if the two are ordered in that way, or with `false` if they are not.
    Compare(Ordering, bool),
}

fn vector(parts: Vec3) -> Option<Variable> {
    parts.is_finite().then_some(Vector { parts })
}

pub(super) fn negated(value: &Variable) -> Option<Variable> {
    match value {
        Count(whole) => whole.checked_neg().map(Count),
        Number(number) => Some(Number(-number)),
        Vector { parts } => vector(-*parts),
        _ => None,
    }
}

/// Rhai takes numbers for equal that differ only in their last bits.
fn compared(a: f64, b: f64) -> Option<Ordering> {
    if a != b && (a - b).abs() <= 1e-9 * a.abs().max(b.abs()).max(1.0) {
        return None;
    }
    a.partial_cmp(&b)
}

impl Operator {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "+" => Self::Plus,
            "-" => Self::Minus,
            "*" => Self::Times,
            "/" => Self::Over,
            "%" => Self::Rest,
            "==" => Self::Compare(Ordering::Equal, true),
            "!=" => Self::Compare(Ordering::Equal, false),
            "<" => Self::Compare(Ordering::Less, true),
            ">=" => Self::Compare(Ordering::Less, false),
            ">" => Self::Compare(Ordering::Greater, true),
            "<=" => Self::Compare(Ordering::Greater, false),
            _ => return None,
        })
    }

    pub(super) fn apply(self, left: &Variable, right: &Variable) -> Option<Variable> {
        match (self, left, right) {
            (_, Count(a), Count(b)) => self.of_whole_numbers(*a, *b),
            (_, Count(_) | Number(_), Count(_) | Number(_)) => self.of_numbers(number(left)?, number(right)?),
            (Self::Plus, Vector { parts }, Vector { parts: other }) => vector(*parts + *other),
            (Self::Minus, Vector { parts }, Vector { parts: other }) => vector(*parts - *other),
            (Self::Times, Vector { parts }, factor) | (Self::Times, factor, Vector { parts }) => {
                vector(*parts * number(factor)? as f32)
            }
            (Self::Over, Vector { parts }, divisor) => vector(*parts / number(divisor)? as f32),
            (Self::Plus, Text(text), Text(_) | Count(_) | Number(_)) if text.len() < 1000 => {
                Some(Text(format!("{text}{right}")))
            }
            (Self::Compare(Ordering::Equal, holds), Text(_) | Flag(_) | Variable::Entity { .. }, _)
                if std::mem::discriminant(left) == std::mem::discriminant(right) =>
            {
                Some(Flag((left == right) == holds))
            }
            _ => None,
        }
    }

    fn of_whole_numbers(self, a: i64, b: i64) -> Option<Variable> {
        match self {
            Self::Plus => a.checked_add(b).map(Count),
            Self::Minus => a.checked_sub(b).map(Count),
            Self::Times => a.checked_mul(b).map(Count),
            Self::Over => divided(a, b),
            Self::Rest => a.checked_rem(b).map(Count),
            Self::Compare(order, holds) => Some(Flag((a.cmp(&b) == order) == holds)),
        }
    }

    fn of_numbers(self, a: f64, b: f64) -> Option<Variable> {
        match self {
            Self::Plus => finite(a + b),
            Self::Minus => finite(a - b),
            Self::Times => finite(a * b),
            Self::Over => finite(a / b),
            Self::Rest => finite(a % b),
            Self::Compare(order, holds) => Some(Flag((compared(a, b)? == order) == holds)),
        }
    }
}
