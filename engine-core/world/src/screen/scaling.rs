//! How much of a window the game fills.

use backlot_document::{Scaling, Settings};
use glam::{UVec2, Vec2};

/// The width of the black bars at the left and right, and the height of those at the top and bottom.
pub(crate) fn bars(settings: &Settings, size: UVec2) -> UVec2 {
    if has_bars(settings) {
        size.saturating_sub(fitted(settings, size).as_uvec2()) / 2
    } else {
        UVec2::ZERO
    }
}

/// The part of a picture that a camera's own view fills.
pub(crate) fn fitted(settings: &Settings, size: UVec2) -> Vec2 {
    let size = size.as_vec2();
    let shape = settings.window().as_vec2();
    let most = shape * (size / shape).min_element();
    // Keeping the height of a wide game on an upright phone would show a slit of it.
    let is_turned = size.x < size.y && shape.x > shape.y;
    let fitted = match settings.scaling {
        Scaling::Widen if !is_turned => size,
        Scaling::Whole => match (most.y + 0.5) / settings.ui_height.clamp(32.0, 8192.0) {
            times @ 1.0.. => (most * (most.y + 0.5) / most.y * times.floor() / times).min(size),
            _ => most,
        },
        _ => most,
    };
    fitted.round().max(Vec2::ONE)
}

pub(crate) fn has_bars(settings: &Settings) -> bool {
    matches!(settings.scaling, Scaling::Bars | Scaling::Whole)
}
