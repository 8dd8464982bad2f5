//! What the boxes go by in a game.

use super::cursors::{self, Menus};
use super::speech;
use crate::input::Options;
use crate::session::players::owner;
use crate::state::Sim;
use crate::variable::{Variable, numbered};
use backlot_document::components::{Bar, Traits, Widget};
use backlot_document::{Entity, Id, InputAction};
use backlot_world::World;
use backlot_world::screen::{Setting, Spot, UiState, control_label};
use glam::Vec2;

/// What is known only at the machine that shows a game.
#[derive(Clone, Copy, Default)]
pub(crate) struct Viewer<'a> {
    pub options: Options,
    /// The player's own, in place of the project's.
    pub bindings: Option<&'a [InputAction]>,
    pub is_on_pad: bool,
    /// The touch controls that have a finger on them, each with where that is.
    pub pulls: &'a [(Id, Vec2)],
}

#[derive(Clone, Copy)]
pub(crate) struct LiveUi<'a> {
    pub sim: &'a Sim,
    /// Whose screen it is, and who a `#` stands for in what belongs to nobody.
    pub player: Option<u8>,
    /// With none, it is for a step, which must come to the same on every machine.
    pub viewer: Option<Viewer<'a>>,
    /// Which boxes show whatever they wait for, and whether the touch controls do.
    pub is_wanted: Option<&'a dyn Fn(&Entity) -> bool>,
}

impl<'a> LiveUi<'a> {
    pub(crate) fn new(sim: &'a Sim, viewer: Option<Viewer<'a>>) -> Self {
        Self {
            sim,
            player: None,
            viewer,
            is_wanted: None,
        }
    }
}

/// Whether a box's own variable, or its expression, lets it show.
pub(crate) fn is_turned_on(sim: &Sim, entity: &Entity, widget: &Widget) -> bool {
    widget.is_always_shown() || {
        let variable = numbered(&widget.shown_when, || owner(sim, entity.id));
        sim.allows(entity.id, &variable, &widget.expressions)
    }
}

impl UiState for LiveUi<'_> {
    fn is_on(&self, entity: &Entity, widget: &Widget) -> bool {
        match self.is_wanted {
            Some(is_wanted) => is_turned_on(self.sim, entity, widget) || is_wanted(entity),
            None => !entity.has_trait(Traits::TOUCH_CONTROL) && is_turned_on(self.sim, entity, widget),
        }
    }

    fn variable(&self, _: &World, id: Id, name: &str) -> Option<Variable> {
        self.sim.variable(Some(id), name)
    }

    fn language<'a>(&'a self, _: &'a World) -> &'a str {
        self.sim.language()
    }

    fn player(&self, id: Id) -> Option<u8> {
        Some(owner(self.sim, id).or(self.player).unwrap_or(1))
    }

    fn scroll(&self, id: Id) -> f32 {
        let view = self.sim.get::<Menus>().view(self.player);
        view.and_then(|view| view.scrolls.get(&id).copied()).unwrap_or(0.0)
    }

    fn open_dropdown(&self) -> Option<Spot> {
        self.sim.get::<Menus>().view(self.player)?.open
    }

    fn has_caret(&self, id: Id) -> bool {
        self.viewer.is_some() && cursors::fields_typed_in(self.sim).any(|field| self.sim.world.is_within(id, field))
    }

    fn button_is_down(&self, button: Spot) -> Option<bool> {
        cursors::button_is_down(self.sim, button)
    }

    fn pull_on(&self, control: Id) -> Option<Vec2> {
        let (_, pull) = self.viewer?.pulls.iter().find(|(id, _)| *id == control)?;
        Some(*pull)
    }

    fn bar_value(&self, id: Id, bar: &Bar) -> f32 {
        let name = numbered(&bar.variable, || self.player(id));
        self.sim
            .variable(Some(id), &name)
            .map_or(0.0, |value| value.amount() as f32)
    }

    fn revealed(&self, text: Id) -> usize {
        speech::revealed(self.sim, text)
    }

    fn setting(&self, setting: Setting) -> f32 {
        self.viewer.unwrap_or_default().options.level(setting)
    }

    fn control(&self, world: &World, action: &str) -> String {
        let viewer = self.viewer.unwrap_or_default();
        let actions = viewer.bindings.unwrap_or(&world.assets().settings().actions);
        control_label(actions, action, viewer.is_on_pad)
    }
}
