//! The everyday functions of numbers and lists. Rhai has most of them, but only for fractions.

use super::builder::{Builder, functions};
use crate::systems::scripts::error::RhaiResult;
use crate::systems::scripts::host::in_game;
use crate::systems::scripts::values::number;
use backlot_world::chance;
use rhai::{Array, Dynamic};

pub(super) fn register(api: &mut Builder) {
    api.document("Numbers", "abs(number)", "A number without its sign");
    api.document("Numbers", "min(a, b)", "The lower of two numbers");
    api.document("Numbers", "max(a, b)", "The higher of two numbers");
    api.document("Numbers", "sign(number)", "-1, 0 or 1");
    api.document(
        "Numbers",
        "sin(radians)",
        "The sine. There are `cos`, `tan` and `atan` too",
    );
    functions! { api, "Numbers":
        "clamp(number, least, most)" "A number kept between two others" =>
            |value: i64, least: i64, most: i64| value.min(most).max(least), clamp;
        "round(number)" "The nearest whole number" => |whole: i64| whole;
        "floor(number)" "Rounded down" => |whole: i64| whole;
        "ceil(number)" "Rounded up" => |whole: i64| whole, f64::ceil;
        "sqrt(number)" "The square root" => |whole: i64| (whole as f64).sqrt();
        "pick(list)" "One of a list by chance, as in `pick([\"coin\", \"heart\"])`, or `()` of an empty one" => pick;
    }
}

fn clamp(value: Dynamic, least: Dynamic, most: Dynamic) -> RhaiResult<f64> {
    Ok(number(&value)?.min(number(&most)?).max(number(&least)?))
}

fn pick(list: &mut Array) -> RhaiResult<Dynamic> {
    in_game(|host| {
        let index = chance::random(&mut host.sim.state.random) * list.len() as f64;
        Ok(list.get(index as usize).cloned().unwrap_or_default())
    })
}
