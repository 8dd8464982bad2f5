//! A game in progress: a world, its physics and its variables, advanced one fixed step at a time.

use crate::character::{Character, cycle};
use crate::physics::Physics;
use crate::scenery::Audience;
use crate::solids::Solid;
use crate::{Frame, Input, Text, View, World};
use backlot_document::components::{Camera, Flipbook, Goal, Pickup, Platformer, Poses, ScreenText, Sprite, Transform};
use backlot_document::{AssetKind, Bounds, Collision, ComponentType, Entity, Id, Timed};
use glam::{UVec2, Vec2};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Variable {
    Flag(bool),
    Count(i64),
}

impl Variable {
    fn number(self) -> i64 {
        match self {
            Self::Flag(flag) => flag.into(),
            Self::Count(count) => count,
        }
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Count(count) => count.fmt(f),
        }
    }
}

/// A clone is a snapshot: stepped with the same input, it stays the same as the original.
#[derive(Clone)]
pub struct Game {
    world: World,
    physics: Physics,
    ticks: u64,
    variables: BTreeMap<String, Variable>,
    characters: BTreeMap<Id, Character>,
    /// Where the entities that moved in the last step were before it, relative to their parents.
    before: BTreeMap<Id, Vec2>,
    camera: Option<Id>,
    // The rest is found once, so that a step costs what moves and not what the scene holds.
    floor: f32,
    camera_limits: Option<Bounds>,
    /// The variables of sensor tiles.
    sensed: BTreeSet<String>,
    flipbooks: Vec<Id>,
    texts: Vec<Id>,
}

impl Game {
    pub fn new(mut world: World) -> Self {
        world.run_rules(usize::MAX, Vec2::ZERO);
        fn having<T: ComponentType>(world: &World) -> impl Iterator<Item = (Id, &T)> {
            world.scene().descendants(None).filter_map(|entity| Some((entity.id, entity.get::<T>()?)))
        }
        let counts = having::<Pickup>(&world).map(|(_, pickup)| (pickup.variable.clone(), Variable::Count(0)));
        let flags = having::<Goal>(&world).map(|(_, goal)| (goal.variable.clone(), Variable::Flag(false)));
        let sets = world.assets().paths(AssetKind::TileSet).filter_map(|path| world.assets().tile_set(path));
        let sensors = sets
            .flat_map(|set| set.tiles.values())
            .filter(|tile| tile.collision == Collision::Sensor && !tile.variable.is_empty());
        let sensed: BTreeSet<String> = sensors.map(|tile| tile.variable.clone()).collect();
        let physics = Physics::new(&world);
        let mut game = Self {
            ticks: 0,
            variables: sensed
                .iter()
                .map(|name| (name.clone(), Variable::Flag(false)))
                .chain(counts)
                .chain(flags)
                .collect(),
            sensed,
            characters: having::<Platformer>(&world).map(|(id, _)| (id, Character::new(world.position(id)))).collect(),
            before: BTreeMap::new(),
            camera: None,
            floor: physics.floor(&world).unwrap_or(f32::MIN),
            camera_limits: None,
            flipbooks: having::<Flipbook>(&world).map(|(id, _)| id).collect(),
            texts: having::<ScreenText>(&world).map(|(id, _)| id).collect(),
            physics,
            world,
        };
        if let Some(camera) = game.world.camera() {
            game.look_through(camera);
        }
        game
    }

    /// Starts the game with its first character at `position`, which is also where it returns after a fall.
    pub fn starting_at(mut world: World, position: Vec2) -> Self {
        let first = world.scene().descendants(None).find(|entity| entity.has::<Platformer>()).map(|entity| entity.id);
        if let Some(id) = first {
            world.set_position(id, position);
        }
        Self::new(world)
    }

