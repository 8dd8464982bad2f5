//! The mouse in the viewport: panning and zooming, and everything else handed on to the tools.

use super::Lens;
use crate::panels::selection_menu;
use crate::project::Cx;
use backlot_model::{Eye, Pointer};
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Response, Ui};
use glam::vec2;

pub fn pointer(lens: Lens, at: Pos2, modifiers: Modifiers) -> Pointer {
    Pointer {
        at: lens.to_scene(at),
        shift: modifiers.shift,
        ctrl: modifiers.command,
    }
}

#[derive(Clone, Default)]
pub struct Mouse {
    /// The button that holds the open gesture.
    button: Option<PointerButton>,
    /// Notches of the wheel that have not yet made a whole step of zoom.
    notches: f32,
}

impl Mouse {
    /// Returns whether the view is being panned, or Space is held to do so. With `any_button`, every drag pans.
    pub fn navigate(&mut self, ui: &Ui, eye: &mut Eye, response: &Response, any_button: bool) -> bool {
        let space =
            ui.input(|input| input.key_down(Key::Space)) && !ui.ctx().text_edit_focused() && self.button.is_none();
        let grabbed = response.dragged_by(PointerButton::Middle) || ((space || any_button) && response.dragged());
        let mut pan = if grabbed {
            response.drag_delta()
        } else {
            egui::Vec2::ZERO
        };
        if let Some(at) = ui.ctx().pointer_latest_pos().filter(|_| response.contains_pointer()) {
            let offset = at - response.rect.center();
            let about = eye.centre + vec2(offset.x, offset.y) / eye.zoom;
            for event in ui.input(|input| input.events.clone()) {
                match event {
                    // A trackpad scrolls in points, and pans; a wheel turns in lines, and zooms.
                    Event::MouseWheel {
                        unit: MouseWheelUnit::Point,
                        delta,
                        modifiers,
                        ..
                    } if modifiers.command => {
                        eye.zoom_to(eye.zoom * (delta.y / 200.0).exp(), about);
                    }
                    Event::MouseWheel {
                        unit: MouseWheelUnit::Point,
                        delta,
                        ..
                    } => pan += delta,
                    Event::MouseWheel { delta, .. } => {
                        pan.x += delta.x * 40.0;
                        self.notches += delta.y.clamp(-1.0, 1.0);
                        if self.notches.abs() >= 1.0 {
                            eye.step_zoom(std::mem::take(&mut self.notches) > 0.0, about);
                        }
                    }
                    Event::Zoom(factor) => eye.zoom_to(eye.zoom * factor, about),
                    _ => {}
                }
            }
        }
        eye.centre -= vec2(pan.x, pan.y) / eye.zoom;
        grabbed || (space && response.hovered())
    }

    /// Goes through the events one by one, so that a fast stroke or a click within one frame loses nothing.
    pub fn use_tools(&mut self, ui: &Ui, cx: &mut Cx, response: &Response, lens: Lens, busy: bool) {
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
                Event::PointerMoved(at) if cx.editor.is_dragging() => cx.editor.hover(Some(pointer(lens, at, held))),
                Event::PointerButton {
                    pos,
                    button: button @ (PointerButton::Primary | PointerButton::Secondary),
                    pressed: true,
                    modifiers,
                } if ours && !cx.editor.is_dragging() && response.rect.contains(pos) => {
                    self.button = Some(button);
                    cx.editor
                        .press(pointer(lens, pos, modifiers), button == PointerButton::Secondary);
                }
                Event::PointerButton {
                    pos,
                    button,
                    pressed: false,
                    modifiers,
                } if self.button == Some(button) => {
                    cx.editor.hover(Some(pointer(lens, pos, modifiers)));
                    cx.editor.release();
                    self.button = None;
                    ui.ctx().request_repaint();
                }
                _ => {}
            }
        }
        if self
            .button
            .take_if(|_| !ui.input(|input| input.pointer.any_down()))
            .is_some()
        {
            cx.editor.release();
        }
        let inside = cx.editor.is_dragging() || (response.hovered() && !busy);
        cx.editor
            .hover(latest.filter(|_| inside).map(|at| pointer(lens, at, held)));

        if cx.editor.tool().paints() || (busy && response.secondary_clicked()) {
            return;
        }
        if let Some(at) = latest.filter(|_| ours && response.double_clicked() && !held.any()) {
            cx.editor.select_part(lens.to_scene(at));
        }
        if let Some(at) = latest.filter(|_| response.secondary_clicked()) {
            let under = cx.editor.pick(lens.to_scene(at));
            if !under.is_some_and(|id| cx.editor.selection().contains(&id)) {
                cx.editor.select(under);
            }
        }
        response.context_menu(|ui| selection_menu(ui, cx));
    }
}
