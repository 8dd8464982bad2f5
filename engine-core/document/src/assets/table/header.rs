//! Finds the row that names a table's columns. A spreadsheet may have a title above it.

use super::error::{TableError, TableFault};
use super::numbers::is_number;
use super::records::Record;
use std::collections::BTreeSet;

/// A title has at most so many rows.
const TITLE_ROWS: usize = 10;

/// The columns that are used below the first of some rows, and that it does not name. The first column needs no name.
fn unnamed(rows: &[Record]) -> Vec<usize> {
    let used: BTreeSet<usize> = rows.iter().flat_map(Record::used_columns).collect();
    used.into_iter()
        .skip(1)
        .filter(|column| !rows[0].has(*column))
        .collect()
}

/// Whether the first of some rows has a different word for each of their columns.
fn could_be_header(rows: &[Record]) -> bool {
    let mut seen = BTreeSet::new();
    let mut names = rows[0].cells.iter().filter(|cell| !cell.is_empty());
    rows.len() > 1 && names.all(|name| !is_number(name) && seen.insert(name)) && unnamed(rows).is_empty()
}

/// Whether it stands over a column of numbers.
fn heads_numbers(rows: &[Record]) -> bool {
    rows[0].used_columns().any(|column| {
        let mut cells = rows[1..]
            .iter()
            .filter(|row| row.has(column))
            .map(|row| &row.cells[column])
            .peekable();
        cells.peek().is_some() && cells.all(|cell| is_number(cell))
    })
}

/// Whether most of the rows use columns that a row above them leaves empty.
fn is_narrower(title: &Record, rows: &[Record]) -> bool {
    let wider = rows
        .iter()
        .filter(|row| row.used_columns().skip(1).any(|column| !title.has(column)));
    wider.count() * 2 > rows.len()
}

/// Whether the second of some rows would make a good header, which leaves the first a title as wide as the table.
pub(super) fn has_a_rival(rows: &[Record]) -> bool {
    rows.len() > 2 && could_be_header(&rows[1..]) && heads_numbers(&rows[1..])
}

/// Whether it has the same words in every cell, as some programs write cells that are merged.
fn repeats_itself(row: &Record) -> bool {
    let texts: BTreeSet<&String> = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
    texts.len() == 1 && row.used_columns().count() > 1
}

/// The index of the header among some rows, of which there is at least one.
pub(super) fn find(rows: &[Record]) -> Result<usize, TableError> {
    let in_doubt = |index: usize| {
        let other_line = rows[index].line;
        Err(TableFault::UnclearHeader { other_line }.at(rows[0].line))
    };
    if unnamed(rows).is_empty() {
        if repeats_itself(&rows[0]) && could_be_header(&rows[1..]) {
            return Ok(1);
        }
        return if has_a_rival(rows) && rows[1].follows_a_gap() && !rows[2].follows_a_gap() {
            in_doubt(1)
        } else {
            Ok(0)
        };
    }
    let below_title = (1..rows.len().min(TITLE_ROWS + 1)).find(|index| unnamed(&rows[*index..]).is_empty());
    let Some(index) = below_title else { return Ok(0) };
    let (title, table) = rows.split_at(index);
    if !could_be_header(table) || !title.iter().all(|row| is_narrower(row, &table[1..])) {
        return Ok(0);
    }
    // A spreadsheet fills a title's row with empty cells.
    let is_lone_cell =
        |row: &Record| row.used_columns().count() == 1 && row.cells.len().max(table[0].cells.len() - 1) > 1;
    if table[0].follows_a_gap() || heads_numbers(table) || title.iter().all(is_lone_cell) {
        Ok(index)
    } else {
        in_doubt(index)
    }
}
