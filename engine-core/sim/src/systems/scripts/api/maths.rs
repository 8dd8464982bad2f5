//! Vectors for scripts, and functions of numbers that give the same bits on every platform. None of it touches the game.

use super::builder::{Builder, functions};
use crate::systems::scripts::error::RhaiResult;
use crate::systems::scripts::values::{float, number};
use glam::{Vec2, Vec3};
use rhai::{Dynamic, Engine};

type Function = fn(f64) -> f64;

/// The system's own differ in their last bits from one platform to the next.
const PORTABLE: [(&str, Function); 15] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("exp", libm::exp),
    ("ln", libm::log),
    ("log", libm::log10),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
];

pub(super) fn register(api: &mut Builder) {
    register_operators(&mut api.engine);
    for (name, function) in PORTABLE {
        api.engine
            .register_fn(name, function)
            .register_fn(name, move |whole: i64| function(whole as f64));
    }
    api.engine
        .register_fn("atan", libm::atan2)
        .register_fn("hypot", libm::hypot);
    api.engine
        .register_fn("log", |value: f64, base: f64| libm::log(value) / libm::log(base));

    functions! { api, "Vectors":
        "vec(x, y, z)" "A vector, with `.x`, `.y` and `.z`, and `+`, `-`, `*` and `/`. In 2D, leave out z" =>
            |x: f64, y: f64| Vec3::new(x as f32, y as f32, 0.0),
            |x: f64, y: i64| Vec3::new(x as f32, y as f32, 0.0),
            |x: i64, y: f64| Vec3::new(x as f32, y as f32, 0.0),
            |x: Dynamic, y: Dynamic| vector(x, y, 0.0.into()),
            vector;
        "vector.length()" "How long it is" => |vector: Vec3| f64::from(vector.length());
        "vector.distance(other)" "How far it is from another" => |a: Vec3, b: Vec3| f64::from(a.distance(b));
        "vector.normalized()" "The same way, 1 long" => Vec3::normalize_or_zero;
        "vector.dot(other)" "The dot product" => |a: Vec3, b: Vec3| f64::from(a.dot(b));
        "vector.cross(other)" "The cross product" => Vec3::cross;
        "vector.angle()" "In 2D, degrees clockwise from the right" =>
            |vector: Vec3| f64::from(vector.truncate().to_angle().to_degrees());
        "vector.rotated(degrees)" "In 2D, turned clockwise" => rotated;
        "vector.towards(other, most)" "Moved towards another by at most so far" => towards;
        "pow(number, power)" "The same on every platform, which `**` is not for fractions; use it in a network game" =>
            power;
        "lerp(from, to, share)" "A share of the way between two vectors, or two numbers" => lerp_vectors, lerp;
    }
}

fn register_operators(engine: &mut Engine) {
    engine
        .register_type_with_name::<Vec3>("vector")
        .register_fn("+", |a: Vec3, b: Vec3| a + b)
        .register_fn("-", |a: Vec3, b: Vec3| a - b)
        .register_fn("-", |a: Vec3| -a)
        // Rhai would make these from `+` and `-`, after a long search.
        .register_fn("+=", |a: &mut Vec3, b: Vec3| *a += b)
        .register_fn("-=", |a: &mut Vec3, b: Vec3| *a -= b)
        .register_fn("==", |a: Vec3, b: Vec3| a == b)
        .register_fn("!=", |a: Vec3, b: Vec3| a != b)
        .register_fn("*", |a: Vec3, b: Vec3| a * b)
        .register_fn("*", |a: Vec3, b: f64| a * b as f32)
        .register_fn("*", |a: Vec3, b: i64| a * b as f32)
        .register_fn("*", |b: f64, a: Vec3| a * b as f32)
        .register_fn("*", |b: i64, a: Vec3| a * b as f32)
        .register_fn("/", |a: Vec3, b: f64| a / b as f32)
        .register_fn("/", |a: Vec3, b: i64| a / b as f32);
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        engine.register_get(name, move |vector: &mut Vec3| f64::from(vector[axis]));
        engine.register_set(name, move |vector: &mut Vec3, to: Dynamic| -> RhaiResult<()> {
            vector[axis] = float(&to)?;
            Ok(())
        });
    }
}

fn vector(x: Dynamic, y: Dynamic, z: Dynamic) -> RhaiResult<Vec3> {
    Ok(Vec3::new(float(&x)?, float(&y)?, float(&z)?))
}

fn rotated(vector: Vec3, degrees: Dynamic) -> RhaiResult<Vec3> {
    Ok(Vec2::from_angle(float(&degrees)?.to_radians())
        .rotate(vector.truncate())
        .extend(vector.z))
}

fn towards(from: Vec3, to: Vec3, most: Dynamic) -> RhaiResult<Vec3> {
    Ok(from.move_towards(to, float(&most)?))
}

fn power(base: Dynamic, power: Dynamic) -> RhaiResult<f64> {
    Ok(libm::pow(number(&base)?, number(&power)?))
}

fn lerp_vectors(from: Vec3, to: Vec3, share: Dynamic) -> RhaiResult<Vec3> {
    Ok(from.lerp(to, float(&share)?))
}

fn lerp(from: Dynamic, to: Dynamic, share: Dynamic) -> RhaiResult<f64> {
    let from = number(&from)?;
    let to = number(&to)?;
    Ok(from + (to - from) * number(&share)?)
}
