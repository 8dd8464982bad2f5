//! Reads and sets the tiles of a layer's cells.

use super::lattice::Grid;
use crate::entities::{self, ActionError, MOST_FILLED};
use crate::state::Sim;
use backlot_document::components::{AutoTiles, TileLayer};
use backlot_document::{
    Area, AssetKind, AssetPath, Cell, CellRect, Document, Flips, Id, TerrainKind, TerrainPick, TileId, TilePick,
    TileSet, Tiles,
};
use backlot_world::World;
use glam::{IVec2, Vec3};

/// How far from a painted cell a terrain changes others: a third terrain laid round it, and the edges round that.
const TERRAIN_REACH: i32 = 2;

/// A tile that a cell holds.
#[derive(Clone, Copy)]
pub(crate) struct PlacedTile<'a> {
    pub path: &'a AssetPath,
    pub set: &'a TileSet,
    pub id: TileId,
}

impl<'a> PlacedTile<'a> {
    pub(crate) fn of(assets: &'a Document, tiles: &'a Tiles, cell: Cell) -> Option<Self> {
        let path = tiles.sets().get(cell.slot())?;
        Some(Self {
            path,
            set: assets.tile_set(path)?,
            id: cell.tile(),
        })
    }

    pub(crate) fn pick(&self) -> TilePick {
        TilePick {
            tile_set: self.path.clone(),
            tile: self.id,
            is_terrain: false,
        }
    }

    /// Its first word, or else its place in its set. Either finds such a tile again.
    pub(crate) fn name(&self) -> String {
        let word = self.set.names_of(self.id).next();
        word.map_or_else(|| self.pick().to_string(), str::to_owned)
    }

    /// Whether a word, or the text of a pick, means it.
    pub(crate) fn is(&self, text: &str) -> bool {
        match TilePick::parse(text) {
            Some(pick) => pick.tile_set == *self.path && pick.includes(self.set, self.id),
            None => self.set.names_of(self.id).any(|name| name == text),
        }
    }
}

/// The layer that holds what is painted on one: itself, or that whose values its rules go by.
pub(crate) fn painted_layer(world: &World, layer: Id) -> Id {
    let rules = world.component::<AutoTiles>(layer).filter(|auto| auto.live);
    rules.and_then(|auto| auto.source).unwrap_or(layer)
}

/// What is painted in a cell, and then what rules have made of that.
pub(crate) fn tiles_in(world: &World, layer: Id, cell: IVec2) -> impl Iterator<Item = PlacedTile<'_>> {
    let scene = world.scene();
    let painted = scene.get(painted_layer(world, layer)).map(|entity| &entity.tiles);
    let shown = scene.get(layer).map(|entity| world.tiles(entity));
    let made = shown.filter(|shown| painted.is_none_or(|painted| !std::ptr::eq(painted, *shown)));
    painted.into_iter().chain(made).flat_map(move |tiles| {
        let stacked = tiles.stacked(CellRect::spanning(cell, cell)).map(|tile| tile.cell);
        let cells = std::iter::once(tiles.get(cell)).chain(stacked);
        cells.filter_map(|cell| PlacedTile::of(world.assets(), tiles, cell))
    })
}

/// Those of all layers at a point of the scene, from the front.
pub(crate) fn tiles_at(sim: &Sim, position: Vec3) -> impl Iterator<Item = PlacedTile<'_>> {
    let cell_in = move |layer| Some((layer, Grid::of(sim, layer).ok()?.cell_at(position)));
    let cells = front_layers(&sim.world).into_iter().filter_map(cell_in);
    cells.flat_map(|(layer, cell)| tiles_in(&sim.world, layer, cell))
}

/// The scene's tile layers, from the front to the back.
pub(crate) fn front_layers(world: &World) -> Vec<Id> {
    let mut layers: Vec<Id> = world.with::<TileLayer>().collect();
    layers.reverse();
    layers
}

/// What a pick's text or a word means; an empty one is no tile. The tile sets that a layer uses come first.
pub(crate) fn tile_named(world: &World, layer: Option<Id>, text: &str) -> Result<Option<TilePick>, ActionError> {
    if text.is_empty() {
        return Ok(None);
    }
    let assets = world.assets();
    let by_word = || {
        let entity = layer.and_then(|layer| world.scene().get(painted_layer(world, layer)));
        let in_use = entity.into_iter().flat_map(|entity| entity.tiles.sets());
        let mut sets = in_use.chain(assets.paths(AssetKind::TileSet));
        sets.find_map(|path| TilePick::named(path, assets.tile_set(path)?, text))
    };
    let is_there = |pick: &TilePick| {
        let set = assets.tile_set(&pick.tile_set);
        set.is_some_and(|set| !pick.is_terrain || pick.terrain(set).is_some())
    };
    match TilePick::parse(text).filter(is_there).or_else(by_word) {
        Some(pick) => Ok(Some(pick)),
        None => Err(ActionError::NoTile(text.into())),
    }
}

