//! Merges three versions of a whole project, asset by asset.

use super::file::merge_files;
use super::merger::still_open;
use crate::assets::Asset;
use crate::base::{AssetPath, PROJECT_FILE};
use crate::files::{from_files, whole_files};
use crate::project::{Conflict, Document, Settings};
use crate::storage::Files;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Ours with what theirs has changed since the base, and notes on what no conflict could be kept for.
pub(crate) fn merge_documents(base: &Document, ours: &Document, theirs: &Document) -> (Document, Vec<String>) {
    let three = [base, ours, theirs];
    let mut settings = merge_settings(three);
    let mut conflicts = still_open(
        &base.settings.conflicts,
        &ours.settings.conflicts,
        &theirs.settings.conflicts,
    );
    conflicts.append(&mut settings.conflicts);

    let mut notes = Vec::new();
    let mut assets = BTreeMap::new();
    let paths: BTreeSet<&AssetPath> = ours.assets.keys().chain(theirs.assets.keys()).collect();
    for path in paths {
        let versions = three.map(|document| document.assets.get(path).map(Version));
        let asset = match (changed_one(versions), versions) {
            (Some(changed), _) => changed.map(|version| version.0.clone()),
            (None, [_, Some(Version(mine)), Some(Version(other))]) => match merge_part(three, Some(path)) {
                Some(mut merged) => {
                    conflicts.extend(merged.settings.conflicts.iter().cloned());
                    merged.assets.remove(path)
                }
                None => {
                    let copy = ours.free_path(path.folder(), &format!("{} theirs", path.stem()), path.ending());
                    notes.push(format!(
                        "{path} was changed both here and outside; the outside version is now {copy}"
                    ));
                    assets.insert(copy, other.clone());
                    Some(mine.clone())
                }
            },
            (None, [_, mine, other]) => {
                notes.push(format!(
                    "{path} was deleted on one side and changed on the other, and is kept"
                ));
                mine.or(other).map(|version| version.0.clone())
            }
        };
        if let Some(asset) = asset {
            assets.insert(path.clone(), asset);
        }
    }
    conflicts.sort_by(Conflict::order);
    settings.conflicts = conflicts;
    let mut merged = Document::from_parts(Arc::new(settings), assets);
    merged.take_damage(theirs);
    (merged, notes)
}

/// With the conflicts that merging them makes.
fn merge_settings(three: [&Document; 3]) -> Settings {
    if let Some(changed) = changed_one(three.map(|document| document.settings.without_conflicts())) {
        return changed;
    }
    let [_, ours, _] = three;
    match merge_part(three, None) {
        Some(merged) => merged.settings().clone(),
        None => ours.settings().clone(),
    }
}

/// The side that has changed, if only one has.
fn changed_one<T: PartialEq>(three: [T; 3]) -> Option<T> {
    let [base, ours, theirs] = three;
    if theirs == base || theirs == ours {
        Some(ours)
    } else if ours == base {
        Some(theirs)
    } else {
        None
    }
}

/// The files of the settings and of at most one asset, without conflicts.
pub(super) fn files_of_part(document: &Document, path: Option<&AssetPath>) -> Files {
    let mut assets = BTreeMap::new();
    if let Some((path, asset)) = path.and_then(|path| document.assets.get_key_value(path)) {
        assets.insert(path.clone(), asset.clone());
    }
    whole_files(&Document::from_parts(
        Arc::new(document.settings.without_conflicts()),
        assets,
    ))
}

/// The settings, or one asset that both have, by its files. `None` for a picture, a sound or a line of text that both have changed.
fn merge_part(three: [&Document; 3], path: Option<&AssetPath>) -> Option<Document> {
    let files = three.map(|document| files_of_part(document, path));
    let [_, our_files, their_files] = &files;
    let names: BTreeSet<&String> = our_files.keys().chain(their_files.keys()).collect();
    let mut merged = Files::new();
    for name in names {
        let versions = files.each_ref().map(|side| side.get(name));
        let bytes = match changed_one(versions) {
            Some(changed) => changed.cloned(),
            None if path.is_some() && name == PROJECT_FILE => our_files.get(name).cloned(),
            None if name.to_lowercase().ends_with(".json") => Some(merge_json(name, versions)?),
            None => Some(merge_text(three, path?)?),
        };
        if let Some(bytes) = bytes {
            merged.insert(name.clone(), bytes);
        }
    }
    from_files(&merged).ok()
}

fn merge_json(name: &str, versions: [Option<&Arc<[u8]>>; 3]) -> Option<Arc<[u8]>> {
    let [base, ours, theirs] = versions.map(|bytes| bytes.map(|bytes| &bytes[..]));
    let merged = merge_files([
        (name, base.unwrap_or(b"")),
        (name, ours.unwrap_or(b"{}")),
        (name, theirs.unwrap_or(b"{}")),
    ]);
    Some(merged.ok()?.text.as_bytes().into())
}

/// By lines.
fn merge_text(three: [&Document; 3], path: &AssetPath) -> Option<Arc<[u8]>> {
    let [base, ours, theirs] = three.map(|document| document.blob(path).filter(|blob| blob.kind().is_text()));
    let merged = diffy::merge(base?.text(), ours?.text(), theirs?.text()).ok()?;
    Some(merged.as_bytes().into())
}

/// An asset that compares quickly with a clone of itself.
#[derive(Clone, Copy)]
struct Version<'a>(&'a Asset);

impl PartialEq for Version<'_> {
    fn eq(&self, other: &Self) -> bool {
        matches!((self.0, other.0), (Asset::Scene(a), Asset::Scene(b)) if Arc::ptr_eq(a, b)) || self.0 == other.0
    }
}
