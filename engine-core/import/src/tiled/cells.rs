//! A tile layer's cells, in any of Tiled's encodings.

use super::node::{Node, tile_number};
use super::tile_sets::TileSets;
use backlot_document::{Cell, CellRect, Flips, Result, Tiles, limits};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};
use glam::{IVec2, UVec2, ivec2, uvec2};
use std::borrow::Cow;
use std::io::Read;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) fn decode_base64(text: &str) -> std::result::Result<Vec<u8>, String> {
    let packed: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    BASE64
        .decode(packed)
        .map_err(|error| format!("the base64 data is damaged ({error})"))
}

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

fn gids<'a>(layer: &Node, part: &'a Node, count: u64) -> std::result::Result<Cow<'a, [u32]>, String> {
    let text = part.text.trim();
    let encoding = if part.get("encoding").is_some() { part } else { layer }.word("encoding");
    let gids: Cow<[u32]> = match encoding.as_str() {
        _ if text.is_empty() && part.numbers.is_empty() => return Ok(Cow::Borrowed(&[])),
        _ if text.is_empty() => Cow::Borrowed(&part.numbers),
        "csv" => {
            let words = text
                .split(|letter: char| letter == ',' || letter.is_ascii_whitespace())
                .filter(|word| !word.is_empty());
            let parse = |word: &str| tile_number(word).ok_or_else(|| format!("\"{word}\" is no tile number"));
            words.map(parse).collect::<std::result::Result<_, _>>()?
        }
        "base64" | "" => {
            let bytes = decompress(
                decode_base64(text)?,
                &layer.word("compression"),
                count.saturating_mul(4),
            )?;
            bytes.as_chunks().0.iter().map(|gid| u32::from_le_bytes(*gid)).collect()
        }
        other => return Err(format!("the encoding \"{other}\" is none of Tiled's: csv or base64")),
    };
    match gids.len() as u64 {
        found if found < count => Err(format!("the data is cut off: it has {found} cells of {count}")),
        found if found > count => Err(format!(
            "the data has more than the {count} cells that its width and height give"
        )),
        _ => Ok(gids),
    }
}

/// Reads just past `expected`, so that a small file cannot fill the memory.
fn decompress(bytes: Vec<u8>, method: &str, expected: u64) -> std::result::Result<Vec<u8>, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("the {method} data is damaged or cut off ({error})");
    let reader: Box<dyn Read> = match method {
        "" | "none" => return Ok(bytes),
        // Tiled tells these two apart by their content.
        "gzip" | "zlib" if bytes.starts_with(&[0x1f, 0x8b]) => Box::new(GzDecoder::new(&bytes[..])),
        "gzip" | "zlib" => Box::new(ZlibDecoder::new(&bytes[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&bytes[..]).map_err(|error| damaged(&error))?),
        other => {
            return Err(format!(
                "the compression \"{other}\" is none of Tiled's: gzip, zlib or zstd"
            ));
        }
    };
    let mut plain = Vec::new();
    reader
        .take(expected.saturating_add(4))
        .read_to_end(&mut plain)
        .map_err(|error| damaged(&error))?;
    Ok(plain)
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
    fn cell(&mut self, gid: u32) -> std::result::Result<Cell, String> {
        match self.known.get(gid as usize) {
            Some(cell) if gid == 0 || !cell.is_empty() => Ok(*cell),
            _ => self.new_cell(gid),
        }
    }

    fn new_cell(&mut self, gid: u32) -> std::result::Result<Cell, String> {
        let Some((index, set, tile)) = self.sets.find(gid)? else {
            return Ok(Cell::EMPTY);
        };
        let slot = self.slots[index].or_else(|| self.tiles.slot_for(&set.path));
        self.slots[index] = slot;
        let cell = Cell::new(
            slot.ok_or("uses a 256th tile set; a layer can have 255")?,
            tile,
            Flips::from_bits(gid),
        );
        if gid < 1 << 16 {
            self.known.resize(self.known.len().max(gid as usize + 1), Cell::EMPTY);
            self.known[gid as usize] = cell;
        }
        Ok(cell)
    }
}
