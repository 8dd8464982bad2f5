//! Moving entities by menu and key: nudging, aligning, dropping to the floor and moving to the view.

use crate::editor::command::{Command, CommandId, Commands, Scope, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, menus};
use crate::edits::placement::{self, shifted};
use crate::edits::tiles::marked;
use crate::state::stage::Stage;
use crate::viewport::{framing, space};
use backlot_document::components::{Camera, Joint, Transform3d, Widget};
use backlot_document::{Aabb, Bounds, Entity, Id, Ray};
use glam::{Vec2, Vec3, vec3};
use std::sync::Arc;

/// Axis 0 is x and 1 is y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Alignment {
    /// Lines up the point `share` of the way across each entity.
    Line { axis: usize, share: f32 },
    /// Spaces the centres evenly between the outermost two.
    Spread { axis: usize },
}

/// The selected entities that a move applies to.
pub(super) fn movable_entities(editor: &Editor) -> Vec<Arc<Entity>> {
    let mut roots = if editor.is_spatial() {
        editor.selected_tops()
    } else {
        editor.selected_roots()
    };
    roots.retain(|entity| editor.scene().is_some_and(|scene| !scene.locks(entity)));
    roots
}

/// The same with the joints that hold them, which a drag takes along.
pub(crate) fn dragged_entities(editor: &Editor) -> Vec<Arc<Entity>> {
    let holds = |joint: &&Entity| {
        let body = joint.get::<Joint>().and_then(|settings| settings.body);
        !editor.is_playing()
            && !joint.locked
            && !editor.is_carried(joint.id)
            && body.is_some_and(|body| editor.is_carried(body))
    };
    movable_entities(editor)
        .into_iter()
        .chain(
            entities_with::<Joint>(editor)
                .into_iter()
                .filter(holds)
                .map(|joint| Arc::new(joint.clone())),
        )
        .collect()
}

/// The entities with a component that shows nothing, such as a joint: in 2D, those in or near the view.
pub(crate) fn entities_with<T: backlot_document::ComponentType>(editor: &Editor) -> Vec<&Entity> {
    let Some(Stage { world, index, .. }) = editor.stage() else {
        return Vec::new();
    };
    let marked = world
        .space()
        .marks()
        .filter_map(|(id, _)| world.scene().get(id))
        .map(|entity| &**entity);
    let near = (!editor.is_spatial()).then(|| index.near(world, framing::visible_area(editor).grown(256.0)));
    marked
        .chain(near.into_iter().flatten())
        .filter(|entity| entity.has::<T>())
        .collect()
}

/// Moves what is selected: by a step of the grid if it is to go `far`, and otherwise by the least amount.
fn nudge(editor: &mut Editor, way: Vec2, far: bool) {
    if editor.viewport().laying_out {
        editor.submit(nudge_boxes(editor, way * if far { 8.0 } else { 1.0 }));
    } else if editor.is_spatial() {
        editor.submit(nudge_in_space(editor, way, far));
    } else if marked::edits_marked_tiles(editor) {
        marked::nudge_tiles(editor, way.as_ivec2());
    } else if let Some(scene) = editor.scene() {
        let by = way * if far { editor.view().grid_size as f32 } else { 1.0 };
        let patches = editor.put(
            dragged_entities(editor)
                .iter()
                .map(|entity| placement::moved(scene, entity, by)),
        );
        editor.apply(editor.label("Nudge"), patches);
    }
}

fn add_alignment<'a>(
    commands: &'a mut Commands,
    id: CommandId,
    label: &'static str,
    alignment: Alignment,
) -> &'a mut Command {
    let least = if matches!(alignment, Alignment::Spread { .. }) {
        3
    } else {
        2
    };
    commands
        .add(id, label)
        .scope(Scope::Flat)
        .when(move |editor| editor.selection().len() >= least)
        .edit(move |editor| align(editor, alignment))
}

fn align(editor: &Editor, alignment: Alignment) -> EditResult {
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    let with_bounds = |entity: Arc<Entity>| Some((framing::branch_bounds(editor, entity.id)?, entity));
    let mut items: Vec<_> = movable_entities(editor).into_iter().filter_map(with_bounds).collect();
    let Some(all) = items.iter().map(|(bounds, _)| *bounds).reduce(Bounds::union) else {
        return Err(Refusal::NothingToEdit);
    };
    let (axis, share) = match alignment {
        Alignment::Line { axis, share } => (axis, share),
        Alignment::Spread { axis } => (axis, 0.5),
    };
    let point = |bounds: Bounds| bounds.min.lerp(bounds.max, share)[axis];
    items.sort_by(|a, b| point(a.0).total_cmp(&point(b.0)));
    let first = point(items[0].0);
    let last = point(items[items.len() - 1].0);
    let placed = items.iter().enumerate().map(|(index, (bounds, entity))| {
        let target = match alignment {
            Alignment::Line { .. } => point(all),
            Alignment::Spread { .. } => first + (last - first) * index as f32 / (items.len() - 1).max(1) as f32,
        };
        placement::moved(scene, entity, Vec2::AXES[axis] * (target - point(*bounds)))
    });
    Ok(Transaction::new(editor.label("Align"), editor.put(placed)))
}

