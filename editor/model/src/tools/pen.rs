//! The tools that draw a Path a point at a time: as ground, or for things to follow. Each goes on with the selected one of
//! its kind while that is open.

use super::gestures::{ClickOrDrag, snap_hint};
use super::sketch::Sketch;
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::tool::{Begun, Effect, Gesture, ToolBehaviour};
use crate::editor::{Editor, menus, posing};
use crate::edits::create::ground::add_ground;
use crate::edits::create::paths::add_drawn_path;
use crate::state::tools::overlay::{Cursor, Handle, Ink, Overlay};
use crate::state::tools::toolbox::{Pointer, Tool, ToolKind};
use crate::viewport::{figures, space, surfaces};
use backlot_document::components::{Ground, Path, PathPoint};
use backlot_document::{Entity, Id, IdSource};
use glam::{Affine3A, Vec3};
use std::sync::Arc;

pub const GROUND: Tool = Tool::new("GroundTool", ToolKind::Draws);
pub const PATH: Tool = Tool::new("PathTool", ToolKind::Draws);

/// How near to an end the pointer must be, in points.
const GRIP: f32 = 8.0;

fn draws_ground(editor: &Editor) -> bool {
    editor.tool() == GROUND
}

/// The path that is being drawn.
struct Open {
    entity: Arc<Entity>,
    path: Path,
    matrix: Affine3A,
}

/// What a press does to it.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Extend,
    Close,
    Finish,
}

impl Open {
    fn of(editor: &Editor) -> Option<Self> {
        let scene = editor.scene()?;
        let entity = editor.sole_selected()?;
        let path = entity.get::<Path>()?;
        let matrix = scene.place(Some(entity.id));
        let is_of_its_kind = entity.has::<Ground>() == draws_ground(editor);
        if path.closed || !is_of_its_kind || scene.is_locked(entity.id) || !matrix.inverse().is_finite() {
            return None;
        }
        Some(Self {
            entity: entity.clone(),
            path: path.clone(),
            matrix,
        })
    }

    fn step_at(&self, editor: &Editor, pointer: Pointer) -> Step {
        let snapped = surfaces::snapped_point(editor, pointer);
        let is_on = |point: &Vec3| {
            let place = self.matrix.transform_point3(*point);
            let seen_at = if editor.is_spatial() {
                space::viewpoint(editor).project(place)
            } else {
                Some(place.truncate())
            };
            place == snapped
                || seen_at.is_some_and(|at| at.distance(pointer.at) * figures::zoom_of_view(editor) <= GRIP)
        };
        match &self.path.points[..] {
            [first, _, _, ..] if is_on(first) => Step::Close,
            [.., last] if is_on(last) => Step::Finish,
            _ => Step::Extend,
        }
    }

    /// Its path after a press, which has been dragged `by` so much.
    fn after(&self, editor: &Editor, pointer: Pointer, by: Vec3) -> Path {
        let mut path = self.path.clone();
        let to_local = self.matrix.inverse();
        let position = to_local.transform_point3(surfaces::snapped_point(editor, pointer));
        match self.step_at(editor, pointer) {
            Step::Extend => {
                path.edit_points(|points| points.push(point(position, to_local.transform_vector3(by), pointer)))
            }
            Step::Close => path.closed = true,
            Step::Finish => {}
        }
        path
    }

    fn draw(&self, path: &Path, sketch: &mut Sketch) {
        const SAMPLES: usize = 16;
        let along = |curve: usize| (0..=SAMPLES).map(move |step| path.point(curve, step as f32 / SAMPLES as f32));
        let line = (0..path.curves()).flat_map(along);
        let line: Vec<Vec3> = line.map(|point| self.matrix.transform_point3(point)).collect();
        sketch.path(&line, Ink::Selection);
        for (index, point) in path.points.iter().enumerate() {
            let handle = if path.is_corner(index) {
                Handle::Square
            } else {
                Handle::Knob
            };
            sketch.handle(self.matrix.transform_point3(*point), handle, Ink::Hover);
        }
    }
}

fn point(position: Vec3, handle: Vec3, pointer: Pointer) -> PathPoint {
    // Adding 0 takes the sign off a zero.
    let rounded = |point: Vec3| (point * 1e3).round() / 1e3 + 0.0;
    PathPoint {
        position: rounded(position),
        handle: rounded(handle),
        is_corner: pointer.shift && handle == Vec3::ZERO,
    }
}

struct Draw {
    /// Without it, the press begins a new one with this id.
    open: Option<Open>,
    id: Id,
    press: ClickOrDrag,
    /// From the press to the handle that is being pulled out.
    pulled: Vec3,
}

