//! Adding, slicing, renaming, deleting and importing assets of any kind.

use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, renaming};
use crate::play::playtest;
use backlot_document::{
    Asset, AssetKind, AssetPath, Document, Grid, ImageSettings, LinkedAsset, Patch, Rename, Renamed, Settings,
};
use backlot_import::Imported;
use std::collections::BTreeSet;
use std::sync::Arc;

fn with_name(asset: &Asset, name: &str) -> Asset {
    let mut asset = asset.clone();
    match &mut asset {
        Asset::Scene(scene) => name.clone_into(&mut Arc::make_mut(scene).properties.name),
        Asset::TileSet(set) => name.clone_into(&mut Arc::make_mut(set).name),
        Asset::Material(material) => name.clone_into(&mut Arc::make_mut(material).name),
        Asset::Clip(clip) => name.clone_into(&mut Arc::make_mut(clip).name),
        Asset::Machine(machine) => name.clone_into(&mut Arc::make_mut(machine).name),
        Asset::Image(_)
        | Asset::Model(_)
        | Asset::RuleGroup(_)
        | Asset::Theme(_)
        | Asset::Language(_)
        | Asset::Link(_)
        | Asset::Blob(_) => {}
    }
    asset
}

pub(super) fn start_in(document: &Document, scene: Option<AssetPath>) -> Patch {
    Patch::Settings(Arc::new(Settings {
        start_scene: scene,
        ..document.settings().clone()
    }))
}

/// A patch that adds an asset under a free name and path.
pub(crate) fn new_asset(editor: &Editor, name: &str, asset: &Asset) -> (AssetPath, Patch) {
    let kind = asset.kind();
    let name = editor.document().free_name(asset.kind(), name);
    let path = editor.document().free_path(kind.folder(), &name, kind.endings()[0]);
    (path.clone(), Patch::put_asset(&path, with_name(asset, &name)))
}

/// Shows a new state of a material or a model. A gesture is then open.
pub fn preview_asset(editor: &mut Editor, path: &AssetPath, asset: Asset) {
    editor.preview(vec![Patch::put_asset(path, asset)]);
}

/// Cuts an image into frames, or with `None` makes it whole again.
pub fn slice(editor: &Editor, path: &AssetPath, grid: Option<Grid>) -> EditResult {
    let image = editor.document().image(path).ok_or(Refusal::NothingToEdit)?;
    let sliced = image.with_settings(ImageSettings {
        grid,
        ..image.settings().clone()
    });
    let patch = Patch::put_asset(path, Asset::Image(sliced));
    Ok(Transaction::new(format!("Slice {}", path.file_name()), vec![patch]))
}

/// Makes the brush and the kit keep an asset that has a new path.
pub(super) fn follow_in_hand(editor: &mut Editor, old: &AssetPath, new: &AssetPath) {
    editor.brush_mut().rename_set(old, new);
    if editor.placing().piece.as_ref() == Some(old) {
        editor.placing_mut().piece = Some(new.clone());
    }
}

/// Renames an asset and its file, and rewrites every reference to it. Returns its new path. The prefab that was imported
/// with a model gets the same name.
pub fn rename_asset(editor: &mut Editor, old: &AssetPath, name: &str) -> Option<AssetPath> {
    let prefab = editor.catalog().prefab_of(old).cloned();
    let (new, name) = preview_name(editor, old, name)?;
    if let Some(prefab) = prefab {
        preview_name(editor, &prefab, &name);
    }
    editor.record(format!("Rename to {name}"));
    Some(new)
}