    pub fn look_through(&mut self, camera: Id) {
        self.camera = Some(camera);
        self.camera_limits =
            self.component::<Camera>(camera).and_then(|camera| self.world.bounds_of(camera.stay_within?));
        self.follow(true);
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn variables(&self) -> &BTreeMap<String, Variable> {
        &self.variables
    }

    fn component<T: ComponentType>(&self, id: Id) -> Option<&T> {
        self.world.scene().get(id)?.get()
    }

    pub fn step(&mut self, input: &Input) {
        let moving = self.characters.keys().chain(&self.camera);
        self.before = moving.filter_map(|id| Some((*id, self.world.scene().get(*id)?.transform().position))).collect();
        for area in self.characters.iter().filter_map(|(id, character)| character.reach(&self.world, *id)) {
            self.physics.prepare(&self.world, area);
        }
        self.physics.step();
        for (id, character) in &mut self.characters {
            if character.step(*id, &mut self.world, &self.physics, input, self.floor) {
                self.before.remove(id);
            }
        }
        self.touch();
        self.follow(false);
        self.ticks += 1;
        self.animate();
    }

    fn touch(&mut self) {
        let solids = self.characters.keys().filter_map(|id| Solid::of(&self.world, *id));
        let touched: Vec<_> = solids.flat_map(|solid| self.physics.touching(&solid)).collect();
        for name in &self.sensed {
            let felt =
                touched.iter().any(|surface| surface.collision == Collision::Sensor && surface.variable == *name);
            self.variables.insert(name.clone(), Variable::Flag(felt));
        }
        for id in touched.iter().filter_map(|surface| surface.owner).collect::<BTreeSet<_>>() {
            if let Some(goal) = self.component::<Goal>(id) {
                self.variables.insert(goal.variable.clone(), Variable::Flag(true));
            }
            if let Some(Pickup { variable, amount }) = self.component(id).cloned() {
                let count = self.variables.entry(variable).or_insert(Variable::Count(0));
                *count = Variable::Count(count.number().saturating_add(amount.into()));
                self.world.destroy(id).into_iter().for_each(|gone| self.physics.remove(gone));
            }
        }
    }

    fn follow(&mut self, at_once: bool) {
        let Some((id, camera)) = self.camera.and_then(|id| Some((id, self.component::<Camera>(id)?))) else { return };
        let Some(goal) = self.world.camera_goal(id) else { return };
        let dt = self.world.assets().settings().tick();
        let share = if at_once { 1.0 } else { dt / (camera.smoothing.max(0.0) + dt) };
        let position = self.world.position(id).lerp(goal, share);
        self.world.set_position(id, position);
    }

    fn flipbook_frame(&self, id: Id, seconds: f32) -> Option<u32> {
        let book = self.component::<Flipbook>(id)?;
        if book.clip.is_empty() {
            return Some(cycle(book.frames, book.rate, seconds));
        }
        Timed::at(
            &self.world.assets().image(self.component::<Sprite>(id)?.image.as_ref()?)?.clip(&book.clip)?.frames,
            seconds,
        )
    }

    fn animate(&mut self) {
        let seconds = self.ticks as f32 * self.world.assets().settings().tick();
        let cycled = self.flipbooks.iter().map(|id| (*id, self.flipbook_frame(*id, seconds), None));
        let posed = self.characters.iter().map(|(id, character)| {
            (*id, self.component::<Poses>(*id).map(|poses| character.frame(poses, seconds)), character.faces_left)
        });
        for (id, frame, flip) in cycled.chain(posed).collect::<Vec<_>>() {
            let Some(old) = self.component::<Sprite>(id) else { continue };
            let new = Sprite { frame: frame.unwrap_or(old.frame), flip_x: flip.unwrap_or(old.flip_x), ..old.clone() };
            if new != *old {
                self.world.change(id, |entity| entity.set(new));
            }
        }
    }

    /// Equal for two games in the same state, on any platform, within one version of the engine.
    pub fn hash(&self) -> u64 {
        let entities =
            self.world.scene().entities().map(|entity| (entity.id, entity.transform(), entity.get::<Sprite>()));
        let state = (self.ticks, &self.variables, &self.characters, entities.collect::<Vec<_>>());
        xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(&state).unwrap_or_default())
    }

    /// The picture at `blend` of the way from the last step to this one.
    pub fn frame(&self, size: UVec2, blend: f32) -> Frame<'_> {
        let transform = |entity: &Entity| {
            let now = entity.transform();
            let before = self.before.get(&entity.id);
            before.map_or(now, |before| Transform { position: before.lerp(now.position, blend), ..now })
        };
        let mut frame = match self.view(size, &transform) {
            _ if self.world.scene().is_spatial() => self.world.frame_through(self.camera, size),
            Some(view) => self.world.frame_for(view, Audience::Game(&transform)),
            None => self.world.frame_for(self.world.overview(size), Audience::Still),
        };
        frame.seconds = self.ticks as f32 * self.world.assets().settings().tick();
        frame.texts = self.texts.iter().filter_map(|id| self.text(*id)).collect();
        frame
    }

    fn view(&self, size: UVec2, transform: &dyn Fn(&Entity) -> Transform) -> Option<View> {
        let id = self.camera?;

        let lineage = self.world.scene().lineage(id);
        let centre = lineage.fold(Vec2::ZERO, |point, entity| transform(entity).matrix().transform_point2(point));
        Some(crate::camera::view(self.component(id)?, centre, self.camera_limits, size))
    }

    fn text(&self, id: Id) -> Option<Text> {
        let source = self.component::<ScreenText>(id).filter(|_| !self.world.scene().is_hidden(id))?;
        let on = |name: &String| name.is_empty() || self.variables.get(name).is_some_and(|value| value.number() != 0);
        let fill = |text: String, (name, value): (&String, &Variable)| {
            text.replace(&format!("{{{name}}}"), &value.to_string())
        };
        let text = self.variables.iter().fold(source.text.clone(), fill);
        on(&source.shown_when).then_some(Text { text, place: source.place, color: source.color, size: source.size })
    }
}
