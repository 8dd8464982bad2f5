//! The tool in hand, and what the tools remember between gestures.

use backlot_document::{AssetPath, Id};
use backlot_world::World;
use glam::{Vec2, Vec3};
use std::sync::{Arc, Mutex};

/// An asset, its frame, and the editor's revision.
#[derive(PartialEq)]
pub(crate) struct Subject {
    pub asset: AssetPath,
    pub frame: u32,
    /// Of the document.
    pub revision: u64,
}

/// The world of the asset that was last previewed.
#[derive(Default)]
pub(crate) struct Previewed(Mutex<Option<(Subject, Arc<World>)>>);

impl Previewed {
    pub(crate) fn get_or_make(&self, subject: Subject, make: impl FnOnce() -> Option<World>) -> Option<Arc<World>> {
        let mut last = self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if last.as_ref().is_none_or(|(known, _)| *known != subject) {
            *last = Some((subject, Arc::new(make()?)));
        }
        last.as_ref().map(|(_, world)| world.clone())
    }
}

/// Names a tool. What it does is registered with `Commands::add_tool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tool {
    /// That of the command which takes it in hand.
    pub id: &'static str,
    pub kind: ToolKind,
}

impl Tool {
    /// Whether it works on the cells of a tile layer.
    pub fn paints(self) -> bool {
        matches!(
            self.kind,
            ToolKind::LaysTiles | ToolKind::MarksTiles | ToolKind::EditsTiles
        )
    }

    /// Whether it selects nothing, and Escape puts it away.
    pub(crate) fn is_passing(self) -> bool {
        matches!(
            self.kind,
            ToolKind::Builds | ToolKind::Draws | ToolKind::Rigs | ToolKind::Inspects
        )
    }

    /// Whether it works on a 2D skeleton.
    pub fn rigs(self) -> bool {
        self.kind == ToolKind::Rigs
    }

    /// Whether it adds things to a 3D scene.
    pub fn builds(self) -> bool {
        self.kind == ToolKind::Builds
    }

    // The editor itself falls back on these, or asks for them. Any other is declared beside its code.
    pub const SELECT: Self = Self::new("SelectTool", ToolKind::Selects);

    pub const MOVE: Self = Self::new("MoveTool", ToolKind::Selects);

    pub const ROTATE: Self = Self::new("RotateTool", ToolKind::Selects);

    pub const SCALE: Self = Self::new("ScaleTool", ToolKind::Selects);

    /// Selects, and gives colliders their handles.
    pub const SHAPE: Self = Self::new("ShapeTool", ToolKind::Selects);

    pub const BRUSH: Self = Self::new("BrushTool", ToolKind::LaysTiles);

    pub const ERASER: Self = Self::new("EraserTool", ToolKind::EditsTiles);

    pub const BLOCK: Self = Self::new("BlockTool", ToolKind::Builds);

    pub const fn new(id: &'static str, kind: ToolKind) -> Self {
        Self { id, kind }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    /// In a 2D scene, or in points from the top left of a 3D view.
    pub at: Vec2,
    pub shift: bool,
    pub ctrl: bool,
}

impl Pointer {
    pub fn at(at: Vec2) -> Self {
        Self { at, ..Self::default() }
    }
}

pub(crate) struct Toolbox {
    /// `None` while the pointer is outside the viewport.
    pub pointer: Option<Pointer>,
    pub wanted: Option<Wanted>,
    pub previewed: Previewed,
    pub object_tool: Tool,
    pub tile_tool: Tool,
    /// Whether the tile tool is the one in hand.
    pub painting: bool,
    /// The tile layer that was last selected.
    pub layer: Option<Id>,
    /// Where the last stroke ended, for Shift+click.
    pub last_painted: Option<Vec2>,
    /// Changes with every stroke, so that a random brush does.
    pub seed: u64,
    /// The scene and the ends of the last measure, until another tool is taken.
    pub measured: Option<(AssetPath, [Vec3; 2])>,
}

impl Toolbox {
    pub(crate) fn in_hand(&self) -> Tool {
        if self.painting {
            self.tile_tool
        } else {
            self.object_tool
        }
    }

    pub(crate) fn take(&mut self, tool: Tool) {
        self.painting = tool.paints();
        self.measured = None;
        if tool.paints() {
            self.tile_tool = tool;
        } else {
            self.object_tool = tool;
        }
    }
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            pointer: None,
            wanted: None,
            previewed: Previewed::default(),
            object_tool: Tool::MOVE,
            tile_tool: Tool::BRUSH,
            painting: false,
            layer: None,
            last_painted: None,
            seed: 0,
            measured: None,
        }
    }
}

/// The field that the next click in the viewport chooses an entity for.
#[derive(Clone)]
pub(crate) struct Wanted {
    pub component: String,
    pub field: String,
    /// The JSON pointer from the field to the value.
    pub within: String,
}

/// What a tool works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolKind {
    /// Selects entities, and may move them.
    Selects,
    /// Lays the brush's tiles on a layer.
    LaysTiles,
    /// Selects cells of a layer.
    MarksTiles,
    /// Does anything else to a layer.
    EditsTiles,
    /// Adds things to a 3D scene.
    Builds,
    /// Draws shapes in a 2D scene.
    Draws,
    /// Works on a 2D skeleton.
    Rigs,
    /// Only shows something.
    Inspects,
}
