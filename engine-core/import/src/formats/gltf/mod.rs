//! glTF 2 and GLB.

mod clips;
mod container;
mod error;
mod file;
mod materials;
mod meshes;
mod nodes;

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use crate::models::fault::Fault;
use crate::models::{self, ModelFile};
use crate::source;
use backlot_document::{Animation, Content, Reader, Result};
use file::{File, without_panics};
use std::collections::HashSet;
use std::path::Path;

const READER: Reader = |bytes, _| read(bytes, &mut Vec::new()).map_err(Into::into);

pub(super) struct Gltf;

impl Importer for Gltf {
    fn name(&self) -> &str {
        "glTF"
    }

    fn endings(&self) -> &[&str] {
        &["glb", "gltf"]
    }

    fn role(&self, _: &Path) -> Role {
        Role::Whole
    }

    fn model_reader(&self) -> Option<Reader> {
        Some(READER)
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let bytes = container::self_contained(file, source::read(file)?)?;
        let mut warnings = Vec::new();
        let content = read(&bytes, &mut warnings).map_err(|fault| fault.in_file(file))?;
        for warning in warnings {
            builder.warn(file, warning);
        }
        let name = models::name_of(file);
        let model = ModelFile {
            materials: materials::materials(file, &bytes, &name, builder)?,
            clips: read_clips(&bytes, &content).map_err(|fault| fault.in_file(file))?,
            ending: if bytes.starts_with(b"glTF") { ".glb" } else { ".gltf" },
            reader: READER,
            name,
            bytes,
            content,
        };
        models::add(model, builder);
        Ok(())
    }
}

fn read(bytes: &[u8], warnings: &mut Vec<String>) -> std::result::Result<Content, Fault> {
    without_panics(|| nodes::content(&File::parse(bytes, warnings)?, warnings)).and_then(models::not_empty)
}

fn read_clips(bytes: &[u8], content: &Content) -> std::result::Result<Vec<Animation>, Fault> {
    let kept: HashSet<&str> = content.nodes().iter().map(|node| node.name.as_str()).collect();
    without_panics(|| {
        let file = File::parse(bytes, &mut Vec::new())?;
        clips::clips(&file, &nodes::names(&file.document), |name| kept.contains(name))
    })
}
