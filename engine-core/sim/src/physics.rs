//! Collision on rapier: colliders for entities and solid tiles, and characters moving among them.

use crate::World;
use backlot_document::components::{self, Orientation, Platformer, Shape, TileLayer};
use backlot_document::{Bounds, CHUNK, Cell, CellRect, Document, Entity, Id};
use glam::{Affine2, IVec2, Vec2, ivec2};
use rapier2d::control::{CharacterLength, KinematicCharacterController};
use rapier2d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, QueryFilter, SharedShape};
use std::collections::{BTreeMap, BTreeSet};

/// The gap, in pixels, that a character keeps from what it stands on or leans against.
const SKIN: f32 = 0.05;
/// Rapier's tolerances are made for metres; this many pixels count as one.
const PIXELS_PER_METRE: f32 = 16.0;
/// Nothing further out collides: an `f32` no longer holds fractions of a pixel there.
const FURTHEST: f32 = 1e7;

/// A collider's shape, and where it lies in the scene.
#[derive(Clone)]
pub(crate) struct Solid {
    shape: SharedShape,
    pose: Pose,
}

impl Solid {
    fn new(shape: Shape, rect: Bounds, matrix: Affine2) -> Option<Self> {
        let scale = Vec2::new(matrix.x_axis.length(), matrix.y_axis.length());
        let half = (rect.size() * scale / 2.0).clamp(Vec2::splat(0.01), Vec2::splat(FURTHEST));
        let centre = matrix.transform_point2(rect.centre());
        if !(matrix.is_finite() && centre.abs().cmplt(Vec2::splat(FURTHEST)).all()) {
            return None;
        }
        let shape = match shape {
            Shape::Box => SharedShape::cuboid(half.x, half.y),
            Shape::Capsule if half.y > half.x => SharedShape::capsule_y(half.y - half.x, half.x),
            Shape::Capsule if half.x > half.y => SharedShape::capsule_x(half.x - half.y, half.y),
            Shape::Circle | Shape::Capsule => SharedShape::ball(half.min_element()),
        };
        Some(Self { shape, pose: Pose::new(centre, matrix.x_axis.to_angle()) })
    }

    fn polygon(points: &[Vec2]) -> Option<Self> {
        let centre = Bounds::around(points.iter().copied())?.centre();
        points.iter().all(|point| point.abs().cmplt(Vec2::splat(FURTHEST)).all()).then_some(())?;
        let points: Vec<Vec2> = points.iter().map(|point| *point - centre).collect();
        Some(Self { shape: SharedShape::convex_hull(&points)?, pose: Pose::from_translation(centre) })
    }

    pub(crate) fn of(world: &World, id: Id) -> Option<Self> {
        let collider = world.scene().get(id)?.get::<components::Collider>()?;
        Self::new(collider.shape, Bounds::centred(collider.offset, collider.size), world.scene().matrix(Some(id)))
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let aabb = self.shape.compute_aabb(&self.pose);
        Bounds { min: aabb.mins, max: aabb.maxs }
    }

    fn collider(self) -> ColliderBuilder {
        ColliderBuilder::new(self.shape).position(self.pose)
    }
}

/// How far a character got, and what stopped it.
pub(crate) struct Moved {
    pub by: Vec2,
    pub on_ground: bool,
    pub hit_wall: bool,
    pub hit_ceiling: bool,
}

pub(crate) struct Physics {
    rapier: PhysicsWorld,
    colliders: BTreeMap<Id, ColliderHandle>,
    /// Keyed by the handle's parts.
    owners: BTreeMap<(u32, u32), Id>,
    layers: Vec<Id>,
    /// The chunks whose tiles have colliders. They are made as characters come near, so a huge map starts at once.
    built: BTreeSet<(Id, i32, i32)>,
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
        let Self { colliders, owners, layers, built, .. } = self;
        Self {
            rapier,
            colliders: colliders.clone(),
            owners: owners.clone(),
            layers: layers.clone(),
            built: built.clone(),
        }
    }
}

impl Physics {
    pub(crate) fn new(world: &World) -> Self {
        let (scene, settings) = (world.scene(), world.assets().settings());
        let mut rapier = PhysicsWorld::new();
        rapier.gravity = Vec2::Y * settings.gravity;
        rapier.integration_parameters.dt = settings.tick();
        rapier.integration_parameters.length_unit = PIXELS_PER_METRE;
        let (mut colliders, mut owners) = (BTreeMap::new(), BTreeMap::new());
        for entity in scene.entities() {
            let Some(collider) = entity.get::<components::Collider>() else { continue };
            // A character, and whatever it carries, moves by queries and is no obstacle.
            if scene.lineage(entity.id).any(|above| above.has::<Platformer>()) {
                continue;
            }
            if let Some(solid) = Solid::of(world, entity.id) {
                let handle = rapier.insert_collider(solid.collider().sensor(collider.sensor), None);
                colliders.insert(entity.id, handle);
                owners.insert(handle.into_raw_parts(), entity.id);
            }
        }
        let layers = scene.entities().filter(|entity| entity.get::<TileLayer>().is_some_and(|layer| layer.collides));
        Self { rapier, colliders, owners, layers: layers.map(|entity| entity.id).collect(), built: BTreeSet::new() }
    }

    pub(crate) fn remove(&mut self, id: Id) {
        if let Some(handle) = self.colliders.remove(&id) {
            self.owners.remove(&handle.into_raw_parts());
            self.rapier.remove_collider(handle);
        }
    }

