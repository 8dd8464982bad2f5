//! The list from which an event, a condition or an action is chosen.

use crate::theme::{self, colors};
use crate::widgets;
use backlot_document::Form;
use backlot_model::sentences::{Offer, offers};
use egui::{Align2, Key, Role, Sense, Ui, vec2};

const HEIGHT: f32 = 300.0;

#[derive(Default)]
pub struct Picker {
    search: String,
    /// Which of those that are found Enter takes.
    marked: usize,
}

impl Picker {
    /// Returns the kind that was chosen.
    pub fn show(&mut self, ui: &mut Ui, form: &Form) -> Option<String> {
        let hint = match form.title.as_str() {
            "Rule" => "Search events",
            "Condition" => "Search conditions",
            _ => "Search actions",
        };
        let field = widgets::search(ui, &mut self.search, hint);
        field.request_focus();
        let mut found = offers(form);
        let is_searching = !self.search.trim().is_empty();
        if is_searching {
            found.retain(|offer| offer.rank(&self.search).is_some());
            found.sort_by_key(|offer| offer.rank(&self.search));
        }
        let [up, down, enter] =
            [Key::ArrowUp, Key::ArrowDown, Key::Enter].map(|key| ui.input(|input| input.key_pressed(key)));
        let marked = if field.changed() {
            0
        } else {
            self.marked + usize::from(down)
        };
        self.marked = marked.saturating_sub(up.into()).min(found.len().saturating_sub(1));

        let mut picked = None;
        let area = egui::ScrollArea::vertical()
            .max_height(HEIGHT)
            .min_scrolled_height(HEIGHT);
        area.auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            if found.is_empty() {
                widgets::dim(ui, "Nothing has those words.");
            }
            for (index, offer) in found.iter().enumerate() {
                if !is_searching && (index == 0 || found[index - 1].category != offer.category) {
                    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::hover());
                    let font = theme::bold(theme::SMALL);
                    widgets::paint_text(
                        ui,
                        rect,
                        Align2::LEFT_CENTER,
                        offer.category,
                        font,
                        colors(ui).accent_text,
                    );
                }
                let is_marked = index == self.marked;
                let row = offer_row(ui, offer, is_marked);
                if is_marked && (up || down || field.changed()) {
                    row.scroll_to_me(None);
                }
                if row.clicked() || (is_marked && enter) {
                    picked = Some(offer.kind.clone());
                }
            }
        });
        picked
    }
}

fn offer_row(ui: &mut Ui, offer: &Offer, is_marked: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::click());
    widgets::row_background(ui, rect, is_marked, response.hovered());
    let (label, example) = rect.shrink2(vec2(theme::PAD, 0.0)).split_left_right_at_fraction(0.42);
    let colors = colors(ui);
    widgets::paint_text(
        ui,
        label,
        Align2::LEFT_CENTER,
        &offer.label,
        theme::font(theme::TEXT),
        colors.text,
    );
    widgets::paint_text(
        ui,
        example,
        Align2::LEFT_CENTER,
        &offer.example,
        theme::font(theme::SMALL),
        colors.dim,
    );
    widgets::named(response, Role::ListItem, &offer.label)
}
