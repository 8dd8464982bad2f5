//! Who has the keyboard.

use crate::theme::{self, colors};
use egui::{Rect, Response, Sense, Ui};

/// Gives a text field the keyboard, with all its text selected.
pub fn focus_all(response: &Response, text: &str) {
    focus_on(response, 0..text.chars().count());
}

/// The same, with only those characters selected.
pub fn focus_on(response: &Response, chars: std::ops::Range<usize>) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = egui::TextEdit::load_state(&response.ctx, response.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(chars.start),
        CCursor::new(chars.end),
    )));
    state.store(&response.ctx, response.id);
    response.request_focus();
}

/// Shows which control has the keyboard, once Tab has been used, and until the mouse is.
pub fn ring_focus(ui: &Ui) {
    let ctx = ui.ctx();
    let id = egui::Id::unique("by keyboard");
    let (tabbed, clicked) = ctx.input(|input| (input.key_pressed(egui::Key::Tab), input.pointer.any_pressed()));
    let by_keyboard = tabbed || (!clicked && ctx.data(|data| data.get_temp(id)) == Some(true));
    ctx.data_mut(|data| data.insert_temp(id, by_keyboard));
    let focused = ctx.memory(egui::Memory::focused).and_then(|id| ctx.read_response(id));
    if let Some(response) = focused.filter(|response| by_keyboard && response.interact_rect.is_positive()) {
        let painter = ctx.layer_painter(egui::LayerId::new(egui::Order::Tooltip, id));
        painter.rect_stroke(
            response.interact_rect,
            theme::RADIUS,
            (1.5, colors(ui).accent),
            egui::StrokeKind::Inside,
        );
    }
}

/// Gives a widget the keyboard, Tab and the arrows too, which would otherwise walk through the editor's buttons.
pub fn hold_keyboard(response: &Response) {
    response.request_focus();
    let filter = egui::EventFilter {
        tab: true,
        horizontal_arrows: true,
        vertical_arrows: true,
        ..Default::default()
    };
    response
        .ctx
        .memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
}

/// The same for a running game, which is no widget.
pub fn hold_game_keys(ui: &Ui) {
    hold_keyboard(&ui.interact(
        Rect::NOTHING,
        egui::Id::unique("game keys"),
        Sense::focusable_noninteractive(),
    ));
}

/// Whether a menu or a dialog is open, so that input is not for a game.
pub fn is_covered(ui: &Ui) -> bool {
    egui::Popup::is_any_open(ui.ctx()) || ui.memory(|memory| memory.top_modal_layer().is_some())
}
