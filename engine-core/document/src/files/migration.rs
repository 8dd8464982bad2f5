//! What reading a project of format 1 changes, besides the ids that `identity.rs` derives.

use crate::assets::{Asset, Blob, Model};
use crate::base::{AssetKind, AssetPath, Id, names};
use crate::components::Rules;
use crate::project::{Document, Settings};
use crate::scene::Entity;
use std::sync::Arc;

/// Saved games of format 1 know a Once rule by its index, so each such rule remembers that. And a rule of that format tests
/// its conditions after the earlier ones have acted, which may be those of any entity.
pub(super) fn upgrade_rules(entity: &mut Entity) {
    let overrides_rules = entity
        .prefab
        .iter()
        .flat_map(|instance| &instance.overrides)
        .any(|change| change.component == "Rules");
    if !entity.has::<Rules>() && !overrides_rules {
        return;
    }
    entity.change_rules(|rules| {
        for (index, rule) in (0..).zip(&mut rules.rules) {
            if rule.once && rule.id.is_none() {
                rule.first_index = Some(index);
            }
            rule.in_turn |= rule.id.is_none() && !rule.only_if.is_empty();
        }
    });
}

/// Format 1 read a text that is not UTF-8 as Windows-1252. Returns the asset with that reading as UTF-8, if it is one.
pub(super) fn as_utf8(path: &AssetPath, asset: &Asset) -> Option<Asset> {
    let converted = |bytes: &[u8]| {
        let (_, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if !is_malformed {
            return None;
        }
        let (text, _, _) = encoding_rs::WINDOWS_1252.decode(bytes);
        Some(text.into_owned().into_bytes())
    };
    match asset {
        Asset::Blob(blob) if blob.kind().is_text() => {
            Some(Asset::Blob(Blob::new(blob.kind(), converted(blob.bytes())?)))
        }
        // A model that needs no reading is one that a pack holds.
        Asset::Model(model) if path.ending() == ".obj" && model.content().is_err() => Some(Asset::Model(Model::new(
            converted(model.bytes())?,
            model.settings().clone(),
        ))),
        _ => None,
    }
}

/// Gives a project its id, and notes where its players' games have been saved so far.
///
/// Clones must arrive at the same id, and two games of one name at different ones. The first entity of the start scene
/// tells them apart, since its id is random and seldom changes.
pub(super) fn identify_project(document: &mut Document) {
    let start = document.find_scene(None).ok().and_then(|path| document.scene(path));
    let first = start.and_then(|scene| scene.child_ids(None).next());
    let name = &document.settings().name;
    let id = first.map_or_else(|| Id::of(name), |first| first.named(name));
    let former_saves = saves_folder(name);
    document.settings = Arc::new(Settings {
        id: Some(id),
        former_saves,
        ..document.settings().clone()
    });
}

/// Format 1 exported all assets of a game that has a script, which may put their names together as it runs.
pub(super) fn keep_whole_export(document: &mut Document) {
    if document.paths(AssetKind::Script).next().is_none() {
        return;
    }
    let needed = crate::search::needed_assets(document);
    let runs_a_script = document.paths(AssetKind::Script).any(|script| needed.contains(script));
    Arc::make_mut(&mut document.settings).export_all = runs_a_script;
}

/// As format 1 made it of a game's name.
fn saves_folder(name: &str) -> String {
    let words: Vec<&str> = name
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    names::usable_stem(words.join("-").to_lowercase().chars().take(48).collect())
}
