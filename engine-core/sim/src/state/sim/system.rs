//! What a system is: a struct that holds its state, and the functions by which it takes part in a game.

use super::Sim;
use crate::state::changed::Changed;
use crate::variable::Variable;
use backlot_document::{Area, Entity, Id, Visitor};
use backlot_world::World;
use backlot_world::stance::Stance;
use glam::{Affine3A, Quat, Vec3};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The parts of a step, in their order. Within one, systems run in the order of their registration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    /// What a turn brings besides input: players who come and go, and news from storage.
    Begin,
    /// The screen UI takes the input that is meant for it.
    Input,
    Animate,
    /// Behaviours work out where their bodies are to go.
    Move,
    /// Agents look round, decide and walk.
    Think,
    /// Kinematic bodies are sent to those places.
    Lead,
    Physics,
    Characters,
    /// Touches are counted, cameras follow, and guns fire.
    Sense,
    /// Behaviours act on what has happened.
    Behave,
    /// What has no health left meets its fate.
    Fate,
    Rules,
    /// What was spawned, destroyed or written is taken in. Then the game may be saved, loaded, or go to another scene.
    Settle,
    /// Sprite frames, effects and sounds.
    Present,
}

impl Stage {
    /// Whether it is left out while the world stands still, as it does behind a menu.
    pub(crate) fn needs_time(self) -> bool {
        (Self::Move..=Self::Fate).contains(&self)
    }
}

pub(crate) type Step = (Stage, fn(&mut Sim));

/// Gives a value that conditions and transitions can name, for an entity or what it is under.
pub(crate) type Parameter = fn(&Sim, Id, &str) -> Option<f32>;

/// How long a system's state lasts, and so where it is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// It begins afresh in each scene. A saved game holds it.
    Scene,
    /// It goes on from scene to scene. A saved game holds it.
    Game,
    /// It goes on when a game is loaded too. Only a player who joins is sent it.
    Run,
}

/// A picture of a game, as it is being brought to a time between two steps.
pub(crate) struct Showing<'a> {
    pub picture: &'a mut World,
    /// How far that time is from the last step but one to the last.
    pub blend: f32,
    /// Whether it is seen through the game's camera.
    pub through_camera: bool,
    /// The joints of each skinned mesh, or `None` for one that follows its entities.
    pub skins: Vec<(Id, Option<Vec<Affine3A>>)>,
}

/// Where a character or an agent is to walk in one step. With no velocity, it stands.
#[derive(Clone, Copy)]
pub(crate) struct Steering {
    pub to: Vec3,
    /// Straight there, in the scene's units a second.
    pub velocity: Vec3,
}

