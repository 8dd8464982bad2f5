//! All that collides and cannot move, as triangles in the navmesh's space.

use super::{Form, Layers, Solid, is_character, moves, solids, tile_solids};
use backlot_document::components::BodyKind;
use backlot_document::{Aabb, Collision, Entity, polygon};
use backlot_world::World;
use glam::Vec3;
use rapier3d::parry::transformation::try_convex_hull;

const MOST_TRIANGLES: usize = 5_000_000;

/// A ball or a capsule counts as its box.
fn faces(form: Form) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let boxed = |half: Vec3| {
        let halves = Aabb::FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        (
            Aabb::spanning(-half, half).corners().into(),
            halves.map(|triangle| triangle.map(|at| at as u32)).collect(),
        )
    };
    match form {
        Form::Box(half) => boxed(half),
        Form::Capsule(half, radius) => boxed(half.abs() + radius),
        Form::Hull(points) => try_convex_hull(&points).unwrap_or_default(),
        Form::Segment(ends) => (ends.into(), vec![[0, 1, 1]]),
        Form::Mesh(points, triangles) => (points, triangles),
    }
}

/// A 2D shape hangs flat, just over the ground. `None` if there are too many to bake.
pub fn obstacles(world: &World) -> Option<Vec<[Vec3; 3]>> {
    let scene = world.scene();
    let usual = Layers::named(world.assets().settings(), "");
    let mut all = Vec::new();
    let stays = |entity: &Entity| {
        moves(world, entity).is_none_or(|kind| kind == BodyKind::Static) && !is_character(world, entity)
    };
    for entity in scene
        .entities()
        .filter(|entity| scene.lineage(entity.id).all(|above| stays(above)))
    {
        let solids_found = solids::of_collider(world, entity, false).or_else(|| solids::of_shown(world, entity, false));
        let entity_solids = solids_found
            .into_iter()
            .flat_map(|(solids, surface)| solids.into_iter().map(move |solid| (solid, surface.clone())));
        let chunks = if tile_solids::collides(entity) {
            tile_solids::chunks(world, entity)
        } else {
            Default::default()
        };
        let tiles = chunks
            .into_iter()
            .flat_map(|origin| tile_solids::of_chunk(world, entity, origin.into()));
        for (solid, _) in entity_solids
            .chain(tiles)
            .filter(|(_, surface)| surface.collision == Collision::Solid && usual.meet(surface.layers))
        {
            if scene.is_spatial() {
                all.extend(spatial(solid, scene.place(Some(entity.id)).matrix3.determinant() < 0.0))
            } else {
                all.extend(flat_obstacle(world, solid))
            }
            if all.len() > MOST_TRIANGLES {
                return None;
            }
        }
    }
    Some(all)
}

fn flat_obstacle(world: &World, Solid { form, stance }: Solid) -> Vec<[Vec3; 3]> {
    let mut points = if let Form::Hull(points) = form {
        points
    } else {
        faces(form).0
    };
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    points.sort_by(|a, b| {
        (a - middle)
            .truncate()
            .to_angle()
            .total_cmp(&(b - middle).truncate().to_angle())
    });
    // One that ends on the edge of a cell would otherwise take the next cell too.
    let placed = |corner: &Vec3| {
        world
            .to_navmesh(stance.carry((corner - (corner - middle).signum() * 0.05).with_z(0.0)))
            .with_y(0.5)
    };
    let mut corners = Vec::from_iter(points.iter().map(placed));
    corners.dedup();
    if let [first, _] = corners[..] {
        corners.push(first);
    }
    polygon::triangles(&corners).collect()
}

fn spatial(Solid { form, stance }: Solid, mirrored: bool) -> impl Iterator<Item = [Vec3; 3]> {
    let turned = mirrored && matches!(form, Form::Mesh(..));
    let (points, triangles) = faces(form);
    triangles
        .into_iter()
        .map(move |[a, b, c]| if turned { [a, c, b] } else { [a, b, c] }.map(|at| stance.carry(points[at as usize])))
}
