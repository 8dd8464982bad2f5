//! Finds what other programs have saved since a project's sources were last looked at, and brings that in.

use super::baseline::hash_of;
use super::importing::Reading;
use super::links::{is_alive, path_of, version, with_source};
use super::memory::{Memory, Stamp};
use super::moves::{follow_moves, signatures};
use super::paths;
use super::sources::Sources;
use crate::builder::{Imported, Options};
use crate::importer::Role;
use backlot_document::{Asset, AssetKind, AssetPath, Document, Error, Id, Link, Patch, Result, Store};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The hidden file by which an export knows the files that it has written in a folder.
const EXPORT_RECORD: &str = ".backlot-export.json";

/// How the source of a link is on this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceState {
    /// It is as it was imported.
    Imported,
    /// It has been saved since, and that is not in the project.
    Changed,
    /// The project has a newer version than this machine.
    Older,
    Absent,
    /// It lies outside the project, and this user has not chosen it.
    NotChosen,
}

/// What a look at all sources has come to.
pub struct Update {
    pub document: Document,
    /// A line for each file that was brought in or followed.
    pub changed: Vec<String>,
    pub warnings: Vec<String>,
    pub failures: Vec<Error>,
    /// By the links' ids.
    pub states: BTreeMap<Id, SourceState>,
}

/// A file with other line ends, say, is no reason to change the project.
fn changes_only_its_link(imported: &Imported) -> bool {
    let is_link = |patch: &Patch| {
        matches!(
            patch,
            Patch::Asset {
                asset: Some(Asset::Link(_)),
                ..
            }
        )
    };
    imported.is_an_update && imported.patches.iter().all(is_link)
}

impl Update {
    fn take(&mut self, name: &str, result: Result<Imported>) {
        match result {
            Ok(mut imported) => {
                if changes_only_its_link(&imported) {
                    return;
                }
                for patch in &mut imported.patches {
                    self.document.apply(patch);
                }
                self.changed.push(name.to_owned());
                self.warnings.append(&mut imported.warnings);
            }
            Err(error) => self.failures.push(error),
        }
    }
}

fn catch_up(sources: &mut Sources, document: &Document, before: &Document) -> Update {
    let mut update = Update {
        document: document.clone(),
        changed: Vec::new(),
        warnings: Vec::new(),
        failures: Vec::new(),
        states: BTreeMap::new(),
    };
    let mut arrivals = Vec::new();
    if let Some(root) = sources.root.clone() {
        for moved in follow_moves(&mut update.document, &mut sources.memory_mut().assets, &root) {
            update
                .changed
                .push(format!("{}, which is now {}", moved.from, moved.to));
        }
        arrivals = saved_in_folder(sources, &root);
        follow_moved_sources(sources, &mut update, &arrivals);
    }

    for path in update
        .document
        .links()
        .map(|(path, _)| path.clone())
        .collect::<Vec<_>>()
    {
        if let Some(link) = live_link(&update.document, &path) {
            bring_in_source(sources, &mut update, &link);
        }
        if let Some(link) = live_link(&update.document, &path) {
            bring_in_copies(sources, &mut update, &link, before);
        }
    }
    for name in arrivals {
        bring_in_arrival(sources, &mut update, &name, before);
    }
    for (_, link) in update.document.links() {
        update.states.insert(link.id, look_at(sources, link).0);
    }
    update
}

fn live_link(document: &Document, path: &AssetPath) -> Option<Arc<Link>> {
    match document.asset(path)? {
        Asset::Link(link) if is_alive(document, link) => Some(link.clone()),
        _ => None,
    }
}

