//! A project in a real git repository, with two branches to merge.

use crate::support::*;
use backlot_document::{Document, Files, IdSource, Store};
use backlot_model::{Editor, ViewState, builtin_commands};
use serde_json::{Value, json};
use std::path::Path;

/// Returns whether it succeeded.
pub fn git(root: &Path, words: &str) -> bool {
    let mut git = std::process::Command::new("git");
    git.args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.invalid",
        "-c",
        "commit.gpgsign=false",
    ]);
    output_of(git.args(words.split(' ')).current_dir(root)).status.success()
}

pub struct Repository(tempfile::TempDir);

/// That of a test which fails is kept, to be looked at.
impl Drop for Repository {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.disable_cleanup(true);
            eprintln!("The repository is in {}", self.root().display());
        }
    }
}

impl Repository {
    /// With these files committed on the branches `mine` and `theirs`.
    pub fn of(files: &Files) -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        repository.git("init -b mine");
        backlot_model::use_merge_driver(repository.root(), &program("backlot")).unwrap();
        repository.replace_files(files);
        repository.commit();
        repository.git("branch theirs");
        repository
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn git(&self, words: &str) {
        assert!(git(self.root(), words), "git {words}");
    }

    pub fn commit(&self) {
        self.git("add --all");
        self.git("commit --allow-empty -m work");
    }

    pub fn replace_files(&self, files: &Files) {
        for name in files_in(self.root()).keys() {
            std::fs::remove_file(self.root().join(name)).unwrap();
        }
        for (name, bytes) in files {
            let path = self.root().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
    }

    pub fn open(&self) -> Document {
        Store::open(self.root()).unwrap().1
    }

    /// Changes the project in the editor, saves it and commits it. Returns it as it then is.
    pub fn work(&self, branch: &str, edit: impl FnOnce(&mut Editor)) -> Document {
        self.git(&format!("switch {branch}"));
        let (mut store, document) = Store::open(self.root()).unwrap();
        let mut editor = Editor::new(document, ViewState::default(), IdSource::random(), builtin_commands());
        edit(&mut editor);
        store.save(editor.document()).unwrap();
        self.commit();
        editor.document().clone()
    }

    /// Returns whether git went through without stopping.
    pub fn merge(&self) -> bool {
        self.git("switch mine");
        git(self.root(), "merge theirs --no-edit")
    }
}

pub fn remove_item_ids(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_item_ids),
        Value::Object(fields) => {
            if !fields.contains_key("order") {
                fields.shift_remove("id");
            }
            for later in ["first_index", "in_turn", "renames", "former_saves"] {
                fields.shift_remove(later);
            }
            fields.values_mut().for_each(remove_item_ids);
        }
        _ => {}
    }
}

/// As format 1 stored a layer: in its scene, or with more than 64 chunks all in regions that are named after that.
fn layer_in_format_1(scene: &str, layer: &backlot_document::Entity, files: &mut Files) -> Value {
    let mut tiles = json!(layer.tiles);
    let Some(chunks) = tiles["chunks"].as_object().filter(|chunks| chunks.len() > 64).cloned() else {
        return tiles;
    };
    let mut regions = std::collections::BTreeMap::<[i32; 2], Value>::new();
    for (place, rows) in chunks {
        let (x, y) = place.split_once(',').unwrap();
        let region = regions.entry([x, y].map(|number| number.parse::<i32>().unwrap().div_euclid(8)));
        region.or_insert(json!({ "sets": tiles["sets"], "chunks": {} }))["chunks"][&place] = rows;
    }
    for ([x, y], region) in &regions {
        let name = format!(
            "{}.tiles/{}/{x}_{y}.json",
            scene.trim_end_matches(".scene.json"),
            layer.id
        );
        files.insert(name, format!("{region:#}\n").as_bytes().into());
    }
    tiles.as_object_mut().unwrap().shift_remove("chunks");
    tiles["regions"] = regions.keys().map(|[x, y]| format!("{x},{y}")).collect();
    tiles
}

/// A project's files as the first release wrote them, going by its manual.
pub fn in_format_1(document: &Document) -> Files {
    let mut files = Files::new();
    for (name, bytes) in document
        .to_files()
        .into_iter()
        .filter(|(name, _)| !name.contains(".tiles/"))
    {
        let Ok(mut value) = serde_json::from_slice::<Value>(&bytes) else {
            files.insert(name, bytes);
            continue;
        };
        remove_item_ids(&mut value);
        if let Some(format) = value.get_mut("format") {
            *format = 1.into();
        }
        if let Some(scene) = document.scene(&path(&name)) {
            for (written, entity) in value["entities"]
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .zip(scene.entities())
            {
                if let Some(tiles) = written.get_mut("tiles") {
                    *tiles = layer_in_format_1(&name, entity, &mut files);
                }
            }
        }
        files.insert(name, format!("{value:#}\n").as_bytes().into());
    }
    files
}
