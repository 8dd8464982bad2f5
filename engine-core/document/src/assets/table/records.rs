//! Cuts CSV text into rows of cells, whichever separator it has.

use super::error::{TableError, TableFault};

/// Of those that fit a file equally well, the last is taken.
const SEPARATORS: [u8; 3] = [b'\t', b';', b','];
/// So many rows tell the separator.
const SAMPLE: usize = 50;

/// A row that has something in it.
pub(super) struct Record {
    pub line: usize,
    /// As many as were written, empty ones too.
    pub cells: Vec<String>,
    pub empty_rows_before: usize,
}

impl Record {
    pub(super) fn follows_a_gap(&self) -> bool {
        self.empty_rows_before > 0
    }
    /// Whether it has something in a column.
    pub(super) fn has(&self, column: usize) -> bool {
        self.cells.get(column).is_some_and(|cell| !cell.is_empty())
    }

    pub(super) fn used_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|column| self.has(*column))
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// The one that parts the most rows. The rows of a title have none, but nor does a comma part a header of semicolons.
fn separator_of(text: &str) -> u8 {
    SEPARATORS
        .into_iter()
        .max_by_key(|separator| Fit::of(text, *separator))
        .unwrap_or(b',')
}

/// How well a separator parts a text. Its fields count in their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    parted_rows: usize,
    /// The most parted rows that have one width.
    equal_rows: usize,
    first_width: usize,
}

impl Fit {
    fn of(text: &str, separator: u8) -> Option<Self> {
        let mut reader = reader(text, separator);
        let widths: Vec<usize> = reader
            .records()
            .flatten()
            .take(SAMPLE)
            .map(|record| record.len())
            .collect();
        let parted: Vec<usize> = widths.iter().copied().filter(|width| *width > 1).collect();
        let first_width = widths.first().copied().unwrap_or(0);
        // A table of one column has no separator, though a few of its cells may hold one.
        if first_width <= 1 && parted.len() * 2 < widths.len() {
            return None;
        }
        let rows_of = |width: &usize| parted.iter().filter(|other| *other == width).count();
        Some(Self {
            parted_rows: parted.len(),
            equal_rows: parted.iter().map(rows_of).max().unwrap_or(0),
            first_width,
        })
    }
}

/// The reader forgives a quote that is never closed, and takes the rows after it for one cell. `written` is a record's text.
fn check_quotes(written: &str, record: &csv::StringRecord, line: usize) -> Result<(), TableError> {
    let mut rest = written;
    for cell in record {
        let mut length = cell.len();
        if rest.starts_with('"') {
            // Spaces may follow the closing quote.
            let is_closed_after = |inner: &str| rest.starts_with(&format!("\"{}\"", inner.replace('"', "\"\"")));
            let mut ends = cell.trim_end_matches(' ').len()..=cell.len();
            if !ends.any(|end| is_closed_after(&cell[..end])) {
                let line = line + written[..written.len() - rest.len()].matches('\n').count();
                return Err(TableFault::OpenQuote.at(line));
            }
            length += 2 + cell.matches('"').count();
        }
        rest = rest.get(length + 1..).unwrap_or_default();
    }
    Ok(())
}

/// The rows that are not empty, and the separator.
pub(super) fn read(text: &str) -> Result<(Vec<Record>, u8), TableError> {
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    // Excel names the separator on a line of its own.
    let (text, separator, mut line) = match text.as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', named, b'\n', ..] => (&text[6..], *named, 2),
        _ => (&text[..], separator_of(&text), 1),
    };
    let mut reader = reader(text, separator);
    let mut record = csv::StringRecord::new();
    let mut records = Vec::new();
    let mut start = 0;
    let mut empty_rows = 0;
    while reader
        .read_record(&mut record)
        .map_err(|error| TableFault::Csv(error.to_string()).at(line))?
    {
        let end = reader.position().byte() as usize;
        let with_empty_lines = text.get(start..end).unwrap_or_default();
        let written = with_empty_lines.trim_start_matches('\n');
        let empty_lines = with_empty_lines.len() - written.len();
        line += empty_lines;
        empty_rows += empty_lines;
        check_quotes(written, &record, line)?;
        let cells: Vec<_> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        if cells.iter().all(String::is_empty) {
            empty_rows += 1;
        } else {
            records.push(Record {
                line,
                cells,
                empty_rows_before: std::mem::take(&mut empty_rows),
            });
        }
        line += written.matches('\n').count();
        start = end;
    }
    Ok((records, separator))
}
