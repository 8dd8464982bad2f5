//! How the editor sees a 3D scene: its views, and what entities cover.

use crate::editor::command::{Command, CommandId, Commands, Scope, register_commands};
use crate::editor::{Editor, menus};
use crate::state::view::orbit::Orbit;
use backlot_document::components::{Block, Traits};
use backlot_document::{Aabb, Color, Id, Ray};
use backlot_world::{Frame, Touch, Viewpoint, World, frame};
use glam::{Vec2, Vec3};

/// A scene that has not been looked at yet starts where its camera was placed, or else shown whole.
fn all_orbits(editor: &Editor) -> [Orbit; 4] {
    let first = || {
        let mut orbit = Orbit::default();
        let placed = |world: &World| {
            let scene = world.scene();
            let camera = world.camera()?;
            Some(Viewpoint::through(
                scene.get(camera)?.get()?,
                &scene.matrix3d(Some(camera)),
                editor.viewport().size,
            ))
        };
        match editor.world().and_then(placed) {
            Some(view) => orbit = standing_at(editor, orbit, &view),
            None => {
                if let Some(all) = whole_box(editor) {
                    orbit.frame(all, editor.viewport().size);
                }
            }
        }
        Some(orbit).filter(Orbit::is_usable).unwrap_or_default().four()
    };
    editor
        .scene_path()
        .and_then(|path| editor.view().orbits.get(path))
        .copied()
        .unwrap_or_else(first)
}

/// What the whole scene covers.
fn whole_box(editor: &Editor) -> Option<Aabb> {
    let world = editor.world()?;
    let drawn = frame::drawn_bounds(world, editor.viewport().size);
    world.spatial_bounds().into_iter().chain(drawn).reduce(Aabb::union)
}

fn standing_at(editor: &Editor, mut orbit: Orbit, view: &Viewpoint) -> Orbit {
    let ahead = cast(editor, view.ray(view.size / 2.0), |_| true).map(|touch| view.depth(touch.point).max(2.0));
    orbit.stand_at(view, ahead.unwrap_or(orbit.distance));
    orbit
}

/// Makes the first view that of a camera.
pub(crate) fn stand_at(editor: &mut Editor, view: &Viewpoint) {
    editor.viewport_mut().pane = 0;
    set_orbit(editor, standing_at(editor, orbit(editor).in_perspective(), view));
}

/// The view that the pointer works in; there are four while [`crate::ViewState::four_views`] is on.
pub fn pane(editor: &Editor) -> usize {
    if editor.view().four_views {
        editor.viewport().pane
    } else {
        0
    }
}

/// A gesture stays in the view that it began in.
pub fn set_pane(editor: &mut Editor, pane: usize) {
    editor.viewport_mut().pane = if editor.is_dragging() {
        editor.viewport().pane
    } else {
        pane % 4
    };
}

/// Looks at the editor as if another view were the one in use, and the pointer elsewhere.
pub fn in_pane<R>(editor: &mut Editor, other: usize, look: impl FnOnce(&Editor) -> R) -> R {
    let previous = editor.viewport().pane;
    let pointer = editor.pointer();
    if other != pane(editor) {
        editor.toolbox_mut().pointer = None;
    }
    editor.viewport_mut().pane = other % 4;
    let result = look(editor);
    editor.viewport_mut().pane = previous;
    editor.toolbox_mut().pointer = pointer;
    result
}

pub fn orbit(editor: &Editor) -> Orbit {
    all_orbits(editor)[pane(editor)]
}

pub fn set_orbit(editor: &mut Editor, orbit: Orbit) {
    let mut orbits = all_orbits(editor);
    orbits[pane(editor)] = orbit;
    if orbit.is_usable() {
        keep_orbits(editor, orbits);
    }
}

fn keep_orbits(editor: &mut Editor, orbits: [Orbit; 4]) {
    if let Some(path) = editor.scene_path().cloned() {
        editor.view_mut().orbits.insert(path, orbits);
    }
}

pub(super) fn change_orbit(editor: &mut Editor, change: impl FnOnce(&mut Orbit)) {
    let mut orbit = orbit(editor);
    change(&mut orbit);
    set_orbit(editor, orbit);
}

/// The three further views start out on what the first looks at.
fn switch_views(editor: &mut Editor) {
    keep_orbits(editor, all_orbits(editor)[0].four());
    editor.view_mut().four_views ^= true;
    editor.viewport_mut().pane = 0;
}

/// In points of the viewport, as the pointer is.
pub fn viewpoint(editor: &Editor) -> Viewpoint {
    orbit(editor).viewpoint(editor.viewport().size)
}

