//! Panning and zooming a 2D view.

use backlot_model::Eye;
use egui::{Event, Key, MouseWheelUnit, PointerButton, Response, Ui};
use glam::vec2;

#[derive(Clone, Default)]
pub struct PanZoom {
    /// While a tool holds a button, Space does not pan.
    pub ignores_space: bool,
    /// Notches of the wheel that have not yet made a whole step of zoom.
    notches: f32,
}

impl PanZoom {
    /// Returns whether the view is being panned, or Space is held to do so. With `any_button`, every drag pans.
    pub fn navigate(&mut self, ui: &Ui, eye: &mut Eye, response: &Response, any_button: bool) -> bool {
        let space =
            ui.input(|input| input.key_down(Key::Space)) && !ui.ctx().text_edit_focused() && !self.ignores_space;
        let grabbed = response.dragged_by(PointerButton::Middle) || ((space || any_button) && response.dragged());
        let mut pan = if grabbed {
            response.drag_delta()
        } else {
            egui::Vec2::ZERO
        };
        if let Some(at) = ui.ctx().pointer_latest_pos()
            && response.contains_pointer()
        {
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
}
