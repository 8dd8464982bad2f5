//! The Console: what the editor has done, and what went wrong.

use crate::icons::{ICON_BLOCK, ICON_CHECK, ICON_ERROR, ICON_WARNING};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton};
use egui::{Ui, vec2};
use std::time::{Duration, Instant};

/// How long the latest line also stands in the status bar.
const NEWS: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Note,
    Warning,
    Error,
}

#[derive(Default)]
pub struct Console {
    lines: Vec<(Level, String)>,
    last_said: Option<Instant>,
}

impl Console {
    pub fn say(&mut self, level: Level, text: impl Into<String>) {
        self.lines.push((level, text.into()));
        self.last_said = Some(Instant::now());
    }

    pub fn news(&self, ctx: &egui::Context) -> Option<&str> {
        ctx.request_repaint_after(NEWS.checked_sub(self.last_said?.elapsed())?);
        self.lines.last().map(|(_, text)| text.as_str())
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if self.lines.is_empty() {
            widgets::empty(ui, "Messages from saving, importing, exporting and playing will be here.", &[]);
            return;
        }
        let corner = egui::Rect::from_min_size(
            ui.max_rect().right_top() + vec2(-theme::ROW - theme::PAD, theme::GAP),
            vec2(theme::ROW, theme::ROW),
        );
        widgets::padded(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.set_max_width(ui.available_width() - theme::ROW);
            let area = egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
            area.show_rows(ui, theme::ROW, self.lines.len(), |ui, rows| {
                for (level, text) in &self.lines[rows] {
                    let (icon, color) = match level {
                        Level::Note => (ICON_CHECK, colors(ui).dim),
                        Level::Warning => (ICON_WARNING, colors(ui).accent_text),
                        Level::Error => (ICON_ERROR, colors(ui).error),
                    };
                    if widgets::list_row(ui, icon, color, text, false)
                        .on_hover_text(format!("{text}\n\nClick to copy"))
                        .clicked()
                    {
                        ui.ctx().copy_text(text.clone());
                    }
                }
            });
        });
        if ui.place(corner, IconButton::new(ICON_BLOCK, "Clear the Console")).clicked() {
            self.lines.clear();
        }
    }
}
