//! Makes rapier's colliders from the solids of entities, and keeps track of whose each is.

use super::tiles::TileKey;
use super::{Engine, point, pose, rapier, shape, vector};
use crate::physics::{Solid, Surface};
use backlot_document::components::Body;
use backlot_document::{Aabb, Collision, Entity, Id};
use backlot_world::World;
use rapier::prelude::{
    ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, Group,
    InteractionGroups, QueryFilter, RigidBodyHandle,
};

/// Rapier's friction for firm ground. At 1, a cube that is pushed would tumble and not slide.
const FIRM: f32 = 0.8;

/// What one collider is made from.
pub(super) struct Part {
    /// In the space of its body, if it has one.
    pub solid: Solid,
    pub surface: Surface,
    pub body: Option<RigidBodyHandle>,
}

impl Engine {
    /// Puts a solid of the scene on the body that its owner is a part of. What a character carries is no obstacle.
    pub(super) fn part(&self, world: &World, solid: Solid, surface: Surface) -> Option<Part> {
        match self.root(world, surface.owner) {
            Some((root, _)) if self.books.characters.contains(&root) => None,
            Some((root, handle)) => Some(Part {
                solid: Solid {
                    stance: world.stance(root).inverse() * solid.stance,
                    ..solid
                },
                surface: Surface {
                    body: Some(root),
                    ..surface
                },
                body: Some(handle),
            }),
            None => Some(Part {
                solid,
                surface,
                body: None,
            }),
        }
    }

    pub(super) fn colliders_of(&self, owner: Id) -> Vec<ColliderHandle> {
        let owned = self.books.owned.range((owner, (0, 0))..=(owner, (u32::MAX, u32::MAX)));
        owned
            .map(|(_, (index, generation))| ColliderHandle::from_raw_parts(*index, *generation))
            .collect()
    }

    /// Around an entity's colliders.
    pub(super) fn bounds_of(&self, owner: Id) -> Option<Aabb> {
        let colliders = self
            .colliders_of(owner)
            .into_iter()
            .filter_map(|handle| self.rapier.colliders.get(handle));
        let boxes = colliders.map(|collider| collider.compute_aabb());
        boxes
            .map(|aabb| Aabb {
                min: point(aabb.mins),
                max: point(aabb.maxs),
            })
            .reduce(Aabb::union)
    }

    pub(super) fn wake_within(&mut self, area: Aabb) {
        let area = rapier::prelude::Aabb::new(vector(area.min), vector(area.max));
        let near = self.rapier.intersect_aabb_conservative(area, QueryFilter::default());
        let bodies: Vec<RigidBodyHandle> = near.filter_map(|(_, collider)| collider.parent()).collect();
        for handle in bodies {
            if self.rapier.bodies[handle].is_dynamic() {
                self.rapier.bodies[handle].wake_up(true);
            }
        }
    }

    /// Makes these an entity's colliders. Where only their shapes and places differ, the old ones are changed: after a
    /// removal, rapier goes through all colliders of the scene.
    pub(super) fn set_colliders(&mut self, owner: Id, parts: Vec<Part>) {
        let old = self.colliders_of(owner);
        let fits = |(handle, part): (&ColliderHandle, &Part)| {
            let collider = self.rapier.colliders.get(*handle);
            collider.is_some_and(|collider| collider.parent() == part.body && *self.surface(collider) == part.surface)
        };
        if old.len() == parts.len() && old.iter().zip(&parts).all(fits) {
            for (handle, part) in old.into_iter().zip(parts) {
                self.reshape(handle, &part);
            }
            return;
        }
        self.books.tiles.extract_if(TileKey::all_of(owner), |_| true).count();
        for handle in old {
            self.remove_collider(owner, handle);
        }
        for part in parts {
            self.insert(part);
        }
    }

    pub(super) fn remove_collider(&mut self, owner: Id, handle: ColliderHandle) {
        self.books.owned.remove(&(owner, handle.into_raw_parts()));
        self.rapier.remove_collider(handle);
    }

    pub(super) fn reshape(&mut self, handle: ColliderHandle, part: &Part) {
        let Some(shape) = shape(&part.solid.form) else {
            self.remove_collider(part.surface.owner, handle);
            return;
        };
        let place = pose(part.solid.stance);
        let collider = &mut self.rapier.colliders[handle];
        collider.set_shape(shape);
        match part.body {
            Some(body) => {
                collider.set_position_wrt_parent(place);
                collider.set_position(*self.rapier.bodies[body].position() * place);
            }
            None => collider.set_position(place),
        }
        self.announce(handle);
    }

    /// Queries would otherwise miss a new shape until the next step.
    fn announce(&mut self, handle: ColliderHandle) {
        let aabb = self.rapier.colliders[handle].compute_aabb();
        self.rapier
            .broad_phase
            .set_aabb(&self.rapier.integration_parameters, handle, aabb);
        self.books.colliders_built += 1;
    }

    pub(super) fn insert(&mut self, part: Part) {
        let Part { solid, surface, body } = part;
        let Some(shape) = shape(&solid.form) else { return };
        let [member_of, meets] = [surface.layers.own, surface.layers.meets].map(Group::from_bits_retain);
        let hooked = surface.tile
            || surface.character
            || surface.bone
            || surface.joined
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
        let handle = self.rapier.insert_collider(collider, body);
        let index = handle.into_raw_parts().0 as usize;
        self.rapier.colliders[handle].user_data = index as u128;
        self.books.owned.insert((surface.owner, handle.into_raw_parts()));
        self.books.tiles.extend(TileKey::of(&surface, handle));
        if index >= self.books.surfaces.len() {
            self.books.surfaces.resize(index + 1, surface.clone());
        }
        self.books.surfaces[index] = surface;
        self.announce(handle);
    }

    /// Shares a dynamic body's mass among its colliders by their size.
    pub(super) fn weigh(&mut self, entity: &Entity) {
        let Some(body) = self.body(entity.id).filter(|body| body.is_dynamic()) else {
            return;
        };
        let mass = entity
            .get::<Body>()
            .map_or(1.0, |settings| settings.mass.clamp(1e-3, 1e6));
        let colliders = body.colliders().to_vec();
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
