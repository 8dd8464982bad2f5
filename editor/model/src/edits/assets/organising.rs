//! Folders, and moving, replacing or deleting assets. A model takes the prefab that was imported with it along.

use super::library;
use crate::editor::Editor;
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use backlot_document::{AssetPath, Document, Move, Patch, Settings};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Such as "hero.png" or "3 assets".
pub fn describe(paths: &BTreeSet<AssetPath>) -> String {
    match paths.first() {
        Some(only) if paths.len() == 1 => only.file_name().to_owned(),
        _ => format!("{} assets", paths.len()),
    }
}

/// The path of a folder that the designer calls `name`.
pub fn folder_named(parent: Option<&AssetPath>, name: &str) -> Result<AssetPath, Refusal> {
    match AssetPath::try_from(name.trim().to_owned()) {
        Ok(path) if path.parent().is_none() => Ok(path.in_folder(parent)),
        _ => Err(Refusal::NoFolderName),
    }
}

pub fn new_folder(editor: &Editor, folder: &AssetPath) -> EditResult {
    editor.refuse_while_playing()?;
    let settings = Settings {
        folders: editor.document().folders_with(folder)?,
        ..editor.document().settings().clone()
    };
    let label = format!("New folder {}", folder.file_name());
    Ok(Transaction::new(label, vec![Patch::Settings(Arc::new(settings))]))
}

fn move_all(editor: &mut Editor, label: String, moves: &[Move]) -> Result<(), Refusal> {
    editor.refuse_while_playing()?;
    let after = editor.with_ids(|ids| editor.document().moved(moves, ids))?;
    let held = editor.brush().sets().chain(editor.placing().piece());
    for old in Vec::from_iter(held.cloned()) {
        if let Some(new) = moves.iter().find_map(|step| old.moved(&step.from, &step.to)) {
            library::follow_in_hand(editor, &old, &new);
        }
    }
    editor.become_like(label, &after);
    Ok(())
}

/// Gives a folder another path, with all that is in it.
pub fn move_folder(editor: &mut Editor, from: &AssetPath, to: &AssetPath) -> Result<(), Refusal> {
    let label = if from.parent() == to.parent() {
        format!("Rename folder to {}", to.file_name())
    } else {
        format!("Move folder {}", from.file_name())
    };
    let step = Move {
        from: from.clone(),
        to: to.clone(),
    };
    move_all(editor, label, &[step])
}

/// Puts assets into a folder, or with `None` into the project's own.
pub fn move_assets(
    editor: &mut Editor,
    paths: &BTreeSet<AssetPath>,
    folder: Option<&AssetPath>,
) -> Result<(), Refusal> {
    let step = |from: AssetPath| Move {
        to: from.in_folder(folder),
        from,
    };
    let moves: Vec<Move> = editor.catalog().with_prefabs(paths).into_iter().map(step).collect();
    move_all(editor, format!("Move {}", describe(paths)), &moves)
}

/// What referred to them is listed in Problems.
pub fn delete_assets(editor: &Editor, paths: &BTreeSet<AssetPath>) -> EditResult {
    editor.refuse_while_playing()?;
    let patches = library::deleting(editor.document(), &editor.catalog().with_prefabs(paths), None);
    Ok(Transaction::new(format!("Delete {}", describe(paths)), patches))
}

/// All that lies under a folder, however deep.
pub fn assets_in(document: &Document, folder: &AssetPath) -> BTreeSet<AssetPath> {
    let paths = document.assets().map(|(path, _)| path);
    paths.filter(|path| path.is_within(folder)).cloned().collect()
}

pub fn delete_folder(editor: &Editor, folder: &AssetPath) -> EditResult {
    editor.refuse_while_playing()?;
    let paths = editor.catalog().with_prefabs(&assets_in(editor.document(), folder));
    let patches = library::deleting(editor.document(), &paths, Some(folder));
    let label = format!("Delete folder {}", folder.file_name());
    Ok(Transaction::new(label, patches))
}

/// Whether one asset can stand wherever another does.
pub fn can_replace(editor: &Editor, old: &AssetPath, new: &AssetPath) -> bool {
    let catalog = editor.catalog();
    let category = |path| catalog.entry(path).map(|entry| entry.category);
    let scene_kind = |path| editor.document().scene(path).map(|scene| scene.kind);
    old != new
        && category(old) == category(new)
        && scene_kind(old) == scene_kind(new)
        // An instance needs a prefab.
        && (catalog.prefab_of(old).is_none() || catalog.prefab_of(new).is_some())
}

/// Makes all that uses one asset use another.
pub fn replace_everywhere(editor: &mut Editor, old: &AssetPath, new: &AssetPath) -> Result<(), Refusal> {
    editor.refuse_while_playing()?;
    if !can_replace(editor, old, new) {
        return Err(Refusal::UnlikeAssets {
            old: old.clone(),
            new: new.clone(),
        });
    }
    let catalog = editor.catalog();
    let mut replacements = BTreeMap::from([(old.clone(), new.clone())]);
    replacements.extend(catalog.prefab_of(old).cloned().zip(catalog.prefab_of(new).cloned()));
    let after = editor.document().replaced(&replacements);
    if let Some(prefab) = replacements.values().find(|path| after.nests(path, path)) {
        return Err(Refusal::PlacedInItself {
            prefab: prefab.stem().to_owned(),
        });
    }
    if after == *editor.document() {
        return Err(Refusal::Unused(old.clone()));
    }
    editor.become_like(format!("Replace {} with {}", old.file_name(), new.file_name()), &after);
    Ok(())
}
