//! The Add menu's lights for 2D scenes.

use super::adding;
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::transaction::EditResult;
use crate::editor::{Editor, menus};
use crate::edits::assets::art_scale;
use crate::edits::placement;
use crate::state::picking::is_backdrop;
use crate::viewport::framing;
use backlot_document::components::{AmbientLight, Light2d, LightShape, Sprite, Traits, Transform};
use backlot_document::{Color, ComponentType, Entity};

fn has_ambient_light(editor: &Editor) -> bool {
    editor.world().is_some_and(|world| world.has_any(AmbientLight::KEY))
}

/// It has no place, so that it is in nobody's way.
fn ambient_light(editor: &Editor) -> Entity {
    Entity::new(editor.fresh_id(), "Ambient light").with(AmbientLight::default())
}

fn add_ambient_light(editor: &Editor) -> EditResult {
    adding::add_entity(editor, ambient_light(editor), Vec::new())
}

/// A selected sprite or character carries the light. A scene's first light brings the dark in which it can be seen.
fn add_light(editor: &Editor, name: &str, light: Light2d) -> EditResult {
    let world = editor.world().ok_or(Refusal::NothingToEdit)?;
    let scene = world.scene();
    let centre = framing::snap_point(editor, framing::eye(editor).centre, false);
    let mut entity = Entity::new(editor.fresh_id(), name)
        .with(Transform::at(centre))
        .with(light);
    art_scale::scale_fields(&mut entity, art_scale::art_scale(editor), None);

    let mut also = Vec::new();
    let is_prefab = scene.properties.root.is_some();
    if !is_prefab && !has_ambient_light(editor) && !world.has_any(Light2d::KEY) {
        let mut ambient = ambient_light(editor);
        let first = scene.children(None).next();
        if let Some(first) = first {
            ambient.order = placement::order_at(scene, placement::Drop::Before(first.id));
        }
        also.push(ambient);
    }
    let can_carry = |selected: &Entity| {
        (selected.has::<Sprite>() || selected.has_trait(Traits::CHARACTER)) && !is_backdrop(selected)
    };
    match editor.sole_selected().filter(|selected| can_carry(selected)) {
        Some(carrier) => adding::add_placed(editor, placement::at_origin_of(scene, &entity, carrier.id), also),
        None => adding::add_from_menu(editor, entity, also),
    }
}

fn torch() -> Light2d {
    Light2d {
        color: Color([0xff, 0xc0, 0x78, 0xff]),
        intensity: 1.3,
        flicker: 0.25,
        ..Light2d::default()
    }
}

fn cone() -> Light2d {
    Light2d {
        kind: LightShape::Cone,
        range: 144.0,
        falloff: 0.6,
        ..Light2d::default()
    }
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    let lights = [
        ("AddLight2d", "Add point light", "Light", Light2d::default()),
        ("AddConeLight", "Add cone light", "Cone light", cone()),
        ("AddTorch", "Add torch", "Torch", torch()),
    ];
    for (position, (id, label, name, light)) in (10..).zip(lights) {
        commands
            .add(id, label)
            .menu(menus::FLAT_LIGHTING, position)
            .keywords("2d lighting lamp lantern flashlight spotlight flame shadows")
            .scope(Scope::Flat)
            .when(Editor::has_scene)
            .edit(move |editor| add_light(editor, name, light.clone()));
    }
    commands
        .add("AddAmbientLight", "Add ambient light")
        .menu(menus::FLAT_LIGHTING, 20)
        .keywords("2d lighting dark darkness night cave")
        .scope(Scope::Flat)
        .when(|editor| editor.has_scene() && !has_ambient_light(editor))
        .edit(add_ambient_light);
}
