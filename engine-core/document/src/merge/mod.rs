//! Three-way merges: of one file for git, and of whole projects for outside changes and for recovery.

mod cells;
mod conflict;
mod lists;
mod tree;
mod values;

pub(crate) use cells::settle_cells;
pub use conflict::{Conflict, Side};

use crate::files::regions::{DELETED, SceneLayout};
use crate::files::{canonical, json, scene_file, scene_of, to_value};
use crate::{
    Asset, AssetKind, AssetPath, Blob, Document, Error, Files, PROJECT_FILE, Result, Scene, Settings, Tiles, parse_json,
};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::Arc;
use values::{Merger, Three};

#[non_exhaustive]
pub struct MergedFile {
    pub text: String,
    /// The places, in words, of the conflicts that this merge has made.
    pub conflicts: Vec<String>,
}

/// A list that is left out of the settings is the standard one, and not an empty one.
fn complete_settings(file: &mut Value) {
    if let (Some(fields), Value::Object(defaults)) = (file.as_object_mut(), to_value(&Settings::default())) {
        defaults
            .into_iter()
            .for_each(|(name, value)| _ = fields.entry(name).or_insert(value));
    }
}

/// A scene's file in its canonical form, and the scene without its tiles. The files of its regions are not needed.
fn canonical_scene(name: &str, file: &Value) -> Result<(Value, Scene)> {
    let (mut bare, mut layers) = (file.clone(), std::collections::HashMap::new());
    for entity in bare
        .get_mut("entities")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
    {
        if let Some(tiles) = entity.as_object_mut().and_then(|object| object.shift_remove("tiles")) {
            serde_json::from_value::<Tiles>(tiles.clone())
                .map_err(|error| Error::new(name, error).at(format!("entity {}", entity["name"])))?;
            layers.insert(entity["id"].as_str().unwrap_or_default().to_lowercase(), tiles);
        }
    }
    let scene = scene_of(&AssetPath::for_name("", "", ""), &bare).map_err(|error| Error {
        file: name.into(),
        ..error
    })?;
    let mut file = scene_file::write(&scene, &SceneLayout::new());
    for entity in file["entities"].as_array_mut().into_iter().flatten() {
        if let Some(tiles) = layers
            .remove(entity["id"].as_str().unwrap_or_default())
            .filter(|tiles| *tiles != json!({}))
        {
            entity["tiles"] = tiles;
        }
    }
    Ok((file, scene))
}

/// Whether it or any item in it has one. The entities of a scene always have.
fn has_ids(file: &Value) -> bool {
    match file {
        Value::Array(items) => items.iter().any(has_ids),
        Value::Object(fields) => fields
            .iter()
            .any(|(name, value)| name == "id" || (name != "entities" && has_ids(value))),
        _ => false,
    }
}

/// Those that either side has, less those that either has resolved.
fn still_open([base, ours, theirs]: [&[Conflict]; 3]) -> Vec<Conflict> {
    let places =
        |all: &[Conflict]| BTreeSet::from_iter(all.iter().map(|conflict| (conflict.file.clone(), conflict.at.clone())));
    let [base, mine, others] = [base, ours, theirs].map(places);
    let is_in = |all: &BTreeSet<_>, conflict: &Conflict| all.contains(&(conflict.file.clone(), conflict.at.clone()));
    let kept = ours
        .iter()
        .filter(|conflict| !is_in(&base, conflict) || is_in(&others, conflict));
    kept.chain(
        theirs
            .iter()
            .filter(|conflict| !is_in(&base, conflict) && !is_in(&mine, conflict)),
    )
    .cloned()
    .collect()
}