/// Returns the path and the name that it has got. A gesture is then open.
fn preview_name(editor: &mut Editor, old: &AssetPath, name: &str) -> Option<(AssetPath, String)> {
    let document = editor.document();
    let asset = document
        .asset(old)
        .filter(|asset| !name.trim().is_empty() && asset.name(old) != name)?;
    // Each rig has an "Idle" of its own.
    let name = if asset.kind() == AssetKind::Clip {
        name.to_owned()
    } else {
        document.free_name(asset.kind(), name)
    };
    let new = Some(AssetPath::for_name(old.folder(), &name, old.ending())).filter(|new| new == old);
    let new = new.unwrap_or_else(|| document.free_path(old.folder(), &name, old.ending()));
    let renamed = with_name(asset, &name);
    follow_in_hand(editor, old, &new);
    let rename = Rename::new(Renamed::Asset, old.as_str(), new.as_str());
    renaming::preview_rename(editor, rename, |document| {
        document.apply(&mut Patch::Asset {
            path: old.clone(),
            asset: None,
        });
        document.apply(&mut Patch::put_asset(&new, renamed));
    });
    Some((new, name))
}

/// What referred to it is listed in Problems.
pub fn delete_asset(editor: &Editor, path: &AssetPath) -> EditResult {
    let patches = deleting(editor.document(), &BTreeSet::from([path.clone()]), None);
    Ok(Transaction::new(format!("Delete {}", path.file_name()), patches))
}

/// Forgets the source that an asset came from. All that came from there stays as it is.
pub fn unlink(editor: &Editor, asset: &AssetPath) -> EditResult {
    let (path, link) = editor.document().link_of(asset).ok_or(Refusal::NothingToEdit)?;
    let patch = Patch::Asset {
        path: path.clone(),
        asset: None,
    };
    Ok(Transaction::new(format!("Unlink {}", link.source), vec![patch]))
}

/// Patches that delete assets, and maybe the folder that held them. Deleting the start scene makes another the start.
pub(super) fn deleting(document: &Document, paths: &BTreeSet<AssetPath>, folder: Option<&AssetPath>) -> Vec<Patch> {
    let absent = |path: &AssetPath| Patch::Asset {
        path: path.clone(),
        asset: None,
    };
    let mut patches: Vec<Patch> = paths.iter().map(absent).collect();
    // A link goes with the last of its assets.
    for (path, link) in document.links() {
        let stays = |linked: &LinkedAsset| !paths.contains(&linked.path) && document.asset(&linked.path).is_some();
        if !link.assets.values().any(stays) {
            patches.push(absent(path));
        }
    }
    let mut settings = document.settings().clone();
    if settings.start_scene.as_ref().is_some_and(|start| paths.contains(start)) {
        let others = document.scenes().filter(|(other, _)| !paths.contains(other));
        let level = others.min_by_key(|(_, scene)| scene.properties.root.is_some());
        settings.start_scene = level.map(|(other, _)| other.clone());
    }
    settings.always_export.retain(|mark| !paths.contains(mark));
    let is_deleted = |listed: &Option<AssetPath>| listed.as_ref().is_some_and(|path| paths.contains(path));
    settings.fonts.retain(|font| !is_deleted(font));
    settings.languages.retain(|language| !is_deleted(language));
    if is_deleted(&settings.theme) {
        settings.theme = None;
    }
    if let Some(folder) = folder {
        settings.folders.retain(|made| !made.is_within(folder));
        settings.always_export.retain(|mark| !mark.is_within(folder));
    }
    if settings != *document.settings() {
        patches.push(Patch::Settings(Arc::new(settings)));
    }
    patches
}

/// Adds what an import read as one undo step, and shows its first scene.
pub fn add_imported(editor: &mut Editor, file_name: &str, imported: &Imported) {
    playtest::stop(editor);
    editor.apply(format!("Import {file_name}"), imported.patches.clone());
    // A model is there to be placed in the level that is in view.
    let is_a_model = imported
        .asset
        .as_ref()
        .is_some_and(|path| editor.document().model(path).is_some());
    let is_a_prefab = |path| {
        editor
            .document()
            .scene(path)
            .is_some_and(|scene| scene.properties.root.is_some())
    };
    if let Some(scene) = imported.scenes.first()
        && !(is_a_model && is_a_prefab(scene) && editor.is_spatial())
    {
        editor.open_scene(scene);
    }
}
