//! Quake 3 maps, bare or in an archive. Each becomes a model, its materials, and a scene that can be walked at once.

mod entities;
mod file;
mod geometry;
mod library;
mod materials;
mod words;

pub(super) use geometry::read;

use super::{Fault, in_file};
use crate::builder::Builder;
use crate::{Options, source};
use backlot_document::{Error, Model, ModelSettings, Result};
use library::Library;
use std::path::Path;

pub(crate) fn import(file: &Path, builder: &mut Builder, options: Options) -> Result<()> {
    let (mut library, is_archive) = (Library::around(file)?, source::ends_with(file, &["pk3"]));
    let names = if is_archive {
        library.maps()
    } else {
        vec![file.to_string_lossy().into_owned()]
    };
    if names.is_empty() {
        return Err(Error::new(
            file.display(),
            "the archive holds no map, which would end in .bsp",
        ));
    }
    let scripts = materials::scripts(&mut library);
    for name in names {
        let bytes = is_archive
            .then(|| library.read(&name))
            .flatten()
            .unwrap_or_else(|| source::read(file))?;
        let fail = |fault: Fault| in_file(&if is_archive { file.join(&name) } else { file.to_owned() }, fault);
        let (name, mut settings) = (source::stem(Path::new(&name)), ModelSettings::default());
        settings.curve_steps = options.curve_steps.unwrap_or(settings.curve_steps);
        let content = super::content(&bytes, ".bsp", &settings, &mut Vec::new()).map_err(fail)?;
        let map = file::Map::new(&bytes).map_err(fail)?;
        let keys = entities::read(&map).map_err(fail)?;
        settings.materials = materials::Painter {
            file,
            library: &mut library,
            scripts: &scripts,
            builder,
        }
        .materials(&map, &name)?;
        let model = Model::new(&bytes[..], settings).holding(content, super::reader(".bsp"));
        let path = builder.model(&name, ".bsp", model.clone());
        let content = model.content().map_err(|why| Error::new(file.display(), why))?;
        let scene = entities::scene(&name, (&map, &keys), (&path, content), builder);
        builder.scene(scene);
    }
    Ok(())
}
