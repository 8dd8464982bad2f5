//! Makes the project follow a new name, in the same undo step as the rename.
//!
//! An asset, a component or an input action is renamed by a command of its own. Entities, states, ranges and the fields
//! of scripts get new names from many tools and panels, so those are found when a gesture ends, among what it changed.

mod following;
mod track_names;

use super::Editor;
use backlot_document::VariableScope;
use backlot_document::components::{Declaration, Mind};
use backlot_document::{
    Animation, Asset, AssetKind, AssetPath, Document, Entity, FieldKind, Machine, Patch, Rename, Renamed, Settings,
};
use following::{Found, NewName};
use std::sync::Arc;

/// A new component listens to the standard actions, and a pasted one to those of when it was copied. Either may have
/// other names by now.
pub(super) fn follow_action_renames(editor: &Editor, entity: &mut Entity) {
    let settings = editor.document().settings();
    if settings.renames.iter().any(|past| past.rename.of == Renamed::Action) {
        let present = |name: &str| Some(settings.present_action(name).into());
        entity.redirect(editor.document().registry(), |kind| *kind == FieldKind::Action, present);
    }
}

/// Makes one undo step of a rename. `define` gives the thing its new name, and all that refers to it follows.
pub(crate) fn rename_everywhere(
    editor: &mut Editor,
    label: String,
    rename: Rename,
    define: impl FnOnce(&mut Document),
) {
    preview_rename(editor, rename, define);
    editor.record(label);
}

/// The same as a part of a gesture, which `Editor::record` ends.
pub(crate) fn preview_rename(editor: &mut Editor, rename: Rename, define: impl FnOnce(&mut Document)) {
    let before = editor.document().clone();
    let mut after = before.clone();
    define(&mut after);
    after.follow(&rename, &before);
    let old_name = match AssetPath::try_from(rename.from.clone())
        .ok()
        .and_then(|path| before.locate(&path))
    {
        Some((path, asset)) if rename.of == Renamed::Asset => asset.name(path).to_owned(),
        _ => rename.from.clone(),
    };
    after.remember(editor.item_ids.get_mut().fresh(), rename);
    tell_of_scripts(editor, &after, &[&old_name]);
    editor.preview(before.patches_to(&after));
}

/// Says which scripts a rename has rewritten, and where they still have an old name.
fn tell_of_scripts(editor: &mut Editor, after: &Document, old_names: &[&str]) {
    let mut rewritten = Vec::new();
    let mut left = Vec::new();
    for (path, script) in after
        .paths(AssetKind::Script)
        .filter_map(|path| Some((path, after.blob(path)?)))
    {
        if editor.document().blob(path).is_some_and(|old| old != script) {
            rewritten.push(path.as_str());
        }
        for name in old_names {
            let lines: Vec<String> = script.lines_naming(name).iter().map(ToString::to_string).collect();
            if !lines.is_empty() {
                left.push(format!("{path} still has \"{name}\" in line {}", lines.join(", ")));
            }
        }
    }
    let mut sentences = Vec::new();
    if !left.is_empty() {
        sentences.push(format!(
            "{}; change it there if it means the same thing",
            left.join("; ")
        ));
    }
    if !rewritten.is_empty() {
        sentences.push(format!(
            "Renamed \"{}\" in {} too",
            old_names.join("\", \""),
            rewritten.join(", ")
        ));
    }
    if !sentences.is_empty() {
        editor.notice = Some(sentences.join(". "));
    }
}

