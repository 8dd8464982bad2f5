//! Where a placed tile's picture and collision lie.

use backlot_document::components::Orientation;
use backlot_document::{Cell, Document, Flips, Lattice, TileSet};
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

/// The polygons that a placed tile collides with, in its layer's space: those drawn for it, or else its cell.
pub fn tile_shapes(at: IVec2, cell: Cell, lattice: &Lattice, set: &TileSet, assets: &Document) -> Vec<Vec<Vec2>> {
    let shapes = &set.tile(cell.tile()).shapes;
    if shapes.is_empty() {
        return vec![lattice.outline(at)];
    }
    let size = set
        .picture(cell.tile(), assets)
        .map_or(lattice.cell_size(), |(_, rect)| rect.size.as_vec2());
    let foot = lattice.corner(at) + vec2(0.0, lattice.cell_size().y) + set.offset.as_vec2();
    let [origin, right, down, _] = tile_corners(size, cell.flips(), lattice.orientation());
    let place = |point: &Vec2| foot + origin + (right - origin) * point.x / size.x + (down - origin) * point.y / size.y;
    shapes.iter().map(|shape| shape.iter().map(place).collect()).collect()
}
