//! Rays, sweeps, overlaps, and the lines of the collision overlay.

use super::{Engine, point, pose, rapier, shape, vector};
use crate::physics::{Hit, Layers, Line, Outline, Solid, Surface, Wanted};
use backlot_document::{Aabb, Collision};
use glam::{Vec2, Vec3};
use rapier::parry::bounding_volume::BoundingVolume;
use rapier::parry::query::{
    ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, ShapeCastOptions, cast_shapes,
};
use rapier::pipeline::{
    DebugColor, DebugRenderBackend, DebugRenderMode, DebugRenderObject, DebugRenderPipeline, DebugRenderStyle,
};
use rapier::prelude::{
    Collider, ColliderBuilder, ColliderHandle, Cuboid, PhysicsWorld, Pose, QueryFilter, Ray, SharedShape, Vector,
};

/// More lines than this are only noise.
const MOST_LINES: usize = 20_000;

/// The part of a box that is in an area. Sweeps against a floor of hundreds of metres are otherwise millimetres out.
fn part_of_box(collider: &Collider, area: rapier::prelude::Aabb) -> Option<(Pose, Cuboid)> {
    let whole = collider.shape().as_cuboid()?.local_aabb();
    let part = whole.intersection(&area.transform_by(&collider.position().inverse()))?;
    Some((
        collider.position().prepend_translation(part.center()),
        Cuboid::new(part.half_extents()),
    ))
}

impl Engine {
    /// Parry's plain `contact` misses small gaps beside large boxes, which its manifolds do not.
    fn gap(&self, collider: &Collider, (pose, shape): (&Pose, &SharedShape), most: f32) -> Option<Hit> {
        let (collider_pose, mut manifolds) = (collider.position(), Vec::<ContactManifold<(), ()>>::new());
        DefaultQueryDispatcher
            .contact_manifolds(
                &collider_pose.inv_mul(pose),
                collider.shape(),
                &**shape,
                most,
                &mut manifolds,
                &mut None,
            )
            .ok()?;
        let deepest = manifolds
            .iter()
            .filter_map(|manifold| Some((manifold.find_deepest_contact()?, manifold.local_n1)));
        let (touch, normal) = deepest
            .min_by(|a, b| a.0.dist.total_cmp(&b.0.dist))
            .filter(|(touch, _)| touch.dist <= most)?;
        let entity = self.surface(collider).owner;
        Some(Hit {
            entity,
            point: point(collider_pose * touch.local_p1),
            normal: point(collider_pose.rotation * normal),
            distance: touch.dist,
        })
    }

    fn found(&self, handle: ColliderHandle, at: Vector, normal: Vector, distance: f32) -> Option<(Hit, &Surface)> {
        let surface = self.surface(self.rapier.colliders.get(handle)?);
        Some((
            Hit {
                entity: surface.owner,
                point: point(at),
                normal: point(normal),
                distance,
            },
            surface,
        ))
    }

    pub(super) fn cast_ray(&self, from: Vec3, way: Vec3, reach: f32, wanted: Wanted) -> Option<(Hit, &Surface)> {
        let (ray, wanted) = (Ray::new(vector(from), vector(way)), |_, collider: &Collider| {
            wanted(self.surface(collider), &|| None)
        });
        let (handle, hit) =
            self.rapier
                .cast_ray_and_get_normal(&ray, reach, true, QueryFilter::default().predicate(&wanted))?;
        let normal = if hit.normal.dot(ray.dir) > 0.0 {
            -hit.normal
        } else {
            hit.normal
        };
        self.found(handle, ray.point_at(hit.time_of_impact), normal, hit.time_of_impact)
    }