/// Lowers each selected entity onto what is under it, or onto the ground's plane.
fn drop_to_floor(editor: &Editor) -> EditResult {
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    let dropped = |entity: &Arc<Entity>| {
        let bounds: Aabb = space::branch_box(editor, entity.id)?;
        // From its middle, so that something half sunk comes up.
        let feet = [
            Vec2::ZERO,
            Vec2::ONE,
            Vec2::NEG_ONE,
            Vec2::new(1.0, -1.0),
            Vec2::new(-1.0, 1.0),
        ];
        let rays = feet.map(|foot| Ray {
            origin: bounds.centre() + vec3(foot.x, 0.0, foot.y) * bounds.size() * 0.35,
            direction: Vec3::NEG_Y,
        });
        let floor = rays
            .into_iter()
            .filter_map(|ray| space::cast(editor, ray, |id| !editor.is_carried(id)))
            .map(|touch| touch.point.y);
        Some(shifted(
            scene,
            entity,
            Vec3::Y * (floor.reduce(f32::max).unwrap_or(0.0) - bounds.min.y),
        ))
    };
    let label = editor.label("Drop");
    Ok(Transaction::new(
        label,
        editor.put(movable_entities(editor).iter().filter_map(dropped)),
    ))
}

/// Gives the selection the place of the view's own camera. A 2D camera takes its zoom too.
fn move_to_view(editor: &Editor) -> EditResult {
    if let Some(scene) = editor.scene().filter(|scene| !scene.is_spatial()) {
        let seen = framing::visible_area(editor);
        let window = editor.document().settings().window().as_vec2();
        let height = (window.y * (seen.size() / window).min_element())
            .round()
            .clamp(8.0, 1e5);
        let moved = |entity: &Arc<Entity>| {
            let by = seen.centre().round() - scene.matrix(Some(entity.id)).translation;
            let mut moved = shifted(scene, entity, by.extend(0.0));
            if let Some(camera) = entity.get::<Camera>() {
                moved.set(Camera {
                    height,
                    ..camera.clone()
                });
            }
            moved
        };
        return Ok(Transaction::new(
            editor.label("Move"),
            editor.put(movable_entities(editor).iter().map(moved)),
        ));
    }
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    let view = space::orbit(editor).in_perspective().viewpoint(editor.viewport().size);
    let moved = |entity: &Arc<Entity>| {
        let local = Transform3d::of(
            scene.matrix3d(entity.parent).inverse() * Transform3d::at(view.position).turned(view.turn).matrix(),
        );
        local.matrix().is_finite().then(|| {
            Entity::clone(entity).with(
                Transform3d {
                    scale: entity.transform3d().scale,
                    ..local
                }
                .rounded(),
            )
        })
    };
    Ok(Transaction::new(
        editor.label("Move"),
        editor.put(movable_entities(editor).iter().filter_map(moved)),
    ))
}

/// Moves the selection along the ground's axes that lie most nearly right and down on the screen.
fn nudge_in_space(editor: &Editor, way: Vec2, far: bool) -> EditResult {
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    let orbit = space::orbit(editor);
    let level = glam::Quat::from_rotation_y(((orbit.yaw / 90.0).round() * 90.0).to_radians());
    let direction = if orbit.axis().is_some_and(|axis| axis != 1) {
        vec3(way.x, -way.y, 0.0)
    } else {
        vec3(way.x, 0.0, way.y)
    };
    let by = (level * direction).round() * if far { editor.view().snap_metres } else { 0.01 };
    let label = editor.label("Nudge");
    Ok(Transaction::new(
        label,
        editor.put(dragged_entities(editor).iter().map(|entity| shifted(scene, entity, by))),
    ))
}

fn nudge_boxes(editor: &Editor, by: Vec2) -> EditResult {
    let patches = editor.changed(editor.selection(), |entity| {
        if let Some(widget) = entity.get::<Widget>().cloned() {
            entity.set(Widget {
                offset: widget.offset + by,
                ..widget
            });
        }
    });
    Ok(Transaction::new(editor.label("Nudge"), patches))
}

/// Shows boxes where they are being dragged to, each with the box that it lies in. A gesture is then open.
pub fn preview_boxes(editor: &mut Editor, boxes: &[(Id, Bounds, Bounds)]) {
    let placed = |(id, wanted, parent): &(Id, Bounds, Bounds)| {
        let entity = editor.scene()?.get(*id)?;
        if editor.scene()?.is_locked(*id) {
            return None;
        }
        let old = entity.get::<Widget>()?;
        let mut new = old.covering(*wanted, *parent);
        if is_laid_out(editor, entity) {
            new.offset = old.offset;
        }
        Some(Entity::clone(entity).with(new))
    };
    editor.preview(editor.put(boxes.iter().filter_map(placed).collect::<Vec<_>>()));
}

