//! What the formats of models share. An import copies the file, and makes assets of its materials and images. Its
//! triangles are read from that copy each time the project opens.

pub(crate) mod binary;
pub(crate) mod budget;
pub(crate) mod fault;
pub(crate) mod lights;
pub(crate) mod maps;
pub(crate) mod skeleton;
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
    /// The setting of that name, with which the content was read.
    pub names_by_path: bool,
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

/// The transform of the entity that takes a figure's nodes from the units and axes of its model, whose file has this ending.
pub fn figure_units(settings: &ModelSettings, ending: &str) -> Transform3d {
    let mut units = settings.transform();
    // A GoldSrc figure faces along x, and a character along negative z.
    if ending == ".mdl" && settings.up == UpAxis::Z {
        units.rotation.y = 90.0;
    }
    units
}

/// The entities of a figure, in the file's own units.
pub(crate) fn limbs(model: &Model, path: &AssetPath, root: Id) -> Vec<Entity> {
    let unscaled = ModelSettings {
        scale: 1.0,
        up: UpAxis::Y,
        ..model.settings().clone()
    };
    let mut entities = model.with_settings(unscaled).entities(path, root);
    for entity in &mut entities {
        // What a clip moves would leave its collider behind.
        _ = entity.set_field("Mesh", "solid", false.into());
    }
    entities
}

/// Adds a model and its materials. One that moves gets a prefab too, and so does one with lights or cameras. A file with only a
/// motion gives nothing but that prefab and its clips.
pub(crate) fn add(file: ModelFile, builder: &mut Builder) {
    let name = file.name.as_str();
    let options = builder.options();
    let mut settings = ModelSettings {
        scale: options.scale.unwrap_or(1.0),
        up: options.up.unwrap_or(UpAxis::Y),
        names_by_path: file.names_by_path,
        ..ModelSettings::default()
    };
    let nodes = file.content.nodes();
    if file.content.part_names().next().is_none() && !file.clips.is_empty() {
        let units = settings.transform();
        let model = Model::new(file.bytes, settings).holding(file.content, file.reader);
        // No entity has a Mesh, so none names this path.
        let path = AssetPath::for_name("", name, file.ending);
        return builder.figure(name, units, file.clips, |root| limbs(&model, &path, root));
    }
    for (slot, mut material) in file.content.slots().iter().zip(file.materials) {
        material.name = if slot.starts_with("Material") {
            format!("{name} {slot}")
        } else {
            slot.clone()
        };
        settings.materials.insert(slot.clone(), builder.material(material));
    }
    let moves = !file.clips.is_empty() || nodes.iter().any(|node| node.bone.is_some() || !node.weights.is_empty());
    let is_a_set = nodes.iter().any(|node| node.light.is_some() || node.camera.is_some());
    let model = Model::new(file.bytes, settings).holding(file.content, file.reader);
    let path = builder.model(name, file.ending, model.clone());
    if moves {
        builder.figure(name, figure_units(model.settings(), file.ending), file.clips, |root| {
            limbs(&model, &path, root)
        });
    } else if options.scene_for_asset || is_a_set {
        let mut scene = Scene::spatial(name);
        let root = scene.push(
            None,
            Entity::new(builder.id_for("root"), name).with(Transform3d::default()),
        );
        scene.properties.root = Some(root);
        for entity in model.entities(&path, root) {
            scene.swap(entity.id, Some(Arc::new(entity)));
        }
        builder.scene(scene);
    }
    builder.present(path);
}
