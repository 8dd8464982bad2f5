//! Pages that take the viewport's place, each under a tab of its own. What they change undoes like any other edit.

mod components;
mod devices;
mod input;
mod rules;
mod settings;
mod tile_set;
mod together;
mod world;

pub use rules::baked_notice;
pub use settings::edit as edit_settings;
pub use tile_set::{grid_rows, mark_solid};
pub use together::TogetherPage;

use crate::project::Cx;
use backlot_document::{AssetPath, Document};
use egui::Ui;

pub enum Page {
    Settings,
    Devices,
    Input(input::InputPage),
    Components(components::ComponentsPage),
    World(world::WorldPage),
    TileSet(tile_set::TileSetPage),
    Rules(rules::RulesPage),
    Together(Box<TogetherPage>),
}

impl Page {
    /// The page that edits a tile set: for a set of values, that of its rules.
    pub fn tile_set(document: &Document, path: &AssetPath) -> Self {
        match document.tile_set(path).is_some_and(|set| set.holds_values()) {
            true => Self::Rules(rules::RulesPage::new(path)),
            false => Self::TileSet(tile_set::TileSetPage::new(path)),
        }
    }

    pub fn terrains(path: &AssetPath) -> Self {
        Self::TileSet(tile_set::TileSetPage::terrains(path))
    }

    /// `None` once what it shows is gone.
    pub fn title(&self, document: &Document) -> Option<String> {
        Some(match self {
            Self::Settings => "Project settings".into(),
            Self::Devices => "Devices".into(),
            Self::Input(_) => "Input".into(),
            Self::Components(_) => "Your own components".into(),
            Self::World(_) => "World".into(),
            Self::Together(_) => "Play together".into(),
            Self::TileSet(page) => document.tile_set(&page.path)?.name.clone(),
            Self::Rules(page) => document.tile_set(&page.path)?.name.clone(),
        })
    }

    /// Whether the next key is for the page, and no shortcut.
    pub fn takes_keys(&self) -> bool {
        matches!(self, Self::Input(page) if page.takes_keys())
    }

    /// Returns what the mouse does there, for the status bar.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) -> &'static [&'static str] {
        match self {
            Self::Settings => settings::show(ui, cx),
            Self::Devices => devices::show(ui, cx),
            Self::Input(page) => page.show(ui, cx),
            Self::Components(page) => page.show(ui, cx),
            Self::World(page) => return page.show(ui, cx),
            Self::TileSet(page) => return page.show(ui, cx),
            Self::Rules(page) => return page.show(ui, cx),
            Self::Together(page) => return page.show(ui, cx),
        }
        &[]
    }

    /// Fills the Inspector, if this page has details for it. Returns whether it did.
    pub fn inspect(&mut self, ui: &mut Ui, cx: &mut Cx) -> bool {
        if !matches!(self, Self::TileSet(_) | Self::Rules(_)) {
            return false;
        }
        egui::ScrollArea::vertical()
            .id_salt("page")
            .auto_shrink(false)
            .show(ui, |ui| {
                crate::widgets::padded(ui, |ui| match self {
                    Self::TileSet(page) => page.inspect(ui, cx),
                    Self::Rules(page) => page.inspect(ui, cx),
                    _ => {}
                });
            });
        true
    }
}
