//! Saved games, as texts. Whoever runs the game keeps them in files.
//!
//! A saved game holds what differs from the scene as it was placed, as components and variables, so it outlives the engine's
//! version and updates of the game.

mod entities;
mod updates;

pub(crate) use updates::StateName;

use super::{Game, behaviours, effects, menus, rules, scripts};
use crate::animation::{Playing, PlayingStates};
use crate::cameras::Cameras;
use crate::characters::Character;
use crate::physics::{Contacts, Pair};
use crate::stance::Stance;
use crate::{Players, Variable, World};
use backlot_document::{AssetPath, Id};
use entities::Differences;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const FORMAT: u32 = 2;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Saved {
    format: u32,
    scene: Option<AssetPath>,
    /// Of each scene and prefab that it names.
    scene_ids: BTreeMap<AssetPath, Id>,
    /// The project's renames that had happened when it was saved, and whose old names were in use again.
    known_renames: BTreeSet<Id>,
    clock: u64,
    variables: BTreeMap<String, Variable>,
    differences: Differences,
    /// Where each body is, and where its speed takes it in a tick.
    bodies: BTreeMap<Id, [Stance; 2]>,
    characters: BTreeMap<Id, Character>,
    agents: super::agents::Beings,
    mind_states: BTreeMap<Id, StateName>,
    /// Tells the navmesh that the agents' ways lead over from any other.
    navmesh: Option<Id>,
    touches: BTreeSet<(Id, Id, bool)>,
    /// All that touches, of which characters have told of the above.
    contacts: Vec<Pair>,
    absent: Players,
    cameras: Cameras,
    animators: BTreeMap<Id, Playing>,
    animator_states: BTreeMap<Id, PlayingStates>,
    rules: rules::Logic,
    behaviours: behaviours::Conduct,
    scripts: scripts::Memory,
    menus: menus::Menus,
    effects: effects::Effects,
    spent: Vec<(AssetPath, Id)>,
    random: u64,
    music: Option<(AssetPath, f32)>,
    volumes: BTreeMap<String, f32>,
}

impl Game {
    pub(super) fn saved(&self) -> Option<Saved> {
        let (placed, mut game) = (self.fresh_world(self.world.path())?, self.clone());
        let project = self.carried.project.as_ref()?;
        game.stand_down();
        let rigs = self.roster.actors.iter().map(|actor| &actor.rig);
        let animator_states =
            rigs.filter_map(|rig| Some((rig.root(), self.playing.get(&rig.root())?.named_states(rig))));
        let bodies = self
            .physics
            .stances(0.0)
            .into_iter()
            .zip(self.physics.stances(-self.world.tick()));
        let mut saved = Saved {
            format: FORMAT,
            scene: Some(self.world.path().clone()),
            clock: self.ticks,
            scene_ids: BTreeMap::new(),
            known_renames: BTreeSet::new(),
            differences: Differences::between(project, placed, &game.world),
            mind_states: self.mind_states(),
            navmesh: Some(self.navmesh_id()),
            animator_states: animator_states.collect(),
            bodies: bodies.map(|((id, now), (_, next))| (id, [now, next])).collect(),
            music: game.carried.sounds.music(),
            variables: game.variables,
            characters: game.characters,
            agents: game.beings,
            touches: game.felt,
            contacts: game.contacts.touching().collect(),
            absent: game.absent,
            cameras: game.cameras,
            animators: game.playing,
            rules: game.logic,
            behaviours: game.conduct,
            scripts: game.memory,
            menus: game.menus,
            effects: game.effects,
            spent: game.carried.spent.into_iter().collect(),
            random: game.carried.random,
            volumes: game.carried.sounds.volumes,
        };
        saved.note_identities(project);
        Some(saved)
    }

