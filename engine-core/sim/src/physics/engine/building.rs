//! Makes rapier's bodies from the entities: all of them at first, and later those that change.

use super::colliders::Part;
use super::{Engine, SPATIAL, point, pose, rapier, vector};
use crate::physics::{Physics, Solid, Surface, is_character, moves, solids, tile_solids};
use backlot_document::components::{Body, BodyKind, Joint};
use backlot_document::{Aabb, Entity, Id};
use backlot_world::World;
use backlot_world::stance::Stance;
use rapier::prelude::{RigidBodyBuilder, RigidBodyHandle, RigidBodyType};
use std::collections::{BTreeMap, BTreeSet};

/// How far below all that can be stood on the level ends, in metres.
pub(super) const PIT_DEPTH: f32 = 6.0;

/// A part of an entity that gets its colliders as something comes near: a chunk of tiles by its first cell, or with `None` its
/// block or model.
pub(super) type LazyPart = Option<[i32; 2]>;

fn type_of(world: &World, entity: &Entity) -> Option<RigidBodyType> {
    match moves(world, entity) {
        Some(BodyKind::Dynamic) => Some(RigidBodyType::Dynamic),
        Some(BodyKind::Kinematic) => Some(RigidBodyType::KinematicVelocityBased),
        Some(BodyKind::Static) => Some(RigidBodyType::Fixed),
        None => is_character(world, entity).then_some(RigidBodyType::KinematicVelocityBased),
    }
}

fn held_by(joint: &Joint) -> impl Iterator<Item = Id> + use<> {
    joint.body.into_iter().chain(joint.to)
}

fn is_within_reach(world: &World, id: Id) -> bool {
    solids::is_near(world.position(id)) && world.scene().place(Some(id)).is_finite()
}

/// The type of the body of each entity that needs one. What a joint holds gets one, so that the two need not collide.
fn body_types(world: &World) -> BTreeMap<Id, RigidBodyType> {
    let scene = world.scene();
    let mut types: BTreeMap<_, _> = scene
        .entities()
        .filter_map(|entity| Some((entity.id, type_of(world, entity)?)))
        .collect();
    for held in world.all::<Joint>().flat_map(|(_, joint)| held_by(joint)) {
        if scene.get(held).is_some() && scene.lineage(held).all(|above| !types.contains_key(&above.id)) {
            types.insert(held, RigidBodyType::Fixed);
        }
    }
    types.retain(|id, _| is_within_reach(world, *id));
    types
}

/// How far down a box reaches.
fn depth(world: &World, bounds: Aabb) -> f32 {
    (-bounds.min.dot(world.up())).max(-bounds.max.dot(world.up()))
}

fn lazy_solids(world: &World, entity: &Entity, part: LazyPart) -> Vec<(Solid, Surface)> {
    match part {
        Some(origin) => tile_solids::of_chunk(world, entity, origin.into()),
        None => with_surface(solids::of_shown(world, entity, false)),
    }
}

fn with_surface(found: Option<(Vec<Solid>, Surface)>) -> Vec<(Solid, Surface)> {
    let Some((solids, surface)) = found else {
        return Vec::new();
    };
    solids.into_iter().map(|solid| (solid, surface.clone())).collect()
}

impl Engine {
    /// The body that an entity is a part of.
    pub(super) fn root(&self, world: &World, id: Id) -> Option<(Id, RigidBodyHandle)> {
        world
            .scene()
            .lineage(id)
            .find_map(|above| Some((above.id, *self.books.bodies.get(&above.id)?)))
    }

    pub(super) fn root_type(&self, world: &World, id: Id) -> RigidBodyType {
        self.root(world, id).map_or(RigidBodyType::Fixed, |(_, handle)| {
            self.rapier.bodies[handle].body_type()
        })
    }

    pub(super) fn build_all(&mut self, world: &World) {
        self.rapier.gravity = vector(world.up() * -world.gravity());
        self.rapier.integration_parameters.dt = world.tick();
        self.rapier.integration_parameters.length_unit = world.metre();
        for handle in self
            .rapier
            .all_colliders()
            .map(|(handle, _)| handle)
            .collect::<Vec<_>>()
        {
            self.rapier.remove_collider(handle);
        }
        self.books.owned.clear();
        self.books.tiles.clear();
        self.books.layers.clear();
        self.books.built.clear();
        self.books.free_to.clear();
        self.books.characters.clear();

        let types = body_types(world);
        for gone in self
            .books
            .bodies
            .keys()
            .copied()
            .filter(|id| !types.contains_key(id))
            .collect::<Vec<_>>()
        {
            self.remove(gone);
        }
        let bodies = || {
            types
                .iter()
                .filter_map(|(id, kind)| Some((world.scene().get(*id)?, *kind)))
        };
        for (entity, kind) in bodies() {
            self.build_body(world, entity, kind);
        }
        for entity in world.scene().entities() {
            self.build_colliders(world, entity);
        }
        for (entity, _) in bodies() {
            self.weigh(entity);
        }
        self.build_joints(world);

        let colliders = self.rapier.all_colliders().map(|(_, collider)| collider.compute_aabb());
        let boxes = colliders.map(|aabb| Aabb {
            min: point(aabb.mins),
            max: point(aabb.maxs),
        });
        let depths = boxes.chain(world.space().bounds()).map(|bounds| depth(world, bounds));
        let tiles = self
            .books
            .layers
            .iter()
            .filter_map(|id| world.bounds_of(*id))
            .map(|bounds| bounds.max.y);
        self.books.pit = depths.chain(tiles).fold(f32::MIN, f32::max) + PIT_DEPTH * world.metre();
    }