/// With the version of the source as it is here.
fn look_at(sources: &mut Sources, link: &Link) -> (SourceState, Id) {
    let imported = version(link.files.values().copied());
    let confinement = sources.confinement();
    let main = sources.file(&link.source);
    if !confinement.allows(&main) {
        return (SourceState::NotChosen, imported);
    }
    if Stamp::of(&main).is_none() {
        return (SourceState::Absent, imported);
    }
    // A file that is not here counts as unchanged.
    let mut saved = 0;
    let mut hashes = Vec::new();
    for (stored, hash) in &link.files {
        let file = sources.file(stored);
        let found = if confinement.allows(&file) {
            sources.memory_mut().hash(&file)
        } else {
            None
        };
        if let Some((stamp, new)) = found
            && Some(new) != *hash
        {
            // One that was missing may come with any date.
            saved = saved.max(if hash.is_some() { stamp.milliseconds() } else { u64::MAX });
        }
        hashes.push(found.map(|(_, new)| new).or(*hash));
    }
    let here = version(hashes);
    let Memory {
        matched, equivalent, ..
    } = sources.memory_mut();
    if here == imported || equivalent.get(&link.id) == Some(&[imported, here]) {
        matched.insert(link.id, imported);
        return (SourceState::Imported, here);
    }
    // A clone or a copy gives old files new dates. But where the source was in step, an artist has gone back on purpose.
    let is_outdated = link.earlier.contains(&here) && matched.get(&link.id) != Some(&imported);
    (
        if saved < link.saved || is_outdated {
            SourceState::Older
        } else {
            SourceState::Changed
        },
        here,
    )
}

fn bring_in_source(sources: &mut Sources, update: &mut Update, link: &Link) {
    let (state, here) = look_at(sources, link);
    if state == SourceState::Changed && sources.is_untried(link.id, here) {
        let result = sources.update(&update.document, link, &sources.reading_of(link));
        if result.as_ref().is_ok_and(changes_only_its_link) {
            sources
                .memory_mut()
                .equivalent
                .insert(link.id, [version(link.files.values().copied()), here]);
        }
        update.take(link.source_name(), result);
    }
}

/// For the models whose files in the project have been written over.
fn bring_in_copies(sources: &mut Sources, update: &mut Update, link: &Link, before: &Document) {
    for linked in link
        .assets
        .values()
        .filter(|linked| linked.path.as_str() != link.source)
    {
        let path = &linked.path;
        // The copy of another model lacks the files that lay beside its source.
        let is_whole = link.files.len() == 1 || path.ending() == ".glb";
        if let Some(model @ Asset::Model(_)) = update.document.asset(path)
            && is_whole
            && let Some(hash) = hash_of(model).filter(|hash| Some(*hash) != linked.hash)
            && sources.is_untried(link.id.named(path.as_str()), hash)
        {
            let result = sources.update_from_copy(&update.document, path, before);
            update.take(path.file_name(), result);
        }
    }
}

/// The files of the project's folder that may be sources, and have come or changed since it was last looked at. What is
/// there at the first look has been imported already, or is not meant to be.
fn saved_in_folder(sources: &mut Sources, root: &Path) -> Vec<String> {
    let Ok(names) = Store::files_in(root) else {
        return Vec::new();
    };
    let may_be_source = |name: &String| {
        AssetKind::of(name).is_none_or(|(kind, _)| kind == AssetKind::Model)
            && !Store::is_own_file(name)
            && sources.importers.has_ending(Path::new(name))
    };
    let stamped = |name: String| Stamp::of(&root.join(&name)).map(|stamp| (name, stamp));
    let files: BTreeMap<String, Stamp> = names.into_iter().filter(may_be_source).filter_map(stamped).collect();
    let Some(known) = sources.memory_mut().files.replace(files.clone()) else {
        return Vec::new();
    };

    let confinement = sources.confinement();
    let mut arrivals = Vec::new();
    for (name, _) in files.into_iter().filter(|(name, stamp)| known.get(name) != Some(stamp)) {
        let file = root.join(&name);
        let mut folders = file.ancestors().take_while(|folder| folder.starts_with(root));
        if !confinement.allows(&file) || folders.any(|folder| folder.join(EXPORT_RECORD).exists()) {
            continue;
        }
        match sources.importers.for_file(&file).map(|importer| importer.role(&file)) {
            Some(Role::Skipped) | None => {}
            Some(role) => arrivals.push((role != Role::Whole, name)),
        }
    }
    // A map comes before the tile set that it brings along.
    arrivals.sort();
    arrivals.into_iter().map(|(_, name)| name).collect()
}

