//! FBX, binary and ASCII. ufbx reads it, and converts it to metres with y up.

mod clips;
mod file;
mod materials;
mod meshes;
mod nodes;

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use crate::models::fault::Fault;
use crate::models::{self, ModelFile};
use crate::source;
use backlot_document::{Reader, Result};
use file::File;
use std::path::Path;

const READER: Reader = |bytes, _| Ok(nodes::content(&File::parse(bytes)?, &mut Vec::new())?);

pub(super) struct Fbx;

impl Importer for Fbx {
    fn name(&self) -> &str {
        "FBX"
    }

    fn endings(&self) -> &[&str] {
        &["fbx"]
    }

    fn role(&self, _: &Path) -> Role {
        Role::Whole
    }

    fn model_reader(&self) -> Option<Reader> {
        Some(READER)
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let fail = |fault: Fault| fault.in_file(file);
        let bytes = source::read(file)?;
        let source = File::parse(&bytes).map_err(fail)?;
        let mut warnings = Vec::new();
        let content = nodes::content(&source, &mut warnings).map_err(fail)?;
        for warning in warnings {
            builder.warn(file, warning);
        }
        let model = ModelFile {
            name: models::name_of(file),
            clips: clips::clips(&source, &content).map_err(fail)?,
            materials: materials::materials(file, &source, builder),
            names_by_path: false,
            ending: ".fbx",
            reader: READER,
            bytes,
            content,
        };
        models::add(model, builder);
        Ok(())
    }
}
