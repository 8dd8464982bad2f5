//! How far a light gets in each direction.

use super::walls::Edge;
use glam::Vec2;
use std::f32::consts::{PI, TAU};

/// Solids that are nearer to each other than this, in pixels, are one wall.
const SEAM: f32 = 0.05;
/// How far in front of a wall a light stands that was placed in it.
const CLEARANCE: f32 = 0.5;

/// Along one ray, as shares of the light's range: it is undimmed up to `lit`, and fades to nothing at `dark`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub lit: f32,
    pub dark: f32,
}

/// Where a ray meets an edge.
#[derive(Clone, Copy)]
struct Crossing {
    ray: usize,
    distance: f32,
    enters: bool,
    /// How far the ray goes for each pixel that it gets deeper behind the edge.
    slant: f32,
}

/// A light that is in a wall or on its face, as a torch is hung, shines from the nearest face that is within `reach`.
/// Of two that are as near it takes the lower, which is the one that a top-down game shows.
pub(super) fn out_of_walls(mut position: Vec2, edges: &[Edge], reach: f32) -> Vec2 {
    // In the corner of a room there are two walls to leave.
    for _ in 0..2 {
        let share_along = |edge: &Edge| {
            let along = edge.to - edge.from;
            (position - edge.from).dot(along) / along.length_squared()
        };
        let distance = |edge: &Edge| {
            let nearest = edge.from.lerp(edge.to, share_along(edge).clamp(0.0, 1.0));
            nearest.distance(position) - 0.01 * edge.outwards().y
        };
        let faces = edges.iter().filter(|edge| !edge.is_line);
        let Some((away, face)) = faces
            .map(|edge| (distance(edge), edge))
            .min_by(|a, b| a.0.total_cmp(&b.0))
        else {
            break;
        };
        let in_front = (position - face.from).dot(face.outwards());
        if away > reach || in_front >= CLEARANCE || !(0.0..=1.0).contains(&share_along(face)) {
            break;
        }
        position += face.outwards() * (CLEARANCE - in_front);
    }
    position
}

fn each_crossing(origin: Vec2, edges: &[Edge], directions: &[Vec2], mut found: impl FnMut(Crossing)) {
    let count = directions.len();
    let first_ray_from = |point: Vec2| ((point.to_angle() + PI) / TAU * count as f32 - 0.5).ceil() as usize;
    for edge in edges {
        let [from, to] = [edge.from - origin, edge.to - origin];
        let turn = from.perp_dot(to);
        let [first, end] = if turn > 0.0 { [from, to] } else { [to, from] }.map(first_ray_from);
        let rays = (end + count - first) % count;
        // Rounding may swap the ends of an edge that points at the light.
        if turn == 0.0 || rays > count / 2 + 1 {
            continue;
        }
        let length = from.distance(to);
        let furthest = from.length().max(to.length());
        for ray in (first..first + rays).map(|ray| ray % count) {
            let across = directions[ray].perp_dot(to - from).abs().max(1e-6);
            let crossing = Crossing {
                ray,
                distance: (turn.abs() / across).min(furthest),
                enters: turn < 0.0 || edge.is_line,
                slant: length / across,
            };
            if crossing.enters {
                found(crossing);
            }
            if turn > 0.0 || edge.is_line {
                found(Crossing {
                    distance: crossing.distance + SEAM,
                    enters: false,
                    ..crossing
                });
            }
        }
    }
}

/// A ray goes `depth` into the first wall that it meets, but never out of its far side. A solid that the light is deep
/// within does not block it.
pub(super) fn cast(origin: Vec2, edges: &[Edge], count: usize, range: f32, depth: f32) -> Vec<Reach> {
    let direction = |ray: usize| Vec2::from_angle((ray as f32 + 0.5) / count as f32 * TAU - PI);
    let directions: Vec<Vec2> = (0..count).map(direction).collect();
    let beyond = 2.0 * range;
    let mut faces = vec![beyond; count];
    let mut reaches = vec![
        Reach {
            lit: beyond,
            dark: beyond
        };
        count
    ];
    each_crossing(origin, edges, &directions, |crossing| {
        if crossing.enters && crossing.distance < faces[crossing.ray] {
            faces[crossing.ray] = crossing.distance;
            reaches[crossing.ray] = Reach {
                lit: crossing.distance + depth * crossing.slant / 2.0,
                dark: crossing.distance + depth * crossing.slant,
            };
        }
    });

    let mut inside = Vec::new();
    each_crossing(origin, edges, &directions, |crossing| {
        if (faces[crossing.ray]..reaches[crossing.ray].dark).contains(&crossing.distance) {
            inside.push(crossing);
        }
    });
    inside.sort_unstable_by(|a, b| a.ray.cmp(&b.ray).then(a.distance.total_cmp(&b.distance)));
    let mut far_sides = vec![beyond; count];
    for crossings in inside.chunk_by(|a, b| a.ray == b.ray) {
        let mut solids = 0;
        for crossing in crossings {
            solids += if crossing.enters { 1 } else { -1 };
            if solids <= 0 {
                far_sides[crossing.ray] = crossing.distance;
                break;
            }
        }
    }

    let finished = |(reach, far_side): (Reach, f32)| Reach {
        lit: reach.lit.min(far_side) / range,
        dark: reach.dark.min(far_side) / range,
    };
    reaches.into_iter().zip(far_sides).map(finished).collect()
}
