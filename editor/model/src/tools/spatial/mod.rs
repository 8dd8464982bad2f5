//! The tools of 3D scenes. The pointer and the overlay are in points of the view, and each tool projects what it draws.

mod blocks;
mod faces;
mod gizmo;
mod kit;
mod scatter;
mod scenery;
mod stroke;
mod transform;

pub use blocks::BlockOptions;
pub use kit::{Anchor, KitOptions};
pub use scatter::ScatterOptions;
pub(super) use scenery::draw;

use super::sketch::{Sketch, ring};
use super::{Gesture, Overlay, Pointer, Tool, snap_hint, snapped};
use crate::Editor;
use backlot_document::{AssetPath, IdSource};

/// What the tools of 3D scenes are set to.
#[derive(Clone, Debug, Default)]
pub struct Placing {
    pub block: BlockOptions,
    pub kit: KitOptions,
    pub scatter: ScatterOptions,
    /// The model or prefab that the two brushes place.
    pub(crate) piece: Option<AssetPath>,
}

impl Placing {
    pub fn piece(&self) -> Option<&AssetPath> {
        self.piece.as_ref()
    }
}

pub(super) fn begin(editor: &Editor, pointer: Pointer, ids: IdSource) -> Option<Box<dyn Gesture>> {
    faces::begin(editor, pointer).or_else(|| match editor.tool() {
        Tool::Block => blocks::begin(editor, pointer, ids),
        Tool::Kit => kit::begin(editor, pointer, ids),
        Tool::Scatter => scatter::begin(editor, pointer, ids),
        _ => transform::begin(editor, pointer),
    })
}

pub(super) fn hover(editor: &Editor, overlay: &mut Overlay) {
    let mut handles = Overlay::default();
    let taken = faces::hover(editor, &mut handles);
    match editor.tool() {
        Tool::Block if taken => {}
        Tool::Block => blocks::hover(editor, overlay),
        Tool::Kit => kit::hover(editor, overlay),
        Tool::Scatter => scatter::hover(editor, overlay),
        _ => transform::hover(editor, overlay),
    }
    overlay.shapes.append(&mut handles.shapes);
    if taken {
        (overlay.cursor, overlay.hint) = (handles.cursor, handles.hint);
    }
}

fn metres(value: f32) -> String {
    format!("{}", (f64::from(value) * 1e3).round() / 1e3 + 0.0)
}
