//! Chunks as text: one string a row, such as `-*4 3.1 1:0.2x*6`.
//!
//! A word is `-` for an empty cell, or `[slot:]column.row[x][y][d][t]`; `*count` repeats it. Empty cells at the end of a
//! row, and empty rows at the end of a chunk, are left out.

use crate::{CHUNK, Cell, CellRect, Chunk, Flips, Stacked, TileId, Tiles};
use glam::{IVec2, ivec2, uvec2};

pub(crate) fn place_text(at: IVec2) -> String {
    format!("{},{}", at.x, at.y)
}

/// The first cell of the chunk or region that `text` numbers.
pub(crate) fn parse_place(text: &str, side: i32) -> Result<IVec2, String> {
    let number = |text: &str| text.trim().parse::<i32>().ok()?.checked_mul(side);
    let place = text
        .split_once(',')
        .and_then(|(x, y)| Some(ivec2(number(x)?, number(y)?)));
    place
        .filter(|at| CellRect::ALL.contains(*at))
        .ok_or_else(|| format!("\"{text}\" is not a place such as 0,-1"))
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
        let cell = run[0];
        if cell.is_empty() {
            text.push('-');
        } else {
            if cell.slot() > 0 {
                push_number(&mut text, cell.slot() as u32);
                text.push(':');
            }
            push_number(&mut text, cell.tile().place().x);
            text.push('.');
            push_number(&mut text, cell.tile().place().y);
            let Flips {
                x,
                y,
                diagonal,
                hex_turn,
            } = cell.flips();
            text.extend(
                [(x, 'x'), (y, 'y'), (diagonal, 'd'), (hex_turn, 't')]
                    .into_iter()
                    .filter(|flip| flip.0)
                    .map(|flip| flip.1),
            );
        }
        if run.len() > 1 {
            text.push('*');
            push_number(&mut text, run.len() as u32);
        }
    }
    text
}

pub(super) fn read_chunk(tiles: &mut Tiles, place: &str, rows: &[String]) -> Result<(), String> {
    let origin = parse_place(place, CHUNK)?;
    if rows.len() > CHUNK as usize {
        return Err(format!("chunk {place} has more than {CHUNK} rows"));
    }
    for (y, row) in (0..).zip(rows) {
        let fail = |cause: String| format!("chunk {place}, row {}: {cause}", y + 1);
        let (mut cells, mut used) = ([Cell::EMPTY; CHUNK as usize], 0);
        for word in row.split_ascii_whitespace() {
            let (cell, count) = read_word(word.as_bytes()).ok_or_else(|| fail(format!("\"{word}\" is not a tile")))?;
            if !cell.is_empty() && cell.slot() >= tiles.sets().len() {
                return Err(fail(format!(
                    "\"{word}\" names a tile set that the layer does not list"
                )));
            }
            cells
                .get_mut(used..used + count)
                .ok_or_else(|| fail(format!("more than {CHUNK} cells")))?
                .fill(cell);
            used += count;
        }
        tiles.set_row(origin + ivec2(0, y), &cells[..used]);
    }
    Ok(())
}

fn read_word(mut word: &[u8]) -> Option<(Cell, usize)> {
    fn take(word: &mut &[u8], byte: u8) -> bool {
        word.strip_prefix(&[byte]).map(|rest| *word = rest).is_some()
    }
    fn number(word: &mut &[u8]) -> Option<u32> {
        let (digits, rest) = word.split_at(word.iter().take_while(|byte| byte.is_ascii_digit()).count());
        *word = rest;
        (1..=5)
            .contains(&digits.len())
            .then(|| digits.iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')))
    }
    let word = &mut word;
    let cell = if take(word, b'-') {
        Cell::EMPTY
    } else {
        let first = number(word)?;
        let (slot, column) = if take(word, b':') {
            (first, number(word)?)
        } else {
            (0, first)
        };
        let row = take(word, b'.').then(|| number(word))??;
        let flips = Flips {
            x: take(word, b'x'),
            y: take(word, b'y'),
            diagonal: take(word, b'd'),
            hex_turn: take(word, b't'),
        };
        let slot = u8::try_from(slot)
            .ok()
            .filter(|slot| usize::from(*slot) < Cell::SLOTS)?;
        Cell::new(slot, TileId::new(uvec2(column, row))?, flips)
    };
    let count = if take(word, b'*') { number(word)? } else { 1 };
    word.is_empty().then_some((cell, count as usize))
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

pub(super) fn read_stacked(text: &str, sets: usize) -> Result<Stacked, String> {
    let read = || {
        let [at, word, depth, offset, alpha] = text.split_ascii_whitespace().collect::<Vec<_>>().try_into().ok()?;
        Some(Stacked {
            at: parse_place(at, 1).ok()?,
            cell: read_word(word.as_bytes())
                .filter(|(cell, count)| cell.slot() < sets && *count == 1)?
                .0,
            offset: parse_place(offset, 1).ok()?.try_into().ok()?,
            alpha: alpha.parse().ok()?,
            depth: depth.parse().ok()?,
        })
    };
    read().ok_or_else(|| format!("\"{text}\" is not a stacked tile"))
}

/// All that one cell shows, in a form that needs no slots: a word or a stacked tile, and the path of its tile set.
pub(crate) type Spot = Vec<(String, crate::AssetPath)>;

impl Tiles {
    pub(crate) fn spot(&self, at: IVec2) -> Spot {
        let split = |cell: Cell| {
            Some((
                Cell::new(0, cell.tile(), cell.flips()),
                self.sets().get(cell.slot())?.clone(),
            ))
        };
        let stacked =
            |tile: &Stacked| split(tile.cell).map(|(cell, set)| (write_stacked(&Stacked { cell, ..*tile }), set));
        let in_grid = split(self.get(at)).map(|(cell, set)| (write_row(&[cell]), set));
        in_grid
            .into_iter()
            .chain(self.stacked_at(at).filter_map(stacked))
            .collect()
    }

    /// Puts a tile of a spot in the grid, and leaves what is stacked there.
    pub(crate) fn paint_word(&mut self, at: IVec2, word: &str, set: &crate::AssetPath) {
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
