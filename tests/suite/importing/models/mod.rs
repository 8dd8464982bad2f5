//! Importing models, on files that the tests write. This module has the plain cases of OBJ and glTF.

pub mod fbx;
mod figures;
pub mod gltf;
mod maps;
pub mod vox;

use crate::storage::properties::damage;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::{Camera3d, Light, LightKind};
use backlot_document::{Alpha, AssetKind, Color, Document, Error, IdSource, Material, UpAxis, check};
use backlot_import::{Options, import, read_models};
use backlot_model::edits::assets::library;
use backlot_model::edits::entities::tree;
use backlot_model::viewport::hits;
use backlot_model::{Editor, builtin_commands};
use base64::Engine;
use glam::{Vec3, vec3};
use serde_json::{Value, json};

/// Writes the files and imports the first. Returns an editor on its scene, and the warnings.
fn imported_with(files: &[(&str, &[u8])], mut options: Options) -> Result<(Editor, Vec<String>), Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files.iter() {
        backlot_document::write_atomically(&folder.path().join(name), bytes).unwrap();
    }
    let mut document = Document::new("Models");
    options.scene_for_asset = true;
    let mut imported = import(
        &folder.path().join(files[0].0),
        &document,
        &mut IdSource::seeded(1),
        options,
    )?;
    for patch in &mut imported.patches {
        document.apply(patch);
    }
    // What is tested is the project as it opens again.
    let document = Document::from_files(&document.to_files()).inspect(read_models).unwrap();
    Ok((
        Editor::new(document, Default::default(), IdSource::seeded(2), builtin_commands()),
        imported.warnings,
    ))
}

pub fn imported(files: &[(&str, &[u8])]) -> (Editor, Vec<String>) {
    imported_with(files, Options::default()).unwrap()
}

pub fn refusal(files: &[(&str, &[u8])]) -> String {
    imported_with(files, Options::default()).err().unwrap().to_string()
}

fn triangles(editor: &Editor) -> Vec<[Vec3; 3]> {
    let objects = editor.world().unwrap().space().objects();
    let corners = objects.flat_map(|(object, look)| {
        look.geometry
            .corners()
            .map(|corner| object.matrix.transform_point3(corner))
    });
    Vec::from_iter(corners).as_chunks().0.to_vec()
}

fn material(editor: &Editor, name: &str) -> Material {
    let document = editor.document();
    Material::clone(
        document
            .paths(AssetKind::Material)
            .filter_map(|path| document.material(path))
            .find(|found| found.name == name)
            .unwrap(),
    )
}

fn picture(format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(5, 3, image::Rgb([200, 30, 30]))
        .write_to(&mut bytes, format)
        .unwrap();
    bytes.into_inner()
}

pub const ROOM: &str = "mtllib my room.mtl\no Room\ng Floor\nusemtl Stone\n\
    v 0 0 0 1 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1\nv 2 0 1\nv 2 0 0\nvt 0 0\n\
    f 3/1 4/1 5/1 \\\n 6/1 1/1 2/1\n\
    g Fenêtre\nusemtl Glass\nv 0 1 0\nv 1 1 0\nv 0 2 0\nf -3 -2 -1 # a comment\n";
pub const ROOM_MATERIALS: &str = "newmtl Stone\nKd 0 0 0\nmap_Kd -s 2 2 1 -bm 1 C:\\Users\\me\\My Textures\\Stone Wall.TGA\n\
    newmtl Glass\nKd 0 0.5 1\nTr 0.75\nKe 2 1 0\n";

