//! Quake 3 maps, bare or in an archive. Each becomes a model, its materials, and a scene that can be walked at once.

mod entities;
mod error;
mod file;
mod geometry;
mod keys;
mod library;
mod materials;
mod words;

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use crate::models::fault::Fault;
use crate::source;
use backlot_document::{Error, Model, ModelSettings, Reader, Result};
use library::Library;
use materials::Painter;
use std::path::Path;

const READER: Reader = |bytes, settings| geometry::read(bytes, settings.curve_steps).map_err(Into::into);

pub(super) struct Quake3;

impl Importer for Quake3 {
    fn name(&self) -> &str {
        "Quake 3 map"
    }

    fn endings(&self) -> &[&str] {
        &["bsp", "pk3"]
    }

    fn role(&self, _: &Path) -> Role {
        Role::Whole
    }

    fn model_reader(&self) -> Option<Reader> {
        Some(READER)
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let mut library = Library::around(file)?;
        let is_archive = source::ends_with(file, &["pk3"]);
        let packed = if is_archive { library.maps() } else { Vec::new() };
        if is_archive && packed.is_empty() {
            return Err(Error::new(
                file.display(),
                "the archive holds no map, which would end in .bsp",
            ));
        }
        let scripts = materials::scripts(&mut library);
        let mut painter = Painter {
            file,
            library: &mut library,
            scripts: &scripts,
            builder,
        };
        if !is_archive {
            return add_map(file, &source::read(file)?, &mut painter);
        }
        for name in packed {
            if let Some(bytes) = painter.library.read(&name) {
                add_map(&file.join(&name), &bytes?, &mut painter)?;
            }
        }
        Ok(())
    }
}

/// `path` names the map, and may lead into an archive.
fn add_map(path: &Path, bytes: &[u8], painter: &mut Painter) -> Result<()> {
    let fail = |fault: Fault| fault.in_file(path);
    let name = source::stem(path);
    let mut settings = ModelSettings::default();
    if let Some(steps) = painter.builder.options().curve_steps {
        settings.curve_steps = steps;
    }
    let content = geometry::read(bytes, settings.curve_steps).map_err(fail)?;
    let map = file::Map::new(bytes).map_err(fail)?;
    let keys = keys::read(&map).map_err(fail)?;
    settings.materials = painter.materials(&map, &name)?;
    let model = Model::new(bytes, settings).holding(content, READER);
    let asset = painter.builder.model(&name, ".bsp", model.clone());
    let content = model
        .content()
        .map_err(|cause| Error::new(painter.file.display(), cause))?;
    let scene = entities::scene(&name, &map, &keys, &asset, content, painter.builder);
    painter.builder.scene(scene);
    Ok(())
}