    /// The lowest edge of anything that might be stood on.
    pub(crate) fn floor(&self, world: &World) -> Option<f32> {
        let tiles = self.layers.iter().filter_map(|id| world.bounds_of(*id)).map(|bounds| bounds.max.y);
        tiles.chain(self.rapier.all_colliders().map(|(_, collider)| collider.compute_aabb().maxs.y)).reduce(f32::max)
    }

    /// Gives colliders to the solid tiles in an area. Queries see them after the next step.
    pub(crate) fn prepare(&mut self, world: &World, area: Bounds) {
        for id in &self.layers {
            let Some(entity) = world.scene().get(*id) else { continue };
            let Some(layer) = entity.get::<TileLayer>() else { continue };
            let matrix = world.scene().matrix(Some(*id));
            let cells = layer.lattice().cells_over(area.transformed(matrix.inverse()));
            let chunks = CellRect::spanning(
                cells.min.div_euclid(IVec2::splat(CHUNK)),
                cells.max.div_euclid(IVec2::splat(CHUNK)),
            );
            // A layer scaled down to almost nothing would put countless chunks in reach.
            for chunk in chunks.cells().take(1024) {
                if self.built.insert((*id, chunk.x, chunk.y)) {
                    for solid in chunk_solids(entity, layer, matrix, chunk * CHUNK, world.assets()) {
                        self.rapier.insert_collider(solid.collider(), None);
                    }
                }
            }
        }
    }

    pub(crate) fn step(&mut self) {
        self.rapier.step();
    }

    /// Slides a character sideways and then up or down, so that neither move can disturb the other.
    pub(crate) fn slide(&self, solid: &Solid, wanted: Vec2) -> Moved {
        let controller = KinematicCharacterController {
            up: Vec2::NEG_Y,
            offset: CharacterLength::Absolute(SKIN),
            max_slope_climb_angle: 50f32.to_radians(),
            min_slope_slide_angle: 50f32.to_radians(),
            snap_to_ground: None,
            ..KinematicCharacterController::default()
        };
        let queries = self.rapier.query_pipeline_with_filter(QueryFilter::default().exclude_sensors());
        let dt = self.rapier.integration_parameters.dt;
        let mut moved = Moved { by: Vec2::ZERO, on_ground: false, hit_wall: false, hit_ceiling: false };
        for part in [wanted.with_y(0.0), wanted.with_x(0.0)] {
            let pose = Pose::from_translation(moved.by) * solid.pose;
            let step = controller.move_shape(dt, &queries, &*solid.shape, &pose, part, |collision| {
                let normal = collision.hit.normal1;
                moved.on_ground |= part.y > 0.0 && normal.y < -0.6;
                moved.hit_ceiling |= part.y < 0.0 && normal.y > 0.6;
                moved.hit_wall |= normal.x * part.x.signum() < -0.8 && part.x != 0.0;
            });
            moved.by += step.translation;
        }
        moved
    }

    /// The entities that a character overlaps or leans on, by id.
    pub(crate) fn touching(&self, solid: &Solid) -> BTreeSet<Id> {
        let nudges = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|way| Pose::from_translation(way * SKIN * 4.0));
        let overlaps =
            |nudge: Pose| self.rapier.intersect_shape(nudge * solid.pose, &*solid.shape, QueryFilter::default());
        let handles = nudges.into_iter().flat_map(overlaps);
        handles.filter_map(|(handle, _)| self.owners.get(&handle.into_raw_parts()).copied()).collect()
    }
}

fn chunk_solids(entity: &Entity, layer: &TileLayer, matrix: Affine2, origin: IVec2, assets: &Document) -> Vec<Solid> {
    let Some(chunk) = entity.tiles.chunk(origin) else { return Vec::new() };
    let sets: Vec<_> = entity.tiles.sets().iter().map(|path| assets.tile_set(path)).collect();
    let solid = |cell: &Cell| sets.get(cell.slot()).copied().flatten().is_some_and(|set| set.is_solid(cell.tile()));
    let rows = chunk.rows().map(|row| row.iter().rev().fold(0, |bits, cell| bits << 1 | u32::from(solid(cell))));
    let blocks =
        merge(rows.collect()).into_iter().map(|block| CellRect { min: block.min + origin, max: block.max + origin });
    let lattice = layer.lattice();
    if layer.orientation == Orientation::Orthogonal {
        return blocks.filter_map(|block| Solid::new(Shape::Box, lattice.bounds(block), matrix)).collect();
    }
    let outline =
        |cell| lattice.outline(cell).into_iter().map(|point| matrix.transform_point2(point)).collect::<Vec<_>>();
    blocks.flat_map(CellRect::cells).filter_map(|cell| Solid::polygon(&outline(cell))).collect()
}

/// Covers the set bits, one word a row, with few rectangles: fewer seams for a character to catch on.
fn merge(mut rows: Vec<u32>) -> Vec<CellRect> {
    let mut blocks = Vec::new();
    for top in 0..rows.len() {
        while rows[top] != 0 {
            let left = rows[top].trailing_zeros();
            let width = (rows[top] >> left).trailing_ones();
            let mask = (u32::MAX >> (32 - width)) << left;
            let height = rows[top..].iter_mut().take_while(|row| **row & mask == mask).map(|row| *row &= !mask).count();
            let min = ivec2(left as i32, top as i32);
            blocks.push(CellRect { min, max: min + ivec2(width as i32, height as i32) - 1 });
        }
    }
    blocks
}
