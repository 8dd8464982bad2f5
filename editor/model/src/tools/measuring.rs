//! The tool that measures from one point to another, in 2D and 3D. It changes nothing.

use super::gestures::{ANGLE_STEP, snap_hint, snapped};
use super::sketch::Sketch;
use super::spatial::transform::vertex_at;
use crate::editor::command::{Commands, register_commands};
use crate::editor::tool::{Begun, Effect, Gesture, ToolBehaviour};
use crate::editor::{Editor, menus};
use crate::edits::assets::art_scale;
use crate::state::tools::overlay::{Cursor, Handle, Ink, Overlay};
use crate::state::tools::toolbox::{Pointer, Tool, ToolKind};
use crate::viewport::{figures, surfaces};
use backlot_document::IdSource;
use backlot_document::components::TileLayer;
use glam::{Affine2, Vec2, Vec3};

pub const MEASURE: Tool = Tool::new("MeasureTool", ToolKind::Inspects);

/// A leg of the measure that is shorter than this on the screen, in points, has no room for its length.
const SHORTEST_LABELLED: f32 = 48.0;

fn point_at(editor: &Editor, pointer: Pointer) -> Vec3 {
    if editor.is_spatial()
        && editor.view().vertex_snap
        && let Some(vertex) = vertex_at(editor, pointer.at, |_| true)
    {
        return vertex;
    }
    surfaces::snapped_point(editor, pointer)
}

/// What Shift makes of a measure: in 2D one at a round angle, and in 3D one along an axis.
fn straightened(editor: &Editor, way: Vec3) -> Vec3 {
    if editor.is_spatial() {
        return way * Vec3::AXES[way.abs().max_position()];
    }
    let angle = snapped(way.truncate().to_angle().to_degrees(), ANGLE_STEP);
    way.project_onto_normalized(Vec2::from_angle(angle.to_radians()).extend(0.0))
}

/// From a 2D scene to the cells of the selected tile layer, or else of the first, or else to the squares of the grid.
fn to_tiles(editor: &Editor) -> Affine2 {
    let of_layer = || {
        let world = editor.world()?;
        let id = editor
            .tile_layer()
            .map(|layer| layer.id)
            .or(world.with::<TileLayer>().next())?;
        let to_scene = world.scene().matrix(Some(id)) * world.component::<TileLayer>(id)?.lattice().matrix();
        Some(to_scene.inverse()).filter(Affine2::is_finite)
    };
    of_layer().unwrap_or(Affine2::from_scale(
        Vec2::splat(editor.view().grid_size.max(1) as f32).recip(),
    ))
}

/// To two decimals, without the zeros at its end.
fn number(value: f32) -> String {
    // Adding 0 takes the sign off a zero.
    format!("{}", (f64::from(value) * 100.0).round() / 100.0 + 0.0)
}

/// A length in each unit that the scene has. `sign` is 1 or -1.
fn length(editor: &Editor, way: Vec3, sign: f32) -> String {
    let metres = number(sign * way.length() / art_scale::metre(editor));
    if editor.is_spatial() {
        return match editor.view().kit_cell {
            Some(cell) => format!("{metres} m, {} cells", number(sign * way.length() / cell.max(0.001))),
            None => format!("{metres} m"),
        };
    }
    let tiles = number(sign * to_tiles(editor).transform_vector2(way.truncate()).length());
    let unit = if tiles.trim_start_matches('-') == "1" {
        "tile"
    } else {
        "tiles"
    };
    format!("{} px, {tiles} {unit}, {metres} m", number(sign * way.length()))
}

/// In 2D as a Transform's rotation counts it, and in 3D the slope.
fn angle(editor: &Editor, way: Vec3) -> String {
    if editor.is_spatial() {
        let slope = Vec2::new(way.with_y(0.0).length(), way.y).to_angle();
        format!("slope {}°", number(slope.to_degrees()))
    } else {
        format!("{}°", number(way.truncate().to_angle().to_degrees()))
    }
}

fn draw(editor: &Editor, [from, to]: [Vec3; 2], overlay: &mut Overlay) {
    let way = to - from;
    let mut sketch = Sketch::new(editor, overlay);
    let mut lines = vec![format!("{}, {}", length(editor, way, 1.0), angle(editor, way))];
    let legs = [(0, "dx", Ink::AxisX), (1, "dy", Ink::AxisY), (2, "dz", Ink::AxisZ)];
    let mut corners = [from; 3];
    // The legs go along the floor first, and then up.
    corners[2].x = to.x;
    corners[1] = to.with_y(from.y);
    for (axis, name, ink) in legs.into_iter().take(2 + usize::from(editor.is_spatial())) {
        let leg = way * Vec3::AXES[axis];
        lines.push(format!("{name} {}", length(editor, leg, way[axis].signum())));
        let ends = [corners[axis], corners[axis] + leg];
        let on_screen = sketch.project(ends[0]).zip(sketch.project(ends[1]));
        if leg.abs_diff_eq(way, 1e-3) || leg.abs_diff_eq(Vec3::ZERO, 1e-3) {
            continue;
        }
        sketch.line(ends, ink);
        if on_screen.is_some_and(|(a, b)| a.distance(b) * figures::zoom_of_view(editor) >= SHORTEST_LABELLED) {
            sketch.label(ends[0].midpoint(ends[1]), name.into(), ink);
        }
    }
    sketch.line([from, to], Ink::Selection);
    for end in [from, to] {
        sketch.handle(end, Handle::Dot, Ink::Selection);
    }
    sketch.label(to, lines.join("\n"), Ink::Selection);
}

struct Measure([Vec3; 2]);

impl Gesture for Measure {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        let from = self.0[0];
        let way = point_at(editor, pointer) - from;
        self.0[1] = from + if pointer.shift { straightened(editor, way) } else { way };
        Vec::new()
    }

    fn release(&mut self, _: &Editor) -> Vec<Effect> {
        vec![Effect::Measure(self.0)]
    }

    fn label(&self, _: &Editor) -> String {
        "Measure".into()
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        draw(editor, self.0, overlay);
        overlay.cursor = Cursor::Crosshair;
        let straight = if editor.is_spatial() {
            "Shift: along an axis"
        } else {
            "Shift: steps of 15°"
        };
        overlay.say(&[straight, snap_hint(editor), "Esc: cancel"]);
    }
}

fn begin(editor: &Editor, pointer: Pointer, _: IdSource) -> Begun {
    Some(Box::new(Measure([point_at(editor, pointer); 2])))
}

/// The last measure stays until the next, so that it can be read with the mouse at rest.
fn hover(editor: &Editor, overlay: &mut Overlay) {
    if let Some((scene, ends)) = &editor.toolbox().measured
        && editor.scene_path() == Some(scene)
        && ends[0] != ends[1]
    {
        draw(editor, *ends, overlay);
    }
    if let Some(pointer) = editor.pointer() {
        Sketch::new(editor, overlay).handle(point_at(editor, pointer), Handle::Dot, Ink::Hover);
    }
    overlay.cursor = Cursor::Crosshair;
    overlay.say(&["Drag: measure", snap_hint(editor), "Esc: leave the tool"]);
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add_tool(MEASURE, "Measure", ToolBehaviour::new(begin, hover))
        .menu(menus::OBJECT_TOOLS, 52)
        .keys(&["Shift+M"])
        .keywords("ruler distance length angle tape")
        .when(Editor::has_scene);
}