#[test]
fn an_obj_keeps_its_groups_concave_faces_colours_and_materials() {
    let tga = picture(image::ImageFormat::Tga);
    let (editor, warnings) = imported(&[
        ("a.obj", ROOM.as_bytes()),
        ("my room.mtl", ROOM_MATERIALS.as_bytes()),
        ("stone wall.tga", &tga),
    ]);
    assert_eq!((warnings, check(editor.document())), (vec![], vec![]));
    assert_eq!(
        ["Floor", "Fenêtre"].map(|name| editor.entity(name).parent),
        [Some(editor.id("Room")); 2]
    );

    let floor = triangles(&editor)
        .into_iter()
        .map(|[a, b, c]| (b - a).cross(c - a).y / 2.0);
    assert_eq!(
        floor
            .map(|area| (area.abs(), area))
            .fold((0.0, 0.0), |all, one| (all.0 + one.0, all.1 + one.1)),
        (3.0, 3.0)
    );
    assert_eq!(
        editor.shoot([1.4, 1.0, 1.4], Vec3::NEG_Y),
        None,
        "the notch of the L is open"
    );
    let vertices: Vec<_> = editor
        .world()
        .unwrap()
        .space()
        .objects()
        .flat_map(|(_, look)| look.geometry.vertices())
        .collect();
    assert!(
        vertices
            .iter()
            .any(|vertex| vertex.color == [255, 0, 0, 255] && vertex.normal == Vec3::Y)
    );

    let stone = material(&editor, "Stone");
    let glass = material(&editor, "Glass");
    assert_eq!(
        (stone.texture, stone.color, stone.tiling.x),
        (Some(path("images/stone-wall.tga")), Color::WHITE, 2.0)
    );
    assert_eq!(
        (glass.alpha, glass.color, glass.emissive_strength),
        (Alpha::Blend, Color([0, 128, 255, 64]), 2.0)
    );
}

