//! What the Inspector changes: components and their fields.

use super::{bodies, furnishing, looks};
use crate::editor::command::{Commands, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, menus};
use crate::edits::assets::{sheets, starters};
use crate::viewport::screen;
use backlot_document::components::{
    Bar, Bone, FollowPath, Path, Poses, Rules, ScreenImage, Sprite, StayAsLeft, Transform3d, Traveller, Widget,
};
use backlot_document::{ComponentType, Entity, Patch};
use serde_json::Value;

/// Shows a new value for a field of every selected entity, made from its old one. A gesture is then open.
pub fn preview_field(editor: &mut Editor, component: &str, field: &str, new: impl Fn(&Value) -> Value) {
    let mut patches = field_patches(editor, component, field, &new);
    if (component, field) == (Sprite::NAME, "image")
        && let Some(poses) = editor
            .selected()
            .filter(|selected| selected.has::<Poses>() || starters::shows_starter(editor, selected))
            .map(|selected| selected.has::<Poses>())
            .max()
        && let Some(sheet) = serde_json::from_value(new(&Value::Null))
            .ok()
            .and_then(|path| sheets::preview_frames_of(editor, &path, poses))
    {
        patches = field_patches(editor, component, field, |_| sheet.as_str().into());
    }
    let is_a_picture = (component, field) == (Sprite::NAME, "image");
    let starters_before = if is_a_picture {
        starters::shown_by_selection(editor)
    } else {
        Default::default()
    };
    editor.preview(patches);
    starters::drop_replaced(editor, starters_before);
}

pub(crate) fn field_patches(
    editor: &Editor,
    component: &str,
    field: &str,
    new: impl Fn(&Value) -> Value,
) -> Vec<Patch> {
    let default = editor
        .document()
        .registry()
        .get(component)
        .and_then(|known| known.form.field(field))
        .map(|field| &field.default);
    editor.changed(editor.selection(), |entity| {
        if let Some(old) = entity.field(component, field).as_ref().or(default) {
            // A value that does not suit the field leaves it as it was.
            let shown = entity.get::<Sprite>().cloned();
            let placed = entity.get::<Widget>().cloned();
            let curve = entity.get::<Path>().cloned();
            entity.set_field(component, field, new(old)).ok();
            if let Some((before, mut path)) = curve.zip(entity.get::<Path>().cloned())
                && before.points.len() != path.points.len()
            {
                path.realign(&before);
                entity.set(path);
            }
            let moved = placed
                .zip(entity.get::<Widget>())
                .filter(|(old, new)| old.anchor != new.anchor);
            if let Some(widget) = moved.map(|(old, new)| screen::reanchored(&old, new)) {
                entity.set(widget);
            }
            // The colour that stood for a picture would now darken it.
            if matches!(component, Bar::NAME | ScreenImage::NAME) && field == "image" && old.is_null() {
                entity.set_field(component, "color", "#ffffff".into()).ok();
            }
            if let Some(old) = shown {
                looks::fit_to_sprite(editor, entity, &old);
            }
            if (component, field) == (FollowPath::NAME, "turn") && *old == false {
                face_along_path(editor, entity);
            }
        }
    })
}

/// Turns a model that begins to turn with its path so that it goes head first, unless it has been turned already.
fn face_along_path(editor: &Editor, entity: &mut Entity) {
    let Some(scene) = editor.scene().filter(|scene| scene.is_spatial()) else {
        return;
    };
    let is_unturned = |entity: &Entity| entity.transform3d().rotation == glam::Vec3::ZERO;
    let wrappers = scene
        .children(Some(entity.id))
        .filter(|child| child.part.is_none() && !child.has::<Bone>());
    let turns = entity.get::<FollowPath>().is_some_and(|follower| follower.turn);
    if turns && is_unturned(entity) && wrappers.into_iter().all(|child| child.transform3d().rotation.y == 0.0) {
        let rotation = bodies::rotation_to_face_forward(editor, scene.branch(entity.id));
        entity.set(Transform3d {
            rotation,
            ..entity.transform3d()
        });
    }
}

fn component_label(editor: &Editor, verb: &str, name: &str) -> String {
    format!(
        "{verb} {}",
        editor
            .document()
            .registry()
            .get(name)
            .map_or(name, |descriptor| &descriptor.label)
    )
}

/// Gives the selected entities a component, and whatever it needs.
pub fn add_component(editor: &Editor, name: &str) -> EditResult {
    let label = component_label(editor, "Add", name);
    Ok(Transaction::new(
        label,
        editor.changed(editor.selection(), |entity| furnishing::furnish(editor, entity, name)),
    ))
}

pub fn remove_component(editor: &Editor, name: &str) -> EditResult {
    let label = component_label(editor, "Remove", name);
    Ok(Transaction::new(
        label,
        editor.changed(editor.selection(), |entity| {
            entity.remove(name);
            if name == backlot_document::components::TileLayer::NAME {
                entity.tiles = Default::default();
            }
        }),
    ))
}

pub fn reset_component(editor: &Editor, name: &str) -> EditResult {
    let Some(descriptor) = editor.document().registry().get(name) else {
        return Err(Refusal::NothingToEdit);
    };
    let label = format!("Reset {}", descriptor.label);
    Ok(Transaction::new(
        label,
        editor.changed(editor.selection(), |entity| entity.insert(descriptor.default.clone())),
    ))
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("AddRules", "Add rules to the selection")
        .menu(menus::GAMEPLAY, 90)
        .keywords("logic event trigger when if do behaviour")
        .when(Editor::has_selection)
        .edit(|editor| add_component(editor, Rules::NAME));
    commands
        .add("StayAsLeft", "Keep the selection as it is left")
        .menu(menus::MEMORY, 10)
        .keywords("memory remember persist persistent save chest room")
        .when(Editor::has_selection)
        .edit(|editor| add_component(editor, StayAsLeft::NAME));
    commands
        .add("MakeTraveller", "Take the selection along to other scenes")
        .menu(menus::MEMORY, 20)
        .keywords("memory travel traveller global persist companion don't destroy on load")
        .when(Editor::has_selection)
        .edit(|editor| add_component(editor, Traveller::NAME));
}
