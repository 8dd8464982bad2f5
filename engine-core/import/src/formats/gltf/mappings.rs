//! Where the maps of a glTF material lie. The library does not tell that of every map, so it is read from the JSON.

use crate::models::maps::{Mapping, Mappings};
use backlot_document::Wrap;
use glam::{Vec2, vec2};
use serde_json::Value;

const CLAMP_TO_EDGE: u64 = 33_071;
const MIRRORED_REPEAT: u64 = 33_648;

/// Those of each material.
pub(super) fn mappings(json: &Value) -> Vec<Mappings> {
    let of_material = |material: &Value| {
        let metal = &material["pbrMetallicRoughness"];
        let texture = match material["extensions"].get("KHR_materials_pbrSpecularGlossiness") {
            Some(glossy) => &glossy["diffuseTexture"],
            None => &metal["baseColorTexture"],
        };
        Mappings {
            texture: mapping(json, texture),
            emissive: mapping(json, &material["emissiveTexture"]),
            normal: mapping(json, &material["normalTexture"]),
            metal: mapping(json, &metal["metallicRoughnessTexture"]),
        }
    };
    json["materials"]
        .as_array()
        .into_iter()
        .flatten()
        .map(of_material)
        .collect()
}

/// `info` is a material's reference to a texture.
fn mapping(json: &Value, info: &Value) -> Option<Mapping> {
    let texture = &json["textures"][info["index"].as_u64()? as usize];
    let sampler = texture["sampler"]
        .as_u64()
        .map_or(&Value::Null, |index| &json["samplers"][index as usize]);
    let moved = &info["extensions"]["KHR_texture_transform"];
    let pair = |numbers: &Value| Some(vec2(numbers[0].as_f64()? as f32, numbers[1].as_f64()? as f32));
    Some(Mapping {
        tiling: pair(&moved["scale"]).unwrap_or(Vec2::ONE),
        offset: pair(&moved["offset"]).unwrap_or(Vec2::ZERO),
        rotation: moved["rotation"].as_f64().unwrap_or(0.0).to_degrees() as f32,
        wraps: ["wrapS", "wrapT"].map(|axis| match sampler[axis].as_u64() {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
        set: moved["texCoord"].as_u64().or(info["texCoord"].as_u64()).unwrap_or(0) as u32,
    })
}
