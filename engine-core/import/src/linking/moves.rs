//! Follows the assets that another program has moved within the project's folder.

use super::baseline::hash_of;
use super::merging::put;
use backlot_document::{
    Asset, AssetPath, Document, Id, ImageSettings, ModelSettings, Rename, Renamed, parse_json, read_file,
};
use std::collections::BTreeMap;
use std::path::Path;

/// What an asset is known by, wherever it is.
fn signature(path: &AssetPath, asset: &Asset) -> Option<Id> {
    match asset {
        Asset::Link(_) => None,
        Asset::Scene(scene) => Some(scene.id()),
        Asset::Image(image) if image.settings().transparent.is_none() => Some(Id::of_bytes(&image.key().to_le_bytes())),
        Asset::Blob(blob) => Some(Id::of_bytes(&blob.key().to_le_bytes())),
        Asset::Image(_) | Asset::Model(_) => hash_of(asset),
        _ => Some(Id::of(path.ending()).named(asset.name(path))),
    }
}

pub(super) fn signatures(document: &Document) -> BTreeMap<AssetPath, Id> {
    document
        .assets()
        .filter_map(|(path, asset)| Some((path.clone(), signature(path, asset)?)))
        .collect()
}

/// Has all uses follow each asset that is gone from where it was `known`, and has turned up elsewhere. Returns those moves.
pub(super) fn follow_moves(document: &mut Document, known: &mut BTreeMap<AssetPath, Id>, root: &Path) -> Vec<Rename> {
    let present = signatures(document);
    let last = std::mem::replace(known, present.clone());
    let gone: Vec<_> = last.iter().filter(|(path, _)| !present.contains_key(*path)).collect();
    if gone.is_empty() {
        return Vec::new();
    }
    let missing = document.missing();
    let mut arrived: Vec<_> = present.iter().filter(|(path, _)| !last.contains_key(*path)).collect();
    let mut moves = Vec::new();
    for (old, signature) in gone {
        let is_needed = missing.contains(old) || document.link_of(old).is_some();
        let twins = (0..arrived.len()).filter(|index| arrived[*index].1 == signature);
        let Some(index) = twins.min_by_key(|index| arrived[*index].0.file_name() != old.file_name()) else {
            if is_needed {
                // Some programs delete first, and write later.
                known.insert(old.clone(), *signature);
            }
            continue;
        };
        let (new, _) = arrived.remove(index);
        let has_settings = bring_settings(document, root, old, new);
        if is_needed || has_settings {
            let rename = Rename::new(Renamed::Asset, old.as_str(), new.as_str());
            let mut before = document.clone();
            put(&mut before, new, None);
            put(&mut before, old, document.asset(new).cloned());
            document.follow(&rename, &before);
            document.remember(Id::of(old.as_str()).named(new.as_str()), rename.clone());
            moves.push(rename);
        }
    }
    moves
}

/// An image or a model that was moved alone has left the file of its settings behind. Returns whether it had.
fn bring_settings(document: &mut Document, root: &Path, old: &AssetPath, new: &AssetPath) -> bool {
    let left = root.join(format!("{old}.json"));
    let Ok(bytes) = read_file(&left) else { return false };
    let asset = match document.asset(new) {
        Some(Asset::Image(image)) if *image.settings() == ImageSettings::default() => {
            parse_json(left.display(), &bytes).map(|settings| Asset::Image(image.with_settings(settings)))
        }
        Some(Asset::Model(model)) if *model.settings() == ModelSettings::default() => {
            parse_json(left.display(), &bytes).map(|settings| Asset::Model(model.with_settings(settings)))
        }
        _ => return false,
    };
    asset.map(|asset| put(document, new, Some(asset))).is_ok()
}