#[test]
fn an_obj_reads_the_same_however_it_was_saved_and_a_missing_mtl_is_a_warning() {
    let (clean, warnings) = imported(&[("a.obj", ROOM.as_bytes())]);
    assert_eq!(
        warnings,
        ["a.obj: the material file my room.mtl is missing, so its materials are plain grey"]
    );
    let utf16: Vec<u8> = format!("\u{feff}{ROOM}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let latin: Vec<u8> = ROOM.chars().map(|letter| letter as u8).collect();
    let windows = format!("\u{feff}{}", ROOM.replace('\n', "\r\n").replace("v ", "V\t"));
    assert!(refusal(&[("a.obj", &latin)]).ends_with("line 14: the text's encoding is not UTF-8"));
    for bytes in [&utf16, &latin, windows.as_bytes(), ROOM.replace('\n', "\r").as_bytes()] {
        let mut options = Options::default();
        options.encoding = (bytes == latin).then(|| backlot_document::Encoding::for_label(b"windows-1252").unwrap());
        let (editor, _) = imported_with(&[("Ça va.OBJ", bytes)], options).unwrap();
        assert!(triangles(&editor) == triangles(&clean) && editor.scene().unwrap().find("Fenêtre").is_some());
    }
}

#[test]
fn a_stray_letter_in_the_name_of_a_material_needs_no_encoding_and_a_whole_name_does() {
    let obj = |name: &[u8]| {
        [
            b"mtllib a.mtl\nusemtl ",
            name,
            b"\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
        ]
        .concat()
    };
    let (editor, warnings) = imported(&[("a.obj", &obj(b"Caf\xe9")), ("a.mtl", b"newmtl Caf\xe9\nKd 1 0 0\n")]);
    assert_eq!(material(&editor, "Caf%E9").color, Color([255, 0, 0, 255]));
    assert_eq!(
        warnings[0],
        "a.obj: the text's encoding is not UTF-8, so one line reads \"usemtl Caf%E9\""
    );
    assert!(refusal(&[("a.obj", &obj(b"\xc4\xee\xec"))]).ends_with("line 2: the text's encoding is not UTF-8"));
}

#[test]
fn smoothing_groups_share_normals() {
    let roof = |smoothing: &str| {
        let obj = format!("v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\ns {smoothing}\nf 1 2 3\nf 2 1 4\n");
        let (editor, _) = imported(&[("roof.obj", obj.as_bytes())]);
        editor
            .world()
            .unwrap()
            .space()
            .objects()
            .next()
            .unwrap()
            .1
            .geometry
            .vertices()[0]
            .normal
    };
    assert_near(roof("1"), [0.0, 1.0, 0.0]);
    assert_near(roof("off"), vec3(1.0, 1.0, 0.0).normalize().into());
}

#[test]
fn a_bad_obj_is_refused_with_its_line() {
    for (text, wanted) in [
        ("v 0 0 0\nv 1 x 0\n", "a.obj, line 2: \"x\" is not a number"),
        (
            "v 0 0 0\n\nf 1 2 3\n",
            "a.obj, line 3: there is no vertex 2; the file has 1",
        ),
        (
            "v 0 0 0\nf -1 -2 -3\n",
            "a.obj, line 2: -2 counts back past the first vertex",
        ),
        ("hello\n", "a.obj: the file has no faces, lights or cameras"),
    ] {
        assert!(refusal(&[("a.obj", text.as_bytes())]).ends_with(wanted), "{wanted}");
    }
}

#[test]
fn scale_and_up_axis_apply_to_the_parts_and_to_the_whole() {
    let mut options = Options::default();
    options.scale = Some(0.01);
    options.up = Some(UpAxis::Z);
    let (mut editor, _) = imported_with(
        &[(
            "spike.obj",
            b"g A\nv 0 0 0\nv 100 0 0\nv 0 0 300\nf 1 2 3\ng B\nf 3 2 1\n",
        )],
        options,
    )
    .unwrap();
    assert_near(editor.world().unwrap().space().bounds().unwrap().max, [1.0, 3.0, 0.0]);
    editor.perform("NewScene3d");
    editor.submit(tree::set_hidden(&editor, &[editor.id("Floor")], true));
    editor.drop_at("models/spike.obj", [0.0; 3]);
    for _ in ["whole", "unpacked"] {
        assert_near(editor.world().unwrap().space().bounds().unwrap().max, [1.0, 3.0, 0.0]);
        editor.perform("Unpack");
    }
    assert_eq!(editor.entity("B").parent, Some(editor.id("Spike")));
}

/// One triangle facing +z, whose last corner a sparse accessor lifts to y = 2; and joints and weights for it.
pub fn gltf() -> (Value, Vec<u8>) {
    let floats = |numbers: &[f32]| {
        numbers
            .iter()
            .flat_map(|number| number.to_le_bytes())
            .collect::<Vec<_>>()
    };
    let parts = [
        floats(&[0., 0., 0., 1., 0., 0., 0., 1., 0.]),
        vec![2, 0, 0, 0],
        floats(&[0., 2., 0.]),
        vec![0; 12],
        [255, 0, 0, 0].repeat(3),
    ];
    let view = |index: usize| json!({ "buffer": 0, "byteOffset": parts[..index].concat().len(), "byteLength": parts[index].len() });
    let sparse =
        json!({ "count": 1, "indices": { "bufferView": 1, "componentType": 5121 }, "values": { "bufferView": 2 } });
    let texture = format!(
        "data:image/png;base64,{}",
        base64::prelude::BASE64_STANDARD.encode(picture(image::ImageFormat::Jpeg))
    );
    let document = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [
            { "name": "Root", "translation": [10, 0, 0], "children": [1, 2, 3, 4] },
            { "name": "Mirrored", "mesh": 0, "scale": [-1, 1, 1] },
            { "name": "Skinned", "mesh": 0, "skin": 0, "translation": [99, 99, 99] },
            { "name": "Bone", "translation": [0, 5, 0], "extensions": { "KHR_lights_punctual": { "light": 0 } } },
            { "camera": 0, "translation": [0, 0, 9] },
        ],
        "skins": [{ "joints": [3] }],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": std::f32::consts::FRAC_PI_2, "znear": 0.5 } }],
        "extensions": { "KHR_lights_punctual": { "lights": [{ "type": "spot", "range": 12, "spot": {} }] } },
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 }, "material": 0 }] }],
        "materials": [{ "name": "Leaf", "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorFactor": [0.216, 1, 0, 1], "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": texture }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse },
            { "bufferView": 3, "componentType": 5121, "count": 3, "type": "VEC4" },
            { "bufferView": 4, "componentType": 5121, "count": 3, "type": "VEC4", "normalized": true },
        ],
        "bufferViews": Vec::from_iter((0..parts.len()).map(view)),
        "buffers": [{ "uri": "my%20data.bin", "byteLength": parts.concat().len() }],
    });
    (document, parts.concat())
}

