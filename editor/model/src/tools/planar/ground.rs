//! The tool that draws ground a point at a time. It goes on with the selected ground while that is open.

use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::tool::{Begun, Effect, Gesture, ToolBehaviour};
use crate::editor::{Editor, menus, posing};
use crate::edits::create::ground::add_ground;
use crate::state::tools::overlay::{Cursor, Handle, Ink, Overlay, Shape, transformed};
use crate::state::tools::toolbox::{Pointer, Tool, ToolKind};
use crate::tools::gestures::{ClickOrDrag, snap_hint};
use crate::viewport::framing;
use backlot_document::components::{Ground, Path, PathPoint};
use backlot_document::{Entity, Id, IdSource};
use glam::{Affine2, Vec2, Vec3};
use std::sync::Arc;

pub const GROUND: Tool = Tool::new("GroundTool", ToolKind::Draws);

/// How near to an end the pointer must be, in points.
const GRIP: f32 = 8.0;

/// The ground that is being drawn.
struct Open {
    entity: Arc<Entity>,
    path: Path,
    matrix: Affine2,
}

/// What a press does to it.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Extend,
    Close,
    Finish,
}

fn rounded(point: Vec2) -> Vec3 {
    ((point * 1e3).round() / 1e3).extend(0.0)
}

impl Open {
    fn of(editor: &Editor) -> Option<Self> {
        let scene = editor.scene()?;
        let entity = editor.sole_selected()?;
        let path = entity.get::<Path>()?;
        let matrix = scene.matrix(Some(entity.id));
        if path.closed || !entity.has::<Ground>() || scene.is_locked(entity.id) || !matrix.inverse().is_finite() {
            return None;
        }
        Some(Self {
            entity: entity.clone(),
            path: path.clone(),
            matrix,
        })
    }

    fn place(&self, point: &Vec3) -> Vec2 {
        self.matrix.transform_point2(point.truncate())
    }

    fn step_at(&self, editor: &Editor, pointer: Pointer) -> Step {
        let snapped = framing::snap_point(editor, pointer.at, pointer.ctrl);
        let is_on = |point: &Vec3| {
            self.place(point).distance(pointer.at) * framing::eye(editor).zoom <= GRIP || self.place(point) == snapped
        };
        match &self.path.points[..] {
            [first, _, _, ..] if is_on(first) => Step::Close,
            [.., last] if is_on(last) => Step::Finish,
            _ => Step::Extend,
        }
    }

    /// Its path after a press, which has been dragged `by` so much.
    fn after(&self, editor: &Editor, pointer: Pointer, by: Vec2) -> Path {
        let mut path = self.path.clone();
        let to_local = self.matrix.inverse();
        let position = to_local.transform_point2(framing::snap_point(editor, pointer.at, pointer.ctrl));
        match self.step_at(editor, pointer) {
            Step::Extend => {
                path.edit_points(|points| points.push(point(position, to_local.transform_vector2(by), pointer)))
            }
            Step::Close => path.closed = true,
            Step::Finish => {}
        }
        path
    }

    fn draw(&self, path: &Path, overlay: &mut Overlay) {
        let line = transformed(path.outline(), self.matrix);
        overlay.shapes.push(if path.closed {
            Shape::Outline(line, Ink::Selection)
        } else {
            Shape::Path(line, Ink::Selection)
        });
        for (index, point) in path.points.iter().enumerate() {
            let handle = if path.is_corner(index) {
                Handle::Square
            } else {
                Handle::Knob
            };
            overlay
                .shapes
                .push(Shape::Handle(self.place(point), handle, Ink::Hover));
        }
    }
}

fn point(position: Vec2, handle: Vec2, pointer: Pointer) -> PathPoint {
    PathPoint {
        position: rounded(position),
        handle: rounded(handle),
        is_corner: pointer.shift && handle == Vec2::ZERO,
    }
}

struct Draw {
    /// Without it, the press begins new ground with this id.
    open: Option<Open>,
    id: Id,
    press: ClickOrDrag,
    /// From the press to the handle that is being pulled out.
    pulled: Vec2,
}

impl Gesture for Draw {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        if self.press.is_drag(editor, pointer) {
            self.pulled = (pointer.at - self.press.start.at).round();
        }
        let Some(open) = &self.open else { return Vec::new() };
        let path = open.after(editor, self.press.start, self.pulled);
        vec![Effect::Patches(editor.put([Entity::clone(&open.entity).with(path)]))]
    }

    fn release(&mut self, editor: &Editor) -> Vec<Effect> {
        if self.open.is_some() {
            return Vec::new();
        }
        let start = self.press.start;
        let mut path = Path::default();
        path.edit_points(|points| points.push(point(Vec2::ZERO, self.pulled, start)));
        match add_ground(editor, self.id, framing::snap_point(editor, start.at, start.ctrl), path) {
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
        if let Some(open) = &self.open {
            open.draw(&open.after(editor, start, self.pulled), overlay);
        }
        let at = framing::snap_point(editor, start.at, start.ctrl);
        overlay
            .shapes
            .push(Shape::Line([at - self.pulled, at + self.pulled], Ink::Guide));
        overlay
            .shapes
            .push(Shape::Handle(at + self.pulled, Handle::Dot, Ink::Selection));
        overlay.cursor = Cursor::Crosshair;
        overlay.say(&["Drag: bend the curve", "Esc: cancel"]);
    }
}

fn begin(editor: &Editor, pointer: Pointer, mut ids: IdSource) -> Begun {
    Some(Box::new(Draw {
        open: Open::of(editor),
        id: ids.fresh(),
        press: ClickOrDrag::new(editor, pointer, None),
        pulled: Vec2::ZERO,
    }))
}

fn hover(editor: &Editor, overlay: &mut Overlay) {
    overlay.cursor = Cursor::Crosshair;
    let pointer = editor.pointer();
    let Some(open) = Open::of(editor) else {
        let at = pointer.map(|pointer| framing::snap_point(editor, pointer.at, pointer.ctrl));
        overlay
            .shapes
            .extend(at.map(|at| Shape::Handle(at, Handle::Knob, Ink::Selection)));
        return overlay.say(&[
            "Click: begin new ground",
            "Shift+click: with a corner",
            snap_hint(editor),
            "Esc: leave the tool",
        ]);
    };
    let path = pointer.map(|pointer| open.after(editor, pointer, Vec2::ZERO));
    open.draw(path.as_ref().unwrap_or(&open.path), overlay);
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

fn behaviour() -> ToolBehaviour {
    ToolBehaviour::new(begin, hover)
        .on_click(finish)
        .after_gesture(leave_if_closed)
        .usable_while(|editor| !editor.is_spatial() && !editor.is_playing() && !editor.timeline().is_posing())
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add_tool(GROUND, "Draw ground", behaviour())
        .menu(menus::OBJECT_TOOLS, 55)
        .keys(&["J"])
        .keywords("spline sprite shape terrain hill slope curve pen bezier")
        .scope(Scope::Flat)
        .unless_playing()
        .when(Editor::has_scene)
        .run(posing::unpose);
}