/// Puts a tile, a value or a terrain in some cells, or with `None` erases them. The terrains round them mend their edges.
pub(crate) fn fill(sim: &mut Sim, layer: Id, cells: CellRect, pick: Option<&TilePick>) -> Result<(), ActionError> {
    let world = &sim.world;
    let layer = painted_layer(world, layer);
    let Some(entity) = world.scene().get(layer).filter(|entity| entity.has::<TileLayer>()) else {
        return Err(ActionError::NoTileLayer(sim.name_of(layer)));
    };
    if cells.area() > MOST_FILLED {
        return Err(ActionError::TooManyCells(cells.area()));
    }
    let assets = world.assets();
    let picked = pick.and_then(|pick| Some((pick, &**assets.tile_set(&pick.tile_set)?)));
    let has_rules = world
        .fed_by(layer)
        .any(|ruled| ruled.get::<AutoTiles>().is_some_and(|auto| auto.live));
    if has_rules && picked.is_some_and(|(_, set)| !set.holds_values()) {
        return Err(ActionError::NoValue(entity.name.clone()));
    }

    let area = Area::rectangle(cells);
    let mut tiles = entity.tiles.clone();
    let mut is_mended = take_out_terrains(assets, &mut tiles, cells, picked);
    if let Some((pick, set)) = picked {
        let full = || ActionError::FullLayer(entity.name.clone());
        let slot = tiles.slot_for(&pick.tile_set).ok_or_else(full)?;
        if let Some(terrain) = pick.terrain(set) {
            terrain.paint(&mut tiles, &area, false, set);
            is_mended = true;
        } else {
            tiles.unstack(cells, |at| cells.contains(at));
            let row = vec![Cell::new(slot, pick.tile, Flips::default()); cells.size().x as usize];
            for span in area.spans() {
                tiles.set_row(span.start(), &row);
            }
        }
        if tiles.is_too_large() {
            return Err(full());
        }
    } else {
        tiles.erase(&area);
    }
    if tiles != entity.tiles {
        let reach = if is_mended { TERRAIN_REACH } else { 0 };
        entities::repaint(sim, layer, tiles, cells.grown(reach));
    }
    Ok(())
}

/// Erases the terrains in some cells as the eraser does, but for the one whose tiles are about to go there. Returns whether
/// there were any.
fn take_out_terrains(
    assets: &Document,
    tiles: &mut Tiles,
    cells: CellRect,
    picked: Option<(&TilePick, &TileSet)>,
) -> bool {
    let has_terrains = |path| assets.tile_set(path).is_some_and(|set| !set.terrains.is_empty());
    if !tiles.sets().iter().any(has_terrains) {
        return false;
    }
    let coming = picked.and_then(|(pick, set)| TerrainPick::of_tile(&pick.tile_set, set, pick.tile));
    let mut found: Vec<(TerrainPick, Vec<IVec2>)> = Vec::new();
    for at in cells.cells() {
        let tile = PlacedTile::of(assets, tiles, tiles.get(at));
        let Some(terrain) = tile.and_then(|tile| TerrainPick::of_tile(tile.path, tile.set, tile.id)) else {
            continue;
        };
        let is_of_its_set = |other: &TerrainPick| (&other.tile_set, other.set) == (&terrain.tile_set, terrain.set);
        match found.iter_mut().find(|(known, _)| is_of_its_set(known)) {
            _ if coming.as_ref().is_some_and(is_of_its_set) => {}
            Some((_, cells)) => cells.push(at),
            None => found.push((terrain, vec![at])),
        }
    }
    let mut is_mended = false;
    for (terrain, cells) in found {
        let Some(set) = assets.tile_set(&terrain.tile_set) else {
            continue;
        };
        // Erasing corners would cut into the cells around, and leave a hole round the new tile.
        if picked.is_none() || set.terrains[terrain.set].kind != TerrainKind::Corner {
            terrain.paint(tiles, &Area::from_cells(cells), true, set);
            is_mended = true;
        }
    }
    is_mended
}
