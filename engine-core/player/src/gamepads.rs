//! Gamepads, in the order in which the system lists them.

use backlot_sim::{Controls, Rumble};
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Ticks};
use gilrs::{Axis, Button, EventType, Gilrs};
use std::collections::BTreeMap;

/// A control's name, as bindings have it, and its level: from 0 to 1, or for a stick's `axis` from -1.
#[derive(Clone, Debug, PartialEq)]
struct Reading {
    name: String,
    level: f32,
    axis: bool,
}

impl Reading {
    fn of_button(button: Button, level: f32) -> Option<Self> {
        if button == Button::Unknown {
            return None;
        }
        Some(Self {
            name: format!("Pad{button:?}"),
            level,
            axis: false,
        })
    }

    fn of_axis(axis: Axis, level: f32) -> Option<Self> {
        if axis == Axis::Unknown {
            return None;
        }
        Some(Self {
            name: format!("Pad{axis:?}"),
            level,
            axis: true,
        })
    }

    /// A D-pad that is a hat comes as two axes, each of which stands for two buttons.
    fn of_moved_axis(axis: Axis, level: f32) -> Vec<Self> {
        let buttons = match axis {
            Axis::DPadX => [(Button::DPadLeft, -level), (Button::DPadRight, level)],
            Axis::DPadY => [(Button::DPadDown, -level), (Button::DPadUp, level)],
            _ => return Vec::from_iter(Self::of_axis(axis, level)),
        };
        buttons
            .into_iter()
            .filter_map(|(button, level)| Self::of_button(button, (level > 0.5).into()))
            .collect()
    }

    /// Returns the control that this has pushed well over, if it has.
    fn apply(self, controls: &mut Controls) -> Option<String> {
        if self.axis {
            controls.set_axis(&self.name, self.level)
        } else {
            controls.set_level(&self.name, self.level)
        }
        if self.level.abs() <= 0.6 {
            None
        } else if self.axis {
            Some(self.name + if self.level > 0.0 { "+" } else { "-" })
        } else {
            Some(self.name)
        }
    }
}

/// Where the system offers no gamepads, there simply are none.
pub struct Pads {
    gilrs: Option<Gilrs>,
    /// The last rumble of each, which ends when it is dropped.
    rumbles: BTreeMap<usize, Effect>,
}

impl Default for Pads {
    fn default() -> Self {
        // The project has its own dead zones, so gilrs's are left out.
        Self {
            gilrs: gilrs::GilrsBuilder::new().with_default_filters(false).build().ok(),
            rumbles: BTreeMap::new(),
        }
    }
}

impl Pads {
    /// Hands on what has happened since the last call. Returns a control that was pressed meanwhile, for binding it.
    pub fn poll(&mut self, controls: &mut Controls) -> Option<String> {
        self.poll_for(&mut [controls])
    }

    /// The same for several games.
    pub fn poll_for(&mut self, games: &mut [&mut Controls]) -> Option<String> {
        let pads = self.gilrs.as_mut()?;
        let mut pressed = None;
        let connected = |pads: &Gilrs| pads.gamepads().map(|(id, _)| id).collect::<Vec<_>>();
        // A game learns of a pad when it is plugged in, before anything is pressed.
        for controls in games.iter_mut() {
            controls.pads(pads.gamepads().count());
        }
        while let Some(event) = pads.next_event() {
            let readings = match event.event {
                EventType::ButtonChanged(button, level, _) => Vec::from_iter(Reading::of_button(button, level)),
                EventType::AxisChanged(axis, level, _) => Reading::of_moved_axis(axis, level),
                _ => continue,
            };
            let all = connected(pads);
            let Some(at) = all.iter().position(|id| *id == event.id) else {
                continue;
            };
            for pad in games
                .iter_mut()
                .filter_map(|controls| controls.pads(all.len()).get_mut(at))
            {
                for reading in &readings {
                    pressed = reading.clone().apply(pad).or(pressed);
                }
            }
        }
        pressed
    }

