//! The tile palette: picks the stamp to paint with, and marks tiles solid.

use crate::context::Cx;
use crate::media::{paint_image, paint_image_within};
use crate::pages::{self, mark_solid};
use crate::theme;
use crate::theme::icons::{ICON_ADD, ICON_EDIT, ICON_SHIELD, ICON_ZOOM_IN, ICON_ZOOM_OUT};
use crate::widgets::{self, IconButton, Sheet, dim};
use backlot_document::{AssetKind, AssetPath, TileSet};
use backlot_model::edits::assets::tile_sets;
use backlot_model::edits::tiles::stamps;
use backlot_model::{Ink, Stamp, TerrainPick};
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
        let Some((path, set)) = cx
            .editor
            .brush()
            .set()
            .and_then(|path| Some((path.clone(), document.tile_set(path)?.clone())))
        else {
            dim(ui, "Tiles come from a tile set, which is made from an image.");
            if ui.button(cx.label("NewTileSet")).clicked() {
                cx.request("NewTileSet");
            }
            if ui.button("Use the starter tiles").clicked() {
                cx.edit(tile_sets::add_starter_tiles);
            }
            if ui.button("Use the top-down starter tiles").clicked() {
                cx.edit(tile_sets::add_top_down_tiles);
            }
            return;
        };
        self.choose_set(ui, cx, &path, &set);
        if set.holds_values() {
            return values(ui, cx, &path, &set);
        }
        terrains(ui, cx, &path, &set);
        let zoom = Sheet::fitting_zoom(&set, cx.editor.document(), egui::vec2(ui.available_width(), f32::MAX))
            * 2f32.powi(self.closer);
        // A sheet that is cut off at a tile's edge would look whole, were its bars hidden.
        ui.spacing_mut().scroll = egui::style::ScrollStyle {
            floating_allocated_width: 0.0,
            ..egui::style::ScrollStyle::thin()
        };
        egui::ScrollArea::both()
            .id_salt(&path)
            .max_height(max_height)
            .show(ui, |ui| {
                match Sheet::show(ui, cx.editor.document(), &set, zoom, "Tile palette") {
                    Some(sheet) if self.marking_solid => mark_solid(ui, cx, &sheet, &path, &set),
                    Some(sheet) => pick(cx, &sheet, &path),
                    None => {
                        dim(ui, "This tile set shows no tiles. Problems says why.");
                    }
                }
            });
        self.tools(ui, cx);
        stamps(ui, cx);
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
                cx.request("NewTileSet");
            }
            if ui.add(IconButton::new(ICON_EDIT, "Edit this tile set")).clicked() {
                cx.open_page(pages::tile_set(cx.editor.document(), path));
            }
            let document = cx.editor.document();
            let sets = || {
                document
                    .paths(AssetKind::TileSet)
                    .filter_map(|path| Some((path, document.tile_set(path)?.name.clone())))
                    .collect()
            };
            if let Some(chosen) = widgets::choice(ui, "Tile set", &set.name, sets) {
                let chosen = chosen.clone();
                cx.edit(move |editor| {
                    editor.show_tile_set(&chosen);
                });
                self.closer = 0;
            }
        });
    }

    fn tools(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for action in ["FlipX", "FlipY", "TurnRight", "RandomBrush", "SaveStamp"] {
                cx.command_button(ui, action);
            }
            self.marking_solid ^= ui
                .add(
                    IconButton::new(ICON_SHIELD, "Mark solid tiles")
                        .on(self.marking_solid)
                        .large(),
                )
                .clicked();
            widgets::from_right(ui, theme::BUTTON, |ui| {
                self.closer += i32::from(
                    ui.add_enabled(self.closer < 3, IconButton::new(ICON_ZOOM_IN, "Larger tiles"))
                        .clicked(),
                );
                self.closer -= i32::from(
                    ui.add_enabled(self.closer > -1, IconButton::new(ICON_ZOOM_OUT, "Smaller tiles"))
                        .clicked(),
                );
            });
        });
    }
}

/// A click takes a tile, and a drag a block of them.
fn pick(cx: &mut Cx, sheet: &Sheet, path: &AssetPath) {
    if let Some(rect) = sheet.dragged() {
        let stamp = Stamp::of(path, sheet.tiles(rect).map(|(at, tile)| (at - rect.min, tile)));
        cx.edit(move |editor| editor.take_stamp(stamp));
    }
    let stamp = cx.editor.brush().stamp();
    let mut in_hand = HashSet::new();
    if cx.editor.brush().terrain().is_none() && stamp.size().as_i64vec2().element_product() <= MOST_HIGHLIGHTED {
        in_hand.extend(
            stamp
                .cells()
                .filter(|(_, cell)| stamp.tiles().sets().get(cell.slot()) == Some(path))
                .map(|(_, cell)| cell.tile()),
        );
    }
    if let Some(point) = sheet.response.hover_pos() {
        sheet.highlight(sheet.place_at(point), Ink::Hover);
    }
    for (at, _) in sheet.visible().filter(|(_, tile)| in_hand.contains(tile)) {
        sheet.highlight(at, Ink::Selection);
    }
}

