//! A game in progress: a world, its physics and its variables, advanced one fixed step at a time.

mod agents;
mod animating;
mod behaviours;
mod deeds;
mod edits;
mod effects;
mod firing;
mod guided;
mod hazards;
mod hit_boxes;
mod leading;
mod menus;
mod notes;
mod opening;
mod panes;
mod players;
mod pointing;
mod rules;
mod saves;
mod scenes;
mod scripts;
mod settling;
mod showing;
mod snapshots;
mod sounds;
mod sprites;
mod storage;
mod writes;

pub use agents::AgentReport;
pub use edits::Edit;
pub use firing::Shot;
pub use notes::Note;
pub(crate) use opening::Opening;
pub use players::Request;
pub(crate) use players::numbered;
use players::numbered_text;
pub use scripts::{ScriptEntry, check_script, script_reference};
pub use sounds::Heard;
pub use storage::{Saves, Unsaved};

use crate::animation::{Playing, Route};
pub(crate) use saves::StateName;

use crate::cameras::{Aim, Cameras};
use crate::characters::{Character, Scope};
use crate::physics::{self, Contact, Contacts, Physics, Surface, is_character, stance_now};
use crate::stance::Stance;
use crate::turn::Inputs;
use crate::{Input, Players, Turn, Variable, World};
use backlot_document::components::{Camera, Fire, Flipbook, Platformer, Sound, Sprite, Walker};
use backlot_document::{AssetKind, Collision, ComponentType, Document, Id, Split};
use glam::{Vec2, Vec3};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What is found once, so that a step costs what moves and not what the scene holds.
#[derive(Default)]
struct Roster {
    /// The variables of sensor tiles.
    sensed: BTreeSet<String>,
    /// The kinematic bodies that are led along.
    movers: BTreeMap<Id, Option<Route>>,
    actors: Vec<animating::Actor>,
    listeners: rules::Listeners,
    guns: Vec<Id>,
    flipbooks: Vec<Id>,
    sounds: Vec<Id>,
    cast: behaviours::Cast,
    scripted: scripts::Scripted,
    troop: agents::Troop,
    hit_boxes: Vec<Id>,
    /// The players that anything belongs to.
    slots: Players,
}

/// A clone is a snapshot: stepped with the same input, it stays the same as the original.
#[derive(Clone)]
pub struct Game {
    world: World,
    physics: Box<dyn Physics>,
    /// The game's own time, which a saved game puts back. It is what [`Game::clock`] gives, and not [`Game::ticks`].
    ticks: u64,
    last_input: Arc<Inputs>,
    /// The players whose belongings have been taken out of the scene.
    absent: Players,
    variables: BTreeMap<String, Variable>,
    characters: BTreeMap<Id, Character>,
    beings: agents::Beings,
    cameras: Cameras,
    contacts: Contacts,
    /// What the characters touched in the last step, with whether that is a sensor.
    felt: BTreeSet<(Id, Id, bool)>,
    /// The last shot of each entity that fires.
    shots: BTreeMap<Id, Shot>,
    conduct: behaviours::Conduct,
    memory: scripts::Memory,
    menus: menus::Menus,
    effects: effects::Effects,
    playing: BTreeMap<Id, Playing>,
    /// Where the characters and cameras were before the last step, unless they leapt.
    before: BTreeMap<Id, Stance>,
    roster: Arc<Roster>,
    logic: rules::Logic,
    /// The faults that have been told of in this scene, and are not told of again.
    complaints: Arc<BTreeSet<String>>,
    carried: scenes::Carried,
}

impl Game {
    /// A game of one scene. For its rules to spawn prefabs and change scenes, it needs [`Game::in_project`].
    pub fn new(mut world: World) -> Self {
        world.go_to_spawn_points();
        Self::carrying_on(
            (world, Players::default()),
            0,
            BTreeMap::new(),
            scenes::Carried::default(),
        )
    }

    #[must_use]
    pub fn in_project(mut self, project: &Document) -> Self {
        self.carried.project = Some(Arc::new(project.clone()));
        self
    }

    /// Gives chance another course, for a game that has not been stepped. Without this, its seed is 0.
    #[must_use]
    pub fn seeded(mut self, seed: u64) -> Self {
        self.reseed(seed);
        self
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.carried.seed = seed;
        self.carried.random = seed.rotate_left(32);
    }

