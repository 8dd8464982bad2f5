//! The navmesh: convex polygons that agents can stand on, and the jumps between them.
//!
//! It has a space of its own, in metres with y up. That is a 3D scene's; a 2D scene lies flat in it.

mod clipping;
mod patching;
mod polygons;
mod search;

pub(crate) use patching::{Plot, plot_bounds, plots_over};
pub use polygons::Polygons;
pub use search::{Able, Step, Way};

use backlot_document::components::{Navigation, Stride};
use backlot_document::{Aabb, Bounds, BoxTree, Entity};
use backlot_world::World;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use patching::Patches;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Points are saved in so many parts of a metre.
const FINENESS: f32 = 128.0;

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Jump {
    pub from: Vec3,
    pub to: Spot,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    /// Each with the polygon beyond the edge to the next. The inside is on the side that x turns towards z.
    pub corners: Vec<(Vec3, Option<u32>)>,
    /// The way of going that its headroom asks for.
    pub stride: Stride,
    pub jumps: Vec<Jump>,
}

/// A point of a polygon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub at: Vec3,
    pub polygon: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Navmesh {
    polygons: Polygons,
    /// Of those that were baked.
    tree: Arc<BoxTree>,
    /// What they cover, seen from above.
    baked_bounds: Option<Bounds>,
    patches: Patches,
}

/// A hash of what it was baked from, and each polygon's corners, stride and jumps.
type Saved = (u64, Vec<(Vec<(IVec3, Option<u32>)>, Stride, Vec<(IVec3, IVec3, u32)>)>);

/// The point of a line that is nearest to another, seen from above.
fn nearest_on([a, b]: [Vec3; 2], point: Vec3) -> Vec3 {
    let along = (b - a).xz();
    a.lerp(
        b,
        ((point - a).xz().dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0),
    )
}

impl Polygon {
    pub fn edges(&self) -> impl Iterator<Item = ([Vec3; 2], Option<u32>)> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners
            .iter()
            .zip(next)
            .map(|((from, beyond), (to, _))| ([*from, *to], *beyond))
    }

    pub fn centre(&self) -> Vec3 {
        self.corners.iter().map(|(at, _)| at).sum::<Vec3>() / self.corners.len() as f32
    }

    fn area(&self) -> f32 {
        backlot_document::polygon::area(self.corners.iter().map(|(at, _)| *at))
            .y
            .abs()
    }

    /// Its point that is nearest to another, seen from above.
    pub(crate) fn nearest(&self, point: Vec3) -> Vec3 {
        let side = |[a, b]: [Vec3; 2]| (b - a).xz().perp_dot((point - a).xz());
        if self.edges().any(|(edge, _)| side(edge) < 0.0) {
            let far = |candidate: &Vec3| candidate.xz().distance_squared(point.xz());
            let nearest = self
                .edges()
                .map(|(edge, _)| nearest_on(edge, point))
                .min_by(|a, b| far(a).total_cmp(&far(b)));
            return nearest.unwrap_or(point);
        }
        // Its corners may lie in no plane, so the nearer an edge is, the more its height counts.
        let weighed = |(edge, _)| {
            let nearest = nearest_on(edge, point);
            Vec2::new(nearest.y, 1.0) / nearest.xz().distance(point.xz()).max(1e-4)
        };
        let sum: Vec2 = self.edges().map(weighed).sum();
        point.with_y(sum.x / sum.y)
    }
}

impl Navmesh {
    /// `None` if a polygon has too few corners, or leads to one that is not there.
    pub fn new(polygons: Vec<Polygon>) -> Option<Self> {
        let is_whole = |polygon: &Polygon| {
            let mut beyond = polygon
                .corners
                .iter()
                .filter_map(|corner| corner.1)
                .chain(polygon.jumps.iter().map(|jump| jump.to.polygon));
            polygon.corners.len() > 2 && beyond.all(|other| (other as usize) < polygons.len())
        };
        let boxes = polygons
            .iter()
            .filter_map(|polygon| Aabb::around(polygon.corners.iter().map(|(at, _)| *at)));
        if !polygons.iter().all(is_whole) {
            return None;
        }
        let corners = polygons.iter().flat_map(|polygon| &polygon.corners);
        Some(Self {
            tree: Arc::new(BoxTree::new(boxes.zip(0..).collect())),
            baked_bounds: Bounds::around(corners.map(|(at, _)| at.xz())),
            polygons: polygons.into(),
            patches: Patches::default(),
        })
    }

