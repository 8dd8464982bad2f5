//! Saved games and lasting values, as texts. Whoever runs the game keeps them in files.
//!
//! A saved game holds what differs from the scene as it was placed, as components and variables, so it outlives the engine's
//! version and small changes to the game.

use super::{Game, behaviours, effects, menus, rules, scripts};
use crate::animation::Playing;
use crate::cameras::Cameras;
use crate::characters::Character;
use crate::physics::{Contacts, Pair};
use crate::stance::Stance;
use crate::{Players, Variable, World};
use backlot_document::{AssetPath, Entity, Id, Order, Tiles, parse_json};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const FORMAT: u32 = 1;

/// All that a game keeps from one run to the next. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Saves {
    /// The JSON of each slot.
    pub slots: BTreeMap<String, Arc<str>>,
    pub lasting: BTreeMap<String, Variable>,
}

impl Saves {
    /// The variables that a game begins with.
    pub(super) fn variables(&self) -> BTreeMap<String, Variable> {
        let flags = self.slots.keys().map(|slot| (format!("saved_{slot}"), Variable::Flag(true)));
        self.lasting.clone().into_iter().chain(flags).collect()
    }
}

#[derive(Serialize, Deserialize)]
struct Changed {
    id: Id,
    name: String,
    parent: Option<Id>,
    order: Order,
    hidden: bool,
    /// Only those that differ; one that was removed is null.
    components: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "Tiles::is_empty")]
    tiles: Tiles,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Saved {
    format: u32,
    scene: Option<AssetPath>,
    clock: u64,
    variables: BTreeMap<String, Variable>,
    entities: Vec<Changed>,
    gone: Vec<Id>,
    /// Where each body is, and where its speed takes it in a tick.
    bodies: BTreeMap<Id, [Stance; 2]>,
    characters: BTreeMap<Id, Character>,
    agents: super::agents::Beings,
    touches: BTreeSet<(Id, Id, bool)>,
    /// All that touches, of which characters have told of the above.
    contacts: Vec<Pair>,
    absent: Players,
    cameras: Cameras,
    animators: BTreeMap<Id, Playing>,
    rules: rules::Logic,
    behaviours: behaviours::Conduct,
    scripts: scripts::Memory,
    menus: menus::Menus,
    effects: effects::Effects,
    spent: BTreeSet<(AssetPath, Id)>,
    random: u64,
    music: Option<(AssetPath, f32)>,
    volumes: BTreeMap<String, f32>,
}

impl Changed {
    fn between(old: Option<&Entity>, new: &Entity) -> Self {
        let set = new.components().iter().filter(|own| old.and_then(|old| old.component(own.name())) != Some(*own));
        let removed = old.iter().flat_map(|old| old.components()).filter(|own| new.component(own.name()).is_none());
        let components = set
            .map(|own| (own.name().into(), own.to_value()))
            .chain(removed.map(|own| (own.name().into(), Value::Null)));
        let tiles = if old.is_none() { new.tiles.clone() } else { Tiles::default() };
        Self {
            id: new.id,
            name: new.name.clone(),
            parent: new.parent,
            order: new.order.clone(),
            hidden: new.hidden,
            components: components.collect(),
            tiles,
        }
    }

    fn onto(self, world: &World) -> Result<Entity, String> {
        let mut entity = world.scene().get(self.id).map(|old| Entity::clone(old)).unwrap_or_else(|| {
            let mut new = Entity::new(self.id, &self.name);
            let fits = |parent: &Id| *parent != self.id && world.scene().get(*parent).is_some();
            (new.parent, new.order, new.tiles) = (self.parent.filter(fits), self.order, self.tiles);
            new
        });
        entity.hidden = self.hidden;
        for (name, value) in self.components {
            match value {
                Value::Null => entity.remove(&name),
                value => entity.insert(
                    world
                        .assets()
                        .registry()
                        .decode(&name, value)
                        .map_err(|why| format!("{} › {name}: {why}", self.name))?,
                ),
            }
        }
        Ok(entity)
    }
}

impl Game {
    /// Gives a game that has not been stepped what earlier runs have kept.
    #[must_use]
    pub fn with_saves(mut self, mut saves: Saves) -> Self {
        saves.lasting.retain(|name, _| self.world.assets().settings().lasting.contains(name));
        self.variables.extend(saves.variables());
        self.carried.saves = saves;
        self.begin_rules();
        self
    }

    pub fn saves(&self) -> &Saves {
        &self.carried.saves
    }

