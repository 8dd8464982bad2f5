//! Joints. Rapier has no pulley, so that is a rope's tension given as impulses before each step.

use super::{Engine, SPIN, point, pose, rapier, stance, vector};
use crate::physics::Physics;
use crate::physics::solids::is_near;
use backlot_document::Id;
use backlot_document::components::{Joint, JointKind};
use backlot_world::World;
use backlot_world::stance::Stance;
use glam::Vec3;
use rapier::prelude::{GenericJointBuilder, JointAxesMask, JointAxis, RigidBodyBuilder, RigidBodyHandle};

/// How hard a motor corrects its speed, in shares of the error a second.
const MOTOR_GRIP: f32 = 1e6;

/// With the usual number of the solver's rounds, a motor or a limit gives way under a load on a long arm.
const FIRM_ITERATIONS: usize = 30;

#[derive(Clone)]
pub(super) struct Pulley {
    joint: Id,
    /// For each side: its body, where the rope is tied in that, the point that it runs over, and its share of the pull.
    sides: [(Option<Id>, Vec3, Vec3, f32); 2],
    length: f32,
    /// The impulse that has been holding it in each step.
    tension: f32,
}

fn spring(joint: GenericJointBuilder, axis: JointAxis, rest: f32, hertz: f32, damping: f32) -> GenericJointBuilder {
    let rate = std::f32::consts::TAU * hertz;
    joint.motor_position(axis, rest, rate * rate, 2.0 * damping * rate)
}

fn described(joint: &Joint, placed_length: f32, metre: f32) -> GenericJointBuilder {
    let freeing = |axes: &[JointAxis]| {
        let all = JointAxesMask::LIN_AXES | JointAxesMask::ANG_AXES;
        GenericJointBuilder::new(
            axes.iter()
                .fold(all, |locked, axis| locked - JointAxesMask::from(*axis)),
        )
    };
    let tied = GenericJointBuilder::new(JointAxesMask::empty()).coupled_axes(JointAxesMask::LIN_AXES);
    let length = if joint.length > 0.0 {
        joint.length
    } else {
        placed_length
    };
    let hertz = joint.stiffness.clamp(0.01, 100.0);
    let damping = joint.damping.clamp(0.0, 10.0);
    let (built, limited, driven) = match joint.kind {
        JointKind::Hinge => (freeing(&[SPIN]), SPIN, SPIN),
        JointKind::Slider => (freeing(&[JointAxis::LinX]), JointAxis::LinX, JointAxis::LinX),
        JointKind::Wheel => (
            spring(freeing(&[SPIN, JointAxis::LinY]), JointAxis::LinY, 0.0, hertz, damping),
            JointAxis::LinY,
            SPIN,
        ),
        JointKind::Spring => return spring(tied, JointAxis::LinX, length, hertz, damping),
        JointKind::Rope => return tied.limits(JointAxis::LinX, [0.0, length]),
        // Rapier limits a distance only from above, so a very stiff spring keeps the ends apart.
        JointKind::Distance => return spring(tied, JointAxis::LinX, length, 500.0, 1.0),
        JointKind::Ball => return GenericJointBuilder::new(JointAxesMask::LIN_AXES),
        JointKind::Weld | JointKind::Pulley => return freeing(&[]),
    };
    let unit = |axis| if axis == SPIN { 1f32.to_radians() } else { 1.0 };
    let limits = [joint.limits.min_element(), joint.limits.max_element()].map(|limit| limit * unit(limited));
    let built = if joint.limited {
        built.limits(limited, limits)
    } else {
        built
    };
    let force = joint.force.max(0.0) * metre * if driven == SPIN { metre } else { 1.0 };
    if joint.motor {
        built
            .motor_velocity(driven, joint.speed * unit(driven), MOTOR_GRIP)
            .motor_max_force(driven, force)
    } else {
        built
    }
}

