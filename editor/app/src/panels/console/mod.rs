//! The Console: what the editor has done, what scripts print and what went wrong, over a prompt for a line of script.

use super::register_panel;
use crate::context::{Cx, Level, Page, Panel, PanelInfo, Request};
use crate::preferences::layout::{PanelId, Place};
use crate::theme::icons::{self, ICON_BLOCK, ICON_CHECK, ICON_ERROR, ICON_WARNING};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton};
use backlot_model::Editor;
use backlot_model::edits::components::code;
use egui::{Key, Ui, vec2};

pub const ID: PanelId = PanelId::new("Console");

#[derive(Default)]
pub struct Console {
    typed: String,
    /// How far back the arrows have gone among the lines that were run.
    back: usize,
}

register_panel!(Console, 60);

impl Panel for Console {
    fn info() -> PanelInfo {
        PanelInfo {
            id: ID,
            title: "Console".into(),
            icon: icons::ICON_TERMINAL,
            place: Place::UnderViewport,
        }
    }

    fn help(&self, _: &Editor, _: Option<&dyn Page>) -> &'static str {
        "scripts.md#editing"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let bar = egui::Panel::bottom("prompt")
            .frame(egui::Frame::NONE.inner_margin(theme::GAP))
            .resizable(false)
            .show_separator_line(false);
        bar.show(ui, |ui| self.prompt(ui, cx));
        if cx.log.lines().is_empty() {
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
            widgets::scrolled_rows(ui, cx.log.lines().len(), true, |ui, row| {
                let line = &cx.log.lines()[row];
                let text = &line.text;
                let (icon, color) = match line.level {
                    Level::Note => (ICON_CHECK, colors(ui).dim),
                    Level::Warning => (ICON_WARNING, colors(ui).accent_text),
                    Level::Error => (ICON_ERROR, colors(ui).error),
                };
                let tip = format!(
                    "{text}\n\nClick to {}",
                    if line.place.is_some() { "go to the line" } else { "copy" }
                );
                if widgets::list_row(ui, icon, color, text, false)
                    .on_hover_text(tip)
                    .clicked()
                {
                    match &line.place {
                        Some((path, number)) => cx.requests.push(Request::Code(path.clone(), Some(*number))),
                        None => ui.ctx().copy_text(text.clone()),
                    }
                }
            });
        });
        if ui
            .place(corner, IconButton::new(ICON_BLOCK, "Clear the Console"))
            .clicked()
        {
            cx.log.clear();
        }
    }
}

impl Console {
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
                .min(cx.log.prompts.len());
            self.typed = cx
                .log
                .prompts
                .get(cx.log.prompts.len() - self.back)
                .cloned()
                .unwrap_or_default();
            let end = self.typed.chars().count();
            widgets::focus_on(&field, end..end);
        }
        if field.lost_focus() && enter && !self.typed.trim().is_empty() {
            let line = std::mem::take(&mut self.typed);
            cx.log.say(Level::Note, format!("› {line}"));
            cx.log.prompts.push(line.clone());
            cx.edit_and_request(move |editor, requests| {
                requests.extend(code::prompt(editor, &line).into_iter().map(Request::Note))
            });
            self.back = 0;
            field.request_focus();
        }
    }
}
