//! Inputs for numbers, text, flags and choices.

use super::{paint_icon, relabel, sums};
use crate::theme::icons::{ICON_CHECK, ICON_EXPAND_MORE, ICON_REMOVE, ICON_SEARCH};
use crate::theme::{self, colors};
use egui::{Align, Align2, DragValue, Layout, Response, RichText, Role, Sense, TextEdit, Ui, WidgetInfo, vec2};
use std::cell::Cell;
use std::ops::RangeInclusive;
use std::rc::Rc;

/// Up to three decimals, and fewer from 100 on, so that it fits its field. What rounds to zero has no sign.
fn digits(value: f64) -> String {
    let decimals = 3 - usize::from(value.abs() >= 100.0) - usize::from(value.abs() >= 1000.0);
    match format!("{value:.decimals$}")
        .trim_end_matches('0')
        .trim_end_matches('.')
    {
        "-0" => "0".to_owned(),
        text => text.to_owned(),
    }
}

/// A number to drag or type.
pub struct Number<'a> {
    drag: DragValue<'a>,
    name: String,
    unit: String,
    value: f64,
}

/// What is remembered of a number while it is typed.
#[derive(Clone)]
struct Typing {
    /// It keeps this value if what is typed is no number.
    before: f64,
    fault: Option<String>,
}

pub fn number<'a, T: egui::emath::Numeric>(
    value: &'a mut T,
    name: &str,
    range: RangeInclusive<f64>,
    step: f64,
) -> Number<'a> {
    let present = value.to_f64();
    let drag = DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false)
        .speed(step);
    Number {
        drag: drag.custom_formatter(|value, _| digits(value)),
        name: name.to_owned(),
        unit: String::new(),
        value: present,
    }
}

impl Number<'_> {
    pub fn unit(self, unit: &str) -> Self {
        Self {
            drag: self.drag.suffix(unit.to_owned()),
            unit: unit.to_owned(),
            ..self
        }
    }

    /// Shows a dash, for entities that differ.
    pub fn mixed(self, mixed: bool) -> Self {
        if mixed {
            Self {
                drag: self.drag.custom_formatter(|_, _| "—".into()),
                ..self
            }
        } else {
            self
        }
    }

    pub fn show(self, ui: &mut Ui, width: f32) -> Response {
        let width = width.max(0.0);
        let layout = Layout::left_to_right(Align::Center)
            .with_main_justify(true)
            .with_main_align(Align::Min);
        // Too many digits are cut off, since they would widen the whole panel.
        let (id, rect) = ui.allocate_space(vec2(width, theme::ROW));
        let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(id).max_rect(rect).layout(layout));
        ui.shrink_clip_rect(rect.expand(1.0));
        ui.spacing_mut().interact_size.x = width;
        let typing = ui.data_mut(|data| data.get_temp::<Typing>(id));
        let before = typing.as_ref().map_or(self.value, |typing| typing.before);
        let fault = Rc::new(Cell::new(typing.and_then(|typing| typing.fault)));
        let found = fault.clone();
        let unit = self.unit;
        let parse = move |text: &str| {
            let number = sums::evaluate(text, &unit);
            found.set(if text.trim().is_empty() {
                None
            } else {
                number.clone().err()
            });
            Some(number.unwrap_or(before))
        };
        let field = ui.add(self.drag.custom_parser(parse));
        if field.has_focus() {
            let fault = fault.take();
            if let Some(fault) = &fault {
                field.show_tooltip_text(RichText::new(fault).color(colors(ui).error));
            }
            ui.data_mut(|data| data.insert_temp(id, Typing { before, fault }));
        } else if !field.lost_focus() {
            ui.data_mut(|data| data.remove::<Typing>(id));
        }
        relabel(&field, &self.name);
        field
    }

    /// A part that has a name of its own is no axis.
    fn part(self, axis: usize, name: Option<&str>, ui: &Ui, gap: &str) -> Self {
        let (letter, color) = name.map_or((["X", "Y", "Z"][axis], theme::AXES[axis]), |name| {
            (name, colors(ui).dim)
        });
        let prefix = RichText::new(format!("{letter}{gap}"))
            .font(theme::bold(theme::SMALL))
            .color(color);
        Self {
            drag: self.drag.prefix(prefix),
            name: format!("{} {letter}", self.name),
            ..self
        }
    }
}

/// An x, a y and maybe a z that fill the row.
pub fn vector<'a>(ui: &mut Ui, numbers: impl IntoIterator<Item = Number<'a>>) -> Vec<Response> {
    parts(ui, numbers.into_iter().collect(), &[])
}

/// The same, under other names if there are any.
pub(super) fn parts(ui: &mut Ui, numbers: Vec<Number>, names: &[String]) -> Vec<Response> {
    let count = numbers.len() as f32;
    let gap = if numbers.len() > 2 { " " } else { "  " };
    if numbers.len() > 2 {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 4.0;
    }
    let width = ((ui.available_width() - ui.spacing().item_spacing.x * (count - 1.0)) / count).floor();
    let show = |(axis, number): (usize, Number)| {
        number
            .part(axis, names.get(axis).map(String::as_str), ui, gap)
            .show(ui, width)
    };
    numbers.into_iter().enumerate().map(show).collect()
}

pub fn text(ui: &mut Ui, value: &mut String, name: &str, hint: &str) -> Response {
    let edit = TextEdit::singleline(value)
        .hint_text(hint.to_owned())
        .margin(vec2(8.0, 3.0))
        .align(Align2::LEFT_CENTER);
    let response = ui.add_sized(vec2(ui.available_width(), theme::ROW), edit.id_salt(name));
    relabel(&response, name);
    response
}

