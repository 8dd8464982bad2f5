//! Keeping in the document some of what was changed while a game played.

use super::playtest;
use crate::editor::Editor;
use crate::state::tweaks::{Tweak, TweakEffect};
use backlot_document::{AssetPath, Entity};
use std::collections::BTreeMap;

/// Makes the wanted ones in the document, as one undo step for each scene, and drops the rest.
pub fn keep_tweaks(editor: &mut Editor) {
    playtest::stop(editor);
    let mut list = editor
        .playtests_mut()
        .tweaks
        .take()
        .map(|tweaks| tweaks.list)
        .unwrap_or_default();
    list.retain(|tweak| tweak.wanted);
    for tweaks in list.chunk_by(|a, b| a.scene == b.scene) {
        keep_tweaks_of(editor, tweaks[0].scene.clone(), tweaks.to_vec());
    }
}

fn keep_tweaks_of(editor: &mut Editor, path: AssetPath, list: Vec<Tweak>) {
    editor.open_scene(&path);
    let Some(scene) = editor.scene() else {
        return editor.tell(format!("The changes were for {path}, which is gone"));
    };
    if editor.scene_path() != Some(&path) {
        return editor.tell(format!("The changes were for {path}, which is gone"));
    }
    let mut changed = BTreeMap::new();
    let mut gone = Vec::new();
    for Tweak { id, effect, .. } in list {
        let stored = scene.get(id);
        match (effect, stored) {
            (TweakEffect::Add(branch), _) if branch[0].parent.is_none_or(|parent| scene.get(parent).is_some()) => {
                changed.extend(branch.into_iter().map(|entity| (entity.id, entity)));
            }
            (TweakEffect::Remove, Some(entity)) => gone.push(entity.clone()),
            (TweakEffect::Value(change), Some(entity)) => {
                change.apply(changed.entry(id).or_insert_with(|| Entity::clone(entity)));
            }
            (TweakEffect::Tiles(tiles), Some(entity)) => {
                changed.entry(id).or_insert_with(|| Entity::clone(entity)).tiles = tiles
            }
            _ => {}
        }
    }
    editor.preview(editor.put(changed.into_values()));
    editor.apply("Keep changes from playing", editor.removing(&gone));
}
