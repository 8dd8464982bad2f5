//! What the formats of models share. An import copies the file, and makes assets of its materials and images. Its
//! triangles are read from that copy each time the project opens.

pub(crate) mod binary;
pub(crate) mod fault;
pub(crate) mod triangles;

use crate::builder::Builder;
use crate::source;
use backlot_document::components::Transform3d;
use backlot_document::{
    Animation, AssetPath, Content, Entity, Id, Material, Model, ModelSettings, Node, Reader, Scene, UpAxis,
};
use fault::{Fault, ModelError};
use std::path::Path;
use std::sync::Arc;

/// A model that has been read, and is yet to be added.
pub(crate) struct ModelFile {
    pub name: String,
    /// Those of its copy in the project.
    pub bytes: Vec<u8>,
    pub ending: &'static str,
    pub reader: Reader,
    pub content: Content,
    /// One for each of the content's slots.
    pub materials: Vec<Material>,
    pub clips: Vec<Animation>,
}

pub(crate) fn name_of(file: &Path) -> String {
    // Some exporters write `name.gltf.glb`.
    let stem = source::stem(file);
    stem.strip_suffix(".gltf").unwrap_or(&stem).to_owned()
}

pub(crate) fn not_empty(content: Content) -> Result<Content, Fault> {
    let shows =
        |node: &Node| node.part.is_some() || node.light.is_some() || node.camera.is_some() || node.bone.is_some();
    if !content.nodes().iter().any(shows) {
        return Err(Fault::new(ModelError::Empty));
    }
    Ok(content)
}

/// The entities of a figure, in the file's own units.
pub(crate) fn limbs(model: &Model, path: &AssetPath, root: Id) -> Vec<Entity> {
    let mut entities = model.with_settings(ModelSettings::default()).entities(path, root);
    for entity in &mut entities {
        // What a clip moves would leave its collider behind.
        _ = entity.set_field("Mesh", "solid", false.into());
    }
    entities
}

/// Adds a model and its materials. One that moves gets a prefab too, and so does one with lights or cameras.
pub(crate) fn add(file: ModelFile, builder: &mut Builder) {
    let name = file.name.as_str();
    let options = builder.options();
    let mut settings = ModelSettings {
        scale: options.scale.unwrap_or(1.0),
        up: options.up.unwrap_or(UpAxis::Y),
        ..ModelSettings::default()
    };
    for (slot, mut material) in file.content.slots().iter().zip(file.materials) {
        material.name = if slot.starts_with("Material") {
            format!("{name} {slot}")
        } else {
            slot.clone()
        };
        settings.materials.insert(slot.clone(), builder.material(material));
    }
    let nodes = file.content.nodes();
    let moves = !file.clips.is_empty() || nodes.iter().any(|node| node.bone.is_some() || !node.weights.is_empty());
    let is_a_set = nodes.iter().any(|node| node.light.is_some() || node.camera.is_some());
    let model = Model::new(file.bytes, settings).holding(file.content, file.reader);
    let path = builder.model(name, file.ending, model.clone());
    if moves {
        builder.figure(name, model.settings().transform(), file.clips, |root| {
            limbs(&model, &path, root)
        });
    } else if options.scene_for_asset || is_a_set {
        let mut scene = Scene::spatial(name);
        let root = scene.push(None, Entity::new(builder.fresh_id(), name).with(Transform3d::default()));
        scene.properties.root = Some(root);
        for entity in model.entities(&path, root) {
            scene.swap(entity.id, Some(Arc::new(entity)));
        }
        builder.scene(scene);
    }
    builder.present(path);
}
