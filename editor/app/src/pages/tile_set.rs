//! The page for one tile set: its image and grid, and which tiles are solid.

use crate::project::Cx;
use crate::theme;
use crate::widgets::{self, Sheet, dim, number, row};
use backlot_document::{AssetKind, AssetPath, Grid, TileSet};
use backlot_model::Ink;
use egui::Ui;

pub struct TileSetPage {
    pub path: AssetPath,
}

impl TileSetPage {
    pub fn new(path: &AssetPath) -> Self {
        Self { path: path.clone() }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(set) = cx.editor.document().tile_set(&self.path).cloned() else { return };
        let frame = egui::Frame::NONE.inner_margin(theme::PAD);
        egui::Panel::left("tile set")
            .exact_size(280.0)
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| self.settings(ui, cx, &set));
        frame.show(ui, |ui| {
            let zoom = Sheet::fitting_zoom(&set, cx.editor.document(), ui.available_width());
            egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
                if let Some(sheet) = Sheet::show(ui, cx.pictures, cx.editor.document(), &set, zoom, "Tiles of the set")
                {
                    mark_solid(ui, cx, &sheet, &self.path, &set);
                }
            });
        });
    }

    fn settings(&self, ui: &mut Ui, cx: &mut Cx, set: &TileSet) {
        if let Some(current) = &set.image {
            let images = || {
                cx.editor
                    .document()
                    .paths(AssetKind::Image)
                    .map(|path| (path.clone(), path.file_name().to_owned()))
                    .collect()
            };
            let image = row(ui, "Image", "The sheet that the tiles are cut from.", |ui| {
                widgets::choice(ui, "Image", current.file_name(), images)
            });
            let mut grid = set.grid;
            if grid_rows(ui, &mut grid, "Tile size") || image.is_some() {
                cx.editor
                    .preview_tile_set(&self.path, |set| (set.grid, set.image) = (grid, image.or(set.image.take())));
                cx.editing(ui, format!("Change {}", set.name));
            }
        }
        dim(ui, "Click or drag over tiles to make them solid, or not. Characters stand on solid tiles.");
    }
}

/// Rows for a grid's size, margin and spacing. Returns whether one was edited.
pub fn grid_rows(ui: &mut Ui, grid: &mut Grid, size_label: &str) -> bool {
    let before = *grid;
    let Grid { size, margin, spacing } = grid;
    row(ui, size_label, "Width and height in pixels.", |ui| {
        widgets::vector(ui, [&mut size.x, &mut size.y].map(|side| number(side, size_label, 1.0..=8192.0, 0.2)))
    });
    for (value, label, tip) in [
        (margin, "Margin", "Pixels between the image's edge and the first cell."),
        (spacing, "Spacing", "Pixels between cells."),
    ] {
        row(ui, label, tip, |ui| number(value, label, 0.0..=1024.0, 0.1).unit(" px").show(ui, ui.available_width()));
    }
    *grid != before
}

/// Shows the solid tiles. A drag gives a rectangle of tiles the opposite of what its first tile had.
pub fn mark_solid(ui: &Ui, cx: &mut Cx, sheet: &Sheet, path: &AssetPath, set: &TileSet) {
    sheet.visible().filter(|(_, tile)| set.is_solid(*tile)).for_each(|(at, _)| sheet.highlight(at, Ink::Solid));
    let Some(rect) = sheet.dragged() else { return };
    // The rectangle may have shrunk, so each frame starts again from what the tile set was.
    cx.editor.cancel();
    let start = ui.input(|input| input.pointer.press_origin()).map(|origin| sheet.place_at(origin));
    let id = sheet.response.id.with("start");
    let start = start.or(ui.data(|data| data.get_temp(id)).filter(|_| !sheet.response.clicked())).unwrap_or(rect.min);
    ui.data_mut(|data| data.insert_temp(id, start));
    let mut solid = false;
    cx.editor.preview_tile_set(path, |set| {
        solid = !sheet.tile(start).is_some_and(|tile| set.is_solid(tile));
        sheet.tiles(rect).for_each(|(_, tile)| set.set_solid(tile, solid));
    });
    cx.editing(ui, if solid { "Mark tiles solid" } else { "Mark tiles not solid" });
}
