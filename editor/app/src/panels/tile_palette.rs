//! The tile palette: picks the stamp to paint with, and marks tiles solid.

use crate::icons::{ICON_ADD, ICON_EDIT, ICON_SHIELD, ICON_ZOOM_IN, ICON_ZOOM_OUT};
use crate::pages::{Page, mark_solid};
use crate::project::{Cx, Request};
use crate::theme;
use crate::widgets::{self, IconButton, Sheet, dim};
use backlot_document::{AssetKind, AssetPath, TileSet};
use backlot_model::{Action, Ink, Stamp};
use egui::Ui;
use std::collections::HashSet;

/// The tiles of a larger stamp, such as a pasted piece of map, are not highlighted.
const MOST_HIGHLIGHTED: i64 = 4096;

#[derive(Default)]
pub struct TilePalette {
    marking_solid: bool,
    /// Doublings of the zoom at which the tile set fits.
    closer: i32,
}

impl TilePalette {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, max_height: f32) {
        let document = cx.editor.document();
        let Some((path, set)) =
            cx.editor.brush.set().and_then(|path| Some((path.clone(), document.tile_set(path)?.clone())))
        else {
            dim(ui, "Tiles come from a tile set, which is made from an image.");
            if ui.button(Action::NewTileSet.label()).clicked() {
                cx.request(Action::NewTileSet);
            }
            return;
        };
        self.choose_set(ui, cx, &path, &set);
        let zoom = Sheet::fitting_zoom(&set, cx.editor.document(), ui.available_width()) * 2f32.powi(self.closer);
        egui::ScrollArea::both().id_salt(&path).max_height(max_height).show(ui, |ui| {
            match Sheet::show(ui, cx.pictures, cx.editor.document(), &set, zoom, "Tile palette") {
                Some(sheet) if self.marking_solid => mark_solid(ui, cx, &sheet, &path, &set),
                Some(sheet) => pick(cx, &sheet, &path),
                None => drop(dim(ui, "This tile set shows no tiles. Problems says why.")),
            }
        });
        self.tools(ui, cx);
        if self.marking_solid {
            dim(
                ui,
                "Click or drag over tiles to make them solid, or not. Click the shield again to go back to painting.",
            );
        }
    }

    fn choose_set(&mut self, ui: &mut Ui, cx: &mut Cx, path: &AssetPath, set: &TileSet) {
        widgets::from_right(ui, theme::ROW, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if ui.add(IconButton::new(ICON_ADD, "New tile set")).clicked() {
                cx.request(Action::NewTileSet);
            }
            if ui.add(IconButton::new(ICON_EDIT, "Edit this tile set")).clicked() {
                cx.requests.push(Request::Page(Some(Page::tile_set(path))));
            }
            let document = cx.editor.document().clone();
            let sets = || {
                document
                    .paths(AssetKind::TileSet)
                    .filter_map(|path| Some((path, document.tile_set(path)?.name.clone())))
                    .collect()
            };
            if let Some(chosen) = widgets::choice(ui, "Tile set", &set.name, sets) {
                cx.editor.brush.show_set(chosen, &document);
                self.closer = 0;
            }
        });
    }

    fn tools(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            [Action::FlipX, Action::FlipY, Action::TurnRight, Action::RandomBrush]
                .into_iter()
                .for_each(|action| cx.action_button(ui, action));
            self.marking_solid ^=
                ui.add(IconButton::new(ICON_SHIELD, "Mark solid tiles").on(self.marking_solid).large()).clicked();
            widgets::from_right(ui, theme::BUTTON, |ui| {
                self.closer +=
                    i32::from(ui.add_enabled(self.closer < 3, IconButton::new(ICON_ZOOM_IN, "Larger tiles")).clicked());
                self.closer -= i32::from(
                    ui.add_enabled(self.closer > -1, IconButton::new(ICON_ZOOM_OUT, "Smaller tiles")).clicked(),
                );
            });
        });
    }
}

/// A click takes a tile, and a drag a block of them.
fn pick(cx: &mut Cx, sheet: &Sheet, path: &AssetPath) {
    if let Some(rect) = sheet.dragged() {
        cx.editor.take_stamp(Stamp::of(path, sheet.tiles(rect).map(|(at, tile)| (at - rect.min, tile))));
    }
    let stamp = cx.editor.brush.stamp();
    let mut in_hand = HashSet::new();
    if stamp.size().as_i64vec2().element_product() <= MOST_HIGHLIGHTED {
        in_hand.extend(
            stamp
                .cells()
                .filter(|(_, cell)| stamp.tiles().sets().get(cell.slot()) == Some(path))
                .map(|(_, cell)| cell.tile()),
        );
    }
    sheet.response.hover_pos().into_iter().for_each(|point| sheet.highlight(sheet.place_at(point), Ink::Hover));
    sheet.visible().filter(|(_, tile)| in_hand.contains(tile)).for_each(|(at, _)| sheet.highlight(at, Ink::Selection));
}
