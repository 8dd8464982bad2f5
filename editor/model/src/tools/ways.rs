//! The overlay of the navmesh, of agents and of hit boxes; and the tool that shows the path between two points.

use super::sketch::Sketch;
use super::{Cursor, Handle, Ink, Overlay, Pointer, Tool};
use crate::Editor;
use backlot_document::components::{Agent, HitBox, Navigation, Stride};
use backlot_document::{Entity, Id};
use backlot_sim::{Able, Navmesh, World};
use glam::{Vec2, Vec3};

/// Of a larger selection, only so many agents show what they are doing.
const MOST_AGENTS: usize = 16;
/// Of a larger navmesh, only so many polygons show, those nearest to the view's middle.
const MOST_POLYGONS: usize = 3000;

fn point_at(editor: &Editor, at: Vec2) -> Vec3 {
    if editor.is_spatial() {
        editor.spot(at, |_| true).point
    } else {
        at.extend(0.0)
    }
}

/// A third click begins another path.
pub(super) fn press(editor: &mut Editor, pointer: Pointer) {
    let point = point_at(editor, pointer.at);
    let ends = &mut editor.navigating.ends;
    ends.truncate(ends.len() % 2);
    ends.push(point);
}

/// An arc for each jump.
fn path(sketch: &mut Sketch, corners: &[(Vec3, bool)], ink: Ink) {
    for [(from, _), (to, jumps)] in corners.array_windows() {
        let arc =
            |share: f32| from.lerp(*to, share) + Vec3::Y * (1.6 + 1.5 * (from.y - to.y).abs()) * share * (1.0 - share);
        match jumps {
            true => sketch.path(&Vec::from_iter((0..=8).map(|at| arc(at as f32 / 8.0))), ink),
            false => sketch.line([*from, *to], ink),
        }
    }
    corners
        .last()
        .into_iter()
        .for_each(|(end, _)| sketch.handle(*end, Handle::Dot, ink));
}

/// The overlay knows no depth, so what a wall hides is left out.
fn navmesh(editor: &Editor, (world, mesh): (&World, &Navmesh), sketch: &mut Sketch) {
    let middle = if editor.is_spatial() {
        editor.orbit().target
    } else {
        world.to_navmesh(editor.eye().centre.extend(0.0))
    };
    let mut all = Vec::from_iter(mesh.polygons().iter().map(|polygon| (polygon.centre(), polygon)));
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
            let is_level = |id: Id| crate::edits::agent_of(world.scene(), id).is_none();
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
            Vec::from_iter(polygon.corners.iter().map(|(at, _)| world.off_navmesh(*at))),
            ink,
        );
        for (ends, beyond) in polygon.edges() {
            sketch.line(
                ends.map(|end| world.off_navmesh(end)),
                if beyond.is_none() { ink } else { Ink::Grid },
            );
        }
        polygon
            .jumps
            .iter()
            .for_each(|jump| path(sketch, &[(jump.from, false), (jump.to.at, true)], Ink::Posed));
    }
}

