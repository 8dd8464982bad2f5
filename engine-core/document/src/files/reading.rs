//! Reads a project's files into a document. A file that cannot be read is noted, and the rest are read all the same.

use super::{
    FORMAT, Files, PROJECT_FILE, Source, decode_text, from_value, owner, parse_json, scene_file, settings_file,
};
use crate::{Asset, AssetKind, AssetPath, Blob, Conflict, Document, Error, Image, Model, Result, Settings};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

/// Reads one file of a project. Errors name it by its path in the project.
pub(super) type Read<'a> = &'a (dyn Fn(&str) -> Result<Arc<[u8]>> + Sync);

pub(crate) fn nothing(name: &str) -> Result<Arc<[u8]>> {
    Err(Error::new(name, "the file is missing"))
}

#[derive(Default)]
struct Notes {
    conflicts: Vec<Conflict>,
    /// The scenes whose tiles lie in other files than a save would put them in, as a merge can leave them.
    to_rewrite: BTreeSet<String>,
}

pub(crate) struct Reading<'a> {
    read: Read<'a>,
    notes: Mutex<Notes>,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(read: Read<'a>) -> Self {
        Self { read, notes: Mutex::default() }
    }

    fn notes(&self) -> std::sync::MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn rewrite(&self, scene: &str) {
        self.notes().to_rewrite.insert(scene.to_owned());
    }

    /// One of Backlot's own files, without its conflicts.
    pub(super) fn json(&self, name: &str) -> Result<Arc<[u8]>> {
        let bytes = (self.read)(name)?;
        let text = decode_text(name, &bytes)?;
        if let Some(at) = text.find("\n<<<<<<< ") {
            let cause = "git has left its conflict marks in it; docs/teams.md says how to merge it again";
            return Err(Error::new(name, cause).at(format!("line {}", text[..at].split('\n').count() + 1)));
        }
        if !text.contains(&format!("\"{}\"", Conflict::KEY)) {
            return Ok(bytes.clone());
        }
        let mut value = parse_json(name, &bytes)?;
        let conflicts = Conflict::take_from(name, &mut value)?;
        self.notes().conflicts.extend(conflicts.iter().cloned());
        Ok(if conflicts.is_empty() { bytes.clone() } else { super::json::write(&value).as_bytes().into() })
    }

    fn values<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        from_value(parse_json(name, &self.json(name)?)?).map_err(|cause| Error::new(name, cause))
    }

    /// The settings that lie beside an image or a model.
    fn beside<T: Default + DeserializeOwned>(&self, asset: &AssetPath, names: &[String]) -> Result<T> {
        let beside = settings_file(asset);
        if names.binary_search(&beside).is_ok() { self.values(&beside) } else { Ok(T::default()) }
    }

    fn asset(&self, path: &AssetPath, kind: AssetKind, names: &[String]) -> Result<Asset> {
        let name = path.as_str();
        Ok(match kind {
            AssetKind::Scene => {
                let mut scene = scene_file::read(path, &self.json(name)?, self)?;
                if crate::merge::settle_cells(path, &mut scene, &mut self.notes().conflicts) {
                    self.rewrite(name);
                }
                Asset::Scene(Arc::new(scene))
            }
            AssetKind::TileSet => Asset::TileSet(Arc::new(parse_json(name, &self.json(name)?)?)),
            AssetKind::Clip => Asset::Clip(Arc::new(parse_json(name, &self.json(name)?)?)),
            AssetKind::Machine => Asset::Machine(Arc::new(parse_json(name, &self.json(name)?)?)),
            AssetKind::Image => Asset::Image(Image::new((self.read)(name)?, self.beside(path, names)?)),
            AssetKind::Model => Asset::Model(Model::new((self.read)(name)?, self.beside(path, names)?)),
            AssetKind::Material => Asset::Material(Arc::new(self.values(name)?)),
            AssetKind::Sound | AssetKind::Font | AssetKind::Script | AssetKind::Shader | AssetKind::Table => {
                Asset::Blob(Blob::new(kind, (self.read)(name)?))
            }
        })
    }

    /// The document, and the scenes that a save must write anew. `names` is sorted. What is not `wanted` is as in `known`, and so
    /// is what cannot be read.
    pub(super) fn document(
        self,
        names: &[String],
        known: &Document,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<(Document, BTreeSet<String>)> {
        let mut settings = settings(parse_json(PROJECT_FILE, &self.json(PROJECT_FILE)?)?)?;
        let mut assets =
            BTreeMap::from_iter(known.assets.clone().into_iter().filter(|(path, _)| !wanted(path.as_str())));
        let mut damaged = Vec::from_iter(known.damaged.iter().filter(|error| !wanted(&owner(&error.file))).cloned());
        for (name, kind) in
            names.iter().filter(|name| wanted(name)).filter_map(|name| Some((name, AssetKind::of(name)?.0)))
        {
            let path = AssetPath::try_from(name.clone()).ok().filter(|path| path.as_str() == name);
            let Some(path) = path else {
                damaged.push(Error::new(name, "a project's file cannot have such a name; rename it"));
                continue;
            };
            let (read, old) = (self.asset(&path, kind, names), known.assets.get(&path));
            let read = read.map_err(|error| damaged.push(error)).ok();
            // The old one has its pixels or its triangles at hand.
            assets.extend(read.filter(|new| Some(new) != old).or(old.cloned()).map(|asset| (path, asset)));
        }
        let is_kept = |own: &Conflict| {
            let asset = owner(&own.file);
            own.file != PROJECT_FILE && (!wanted(&asset) || damaged.iter().any(|error| owner(&error.file) == asset))
        };
        let Notes { conflicts, to_rewrite } = std::mem::take(&mut *self.notes());
        let kept = known.settings.conflicts.iter().filter(|own| is_kept(own)).cloned();
        settings.conflicts = conflicts.into_iter().filter(|own| !is_kept(own)).chain(kept).collect();
        settings.conflicts.sort_by(Conflict::order);
        Ok((Document { damaged: damaged.into(), ..Document::from_parts(Arc::new(settings), assets) }, to_rewrite))
    }
}

