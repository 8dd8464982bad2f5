//! Decides which cells of a table are numbers, and whether a mark in one parts its thousands or its decimals.

use super::error::{TableError, TableFault};
use super::records::Record;
use std::collections::HashMap;

/// As Rust writes it, if `text` is a number with this decimal mark. The other mark, or a space, may part its thousands.
fn with_mark(text: &str, mark: char) -> Option<String> {
    let text = text.replace('\u{2212}', "-");
    let (whole, decimals) = text.split_at(text.find(mark).unwrap_or(text.len()));
    let groups: Vec<_> = whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}']).collect();
    let first = groups[0].trim_start_matches(['-', '+']);
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let in_threes = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3 && is_digits(group));
    let plain = groups.concat() + &decimals.replacen(mark, ".", 1);
    // As a number, a code such as 007 or one of twenty digits would lose some of them.
    let is_code = matches!(first.as_bytes(), [b'0', b'0'..=b'9', ..])
        || (is_digits(plain.trim_start_matches(['-', '+'])) && plain.parse::<i64>().is_err());
    ((groups.len() == 1 || in_threes) && !is_code && plain.parse().is_ok_and(f64::is_finite)).then_some(plain)
}

/// What a cell can be, taken by itself.
#[derive(PartialEq)]
enum Reading {
    Text,
    /// Such as `12` or `1 200`.
    Plain(String),
    /// Only with a decimal point, such as `2.5` or `1,200,000`.
    Point(String),
    Comma(String),
    /// Such as `1.200`.
    Either {
        point: String,
        comma: String,
    },
}

impl Reading {
    fn of(cell: &str) -> Self {
        if !cell.bytes().any(|byte| byte.is_ascii_digit()) {
            return Self::Text;
        }
        match (with_mark(cell, '.'), with_mark(cell, ',')) {
            (None, None) => Self::Text,
            (Some(point), None) => Self::Point(point),
            (None, Some(comma)) => Self::Comma(comma),
            (Some(point), Some(comma)) if point == comma => Self::Plain(point),
            (Some(point), Some(comma)) => Self::Either { point, comma },
        }
    }
}

pub(super) fn is_number(cell: &str) -> bool {
    Reading::of(cell) != Reading::Text
}

/// What some cells show of how their numbers are written.
#[derive(Clone, Copy, Default)]
struct Signs {
    points: bool,
    /// Such as `1.200`.
    doubtful_points: bool,
    commas: bool,
    /// A decimal comma in a cell that is no list, as `1,2` may be.
    sure_commas: bool,
    /// Such as `1,2,3`.
    lists: bool,
}

impl Signs {
    fn note(&mut self, cell: &str, reading: &Reading) {
        match reading {
            Reading::Point(_) => self.points = true,
            Reading::Either { .. } => self.doubtful_points |= cell.contains('.'),
            Reading::Comma(plain) => {
                self.commas = true;
                self.sure_commas |= cell.contains('.') || plain.trim_start_matches('-').starts_with("0.");
            }
            Reading::Text => self.lists |= cell.contains(',') && cell.split(',').all(|item| is_number(item.trim())),
            Reading::Plain(_) => {}
        }
    }
}

/// For each cell with a comma or a mark in doubt, the number that it is, or `None` if it is text.
#[derive(Clone, Debug, Default)]
pub(super) struct Numbers(HashMap<String, Option<String>>);

impl Numbers {
    /// A cell's column decides, and where that shows nothing, the table. Fails on a cell that is still in doubt.
    pub(super) fn of(rows: &[Record], width: usize, separator: u8) -> Result<Self, TableError> {
        let is_parted_by_commas = separator == b',';
        let mut table = Signs::default();
        let mut columns = vec![Signs::default(); width];
        let mut open = Vec::new();
        for row in rows {
            for (column, cell) in row
                .cells
                .iter()
                .enumerate()
                .filter(|(_, cell)| cell.contains(['.', ',']))
            {
                let reading = Reading::of(cell);
                table.note(cell, &reading);
                columns[column].note(cell, &reading);
                if matches!(reading, Reading::Comma(_) | Reading::Either { .. }) {
                    open.push((row.line, column, cell, reading));
                }
            }
        }

        // Where commas part the cells, a point is a decimal point unless the table shows otherwise.
        table.points |= is_parted_by_commas && table.doubtful_points && !table.sure_commas;
        let mut numbers = HashMap::new();
        for (line, column, cell, reading) in open {
            let column = columns[column];

            let number = match reading {
                _ if column.lists && cell.contains(',') => None,
                // Among decimal points, 1,2 is a list.
                Reading::Comma(_) if is_parted_by_commas && table.points && !column.points && !column.sure_commas => {
                    None
                }
                Reading::Comma(number) => Some(number),
                Reading::Either { point, comma } => {
                    // Another column's 1,2 may be a list, so it counts only towards what the separator suggests as well.
                    let has_commas = table.sure_commas || (table.commas && !is_parted_by_commas && cell.contains(','));
                    let signs = match (column.points, column.commas) {
                        (false, false) => (table.points, has_commas),
                        (false, true) if is_parted_by_commas && !table.sure_commas => (cell.contains('.'), true),
                        signs => signs,
                    };
                    match signs {
                        (true, false) => Some(point),
                        (false, true) => Some(comma),
                        _ => return Err(TableFault::UnclearNumber { cell: cell.clone() }.at(line)),
                    }
                }
                Reading::Text | Reading::Plain(_) | Reading::Point(_) => continue,
            };
            if numbers
                .insert(cell.clone(), number.clone())
                .is_some_and(|other| other != number)
            {
                return Err(TableFault::InconsistentNumber { cell: cell.clone() }.at(line));
            }
        }
        Ok(Self(numbers))
    }

    pub(super) fn get(&self, cell: &str) -> Option<String> {
        if let Some(decided) = self.0.get(cell) {
            return decided.clone();
        }
        match Reading::of(cell) {
            Reading::Text => None,
            Reading::Plain(number) | Reading::Point(number) | Reading::Comma(number) => Some(number),
            Reading::Either { point, .. } => Some(point),
        }
    }
}