/// The struct is the one declaration of a system's state. Rewinding clones it, and the hash, saved games and the snapshots of
/// a network game serialise it. A field that is only a cache is `#[serde(skip)]`, and is filled by [`System::enrol`].
///
/// Every function may be left out.
pub(crate) trait System: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its key in saved games.
    const NAME: &'static str;
    const SCOPE: Scope = Scope::Scene;
    /// What it does in each step.
    const STEPS: &'static [Step] = &[];
    /// False for state that no step depends on, and that may differ between the players of a network game.
    const IS_HASHED: bool = true;
    /// Thousands of rules may ask in a tick, so only the systems that have one are asked. The first that answers counts.
    const PARAMETER: Option<Parameter> = None;

    // Entities that come and go

    /// Names the variables that an entity uses, each with its first value.
    fn declare(_entity: &Entity, _declare: &mut dyn FnMut(&str, Variable)) {}

    /// Changes new or changed entities before their bodies are made.
    fn prepare(_sim: &mut Sim, _changed: &Changed) {}

    /// Takes in entities that have come, changed or gone. It should cost what those are, and not what the scene holds.
    fn enrol(_sim: &mut Sim, _changed: &Changed) {}

    /// Drops what it knows of an entity that has been destroyed.
    fn forget(&mut self, _id: Id) {}

    /// Takes its own changes off entities that are about to be edited or saved.
    fn rest(_sim: &mut Sim, _changed: &Changed) {}

    /// A rule or a script is about to replace an entity.
    fn before_write(_sim: &mut Sim, _old: &Entity, _new: &Entity) {}

    /// The colliders of some entities have been made anew.
    fn after_rebuild(_sim: &mut Sim, _changed: &Changed) {}

    /// An edit has moved or reshaped some entities, and all systems have taken them in.
    fn after_edit(_sim: &mut Sim, _changed: &Changed) {}

    /// Some cells of a tile layer collide in another way.
    fn after_cells(_sim: &mut Sim, _layer: Id, _cells: &Area) {}

    // Scenes and saved games

    /// The scene is about to be left for another, which may be changed. `arrive_at` names where the characters go there.
    fn before_leave(_sim: &mut Sim, _next: &mut World, _arrive_at: &str) {}

    /// The scene is about to be left for a new game.
    fn before_new_game(_sim: &mut Sim) {}

    /// What it knows of an entity that stays as it was left, or travels. That may outlive an update of the game, and must
    /// not go by the scene's age. One that `travels` is given a new place, so where it is must be left out.
    fn remember(_sim: &Sim, _id: Id, _travels: bool) -> Option<Value> {
        None
    }

    /// Is given that back, in a scene that has begun. It then takes the entity in once more.
    fn recall(_sim: &mut Sim, _id: Id, _state: &Value) {}

    /// A scene is ready, and all systems have taken it in.
    fn begin_scene(_sim: &mut Sim) {}

    /// Some have arrived in a game that was under way: a whole scene, or what belongs to a player who has come back.
    fn arrive(_sim: &mut Sim, _arrived: &Changed) {}

    fn leave_scene(&mut self) {
        if Self::SCOPE == Scope::Scene {
            *self = Self::default();
        }
    }

    /// Is given a copy of the game that is about to be saved, to fill in what only a saved game needs.
    fn before_save(_sim: &mut Sim) {}

    /// Shows a visitor the assets that its saved state names, so that it follows their renames.
    fn visit(&mut self, _visitor: &mut Visitor) {}

    fn load(&mut self, saved: Self) {
        *self = saved;
    }

    /// All systems have their saved state, and have taken the scene in.
    fn after_load(_sim: &mut Sim) {}

    /// About the memory that a copy of it takes.
    fn bytes(&self) -> usize {
        super::estimate_bytes(self)
    }

    // Questions to all systems. The first that answers counts.

    /// Whether the world is to stand still.
    fn holds_still(_sim: &Sim) -> bool {
        false
    }

    /// Whether an entity can no longer move by itself.
    fn is_helpless(_sim: &Sim, _id: Id) -> bool {
        false
    }

    /// Where a body belongs now that it [leads](backlot_document::components::Traits::LEADS_BODY).
    fn led_stance(_sim: &mut Sim, _id: Id) -> Option<Stance> {
        None
    }

    /// For a 2D figure that it moves.
    fn faces_left(_sim: &Sim, _id: Id) -> Option<bool> {
        None
    }

    /// The way that an entity faces, where that is not by its turn alone. It is 1 long.
    fn facing(_sim: &Sim, _id: Id) -> Option<Vec3> {
        None
    }

    /// For an entity that it moves itself, in the scene's units a second.
    fn velocity(_sim: &Sim, _id: Id) -> Option<Vec3> {
        None
    }

    // Orders from rules and scripts. Each returns whether the entity is one that it moves itself.

    fn set_velocity(_sim: &mut Sim, _id: Id, _velocity: Vec3) -> bool {
        false
    }

    fn push(_sim: &mut Sim, _id: Id, _speed: Vec3) -> bool {
        false
    }

    fn shift(_sim: &mut Sim, _id: Id, _by: Vec3) -> bool {
        false
    }

    fn turn(_sim: &mut Sim, _id: Id, _turn: Quat) -> bool {
        false
    }

    /// Has it look along a way that is 1 long.
    fn face(_sim: &mut Sim, _id: Id, _way: Vec3) -> bool {
        false
    }

    /// Has it walk in this step, or with `None` stop at once.
    fn steer(_sim: &mut Sim, _id: Id, _steering: Option<Steering>) -> bool {
        false
    }

    /// A script has moved a character, and its next ray must meet that in the new place.
    fn after_slide(_sim: &mut Sim, _id: Id) {}

    // The picture

    /// Changes the picture, which has no effect on the game.
    fn show(_sim: &Sim, _showing: &mut Showing) {}
}
