//! The value of a variable or of an expression, and what scripts remember.

use super::id::Id;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum Variable {
    #[default]
    Nothing,
    Flag(bool),
    Count(i64),
    Number(f64),
    Text(String),
    Vector {
        #[serde(rename = "$vec")]
        parts: Vec3,
    },
    Entity {
        #[serde(rename = "$entity")]
        id: Id,
    },
    List(Vec<Self>),
    Map(BTreeMap<String, Self>),
}

impl Variable {
    /// What is no number counts as 1, unless it is empty.
    pub fn amount(&self) -> f64 {
        match self {
            Self::Nothing => 0.0,
            Self::Flag(flag) => (*flag).into(),
            Self::Count(count) => *count as f64,
            Self::Number(number) => *number,
            Self::Text(text) => (!text.is_empty()).into(),
            Self::List(list) => (!list.is_empty()).into(),
            Self::Vector { .. } | Self::Entity { .. } | Self::Map(_) => 1.0,
        }
    }

    /// The same without its fraction.
    pub fn number(&self) -> i64 {
        if let Self::Count(count) = self {
            *count
        } else {
            self.amount() as i64
        }
    }

    /// Whether it is anything but false, 0 or empty.
    pub fn is_on(&self) -> bool {
        self.amount() != 0.0
    }

    /// A whole number if it has no fraction.
    pub fn of_number(number: f64) -> Self {
        if number.fract() == 0.0 && number.abs() < 9e15 {
            Self::Count(number as i64)
        } else {
            Self::Number(number)
        }
    }

    /// What it is, for a message: "the text \"Bob\"".
    pub fn described(&self) -> String {
        match self {
            Self::Nothing => "nothing".into(),
            Self::Flag(flag) => format!("the flag {flag}"),
            Self::Count(_) | Self::Number(_) => format!("the number {self}"),
            Self::Text(text) => format!("the text \"{}\"", text.chars().take(40).collect::<String>()),
            Self::Vector { .. } => "a vector".into(),
            Self::Entity { .. } => "an entity".into(),
            Self::List(_) => "a list".into(),
            Self::Map(_) => "a map".into(),
        }
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => Ok(()),
            Self::Flag(flag) => flag.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Number(number) => ((number * 100.0).round() / 100.0).fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Vector { parts } => {
                let [x, y, z] = parts.to_array().map(|part| Self::Number(part.into()));
                if parts.z == 0.0 {
                    write!(f, "{x}, {y}")
                } else {
                    write!(f, "{x}, {y}, {z}")
                }
            }
            other => serde_json::to_string(other).unwrap_or_default().fmt(f),
        }
    }
}

/// The number that a field's `f32` is written as in files: 0.1, and not 0.10000000149.
pub fn widened(number: f32) -> f64 {
    let wide = f64::from(number);
    // What designers type has few decimals, and is found far sooner than by way of a text.
    for scale in [1.0, 1e1, 1e2, 1e3] {
        let rounded = (wide * scale).round_ties_even() / scale;
        if rounded as f32 == number {
            return rounded;
        }
    }
    number.to_string().parse().unwrap_or(wide)
}

#[cfg(test)]
mod tests {
    use super::widened;

    #[test]
    fn a_widened_number_is_the_one_that_was_typed() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let typed = format!("{}e-{}", rng.i32(-999_999..1_000_000), rng.u8(..9));
            assert_eq!(widened(typed.parse().unwrap()), typed.parse::<f64>().unwrap());
        }
    }
}
