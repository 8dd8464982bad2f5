//! Where a placed tile's picture and collision lie.

use backlot_document::components::Orientation;
use backlot_document::{Cell, Document, Flips, Lattice, TileFit, TileSet};
use glam::{IVec2, Vec2, vec2};

/// Where the top left, top right, bottom left and bottom right of a tile's picture go, counted from the bottom left
/// of its cell.
#[inline]
pub fn tile_corners(size: Vec2, flips: Flips, orientation: Orientation) -> [Vec2; 4] {
    if flips == Flips::default() {
        return [vec2(0.0, -size.y), vec2(size.x, -size.y), Vec2::ZERO, vec2(size.x, 0.0)];
    }
    let hexagonal = orientation == Orientation::Hexagonal;
    let swapped = flips.diagonal && !hexagonal;
    let drawn = if swapped { vec2(size.y, size.x) } else { size };
    let mirror = vec2(if flips.x { -1.0 } else { 1.0 }, if flips.y { -1.0 } else { 1.0 });
    let sixths = if hexagonal {
        f32::from(flips.diagonal) + 2.0 * f32::from(flips.hex_turn)
    } else {
        0.0
    };
    let turn = if sixths > 0.0 {
        Vec2::from_angle(sixths * std::f32::consts::FRAC_PI_3)
    } else {
        Vec2::X
    };
    [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|unit| {
        let unit = if swapped { vec2(unit.y, unit.x) } else { unit };
        turn.rotate((unit - 0.5) * mirror * drawn) + vec2(drawn.x, -drawn.y) / 2.0
    })
}

/// Where a tile's picture lies in a cell.
#[derive(Clone, Copy, Debug)]
pub struct TilePlacement {
    /// As it is drawn.
    pub size: Vec2,
    /// From the top left of the cell's box to the bottom left of the room that the picture has.
    pub foot: Vec2,
    /// What it leaves free of that room, on each side.
    pub inset: Vec2,
}

impl TilePlacement {
    pub fn filling(cell: Vec2) -> Self {
        Self {
            size: cell,
            foot: vec2(0.0, cell.y),
            inset: Vec2::ZERO,
        }
    }

    /// For a picture of a set in a cell, by their sizes.
    pub fn of(set: &TileSet, picture: Vec2, cell: Vec2) -> Self {
        let stretch = cell / picture.max(Vec2::ONE);
        let (room, scale) = match set.fit {
            TileFit::Natural => (picture, Vec2::ONE),
            TileFit::Stretch => (cell, stretch),
            TileFit::Contain => (cell, Vec2::splat(stretch.min_element())),
        };
        // Rounding must not take it over the edge of its cell.
        let size = (picture * scale).min(room);
        Self {
            size,
            foot: vec2(0.0, cell.y) + set.offset.as_vec2() * scale,
            inset: (room - size) / 2.0,
        }
    }

    /// As [`tile_corners`], for the cell whose box begins at `corner`.
    #[inline]
    pub fn corners(&self, corner: Vec2, flips: Flips, orientation: Orientation) -> [Vec2; 4] {
        let inset = if flips.diagonal && orientation != Orientation::Hexagonal {
            vec2(self.inset.y, -self.inset.x)
        } else {
            vec2(self.inset.x, -self.inset.y)
        };
        let at = corner + self.foot + inset;
        let [a, b, c, d] = tile_corners(self.size, flips, orientation);
        [a + at, b + at, c + at, d + at]
    }
}

/// The polygons that a placed tile collides with, in its layer's space: those drawn for it, or else its cell.
pub fn tile_shapes(at: IVec2, cell: Cell, lattice: &Lattice, set: &TileSet, assets: &Document) -> Vec<Vec<Vec2>> {
    let shapes = &set.tile(cell.tile()).shapes;
    if shapes.is_empty() {
        return vec![lattice.outline(at)];
    }
    let size = set
        .picture(cell.tile(), assets)
        .map_or(lattice.cell_size(), |(_, rect)| rect.size.as_vec2());
    let placement = TilePlacement::of(set, size, lattice.cell_size());
    let [origin, right, down, _] = placement.corners(lattice.corner(at), cell.flips(), lattice.orientation());
    let place = |point: &Vec2| origin + (right - origin) * point.x / size.x + (down - origin) * point.y / size.y;
    shapes.iter().map(|shape| shape.iter().map(place).collect()).collect()
}
