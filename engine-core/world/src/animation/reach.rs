//! Inverse kinematics. Only rotations change, so bones keep their lengths; and each solve begins from the clips' pose and not
//! from the last, so a target that stands still gives a pose that does.

use super::{Local, Pose, Rig, short_way};
use crate::world::World;
use backlot_document::components::{Bone, Reach, ReachKind};
use backlot_document::{Entity, Id, Scene, slerp};
use glam::{Quat, Vec3};
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub(super) struct Constraint {
    /// The bones that bend, from the tip up.
    chain: Vec<usize>,
    /// For the target and the pole, their nodes if the rig itself moves them.
    inside: [Option<usize>; 2],
}

impl Rig {
    fn chain(&self, scene: &Scene, tip: usize, most: u32) -> Vec<usize> {
        let is_bone = |node: &usize| {
            scene
                .get(self.nodes[*node].id)
                .is_some_and(|entity| entity.has::<Bone>())
        };
        std::iter::successors(Some(tip), |node| self.nodes[*node].parent)
            .take_while(is_bone)
            .take(most as usize)
            .collect()
    }

    pub(super) fn bind_constraints(&mut self, scene: &Scene, index: &BTreeMap<Id, usize>) {
        for node in 0..self.nodes.len() {
            let Some(reach) = scene.get(self.nodes[node].id).and_then(|entity| entity.get::<Reach>()) else {
                continue;
            };
            let chain = self.chain(scene, node, [2, reach.bones.max(1), 1][reach.kind as usize]);
            let is_moved = |node: &usize| {
                std::iter::successors(Some(*node), |node| self.nodes[*node].parent).any(|node| self.nodes[node].moves)
            };
            let inside = [reach.target, reach.pole].map(|id| index.get(&id?).copied().filter(is_moved));
            for node in chain.iter() {
                self.nodes[*node].moves = true;
            }
            self.constraints
                .extend((!chain.is_empty()).then_some(Constraint { chain, inside }));
        }
    }

    pub fn constrain(&self, pose: &mut Pose, world: &World) {
        self.slide(pose);
        let Some(back) = self.constraints.first().map(|_| self.above(world).inverse()) else {
            return;
        };
        // Their own fields may be keyed too.
        let keyed = self.fields.iter().any(|field| {
            self.constraints
                .iter()
                .any(|constraint| constraint.chain[0] == field.node)
        });
        let posed = if keyed {
            self.entities(pose, world.scene(), false)
        } else {
            Vec::new()
        };
        for Constraint { chain, inside } in &self.constraints {
            let id = self.nodes[chain[0]].id;
            let Some(entity) = posed
                .iter()
                .find(|entity| entity.id == id)
                .or(world.scene().get(id).map(|entity| &**entity))
            else {
                continue;
            };
            let Some((reach, bone)) = entity.get::<Reach>().zip(entity.get::<Bone>()) else {
                continue;
            };
            let [target, pole] = [(reach.target, inside[0]), (reach.pole, inside[1])].map(|(id, node)| match node {
                Some(node) => Some(self.place(pose, Some(node)).translation.into()),
                None => id
                    .filter(|id| world.scene().get(*id).is_some())
                    .map(|id| back.transform_point3(world.position(id))),
            });
            let (Some(target), before) = (target, Vec::from_iter(chain.iter().map(|node| pose.locals[*node]))) else {
                continue;
            };
            let tip = if reach.kind == ReachKind::LookAt && reach.facing != Vec3::ZERO {
                reach.facing
            } else {
                bone.tip
            };
            match (reach.kind, &chain[..]) {
                (ReachKind::TwoBones, [lower, upper]) => self.bend(pose, [*lower, *upper], tip, target, pole),
                _ => self.descend(pose, chain, tip, target, reach.iterations.clamp(1, 200)),
            }
            if reach.weight < 1.0 {
                for (node, before) in chain.iter().zip(before) {
                    pose.locals[*node].blend(&before, 1.0 - reach.weight.max(0.0), self.flat);
                }
            }
        }
    }

    /// Turns a node so that one point comes into line with another, as far as its limits allow.
    fn swing(&self, pose: &mut Pose, node: usize, from: Vec3, to: Vec3) {
        let back = self.place(pose, self.nodes[node].parent).inverse();
        let rest = self.rest.locals[node].turn;
        let Local { position, turn, .. } = &mut pose.locals[node];
        let [Some(from), Some(to)] = [from, to].map(|point| (back.transform_point3(point) - *position).try_normalize())
        else {
            return;
        };
        let limits = self.nodes[node].limits;
        if self.flat {
            turn.x += from.truncate().angle_to(to.truncate()).to_degrees();
            if let Some((least, most)) = limits.map(|limits| (limits.min_element(), limits.max_element())) {
                // Of two limits, the one that is nearer round the circle stops it.
                let middle = rest.x + least.midpoint(most);
                turn.x = middle + short_way(turn.x - middle).clamp((least - most) / 2.0, (most - least) / 2.0);
            }
            return;
        }
        // The arc by its halfway vector stays exact for the small angles that a solve ends on.
        let arc = (from + to).try_normalize().map_or_else(
            || Quat::from_rotation_arc(from, to),
            |half| Quat::from_vec4(from.cross(half).extend(from.dot(half))),
        );
        let rest = Quat::from_vec4(rest);
        let turned = (arc * Quat::from_vec4(*turn)).normalize();
        let share = limits.map_or(1.0, |limits| {
            limits.abs().max_element().to_radians() / rest.angle_between(turned)
        });
        *turn = if share < 1.0 {
            slerp(rest, turned, share)
        } else {
            turned
        }
        .into();
    }

