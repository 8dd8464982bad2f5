//! A game in progress. It keeps nothing itself, and passes each question to the system that knows.

use super::registry::SYSTEMS;
use crate::entities;
use crate::input::{Input, Players, Turn};
use crate::physics::{Contact, Hit};
use crate::saves::{self, SaveError};
use crate::session::players::{self, Party, Request};
use crate::session::storage::{self, Saves};
use crate::state::{Edit, Note, Sim, System};
use crate::systems::agents::{AgentReport, Agents};
use crate::systems::animators::Animators;
use crate::systems::audio::{self, Heard};
use crate::systems::behaviours::{self, Guns, Ray, Shot};
use crate::systems::bodies::Bodies;
use crate::systems::cameras::{self, Cameras};
use crate::systems::characters::Characters;
use crate::systems::feel::Signals;
use crate::systems::rules::{self, RuleRunner};
use crate::systems::{expressions, parameters, scripts, ui};
use crate::variable::Variable;
use backlot_document::components::Device;
use backlot_document::{Aabb, Document, Id};
use backlot_world::World;
use glam::Vec3;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The work that a game has done since it began. A step should add what has changed in it, and not what the scene holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Costs {
    pub colliders_built: u64,
    /// The entities that the systems have been asked to take in.
    pub entities_enrolled: u64,
    /// The cells that have been set, with those round them that terrains and automatic tiles have looked at again.
    pub cells_repainted: u64,
}

/// A clone is a snapshot: stepped with the same input, it stays the same as the original.
#[derive(Clone)]
pub struct Game {
    pub(super) sim: Sim,
}

impl Game {
    /// A game of one scene. For its rules to spawn prefabs and change scenes, it needs [`Game::in_project`].
    pub fn new(world: World) -> Self {
        Self::begin(world, None)
    }

    /// Starts the game with its first character at `position`, which is also where it returns after a fall.
    pub fn starting_at(world: World, position: Vec3) -> Self {
        Self::begin(world, Some(position))
    }

    pub(super) fn begin(mut world: World, position: Option<Vec3>) -> Self {
        players::go_to_spawn_points(&mut world);
        if let Some(position) = position
            && let Some(&first) = players::travellers(&world).first()
        {
            world.set_position(first, position);
        }
        let mut sim = Sim::new(world.clone(), &SYSTEMS);
        sim.setup.began_at = position;
        entities::begin_scene(&mut sim, world);
        Self { sim }
    }

    #[must_use]
    pub fn in_project(mut self, project: &Document) -> Self {
        self.sim.setup.project = Some(Arc::new(project.clone()));
        self
    }

    /// Gives chance another course, for a game that has not been stepped. Without this, its seed is 0.
    #[must_use]
    pub fn seeded(mut self, seed: u64) -> Self {
        self.reseed(seed);
        self
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.sim.setup.seed = seed;
        self.sim.state.random = seed.rotate_left(32);
    }

    /// Gives a game that has not been stepped what earlier runs have kept.
    #[must_use]
    pub fn with_saves(mut self, saves: Saves) -> Self {
        storage::take_saves(&mut self.sim, saves);
        RuleRunner::begin_scene(&mut self.sim);
        self
    }

    // Changing it

    /// A step in which only the first player does anything.
    pub fn step(&mut self, input: &Input) {
        self.take_turn(&input.clone().into());
    }

    pub fn take_turn(&mut self, turn: &Turn) {
        if turn.renews {
            // It has failed for the side that recorded it too.
            _ = self.snapshot().and_then(|snapshot| self.restore(&snapshot));
        }
        self.sim.take_turn(turn);
    }

    pub(crate) fn take_edits(&mut self, edits: &[Edit]) {
        match edits {
            [Edit::Run(code, this)] => scripts::run_line(&mut self.sim, code, *this),
            _ => entities::take_edits(&mut self.sim, edits),
        }
    }

    pub fn look_through(&mut self, camera: Id) {
        self.sim.get_mut::<Cameras>().look_through(camera);
    }

