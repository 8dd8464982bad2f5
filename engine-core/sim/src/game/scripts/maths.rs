//! Vectors for scripts, and functions of numbers that give the same bits on every platform. None of it touches the game.

#![allow(clippy::unit_arg, reason = "it keeps each function of the table to a line")]

use super::api::{Builder, Result, ScriptEntry, float, functions};
use super::values::number;
use glam::{Vec2, Vec3};
use rhai::Dynamic;

#[rustfmt::skip]
pub(super) fn maths(to: &mut Builder) {
    let engine = to.engine.register_type_with_name::<Vec3>("vector");
    engine.register_fn("+", |a: Vec3, b: Vec3| a + b).register_fn("-", |a: Vec3, b: Vec3| a - b).register_fn("-", |a: Vec3| -a);
    // Rhai would make these from `+` and `-`, after a long search.
    engine.register_fn("+=", |a: &mut Vec3, b: Vec3| *a += b).register_fn("-=", |a: &mut Vec3, b: Vec3| *a -= b);
    engine.register_fn("==", |a: Vec3, b: Vec3| a == b).register_fn("!=", |a: Vec3, b: Vec3| a != b);
    engine.register_fn("*", |a: Vec3, b: f64| a * b as f32).register_fn("*", |a: Vec3, b: i64| a * b as f32).register_fn("*", |a: Vec3, b: Vec3| a * b);
    engine.register_fn("*", |b: f64, a: Vec3| a * b as f32).register_fn("*", |b: i64, a: Vec3| a * b as f32);
    engine.register_fn("/", |a: Vec3, b: f64| a / b as f32).register_fn("/", |a: Vec3, b: i64| a / b as f32);
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        engine.register_get(name, move |vector: &mut Vec3| f64::from(vector[axis]));
        engine.register_set(name, move |vector: &mut Vec3, to: Dynamic| -> Result<()> { Ok(vector[axis] = float(&to)?) });
    }
    // The system's own differ in their last bits from one platform to the next.
    let portable = [
        ("sin", libm::sin as fn(f64) -> f64), ("cos", libm::cos), ("tan", libm::tan), ("asin", libm::asin), ("acos", libm::acos), ("atan", libm::atan),
        ("exp", libm::exp), ("ln", libm::log), ("log", libm::log10),
        ("sinh", libm::sinh), ("cosh", libm::cosh), ("tanh", libm::tanh), ("asinh", libm::asinh), ("acosh", libm::acosh), ("atanh", libm::atanh),
    ];
    for (name, function) in portable {
        engine.register_fn(name, function).register_fn(name, move |whole: i64| function(whole as f64));
    }
    engine.register_fn("atan", libm::atan2).register_fn("hypot", libm::hypot);
    engine.register_fn("log", |value: f64, base: f64| libm::log(value) / libm::log(base));
    functions! { to, "Vectors":
        "vec(x, y, z)" "A vector, with `.x`, `.y` and `.z`, and `+`, `-`, `*` and `/`. In 2D, leave out z" =>
            |x: f64, y: f64| Vec3::new(x as f32, y as f32, 0.0),
            |x: f64, y: i64| Vec3::new(x as f32, y as f32, 0.0),
            |x: i64, y: f64| Vec3::new(x as f32, y as f32, 0.0),
            |x: Dynamic, y: Dynamic| -> Result<Vec3> { Ok(Vec3::new(float(&x)?, float(&y)?, 0.0)) },
            |x: Dynamic, y: Dynamic, z: Dynamic| -> Result<Vec3> { Ok(Vec3::new(float(&x)?, float(&y)?, float(&z)?)) };
        "vector.length()" "How long it is" => |vector: Vec3| f64::from(vector.length());
        "vector.distance(other)" "How far it is from another" => |a: Vec3, b: Vec3| f64::from(a.distance(b));
        "vector.normalized()" "The same way, 1 long" => |vector: Vec3| vector.normalize_or_zero();
        "vector.dot(other)" "The dot product" => |a: Vec3, b: Vec3| f64::from(a.dot(b));
        "vector.cross(other)" "The cross product" => |a: Vec3, b: Vec3| a.cross(b);
        "vector.angle()" "In 2D, degrees clockwise from the right" => |vector: Vec3| f64::from(vector.truncate().to_angle().to_degrees());
        "vector.rotated(degrees)" "In 2D, turned clockwise" =>
            |vector: Vec3, by: Dynamic| -> Result<Vec3> { Ok(Vec2::from_angle(float(&by)?.to_radians()).rotate(vector.truncate()).extend(vector.z)) };
        "vector.towards(other, most)" "Moved towards another by at most so far" => |a: Vec3, b: Vec3, most: Dynamic| -> Result<Vec3> { Ok(a.move_towards(b, float(&most)?)) };
        "pow(number, power)" "The same on every platform, which `**` is not for fractions; use it in a network game" =>
            |vector: Dynamic, power: Dynamic| -> Result<f64> { Ok(libm::pow(number(&vector)?, number(&power)?)) };
        "lerp(from, to, share)" "A share of the way between two vectors, or two numbers" =>
            |a: Vec3, b: Vec3, share: Dynamic| -> Result<Vec3> { Ok(a.lerp(b, float(&share)?)) },
            |a: Dynamic, b: Dynamic, share: Dynamic| -> Result<f64> { Ok(number(&a)? + (number(&b)? - number(&a)?) * number(&share)?) };
    }
}
