//! What the boxes go by: a game, or the scene as it is designed.

use super::controls::Setting;
use super::layout::Spot;
use crate::world::World;
use backlot_document::components::{Bar, Traits, Widget};
use backlot_document::{Entity, Id, InputAction, Variable};
use glam::Vec2;

/// The name of the first control of an input action that is on a gamepad, or of the first that is not.
pub fn control_label(actions: &[InputAction], action: &str, on_pad: bool) -> String {
    let Some(bound) = actions.iter().find(|bound| bound.name == action) else {
        return "?".into();
    };
    let suits = |control: &&String| control.starts_with("Pad") == on_pad;
    let control = bound.keys.iter().find(suits).or(bound.keys.first());
    let label = control.map_or("?".into(), |control| InputAction::label(control));
    match label.strip_prefix("Pad ").unwrap_or(&label) {
        "south" => "A".into(),
        "east" => "B".into(),
        "west" => "X".into(),
        "north" => "Y".into(),
        "Escape" => "Esc".into(),
        other => other.into(),
    }
}

pub trait UiState {
    /// Whether a box's Shown when lets it show.
    fn is_on(&self, entity: &Entity, widget: &Widget) -> bool;

    /// What a name means for a box.
    fn variable(&self, world: &World, id: Id, name: &str) -> Option<Variable>;

    /// The code of the one that texts are shown in.
    fn language<'a>(&'a self, world: &'a World) -> &'a str;

    /// Whose number a `#` stands for in a box.
    fn player(&self, _id: Id) -> Option<u8> {
        None
    }

    /// How far a container has been scrolled.
    fn scroll(&self, _id: Id) -> f32 {
        0.0
    }

    /// The drop-down whose options show.
    fn open_dropdown(&self) -> Option<Spot> {
        None
    }

    /// Whether a text is of a field that is being typed in.
    fn has_caret(&self, _id: Id) -> bool {
        false
    }

    // The rest changes only the picture, and no box's place.

    /// `None` unless the button is pointed at or chosen.
    fn button_is_down(&self, _button: Spot) -> Option<bool> {
        None
    }

    /// Where a finger is on a touch control: from its middle, right and down, up to 1 at the rim.
    fn pull_on(&self, _control: Id) -> Option<Vec2> {
        None
    }

    fn bar_value(&self, _id: Id, bar: &Bar) -> f32 {
        bar.full * 2.0 / 3.0
    }

    /// How many letters of a text show.
    fn revealed(&self, _text: Id) -> usize {
        usize::MAX
    }

    /// One of the player's own, from 0 to 1.
    fn setting(&self, _setting: Setting) -> f32 {
        1.0
    }

    /// What the player presses for an input action.
    fn control(&self, world: &World, action: &str) -> String {
        control_label(&world.assets().settings().actions, action, false)
    }
}

/// The screen UI without a game, with the first values of the variables that are declared.
#[derive(Clone, Copy, Default)]
pub struct AsDesigned<'a> {
    /// With none, the one that the game is written in.
    pub language: &'a str,
    /// Which of the boxes that wait for something, or are for a touch screen, show all the same.
    pub is_wanted: Option<&'a dyn Fn(&Entity) -> bool>,
}

impl UiState for AsDesigned<'_> {
    fn is_on(&self, entity: &Entity, widget: &Widget) -> bool {
        match self.is_wanted {
            Some(is_wanted) => widget.is_always_shown() || is_wanted(entity),
            None => widget.is_always_shown() && !entity.has_trait(Traits::TOUCH_CONTROL),
        }
    }

    fn variable(&self, world: &World, id: Id, name: &str) -> Option<Variable> {
        let of_entity = world.scene().declarer(id, name).map(|(_, declared)| declared);
        let first_value = of_entity.or_else(|| world.shared_declaration(name))?.first_value();
        // With nothing to show, a text shows the name, and a list some stand-ins.
        let is_blank = matches!(first_value, Variable::Text(_) | Variable::List(_)) && !first_value.is_on();
        (!is_blank).then_some(first_value)
    }

    fn language<'a>(&'a self, world: &'a World) -> &'a str {
        if self.language.is_empty() {
            &world.assets().settings().language
        } else {
            self.language
        }
    }
}
