//! A rapier world, and the books that tie it to the entities. The parent module says which rapier that is.

mod building;
mod colliders;
mod hooks;
mod joints;
mod queries;
mod tiles;

pub(in crate::physics) use queries::outlines;

use super::{SPATIAL, SPIN, faces, point, pose, rapier, shape, stance, vector};
use crate::physics::contacts::Pair;
use crate::physics::{Contacts, Hit, Layers, Line, Physics, Solid, Surface, Wanted};
use backlot_document::{Aabb, CellRect, Id};
use backlot_world::World;
use backlot_world::stance::Stance;
use glam::Vec3;
use rapier::prelude::{
    Collider, ColliderHandle, CollisionEvent, ContactManifold, ContactPair, ImpulseJointHandle, PhysicsWorld,
    RigidBody, RigidBodyHandle,
};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default)]
struct Books {
    bodies: BTreeMap<Id, RigidBodyHandle>,
    characters: BTreeSet<Id>,
    /// By the index of each collider, which is its user data too.
    surfaces: Vec<Surface>,
    /// Each collider's entity, with the raw parts of its handle.
    owned: BTreeSet<(Id, (u32, u32))>,
    /// Those of tiles again, by where they lie.
    tiles: BTreeSet<tiles::TileKey>,
    /// The entities with a joint, each with what rapier has for that.
    joints: BTreeMap<Id, Option<ImpulseJointHandle>>,
    /// Those that a joint holds.
    held: BTreeSet<Id>,
    colliders_built: u64,
    /// The tile layers that get their colliders as something comes near.
    layers: Vec<Id>,
    /// The chunks, blocks and models that have got theirs.
    built: BTreeSet<(Id, building::LazyPart)>,
    /// By a dynamic body's index: a point, and how far from that it can go before it needs more colliders.
    free_to: Vec<(Vec3, f32)>,
    touching: BTreeMap<[(u32, u32); 2], Pair>,
    pulleys: Vec<joints::Pulley>,
    pit: f32,
}

struct Engine {
    rapier: PhysicsWorld,
    books: Books,
}

pub(in crate::physics) fn empty() -> Box<dyn Physics> {
    Box::new(Engine {
        rapier: PhysicsWorld::new(),
        books: Books::default(),
    })
}

impl Engine {
    fn body(&self, id: Id) -> Option<&RigidBody> {
        self.rapier.bodies.get(*self.books.bodies.get(&id)?)
    }

    fn body_mut(&mut self, id: Id) -> Option<&mut RigidBody> {
        self.rapier.bodies.get_mut(*self.books.bodies.get(&id)?)
    }

    fn moving(&self, id: Id) -> Option<&RigidBody> {
        self.body(id)
            .filter(|body| !body.is_fixed() && !self.books.characters.contains(&id))
    }

    fn surface(&self, collider: &Collider) -> &Surface {
        &self.books.surfaces[collider.user_data as usize]
    }

    fn metre(&self) -> f32 {
        self.rapier.integration_parameters.length_unit
    }

    /// Makes the colliders that the bodies are coming to, and stops those that have fallen out of the level.
    fn look_ahead(&mut self, world: &World) {
        let dt = world.tick();
        let up = world.up();
        let slack = 4.0 * world.metre();
        let strays = |(handle, body): &(RigidBodyHandle, &RigidBody)| {
            let (centre, free) = self
                .books
                .free_to
                .get(handle.into_raw_parts().0 as usize)
                .copied()
                .unwrap_or_default();
            body.is_dynamic() && point(body.translation() + body.linvel() * dt).distance_squared(centre) >= free * free
        };
        let mut strayed: Vec<_> = self
            .rapier
            .active_bodies()
            .filter(strays)
            .map(|(handle, _)| handle)
            .collect();
        strayed.sort_by_key(|handle| handle.into_raw_parts());
        for handle in strayed {
            let body = &self.rapier.bodies[handle];
            let index = handle.into_raw_parts().0 as usize;
            let centre = point(body.translation());
            if -centre.dot(up) > self.books.pit && body.linvel().dot(vector(up)) < 0.0 && !self.is_tied(handle) {
                self.rapier.bodies[handle].set_enabled(false);
                continue;
            }
            let reach = |collider_handle: &ColliderHandle| {
                let sphere = self.rapier.colliders[*collider_handle]
                    .shape()
                    .compute_bounding_sphere(self.rapier.colliders[*collider_handle].position());
                point(sphere.center).distance(centre) + sphere.radius
            };
            let free = slack + body.linvel().length() * dt;
            let far = free + slack / 4.0 + body.colliders().iter().map(reach).fold(0.0, f32::max);
            self.books
                .free_to
                .resize(self.books.free_to.len().max(index + 1), Default::default());
            self.books.free_to[index] = (centre, free);
            self.prepare(world, Aabb::spanning(centre - far, centre + far));
        }
    }

