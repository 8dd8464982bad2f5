//! Fractional sibling keys: there is always room between two, so reordering rewrites only the entity that moved.

use super::cause::ParseError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const BASE: u64 = 36;
/// Digits worked on at a time; `BASE` to this power fits a `u64` with room to spare.
const WINDOW: usize = 10;
/// The gap left by appending: over a million appends fit before keys grow past four digits.
const APPEND_STEP: u64 = BASE.pow(6);

/// The digits of a base-36 fraction between 0 and 1, without trailing zeros, so that text order is numeric order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct Order(smol_str::SmolStr);

impl Default for Order {
    fn default() -> Self {
        Self("i".into())
    }
}

impl Order {
    /// `count` rising keys between two neighbours; `None` is the start or the end of the list.
    ///
    /// Neighbours with equal keys, which a merge can leave, have nothing between them: the keys then follow both.
    pub fn between(before: Option<&Order>, after: Option<&Order>, count: usize) -> Vec<Order> {
        let low = before.map_or("", |key| &key.0);
        let mut high = after.map(|key| key.0.as_str()).filter(|high| *high > low);
        let count = count as u64;
        let mut skipped = 0;
        loop {
            let start = window(low, skipped);
            let end = high.map_or(BASE.pow(WINDOW as u32), |high| window(high, skipped));
            let mut step = (end - start) / (count + 1);
            if step > 0 {
                // A round step keeps the keys short.
                step = BASE.pow(step.ilog(BASE));
                if before.is_some() && after.is_none() {
                    step = step.min(APPEND_STEP);
                }
                let first = match (before, after) {
                    (Some(_), None) => start + step,
                    _ => ((start + end) / 2 / step * step)
                        .saturating_sub(count / 2 * step)
                        .max(start + step),
                };
                let prefix: String = (0..skipped)
                    .map(|place| char::from(DIGITS[digit(low, place) as usize]))
                    .collect();
                return (0..count).map(|index| key(&prefix, first + index * step)).collect();
            }
            if high.is_some_and(|high| digit(high, skipped) != digit(low, skipped)) {
                high = None;
            }
            skipped += 1;
        }
    }

    /// The key for a new last sibling.
    pub fn after(last: Option<&Order>) -> Order {
        Self::between(last, None, 1).pop().unwrap_or_default()
    }
}

fn digit(key: &str, place: usize) -> u64 {
    key.as_bytes()
        .get(place)
        .and_then(|byte| char::from(*byte).to_digit(36))
        .map_or(0, u64::from)
}

fn window(key: &str, from: usize) -> u64 {
    (from..from + WINDOW).fold(0, |value, place| value * BASE + digit(key, place))
}

fn key(prefix: &str, value: u64) -> Order {
    let mut text = prefix.to_owned();
    for power in (0..WINDOW as u32).rev() {
        text.push(char::from(DIGITS[(value / BASE.pow(power) % BASE) as usize]));
    }
    Order(text.trim_end_matches('0').into())
}

impl From<Order> for String {
    fn from(order: Order) -> Self {
        order.0.into()
    }
}

impl TryFrom<String> for Order {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        let key = text.trim_end_matches('0').to_ascii_lowercase();
        if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(ParseError::Order(text));
        }
        Ok(Self(key.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_land_between_their_neighbours() {
        for seed in 0..30 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut keys: Vec<Order> = Vec::new();
            for _ in 0..300 {
                let at = [0, keys.len(), keys.len().min(1), rng.usize(..=keys.len())][seed as usize % 4];
                let new = Order::between(at.checked_sub(1).map(|at| &keys[at]), keys.get(at), rng.usize(1..5));
                keys.splice(at..at, new);
                assert!(keys.is_sorted_by(|a, b| a < b), "seed {seed}: {keys:?}");
            }
        }
    }

    #[test]
    fn appending_keeps_keys_short() {
        let last = (0..100_000).fold(Order::default(), |last, _| Order::after(Some(&last)));
        assert!(last.0.len() <= 4, "{last:?}");
    }
}
