//! Strips of buttons along the edge of a panel.

use crate::theme;
use egui::scroll_area::ScrollBarVisibility;
use egui::{Align, Layout, Ui, vec2};

pub fn strip(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::BUTTON + 2.0 * theme::GAP));
    let builder = egui::UiBuilder::new()
        .max_rect(rect.shrink(theme::GAP))
        .layout(Layout::left_to_right(Align::Center));
    contents(&mut ui.new_child(builder));
}

/// One that scrolls sideways in a narrow view.
pub fn tool_strip(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let area = egui::ScrollArea::horizontal().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
    strip(ui, |ui| {
        ui.style_mut().always_scroll_the_only_direction = true;
        area.id_salt("tools").auto_shrink(false).show(ui, contents);
    });
}

/// The right end of a strip, which needs this `width`.
pub fn strip_end(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width().max(width), theme::BUTTON);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents);
}

pub fn separator(ui: &mut Ui) {
    ui.add(egui::Separator::default().spacing(theme::PAD).shrink(theme::GAP));
}