fn values(ui: &mut Ui, cx: &mut Cx, path: &AssetPath, set: &TileSet) {
    crate::pages::baked_notice(ui, cx);
    let in_hand = cx.editor.brush().stamp().cells().next().map(|(_, cell)| cell.tile());
    for (id, value) in set.values() {
        if widgets::color_row(ui, theme::ink(Ink::Own(value.color)), &value.name, in_hand == Some(id)).clicked() {
            let stamp = Stamp::of(path, [(glam::IVec2::ZERO, id)]);
            cx.edit(move |editor| editor.take_stamp(stamp));
        }
    }
    if ui.button("Edit values and rules").clicked() {
        cx.open_page(pages::tile_set(cx.editor.document(), path));
    }
}

fn terrains(ui: &mut Ui, cx: &mut Cx, path: &AssetPath, set: &TileSet) {
    ui.horizontal_wrapped(|ui| {
        for pick in TerrainPick::all(path, set) {
            let name = &set.terrains[pick.set].terrains[usize::from(pick.terrain) - 1].name;
            let room = egui::Atom::custom(egui::IdSalt::new((pick.set, pick.terrain)), egui::Vec2::splat(16.0));
            let button =
                ui.add(egui::Button::new((room, name.as_str())).selected(cx.editor.brush().terrain() == Some(&pick)));
            let picture = egui::Rect::from_center_size(
                button.rect.left_center() + egui::vec2(16.0, 0.0),
                egui::Vec2::splat(16.0),
            );
            if let Some((image, part)) = pick
                .sample(set)
                .and_then(|tile| set.picture(tile, cx.editor.document()))
            {
                paint_image_within(ui.painter(), image, part, picture);
            }
            widgets::relabel(&button, &format!("Terrain {name}"));
            if button
                .on_hover_text("Paint this terrain: its edges follow by themselves")
                .clicked()
            {
                cx.edit(move |editor| editor.take_terrain(pick));
            }
        }
        if ui
            .add(
                egui::Button::new(
                    egui::RichText::new(if set.terrains.is_empty() {
                        "Set up a terrain…"
                    } else {
                        "Terrains…"
                    })
                    .weak(),
                )
                .frame_when_inactive(false),
            )
            .clicked()
        {
            cx.open_page(pages::terrains(path));
        }
    });
}

/// The saved stamps, as small pictures.
fn stamps(ui: &mut Ui, cx: &mut Cx) {
    const SIDE: f32 = 44.0;
    let stamps: Vec<Stamp> = stamps::saved_stamps(cx.editor).collect();
    let wrapped = |ui: &mut Ui| {
        for (index, stamp) in stamps.iter().enumerate() {
            let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(SIDE), egui::Sense::click());
            widgets::row_background(ui, rect, stamp == cx.editor.brush().stamp(), true);
            let document = cx.editor.document();
            let cell = ((SIDE - 4.0) / stamp.size().max_element() as f32).min(16.0);
            let corner = rect.center() - egui::vec2(stamp.size().x as f32, stamp.size().y as f32) * cell / 2.0;
            for (at, placed) in stamp.cells().take(MOST_HIGHLIGHTED as usize) {
                let picture = stamp
                    .tiles()
                    .sets()
                    .get(placed.slot())
                    .and_then(|path| document.tile_set(path)?.picture(placed.tile(), document));
                let room = egui::Rect::from_min_size(
                    corner + egui::vec2(at.x as f32, at.y as f32) * cell,
                    egui::Vec2::splat(cell),
                );
                if let Some((image, part)) = picture {
                    paint_image(ui.painter(), image, part, room);
                }
            }
            let response = widgets::named(response, egui::Role::Button, &format!("Saved stamp {}", index + 1))
                .on_hover_text("A saved stamp. Right-click to delete it.");
            if response.clicked() {
                let stamp = stamp.clone();
                cx.edit(move |editor| editor.take_stamp(stamp));
            }
            response.context_menu(|ui| {
                if widgets::menu_item(ui, "Delete stamp", "", None, true).clicked() {
                    cx.edit(move |editor| editor.submit(stamps::forget_stamp(editor, index)));
                }
            });
        }
    };
    if !stamps.is_empty() {
        ui.horizontal_wrapped(wrapped);
    }
}
