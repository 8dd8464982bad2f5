//! The indoor levels that benchmarks run on.

use backlot_document::components::Walker;
use backlot_document::{Document, IdSource};
use backlot_model::Template;
use backlot_world::World;
use glam::Affine3A;
use std::path::PathBuf;

/// The theatre, and the Quake 3 maps that the arguments name; each with the seconds that reading it took.
pub fn all() -> Vec<(String, Document, f64)> {
    let files = std::env::args_os()
        .skip(1)
        .map(PathBuf::from)
        .filter(|path| backlot_import::is_importable(path));
    let read = |file: Option<PathBuf>| {
        let start = std::time::Instant::now();
        let mut ids = IdSource::seeded(1);
        let mut document = Document::new("Map");
        match &file {
            Some(file) => {
                let imported = backlot_import::import(file, &document, &mut ids, Default::default());
                for patch in imported.unwrap().patches.iter_mut() {
                    document.apply(patch);
                }
            }
            None => document = Template::Theatre.document(None, &mut ids).unwrap(),
        }
        let name = file.map_or("theatre".into(), |file| {
            file.file_stem().unwrap().to_string_lossy().into_owned()
        });
        (name, document, start.elapsed().as_secs_f64())
    };
    [None].into_iter().chain(files.map(Some)).map(read).collect()
}

pub fn starts(world: &World) -> Vec<Affine3A> {
    let is_start = |entity: &&std::sync::Arc<backlot_document::Entity>| {
        entity.has::<Walker>() || entity.name.starts_with("info_player_deathmatch")
    };
    world
        .scene()
        .descendants(None)
        .filter(is_start)
        .map(|entity| world.scene().matrix3d(Some(entity.id)))
        .collect()
}
