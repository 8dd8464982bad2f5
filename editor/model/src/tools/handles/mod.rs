//! Handles on the selection, which work whatever tool is in hand.

pub(crate) mod bones;
mod drawings;
mod knob;
pub(crate) mod knobs;
pub(crate) mod lights;
pub(crate) mod motion;
mod path;
mod points;

use crate::editor::Editor;
use crate::editor::tool::{Begun, ToolBehaviour};
use crate::state::tools::overlay::Overlay;
use crate::state::tools::toolbox::Pointer;
use backlot_document::IdSource;

/// A tool that gets only the presses which miss the selection's handles.
pub(super) fn behind_handles(
    begin: fn(&Editor, Pointer, IdSource) -> Begun,
    hover: fn(&Editor, &mut Overlay),
) -> ToolBehaviour {
    ToolBehaviour::new(
        move |editor, pointer, ids| {
            points::begin(editor, pointer)
                .or_else(|| knobs::begin(editor, pointer))
                .or_else(|| bones::begin(editor, pointer))
                .or_else(|| begin(editor, pointer, ids))
        },
        move |editor, overlay| {
            let mut handles = Overlay::default();
            let is_on = points::hover(editor, &mut handles)
                || knobs::hover(editor, &mut handles)
                || bones::hover(editor, &mut handles);
            hover(editor, overlay);
            overlay.cover_with(handles, is_on);
        },
    )
}