fn is_laid_out(editor: &Editor, entity: &Entity) -> bool {
    let parent = entity.parent.and_then(|parent| editor.scene()?.get(parent));
    parent.is_some_and(|parent| parent.has::<backlot_document::components::Container>())
}

/// Gives a box in a container the place of a sibling, which moves towards where it was. A gesture is then open.
pub fn preview_place_of(editor: &mut Editor, id: Id, sibling: Id) {
    editor.cancel();
    let moved = || {
        let scene = editor.scene().filter(|scene| id != sibling && !scene.is_locked(id))?;
        let mut entity = Entity::clone(scene.get(id)?);
        let siblings: Vec<_> = scene.children(entity.parent).collect();
        let index = siblings.iter().position(|other| other.id == sibling)?;
        let gap = index + usize::from(siblings[index].order > entity.order);
        let [before, after] = [gap.checked_sub(1), Some(gap)].map(|index| Some(&siblings.get(index?)?.order));
        entity.order = backlot_document::Order::between(before, after, 1).pop()?;
        Some(entity)
    };
    editor.preview(editor.put(moved()));
}

fn register_placing(commands: &mut Commands) {
    commands
        .add("DropToFloor", "Drop to the floor")
        .menu(menus::PLACING, 10)
        .keys(&["PageDown"])
        .scope(Scope::Spatial)
        .when(Editor::has_selection)
        .edit(drop_to_floor);
    commands
        .add("MoveToView", "Align to the view")
        .menu(menus::PLACING, 30)
        .when(Editor::has_selection)
        .edit(move_to_view);
    add_alignment(
        commands,
        "AlignLeft",
        "Align left edges",
        Alignment::Line { axis: 0, share: 0.0 },
    )
    .menu(menus::ALIGN, 10);
    add_alignment(
        commands,
        "AlignCentres",
        "Align centres",
        Alignment::Line { axis: 0, share: 0.5 },
    )
    .menu(menus::ALIGN, 20);
    add_alignment(
        commands,
        "AlignRight",
        "Align right edges",
        Alignment::Line { axis: 0, share: 1.0 },
    )
    .menu(menus::ALIGN, 30);
    add_alignment(
        commands,
        "AlignTop",
        "Align top edges",
        Alignment::Line { axis: 1, share: 0.0 },
    )
    .menu(menus::ALIGN, 40);
    add_alignment(
        commands,
        "AlignMiddles",
        "Align middles",
        Alignment::Line { axis: 1, share: 0.5 },
    )
    .menu(menus::ALIGN, 50);
    add_alignment(
        commands,
        "AlignBottom",
        "Align bottom edges",
        Alignment::Line { axis: 1, share: 1.0 },
    )
    .menu(menus::ALIGN, 60);
    add_alignment(
        commands,
        "SpreadAcross",
        "Spread evenly across",
        Alignment::Spread { axis: 0 },
    )
    .menu(menus::ALIGN, 70);
    add_alignment(
        commands,
        "SpreadDown",
        "Spread evenly down",
        Alignment::Spread { axis: 1 },
    )
    .menu(menus::ALIGN, 80);
}

fn register_nudging(commands: &mut Commands) {
    commands
        .add("NudgeLeft", "Nudge left")
        .menu(menus::NUDGE, 10)
        .keys(&["Left"])
        .when(Editor::has_selection)
        .run(|editor| nudge(editor, Vec2::NEG_X, false));
    commands
        .add("NudgeRight", "Nudge right")
        .menu(menus::NUDGE, 20)
        .keys(&["Right"])
        .when(Editor::has_selection)
        .run(|editor| nudge(editor, Vec2::X, false));
    commands
        .add("NudgeUp", "Nudge up")
        .menu(menus::NUDGE, 30)
        .keys(&["Up"])
        .when(Editor::has_selection)
        .run(|editor| nudge(editor, Vec2::NEG_Y, false));
    commands
        .add("NudgeDown", "Nudge down")
        .menu(menus::NUDGE, 40)
        .keys(&["Down"])
        .when(Editor::has_selection)
        .run(|editor| nudge(editor, Vec2::Y, false));
    commands
        .add("StepLeft", "Nudge left by the grid")
        .menu(menus::NUDGE, 50)
        .keys(&["Shift+Left"])
        .when(Editor::has_selection)
        .run(|editor| nudge(editor, Vec2::NEG_X, true));
    commands
        .add("StepRight", "Nudge right by the grid")
        .menu(menus::NUDGE, 60)
        .keys(&["Shift+Right"])
        .when(Editor::has_selection)
        .run(|editor| nudge(editor, Vec2::X, true));
    commands
        .add("StepUp", "Nudge up by the grid")
        .menu(menus::NUDGE, 70)
        .keys(&["Shift+Up"])
        .when(Editor::has_selection)
        .run(|editor| nudge(editor, Vec2::NEG_Y, true));
    commands
        .add("StepDown", "Nudge down by the grid")
        .menu(menus::NUDGE, 80)
        .keys(&["Shift+Down"])
        .when(Editor::has_selection)
        .run(|editor| nudge(editor, Vec2::Y, true));
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    register_placing(commands);
    register_nudging(commands);
}
