//! Picks a tile, a value or a terrain from the project's tile sets.

use super::picking::Shown;
use super::{FormCx, Rewrite, set};
use crate::media::paint_image_within;
use crate::theme::icons::ICON_EXPAND_MORE;
use crate::theme::{self, colors};
use crate::widgets::{self, Sheet, color_row, dim};
use backlot_document::components::TileLayer;
use backlot_document::{AssetKind, AssetPath, Document, TerrainPick, TilePick, TileSet};
use backlot_model::Ink;
use egui::{Align2, Rect, Role, Sense, Ui, Vec2, vec2};

const ROOM: Vec2 = vec2(280.0, 260.0);

/// What a field's text reads as. `blank` is the word for none.
fn tile_label(document: &Document, text: &str, blank: &str) -> String {
    match TilePick::parse(text) {
        None if text.is_empty() => blank.into(),
        None => text.into(),
        Some(pick) => match document.tile_set(&pick.tile_set) {
            Some(set) => pick.label(set),
            None => format!("{} (missing)", pick.tile_set.file_name()),
        },
    }
}

/// Returns whether the tile had anything to show.
fn paint_tile(ui: &Ui, document: &Document, pick: &TilePick, room: Rect) -> bool {
    let Some(set) = document.tile_set(&pick.tile_set) else {
        return false;
    };
    if let Some(value) = &set.tile(pick.tile).value {
        let color = theme::ink(Ink::Own(value.color));
        ui.painter().rect_filled(room, theme::RADIUS, color);
    } else if let Some((image, part)) = set.picture(pick.tile, document) {
        paint_image_within(ui.painter(), image, part, room);
    } else {
        return false;
    }
    true
}

/// A button with the tile's picture, which opens the tile sets.
pub(super) fn tile(ui: &mut Ui, cx: FormCx, shown: &Shown, blank: &str) -> Option<Rewrite> {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::click());
    let colors = colors(ui);
    let fill = if response.hovered() { colors.hover } else { colors.field };
    ui.painter().rect_filled(rect, theme::RADIUS, fill);
    let pick = TilePick::parse(shown.common_word());
    let picture = Rect::from_center_size(rect.left_center() + vec2(14.0, 0.0), Vec2::splat(18.0));
    let has_picture = pick
        .as_ref()
        .is_some_and(|pick| paint_tile(ui, cx.document, pick, picture));
    let room = rect
        .with_min_x(rect.left() + if has_picture { 28.0 } else { 8.0 })
        .with_max_x(rect.right() - 22.0);
    let label = tile_label(cx.document, shown.common_word(), if shown.mixed { "—" } else { blank });
    widgets::paint_text(
        ui,
        room,
        Align2::LEFT_CENTER,
        &label,
        theme::font(theme::TEXT),
        colors.text,
    );
    let arrow = rect.right_center() - vec2(12.0, 0.0);
    widgets::paint_icon(ui.painter(), arrow, ICON_EXPAND_MORE, theme::ICON, colors.dim);

    let response = widgets::named(response, Role::ComboBox, shown.name);
    let contents = |ui: &mut Ui| {
        let picked = picker(ui, cx, response.id, pick.as_ref(), blank);
        if picked.is_some() {
            ui.close();
        }
        picked
    };
    let popup = egui::Popup::menu(&response).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    popup.show(contents)?.inner.map(set)
}

/// The one that was last looked at; or else that of the field, of the scene's front layer, or the first.
fn set_in_view(ui: &Ui, cx: FormCx, id: egui::Id, pick: Option<&TilePick>) -> Option<AssetPath> {
    let exists = |path: &AssetPath| cx.document.tile_set(path).is_some();
    let of_scene = || {
        let layers = cx.scene?.descendants(None).filter(|entity| entity.has::<TileLayer>());
        layers
            .filter_map(|layer| layer.tiles.sets().iter().find(|path| exists(path)))
            .last()
            .cloned()
    };
    let last = ui.data(|data| data.get_temp::<AssetPath>(id)).filter(exists);
    last.or_else(|| pick.map(|pick| pick.tile_set.clone()).filter(exists))
        .or_else(of_scene)
        .or_else(|| cx.document.paths(AssetKind::TileSet).next().cloned())
}

/// Returns the field's new text.
fn picker(ui: &mut Ui, cx: FormCx, id: egui::Id, pick: Option<&TilePick>, blank: &str) -> Option<String> {
    ui.set_width(ROOM.x);
    if ui.add(egui::Button::selectable(pick.is_none(), blank)).clicked() {
        return Some(String::new());
    }
    let document = cx.document;
    let Some(path) = set_in_view(ui, cx, id, pick) else {
        dim(ui, "The project has no tile set yet.");
        return None;
    };
    widgets::rule(ui);
    egui::ScrollArea::vertical()
        .id_salt("sets")
        .max_height(3.5 * theme::ROW)
        .show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for other in document.paths(AssetKind::TileSet) {
                    let name = document.tile_set(other).map_or("", |set| &set.name);
                    if ui.add(egui::Button::selectable(*other == path, name)).clicked() {
                        ui.data_mut(|data| data.insert_temp(id, other.clone()));
                    }
                }
            });
        });
    let set = document.tile_set(&path)?;
    let current = pick.filter(|pick| pick.tile_set == path);
    let area = egui::ScrollArea::both()
        .id_salt(&path)
        .max_height(ROOM.y)
        .min_scrolled_height(ROOM.y);
    let picked = area.show(ui, |ui| among_tiles(ui, document, &path, set, current)).inner;
    picked.map(|pick| pick.to_string())
}

fn among_tiles(
    ui: &mut Ui,
    document: &Document,
    path: &AssetPath,
    set: &TileSet,
    current: Option<&TilePick>,
) -> Option<TilePick> {
    let pick_of = |tile| TilePick {
        tile_set: path.clone(),
        tile,
        is_terrain: false,
    };
    let mut picked = None;
    for terrain in TerrainPick::all(path, set) {
        let Some(pick) = TilePick::of_terrain(&terrain, set) else {
            continue;
        };
        let color = set.terrains[terrain.set].terrains[usize::from(terrain.terrain) - 1].color;
        let is_current = current.is_some_and(|current| current.terrain(set) == Some(terrain));
        let row = color_row(ui, theme::ink(Ink::Own(color)), &pick.label(set), is_current);
        if row.on_hover_text("Its edges follow by themselves").clicked() {
            picked = Some(pick);
        }
    }
    for (id, value) in set.values() {
        let is_current = current == Some(&pick_of(id));
        if color_row(ui, theme::ink(Ink::Own(value.color)), &value.name, is_current).clicked() {
            picked = Some(pick_of(id));
        }
    }
    let zoom = Sheet::fitting_zoom(set, document, ROOM);
    let Some(sheet) = Sheet::show(ui, document, set, zoom, "Tiles to pick from") else {
        return picked;
    };
    for (at, _) in sheet.visible().filter(|(_, tile)| current == Some(&pick_of(*tile))) {
        sheet.highlight(at, Ink::Selection);
    }
    if let Some(point) = sheet.response.hover_pos().or(sheet.response.interact_pointer_pos()) {
        let at = sheet.place_at(point);
        sheet.highlight(at, Ink::Hover);
        if sheet.response.clicked() {
            picked = sheet.tile(at).map(pick_of);
        }
    }
    picked
}