    pub(crate) fn snapshot(&self) -> Result<String, SaveError> {
        saves::snapshot(&self.sim)
    }

    pub(crate) fn restore(&mut self, snapshot: &str) -> Result<(), SaveError> {
        saves::restore(&mut self.sim, snapshot)
    }

    /// Chooses whose picture and sound it gives; with none, those of all. That has no effect on a step.
    pub(crate) fn show_to(&mut self, player: Option<u8>) {
        self.sim.setup.viewer = player;
    }

    pub(crate) fn set_status(&mut self, text: String) {
        players::set_network_status(&mut self.sim, text);
    }

    // The whole

    /// The world, with its bodies where they were placed. [`Game::picture`] has them where they are.
    pub fn world(&self) -> &World {
        &self.sim.world
    }

    /// The steps that it has taken.
    pub fn ticks(&self) -> u64 {
        self.sim.run.steps
    }

    /// Its own time in ticks, which shots and rules are stamped with. Loading a saved game puts it back.
    pub fn clock(&self) -> u64 {
        self.sim.state.clock
    }

    /// Those of the game and its scene. One that is declared as 0, off or empty is here once a scene has used it.
    pub fn variables(&self) -> &BTreeMap<String, Variable> {
        self.sim.state.variables.all()
    }

    /// One of the game or its scene, even if nothing has used it yet.
    pub fn variable(&self, name: &str) -> Option<Variable> {
        self.sim.shared_variable(name)
    }

    /// An entity's own variables, declared or not, but for the fields of its scripts.
    pub fn entity_variables(&self, id: Id) -> BTreeMap<String, Variable> {
        let declared = self.world().component::<backlot_document::components::Variables>(id);
        let declared = declared.into_iter().flat_map(|list| &list.variables);
        let set = self.sim.state.entity_variables.of(id);
        declared
            .map(|declared| (declared.name.clone(), declared.first_value()))
            .chain(set.map(|(name, value)| (name.to_owned(), value.clone())))
            .collect()
    }

    /// What an expression comes to now. The game stays as it is, and draws no random number.
    pub fn evaluate(&self, text: &str, this: Option<Id>) -> Result<Variable, expressions::ExpressionError> {
        let context = expressions::Context {
            this,
            ..Default::default()
        };
        expressions::evaluate(&mut self.sim.clone(), &text.into(), &context)
    }

    /// Whether a variable is anything but false, 0 or empty.
    pub fn is_on(&self, variable: &str) -> bool {
        self.sim.state.variables.is_on(variable)
    }

    /// The code of the one that it is played in.
    pub fn language(&self) -> &str {
        self.sim.language()
    }

    /// What scripts have printed in the last step, and what has gone wrong in it.
    pub fn notes(&self) -> &[Note] {
        self.sim.notes.latest()
    }

    /// The assets that scripts and expressions have asked for by name, since this was last asked.
    pub fn take_named_assets(&self) -> std::collections::BTreeSet<backlot_document::AssetPath> {
        self.sim.notes.take_named_assets()
    }

    pub fn saves(&self) -> &Saves {
        self.sim.get()
    }

    /// All that sounds, as the camera hears it; in a split screen, the nearest camera.
    pub fn sounds(&self) -> Vec<Heard> {
        let sim = &self.sim;
        let cameras = players::viewers(sim)
            .iter()
            .filter_map(|player| cameras::camera_of(sim, Some(player)));
        audio::heard_by(sim, &cameras.map(|id| sim.stance(id)).collect::<Vec<_>>())
    }

    /// Equal for two games in the same state, on any platform, within one version of the engine.
    pub fn hash(&self) -> u64 {
        self.sim.hash()
    }

    pub fn costs(&self) -> Costs {
        Costs {
            colliders_built: self.sim.physics.colliders_built(),
            entities_enrolled: self.sim.entities_enrolled,
            cells_repainted: self.sim.cells_repainted,
        }
    }

    /// About the memory that a snapshot takes, besides what it shares with others.
    pub(crate) fn bytes(&self) -> usize {
        self.sim.bytes()
    }

