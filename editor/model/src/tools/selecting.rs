//! The tools that select entities and move, rotate or scale them, in either kind of scene.

use super::handles;
use super::planar::objects;
use super::spatial::{faces, transform};
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::tool::{Begun, ToolBehaviour};
use crate::editor::{Editor, menus};
use crate::state::tools::overlay::Overlay;
use crate::state::tools::toolbox::{Pointer, Tool};
use backlot_document::IdSource;

fn begin(editor: &Editor, pointer: Pointer, _: IdSource) -> Begun {
    if editor.is_spatial() {
        faces::begin(editor, pointer).or_else(|| transform::begin(editor, pointer))
    } else {
        objects::begin(editor, pointer)
    }
}

fn hover(editor: &Editor, overlay: &mut Overlay) {
    if !editor.is_spatial() {
        return objects::hover(editor, overlay);
    }
    let mut handles = Overlay::default();
    let is_on_a_face = faces::hover(editor, &mut handles);
    transform::hover(editor, overlay);
    overlay.cover_with(handles, is_on_a_face);
}

fn behaviour() -> ToolBehaviour {
    handles::behind_handles(begin, hover)
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add_tool(Tool::SELECT, "Select", behaviour())
        .menu(menus::OBJECT_TOOLS, 10)
        .keys(&["Q"]);
    commands
        .add_tool(Tool::MOVE, "Move", behaviour())
        .menu(menus::OBJECT_TOOLS, 20)
        .keys(&["W"]);
    commands
        .add_tool(Tool::ROTATE, "Rotate", behaviour())
        .menu(menus::OBJECT_TOOLS, 30)
        .keys(&["E"]);
    commands
        .add_tool(Tool::SCALE, "Scale", behaviour())
        .menu(menus::OBJECT_TOOLS, 40)
        .keys(&["R"]);
    commands
        .add_tool(Tool::SHAPE, "Reshape colliders", behaviour())
        .menu(menus::OBJECT_TOOLS, 50)
        .keys(&["Shift+C"])
        .keywords("collision hitbox polygon");
    commands
        .add("LocalAxes", "Use local axes")
        .menu(menus::BUILDING_OPTIONS, 30)
        .keys(&["T"])
        .scope(Scope::Spatial)
        .checked(|editor| editor.view().local_axes)
        .run(|editor| editor.view_mut().local_axes ^= true);
    commands
        .add("VertexSnap", "Snap to vertices")
        .menu(menus::BUILDING_OPTIONS, 40)
        .keys(&["V"])
        .scope(Scope::Spatial)
        .checked(|editor| editor.view().vertex_snap)
        .run(|editor| editor.view_mut().vertex_snap ^= true)
        .run(|editor| editor.set_tool(Tool::MOVE));
}
