//! The Console: what the editor has done, what scripts print and what went wrong, over a prompt for a line of script.

use crate::icons::{ICON_BLOCK, ICON_CHECK, ICON_ERROR, ICON_WARNING};
use crate::project::{Cx, Request};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton};
use backlot_document::AssetPath;
use egui::{Key, Ui, vec2};
use std::time::{Duration, Instant};

/// How long the latest line also stands in the status bar.
const NEWS: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Note,
    Warning,
    Error,
}

/// The script and the line that a message is about.
type Place = (AssetPath, usize);

#[derive(Default)]
pub struct Console {
    lines: Vec<(Level, String, Option<Place>)>,
    typed: String,
    /// The lines that were run, and how far back among those the arrows have gone.
    run: Vec<String>,
    back: usize,
    last_said: Option<Instant>,
}

impl Console {
    pub fn say(&mut self, level: Level, text: impl Into<String>) {
        const MOST: usize = 5000;
        self.lines.drain(..if self.lines.len() < MOST { 0 } else { MOST / 5 });
        self.lines.push((level, text.into(), None));
        self.last_said = Some(Instant::now());
    }

    pub fn take(&mut self, note: backlot_sim::Note) {
        self.say(if note.is_error { Level::Error } else { Level::Note }, note.to_string());
        self.lines
            .last_mut()
            .into_iter()
            .for_each(|(.., place)| place.clone_from(&note.place));
    }

    fn prompt(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let hint = if cx.editor.playing().is_some() {
            "Run a line of script in the game; `this` is the selection"
        } else {
            "Try a line of script on a copy of the scene; `this` is the selection"
        };
        let field = widgets::text(ui, &mut self.typed, "Prompt", hint);
        let [up, down, enter] =
            [Key::ArrowUp, Key::ArrowDown, Key::Enter].map(|key| ui.input(|input| input.key_pressed(key)));
        if field.has_focus() && (up || down) {
            self.back = (self.back + usize::from(up))
                .saturating_sub(down.into())
                .min(self.run.len());
            self.typed = self.run.get(self.run.len() - self.back).cloned().unwrap_or_default();
            let end = self.typed.chars().count();
            widgets::focus_on(&field, end..end);
        }
        if field.lost_focus() && enter && !self.typed.trim().is_empty() {
            let line = std::mem::take(&mut self.typed);
            self.say(Level::Note, format!("› {line}"));
            cx.editor.prompt(&line).into_iter().for_each(|note| self.take(note));
            self.run.push(line);
            self.back = 0;
            field.request_focus();
        }
    }

    pub fn news(&self, ctx: &egui::Context) -> Option<&str> {
        ctx.request_repaint_after(NEWS.checked_sub(self.last_said?.elapsed())?);
        self.lines.last().map(|(_, text, _)| text.as_str())
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let bar = egui::Panel::bottom("prompt")
            .frame(egui::Frame::NONE.inner_margin(theme::GAP))
            .resizable(false)
            .show_separator_line(false);
        bar.show(ui, |ui| self.prompt(ui, cx));
        if self.lines.is_empty() {
            widgets::empty(
                ui,
                "Messages from saving, importing, exporting and playing will be here.",
                &[],
            );
            return;
        }
        let corner = egui::Rect::from_min_size(
            ui.max_rect().right_top() + vec2(-theme::ROW - theme::PAD, theme::GAP),
            vec2(theme::ROW, theme::ROW),
        );
        widgets::padded(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.set_max_width(ui.available_width() - theme::ROW);
            super::lists::rows_within(ui, self.lines.len(), true, |ui, row| {
                let (level, text, place) = &self.lines[row];
                let (icon, color) = match level {
                    Level::Note => (ICON_CHECK, colors(ui).dim),
                    Level::Warning => (ICON_WARNING, colors(ui).accent_text),
                    Level::Error => (ICON_ERROR, colors(ui).error),
                };
                let tip = format!(
                    "{text}\n\nClick to {}",
                    if place.is_some() { "go to the line" } else { "copy" }
                );
                match (
                    widgets::list_row(ui, icon, color, text, false)
                        .on_hover_text(tip)
                        .clicked(),
                    place.clone(),
                ) {
                    (true, Some((path, line))) => cx.requests.push(Request::Code(path, Some(line))),
                    (true, None) => ui.ctx().copy_text(text.clone()),
                    _ => {}
                }
            });
        });
        if ui
            .place(corner, IconButton::new(ICON_BLOCK, "Clear the Console"))
            .clicked()
        {
            self.lines.clear();
        }
    }
}
