//! Other programs' lights, whose strengths span far more than a picture without automatic exposure can show.
//!
//! `power` is how bright a light makes a white surface that faces it, for a lamp from a metre away.

use backlot_document::Color;
use backlot_document::components::{Light, LightKind};
use glam::Vec3;

fn hundredths(value: f32) -> f32 {
    (value.min(1000.0) * 100.0).round() / 100.0
}

/// Rounding must not put a weak light out.
fn intensity(value: f32) -> f32 {
    if value > 0.0 { hundredths(value).max(0.01) } else { 0.0 }
}

/// It is made as bright as its original a quarter of the way to its range. Without a range, it reaches until it is dim.
pub(crate) fn lamp(color: Vec3, power: f32, range: Option<f32>) -> Light {
    let power = power.max(0.0);
    let range = range.unwrap_or((power / 0.02).sqrt()).clamp(0.1, 1e4);
    Light {
        color: Color::from_linear(color.extend(1.0)),
        intensity: intensity(power / (range / 4.0).powi(2) / 0.586),
        range: hundredths(range),
        ..Light::default()
    }
}

pub(crate) fn sun(color: Vec3, power: f32) -> Light {
    Light {
        kind: LightKind::Directional,
        color: Color::from_linear(color.extend(1.0)),
        intensity: intensity(power.min(2.0)),
        ..Light::default()
    }
}

/// The angles are the widths, in degrees, of the cone that has full light and of the whole one.
pub(crate) fn spot(lamp: Light, inner: f32, outer: f32) -> Light {
    Light {
        kind: LightKind::Spot,
        angle: hundredths(outer.clamp(1.0, 179.0)),
        softness: hundredths((1.0 - inner / outer.max(0.1)).clamp(0.0, 1.0)),
        ..lamp
    }
}
