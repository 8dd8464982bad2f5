//! Tile layers for small games, drawn as rows of letters.

use super::making::{Making, id};
use super::{path, tile};
use backlot_document::{
    Asset, AssetPath, Cell, CellRect, Collision, Color, Entity, Flips, Id, Patch, SceneKind, SheetLayout, Terrain,
    TerrainSet, TileId, TileSet, TileValue, Tiles,
};
use backlot_sim::Game;
use glam::{IVec2, ivec2};
use serde_json::{Value, json};
use std::sync::Arc;

/// By their columns in the first row of the set. Below those lies the solid terrain Rock.
const LEGEND: [(char, &str, Collision); 5] = [
    ('#', "wall", Collision::Solid),
    ('g', "grass", Collision::Sensor),
    ('.', "floor", Collision::None),
    ('x', "goal", Collision::None),
    ('?', "", Collision::None),
];

pub fn play_tiles() -> AssetPath {
    path("tilesets/play.tileset.json")
}

pub fn play_values() -> AssetPath {
    path("tilesets/values.tileset.json")
}

/// As a rule has the tile of a letter.
pub fn pick(letter: char) -> String {
    format!("{}#{}", play_tiles(), tile_of(letter).unwrap())
}

fn tile_of(letter: char) -> Option<TileId> {
    Some(tile(LEGEND.iter().position(|(known, ..)| *known == letter)? as u32, 0))
}

pub fn cell_with(letter: char) -> Cell {
    tile_of(letter).map_or(Cell::EMPTY, |tile| Cell::new(0, tile, Flips::default()))
}

/// The value of the value set.
pub fn earth() -> Cell {
    Cell::new(0, TileId::numbered(1).unwrap(), Flips::default())
}

/// With both tile sets. The rules of the values make grass on earth that has none above it, and else walls.
pub fn with_tile_sets() -> Making {
    let mut making = Making::new(SceneKind::Flat);
    let meadow = making.document.tile_set(&super::tile_set()).unwrap();
    let mut set = TileSet {
        name: "Play".into(),
        image: meadow.image.clone(),
        grid: meadow.grid,
        ..TileSet::default()
    };
    for (letter, name, collision) in LEGEND {
        set.edit_tile(tile_of(letter).unwrap(), |tile| {
            tile.name = name.into();
            tile.collision = collision;
        });
    }
    let layout = SheetLayout::ALL[0];
    set.terrains.push(TerrainSet {
        name: "Cave".into(),
        kind: layout.kind,
        terrains: vec![Terrain {
            name: "Rock".into(),
            color: Color::WHITE,
        }],
        tiles: layout.tiles(tile(0, 1), 1).collect(),
    });
    for (id, _) in layout.tiles(tile(0, 1), 1) {
        set.edit_tile(id, |tile| tile.collision = Collision::Solid);
    }
    let rules = json!([
        { "pattern": [0, -1, 0, 0, 1, 0, 0, 0, 0], "stamps": [[tile_of('g')]] },
        { "pattern": [1], "stamps": [[tile_of('#')]] },
    ]);
    let mut values = TileSet {
        name: "Values".into(),
        rule_tiles: Some(play_tiles()),
        rules: serde_json::from_value(rules).unwrap(),
        ..TileSet::default()
    };
    values.edit_tile(earth().tile(), |tile| {
        tile.value = Some(TileValue {
            name: "earth".into(),
            color: Color::WHITE,
            group: 0,
        });
    });
    for (path, set) in [(play_tiles(), set), (play_values(), values)] {
        making
            .document
            .apply(&mut Patch::put_asset(&path, Asset::TileSet(Arc::new(set))));
    }
    making
}

pub fn drawn(rows: &[&str]) -> Tiles {
    let mut tiles = Tiles::with_sets(vec![play_tiles()]);
    for (y, row) in (0..).zip(rows) {
        tiles.set_row(ivec2(0, y), &row.chars().map(cell_with).collect::<Vec<_>>());
    }
    tiles
}

/// A square of cells of one tile set.
pub fn square(set: AssetPath, side: i32, mut cell: impl FnMut(IVec2) -> Cell) -> Tiles {
    let mut tiles = Tiles::with_sets(vec![set]);
    for y in 0..side {
        tiles.set_row(ivec2(0, y), &(0..side).map(|x| cell(ivec2(x, y))).collect::<Vec<_>>());
    }
    tiles
}

impl Making {
    pub fn layer(&mut self, name: &str, tiles: Tiles, mut components: Value) -> &mut Self {
        if components.get("TileLayer").is_none() {
            components["TileLayer"] = json!({});
        }
        self.add(name, components).repaint(id(name), |old| *old = tiles)
    }

    /// Changes the tiles of a layer in whichever scene has it.
    pub fn repaint(&mut self, layer: Id, change: impl FnOnce(&mut Tiles)) -> &mut Self {
        let mut scenes = self.document.scenes();
        let found = scenes.find_map(|(path, scene)| Some((path.clone(), Entity::clone(scene.get(layer)?))));
        drop(scenes);
        let (scene, mut entity) = found.unwrap();
        change(&mut entity.tiles);
        self.document.apply(&mut Patch::put(&scene, entity));
        self
    }

    /// In the middle of a cell of 16 pixels.
    pub fn in_cell(&mut self, name: &str, [x, y]: [i32; 2], mut components: Value) -> &mut Self {
        components["Transform"] = json!({ "position": super::cell(x, y) });
        self.add(name, components)
    }
}

/// What the game's picture shows of a layer from its first cell on. Any other tile is an `r`.
pub fn shown(game: &Game, layer: &str, [width, height]: [i32; 2]) -> Vec<String> {
    let picture = game.picture();
    let tiles = picture.tiles(picture.scene().find(layer).unwrap());
    let letter = |at| match tiles.get(at) {
        cell if cell.is_empty() => ' ',
        cell if cell.tile().place().y > 0 => 'r',
        cell => LEGEND[cell.tile().place().x as usize].0,
    };
    let row = |y| {
        CellRect::spanning(ivec2(0, y), ivec2(width - 1, y))
            .cells()
            .map(letter)
            .collect()
    };
    (0..height).map(row).collect()
}

/// The cell of 16 pixels that an entity is in.
pub fn cell_of(game: &Game, name: &str) -> [i32; 2] {
    let position = game.position(game.world().find(name).unwrap()).unwrap();
    (position.truncate() / 16.0).floor().as_ivec2().to_array()
}

/// A rule for a press of an input action.
pub fn on(action: &str, then: Value) -> Value {
    json!({ "when": "pressed", "action": action, "do": then })
}

pub fn rules(rules: Value) -> Value {
    json!({ "Rules": { "rules": rules } })
}

/// One that walks at 80 pixels a second.
pub fn top_down_hero() -> Value {
    json!({ "TopDown": { "speed": 80, "speed_up": 0 }, "Collider": { "size": [10, 10] } })
}
