//! A layer's `tiles` in its scene's file, and the file of one of its regions.

use super::json::without;
use super::regions::LayerLayout;
use super::tile_text::{place_text, read_chunk, read_stacked, write_chunk, write_stacked};
use crate::{AssetPath, CHUNK, Cell, CellRect, Chunk, Region, Tiles, limits};
use glam::IVec2;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) const MOST_CHUNKS: usize = (limits::CELLS / (CHUNK * CHUNK) as u64) as usize;

pub(super) fn too_many_cells() -> String {
    format!("it has more than the limit of {} cells", limits::CELLS)
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Tiles")]
pub(super) struct TilesFile {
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
    pub(super) fn read(&self) -> Result<Tiles, String> {
        if self.sets.len() > Cell::SLOTS {
            return Err(format!("it lists more than the limit of {} tile sets", Cell::SLOTS));
        }
        if self.chunks.len() > MOST_CHUNKS {
            return Err(too_many_cells());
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
impl serde::Serialize for Tiles {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_tiles(self, None).serialize(serializer)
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
    fn schema_name() -> std::borrow::Cow<'static, str> {
        TilesFile::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        TilesFile::json_schema(generator)
    }
}

/// Without a layout, it holds all the cells.
pub(super) fn write_tiles(tiles: &Tiles, layout: Option<&LayerLayout>) -> Value {
    let is_inline = |at: &IVec2| layout.is_none_or(|layout| !layout.has_file_for(*at));
    let listings = layout.into_iter().flat_map(LayerLayout::listings);
    let mut file = json!({ "sets": tiles.sets() });
    file["chunks"] = write_chunks(tiles.chunks().filter(|(at, _)| is_inline(at)));
    file["regions"] = listings.map(|listing| listing.to_string()).collect();
    file["stacked"] = tiles.stacked(CellRect::ALL).map(write_stacked).collect();
    without(file, &json!({ "sets": [], "chunks": {}, "regions": [], "stacked": [] }))
}

fn write_chunks<'a>(chunks: impl Iterator<Item = (IVec2, &'a Arc<Chunk>)>) -> Value {
    chunks
        .map(|(origin, chunk)| (place_text(origin / CHUNK), write_chunk(chunk)))
        .collect()
}

/// It names its own tile sets, so that it can be merged without its scene.
pub(super) fn write_region(origin: IVec2, region: Option<&Region>, sets: &[AssetPath]) -> Value {
    let chunks = || region.into_iter().flat_map(Region::chunks);
    let used = if sets.len() > 1 {
        let highest = chunks()
            .filter_map(|(_, chunk)| chunk.rows().flatten().map(|cell| cell.key()).max())
            .max();
        highest.unwrap_or(0) as usize >> 20
    } else {
        1
    };
    let chunks = write_chunks(chunks().map(|(at, chunk)| (origin + at, chunk)));
    json!({ "sets": sets[..used.min(sets.len())], "chunks": chunks })
}
