//! The trails that entities leave as they move. They change only the picture.

use crate::state::{Sim, Stage, Step, System};
use backlot_document::Id;
use backlot_document::components::{BlendMode, Trail, Unlit};
use backlot_world::World;
use backlot_world::drawing::{Joint, LiveDrawing, Ribbon, TreePlace};
use backlot_world::frame::blend_of;
use backlot_world::stance::Stance;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};

/// In seconds.
const LONGEST_LIFE: f32 = 30.0;

/// Where an entity was at the end of a tick.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Sample {
    position: Vec3,
    /// Its own y.
    up: Vec3,
    tick: u64,
    /// Whether a gap lies before it.
    begins: bool,
}

impl Sample {
    fn at(stance: Stance, tick: u64) -> Self {
        Self {
            position: stance.position,
            up: stance.turn * Vec3::Y,
            tick,
            begins: false,
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Track {
    /// As they last were, since a trail outlasts its entity.
    settings: Trail,
    blend: BlendMode,
    unlit: bool,
    /// The oldest first.
    samples: VecDeque<Sample>,
    /// Where the entity was in the last tick, if it was emitting then.
    last: Option<Sample>,
    #[serde(skip)]
    tree_place: TreePlace,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Trails {
    tracks: BTreeMap<Id, Track>,
}

impl System for Trails {
    const NAME: &str = "trails";
    const STEPS: &[Step] = &[(Stage::Present, lay)];
    const IS_HASHED: bool = false;
}

impl Track {
    fn life_in_ticks(&self, world: &World) -> f64 {
        f64::from(self.settings.life.clamp(0.01, LONGEST_LIFE) / world.tick())
    }

    /// Returns whether the trail has grown.
    fn follow(&mut self, now: Sample, world: &World) -> bool {
        let Some(last) = self.last.replace(now) else {
            return false;
        };
        let step = last.position.distance(now.position);
        let has_turned = world.scene().is_spatial() && !self.settings.face_camera && last.up != now.up;
        let is_a_jump = step > self.settings.longest_step * world.metre();
        if is_a_jump || (step == 0.0 && !has_turned) {
            return false;
        }
        match self.samples.back() {
            Some(end) if end.tick == last.tick => {}
            end => {
                let begins = end.is_none_or(|end| end.position != last.position);
                self.samples.push_back(Sample { begins, ..last });
            }
        }
        self.samples.push_back(now);
        true
    }

    /// It keeps the last sample that is too old, towards which its tail is drawn.
    fn shorten(&mut self, now: u64, world: &World) {
        let life = self.life_in_ticks(world);
        let is_old = |sample: &Sample| now.saturating_sub(sample.tick) as f64 > life + 1.0;
        while self.samples.front().is_some_and(is_old) && self.samples.get(1).is_none_or(is_old) {
            self.samples.pop_front();
        }
    }

    /// At a time that is counted in ticks.
    fn ribbon(&self, now: f64, world: &World) -> Ribbon {
        let Trail { width, face_camera, .. } = self.settings;
        let life = self.life_in_ticks(world);
        let has_own_way = world.scene().is_spatial() && !face_camera;
        let joint = |from: &Sample, to: &Sample, time: f64| {
            let along = ((time - from.tick as f64) / (to.tick as f64 - from.tick as f64)) as f32;
            let age = ((now - time) / life) as f32;
            Joint {
                position: from.position.lerp(to.position, along),
                width: (width.x + (width.y - width.x) * age).max(0.0),
                color: (self.settings.color.to_unit()).lerp(self.settings.last_color.to_unit(), age),
                across: has_own_way.then(|| from.up.lerp(to.up, along)),
            }
        };
        let mut stretches: Vec<Vec<Joint>> = Vec::new();
        let mut is_joined = false;
        for (from, to) in self.samples.iter().zip(self.samples.iter().skip(1)) {
            let start = (from.tick as f64).max(now - life);
            let end = (to.tick as f64).min(now);
            if to.begins || start >= end {
                is_joined = false;
                continue;
            }
            match stretches.last_mut() {
                Some(stretch) if is_joined => stretch.push(joint(from, to, end)),
                _ => stretches.push(vec![joint(from, to, start), joint(from, to, end)]),
            }
            is_joined = true;
        }
        Ribbon {
            stretches,
            blend: self.blend,
            unlit: self.unlit,
        }
    }
}

fn lay(sim: &mut Sim) {
    if sim.is_paused {
        return;
    }
    let now = sim.state.age;
    let mut tracks = std::mem::take(&mut sim.get_mut::<Trails>().tracks);
    let world = &sim.world;
    for (entity, settings) in world.all::<Trail>() {
        if !settings.emitting || world.scene().is_hidden(entity.id) {
            continue;
        }
        let track = tracks.entry(entity.id).or_default();
        track.settings.clone_from(settings);
        if track.follow(Sample::at(sim.stance(entity.id), now), world) {
            track.blend = blend_of(world, entity.id);
            track.unlit = world.nearest::<Unlit>(entity.id).is_some();
            track.tree_place = TreePlace::of(world.scene(), entity.id);
        }
    }
    tracks.retain(|_, track| {
        track.last.take_if(|last| last.tick != now);
        track.shorten(now, world);
        track.last.is_some() || !track.samples.is_empty()
    });
    sim.get_mut::<Trails>().tracks = tracks;
}

/// Adds the trails as they are at a time that is counted in ticks.
pub(super) fn show(sim: &Sim, now: f64, picture: &World, drawing: &mut LiveDrawing) {
    let scene = picture.scene();
    for (id, track) in &sim.get::<Trails>().tracks {
        if track.samples.is_empty() {
            continue;
        }
        drawing.trails.insert(*id, track.ribbon(now, picture));
        if !scene.is_spatial() && (scene.get(*id).is_none() || scene.is_hidden(*id)) {
            drawing.departed.insert(*id, track.tree_place.clone());
        }
    }
}
