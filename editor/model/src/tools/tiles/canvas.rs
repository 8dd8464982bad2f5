//! A tile layer as the tools see it.

use crate::editor::Editor;
use crate::state::tools::overlay::{Ink, Overlay};
use crate::viewport::framing;
use backlot_document::components::TileLayer;
use backlot_document::{Area, CellRect, Entity, Lattice};
use glam::{Affine2, IVec2, Vec2};
use std::sync::Arc;

/// A tile layer as it was when a gesture began, and where it lies.
pub(crate) struct Canvas {
    pub layer: Arc<Entity>,
    pub lattice: Lattice,
    pub matrix: Affine2,
    /// The cells in view.
    pub seen: CellRect,
}

impl Canvas {
    pub(crate) fn of(editor: &Editor, layer: &Arc<Entity>) -> Option<Self> {
        let lattice = layer.get::<TileLayer>()?.lattice();
        let matrix = editor.scene()?.matrix(Some(layer.id));
        let seen = lattice
            .cells_over(framing::visible_area(editor).transformed(Some(matrix.inverse()).filter(Affine2::is_finite)?));
        Some(Self {
            layer: layer.clone(),
            lattice,
            matrix,
            seen,
        })
    }

    pub(crate) fn cell_at(&self, point: Vec2) -> IVec2 {
        self.lattice.cell_at(self.matrix.inverse().transform_point2(point))
    }

    pub(crate) fn tint(&self, overlay: &mut Overlay, area: &Area, ink: Ink) {
        overlay.area(area, self.seen, &self.lattice, self.matrix, ink);
    }
}

/// The cell under the pointer: on the selected tile layer, or else on the snapping grid.
pub fn cell_under_pointer(editor: &Editor) -> Option<IVec2> {
    let at = editor.pointer()?.at;
    let canvas = editor.tile_layer().and_then(|layer| Canvas::of(editor, layer));
    Some(canvas.map_or(
        (at / editor.view().grid_size.max(1) as f32).floor().as_ivec2(),
        |canvas| canvas.cell_at(at),
    ))
}
