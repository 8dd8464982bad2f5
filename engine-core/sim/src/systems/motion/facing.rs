//! The way that any entity faces, and aiming it.

use crate::entities;
use crate::state::{Sim, System};
use backlot_document::Id;
use backlot_document::components::{Poses, Sprite, Ways};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Facing {
    /// It has gone or looked that way, without being turned.
    Way(Vec3),
    /// It has been aimed, and faces as it is turned.
    Turned,
}

/// For what is no character or agent.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Facings {
    known: BTreeMap<Id, Facing>,
}

impl System for Facings {
    const NAME: &str = "facings";

    fn forget(&mut self, id: Id) {
        self.known.remove(&id);
    }

    fn facing(sim: &Sim, id: Id) -> Option<Vec3> {
        Some(match sim.get::<Self>().known.get(&id)? {
            Facing::Way(way) => *way,
            Facing::Turned => ahead_of(sim, id),
        })
    }

    fn faces_left(sim: &Sim, id: Id) -> Option<bool> {
        match sim.get::<Self>().known.get(&id)? {
            Facing::Way(way) => Some(way.x < -0.2),
            Facing::Turned => None,
        }
    }
}

/// Whether a rule or a script has moved or aimed it.
pub(crate) fn has_facing(sim: &Sim, id: Id) -> bool {
    sim.get::<Facings>().known.contains_key(&id)
}

/// What has not been aimed faces the way that it goes.
pub(super) fn face_way(sim: &mut Sim, id: Id, way: Vec3) {
    let facing = sim.get_mut::<Facings>().known.entry(id).or_insert(Facing::Way(way));
    if let Facing::Way(known) = facing {
        *known = way;
    }
}

/// By its turn alone. A 2D picture is drawn facing right.
fn ahead_of(sim: &Sim, id: Id) -> Vec3 {
    let ahead = if sim.world.scene().is_spatial() {
        Vec3::NEG_Z
    } else if sim.world.component::<Sprite>(id).is_some_and(|sprite| sprite.flip_x) {
        Vec3::NEG_X
    } else {
        Vec3::X
    };
    sim.stance(id).turn * ahead
}

/// The way that an entity faces, or else the nearest above it that has one. It is 1 long.
pub(crate) fn facing(sim: &Sim, id: Id) -> Vec3 {
    let known = |id: Id| sim.systems.registrations().find_map(|system| (system.facing)(sim, id));
    if let Some(way) = sim.world.scene().lineage(id).find_map(|above| known(above.id)) {
        return way;
    }
    let holder = sim.holder(id).unwrap_or(id);
    let poses = sim.world.component::<Poses>(holder);
    if poses.is_some_and(|poses| poses.ways != Ways::Mirrored) {
        // As its poses show it before it has moved.
        Vec3::Y
    } else {
        ahead_of(sim, holder)
    }
}

/// Has a 2D entity face left or right. Its picture is mirrored, since turning it would stand it on its head.
pub(crate) fn face_sideways(sim: &mut Sim, id: Id, faces_left: bool) -> Vec3 {
    let way = if faces_left { Vec3::NEG_X } else { Vec3::X };
    if sim.systems.registrations().any(|system| (system.face)(sim, id, way)) {
        return way;
    }
    sim.get_mut::<Facings>().known.insert(id, Facing::Way(way));
    if let Some(mut sprite) = sim.world.component::<Sprite>(id).cloned() {
        sprite.flip_x = faces_left;
        sim.world.set(id, sprite);
    }
    way
}

/// Has an entity face a way, by at most so many degrees unless that is 0. Returns the way that it then faces. A character, an
/// agent and what has Poses look that way, and anything else is turned.
pub(crate) fn aim(sim: &mut Sim, id: Id, way: Vec3, most: f32) -> Vec3 {
    let has_poses = sim.world.component::<Poses>(id).is_some();
    let is_figure = has_poses || sim.is_character(id);
    let now = if is_figure { facing(sim, id) } else { ahead_of(sim, id) };
    let Some(mut way) = way.try_normalize() else {
        return now;
    };
    if most > 0.0 {
        way = if sim.world.scene().is_spatial() {
            now.rotate_towards(way, most.to_radians())
        } else {
            let turned = now.truncate().rotate_towards(way.truncate(), most.to_radians());
            turned.extend(0.0)
        };
    }
    if sim.systems.registrations().any(|system| (system.face)(sim, id, way)) {
        return way;
    }
    if has_poses {
        sim.get_mut::<Facings>().known.insert(id, Facing::Way(way));
        return way;
    }
    let is_flipped = sim.world.component::<Sprite>(id).is_some_and(|sprite| sprite.flip_x);
    entities::turn_to(sim, id, sim.world.facing(if is_flipped { -way } else { way }));
    sim.get_mut::<Facings>().known.insert(id, Facing::Turned);
    way
}
