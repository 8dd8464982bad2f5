//! Flat, convex polygons in space, and the planes that cut them.

use glam::{Vec3, Vec4};

/// The plane of a polygon that runs anticlockwise: its normal, and minus its distance from the origin.
pub fn plane(corners: impl Iterator<Item = Vec3> + Clone) -> Vec4 {
    let first = corners.clone().next().unwrap_or_default();
    let normal = area(corners).normalize_or_zero();
    normal.extend(-normal.dot(first))
}

/// Along its normal.
pub fn area(corners: impl Iterator<Item = Vec3> + Clone) -> Vec3 {
    let first = corners.clone().next().unwrap_or_default();
    corners
        .clone()
        .zip(corners.skip(1))
        .map(|(a, b)| (a - first).cross(b - first))
        .sum::<Vec3>()
        / 2.0
}

/// The part that lies on a plane or before it; empty if that is no polygon.
pub fn before(corners: &[Vec3], plane: Vec4) -> Vec<Vec3> {
    let mut kept = Vec::with_capacity(corners.len() + 1);
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let [here, there] = [from, to].map(|corner| plane.dot(corner.extend(1.0)));
        if here >= 0.0 {
            kept.push(*from);
        }
        if here * there < 0.0 {
            kept.push(from.lerp(*to, here / (here - there)));
        }
    }
    if kept.len() < 3 {
        kept.clear();
    }
    kept
}

pub fn triangles(corners: &[Vec3]) -> impl Iterator<Item = [Vec3; 3]> {
    (2..corners.len()).map(|last| [corners[0], corners[last - 1], corners[last]])
}
