//! Merges three versions of one of a project's JSON files, as git asks for.

use super::cells::{is_painted_and_deleted, merge_tiles};
use super::merger::{Merger, Three, still_open};
use super::tree::mend_tree;
use crate::assets::Link;
use crate::base::{AssetPath, Cause, Error, Result, json, parse_json, to_value};
use crate::files::{DELETED, FileKind, SceneLayout, scene_file};
use crate::project::{Conflict, Settings};
use crate::scene::Scene;
use crate::tiles::Tiles;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::HashMap;

#[non_exhaustive]
pub struct MergedFile {
    pub text: String,
    /// The places, in words, of the conflicts that this merge has made.
    pub conflicts: Vec<String>,
}

/// One side's file.
struct Version<'a> {
    /// For errors.
    name: &'a str,
    /// `None` for the base of a file that both sides have added.
    value: Option<Value>,
    /// Those that it has from earlier merges.
    conflicts: Vec<Conflict>,
}

impl<'a> Version<'a> {
    fn parse(name: &'a str, bytes: &[u8]) -> Result<Self> {
        let mut value = parse_json(name, bytes)?;
        let conflicts = Conflict::take_from("", &mut value).map_err(|error| error.in_file(name))?;
        Ok(Self {
            name,
            value: Some(value),
            conflicts,
        })
    }

    fn parse_base(name: &'a str, bytes: &[u8]) -> Result<Self> {
        if matches!(bytes.trim_ascii(), b"" | b"null") {
            return Ok(Self {
                name,
                value: None,
                conflicts: Vec::new(),
            });
        }
        Self::parse(name, bytes)
    }

    fn has(&self, key: &str) -> bool {
        self.value.as_ref().is_some_and(|value| value.get(key).is_some())
    }

    fn not_mergeable(&self) -> Error {
        Error::of(self.name, Cause::NotMergeable)
    }
}

/// Merges the base, ours and theirs, each a name for errors and the bytes of one of a project's JSON files. An empty base stands for
/// a file that both have added. Conflicts are listed in the result, which has our values.
pub fn merge_files(files: [(&str, &[u8]); 3]) -> Result<MergedFile> {
    let [(base_name, base), (our_name, ours), (their_name, theirs)] = files;
    let versions = [
        Version::parse_base(base_name, base)?,
        Version::parse(our_name, ours)?,
        Version::parse(their_name, theirs)?,
    ];
    let [base, ours, theirs] = &versions;
    let three: Three = versions.each_ref().map(|version| version.value.as_ref());
    let mut merger = Merger {
        base_lacks_ids: !base.value.as_ref().is_some_and(has_ids),
        ..Merger::default()
    };

    let mut scene = None;
    let mut merged = if ours.has("kind") {
        let merged = merge_scenes(&mut merger, &versions)?;
        scene = Some(merged.scene);
        merged.file
    } else if ours.has("base") {
        merge_links(three).ok_or_else(|| ours.not_mergeable())?
    } else if ours.has("chunks") {
        merge_tiles(&mut merger, three).ok_or_else(|| ours.not_mergeable())?
    } else {
        merge_others(&mut merger, three).ok_or_else(|| ours.not_mergeable())?
    };
    // A project stays in format 1 until it is opened and saved, since that converts its texts too.
    if let Some(format) = merged.get_mut("format") {
        *format = three
            .iter()
            .flatten()
            .filter_map(|side| side["format"].as_u64())
            .max()
            .into();
    }

    let certain = merger.conflicts.iter().filter(|conflict| conflict.was.is_none());
    let mut places: Vec<String> = certain.map(|conflict| conflict.place(scene.as_ref())).collect();
    if ours.has("chunks") && is_painted_and_deleted(three) {
        merged[DELETED] = true.into();
        places.push("one side has deleted this region's layer, and the other has painted on it".into());
    }
    let mut conflicts = merger.conflicts;
    conflicts.extend(still_open(&base.conflicts, &ours.conflicts, &theirs.conflicts));
    conflicts.sort_by(Conflict::order);
    if !conflicts.is_empty()
        && let Some(fields) = merged.as_object_mut()
    {
        fields.insert(Conflict::KEY.into(), json!(conflicts));
    }
    Ok(MergedFile {
        text: json::write(&merged),
        conflicts: places,
    })
}

