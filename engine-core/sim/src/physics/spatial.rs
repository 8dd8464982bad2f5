//! What the engine needs to know of rapier3d.

#[allow(clippy::duplicate_mod, reason = "it is compiled once for each rapier")]
#[path = "engine/mod.rs"]
mod engine;

pub(super) use engine::{empty, outlines};

use super::Form;
use backlot_world::stance::Stance;
use glam::Vec3;
use rapier::prelude::{JointAxis, Pose, SharedShape, TriMeshFlags};
use rapier3d as rapier;

const SPATIAL: bool = true;
/// What a hinge turns about.
const SPIN: JointAxis = JointAxis::AngZ;

fn vector(point: Vec3) -> Vec3 {
    point
}

fn point(vector: Vec3) -> Vec3 {
    vector
}

fn pose(stance: Stance) -> Pose {
    Pose::from_parts(stance.position, stance.turn)
}

fn stance(pose: &Pose) -> Stance {
    Stance {
        position: pose.translation,
        turn: pose.rotation,
    }
}

/// Only in 2D is a shape cut into pieces with faces that meet. A mesh mends its own inner edges.
fn faces(_: &rapier::prelude::Collider) -> Vec<Vec3> {
    Vec::new()
}

fn shape(form: &Form) -> Option<SharedShape> {
    match form {
        Form::Box(half) => Some(SharedShape::cuboid(half.x, half.y, half.z)),
        Form::Capsule(Vec3::ZERO, radius) => Some(SharedShape::ball(*radius)),
        Form::Capsule(half, radius) => Some(SharedShape::capsule(-*half, *half, *radius)),
        Form::Segment([a, b]) => Some(SharedShape::segment(*a, *b)),
        Form::Hull(points) => Some(points)
            .filter(|points| points.len() > 2)
            .and_then(|points| SharedShape::convex_hull(points)),
        Form::Mesh(points, triangles) => SharedShape::trimesh_with_flags(
            points.clone(),
            triangles.clone(),
            TriMeshFlags::MERGE_DUPLICATE_VERTICES,
        )
        .ok(),
    }
}
