//! Chunks as text: one string a row, such as `-*4 3.1 1:0.2x*6`.
//!
//! A word is `-` for an empty cell, or `[slot:]column.row[x][y][d][t]`; `*count` repeats it. Empty cells at the end of a
//! row, and empty rows at the end of a chunk, are left out.

use super::cell::{CHUNK, Cell, CellRect, Flips, TileId};
use super::chunk::Chunk;
use super::layer::Tiles;
use super::stacked::Stacked;
use crate::base::{AssetPath, ParseError, TilesError};
use glam::{IVec2, ivec2, uvec2};

pub(crate) fn place_text(at: IVec2) -> String {
    format!("{},{}", at.x, at.y)
}

/// The first cell of the chunk or region that `text` numbers.
pub(crate) fn parse_place(text: &str, side: i32) -> Result<IVec2, ParseError> {
    let number = |text: &str| text.trim().parse::<i32>().ok()?.checked_mul(side);
    if let Some((x, y)) = text.split_once(',')
        && let (Some(x), Some(y)) = (number(x), number(y))
        && CellRect::ALL.contains(ivec2(x, y))
    {
        return Ok(ivec2(x, y));
    }
    Err(ParseError::Place(text.to_owned()))
}

pub(super) fn write_chunk(chunk: &Chunk) -> Vec<String> {
    let mut rows: Vec<String> = chunk.rows().map(write_row).collect();
    rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
    rows
}

/// Several times faster than `write!`, which tells on a map of millions of cells.
fn push_number(text: &mut String, number: u32) {
    if number >= 10 {
        push_number(text, number / 10);
    }
    text.push(char::from(b'0' + (number % 10) as u8));
}

fn write_row(row: &[Cell]) -> String {
    let used = row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let mut text = String::with_capacity(used * 5);
    for run in row[..used].chunk_by(|a, b| a == b) {
        if !text.is_empty() {
            text.push(' ');
        }
        push_cell(&mut text, run[0]);
        if run.len() > 1 {
            text.push('*');
            push_number(&mut text, run.len() as u32);
        }
    }
    text
}

#[inline]
fn push_cell(text: &mut String, cell: Cell) {
    if cell.is_empty() {
        text.push('-');
        return;
    }
    if cell.slot() > 0 {
        push_number(text, cell.slot() as u32);
        text.push(':');
    }
    push_number(text, cell.tile().place().x);
    text.push('.');
    push_number(text, cell.tile().place().y);
    let flips = cell.flips();
    for (is_set, letter) in [
        (flips.x, 'x'),
        (flips.y, 'y'),
        (flips.diagonal, 'd'),
        (flips.hex_turn, 't'),
    ] {
        if is_set {
            text.push(letter);
        }
    }
}

pub(super) fn read_chunk(tiles: &mut Tiles, place: &str, rows: &[String]) -> Result<(), TilesError> {
    let origin = parse_place(place, CHUNK)?;
    if rows.len() > CHUNK as usize {
        return Err(TilesError::TooManyRows {
            chunk: place.into(),
            limit: CHUNK,
        });
    }
    for (row, text) in (1..).zip(rows) {
        let mut cells = [Cell::EMPTY; CHUNK as usize];
        let mut used = 0;
        for word in text.split_ascii_whitespace() {
            let Some((cell, count)) = read_word(word.as_bytes()) else {
                return Err(TilesError::NotATile {
                    chunk: place.into(),
                    row,
                    word: word.into(),
                });
            };
            if !cell.is_empty() && cell.slot() >= tiles.sets().len() {
                return Err(TilesError::UnlistedSet {
                    chunk: place.into(),
                    row,
                    word: word.into(),
                });
            }
            let Some(run) = cells.get_mut(used..used + count) else {
                return Err(TilesError::RowTooLong {
                    chunk: place.into(),
                    row,
                    limit: CHUNK,
                });
            };
            run.fill(cell);
            used += count;
        }
        tiles.set_row(origin + ivec2(0, row - 1), &cells[..used]);
    }
    Ok(())
}

/// A cell, and how often it is repeated.
fn read_word(word: &[u8]) -> Option<(Cell, usize)> {
    let mut rest = Unread(word);
    let cell = if rest.take(b'-') { Cell::EMPTY } else { rest.tile()? };
    let count = if rest.take(b'*') { rest.number()? } else { 1 };
    rest.0.is_empty().then_some((cell, count as usize))
}

/// What is left of a word.
struct Unread<'a>(&'a [u8]);

