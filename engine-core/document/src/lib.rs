//! What a designer makes, and the files that it is kept in. Nothing here needs a GPU or a window.
//!
//! Each folder builds on those before it: `base`, `storage`, `spatial`, `components`, `tiles`, `scene`, `assets`,
//! `project`, `references`, `search`, `prefab`, `rename`, `files`, `merge`, `check`, `saving`.

mod assets;
mod base;
mod check;
pub mod components;
mod files;
mod merge;
mod operations;
mod prefab;
mod project;
mod references;
mod rename;
mod saving;
mod scene;
mod search;
mod spatial;
mod storage;
mod tiles;

pub use assets::{
    Alpha, Animation, Asset, Blob, Checker, Clip, Collision, Content, Cue, Ease, Grid, Image, ImageError,
    ImageSettings, Key, Layer, MOST_PARAMETERS, Machine, MapKind, MapPlacement, Marks, Material, Model, ModelError,
    ModelSettings, Node, Page, PixelRect, Reader, RuleRunner, Sample, SheetLayout, SoundError, State, Stretch, Table,
    TableError, TableFault, Terrain, TerrainKind, TerrainSet, Tile, TileRule, TileSet, TileValue, Timed, Track,
    Transition, UpAxis, Wrap, WrapDown, slerp,
};
pub use assets::{
    BitmapFont, BitmapGlyph, GroupParameter, Link, LinkOptions, LinkedAsset, ParameterKind, RuleGroup, SoundHeader,
    TerrainPick, TileFit, TilePick, WavData,
};
pub use assets::{Cells, Ink, Knot, Language, Theme};
pub use base::{AnyValue, Expression, Expressions, Variable, is_bare_name, widened};
pub use base::{
    AssetKind, AssetPath, Cause, Color, EncodingError, Error, Id, IdSource, Order, PROJECT_FILE, ParseError, Result,
    TilesError, ValueError, decode_text, decode_text_as, guarded, limits, parse_json, same as same_name,
    to_canonical_json, unique_name,
};
pub use base::{Markup, TemplatePart, markup_in, template_names, template_parts};
pub use check::{Fit, Problem, ProblemKind, Quality, Remedy, check};
pub use check::{Reader as VariableReader, VariableNames, check_expressions};
pub use components::{Condition, Playback, Test};
pub use encoding_rs::Encoding;
pub use files::{pack, schemas};
pub use merge::{MergedFile, merge_files};
pub use prefab::{Excess, Expanded, PrefabError, Prefabs};
pub use project::{
    Bus, Change, ColorDepth, Conflict, Document, Graphics3d, InputAction, NewIds, Outcome, PastRename, Patch, Profile,
    Rename, Renamed, Scaling, Settings, Shortfalls, Side, Speakers, Split,
};
pub use references::{Reference, Scope, Token, TokenKind, Visitor};
pub use references::{argument_of, spelled, tokenize};
pub use rename::{Move, MoveError, VariableScope};
#[cfg(not(target_family = "wasm"))]
pub use saving::{Abandoned, Recorder};
pub use saving::{Backup, Backups, Store, is_in_git, write_git_files};
pub use scene::{
    Address, Component, ComponentPool, ComponentType, CustomComponent, CustomField, CustomKind, Descriptor, Entity,
    Extension, Field, FieldKind, Form, Instance, Override, Part, Range, Registry, Scene, SceneKind, SceneProperties,
};
#[doc(hidden)]
pub use scene::{ComponentKey, NamedFields};
pub use search::{BUILT_IN_TEXTS, Match, PlayerFeature, PlayerText};
pub use spatial::{
    Aabb, Bounds, BoxTree, Deformation, Face, Geometry, Hit, Leaf, Overlap, Partition, Ray, Surface, Vertex,
};
#[doc(hidden)]
pub use spatial::{outline, polygon};
pub use storage::{
    Disk, Entry, FileSystem, Files, IfHeld, Lock, Metadata, Removal, inside, read_file, write_atomically,
};
pub use tiles::{
    Area, CHUNK, Cell, CellChanges, CellRect, Chunk, Flips, Lattice, REGION, Region, Span, Stacked, TileId, Tiles,
    noise,
};
