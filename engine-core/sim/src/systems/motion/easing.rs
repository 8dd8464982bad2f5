//! The curves of tweens. They use no function of the system's, so they are the same on every platform.

use backlot_document::components::{Curve, Easing};
use std::f64::consts::{FRAC_PI_2, TAU};

/// With this, Back overshoots by a tenth.
const OVERSHOOT: f64 = 1.70158;

/// How far a value has got after a share of its time. It is exactly 0 at the start and 1 at the end.
pub(super) fn eased(curve: Curve, easing: Easing, time: f64) -> f64 {
    match easing {
        Easing::In => ease_in(curve, time),
        Easing::Out => 1.0 - ease_in(curve, 1.0 - time),
        Easing::InOut if time < 0.5 => ease_in(curve, 2.0 * time) / 2.0,
        Easing::InOut => 1.0 - ease_in(curve, 2.0 - 2.0 * time) / 2.0,
    }
}

fn ease_in(curve: Curve, time: f64) -> f64 {
    if time <= 0.0 || time >= 1.0 {
        return time.clamp(0.0, 1.0);
    }
    let growth = || libm::exp2(10.0 * (time - 1.0));
    match curve {
        Curve::Linear => time,
        Curve::Sine => 1.0 - libm::cos(time * FRAC_PI_2),
        Curve::Quad => time * time,
        Curve::Cubic => time * time * time,
        Curve::Expo => growth(),
        Curve::Circ => 1.0 - (1.0 - time * time).sqrt(),
        Curve::Back => time * time * (time + OVERSHOOT * (time - 1.0)),
        Curve::Elastic => growth() * libm::cos((time - 1.0) * TAU / 0.3),
        Curve::Bounce => height_of_ball(1.0 - time),
    }
}

/// It is dropped from 1, and each of its three bounces is half as long as the last.
fn height_of_ball(time: f64) -> f64 {
    let falls = time * 2.75;
    let (top, half) = match falls {
        ..1.0 => (0.0, 1.0),
        ..2.0 => (1.5, 0.5),
        ..2.5 => (2.25, 0.25),
        _ => (2.625, 0.125),
    };
    half * half - (falls - top) * (falls - top)
}
