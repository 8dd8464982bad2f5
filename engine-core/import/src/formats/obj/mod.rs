//! Wavefront OBJ, with its MTL files.

mod materials;
mod meshes;
mod syntax;

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use crate::models::fault::Fault;
use crate::models::{self, ModelFile};
use backlot_document::{Reader, Result};
use std::path::Path;

const READER: Reader = |bytes, settings| {
    let file = meshes::File::parse(&syntax::text(bytes), &mut Vec::new())?;
    Ok(file.content(settings.names_by_path)?)
};

pub(super) struct Obj;

impl Importer for Obj {
    fn name(&self) -> &str {
        "Wavefront OBJ"
    }

    fn endings(&self) -> &[&str] {
        &["obj"]
    }

    fn role(&self, _: &Path) -> Role {
        Role::Whole
    }

    fn model_reader(&self) -> Option<Reader> {
        Some(READER)
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let bytes = syntax::read_text(file, builder)?.into_bytes();
        let mut warnings = Vec::new();
        let fail = |fault: Fault| fault.in_file(file);
        let source = meshes::File::parse(&syntax::text(&bytes), &mut warnings).map_err(fail)?;
        let names_by_path = source.repeats_names();
        let content = source.content(names_by_path).map_err(fail)?;
        for warning in warnings {
            builder.warn(file, warning);
        }
        let model = ModelFile {
            name: models::name_of(file),
            materials: materials::materials(file, &bytes, content.slots(), builder)?,
            clips: Vec::new(),
            names_by_path,
            ending: ".obj",
            reader: READER,
            bytes,
            content,
        };
        models::add(model, builder);
        Ok(())
    }
}
