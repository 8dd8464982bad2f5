//! The state of the keys, the mouse and the gamepads, and the input that the project's bindings make of it.

use crate::Input;
use backlot_document::InputAction;
use glam::Vec2;
use std::collections::BTreeMap;

/// A mouse that moves so many pixels a second counts as a stick held right over.
const MOUSE_SPEED: f32 = 1000.0;

/// Controls are named as in [`InputAction`], in any letter case.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    levels: BTreeMap<String, f32>,
    /// The most that each has been since the last tick, so that a tap between two ticks still counts.
    peaks: BTreeMap<String, f32>,
    /// Pixels right and up since the last tick.
    motion: Vec2,
    pointer: Option<(Vec2, glam::UVec2)>,
}

impl Controls {
    /// A key or a button.
    pub fn set(&mut self, control: &str, down: bool) {
        self.set_level(control, down.into());
    }

    /// A trigger, or one half of a stick, from 0 to 1.
    pub fn set_level(&mut self, control: &str, level: f32) {
        let (control, level) = (control.to_ascii_lowercase(), if level > 0.0 { level.min(1.0) } else { 0.0 });
        let peak = self.peaks.entry(control.clone()).or_default();
        *peak = peak.max(level);
        self.levels.insert(control, level);
    }

    /// Both halves of a stick's axis, from -1 to 1.
    pub fn set_axis(&mut self, axis: &str, value: f32) {
        for (half, level) in [('+', value), ('-', -value)] {
            self.set_level(&format!("{axis}{half}"), level);
            self.peaks.remove(&format!("{axis}{half}").to_ascii_lowercase());
        }
    }

    /// The mouse has moved so many pixels right and down.
    pub fn move_mouse(&mut self, by: Vec2) {
        self.motion += if by.is_finite() { by * Vec2::new(1.0, -1.0) } else { Vec2::ZERO };
    }

    /// The pixel that the mouse is at, and the size of the game's picture; `None` while it is elsewhere.
    pub fn point(&mut self, pointer: Option<(Vec2, glam::UVec2)>) {
        self.pointer = pointer;
    }

    /// The wheel has turned up, or by a negative amount down.
    pub fn turn_wheel(&mut self, by: f32) {
        if by != 0.0 {
            self.peaks.insert(if by > 0.0 { "wheelup" } else { "wheeldown" }.into(), 1.0);
        }
    }

    /// For when the window loses focus, and will not hear of keys going up.
    pub fn release_all(&mut self) {
        *self = Self::default();
    }

    fn level(&self, control: &str, dead_zone: f32, seconds: f32) -> f32 {
        let control = control.to_ascii_lowercase();
        let mouse = self.motion / (MOUSE_SPEED * seconds);
        let held =
            [&self.levels, &self.peaks].iter().filter_map(|levels| levels.get(&control)).fold(0.0, |a, b| b.max(a));
        let dead_zone = dead_zone.clamp(0.0, 0.95);
        let level = match control.as_str() {
            "mousex+" => mouse.x,
            "mousex-" => -mouse.x,
            "mousey+" => mouse.y,
            "mousey-" => -mouse.y,
            _ => (held - dead_zone) / (1.0 - dead_zone),
        };
        level.max(0.0)
    }

    /// The input for a tick of so many seconds.
    pub fn take_input(&mut self, actions: &[InputAction], seconds: f32) -> Input {
        let down = self.level("MouseLeft", 0.0, seconds) > 0.0;
        let mut input = Input::default().with_pointer(self.pointer.map(|(at, screen)| crate::Pointer {
            at: at.as_ivec2(),
            screen,
            down,
        }));
        for action in actions {
            let side =
                |keys: &[String]| keys.iter().map(|key| self.level(key, action.dead_zone, seconds)).fold(0.0, f32::max);
            input = match &action.negative {
                Some(negative) => input.with_axis(&action.name, side(&action.keys) - side(negative)),
                None if side(&action.keys) > 0.0 => input.with(&action.name),
                None => input,
            };
        }
        (self.peaks, self.motion) = Default::default();
        input
    }
}
