//! What a tool is made of. The pointer goes in; patches, overlay shapes, a cursor and a hint come out.
//!
//! A press starts a gesture, which reads the editor and answers each move with what should change. It cannot change
//! anything itself, so it need not know where its patches go, and Escape can always take it back.

use super::Editor;
use crate::state::tools::overlay::Overlay;
use crate::state::tools::toolbox::{Pointer, Tool};
use crate::tiles::stamp::Stamp;
use backlot_document::{Area, Id, IdSource, Patch};
use std::collections::BTreeSet;
use std::sync::Arc;

pub enum Effect {
    Patches(Vec<Patch>),
    Select(BTreeSet<Id>),
    Mark(Area),
    TakeStamp(Stamp),
    /// Leaves the ends of a measure in view.
    Measure([glam::Vec3; 2]),
}

pub trait Gesture: Send {
    /// Called for the press, and for every move after it.
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect>;

    fn release(&mut self, _editor: &Editor) -> Vec<Effect> {
        Vec::new()
    }

    /// The name of its undo step.
    fn label(&self, editor: &Editor) -> String;

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay);
}

/// A gesture, and what Escape restores besides the document.
pub(crate) struct OpenGesture {
    pub gesture: Box<dyn Gesture>,
    pub selection: BTreeSet<Id>,
    pub marked: Area,
}

/// What a press starts, if anything.
pub type Begun = Option<Box<dyn Gesture>>;

type Begin = Arc<dyn Fn(&Editor, Pointer, IdSource) -> Begun + Send + Sync>;

type Hover = Arc<dyn Fn(&Editor, &mut Overlay) + Send + Sync>;

/// What a tool does with the pointer.
#[derive(Clone)]
pub struct ToolBehaviour {
    pub(super) begin: Begin,
    pub(super) begin_secondary: Begin,
    pub(super) hover: Hover,
    pub(super) takes_click: fn(&mut Editor, Pointer) -> bool,
    pub(super) after_gesture: fn(&mut Editor),
    is_usable: fn(&Editor) -> bool,
}

impl ToolBehaviour {
    /// `begin` answers a press of the left button, with ids for what its gesture makes. `hover` gives the preview, the cursor and
    /// the hint between gestures.
    pub fn new(
        begin: impl Fn(&Editor, Pointer, IdSource) -> Begun + Send + Sync + 'static,
        hover: impl Fn(&Editor, &mut Overlay) + Send + Sync + 'static,
    ) -> Self {
        Self {
            begin: Arc::new(begin),
            begin_secondary: Arc::new(|_, _, _| None),
            hover: Arc::new(hover),
            takes_click: |_, _| false,
            after_gesture: |_| {},
            is_usable: |_| true,
        }
    }

    /// What the right button begins.
    pub fn secondary(self, begin: impl Fn(&Editor, Pointer, IdSource) -> Begun + Send + Sync + 'static) -> Self {
        Self {
            begin_secondary: Arc::new(begin),
            ..self
        }
    }

    /// For a click that only sets the tool up. If it returns true, no gesture begins.
    pub fn on_click(self, takes_click: fn(&mut Editor, Pointer) -> bool) -> Self {
        Self { takes_click, ..self }
    }

    pub fn after_gesture(self, after_gesture: fn(&mut Editor)) -> Self {
        Self { after_gesture, ..self }
    }

    /// Once this no longer holds, the Move tool takes its place.
    pub fn usable_while(self, is_usable: fn(&Editor) -> bool) -> Self {
        Self { is_usable, ..self }
    }
}

/// Puts away a tool that has nothing to work on. Tile tools need a tile layer, and a tile in hand that suits it.
pub(super) fn fit_tool_to_selection(editor: &mut Editor) {
    let behaviour = editor.commands.behaviour(editor.tools.object_tool);
    if behaviour.is_some_and(|tool| !(tool.is_usable)(editor)) {
        editor.tools.object_tool = Tool::MOVE;
    }
    let Some(layer) = editor.tile_layer().cloned() else {
        editor.tools.painting = false;
        editor.brush.marked = Area::default();
        return;
    };
    let is_newly_selected = editor.tools.layer.replace(layer.id) != Some(layer.id);
    editor
        .brush
        .fit_to_layer(editor.history.document(), layer.tiles.sets(), is_newly_selected);
}
