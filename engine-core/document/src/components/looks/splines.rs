//! Curves through points, and the ground that is drawn along them.

use crate::components::component;
use crate::{AssetPath, Color};
use glam::{Vec2, Vec3};

component! {
    /// A Bézier curve for entities to follow, or for Ground and a Collider to take their shape from. Only the editor shows it.
    Path {
        /// The points that it passes through, in the entity's own space.
        #[schemars(with = "Vec<[f32; 3]>", extend("x-kind" = "places"))]
        points: Vec<Vec3> = Vec::new(),
        /// Leads from the last point back to the first.
        closed: bool = false,
        /// Goes in straight lines, with a corner at every point.
        straight: bool = false,
        /// For each point, from it to the handle that the curve leaves towards. One that is 0 is smoothed by itself.
        #[schemars(with = "Vec<[f32; 3]>", extend("x-row" = false))]
        handles: Vec<Vec3> = Vec::new(),
        /// For each point, whether it is a sharp corner, which has no handles.
        #[schemars(extend("x-row" = false))]
        corners: Vec<bool> = Vec::new(),
    }
}

/// One point of a path, with what is known about it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PathPoint {
    pub position: Vec3,
    /// 0 is smoothed by itself.
    pub handle: Vec3,
    pub is_corner: bool,
}

impl Path {
    pub fn is_corner(&self, index: usize) -> bool {
        self.straight || self.corners.get(index) == Some(&true)
    }

    pub fn handle(&self, index: usize) -> Vec3 {
        if self.is_corner(index) {
            return Vec3::ZERO;
        }
        let count = self.points.len();
        let beside = |by: usize| {
            if self.closed {
                self.points[(index + count + by - 1) % count]
            } else {
                self.points[(index + by).clamp(1, count) - 1]
            }
        };
        self.handles
            .get(index)
            .copied()
            .filter(|handle| *handle != Vec3::ZERO)
            .unwrap_or_else(|| (beside(2) - beside(0)) / 6.0)
    }

    fn whole_points(&self) -> Vec<PathPoint> {
        let whole = |(index, position): (usize, &Vec3)| PathPoint {
            position: *position,
            handle: self.handles.get(index).copied().unwrap_or_default(),
            is_corner: self.corners.get(index) == Some(&true),
        };
        self.points.iter().enumerate().map(whole).collect()
    }

    /// Changes its points so that each keeps its handle and its corner.
    pub fn edit_points(&mut self, edit: impl FnOnce(&mut Vec<PathPoint>)) {
        let mut points = self.whole_points();
        edit(&mut points);
        self.points = points.iter().map(|point| point.position).collect();
        self.handles = points.iter().map(|point| point.handle).collect();
        self.corners = points.iter().map(|point| point.is_corner).collect();
        while self.handles.pop_if(|handle| *handle == Vec3::ZERO).is_some() {}
        while self.corners.pop_if(|is_corner| !*is_corner).is_some() {}
    }

    /// Gives its points the handles and corners that they had in `old`, after some were added or removed without those.
    pub fn realign(&mut self, old: &Self) {
        let mut known = old.whole_points();
        self.edit_points(|points| {
            for point in points {
                let position = point.position;
                *point = match known.iter().position(|other| other.position == position) {
                    Some(index) => known.remove(index),
                    None => PathPoint {
                        position,
                        ..PathPoint::default()
                    },
                };
            }
        });
    }

    /// How many curves it has between its points.
    pub fn curves(&self) -> usize {
        self.points.len().saturating_sub(usize::from(!self.closed))
    }

    /// The point a share of the way along one of those.
    pub fn point(&self, curve: usize, t: f32) -> Vec3 {
        let next = (curve + 1) % self.points.len();
        let from = self.points[curve];
        let to = self.points[next];
        let u = 1.0 - t;
        from * u * u * u
            + (from + self.handle(curve)) * 3.0 * u * u * t
            + (to - self.handle(next)) * 3.0 * u * t * t
            + to * t * t * t
    }

    /// All of it as short lines.
    pub fn line(&self) -> Vec<Vec3> {
        const PIECES: usize = 48;
        let pieces = (0..self.curves())
            .flat_map(|curve| (1..=PIECES).map(move |at| self.point(curve, at as f32 / PIECES as f32)));
        self.points.first().copied().into_iter().chain(pieces).collect()
    }

    /// How many lines stand for a curve of a 2D scene, to within a fifth of a pixel.
    fn pieces_of(&self, curve: usize) -> usize {
        const MOST_PIECES: usize = 64;
        let next = (curve + 1) % self.points.len();
        let chord = (self.points[next] - self.points[curve]).truncate();
        let arms = [self.handle(curve), self.handle(next)].map(Vec3::truncate);
        let is_straight =
            |arm: &Vec2| arm.perp_dot(chord) == 0.0 && (0.0..=chord.length_squared()).contains(&arm.dot(chord));
        if chord != Vec2::ZERO && arms.iter().all(is_straight) {
            return 1;
        }
        let middle = chord - arms[0] - arms[1];
        let bend = (middle - arms[0]).length().max((arms[1] - middle).length());
        ((bend * 3.75).sqrt().ceil() as usize).clamp(1, MOST_PIECES)
    }

    /// In a 2D scene, as few lines as look like it. A closed one does not end with its first point again.
    pub fn outline(&self) -> Vec<Vec2> {
        let mut outline = Vec::from_iter(self.points.first().copied());
        for curve in 0..self.curves() {
            let pieces = self.pieces_of(curve);
            outline.extend((1..=pieces).map(|at| self.point(curve, at as f32 / pieces as f32)));
        }
        // Points that are almost above each other would make slivers to collide with.
        let rounded = |point: Vec3| (point.truncate() * 64.0).round() / 64.0;
        let mut outline: Vec<Vec2> = outline
            .into_iter()
            .map(rounded)
            .filter(|point| point.is_finite())
            .collect();
        outline.dedup();
        if self.closed && outline.len() > 1 && outline.first() == outline.last() {
            outline.pop();
        }
        outline
    }
}

component! {
    /// Draws the entity's Path as ground without tiles: a fill inside it, and pictures along its edge. A Collider whose
    /// shape is Path makes it solid.
    Ground {
        /// Repeats over the inside of a closed path. Without one, that is a plain colour.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        fill: Option<AssetPath> = None,
        /// Multiplies the fill's colours.
        #[schemars(title = "Colour")]
        color: Color = Color::WHITE,
        /// Repeats along the edge where that faces up. The top of each edge picture is its outside.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        top: Option<AssetPath> = None,
        /// The same where the edge is steep.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        sides: Option<AssetPath> = None,
        /// The same where it faces down.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        underside: Option<AssetPath> = None,
        /// Finishes each stretch of the top at its right end, and mirrored at its left.
        #[schemars(with = "Option<String>", extend("x-kind" = "image"))]
        cap: Option<AssetPath> = None,
        /// An edge that is steeper than this is a side.
        #[schemars(title = "Steepest top", range(min = 0, max = 90), extend("x-unit" = "°"))]
        steepest: f32 = 55.0,
        /// The share of an edge picture's height that stands out of the path.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        overhang: f32 = 0.25,
        /// Enlarges all its pictures.
        #[schemars(range(min = 0.01, max = 100), extend("x-step" = 0.01))]
        picture_scale: f32 = 1.0,
    }
}
