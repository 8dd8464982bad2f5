//! What the pointer is over in the scene, behind the screen UI.

use super::menus::has_menu;
use super::panes::{in_pane, seen_by};
use super::projection::Projection;
use crate::input::Pointer;
use crate::physics::{Hit, Surface, collider_lines};
use crate::state::{Contact, Event, Sim};
use crate::systems::cameras::heading_for;
use crate::systems::grid::Grid;
use backlot_document::components::{Button, Trigger, Widget};
use backlot_document::{Aabb, AssetKind, Bounds, ComponentType, Id, Ray};
use glam::Vec3;

/// How far the pointer reaches into a 3D scene, in metres.
const REACH: f32 = 200.0;

fn ray_through(sim: &Sim, pointer: Pointer, player: Option<u8>) -> Option<Ray> {
    let (pointer, player) = in_pane(sim, pointer, player);
    Some(Projection::of(sim, player, pointer.screen)?.ray(pointer.at.as_vec2()))
}

/// The point of the scene under the pointer; in 3D, with the collider that it is on.
pub(crate) fn pointed_at(sim: &mut Sim, pointer: Pointer, player: Option<u8>) -> Option<(Vec3, Option<Id>)> {
    let ray = ray_through(sim, pointer, player)?;
    met_by(sim, ray)
}

/// The same for a ray of a [`Projection`].
pub(crate) fn met_by(sim: &mut Sim, Ray { origin, direction }: Ray) -> Option<(Vec3, Option<Id>)> {
    if !sim.world.scene().is_spatial() {
        return Some((origin, None));
    }
    sim.physics
        .prepare(&sim.world, Aabb::spanning(origin, origin + direction * REACH));
    // It passes through the character that the camera looks out of.
    let stops = |surface: &Surface, _: &dyn Fn() -> Option<Hit>| {
        !surface.character || heading_for(sim, surface.owner).is_some()
    };
    let (hit, _) = sim.physics.ray(origin, direction, REACH, &stops)?;
    Some((hit.point, Some(hit.entity)))
}

/// Tells what is under the pointer of a click, and of its point and cell.
pub(super) fn click(sim: &mut Sim, pointer: Pointer, player: Option<u8>) {
    let Some((id, point)) = clicked_entity(sim, pointer, player) else {
        return;
    };
    let contact = Contact {
        point,
        normal: Vec3::ZERO,
        cell: Grid::of(sim, id).ok().map(|grid| (id, grid.cell_at(point))),
    };
    let event = Event {
        contact: Some(contact),
        ..Event::new(Trigger::Clicked).of_player(player)
    };
    sim.tell(id, &event);
}

/// In 2D, that is the frontmost sprite, shape, layer or collider that listens, or that is under what does.
fn clicked_entity(sim: &mut Sim, pointer: Pointer, player: Option<u8>) -> Option<(Id, Vec3)> {
    let world = &sim.world;
    let with_rules = world
        .with_rules()
        .filter(|id| world.rules_of(*id).any(|rule| rule.when == Trigger::Clicked));
    let mut listening: Vec<Id> = with_rules.chain(sim.world.with_code(AssetKind::Script)).collect();
    if listening.is_empty() {
        return None;
    }
    let (point, hit) = pointed_at(sim, pointer, player)?;
    if let Some(id) = hit {
        return Some((id, point));
    }
    let scene = sim.world.scene();
    listening.sort_by_cached_key(|id| scene.drawing_key(*id));
    let candidates = listening
        .into_iter()
        .flat_map(|id| scene.branch(id))
        .map(|entity| entity.id);
    Some((candidates.filter(|id| covers(sim, *id, point)).last()?, point))
}

fn covers(sim: &Sim, id: Id, point: Vec3) -> bool {
    let world = &sim.world;
    let as_placed = world.stance(id).carry(sim.stance(id).inverse().carry(point)).truncate();
    let outline = || {
        Bounds::around(
            collider_lines(world, id)
                .into_iter()
                .flat_map(|(ends, _)| ends.map(Vec3::truncate)),
        )
    };
    !world.scene().is_hidden(id)
        && world
            .bounds_of(id)
            .or_else(outline)
            .is_some_and(|bounds| bounds.contains(as_placed))
}

/// The point under the pointer; in 3D, on a plane.
pub(crate) fn pointed_on_plane(
    sim: &Sim,
    pointer: Pointer,
    player: Option<u8>,
    point: Vec3,
    normal: Vec3,
) -> Option<Vec3> {
    let ray = ray_through(sim, pointer, player)?;
    if !sim.world.scene().is_spatial() {
        return Some(ray.origin);
    }
    let found = ray.on_plane(point, normal)?;
    (found.distance(ray.origin) <= REACH).then_some(found)
}

/// The frontmost box under the pointer that is a button, or is within one of the candidates.
pub(crate) fn box_under(sim: &Sim, pointer: Pointer, player: Option<u8>, candidates: &[Id]) -> Option<Id> {
    if !sim.world.has_any(Widget::KEY) {
        return None;
    }
    let counts = |id: Id| {
        sim.world.component::<Button>(id).is_some() || candidates.iter().any(|root| sim.world.is_within(id, *root))
    };
    let boxes = seen_by(sim, player.into_iter().collect(), pointer.screen).boxes;
    let under = boxes
        .iter()
        .rfind(|placed| placed.covers(pointer.at.as_vec2()) && counts(placed.id));
    under.map(|placed| placed.id)
}

/// The frontmost part of some candidates under the pointer, and the point of it. A button or a menu hides the scene. In 3D
/// it is a collider, which may be anything solid that is in front of those.
pub(crate) fn entity_under(
    sim: &mut Sim,
    pointer: Pointer,
    player: Option<u8>,
    candidates: &[Id],
) -> Option<(Id, Vec3)> {
    if has_menu(sim) || box_under(sim, pointer, player, &[]).is_some() {
        return None;
    }
    let Ray { origin, direction } = ray_through(sim, pointer, player)?;
    if !sim.world.scene().is_spatial() {
        let scene = sim.world.scene();
        let parts = candidates.iter().flat_map(|id| scene.branch(*id)).map(|part| part.id);
        let covering = parts.filter(|id| covers(sim, *id, origin));
        return Some((covering.max_by_key(|id| scene.drawing_key(*id))?, origin));
    }
    sim.physics
        .prepare(&sim.world, Aabb::spanning(origin, origin + direction * REACH));
    let stops = |surface: &Surface, _: &dyn Fn() -> Option<Hit>| {
        let is_looked_out_of = surface.character && heading_for(sim, surface.owner).is_none();
        let is_candidate = || candidates.iter().any(|id| sim.world.is_within(surface.owner, *id));
        !is_looked_out_of && (!surface.is_sensor() || is_candidate()) && !sim.world.scene().is_hidden(surface.owner)
    };
    let (hit, _) = sim.physics.ray(origin, direction, REACH, &stops)?;
    Some((hit.entity, hit.point))
}