/// A field for a name that other things follow. The new name is returned once typing has ended, unless it is empty.
pub fn name(ui: &mut Ui, current: &str, label: &str) -> Option<String> {
    name_with_focus(ui, current, label, false)
}

/// The same, which may take the keyboard.
pub fn name_with_focus(ui: &mut Ui, current: &str, label: &str, takes_focus: bool) -> Option<String> {
    let id = ui.scope_id().with(("typed", label));
    let mut typed = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(current.to_owned());
    let field = text(ui, &mut typed, label, "");
    if takes_focus {
        super::focus_all(&field, &typed);
    }
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    let kept = typed != current && !typed.trim().is_empty() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    kept.then(|| typed.trim().to_owned()).filter(|name| name != current)
}

pub fn search(ui: &mut Ui, value: &mut String, hint: &str) -> Response {
    let margin = egui::Margin {
        left: 28,
        right: 6,
        top: 3,
        bottom: 3,
    };
    let edit = TextEdit::singleline(value)
        .hint_text(hint.to_owned())
        .margin(margin)
        .align(Align2::LEFT_CENTER);
    let left = ui.available_rect_before_wrap().left();
    let response = ui.add_sized(vec2(ui.available_width(), theme::ROW), edit.id_salt(hint));
    paint_icon(
        ui.painter(),
        egui::pos2(left + 14.0, response.rect.center().y),
        ICON_SEARCH,
        theme::ICON,
        colors(ui).dim,
    );
    relabel(&response, hint);
    response
}

/// `None` is for entities that differ. The caller flips the value on a click.
pub fn checkbox(ui: &mut Ui, value: Option<bool>, name: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(18.0, theme::ROW), Sense::click());
    let colors = colors(ui);
    let square = egui::Rect::from_center_size(rect.center(), vec2(17.0, 17.0));
    let off = if response.hovered() { colors.hover } else { colors.field };
    ui.painter().rect_filled(
        square,
        theme::RADIUS - 1,
        if value == Some(true) { colors.accent } else { off },
    );
    match value {
        Some(true) => paint_icon(ui.painter(), square.center(), ICON_CHECK, theme::ICON, colors.on_accent),
        Some(false) => {
            ui.painter()
                .rect_stroke(square, theme::RADIUS - 1, (1.0, colors.hover), egui::StrokeKind::Inside);
        }
        None => paint_icon(ui.painter(), square.center(), ICON_REMOVE, theme::ICON, colors.text),
    }
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, ui.is_enabled(), value == Some(true), name));
    response
}

/// A list to pick from, which fills the row. The options are made only while it is open, and a long list can be
/// searched.
pub fn choice<T>(ui: &mut Ui, name: &str, current: &str, options: impl FnOnce() -> Vec<(T, String)>) -> Option<T> {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::click());
    let colors = colors(ui);
    ui.painter().rect_filled(
        rect,
        theme::RADIUS,
        if response.hovered() { colors.hover } else { colors.field },
    );
    let room = rect.with_min_x(rect.left() + 8.0).with_max_x(rect.right() - 22.0);
    super::paint_text(
        ui,
        room,
        Align2::LEFT_CENTER,
        current,
        theme::font(theme::TEXT),
        colors.text,
    );
    paint_icon(
        ui.painter(),
        rect.right_center() - vec2(12.0, 0.0),
        ICON_EXPAND_MORE,
        theme::ICON,
        colors.dim,
    );
    let response = super::named(response, Role::ComboBox, name);

    let list = |ui: &mut Ui| {
        ui.set_width(rect.width().max(160.0));
        let picked = option_rows(ui, &response, current, options());
        if picked.is_some() {
            ui.close();
        }
        picked
    };
    egui::Popup::menu(&response)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .show(list)?
        .inner
}

/// The open list of a [choice]. In a long one, typing finds the options that have all its words, and Enter takes the first.
fn option_rows<T>(ui: &mut Ui, opener: &Response, current: &str, options: Vec<(T, String)>) -> Option<T> {
    const SHORT: usize = 12;
    const MOST_SHOWN: usize = 300;
    const HEIGHT: f32 = 320.0;
    let mut area = egui::ScrollArea::vertical().max_height(HEIGHT);
    let mut wanted = String::new();
    let mut takes_first = false;
    if options.len() > SHORT {
        if !opener.clicked() {
            wanted = ui.data(|data| data.get_temp(opener.id)).unwrap_or_default();
        }
        let field = search(ui, &mut wanted, "Search the list");
        takes_first = field.lost_focus() && !wanted.is_empty() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if opener.clicked() || ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        ui.data_mut(|data| data.insert_temp(opener.id, wanted.clone()));
        // It keeps its size, and so its place, whatever is found.
        area = area.min_scrolled_height(HEIGHT).auto_shrink(false);
    }
    let wanted = wanted.to_lowercase();
    let has_words = |label: &str| wanted.split_whitespace().all(|word| label.contains(word));
    let mut matching = options
        .into_iter()
        .filter(|(_, label)| has_words(&label.to_lowercase()));
    if takes_first {
        return matching.next().map(|(value, _)| value);
    }
    let rows = area.show(ui, |ui| {
        let clicked = |(_, label): &(T, String)| {
            ui.add(egui::Button::selectable(label == current, label).truncate())
                .clicked()
        };
        matching.take(MOST_SHOWN).filter(clicked).last()
    });
    rows.inner.map(|(value, _)| value)
}

#[cfg(test)]
mod tests {
    use super::digits;

    #[test]
    fn a_number_shows_no_needless_zeros_and_no_minus_zero() {
        assert_eq!(
            [100.0, -1.5, 0.0, -0.0, -0.0004].map(digits),
            ["100", "-1.5", "0", "0", "0"]
        );
    }
}
