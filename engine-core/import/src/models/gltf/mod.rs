//! glTF 2 and GLB.

mod clips;
mod container;
mod materials;
mod meshes;
mod nodes;

pub(super) use container::self_contained;
pub(super) use materials::materials;

use super::{Fault, Names, fault};
use backlot_document::{Content, guarded};
use container::Container;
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

struct File {
    document: gltf::Document,
    buffers: Vec<Vec<u8>>,
}

impl File {
    fn parse(bytes: &[u8], warnings: &mut Vec<String>) -> Result<Self, Fault> {
        let mut container = Container::open(bytes)?;
        let buffers = container.buffers(|uri| {
            Err(format!(
                "{uri} is a file of its own; bring the model in with File › Import"
            ))
        })?;
        let unknown = |list: &Value| {
            Vec::from_iter(
                list.as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(Value::as_str)
                    .filter(|name| !KNOWN.contains(name)),
            )
            .join(", ")
        };
        match (
            unknown(&container.json["extensionsRequired"]),
            unknown(&container.json["extensionsUsed"]),
        ) {
            (needed, _) if !needed.is_empty() => {
                return Err(fault(
                    "extensionsRequired",
                    format!("Backlot cannot read {needed}; export the model without it"),
                ));
            }
            (_, used) if !used.is_empty() => warnings.push(format!("what these extensions add is left out: {used}")),
            _ => {}
        }
        container.json["extensionsRequired"] = Value::Array(Vec::new());
        // A channel without a node belongs to an extension.
        for animation in container
            .json
            .get_mut("animations")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
        {
            let channels = animation.get_mut("channels").and_then(Value::as_array_mut);
            channels
                .into_iter()
                .for_each(|channels| channels.retain(|channel| !channel["target"]["node"].is_null()));
        }
        let root: gltf::json::Root =
            serde_path_to_error::deserialize(container.json).map_err(|error| fault(error.path(), error.inner()))?;
        let document = gltf::Document::from_json_without_validation(root.clone());
        if let Err(gltf::Error::Validation(faults)) = gltf::Document::from_json(root) {
            // The bounds that the format asks for, and a place for an accessor that is all zeros, are not needed here.
            let matters = |place: &str| ![".min", ".max"].iter().any(|end| place.ends_with(end));
            if let Some((place, cause)) = faults.into_iter().find(|(place, cause)| {
                matters(place.as_str())
                    && !(place.as_str().ends_with(".bufferView") && *cause == gltf::json::validation::Error::Missing)
            }) {
                return Err(fault(place, cause.to_string().to_lowercase()));
            }
        }
        Ok(Self { document, buffers })
    }

    fn slots(&self) -> Vec<String> {
        let mut names = Names::default();
        self.document
            .materials()
            .enumerate()
            .map(|(index, material)| names.claim(material.name(), "Material", index))
            .collect()
    }
}

fn damaged<T>() -> Result<T, Fault> {
    Err((
        None,
        "the file is damaged: something in it refers to what is not there".into(),
    ))
}

pub(super) fn read(bytes: &[u8], warnings: &mut Vec<String>) -> Result<Content, Fault> {
    let work = || nodes::content(&File::parse(bytes, warnings)?, warnings);
    guarded(work).unwrap_or_else(damaged)
}

pub(super) fn read_clips(bytes: &[u8], content: &Content) -> Result<Vec<backlot_document::Animation>, Fault> {
    let kept: std::collections::HashSet<&str> = content.nodes().iter().map(|node| node.name.as_str()).collect();
    let work = || {
        let file = File::parse(bytes, &mut Vec::new())?;
        clips::clips(&file, &nodes::names(&file.document), |name| kept.contains(name))
    };
    guarded(work).unwrap_or_else(damaged)
}