    pub(super) fn keep_lasting(&mut self) {
        for (name, value) in
            self.world.assets().settings().lasting.iter().filter_map(|name| self.variables.get_key_value(name))
        {
            if self.carried.saves.lasting.get(name).map_or(value.amount() != 0.0, |old| old != value) {
                self.carried.saves.lasting.insert(name.clone(), value.clone());
            }
        }
    }

    pub(super) fn saved(&self) -> Option<Saved> {
        let (placed, mut game) = (self.fresh_world(self.world.path())?, self.clone());
        game.stand_down();
        let (scene, ids) = (game.world.scene(), BTreeSet::from_iter(game.world.scene().differences(placed.scene())));
        let changed = scene.descendants(None).filter(|own| ids.contains(&own.id));
        let bodies = self.physics.stances(0.0).into_iter().zip(self.physics.stances(-self.world.tick()));
        Some(Saved {
            format: FORMAT,
            scene: Some(self.world.path().clone()),
            clock: self.ticks,
            entities: changed.map(|own| Changed::between(placed.scene().get(own.id).map(|old| &**old), own)).collect(),
            gone: ids.iter().copied().filter(|id| scene.get(*id).is_none()).collect(),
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
            spent: game.carried.spent,
            random: game.carried.random,
            volumes: game.carried.sounds.volumes,
        })
    }

    pub(super) fn save(&mut self, slot: &str) {
        let Some(saved) = self.saved() else { return };
        // What could not be read again must not take the place of a good one.
        match serde_json::to_string(&saved).and_then(|text| serde_json::from_str::<Saved>(&text).map(|_| text)) {
            Ok(text) => {
                self.carried.saves.slots.insert(slot.into(), text.into());
                self.variables.insert(format!("saved_{slot}"), Variable::Flag(true));
            }
            Err(error) => self.complain(format!("the game could not be saved in slot {slot}: {error}")),
        }
    }

    /// A slot that cannot be loaded leaves the game as it is.
    pub(super) fn load(&mut self, slot: &str) {
        if let Err(why) = self.try_to_load(slot) {
            self.complain(why);
        }
    }

    fn try_to_load(&mut self, slot: &str) -> Result<(), String> {
        let name = format!("the saved game in slot {slot}");
        let text =
            self.carried.saves.slots.get(slot).ok_or_else(|| format!("there is no saved game in slot {slot}"))?;
        let format = parse_json::<Value>(&name, text.as_bytes()).map_err(|error| error.to_string())?["format"].as_u64();
        if format != Some(FORMAT.into()) {
            return Err(format!("{name} is from a newer version of the game, or is none"));
        }
        let mut saved: Saved = parse_json(&name, text.as_bytes()).map_err(|error| error.to_string())?;
        let world = self.world_of(&mut saved, &name)?;
        self.keep_lasting();
        saved.variables.extend(self.carried.saves.variables());
        self.take_up(saved, world);
        Ok(())
    }

    /// Takes the scene's part out of a saved game. `name` is for errors.
    pub(super) fn world_of(&self, saved: &mut Saved, name: &str) -> Result<World, String> {
        let mut world = saved
            .scene
            .take()
            .and_then(|path| self.fresh_world(&path))
            .ok_or_else(|| format!("{name} is of a scene that the game no longer has"))?;
        let mut touched = Vec::new();
        for changed in saved.entities.drain(..) {
            let entity = changed.onto(&world).map_err(|why| format!("{name}: {why}"))?;
            world.put(entity.id, Some(Arc::new(entity)), &mut touched);
        }
        world.catch_up(&touched);
        saved.gone.drain(..).for_each(|id| drop(world.destroy(id)));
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
            (saved.spent, saved.random, saved.volumes);
        (self.menus, self.beings, self.logic.age) = (saved.menus, saved.agents, self.logic.age.min(1 << 60));
        self.felt.iter().for_each(|(a, b, sensor)| self.contacts.count(Contacts::pair(*a, *b, *sensor), 1));
        self.contacts.presume(saved.contacts);
        self.stand_down();
        self.enrol();
        for (id, [now, next]) in saved.bodies {
            self.physics.put(id, now);
            self.physics.aim(id, next);
        }
        let (music, volume) = saved.music.unzip();
        self.play_music(music.as_ref(), volume.unwrap_or(1.0), 1.0);
        let has_ended = |id: &Id| {
            self.component::<backlot_document::components::Sound>(*id).is_some_and(|own| own.times > 0 || own.music)
        };
        let ended = Vec::from_iter(self.roster.sounds.iter().copied().filter(has_ended));
        self.carried.sounds.have_begun(ended.into_iter());
    }
}