fn new_names(editor: &Editor) -> Vec<Found> {
    let document = editor.document();
    let mut found = Vec::new();
    for old in editor.history.replaced() {
        match old {
            Patch::Entity {
                scene,
                entity: Some(old),
                ..
            } => following::renamed_in_entity(document, scene, old, &mut found),
            Patch::Asset { path, asset } => match (asset, document.asset(path)) {
                (Some(Asset::Clip(old)), Some(Asset::Clip(new))) => {
                    following::renamed_in_clip(path, old, new, &mut found)
                }
                (Some(Asset::Machine(old)), Some(Asset::Machine(new))) if new.mind => {
                    following::renamed_in_mind(path, old, new, &mut found);
                }
                (None, Some(Asset::Machine(new))) if new.mind => {
                    if let Some(mind) = editor.sole_selected().and_then(|entity| entity.get::<Mind>()) {
                        following::renamed_in_mind(path, &Machine::of_mind(mind.kind), new, &mut found);
                    }
                }
                (Some(Asset::TileSet(old)), Some(Asset::TileSet(new))) => {
                    following::renamed_in_tile_set(document, old, new, &mut found);
                }
                (Some(Asset::Blob(old)), Some(Asset::Blob(new))) if new.kind().is_code() => {
                    following::renamed_in_code(path, old, new, &mut found);
                }
                _ => {}
            },
            Patch::SceneProperties { scene, properties } => {
                if let Some(new) = document.scene(scene) {
                    let new = &new.properties.variables;
                    following::renamed_variables(VariableScope::Scene, &properties.variables, new, &mut found);
                }
            }
            Patch::Settings(old) => {
                let new = &document.settings().variables;
                following::renamed_variables(VariableScope::Game, &old.variables, new, &mut found);
                let profiles = following::renamed_items(&old.profiles, &document.settings().profiles, |profile| {
                    &mut profile.name
                });
                found.extend(profiles.into_iter().map(|(from, to)| Found {
                    of: NewName::Profile,
                    from,
                    to,
                }));
            }
            _ => {}
        }
    }
    found
}

/// Adds to the open gesture all that must follow the names which it has changed.
pub(super) fn follow_new_names(editor: &mut Editor) {
    let all = new_names(editor);
    if all.is_empty() {
        return;
    }
    let before = editor.document().clone();
    let mut after = before.clone();
    for found in &all {
        let rename = |of: Renamed| Rename::new(of, &found.from, &found.to);
        match &found.of {
            NewName::Entity { scene, id } => {
                track_names::keep_bound(&mut after, scene, *id, &found.from);
                following::follow_entity_name(&mut after, scene, *id, found);
            }
            NewName::State { machine } => following::follow_state(&mut after, machine, found),
            NewName::Range { clip } => following::follow_range(&mut after, clip, found),
            NewName::Tile => following::follow_tile_name(&mut after, found),
            NewName::Event => {
                let mut clips = before.paths(AssetKind::Clip).filter_map(|path| before.clip(path));
                let sends_it = |clip: &Arc<Animation>| {
                    clip.end_event == found.from || clip.events.iter().any(|event| event.name == found.from)
                };
                if !clips.any(sends_it) {
                    after.follow(&rename(Renamed::Variable), &before);
                    after.remember(editor.item_ids.get_mut().fresh(), rename(Renamed::Variable));
                }
            }
            NewName::Variable { scope, id } => {
                let unfollowed = after.clone();
                after.follow_variable(&rename(Renamed::Variable), *scope, *id);
                let gets_its_first_name = found.from == Declaration::default().name && after == unfollowed;
                // Saved games know a variable only by its name.
                if !gets_its_first_name && !after.names(&FieldKind::Variable).contains(&found.from) {
                    after.remember(editor.item_ids.get_mut().fresh(), rename(Renamed::Variable));
                }
            }
            NewName::ScriptField { script } => {
                following::follow_script_field(&mut after, script, found);
                let rename = rename(Renamed::Field {
                    component: script.to_string(),
                });
                after.follow(&rename, &before);
                after.remember(editor.item_ids.get_mut().fresh(), rename);
            }
            NewName::Profile if after.settings().made_for == found.from => {
                let settings = Settings {
                    made_for: found.to.clone(),
                    ..after.settings().clone()
                };
                after.apply(&mut Patch::Settings(Arc::new(settings)));
            }
            NewName::Profile => {}
        }
    }
    let old_names: Vec<&str> = all.iter().map(|found| found.from.as_str()).collect();
    tell_of_scripts(editor, &after, &old_names);
    editor.preview(before.patches_to(&after));
}