impl Unread<'_> {
    /// Returns whether this byte was next.
    fn take(&mut self, byte: u8) -> bool {
        let Some(rest) = self.0.strip_prefix(&[byte]) else {
            return false;
        };
        self.0 = rest;
        true
    }

    fn number(&mut self) -> Option<u32> {
        let length = self.0.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if !(1..=5).contains(&length) {
            return None;
        }
        let (digits, rest) = self.0.split_at(length);
        self.0 = rest;
        Some(digits.iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')))
    }

    fn tile(&mut self) -> Option<Cell> {
        let first = self.number()?;
        let (slot, column) = if self.take(b':') {
            (first, self.number()?)
        } else {
            (0, first)
        };
        if slot as usize >= Cell::SLOTS || !self.take(b'.') {
            return None;
        }
        let tile = TileId::new(uvec2(column, self.number()?))?;
        let flips = Flips {
            x: self.take(b'x'),
            y: self.take(b'y'),
            diagonal: self.take(b'd'),
            hex_turn: self.take(b't'),
        };
        Some(Cell::new(slot as u8, tile, flips))
    }
}

/// `column,row word depth right,down alpha`
pub(super) fn write_stacked(tile: &Stacked) -> String {
    let Stacked {
        at,
        cell,
        offset,
        alpha,
        depth,
    } = *tile;
    format!(
        "{} {} {depth} {} {alpha}",
        place_text(at),
        write_row(&[cell]),
        place_text(offset.as_ivec2())
    )
}

pub(super) fn read_stacked(text: &str, sets: usize) -> Result<Stacked, ParseError> {
    match parse_stacked(text) {
        Some(tile) if tile.cell.slot() < sets => Ok(tile),
        _ => Err(ParseError::StackedTile(text.to_owned())),
    }
}

fn parse_stacked(text: &str) -> Option<Stacked> {
    let words: Vec<&str> = text.split_ascii_whitespace().collect();
    let [at, word, depth, offset, alpha] = words[..] else {
        return None;
    };
    let (cell, 1) = read_word(word.as_bytes())? else {
        return None;
    };
    Some(Stacked {
        at: parse_place(at, 1).ok()?,
        cell,
        offset: parse_place(offset, 1).ok()?.try_into().ok()?,
        alpha: alpha.parse().ok()?,
        depth: depth.parse().ok()?,
    })
}

/// All that one cell shows, in a form that needs no slots: a word or a stacked tile, and the path of its tile set.
pub(crate) type Spot = Vec<(String, AssetPath)>;

impl Tiles {
    pub(crate) fn spot(&self, at: IVec2) -> Spot {
        let without_slot = |cell: Cell| Cell::new(0, cell.tile(), cell.flips());
        let mut spot = Spot::new();
        let cell = self.get(at);
        if let Some(set) = self.sets().get(cell.slot()) {
            spot.push((write_row(&[without_slot(cell)]), set.clone()));
        }
        for tile in self.stacked_at(at) {
            if let Some(set) = self.sets().get(tile.cell.slot()) {
                let cell = without_slot(tile.cell);
                spot.push((write_stacked(&Stacked { cell, ..*tile }), set.clone()));
            }
        }
        spot
    }

    /// Puts a tile of a spot in the grid, and leaves what is stacked there.
    pub(crate) fn paint_word(&mut self, at: IVec2, word: &str, set: &AssetPath) {
        if let Some(((cell, _), slot)) = read_word(word.as_bytes()).zip(self.slot_for(set)) {
            self.set(at, Cell::new(slot, cell.tile(), cell.flips()));
        }
    }

    /// What cannot be read is left out.
    pub(crate) fn set_spot(&mut self, at: IVec2, spot: &Spot) {
        if self.stacked_at(at).next().is_some() {
            self.unstack(CellRect::spanning(at, at), |cell| cell == at);
        }
        self.set(at, Cell::EMPTY);
        for (text, set) in spot {
            let Some(slot) = self.slot_for(set) else { continue };
            let here = |cell: Cell| {
                if cell.is_empty() {
                    cell
                } else {
                    Cell::new(slot, cell.tile(), cell.flips())
                }
            };
            match read_word(text.as_bytes()) {
                Some((cell, _)) => self.set(at, here(cell)),
                None => self.stack(read_stacked(text, 1).map(|tile| Stacked {
                    at,
                    cell: here(tile.cell),
                    ..tile
                })),
            }
        }
    }
}
