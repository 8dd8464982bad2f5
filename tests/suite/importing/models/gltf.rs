//! What glTF allows beyond the plain case: compression, lights of any strength, and what a file may leave out or add.

use super::{imported, refusal, triangles};
use crate::importing::motions::rigged;
use crate::support::bytes::bytes;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::{Bone, Light};
use backlot_document::{AssetKind, Document, IdSource, check};
use backlot_model::Editor;
use base64::Engine;
use optimesh::{indexcodec, vertexcodec};
use serde_json::{Value, json};

const CORNERS: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0];

pub(super) fn data_uri(bytes: &[u8]) -> String {
    format!(
        "data:application/octet-stream;base64,{}",
        base64::prelude::BASE64_STANDARD.encode(bytes)
    )
}

/// A triangle of [`CORNERS`], whose positions are accessor 0.
pub(super) fn triangle() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "Sail", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": data_uri(&bytes().floats(&CORNERS).0) }],
    })
}

pub(super) fn imported_gltf(file: &Value) -> (Editor, Vec<String>) {
    imported(&[("a.gltf", file.to_string().as_bytes())])
}

#[track_caller]
fn assert_is_the_triangle(editor: &Editor) {
    let corners: Vec<f32> = triangles(editor)
        .concat()
        .iter()
        .flat_map(|corner| corner.to_array())
        .collect();
    assert_eq!((corners, check(editor.document())), (CORNERS.to_vec(), vec![]));
}

