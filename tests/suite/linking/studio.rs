//! A project beside a folder of art, and the files that an artist saves there.

use crate::importing::motions::rigged;
use crate::importing::tiled::map_with;
use crate::support::bytes::bytes;
use crate::support::*;
use backlot_document::{Asset, AssetKind, Document, Entity, Patch, Store};
use backlot_import::{Options, Sources, Update};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

/// An Aseprite file with a frame of 8×8 in each colour, and tags with their first and last frames.
pub fn sheet(colors: &[[u8; 4]], tags: &[(&str, i16, i16)]) -> Vec<u8> {
    let sized = |body: Vec<u8>| [&(body.len() as u32 + 4).to_le_bytes(), &body[..]].concat();
    let name = |text: &str| bytes().shorts(&[text.len() as i16]).raw(text.as_bytes()).0;
    let layer = sized(bytes().shorts(&[0x2004, 1, 0, 0, 0, 0, 0, 255, 0]).raw(&name("Body")).0);
    let mut listed = bytes().shorts(&[0x2018, tags.len() as i16]).zeros(8);
    for (tag, first, last) in tags {
        listed = listed.shorts(&[*first, *last]).zeros(13).raw(&name(tag));
    }
    let mut chunks = vec![layer, sized(listed.0)];
    let mut file = bytes()
        .shorts(&[0xa5e0_u16 as i16, colors.len() as i16, 8, 8, 32, 1, 0, 100])
        .0;
    file.resize(124, 0);
    for color in colors {
        let cel = bytes()
            .shorts(&[0x2005, 0, 0, 0])
            .raw(&[255, 0, 0])
            .zeros(7)
            .shorts(&[8, 8])
            .raw(&color.repeat(64));
        chunks.push(sized(cel.0));
        let head = bytes().shorts(&[0xf1fa_u16 as i16, chunks.len() as i16, 100, 0, 0, 0]);
        file.extend(sized(head.raw(&std::mem::take(&mut chunks).concat()).0));
    }
    sized(file)
}

/// A sail on a mast, with these clips, and with further nodes under the mast.
pub fn boat(clips: &[&str], nodes: &[&str], color: [f32; 4]) -> Vec<u8> {
    let mut file = rigged();
    let known = file["animations"].as_array().unwrap().clone();
    let clip = |(name, mut clip): (&&str, Value)| {
        clip["name"] = json!(name);
        clip
    };
    file["animations"] = clips.iter().zip(known).map(clip).collect();
    file["materials"] = json!([{ "name": "Cloth", "pbrMetallicRoughness": { "baseColorFactor": color } }]);
    file["meshes"][0]["primitives"][0]["material"] = json!(0);
    for (index, name) in nodes.iter().enumerate() {
        file["nodes"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "name": name, "camera": 0 }));
        file["nodes"][1]["children"] = (2..=2 + index).collect();
        file["cameras"] = json!([{ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.1 } }]);
    }
    file.to_string().into_bytes()
}

/// A map of 3×2 cells, with some objects.
pub fn map(cells: &str, objects: &str) -> String {
    map_with(&format!(
        r#"<layer id="1" name="Ground" width="3" height="2"><data encoding="csv">{cells}</data></layer>
        <objectgroup id="2" name="Things">{objects}</objectgroup>"#
    ))
}

/// Writes a file with a date of so many minutes from now.
pub fn save_as_of(file: &Path, content: impl AsRef<[u8]>, minutes: i64) {
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(file, content).unwrap();
    let span = Duration::from_secs(60 * minutes.unsigned_abs());
    let date = if minutes < 0 {
        SystemTime::now() - span
    } else {
        SystemTime::now() + span
    };
    std::fs::File::options()
        .write(true)
        .open(file)
        .unwrap()
        .set_modified(date)
        .unwrap();
}

pub struct Studio {
    pub folder: tempfile::TempDir,
    pub document: Document,
    pub sources: Sources,
    pub options: Options,
    store: Store,
    minutes: i64,
}

impl Studio {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let document = Document::new("Game");
        let root = folder.path().join("game");
        let store = Store::create(&root, &document).unwrap();
        let sources = Sources::open(Some(&root), Some(&folder.path().join("user")));
        let mut studio = Self {
            folder,
            document,
            sources,
            options: Options::default(),
            store,

            minutes: 0,
        };
        studio.save(
            "art/art/tiles.png",
            std::fs::read(sample_folder().join("images/tiles.png")).unwrap(),
        );
        studio.catch_up();
        studio
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Each is later than the last.
    pub fn save(&mut self, name: &str, content: impl AsRef<[u8]>) {
        self.minutes += 1;
        save_as_of(&self.file(name), content, self.minutes);
    }

    pub fn import(&mut self, name: &str, content: impl AsRef<[u8]>) {
        self.save(name, content);
        let imported = self.sources.import(&self.file(name), &self.document, self.options);
        self.apply(imported.unwrap().patches);
    }

    pub fn relink(&mut self, asset: &str, name: &str) -> backlot_document::Result<()> {
        let imported = self.sources.relink(&self.document, &path(asset), &self.file(name))?;
        self.apply(imported.patches);
        Ok(())
    }

    pub fn apply(&mut self, patches: Vec<Patch>) {
        for mut patch in patches {
            self.document.apply(&mut patch);
        }
        self.store.save(&self.document).unwrap();
    }

    /// Opens the project anew, and brings in what has changed.
    pub fn catch_up(&mut self) -> Update {
        let (store, document) = backlot_import::open_project(&self.file("game")).unwrap();
        let update = self.sources.catch_up(&document, &self.document);
        self.store = store;
        self.document = update.document.clone();
        self.apply(Vec::new());
        update
    }

    /// Saves a source again, which must then come in.
    pub fn update(&mut self, name: &str, content: impl AsRef<[u8]>) {
        self.save(name, content);
        let update = self.catch_up();
        assert_eq!((update.changed.len(), update.failures), (1, Vec::new()), "{name}");
    }

    pub fn paths(&self, kind: AssetKind) -> Vec<String> {
        self.document.paths(kind).map(ToString::to_string).collect()
    }

    pub fn entity(&self, scene: &str, name: &str) -> Entity {
        let found = self.document.scene(&path(scene)).unwrap().find(name);
        Entity::clone(found.unwrap_or_else(|| panic!("{scene} has no {name}")))
    }

    pub fn edit(&mut self, scene: &str, name: &str, change: impl FnOnce(&mut Entity)) {
        let mut entity = self.entity(scene, name);
        change(&mut entity);
        self.apply(vec![Patch::put(&path(scene), entity)]);
    }

    pub fn edit_asset(&mut self, asset: &str, change: impl FnOnce(&mut Asset)) {
        let mut changed = self.document.asset(&path(asset)).unwrap().clone();
        change(&mut changed);
        self.apply(vec![Patch::put_asset(&path(asset), changed)]);
    }

    /// Adds a scene "level" with one entity.
    pub fn place(&mut self, entity: Entity) {
        let mut scene = backlot_document::Scene::new("level");
        scene.push(None, entity);
        self.apply(vec![Patch::put_asset(&path(LEVEL), Asset::Scene(scene.into()))]);
    }

    pub fn problems(&self) -> Vec<String> {
        backlot_document::check(&self.document)
            .iter()
            .map(ToString::to_string)
            .collect()
    }
}

pub const LEVEL: &str = "scenes/level.scene.json";
