//! Pages that take the viewport's place. Each implements `Page`, and whoever opens one makes it.

mod components;
mod devices;
mod input;
mod rules;
mod settings;
mod table;
mod tile_set;
mod together;
mod translations;
mod world;

pub use components::ComponentsPage;
pub use devices::DevicesPage;
pub use input::InputPage;
pub use rules::baked_notice;
pub use settings::SettingsPage;
pub use table::TablePage;
pub use tile_set::mark_solid;
pub use together::TogetherPage;
pub use translations::TranslationsPage;
pub use world::WorldPage;

use crate::context::Page;
use backlot_document::{AssetPath, Document};

/// The page that edits a tile set: for a set of values, that of its rules.
pub fn tile_set(document: &Document, path: &AssetPath) -> Box<dyn Page> {
    if document.tile_set(path).is_some_and(|set| set.holds_values()) {
        Box::new(rules::RulesPage::new(path))
    } else {
        Box::new(tile_set::TileSetPage::new(path))
    }
}

pub fn terrains(path: &AssetPath) -> Box<dyn Page> {
    Box::new(tile_set::TileSetPage::terrains(path))
}
