//! Saved games, as texts. Whoever runs the game keeps them in files.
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

#[derive(Serialize, Deserialize)]
struct Changed {
    id: Id,
    name: String,
    parent: Option<Id>,
    order: Order,
    hidden: bool,
    /// Whether a script has changed the name, and the parent. Otherwise those of the scene hold, which an update may change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    renamed: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    reparented: bool,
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
            renamed: old.is_some_and(|old| old.name != new.name),
            reparented: old.is_some_and(|old| (old.parent, &old.order) != (new.parent, &new.order)),
            components: components.collect(),
            tiles,
        }
    }

    fn onto(self, world: &World) -> Result<Entity, String> {
        let old = world.scene().get(self.id);
        let mut entity = old.map_or_else(|| Entity::new(self.id, &self.name), |old| Entity::clone(old));
        if old.is_none() || self.reparented {
            let fits = |parent: &Id| world.scene().get(*parent).is_some() && world.can_go_under(self.id, Some(*parent));
            entity.parent = self.parent.filter(fits);
            entity.order = self.order;
        }
        if old.is_none() {
            entity.tiles = self.tiles;
        }
        if self.renamed {
            entity.name.clone_from(&self.name);
        }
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