fn settings(mut value: Value) -> Result<Settings> {
    let fail = |cause: String| Err(Error::new(PROJECT_FILE, cause));
    match value.as_object_mut().and_then(|fields| fields.remove("format")?.as_u64()) {
        Some(FORMAT) => from_value(value).or_else(fail),
        Some(newer) if newer > FORMAT => fail(format!(
            "the project has format {newer}, and this Backlot reads up to format {FORMAT}; update Backlot"
        )),
        _ => fail("this is not a Backlot project: it names no known \"format\"".into()),
    }
}

/// For each kind of JSON file but scenes and regions: a value in its canonical form, or `None` if it is of another kind.
pub(crate) fn canonical(value: &Value) -> [Option<Value>; 7] {
    fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
        from_value(value.clone()).ok()
    }
    let sources = [
        settings(value.clone()).ok().map(|own| Source::Settings(Arc::new(own))),
        read(value).map(Source::TileSet),
        read(value).map(Source::Clip),
        read(value).map(Source::Machine),
        read(value).map(Source::Material),
        read(value).map(Source::ImageSettings),
        read(value).map(Source::ModelSettings),
    ];
    sources.map(|source| Some(source?.value(false)))
}

impl Document {
    /// Fails if any file cannot be read.
    pub fn from_files(files: &Files) -> Result<Self> {
        let read = |name: &str| files.get(name).cloned().map_or_else(|| nothing(name), Ok);
        let document = Self::read(&Vec::from_iter(files.keys().cloned()), &read)?;
        document.damaged.first().cloned().map_or(Ok(document), Err)
    }

    /// The settings, and the assets that `names` lists in their order, from wherever `read` finds a file by its path.
    pub fn read(names: &[String], read: Read) -> Result<Self> {
        Ok(Reading::new(read).document(names, &Self::new(""), |_| true)?.0)
    }
}

/// One that does not spill.
pub(crate) fn scene_of(path: &AssetPath, value: &Value) -> Result<crate::Scene> {
    scene_file::read(path, value.to_string().as_bytes(), &Reading::new(&nothing))
}
