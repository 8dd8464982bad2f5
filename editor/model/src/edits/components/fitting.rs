//! Fitting a collider to what its entity shows.

use crate::editor::command::{Commands, register_commands};
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, menus};
use backlot_document::components::{Collider, Collider3d, ColliderShape, SolidShape, Sprite, Traits};
use backlot_document::{Aabb, Bounds, Entity};
use backlot_world::{World, frame};
use glam::{Affine2, IVec2, Vec2, Vec3, Vec4, ivec2};

/// A traced outline is simplified until it has no more corners than this.
const MOST_CORNERS: usize = 24;

/// The corners round the largest patch of solid pixels, clockwise from its top left.
fn trace(size: IVec2, solid: impl Fn(IVec2) -> bool) -> Vec<Vec2> {
    let solid = |at: IVec2| at.cmpge(IVec2::ZERO).all() && at.cmplt(size).all() && solid(at);
    let mut walked = std::collections::HashSet::new();
    let mut largest = (0, Vec::new());
    for start in (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y))) {
        if !solid(start) || solid(start - IVec2::Y) || walked.contains(&start) {
            continue;
        }
        // It walks the pixels' edges with the solid ones on its right.
        let mut at = start;
        let mut way = IVec2::X;
        let mut area = 0;
        let mut corners = Vec::new();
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
            if next != way {
                corners.push(at.as_vec2());
            }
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

fn can_fit(editor: &Editor, entity: &Entity) -> bool {
    if editor.is_spatial() {
        entity.has_trait(Traits::GEOMETRY)
    } else {
        entity.get::<Sprite>().is_some_and(|sprite| sprite.image.is_some())
    }
}

/// Gives the selection colliders of the size of what they show, or `exactly` of its shape.
fn fit_colliders(editor: &Editor, exactly: bool) -> EditResult {
    let patches = editor.changed(editor.selection(), |entity| {
        fit_collider(editor, entity, exactly);
    });
    Ok(Transaction::new(editor.label("Fit the collider of"), patches))
}

/// Returns whether the entity shows anything to fit a collider to.
pub(crate) fn fit_collider(editor: &Editor, entity: &mut Entity, exactly: bool) -> bool {
    let Some(world) = editor.world() else { return false };
    if editor.is_spatial() {
        let Some(collider) = solid_collider(world, entity, exactly) else {
            return false;
        };
        entity.set(collider);
    } else {
        let Some(collider) = sprite_collider(world, entity, exactly) else {
            return false;
        };
        entity.set(collider);
    }
    true
}

fn solid_collider(world: &World, entity: &Entity, exactly: bool) -> Option<Collider3d> {
    let back = world.scene().matrix3d(Some(entity.id)).inverse();
    let corners = world
        .space()
        .slots_of(entity.id)
        .flat_map(|slot| world.space().corners(slot));
    let bounds =
        Aabb::around(corners.map(|corner| back.transform_point3(corner))).filter(|bounds| bounds.size().is_finite())?;
    let old = entity.get::<Collider3d>().cloned().unwrap_or_default();
    let shape = match old.shape {
        _ if exactly => SolidShape::Mesh,
        SolidShape::Hull | SolidShape::Mesh => SolidShape::Box,
        shape => shape,
    };
    let [size, offset] =
        [bounds.size().max(Vec3::splat(0.01)), bounds.centre()].map(|sides| (sides * 1e3).round() / 1e3);
    Some(Collider3d {
        shape,
        size,
        offset,
        ..old
    })
}

fn sprite_collider(world: &World, entity: &Entity, exactly: bool) -> Option<Collider> {
    let item = frame::sprite_item(world, entity.get()?, Affine2::IDENTITY, Vec4::ONE);
    let (image, rect) = item.picture?;
    let pixels = image.pixels().ok()?;
    let size = rect.size.as_ivec2();
    let solid = |at: IVec2| {
        let at = rect.position + at.as_uvec2();
        pixels
            .get_pixel_checked(at.x, at.y)
            .is_some_and(|pixel| pixel[3] >= 128)
    };
    let to_local = |pixel: Vec2| (item.matrix.transform_point2(pixel / size.as_vec2()) * 1e3).round() / 1e3;
    let old = entity.get::<Collider>().cloned().unwrap_or_default();
    if !exactly {
        let filled = (0..size.y)
            .flat_map(|y| (0..size.x).map(move |x| ivec2(x, y)))
            .filter(|at| solid(*at));
        let filled = Bounds::around(filled.map(|at| at.as_vec2()))?;
        let rect = Bounds::spanning(to_local(filled.min), to_local(filled.max + 1.0));
        let shape = if old.has_points() || old.shape == ColliderShape::Path {
            ColliderShape::Box
        } else {
            old.shape
        };
        return Some(Collider {
            shape,
            size: rect.size(),
            offset: rect.centre(),
            ..old
        });
    }
    let mut outline = trace(size, solid);
    outline.push(*outline.first()?);
    let mut tries = (0..40).map(|step| simplified(&outline, 0.8 * 1.3f32.powi(step)));
    let few = tries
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
    Some(Collider { shape, points, ..old })
}

fn can_fit_selection(editor: &Editor) -> bool {
    editor.selected().take(64).any(|entity| can_fit(editor, entity))
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("FitCollider", "Fit the collider's size")
        .menu(menus::COLLIDER, 10)
        .when(can_fit_selection)
        .edit(|editor| fit_colliders(editor, false));
    commands
        .add("TraceCollider", "Fit the collider to the outline")
        .menu(menus::COLLIDER, 20)
        .keywords("trace polygon")
        .when(can_fit_selection)
        .edit(|editor| fit_colliders(editor, true));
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
