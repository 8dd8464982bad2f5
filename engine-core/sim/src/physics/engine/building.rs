//! Makes rapier's bodies and colliders from the entities.

use super::{Engine, SPATIAL, point, pose, rapier, shape, vector};
use crate::World;
use crate::physics::{Physics, Solid, Surface, is_character, moves, solids, tile_solids};
use crate::stance::Stance;
use backlot_document::components::{Body, BodyKind, Joint};
use backlot_document::{Aabb, Collision, Entity, Id};
use rapier::prelude::{
    ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder, Group, InteractionGroups,
    RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
};
use std::collections::BTreeMap;

/// How far below all that can be stood on the level ends, in metres.
const PIT_DEPTH: f32 = 6.0;

/// Rapier's friction for firm ground. At 1, a cube that is pushed would tumble and not slide.
const FIRM: f32 = 0.8;

fn type_of(world: &World, entity: &Entity) -> Option<RigidBodyType> {
    match moves(world, entity) {
        Some(BodyKind::Dynamic) => Some(RigidBodyType::Dynamic),
        Some(BodyKind::Kinematic) => Some(RigidBodyType::KinematicVelocityBased),
        Some(BodyKind::Static) => Some(RigidBodyType::Fixed),
        None => is_character(world, entity).then_some(RigidBodyType::KinematicVelocityBased),
    }
}

/// The type of the body of each entity that needs one. What a joint holds gets one, so that the two need not collide.
fn types(world: &World) -> BTreeMap<Id, RigidBodyType> {
    let scene = world.scene();
    let mut types: BTreeMap<_, _> = scene
        .entities()
        .filter_map(|entity| Some((entity.id, type_of(world, entity)?)))
        .collect();
    for held in scene
        .entities()
        .filter_map(|entity| entity.get::<Joint>())
        .flat_map(|joint| [joint.body, joint.to])
        .flatten()
    {
        if scene.get(held).is_some() && scene.lineage(held).all(|above| !types.contains_key(&above.id)) {
            types.insert(held, RigidBodyType::Fixed);
        }
    }
    types.retain(|id, _| solids::is_near(world.position(*id)) && scene.place(Some(*id)).is_finite());
    types
}

impl Engine {
    /// The body that an entity is a part of.
    pub(super) fn root(&self, world: &World, id: Id) -> Option<(Id, RigidBodyHandle)> {
        world
            .scene()
            .lineage(id)
            .find_map(|above| Some((above.id, *self.books.bodies.get(&above.id)?)))
    }

    pub(super) fn build_all(&mut self, world: &World) {
        self.rapier.gravity = vector(world.up() * -world.gravity());
        self.rapier.integration_parameters.dt = world.tick();
        self.rapier.integration_parameters.length_unit = world.metre();

        for handle in Vec::from_iter(self.rapier.all_colliders().map(|(handle, _)| handle)) {
            self.rapier.remove_collider(handle);
        }
        let books = &mut self.books;
        (
            books.surfaces,
            books.layers,
            books.built,
            books.free_to,
            books.characters,
        ) = Default::default();

        let types = types(world);
        for gone in Vec::from_iter(self.books.bodies.keys().copied().filter(|id| !types.contains_key(id))) {
            self.remove(gone);
        }
        for (entity, kind) in types
            .iter()
            .filter_map(|(id, kind)| Some((world.scene().get(*id)?, *kind)))
        {
            self.build_body(world, entity, kind);
        }
        world
            .scene()
            .entities()
            .for_each(|entity| self.build_colliders(world, entity));
        for entity in types.keys().filter_map(|id| world.scene().get(*id)) {
            self.weigh(entity);
        }
        self.build_joints(world);

        let depth = |bounds: Aabb| (-bounds.min.dot(world.up())).max(-bounds.max.dot(world.up()));
        let tiles = self
            .books
            .layers
            .iter()
            .filter_map(|id| world.bounds_of(*id))
            .map(|bounds| bounds.max.y);
        let bottoms = self.rapier.all_colliders().map(|(_, collider)| collider.compute_aabb());
        let all = bottoms
            .map(|aabb| Aabb {
                min: point(aabb.mins),
                max: point(aabb.maxs),
            })
            .chain(world.space().bounds());
        self.books.pit = all.map(depth).chain(tiles).fold(f32::MIN, f32::max) + PIT_DEPTH * world.metre();
    }

