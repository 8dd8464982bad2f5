//! Orbiting, panning, zooming and flying.

use crate::input::controls;
use backlot_model::viewport::{space, surfaces};
use backlot_model::{Editor, Orbit};
use egui::{Event, MouseWheelUnit, PointerButton, Response, Ui};
use glam::{Vec2, Vec3, vec2};

/// The keys that fly, by their place on the keyboard.
const WAYS: [(&str, Vec3); 6] = [
    ("KeyW", Vec3::NEG_Z),
    ("KeyS", Vec3::Z),
    ("KeyA", Vec3::NEG_X),
    ("KeyD", Vec3::X),
    ("KeyQ", Vec3::NEG_Y),
    ("KeyE", Vec3::Y),
];
/// How much nearer one notch of the wheel comes.
const NOTCH: f32 = 0.85;

#[derive(Default)]
pub struct Navigation {
    /// The button that steers, from its press in the view until the frame after its release.
    held: Option<PointerButton>,
    /// Whether the view has moved since, so that the release is no click.
    moved: bool,
    keys: [bool; WAYS.len()],
}

impl Navigation {
    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    /// While it is, the keys are not shortcuts.
    pub fn is_flying(&self) -> bool {
        self.held == Some(PointerButton::Secondary)
    }

    /// Returns whether the mouse is steering, and so not for the tools.
    pub(super) fn steer(&mut self, ui: &Ui, editor: &mut Editor, response: &Response) -> bool {
        let mut orbit = space::orbit(editor);
        let size = editor.viewport().size;
        let (events, modifiers, latest) =
            ui.input(|input| (input.events.clone(), input.modifiers, input.pointer.latest_pos()));
        let pointer = latest.map_or(size / 2.0, |at| {
            vec2(at.x - response.rect.left(), at.y - response.rect.top())
        });
        for event in events {
            let zoom = match event {
                Event::PointerButton {
                    button,
                    pressed: true,
                    modifiers,
                    ..
                } if response.contains_pointer() && !editor.is_dragging() => {
                    let pans = ui.input(|input| input.key_down(egui::Key::Space));
                    if button != PointerButton::Primary || modifiers.alt || pans {
                        self.held = Some(button);
                        self.moved = button != PointerButton::Secondary;
                        self.keys = Default::default();
                    }
                    continue;
                }
                Event::Key { .. } => {
                    let key = controls::physical(&event)
                        .and_then(|(code, down)| Some((WAYS.iter().position(|(key, _)| *key == code)?, down)));
                    if let Some((index, down)) = key {
                        self.keys[index] = down;
                    }
                    continue;
                }
                _ if !response.contains_pointer() => continue,
                // A trackpad scrolls in points, and orbits; a wheel turns in lines, and zooms.
                Event::MouseWheel {
                    unit: MouseWheelUnit::Point,
                    delta,
                    modifiers,
                    ..
                } if modifiers.command => (-delta.y / 200.0).exp(),
                Event::MouseWheel {
                    unit: MouseWheelUnit::Point,
                    delta,
                    modifiers,
                    ..
                } => {
                    if modifiers.shift {
                        orbit.pan(vec2(delta.x, delta.y), size)
                    } else {
                        orbit.orbit(vec2(delta.x, delta.y))
                    }
                    continue;
                }
                Event::MouseWheel { delta, .. } => NOTCH.powf(delta.y.clamp(-1.0, 1.0)),
                Event::Zoom(factor) => 1.0 / factor,
                _ => continue,
            };
            orbit.zoom(zoom, zoom_centre(editor, &orbit, pointer));
        }
        let drag = if response.dragged() {
            vec2(response.drag_delta().x, response.drag_delta().y)
        } else {
            Vec2::ZERO
        };
        let pans = modifiers.shift
            || ui.input(|input| input.key_down(egui::Key::Space))
            || (space::pane(editor) > 0 && orbit.flat && !modifiers.alt);
        let before = orbit;
        match self.held {
            Some(PointerButton::Secondary) if !orbit.flat => {
                let way: Vec3 = WAYS
                    .iter()
                    .zip(self.keys)
                    .filter(|(_, down)| *down)
                    .map(|((_, way), _)| *way)
                    .sum();
                orbit.look(drag);
                orbit.fly(
                    way * if modifiers.shift { 3.0 } else { 1.0 },
                    ui.input(|input| input.stable_dt).min(0.25),
                );
                if way != Vec3::ZERO {
                    ui.ctx().request_repaint();
                }
            }
            Some(button) if pans || button == PointerButton::Secondary => orbit.pan(drag, size),
            Some(_) => orbit.orbit(drag),
            None => {}
        }
        self.moved |= orbit != before && (drag != Vec2::ZERO || self.keys.contains(&true));
        // This also pins the view that a new scene starts with, so that it does not follow later edits.
        space::set_orbit(editor, orbit);
        let steering = self.held.is_some() && self.moved;
        self.held
            .take_if(|button| !ui.input(|input| input.pointer.button_down(*button)));
        steering
    }
}

/// What is under the pointer. In an orthographic view, going along the line of sight would only lose the target.
fn zoom_centre(editor: &Editor, orbit: &Orbit, pointer: Vec2) -> Vec3 {
    if orbit.flat {
        let view = space::viewpoint(editor);
        view.point_at(pointer, view.depth(orbit.target))
    } else {
        surfaces::point_under(editor, pointer)
    }
}
