//! The frame that each sprite shows: by its flipbook, or by how its character, agent or patrol moves.

use super::agents::Agents;
use super::behaviours::{Patrol, patrol_look};
use super::characters::{Characters, cycle};
use crate::state::{Sim, Stage, Step, System};
use backlot_document::components::{Flipbook, Platformer, Poses, Sprite};
use backlot_document::{Id, Timed};
use backlot_world::World;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Sprites;

impl System for Sprites {
    const NAME: &str = "sprites";
    const STEPS: &[Step] = &[(Stage::Present, choose_frames)];
}

/// What a sprite is to show. What is `None` stays as it is.
struct Look {
    id: Id,
    frame: Option<u32>,
    flip: Option<bool>,
}

fn flipbook_frame(world: &World, id: Id, book: &Flipbook, seconds: f32) -> Option<u32> {
    if book.clip.is_empty() {
        return Some(cycle(book.frames, book.rate, seconds));
    }
    let sheet = world.assets().image(world.component::<Sprite>(id)?.image.as_ref()?)?;
    Timed::at(&sheet.clip(&book.clip)?.frames, seconds)
}

/// The look of something that faces a way. `along` gives its frame within a row or column of the sheet, and `flip` holds unless
/// its poses say otherwise.
fn posed(world: &World, id: Id, along: impl Fn(&Poses) -> u32, way: Option<Vec2>, flip: Option<bool>) -> Look {
    let Some(poses) = world.component::<Poses>(id) else {
        return Look { id, frame: None, flip };
    };
    let sheet = world
        .component::<Sprite>(id)
        .and_then(|sprite| world.assets().image(sprite.image.as_ref()?));
    let (frame, flip_of_pose) = poses.facing(way, along(poses), sheet.map_or(1, |image| image.grid_count().x));
    Look {
        id,
        frame: Some(frame),
        flip: flip_of_pose.or(flip),
    }
}

/// That of an agent or a patrol.
fn walking(world: &World, id: Id, moves: bool, way: Vec2, seconds: f32) -> Look {
    let along = |poses: &Poses| {
        if moves {
            cycle(poses.run, poses.rate, seconds)
        } else {
            cycle(poses.idle, poses.rate / 4.0, seconds)
        }
    };
    posed(world, id, along, Some(way), (way.x.abs() > 0.2).then_some(way.x < 0.0))
}

fn choose_frames(sim: &mut Sim) {
    let world = &sim.world;
    let seconds = sim.state.clock as f32 * world.tick();
    let mut looks = Vec::new();
    for (entity, book) in world.all::<Flipbook>() {
        looks.push(Look {
            id: entity.id,
            frame: flipbook_frame(world, entity.id, book, seconds),
            flip: None,
        });
    }
    for (id, character) in sim.get::<Characters>().iter() {
        let falls = world.component::<Platformer>(id).is_some();
        let along = |poses: &Poses| character.frame(poses, falls, (seconds, world.metre()));
        let flip = character.facing.filter(|way| way.x != 0.0).map(|way| way.x < 0.0);
        looks.push(posed(world, id, along, character.facing.map(Vec3::truncate), flip));
    }
    if !world.scene().is_spatial() {
        for (id, moves, way) in sim.get::<Agents>().looks() {
            looks.push(walking(world, id, moves, way, seconds));
        }
        for (entity, _) in world.all::<Patrol>().filter(|(entity, _)| entity.has::<Poses>()) {
            if let Some((moves, way)) = patrol_look(sim, entity.id) {
                looks.push(walking(world, entity.id, moves, way.truncate(), seconds));
            }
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