    // Players and cameras

    /// Those who are in the game.
    pub fn players(&self) -> Players {
        players::present(&self.sim)
    }

    pub fn character_of(&self, player: u8) -> Option<Id> {
        players::character_of(&self.sim, player)
    }

    pub(crate) fn device_of(&self, player: u8) -> Device {
        players::device_of(&self.sim.world, player)
    }

    pub(crate) fn requests(&self) -> &[Request] {
        self.sim.get::<Party>().requests()
    }

    /// The player at this machine, in a network game.
    pub fn viewer(&self) -> Option<u8> {
        self.sim.setup.viewer
    }

    pub(crate) fn signals(&self) -> &Signals {
        self.sim.get()
    }

    /// The camera that it looks through; in a split screen, the first player's.
    pub fn camera(&self) -> Option<Id> {
        cameras::viewed(&self.sim)
    }

    pub fn is_split(&self) -> bool {
        cameras::is_split(&self.sim)
    }

    /// Whether the mouse turns the view, so that the window should take hold of it.
    pub fn wants_mouse(&self) -> bool {
        let sim = &self.sim;
        let viewer = players::viewers(sim).iter().next();
        let steers_view = |id: Id| {
            players::owner(sim, id).is_none_or(|owner| viewer == Some(owner)) && cameras::heading_for(sim, id).is_none()
        };
        sim.world.scene().is_spatial() && !ui::has_menu(sim) && sim.get::<Characters>().ids().any(steers_view)
    }

    /// Whether a field takes what is typed at this machine.
    pub fn is_typing(&self) -> bool {
        ui::fields_typed_in(&self.sim).next().is_some()
    }

    // Entities

    /// Where an entity is now. In 2D, z is 0, and a camera is where its Stay within lets it be.
    pub fn position(&self, id: Id) -> Option<Vec3> {
        self.sim.position(id)
    }

    /// What the transitions of an Animator or a Mind go by: a value of its character or agent, a variable, or an input action.
    pub fn parameter(&self, id: Id, name: &str) -> f32 {
        parameters::parameter(&self.sim, id, self.sim.holder(id), name)
    }

    /// For each layer of an Animator, the states that play, each with its weight.
    pub fn states_of(&self, animator: Id) -> Vec<Vec<(usize, f32)>> {
        self.sim.get::<Animators>().states_of(animator)
    }

    /// For an agent, or anything under it.
    pub fn agent(&self, id: Id) -> Option<AgentReport> {
        self.sim.get::<Agents>().report(&self.sim.world, id)
    }

    /// The tick at which one of an entity's rules last did its actions.
    pub fn fired(&self, entity: Id, rule: usize) -> Option<u64> {
        self.rule_activity(entity, None, rule)?.fired
    }

    /// For one of an entity's own rules, or one of a group that it has.
    pub fn rule_activity(
        &self,
        entity: Id,
        group: Option<&backlot_document::AssetPath>,
        rule: usize,
    ) -> Option<rules::RuleActivity> {
        rules::activity(&self.sim, entity, group, rule)
    }

    /// What began to touch in the last step, what still touches, and what no longer does.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        self.sim.get::<Bodies>().contacts()
    }

    /// The last shot of each entity that has fired.
    pub fn shots(&self) -> impl Iterator<Item = &Shot> {
        self.sim.get::<Guns>().shots()
    }

    /// The first solid thing on a line, or with a `radius` the first that a ball meets on its way along that.
    pub fn cast(&mut self, [from, to]: [Vec3; 2], radius: f32, layer: &str) -> Option<Hit> {
        let ray = Ray {
            radius,
            ..Ray::on_layer(&self.sim.world, from, to, layer)
        };
        behaviours::cast_past(&mut self.sim, ray, &[]).map(|(hit, _)| hit)
    }

    /// The entities whose colliders reach into an upright box, sensors too.
    pub fn overlapping(&mut self, area: Aabb, layer: &str) -> Vec<Id> {
        behaviours::overlapping(&mut self.sim, area, layer)
    }
}
