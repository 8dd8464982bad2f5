//! How the editor sees a 2D scene: where it looks, and what cameras and entities cover.

use super::space;
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::{Editor, menus};
use crate::state::picking::{self, scene_bounds};
use crate::state::view::Eye;
use backlot_document::components::{Camera, TileLayer};
use backlot_document::{Aabb, Bounds, Entity, Id, Scene};
use glam::{Vec2, vec2};
use std::sync::Arc;

/// A scene that has not been looked at yet starts on its camera's view, or else shown whole.
pub fn eye(editor: &Editor) -> Eye {
    let known = editor.scene_path().and_then(|path| editor.view().eyes.get(path));
    let first = || {
        let world = editor.world().filter(|world| !world.scene().is_spatial())?;
        let seen = world.camera().and_then(|camera| camera_bounds(editor, camera));
        Some(Eye::framing(
            seen.map(|seen| seen.grown(16.0)).or_else(|| world.bounds())?,
            editor.viewport().size,
        ))
    };
    known.copied().or_else(first).unwrap_or(Eye {
        centre: vec2(160.0, 90.0),
        zoom: 2.0,
    })
}

pub fn set_eye(editor: &mut Editor, eye: Eye) {
    if let Some(path) = editor.scene_path().cloned() {
        editor.view_mut().eyes.insert(path, eye);
    }
}

pub fn look_at_cell(editor: &mut Editor, layer: Id, cell: glam::IVec2) {
    let place = |scene: &Scene| {
        let outline = scene.get(layer)?.get::<TileLayer>()?.lattice().outline(cell);
        Some(
            scene
                .matrix(Some(layer))
                .transform_point2(Bounds::around(outline)?.centre()),
        )
    };
    if let Some(centre) = editor.scene().and_then(place) {
        set_eye(
            editor,
            Eye {
                centre,
                zoom: eye(editor).zoom.max(1.0),
            },
        );
    }
}

/// What the viewport sets apart.
pub fn focus(editor: &Editor) -> backlot_world::Focus {
    backlot_world::Focus {
        layer: editor.tile_layer().map(|layer| layer.id),
        dim_others: editor.view().dim_layers,
        parallax: editor.is_playing(),
        lighting: editor.view().show_lighting,
    }
}

/// The part of the scene that the viewport shows.
pub fn visible_area(editor: &Editor) -> Bounds {
    let eye = eye(editor);
    Bounds::centred(eye.centre, editor.viewport().size / eye.zoom)
}

/// What a camera sees from where it stands.
pub(crate) fn camera_bounds(editor: &Editor, id: Id) -> Option<Bounds> {
    let scene = editor.scene()?;
    let window = editor.document().settings().window().as_vec2();
    let height = scene.get(id)?.get::<Camera>()?.height;
    Some(Bounds::centred(
        scene.matrix(Some(id)).translation,
        window * height / window.y,
    ))
}

/// Looks at the selection, or at the whole scene if there is none.
fn frame_selection(editor: &mut Editor, selection_only: bool) {
    if editor.is_spatial() {
        return space::frame_in_space(editor, selection_only);
    }
    let bounds_of = |id| camera_bounds(editor, id).or(branch_bounds(editor, id));
    let selected = if selection_only {
        editor
            .selected()
            .filter_map(|entity| bounds_of(entity.id))
            .reduce(Bounds::union)
    } else {
        None
    };
    if let Some(bounds) = selected.or_else(|| editor.world()?.bounds()) {
        set_eye(editor, Eye::framing(bounds, editor.viewport().size));
    }
}

/// The box round an entity and all under it, in either kind of scene.
pub(crate) fn branch_extent(editor: &Editor, id: Id) -> Option<Aabb> {
    if editor.is_spatial() {
        return space::branch_box(editor, id);
    }
    let Bounds { min, max } = branch_bounds(editor, id)?;
    Some(Aabb {
        min: min.extend(0.0),
        max: max.extend(0.0),
    })
}

/// What an entity and all under it cover. A group's own position does not count.
pub(crate) fn branch_bounds(editor: &Editor, id: Id) -> Option<Bounds> {
    let world = editor.world()?;
    let counts =
        |entity: &&Arc<Entity>| !world.scene().has_children(entity.id) || picking::outline(entity, world).is_some();
    world
        .scene()
        .branch(id)
        .filter(counts)
        .map(|entity| scene_bounds(entity, world))
        .reduce(Bounds::union)
}

pub(crate) fn pointer_or_centre(editor: &Editor) -> Vec2 {
    editor.pointer().map_or(eye(editor).centre, |pointer| pointer.at)
}

/// The nearest point of the grid, or with snapping off the nearest whole pixel. `invert` is the Ctrl key.
pub fn snap_point(editor: &Editor, point: Vec2, invert: bool) -> Vec2 {
    let step = if editor.view().snap != invert {
        editor.view().grid_size.max(1) as f32
    } else {
        1.0
    };
    (point / step).round() * step
}

fn zoom(editor: &mut Editor, closer: bool) {
    if editor.is_spatial() {
        return space::change_orbit(editor, |orbit| {
            orbit.zoom(if closer { 0.8 } else { 1.25 }, orbit.target)
        });
    }
    let mut eye = eye(editor);
    eye.step_zoom(closer, eye.centre);
    set_eye(editor, eye);
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("FrameSelection", "Frame selection")
        .menu(menus::FRAMING, 10)
        .keys(&["F"])
        .when(Editor::has_scene)
        .run(|editor| frame_selection(editor, true));
    commands
        .add("FrameAll", "Frame whole scene")
        .menu(menus::FRAMING, 20)
        .keys(&["Shift+F"])
        .when(Editor::has_scene)
        .run(|editor| frame_selection(editor, false));
    commands
        .add("ZoomIn", "Zoom in")
        .menu(menus::FRAMING, 30)
        .keys(&["Ctrl+Equals", "Ctrl+Plus"])
        .when(Editor::has_scene)
        .run(|editor| zoom(editor, true));
    commands
        .add("ZoomOut", "Zoom out")
        .menu(menus::FRAMING, 40)
        .keys(&["Ctrl+Minus"])
        .when(Editor::has_scene)
        .run(|editor| zoom(editor, false));
    commands
        .add("ActualSize", "Zoom to 100%")
        .menu(menus::FRAMING, 50)
        .keys(&["Ctrl+0"])
        .scope(Scope::Flat)
        .when(Editor::has_scene)
        .run(|editor| {
            set_eye(
                editor,
                Eye {
                    zoom: 1.0,
                    ..eye(editor)
                },
            )
        });
    commands
        .add("LookThrough", "Look through the selected camera")
        .menu(menus::FRAMING, 60)
        .keys(&["0"])
        .when(|editor| editor.selected_camera().is_some())
        .checked(|editor| editor.viewport().looking_through)
        .run(|editor| editor.viewport_mut().looking_through ^= true);
}
