//! What every new entity goes through on its way into the scene.

use super::preset::ScreenPart;
use super::screen_parts;
use crate::editor::Editor;
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::edits::assets::{art_scale, starters};
use crate::edits::components::furnishing;
use crate::edits::placement::{self, Drop, shifted};
use crate::state::picking::is_backdrop;
use crate::state::play;
use crate::state::tools::toolbox::Pointer;
use crate::viewport::framing;
use backlot_document::components::{Collider3d, Sprite, TileLayer, Traits, Transform, Widget};
use backlot_document::{AssetPath, Entity, Form};
use backlot_sim::components::{Health, Switch};
use backlot_world::sprite_rect;
use glam::{Vec2, Vec3, vec2};

pub(super) fn goal() -> Switch {
    Switch {
        variable: "won".into(),
        ..Switch::default()
    }
}

/// A new entity, moved to the right by about a metre at a time until no other stands at its spot. Layers, backdrops
/// and cameras neither give way nor are in the way.
pub(super) fn stepped_aside(editor: &Editor, entity: Entity) -> Entity {
    let stands = |entity: &Entity| {
        entity.has_trait(Traits::TRANSFORM) && !(is_backdrop(entity) || entity.has_trait(Traits::CAMERA))
    };
    let Some(scene) = editor.scene() else {
        return entity;
    };
    if !stands(&entity) {
        return entity;
    }
    let others = scene.entities().filter(|other| stands(other));
    let taken: Vec<_> = others
        .map(|other| Vec3::from(scene.place(Some(other.id)).translation))
        .collect();
    let grid = if scene.is_spatial() {
        editor.view().snap_metres.max(0.001)
    } else {
        editor.view().grid_size.max(1) as f32
    };
    let metre = art_scale::metre(editor);
    let start = Vec3::from(scene.own_place(&entity).translation);
    let step = Vec3::X * (metre / grid).ceil() * grid;
    // In 3D a goal that is only a metre from the player touches it.
    let room = metre
        * if !scene.is_spatial() {
            0.6
        } else if entity.has::<Collider3d>() {
            1.6
        } else {
            0.1
        };
    let is_free = |by: &Vec3| taken.iter().all(|other| other.distance(start + *by) > room);
    let by = (0..=4 * taken.len()).map(|steps| step * steps as f32).find(is_free);
    shifted(scene, &entity, by.unwrap_or_default())
}

/// The first goal or target of a scene brings the screen that tells the player of a win.
fn win_message(editor: &Editor, entity: &Entity) -> Option<Vec<Entity>> {
    let variable = entity
        .get::<Switch>()
        .map(|switch| &switch.variable)
        .or(entity.get::<Health>().map(|health| &health.when_all))
        .filter(|name| *name == "won")?;
    let announces = |other: &std::sync::Arc<Entity>| {
        other
            .get::<Widget>()
            .is_some_and(|widget| widget.shown_when == *variable)
    };
    editor.scene().filter(|scene| !scene.entities().any(announces))?;
    let mut screen = screen_parts::screen_part(editor, ScreenPart::WinScreen, variable);
    screen[0].parent = Some(entity.id);
    Some(screen)
}

/// Puts a new entity into the scene under a free name, and selects it. Those in `also` are added or changed with it.
pub(crate) fn add_entity(editor: &Editor, entity: Entity, also: Vec<Entity>) -> EditResult {
    add_placed(editor, placement::under_default_parent(editor, entity), also)
}

/// The same for an entity from the Add menu, which goes under a selected part of an instance, or else to a free spot. A
/// character, a layer or a backdrop is nothing to be carried.
pub(super) fn add_from_menu(editor: &Editor, entity: Entity, also: Vec<Entity>) -> EditResult {
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    let can_be_carried = entity.has_trait(Traits::TRANSFORM) && !is_backdrop(&entity) && !play::is_steered(&entity);
    match placement::selected_part(editor) {
        Some(part) if can_be_carried => add_placed(editor, placement::at_origin_of(scene, &entity, part), also),
        _ => add_entity(editor, stepped_aside(editor, entity), also),
    }
}

pub(super) fn add_placed(editor: &Editor, mut entity: Entity, mut also: Vec<Entity>) -> EditResult {
    if let Some(screen) = win_message(editor, &entity)
        && entity.prefab.is_none()
    {
        also.extend(screen);
    }
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    furnishing::give_health_if_needed(editor, &mut entity);
    starters::fit_starter(editor, &mut entity);
    // A new layer goes in front of the other layers, and so behind the objects.
    if entity.has::<TileLayer>()
        && let Some(last) = scene
            .children(placement::default_parent(editor))
            .rfind(|other| other.has::<TileLayer>())
    {
        entity.order = placement::order_at(scene, Drop::After(last.id));
    }
    entity.name = editor.free_entity_name(&entity.name);
    let id = entity.id;
    let label = format!("Add {}", entity.name);
    Ok(Transaction::new(label, editor.put([entity].into_iter().chain(also))).selecting([id]))
}

/// The sprite that dropping a frame of an image at the pointer would make, and its position.
pub fn sprite_to_place(editor: &Editor, image: &AssetPath, frame: u32, pointer: Pointer) -> (Sprite, Vec2) {
    let sprite = Sprite {
        image: Some(image.clone()),
        frame,
        ..Sprite::default()
    };
    let rect = sprite_rect(&sprite, editor.document());
    let foot = vec2(rect.min.x, rect.max.y);
    (
        sprite,
        framing::snap_point(editor, pointer.at + foot, pointer.ctrl) - foot,
    )
}

pub fn place_sprite(editor: &Editor, image: &AssetPath, frame: u32, pointer: Pointer) -> EditResult {
    let id = editor.fresh_id();
    let (sprite, position) = sprite_to_place(editor, image, frame, pointer);
    add_entity(
        editor,
        Entity::new(id, Form::label(image.stem()))
            .with(Transform::at(position))
            .with(sprite),
        Vec::new(),
    )
}
