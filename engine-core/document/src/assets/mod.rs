//! Each kind of asset but scenes: images, models, materials, tile sets, clips, tables and code.

mod animation;
mod asset;
mod bitmap_font;
mod blob;
mod declared;
mod ink;
mod language;
mod link;
mod material;
mod model;
mod page;
mod picture;
mod rule_group;
mod slicing;
mod sound;
mod table;
mod theme;
mod tile_sets;

pub use animation::{Animation, Cue, Ease, Key, Layer, Machine, Sample, State, Stretch, Track, Transition, slerp};
pub use asset::Asset;
pub use bitmap_font::{BitmapFont, BitmapGlyph};
pub use blob::Blob;
pub use declared::MOST_PARAMETERS;
pub use ink::{Ink, Knot};
pub use language::Language;
pub use link::{Link, LinkOptions, LinkedAsset};
pub use material::{Alpha, MapKind, MapPlacement, Material, Wrap, WrapDown};
pub use model::{Content, Model, ModelError, ModelSettings, Node, Reader, UpAxis};
pub use page::Page;
pub(crate) use page::{PAGE_SIDE, inflate, texel_bytes};
pub use picture::{Image, ImageError};
pub use rule_group::{GroupParameter, ParameterKind, RuleGroup};
pub use slicing::{Clip, Grid, ImageSettings, PixelRect, Timed};
pub use sound::{SoundError, SoundHeader, WavData};
pub use table::{Cells, Table, TableError, TableFault};
pub use theme::Theme;
pub use tile_sets::{
    Checker, Collision, Marks, RuleRunner, SheetLayout, Terrain, TerrainKind, TerrainSet, Tile, TileFit, TileRule,
    TileSet, TileValue,
};
pub use tile_sets::{TerrainPick, TilePick};
