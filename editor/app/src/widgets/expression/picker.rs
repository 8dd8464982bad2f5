//! The list under an expression's field: what is wrong, keys to click, and what may be put in at the cursor.

use crate::theme::icons::{
    ICON_BACKSPACE, ICON_DATA_OBJECT, ICON_EXTENSION, ICON_FUNCTION, ICON_LABEL, ICON_MY_LOCATION, ICON_TUNE,
};
use crate::theme::{self, colors};
use crate::widgets::{IconButton, dim, list_row, relabel};
use backlot_model::language::{Completion, Group};
use egui::{Rect, Response, RichText, Ui, vec2};

const WIDTH: f32 = 330.0;
const ROWS: f32 = 7.5;
const DIGITS: [&str; 12] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "0", ".", ", "];
/// What each puts in, and what it is called.
const MARKS: [(&str, &str); 12] = [
    (" + ", "Plus"),
    (" - ", "Minus"),
    (" * ", "Times"),
    (" / ", "Divided by"),
    ("(", "Open a bracket"),
    (")", "Close the bracket"),
    (" == ", "Is equal to"),
    (" < ", "Is less than"),
    (" > ", "Is more than"),
    (" && ", "And"),
    (" || ", "Or"),
    ("!", "Not"),
];

#[derive(Clone, Copy)]
pub(super) enum Picked {
    Suggestion(usize),
    Mark(&'static str),
    Erase,
}

/// Under the field, or above it where there is no room. Returns where it is, and what was clicked.
pub(super) fn show(
    ui: &mut Ui,
    field: &Response,
    completion: &Completion,
    chosen: Option<usize>,
    fault: Option<&str>,
) -> (Rect, Option<Picked>) {
    let frame = egui::Frame::popup(ui.style());
    let contents = |ui: &mut Ui| contents(ui, completion, chosen, fault);

    let is_below = field.rect.bottom() + 14.0 * theme::ROW < ui.ctx().content_rect().bottom();
    let (pivot, at) = if is_below {
        (egui::Align2::LEFT_TOP, field.rect.left_bottom() + vec2(0.0, theme::GAP))
    } else {
        (egui::Align2::LEFT_BOTTOM, field.rect.left_top() - vec2(0.0, theme::GAP))
    };
    let area = egui::Area::new(field.id.with("picker"))
        // The field itself may be in a popup.
        .order(egui::Order::Tooltip)
        .pivot(pivot)
        .fixed_pos(at);
    let shown = area.show(ui.ctx(), |ui| frame.show(ui, contents).inner);
    (shown.response.rect, shown.inner)
}

fn key(ui: &mut Ui, mark: &'static str, name: &str) -> Option<Picked> {
    let label = RichText::new(mark.trim()).font(theme::code_font());
    let button = ui.add_sized(vec2(theme::ROW, theme::ROW), egui::Button::new(label));
    relabel(&button, name);
    button.on_hover_text(name).clicked().then_some(Picked::Mark(mark))
}

/// Two lines, whatever it says, so that what is under the mouse stays where it is.
fn note(ui: &mut Ui, text: &str, color: egui::Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, 1.4 * theme::ROW), egui::Sense::hover());
    let mut job = egui::text::LayoutJob::simple(text.into(), theme::font(theme::SMALL), color, WIDTH);
    job.wrap.max_rows = 2;
    ui.painter().galley(rect.min, ui.painter().layout_job(job), color);
    crate::widgets::named(response, egui::Role::Status, text);
}

fn contents(ui: &mut Ui, completion: &Completion, chosen: Option<usize>, fault: Option<&str>) -> Option<Picked> {
    ui.set_width(WIDTH);
    ui.spacing_mut().item_spacing = vec2(1.5, 2.0);
    ui.spacing_mut().button_padding.x = 0.0;
    match fault {
        Some(fault) => note(ui, fault, colors(ui).error),
        None => note(
            ui,
            "Type, or click what is to be put in. Tab takes the name that is lit.",
            colors(ui).dim,
        ),
    }
    let mut picked = None;
    ui.horizontal(|ui| {
        for (mark, name) in MARKS {
            picked = key(ui, mark, name).or(picked);
        }
    });
    ui.horizontal(|ui| {
        for digit in DIGITS {
            picked = key(ui, digit, &format!("Put in {}", digit.trim())).or(picked);
        }
        if ui.add(IconButton::new(ICON_BACKSPACE, "Erase")).clicked() {
            picked = Some(Picked::Erase);
        }
    });
    crate::widgets::rule(ui);
    suggestion_list(ui, completion, chosen, true)
        .map(Picked::Suggestion)
        .or(picked)
}

/// The suggestions, over the help for one. Unless it `keeps_height`, a short list takes less room. Returns the one that was clicked.
pub fn suggestion_list(
    ui: &mut Ui,
    completion: &Completion,
    chosen: Option<usize>,
    keeps_height: bool,
) -> Option<usize> {
    ui.set_width(WIDTH);
    let rows = if keeps_height {
        ROWS
    } else {
        ROWS.min(completion.suggestions.len() as f32)
    };
    let mut picked = None;
    let mut explained = chosen;
    ui.allocate_ui(vec2(WIDTH, rows * theme::ROW), |ui| {
        ui.set_min_height(rows * theme::ROW);
        ui.spacing_mut().item_spacing.y = 0.0;
        if completion.suggestions.is_empty() {
            dim(ui, "No name fits here.");
            return;
        }
        // Another list begins at its top, and the arrows take it along.
        let first = completion.suggestions.first().map(|first| &first.label);
        let mut area = egui::ScrollArea::vertical()
            .id_salt((first, completion.suggestions.len()))
            .max_height(rows * theme::ROW)
            .min_scrolled_height(0.0)
            .auto_shrink(false);
        let id = ui.scope_id().with("chosen");
        if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), chosen)) != chosen {
            area = area.vertical_scroll_offset(chosen.unwrap_or(0).saturating_sub(3) as f32 * theme::ROW);
        }
        area.show_rows(ui, theme::ROW, completion.suggestions.len(), |ui, shown| {
            for index in shown {
                let suggestion = &completion.suggestions[index];
                let icon = match suggestion.group {
                    Group::Variable => ICON_DATA_OBJECT,
                    Group::Entity => ICON_MY_LOCATION,
                    Group::Component => ICON_EXTENSION,
                    Group::Field => ICON_TUNE,
                    Group::Function => ICON_FUNCTION,
                    Group::Name => ICON_LABEL,
                };
                let row = list_row(ui, icon, colors(ui).dim, &suggestion.label, chosen == Some(index));
                relabel(&row, &format!("Put in {}", suggestion.label));
                if row.hovered() {
                    explained = Some(index);
                }
                if row.clicked() {
                    picked = Some(index);
                }
            }
        });
    });
    crate::widgets::rule(ui);
    let help = explained.and_then(|index| completion.suggestions.get(index));
    note(ui, help.map_or("", |suggestion| &suggestion.help), colors(ui).text);
    picked
}