    fn carrying_on(
        (mut world, absent): (World, Players),
        ticks: u64,
        variables: BTreeMap<String, Variable>,
        carried: scenes::Carried,
    ) -> Self {
        world.unpose();
        world.run_rules(usize::MAX, Vec2::ZERO);
        let gone = world.slots().without(carried.party.present(world.slots()));
        world
            .belongings(gone)
            .into_iter()
            .for_each(|id| drop(world.destroy(id)));
        let (last_input, characters, cameras, contacts, felt, shots, before, roster) = Default::default();
        let (playing, logic, conduct, memory, menus, effects, beings) = Default::default();
        animating::embody(&mut world);
        let physics = physics::of(&world);
        let mut game = Self {
            world,
            physics,
            ticks,
            last_input,
            absent: absent.and(gone),
            variables,
            characters,
            beings,
            cameras,
            contacts,
            felt,
            shots,
            conduct,
            memory,
            menus,
            effects,
            playing,
            before,
            roster,
            logic,
            complaints: Arc::default(),
            carried,
        };
        game.enrol();
        game.count_players(Players::default());
        game.begin_rules();
        game.lead(true);
        game
    }

    /// Starts the game with its first character at `position`, which is also where it returns after a fall.
    pub fn starting_at(mut world: World, position: Vec3) -> Self {
        world.go_to_spawn_points();
        world
            .travellers()
            .into_iter()
            .take(1)
            .for_each(|id| world.set_position(id, position));
        let carried = scenes::Carried {
            began_at: Some(position),
            ..scenes::Carried::default()
        };
        Self::carrying_on((world, Players::default()), 0, BTreeMap::new(), carried)
    }

    /// Takes in the entities that act. Those that were known carry on as they were.
    fn enrol(&mut self) {
        let (world, mut roster) = (&self.world, Roster::default());
        let sets = world
            .assets()
            .paths(AssetKind::TileSet)
            .filter_map(|path| world.assets().tile_set(path));
        let sensors = sets
            .flat_map(|set| set.tiles.values())
            .filter(|tile| tile.collision == Collision::Sensor);
        roster.sensed = sensors
            .map(|tile| tile.variable.clone())
            .filter(|name| !name.is_empty())
            .collect();
        // A player whose character has died is still there.
        roster.slots = world.slots().and(self.roster.slots.without(self.absent));
        let players = roster
            .slots
            .and(self.absent)
            .and(self.carried.party.present(roster.slots))
            .with(1);
        let mut declare = |name: &String, start: Variable| {
            for player in players.iter().take(if name.ends_with('#') {
                usize::MAX
            } else {
                usize::from(!name.is_empty())
            }) {
                self.variables
                    .entry(numbered(name, || Some(player)).into_owned())
                    .or_insert(start.clone());
            }
        };
        let (mut characters, mut set_by_rules) = (std::mem::take(&mut self.characters), Vec::new());
        for entity in world.scene().descendants(None) {
            let id = entity.id;
            if is_character(world, entity) {
                self.characters
                    .insert(id, characters.remove(&id).unwrap_or_else(|| Character::new(world, id)));
            }
            roster.cast.enrol(entity, &mut declare);
            roster.scripted.enrol(entity, world.assets());
            roster
                .movers
                .extend(physics::is_led(entity).then(|| (id, Route::of(world, id))));
            set_by_rules.extend(roster.listeners.enrol(entity));
            roster.guns.extend(entity.has::<Fire>().then_some(id));
            roster
                .hit_boxes
                .extend(entity.has::<backlot_document::components::HitBox>().then_some(id));
            roster.flipbooks.extend(entity.has::<Flipbook>().then_some(id));
            roster.sounds.extend(entity.has::<Sound>().then_some(id));
        }
        roster
            .sensed
            .iter()
            .for_each(|name| declare(name, Variable::Flag(false)));
        set_by_rules
            .into_iter()
            .for_each(|name| declare(name, Variable::Count(0)));
        roster.actors = animating::Actor::all(world);
        roster.troop = agents::Troop::new(world, &roster.actors, &self.roster.troop);
        let mut playing = std::mem::take(&mut self.playing);
        for root in roster.actors.iter().map(|actor| &actor.rig) {
            self.playing
                .entry(root.root())
                .or_insert(playing.remove(&root.root()).unwrap_or_default())
                .fit(root);
        }
        self.roster = Arc::new(roster);
        self.enrol_agents();
        self.act(true);
        self.cameras.enrol(&self.world);
        self.move_cameras(0.0);
    }

    pub fn look_through(&mut self, camera: Id) {
        self.cameras.active = Some(camera);
    }

    fn move_cameras(&mut self, dt: f32) {
        let owned = Vec::from_iter(self.characters.keys().filter(|id| self.owner(**id).is_some()));
        let middle = (owned.len() > 1 && self.world.assets().settings().split == Split::Shared)
            .then(|| owned.iter().map(|id| self.stance(**id).position).sum::<Vec3>() / owned.len() as f32);
        self.cameras
            .step(&mut self.world, &mut *self.physics, (&self.characters, middle), dt);
    }

