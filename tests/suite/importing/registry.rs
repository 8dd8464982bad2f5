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
    assert_eq!(
        import(&importers, &notes).unwrap_err().cause().to_string(),
        "this is not a file that Backlot imports, whose names end in tmx, tmj, json, tsx, tsj, world, ldtk, ase, \
         aseprite, png, jpg, jpeg, bmp, tga, gif, glb, gltf, fbx, obj, vox, bsp, pk3, mdl, bvh, wav, ogg, ttf, otf, rhai, wgsl, \
         csv, levels"
    );
}