#[test]
fn a_gltf_keeps_its_tree_mirrors_skins_lights_cameras_and_materials() {
    let (document, buffer) = gltf();
    let text = format!("\u{feff}{document}");
    let (mut editor, warnings) = imported(&[("thing.gltf", text.as_bytes()), ("My Data.bin", &buffer)]);
    assert_eq!((warnings, check(editor.document())), (vec![], vec![]));
    assert_eq!(editor.entity("Mirrored").parent, Some(editor.id("Root")));
    let light = editor.entity("Bone").get::<Light>().unwrap();
    assert_eq!((light.kind, light.range, light.angle), (LightKind::Spot, 12.0, 90.0));
    assert_eq!(editor.entity("Camera").get::<Camera3d>().unwrap().field_of_view, 90.0);
    let leaf = material(&editor, "Leaf");
    assert_eq!(
        (leaf.color, leaf.alpha, leaf.texture),
        (Color([128, 255, 0, 255]), Alpha::CutOut, Some(path("images/thing.jpg")))
    );

    for whole in [false, true] {
        let hit = |from: [f32; 3]| editor.shoot(from, Vec3::Z * -from[2].signum()).is_some();
        assert!(
            hit([9.9, 1.5, 1.0]) && !hit([9.9, 1.5, -1.0]),
            "the mirrored front still faces +z; whole: {whole}"
        );
        assert!(
            hit([10.1, 6.5, 1.0]),
            "the skin follows its bone, and not its node; whole: {whole}"
        );
        editor.perform("NewScene3d");
        editor.drop_at("models/thing.glb", [0.0; 3]);
    }
}

#[test]
fn a_bad_gltf_is_refused_with_its_place() {
    let (whole, buffer) = gltf();
    for (pointer, value, wanted) in [
        (
            "/accessors/0/count",
            json!(9),
            "accessors[0]: it reaches past the end of its data",
        ),
        ("/nodes/1/mesh", json!(7), "nodes[1].mesh: index out of bounds"),
        (
            "/nodes/0/children",
            json!([0]),
            "nodes[0]: it has two parents, or is its own",
        ),
        (
            "/asset/version",
            json!("1.0"),
            "this is glTF 1.0; export the model as glTF 2",
        ),
        (
            "/bufferViews/4/byteLength",
            json!(400),
            "bufferViews[4]: its buffer is cut off",
        ),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin: no such file or folder"),
    ] {
        let mut document = whole.clone();
        *document.pointer_mut(pointer).unwrap() = value;
        let error = refusal(&[("a.gltf", document.to_string().as_bytes()), ("my data.bin", &buffer)]);
        assert!(error.contains("a.gltf") && error.ends_with(wanted), "{error}");
    }
}

#[test]
fn damaged_models_give_an_error_or_a_model_and_never_a_panic() {
    let (document, buffer) = gltf();
    let glb = std::fs::read(repository().join("projects/courtyard/models/lantern.glb")).unwrap();
    let text = document.to_string();
    let mut rng = fastrand::Rng::with_seed(9);
    let mut refused = 0;
    for (name, bytes) in [
        ("a.glb", &glb[..]),
        ("a.gltf", text.as_bytes()),
        ("a.obj", ROOM.as_bytes()),
    ]
    .repeat(120)
    {
        let files = [
            (name, &damage(bytes, &mut rng)[..]),
            ("my data.bin", &buffer),
            ("my room.mtl", &damage(ROOM_MATERIALS.as_bytes(), &mut rng)),
        ];
        match imported_with(&files, Options::default()) {
            Ok((editor, _)) => drop((
                hits::pick(&editor, editor.viewport().size / 2.0),
                check(editor.document()),
            )),
            Err(error) => refused += usize::from(error.file.ends_with(name)),
        }
    }
    assert!(refused > 120, "{refused}");
}

#[test]
fn the_models_of_a_kit_share_their_material_and_a_second_import_adds_nothing() {
    let mut editor = Editor::new(
        Document::new("Kit"),
        Default::default(),
        IdSource::seeded(1),
        builtin_commands(),
    );
    for name in ["tree", "pine", "tree"] {
        let file = repository().join(format!("projects/courtyard/models/{name}.glb"));
        let imported = import(
            &file,
            &editor.document().clone(),
            &mut editor.fork_ids(),
            Options::default(),
        )
        .unwrap();
        library::add_imported(&mut editor, name, &imported);
    }
    let paths: Vec<_> = editor.document().assets().map(|(path, _)| path.as_str()).collect();
    assert_eq!(
        paths,
        ["materials/painted.material.json", "models/pine.glb", "models/tree.glb"]
    );
}

#[test]
fn the_courtyard_has_no_problems_and_is_in_canonical_form() {
    let document = courtyard();
    let folder = repository().join("projects/courtyard");
    assert_eq!(check(&document), []);
    if blessing() {
        for (name, bytes) in document.to_files().iter() {
            std::fs::write(folder.join(name), bytes).unwrap();
        }
    }
    let mut files = files_in(&folder);
    files.retain(|name, _| !name.starts_with("replays/"));
    assert!(document.to_files() == files);
}
