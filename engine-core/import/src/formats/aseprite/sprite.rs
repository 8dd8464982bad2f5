//! What an Aseprite file holds. The pixels of cels stay packed until they are drawn.

use super::blend::{BlendMode, Pixel};
use crate::images::clips::{Slice, Tag};
use glam::{IVec2, UVec2};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A pixel is one byte, so no further entries can show. Those that the file does not give are clear.
pub(super) type Palette = [Pixel; 256];

pub(super) struct Sprite<'a> {
    pub size: UVec2,
    pub color_mode: ColorMode,
    /// The width and the height of a pixel, in proportion. Neither is 0.
    pub pixel_ratio: UVec2,
    /// Whether a group is flattened by itself and then blended. If not, it only orders its layers.
    pub composes_groups: bool,
    /// From the bottom up, with each group before its layers.
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    pub tile_sets: BTreeMap<u32, TileSet>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    pub warnings: BTreeSet<&'static str>,
}

#[derive(Clone, Copy)]
pub(super) enum ColorMode {
    Rgba,
    Grey,
    Indexed { transparent: u8 },
}

impl ColorMode {
    pub(super) fn bytes_per_pixel(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Grey => 2,
            Self::Indexed { .. } => 1,
        }
    }
}

pub(super) struct Layer {
    pub name: String,
    pub kind: LayerKind,
    /// The index of its group.
    pub parent: Option<usize>,
    /// False in a hidden group too.
    pub is_visible: bool,
    /// It is only for tracing over.
    pub is_reference: bool,
    /// On it, the transparent index is a colour like any other.
    pub is_background: bool,
    pub blend_mode: BlendMode,
    pub opacity: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LayerKind {
    Image,
    Group,
    TileMap { tile_set: u32 },
}

pub(super) struct Frame<'a> {
    pub ms: u32,
    pub palette: Rc<Palette>,
    /// By the index of their layer.
    pub cels: BTreeMap<usize, Cel<'a>>,
}

pub(super) struct Cel<'a> {
    pub position: IVec2,
    pub opacity: u8,
    /// How many layers further up it is drawn.
    pub z_index: i16,
    pub content: Content<'a>,
}

/// What linked cels share.
#[derive(Clone, Copy)]
pub(super) struct Content<'a> {
    /// In pixels, or in tiles.
    pub size: UVec2,
    pub bytes: &'a [u8],
    pub encoding: Encoding,
}

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    RawPixels,
    PackedPixels,
    PackedTiles(TileFormat),
}

/// How long a cell of a tile map is, and the masks of its bits.
#[derive(Clone, Copy)]
pub(super) struct TileFormat {
    pub bytes: usize,
    pub id: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub flip_diagonal: u32,
}

pub(super) struct TileSet {
    pub tile_size: UVec2,
    /// The tiles one below another, in the sprite's colour mode.
    pub pixels: Vec<u8>,
    /// The cell that shows nothing.
    pub empty: u32,
}
