//! The views that a sun's shadows are drawn from. Each covers a slice of the camera's depths.

use super::culling::Visible;
use backlot_document::components::{Camera3d, Projection};
use backlot_world::Viewpoint;
use glam::{Quat, Vec2, Vec3};

/// As in the shaders.
pub(super) const CASCADES: usize = 3;
/// How far towards the sun, in metres, an object may be and still cast a shadow.
const CASTER_REACH: f32 = 500.0;

pub(super) struct Cascade {
    pub view: Viewpoint,
    /// The camera's depth at which it ends.
    pub end: f32,
}

/// Coarse steps in depth and size, and whole texels sideways, keep shadows from crawling as the camera moves.
fn stepped(value: f32, round: fn(f32) -> f32) -> f32 {
    (round(value.log2() * 3.0) / 3.0).exp2()
}

/// Slices the depths at which something is seen, up to `reach`, and fits a view along the sun's `direction` around each
/// slice. `side` is that of the shadow maps.
pub(super) fn fit(view: &Viewpoint, direction: Vec3, reach: f32, visible: &Visible, side: u32) -> Vec<Cascade> {
    if visible.objects == 0 || (view.is_flat() && view.half_extent(0.0).max_element() > reach * 1.5) {
        return Vec::new();
    }
    let nearest = visible.near.max(view.camera.near);
    let (near, far) = if view.is_flat() {
        (
            nearest,
            visible.far.min(nearest + reach * 4.0) + 0.1 * visible.far.abs(),
        )
    } else {
        (
            stepped(nearest, f32::floor),
            stepped(visible.far * 1.12, f32::ceil).min(reach),
        )
    };
    if far.partial_cmp(&near) != Some(std::cmp::Ordering::Greater) {
        return Vec::new();
    }
    let count = if view.is_flat() || far < near * 3.0 {
        1
    } else {
        CASCADES
    };
    let turn = Quat::from_rotation_arc(Vec3::NEG_Z, direction);
    let mut cascades = Vec::new();
    let mut start = near;
    for left in (0..count).rev() {
        let end = if left == 0 {
            far
        } else {
            near + (far - near) * 0.27f32.powi(left as i32)
        };
        cascades.push(Cascade {
            view: around_slice(view, start, end, turn, side),
            end,
        });
        start = end;
    }
    cascades
}

/// Holds the sphere about what the camera sees between two depths.
fn around_slice(view: &Viewpoint, from: f32, to: f32, turn: Quat, side: u32) -> Viewpoint {
    let [near_rim, far_rim] = [from, to].map(|depth| view.half_extent(depth).length_squared());
    let middle = ((from + to + (far_rim - near_rim) / (to - from).max(1e-6)) / 2.0).min(to);
    let radius = stepped((far_rim + (to - middle).powi(2)).sqrt() * 1.01, f32::ceil);
    let texel = 2.0 * radius / side as f32;
    let centre = turn * ((turn.inverse() * (view.position + view.forward() * middle) / texel).round() * texel);
    let reach = CASTER_REACH.min(radius * 50.0) + radius;
    let camera = Camera3d {
        projection: Projection::Orthographic,
        height: 2.0 * radius,
        near: -reach,
        far: radius,
        ..Default::default()
    };
    Viewpoint {
        position: centre,
        turn,
        camera,
        size: Vec2::splat(side as f32),
    }
}