    pub(super) fn cast_solid(&self, solid: &Solid, way: Vec3, reach: f32, wanted: Wanted) -> Option<(Hit, &Surface)> {
        let pose = pose(solid.stance);
        let shape = shape(&solid.form)?;
        let options = ShapeCastOptions {
            max_time_of_impact: reach,
            stop_at_penetration: false,
            ..Default::default()
        };
        let swept = shape.compute_swept_aabb(&pose, &pose.append_translation(vector(way * reach)));
        let meet = |(handle, collider): (ColliderHandle, &Collider)| {
            let gap = || self.gap(collider, (&pose, &shape), reach + 1.0);
            if !wanted(self.surface(collider), &gap) {
                return None;
            }
            let part = part_of_box(collider, swept.loosened(self.metre()));
            let (place, other) = part
                .as_ref()
                .map_or((*collider.position(), collider.shape()), |(place, part)| (*place, part));
            let hit = cast_shapes(&place, Vector::ZERO, other, &pose, vector(way), &*shape, options).ok()??;
            self.found(
                handle,
                place * hit.witness1,
                place.rotation * hit.normal1,
                hit.time_of_impact,
            )
        };
        let near = self.rapier.intersect_aabb_conservative(swept, QueryFilter::default());
        near.filter_map(meet)
            .min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))
    }

    pub(super) fn fixed_outlines(&self, area: Aabb, layers: Layers) -> Vec<Vec<Vec3>> {
        const WAYS: u16 = 16;
        // None lies along an axis, where two corners of a box are equally far.
        let ways =
            (0..WAYS).map(|way| Vec2::from_angle((f32::from(way) + 0.5) * std::f32::consts::TAU / f32::from(WAYS)));
        let ways: Vec<Vector> = ways.map(|way| vector(way.extend(0.0))).collect();
        let outline = |(_, collider): (ColliderHandle, &Collider)| {
            let surface = self.surface(collider);
            let is_fixed = collider.parent().is_none_or(|body| self.rapier.bodies[body].is_fixed());
            if !is_fixed || surface.collision != Collision::Solid || !layers.meet(surface.layers) {
                return None;
            }
            let shape = collider.shape().as_support_map()?;
            let furthest = |way: &Vector| point(shape.support_point(collider.position(), *way));
            let mut corners: Vec<Vec3> = ways.iter().map(furthest).collect();
            corners.dedup();
            Some(corners)
        };
        let area = rapier::prelude::Aabb::new(vector(area.min), vector(area.max));
        let near = self.rapier.intersect_aabb_conservative(area, QueryFilter::default());
        near.filter_map(outline).collect()
    }

    pub(super) fn within_gap(
        &self,
        solid: &Solid,
        gap: f32,
        wanted: &dyn Fn(&Surface) -> bool,
    ) -> Vec<(Hit, &Surface)> {
        let (pose, Some(shape)) = (pose(solid.stance), shape(&solid.form)) else {
            return Vec::new();
        };
        let near = self
            .rapier
            .intersect_aabb_conservative(shape.compute_aabb(&pose).loosened(gap), QueryFilter::default());
        near.filter(|(_, collider)| wanted(self.surface(collider)))
            .filter_map(|(_, collider)| Some((self.gap(collider, (&pose, &shape), gap)?, self.surface(collider))))
            .collect()
    }
}

struct Pen {
    area: Option<Aabb>,
    lines: Vec<Line>,
}

impl Pen {
    fn takes(&self, collider: &Collider) -> bool {
        let aabb = collider.compute_aabb();
        self.area.is_none_or(|area| {
            area.overlaps(Aabb {
                min: point(aabb.mins),
                max: point(aabb.maxs),
            })
        })
    }
}

impl DebugRenderBackend for Pen {
    fn filter_object(&self, object: DebugRenderObject) -> bool {
        matches!(object, DebugRenderObject::Collider(_, collider) if self.lines.len() < MOST_LINES && self.takes(collider))
    }

    fn draw_line(&mut self, object: DebugRenderObject, a: Vector, b: Vector, _: DebugColor) {
        let sensor = matches!(object, DebugRenderObject::Collider(_, collider) if collider.is_sensor());
        let line = (
            [point(a), point(b)],
            if sensor { Outline::Sensor } else { Outline::Solid },
        );
        self.lines.extend((self.lines.len() < MOST_LINES).then_some(line));
    }
}

pub(super) fn lines(rapier: &PhysicsWorld, area: Option<Aabb>) -> Vec<Line> {
    let mut pen = Pen {
        area,
        lines: Vec::new(),
    };
    rapier.debug_render(
        &mut DebugRenderPipeline::new(DebugRenderStyle::default(), DebugRenderMode::COLLIDER_SHAPES),
        &mut pen,
    );
    let seen = |handle| rapier.colliders.get(handle).is_some_and(|collider| pen.takes(collider));
    let pairs = rapier
        .contact_pairs()
        .filter(|pair| seen(pair.collider1) && seen(pair.collider2));
    let normals = pairs.flat_map(|pair| pair.solver_manifolds()).flat_map(|manifold| {
        manifold.data.solver_contacts.iter().map(|touch| {
            let at = point(manifold.data.solver_contact_world_points(touch, &rapier.bodies).0);
            (
                [
                    at,
                    at + point(manifold.data.normal) * 0.3 * rapier.integration_parameters.length_unit,
                ],
                Outline::Contact,
            )
        })
    });
    let normals = Vec::from_iter(normals.take(MOST_LINES));
    [pen.lines, normals].concat()
}

pub(in crate::physics) fn outlines(solids: &[Solid], sensor: bool) -> Vec<Line> {
    let mut rapier = PhysicsWorld::new();
    for (shape, solid) in solids.iter().filter_map(|solid| Some((shape(&solid.form)?, solid))) {
        rapier.insert_collider(
            ColliderBuilder::new(shape).position(pose(solid.stance)).sensor(sensor),
            None,
        );
    }
    lines(&rapier, None)
}
