//! MagicaVoxel. A voxel is a tenth of a metre, and the file's x, y, z become x, z, -y.

mod faces;
mod file;
mod nodes;
mod palette;

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use crate::models::fault::Fault;
use crate::models::{self, ModelFile};
use crate::source;
use backlot_document::{Reader, Result};
use file::File;
use palette::Palette;
use std::path::Path;

const READER: Reader = |bytes, _| {
    let file = File::parse(bytes)?;
    Ok(nodes::content(&file, &Palette::of(&file.data), &mut Vec::new())?)
};

pub(super) struct Vox;

impl Importer for Vox {
    fn name(&self) -> &str {
        "MagicaVoxel"
    }

    fn endings(&self) -> &[&str] {
        &["vox"]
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
        let palette = Palette::of(&source.data);
        let mut warnings = Vec::new();
        let content = nodes::content(&source, &palette, &mut warnings).map_err(fail)?;
        for warning in warnings {
            builder.warn(file, warning);
        }
        let model = ModelFile {
            name: models::name_of(file),
            materials: palette.materials,
            clips: Vec::new(),
            names_by_path: false,
            ending: ".vox",
            reader: READER,
            bytes,
            content,
        };
        models::add(model, builder);
        Ok(())
    }
}
