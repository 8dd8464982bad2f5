//! Fitting a collider to what its entity shows.

use crate::Editor;
use backlot_document::components::{Block, Collider, Collider3d, ColliderShape, Mesh, SolidShape, Sprite};
use backlot_document::{Aabb, Bounds, Entity};
use glam::{Affine2, IVec2, Vec2, Vec4, ivec2};

/// A traced outline is simplified until it has no more corners than this.
const MOST_CORNERS: usize = 24;

/// The corners round the largest patch of solid pixels, clockwise from its top left.
fn trace(size: IVec2, solid: impl Fn(IVec2) -> bool) -> Vec<Vec2> {
    let solid = |at: IVec2| at.cmpge(IVec2::ZERO).all() && at.cmplt(size).all() && solid(at);
    let (mut walked, mut largest) = (std::collections::HashSet::new(), (0, Vec::new()));
    for start in (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y))) {
        if !solid(start) || solid(start - IVec2::Y) || walked.contains(&start) {
            continue;
        }
        // It walks the pixels' edges with the solid ones on its right.
        let (mut at, mut way, mut area, mut corners) = (start, IVec2::X, 0, Vec::new());
        loop {
            walked.extend((way == IVec2::X).then_some(at));
            area += i64::from(at.perp_dot(way));
            at += way;
            let ahead = |side: IVec2| solid(at + (way + side - 1) / 2);
            let next = if ahead(-way.perp()) {
                -way.perp()
            } else if ahead(way.perp()) {
                way
            } else {
                way.perp()
            };
            corners.extend((next != way).then(|| at.as_vec2()));
            way = next;
            if (at, way) == (start, IVec2::X) {
                break;
            }
        }
        corners.rotate_right(1);
        largest = if area > largest.0 { (area, corners) } else { largest };
    }
    largest.1
}

/// A line's points but for the last, without those that are within `slack` of what is left.
fn simplified(line: &[Vec2], slack: f32) -> Vec<Vec2> {
    let [first, between @ .., last] = line else {
        return Vec::new();
    };
    let away = |point: &Vec2| {
        (last - first)
            .try_normalize()
            .map_or(point.distance(*first), |way| way.perp_dot(point - first).abs())
    };
    match between.iter().map(away).zip(1..).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((away, at)) if away > slack => [simplified(&line[..=at], slack), simplified(&line[at..], slack)].concat(),
        _ => vec![*first],
    }
}

impl Editor {
    pub(crate) fn can_fit(&self, entity: &Entity) -> bool {
        match self.is_spatial() {
            true => entity.has::<Mesh>() || entity.has::<Block>(),
            false => entity.get::<Sprite>().is_some_and(|sprite| sprite.image.is_some()),
        }
    }

    /// Gives the selection colliders of the size of what they show, or `exactly` of its shape.
    pub(crate) fn fit_colliders(&mut self, exactly: bool) {
        let patches = self.changed(&self.selection, |entity| _ = self.fit_collider(entity, exactly));
        self.apply(self.label("Fit the collider of"), patches);
    }

    pub(super) fn fit_collider(&self, entity: &mut Entity, exactly: bool) -> Option<()> {
        let world = self.world()?;
        if self.is_spatial() {
            let (space, back) = (world.space(), world.scene().matrix3d(Some(entity.id)).inverse());
            let corners = space.slots_of(entity.id).flat_map(|slot| space.corners(slot));
            let bounds = Aabb::around(corners.map(|corner| back.transform_point3(corner)))
                .filter(|bounds| bounds.size().is_finite())?;
            let old = entity.get::<Collider3d>().cloned().unwrap_or_default();
            let shape = match old.shape {
                _ if exactly => SolidShape::Mesh,
                SolidShape::Hull | SolidShape::Mesh => SolidShape::Box,
                shape => shape,
            };
            let [size, offset] =
                [bounds.size().max(glam::Vec3::splat(0.01)), bounds.centre()].map(|sides| (sides * 1e3).round() / 1e3);
            entity.set(Collider3d {
                shape,
                size,
                offset,
                ..old
            });
            return Some(());
        }
        let item = world.sprite_item(entity.get()?, Affine2::IDENTITY, Vec4::ONE);
        let (image, rect) = item.picture?;
        let (pixels, size) = (image.pixels().ok()?, rect.size.as_ivec2());
        let solid = |at: IVec2| {
            let at = rect.position + at.as_uvec2();
            pixels
                .get_pixel_checked(at.x, at.y)
                .is_some_and(|pixel| pixel[3] >= 128)
        };
        let to_local = |pixel: Vec2| (item.matrix.transform_point2(pixel / size.as_vec2()) * 1e3).round() / 1e3;
        let old = entity.get::<Collider>().cloned().unwrap_or_default();
        if exactly {
            let mut outline = trace(size, solid);
            outline.push(*outline.first()?);
            let tries = (0..).map(|step| simplified(&outline, 0.8 * 1.3f32.powi(step)));
            let few = tries
                .take(40)
                .find(|points| points.len() <= MOST_CORNERS)
                .filter(|points| points.len() > 2);
            let points = few
                .unwrap_or_else(|| outline[1..].to_vec())
                .into_iter()
                .map(to_local)
                .collect();
            let shape = if old.shape == ColliderShape::Hull {
                old.shape
            } else {
                ColliderShape::Polygon
            };
            entity.set(Collider { shape, points, ..old });
        } else {
            let filled = (0..size.y)
                .flat_map(|y| (0..size.x).map(move |x| ivec2(x, y)))
                .filter(|at| solid(*at));
            let filled = Bounds::around(filled.map(|at| at.as_vec2()))?;
            let rect = Bounds::spanning(to_local(filled.min), to_local(filled.max + 1.0));
            let shape = if old.has_points() {
                ColliderShape::Box
            } else {
                old.shape
            };
            entity.set(Collider {
                shape,
                size: rect.size(),
                offset: rect.centre(),
                ..old
            });
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_patch_is_traced_round_its_notch_and_past_its_hole() {
        let rows = ["#.......", "..###.#.", "..#.#.#.", "..#####."];
        let corners = trace(ivec2(8, 4), |at| rows[at.y as usize].as_bytes()[at.x as usize] == b'#');
        let wanted = [[2, 1], [5, 1], [5, 3], [6, 3], [6, 1], [7, 1], [7, 4], [2, 4]];
        assert_eq!(corners, wanted.map(|at| IVec2::from(at).as_vec2()));
    }
}
