//! The tile set editor: the sheet in the middle, and the details of what is chosen on it in the Inspector.

mod details;
mod polygons;
mod terrains;

use crate::context::{Cx, Page};
use crate::theme;
use crate::theme::icons::{ICON_ZOOM_IN, ICON_ZOOM_OUT};
use crate::widgets::{self, IconButton, Sheet};
use backlot_document::{AssetPath, Collision, Document, TileId, TileSet, Timed};
use backlot_model::edits::assets::tile_sets;
use backlot_model::{Editor, Ink};
use egui::Ui;

pub struct TileSetPage {
    pub path: AssetPath,
    selected: Vec<TileId>,
    /// A click on the sheet adds a frame to the selected tile's animation.
    adding_frames: bool,
    polygons: polygons::Polygons,
    /// While there is one, the page shows terrains rather than single tiles.
    terrains: Option<terrains::Terrains>,
    /// Doublings of the zoom at which the sheet fits.
    closer: i32,
}

/// Previews a change to a tile set, as part of the edit that a widget is making.
pub(super) fn edit(ui: &Ui, cx: &mut Cx, path: &AssetPath, label: &str, change: impl FnOnce(&mut TileSet) + 'static) {
    let path = path.clone();
    cx.edit(move |editor| tile_sets::preview_tile_set(editor, &path, change));
    cx.editing(ui, label);
}

impl Page for TileSetPage {
    fn title(&self, document: &Document) -> Option<String> {
        Some(document.tile_set(&self.path)?.name.clone())
    }

    fn has_details(&self) -> bool {
        true
    }

    fn help(&self) -> &'static str {
        "tiles.md#tile-sets"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(set) = cx.editor.document().tile_set(&self.path).cloned() else {
            return;
        };
        widgets::strip(ui, |ui| {
            for (label, terrains) in [("Tiles and collision", false), ("Terrains", true)] {
                if ui
                    .add(egui::Button::selectable(self.terrains.is_some() == terrains, label))
                    .clicked()
                {
                    self.terrains = terrains.then(Default::default);
                }
            }
            widgets::from_right(ui, theme::BUTTON, |ui| {
                self.closer += i32::from(
                    ui.add_enabled(self.closer < 3, IconButton::new(ICON_ZOOM_IN, "Zoom in on the sheet"))
                        .clicked(),
                );
                self.closer -= i32::from(
                    ui.add_enabled(
                        self.closer > -2,
                        IconButton::new(ICON_ZOOM_OUT, "Zoom out of the sheet"),
                    )
                    .clicked(),
                );
            });
        });
        let frame = egui::Frame::NONE.inner_margin(theme::PAD);
        if self.terrains.is_none() {
            let width = (ui.available_width() * 0.42)
                .min(ui.available_height() - 60.0)
                .max(200.0);
            egui::Panel::right("polygons")
                .exact_size(width)
                .resizable(false)
                .frame(frame)
                .show(ui, |ui| {
                    self.polygons.show(ui, cx, &self.path, &set, &self.selected);
                });
        }
        frame.show(ui, |ui| {
            let zoom = Sheet::fitting_zoom(&set, cx.editor.document(), ui.available_size()) * 2f32.powi(self.closer);
            egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
                match (
                    Sheet::show(ui, cx.editor.document(), &set, zoom, "Tiles of the set"),
                    &mut self.terrains,
                ) {
                    (Some(sheet), Some(terrains)) => terrains.on_sheet(ui, cx, &sheet, &self.path, &set),
                    (Some(sheet), None) => self.on_sheet(ui, cx, &sheet, &set),
                    (None, _) => {
                        widgets::dim(
                            ui,
                            "There are no tiles to show. Choose or add an image in the Inspector.",
                        );
                    }
                }
            });
        });
        match &self.terrains {
            Some(terrains) => cx.hint(terrains.hint()),
            None => cx.hint(["Click or drag on the sheet: select tiles"]),
        }
    }

    fn details(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(set) = cx.editor.document().tile_set(&self.path).cloned() else {
            return;
        };
        match &mut self.terrains {
            Some(terrains) => terrains.inspect(ui, cx, &self.path, &set),
            None => self.tile_details(ui, cx, &set),
        }
    }
}

impl TileSetPage {
    pub fn new(path: &AssetPath) -> Self {
        Self {
            path: path.clone(),
            selected: Vec::new(),
            adding_frames: false,
            polygons: Default::default(),
            terrains: None,
            closer: 0,
        }
    }

    pub fn terrains(path: &AssetPath) -> Self {
        Self {
            terrains: Some(Default::default()),
            ..Self::new(path)
        }
    }

    fn on_sheet(&mut self, ui: &Ui, cx: &mut Cx, sheet: &Sheet, set: &TileSet) {
        let animated = if self.adding_frames {
            self.selected.first()
        } else {
            None
        };
        match (sheet.dragged(), animated) {
            (Some(rect), None) => self.selected = sheet.tiles(rect).map(|(_, tile)| tile).collect(),
            (Some(rect), Some(animated)) if ui.input(|input| input.pointer.primary_released()) => {
                let ms = set
                    .tile(*animated)
                    .animation
                    .last()
                    .map_or(details::FRAME_MS, |frame| frame.ms);
                let frames: Vec<_> = sheet.tiles(rect).map(|(_, show)| Timed { show, ms }).collect();
                let animated = *animated;
                edit(ui, cx, &self.path, "Add frames", move |set| {
                    set.edit_tile(animated, |tile| tile.animation.extend(frames))
                });
            }
            _ => {}
        }
        sheet.show_collision(set, cx.editor.document());
        for (at, _) in sheet.visible().filter(|(_, tile)| self.selected.contains(tile)) {
            sheet.highlight(at, Ink::Selection);
        }
    }
}

/// Shows which tiles collide. A drag makes a rectangle of tiles solid if its first was not, and otherwise clears them.
pub fn mark_solid(ui: &Ui, cx: &mut Cx, sheet: &Sheet, path: &AssetPath, set: &TileSet) {
    sheet.show_collision(set, cx.editor.document());
    let Some((start, rect)) = sheet.drag() else { return };
    // Once the drag shows its change, the set no longer tells what the first tile was.
    let id = sheet.response.id.with("was open");
    let remembered = if cx.editor.is_busy() {
        ui.data(|data| data.get_temp(id))
    } else {
        None
    };
    let was_open = remembered.unwrap_or_else(|| {
        sheet
            .tile(start)
            .is_some_and(|tile| set.tile(tile).collision == Collision::None)
    });
    ui.data_mut(|data| data.insert_temp(id, was_open));
    let (collision, label) = if was_open {
        (Collision::Solid, "Mark tiles solid")
    } else {
        (Collision::None, "Mark tiles not solid")
    };
    let tiles: Vec<_> = sheet.tiles(rect).map(|(_, tile)| tile).collect();
    // The rectangle may have shrunk, so each frame starts again from what the tile set was.
    cx.edit(Editor::cancel);
    edit(ui, cx, path, label, move |set| {
        for id in tiles {
            set.edit_tile(id, |tile| tile.collision = collision);
        }
    });
}
