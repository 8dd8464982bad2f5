//! The editor's own widgets. Each names itself to screen readers, which is also how tests find it.

mod buttons;
mod cell;
mod expression;
mod fields;
mod focus;
mod form;
mod script_reference;
mod settings;
mod sheet;
mod strips;
mod sums;
mod uses;

pub use buttons::{IconButton, card, dropdown, menu_item, primary, tab, template_cards};
pub use cell::{cell, in_painting_order};
pub use expression::{expression, set_variable_names, suggestion_list, variable_names};
pub use fields::{checkbox, choice, name, name_with_focus, number, search, text, vector};
pub use focus::{focus_all, focus_on, hold_game_keys, hold_keyboard, is_covered, ring_focus};
pub use form::value_or_expression;
pub use form::{FormCx, Overridden, edit_struct, form, override_menu, rewritten, swatch, without};
pub use script_reference::script_reference;
pub use settings::{edit_settings, grid_rows};
pub use sheet::{Sheet, collision_color};
pub use strips::{separator, strip, strip_end, tool_strip};
pub use uses::use_list;

use crate::theme::icons::{self, Icon};
use crate::theme::{self, colors};
use egui::{
    Align, Align2, Color32, FontId, Layout, Painter, Pos2, Rect, Response, RichText, Role, ScrollArea, Sense, Ui,
    WidgetInfo, vec2,
};

pub fn paint_icon(painter: &Painter, at: Pos2, icon: Icon, size: f32, color: Color32) {
    painter.text(at, Align2::CENTER_CENTER, icon.codepoint, theme::icon_font(size), color);
}

/// One line of text in `rect`, cut short with an ellipsis if need be.
pub fn paint_text(ui: &Ui, rect: Rect, align: Align2, text: &str, font: FontId, color: Color32) {
    let mut job = egui::text::LayoutJob::simple_singleline(in_painting_order(text).into_owned(), font, color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    ui.painter()
        .galley(align.align_size_within_rect(galley.size(), rect).min, galley, color);
}

pub fn paint_texture(ui: &Ui, texture: egui::TextureId, rect: Rect, uv: Rect) {
    let shape = egui::epaint::RectShape::filled(rect, theme::RADIUS, theme::UNTINTED);
    ui.painter().add(shape.with_texture(texture, uv));
}

pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));

pub fn named(response: Response, role: Role, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(role, response.enabled(), name));
    response
}

/// The payload while an asset is dragged towards the viewport, a folder or a field.
pub struct DraggedAsset {
    pub path: backlot_document::AssetPath,
    pub frame: u32,
}

/// Names one of egui's own widgets, keeping its role and value.
pub fn relabel(response: &Response, name: &str) {
    response
        .ctx
        .accesskit_node_builder(response.id, |node| node.set_label(name));
}

pub fn dim(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(egui::Label::new(RichText::new(text).color(colors(ui).dim)).wrap())
}

pub fn strong(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).font(theme::bold(theme::TEXT)))
}

pub fn padded<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    egui::Frame::NONE
        .inner_margin(vec2(theme::PAD, theme::GAP + 2.0))
        .show(ui, contents)
        .inner
}

/// A line across the whole panel.
pub fn rule(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 1.0), Sense::hover());
    ui.painter().rect_filled(rect, 0, colors(ui).line);
}

/// A row of the given height whose contents are laid out from the right.
pub fn from_right<R>(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), height),
        Layout::right_to_left(Align::Center),
        contents,
    )
    .inner
}

/// A label in the left column, and its widgets in the rest of the row.
pub fn row<R>(ui: &mut Ui, label: &str, tip: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    row_of(ui, theme::LABEL_COLUMN, label, tip, contents)
}

/// The same with a column of another width.
fn row_of<R>(ui: &mut Ui, column: f32, label: &str, tip: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal_top(|ui| {
        let (rect, response) = ui.allocate_exact_size(vec2(column, theme::ROW), Sense::hover());
        paint_text(
            ui,
            rect,
            Align2::LEFT_CENTER,
            label,
            theme::font(theme::TEXT),
            colors(ui).dim,
        );
        if !label.is_empty() {
            response.on_hover_text(if tip.is_empty() { label } else { tip });
        }
        ui.push_id(label, contents).inner
    });
    row.inner
}

/// A full-width row of a list.
pub fn list_row(ui: &mut Ui, icon: Icon, icon_color: Color32, text: &str, selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::click());
    row_background(ui, rect, selected, response.hovered());
    paint_icon(
        ui.painter(),
        rect.left_center() + vec2(14.0, 0.0),
        icon,
        theme::ICON,
        icon_color,
    );
    let color = if ui.is_enabled() {
        ui.visuals().text_color()
    } else {
        colors(ui).dim
    };
    paint_text(
        ui,
        rect.with_min_x(rect.left() + 30.0),
        Align2::LEFT_CENTER,
        text,
        theme::font(theme::TEXT),
        color,
    );
    named(response, Role::ListItem, text)
}

/// A row of a list that stands for a colour.
pub fn color_row(ui: &mut Ui, color: Color32, text: &str, selected: bool) -> Response {
    let row = list_row(ui, icons::ICON_SQUARE, color, text, selected);
    let patch = Rect::from_center_size(row.rect.left_center() + vec2(14.0, 0.0), egui::Vec2::splat(theme::ICON));
    ui.painter()
        .rect(patch, 3, color, (1.0, colors(ui).dim), egui::StrokeKind::Inside);
    row
}

pub fn row_background(ui: &Ui, rect: Rect, selected: bool, hovered: bool) {
    if selected || hovered {
        ui.painter().rect_filled(
            rect,
            theme::RADIUS,
            if selected {
                colors(ui).selected
            } else {
                colors(ui).field
            },
        );
    }
}

/// What an empty panel says. Returns which of the buttons was clicked.
pub fn empty(ui: &mut Ui, text: &str, buttons: &[&str]) -> Option<usize> {
    let centred = |ui: &mut Ui| {
        ui.add_space((ui.available_height() * 0.15).min(60.0));
        dim(ui, text);
        ui.add_space(theme::GAP);
        buttons
            .iter()
            .enumerate()
            .filter(|(_, label)| ui.button(**label).clicked())
            .map(|(index, _)| index)
            .last()
    };
    padded(ui, |ui| ui.vertical_centered(centred).inner)
}

/// A title that starts a new part of a panel.
pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(theme::GAP);
    rule(ui);
    ui.add_space(theme::GAP);
    strong(ui, text);
}

/// A list of which only the rows in view are drawn.
pub fn scrolled_rows(ui: &mut Ui, count: usize, follow_end: bool, mut row: impl FnMut(&mut Ui, usize)) {
    // The list follows its end a frame late.
    let id = ui.scope_id().with("count");
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), count)) != count {
        ui.ctx().request_repaint();
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .stick_to_bottom(follow_end);
    area.show_rows(ui, theme::ROW, count, |ui, shown| {
        for index in shown {
            row(ui, index);
        }
    });
}

pub fn padded_rows(ui: &mut Ui, count: usize, follow_end: bool, row: impl FnMut(&mut Ui, usize)) {
    padded(ui, |ui| scrolled_rows(ui, count, follow_end, row));
}