    /// It takes the place of any that is going on. A gamepad without motors stays still.
    pub fn rumble(&mut self, rumble: &Rumble) {
        let Some(gilrs) = &mut self.gilrs else { return };
        let all = gilrs.gamepads().enumerate();
        let able = all.filter(|(place, (_, pad))| rumble.pads.contains(place) && pad.is_ff_supported());
        let able: Vec<_> = able.map(|(place, (id, _))| (place, id)).collect();
        let magnitude = (rumble.strength * f32::from(u16::MAX)) as u16;
        for (place, id) in able {
            let mut effect = EffectBuilder::new();
            for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
                effect.add_effect(BaseEffect {
                    kind,
                    ..BaseEffect::default()
                });
            }
            let ticks = Ticks::from_ms((rumble.seconds * 1000.0) as u32);
            let made = effect.repeat(Repeat::For(ticks)).gamepads(&[id]).finish(gilrs);
            match made.and_then(|effect| effect.play().map(|()| effect)) {
                Ok(effect) => drop(self.rumbles.insert(place, effect)),
                Err(error) => tracing::debug!("a gamepad cannot rumble: {error}"),
            }
        }
    }

    /// The names of those that are plugged in.
    pub fn names(&self) -> Vec<String> {
        self.gilrs
            .iter()
            .flat_map(Gilrs::gamepads)
            .map(|(_, pad)| pad.name().to_owned())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use backlot_document::InputAction;

    #[test]
    fn a_hat_presses_and_releases_the_buttons_of_a_d_pad() {
        let mut controls = Controls::default();
        for (axis, level, pressed, wanted) in [
            (Axis::DPadX, 1.0, Some("PadDPadRight"), [1.0, 0.0]),
            (Axis::DPadX, 0.0, None, [0.0, 0.0]),
            (Axis::DPadY, 1.0, Some("PadDPadUp"), [0.0, 1.0]),
            (Axis::DPadY, -1.0, Some("PadDPadDown"), [0.0, -1.0]),
            (Axis::DPadX, -1.0, Some("PadDPadLeft"), [-1.0, -1.0]),
            (Axis::DPadY, 0.0, None, [-1.0, 0.0]),
        ] {
            let readings = Reading::of_moved_axis(axis, level).into_iter();
            let names: Vec<_> = readings
                .filter_map(|reading| reading.apply(&mut controls.pads(1)[0]))
                .collect();
            assert_eq!(names, Vec::from_iter(pressed));
            // A button counts as held in the tick in which it was let go.
            controls.take_input(&InputAction::starters(), 1.0 / 60.0);
            let input = controls.take_input(&InputAction::starters(), 1.0 / 60.0);
            assert_eq!(
                [input.axis("move_x"), input.axis("move_y")],
                wanted,
                "{axis:?} at {level}"
            );
        }
    }

    #[test]
    fn sticks_and_buttons_reach_the_standard_actions_past_their_dead_zone() {
        let mut controls = Controls::default();
        let readings = [
            Reading::of_axis(Axis::LeftStickX, -0.8),
            Reading::of_axis(Axis::LeftStickY, 0.15),
            Reading::of_button(Button::South, 1.0),
            Reading::of_button(Button::RightTrigger2, 0.4),
        ];
        let pressed: Vec<_> = readings
            .into_iter()
            .filter_map(|reading| reading.unwrap().apply(&mut controls.pads(1)[0]))
            .collect();
        assert_eq!(pressed, ["PadLeftStickX-", "PadSouth"]);
        let input = controls.take_input(&InputAction::starters(), 1.0 / 60.0);
        assert_eq!(
            (
                input.axis("move_x"),
                input.axis("move_y"),
                input.holds("jump"),
                input.holds("fire")
            ),
            (-0.75, 0.0, true, true)
        );
    }
}