fn merge_scenes(merger: &mut Merger, versions: &[Version; 3]) -> Result<CanonicalScene> {
    let mut files = [None, None, None];
    for (file, version) in files.iter_mut().zip(versions) {
        if let Some(value) = &version.value {
            *file = Some(canonical_scene(version.name, value)?.file);
        }
    }
    let [_, ours, _] = versions;
    let three: Three = files.each_ref().map(Option::as_ref);
    let mut merged = merger.merge(three).ok_or_else(|| ours.not_mergeable())?;
    mend_tree(merger, &mut merged, three);
    // Git takes a new scene that is much like a deleted one for the same, renamed.
    let [old_id, our_id, their_id] = three.map(|side| side.map(|scene| scene["id"].clone()));
    if !merger.base_lacks_ids && our_id != their_id && (old_id == our_id || old_id == their_id) {
        merger.conflict(&["id"], our_id, their_id);
    }
    canonical_scene(ours.name, &merged)
}

/// Of two imports of one source the newer counts. Both sides' assets merge towards it, since they began from one base.
fn merge_links(three: Three) -> Option<Value> {
    let [base, ours, theirs] = three.map(|side| Link::deserialize(side?).ok());
    let (ours, theirs) = (ours?, theirs?);
    let (newer, older) = if theirs.saved > ours.saved || base.as_ref() == Some(&ours) {
        (theirs, ours)
    } else {
        (ours, theirs)
    };
    // The other side may have renamed some assets.
    let new_path = |path: &AssetPath| {
        let (key, _) = base.as_ref()?.assets.iter().find(|(_, old)| old.path == *path)?;
        Some(older.assets.get(key)?.path.clone()).filter(|renamed| renamed != path)
    };
    Some(to_value(&newer.after_renames(new_path).unwrap_or(newer)))
}

/// Any file but a scene's or a region's. `None` unless all three are of one kind.
fn merge_others(merger: &mut Merger, three: Three) -> Option<Value> {
    let (kind, mut files) = FileKind::ALL
        .into_iter()
        .find_map(|kind| Some((kind, all_canonical(kind, three)?)))?;
    if kind == FileKind::Settings {
        for file in files.iter_mut().flatten() {
            complete_settings(file);
        }
    }
    let merged = merger.merge(files.each_ref().map(Option::as_ref));
    if let Some(merged) = merged.and_then(|file| kind.canonical(&file)) {
        return Some(merged);
    }
    // Each side's changes were sound, and together they are not.
    let [_, ours, theirs] = three;
    merger.conflicts.clear();
    merger.conflict(&[], ours.cloned(), theirs.cloned());
    ours.cloned()
}

fn all_canonical(kind: FileKind, three: Three) -> Option<[Option<Value>; 3]> {
    let mut files = [None, None, None];
    for (file, side) in files.iter_mut().zip(three) {
        if let Some(side) = side {
            *file = Some(kind.canonical(side)?);
        }
    }
    Some(files)
}

/// A list that is left out of the settings is the standard one, and not an empty one.
pub(super) fn complete_settings(file: &mut Value) {
    if let Some(fields) = file.as_object_mut()
        && let Value::Object(defaults) = to_value(&Settings::default())
    {
        for (name, value) in defaults {
            fields.entry(name).or_insert(value);
        }
    }
}

struct CanonicalScene {
    /// As a save would write it.
    file: Value,
    /// Without its tiles.
    scene: Scene,
}

/// The files of the scene's regions are not needed.
fn canonical_scene(name: &str, file: &Value) -> Result<CanonicalScene> {
    let mut bare = file.clone();
    let mut layers = HashMap::new();
    for entity in bare
        .get_mut("entities")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
    {
        if let Some(tiles) = entity.as_object_mut().and_then(|object| object.shift_remove("tiles")) {
            Tiles::deserialize(&tiles)
                .map_err(|error| Error::new(name, error).at(format!("entity {}", entity["name"])))?;
            layers.insert(entity["id"].as_str().unwrap_or_default().to_lowercase(), tiles);
        }
    }
    let scene = scene_file::scene_of(&AssetPath::for_name("", "", ""), &bare).map_err(|error| error.in_file(name))?;
    let mut file = scene_file::write(&scene, &SceneLayout::new());
    for entity in file["entities"].as_array_mut().into_iter().flatten() {
        if let Some(tiles) = layers.remove(entity["id"].as_str().unwrap_or_default())
            && tiles != json!({})
        {
            entity["tiles"] = tiles;
        }
    }
    Ok(CanonicalScene { file, scene })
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
