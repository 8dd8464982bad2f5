//! Moves assets and folders, and makes folders. A folder is named by its path, without a closing `/`.

use super::follow::follow_assets;
use crate::assets::Asset;
use crate::base::{AssetKind, AssetPath, IdSource, PROJECT_FILE, REGIONS_ENDING, names};
use crate::project::{Document, Patch, Rename, Renamed};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// An asset or a folder, and the path that it is to have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: AssetPath,
    pub to: AssetPath,
}

/// Why something cannot have a path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("{0}: the project has no such asset or folder")]
    NotFound(AssetPath),
    #[error("{0} is there already, and is not overwritten")]
    Taken(AssetPath),
    #[error("{0} cannot be moved into itself")]
    IntoItself(AssetPath),
    #[error("{path} must end with {ending}")]
    OtherEnding { path: AssetPath, ending: &'static str },
    #[error("{0} cannot be read; mend or delete it first")]
    Damaged(String),
    #[error(
        "{asset} is read by the source {by}, which would lose it; move both with a file manager, and Backlot follows"
    )]
    ReadBySource { asset: AssetPath, by: String },
    #[error("{0}: a name that begins with a dot is hidden from the project")]
    Hidden(AssetPath),
    #[error("{0}: a folder cannot be named like one of the project's files")]
    LikeAFile(AssetPath),
    #[error("{0}: a name can have up to {LONGEST_NAME} bytes")]
    TooLong(AssetPath),
    #[error("{path}: {why}")]
    Unportable { path: AssetPath, why: String },
}

/// Leaves room for `.json` and `.damaged` within what file systems allow.
const LONGEST_NAME: usize = 230;

/// Those that hold assets, and those that were made to.
pub(crate) fn folders(document: &Document) -> BTreeSet<AssetPath> {
    let mut found = BTreeSet::new();
    let mut add = |mut next: Option<AssetPath>| {
        while let Some(folder) = next.filter(|folder| found.insert(folder.clone())) {
            next = folder.parent();
        }
    };
    for folder in &document.settings.folders {
        add(Some(folder.clone()));
    }
    let mut last = "";
    for (path, _) in document
        .assets()
        .filter(|(_, asset)| asset.kind() != crate::AssetKind::Link)
    {
        if std::mem::replace(&mut last, path.folder()) != path.folder() {
            add(path.parent());
        }
    }
    found
}

fn folded(path: &AssetPath) -> String {
    names::folded(path.as_str()).collect()
}

/// The paths that are in use, as a file system that ignores letter case sees them.
struct TakenPaths(HashMap<String, AssetPath>);

impl TakenPaths {
    /// But for those that are `leaving`.
    fn new(document: &Document, is_leaving: impl Fn(&AssetPath) -> bool) -> Self {
        let damaged = document.damaged().iter();
        let damaged = damaged.filter_map(|error| AssetPath::try_from(error.file.clone()).ok());
        let all = document.assets.keys().cloned().chain(folders(document)).chain(damaged);
        let staying = all.filter(|path| !is_leaving(path));
        Self(staying.map(|path| (folded(&path), path)).collect())
    }

    fn claim(&mut self, path: &AssetPath, is_a_folder: bool) -> Result<(), MoveError> {
        let unportable = |why: names::Unportable| MoveError::Unportable {
            path: path.clone(),
            why: why.to_string(),
        };
        if let Some(why) = names::forbidden(path.as_str()) {
            return Err(unportable(why));
        }
        if path.as_str().split('/').any(|name| name.starts_with('.')) {
            return Err(MoveError::Hidden(path.clone()));
        }
        if path.as_str().split('/').any(|name| name.len() > LONGEST_NAME) {
            return Err(MoveError::TooLong(path.clone()));
        }
        let innermost = if is_a_folder { Some(path.clone()) } else { path.parent() };
        for folder in std::iter::successors(innermost, AssetPath::parent) {
            let name = folder.file_name().to_lowercase();
            if AssetKind::of(&name).is_some() || name.ends_with(REGIONS_ENDING) || name == PROJECT_FILE {
                return Err(MoveError::LikeAFile(folder));
            }
            if let Some(twin) = self.0.get(&folded(&folder)).filter(|twin| **twin != folder) {
                return Err(unportable(names::Unportable::Twin {
                    path: folder.to_string(),
                    twin: twin.to_string(),
                }));
            }
        }
        match self.0.insert(folded(path), path.clone()) {
            Some(there) => Err(MoveError::Taken(there)),
            None => Ok(()),
        }
    }
}

