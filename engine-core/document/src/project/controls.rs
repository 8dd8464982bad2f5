//! Input actions and axes, and the controls that they are bound to.
//!
//! A key is named by its W3C `code`, such as `KeyA`, so that WASD holds on any layout. The names of other controls begin
//! with `Mouse`, `Wheel` or `Pad`, and each half of one that goes two ways ends in `+` or `-`.

use crate::scene::Form;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Something that the player can do, and the controls that do it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InputAction {
    pub name: String,
    #[serde(default)]
    pub keys: Vec<String>,
    /// Makes it an axis, which these controls pull towards -1 as `keys` pull it towards 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub negative: Option<Vec<String>>,
    /// The share of a stick's or trigger's travel that counts as nothing.
    #[serde(default = "usual_dead_zone", skip_serializing_if = "is_usual")]
    pub dead_zone: f32,
}

fn usual_dead_zone() -> f32 {
    0.2
}

fn is_usual(dead_zone: &f32) -> bool {
    *dead_zone == usual_dead_zone()
}

/// The keys of a second player at one keyboard, besides the arrows and the number pad.
const RIGHT_KEYS: &str = "enter shiftright controlright altright backspace comma period slash semicolon quote backslash \
    bracketleft bracketright keyu keyi keyo keyp keyj keyk keyl keym";

