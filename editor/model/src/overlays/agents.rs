//! The overlay of the navmesh, of agents and of hit boxes.

use crate::editor::Editor;
use crate::edits::assets::art_scale;
use crate::edits::components::minds;
use crate::edits::project::navmesh;
use crate::state::tools::overlay::{Ink, Overlay};
use crate::tools::pathfinding::{self, WAY};
use crate::tools::sketch::Sketch;
use crate::viewport::{framing, space};
use backlot_document::components::{Agent, HitBox, Navigation, Stride};
use backlot_document::{Entity, Id};
use backlot_sim::Navmesh;
use backlot_world::World;
use glam::{Vec2, Vec3};

/// Of a larger selection, only so many agents show what they are doing.
const MOST_AGENTS: usize = 16;
/// Of a larger navmesh, only so many polygons show, those nearest to the view's middle.
const MOST_POLYGONS: usize = 3000;

/// The overlay knows no depth, so what a wall hides is left out.
fn navmesh(editor: &Editor, world: &World, mesh: &Navmesh, sketch: &mut Sketch) {
    let middle = if editor.is_spatial() {
        space::orbit(editor).target
    } else {
        world.to_navmesh(framing::eye(editor).centre.extend(0.0))
    };
    let mut all: Vec<_> = mesh
        .polygons()
        .iter()
        .map(|polygon| (polygon.centre(), polygon))
        .collect();
    all.sort_by_cached_key(|(centre, _)| centre.distance_squared(middle).to_bits());
    let view = sketch.view.clone();
    let is_seen = |centre: Vec3| {
        view.as_ref().is_none_or(|view| {
            let over = centre + Vec3::Y * 0.5;
            let origin = if view.is_flat() {
                over - view.forward() * view.depth(over)
            } else {
                view.position
            };
            let ray = backlot_document::Ray {
                origin,
                direction: over - origin,
            };
            let is_level = |id: Id| minds::agent_of(world.scene(), id).is_none();
            view.depth(over) > -8.0
                && world
                    .space()
                    .cast(ray, world.assets(), is_level)
                    .is_none_or(|hit| hit.point.distance(over) < 0.7 || hit.distance > 1.0)
        })
    };
    for (_, polygon) in all
        .into_iter()
        .take(MOST_POLYGONS)
        .filter(|(centre, _)| is_seen(*centre))
    {
        let ink = if polygon.stride == Stride::Walk {
            Ink::Solid
        } else {
            Ink::Light
        };
        sketch.fill(
            polygon
                .corners
                .iter()
                .map(|(at, _)| world.off_navmesh(*at))
                .collect::<Vec<_>>(),
            ink,
        );
        for (ends, beyond) in polygon.edges() {
            sketch.line(
                ends.map(|end| world.off_navmesh(end)),
                if beyond.is_none() { ink } else { Ink::Grid },
            );
        }
        for jump in &polygon.jumps {
            pathfinding::path(sketch, &[(jump.from, false), (jump.to.at, true)], Ink::Posed);
        }
    }
}

/// Its senses, and in a game its path, its state, and whom it has noticed.
fn agent(editor: &Editor, world: &World, (entity, settings): (&Entity, &Agent), sketch: &mut Sketch) {
    let place = world.scene().place(Some(entity.id));
    let report = editor.playing().and_then(|play| play.runner.game().agent(entity.id));
    let ahead = report.as_ref().map_or(
        Vec3::from(if editor.is_spatial() {
            -place.z_axis
        } else {
            place.x_axis
        }),
        |report| report.facing,
    );
    let at = Vec3::from(place.translation);
    let ahead = world.to_navmesh(ahead);
    let arc = |angle: f32, far: f32| {
        let way = |step: u32| {
            Vec2::from_angle(angle.to_radians() * (step as f32 / 32.0 - 0.5))
                .rotate(Vec2::new(ahead.x, ahead.z).normalize_or_zero())
        };
        (0..=32)
            .map(way)
            .map(|offset| at + world.off_navmesh(Vec3::new(offset.x, 0.0, offset.y) * far))
            .collect::<Vec<_>>()
    };
    sketch.outline(
        &[arc(settings.sight_angle, settings.sight), vec![at]].concat(),
        Ink::Light,
    );
    sketch.path(&arc(360.0, settings.nearness), Ink::Sensor);
    let Some(report) = report else { return };
    pathfinding::path(sketch, &report.path, Ink::Future);
    if let Some((_, there)) = report.noticed {
        pathfinding::path(sketch, &[(at, false), (there, false)], Ink::Erase);
    }
    sketch.label(
        at + art_scale::metre_axes(editor).1 * if editor.is_spatial() { 1.9 } else { 0.7 },
        report.to_string(),
        Ink::Hover,
    );
}

/// Those that are selected, or have a part that is.
pub(super) fn agents(editor: &Editor, sketch: &mut Sketch) {
    let Some(world) = editor.world() else { return };
    for entity in editor.selected().take(MOST_AGENTS) {
        let found = world
            .scene()
            .lineage(entity.id)
            .find_map(|above| Some((&**above, above.get()?)));
        if let Some(holder) = found {
            agent(editor, world, holder, sketch);
        }
    }
}

pub(super) fn draw(editor: &Editor, overlay: &mut Overlay) {
    let Some(world) = editor.world() else {
        return;
    };
    let mut sketch = Sketch::new(editor, overlay);
    let is_wanted = editor.view().show_navmesh
        || editor.tool() == WAY
        || editor.sole_selected().is_some_and(|entity| entity.has::<Navigation>());
    if is_wanted && let Some(mesh) = navmesh::current_navmesh(editor) {
        navmesh(editor, world, &mesh, &mut sketch);
    }
    agents(editor, &mut sketch);
    let figure = editor
        .sole_selected()
        .filter(|entity| entity.has::<HitBox>() || editor.view().show_colliders);
    let figure = figure.map(|entity| world.scene().animator_of(entity.id).unwrap_or(entity).id);
    for (entity, hit_box) in figure
        .into_iter()
        .flat_map(|id| world.scene().branch(id))
        .take(1000)
        .filter_map(|entity| Some((entity, entity.get::<HitBox>()?)))
    {
        sketch.cuboid(
            hit_box.extent(editor.is_spatial()),
            &world.scene().place(Some(entity.id)),
            Ink::Contact,
        );
    }
}
