//! What the engine needs to know of rapier2d.

#[path = "engine/mod.rs"]
mod engine;

pub(super) use engine::{empty, outlines};

use super::{Form, Solid};
use backlot_world::stance::Stance;
use glam::{Quat, Vec2, Vec3};
use rapier::prelude::{JointAxis, Pose, SharedShape};
use rapier2d as rapier;

const SPATIAL: bool = false;
/// What a hinge turns about.
const SPIN: JointAxis = JointAxis::AngX;

fn vector(point: Vec3) -> Vec2 {
    point.truncate()
}

fn point(vector: Vec2) -> Vec3 {
    vector.extend(0.0)
}

fn pose(stance: Stance) -> Pose {
    Pose::new(vector(stance.position), vector(stance.turn * Vec3::X).to_angle())
}

fn stance(pose: &Pose) -> Stance {
    Stance {
        position: point(pose.translation),
        turn: Quat::from_rotation_z((pose.rotation * Vec2::X).to_angle()),
    }
}

pub(super) fn overlap(a: &Solid, b: &Solid) -> bool {
    let (Some(first), Some(second)) = (shape(&a.form), shape(&b.form)) else {
        return false;
    };
    let found = rapier::parry::query::intersection_test(&pose(a.stance), &*first, &pose(b.stance), &*second);
    found.is_ok_and(|found| found.intersecting)
}

/// The ways that the sides of a polygon or a line face in the scene.
fn faces(collider: &rapier::prelude::Collider) -> Vec<Vec3> {
    let shape = collider.shape();
    let line = shape.as_segment().and_then(|segment| segment.normal());
    let polygon = shape.as_convex_polygon().map_or(&[][..], |polygon| polygon.normals());
    let normals = polygon
        .iter()
        .copied()
        .chain(line.into_iter().flat_map(|normal| [normal, -normal]));
    normals
        .map(|normal| point(collider.position().rotation * normal))
        .collect()
}

fn shape(form: &Form) -> Option<SharedShape> {
    match form {
        Form::Box(half) => Some(SharedShape::cuboid(half.x, half.y)),
        Form::Capsule(Vec3::ZERO, radius) => Some(SharedShape::ball(*radius)),
        Form::Capsule(half, radius) => Some(SharedShape::capsule(vector(-*half), vector(*half), *radius)),
        Form::Segment([a, b]) => Some(SharedShape::segment(vector(*a), vector(*b))),
        Form::Hull(points) | Form::Mesh(points, _) => {
            let points: Vec<_> = points.iter().copied().map(vector).collect();
            let first = *points.first()?;
            let far = points
                .iter()
                .map(|point| point - first)
                .max_by(|a, b| a.length().total_cmp(&b.length()))?;
            // Parry panics at points on one line.
            points
                .iter()
                .any(|point| far.perp_dot(point - first).abs() > 1e-3)
                .then(|| SharedShape::convex_hull(&points))?
        }
    }
}