    fn tip(&self, pose: &Pose, node: usize, local_tip: Vec3) -> Vec3 {
        self.place(pose, Some(node))
            .transform_point3(if self.flat { local_tip.with_z(0.0) } else { local_tip })
    }

    /// Cyclic coordinate descent: each bone in turn points the tip at the target.
    fn descend(&self, pose: &mut Pose, chain: &[usize], tip: Vec3, target: Vec3, rounds: u32) {
        for node in (0..if chain.len() > 1 { rounds } else { 1 }).flat_map(|_| chain) {
            self.swing(pose, *node, self.tip(pose, chain[0], tip), target);
        }
    }

    fn bend(&self, pose: &mut Pose, [lower, upper]: [usize; 2], tip: Vec3, target: Vec3, pole: Option<Vec3>) {
        let [hip, knee] = [upper, lower].map(|node| self.tip(pose, node, Vec3::ZERO));
        let foot = self.tip(pose, lower, tip);
        let thigh = hip.distance(knee);
        let shin = knee.distance(foot);
        let (way, far) = (target - hip).normalize_and_length();
        let far = far.min(thigh + shin).max((thigh - shin).abs()).max(1e-6);
        let along = (far * far + thigh * thigh - shin * shin) / (2.0 * far);
        // A straight limb bends the way that its limits leave room.
        let leaning = self.nodes[lower]
            .limits
            .map_or(1.0, |limits| limits.element_sum().signum());
        let leaning = leaning * self.place(pose, Some(upper)).matrix3.determinant().signum();
        let straight = if self.flat {
            Vec3::Z * leaning
        } else {
            self.place(pose, Some(lower)).transform_vector3(Vec3::X)
        };
        let bent = (knee - hip).cross(foot - hip);
        let hinge = if bent.length() > 1e-3 * thigh * shin {
            bent
        } else {
            straight
        };
        let side = pole.and_then(|pole| (pole - hip).reject_from_normalized(way).try_normalize());
        let side = side.unwrap_or(way.cross(hinge).normalize_or(way.any_orthonormal_vector()));
        self.swing(
            pose,
            upper,
            knee,
            hip + way * along + side * (thigh * thigh - along * along).max(0.0).sqrt(),
        );
        self.swing(pose, lower, self.tip(pose, lower, tip), target);
        // What a limit took from the knee, the hip makes up.
        self.swing(pose, upper, self.tip(pose, lower, tip), target);
    }
}

/// A bone and those above it, turned so that its tip is at a point of the scene, or as near as it gets. `from` has any of
/// them as they were before; the rest are as the world has them.
pub fn reach_for(world: &World, bone: Id, bones: u32, target: Vec3, from: &[std::sync::Arc<Entity>]) -> Vec<Entity> {
    let scene = world.scene();
    let flat = !world.scene().is_spatial();
    let mut rig = Rig::default();
    let mut pose = Pose::default();
    let lineage = Vec::from_iter(
        scene
            .lineage(bone)
            .map(|entity| from.iter().find(|old| old.id == entity.id).unwrap_or(entity)),
    );
    let Some(tip) = lineage
        .first()
        .and_then(|entity| entity.get::<Bone>())
        .map(|bone| bone.tip)
    else {
        return Vec::new();
    };
    for entity in lineage.iter().rev() {
        rig.nodes
            .push(super::rig::Node::of(entity, rig.nodes.len().checked_sub(1)));
        rig.rest
            .locals
            .push(Local::of(world.at_rest(entity.id).unwrap_or(entity), flat));
        pose.locals.push(Local::of(entity, flat));
    }
    rig.flat = flat;
    let chain = rig.chain(scene, lineage.len() - 1, bones.max(1));
    match chain[..] {
        [lower, upper] => rig.bend(&mut pose, [lower, upper], tip, target, None),
        _ => rig.descend(&mut pose, &chain, tip, target, 40),
    }
    let turned = |(node, entity): (&usize, &&std::sync::Arc<Entity>)| {
        let mut entity = Entity::clone(entity);
        pose.locals[*node].write(&mut entity, flat);
        entity
    };
    chain.iter().zip(&lineage).map(turned).collect()
}