impl Engine {
    /// Joints are made from where their bodies were placed, which is where the world keeps them.
    pub(super) fn build_joints(&mut self, world: &World) {
        for handle in Vec::from_iter(self.rapier.impulse_joints().map(|(handle, _)| handle)) {
            self.rapier.remove_impulse_joint(handle);
        }
        self.books.pulleys.clear();
        self.books.joints.clear();
        self.books.held.clear();
        for (entity, joint) in world.all::<Joint>() {
            self.books.joints.insert(entity.id, None);
            self.books.held.extend(joint.body.into_iter().chain(joint.to));
            let matrix = world.scene().place(Some(entity.id));
            let here = world.stance(entity.id);
            let [end, first, second] = [joint.end, joint.first_wheel, joint.second_wheel]
                .map(|local| point(vector(matrix.transform_point3(local))));
            let body = self.root(world, joint.body.unwrap_or(entity.id));
            let to = joint.to.and_then(|to| self.root(world, to));
            let Some(body) = body.filter(|body| Some(*body) != to && [end, first, second].into_iter().all(is_near))
            else {
                continue;
            };
            let within = |root: Option<(Id, RigidBodyHandle)>| match root {
                Some((id, handle)) if self.books.characters.contains(&id) => {
                    stance(self.rapier.bodies[handle].position()).inverse()
                }
                Some((id, _)) => world.stance(id).inverse(),
                None => Stance::default(),
            };
            let near = within(Some(body));
            let far = within(to);
            if joint.kind == JointKind::Pulley {
                let ratio = joint.ratio.clamp(0.01, 100.0);
                let sides = [
                    (Some(body.0), near.carry(here.position), first, 1.0),
                    (to.map(|to| to.0), far.carry(end), second, ratio),
                ];
                let length = here.position.distance(first) + ratio * end.distance(second);
                self.books.pulleys.push(Pulley {
                    joint: entity.id,
                    sides,
                    length,
                    tension: 0.0,
                });
                continue;
            }
            let has_end = matches!(joint.kind, JointKind::Distance | JointKind::Rope | JointKind::Spring);
            let there = if has_end {
                Stance { position: end, ..here }
            } else {
                here
            };
            let built = described(joint, here.position.distance(end), world.metre())
                .local_frame1(pose(far * there))
                .local_frame2(pose(near * here))
                .contacts_enabled(joint.collide);
            if joint.motor || joint.limited {
                self.rapier.bodies[body.1].set_additional_pgs_iterations(FIRM_ITERATIONS);
            }
            let anchor = to.map_or_else(|| self.ground(), |(_, handle)| handle);
            let handle = self.rapier.insert_impulse_joint(anchor, body.1, built);
            self.books.joints.insert(entity.id, Some(handle));
        }
    }

    pub(super) fn remove_joint(&mut self, id: Id) {
        match self.books.joints.remove(&id) {
            Some(Some(handle)) => _ = self.rapier.remove_impulse_joint(handle),
            Some(None) => self.books.pulleys.retain(|pulley| pulley.joint != id),
            None => {}
        }
    }

    /// The body that stands for the world.
    fn ground(&mut self) -> RigidBodyHandle {
        let known = self
            .rapier
            .rigid_bodies()
            .find(|(_, body)| body.user_data == 1)
            .map(|(handle, _)| handle);
        known.unwrap_or_else(|| self.rapier.insert_body(RigidBodyBuilder::fixed().user_data(1)))
    }

    pub(super) fn is_tied(&self, handle: RigidBodyHandle) -> bool {
        let mut pulled = self
            .books
            .pulleys
            .iter()
            .flat_map(|pulley| pulley.sides)
            .filter_map(|(id, ..)| id);
        self.rapier.impulse_joints_with(handle).next().is_some()
            || pulled.any(|id| self.books.bodies.get(&id) == Some(&handle))
    }

    pub(super) fn pull_pulleys(&mut self) {
        for index in 0..self.books.pulleys.len() {
            let Pulley {
                sides, length, tension, ..
            } = self.books.pulleys[index];
            let mut stretch = -length;
            let mut speed = 0.0;
            let mut give = 0.0;
            let pulls = sides.map(|(id, anchor, wheel, share)| {
                let body = id.and_then(|id| self.body(id));
                let tied = body.map_or(anchor, |body| stance(body.position()).carry(anchor));
                let (way, length) = (tied - wheel).normalize_and_length();
                stretch += share * length;
                speed += share * body.map_or(0.0, |body| point(body.velocity_at_point(vector(tied))).dot(way));
                give += share
                    * share
                    * id.and_then(|id| self.give(id, Some(tied), way))
                        .map_or(0.0, |(_, give)| give);
                (id, tied, way * -share)
            });
            if give > 0.0 {
                let error = (speed
                    + stretch * if stretch > 0.0 { 0.3 } else { 1.0 } / self.rapier.integration_parameters.dt)
                    / give;
                self.books.pulleys[index].tension = (tension + 0.3 * error).max(0.0);
                for (id, tied, way) in pulls {
                    if let Some(id) = id {
                        self.push(id, Some(tied), way * (tension + error).max(0.0));
                    }
                }
            }
        }
    }
}
