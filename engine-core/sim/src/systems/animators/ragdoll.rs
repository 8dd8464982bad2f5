//! Turns a posed figure into bodies and joints.

use super::actor::{Actor, mirrored};
use crate::entities;
use crate::state::{Changed, Sim, System};
use crate::systems::behaviours::Guns;
use crate::systems::characters::Characters;
use backlot_document::Id;
use backlot_document::components::{Body, Bone, Collider, Collider3d, Joint, JointKind, Ragdoll, Traits};
use backlot_world::World;
use glam::Vec3;

/// Makes a body of each bone that has a length, jointed to the one above, where the world has it now.
pub(super) fn go_limp(sim: &mut Sim, actor: &Actor) {
    let root = actor.root();
    if let Some(transform) = mirrored(sim, &sim.world, actor) {
        sim.world.set(root, transform);
    }
    let character = actor.holder.and_then(|id| sim.get::<Characters>().get(id));
    let velocity = character.map_or(Vec3::ZERO, |character| character.velocity);

    // What the figure stood as is gone: its character, or the body and collider of its target.
    let stood_as = actor.holder.or(sim.body_of(root));
    for id in stood_as.into_iter().chain([root]) {
        if sim.world.component::<Bone>(id).is_none() {
            if let Some(now) = sim.physics.stance(id) {
                sim.world.set_stance(id, now);
            }
            sim.world
                .change(id, |entity| entity.remove_with_trait(Traits::HOLDS_UP));
        }
    }
    if let Some(holder) = actor.holder {
        sim.get_mut::<Characters>().forget(holder);
    }

    let (limbs, mass) = make_limbs(&mut sim.world, actor);
    entities::rebuild(sim, &Changed::of(&sim.world, [stood_as.unwrap_or(root)]));
    knock_over(sim, root, &limbs, mass, velocity);
}

/// Returns the limbs, and the mass of each.
fn make_limbs(world: &mut World, actor: &Actor) -> (Vec<Id>, f32) {
    let ragdoll = world.component::<Ragdoll>(actor.root()).cloned().unwrap_or_default();
    let bones = world
        .scene()
        .figure(actor.root())
        .filter_map(|entity| Some((entity.id, world.bone(entity.id)?)));
    let lengths: Vec<(Id, f32)> = bones.map(|(id, [start, end])| (id, start.distance(end))).collect();
    let mean = lengths.iter().map(|(_, length)| length).sum::<f32>() / lengths.len() as f32;
    let limbs: Vec<Id> = lengths
        .iter()
        .filter(|(_, length)| *length > mean / 4.0)
        .map(|(id, _)| *id)
        .collect();
    let mass = ragdoll.mass / limbs.len() as f32;

    let spatial = world.scene().is_spatial();
    for &id in &limbs {
        let above = world
            .scene()
            .lineage(id)
            .skip(1)
            .map(|above| above.id)
            .find(|above| limbs.contains(above));
        let joined_to = above.or(limbs.first().copied().filter(|first| *first != id));
        let thickness = mean * ragdoll.thickness / world.scene().place(Some(id)).x_axis.length();
        world.change(id, |entity| {
            let bone = entity.get::<Bone>().cloned().unwrap_or_default();
            let size = bone.tip.abs().max(Vec3::splat(thickness));
            let offset = bone.tip / 2.0;
            if spatial {
                entity.set(Collider3d {
                    size,
                    offset,
                    ..Collider3d::default()
                });
            } else {
                entity.set(Collider {
                    size: size.truncate(),
                    offset: offset.truncate(),
                    ..Collider::default()
                });
            }
            entity.set(Body {
                mass,
                drag: 0.5,
                ..Body::default()
            });
            if joined_to.is_some() {
                entity.set(Joint {
                    kind: if spatial { JointKind::Ball } else { JointKind::Hinge },
                    to: joined_to,
                    limited: bone.limited && !spatial,
                    limits: bone.limits + actor.rig.rest_angle(id) - entity.transform().rotation,
                    ..Joint::default()
                });
            }
        });
    }
    (limbs, mass)
}

/// The higher a limb, the harder it is knocked, so that the figure topples and does not fold where it stands.
fn knock_over(sim: &mut Sim, root: Id, limbs: &[Id], mass: f32, velocity: Vec3) {
    let world = &sim.world;
    let up = world.up();
    let fresh_shots = sim
        .get::<Guns>()
        .shots()
        .filter(|shot| shot.tick.saturating_add(1) >= sim.state.clock);
    let of_shot = fresh_shots
        .filter_map(|shot| (shot.to - shot.from).try_normalize())
        .last();
    let aside = if world.scene().is_spatial() {
        world.stance(root).turn * Vec3::NEG_Z
    } else {
        Vec3::X
    };
    let way = of_shot
        .or(velocity.reject_from_normalized(up).try_normalize())
        .unwrap_or(aside);

    let heights: Vec<f32> = limbs.iter().map(|id| world.position(*id).dot(up)).collect();
    let low = heights.iter().copied().fold(f32::MAX, f32::min);
    let high = heights.iter().copied().fold(f32::MIN, f32::max);
    let speed = (2.0 * world.gravity() * (high - low)).sqrt().min(8.0 * world.metre());
    for (id, height) in limbs.iter().zip(heights) {
        let knock = way * speed * 0.6 * (height - low) / (high - low).max(1e-3);
        sim.physics.push(*id, None, (velocity + knock) * mass);
    }
}
