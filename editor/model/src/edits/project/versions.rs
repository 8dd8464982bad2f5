//! Edits that bring in another version: outside changes, a backup, one side of a conflict, or a file that was missing.

use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::editor::{Editor, live, renaming};
use crate::play::playtest;
use backlot_document::{Asset, AssetPath, Conflict, Document, Error, Files, Patch, Rename, Renamed, Side, read_file};
use std::path::Path;
use std::sync::Arc;

/// Merges in what has changed on disk from `base` to `theirs`, and returns what the designer should hear of that.
pub fn take_outside_changes(editor: &mut Editor, base: &Document, theirs: &Document) -> Vec<String> {
    let (merged, notes) = Document::merge(base, editor.document(), theirs);
    editor.become_like("Take in outside changes", &merged);
    editor.take_damage(theirs);
    editor.set_saved(editor.document().patches_to(theirs).is_empty());
    notes
}

/// Takes in what changed sources have made of the project, as one undo step. A game that is playing gets it too.
pub fn take_update(editor: &mut Editor, label: String, updated: &Document) {
    let is_gone = |scene: Option<&AssetPath>| scene.is_some_and(|path| updated.scene(path).is_none());
    if editor.is_playing() && (is_gone(editor.scene_path()) || is_gone(editor.edited_scene())) {
        playtest::stop(editor);
    }
    if editor.is_playing() {
        live::become_like_live(editor, label, updated);
    } else {
        editor.become_like(label, updated);
    }
}

/// Makes an asset that its source no longer has the project's own.
pub fn keep_dropped(editor: &Editor, file: &str) -> EditResult {
    let path = AssetPath::try_from(file.to_owned()).map_err(|_| Refusal::NothingToEdit)?;
    let mut patches = Vec::new();
    for (link_path, link) in editor
        .document()
        .links()
        .filter(|(_, link)| link.dropped.contains(&path))
    {
        let mut link = link.clone();
        Arc::make_mut(&mut link).dropped.remove(&path);
        patches.push(Patch::put_asset(link_path, Asset::Link(link)));
    }
    Ok(Transaction::new(format!("Keep {}", path.file_name()), patches))
}

pub fn resolve(editor: &mut Editor, conflicts: &[Conflict], side: Side) -> Result<(), Refusal> {
    editor.refuse_while_playing()?;
    let mut resolved = editor.document().resolved(conflicts, side);
    if resolved.conflicts().next().is_none() {
        resolved.update_stale_names();
    }
    if resolved.conflicts().any(|conflict| conflicts.contains(conflict)) {
        editor.tell("Their value has no place any more, since what it belongs to was changed; keep yours");
    }
    editor.become_like(if side == Side::Mine { "Keep mine" } else { "Take theirs" }, &resolved);
    Ok(())
}

/// Makes what a merge has brought in follow the renames that its branch did not know of.
pub fn update_stale_names(editor: &mut Editor) -> Result<(), Refusal> {
    editor.refuse_while_playing()?;
    let mut updated = editor.document().clone();
    updated.update_stale_names();
    editor.become_like("Update the names", &updated);
    Ok(())
}

/// Mends the references to a missing asset. A file of the project at `root` takes its place in them, and any other is copied in.
pub fn locate(
    editor: &mut Editor,
    missing: &AssetPath,
    file: &Path,
    root: Option<&Path>,
) -> backlot_document::Result<()> {
    let kind = |name: &str| backlot_document::AssetKind::of(name).map(|(kind, _)| kind);
    let wanted = kind(missing.as_str()).ok_or_else(|| Error::new(missing, "no kind of asset has such a name"))?;
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    if kind(&name) != Some(wanted) {
        return Err(Error::new(
            file.display(),
            format!(
                "this is no {}; choose a {} file",
                wanted.noun(),
                wanted.endings().join(" or ")
            ),
        ));
    }
    let within = || {
        AssetPath::try_from(
            file.canonicalize()
                .ok()?
                .strip_prefix(root?.canonicalize().ok()?)
                .ok()?
                .to_str()?
                .to_owned(),
        )
        .ok()
    };
    let (path, patches) = match within().filter(|path| editor.document().asset(path).is_some()) {
        Some(path) => (path, Vec::new()),
        None => {
            let document = editor.document();
            let ending = backlot_document::AssetKind::of(&name).map_or("", |(_, ending)| ending);
            let path = if ending == missing.ending() {
                missing.clone()
            } else {
                document.free_path(missing.folder(), missing.stem(), ending)
            };
            // It is read where it lies, with the settings or the regions beside it.
            let settings: Files = Document::new("").to_files();
            let read = |wanted: &str| {
                // A scene names the files of its regions from the top of its project.
                let mut places = file.ancestors().skip(1).map(|folder| folder.join(wanted));
                let place = places
                    .find(|place| place.is_file())
                    .unwrap_or_else(|| file.with_file_name(wanted));
                settings
                    .get(wanted)
                    .cloned()
                    .map_or_else(|| Ok(read_file(&place)?.into()), Ok)
            };
            let names = [name.to_string(), format!("{name}.json")]
                .into_iter()
                .filter(|candidate| file.with_file_name(candidate).exists());
            let found = Document::read(&names.collect::<Vec<_>>(), &read)?;
            backlot_import::read_models(&found);
            let unreadable = || {
                found
                    .damaged()
                    .first()
                    .cloned()
                    .unwrap_or(Error::new(file.display(), "no such file"))
            };
            let patch = Patch::put_asset(&path, found.assets().next().ok_or_else(unreadable)?.1.clone());
            (path, vec![patch])
        }
    };
    let rename = Rename::new(Renamed::Asset, missing.as_str(), path.as_str());
    renaming::rename_everywhere(editor, format!("Locate {}", missing.file_name()), rename, |document| {
        for mut patch in patches {
            document.apply(&mut patch);
        }
    });
    Ok(())
}
