//! A table as a grid of cells, with a spare row and a spare column to type into.

use crate::context::{Cx, Page, Request};
use crate::theme::{self, colors};
use crate::widgets::{self, dim};
use backlot_document::{AssetPath, Blob, Cells, Document, TableError};
use backlot_model::edits::components::code;
use egui::{Align2, Rect, Role, Sense, Ui, vec2};

const NUMBERS: f32 = 44.0;
const SPACING: f32 = 2.0;
/// So many rows tell how wide a column is.
const SAMPLE: usize = 200;

pub struct TablePage {
    path: AssetPath,
    /// The file as it was last read.
    read: Option<(Blob, Result<Cells, TableError>)>,
    search: String,
}

/// What a row's or a column's menu does.
type Change = (&'static str, fn(&mut Vec<Vec<String>>, usize));

const OF_A_ROW: [Change; 4] = [
    ("Insert a row above", |rows, row| rows.insert(row, Vec::new())),
    ("Duplicate the row", |rows, row| rows.insert(row, rows[row].clone())),
    ("Move the row up", |rows, row| rows.swap(row, row.saturating_sub(1))),
    ("Delete the row", |rows, row| drop(rows.remove(row))),
];
const OF_A_COLUMN: [Change; 3] = [
    ("Insert a column before", |rows, column| {
        in_rows_with(rows, column, |cells| cells.insert(column, String::new()))
    }),
    ("Move the column left", |rows, column| {
        for cells in rows.iter_mut().filter(|cells| cells.len() >= column && column > 0) {
            cells.resize(cells.len().max(column + 1), String::new());
            cells.swap(column, column - 1);
        }
    }),
    ("Delete the column", |rows, column| {
        in_rows_with(rows, column, |cells| drop(cells.remove(column)))
    }),
];

fn in_rows_with(rows: &mut [Vec<String>], column: usize, change: impl Fn(&mut Vec<String>)) {
    for cells in rows.iter_mut().filter(|cells| cells.len() > column) {
        change(cells);
    }
}

/// As spreadsheets name them: A to Z, then AA.
fn letters_of(column: usize) -> String {
    let before = if column >= 26 {
        letters_of(column / 26 - 1)
    } else {
        String::new()
    };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

fn width_of(cells: &Cells, column: usize) -> f32 {
    let lengths = (0..cells.rows.len().min(SAMPLE)).map(|row| cells.get(row, column).chars().count());
    // In steps, so that it does not move with each letter that is typed.
    ((lengths.max().unwrap_or(0).div_ceil(10) * 70) as f32 + 20.0).clamp(90.0, 440.0)
}

/// The number of a row or the letter of a column, with its menu. Returns what is picked there.
fn handle(ui: &mut Ui, rect: Rect, name: &str, text: &str, changes: &[Change]) -> Option<Change> {
    let response = ui.interact(rect, egui::Id::unique(("handle", name)), Sense::CLICK);
    widgets::row_background(ui, rect, false, response.hovered() && !changes.is_empty());
    widgets::paint_text(
        ui,
        rect,
        Align2::CENTER_CENTER,
        text,
        theme::font(theme::SMALL),
        colors(ui).dim,
    );
    let response = widgets::named(response, Role::Button, name);
    let menu = |ui: &mut Ui| {
        let is_picked = |(label, _): &&Change| widgets::menu_item(ui, label, "", None, true).clicked();
        changes.iter().filter(is_picked).last().copied()
    };
    changes.first()?;
    egui::Popup::menu(&response).show(menu)?.inner
}

/// The cells as they have become, with the name of the edit and whether that is over.
type Edited = (Cells, &'static str, bool);

fn grid(ui: &mut Ui, cells: &Cells, rows: &[usize]) -> Option<Edited> {
    let widths: Vec<f32> = (0..=cells.width()).map(|column| width_of(cells, column)).collect();
    let line = |ui: &mut Ui| {
        let whole = NUMBERS + widths.iter().map(|width| width + SPACING).sum::<f32>();
        let (_, rect) = ui.allocate_space(vec2(whole, theme::ROW));
        let mut left = rect.left() + NUMBERS;
        let place = |width: &f32| {
            left += width + SPACING;
            Rect::from_x_y_ranges(left - width..=left, rect.y_range())
        };
        (
            rect.with_max_x(rect.left() + NUMBERS),
            widths.iter().map(place).collect::<Vec<_>>(),
        )
    };
    let changed = |(label, change): Change, index: usize| {
        let mut new = cells.clone();
        change(&mut new.rows, index);
        (new, label, true)
    };
    let mut edited = None;
    ui.spacing_mut().item_spacing.y = SPACING;
    for (column, rect) in line(ui).1.into_iter().enumerate() {
        let changes: &[Change] = if column < cells.width() { &OF_A_COLUMN } else { &[] };
        let letters = letters_of(column);
        let picked = handle(ui, rect, &format!("Column {letters}"), &letters, changes);
        edited = edited.or(picked.map(|change| changed(change, column)));
    }
    egui::ScrollArea::vertical()
        .auto_shrink([true, false])
        .show_rows(ui, theme::ROW, rows.len(), |ui, shown| {
            for row in rows[shown].iter().copied() {
                let (number, places) = line(ui);
                let changes: &[Change] = if row < cells.rows.len() { &OF_A_ROW } else { &[] };
                if let Some(change) = handle(ui, number, &format!("Row {}", row + 1), &(row + 1).to_string(), changes) {
                    edited = Some(changed(change, row));
                }
                for (column, rect) in places.into_iter().enumerate() {
                    let name = format!("Cell {}{}", letters_of(column), row + 1);
                    if let Some(text) = widgets::cell(ui, rect, cells.get(row, column), &name, "") {
                        let mut new = cells.clone();
                        new.set(row, column, text);
                        edited = Some((new, "Edit a cell", false));
                    }
                }
            }
        });
    edited
}

impl TablePage {
    pub fn new(path: &AssetPath) -> Self {
        Self {
            path: path.clone(),
            read: None,
            search: String::new(),
        }
    }

    fn bar(&mut self, ui: &mut Ui, cx: &mut Cx, file: &Blob) {
        ui.horizontal(|ui| {
            ui.allocate_ui(vec2(220.0, theme::ROW), |ui| {
                widgets::search(ui, &mut self.search, "Search the table")
            });
            if ui.button("Edit as text").clicked() {
                cx.close_page();
                cx.requests.push(Request::Code(self.path.clone(), None));
            }
        });
        match file.table() {
            Ok(_) => dim(
                ui,
                "The header names the columns, and the first column the rows. Click a letter or a number for its menu.",
            ),
            Err(error) => ui.colored_label(colors(ui).error, format!("Line {}: {error}", error.line)),
        };
    }
}

impl Page for TablePage {
    fn title(&self, document: &Document) -> Option<String> {
        document.blob(&self.path).map(|_| self.path.file_name().into())
    }

    fn help(&self) -> &'static str {
        "saves-and-tables.md#tables"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(file) = cx.editor.document().blob(&self.path) else {
            return;
        };
        widgets::padded(ui, |ui| {
            self.bar(ui, cx, file);
            self.read.take_if(|(known, _)| known != file);
            let (_, read) = self
                .read
                .get_or_insert_with(|| (file.clone(), Cells::read(file.text())));
            // Writing it again would lose the letters that could not be read.
            let (Ok(cells), None) = (read, file.encoding_error()) else {
                return;
            };
            let wanted = self.search.to_lowercase();
            let is_found = |row: &usize| {
                let has_it = |found: &Vec<String>| found.iter().any(|cell| cell.to_lowercase().contains(&wanted));
                wanted.is_empty() || *row == 0 || cells.rows.get(*row).is_none_or(has_it)
            };
            let rows: Vec<usize> = (0..=cells.rows.len()).filter(is_found).collect();
            let area = egui::ScrollArea::horizontal().auto_shrink(false);
            if let Some((new, label, is_over)) =
                area.show(ui, |ui| ui.vertical(|ui| grid(ui, cells, &rows)).inner).inner
            {
                let path = self.path.clone();
                cx.edit(move |editor| code::preview_text(editor, &path, &new.to_text()));
                cx.editing(ui, label);
                if is_over {
                    cx.finish_editing();
                }
            }
        });
    }
}
