//! Making a level one for several players.

use crate::editor::command::{Commands, register_commands};
use crate::editor::refusal::Refusal;
use crate::editor::{Editor, menus};
use crate::edits::assets::art_scale;
use crate::edits::entities::clipboard;
use crate::state::play::is_steered;
use backlot_document::components::{Bar, Camera, Camera3d, PlayerSlot, Tint};
use backlot_document::{Color, Entity, Id};
use backlot_sim::components::Health;
use backlot_sim::owner_of;
use glam::Vec3;
use std::sync::Arc;

/// They tell the characters of a 2D game apart.
const TINTS: [[u8; 3]; PlayerSlot::MOST as usize] = [
    [0xff, 0xff, 0xff],
    [0x80, 0xc0, 0xff],
    [0x90, 0xff, 0x90],
    [0xff, 0x90, 0xe0],
    [0xff, 0xf0, 0x60],
    [0xff, 0x70, 0x70],
    [0x70, 0xff, 0xf0],
    [0x90, 0x90, 0x90],
];

/// Gives the next free player copies of all that the last one has. If nothing belongs to a player yet, the selected
/// character, or else the first, becomes player 1's.
fn add_player(editor: &mut Editor) -> Result<(), Refusal> {
    let (Some(world), Some(scene)) = (editor.world(), editor.scene()) else {
        return Err(Refusal::NothingToEdit);
    };
    let slots: Vec<_> = scene
        .entities()
        .filter_map(|entity| entity.get().map(PlayerSlot::player))
        .collect();
    let last = slots.iter().copied().max().unwrap_or(1);
    let Some(next) = (1..=PlayerSlot::MOST).find(|number| *number != last && !slots.contains(number)) else {
        return Err(Refusal::TooManyPlayers);
    };
    let is_model =
        |entity: &&Arc<Entity>| is_steered(entity) && (slots.is_empty() || owner_of(world, entity.id) == Some(last));
    let Some(model) = editor.selected().chain(scene.descendants(None)).find(is_model).cloned() else {
        return Err(Refusal::NeedsCharacter);
    };
    let follows = |entity: &Entity| {
        entity
            .get::<Camera>()
            .and_then(|camera| camera.follow)
            .or(entity.get::<Camera3d>().and_then(|camera| camera.target))
    };
    let is_owned = |entity: &Entity| {
        entity.id == model.id || follows(entity) == Some(model.id) || owner_of(world, entity.id) == Some(last)
    };
    let is_root =
        |entity: &&Arc<Entity>| is_owned(entity) && !scene.lineage(entity.id).skip(1).any(|above| is_owned(above));
    let mut roots: Vec<_> = scene.descendants(None).filter(is_root).cloned().collect();

    // One variable cannot hold the health of both.
    let mut marked = Vec::new();
    if slots.is_empty() {
        let mut first = Entity::clone(&model).with(PlayerSlot::default());
        if let Some(health) = model
            .get::<Health>()
            .filter(|health| !health.variable.is_empty() && !health.variable.ends_with('#'))
        {
            let variable = format!("{}#", health.variable);
            first.set(Health {
                variable: variable.clone(),
                ..health.clone()
            });
            for (entity, bar) in scene
                .entities()
                .filter_map(|entity| Some((entity, entity.get::<Bar>()?)))
            {
                let bar = (bar.variable == health.variable).then(|| Bar {
                    variable: variable.clone(),
                    ..bar.clone()
                });
                marked.extend(bar.map(|bar| Entity::clone(entity).with(bar).with(PlayerSlot::default())));
            }
        }
        marked.push(first);
    }
    let ids: Vec<_> = marked
        .iter()
        .map(|entity| entity.id)
        .filter(|id| roots.iter().all(|root| root.id != *id))
        .collect();
    editor.preview(editor.put(marked));
    let scene = editor.scene().ok_or(Refusal::NothingToEdit)?;
    let now = |id: Id| scene.get(id).cloned();
    roots = roots
        .iter()
        .map(|entity| entity.id)
        .chain(ids)
        .filter_map(now)
        .collect();
    let (copies, new_ids) = clipboard::make_copies(
        editor,
        &clipboard::branches_of(editor, &roots),
        Vec3::X * art_scale::metre(editor) * 1.5,
        clipboard::Home::Beside,
    );
    editor.preview(editor.put(copies));
    editor.preview(editor.changed(new_ids.values(), |entity| {
        if let Some(slot) = entity.get::<PlayerSlot>() {
            entity.set(PlayerSlot {
                number: next.into(),
                spawn_point: None,
                ..slot.clone()
            });
        }
    }));
    let copy = if editor.is_spatial() {
        None
    } else {
        new_ids.get(&model.id)
    };
    editor.preview(editor.changed(copy, |entity| {
        let old = entity.get().cloned().unwrap_or_default();
        let [red, green, blue] = TINTS[usize::from(next) - 1];
        entity.set(Tint {
            color: Color([red, green, blue, 0xff]),
            ..old
        });
    }));
    editor.commit(format!("Add player {next}"));
    editor.select(new_ids.get(&model.id).copied());
    Ok(())
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("AddPlayer", "Add player")
        .menu(menus::GAMEPLAY, 50)
        .keywords("multiplayer network online co-op split screen host join")
        .unless_playing()
        .when(Editor::has_scene)
        .attempt(add_player);
}
