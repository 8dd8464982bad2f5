//! The docked panels.

mod agent_details;
mod asset_details;
mod assets;
mod conflicts;
mod console;
mod inspector;
mod lists;
mod outliner;
mod prefab;
mod surfaces;
mod tile_palette;

pub use assets::DraggedAsset;
pub use console::{Console, Level};
pub use lists::{go_to, history, problems};
pub use outliner::selection_menu;

/// What the panels of one project remember between frames.
#[derive(Default)]
pub struct Panels {
    pub outliner: outliner::Outliner,
    pub assets: assets::Assets,
    pub inspector: inspector::Inspector,
    pub code: crate::code::CodePanel,
    pub timeline: crate::timeline::Timeline,
    pub states: crate::states::States,
}
