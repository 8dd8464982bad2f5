//! The state of the keys, the mouse and the gamepads, and the input that the project's bindings make of it.

use super::actions::{Input, Pointer};
use backlot_document::InputAction;
use backlot_document::components::Device;
use glam::Vec2;
use std::collections::BTreeMap;

/// A mouse that moves so many pixels a second counts as a stick held right over.
const MOUSE_SPEED: f32 = 1000.0;
const MOST_PADS: usize = 32;

/// What one player has: the left of the keyboard, with the mouse; its right; and some gamepads.
#[derive(Clone)]
struct Share {
    left: bool,
    right: bool,
    pads: std::ops::Range<usize>,
}

impl Share {
    const ALL: Self = Self {
        left: true,
        right: true,
        pads: 0..MOST_PADS,
    };

    fn of_each(devices: &[Device], pads: usize) -> Vec<Self> {
        if devices == [Device::Automatic] {
            return vec![Self::ALL];
        }
        let is_free = |half| !devices.iter().any(|device| [half, Device::Keyboard].contains(device));
        let mut left = is_free(Device::LeftKeys);
        let mut right = is_free(Device::RightKeys);
        let wanting = devices
            .iter()
            .filter(|device| matches!(device, Device::Automatic | Device::Gamepad))
            .count();
        let mut short = wanting.saturating_sub(pads);
        let mut next = 0;
        let share = |device: &Device| {
            let (left, right, has_pad) = match device {
                Device::Automatic => {
                    let left = std::mem::take(&mut left);
                    let right = (if left { short < 2 } else { short > 0 }) && std::mem::take(&mut right);
                    let does_without = (left || right) && short > 0;
                    short -= usize::from(does_without);
                    (left, right, !does_without)
                }
                Device::Gamepad => (false, false, true),
                keys => (*keys != Device::RightKeys, *keys != Device::LeftKeys, false),
            };
            let first = next;
            next += usize::from(has_pad);
            Self {
                left,
                right,
                pads: first..next,
            }
        };
        devices.iter().map(share).collect()
    }

    fn has(&self, control: &str) -> bool {
        if self.left != self.right && InputAction::is_right_key(control) {
            self.right
        } else {
            self.left
        }
    }
}

/// Controls are named as in [`InputAction`], in any letter case.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    levels: BTreeMap<String, f32>,
    /// The most that each has been since the last tick, so that a tap between two ticks still counts.
    peaks: BTreeMap<String, f32>,
    /// Pixels right and up since the last tick.
    motion: Vec2,
    pointer: Option<(Vec2, glam::UVec2)>,
    typed: String,
    pads: Vec<Controls>,
}

impl Controls {
    /// Those of each gamepad, of so many that are plugged in.
    pub fn pads(&mut self, count: usize) -> &mut [Self] {
        if self.pads.len() != count.min(MOST_PADS) {
            self.pads = vec![Self::default(); count.min(MOST_PADS)];
        }
        &mut self.pads
    }

    /// The gamepads of one of several players, who have these devices, by their places among those that are plugged in.
    pub(crate) fn pads_of(&self, devices: &[Device], index: usize) -> std::ops::Range<usize> {
        let shares = Share::of_each(devices, self.pads.len());
        shares.get(index).map_or(0..0, |share| share.pads.clone())
    }

    /// Letters that were typed, as in [`Input::with_typed`].
    pub fn type_in(&mut self, text: &str) {
        self.typed
            .extend(text.chars().take(256usize.saturating_sub(self.typed.len())));
    }

    pub(crate) fn forget_typed(&mut self) {
        self.typed.clear();
    }

    /// A key or a button.
    pub fn set(&mut self, control: &str, down: bool) {
        self.set_level(control, down.into());
    }

    /// A trigger, or one half of a stick, from 0 to 1.
    pub fn set_level(&mut self, control: &str, level: f32) {
        let control = control.to_ascii_lowercase();
        let level = if level > 0.0 { level.min(1.0) } else { 0.0 };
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
        self.motion += if by.is_finite() {
            by * Vec2::new(1.0, -1.0)
        } else {
            Vec2::ZERO
        };
    }

    /// The pixel that the mouse is at, and the size of the game's picture; `None` while it is elsewhere.
    pub fn point(&mut self, pointer: Option<(Vec2, glam::UVec2)>) {
        self.pointer = pointer;
    }

    /// The wheel has turned up, or by a negative amount down.
    pub fn turn_wheel(&mut self, by: f32) {
        if by != 0.0 {
            self.peaks
                .insert(if by > 0.0 { "wheelup" } else { "wheeldown" }.into(), 1.0);
        }
    }

    /// For when the window loses focus, and will not hear of keys going up.
    pub fn release_all(&mut self) {
        *self = Self {
            pads: vec![Self::default(); self.pads.len()],
            ..Self::default()
        };
    }

    fn level(&self, control: &str, dead_zone: f32, seconds: f32) -> f32 {
        let mouse = self.motion / (MOUSE_SPEED * seconds);
        let held = [&self.levels, &self.peaks]
            .iter()
            .filter_map(|levels| levels.get(control))
            .fold(0.0, |a, b| b.max(a));
        let dead_zone = dead_zone.clamp(0.0, 0.95);
        let level = match control {
            "mousex+" => mouse.x,
            "mousex-" => -mouse.x,
            "mousey+" => mouse.y,
            "mousey-" => -mouse.y,
            _ => (held - dead_zone) / (1.0 - dead_zone),
        };
        level.max(0.0)
    }

    /// The input of a lone player, for a tick of so many seconds.
    pub fn take_input(&mut self, actions: &[InputAction], seconds: f32) -> Input {
        self.take_inputs(&[Device::Automatic], actions, seconds)
            .pop()
            .unwrap_or_default()
    }

    /// The same for each of several players, who have these devices.
    pub fn take_inputs(&mut self, devices: &[Device], actions: &[InputAction], seconds: f32) -> Vec<Input> {
        let shares = Share::of_each(devices, self.pads.len());
        let inputs = shares
            .iter()
            .map(|share| self.input_of(share, actions, seconds))
            .collect();
        (self.peaks, self.motion) = Default::default();
        for pad in self.pads.iter_mut() {
            pad.peaks.clear();
        }
        self.typed = self.typed.chars().skip(Input::MOST_TYPED).collect();
        inputs
    }

    fn input_of(&self, share: &Share, actions: &[InputAction], seconds: f32) -> Input {
        let down = self.level("mouseleft", 0.0, seconds) > 0.0;
        let pointer = self.pointer.map(|(at, screen)| Pointer {
            at: at.as_ivec2(),
            screen,
            down,
            wheel: i8::from(self.peaks.contains_key("wheelup")) - i8::from(self.peaks.contains_key("wheeldown")),
        });
        let mut input = if share.left {
            Input::default().with_pointer(pointer).with_typed(&self.typed)
        } else {
            Input::default()
        };
        for action in actions {
            let level = |control: &String| {
                let control = control.to_ascii_lowercase();
                let pads = self.pads.iter().take(share.pads.end).skip(share.pads.start);
                let sources = pads.chain(share.has(&control).then_some(self));
                sources
                    .map(|source| source.level(&control, action.dead_zone, seconds))
                    .fold(0.0, f32::max)
            };
            let side = |keys: &[String]| keys.iter().map(level).fold(0.0, f32::max);
            input = match &action.negative {
                Some(negative) => input.with_axis(&action.name, side(&action.keys) - side(negative)),
                None if side(&action.keys) > 0.0 => input.with(&action.name),
                None => input,
            };
        }
        input
    }
}
