//! Closed outlines in the plane, which may be concave and may cross themselves.

use glam::{Vec2, vec2};

/// Each of its sides, the one from the last corner to the first included.
pub fn sides(outline: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> + Clone {
    let next = outline.iter().cycle().skip(1);
    outline.iter().zip(next).map(|(from, to)| [*from, *to])
}

/// With y down, it is positive for an outline that runs clockwise.
pub fn area(outline: &[Vec2]) -> f32 {
    let first = outline.first().copied().unwrap_or_default();
    sides(outline)
        .map(|[from, to]| (from - first).perp_dot(to - first))
        .sum::<f32>()
        / 2.0
}

/// Where an outline crosses itself, what it goes round twice is outside.
pub fn contains(outline: &[Vec2], point: Vec2) -> bool {
    let crosses = |[a, b]: &[Vec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
    };
    sides(outline).filter(crosses).count() % 2 == 1
}

/// The convex outline that wraps some points.
pub fn hull(points: &[Vec2]) -> Vec<Vec2> {
    let mut sorted = points.to_vec();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull: Vec<Vec2> = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for point in &sorted {
            while let [.., before, last] = hull[start..]
                && (last - before).perp_dot(point - last) <= 0.0
            {
                hull.pop();
            }
            hull.push(*point);
        }
        hull.pop();
        sorted.reverse();
    }
    hull
}

/// A side that is not upright.
#[derive(Clone, Copy, PartialEq)]
struct Slope {
    left: Vec2,
    right: Vec2,
}

impl Slope {
    fn at(self, x: f32) -> Vec2 {
        if x >= self.right.x {
            return self.right;
        }
        let share = (x - self.left.x) / (self.right.x - self.left.x);
        vec2(x, self.left.y + (self.right.y - self.left.y) * share)
    }

    /// The x at which it crosses another that begins no further left.
    fn crossing(self, other: Self) -> Option<f32> {
        let from = other.left.x;
        let to = self.right.x.min(other.right.x);
        let [before, after] = [from, to].map(|x| self.at(x).y - other.at(x).y);
        (before * after < 0.0).then(|| from + (to - from) * before / (before - after))
    }
}

/// Where a side begins, ends or crosses another, from left to right. `slopes` are in the order of their left ends.
fn stops(slopes: &[Slope]) -> Vec<f32> {
    let mut stops = Vec::new();
    for (index, slope) in slopes.iter().enumerate() {
        stops.extend([slope.left.x, slope.right.x]);
        let beside = slopes[index + 1..]
            .iter()
            .take_while(|other| other.left.x < slope.right.x);
        stops.extend(beside.filter_map(|other| slope.crossing(*other)));
    }
    stops.sort_by(f32::total_cmp);
    stops.dedup();
    stops
}

/// Cuts the inside into pieces with upright sides, each clockwise from its top left. Unlike the triangles of a fan, none
/// is wider than the sides above and below it.
pub fn trapezoids(outline: &[Vec2]) -> Vec<[Vec2; 4]> {
    let slope = |[a, b]: [Vec2; 2]| {
        let [left, right] = if a.x < b.x { [a, b] } else { [b, a] };
        Slope { left, right }
    };
    let mut slopes: Vec<Slope> = sides(outline).filter(|[a, b]| a.x != b.x).map(slope).collect();
    slopes.sort_by(|a, b| a.left.x.total_cmp(&b.left.x));

    let mut pieces: Vec<[Vec2; 4]> = Vec::new();
    let mut waiting = slopes.iter().copied().peekable();
    let mut crossed: Vec<Slope> = Vec::new();
    // The top, the bottom and the index of each piece that reaches the last stop, from the top down.
    let mut open: Vec<(Slope, Slope, usize)> = Vec::new();
    for &[from, to] in stops(&slopes).array_windows() {
        crossed.retain(|slope| slope.right.x > from);
        while let Some(slope) = waiting.next_if(|slope| slope.left.x <= from) {
            crossed.push(slope);
        }
        let height = |slope: &Slope| slope.at(from).y + slope.at(to).y;
        crossed.sort_by(|a, b| height(a).total_cmp(&height(b)));
        let before = std::mem::take(&mut open);
        for &[top, bottom] in crossed.as_chunks().0 {
            let begun = before.iter().find(|piece| (piece.0, piece.1) == (top, bottom));
            let index = begun.map_or(pieces.len(), |piece| piece.2);
            if begun.is_none() {
                pieces.push([top.at(from), Vec2::ZERO, Vec2::ZERO, bottom.at(from)]);
            }
            pieces[index][1] = top.at(to);
            pieces[index][2] = bottom.at(to);
            open.push((top, bottom, index));
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trapezoids_cover_each_point_inside_once_however_the_outline_winds() {
        let mut rng = fastrand::Rng::with_seed(2);
        for corners in 3..30 {
            let outline: Vec<Vec2> = (0..corners)
                .map(|_| vec2(rng.u8(..20).into(), rng.u8(..20).into()))
                .collect();
            let pieces = trapezoids(&outline);
            for _ in 0..200 {
                let point = vec2(rng.f32(), rng.f32()) * 20.0;
                let covering = pieces.iter().filter(|piece| contains(&piece[..], point)).count();
                assert_eq!(
                    covering,
                    usize::from(contains(&outline, point)),
                    "{point} in {outline:?}"
                );
            }
        }
    }

    #[test]
    fn a_hull_leaves_out_the_dents() {
        let points = [[0, 0], [4, 0], [2, 1], [4, 4], [2, 4], [0, 4]].map(|[x, y]| vec2(x as f32, y as f32));
        assert_eq!((hull(&points).len(), area(&hull(&points))), (4, 16.0));
    }
}
