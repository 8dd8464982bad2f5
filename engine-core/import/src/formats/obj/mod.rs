//! Wavefront OBJ, with its MTL files.

mod materials;
mod meshes;
mod syntax;

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use crate::models::{self, ModelFile};
use backlot_document::{Reader, Result};
use std::path::Path;

const READER: Reader = |bytes, _| meshes::read(bytes, &mut Vec::new()).map_err(Into::into);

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
        let bytes = syntax::read_text(file, builder.options().encoding)?.into_bytes();
        let mut warnings = Vec::new();
        let content = meshes::read(&bytes, &mut warnings).map_err(|fault| fault.in_file(file))?;
        for warning in warnings {
            builder.warn(file, warning);
        }
        let model = ModelFile {
            name: models::name_of(file),
            materials: materials::materials(file, &bytes, content.slots(), builder)?,
            clips: Vec::new(),
            ending: ".obj",
            reader: READER,
            bytes,
            content,
        };
        models::add(model, builder);
        Ok(())
    }
}
