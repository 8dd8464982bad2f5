//! All the cells of a CSV file as a spreadsheet shows them, with any title and empty rows, to change and write again.

use super::error::TableError;
use super::records;

#[derive(Clone, Debug, PartialEq)]
pub struct Cells {
    /// Each is as long as it was written.
    pub rows: Vec<Vec<String>>,
    separator: u8,
    /// A byte order mark, and a line that names the separator, if the file has those.
    preamble: String,
    has_crlf: bool,
}

impl Cells {
    /// For a file that spreadsheets take as UTF-8.
    pub fn for_spreadsheet(rows: Vec<Vec<String>>) -> Self {
        Self {
            rows,
            separator: b',',
            preamble: '\u{feff}'.into(),
            has_crlf: true,
        }
    }

    pub fn read(text: &str) -> Result<Self, TableError> {
        let (records, separator) = records::read(text)?;
        let mut rows = Vec::new();
        for record in records {
            rows.resize(rows.len() + record.empty_rows_before, Vec::new());
            rows.push(record.cells);
        }
        let body = text.trim_start_matches('\u{feff}');
        let first_line = body.split_inclusive('\n').next().unwrap_or_default();
        let names_separator =
            first_line.trim_end_matches(['\r', '\n']).len() == 5 && first_line.to_ascii_lowercase().starts_with("sep=");
        let length = text.len() - body.len() + if names_separator { first_line.len() } else { 0 };
        Ok(Self {
            rows,
            separator,
            preamble: text[..length].into(),
            has_crlf: text.contains("\r\n"),
        })
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub fn get(&self, row: usize, column: usize) -> &str {
        let cell = self.rows.get(row).and_then(|cells| cells.get(column));
        cell.map_or("", String::as_str)
    }

    /// The sheet grows to reach it.
    pub fn set(&mut self, row: usize, column: usize, text: String) {
        self.rows.resize(self.rows.len().max(row + 1), Vec::new());
        let cells = &mut self.rows[row];
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    }

    pub fn to_text(&self) -> String {
        let mut text = self.preamble.clone();
        for row in &self.rows {
            if row.iter().any(|cell| !cell.is_empty()) {
                text += &self.line_of(row);
            }
            text += if self.has_crlf { "\r\n" } else { "\n" };
        }
        text
    }

    fn line_of(&self, row: &[String]) -> String {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.separator)
            .from_writer(Vec::new());
        writer.write_record(row).expect("memory takes any bytes");
        let mut bytes = writer.into_inner().expect("memory takes any bytes");
        bytes.pop();
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::Cells;

    #[test]
    fn an_edit_keeps_the_rest_of_the_file_as_it_was() {
        let text = "\u{feff}sep=;\r\nPrices\r\n\r\n\r\nname;price\r\n\"a;b\";1,5\r\n";
        let mut cells = Cells::read(text).unwrap();
        assert_eq!(cells.to_text(), text);
        cells.set(5, 1, "say \"hi\"".into());
        assert_eq!(cells.to_text(), format!("{text};\"say \"\"hi\"\"\"\r\n"));
    }
}
