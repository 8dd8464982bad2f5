//! How rules and scripts name a tile: by its place in a tile set, or by a word.

use super::painting::TerrainPick;
use super::set::TileSet;
use super::terrain::Marks;
use crate::base::AssetPath;
use crate::tiles::TileId;
use std::fmt;

const TERRAIN: &str = "terrain:";

/// A tile, a value or a terrain. Its text is `tiles/cave.tileset.json#3.1`, or `…#terrain:3.1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TilePick {
    pub tile_set: AssetPath,
    pub tile: TileId,
    /// Whether it stands for the terrain that the tile shows. That way it outlives a change of the terrain's name or number.
    pub is_terrain: bool,
}

impl TilePick {
    pub fn parse(text: &str) -> Option<Self> {
        let (path, place) = text.rsplit_once('#')?;
        let of_terrain = place.strip_prefix(TERRAIN);
        Some(Self {
            tile_set: path.to_owned().try_into().ok()?,
            tile: of_terrain.unwrap_or(place).to_owned().try_into().ok()?,
            is_terrain: of_terrain.is_some(),
        })
    }

    /// `None` if no tile shows more of that terrain than of any other.
    pub fn of_terrain(terrain: &TerrainPick, set: &TileSet) -> Option<Self> {
        let all = set.terrains.get(terrain.set)?.tiles.keys().copied();
        let mut candidates = terrain.sample(set).into_iter().chain(all);
        Some(Self {
            tile_set: terrain.tile_set.clone(),
            tile: candidates.find(|tile| set.terrain_of(*tile) == Some((terrain.set, terrain.terrain)))?,
            is_terrain: true,
        })
    }

    /// What a tile set calls by a word: a tile or a value, or else a terrain, or else a tile with a component of that name.
    pub fn named(path: &AssetPath, set: &TileSet, name: &str) -> Option<Self> {
        let pick = |tile: &TileId| Self {
            tile_set: path.clone(),
            tile: *tile,
            is_terrain: false,
        };
        let by_name = set.tiles.iter().find(|(_, tile)| tile.given_name() == Some(name));
        let by_terrain = || {
            let all = TerrainPick::all(path, set);
            Self::of_terrain(all.iter().find(|terrain| terrain.name(set) == Some(name))?, set)
        };
        let by_class = || set.tiles.iter().find(|(_, tile)| tile.components.contains_key(name));
        by_name
            .map(|(id, _)| pick(id))
            .or_else(by_terrain)
            .or_else(|| by_class().map(|(id, _)| pick(id)))
    }

    pub fn terrain(&self, set: &TileSet) -> Option<TerrainPick> {
        if self.is_terrain {
            TerrainPick::of_tile(&self.tile_set, set, self.tile)
        } else {
            None
        }
    }

    /// For people to read.
    pub fn label(&self, set: &TileSet) -> String {
        if let Some(name) = self.terrain(set).and_then(|terrain| terrain.name(set)) {
            return format!("{name} terrain");
        }
        let place = self.tile.place();
        match set.tile(self.tile).given_name() {
            Some(name) => name.to_owned(),
            None => format!("{} {}, {}", set.name, place.x, place.y),
        }
    }

    /// Whether a tile of its set is the one that it means, has the same name, or is of its terrain.
    pub fn includes(&self, set: &TileSet, tile: TileId) -> bool {
        if self.is_terrain {
            return set.terrain_of(tile).is_some() && set.terrain_of(tile) == set.terrain_of(self.tile);
        }
        let name = set.tile(self.tile).given_name();
        tile == self.tile || (name.is_some() && name == set.tile(tile).given_name())
    }
}

impl fmt::Display for TilePick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.is_terrain { TERRAIN } else { "" };
        write!(f, "{}#{prefix}{}", self.tile_set, self.tile)
    }
}

impl TileSet {
    /// The terrain that a tile shows most of: the index of its terrain set, and its number as in marks.
    pub(super) fn terrain_of(&self, tile: TileId) -> Option<(usize, u8)> {
        let main = |Marks(marks): &Marks| {
            let share = |terrain: &u8| {
                let count = marks.iter().filter(|mark| *mark == terrain).count();
                (*terrain == marks[Marks::CENTRE], count)
            };
            marks.iter().copied().filter(|mark| *mark != 0).max_by_key(share)
        };
        let mut sets = self.terrains.iter().enumerate();
        sets.find_map(|(index, set)| Some((index, main(set.tiles.get(&tile)?)?)))
    }

    pub(super) fn terrain_name(&self, set: usize, terrain: u8) -> Option<&str> {
        let terrain = self
            .terrains
            .get(set)?
            .terrains
            .get(usize::from(terrain).checked_sub(1)?)?;
        Some(&terrain.name)
    }

    /// The names of its tiles, values and terrains. One may come several times.
    pub fn given_names(&self) -> impl Iterator<Item = &str> {
        let terrains = self.terrains.iter().flat_map(|set| &set.terrains);
        let of_tiles = self.tiles.values().filter_map(|tile| tile.given_name());
        of_tiles.chain(terrains.map(|terrain| terrain.name.as_str()))
    }

    /// All the words for a tile: its name, its terrain's, and those of its components, which an imported class becomes.
    pub fn names_of(&self, id: TileId) -> impl Iterator<Item = &str> {
        let tile = self.tile(id);
        let terrain = self
            .terrain_of(id)
            .and_then(|(set, terrain)| self.terrain_name(set, terrain));
        let classes = tile.components.keys().map(String::as_str);
        tile.given_name().into_iter().chain(terrain).chain(classes)
    }
}
