//! The meshes that follow a skeleton or morph targets: their joints and weights, in the form that the GPU reads.

use super::Space;
use backlot_document::components::Morph;
use backlot_document::{Aabb, Deformation, Entity, Geometry, Id, Scene};
use glam::{Affine3A, Vec3, Vec4};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct Skin {
    geometry: Arc<Geometry>,
    /// The entity of each joint; empty if one is missing, and the mesh then keeps its stored pose.
    joints: Vec<Id>,
    /// From the mesh as it was bound to its entity's own space.
    matrices: Vec<Affine3A>,
    weights: Vec<f32>,
    /// Where its rows begin in the palette.
    offset: usize,
    /// For each joint, or without any for the whole mesh, a ball round what it pulls.
    balls: Arc<[Option<(Vec3, f32)>]>,
    /// A game gives it its joints, so its entities are not looked at.
    driven: bool,
}

fn balls(moving: &Deformation) -> Arc<[Option<(Vec3, f32)>]> {
    let mut boxes = vec![None::<Aabb>; moving.joints.len().max(1)];
    for (vertex, [position, _]) in moving.plain.iter().enumerate() {
        let reach: Vec3 = moving
            .targets
            .iter()
            .filter_map(|target| Some(target.get(vertex)?[0].abs()))
            .sum();
        let reached = Aabb::spanning(position - reach, position + reach);
        let (joints, shares) = moving.pulls.get(vertex).copied().unwrap_or(([0; 4], [1.0; 4]));
        for (joint, _) in joints.into_iter().zip(shares).filter(|(_, share)| *share > 0.0) {
            if let Some(all) = boxes.get_mut(usize::from(joint)) {
                *all = Some(all.map_or(reached, |all| all.union(reached)));
            }
        }
    }
    boxes
        .into_iter()
        .map(|bounds| bounds.map(|bounds| (bounds.centre(), bounds.size().length() / 2.0)))
        .collect()
}

/// `Scene::cast` of some entities. Many meshes may search under the same one.
type Casts<'a> = HashMap<Id, BTreeMap<&'a str, &'a Arc<Entity>>>;

/// The joints are found by name, under the nearest entity above the mesh that has them all.
fn find_joints<'a>(scene: &'a Scene, casts: &mut Casts<'a>, mesh: Id, moving: &Deformation) -> Vec<Id> {
    let under = |above: &Arc<Entity>| {
        let cast = casts.entry(above.id).or_insert_with(|| scene.cast(above.id));
        moving
            .joints
            .iter()
            .map(|(name, _)| {
                cast.get(name.as_str())
                    .copied()
                    .or(Some(above).filter(|top| top.track_name() == name))
                    .map(|joint| joint.id)
            })
            .collect()
    };
    scene
        .lineage(mesh)
        .take(if moving.joints.is_empty() { 0 } else { 16 })
        .find_map(under)
        .unwrap_or_default()
}

impl Skin {
    fn moving(&self) -> &Deformation {
        self.geometry
            .deformation()
            .expect("only a geometry that deforms gets a skin")
    }

    fn is_whole(&self) -> bool {
        self.matrices.len() == self.moving().joints.len()
    }

    pub(super) fn positions(&self) -> Option<Vec<Vec3>> {
        let position = |vertex| self.moving().position(vertex, &self.matrices, &self.weights);
        self.is_whole()
            .then(|| (0..self.moving().plain.len()).map(position).collect())
    }
}

impl Space {
    /// For each deformed object, from its `deformed` on: a row for each morph target with its weight in x, then the three
    /// rows of each joint's matrix.
    pub fn palette(&self) -> &[Vec4] {
        &self.palette
    }

    /// Catches up with entities that have been placed anew.
    pub(super) fn follow_skins(&mut self, scene: &Scene, placed: &[super::Placed]) {
        for (entity, _) in placed
            .iter()
            .filter(|(entity, _)| entity.has::<backlot_document::components::Mesh>())
        {
            self.enrol_skin(entity);
        }
        if self.skins.is_empty() {
            return;
        }
        let moved: HashSet<Id> = placed.iter().map(|(entity, _)| entity.id).collect();
        let is_stale = |(id, skin): &(&Id, &Skin)| {
            moved.contains(*id)
                || (!skin.driven
                    && (!skin.is_whole()
                        || skin
                            .joints
                            .iter()
                            .any(|joint| moved.contains(joint) || scene.get(*joint).is_none())))
        };
        let mut casts = Casts::new();
        for id in Vec::from_iter(self.skins.iter().filter(is_stale).map(|(id, _)| *id)) {
            if let Some(skin) = self.skins.get_mut(&id).filter(|skin| !skin.driven) {
                skin.joints = find_joints(scene, &mut casts, id, skin.moving());
                let back = scene.matrix3d(Some(id)).inverse();
                let joints = skin.joints.iter().zip(&skin.moving().joints);
                skin.matrices = joints
                    .map(|(joint, (_, bind))| back * scene.matrix3d(Some(*joint)) * *bind)
                    .collect();
            }
            self.write_skin(id);
        }
    }

