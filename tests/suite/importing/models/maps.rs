//! Where the maps of imported materials lie, and what they are made of.

use super::gltf::{data_uri, imported_gltf, triangle};
use super::{imported, material};
use crate::drawing::pictures::capture;
use crate::support::bytes::bytes;
use backlot_document::{Alpha, MapKind, Material};
use backlot_model::Editor;
use backlot_world::frame;
use glam::{Vec2, vec2};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

fn png(side: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = RgbaImage::from_fn(side, side, |x, y| Rgba(pixel(x, y)));
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Red and green above, blue and black below.
fn quarters() -> Vec<u8> {
    png(64, |x, y| [RED, GREEN, BLUE, BLACK][(x / 32 + y / 32 * 2) as usize])
}

/// The colour in the middle of a triangle whose first UVs lie in a picture's top left quarter, and its second in the bottom left.
fn shown(material: Value, sampler: Value, picture: &[u8]) -> [u8; 4] {
    let uvs = bytes().floats(&[0.2, 0.2, 0.3, 0.2, 0.2, 0.3, 0.2, 0.7, 0.3, 0.7, 0.2, 0.8]);
    let mut file = triangle();
    file["meshes"][0]["primitives"] =
        json!([{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2 }, "material": 0 }]);
    for (list, item) in [
        ("buffers", json!({ "byteLength": 48, "uri": data_uri(&uvs.0) })),
        ("bufferViews", json!({ "buffer": 1, "byteLength": 48 })),
        (
            "accessors",
            json!({ "bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2" }),
        ),
        (
            "accessors",
            json!({ "bufferView": 1, "byteOffset": 24, "componentType": 5126, "count": 3, "type": "VEC2" }),
        ),
    ] {
        file[list].as_array_mut().unwrap().push(item);
    }
    file["materials"] = json!([material]);
    file["samplers"] = json!([sampler]);
    file["textures"] = json!([{ "source": 0, "sampler": 0 }]);
    file["images"] = json!([{ "uri": data_uri(picture) }]);
    let (editor, warnings) = imported_gltf(&file);
    assert!(warnings.is_empty(), "{warnings:?}");
    let world = editor.world().unwrap();
    let size = Vec2::splat(64.0);
    let mut orbit = backlot_model::Orbit::default();
    orbit.frame(
        backlot_document::Aabb::spanning(glam::vec3(0.2, 0.5, 0.0), glam::vec3(0.4, 0.7, 0.0)),
        size,
    );
    capture(&frame::frame_from(world, orbit.viewpoint(size)))[(32, 32)].0
}

#[track_caller]
fn assert_like(got: [u8; 4], wanted: [u8; 4]) {
    assert!(
        got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) < 70),
        "{got:?} is not {wanted:?}"
    );
}

fn moved(transform: Value) -> Value {
    json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } })
}

fn unlit(texture: Value) -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorTexture": texture }, "extensions": { "KHR_materials_unlit": {} } })
}

#[test]
fn a_texture_goes_by_its_own_uvs_transform_and_wraps() {
    let repeats = json!({});
    let clamps_across = json!({ "wrapS": 33071 });
    for (texture, sampler, wanted) in [
        (json!({ "index": 0 }), &repeats, RED),
        (json!({ "index": 0, "texCoord": 1 }), &repeats, BLUE),
        (moved(json!({ "texCoord": 1 })), &repeats, BLUE),
        // A quarter turn anticlockwise takes 0.25, 0.25 up over the edge, to 0.25, -0.25.
        (
            moved(json!({ "rotation": std::f32::consts::FRAC_PI_2 })),
            &repeats,
            BLUE,
        ),
        (moved(json!({ "offset": [1, 1] })), &repeats, RED),
        (moved(json!({ "offset": [1, 1] })), &clamps_across, GREEN),
    ] {
        assert_like(shown(unlit(texture), sampler.clone(), &quarters()), wanted);
    }
}

