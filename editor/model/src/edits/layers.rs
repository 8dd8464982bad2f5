//! Edits around tile layers: value layers, collections, saved stamps, and replacing a tile.

use crate::{Editor, Stamp};
use backlot_document::components::{AutoTiles, Collider, Platformer, TileLayer, Transform};
use backlot_document::{
    Asset, AssetKind, AssetPath, CHUNK, Cell, CellRect, Collision, Color, Entity, Patch, TileId, TileSet, TileValue,
    Tiles,
};
use glam::{IVec2, Vec2, ivec2};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Colours that are easy to tell apart, for new values and terrains.
const MARKER_COLORS: [u32; 8] = [
    0x4f9fe8, 0xe8605a, 0xe0a050, 0x6fcf6a, 0xb580e8, 0xe8d85a, 0x52d0c8, 0xe888c0,
];

pub fn marker_color(index: usize) -> Color {
    Color((MARKER_COLORS[index % MARKER_COLORS.len()] << 8 | 0xff).to_be_bytes())
}

/// Adds a value that is solid if it is the first.
pub fn add_value(set: &mut TileSet) {
    let count = set.values().count();
    let name = if count == 0 {
        "Ground".into()
    } else {
        format!("Value {}", count + 1)
    };
    if let Some(id) = set.next_id() {
        set.edit_tile(id, |tile| {
            tile.value = Some(TileValue {
                name,
                color: marker_color(count),
                group: 0,
            });
            tile.collision = if count == 0 { Collision::Solid } else { Collision::None };
        });
    }
}

fn is_ground(entity: &Entity) -> bool {
    entity.get::<TileLayer>().is_some_and(|layer| layer.collides) && !entity.tiles.is_empty()
}

/// Puts `new` wherever a layer has `old`, keeping each cell's flips.
fn replace(tiles: &mut Tiles, old: (&AssetPath, TileId), new: (&AssetPath, TileId)) {
    let Some(slot) = tiles.sets().iter().position(|set| set == old.0) else {
        return;
    };
    let (before, key) = (tiles.clone(), Cell::new(slot as u8, old.1, Default::default()).key());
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

impl Editor {
    /// Adds a layer to paint values on, with a new set of values whose rules make its tiles.
    pub(crate) fn add_value_layer(&mut self) {
        let (id, document) = (self.ids.fresh(), self.history.document());
        let pictures = |path: &&AssetPath| document.tile_set(path).is_some_and(|set| !set.holds_values());
        let tiles = self
            .brush
            .set()
            .filter(pictures)
            .or(document.paths(AssetKind::TileSet).find(pictures));
        let grid = tiles
            .and_then(|path| document.tile_set(path))
            .map(|set| set.grid)
            .unwrap_or_default();
        let mut set = TileSet {
            rule_tiles: tiles.cloned(),
            grid,
            ..TileSet::default()
        };
        add_value(&mut set);
        let (path, patch) = self.new_asset("Values", &Asset::TileSet(Arc::new(set)));
        let mut layer = Entity::new(id, "Value layer")
            .with(Transform::default())
            .with(TileLayer {
                cell_size: grid.size,
                ..TileLayer::default()
            });
        layer.set(AutoTiles {
            rules: Some(path.clone()),
            ..AutoTiles::default()
        });
        layer.tiles = Tiles::with_sets(vec![path.clone()]);
        self.preview(vec![patch]);
        self.add_entity(layer, Vec::new());
        self.choose(id);
        self.brush.show_set(&path, self.history.document());
    }

    /// Makes a tile set without a sheet, to which images are then added one by one.
    pub fn new_collection(&mut self) -> AssetPath {
        let (path, patch) = self.new_asset("Collection", &Asset::TileSet(Arc::default()));
        self.apply("New image collection", vec![patch]);
        path
    }

    /// Whether a small scene has a platformer character and painted tiles, but nothing to stand on.
    pub fn lacks_ground(&self) -> bool {
        const SMALL: usize = 500;
        let (document, Some(scene)) = (self.document(), self.scene()) else {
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
    pub fn make_painted_tiles_solid(&mut self) {
        let mut used = BTreeSet::new();
        for layer in self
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
            let painted = BTreeSet::from_iter(cells.map(|cell| (cell.slot(), cell.tile())));
            used.extend(
                painted
                    .into_iter()
                    .filter_map(|(slot, tile)| Some((layer.tiles.sets().get(slot)?.clone(), tile))),
            );
        }
        for (path, id) in used {
            self.preview_tile_set(&path, |set| set.edit_tile(id, |tile| tile.collision = Collision::Solid));
        }
        self.commit("Make tiles solid");
    }

    pub(crate) fn has_baked_layers(&self) -> bool {
        let mut entities = self.document().scenes().flat_map(|(_, scene)| scene.entities());
        entities.any(|entity| entity.get::<AutoTiles>().is_some_and(|auto| !auto.live))
    }

    pub(crate) fn make_rules_live(&mut self) {
        let patches = self.changed_everywhere(|entity| {
            entity
                .get::<AutoTiles>()
                .cloned()
                .into_iter()
                .for_each(|auto| entity.set(AutoTiles { live: true, ..auto }));
        });
        self.apply("Make all rules live", patches);
    }

    /// Patches that put the brush's tile in place of a layer's tile, in the scene or in the whole project.
    pub(crate) fn replacements(&self, layer: &Tiles, at: IVec2, everywhere: bool) -> Vec<Patch> {
        let (stamp, old) = (self.brush.stamp(), layer.get(at));
        let new = stamp
            .cells()
            .next()
            .and_then(|(_, cell)| Some((stamp.tiles().sets().get(cell.slot())?, cell.tile())));
        let Some((old_set, new)) = layer.sets().get(old.slot()).zip(new) else {
            return Vec::new();
        };
        let scenes = self
            .document()
            .scenes()
            .filter(|(path, _)| everywhere || Some(*path) == self.scene_path());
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

    pub fn saved_stamps(&self) -> impl Iterator<Item = Stamp> {
        self.document().settings().stamps.iter().cloned().map(Stamp::from_tiles)
    }

    pub(crate) fn save_stamp(&mut self) {
        let tiles = self.brush.stamp().tiles().clone();
        self.edit_settings("Save stamp", Vec::new(), |settings| {
            if !tiles.is_empty() && !settings.stamps.contains(&tiles) {
                settings.stamps.push(tiles);
            }
        });
    }

    pub fn forget_stamp(&mut self, index: usize) {
        if index < self.document().settings().stamps.len() {
            self.edit_settings("Delete stamp", Vec::new(), |settings| _ = settings.stamps.remove(index));
        }
    }

    /// Shows scenes at new places in the world view. A gesture is then open.
    pub fn preview_world_positions(&mut self, places: &[(AssetPath, Vec2)]) {
        let patch = |(path, place): &(AssetPath, Vec2)| {
            let mut properties = self.document().scene(path)?.properties.clone();
            (properties.world_position.replace(*place) != Some(*place)).then(|| Patch::SceneProperties {
                scene: path.clone(),
                properties,
            })
        };
        self.preview(places.iter().filter_map(patch).collect());
    }
}