    /// The camera that it looks through; in a split screen, the first player's.
    pub fn camera(&self) -> Option<Id> {
        self.cameras.of(&self.world, self.viewers().iter().next())
    }

    /// The world, with its bodies where they were placed. [`Game::picture`] has them where they are.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Where an entity is now. In 2D, z is 0, and a camera is where its Stay within lets it be.
    pub fn position(&self, id: Id) -> Option<Vec3> {
        let origin = self.origin(id)?;
        Some(
            self.component::<Camera>(id)
                .map_or(origin, |camera| self.world.kept_within(camera, origin)),
        )
    }

    /// The same, but a camera is where it would be without Stay within.
    fn origin(&self, id: Id) -> Option<Vec3> {
        // Working out a turn takes most of the time, and only what a body carries needs one.
        let is_carried = self
            .world
            .scene()
            .lineage(id)
            .any(|above| self.physics.stance(above.id).is_some());
        self.world.scene().get(id).map(|_| {
            if is_carried {
                self.stance(id).position
            } else {
                self.world.position(id)
            }
        })
    }

    fn stance(&self, id: Id) -> Stance {
        stance_now(&self.world, &*self.physics, id)
    }

    /// The steps that it has taken.
    pub fn ticks(&self) -> u64 {
        self.carried.steps
    }

    /// Its own time in ticks, which shots and rules are stamped with. Loading a saved game puts it back.
    pub fn clock(&self) -> u64 {
        self.ticks
    }

    /// Whether a variable is anything but false, 0 or empty.
    pub fn is_on(&self, variable: &str) -> bool {
        self.variables.get(variable).is_some_and(|value| value.amount() != 0.0)
    }

    /// Whether a variable is on, or none is named.
    fn allows(&self, variable: &str) -> bool {
        variable.is_empty() || self.is_on(variable)
    }

    fn ticks_in(&self, seconds: f32) -> u64 {
        (seconds.min(1e7) / self.world.tick()).round() as u64
    }

    pub fn variables(&self) -> &BTreeMap<String, Variable> {
        &self.variables
    }

