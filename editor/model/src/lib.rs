//! The editor without its window: history, selection, actions, tools and export.

mod actions;
mod editor;
mod edits;
mod export;
mod history;
mod picking;
mod play;
mod templates;
mod tiles;
mod tools;
mod view;

pub use actions::{Action, Scope};
pub use editor::Editor;
pub use edits::{Alignment, Drop, Preset, add_value, marker_color};
pub use export::{Exported, Target, export, find_player};
pub use play::Play;
pub use templates::Template;
pub use tiles::{Area, Brush, Stamp, TerrainPick};
pub use tools::{Cursor, Ghost, Handle, Ink, Overlay, Pointer, Shape, Tool};
pub use view::{Eye, ViewState};
