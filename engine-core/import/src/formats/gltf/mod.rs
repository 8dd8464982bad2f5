//! glTF 2 and GLB.

mod clips;
mod compression;
mod container;
mod error;
mod file;
mod mappings;
mod materials;
mod meshes;
mod names;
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

const READER: Reader = |bytes, settings| {
    let source = without_panics(|| File::parse(bytes, &mut Vec::new()))?;
    Ok(read(&source, settings.names_by_path, &mut Vec::new())?)
};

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
        let fail = |fault: Fault| fault.in_file(file);
        let source = without_panics(|| File::parse(&bytes, &mut warnings)).map_err(fail)?;
        let names_by_path = without_panics(|| Ok(names::repeats_names(&source.document))).map_err(fail)?;
        let content = read(&source, names_by_path, &mut warnings).map_err(fail)?;
        for warning in warnings {
            builder.warn(file, warning);
        }
        let name = models::name_of(file);
        let model = ModelFile {
            materials: materials::materials(file, &source, &name, builder)?,
            clips: read_clips(&source, names_by_path, &content).map_err(fail)?,
            names_by_path,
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

fn read(source: &File, by_path: bool, warnings: &mut Vec<String>) -> std::result::Result<Content, Fault> {
    without_panics(|| nodes::content(source, by_path, warnings)).and_then(models::not_empty)
}

fn read_clips(source: &File, by_path: bool, content: &Content) -> std::result::Result<Vec<Animation>, Fault> {
    let kept: HashSet<&str> = content.nodes().iter().map(|node| node.name.as_str()).collect();
    without_panics(|| {
        clips::clips(source, &names::node_names(&source.document, by_path), |name| {
            kept.contains(name)
        })
    })
}
