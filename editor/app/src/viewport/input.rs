//! The mouse in the viewport, as it is handed on to the tools.

use crate::canvas::Lens;
use crate::context::PanelHost;
use crate::panels::outliner::selection_menu;
use backlot_model::Pointer;
use backlot_model::viewport::hits;
use egui::{Event, Modifiers, PointerButton, Pos2, Response, Ui};

pub fn pointer(lens: Lens, at: Pos2, modifiers: Modifiers) -> Pointer {
    Pointer {
        at: lens.to_scene(at),
        shift: modifiers.shift,
        ctrl: modifiers.command,
    }
}

#[derive(Default)]
pub struct Mouse {
    /// The button that holds the open gesture.
    button: Option<PointerButton>,
}

impl Mouse {
    pub fn holds_gesture(&self) -> bool {
        self.button.is_some()
    }

    /// Goes through the events one by one, so that a fast stroke or a click within one frame loses nothing.
    pub fn use_tools(&mut self, ui: &Ui, host: &mut PanelHost, response: &Response, lens: Lens, busy: bool) {
        let (events, held, latest) =
            ui.input(|input| (input.events.clone(), input.modifiers, input.pointer.latest_pos()));
        // A click that closes a menu, or grabs a panel's edge, is not for the tools.
        let ours = response.is_pointer_button_down_on()
            || response.clicked()
            || response.secondary_clicked()
            || response.drag_stopped();
        let ours = ours && !busy && !egui::Popup::is_any_open(ui.ctx());
        for event in events {
            match event {
                Event::PointerMoved(at) if host.editor.is_dragging() => {
                    host.editor.hover(Some(pointer(lens, at, held)))
                }
                Event::PointerButton {
                    pos,
                    button: button @ (PointerButton::Primary | PointerButton::Secondary),
                    pressed: true,
                    modifiers,
                } if ours && !host.editor.is_dragging() && response.rect.contains(pos) => {
                    self.button = Some(button);
                    host.editor
                        .press(pointer(lens, pos, modifiers), button == PointerButton::Secondary);
                }
                Event::PointerButton {
                    pos,
                    button,
                    pressed: false,
                    modifiers,
                } if self.button == Some(button) => {
                    host.editor.hover(Some(pointer(lens, pos, modifiers)));
                    host.editor.release();
                    self.button = None;
                    ui.ctx().request_repaint();
                }
                _ => {}
            }
        }
        if self.holds_gesture() && !ui.input(|input| input.pointer.any_down()) {
            self.button = None;
            host.editor.release();
        }
        let inside = host.editor.is_dragging() || (response.hovered() && !busy);
        let hovered = if inside { latest } else { None };
        host.editor.hover(hovered.map(|at| pointer(lens, at, held)));

        if host.editor.tool().paints() || (busy && response.secondary_clicked()) {
            return;
        }
        if let Some(at) = latest
            && ours
            && response.double_clicked()
            && !held.any()
        {
            hits::select_part(host.editor, lens.to_scene(at));
        }
        if let Some(at) = latest
            && response.secondary_clicked()
        {
            let under = hits::pick(host.editor, lens.to_scene(at));
            if !under.is_some_and(|id| host.editor.selection().contains(&id)) {
                host.editor.select(under);
            }
        }
        response.context_menu(|ui| host.draw(|cx| selection_menu(ui, cx)));
    }
}