/// Its senses, and in a game its path, its state, and whom it has noticed.
fn agent(editor: &Editor, world: &World, (entity, settings): (&Entity, &Agent), sketch: &mut Sketch) {
    let (place, report) = (
        world.scene().place(Some(entity.id)),
        editor
            .play
            .as_ref()
            .and_then(|play| play.runner.game().agent(entity.id)),
    );
    let ahead = report.as_ref().map_or(
        Vec3::from(if editor.is_spatial() {
            -place.z_axis
        } else {
            place.x_axis
        }),
        |report| report.facing,
    );
    let (at, ahead) = (Vec3::from(place.translation), world.to_navmesh(ahead));
    let arc = |angle: f32, far: f32| {
        let way = |step: u32| {
            Vec2::from_angle(angle.to_radians() * (step as f32 / 32.0 - 0.5))
                .rotate(Vec2::new(ahead.x, ahead.z).normalize_or_zero())
        };
        Vec::from_iter(
            (0..=32)
                .map(way)
                .map(|offset| at + world.off_navmesh(Vec3::new(offset.x, 0.0, offset.y) * far)),
        )
    };
    sketch.outline(
        &[arc(settings.sight_angle, settings.sight), vec![at]].concat(),
        Ink::Light,
    );
    sketch.path(&arc(360.0, settings.nearness), Ink::Sensor);
    let Some(report) = report else { return };
    path(sketch, &report.path, Ink::Future);
    report
        .noticed
        .into_iter()
        .for_each(|(_, there)| path(sketch, &[(at, false), (there, false)], Ink::Erase));
    sketch.label(
        at + editor.metres().1 * if editor.is_spatial() { 1.9 } else { 0.7 },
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
        found
            .into_iter()
            .for_each(|holder| agent(editor, world, holder, sketch));
    }
}

pub(super) fn draw(editor: &Editor, overlay: &mut Overlay) {
    let (Some(world), mut sketch) = (editor.world(), Sketch::new(editor, overlay)) else {
        return;
    };
    let is_wanted = editor.view.show_navmesh
        || editor.tool() == Tool::Way
        || editor.sole_selected().is_some_and(|entity| entity.has::<Navigation>());
    is_wanted.then(|| {
        editor
            .navmesh()
            .map(|mesh| navmesh(editor, (world, &mesh), &mut sketch))
    });
    agents(editor, &mut sketch);
    let figure = editor
        .sole_selected()
        .filter(|entity| entity.has::<HitBox>() || editor.view.show_colliders);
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

/// Until the second click, the path leads to the pointer.
pub(super) fn hover(editor: &Editor, overlay: &mut Overlay) {
    let (Some(world), Some(mesh)) = (editor.world(), editor.navmesh()) else {
        return overlay.say(&["The scene has no navmesh yet: choose Bake navigation in the Tools menu"]);
    };
    overlay.cursor = Cursor::Crosshair;
    overlay.say(&[
        ["Click: where the path begins", "Click: where it ends"][editor.navigating.ends.len() % 2],
        "Esc: leave the tool",
    ]);
    let (pointed, mut sketch) = (
        editor.pointer().map(|pointer| point_at(editor, pointer.at)),
        Sketch::new(editor, overlay),
    );
    let mut ends = editor
        .navigating
        .ends
        .iter()
        .copied()
        .chain(pointed)
        .map(|end| (end, mesh.locate(world.to_navmesh(end))));
    let (Some((start, from)), Some((end, to))) = (ends.next(), ends.next()) else {
        return;
    };
    sketch.handle(start, Handle::Knob, Ink::Future);
    let Some((from, way)) = from.zip(to).map(|(from, to)| (from, mesh.way(from, to, Able::ALL))) else {
        return sketch.label(end, "Not on the navmesh".into(), Ink::Erase);
    };
    let corners = Vec::from_iter(
        [(from.at, false)]
            .into_iter()
            .chain(way.steps.iter().map(|step| (step.to.at, step.jump))),
    );
    let length: f32 = corners.array_windows().map(|[a, b]| a.0.distance(b.0)).sum();
    // From above, a path that ends on the floor below looks as if it had arrived.
    let (text, ink) = match corners.last().map_or(0.0, |(last, _)| world.to_navmesh(end).y - last.y) {
        _ if way.arrives => (format!("{length:.1} m"), Ink::Future),
        rise if rise > 2.0 => (
            format!("No way leads here, {rise:.1} m above where the path ends"),
            Ink::Erase,
        ),
        _ => ("No way leads here".into(), Ink::Erase),
    };
    path(
        &mut sketch,
        &Vec::from_iter(corners.into_iter().map(|(at, jumps)| (world.off_navmesh(at), jumps))),
        ink,
    );
    sketch.label(end, text, ink);
}
