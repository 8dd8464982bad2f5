//! Triangles that fill the outline of a picture.

use glam::{IVec2, UVec2, ivec2};
use spade::{DelaunayTriangulation, Point2, Triangulation};
use std::collections::{BTreeMap, BTreeSet};

/// The picture is looked at in so many dots along its longer side.
const DOTS: u32 = 72;
/// About how many dots lie between two corners.
const SPACING: i32 = 5;

fn grid(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    (from.y..to.y).flat_map(move |y| (from.x..to.x).map(move |x| ivec2(x, y)))
}

/// Whether a triangle, anticlockwise with y up, and the square of a dot have any area in common.
fn overlaps(corners: [IVec2; 3], dot: IVec2) -> bool {
    let within = |side: usize| {
        let from = corners[side];
        let to = corners[(side + 1) % 3];
        grid(dot, dot + 2).any(|at| (to - from).perp_dot(at - from) > 0)
    };
    (0..3).all(within)
}

/// The corners, in pixels, and the triangles of a mesh that covers every pixel that `shows` and little else.
pub(super) fn fill(size: UVec2, shows: impl Fn(UVec2) -> bool) -> (Vec<[u16; 2]>, Vec<[u16; 3]>) {
    let step = size.max_element().div_ceil(DOTS).max(1);
    let count = ((size + step - 1) / step).as_ivec2();
    let pixels = |dot: IVec2| grid(dot * step as i32, ((dot + 1) * step as i32).min(size.as_ivec2()));
    let inked: BTreeSet<_> = grid(IVec2::ZERO, count)
        .filter(|dot| pixels(*dot).any(|at| shows(at.as_uvec2())))
        .map(<[i32; 2]>::from)
        .collect();
    let is_inked = |dot: IVec2| inked.contains(&dot.to_array());
    // The outline keeps a dot away from the ink, so that its straight sides do not cut into that.
    let covers =
        |dot: IVec2| dot.cmpge(IVec2::ZERO).all() && dot.cmplt(count).all() && grid(dot - 1, dot + 2).any(is_inked);
    let around = |corner: &IVec2| grid(corner - 1, corner + 1).filter(|dot| covers(*dot)).count();
    let mut rim: Vec<_> = grid(IVec2::ZERO, count + 1)
        .filter(|corner| (1..4).contains(&around(corner)))
        .collect();
    rim.sort_by_key(around);
    let spacing = SPACING.min(count.max_element() / 8).max(2);
    let mut chosen = Vec::<IVec2>::new();
    let inner = grid(IVec2::ZERO, count + 1).filter(|corner| around(corner) == 4);
    for corner in rim.iter().copied().chain(inner) {
        chosen.extend(
            chosen
                .iter()
                .all(|other| other.distance_squared(corner) >= spacing * spacing)
                .then_some(corner),
        );
    }

    let frame = [IVec2::ZERO, count.with_x(0), count.with_y(0), count];
    let mut mesh = DelaunayTriangulation::<Point2<f64>>::new();
    let mut kept = Vec::new();
    let is_stray = |corner: &IVec2| around(corner) == 0;
    chosen.extend(frame);
    while !chosen.is_empty() {
        let before = mesh.num_vertices();
        for at in chosen.drain(..) {
            mesh.insert(Point2::new(at.x.into(), at.y.into())).ok();
        }
        if mesh.num_vertices() == before {
            break;
        }
        kept.clear();
        for face in mesh.inner_faces() {
            let corners @ [a, b, c] = face.positions().map(|at| ivec2(at.x as i32, at.y as i32));
            let mut dots = grid(a.min(b).min(c), a.max(b).max(c));
            let Some(dot) = dots.find(|dot| is_inked(*dot) && overlaps(corners, *dot)) else {
                continue;
            };
            kept.push(corners);
            // A side has cut a corner off the ink, so the outline needs another point there.
            if corners.iter().any(is_stray)
                || [a - b, b - c, c - a]
                    .iter()
                    .any(|side| side.length_squared() > 6 * spacing * spacing)
            {
                let away = |at: &&IVec2| (2 * **at).distance_squared(2 * dot + 1);
                chosen.extend(rim.iter().filter(|at| !corners.contains(at)).min_by_key(away));
            }
        }
    }
    let mut points = Vec::new();
    let mut numbers = BTreeMap::new();
    let mut number = |at: IVec2| {
        *numbers.entry(at.to_array()).or_insert_with(|| {
            points.push((at.as_uvec2() * step).min(size).as_u16vec2().to_array());
            points.len() as u16 - 1
        })
    };
    let triangles = kept.into_iter().map(|corners| corners.map(&mut number)).collect();
    (points, triangles)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec2;

    #[test]
    fn a_mesh_covers_all_the_ink_and_little_else() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..12 {
            let size = UVec2::new(rng.u32(40..260), rng.u32(40..260));
            let discs = [(); 3].map(|()| {
                (
                    Vec2::new(rng.f32(), rng.f32()) * size.as_vec2(),
                    size.min_element() as f32 / 4.0,
                )
            });
            let away = |at: Vec2| {
                discs
                    .iter()
                    .map(|(centre, radius)| centre.distance(at) - radius)
                    .fold(f32::MAX, f32::min)
            };
            let (points, triangles) = fill(size, |at| away(at.as_vec2() + 0.5) < 0.0);
            let corners: Vec<_> = triangles
                .iter()
                .map(|triangle| triangle.map(|at| Vec2::from(points[usize::from(at)].map(f32::from))))
                .collect();
            let holds = |at: Vec2| {
                corners.iter().any(|triangle| {
                    (0..3).all(|side| (triangle[(side + 1) % 3] - triangle[side]).perp_dot(at - triangle[side]) >= 0.0)
                })
            };
            for at in grid(IVec2::ZERO, size.as_ivec2())
                .step_by(7)
                .map(|at| at.as_vec2() + 0.5)
            {
                assert!(
                    if holds(at) {
                        away(at) < size.max_element() as f32 / 12.0
                    } else {
                        away(at) >= 0.0
                    },
                    "{at} of {size}"
                );
            }
        }
    }
}
