//! A table: its columns, its rows, and the cell that two names lead to.

use super::error::{TableError, TableFault};
use super::numbers::Numbers;
use super::records::Record;
use super::{header, records};
use crate::base::names;
use std::collections::HashSet;

/// A CSV file. Its header names the columns, and its first column the rows.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    numbers: Numbers,
    /// Why the header may be a title. A list of keys and values can look just the same, so that is no fault.
    pub doubt: Option<TableError>,
}

/// Where a name is among some. One in another letter case does, unless it is there as it was asked for.
fn position<'a>(names: impl Iterator<Item = &'a String> + Clone, wanted: &str) -> Option<usize> {
    names
        .clone()
        .position(|name| name == wanted)
        .or_else(|| names.into_iter().position(|name| names::same(name, wanted)))
}

impl Table {
    pub(crate) fn parse(text: &str) -> Result<Self, TableError> {
        let (mut rows, separator) = records::read(text)?;
        if rows.is_empty() {
            return Ok(Self::default());
        }
        rows.drain(..header::find(&rows)?);
        let doubt = header::has_a_rival(&rows).then(|| {
            let other_line = rows[1].line;
            TableFault::MayBeTitle { other_line }.at(rows[0].line)
        });
        // The empty columns to the left of the table.
        let margin = rows
            .iter()
            .filter_map(|row| row.used_columns().next())
            .min()
            .unwrap_or(0);
        let width = |row: &Record| row.used_columns().last().map_or(0, |last| last + 1 - margin);
        let columns = width(&rows[0]);
        for row in &mut rows {
            let cells = width(row);
            if cells > columns {
                return Err(TableFault::TooManyCells { cells, columns }.at(row.line));
            }
            row.cells.drain(..margin);
            row.cells.resize(columns, String::new());
        }
        let header = rows.remove(0);
        let mut seen = HashSet::new();
        for name in &header.cells {
            if !name.is_empty() && !seen.insert(name) {
                return Err(TableFault::DuplicateColumn(name.clone()).at(header.line));
            }
        }
        let numbers = Numbers::of(&rows, columns, separator)?;
        Ok(Self {
            columns: header.cells,
            rows: rows.into_iter().map(|row| row.cells).collect(),
            numbers,
            doubt,
        })
    }

    /// Names are compared in any letter case.
    pub fn row(&self, name: &str) -> Option<&[String]> {
        Some(&self.rows[self.row_index(name)?])
    }

    pub fn row_index(&self, name: &str) -> Option<usize> {
        position(self.rows.iter().map(|row| &row[0]), name)
    }

    pub fn cell(&self, row: &str, column: &str) -> Option<&str> {
        Some(&self.row(row)?[position(self.columns.iter(), column)?])
    }

    /// One of its cells as `str::parse` takes numbers, if it is one.
    pub fn number(&self, cell: &str) -> Option<String> {
        self.numbers.get(cell)
    }
}
