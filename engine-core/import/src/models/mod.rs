//! Models. An import copies the file, and makes assets of its materials and images. Its triangles are read from that
//! copy each time the project opens.

mod binary;
mod gltf;
pub(crate) mod goldsrc;
mod mtl;
mod obj;
pub(crate) mod quake;
mod triangles;

use crate::builder::Builder;
use crate::{Options, source};
use backlot_document::components::Transform3d;
use backlot_document::{
    AssetKind, AssetPath, Content, Document, Entity, Error, Model, ModelSettings, Reader, Result, Scene, UpAxis,
    in_parallel,
};
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

/// What is wrong with a model's bytes: where, if that is known, and why.
type Fault = (Option<String>, String);

fn fault(place: impl std::fmt::Display, cause: impl std::fmt::Display) -> Fault {
    (Some(place.to_string()), cause.to_string())
}

fn in_file(file: &Path, (place, cause): Fault) -> Error {
    place.into_iter().fold(Error::new(file.display(), cause), Error::at)
}

/// Gives out names that are neither empty nor taken.
#[derive(Default)]
pub(crate) struct Names(HashSet<String>);

impl Names {
    /// `index` tells it from others of that name.
    pub(crate) fn claim(&mut self, wanted: Option<&str>, otherwise: &str, index: usize) -> String {
        let wanted = wanted
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .unwrap_or(otherwise);
        let numbered = (index + 1..).map(|number| format!("{wanted} {number}"));
        [wanted.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|name| self.0.insert(name.clone()))
            .unwrap_or_default()
    }
}

fn content(
    bytes: &[u8],
    ending: &str,
    settings: &ModelSettings,
    warnings: &mut Vec<String>,
) -> std::result::Result<Content, Fault> {
    let content = match ending {
        ".obj" => obj::read(bytes, warnings),
        ".bsp" => quake::read(bytes, settings.curve_steps),
        ".mdl" => goldsrc::read(bytes),
        _ => gltf::read(bytes, warnings),
    }?;
    match content
        .nodes()
        .iter()
        .any(|node| node.part.is_some() || node.light.is_some() || node.camera.is_some() || node.bone.is_some())
    {
        true => Ok(content),
        false => Err((None, "the file has no faces, lights or cameras".into())),
    }
}

/// Reads the triangles of a project's models. One that cannot be read is listed among the project's problems.
pub fn read_models(document: &Document) {
    let models: Vec<_> = document
        .paths(AssetKind::Model)
        .filter_map(|path| Some((path, document.model(path)?)))
        .collect();
    in_parallel(&models, |(path, model)| model.read_with(reader(path.ending())));
}

fn reader(ending: &str) -> Reader {
    fn read(bytes: &[u8], ending: &str, settings: &ModelSettings) -> std::result::Result<Content, String> {
        let read = content(bytes, ending, settings, &mut Vec::new());
        read.map_err(|(place, cause)| place.map_or(cause.clone(), |place| format!("{place}: {cause}")))
    }
    match ending {
        ".obj" => |bytes, settings| read(bytes, ".obj", settings),
        ".bsp" => |bytes, settings| read(bytes, ".bsp", settings),
        ".mdl" => |bytes, settings| read(bytes, ".mdl", settings),
        _ => |bytes, settings| read(bytes, ".glb", settings),
    }
}

/// The entities of a figure, in the file's own units.
fn limbs(model: &Model, path: &AssetPath, root: backlot_document::Id) -> Vec<Entity> {
    let mut nodes = model.with_settings(ModelSettings::default()).entities(path, root);
    // What a clip moves would leave its collider behind.
    nodes
        .iter_mut()
        .for_each(|node| _ = node.set_field("Mesh", "solid", false.into()));
    nodes
}

pub(crate) fn import(file: &Path, builder: &mut Builder, options: Options) -> Result<AssetPath> {
    let is_obj = source::ends_with(file, &["obj"]);
    let mut warnings = Vec::new();
    let bytes = if is_obj {
        obj::read_text(file, options.encoding)?.into_bytes()
    } else {
        gltf::self_contained(file, source::read(file)?)?
    };
    let ending = [".gltf", ".glb", ".obj"][if is_obj {
        2
    } else {
        usize::from(bytes.starts_with(b"glTF"))
    }];
    let content =
        content(&bytes, ending, &ModelSettings::default(), &mut warnings).map_err(|fault| in_file(file, fault))?;
    warnings.iter().for_each(|warning| builder.warn(file, warning));
    // Some exporters write `name.gltf.glb`.
    let stem = source::stem(file);
    let name = stem.strip_suffix(".gltf").unwrap_or(&stem);
    let materials = match is_obj {
        true => mtl::materials(file, &bytes, content.slots(), builder, options.encoding)?,
        false => gltf::materials(file, &bytes, name, builder)?,
    };
    let named = |(slot, mut material): (&String, backlot_document::Material)| {
        material.name = if slot.starts_with("Material") {
            format!("{name} {slot}")
        } else {
            slot.clone()
        };
        (slot.clone(), builder.material(material))
    };
    let settings = ModelSettings {
        scale: options.scale.unwrap_or(1.0),
        up: options.up.unwrap_or(UpAxis::Y),
        materials: content.slots().iter().zip(materials).map(named).collect(),
        ..ModelSettings::default()
    };
    let clips = if is_obj {
        Vec::new()
    } else {
        gltf::read_clips(&bytes, &content).map_err(|fault| in_file(file, fault))?
    };
    let moves = !clips.is_empty()
        || content
            .nodes()
            .iter()
            .any(|node| node.bone.is_some() || !node.weights.is_empty());
    let is_a_set = content
        .nodes()
        .iter()
        .any(|node| node.light.is_some() || node.camera.is_some());
    let model = Model::new(bytes, settings).holding(content, reader(ending));
    let path = builder.model(name, ending, model.clone());
    if moves {
        builder.figure(name, model.settings().transform(), clips, |root| {
            limbs(&model, &path, root)
        });
    } else if options.scene_for_asset || is_a_set {
        let (mut scene, root) = (Scene::spatial(name), builder.fresh_id());
        scene.properties.root = Some(scene.push(None, Entity::new(root, name).with(Transform3d::default())));
        model
            .entities(&path, root)
            .into_iter()
            .for_each(|entity| drop(scene.swap(entity.id, Some(Arc::new(entity)))));
        builder.scene(scene);
    }
    Ok(path)
}
