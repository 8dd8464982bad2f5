//! A tile layer's cells, in any of Tiled's encodings.

use super::encoding::gids;
use super::syntax::Node;
use super::tile_sets::{TileError, TileSets};
use backlot_document::{Cell, CellRect, Flips, Result, Tiles, limits};
use glam::{IVec2, UVec2, ivec2, uvec2};

/// `map_size` stands in for a layer that does not give its own.
pub(super) fn read(layer: &Node, map_size: UVec2, sets: &TileSets) -> Result<Tiles> {
    let mut writer = Writer {
        tiles: Tiles::default(),
        sets,
        slots: vec![None; sets.len()],
        known: Vec::new(),
    };
    let chunks: Vec<&Node> = layer.all("chunk").collect();
    let mut cells_so_far = 0;
    for part in if chunks.is_empty() { vec![layer] } else { chunks } {
        let size = uvec2(part.count("width", map_size.x)?, part.count("height", map_size.y)?);
        let origin = if part.tag == "chunk" {
            part.pair("x", "y", 0.0)?.as_ivec2()
        } else {
            IVec2::ZERO
        };
        if !CellRect::ALL.contains(origin) || !CellRect::ALL.contains(origin.saturating_add_unsigned(size)) {
            return Err(layer.error("the cells lie further out than a layer can reach"));
        }
        cells_so_far += size.as_u64vec2().element_product().max(1024);
        if cells_so_far > limits::CELLS {
            return Err(layer.error(format!("it has more than the limit of {} cells", limits::CELLS)));
        }
        let gids = gids(layer, part, size.as_u64vec2().element_product()).map_err(|cause| layer.error(cause))?;
        let mut cells = Vec::new();
        for (y, row) in (0..).zip(gids.chunks(size.x.max(1) as usize)) {
            cells.clear();
            for (x, gid) in (0..).zip(row) {
                let at = |cause| layer.error(format!("the cell at {}, {} {cause}", origin.x + x, origin.y + y));
                cells.push(writer.cell(*gid).map_err(at)?);
            }
            writer.tiles.set_row(origin + ivec2(0, y), &cells);
        }
    }
    Ok(writer.tiles)
}

struct Writer<'a> {
    tiles: Tiles,
    sets: &'a TileSets,
    /// For each of the map's tile sets, its slot in this layer once it is used.
    slots: Vec<Option<u8>>,
    /// The cells for the low, unflipped numbers seen so far, which are nearly all of any map.
    known: Vec<Cell>,
}

impl Writer<'_> {
    #[inline]
    fn cell(&mut self, gid: u32) -> std::result::Result<Cell, TileError> {
        match self.known.get(gid as usize) {
            Some(cell) if gid == 0 || !cell.is_empty() => Ok(*cell),
            _ => self.new_cell(gid),
        }
    }

    fn new_cell(&mut self, gid: u32) -> std::result::Result<Cell, TileError> {
        let Some(found) = self.sets.find(gid)? else {
            return Ok(Cell::EMPTY);
        };
        let slot = self.slots[found.set_index].or_else(|| self.tiles.slot_for(&found.set.path));
        self.slots[found.set_index] = slot;
        let cell = Cell::new(slot.ok_or(TileError::TooManySets)?, found.tile, Flips::from_bits(gid));
        if gid < 1 << 16 {
            self.known.resize(self.known.len().max(gid as usize + 1), Cell::EMPTY);
            self.known[gid as usize] = cell;
        }
        Ok(cell)
    }
}
