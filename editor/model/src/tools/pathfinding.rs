//! The tool that shows the path between two points.

use super::sketch::Sketch;
use crate::editor::command::{Commands, register_commands};
use crate::editor::tool::ToolBehaviour;
use crate::editor::{Editor, menus};
use crate::edits::project::navmesh;
use crate::state::tools::overlay::{Cursor, Handle, Ink, Overlay};
use crate::state::tools::toolbox::{Pointer, Tool, ToolKind};
use crate::viewport::surfaces;
use backlot_sim::Able;
use glam::{Vec2, Vec3};

pub const WAY: Tool = Tool::new("WayTool", ToolKind::Inspects);

fn point_at(editor: &Editor, at: Vec2) -> Vec3 {
    if editor.is_spatial() {
        surfaces::spot_at(editor, at, |_| true).point
    } else {
        at.extend(0.0)
    }
}

/// An arc for each jump.
pub(crate) fn path(sketch: &mut Sketch, corners: &[(Vec3, bool)], ink: Ink) {
    for [(from, _), (to, jumps)] in corners.array_windows() {
        let arc =
            |share: f32| from.lerp(*to, share) + Vec3::Y * (1.6 + 1.5 * (from.y - to.y).abs()) * share * (1.0 - share);
        if *jumps {
            sketch.path(&(0..=8).map(|at| arc(at as f32 / 8.0)).collect::<Vec<_>>(), ink)
        } else {
            sketch.line([*from, *to], ink)
        }
    }
    if let Some((end, _)) = corners.last() {
        sketch.handle(*end, Handle::Dot, ink);
    }
}

/// Until the second click, the path leads to the pointer.
fn hover(editor: &Editor, overlay: &mut Overlay) {
    let (Some(world), Some(mesh)) = (editor.world(), navmesh::current_navmesh(editor)) else {
        return overlay.say(&["The scene has no navmesh yet: choose Bake navigation in the Tools menu"]);
    };
    overlay.cursor = Cursor::Crosshair;
    overlay.say(&[
        ["Click: where the path begins", "Click: where it ends"][editor.navigation().ends.len() % 2],
        "Esc: leave the tool",
    ]);
    let pointed = editor.pointer().map(|pointer| point_at(editor, pointer.at));
    let mut sketch = Sketch::new(editor, overlay);
    let mut ends = editor
        .navigation()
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
    let corners: Vec<_> = [(from.at, false)]
        .into_iter()
        .chain(way.steps.iter().map(|step| (step.to.at, step.jump)))
        .collect();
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
        &corners
            .into_iter()
            .map(|(at, jumps)| (world.off_navmesh(at), jumps))
            .collect::<Vec<_>>(),
        ink,
    );
    sketch.label(end, text, ink);
}

/// A third click begins another path.
fn add_end(editor: &mut Editor, pointer: Pointer) -> bool {
    let point = point_at(editor, pointer.at);
    let ends = &mut editor.navigation_mut().ends;
    ends.truncate(ends.len() % 2);
    ends.push(point);
    true
}

fn behaviour() -> ToolBehaviour {
    ToolBehaviour::new(|_, _, _| None, hover).on_click(add_end)
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add_tool(WAY, "Find a path", behaviour())
        .menu(menus::NAVIGATION, 20)
        .keywords("navmesh navigation pathfinding agents")
        .when(Editor::has_scene)
        .when(|editor| editor.tile_layer().is_none());
}