    pub(super) fn build_branch(&mut self, world: &World, root: Id) {
        let branch = Vec::from_iter(
            world
                .scene()
                .branch(root)
                .filter(|entity| solids::is_near(world.position(entity.id))),
        );
        branch
            .iter()
            .filter_map(|entity| Some((entity, type_of(world, entity)?)))
            .for_each(|(entity, kind)| self.build_body(world, entity, kind));
        branch.iter().for_each(|entity| self.build_colliders(world, entity));
        branch.iter().for_each(|entity| self.weigh(entity));
        if branch.iter().any(|entity| entity.has::<Joint>()) {
            self.build_joints(world);
        }
    }

    fn build_body(&mut self, world: &World, entity: &Entity, kind: RigidBodyType) {
        let fresh = RigidBodyBuilder::fixed().pose(pose(world.stance(entity.id)));
        let handle = *self
            .books
            .bodies
            .entry(entity.id)
            .or_insert_with(|| self.rapier.bodies.insert(fresh));
        let (body, settings) = (
            &mut self.rapier.bodies[handle],
            entity.get::<Body>().cloned().unwrap_or_default(),
        );
        if body.body_type() != kind || kind == RigidBodyType::Fixed {
            body.set_position(pose(world.stance(entity.id)), true);
            body.set_vels(Default::default(), true);
            body.set_body_type(kind, true);
        }
        body.set_gravity_scale(settings.gravity.clamp(-100.0, 100.0), true);
        body.set_linear_damping(settings.drag.clamp(0.0, 1e3));
        body.set_angular_damping(settings.drag.clamp(0.0, 1e3));
        body.lock_rotations(settings.upright, true);
        body.set_additional_pgs_iterations(0);
        body.wake_up(true);
        if is_character(world, entity) {
            self.books.characters.insert(entity.id);
            if let Some(solid) = Solid::of_character(world, entity.id, None) {
                body.set_position(pose(solid.stance), true);
                let local = Solid {
                    stance: Stance::default(),
                    ..solid
                };
                self.insert(
                    local,
                    Surface {
                        body: Some(entity.id),
                        ..Surface::of_character(world, entity)
                    },
                    Some(handle),
                );
            }
        }
    }

    fn build_colliders(&mut self, world: &World, entity: &Entity) {
        let body = self
            .root(world, entity.id)
            .map(|(_, handle)| self.rapier.bodies[handle].body_type());
        let (dynamic, fixed) = (
            body == Some(RigidBodyType::Dynamic),
            body.is_none_or(|kind| kind.is_fixed()),
        );
        let shown = || (!fixed && SPATIAL).then(|| solids::of_shown(world, entity, dynamic))?;
        if let Some((solids, surface)) = solids::of_collider(world, entity, dynamic).or_else(shown) {
            solids
                .into_iter()
                .for_each(|solid| self.attach(world, solid, surface.clone()));
        }
        match !SPATIAL && tile_solids::collides(entity) {
            true if fixed => self.books.layers.push(entity.id),
            true => tile_solids::chunks(world, entity, None)
                .into_iter()
                .for_each(|at| self.build_chunk(world, entity, at)),
            false => {}
        }
    }

    fn build_chunk(&mut self, world: &World, layer: &Entity, origin: [i32; 2]) {
        for (solid, surface) in tile_solids::of_chunk(world, layer, origin.into()) {
            self.attach(world, solid, surface);
        }
    }

    pub(super) fn build_within(&mut self, world: &World, area: Aabb) {
        for layer in self
            .books
            .layers
            .clone()
            .into_iter()
            .filter_map(|id| world.scene().get(id))
        {
            for origin in tile_solids::chunks(world, layer, Some(area)) {
                if self.books.built.insert((layer.id, Some(origin))) {
                    self.build_chunk(world, layer, origin);
                }
            }
        }
        for entity in world
            .space()
            .entities_in(area)
            .into_iter()
            .filter_map(|id| world.scene().get(id))
        {
            if self.books.built.insert((entity.id, None))
                && self
                    .root(world, entity.id)
                    .is_none_or(|(_, handle)| self.rapier.bodies[handle].is_fixed())
                && let Some((solids, surface)) = solids::of_shown(world, entity, false)
            {
                solids
                    .into_iter()
                    .for_each(|solid| self.attach(world, solid, surface.clone()));
            }
        }
    }