/// Merges the base, ours and theirs, each a name for errors and the bytes of one of a project's JSON files. An empty base stands for
/// a file that both have added. Conflicts are listed in the result, which has our values.
pub fn merge_files(files: [(&str, &[u8]); 3]) -> Result<MergedFile> {
    let (mut read, mut known) = (Vec::new(), Vec::new());
    for (side, (name, bytes)) in files.into_iter().enumerate() {
        let mut value = if side == 0 && bytes.trim_ascii().is_empty() {
            Value::Null
        } else {
            parse_json(name, bytes)?
        };
        known.push(Conflict::take_from("", &mut value).map_err(|error| Error {
            file: name.into(),
            ..error
        })?);
        read.push((!value.is_null() || side > 0).then_some(value));
    }
    let mut merger = Merger {
        base_lacks_ids: !read[0].as_ref().is_some_and(has_ids),
        ..Merger::default()
    };
    let mut scene = None;
    let has = |key: &str| read[1].as_ref().is_some_and(|value| value.get(key).is_some());
    let foreign = || {
        Error::new(
            files[1].0,
            "these are not three versions of one of a Backlot project's JSON files",
        )
    };
    let mut merged = if has("kind") {
        let scenes = [0, 1, 2].map(|side| {
            read[side]
                .as_ref()
                .map(|value| Ok(canonical_scene(files[side].0, value)?.0))
                .transpose()
        });
        let scenes: Vec<Option<Value>> = scenes.into_iter().collect::<Result<_>>()?;
        let three: Three = [0, 1, 2].map(|side| scenes[side].as_ref());
        let mut merged = merger.merge(three).ok_or_else(foreign)?;
        merger.mend_tree(&mut merged, three);
        // Git takes a new scene that is much like a deleted one for the same, renamed.
        let [old_id, our_id, their_id] = three.map(|side| side.map(|scene| scene["id"].clone()));
        if !merger.base_lacks_ids && our_id != their_id && [&our_id, &their_id].contains(&&old_id) {
            merger.conflict(&["id"], our_id, their_id);
        }
        let (file, bare) = canonical_scene(files[1].0, &merged)?;
        scene = Some(bare);
        file
    } else if has("chunks") {
        merger
            .tiles([0, 1, 2].map(|side| read[side].as_ref()))
            .ok_or_else(foreign)?
    } else {
        let forms = [0, 1, 2].map(|side| read[side].as_ref().map(canonical));
        let kind = (0..7)
            .find(|kind| forms.iter().flatten().all(|form| form[*kind].is_some()))
            .ok_or_else(foreign)?;
        let mut three = forms.map(|form| form?[kind].take());
        three
            .iter_mut()
            .flatten()
            .filter(|_| has("format"))
            .for_each(complete_settings);
        let merged = merger
            .merge(three.each_ref().map(Option::as_ref))
            .and_then(|value| canonical(&value)[kind].take());
        // Each side's changes were sound, and together they are not.
        merged
            .or_else(|| {
                merger.conflicts.clear();
                merger.conflict(&[], read[1].clone(), read[2].clone());
                read[1].clone()
            })
            .ok_or_else(foreign)?
    };
    // A project stays in format 1 until it is opened and saved, since that converts its texts too.
    if let Some(format) = merged.get_mut("format") {
        *format = read
            .iter()
            .flatten()
            .filter_map(|side| side["format"].as_u64())
            .max()
            .into();
    }
    let mut conflicts: Vec<String> = merger
        .conflicts
        .iter()
        .filter(|conflict| conflict.was.is_none())
        .map(|conflict| conflict.place(scene.as_ref()))
        .collect();
    if has("chunks") && cells::is_painted_and_deleted([0, 1, 2].map(|side| read[side].as_ref())) {
        merged[DELETED] = true.into();
        conflicts.push("one side has deleted this region's layer, and the other has painted on it".into());
    }
    let mut all = merger.conflicts;
    all.extend(still_open([&known[0], &known[1], &known[2]]));
    all.sort_by(Conflict::order);
    if let Some(fields) = merged.as_object_mut().filter(|_| !all.is_empty()) {
        fields.insert(Conflict::KEY.into(), json!(all));
    }
    Ok(MergedFile {
        text: json::write(&merged),
        conflicts,
    })
}

/// The settings and some of the assets, without conflicts.
fn part(document: &Document, wanted: impl Fn(&AssetPath) -> bool) -> Document {
    let assets = document
        .assets
        .clone()
        .into_iter()
        .filter(|(path, _)| wanted(path))
        .collect();
    Document::from_parts(
        Arc::new(Settings {
            conflicts: Vec::new(),
            ..document.settings().clone()
        }),
        assets,
    )
}

