//! The field in which an expression is typed.

use super::{FormCx, text};
use egui::Ui;

/// Fills the row. Returns whether the text has changed.
pub fn expression(ui: &mut Ui, _cx: FormCx, value: &mut String, name: &str) -> bool {
    text(ui, value, name, "An expression").changed()
}