    /// Makes the bodies and colliders of some entities anew. Each comes after its parent, and with all that is under it.
    pub(super) fn build_some(&mut self, world: &World, ids: &[Id]) {
        let scene = world.scene();
        let mut entities: Vec<&Entity> = ids.iter().filter_map(|id| Some(&**scene.get(*id)?)).collect();
        let joints = entities.iter().filter_map(|entity| entity.get::<Joint>());
        let newly_held: BTreeSet<Id> = joints
            .flat_map(held_by)
            .filter(|id| !self.books.held.contains(id))
            .collect();
        let listed: BTreeSet<Id> = ids.iter().copied().collect();
        for held in newly_held.difference(&listed) {
            if self.root(world, *held).is_none() {
                entities.extend(scene.branch(*held).map(|entity| &**entity));
            }
        }
        let is_tied = |id: &Id| {
            self.books.joints.contains_key(id)
                || self.books.held.contains(id)
                || self.root(world, *id).is_some_and(|(_, body)| self.is_tied(body))
        };
        let has_joints = ids.iter().any(is_tied) || entities.iter().any(|entity| entity.has::<Joint>());

        // A body weighs anew when it loses a collider too.
        let colliders = ids
            .iter()
            .flat_map(|id| self.colliders_of(*id))
            .filter_map(|handle| self.rapier.colliders.get(handle));
        let mut bodies: BTreeSet<Id> = colliders.filter_map(|collider| self.surface(collider).body).collect();
        for id in ids.iter().filter(|id| scene.get(**id).is_none()) {
            self.remove(*id);
        }
        for entity in &entities {
            let is_held = newly_held.contains(&entity.id) || self.books.held.contains(&entity.id);
            let is_carried = || entity.parent.is_some_and(|parent| self.root(world, parent).is_some());
            let kind = type_of(world, entity).or((is_held && !is_carried()).then_some(RigidBodyType::Fixed));
            match kind {
                Some(kind) if is_within_reach(world, entity.id) => self.build_body(world, entity, kind),
                _ => self.remove_body(entity.id),
            }
        }
        for entity in &entities {
            self.build_colliders(world, entity);
            bodies.extend(self.root(world, entity.id).map(|(root, _)| root));
        }
        for body in bodies.into_iter().filter_map(|id| scene.get(id)) {
            self.weigh(body);
        }
        if has_joints {
            self.build_joints(world);
        }
    }

    /// The same for entities that were there: it wakes what lies at their old and new places, and keeps the pit under them.
    pub(super) fn rebuild_some(&mut self, world: &World, ids: &[Id]) {
        let mut areas: Vec<Aabb> = ids.iter().filter_map(|id| self.bounds_of(*id)).collect();
        self.build_some(world, ids);
        self.books.free_to.clear();
        for &id in ids {
            let solid = self
                .bounds_of(id)
                .into_iter()
                .chain(world.space().bounds_of(id))
                .reduce(Aabb::union);
            let tiles = if self.books.layers.contains(&id) {
                world.bounds_of(id)
            } else {
                None
            };
            let depths = solid
                .map(|bounds| depth(world, bounds))
                .into_iter()
                .chain(tiles.map(|bounds| bounds.max.y));
            // What is falling must not take the pit down with it.
            let is_character = self
                .root(world, id)
                .is_some_and(|(root, _)| self.books.characters.contains(&root));
            if !is_character && !self.root_type(world, id).is_dynamic() {
                self.books.pit = depths
                    .map(|depth| depth + PIT_DEPTH * world.metre())
                    .fold(self.books.pit, f32::max);
            }
            areas.extend(solid);
        }
        let margin = 0.1 * world.metre();
        for area in areas {
            self.wake_within(Aabb {
                min: area.min - margin,
                max: area.max + margin,
            });
        }
    }