impl Gesture for Draw {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        let start = self.press.start;
        if self.press.is_drag(editor, pointer) {
            self.pulled = if editor.is_spatial() {
                surfaces::point_under(editor, pointer.at) - surfaces::point_under(editor, start.at)
            } else {
                (pointer.at - start.at).round().extend(0.0)
            };
        }
        let Some(open) = &self.open else { return Vec::new() };
        let path = open.after(editor, start, self.pulled);
        vec![Effect::Patches(editor.put([Entity::clone(&open.entity).with(path)]))]
    }

    fn release(&mut self, editor: &Editor) -> Vec<Effect> {
        if self.open.is_some() {
            return Vec::new();
        }
        let start = self.press.start;
        let mut path = Path::default();
        path.edit_points(|points| points.push(point(Vec3::ZERO, self.pulled, start)));
        let origin = surfaces::snapped_point(editor, start);
        let added = if draws_ground(editor) {
            add_ground(editor, self.id, origin.truncate(), path)
        } else {
            add_drawn_path(editor, self.id, origin, path)
        };
        match added {
            Ok(added) => vec![Effect::Patches(added.patches), Effect::Select([self.id].into())],
            Err(_) => Vec::new(),
        }
    }

    fn label(&self, editor: &Editor) -> String {
        editor.label(match &self.open {
            None => "Add",
            Some(open) if open.step_at(editor, self.press.start) == Step::Close => "Close",
            Some(_) => "Add a point to",
        })
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        let start = self.press.start;
        let mut sketch = Sketch::new(editor, overlay);
        if let Some(open) = &self.open {
            open.draw(&open.after(editor, start, self.pulled), &mut sketch);
        }
        let at = surfaces::snapped_point(editor, start);
        sketch.line([at - self.pulled, at + self.pulled], Ink::Guide);
        sketch.handle(at + self.pulled, Handle::Dot, Ink::Selection);
        overlay.cursor = Cursor::Crosshair;
        overlay.say(&["Drag: bend the curve", "Esc: cancel"]);
    }
}

fn begin(editor: &Editor, pointer: Pointer, mut ids: IdSource) -> Begun {
    Some(Box::new(Draw {
        open: Open::of(editor),
        id: ids.fresh(),
        press: ClickOrDrag::new(editor, pointer, None),
        pulled: Vec3::ZERO,
    }))
}

fn hover(editor: &Editor, overlay: &mut Overlay) {
    overlay.cursor = Cursor::Crosshair;
    let pointer = editor.pointer();
    let mut sketch = Sketch::new(editor, overlay);
    let Some(open) = Open::of(editor) else {
        if let Some(pointer) = pointer {
            sketch.handle(surfaces::snapped_point(editor, pointer), Handle::Knob, Ink::Selection);
        }
        let begin = if draws_ground(editor) {
            "Click: begin new ground"
        } else {
            "Click: begin a new path"
        };
        return overlay.say(&[
            begin,
            "Shift+click: with a corner",
            snap_hint(editor),
            "Esc: leave the tool",
        ]);
    };
    let path = pointer.map(|pointer| open.after(editor, pointer, Vec3::ZERO));
    open.draw(path.as_ref().unwrap_or(&open.path), &mut sketch);
    match pointer.map(|pointer| open.step_at(editor, pointer)) {
        Some(Step::Close) => overlay.say(&["Click: close the shape"]),
        Some(Step::Finish) => overlay.say(&["Click: finish it as an open line"]),
        _ => overlay.say(&[
            "Click: smooth point",
            "Shift+click: corner",
            "Drag: bend",
            "Click the first point: close",
            "Esc: finish",
        ]),
    }
}

/// A click on the last point puts the tool away.
fn finish(editor: &mut Editor, pointer: Pointer) -> bool {
    let finishes = Open::of(editor).is_some_and(|open| open.step_at(editor, pointer) == Step::Finish);
    if finishes {
        editor.set_tool(Tool::MOVE);
    }
    finishes
}

/// So does closing the shape, whose handles then show.
fn leave_if_closed(editor: &mut Editor) {
    if Open::of(editor).is_none() {
        editor.set_tool(Tool::MOVE);
    }
}

fn is_at_rest(editor: &Editor) -> bool {
    !editor.is_playing() && !editor.timeline().is_posing()
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    let pen = ToolBehaviour::new(begin, hover)
        .on_click(finish)
        .after_gesture(leave_if_closed);
    let flat_pen = pen
        .clone()
        .usable_while(|editor| !editor.is_spatial() && is_at_rest(editor));
    commands
        .add_tool(GROUND, "Draw ground", flat_pen)
        .menu(menus::OBJECT_TOOLS, 55)
        .keys(&["J"])
        .keywords("spline sprite shape terrain hill slope curve pen bezier")
        .scope(Scope::Flat)
        .unless_playing()
        .when(Editor::has_scene)
        .run(posing::unpose);
    commands
        .add_tool(PATH, "Draw a path", pen.usable_while(is_at_rest))
        .menu(menus::OBJECT_TOOLS, 56)
        .keys(&["Shift+J"])
        .keywords("waypoints route road track rail patrol spline curve pen bezier follow")
        .unless_playing()
        .when(Editor::has_scene)
        .run(posing::unpose);
}
