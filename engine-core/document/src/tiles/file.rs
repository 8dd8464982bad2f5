//! A layer's `tiles` in its scene's file, and the file of one of its regions.

use super::cell::{CHUNK, Cell, CellRect};
use super::chunk::{Chunk, Region};
use super::layer::Tiles;
use super::text::{place_text, read_chunk, read_stacked, write_chunk, write_stacked};
use crate::base::{AssetPath, TilesError, json, limits};
use glam::IVec2;
use schemars::{JsonSchema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) const MOST_CHUNKS: usize = (limits::CELLS / (CHUNK * CHUNK) as u64) as usize;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Tiles")]
pub(crate) struct TilesFile {
    sets: Vec<AssetPath>,
    pub chunks: BTreeMap<String, Vec<String>>,
    pub regions: Vec<String>,
    pub stacked: Vec<String>,
    /// From a merge until the next save: the cells that both sides moved from the scene's file into regions.
    pub moved: Option<Box<TilesFile>>,
    /// From a merge until the next save: the cells of a new region that only ours had, and those that only theirs had.
    pub one_sided: Vec<TilesFile>,
    /// In a region's file from format 1: its layer has been deleted. Only merges look at it.
    #[serde(rename = "deleted")]
    _deleted: bool,
}

impl TilesFile {
    /// All but the regions.
    pub(crate) fn read(&self) -> Result<Tiles, TilesError> {
        if self.sets.len() > Cell::SLOTS {
            return Err(TilesError::TooManySets { limit: Cell::SLOTS });
        }
        if self.chunks.len() > MOST_CHUNKS {
            return Err(TilesError::TooManyCells);
        }
        let mut tiles = Tiles::with_sets(self.sets.clone());
        for (place, rows) in &self.chunks {
            read_chunk(&mut tiles, place, rows)?;
        }
        let stacked = self.stacked.iter().map(|text| read_stacked(text, self.sets.len()));
        tiles.stack(stacked.collect::<Result<Vec<_>, _>>()?);
        Ok(tiles)
    }
}

/// With all its cells, as a saved stamp is written.
impl Serialize for Tiles {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_tiles(self, Vec::new(), |_| true).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tiles {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        TilesFile::deserialize(deserializer)?
            .read()
            .map_err(serde::de::Error::custom)
    }
}

impl JsonSchema for Tiles {
    fn schema_name() -> Cow<'static, str> {
        TilesFile::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> schemars::Schema {
        TilesFile::json_schema(generator)
    }
}

/// It lists the `regions` that have files of their own, and holds the chunks whose first cell `is_inline`.
pub(crate) fn write_tiles(tiles: &Tiles, regions: Vec<String>, is_inline: impl Fn(IVec2) -> bool) -> Value {
    let mut file = json!({ "sets": tiles.sets() });
    file["chunks"] = write_chunks(tiles.chunks().filter(|(at, _)| is_inline(*at)));
    file["regions"] = regions.into();
    file["stacked"] = tiles.stacked(CellRect::ALL).map(write_stacked).collect();
    json::without(file, &json!({ "sets": [], "chunks": {}, "regions": [], "stacked": [] }))
}

fn write_chunks<'a>(chunks: impl Iterator<Item = (IVec2, &'a Arc<Chunk>)>) -> Value {
    chunks
        .map(|(origin, chunk)| (place_text(origin / CHUNK), write_chunk(chunk)))
        .collect()
}

/// It names its own tile sets, so that it can be merged without its scene.
pub(crate) fn write_region(origin: IVec2, region: Option<&Region>, sets: &[AssetPath]) -> Value {
    let chunks = || region.into_iter().flat_map(Region::chunks);
    let mut used_sets = 1;
    if sets.len() > 1 {
        // A cell's key begins with its slot plus one.
        let highest = chunks()
            .filter_map(|(_, chunk)| chunk.rows().flatten().map(|cell| cell.key()).max())
            .max();
        used_sets = highest.unwrap_or(0) as usize >> 20;
    }
    let chunks = write_chunks(chunks().map(|(at, chunk)| (origin + at, chunk)));
    json!({ "sets": sets[..used_sets.min(sets.len())], "chunks": chunks })
}
