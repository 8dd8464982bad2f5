//! Makes a flat navmesh follow walls that come and go in a game, which has no baker.
//!
//! The ground is divided into square plots. One in which something has changed is cut out of the baked polygons, filled with
//! what is free there now, and joined to what lies round it.

use super::clipping::{self, HalfPlane};
use super::{Navmesh, Polygon};
use backlot_document::components::Stride;
use backlot_document::{Aabb, Bounds, CellRect, Overlap};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, vec3};
use std::collections::{BTreeMap, BTreeSet};

/// In metres: the side of a plot, and how far apart two edges may lie that are one. Baked points are rounded by less.
const PLOT: f32 = 2.0;
const SEAM: f32 = 0.012;

/// Its column and row.
pub(crate) type Plot = [i32; 2];

pub(crate) fn plots_over(area: Bounds) -> impl Iterator<Item = Plot> {
    let [first, last] = [area.min, area.max].map(|corner| (corner / PLOT).floor().as_ivec2());
    CellRect::spanning(first, last).cells().map(|plot| plot.to_array())
}

pub(crate) fn plot_bounds(plot: Plot) -> Bounds {
    let min = IVec2::from(plot).as_vec2() * PLOT;
    Bounds { min, max: min + PLOT }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Patches {
    /// What is left of each baked polygon that has been cut.
    pieces: BTreeMap<u32, Vec<u32>>,
    plots: BTreeMap<Plot, Vec<u32>>,
    /// The places of polygons that are gone, and were not baked.
    free: Vec<u32>,
}

impl Polygon {
    fn flat(outline: &[Vec2]) -> Self {
        Self {
            corners: outline
                .iter()
                .map(|point| (vec3(point.x, 0.0, point.y), None))
                .collect(),
            stride: Stride::Walk,
            jumps: Vec::new(),
        }
    }

    fn outline(&self) -> Vec<Vec2> {
        self.corners.iter().map(|(at, _)| at.xz()).collect()
    }

    fn is_near(&self, area: Bounds) -> bool {
        Bounds::around(self.corners.iter().map(|(at, _)| at.xz())).is_some_and(|all| all.grown(SEAM).overlaps(area))
    }

    /// Leaves out the corners that lie on a straight edge with the same beyond it.
    fn straighten(&mut self) {
        let mut index = 0;
        while index < self.corners.len() && self.corners.len() > 3 {
            let count = self.corners.len();
            let [(a, before), (b, after), (c, _)] = [count - 1, 0, 1].map(|step| self.corners[(index + step) % count]);
            if before == after && (c - a).xz().normalize_or_zero().perp_dot((b - a).xz()).abs() < SEAM / 12.0 {
                self.corners.remove(index);
            } else {
                index += 1;
            }
        }
    }
}

/// From where to where along an edge another runs against it, in metres.
fn shared_stretch([a, b]: [Vec3; 2], other: [Vec3; 2]) -> Option<[f32; 2]> {
    let along = (b - a).xz().try_normalize()?;
    let [end, start] = other
        .map(|point| (point - a).xz())
        .map(|by| Vec2::new(along.dot(by), along.perp_dot(by)));
    let stretch = [start.x.max(0.0), end.x.min(a.xz().distance(b.xz()))];
    let offset_at = |x: f32| start.y + (end.y - start.y) * (x - start.x) / (end.x - start.x);
    (stretch[1] - stretch[0] > SEAM && stretch.iter().all(|x| offset_at(*x).abs() < SEAM)).then_some(stretch)
}

impl Navmesh {
    /// The baked polygons that reach into a box, or what is left of them there, each with the baked one.
    fn baked_in(&self, area: Aabb) -> Vec<(u32, u32)> {
        let flat = Bounds::spanning(area.min.xz(), area.max.xz());
        let test = |bounds: &Aabb| {
            if bounds.overlaps(area) {
                Overlap::Partly
            } else {
                Overlap::Outside
            }
        };
        let mut found = Vec::new();
        self.tree.visit(test, |_, baked| match self.patches.pieces.get(&baked) {
            None => found.push((baked, baked)),
            Some(pieces) => {
                let near = pieces
                    .iter()
                    .filter(|piece| self.polygons[**piece as usize].is_near(flat));
                found.extend(near.map(|piece| (*piece, baked)));
            }
        });
        found
    }

    /// Those that reach into a box, in no order.
    pub(super) fn polygons_in(&self, area: Aabb) -> Vec<u32> {
        let mut found: Vec<u32> = self.baked_in(area).into_iter().map(|(polygon, _)| polygon).collect();
        if !self.patches.plots.is_empty() {
            let flat = Bounds::spanning(area.min.xz(), area.max.xz());
            let of_plots = plots_over(flat)
                .filter_map(|plot| self.patches.plots.get(&plot))
                .flatten();
            found.extend(of_plots.filter(|polygon| self.polygons[**polygon as usize].is_near(flat)));
        }
        found
    }

    /// Makes a plot anew: all of the `floor` and of what was baked that is a `radius` away from the convex `walls`. Returns the
    /// polygons that are gone, whose numbers others may have now.
    pub(crate) fn patch(&mut self, plot: Plot, floor: Bounds, walls: &[Vec<Vec2>], radius: f32) -> BTreeSet<u32> {
        let square = plot_bounds(plot);
        let near = square.grown(SEAM);
        let near = Aabb::spanning(vec3(near.min.x, -1.0, near.min.y), vec3(near.max.x, 1.0, near.max.y));
        let mut gone = BTreeSet::new();
        let mut remains = Vec::new();
        match self.patches.plots.remove(&plot) {
            Some(old) => gone.extend(old),
            None => {
                for (polygon, baked) in self.baked_in(near) {
                    let outline = self.polygons[polygon as usize].outline();
                    if let Some(pieces) = clipping::without(&outline, &HalfPlane::round_box(square)) {
                        gone.insert(polygon);
                        self.patches
                            .pieces
                            .entry(baked)
                            .or_default()
                            .retain(|piece| *piece != polygon);
                        remains.extend(pieces.into_iter().map(|piece| (baked, piece)));
                    }
                }
            }
        }
        let mut neighbours: BTreeSet<u32> = self.polygons_in(near).into_iter().collect();
        neighbours.extend(self.take_out(&gone));

        let floor = self.baked_bounds.map_or(floor, |baked| baked.union(floor));
        let mut ground = Vec::from_iter(clipping::within(&square.corners(), &HalfPlane::round_box(floor)));
        for wall in walls {
            let planes = HalfPlane::round(wall, radius);
            let cut = |piece: Vec<Vec2>| clipping::without(&piece, &planes).unwrap_or_else(|| vec![piece]);
            ground = ground.into_iter().flat_map(cut).collect();
        }
        let mut new: Vec<u32> = ground.iter().map(|outline| self.put_in(outline)).collect();
        self.patches.plots.insert(plot, new.clone());
        for (baked, outline) in remains {
            let piece = self.put_in(&outline);
            self.patches.pieces.entry(baked).or_default().push(piece);
            new.push(piece);
        }

        let all: Vec<u32> = new.iter().chain(&neighbours).copied().collect();
        for &polygon in &new {
            self.join(polygon, &all);
        }
        for polygon in neighbours {
            self.join(polygon, &new);
        }
        gone
    }

    /// Returns the polygons that led to them, and no longer do.
    fn take_out(&mut self, gone: &BTreeSet<u32>) -> BTreeSet<u32> {
        let mut neighbours = BTreeSet::new();
        for &index in gone {
            if let Some(polygon) = self.polygons.get_mut(index as usize) {
                neighbours.extend(polygon.corners.drain(..).filter_map(|(_, beyond)| beyond));
            }
            if !self.patches.pieces.contains_key(&index) {
                self.patches.free.push(index);
            }
        }
        neighbours.retain(|index| !gone.contains(index));
        for &index in &neighbours {
            for (_, beyond) in self
                .polygons
                .get_mut(index as usize)
                .into_iter()
                .flat_map(|polygon| &mut polygon.corners)
            {
                beyond.take_if(|beyond| gone.contains(beyond));
            }
        }
        neighbours
    }

    fn put_in(&mut self, outline: &[Vec2]) -> u32 {
        let mut polygon = Polygon::flat(outline);
        polygon.straighten();
        if let Some(index) = self.patches.free.pop()
            && let Some(place) = self.polygons.get_mut(index as usize)
        {
            *place = polygon;
            return index;
        }
        self.polygons.push(polygon);
        self.polygons.len() as u32 - 1
    }

    /// Has a polygon's open edges lead to those of some others that they run along. An edge is split where it meets several.
    fn join(&mut self, index: u32, others: &[u32]) {
        let polygon = &self.polygons[index as usize];
        let Some(bounds) = Bounds::around(polygon.outline()) else {
            return;
        };
        let others = others.iter().map(|other| (*other, &self.polygons[*other as usize]));
        let near: Vec<_> = others
            .filter(|(other, shape)| *other != index && shape.is_near(bounds))
            .collect();
        let mut corners = Vec::new();
        for ([a, b], beyond) in polygon.edges() {
            corners.push((a, beyond));
            if beyond.is_some() {
                continue;
            }
            let mut stretches = Vec::new();
            for (other, shape) in &near {
                stretches.extend(
                    shape
                        .edges()
                        .filter_map(|(edge, _)| Some((shared_stretch([a, b], edge)?, *other))),
                );
            }
            stretches.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]));
            let length = a.xz().distance(b.xz());
            let mut reached = 0.0;
            for ([from, to], other) in stretches {
                if to < reached + SEAM {
                    continue;
                }
                match corners.last_mut() {
                    Some((_, beyond)) if from < reached + SEAM => *beyond = Some(other),
                    _ => corners.push((a.lerp(b, from / length), Some(other))),
                }
                reached = to;
                if to > length - SEAM {
                    break;
                }
                corners.push((a.lerp(b, to / length), None));
            }
        }
        if let Some(polygon) = self.polygons.get_mut(index as usize) {
            polygon.corners = corners;
            polygon.straighten();
        }
    }
}