    fn note(&mut self, event: CollisionEvent, contacts: &mut Contacts) {
        let handles = [event.collider1(), event.collider2()];
        let mut key = handles.map(ColliderHandle::into_raw_parts);
        key.sort_unstable();
        if event.stopped() {
            if let Some(pair) = self.books.touching.remove(&key) {
                contacts.count(pair, -1);
            }
            return;
        }
        // Characters keep a gap from all they touch, and report that themselves.
        if let [Some(a), Some(b)] =
            handles.map(|handle| self.rapier.colliders.get(handle).map(|collider| self.surface(collider)))
            && !(a.character || b.character)
        {
            let pair = Contacts::pair(a.owner, b.owner, a.is_sensor() || b.is_sensor());
            if self.books.touching.insert(key, pair).is_none() {
                contacts.count(pair, 1);
            }
        }
    }
}

impl Physics for Engine {
    fn snapshot(&self) -> Box<dyn Physics> {
        // What is left to `default` is scratch space, which holds nothing between steps.
        let rapier = PhysicsWorld {
            gravity: self.rapier.gravity,
            integration_parameters: self.rapier.integration_parameters,
            islands: self.rapier.islands.clone(),
            broad_phase: self.rapier.broad_phase.clone(),
            narrow_phase: self.rapier.narrow_phase.clone(),
            bodies: self.rapier.bodies.clone(),
            colliders: self.rapier.colliders.clone(),
            impulse_joints: self.rapier.impulse_joints.clone(),
            multibody_joints: self.rapier.multibody_joints.clone(),
            ..PhysicsWorld::default()
        };
        Box::new(Self {
            rapier,
            books: self.books.clone(),
        })
    }

    fn bytes(&self) -> usize {
        // The round numbers stand for what each holds on the heap, and for its entries in rapier's graphs and the books.
        let manifolds = |pair: &ContactPair| {
            pair.manifolds().len() * (size_of::<ContactManifold>() + if SPATIAL { 900 } else { 100 })
        };
        let pairs: usize = self
            .rapier
            .contact_pairs()
            .map(|pair| size_of::<ContactPair>() + 300 + manifolds(pair))
            .sum();
        let colliders = self.rapier.colliders.len() * (size_of::<Collider>() + size_of::<Surface>() + 400);
        16_000
            + pairs
            + colliders
            + self.rapier.bodies.len() * (size_of::<RigidBody>() + 300)
            + self.books.built.len() * 48
    }

    fn build(&mut self, world: &World) {
        self.build_all(world);
    }

    fn add(&mut self, world: &World, root: Id) {
        let branch: Vec<Id> = world.scene().branch(root).map(|entity| entity.id).collect();
        self.build_some(world, &branch);
    }

    fn update(&mut self, world: &World, ids: &[Id]) {
        self.rebuild_some(world, ids);
    }

    fn update_cells(&mut self, world: &World, layer: Id, cells: CellRect) {
        self.rebuild_cells(world, layer, cells);
    }

    fn colliders_built(&self) -> u64 {
        self.books.colliders_built
    }

    fn prepare(&mut self, world: &World, area: Aabb) {
        self.build_within(world, area);
    }

    fn remove(&mut self, id: Id) {
        self.set_colliders(id, Vec::new());
        self.take_lazy_parts(id);
        self.books.layers.retain(|layer| *layer != id);
        self.remove_joint(id);
        self.remove_body(id);
    }

    fn step(&mut self, world: &World, contacts: &mut Contacts) {
        self.look_ahead(world);
        self.pull_pulleys();
        let events = hooks::Events::default();
        self.rapier.step_with_events(
            &hooks::Hooks {
                surfaces: &self.books.surfaces,
                up: world.up(),
            },
            &events,
        );
        for event in events.take() {
            self.note(event, contacts);
        }
    }

    fn pit(&self) -> f32 {
        self.books.pit
    }

    fn is_asleep(&self) -> bool {
        self.rapier
            .rigid_bodies()
            .all(|(_, body)| !body.is_dynamic() || !body.is_enabled() || body.is_sleeping())
    }