/// A source that is gone, and whose bytes have turned up in the project's folder, has been moved there.
fn follow_moved_sources(sources: &mut Sources, update: &mut Update, arrivals: &[String]) {
    for name in arrivals {
        let file = sources.file(name);
        let is_an_asset = AssetPath::try_from(name.clone()).is_ok_and(|path| update.document.asset(&path).is_some());
        if is_an_asset {
            continue;
        }
        let Some(old) = sources.link_that_lost(&update.document, &file) else {
            continue;
        };
        update.changed.push(format!("{}, which is now {name}", old.source));
        let mut link = with_source(&old, name.clone());
        // What it reads may have been moved along with it.
        let [old_folder, new_folder] = [&*old, &link].map(|link| sources.file(&format!("{}/..", link.source)));
        for (stored, hash) in old.files.iter().filter(|(stored, _)| **stored != old.source) {
            let moved = paths::resolved(
                Some(&new_folder),
                &paths::stored(Some(&old_folder), &sources.file(stored)),
            );
            if sources.confinement().allows(&moved) && moved.is_file() {
                link.files.remove(stored);
                link.files.insert(paths::stored(sources.root.as_deref(), &moved), *hash);
            }
        }
        let path = path_of(&update.document, &link);
        update
            .document
            .apply(&mut Patch::put_asset(&path, Asset::Link(Arc::new(link))));
    }
}

fn bring_in_arrival(sources: &mut Sources, update: &mut Update, name: &str, before: &Document) {
    let document = &update.document;
    let asset = AssetPath::try_from(name.to_owned()).ok();
    let is_linked = |link: &Link| link.files.contains_key(name) || asset.as_ref().is_some_and(|path| link.holds(path));
    if document
        .links()
        .any(|(_, link)| is_alive(document, link) && is_linked(link))
    {
        return;
    }
    let file = sources.file(name);
    let result = if let Some(path) = sources.model_at(document, &file) {
        let [old, new] = [before, document].map(|document| document.model(&path));
        let is_bare = new.is_some_and(|new| new.settings().materials.is_empty());
        let is_rewritten = old.zip(new).is_some_and(|(old, new)| old.bytes() != new.bytes());
        if !is_bare && !is_rewritten {
            return;
        }
        sources.update_from_copy(document, &path, before)
    } else {
        let id = sources.id_for(document, &file);
        sources.import_first(
            document,
            id,
            &Reading {
                file,
                bytes: None,
                options: Options::default(),
                is_chosen: false,
            },
        )
    };
    update.take(name, result);
}

impl Sources {
    /// Brings in every source that has changed, and each that has been saved into the project's folder, and follows the
    /// files that were moved there. `before` is the project as it was before its folder was last read.
    pub fn catch_up(&mut self, document: &Document, before: &Document) -> Update {
        catch_up(self, document, before)
    }

    /// Takes a first look at the project's folder, if there has been none, so that the next can tell what is new.
    pub fn note_folder(&mut self, document: &Document) {
        let Some(root) = self.root.clone() else { return };
        if self.memory.files.is_none() {
            saved_in_folder(self, &root);
        }
        for (path, signature) in signatures(document) {
            self.memory_mut().assets.entry(path).or_insert(signature);
        }
    }

    /// The folders outside the project that are to be watched.
    pub fn outside_folders(&self, document: &Document) -> BTreeSet<PathBuf> {
        let files = document
            .links()
            .flat_map(|(_, link)| link.files.keys())
            .map(|stored| self.file(stored));
        let trusted = files.filter(|file| self.memory.trusted.contains(file));
        trusted.filter_map(|file| Some(file.parent()?.to_owned())).collect()
    }
}
