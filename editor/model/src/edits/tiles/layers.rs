//! Whole tile layers: their rules, their collision, and replacing a tile.

use crate::editor::command::{Commands, register_commands};
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, menus};
use crate::edits::assets::tile_sets;
use crate::edits::settings;
use crate::viewport::framing;
use backlot_document::components::{AutoTiles, Collider, Platformer, TileLayer};
use backlot_document::{AssetPath, CHUNK, Cell, CellRect, Collision, Entity, Patch, TileId, TileSet, Tiles};
use glam::{IVec2, ivec2};
use std::collections::BTreeSet;
use std::sync::Arc;

fn is_ground(entity: &Entity) -> bool {
    entity.get::<TileLayer>().is_some_and(|layer| layer.collides) && !entity.tiles.is_empty()
}

/// Puts `new` wherever a layer has `old`, keeping each cell's flips.
fn replace(tiles: &mut Tiles, old: (&AssetPath, TileId), new: (&AssetPath, TileId)) {
    let Some(slot) = tiles.sets().iter().position(|set| set == old.0) else {
        return;
    };
    let before = tiles.clone();
    let key = Cell::new(slot as u8, old.1, Default::default()).key();
    let swapped = |tiles: &mut Tiles, cell: Cell| {
        let slot = (cell.key() == key).then(|| tiles.slot_for(new.0)).flatten();
        slot.map_or(cell, |slot| Cell::new(slot, new.1, cell.flips()))
    };
    for (origin, chunk) in before.chunks() {
        for (y, row) in (0..CHUNK)
            .zip(chunk.rows())
            .filter(|(_, row)| row.iter().any(|cell| cell.key() == key))
        {
            let row: Vec<Cell> = row.iter().map(|cell| swapped(tiles, *cell)).collect();
            tiles.set_row(origin + ivec2(0, y), &row);
        }
    }
    let stacked: Vec<_> = before
        .stacked(CellRect::ALL)
        .map(|tile| backlot_document::Stacked {
            cell: swapped(tiles, tile.cell),
            ..*tile
        })
        .collect();
    tiles.unstack(CellRect::ALL, |_| true);
    tiles.stack(stacked);
}

/// Whether a small scene has a platformer character and painted tiles, but nothing to stand on.
pub fn lacks_ground(editor: &Editor) -> bool {
    const SMALL: usize = 500;
    let document = editor.document();
    let Some(scene) = editor.scene() else {
        return false;
    };
    let collides = |set: &Arc<TileSet>| {
        set.tiles
            .values()
            .any(|tile| tile.collision != Collision::None || !tile.shapes.is_empty())
    };
    let holds = |entity: &Arc<Entity>| {
        entity
            .tiles
            .sets()
            .iter()
            .filter_map(|path| document.tile_set(path))
            .any(collides)
            || (entity.get::<Collider>().is_some_and(|collider| !collider.sensor) && !entity.has::<Platformer>())
    };
    scene.entities().nth(SMALL).is_none()
        && scene.entities().any(|entity| entity.has::<Platformer>())
        && scene.entities().any(|entity| is_ground(entity))
        && !scene.entities().any(holds)
}

/// In their tile sets, for the layers of the scene that collide.
pub fn make_painted_tiles_solid(editor: &mut Editor) {
    let mut used = BTreeSet::new();
    for layer in editor
        .scene()
        .into_iter()
        .flat_map(|scene| scene.entities())
        .filter(|entity| is_ground(entity))
    {
        let cells = layer
            .tiles
            .chunks()
            .flat_map(|(_, chunk)| chunk.rows().flatten())
            .filter(|cell| !cell.is_empty());
        let painted: BTreeSet<_> = cells.map(|cell| (cell.slot(), cell.tile())).collect();
        used.extend(
            painted
                .into_iter()
                .filter_map(|(slot, tile)| Some((layer.tiles.sets().get(slot)?.clone(), tile))),
        );
    }
    for (path, id) in used {
        tile_sets::preview_tile_set(editor, &path, |set| {
            set.edit_tile(id, |tile| tile.collision = Collision::Solid)
        });
    }
    editor.commit("Make tiles solid");
}

fn has_baked_layers(editor: &Editor) -> bool {
    let mut entities = editor.document().scenes().flat_map(|(_, scene)| scene.entities());
    entities.any(|entity| entity.get::<AutoTiles>().is_some_and(|auto| !auto.live))
}

fn make_rules_live(editor: &Editor) -> EditResult {
    let patches = settings::changed_everywhere(editor, |entity| {
        if let Some(auto) = entity.get::<AutoTiles>().cloned() {
            entity.set(AutoTiles { live: true, ..auto });
        }
    });
    Ok(Transaction::new("Make all rules live", patches))
}

/// Patches that put the brush's tile in place of a layer's tile, in the scene or in the whole project.
pub(crate) fn replace_tile(editor: &Editor, layer: &Tiles, at: IVec2, everywhere: bool) -> Vec<Patch> {
    let stamp = editor.brush().stamp();
    let old = layer.get(at);
    let new = stamp
        .cells()
        .next()
        .and_then(|(_, cell)| Some((stamp.tiles().sets().get(cell.slot())?, cell.tile())));
    let Some((old_set, new)) = layer.sets().get(old.slot()).zip(new) else {
        return Vec::new();
    };
    let scenes = editor
        .document()
        .scenes()
        .filter(|(path, _)| everywhere || Some(*path) == editor.scene_path());
    let layers = scenes.flat_map(|(path, scene)| {
        scene
            .entities()
            .filter(|entity| !scene.is_locked(entity.id))
            .map(move |entity| (path, entity))
    });
    let patch = |(path, entity): (_, &Arc<Entity>)| {
        let mut changed = Entity::clone(entity);
        replace(&mut changed.tiles, (old_set, old.tile()), new);
        (changed != **entity).then(|| Patch::put(path, changed))
    };
    layers
        .filter(|(_, entity)| !entity.tiles.is_empty())
        .filter_map(patch)
        .collect()
}

/// Makes a few more of the automatic tiles that a large edit left waiting. Returns how many chunks still wait.
pub fn run_rules(editor: &mut Editor) -> usize {
    if editor.world().is_none_or(|world| world.waiting_chunks() == 0) {
        return 0;
    }
    editor.run_rules_around(framing::eye(editor).centre)
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("MakeRulesLive", "Make all rules live")
        .menu(menus::SETTINGS, 20)
        .project_wide()
        .unless_playing()
        .when(has_baked_layers)
        .edit(make_rules_live);
}