/// The folders that the settings list once another has been made.
pub(crate) fn with_folder(document: &Document, folder: &AssetPath) -> Result<Vec<AssetPath>, MoveError> {
    TakenPaths::new(document, |_| false).claim(folder, true)?;
    let mut made = document.settings.folders.clone();
    made.push(folder.clone());
    made.sort();
    Ok(made)
}

/// The assets that one move takes along, each with its own new path.
fn moves_of_assets(document: &Document, folder: &Move) -> Vec<Move> {
    let inside = document.assets.keys().filter_map(|path| {
        Some(Move {
            from: path.clone(),
            to: path.moved(&folder.from, &folder.to)?,
        })
    });
    inside.collect()
}

/// Checks all moves, and returns those of single assets that they come to.
fn plan(document: &Document, moves: &[&Move]) -> Result<Vec<Move>, MoveError> {
    let folders = folders(document);
    // What only changes its letter case is not in its own way.
    let respelled: Vec<_> = moves
        .iter()
        .filter(|step| names::same(step.from.as_str(), step.to.as_str()))
        .collect();
    let mut taken = TakenPaths::new(document, |path| respelled.iter().any(|step| step.from == *path));
    let mut planned = Vec::new();
    for &step in moves {
        let Move { from, to } = step;
        let is_inside = |file: &str| AssetPath::try_from(file.to_owned()).is_ok_and(|path| path.is_within(from));
        if let Some(error) = document.damaged().iter().find(|error| is_inside(&error.file)) {
            return Err(MoveError::Damaged(error.file.clone()));
        }
        if document.assets.contains_key(from) {
            if to.ending() != from.ending() {
                return Err(MoveError::OtherEnding {
                    path: to.clone(),
                    ending: from.ending(),
                });
            }
            taken.claim(to, false)?;
            planned.push(step.clone());
        } else if !folders.contains(from) {
            return Err(MoveError::NotFound(from.clone()));
        } else if to.is_within(from) {
            return Err(MoveError::IntoItself(from.clone()));
        } else {
            taken.claim(to, true)?;
            planned.extend(moves_of_assets(document, step));
        }
    }
    let moving: BTreeSet<&AssetPath> = planned.iter().map(|step| &step.from).collect();
    for (_, link) in document.links() {
        let read = link.files.keys().filter(|file| **file != link.source);
        let mut assets = read.filter_map(|file| AssetPath::try_from(file.clone()).ok());
        if let Some(asset) = assets.find(|asset| moving.contains(asset)) {
            return Err(MoveError::ReadBySource {
                asset,
                by: link.source.clone(),
            });
        }
    }
    Ok(planned)
}

/// The project with some assets and folders at other paths, and all references following them.
pub(crate) fn moved(before: &Document, moves: &[Move], ids: &mut IdSource) -> Result<Document, MoveError> {
    let moves: Vec<&Move> = moves.iter().filter(|step| step.from != step.to).collect();
    let planned = plan(before, &moves)?;
    let mut after = before.clone();
    // Not by patches, each of which may go through all assets: a folder can hold thousands.
    let mut assets = std::mem::take(&mut after.assets);
    let lifted: Vec<Option<Asset>> = planned.iter().map(|step| assets.remove(&step.from)).collect();
    for (step, asset) in planned.iter().zip(lifted) {
        assets.extend(asset.map(|asset| (step.to.clone(), asset)));
    }
    after = Document::from_parts(after.settings, assets);
    after.take_damage(before);

    let renames = planned.iter();
    let renames: Vec<_> = renames
        .map(|step| Rename::new(Renamed::Asset, step.from.as_str(), step.to.as_str()))
        .collect();
    follow_assets(&mut after, &renames, before);
    for rename in renames {
        after.remember(ids.fresh(), rename);
    }

    let mut settings = after.settings().clone();
    let marked_folders = settings
        .always_export
        .iter_mut()
        .filter(|mark| mark.ending().is_empty());
    for folder in settings.folders.iter_mut().chain(marked_folders) {
        if let Some(new) = moves.iter().find_map(|step| folder.moved(&step.from, &step.to)) {
            *folder = new;
        }
    }
    settings.folders.sort();
    after.apply(&mut Patch::Settings(Arc::new(settings)));
    Ok(after)
}
