//! A glTF file that has been parsed and validated, with its buffers.

use super::compression::{self, DRACO, MESHOPT};
use super::container::Container;
use super::error::GltfError;
use super::mappings::mappings;
use crate::models::budget::Budget;
use crate::models::fault::Fault;
use crate::models::maps::Mappings;
use crate::names::Names;
use backlot_document::guarded;
use serde_json::Value;
use std::collections::BTreeSet;

const WEBP: &str = "EXT_texture_webp";

/// The extensions that are read, or that change nothing here. A file that requires another is refused.
const KNOWN: [&str; 10] = [
    DRACO,
    MESHOPT[0],
    MESHOPT[1],
    WEBP,
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub(super) struct File {
    pub document: gltf::Document,
    pub buffers: Vec<Vec<u8>>,
    /// Those of each material.
    pub mappings: Vec<Mappings>,
    pub budget: Budget,
}

impl File {
    pub(super) fn parse(bytes: &[u8], warnings: &mut Vec<String>) -> Result<Self, Fault> {
        let mut container = Container::open(bytes)?;
        let mut buffers = container.buffers(|uri| Err(GltfError::ExternalBuffer(uri.into())))?;
        let mut json = container.json;
        let required = unknown_extensions(&json["extensionsRequired"]);
        if !required.is_empty() {
            return Err(Fault::at("extensionsRequired", GltfError::Extensions(required)));
        }
        let used = unknown_extensions(&json["extensionsUsed"]);
        if !used.is_empty() {
            warnings.push(format!("what these extensions add is left out: {}", used.join(", ")));
        }
        json["extensionsRequired"] = Value::Array(Vec::new());
        drop_channels_of_extensions(&mut json);
        fill_in_empty_scenes(&mut json);
        choose_webp_images(&mut json);
        drop_custom_attributes(&mut json, warnings);
        let budget = Budget::default();
        compression::unpack(&mut json, &mut buffers, &budget)?;
        let mappings = mappings(&json);
        let root: gltf::json::Root = serde_path_to_error::deserialize(json)
            .map_err(|error| Fault::at(error.path().to_string(), error.into_inner()))?;
        validate(root.clone())?;
        Ok(Self {
            document: gltf::Document::from_json_without_validation(root),
            buffers,
            mappings,
            budget,
        })
    }

    pub(super) fn slots(&self) -> Vec<String> {
        let mut names = Names::default();
        self.document
            .materials()
            .enumerate()
            .map(|(index, material)| names.claim(material.name(), "Material", index))
            .collect()
    }
}

fn unknown_extensions(list: &Value) -> Vec<String> {
    let names = list.as_array().into_iter().flatten().filter_map(Value::as_str);
    names.filter(|name| !KNOWN.contains(name)).map(str::to_owned).collect()
}

/// The items of one of an object's lists, if it has that.
fn items<'a>(object: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

/// A channel without a node belongs to an extension.
fn drop_channels_of_extensions(json: &mut Value) {
    for animation in items(json, "animations") {
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
    }
}

/// The format lets a scene leave its nodes out, and the library does not.
fn fill_in_empty_scenes(json: &mut Value) {
    for scene in items(json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
}

/// For the textures that have no other.
fn choose_webp_images(json: &mut Value) {
    for texture in items(json, "textures") {
        if let Some(image) = texture["extensions"][WEBP]["source"].as_u64()
            && texture["source"].is_null()
        {
            texture["source"] = image.into();
        }
    }
}

/// Those of a program begin with an underscore, and those of an extension with its name and a colon. A primitive without
/// positions goes too, since the format says to skip it.
fn drop_custom_attributes(json: &mut Value, warnings: &mut Vec<String>) {
    let mut dropped = BTreeSet::new();
    for mesh in items(json, "meshes") {
        let Some(Value::Array(primitives)) = mesh.get_mut("primitives") else {
            continue;
        };
        primitives.retain(|primitive| primitive["attributes"].get("POSITION").is_some());
        for attributes in primitives
            .iter_mut()
            .filter_map(|primitive| primitive["attributes"].as_object_mut())
        {
            let is_custom = |name: &str| name.starts_with('_') || name.contains(':');
            dropped.extend(attributes.keys().filter(|name| is_custom(name)).cloned());
            attributes.retain(|name, _| !is_custom(name));
        }
    }
    if !dropped.is_empty() {
        warnings.push(format!(
            "its custom attributes are left out: {}",
            Vec::from_iter(dropped).join(", ")
        ));
    }
}

fn validate(root: gltf::json::Root) -> Result<(), Fault> {
    let Err(gltf::Error::Validation(faults)) = gltf::Document::from_json(root) else {
        return Ok(());
    };
    for (place, cause) in faults {
        // The bounds that the format asks for, and a place for an accessor that is all zeros, are not needed here.
        let is_bound = place.as_str().ends_with(".min") || place.as_str().ends_with(".max");
        let is_zeros = place.as_str().ends_with(".bufferView") && cause == gltf::json::validation::Error::Missing;
        if !is_bound && !is_zeros {
            return Err(Fault::at(place, GltfError::Invalid(cause)));
        }
    }
    Ok(())
}

/// The library panics on some references that lead nowhere.
pub(super) fn without_panics<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    guarded(work).unwrap_or_else(|| Err(Fault::new(GltfError::DanglingReference)))
}
