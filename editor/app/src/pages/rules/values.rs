//! The values of a set: their names, colours and collision, and the tile set that its rules draw from.

use crate::context::Cx;
use crate::pages::tile_set::edit;
use crate::theme;
use crate::theme::icons::{ICON_DELETE, ICON_SHIELD};
use crate::widgets::{self, IconButton, row};
use backlot_document::components::AutoTiles;
use backlot_document::{AssetKind, AssetPath, Collision, TileSet};
use egui::Ui;

pub fn show(ui: &mut Ui, cx: &mut Cx, path: &AssetPath, set: &TileSet) {
    baked_notice(ui, cx);
    widgets::strong(ui, "Values");
    let several = set.values().count() > 1;
    for (id, old) in set.values() {
        let mut value = old.clone();
        let solid = set.tile(id).collision != Collision::None;
        let buttons = |ui: &mut Ui| {
            let deleted = ui
                .add_enabled(several, IconButton::new(ICON_DELETE, &format!("Delete {}", old.name)))
                .clicked();
            let toggled = ui
                .add(IconButton::new(ICON_SHIELD, &format!("{} is solid", old.name)).on(solid))
                .clicked();
            if let Some(new) = widgets::swatch(ui, &old.name, value.color) {
                value.color = new;
            }
            widgets::text(ui, &mut value.name, &format!("Name of value {}", id.number()), "");
            (deleted, toggled)
        };
        match ui.push_id(id, |ui| widgets::from_right(ui, theme::ROW, buttons)).inner {
            (true, _) => edit(ui, cx, path, "Delete a value", move |set| drop(set.tiles.remove(&id))),
            (_, true) => edit(ui, cx, path, "Change a value's collision", move |set| {
                set.edit_tile(id, |tile| {
                    tile.collision = if solid { Collision::None } else { Collision::Solid }
                });
            }),
            _ if value != *old => edit(ui, cx, path, "Change a value", move |set| {
                set.edit_tile(id, |tile| tile.value = Some(value))
            }),
            _ => {}
        }
    }
    if ui.button("Add a value").clicked() {
        edit(ui, cx, path, "Add a value", backlot_model::add_value);
    }
    let document = cx.editor.document();
    let named = |path: &AssetPath| {
        Some((
            path.clone(),
            document.tile_set(path).filter(|set| !set.holds_values())?.name.clone(),
        ))
    };
    let current = set
        .rule_tiles
        .as_ref()
        .and_then(named)
        .map_or("None".into(), |(_, name)| name);
    let sets = || document.paths(AssetKind::TileSet).filter_map(named).collect();
    if let Some(tiles) = row(ui, "Tiles from", "The tile set that the rules place tiles of.", |ui| {
        widgets::choice(ui, "Tiles from", &current, sets)
    }) {
        edit(ui, cx, path, "Change the rules' tile set", move |set| {
            set.rule_tiles = Some(tiles)
        });
    }
}

/// Explains why painting values or editing rules shows no effect, while a layer of the scene is not live.
pub fn baked_notice(ui: &mut Ui, cx: &mut Cx) {
    let Some(world) = cx.editor.world() else { return };
    if world
        .ruled_layers()
        .filter_map(|id| world.scene().get(id)?.get::<AutoTiles>())
        .any(|auto| !auto.live)
    {
        widgets::dim(
            ui,
            "This scene shows tiles that were baked. They will not follow your changes until the rules are live.",
        );
        if widgets::primary(ui, cx.label("MakeRulesLive"), true).clicked() {
            cx.request("MakeRulesLive");
        }
    }
}
