//! Changes to the project's settings, and to all of its scenes at once.

use crate::editor::Editor;
use crate::editor::transaction::{EditResult, Transaction};
use backlot_document::{Document, Entity, Patch, SceneProperties, Settings};
use std::sync::Arc;

pub(super) fn change_settings(document: &mut Document, edit: impl FnOnce(&mut Settings)) {
    let mut settings = document.settings().clone();
    edit(&mut settings);
    document.apply(&mut Patch::Settings(Arc::new(settings)));
}

/// One undo step of a change to the settings.
pub(crate) fn edit_settings(editor: &Editor, label: impl Into<String>, edit: impl FnOnce(&mut Settings)) -> EditResult {
    let mut settings = editor.document().settings().clone();
    edit(&mut settings);
    Ok(Transaction::new(label, vec![Patch::Settings(Arc::new(settings))]))
}

pub fn preview_settings(editor: &mut Editor, settings: Settings) {
    editor.preview(vec![Patch::Settings(Arc::new(settings))]);
}

pub fn preview_scene_properties(editor: &mut Editor, properties: SceneProperties) {
    if let Some(scene) = editor.scene_path().cloned() {
        editor.preview(vec![Patch::SceneProperties { scene, properties }]);
    }
}

/// Patches for the entities, in every scene, that `change` changes.
pub(super) fn changed_everywhere(editor: &Editor, change: impl Fn(&mut Entity)) -> Vec<Patch> {
    let entities = editor
        .document()
        .scenes()
        .flat_map(|(path, scene)| scene.entities().map(move |entity| (path, entity)));
    let patch = |(path, old): (_, &Arc<Entity>)| {
        let mut new = Entity::clone(old);
        change(&mut new);
        (new != **old).then(|| Patch::put(path, new))
    };
    entities.filter_map(patch).collect()
}