    pub(super) fn save(&mut self, slot: &str) {
        let Some(mut saved) = self.saved() else { return };
        // The other slots may be gone by the time that this one is loaded.
        for other in self.carried.saves.slots.keys() {
            saved.variables.remove(&super::storage::flag_of(other));
        }
        // What could not be read again must not take the place of a good one.
        match serde_json::to_string(&saved).and_then(|text| serde_json::from_str::<Saved>(&text).map(|_| text)) {
            Ok(text) => self.fill_slot(slot, text),
            Err(error) => self.fail_to_save(format!("the game could not be saved in slot {slot}: {error}")),
        }
    }

    /// A slot that cannot be loaded leaves the game as it is.
    pub(super) fn load(&mut self, slot: &str) {
        if let Err(why) = self.try_to_load(slot) {
            self.fail_to_load(slot, why);
        }
    }

    fn try_to_load(&mut self, slot: &str) -> Result<(), String> {
        let name = format!("the saved game in slot {slot}");
        let text = self
            .carried
            .saves
            .slots
            .get(slot)
            .ok_or_else(|| format!("there is no saved game in slot {slot}"))?;
        let mut saved = Saved::parse(&name, text)?;
        let world = self.world_of(&mut saved, &name)?;
        self.keep_lasting();
        saved.variables.extend(self.carried.saves.variables());
        self.take_up(saved, world);
        Ok(())
    }

    /// Takes the scene's part out of a saved game. `name` is for errors.
    pub(super) fn world_of(&self, saved: &mut Saved, name: &str) -> Result<World, String> {
        let lost = || format!("{name} is of a scene that the game no longer has");
        let project = self.carried.project.as_ref().ok_or_else(lost)?;
        saved.follow_renames(project);
        saved
            .follow_regrouping(project)
            .map_err(|error| format!("{name}: {error}"))?;
        let mut world = saved
            .scene
            .take()
            .and_then(|path| self.fresh_world(&path))
            .ok_or_else(lost)?;
        std::mem::take(&mut saved.differences).apply(project, &mut world);
        Ok(world)
    }

    pub(super) fn take_up(&mut self, saved: Saved, world: World) {
        (self.variables, self.ticks, self.carried.passage) = (saved.variables, saved.clock.min(1 << 60), None);
        self.move_to(world, saved.absent);
        (self.characters, self.felt, self.cameras, self.playing) =
            (saved.characters, saved.touches, saved.cameras, saved.animators);
        (self.logic, self.conduct, self.memory, self.effects) =
            (saved.rules, saved.behaviours, saved.scripts, saved.effects);
        (self.carried.spent, self.carried.random, self.carried.sounds.volumes) =
            (saved.spent.into_iter().collect(), saved.random, saved.volumes);
        (self.menus, self.beings, self.logic.age) = (saved.menus, saved.agents, self.logic.age.min(1 << 60));
        self.felt
            .iter()
            .for_each(|(a, b, sensor)| self.contacts.count(Contacts::pair(*a, *b, *sensor), 1));
        self.contacts.presume(saved.contacts);
        self.logic.identify_fired_rules(&self.world);
        self.find_minds_again(&saved.mind_states, saved.navmesh);
        for rig in self.roster.actors.iter().map(|actor| &actor.rig) {
            if let Some((playing, states)) = self
                .playing
                .get_mut(&rig.root())
                .zip(saved.animator_states.get(&rig.root()))
            {
                playing.find_states_again(states, rig);
            }
        }
        self.stand_down();
        self.enrol();
        for (id, [now, next]) in saved.bodies {
            self.physics.put(id, now);
            self.physics.aim(id, next);
        }
        let (music, volume) = saved.music.unzip();
        self.play_music(music.as_ref(), volume.unwrap_or(1.0), 1.0);
        let has_ended = |id: &Id| {
            self.component::<backlot_document::components::Sound>(*id)
                .is_some_and(|sound| sound.times > 0 || sound.music)
        };
        let ended = Vec::from_iter(self.roster.sounds.iter().copied().filter(has_ended));
        self.carried.sounds.have_begun(ended.into_iter());
    }
}
