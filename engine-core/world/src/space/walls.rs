//! What the nearest and largest faces of blocks hide. Each hides a convex volume behind it, and a box is hidden when
//! those volumes, taken away from its faces, leave nothing.

use super::{Frustum, Space, Viewpoint};
use backlot_document::{Aabb, Alpha, Document, Overlap, polygon};
use glam::{Vec3, Vec4};
use std::cell::Cell;

const MOST_WALLS: usize = 48;
/// A face that fills less than so many steradians is not worth its tests.
const SMALLEST: f32 = 0.01;
/// So many blocks, at most, are looked at for their faces.
const MOST_BLOCKS: u32 = 1000;
/// Each volume is widened by this angle, a tenth of a pixel, so that those of faces that meet leave no crack.
const OVERLAP: f32 = 1e-4;
/// A volume begins so many metres behind its face, which would otherwise hide its own block.
const SETBACK: f32 = 0.01;
/// A box that takes more cuts than this to decide on is drawn.
const MOST_CUTS: u32 = 200;

struct Wall {
    corners: Vec<Vec3>,
    /// It hides what is before all of them.
    planes: Vec<Vec4>,
}

pub(super) struct Walls {
    all: Vec<Wall>,
    eye: Vec3,
    /// From there to the corners of the near plane.
    reach: f32,
    frustum: Frustum,
}

impl Walls {
    pub(super) fn new(space: &Space, view: &Viewpoint, assets: &Document) -> Self {
        let eye = view.position;
        let frustum = Frustum::of(&view.matrix());
        let left = Cell::new(MOST_BLOCKS);
        let mut faces = Vec::new();
        let any = !view.is_flat() && space.looks().iter().any(|look| !look.walls.is_empty());
        let test = |bounds: &Aabb| {
            let away = eye.distance_squared(eye.clamp(bounds.min, bounds.max));
            let large = any && left.get() > 0 && bounds.size().length_squared() / 2.0 >= SMALLEST * away;
            if large && frustum.overlap(bounds) != Overlap::Outside {
                Overlap::Partly
            } else {
                Overlap::Outside
            }
        };
        space.visit(test, |_, slot, brief| {
            let look = &space.looks()[brief.look as usize];
            let is_opaque = || {
                look.finishes
                    .iter()
                    .all(|finish| finish.material(assets).alpha == Alpha::Opaque)
            };
            let solid = |id| !look.walls.is_empty() && !space.shaded.contains_key(&id) && is_opaque();
            let Some(object) = space.object(slot).filter(|object| solid(object.id)) else {
                return;
            };
            left.set(left.get().saturating_sub(1));
            for face in &look.walls {
                let mut corners = Vec::from_iter(face.iter().map(|corner| object.matrix.transform_point3(*corner)));
                brief.mirrored.then(|| corners.reverse());
                let plane = polygon::plane(corners.iter().copied());
                if plane.dot(eye.extend(1.0)) > SETBACK {
                    let corners = frustum.cut(corners);
                    let size = polygon::area(corners.iter().map(|corner| (corner - eye).normalize_or_zero())).length();
                    faces.extend((size >= SMALLEST / 4.0).then_some((size, plane, corners)));
                }
            }
        });
        faces.sort_by(|a, b| b.0.total_cmp(&a.0));
        let wall = |(_, plane, corners): (f32, Vec4, Vec<Vec3>)| {
            let side = |(a, b): (&Vec3, &Vec3)| {
                // An edge that cutting has left with no length has no direction either.
                if a.distance(*b) <= a.distance(eye) * OVERLAP / 10.0 {
                    return None;
                }
                let normal = (b - a).cross(a - eye).try_normalize()? + view.forward() * OVERLAP;
                Some(normal.extend(-normal.dot(eye)))
            };
            let sides = corners.iter().zip(corners.iter().cycle().skip(1)).filter_map(side);
            let planes = Vec::from_iter([-plane - Vec4::W * SETBACK].into_iter().chain(sides));
            (planes.len() > 3).then_some(Wall { corners, planes })
        };
        let all = faces.into_iter().take(MOST_WALLS).filter_map(wall).collect();
        Self {
            all,
            eye,
            reach: view.corners_at(view.camera.near)[0].distance(eye),
            frustum,
        }
    }

    pub(super) fn outlines(&self) -> impl Iterator<Item = &[Vec3]> {
        self.all.iter().map(|wall| &wall.corners[..])
    }

    /// `Outside` if the box is hidden, and `Inside` if no part of it is.
    pub(super) fn overlap(&self, bounds: &Aabb) -> Overlap {
        let mut near = Vec::new();
        for wall in &self.all {
            match bounds.within(&wall.planes) {
                Overlap::Inside => return Overlap::Outside,
                Overlap::Partly => near.push(&wall.planes[..]),
                Overlap::Outside => {}
            }
        }
        let corners = bounds.corners();
        let mut cuts = MOST_CUTS;
        let is_covered = |(side, face): (usize, &[usize; 4])| {
            let facing = [bounds.min - self.eye, self.eye - bounds.max][side % 2][side / 2] > 0.0;
            !facing || covered(self.frustum.cut(face.map(|at| corners[at]).into()), &near, &mut cuts)
        };
        match near.len() {
            0 => Overlap::Inside,
            _ if self.eye.distance(self.eye.clamp(bounds.min, bounds.max)) <= self.reach => Overlap::Partly,
            _ if Aabb::FACES.iter().enumerate().all(is_covered) => Overlap::Outside,
            _ => Overlap::Partly,
        }
    }
}

fn covered(mut corners: Vec<Vec3>, volumes: &[&[Vec4]], cuts: &mut u32) -> bool {
    let misses = |planes: &&[Vec4]| {
        planes
            .iter()
            .any(|plane| corners.iter().all(|at| plane.dot(at.extend(1.0)) <= 0.0))
    };
    let Some(first) = volumes.iter().position(|volume| !misses(volume)) else {
        return corners.is_empty();
    };
    for plane in volumes[first] {
        if corners.iter().any(|at| plane.dot(at.extend(1.0)) < 0.0) {
            *cuts = cuts.saturating_sub(1);
            if *cuts == 0 || !covered(polygon::before(&corners, -*plane), &volumes[first + 1..], cuts) {
                return false;
            }
            corners = polygon::before(&corners, *plane);
        }
    }
    true
}
