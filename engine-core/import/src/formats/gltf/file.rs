//! A glTF file that has been parsed and validated, with its buffers.

use super::container::Container;
use super::error::GltfError;
use crate::models::fault::Fault;
use crate::names::Names;
use backlot_document::guarded;
use serde_json::Value;

/// The extensions that are read, or that change nothing here. A file that requires another is refused.
const KNOWN: [&str; 6] = [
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
}

impl File {
    pub(super) fn parse(bytes: &[u8], warnings: &mut Vec<String>) -> Result<Self, Fault> {
        let mut container = Container::open(bytes)?;
        let buffers = container.buffers(|uri| Err(GltfError::ExternalBuffer(uri.into())))?;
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
        let root: gltf::json::Root = serde_path_to_error::deserialize(json)
            .map_err(|error| Fault::at(error.path().to_string(), error.into_inner()))?;
        validate(root.clone())?;
        Ok(Self {
            document: gltf::Document::from_json_without_validation(root),
            buffers,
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

/// A channel without a node belongs to an extension.
fn drop_channels_of_extensions(json: &mut Value) {
    let Some(Value::Array(animations)) = json.get_mut("animations") else {
        return;
    };
    for animation in animations {
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            channels.retain(|channel| !channel["target"]["node"].is_null());
        }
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
