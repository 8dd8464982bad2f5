//! What a designer makes, and the files that it is kept in. Nothing here needs a GPU or a window.

mod animation;
mod asset;
mod blob;
mod bounds;
mod check;
mod color;
mod component;
pub mod components;
mod controls;
mod custom;
mod declared;
mod devices;
mod document;
mod entity;
mod error;
mod files;
mod form;
mod guard;
mod id;
mod id_map;
mod identity;
mod items;
mod lattice;
pub mod limits;
mod merge;
mod names;
mod order;
mod parallel;
mod patch;
mod picture;
mod prefab;
mod references;
mod registry;
mod rules;
mod scene;
mod settings;
mod spatial;
mod stacked;
mod table;
mod terrain;
mod tile_set;
mod tiles;

pub use animation::{
    Animation, Condition, Cue, Ease, Key, Layer, Machine, Playback, Sample, State, Stretch, Test, Track, Transition,
    slerp,
};
pub use asset::{Asset, AssetKind, AssetPath};
pub use blob::Blob;
pub use bounds::Bounds;
pub use check::{Problem, Remedy, check};
pub use color::Color;
pub use component::{Component, ComponentType};
pub use controls::InputAction;
pub use custom::{CustomComponent, CustomField, CustomKind};
pub use declared::MOST_PARAMETERS;
pub use devices::{ColorDepth, Fit, Graphics3d, Outcome, Profile, Quality, Shortfalls, Speakers};
pub use document::Document;
pub use encoding_rs::Encoding;
pub use entity::{Address, Entity};
pub use error::{Error, ErrorKind, Result};
#[cfg(not(target_family = "wasm"))]
pub use files::{Abandoned, Recorder};
pub use files::{
    Backup, Backups, Files, PROJECT_FILE, Store, decode_text, decode_text_as, inside, is_in_git, pack, parse_json,
    schemas, to_canonical_json, write_atomically, write_git_files,
};
pub use form::{Field, FieldKind, Form, Range};
pub use guard::guarded;
pub use id::{Id, IdSource};
pub use identity::NewIds;
pub use lattice::Lattice;
pub use merge::{Conflict, MergedFile, Side, merge_files};
pub use names::{same as same_name, unique_name};
pub use order::Order;
pub use parallel::in_parallel;
pub use patch::{Change, Patch};
pub use picture::{Clip, Grid, Image, ImageSettings, Page, PixelRect};
pub use prefab::{Expanded, Instance, Override, Part, Prefabs};
pub use references::{PastRename, Reference, Rename, Renamed, Scope, Visitor};
pub use registry::{Descriptor, Registry};
pub use rules::{Checker, Rule, RuleRunner};
pub use scene::{Scene, SceneKind, SceneProperties};
pub use settings::{Bus, Scaling, Settings, Split};
#[doc(hidden)]
pub use spatial::polygon;
pub use spatial::{
    Aabb, Alpha, BoxTree, Content, Deformation, Face, Geometry, Hit, Leaf, Material, Model, ModelSettings, Node,
    Overlap, Partition, Ray, Reader, Surface, UpAxis, Vertex, Wrap,
};
pub use stacked::Stacked;
pub use table::Table;
pub use terrain::{Marks, SheetLayout, Terrain, TerrainKind, TerrainSet};
pub use tile_set::{Collision, Tile, TileId, TileSet, TileValue, Timed};
pub use tiles::{CHUNK, Cell, CellRect, Chunk, Flips, REGION, Region, Tiles, noise};
