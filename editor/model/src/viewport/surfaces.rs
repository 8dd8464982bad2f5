//! Where the pointer meets a 3D scene.

use super::space;
use crate::editor::Editor;
use backlot_document::Id;
use backlot_document::components::Mesh;
use backlot_world::Touch;
use glam::{Vec2, Vec3};

/// Where the pointer meets the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub point: Vec3,
    pub normal: Vec3,
    /// `None` on the ground's plane.
    pub entity: Option<Id>,
}

impl Spot {
    pub(crate) fn is_wall(&self) -> bool {
        self.normal.y.abs() < 0.5
    }
}

/// The surface at a point of the view, or else the grid's plane, or else a place in the air.
pub(crate) fn spot_at(editor: &Editor, at: Vec2, wanted: impl Fn(Id) -> bool) -> Spot {
    let view = space::viewpoint(editor);
    let orbit = space::orbit(editor);
    let ray = view.ray(at);
    if let Some(touch) = space::cast(editor, ray, wanted) {
        let normal = slab_side(editor, touch).unwrap_or(touch.normal);
        return Spot {
            point: touch.point,
            normal,
            entity: Some(touch.id),
        };
    }
    let grid = orbit.grid(1.0);
    let normal = Vec3::AXES[grid.axis]
        * if grid.axis == 1 {
            1.0
        } else {
            -ray.direction[grid.axis].signum()
        };
    let on_grid = ray
        .on_plane(Vec3::ZERO, normal)
        .filter(|point| orbit.flat || point.distance(ray.origin) < grid.reach);
    Spot {
        point: on_grid.unwrap_or(view.point_at(at, view.depth(orbit.target))),
        normal,
        entity: None,
    }
}

/// The way that a kit's wall faces, whatever bevel or brick of it was touched.
fn slab_side(editor: &Editor, touch: Touch) -> Option<Vec3> {
    let world = editor.world()?;
    if touch.normal.y.abs() >= 0.9 {
        return None;
    }
    let slot = world.space().slots_of(touch.id).next()?;
    if !world.scene().get(touch.id).is_some_and(|entity| entity.has::<Mesh>()) {
        return None;
    }
    let matrix = world.space().object(slot)?.matrix;
    let look = world.space().looks()[world.space().brief(slot).look as usize]
        .geometry
        .bounds()
        .size();
    let axes = [matrix.x_axis * look.x, matrix.y_axis * look.y, matrix.z_axis * look.z];
    let size = Vec3::from(axes.map(|axis| axis.length()));
    let thin = size.min_position();
    let facing = Vec3::from(axes[thin]).try_normalize()?;
    let is_slab = (0..3).all(|axis| axis == thin || size[axis] > 2.5 * size[thin]) && facing.y.abs() < 0.1;
    (is_slab && facing.dot(touch.normal).abs() > 0.3).then(|| facing * facing.dot(touch.normal).signum())
}

/// The point of the scene under the pointer.
pub fn point_under(editor: &Editor, at: Vec2) -> Vec3 {
    spot_at(editor, at, |_| true).point
}

/// The step that things snap to, or with snapping off a fine one. `invert` is the Ctrl key.
pub(crate) fn snap_step(editor: &Editor, invert: bool) -> f32 {
    if editor.view().snap != invert {
        editor.view().snap_metres.max(0.001)
    } else {
        0.001
    }
}

/// A spot moved to the grid along its surface, if that faces an axis or is a floor.
pub(crate) fn snapped_spot(editor: &Editor, spot: Spot, invert: bool) -> Vec3 {
    let step = snap_step(editor, invert);
    let lean = spot.normal.abs();
    let mut point = (spot.point / step).round() * step;
    if lean.max_element() > 0.999 {
        point[lean.max_position()] = (spot.point[lean.max_position()] * 1e3).round() / 1e3;
    } else {
        point = spot.point;
    }
    point
}

/// Where the pointer would put a point in either kind of scene: on the grid, and in 3D on the surface under it.
pub(crate) fn snapped_point(editor: &Editor, pointer: crate::state::tools::toolbox::Pointer) -> Vec3 {
    if editor.is_spatial() {
        snapped_spot(editor, spot_at(editor, pointer.at, |_| true), pointer.ctrl)
    } else {
        super::framing::snap_point(editor, pointer.at, pointer.ctrl).extend(0.0)
    }
}