/// What the view shows, on a picture of `size` pixels.
pub fn spatial_frame(editor: &Editor, size: Vec2, outline: Color) -> Option<Frame<'_>> {
    let mut frame = frame::frame_from(editor.world()?, orbit(editor).viewpoint(size));
    let spatial = frame.spatial.as_mut()?;
    spatial.shading = editor.view().shading;
    spatial.culling = editor
        .viewport()
        .frozen
        .map(|(orbit, points)| orbit.viewpoint(points * size.y / editor.viewport().size.y));
    spatial.grid = editor
        .view()
        .show_grid
        .then(|| orbit(editor).grid(editor.view().snap_metres));
    spatial.outlined = (&editor.chosen()?.slots, outline);
    // An orthographic view stands far back, where fog would hide everything.
    spatial.environment.fog &= !orbit(editor).flat && editor.view().show_fog;
    Some(frame)
}

/// That of the view, or of the frozen culling.
pub fn sight(editor: &Editor) -> Option<backlot_world::OcclusionCuller<'_>> {
    let world = editor.world()?;
    let (orbit, size) = editor
        .viewport()
        .frozen
        .unwrap_or((orbit(editor), editor.viewport().size));
    Some(world.space().sight(&orbit.viewpoint(size), world.assets()))
}

/// What an entity and all under it cover; just its position if they show nothing.
pub(crate) fn branch_box(editor: &Editor, id: Id) -> Option<Aabb> {
    let world = editor.world()?;
    let scene = world.scene();
    let space = world.space();
    let shown = scene
        .branch(id)
        .flat_map(|entity| space.slots_of(entity.id))
        .filter_map(|slot| space.tight_bounds(slot));
    let drawn = scene
        .branch(id)
        .filter(|entity| entity.has_trait(Traits::DRAWN))
        .filter_map(|entity| frame::drawn_box(world, entity, &viewpoint(editor)));
    let fallback = || {
        Some(
            scene
                .get(id)?
                .get::<Block>()
                .map(Block::extent)
                .unwrap_or_default()
                .transformed(&scene.matrix3d(Some(id))),
        )
    };
    shown
        .chain(drawn)
        .reduce(Aabb::union)
        .or_else(|| Aabb::around(scene.branch(id).filter_map(|entity| world.bone(entity.id)).flatten()))
        .or_else(fallback)
}

pub(super) fn frame_in_space(editor: &mut Editor, selection_only: bool) {
    let selected = if selection_only {
        let boxes = editor.selection().iter().filter_map(|id| branch_box(editor, *id));
        boxes.reduce(Aabb::union)
    } else {
        None
    };
    let size = editor.viewport().size;
    if let Some(bounds) = selected.or_else(|| whole_box(editor)) {
        change_orbit(editor, |orbit| orbit.frame(bounds, size));
    }
}

/// Where a point of the scene is in the view: itself in 2D.
pub fn in_view(editor: &Editor, point: Vec3) -> Option<Vec2> {
    if editor.is_spatial() {
        viewpoint(editor).project(point)
    } else {
        Some(point.truncate())
    }
}

pub(crate) fn cast(editor: &Editor, ray: Ray, wanted: impl Fn(Id) -> bool) -> Option<Touch> {
    editor
        .world()
        .and_then(|world| world.space().cast(ray, world.assets(), wanted))
}

fn add_side<'a>(commands: &'a mut Commands, id: CommandId, label: &'static str, side: Vec3) -> &'a mut Command {
    commands
        .add(id, label)
        .scope(Scope::Spatial)
        .run(move |editor| change_orbit(editor, |orbit| orbit.look_from(side)))
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    add_side(commands, "FrontView", "Front view", Vec3::Z)
        .menu(menus::SIDES, 10)
        .keys(&["1"]);
    add_side(commands, "BackView", "Back view", Vec3::NEG_Z)
        .menu(menus::SIDES, 20)
        .keys(&["Ctrl+1"]);
    add_side(commands, "RightView", "Right view", Vec3::X)
        .menu(menus::SIDES, 30)
        .keys(&["3"]);
    add_side(commands, "LeftView", "Left view", Vec3::NEG_X)
        .menu(menus::SIDES, 40)
        .keys(&["Ctrl+3"]);
    add_side(commands, "TopView", "Top view", Vec3::Y)
        .menu(menus::SIDES, 50)
        .keys(&["7"]);
    add_side(commands, "BottomView", "Bottom view", Vec3::NEG_Y)
        .menu(menus::SIDES, 60)
        .keys(&["Ctrl+7"]);
    commands
        .add("Orthographic", "Orthographic")
        .menu(menus::PROJECTION, 10)
        .keys(&["5"])
        .scope(Scope::Spatial)
        .checked(|editor| editor.is_spatial() && orbit(editor).flat)
        .run(|editor| change_orbit(editor, Orbit::switch_projection));
    commands
        .add("FourViews", "Four views")
        .menu(menus::PROJECTION, 20)
        .keys(&["Ctrl+4"])
        .scope(Scope::Spatial)
        .checked(|editor| editor.view().four_views)
        .run(switch_views);
}