    /// What began to touch in the last step, what still touches, and what no longer does.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        self.contacts.events()
    }

    /// Whether the mouse turns the view, so that the window should take hold of it.
    pub fn wants_mouse(&self) -> bool {
        self.world.scene().is_spatial()
            && !self.has_menu()
            && self.characters.keys().any(|id| {
                self.owner(*id)
                    .is_none_or(|owner| self.viewers().iter().next() == Some(owner))
                    && self.heading_for(*id).is_none()
            })
    }

    /// About the memory that a snapshot takes, besides what it shares with others.
    pub(crate) fn bytes(&self) -> usize {
        let changing = self.characters.len() + self.cameras.ids().count() + self.roster.flipbooks.len();
        self.physics.bytes()
            + self.world.scene().entities().len() * 20
            + changing * 1000
            + self.playing.len() * 400
            + self.logic.bytes()
            + self.beings.values().map(agents::Being::bytes).sum::<usize>()
            + self.memory.bytes()
            + self.effects.bytes()
            + self.variables.values().map(Variable::bytes).sum::<usize>()
    }

    fn component<T: ComponentType>(&self, id: Id) -> Option<&T> {
        self.world.scene().get(id)?.get()
    }

    /// A step in which only the first player does anything.
    pub fn step(&mut self, input: &Input) {
        self.take_turn(&input.clone().into());
    }

    pub fn take_turn(&mut self, turn: &Turn) {
        if turn.renews {
            // It has failed for the side that recorded it too.
            _ = self.snapshot().and_then(|snapshot| self.restore(&snapshot));
        }
        self.seat_players(turn);
        self.hear_from_storage(turn);
        let moving = self.characters.keys().copied().chain(self.cameras.ids());
        self.before = moving.map(|id| (id, self.world.stance(id))).collect();
        (self.ticks, self.carried.steps) = (self.ticks + 1, self.carried.steps + 1);
        self.carried.notes.clear();
        self.contacts.next_step();
        let input = &Arc::new(self.work_menus(Inputs::new(turn)));
        let still = self.is_still();
        self.logic.age += u64::from(!still);
        self.play_clips(input, still);
        if !still {
            self.guide();
            let met = self.step_agents(input);
            self.lead(false);
            self.physics.step(&self.world, &mut self.contacts);
            self.contacts.drop_presumed();
            let touched = self.move_characters(input);
            self.touch(&touched, &met);
            let next = &self.world.assets().settings().next_camera;
            for player in self.players().iter().map(Some) {
                if input.of(player).holds(next) && !self.last_input.of(player).holds(next) {
                    self.cameras.next(&self.world, player);
                }
            }
            self.move_cameras(self.world.tick());
            self.fire(input);
        }
        let mut pending = deeds::Pending::default();
        if !still {
            self.behave(input, &mut pending);
        }
        self.run_rules(input, still, &mut pending);
        self.finish(pending);
        self.animate();
        self.step_effects(still);
        self.step_sounds();
        self.type_on();
        self.keep_lasting();
        self.last_input = input.clone();
    }

    /// Since the scene began, but for the time that it stood still.
    fn seconds(&self) -> f64 {
        self.logic.age as f64 * f64::from(self.world.tick())
    }

    /// The heading of the camera, unless that turns as a character does.
    fn heading_for(&self, character: Id) -> Option<f32> {
        let camera = self.cameras.of(&self.world, self.owner(character))?;
        let aim = Aim::of(&self.world, self.world.scene().get(camera)?)?;
        let rides = self.world.scene().lineage(camera).any(|above| above.id == character);
        (!(rides || (aim.is_steered() && aim.target == Some(character)))).then(|| self.stance(camera).heading())
    }

    /// Returns what each touches.
    fn move_characters(&mut self, input: &Inputs) -> Vec<(Id, Surface)> {
        let (mut fallen, mut jumped) = (Vec::new(), Vec::new());
        let (headings, mut touched) = (
            Vec::from_iter(
                self.characters
                    .keys()
                    .map(|id| (self.heading_for(*id), self.owner(*id))),
            ),
            Vec::new(),
        );
        for ((id, character), (heading, player)) in self.characters.iter_mut().zip(headings) {
            let scope = Scope {
                world: &mut self.world,
                physics: &mut *self.physics,
                input: input.of(player),
                last_input: self.last_input.of(player),
                heading,
            };
            match character.step(*id, scope) {
                Some(surfaces) => touched.extend(surfaces.into_iter().map(|surface| (*id, surface))),
                None => fallen.extend(self.before.remove(id).map(|_| *id)),
            }
            jumped.extend(std::mem::take(&mut character.has_jumped).then_some(*id));
        }
        for id in jumped {
            let walker = || self.component::<Walker>(id)?.jump_sound.clone();
            let sound = self
                .component::<Platformer>(id)
                .and_then(|platformer| platformer.jump_sound.clone())
                .or_else(walker);
            self.sound_of(id, &sound);
        }
        fallen.into_iter().for_each(|id| self.hurt(id, 1, None));
        touched
    }

    /// `met` are the agents that touch another, or a character.
    fn touch(&mut self, touched: &[(Id, Surface)], met: &[(Id, Id)]) {
        let felt = touched
            .iter()
            .map(|(id, surface)| (*id, surface.owner, surface.is_sensor()));
        let felt = felt.chain(met.iter().map(|(a, b)| (*a, *b, false))).collect();
        let old = std::mem::replace(&mut self.felt, felt);
        for (these, those, by) in [(&self.felt, &old, 1), (&old, &self.felt, -1)] {
            these
                .difference(those)
                .for_each(|(a, b, sensor)| self.contacts.count(Contacts::pair(*a, *b, *sensor), by));
        }
        for name in &self.roster.sensed {
            let felt = touched
                .iter()
                .any(|(_, surface)| surface.is_sensor() && surface.variable.as_deref() == Some(name));
            self.variables.insert(name.clone(), Variable::Flag(felt));
        }
        self.note_touches();
    }

    /// Equal for two games in the same state, on any platform, within one version of the engine.
    pub fn hash(&self) -> u64 {
        let entities = self.world.scene().entities();
        let entities = entities.map(|entity| {
            (
                entity.id,
                entity.transform(),
                entity.transform3d(),
                entity.get::<Sprite>(),
            )
        });
        // A tick ago, by their speeds, stands for those.
        let bodies = [0.0, self.world.tick()].map(|ago| self.physics.stances(ago));
        let acting = (
            &self.characters,
            &self.beings,
            &self.cameras,
            &self.shots,
            &self.conduct,
            &self.playing,
            &self.logic,
            &self.memory,
            &self.menus,
            &self.carried.party,
        );
        let state = (
            self.ticks,
            &self.variables,
            acting,
            bodies,
            entities.collect::<Vec<_>>(),
        );
        xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(&state).unwrap_or_default())
    }
}
