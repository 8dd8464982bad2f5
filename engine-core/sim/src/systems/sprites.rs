//! The frame that each sprite shows: by its flipbook, or by how its character, agent or patrol moves.

use super::agents::Agents;
use super::behaviours::health::flinch_of;
use super::behaviours::{Patrol, patrol_look, swing_of};
use super::characters::{Characters, cycle};
use super::grid::GridMovers;
use super::motion;
use crate::state::{Sim, Stage, Step, System};
use backlot_document::components::{Agent, Flipbook, GridMover, Platformer, Poses, Sprite};
use backlot_document::{Clip, Id};
use backlot_world::World;
use glam::{UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sprites {
    /// For each flipbook whose clip comes to an end. A clip that loops goes by the scene's clock.
    started: BTreeMap<Id, Start>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Start {
    clip: String,
    tick: u64,
}

impl System for Sprites {
    const NAME: &str = "sprites";
    const STEPS: &[Step] = &[(Stage::Present, choose_frames)];

    /// A clip that has come to its end, as a lid that has opened, does not play again.
    fn remember(sim: &Sim, id: Id, _travels: bool) -> Option<Value> {
        serde_json::to_value(sim.get::<Self>().started.get(&id)?).ok()
    }

    fn recall(sim: &mut Sim, id: Id, state: &Value) {
        sim.get_mut::<Self>()
            .started
            .extend(Start::deserialize(state).map(|start| (id, start)));
    }
}

/// What a sprite is to show. What is `None` stays as it is.
struct Look {
    id: Id,
    frame: Option<u32>,
    flip: Option<bool>,
}

fn clip_of<'a>(world: &'a World, id: Id, book: &Flipbook) -> Option<&'a Clip> {
    let sheet = world.assets().image(world.component::<Sprite>(id)?.image.as_ref()?)?;
    sheet.clip(&book.clip)
}

/// Frames go on behind a menu, but keep to slowed time.
fn ticks_shown(sim: &Sim) -> u64 {
    sim.state.clock.saturating_sub(sim.state.pace.skipped())
}

/// Also notes when each clip that comes to an end began.
fn flipbook_looks(sim: &mut Sim, seconds: f32) -> Vec<Look> {
    let now = ticks_shown(sim);
    let world = &sim.world;
    let started = &mut sim.systems.get_mut::<Sprites>().started;
    let mut earlier = std::mem::take(started);
    let mut looks = Vec::new();
    for (entity, book) in world.all::<Flipbook>() {
        let id = entity.id;
        let frame = if book.clip.is_empty() {
            Some(cycle(book.frames, book.rate, seconds))
        } else {
            clip_of(world, id, book).and_then(|clip| {
                if clip.repeat == 0 {
                    return clip.frame_at(seconds);
                }
                let known = earlier.remove(&id).filter(|start| start.clip == book.clip);
                let start = started.entry(id).or_insert(known.unwrap_or_else(|| Start {
                    clip: book.clip.clone(),
                    tick: now,
                }));
                clip.frame_at(now.saturating_sub(start.tick) as f32 * world.tick())
            })
        };
        looks.push(Look { id, frame, flip: None });
    }
    looks
}

/// The frame of a run that is shown a share of the way through it.
fn partway(run: UVec2, share: f32) -> u32 {
    let count = run.y.saturating_sub(run.x).saturating_add(1);
    run.x.saturating_add((share * count as f32) as u32)
}

/// The look of something that faces a way. `along` gives its frame within a row or column of the sheet, and `flip` holds unless
/// its poses say otherwise.
fn posed(sim: &Sim, id: Id, along: impl Fn(&Poses) -> u32, mut way: Option<Vec2>, mut flip: Option<bool>) -> Look {
    let world = &sim.world;
    let swing = swing_of(sim, id);
    if let Some((swung, _)) = swing {
        way = Some(swung.truncate());
        flip = (swung.x != 0.0).then_some(swung.x < 0.0).or(flip);
    }
    let Some(poses) = world.component::<Poses>(id) else {
        return Look { id, frame: None, flip };
    };
    let sheet = world
        .component::<Sprite>(id)
        .and_then(|sprite| world.assets().image(sprite.image.as_ref()?));
    let flinch = if poses.has_hurt { flinch_of(sim, id) } else { None };
    let along = match (flinch, swing) {
        (Some(share), _) => partway(poses.hurt, share),
        (_, Some((_, share))) if poses.has_attack => partway(poses.attack, share),
        _ => along(poses),
    };
    let (frame, flip_of_pose) = poses.facing(way, along, sheet.map_or(1, |image| image.grid_count().x));
    Look {
        id,
        frame: Some(frame),
        flip: flip_of_pose.or(flip),
    }
}

/// That of what is no character.
fn walking(sim: &Sim, id: Id, moves: bool, way: Vec2, seconds: f32) -> Look {
    let along = |poses: &Poses| {
        if moves {
            cycle(poses.run, poses.rate, seconds)
        } else {
            cycle(poses.idle, poses.rate / 4.0, seconds)
        }
    };
    posed(sim, id, along, Some(way), (way.x.abs() > 0.2).then_some(way.x < 0.0))
}

fn choose_frames(sim: &mut Sim) {
    let seconds = ticks_shown(sim) as f32 * sim.world.tick();
    let mut looks = flipbook_looks(sim, seconds);
    let world = &sim.world;
    for (id, character) in sim.get::<Characters>().iter() {
        let falls = world.component::<Platformer>(id).is_some();
        let along = |poses: &Poses| character.frame(poses, falls, (seconds, world.metre()));
        let flip = character.facing.filter(|way| way.x != 0.0).map(|way| way.x < 0.0);
        looks.push(posed(sim, id, along, character.facing.map(Vec3::truncate), flip));
    }
    if !world.scene().is_spatial() {
        for (id, moves, way) in sim.get::<Agents>().looks() {
            looks.push(walking(sim, id, moves, way, seconds));
        }
        for (id, moves, way) in sim.get::<GridMovers>().looks() {
            if way.is_some() || world.component::<Poses>(id).is_some() {
                looks.push(walking(sim, id, moves, way.unwrap_or(Vec2::Y), seconds));
            }
        }
        for (entity, poses) in world.all::<Poses>() {
            let id = entity.id;
            let is_posed = poses.has_attack || poses.has_hurt || motion::has_facing(sim, id);
            let look = if entity.has::<Patrol>() {
                patrol_look(sim, id)
            } else if is_posed && !entity.has::<Agent>() && !entity.has::<GridMover>() && !sim.is_character(id) {
                Some((motion::is_on_its_way(sim, id), motion::facing(sim, id)))
            } else {
                None
            };
            looks.extend(look.map(|(moves, way)| walking(sim, id, moves, way.truncate(), seconds)));
        }
    }

    for Look { id, frame, flip } in looks {
        let Some(old) = sim.world.component::<Sprite>(id) else {
            continue;
        };
        let frame = frame.unwrap_or(old.frame);
        let flip_x = flip.unwrap_or(old.flip_x);
        if frame != old.frame || flip_x != old.flip_x {
            sim.world.set(
                id,
                Sprite {
                    frame,
                    flip_x,
                    ..old.clone()
                },
            );
        }
    }
}