#[test]
fn a_glow_lies_apart_from_the_texture() {
    for (glow, wanted) in [
        (json!({ "index": 0 }), RED),
        (json!({ "index": 0, "texCoord": 1 }), BLUE),
        (moved(json!({ "offset": [0.5, 0] })), GREEN),
    ] {
        for texture in [json!({ "index": 0 }), Value::Null] {
            let dark = json!({ "baseColorFactor": [0, 0, 0, 1], "baseColorTexture": texture });
            let material =
                json!({ "pbrMetallicRoughness": dark, "emissiveFactor": [0.7, 0.7, 0.7], "emissiveTexture": glow });
            assert_like(shown(material, json!({}), &quarters()), wanted);
        }
    }
}

#[test]
fn an_opaque_material_counts_its_clear_pixels_from_afar() {
    let stripes = png(64, |x, _| if x % 2 == 0 { BLUE } else { [255, 0, 0, 0] });
    let fine = unlit(moved(json!({ "scale": [5000, 5000] })));
    assert_like(shown(fine, json!({}), &stripes), [188, 0, 188, 255]);
}

/// Imports a triangle whose material has these lines, with its pictures in a folder beside that of the OBJ.
fn painted(lines: &str) -> (Editor, Material, Vec<String>) {
    let (editor, warnings) = imported(&[
        (
            "source/a.obj",
            b"mtllib a.mtl\nusemtl Paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
        ),
        ("source/a.mtl", format!("newmtl Paint\n{lines}").as_bytes()),
        ("Textures/Colours.png", &quarters()),
        ("Textures/mask.png", &png(32, |x, _| if x < 16 { BLACK } else { WHITE })),
        ("Textures/grey.png", &png(4, |_, _| [100, 100, 100, 255])),
        ("Textures/bumps.png", &png(4, |_, _| [230, 128, 204, 255])),
    ]);
    let material = material(&editor, "Paint");
    (editor, material, warnings)
}

#[test]
fn the_alpha_map_of_an_obj_is_worked_into_its_texture() {
    for (lines, alpha, left, right) in [
        (
            "map_Kd colours.png\nmap_d mask.png",
            Alpha::CutOut,
            [255, 0, 0, 0],
            GREEN,
        ),
        ("map_d mask.png", Alpha::CutOut, [255, 255, 255, 0], WHITE),
        (
            "map_Kd colours.png\nmap_d grey.png",
            Alpha::Blend,
            [255, 0, 0, 100],
            [0, 255, 0, 100],
        ),
        (
            "map_Kd colours.png\nmap_d -imfchan r colours.png",
            Alpha::CutOut,
            RED,
            [0, 255, 0, 0],
        ),
        ("map_Kd colours.png\nmap_d colours.png", Alpha::Opaque, RED, GREEN),
    ] {
        let (editor, material, warnings) = painted(lines);
        let pixels = editor
            .document()
            .image(&material.texture.unwrap())
            .unwrap()
            .pixels()
            .unwrap();
        let ends = [0, pixels.width() - 1].map(|x| pixels[(x, 0)].0);
        assert_eq!(
            (material.alpha, ends, warnings),
            (alpha, [left, right], vec![]),
            "{lines}"
        );
    }
}

#[test]
fn each_map_of_an_obj_has_its_own_options_and_those_left_out_are_named() {
    let (editor, material, warnings) = painted(
        "map_Kd -s 2 2 colours.png\nbump -bm 0.25 -s 4 4 -o 0.5 0 bumps.png\nmap_Pr -s 2 2 grey.png\nrefl -type sphere grey.png",
    );
    assert_eq!(warnings, ["a.mtl: its refl maps are left out"]);
    let bumps = material.placement(MapKind::Normal).matrix();
    // The format's UVs count from the bottom left, which is 0, 1 here.
    assert_eq!(
        (material.bumpiness, bumps.transform_point2(vec2(0.25, 1.0))),
        (0.25, vec2(1.5, 1.0))
    );
    assert_eq!((material.tiling, material.placements.len()), (vec2(2.0, 2.0), 1));
    let metal = editor.document().image(&material.metal_map.unwrap()).unwrap();
    assert_eq!((metal.pixels().unwrap()[(0, 0)][1], material.roughness), (100, 1.0));
}