    fn enrol_skin(&mut self, entity: &Entity) {
        let Some(slot) = self.slots.get(&entity.id).and_then(|slots| slots[0]) else {
            return;
        };
        let geometry = &self.looks.all[self.brief(slot).look as usize].geometry;
        let Some(moving) = geometry.deformation() else {
            self.skins.remove(&entity.id);
            return;
        };
        if self
            .skins
            .get(&entity.id)
            .is_none_or(|known| !Arc::ptr_eq(&known.geometry, geometry))
        {
            let alike = self.skins.values().find(|other| Arc::ptr_eq(&other.geometry, geometry));
            let balls = alike.map_or_else(|| balls(moving), |alike| alike.balls.clone());
            let offset = self.palette.len();
            self.palette
                .resize(offset + moving.targets.len() + 3 * moving.joints.len(), Vec4::ZERO);
            let (joints, matrices, weights) = Default::default();
            self.skins.insert(
                entity.id,
                Skin {
                    geometry: geometry.clone(),
                    joints,
                    matrices,
                    weights,
                    offset,
                    balls,
                    driven: false,
                },
            );
        }
        if let Some(skin) = self.skins.get_mut(&entity.id) {
            skin.weights = entity
                .get::<Morph>()
                .map(|morph| morph.weights.clone())
                .unwrap_or_default();
            skin.weights.resize(moving.targets.len(), 0.0);
        }
    }

    /// Gives a skinned mesh its joints, or with `None` makes it follow its entities again.
    pub(crate) fn set_joints(&mut self, id: Id, matrices: Option<Vec<Affine3A>>) {
        let Some(skin) = self.skins.get_mut(&id) else { return };
        skin.driven = matrices.is_some();
        if let Some(matrices) = matrices {
            skin.matrices = matrices;
            self.write_skin(id);
        }
    }

    fn write_skin(&mut self, id: Id) -> Option<()> {
        let skin = self.skins.get(&id)?;
        let slot = self.slots.get(&id)?[0]?;
        let (weights, joints) = self.palette[skin.offset..].split_at_mut(skin.weights.len());
        for (row, weight) in weights.iter_mut().zip(&skin.weights) {
            row.x = *weight;
        }
        for (rows, Affine3A { matrix3, translation }) in joints.as_chunks_mut::<3>().0.iter_mut().zip(&skin.matrices) {
            *rows = [0, 1, 2].map(|row| matrix3.row(row).extend(translation[row]));
        }
        let matrices = skin.matrices.iter().chain([&Affine3A::IDENTITY]);
        let reach = |(ball, joint): (&Option<(Vec3, f32)>, &Affine3A)| {
            let stretch = joint
                .x_axis
                .length_squared()
                .max(joint.y_axis.length_squared())
                .max(joint.z_axis.length_squared());
            ball.map(|(centre, radius)| (joint.transform_point3(centre), radius * stretch.sqrt()))
                .map(|(at, far)| Aabb {
                    min: at - far,
                    max: at + far,
                })
        };
        let skinned = skin
            .balls
            .iter()
            .zip(matrices)
            .filter_map(reach)
            .reduce(Aabb::union)
            .filter(|bounds| skin.is_whole() && bounds.size().is_finite());
        let deformed = skinned.map(|_| skin.offset as u32);
        let plain = skin.geometry.bounds();
        let object = self.object(slot)?;
        self.reshape(slot, skinned.unwrap_or(plain).transformed(&object.matrix), deformed);
        Some(())
    }

    /// The vertices of a deformed object as they are now, in its own space.
    pub(super) fn deformed(&self, slot: u32) -> Option<Vec<Vec3>> {
        self.skins
            .get(&self.object(slot).filter(|object| object.deformed.is_some())?.id)?
            .positions()
    }
}
