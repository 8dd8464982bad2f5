//! The tile set editor: the sheet in the middle, and the details of what is chosen on it in the Inspector.

mod details;
mod polygons;
mod terrains;

use crate::icons::{ICON_ZOOM_IN, ICON_ZOOM_OUT};
use crate::project::Cx;
use crate::theme;
use crate::widgets::{self, IconButton, Sheet, number, row};
use backlot_document::{AssetPath, Collision, Grid, TileId, TileSet, Timed};
use backlot_model::Ink;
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
pub(super) fn edit(ui: &Ui, cx: &mut Cx, path: &AssetPath, label: &str, change: impl FnOnce(&mut TileSet)) {
    cx.editor.preview_tile_set(path, change);
    cx.editing(ui, label);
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

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) -> &'static [&'static str] {
        let Some(set) = cx.editor.document().tile_set(&self.path).cloned() else {
            return &[];
        };
        crate::viewport::strip(ui, |ui| {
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
                    Sheet::show(ui, cx.pictures, cx.editor.document(), &set, zoom, "Tiles of the set"),
                    &mut self.terrains,
                ) {
                    (Some(sheet), Some(terrains)) => terrains.on_sheet(ui, cx, &sheet, &self.path, &set),
                    (Some(sheet), None) => self.on_sheet(ui, cx, &sheet, &set),
                    (None, _) => {
                        _ = widgets::dim(
                            ui,
                            "There are no tiles to show. Choose or add an image in the Inspector.",
                        )
                    }
                }
            });
        });
        self.terrains
            .as_ref()
            .map_or(&["Click or drag on the sheet: select tiles"], terrains::Terrains::hint)
    }

    fn on_sheet(&mut self, ui: &Ui, cx: &mut Cx, sheet: &Sheet, set: &TileSet) {
        match (sheet.dragged(), self.selected.first().filter(|_| self.adding_frames)) {
            (Some(rect), None) => self.selected = sheet.tiles(rect).map(|(_, tile)| tile).collect(),
            (Some(rect), Some(animated)) if ui.input(|input| input.pointer.primary_released()) => {
                let ms = set
                    .tile(*animated)
                    .animation
                    .last()
                    .map_or(details::FRAME_MS, |frame| frame.ms);
                let frames = sheet.tiles(rect).map(|(_, show)| Timed { show, ms });
                edit(ui, cx, &self.path, "Add frames", |set| {
                    set.edit_tile(*animated, |tile| tile.animation.extend(frames))
                });
            }
            _ => {}
        }
        sheet.show_collision(set, cx.editor.document());
        sheet
            .visible()
            .filter(|(_, tile)| self.selected.contains(tile))
            .for_each(|(at, _)| sheet.highlight(at, Ink::Selection));
    }

    pub fn inspect(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(set) = cx.editor.document().tile_set(&self.path).cloned() else {
            return;
        };
        match &mut self.terrains {
            Some(terrains) => terrains.inspect(ui, cx, &self.path, &set),
            None => self.details(ui, cx, &set),
        }
    }
}

/// Rows for a grid's size, margin and spacing. Returns whether one was edited.
pub fn grid_rows(ui: &mut Ui, grid: &mut Grid, size_label: &str) -> bool {
    let before = *grid;
    let Grid { size, margin, spacing } = grid;
    row(ui, size_label, "Width and height in pixels.", |ui| {
        widgets::vector(
            ui,
            [&mut size.x, &mut size.y].map(|side| number(side, size_label, 1.0..=8192.0, 0.2)),
        )
    });
    for (value, label, tip) in [
        (margin, "Margin", "Pixels between the image's edge and the first cell."),
        (spacing, "Spacing", "Pixels between cells."),
    ] {
        row(ui, label, tip, |ui| {
            number(value, label, 0.0..=1024.0, 0.1)
                .unit(" px")
                .show(ui, ui.available_width())
        });
    }
    *grid != before
}

/// Shows which tiles collide. A drag makes a rectangle of tiles solid if its first was not, and otherwise clears them.
pub fn mark_solid(ui: &Ui, cx: &mut Cx, sheet: &Sheet, path: &AssetPath, set: &TileSet) {
    sheet.show_collision(set, cx.editor.document());
    let Some((start, rect)) = sheet.drag() else { return };
    // The rectangle may have shrunk, so each frame starts again from what the tile set was.
    cx.editor.cancel();
    let was = cx
        .editor
        .document()
        .tile_set(path)
        .zip(sheet.tile(start))
        .map(|(set, tile)| set.tile(tile).collision);
    let (collision, label) = if was == Some(Collision::None) {
        (Collision::Solid, "Mark tiles solid")
    } else {
        (Collision::None, "Mark tiles not solid")
    };
    edit(ui, cx, path, label, |set| {
        sheet
            .tiles(rect)
            .for_each(|(_, tile)| set.edit_tile(tile, |tile| tile.collision = collision))
    });
}
