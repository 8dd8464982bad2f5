//! Where Tiled puts the cells and the objects of a map. The TMX export must put them there too.

use backlot_document::components::{Orientation, TileLayer};
use glam::{Affine2, Mat2, Vec2, vec2};

/// From the units that objects are placed in to pixels. On an isometric map they run along the diamond's sides.
pub(crate) fn object_space(layer: &TileLayer, rows: u32) -> Affine2 {
    let cell = layer.cell_size.as_vec2();
    match layer.orientation {
        Orientation::Isometric => {
            let axes = Mat2::from_cols(cell / 2.0, vec2(-cell.x, cell.y) / 2.0) * (1.0 / cell.y);
            Affine2::from_mat2_translation(axes, vec2(rows as f32 * cell.x / 2.0, 0.0))
        }
        _ => Affine2::IDENTITY,
    }
}

/// Where Tiled draws the box of cell 0, 0.
pub(crate) fn cell_origin(layer: &TileLayer, rows: u32) -> Vec2 {
    match layer.orientation {
        Orientation::Isometric => object_space(layer, rows).translation - vec2(layer.cell_size.x as f32 / 2.0, 0.0),
        _ => Vec2::ZERO,
    }
}
