//! The editor without its window: history, selection, commands, tools and export.

pub mod editor;
pub mod edits;
pub mod language;
mod navigation;
pub mod overlays;
pub mod play;
mod project;
pub mod sentences;
mod state;
mod tiles;
pub mod tools;
pub mod translation;
pub mod viewport;

pub use backlot_document::{Area, TerrainPick};
pub use editor::Editor;
pub use editor::command::{Command, CommandId, Commands, Scope, builtin_commands};
pub use editor::menus::Section;
pub use editor::refusal::Refusal;
pub use editor::tool::{Begun, Effect, Gesture, ToolBehaviour};
pub use editor::transaction::{EditResult, Transaction};
pub use edits::animation::keying::KeyMark;
pub use edits::animation::retarget::{Motion, Plane, Retargeting};
pub use edits::assets::previews::showcase;
pub use edits::assets::sheets::{frames_like, likely_grid};
pub use edits::assets::tile_sets::{add_value, marker_color};
pub use edits::create::preset::{Behaviour, MenuPart, Preset, ScreenPart};
pub use edits::dropping::Landing;
pub use edits::entities::overrides::Overrides;
pub use edits::placement::Drop;
pub use edits::project::navmesh::{bake_navigation, navigation_problems};
pub use project::export::players::{System, find_player, find_web_player};
pub use project::export::preview::Preview;
pub use project::export::{Exported, Target, export};
pub use project::git::{
    GitFindings, committed_scene, git_findings, merge_again, refuse_mistaken_rename, repair_merge_driver,
    use_merge_driver,
};
pub use project::templates::Template;
pub use state::catalog::{Catalog, CatalogEntry, Category, Filter};
pub use state::comparison::{Comparison, Difference};
pub use state::navigation::Baked;
pub use state::play::{Play, Playtests};
pub use state::rules::{RuleDesk, RuleOwner};
pub use state::timeline::{KeyId, Timeline};
pub use state::tools::options::{Anchor, BlockOptions, KitOptions, Placing, ScatterOptions, WeightBrush};
pub use state::tools::overlay::{Cursor, Ghost, Handle, Ink, Overlay, Shape};
pub use state::tools::toolbox::{Pointer, Tool, ToolKind};
pub use state::tweaks::{Tweak, Tweaks};
pub use state::view::orbit::Orbit;
pub use state::view::viewport::Viewport;
pub use state::view::{Eye, ViewState};
pub use tiles::brush::Brush;
pub use tiles::stamp::Stamp;
