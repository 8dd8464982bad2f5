//! The command palette: finds any action by name.

use crate::context::{Dialog, DialogCx, Then};
use crate::theme::{self, colors};
use crate::widgets::{self, paint_text};
use backlot_model::Action;
use egui::{Align2, Key, Modifiers, Role, Sense, Ui, vec2};

#[derive(Default)]
pub struct Palette {
    query: String,
    row: usize,
}

/// The actions whose label or menu holds every word, with their menus; those that begin with the query come first.
pub(super) fn matching(query: &str) -> Vec<(Action, &'static str)> {
    let query = query.trim().to_lowercase();
    let all = Action::SECTIONS
        .iter()
        .flat_map(|(menu, actions)| actions.iter().map(move |action| (*action, *menu)));
    let holds = |(action, menu): &(Action, &str)| {
        let text = format!("{} {menu} {}", action.label(), action.keywords()).to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let mut found: Vec<_> = all.filter(holds).collect();
    found.sort_by_key(|(action, _)| !action.label().to_lowercase().starts_with(&query));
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
        let mut found = matching(&self.query);
        found.sort_by_key(|(action, _)| !(cx.can)(*action));
        let row = if field.changed() {
            0
        } else {
            (self.row + usize::from(down)).saturating_sub(usize::from(up))
        };
        self.row = row.min(found.len().saturating_sub(1));
        let mut chosen = match found.get(self.row) {
            Some((action, _)) if enter => Some(*action),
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
                for (index, (action, menu)) in found.iter().enumerate() {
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
                        menu.split('/').next().unwrap_or_default(),
                        small.clone(),
                        colors.dim,
                    );
                    let color = if (cx.can)(*action) { colors.text } else { colors.dim };
                    paint_text(
                        ui,
                        text.with_min_x(text.left() + 56.0),
                        Align2::LEFT_CENTER,
                        action.label(),
                        font,
                        color,
                    );
                    paint_text(
                        ui,
                        text,
                        Align2::RIGHT_CENTER,
                        &cx.preferences.keys.text(*action),
                        small,
                        colors.dim,
                    );
                    if index == self.row && (up || down) {
                        response.scroll_to_me(None);
                    }
                    if widgets::named(response, Role::ListItem, action.label()).clicked() {
                        chosen = Some(*action);
                    }
                }
            });
        let Some(action) = chosen.filter(|action| (cx.can)(*action)) else {
            return Then::Stay;
        };
        cx.request(action);
        Then::Close
    }
}