/// The side that has changed, if only one has.
fn changed_one<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if theirs == base || theirs == ours {
        Some(ours)
    } else {
        (ours == base).then_some(theirs)
    }
}

/// The settings, or one asset that both have, by its files. `None` for a picture, a sound or a line of text that both have changed.
fn merge_part(three: [&Document; 3], path: Option<&AssetPath>) -> Option<Document> {
    let files = three.map(|document| part(document, |other| Some(other) == path).to_whole_files());
    let mut merged = Files::new();
    for name in BTreeSet::from_iter(files[1].keys().chain(files[2].keys())) {
        let bytes = files.each_ref().map(|side| side.get(name).cloned());
        let result = match changed_one(bytes.clone()) {
            Some(bytes) => bytes,
            None if path.is_some() && name == PROJECT_FILE => bytes[1].clone(),
            None if name.to_lowercase().ends_with(".json") => {
                let absent = |side: usize| if side == 0 { &b""[..] } else { b"{}" };
                let merged =
                    merge_files([0, 1, 2].map(|side| (name.as_str(), bytes[side].as_deref().unwrap_or(absent(side)))));
                Some(merged.ok()?.text.as_bytes().into())
            }
            None => {
                let is_text = |blob: &&Blob| blob.kind().is_code() || blob.kind() == AssetKind::Table;
                let [base, ours, theirs] = three.map(|document| document.blob(path?).filter(is_text).map(Blob::text));
                Some(diffy::merge(base?, ours?, theirs?).ok()?.as_bytes().into())
            }
        };
        merged.extend(result.map(|bytes| (name.clone(), bytes)));
    }
    Document::from_files(&merged).ok()
}

impl Document {
    /// Ours with what theirs has changed since the base, and notes on what no conflict could be kept for.
    pub fn merge(base: &Self, ours: &Self, theirs: &Self) -> (Self, Vec<String>) {
        let (three, mut notes) = ([base, ours, theirs], Vec::new());
        let mut conflicts = still_open(three.map(|document| &document.settings.conflicts[..]));
        let settings = changed_one(three.map(|document| part(document, |_| false).settings));
        let settings = settings
            .or_else(|| Some(merge_part(three, None)?.settings))
            .unwrap_or(ours.settings.clone());
        conflicts.extend(settings.conflicts.clone());
        let mut assets = std::collections::BTreeMap::new();
        for path in BTreeSet::from_iter(ours.assets.keys().chain(theirs.assets.keys())) {
            let found @ [_, mine, others] = three.map(|document| document.assets.get(path).map(Version));
            let asset = match (changed_one(found), mine, others) {
                (Some(one), ..) => one.map(|version| version.0.clone()),
                (None, Some(Version(mine)), Some(Version(others))) => match merge_part(three, Some(path)) {
                    Some(mut merged) => {
                        conflicts.extend(merged.settings.conflicts.clone());
                        merged.assets.remove(path)
                    }
                    None => {
                        let copy = ours.free_path(path.folder(), &format!("{} theirs", path.stem()), path.ending());
                        notes.push(format!(
                            "{path} was changed both here and outside; the outside version is now {copy}"
                        ));
                        assets.insert(copy, others.clone());
                        Some(mine.clone())
                    }
                },
                _ => {
                    notes.push(format!(
                        "{path} was deleted on one side and changed on the other, and is kept"
                    ));
                    mine.or(others).map(|version| version.0.clone())
                }
            };
            assets.extend(asset.map(|asset| (path.clone(), asset)));
        }
        conflicts.sort_by(Conflict::order);
        let merged = Self::from_parts(
            Arc::new(Settings {
                conflicts,
                ..Settings::clone(&settings)
            }),
            assets,
        );
        (
            Self {
                damaged: theirs.damaged.clone(),
                ..merged
            },
            notes,
        )
    }
}

/// An asset that compares quickly with a clone of itself.
#[derive(Clone, Copy)]
struct Version<'a>(&'a Asset);

impl PartialEq for Version<'_> {
    fn eq(&self, other: &Self) -> bool {
        matches!((self.0, other.0), (Asset::Scene(a), Asset::Scene(b)) if Arc::ptr_eq(a, b)) || self.0 == other.0
    }
}
