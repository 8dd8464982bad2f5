//! The cells and tiles that a level is measured in for baking.

use backlot_document::Aabb;
use backlot_document::components::Navigation;
use glam::{IVec2, Vec3, Vec3Swizzles, vec3};

/// The cells along a tile's side.
pub(super) const SIDE: i32 = 256;
/// An agent's radius, in cells.
pub(super) const MARGIN: u16 = 3;
/// The cells around a tile that decide where its own, and those next to them, are walkable.
pub(super) const BORDER: i32 = MARGIN as i32 + 3;

/// The cells that a level is measured in.
pub(crate) struct Grid {
    /// The width and the height of a cell, in metres.
    pub cell: f32,
    pub layer: f32,
    /// The lowest corner of the first tile.
    pub origin: Vec3,
    pub(crate) bounds: Aabb,
}

impl Grid {
    pub(crate) fn new(bounds: Aabb, settings: &Navigation) -> Self {
        let cell = settings.radius / 2.8;
        // Recast counts heights in 16 bits.
        let layer = (settings.height / 34.0).max(bounds.size().y / 30_000.0);
        let origin = ((bounds.min / cell).floor() * cell).with_y(bounds.min.y - 0.9 * layer);
        Self {
            cell,
            layer,
            origin,
            bounds,
        }
    }

    /// How many whole layers a height has.
    pub(crate) fn layers(&self, metres: f32) -> u16 {
        (metres / self.layer + 0.01) as u16
    }

    /// From the origin to the top of the level.
    pub(crate) fn height(&self) -> f32 {
        self.bounds.max.y - self.origin.y
    }

    /// A point of a tile, given in its cells, in metres.
    pub(crate) fn place(&self, tile: IVec2, point: Vec3) -> Vec3 {
        let first = tile.as_vec2() * SIDE as f32;
        self.origin + (point + vec3(first.x, 0.0, first.y)) * vec3(self.cell, self.layer, self.cell)
    }

    /// The first and the last tile whose cells or border a box reaches.
    pub(crate) fn tiles_under(&self, min: Vec3, max: Vec3) -> [IVec2; 2] {
        let tile = |point: Vec3, shift: f32| {
            let point = point.clamp(self.bounds.min, self.bounds.max);
            (((point - self.origin).xz() / self.cell + shift) / SIDE as f32)
                .floor()
                .as_ivec2()
        };
        let last = tile(self.bounds.max, 0.0);
        [
            tile(min, -BORDER as f32).max(IVec2::ZERO),
            tile(max, BORDER as f32).min(last),
        ]
    }
}
