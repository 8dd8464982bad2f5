//! Fingers on a screen. One that lands on a touch control works that until it lifts, and any other is the mouse.

use crate::game::Game;
use crate::input::{Controls, Input};
use backlot_document::components::{TouchButton, TouchStick, Traits};
use backlot_document::{Bounds, Id, InputAction};
use glam::{UVec2, Vec2};
use std::collections::BTreeMap;

/// The share of a stick's travel that counts as nothing, and that from which it counts as right over.
const TRAVEL: (f32, f32) = (0.15, 0.7);
/// A finger that crosses the picture's shorter side counts as a mouse that moves so many pixels.
const SWIPE: f32 = 700.0;

struct Finger {
    at: Vec2,
    /// The control that it landed on, with its pixels.
    on: Option<(Id, Bounds)>,
    /// It has lifted, and counts for one more tick, so that a tap between two is not lost.
    is_gone: bool,
}

#[derive(Default)]
pub(crate) struct Fingers(BTreeMap<u64, Finger>);

impl Finger {
    /// From the middle of its control, right and down, up to 1 at the rim.
    fn pull(&self) -> Option<(Id, Vec2)> {
        self.on.map(|(id, area)| {
            (
                id,
                ((self.at - area.centre()) * 2.0 / area.size().max(Vec2::ONE)).clamp_length_max(1.0),
            )
        })
    }
}

impl Fingers {
    pub(crate) fn put(&mut self, finger: u64, (at, size): (Vec2, UVec2), game: &Game, controls: &mut Controls) {
        let known = self.0.remove(&finger).filter(|held| !held.is_gone);
        let landed = || {
            let layout = game.touch_layout(game.world(), size);
            let controls = layout.boxes.iter().filter(|placed| {
                game.world()
                    .scene()
                    .get(placed.id)
                    .is_some_and(|entity| entity.has_trait(Traits::TOUCH_CONTROL))
            });
            // A thumb often lands just beside what it means.
            let areas = controls.map(|placed| (placed.id, layout.in_pixels(placed.bounds)));
            let near = areas.filter(|(_, area)| area.grown(area.size().min_element() / 4.0).contains(at));
            near.min_by_key(|(_, area)| area.centre().distance(at) as u32)
        };
        let on = known.as_ref().map_or_else(landed, |held| held.on);
        match (on, game.wants_mouse(), known) {
            (None, true, Some(old)) => controls.move_mouse((at - old.at) * SWIPE / size.min_element().max(1) as f32),
            (None, false, known) => {
                controls.point(Some((at, size)));
                if known.is_none() {
                    controls.set("MouseLeft", true);
                }
            }
            _ => {}
        }
        self.0.insert(finger, Finger { at, on, is_gone: false });
    }

    pub(crate) fn lift(&mut self, finger: u64, controls: &mut Controls) {
        if let Some(held) = self.0.get_mut(&finger) {
            held.is_gone = true;
            if held.on.is_none() {
                controls.set("MouseLeft", false);
            }
        }
    }

    pub(crate) fn pulls(&self) -> Vec<(Id, Vec2)> {
        self.0.values().filter_map(Finger::pull).collect()
    }

    /// A tick's input with what the touch controls add to it.
    pub(crate) fn add_to(&mut self, mut input: Input, game: &Game, actions: &[InputAction]) -> Input {
        for (id, pull) in self.pulls() {
            let Some(entity) = game.world().scene().get(id) else {
                continue;
            };
            let level = |pull: f32| {
                ((pull.abs() - TRAVEL.0) / (TRAVEL.1 - TRAVEL.0))
                    .clamp(0.0, 1.0)
                    .copysign(pull)
            };
            let stick = entity
                .get::<TouchStick>()
                .map(|stick| [(&stick.across, level(pull.x)), (&stick.up, level(-pull.y))]);
            let button = entity
                .get::<TouchButton>()
                .map(|button| (&button.action, if button.reverse { -1.0 } else { 1.0 }));
            for (name, level) in stick.into_iter().flatten().chain(button) {
                input = match actions.iter().find(|action| action.name == *name) {
                    Some(InputAction { negative: Some(_), .. }) => {
                        let sum = input.axis(name) + level;
                        input.with_axis(name, sum)
                    }
                    Some(_) if level >= 0.5 => input.with(name),
                    _ => input,
                };
            }
        }
        self.0.retain(|_, finger| !finger.is_gone);
        input
    }
}
