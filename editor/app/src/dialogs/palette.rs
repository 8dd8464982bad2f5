//! The command palette: finds any command by name.

use crate::context::{Dialog, DialogCx, Then};
use crate::theme::{self, colors};
use crate::widgets::{self, paint_text};
use backlot_model::{Command, Commands};
use egui::{Align2, Key, Modifiers, Role, Sense, Ui, vec2};

#[derive(Default)]
pub struct Palette {
    query: String,
    row: usize,
}

/// The commands whose label, menu or keywords hold every word; those that begin with the query come first.
pub(super) fn matching<'a>(commands: &'a Commands, query: &str) -> Vec<&'a Command> {
    let query = query.trim().to_lowercase();
    let mut found = commands.all();
    found.retain(|command| {
        let text = format!("{} {} {}", command.label, command.section.menu, command.keywords).to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    });
    found.sort_by_key(|command| !command.label.to_lowercase().starts_with(&query));
    found
}

impl Dialog for Palette {
    fn title(&self) -> String {
        String::new()
    }

    fn width(&self) -> f32 {
        480.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        let [down, up, enter] = [Key::ArrowDown, Key::ArrowUp, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = widgets::search(ui, &mut self.query, "Type a command");
        field.request_focus();
        let mut found = matching(cx.commands, &self.query);
        found.sort_by_key(|command| !(cx.can)(command.id));
        let row = if field.changed() {
            0
        } else {
            (self.row + usize::from(down)).saturating_sub(usize::from(up))
        };
        self.row = row.min(found.len().saturating_sub(1));
        let mut chosen = match found.get(self.row) {
            Some(command) if enter => Some(command.id),
            _ => None,
        };
        if found.is_empty() {
            widgets::dim(ui, "No command has that in its name.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical()
            .max_height(14.0 * theme::ROW)
            .min_scrolled_height(14.0 * theme::ROW)
            .show(ui, |ui| {
                for (index, command) in found.iter().enumerate() {
                    let (rect, response) =
                        ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::click());
                    let colors = colors(ui);
                    let text = rect.shrink2(vec2(theme::PAD, 0.0));
                    widgets::row_background(ui, rect, index == self.row, response.hovered());
                    let small = theme::font(theme::SMALL);
                    let font = theme::font(theme::TEXT);
                    paint_text(
                        ui,
                        text,
                        Align2::LEFT_CENTER,
                        command.section.menu.split('/').next().unwrap_or_default(),
                        small.clone(),
                        colors.dim,
                    );
                    let color = if (cx.can)(command.id) { colors.text } else { colors.dim };
                    paint_text(
                        ui,
                        text.with_min_x(text.left() + 56.0),
                        Align2::LEFT_CENTER,
                        command.label,
                        font,
                        color,
                    );
                    paint_text(
                        ui,
                        text,
                        Align2::RIGHT_CENTER,
                        &cx.preferences.keys.text(command.id),
                        small,
                        colors.dim,
                    );
                    if index == self.row && (up || down) {
                        response.scroll_to_me(None);
                    }
                    if widgets::named(response, Role::ListItem, command.label).clicked() {
                        chosen = Some(command.id);
                    }
                }
            });
        let Some(id) = chosen.filter(|id| (cx.can)(id)) else {
            return Then::Stay;
        };
        cx.request(id);
        Then::Close
    }
}
