//! The registry of importers, as a plug-in uses it.

use backlot_document::{Document, IdSource, Result, Scene};
use backlot_import::{Builder, Importer, Importers, Options};
use std::path::Path;

/// Each line of a file names a scene.
struct SceneList;

impl Importer for SceneList {
    fn name(&self) -> &str {
        "Scene list"
    }

    fn endings(&self) -> &[&str] {
        &["levels"]
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        for name in std::fs::read_to_string(file).unwrap().lines() {
            builder.scene(Scene::new(name));
        }
        Ok(())
    }
}

#[test]
fn an_added_importer_reads_its_files_alone_or_from_a_folder_and_is_named_among_the_endings() {
    let folder = tempfile::tempdir().unwrap();
    let list = folder.path().join("game.LEVELS");
    let notes = folder.path().join("notes.txt");
    std::fs::write(&list, "Cave\nTower").unwrap();
    std::fs::write(&notes, "hello").unwrap();
    let import = |importers: &Importers, file: &Path| {
        importers.import(file, &Document::new(""), &mut IdSource::seeded(1), Options::default())
    };
    let mut importers = Importers::default();
    assert!(import(&importers, &list).is_err());
    assert!(importers.files_in(folder.path()).unwrap().is_empty());

    importers.add(SceneList);
    let scenes = import(&importers, &list).unwrap().scenes;
    assert_eq!([scenes[0].stem(), scenes[1].stem()], ["cave", "tower"]);
    assert_eq!(importers.files_in(folder.path()).unwrap(), [list]);
    let refusal = import(&importers, &notes).unwrap_err().cause().to_string();
    assert!(refusal.starts_with("this is not a file that Backlot imports, whose names end in tmx, tmj, json, "));
    assert!(refusal.ends_with(", csv, ink, levels"), "{refusal}");
}

/// Makes a scene of its own name from a file that begins with that.
struct Claiming(&'static str);

impl Importer for Claiming {
    fn name(&self) -> &str {
        self.0
    }

    fn endings(&self) -> &[&str] {
        &["data"]
    }

    fn recognises(&self, file: &Path) -> bool {
        std::fs::read_to_string(file).is_ok_and(|text| text.starts_with(self.0))
    }

    fn import(&self, _: &Path, builder: &mut Builder) -> Result<()> {
        builder.scene(Scene::new(self.0));
        Ok(())
    }
}

#[test]
fn the_content_chooses_among_importers_that_share_an_ending() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(format!("{name}.data"));
    for name in ["cave", "tower", "other"] {
        std::fs::write(file(name), name).unwrap();
    }
    let mut importers = Importers::default();
    importers.add(Claiming("cave"));
    importers.add(Claiming("tower"));
    let import = |name| {
        importers.import(
            &file(name),
            &Document::new(""),
            &mut IdSource::seeded(1),
            Options::default(),
        )
    };
    for name in ["cave", "tower"] {
        assert_eq!(import(name).unwrap().scenes[0].stem(), name);
    }
    assert!(
        import("other")
            .unwrap_err()
            .to_string()
            .ends_with("one of these formats: cave, tower")
    );
    assert!(
        import("gone")
            .unwrap_err()
            .to_string()
            .ends_with("no such file or folder")
    );
    assert_eq!(
        importers.files_in(folder.path()).unwrap(),
        [file("cave"), file("tower")]
    );
}