    /// Adds a solid of the scene to the body that its owner is a part of. What a character carries is no obstacle.
    fn attach(&mut self, world: &World, solid: Solid, surface: Surface) {
        match self.root(world, surface.owner) {
            Some((root, _)) if self.books.characters.contains(&root) => {}
            Some((root, handle)) => {
                let local = Solid {
                    stance: world.stance(root).inverse() * solid.stance,
                    ..solid
                };
                self.insert(
                    local,
                    Surface {
                        body: Some(root),
                        ..surface
                    },
                    Some(handle),
                );
            }
            None => self.insert(solid, surface, None),
        }
    }

    fn insert(&mut self, solid: Solid, surface: Surface, body: Option<RigidBodyHandle>) {
        let Some(shape) = shape(&solid.form) else { return };
        let [member_of, meets] = [surface.layers.own, surface.layers.meets].map(Group::from_bits_retain);
        let hooked = surface.tile
            || surface.character
            || surface.bone
            || matches!(surface.collision, Collision::OneWay | Collision::Ladder);
        let kinematic = ActiveCollisionTypes::KINEMATIC_FIXED | ActiveCollisionTypes::KINEMATIC_KINEMATIC;
        let collider = ColliderBuilder::new(shape)
            .position(pose(solid.stance))
            .sensor(surface.is_sensor())
            .friction(surface.friction * FIRM)
            .friction_combine_rule(CoefficientCombineRule::Multiply)
            .restitution(surface.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .collision_groups(InteractionGroups::all().with_memberships(member_of).with_filter(meets))
            .active_events(ActiveEvents::COLLISION_EVENTS)
            .active_hooks(if hooked {
                ActiveHooks::MODIFY_SOLVER_CONTACTS
            } else {
                ActiveHooks::empty()
            })
            .active_collision_types(
                ActiveCollisionTypes::default()
                    | if surface.is_sensor() {
                        kinematic
                    } else {
                        ActiveCollisionTypes::empty()
                    },
            );
        if self.books.surfaces.last() != Some(&surface) {
            self.books.surfaces.push(surface);
        }
        let handle = self
            .rapier
            .insert_collider(collider.user_data(self.books.surfaces.len() as u128 - 1), body);
        // Queries would otherwise miss it until the next step.
        let aabb = self.rapier.colliders[handle].compute_aabb();
        self.rapier
            .broad_phase
            .set_aabb(&self.rapier.integration_parameters, handle, aabb);
    }

    /// Shares a dynamic body's mass among its colliders by their size.
    fn weigh(&mut self, entity: &Entity) {
        let Some(body) = self.body(entity.id).filter(|body| body.is_dynamic()) else {
            return;
        };
        let (mass, colliders) = (
            entity
                .get::<Body>()
                .map_or(1.0, |settings| settings.mass.clamp(1e-3, 1e6)),
            body.colliders().to_vec(),
        );
        let only_sensors = colliders
            .iter()
            .all(|collider_handle| self.rapier.colliders[*collider_handle].is_sensor());
        let weighs = |collider: &rapier::prelude::Collider| f32::from(only_sensors || !collider.is_sensor());
        let all = colliders
            .iter()
            .map(|collider_handle| &self.rapier.colliders[*collider_handle]);
        let volume: f32 = all.map(|collider| collider.volume() * weighs(collider)).sum();
        for collider_handle in colliders {
            let collider = &mut self.rapier.colliders[collider_handle];
            collider.set_density(if volume > 1e-9 {
                mass / volume * weighs(collider)
            } else {
                0.0
            });
        }
        let body = &mut self.rapier.bodies[self.books.bodies[&entity.id]];
        body.set_additional_mass(if volume > 1e-9 { 0.0 } else { mass }, true);
        body.recompute_mass_properties_from_colliders(&self.rapier.colliders);
    }
}
