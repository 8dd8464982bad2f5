//! Cuts a polygon into triangles, by clipping its ears.

use glam::Vec2;

/// Twice its area, which is positive if it turns from x towards y.
pub(super) fn signed_area(points: &[Vec2]) -> f32 {
    let first = points.first().copied().unwrap_or_default();
    points
        .array_windows()
        .map(|[a, b]| (a - first).perp_dot(b - first))
        .sum()
}

/// The indices of the triangles that fill a polygon. One whose sides cross is filled as far as that has a meaning.
pub fn triangulate(points: &[Vec2]) -> Vec<[usize; 3]> {
    let mut left: Vec<usize> = (0..points.len()).collect();
    if signed_area(points) < 0.0 {
        left.reverse();
    }
    let turn = |a: usize, b: usize, c: usize| (points[b] - points[a]).perp_dot(points[c] - points[a]);
    let around = |left: &[usize], at: usize| [left.len() - 1, 0, 1].map(|step| left[(at + step) % left.len()]);
    // Only a corner that turns inwards can lie within an ear.
    let inward: Vec<usize> = (0..left.len())
        .map(|at| around(&left, at))
        .filter(|[a, b, c]| turn(*a, *b, *c) < 0.0)
        .map(|[_, corner, _]| corner)
        .collect();
    let is_ear = |[a, b, c]: [usize; 3]| {
        let is_within = |other: &usize| {
            let is_a_corner = [a, b, c].iter().any(|corner| points[*corner] == points[*other]);
            !is_a_corner && turn(a, b, *other) >= 0.0 && turn(b, c, *other) >= 0.0 && turn(c, a, *other) >= 0.0
        };
        turn(a, b, c) >= 0.0 && !inward.iter().any(is_within)
    };

    let mut triangles = Vec::with_capacity(points.len());
    let mut at = 0;
    let mut misses = 0;
    while left.len() >= 3 && misses < left.len() {
        let corners = around(&left, at);
        if left.len() == 3 || is_ear(corners) {
            triangles.push(corners);
            left.remove(at);
            misses = 0;
        } else {
            misses += 1;
        }
        at = (at + 1) % left.len();
    }
    triangles.extend((2..left.len()).map(|last| [left[0], left[last - 1], left[last]]));
    triangles
}
