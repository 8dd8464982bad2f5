//! The editor without its window: history, selection, actions, tools and export.

mod actions;
mod comparison;
mod editor;
mod edits;
mod export;
mod framing;
mod git;
mod history;
mod navigation;
mod orbit;
mod picking;
mod play;
mod screen;
mod selection;
mod space;
mod templates;
mod tiles;
mod timeline;
mod tools;
mod view;

pub use actions::{Action, Scope};
pub use comparison::{Comparison, Difference};
pub use editor::Editor;
pub use edits::{
    Behaviour, Drop, Landing, Overrides, Preset, ScreenPart, add_value, frames_like, likely_grid, marker_color,
    showcase,
};
pub use export::{Exported, Preview, System, Target, export, find_player, find_web_player};
pub use git::{
    GitFindings, committed_scene, git_findings, merge_again, refuse_mistaken_rename, repair_merge_driver,
    use_merge_driver,
};
pub use navigation::{Baked, bake_navigation, navigation_problems};
pub use orbit::Orbit;
pub use play::{Play, Tweak, Tweaks};
pub use templates::Template;
pub use tiles::{Area, Brush, Stamp, TerrainPick};
pub use timeline::{KeyId, KeyMark, Motion, Plane, Retargeting, Timeline};
pub use tools::{
    Anchor, BlockOptions, Cursor, Ghost, Handle, Ink, KitOptions, Overlay, Placing, Pointer, ScatterOptions, Shape,
    Tool, WeightBrush,
};
pub use view::{Eye, ViewState};