    pub(super) fn remove_body(&mut self, id: Id) {
        self.books.characters.remove(&id);
        if let Some(handle) = self.books.bodies.remove(&id) {
            self.rapier.remove_body(handle);
        }
    }

    fn build_body(&mut self, world: &World, entity: &Entity, kind: RigidBodyType) {
        let placed = pose(world.stance(entity.id));
        let fresh = || self.rapier.bodies.insert(RigidBodyBuilder::fixed().pose(placed));
        let handle = *self.books.bodies.entry(entity.id).or_insert_with(fresh);
        let body = &mut self.rapier.bodies[handle];
        if body.body_type() != kind || kind == RigidBodyType::Fixed {
            body.set_position(placed, true);
            body.set_vels(Default::default(), true);
            body.set_body_type(kind, true);
        }
        let settings = entity.get::<Body>().cloned().unwrap_or_default();
        body.set_gravity_scale(settings.gravity.clamp(-100.0, 100.0), true);
        body.set_linear_damping(settings.drag.clamp(0.0, 1e3));
        body.set_angular_damping(settings.drag.clamp(0.0, 1e3));
        body.lock_rotations(settings.upright, true);
        body.set_additional_pgs_iterations(0);
        body.wake_up(true);

        if !is_character(world, entity) {
            self.books.characters.remove(&entity.id);
            return;
        }
        self.books.characters.insert(entity.id);
        let mut parts = Vec::new();
        if let Some(solid) = Solid::of_character(world, entity.id, None) {
            body.set_position(pose(solid.stance), true);
            parts.push(Part {
                solid: Solid {
                    stance: Stance::default(),
                    ..solid
                },
                surface: Surface {
                    body: Some(entity.id),
                    ..Surface::of_character(world, entity)
                },
                body: Some(handle),
            });
        }
        self.set_colliders(entity.id, parts);
    }

    /// Forgets which parts of an entity have been made, and returns them.
    pub(super) fn take_lazy_parts(&mut self, id: Id) -> Vec<LazyPart> {
        let range = (id, None)..=(id, Some([i32::MAX; 2]));
        self.books
            .built
            .extract_if(range, |_| true)
            .map(|(_, part)| part)
            .collect()
    }

    fn build_colliders(&mut self, world: &World, entity: &Entity) {
        let made_before = self.take_lazy_parts(entity.id);
        let was_layer = self.books.layers.contains(&entity.id);
        let kind = self.root_type(world, entity.id);
        let has_tiles = !SPATIAL && tile_solids::collides(entity);
        match (was_layer, has_tiles && kind.is_fixed()) {
            (false, true) => self.books.layers.push(entity.id),
            (true, false) => self.books.layers.retain(|id| *id != entity.id),
            _ => {}
        }
        if self.books.characters.contains(&entity.id) {
            return;
        }

        let mut found = solids::of_collider(world, entity, kind.is_dynamic());
        if found.is_none() && SPATIAL && !kind.is_fixed() {
            found = solids::of_shown(world, entity, kind.is_dynamic());
        }
        let mut solids = with_surface(found);
        if kind.is_fixed() {
            for part in made_before.into_iter().filter(|part| has_tiles || part.is_none()) {
                self.books.built.insert((entity.id, part));
                solids.extend(lazy_solids(world, entity, part));
            }
        } else if has_tiles {
            for origin in tile_solids::chunks(world, entity) {
                solids.extend(lazy_solids(world, entity, Some(origin)));
            }
        }
        let parts = solids
            .into_iter()
            .filter_map(|(solid, surface)| self.part(world, solid, surface))
            .collect();
        self.set_colliders(entity.id, parts);
    }

    fn build_lazy_part(&mut self, world: &World, entity: &Entity, part: LazyPart) {
        if !self.books.built.insert((entity.id, part)) || !self.root_type(world, entity.id).is_fixed() {
            return;
        }
        for (solid, surface) in lazy_solids(world, entity, part) {
            if let Some(part) = self.part(world, solid, surface) {
                self.insert(part);
            }
        }
    }

    pub(super) fn build_within(&mut self, world: &World, area: Aabb) {
        for index in 0..self.books.layers.len() {
            let Some(entity) = world.scene().get(self.books.layers[index]) else {
                continue;
            };
            let Some(layer) = entity.get() else {
                continue;
            };
            for origin in tile_solids::chunks_within(world, entity, layer, area) {
                self.build_lazy_part(world, entity, Some(origin));
            }
        }
        if !world.scene().is_spatial() {
            return;
        }
        for entity in world
            .space()
            .entities_in(area)
            .into_iter()
            .filter_map(|id| world.scene().get(id))
        {
            self.build_lazy_part(world, entity, None);
        }
    }
}