    /// With the hash of what it was baked from. `None` if it has not been baked, or is damaged.
    pub fn of(navigation: &Navigation) -> Option<(Self, u64)> {
        let (source, all): Saved = postcard::from_bytes(&STANDARD_NO_PAD.decode(&navigation.baked).ok()?).ok()?;
        let point = |fixed: IVec3| fixed.as_vec3() / FINENESS;
        let polygon = |(corners, stride, jumps): (Vec<_>, _, Vec<_>)| Polygon {
            corners: corners.into_iter().map(|(at, beyond)| (point(at), beyond)).collect(),
            stride,
            jumps: jumps
                .into_iter()
                .map(|(from, to, polygon)| Jump {
                    from: point(from),
                    to: Spot { at: point(to), polygon },
                })
                .collect(),
        };
        Some((Self::new(all.into_iter().map(polygon).collect())?, source))
    }

    /// For [`Navigation::baked`].
    pub fn to_text(&self, source: u64) -> String {
        let point = |exact: Vec3| (exact * FINENESS).round().as_ivec3();
        let polygon = |polygon: &Polygon| {
            let jumps = polygon
                .jumps
                .iter()
                .map(|jump| (point(jump.from), point(jump.to.at), jump.to.polygon))
                .collect();
            (
                polygon
                    .corners
                    .iter()
                    .map(|(at, beyond)| (point(*at), *beyond))
                    .collect(),
                polygon.stride,
                jumps,
            )
        };
        let saved: Saved = (source, self.polygons.iter().map(polygon).collect());
        STANDARD_NO_PAD.encode(postcard::to_stdvec(&saved).unwrap_or_default())
    }

    pub fn polygons(&self) -> &Polygons {
        &self.polygons
    }

    pub fn add_jump(&mut self, from: Spot, to: Spot) {
        let is_there = (to.polygon as usize) < self.polygons.len();
        if is_there && let Some(polygon) = self.polygons.get_mut(from.polygon as usize) {
            polygon.jumps.push(Jump { from: from.at, to });
        }
    }

    /// For each polygon that reaches into a box, in their order, its point that is nearest to the middle of that.
    pub fn spots_in(&self, area: Aabb) -> Vec<Spot> {
        let mut found = self.polygons_in(area);
        found.sort_unstable();
        let spot = |polygon: u32| Spot {
            at: self.polygons[polygon as usize].nearest(area.centre()),
            polygon,
        };
        found.into_iter().map(spot).collect()
    }

    /// The nearest spot within a few metres. What is under the point counts as nearer than what is over it.
    pub fn locate(&self, point: Vec3) -> Option<Spot> {
        const REACH: f32 = 4.0;
        let far = |spot: &Spot| {
            let by = spot.at - point;
            by.with_y(by.y * if by.y < 0.0 { 0.4 } else { 1.0 }).length_squared()
        };
        self.spots_in(Aabb::spanning(point - REACH, point + REACH))
            .into_iter()
            .min_by(|a, b| far(a).total_cmp(&far(b)))
    }

    /// As near to a point as a short move from a spot gets, without leaving the mesh.
    pub(crate) fn slide(&self, from: Spot, to: Vec3, able: Able) -> Spot {
        const MOST_POLYGONS: usize = 24;
        let reach = from.at.xz().distance(to.xz()) + 0.01;
        let mut open = vec![from.polygon];
        let mut best = (f32::MAX, from);
        for next in 0..MOST_POLYGONS {
            let Some((polygon, shape)) = open
                .get(next)
                .and_then(|at| Some((*at, self.polygons.get(*at as usize)?)))
            else {
                break;
            };
            let at = shape.nearest(to);
            best = Some((at.xz().distance_squared(to.xz()), Spot { at, polygon }))
                .filter(|candidate| candidate.0 < best.0)
                .unwrap_or(best);
            if best.0 == 0.0 {
                break;
            }
            for (edge, beyond) in shape.edges().filter_map(|(edge, beyond)| Some((edge, beyond?))) {
                let is_near = nearest_on(edge, from.at).xz().distance(from.at.xz()) <= reach;
                open.extend(
                    (is_near && !open.contains(&beyond) && able.takes(&self.polygons[beyond as usize]))
                        .then_some(beyond),
                );
            }
        }
        best.1
    }
}

/// The entity whose navmesh the scene's agents use.
pub fn navigation_of(world: &World) -> Option<(&Entity, &Navigation)> {
    world
        .all::<Navigation>()
        .min_by_key(|(entity, _)| world.scene().drawing_key(entity.id))
}
