//! What the tools are set to.

use backlot_document::AssetPath;
use backlot_document::components::BlockShape;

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

#[derive(Clone, Debug, PartialEq)]
pub struct BlockOptions {
    pub shape: BlockShape,
    /// How far a new block stands out from the surface that it is drawn on, in metres.
    pub height: f32,
    /// Cuts through that surface instead.
    pub subtract: bool,
}

impl Default for BlockOptions {
    fn default() -> Self {
        Self {
            shape: BlockShape::Box,
            height: 3.0,
            subtract: false,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Anchor {
    #[default]
    Cells,
    Edges,
    Corners,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KitOptions {
    /// The side of a cell in metres.
    pub cell: f32,
    /// The height of the floor that is painted on.
    pub level: f32,
    pub anchor: Anchor,
    /// Quarter turns, or on an edge half turns.
    pub turns: u32,
    /// Whether `cell` has been taken from a piece, which is done once.
    pub(crate) measured: bool,
}

impl Default for KitOptions {
    fn default() -> Self {
        Self {
            cell: 2.0,
            level: 0.0,
            anchor: Anchor::Cells,
            turns: 0,
            measured: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScatterOptions {
    /// In metres, as is the least distance between two copies.
    pub radius: f32,
    pub spacing: f32,
    /// The smallest and the largest.
    pub scale: [f32; 2],
    pub random_turn: bool,
    /// Leans each copy with the ground under it.
    pub follow_slope: bool,
}

impl Default for ScatterOptions {
    fn default() -> Self {
        Self {
            radius: 2.0,
            spacing: 1.5,
            scale: [0.8, 1.2],
            random_turn: true,
            follow_slope: false,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct WeightBrush {
    /// Among those of the mesh.
    pub bone: usize,
    /// In points on the screen.
    pub radius: f32,
    /// The share that one stroke adds in its middle.
    pub strength: f32,
}

impl Default for WeightBrush {
    fn default() -> Self {
        Self {
            bone: 0,
            radius: 30.0,
            strength: 0.6,
        }
    }
}
