//! Rows of settings that both pages and dialogs show.

use super::fields::{number, vector};
use super::form::{FormCx, edit_struct};
use super::row;
use backlot_document::{Document, Form, Grid, Settings};
use egui::Ui;
use std::sync::LazyLock;

/// Rows for a grid's size, margin and spacing. Returns whether one was edited.
pub fn grid_rows(ui: &mut Ui, grid: &mut Grid, size_label: &str) -> bool {
    let before = *grid;
    let Grid { size, margin, spacing } = grid;
    row(ui, size_label, "Width and height in pixels.", |ui| {
        vector(
            ui,
            [&mut size.x, &mut size.y].map(|side| number(side, size_label, 1.0..=8192.0, 0.2)),
        )
    });
    for (value, label, tip) in [
        (margin, "Margin", "Pixels between the image's edge and the first cell."),
        (spacing, "Spacing", "Pixels between cells."),
    ] {
        row(ui, label, tip, |ui| {
            number(value, label, 0.0..=1024.0, 0.1)
                .unit(" px")
                .show(ui, ui.available_width())
        });
    }
    *grid != before
}

/// Returns the label of the field that was edited, and the new settings.
pub fn edit_settings(ui: &mut Ui, document: &Document, wanted: impl Fn(&str) -> bool) -> Option<(String, Settings)> {
    static ALL: LazyLock<Form> = LazyLock::new(Form::of::<Settings>);
    let mut form = ALL.clone();
    form.fields.retain(|field| wanted(&field.name));
    edit_struct(ui, FormCx::of(document), &form, document.settings())
}