    fn stance(&self, id: Id) -> Option<Stance> {
        self.moving(id).map(|body| stance(body.position()))
    }

    fn stances(&self, ago: f32) -> Vec<(Id, Stance)> {
        let then = |body: &RigidBody| {
            if ago != 0.0 && body.is_enabled() && !body.is_sleeping() {
                stance(&body.predict_position_using_velocity(-ago))
            } else {
                stance(body.position())
            }
        };
        self.books
            .bodies
            .keys()
            .filter_map(|id| Some((*id, then(self.moving(*id)?))))
            .collect()
    }

    fn put(&mut self, id: Id, stance: Stance) {
        if crate::physics::solids::is_near(stance.position)
            && let Some(body) = self.body_mut(id)
        {
            body.set_enabled(true);
            body.set_position(pose(stance), true);
            body.set_vels(Default::default(), true);
        }
    }

    fn update_colliders(&mut self, id: Id) {
        let Some(body) = self.body(id) else { return };
        let place = *body.position();
        for handle in body.colliders().to_vec() {
            let collider = &mut self.rapier.colliders[handle];
            let Some(offset) = collider.position_wrt_parent().copied() else {
                continue;
            };
            collider.set_position(place * offset);
            self.rapier
                .broad_phase
                .set_aabb(&self.rapier.integration_parameters, handle, collider.compute_aabb());
        }
    }

    fn velocity(&self, id: Id) -> Vec3 {
        self.moving(id).map_or(Vec3::ZERO, |body| point(body.linvel()))
    }

    fn set_velocity(&mut self, id: Id, velocity: Vec3) {
        if self.moving(id).is_some()
            && velocity.is_finite()
            && let Some(body) = self.body_mut(id)
        {
            body.set_linvel(vector(velocity), true);
        }
    }

    fn aim(&mut self, id: Id, to: Stance) {
        let dt = self.rapier.integration_parameters.dt;
        if crate::physics::solids::is_near(to.position)
            && let Some(body) = self.body_mut(id)
        {
            let way = rapier::prelude::RigidBodyPosition {
                position: *body.position(),
                next_position: pose(to),
            };
            body.set_vels(way.interpolate_velocity(1.0 / dt, body.local_center_of_mass()), true);
        }
    }

    fn wear(&mut self, id: Id, solid: &Solid, reshaped: bool) {
        let Some(body) = self.body_mut(id) else { return };
        body.set_position(pose(solid.stance), true);
        if reshaped
            && let Some(collider) = body.colliders().first().copied()
            && let Some(shape) = shape(&solid.form)
        {
            self.rapier.colliders[collider].set_shape(shape);
        }
    }

    fn give(&self, id: Id, at: Option<Vec3>, way: Vec3) -> Option<(f32, f32)> {
        let mut body = self.body(id).filter(|body| body.is_dynamic())?.clone();
        let at = at.map_or(body.center_of_mass(), vector);
        let way = vector(way);
        let speed = body.velocity_at_point(at).dot(way);
        body.set_vels(Default::default(), false);
        body.apply_impulse_at_point(way, at, false);
        Some((speed, body.velocity_at_point(at).dot(way))).filter(|(_, give)| *give > 0.0)
    }

    fn push(&mut self, id: Id, at: Option<Vec3>, impulse: Vec3) {
        if impulse.is_finite()
            && let Some(body) = self.body_mut(id)
        {
            body.apply_impulse_at_point(vector(impulse), at.map_or(body.center_of_mass(), vector), true);
        }
    }

    fn ray(&self, from: Vec3, way: Vec3, reach: f32, wanted: Wanted) -> Option<(Hit, &Surface)> {
        self.cast_ray(from, way, reach, wanted)
    }

    fn sweep(&self, solid: &Solid, way: Vec3, reach: f32, wanted: Wanted) -> Option<(Hit, &Surface)> {
        self.cast_solid(solid, way, reach, wanted)
    }

    fn near_some(&self, solid: &Solid, gap: f32, wanted: &dyn Fn(&Surface) -> bool) -> Vec<(Hit, &Surface)> {
        self.within_gap(solid, gap, wanted)
    }

    fn walls(&self, area: Aabb, layers: Layers) -> Vec<Vec<Vec3>> {
        self.fixed_outlines(area, layers)
    }

    fn lines(&self, area: Aabb) -> Vec<Line> {
        queries::lines(&self.rapier, Some(area))
    }
}
