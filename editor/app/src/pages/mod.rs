//! Pages that take the viewport's place, each under a tab of its own. What they change undoes like any other edit.

mod settings;
mod tile_set;

pub use tile_set::{grid_rows, mark_solid};

use crate::project::Cx;
use backlot_document::{AssetPath, Document};

pub enum Page {
    Settings(settings::SettingsPage),
    TileSet(tile_set::TileSetPage),
}

impl Page {
    pub fn tile_set(path: &AssetPath) -> Self {
        Self::TileSet(tile_set::TileSetPage::new(path))
    }

    /// `None` once what it shows is gone.
    pub fn title(&self, document: &Document) -> Option<String> {
        match self {
            Self::Settings(_) => Some("Project settings".into()),
            Self::TileSet(page) => Some(document.tile_set(&page.path)?.name.clone()),
        }
    }

    /// Whether the next key is for the page, and no shortcut.
    pub fn takes_keys(&self) -> bool {
        matches!(self, Self::Settings(page) if page.listening.is_some())
    }

    pub fn show(&mut self, ui: &mut egui::Ui, cx: &mut Cx) {
        match self {
            Self::Settings(page) => page.show(ui, cx),
            Self::TileSet(page) => page.show(ui, cx),
        }
    }
}
