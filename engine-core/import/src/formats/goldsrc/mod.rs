//! GoldSrc models, with their companions: `NAMET.mdl` may have the textures, and `NAME01.mdl` and on some sequences.

mod error;
mod file;
mod fittings;
mod meshes;
mod sequences;
mod textures;

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use crate::models::fault::Fault;
use crate::names::Names;
use crate::{models, source};
use backlot_document::{Content, Material, Model, ModelSettings, Order, Reader, Result, UpAxis};
use file::File;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Its people are 72 units tall.
const INCH: f32 = 0.0254;
const READER: Reader = |bytes, _| read(bytes).map_err(Into::into);

pub(super) struct GoldSrc;

impl Importer for GoldSrc {
    fn name(&self) -> &str {
        "GoldSrc model"
    }

    fn endings(&self) -> &[&str] {
        &["mdl"]
    }

    fn role(&self, file: &Path) -> Role {
        if is_companion(file) { Role::Skipped } else { Role::Whole }
    }

    fn model_reader(&self) -> Option<Reader> {
        Some(READER)
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        add_model(file, &read_with_textures(file, builder)?, builder)
    }
}

fn read(bytes: &[u8]) -> std::result::Result<Content, Fault> {
    let (content, _) = meshes::read(File::new(bytes)?)?;
    models::not_empty(content)
}

/// Whether a file belongs to another model beside it.
fn is_companion(file: &Path) -> bool {
    let stem = source::stem(file);
    let is_digit = |letter: char| letter.is_ascii_digit();
    let numbered = stem.strip_suffix(is_digit).and_then(|rest| rest.strip_suffix(is_digit));
    let Some(owner) = stem.strip_suffix(['t', 'T']).or(numbered) else {
        return false;
    };
    let is_whole = || source::read(file).is_ok_and(|bytes| File::new(&bytes).is_ok());
    source::resolve(file, &format!("{owner}.mdl")).is_file() && !is_whole()
}

fn companion(path: &Path, suffix: &str) -> PathBuf {
    source::resolve(path, &format!("{}{suffix}.mdl", source::stem(path)))
}

/// The model's bytes, and after them those of the companion that has its textures.
fn read_with_textures(path: &Path, builder: &mut Builder) -> Result<Vec<u8>> {
    let bytes = source::read(path)?;
    if File::new(&bytes).map_err(|fault| fault.in_file(path))?.has_textures() {
        return Ok(bytes);
    }
    let companion = companion(path, "T");
    let Ok(pictures) = source::read(&companion) else {
        let name = source::stem(path);
        builder.warn(
            path,
            format!("it is plain grey, since its textures are in {name}T.mdl, which is not beside it"),
        );
        return Ok(bytes);
    };
    file::joined(bytes, &pictures).map_err(|fault| fault.in_file(&companion))
}

fn read_sequence_group(path: &Path, number: usize, builder: &mut Builder) -> Option<Arc<[u8]>> {
    match source::read(&companion(path, &format!("{number:02}"))) {
        Ok(bytes) if bytes.starts_with(b"IDSQ") => Some(bytes.into()),
        _ => {
            let name = source::stem(path);
            builder.warn(
                path,
                format!("the sequences in {name}{number:02}.mdl are left out, since that cannot be read"),
            );
            None
        }
    }
}

fn add_model(path: &Path, bytes: &[u8], builder: &mut Builder) -> Result<()> {
    let fail = |fault: Fault| fault.in_file(path);
    let name = source::stem(path);
    let file = File::new(bytes).map_err(fail)?;
    let (content, blanks) = meshes::read(file).map_err(fail)?;
    let options = builder.options();
    let mut settings = ModelSettings {
        scale: options.scale.unwrap_or(INCH),
        up: options.up.unwrap_or(UpAxis::Z),
        ..Default::default()
    };
    let mut pixels_left = textures::MOST_PIXELS;
    for (slot, texture) in content.slots().iter().zip(file.textures().map_err(fail)?) {
        let (surface, pixels) = textures::material(file, texture, &mut pixels_left).map_err(fail)?;
        let name = format!("{name} {slot}");
        let texture = Some(builder.drawn(&name, &pixels)?);
        let material = builder.material(Material {
            name,
            texture,
            ..surface
        });
        settings.materials.insert(slot.clone(), material);
    }

    let mut groups = BTreeMap::new();
    let group = |number| {
        groups
            .entry(number)
            .or_insert_with(|| read_sequence_group(path, number, builder))
            .clone()
    };
    let bones = file.bones(&mut Names::default()).map_err(fail)?;
    let clips = sequences::clips(file, &bones, content.nodes(), settings.scale, group).map_err(fail)?;
    let fittings = fittings::fittings(file, &content, builder).map_err(fail)?;
    let units = models::figure_units(&settings, ".mdl");
    let model = Model::new(bytes, settings).holding(content, READER);
    let asset = builder.model(&name, ".mdl", model.clone());
    builder.figure(&name, units, clips, |root| {
        let mut all = models::limbs(&model, &asset, root);
        for entity in &mut all {
            entity.hidden = blanks.contains(&entity.name);
        }
        let orders = Order::between(all.last().map(|entity| &entity.order), None, fittings.len());
        for ((bone, mut fitting), order) in fittings.into_iter().zip(orders) {
            fitting.parent = Some(all[bone].id);
            fitting.order = order;
            all.push(fitting);
        }
        all
    });
    builder.present(asset);
    Ok(())
}
