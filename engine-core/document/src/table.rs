//! Data tables, from CSV as spreadsheets save it.

use crate::names::same;

/// A CSV file. Its first row names the columns, and its first column the rows.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Decides how a number such as 1,200 is read.
    has_decimal_commas: bool,
}

/// As Rust writes it, if `text` is a number with this decimal mark. The other mark, or a space, may part its thousands.
fn with_mark(text: &str, mark: char) -> Option<String> {
    let text = text.replace('\u{2212}', "-");
    let (whole, decimals) = text.split_at(text.find(mark).unwrap_or(text.len()));
    let groups = Vec::from_iter(whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}']));
    let first = groups[0].trim_start_matches(['-', '+']);
    let in_threes = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3 && group.bytes().all(|own| own.is_ascii_digit()));
    let plain = groups.concat() + &decimals.replacen(mark, ".", 1);
    ((groups.len() == 1 || in_threes) && plain.parse().is_ok_and(f64::is_finite)).then_some(plain)
}

/// With a decimal point, and with a decimal comma.
fn readings(text: &str) -> [Option<String>; 2] {
    ['.', ','].map(|mark| with_mark(text, mark))
}

impl Table {
    /// Fails with a line and a cause.
    pub(crate) fn parse(text: &str) -> Result<Self, (usize, String)> {
        let unquoted = text.split('"').step_by(2).collect::<String>();
        let head = unquoted.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let delimiter = [b'\t', b';', b','].into_iter().max_by_key(|mark| head.matches(char::from(*mark)).count());
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter.unwrap_or(b','))
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let (mut table, mut marks, mut in_doubt) = (Self::default(), [false; 2], None);
        // Excel names the separator on a line of its own.
        for record in reader.records().skip(usize::from(text.starts_with("sep="))) {
            let record =
                record.map_err(|error| (error.position().map_or(1, |at| at.line() as usize), error.to_string()))?;
            let line = record.position().map_or(1, |at| at.line() as usize);
            let mut cells = Vec::from_iter(record.iter().map(|cell| cell.trim().to_owned()));
            let (count, width) =
                (cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1), table.columns.len());
            if width > 0 && count > width {
                let advice = "the first row must name every column, and a cell with a separator in it needs quotes";
                return Err((line, format!("it has {count} cells, and the first row has {width}; {advice}")));
            }
            for cell in cells.iter().filter(|_| width > 0) {
                match readings(cell) {
                    [Some(_), None] => marks[0] = true,
                    [None, Some(_)] => marks[1] = true,
                    // Where commas part the cells, a point is a decimal point unless the table shows otherwise.
                    [point, comma] if point != comma && (delimiter != Some(b',') || cell.contains(',')) => {
                        in_doubt.get_or_insert((line, cell.clone()));
                    }
                    _ => {}
                }
            }
            cells.resize(count.max(width), String::new());
            match width {
                0 => table.columns = cells,
                _ => table.rows.extend((count > 0).then_some(cells)),
            }
        }
        if let Some((line, cell)) = in_doubt.filter(|_| marks[0] == marks[1]) {
            let whole = cell.replace(['.', ','], "");
            return Err((
                line,
                format!("{cell} can be read in two ways; write {whole} for a whole number, or {cell}0"),
            ));
        }
        table.has_decimal_commas = marks == [false, true];
        Ok(table)
    }

    /// Names are compared in any letter case.
    pub fn row(&self, name: &str) -> Option<&[String]> {
        self.rows.iter().find(|row| same(&row[0], name)).map(Vec::as_slice)
    }

    pub fn cell(&self, row: &str, column: &str) -> Option<&str> {
        Some(&self.row(row)?[self.columns.iter().position(|own| same(own, column))?])
    }

    /// One of its cells as `str::parse` takes numbers, if it is one.
    pub fn number(&self, cell: &str) -> Option<String> {
        let [point, comma] = readings(cell);
        if self.has_decimal_commas { comma.or(point) } else { point.or(comma) }
    }
}