/// The triangle as a Draco stream of version 2.2, in its sequential form with nothing compressed.
pub fn draco() -> Value {
    let stream = bytes()
        .raw(b"DRACO")
        .raw(&[2, 2, 1, 0, 0, 0])
        // One face, three points, and plain indices.
        .raw(&[1, 3, 1, 0, 1, 2])
        // One decoder of one attribute: positions, as three floats, with the id 5.
        .raw(&[1, 1, 0, 9, 3, 0, 5, 0])
        .floats(&CORNERS);
    let mut file = triangle();
    file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file["accessors"] = json!([{ "componentType": 5126, "count": 3, "type": "VEC3" }]);
    file["bufferViews"][0]["byteLength"] = stream.0.len().into();
    file["buffers"] = json!([{ "byteLength": stream.0.len(), "uri": data_uri(&stream.0) }]);
    file["meshes"][0]["primitives"][0]["extensions"] =
        json!({ "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 5 } } });
    file
}

/// The triangle with its positions as powers of two times whole numbers, and its buffer `a.bin`.
pub fn meshopt() -> (Value, Vec<u8>) {
    let two = 1 << 24 | 1;
    let mut vertices = vec![0; vertexcodec::encode_vertex_buffer_bound(3, 12)];
    let length =
        vertexcodec::encode_vertex_buffer(&mut vertices, &bytes().ints(&[0, 0, 0, 1, 0, 0, 0, two, 0]).0, 3, 12);
    vertices.truncate(length);
    let mut indices = vec![0; indexcodec::encode_index_buffer_bound(3, 3)];
    let length = indexcodec::encode_index_buffer(&mut indices, &[0, 1, 2]);
    indices.truncate(length);
    let view = |offset: usize, length: usize, packed: Value| json!({ "buffer": 0, "byteOffset": offset, "byteLength": length, "extensions": { "EXT_meshopt_compression": packed } });
    let mut file = triangle();
    file["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    file["meshes"][0]["primitives"][0]["indices"] = 1.into();
    let accessors = file["accessors"].as_array_mut().unwrap();
    accessors.push(json!({ "bufferView": 1, "componentType": 5123, "count": 3, "type": "SCALAR" }));
    file["bufferViews"] = json!([
        view(
            0,
            36,
            json!({ "buffer": 1, "byteLength": vertices.len(), "byteStride": 12, "count": 3, "mode": "ATTRIBUTES", "filter": "EXPONENTIAL" })
        ),
        view(
            36,
            6,
            json!({ "buffer": 1, "byteOffset": vertices.len(), "byteLength": indices.len(), "byteStride": 2, "count": 3, "mode": "TRIANGLES" })
        ),
    ]);
    file["buffers"] = json!([
        { "byteLength": 42, "uri": "absent.bin", "extensions": { "EXT_meshopt_compression": { "fallback": true } } },
        { "byteLength": vertices.len() + indices.len(), "uri": "a.bin" },
    ]);
    (file, [vertices, indices].concat())
}

#[test]
fn draco_and_meshopt_are_unpacked() {
    let (file, buffer) = meshopt();
    for (editor, warnings) in [
        imported_gltf(&draco()),
        imported(&[("a.gltf", file.to_string().as_bytes()), ("a.bin", &buffer)]),
    ] {
        assert_is_the_triangle(&editor);
        assert!(warnings.is_empty());
    }
}

#[test]
fn what_would_unpack_to_too_much_is_refused_with_its_place() {
    let (mut packed, buffer) = meshopt();
    packed["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 4_000_000_000u64.into();
    let mut cut = draco();
    cut["bufferViews"][0]["byteLength"] = 30.into();
    let mut morphed = triangle();
    morphed["accessors"][0] = json!({ "componentType": 5126, "count": 300_000, "type": "VEC3" });
    morphed["meshes"][0]["primitives"][0]["targets"] = vec![json!({}); 1000].into();
    for (file, wanted) in [
        (
            packed,
            "a.gltf, bufferViews[0]: its vertices and keys come to more than the limit",
        ),
        (
            cut,
            "a.gltf, meshes[0].primitives[0]: its Draco data cannot be unpacked",
        ),
        (
            morphed,
            "a.gltf, nodes[0]: its vertices and keys come to more than the limit",
        ),
    ] {
        let error = refusal(&[("a.gltf", file.to_string().as_bytes()), ("a.bin", &buffer)]);
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn empty_scenes_and_custom_attributes_are_passed_over() {
    let mut file = triangle();
    file["scenes"] = json!([{ "name": "Empty" }, { "nodes": [0] }]);
    file["meshes"][0]["primitives"] =
        json!([{ "attributes": { "POSITION": 0, "_WEAR": 0 } }, { "attributes": { "NORMAL": 0 } }]);
    let (editor, warnings) = imported_gltf(&file);
    assert_is_the_triangle(&editor);
    assert_eq!(warnings, ["a.gltf: its custom attributes are left out: _WEAR"]);
}

#[test]
fn a_texture_whose_only_source_is_that_of_the_webp_extension_has_it() {
    let mut file = triangle();
    file["extensionsRequired"] = json!(["EXT_texture_webp"]);
    file["materials"] = json!([{ "name": "Cloth", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
    file["textures"] = json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
    file["images"] = json!([{ "uri": data_uri(&super::picture(image::ImageFormat::WebP)) }]);
    let (editor, warnings) = imported_gltf(&file);
    let texture = super::material(&editor, "Cloth").texture.unwrap();
    let pixels = editor.document().image(&texture).unwrap().pixels().unwrap();
    assert_eq!((pixels[(0, 0)].0, warnings), ([200, 30, 30, 255], vec![]));
}

#[test]
fn the_stronger_of_two_lights_stays_the_stronger() {
    let strengths = [0.5, 20.0, 54.35, 100.0, 101.0, 683.0];
    for kind in ["point", "directional"] {
        let mut file = triangle();
        let lights = strengths.map(|intensity| json!({ "type": kind, "intensity": intensity }));
        file["extensions"] = json!({ "KHR_lights_punctual": { "lights": lights } });
        let node =
            |at: usize| json!({ "name": at.to_string(), "extensions": { "KHR_lights_punctual": { "light": at } } });
        file["nodes"] = (0..strengths.len()).map(node).collect();
        let (editor, _) = imported_gltf(&file);
        let light = |at: usize| editor.entity(&at.to_string()).get::<Light>().unwrap();
        let given: Vec<_> = (0..strengths.len())
            .map(|at| light(at).intensity * light(at).range)
            .collect();
        assert!(
            given.is_sorted() && given[0] > 0.0 && given[5] > 2.0 * given[2],
            "{given:?}"
        );
    }
}

/// The clips of [`rigged`] on a chain of two nodes, with no mesh and no skin.
pub fn motion() -> Value {
    let mut file = rigged();
    file["scenes"] = json!([{ "nodes": [1] }]);
    file["nodes"] = json!([{ "name": "Top", "translation": [0, 3, 0] }, { "name": "Mast", "children": [0] }]);
    file["skins"] = json!([]);
    for animation in file["animations"].as_array_mut().unwrap() {
        animation["channels"].as_array_mut().unwrap().pop();
    }
    file
}

#[test]
fn a_gltf_with_only_a_motion_is_a_skeleton_and_is_told_from_a_figure() {
    let (editor, _) = imported_gltf(&motion());
    assert_near(editor.entity("Mast").get::<Bone>().unwrap().tip, [0.0, 3.0, 0.0]);
    assert!(editor.document().paths(AssetKind::Model).next().is_none());
    assert_eq!(editor.document().paths(AssetKind::Clip).count(), 3);

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.gltf");
    for (content, is_motion) in [(motion(), true), (rigged(), false)] {
        std::fs::write(&file, content.to_string()).unwrap();
        let imported = backlot_import::import(&file, &Document::new(""), &mut IdSource::seeded(1), Default::default());
        assert_eq!(imported.unwrap().is_motion, is_motion);
    }
}
