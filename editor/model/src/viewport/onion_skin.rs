//! The poses before and after the playhead.

use crate::editor::command::{Commands, register_commands};
use crate::editor::{Editor, menus};
use backlot_document::components::Sprite;
use backlot_world::{Item, World, animation, frame};
use glam::{Vec4, vec4};

/// The times that the onion skin shows, each with its tint: red before the playhead, and green after it.
pub(crate) fn onion_times(editor: &Editor) -> Vec<(f32, Vec4)> {
    let Some((_, clip)) = editor.clip() else {
        return Vec::new();
    };
    if !editor.view().onion_skin || !editor.timeline().is_posing() {
        return Vec::new();
    }
    let step = (clip.length / 10.0).min(0.2).max(1.0 / clip.rate.max(1) as f32);
    let ghost = |by: f32| {
        (
            editor.timeline().time + by * step,
            if by < 0.0 {
                vec4(1.0, 0.35, 0.35, 0.5)
            } else {
                vec4(0.35, 1.0, 0.5, 0.5)
            } / Vec4::ONE.with_w(by.abs()),
        )
    };
    [-2.0, 2.0, -1.0, 1.0]
        .map(ghost)
        .into_iter()
        .filter(|(time, _)| (0.0..=clip.length + 1e-3).contains(time))
        .collect()
}

/// The sprites of the onion skin, and over them those of the figure once more.
pub fn onion_skin(editor: &Editor) -> Vec<Item<'_>> {
    let times = onion_times(editor);
    let mut items = Vec::new();
    let (Some(world), Some(rig), Some((clip, _)), false) = (
        editor.world(),
        editor.timeline().rig(),
        editor.clip(),
        times.is_empty() || editor.is_spatial(),
    ) else {
        return items;
    };
    for (time, tint) in times.into_iter().chain([(editor.timeline().time, Vec4::ONE)]) {
        let mut ghost = World::clone(world);
        animation::scrub(&mut ghost, rig, clip, time);
        let shown = ghost
            .scene()
            .branch(rig.root())
            .filter(|entity| !ghost.scene().is_hidden(entity.id));
        let mut sprites: Vec<_> = shown
            .filter_map(|entity| Some((entity, entity.get::<Sprite>()?)))
            .collect();
        sprites.sort_by_key(|(_, sprite)| sprite.depth);
        items.extend(sprites.into_iter().map(|(entity, sprite)| {
            let mut item = frame::sprite_item(world, sprite, ghost.scene().matrix(Some(entity.id)), tint);
            item.facets = frame::facets(&ghost, entity);
            Item::Sprite(item)
        }));
    }
    items
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("OnionSkin", "Onion skin")
        .menu(menus::PLAYBACK, 80)
        .keys(&["O"])
        .unless_playing()
        .checked(|editor| editor.view().onion_skin)
        .run(|editor| editor.view_mut().onion_skin ^= true);
}