/// A name, its controls, and for an axis those of its negative side; controls are parted by spaces.
type Row = (&'static str, &'static str, Option<&'static str>);

const STANDARD: &[Row] = &[
    (
        "move_x",
        "KeyD ArrowRight PadLeftStickX+ PadDPadRight",
        Some("KeyA ArrowLeft PadLeftStickX- PadDPadLeft"),
    ),
    (
        "move_y",
        "KeyW ArrowUp PadLeftStickY+ PadDPadUp",
        Some("KeyS ArrowDown PadLeftStickY- PadDPadDown"),
    ),
    (
        "look_x",
        "MouseX+ PadRightStickX+ KeyL",
        Some("MouseX- PadRightStickX- KeyJ"),
    ),
    (
        "look_y",
        "MouseY+ PadRightStickY+ KeyI",
        Some("MouseY- PadRightStickY- KeyK"),
    ),
    ("jump", "Space PadSouth Period", None),
    ("crouch", "KeyC PadEast Comma", None),
    ("fire", "MouseLeft KeyF PadRightTrigger2 Slash", None),
    ("use", "KeyE Enter PadWest", None),
    ("camera", "KeyV PadNorth KeyM", None),
    ("fly", "KeyG", None),
];
const ARCADE: &[Row] = &[
    (
        "move_x",
        "ArrowRight PadLeftStickX+ PadDPadRight",
        Some("ArrowLeft PadLeftStickX- PadDPadLeft"),
    ),
    (
        "move_y",
        "ArrowUp PadLeftStickY+ PadDPadUp",
        Some("ArrowDown PadLeftStickY- PadDPadDown"),
    ),
    ("jump", "KeyZ Space PadSouth", None),
    ("fire", "KeyX PadWest", None),
    ("use", "KeyE Enter PadRightTrigger", None),
];
const NO_MOUSE: &[Row] = &[
    ("move_x", "KeyD PadLeftStickX+", Some("KeyA PadLeftStickX-")),
    ("move_y", "KeyW PadLeftStickY+", Some("KeyS PadLeftStickY-")),
    (
        "look_x",
        "ArrowRight PadRightStickX+",
        Some("ArrowLeft PadRightStickX-"),
    ),
    ("look_y", "ArrowUp PadRightStickY+", Some("ArrowDown PadRightStickY-")),
    ("fire", "KeyF PadRightTrigger2", None),
];

impl InputAction {
    /// The controls that every gamepad has.
    pub fn pad_controls() -> impl Iterator<Item = String> {
        let buttons = "South East West North LeftTrigger RightTrigger LeftTrigger2 RightTrigger2 Select Start LeftThumb RightThumb \
            DPadUp DPadDown DPadLeft DPadRight LeftStickX+ LeftStickX- LeftStickY+ LeftStickY- RightStickX+ RightStickX- RightStickY+ RightStickY-";
        buttons.split_whitespace().map(|button| format!("Pad{button}"))
    }

    /// An action, or with `axis` an axis, that is bound to nothing.
    pub fn new(name: impl Into<String>, axis: bool) -> Self {
        Self {
            name: name.into(),
            keys: Vec::new(),
            negative: axis.then(Vec::new),
            dead_zone: usual_dead_zone(),
        }
    }

    /// What players are shown for it, or for one side of an axis: "Jump", or "Move left".
    pub fn title(&self, is_negative: bool) -> String {
        let name = self.name.as_str();
        if self.negative.is_none() {
            return crate::scene::Form::label(name);
        }
        let (stem, positive, negative) = if let Some(stem) = name.strip_suffix("_x") {
            (stem, "right", "left")
        } else if let Some(stem) = name.strip_suffix("_y") {
            (stem, "up", "down")
        } else {
            (name, "+", "-")
        };
        let direction = if is_negative { negative } else { positive };
        format!("{} {direction}", crate::scene::Form::label(stem))
    }

    /// What the built-in components listen to.
    pub fn starters() -> Vec<Self> {
        Self::of_rows(STANDARD)
    }

    /// Ready sets of bindings, by their titles.
    pub fn presets() -> Vec<(&'static str, Vec<Self>)> {
        let over_standard = |rows| {
            let mut actions = Self::starters();
            Self::rebind(&mut actions, Self::of_rows(rows));
            actions
        };
        vec![
            ("WASD, mouse and gamepad", Self::starters()),
            ("Arrows, Z and X", over_standard(ARCADE)),
            ("WASD, and arrows to look", over_standard(NO_MOUSE)),
        ]
    }

    /// Puts actions in the places of those with their names, and adds the rest.
    pub fn rebind(actions: &mut Vec<Self>, new: Vec<Self>) {
        for new in new {
            match actions.iter_mut().find(|old| old.name == new.name) {
                Some(old) => *old = new,
                None => actions.push(new),
            }
        }
    }

    fn of_rows(rows: &[Row]) -> Vec<Self> {
        let split = |keys: &str| keys.split(' ').map(str::to_owned).collect();
        let action = |(name, keys, negative): &Row| Self {
            keys: split(keys),
            negative: negative.map(split),
            ..Self::new(*name, false)
        };
        rows.iter().map(action).collect()
    }

    /// A control's name for people. A key's is what it shows on a US keyboard.
    pub fn label(control: &str) -> String {
        if matches!(control, "MouseLeft" | "MouseRight" | "MouseMiddle") {
            return format!("{} click", &control["Mouse".len()..]);
        }
        if matches!(control, "PadLeftTrigger" | "PadRightTrigger") {
            return Form::label(&control.replace("Trigger", "Bumper"));
        }
        let bare = ["Key", "Digit", "Arrow"]
            .iter()
            .find_map(|prefix| control.strip_prefix(prefix));
        let mut name = bare.unwrap_or(control).to_owned();
        for (half, direction) in [("X+", "Right"), ("X-", "Left"), ("Y+", "Up"), ("Y-", "Down")] {
            if let Some(axis) = control.strip_suffix(half) {
                name = format!("{axis}{direction}");
            }
        }
        Form::label(&name.replace("Trigger2", "Trigger").replace("PadDPad", "D-pad"))
    }

    /// Whether a control goes to the second of two players at one keyboard.
    pub fn is_right_key(control: &str) -> bool {
        let begins = |start: &str| {
            control
                .get(..start.len())
                .is_some_and(|prefix| prefix.eq_ignore_ascii_case(start))
        };
        begins("arrow") || begins("numpad") || RIGHT_KEYS.split(' ').any(|key| key.eq_ignore_ascii_case(control))
    }

    /// The controls of both its sides.
    pub fn controls(&self) -> impl Iterator<Item = &String> {
        self.keys.iter().chain(self.negative.iter().flatten())
    }

    /// The other actions that a control of this one is bound to as well, and this one if it is on both its sides.
    pub fn conflicts<'a>(&self, control: &str, all: &'a [Self]) -> Vec<&'a str> {
        let uses = |action: &Self| {
            action
                .controls()
                .filter(|bound| bound.eq_ignore_ascii_case(control))
                .count()
        };
        all.iter()
            .filter(|other| uses(other) > usize::from(other.name == self.name))
            .map(|other| &*other.name)
            .collect()
    }
}
