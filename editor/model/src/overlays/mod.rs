//! All that is drawn over the scene.

mod agents;
mod behaviours;
pub mod gameplay;
mod marks;
mod scenery;
mod spatial_scenery;

use crate::editor::Editor;
use crate::state::tools::overlay::Overlay;
use crate::tools::handles::{bones, lights, motion};

/// All that is drawn over the scene just now.
pub fn overlay(editor: &Editor) -> Overlay {
    let mut overlay = Overlay::default();
    if editor.is_spatial() {
        spatial_scenery::draw(editor, &mut overlay);
    } else {
        scenery::draw(editor, &mut overlay);
    }
    agents::draw(editor, &mut overlay);
    behaviours::draw(editor, &mut overlay);
    gameplay::draw(editor, &mut overlay);
    lights::draw(editor, &mut overlay);
    motion::draw(editor, &mut overlay);
    bones::draw(editor, &mut overlay);
    marks::draw(editor, &mut overlay);
    editor.draw_tool(&mut overlay);
    overlay
}
