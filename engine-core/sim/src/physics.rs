//! The rapier world of a game: colliders for its entities and for the tiles near its characters.

use crate::World;
use crate::sliding::SKIN;
use crate::solids::{self, Solid, Surface};
use backlot_document::components::{self, Platformer, TileLayer};
use backlot_document::{Bounds, CHUNK, CellRect, Collision, Id, Tile};
use glam::{IVec2, Vec2};
use rapier2d::prelude::{Collider, ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, QueryFilter};
use std::collections::{BTreeMap, BTreeSet};

/// Rapier's tolerances are made for metres; this many pixels count as one.
const PIXELS_PER_METRE: f32 = 16.0;

#[derive(Clone, Default)]
struct Books {
    colliders: BTreeMap<Id, ColliderHandle>,
    /// A collider's user data is its index here.
    surfaces: Vec<Surface>,
    layers: Vec<Id>,
    /// The chunks whose tiles have colliders. They are made as characters come near, so a huge map starts at once.
    built: BTreeSet<(Id, i32, i32)>,
}

pub(crate) struct Physics {
    pub rapier: PhysicsWorld,
    books: Books,
}

impl Clone for Physics {
    fn clone(&self) -> Self {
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
        Self { rapier, books: self.books.clone() }
    }
}

impl Physics {
    pub(crate) fn new(world: &World) -> Self {
        let (scene, settings) = (world.scene(), world.assets().settings());
        let mut physics = Self { rapier: PhysicsWorld::new(), books: Books::default() };
        physics.rapier.gravity = Vec2::Y * settings.gravity;
        physics.rapier.integration_parameters.dt = settings.tick();
        physics.rapier.integration_parameters.length_unit = PIXELS_PER_METRE;
        for entity in scene.entities() {
            physics.books.layers.extend(entity.get::<TileLayer>().filter(|layer| layer.collides).map(|_| entity.id));
            // A character, and whatever it carries, moves by queries and is no obstacle.
            if let Some(collider) = entity.get::<components::Collider>()
                && !scene.lineage(entity.id).any(|above| above.has::<Platformer>())
                && let Some(solid) = Solid::of(world, entity.id)
            {
                let collision = if collider.sensor { Collision::Sensor } else { Collision::Solid };
                let handle = physics
                    .insert(solid, Surface { collision, owner: Some(entity.id), ..Surface::of(&Tile::default()) });
                physics.books.colliders.insert(entity.id, handle);
            }
        }
        physics
    }

    fn insert(&mut self, solid: Solid, surface: Surface) -> ColliderHandle {
        let collider =
            ColliderBuilder::new(solid.shape).position(solid.pose).sensor(surface.collision == Collision::Sensor);
        let collider = collider.friction(surface.friction).restitution(surface.bounce);
        if self.books.surfaces.last() != Some(&surface) {
            self.books.surfaces.push(surface);
        }
        self.rapier.insert_collider(collider.user_data(self.books.surfaces.len() as u128 - 1), None)
    }

    pub(crate) fn surface(&self, collider: &Collider) -> &Surface {
        &self.books.surfaces[collider.user_data as usize]
    }

    pub(crate) fn remove(&mut self, id: Id) {
        if let Some(handle) = self.books.colliders.remove(&id) {
            self.rapier.remove_collider(handle);
        }
    }

    /// The lowest edge of anything that might be stood on.
    pub(crate) fn floor(&self, world: &World) -> Option<f32> {
        let tiles = self.books.layers.iter().filter_map(|id| world.bounds_of(*id)).map(|bounds| bounds.max.y);
        tiles.chain(self.rapier.all_colliders().map(|(_, collider)| collider.compute_aabb().maxs.y)).reduce(f32::max)
    }

    /// Gives colliders to the tiles in an area. Queries see them after the next step.
    pub(crate) fn prepare(&mut self, world: &World, area: Bounds) {
        for id in self.books.layers.clone() {
            let Some(entity) = world.scene().get(id) else { continue };
            let Some(lattice) = entity.get::<TileLayer>().map(TileLayer::lattice) else { continue };
            let matrix = world.scene().matrix(Some(id));
            let cells = lattice.cells_over(area.transformed(matrix.inverse()));
            let chunks = CellRect::spanning(
                cells.min.div_euclid(IVec2::splat(CHUNK)),
                cells.max.div_euclid(IVec2::splat(CHUNK)),
            );
            // A layer scaled down to almost nothing would put countless chunks in reach.
            for chunk in chunks.cells().take(1024) {
                if self.books.built.insert((id, chunk.x, chunk.y)) {
                    let solids = world
                        .colliding_tiles(entity)
                        .flat_map(|tiles| solids::of_chunk(tiles, chunk * CHUNK, (&lattice, matrix), world.assets()));
                    solids.for_each(|(solid, surface)| _ = self.insert(solid, surface));
                }
            }
        }
    }

    pub(crate) fn step(&mut self) {
        self.rapier.step();
    }

    /// What a character overlaps or leans on. A surface may be listed more than once.
    pub(crate) fn touching(&self, solid: &Solid) -> Vec<&Surface> {
        let nudges = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|way| Pose::from_translation(way * SKIN * 4.0));
        let overlaps =
            |nudge: Pose| self.rapier.intersect_shape(nudge * solid.pose, &*solid.shape, QueryFilter::default());
        nudges.into_iter().flat_map(overlaps).map(|(_, collider)| self.surface(collider)).collect()
    }
}
