//! Importing FBX, on ASCII files that the tests write.

use super::{imported, material, picture, refusal, triangles};
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::components::{Bone, Camera3d, Mesh};
use backlot_document::{Alpha, AssetKind, Color, check};
use backlot_model::Editor;
use backlot_model::edits::animation::playback;
use base64::Engine;
use glam::{Vec3, vec2};

/// FBX's ticks.
const SECOND: u64 = 46_186_158_000;
const Y_UP: &str = r#"P: "UpAxis", "int", "", "",1
    P: "FrontAxis", "int", "", "",2
    P: "FrontAxisSign", "int", "", "",1"#;
const Z_UP: &str = r#"P: "UpAxis", "int", "", "",2
    P: "FrontAxis", "int", "", "",1
    P: "FrontAxisSign", "int", "", "",-1"#;

/// In centimetres. Each link is a child, its parent, and the parent's property that it is for.
fn file(axes: &str, objects: &[String], links: &[(u32, u32, &str)]) -> String {
    let link = |(child, parent, property): &(u32, u32, &str)| match *property {
        "" => format!("C: \"OO\",{child},{parent}\n"),
        _ => format!("C: \"OP\",{child},{parent}, \"{property}\"\n"),
    };
    format!(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n\
        GlobalSettings: {{\nProperties70: {{\n{axes}\nP: \"UpAxisSign\", \"int\", \"\", \"\",1\n\
        P: \"CoordAxis\", \"int\", \"\", \"\",0\nP: \"CoordAxisSign\", \"int\", \"\", \"\",1\n\
        P: \"UnitScaleFactor\", \"double\", \"\", \"\",1\n}}\n}}\nObjects: {{\n{}}}\nConnections: {{\n{}}}\n",
        objects.concat(),
        String::from_iter(links.iter().map(link))
    )
}

/// `class` is such as `Model::Door`. Each property has its numbers.
fn object(id: u32, class: &str, kind: &str, properties: &[(&str, &str)], body: &str) -> String {
    let keyword = match class.split("::").next().unwrap() {
        "SubDeformer" => "Deformer",
        keyword => keyword,
    };
    let lines = properties
        .iter()
        .map(|(name, numbers)| format!("P: \"{name}\", \"\", \"\", \"A\",{numbers}\n"));
    format!(
        "{keyword}: {id}, \"{class}\", \"{kind}\" {{\nProperties70: {{\n{}}}\n{body}\n}}\n",
        String::from_iter(lines)
    )
}

fn array(name: &str, numbers: &str) -> String {
    format!("{name}: *{} {{\na: {numbers}\n}}\n", numbers.split(',').count())
}

/// From 0 to `to`, between the first second of the file and the third.
fn curve(id: u32, to: f32) -> String {
    let keys = [
        array("KeyTime", &format!("{SECOND},{}", 3 * SECOND)),
        array("KeyValueFloat", &format!("0,{to}")),
        // They are linear.
        array("KeyAttrFlags", "4"),
        array("KeyAttrDataFloat", "0,0,0,0"),
        array("KeyAttrRefCount", "2"),
    ];
    object(id, "AnimationCurve::", "", &[], &keys.concat())
}

/// Two triangles with a material each, under a node with a pre-rotation and a geometric transform; and a camera.
fn sign(texture: &str) -> String {
    let mesh = [
        array("Vertices", "0,0,0,100,0,0,100,0,200,0,0,200"),
        array("PolygonVertexIndex", "0,1,-3,0,2,-4"),
        "LayerElementUV: 0 {\nMappingInformationType: \"ByVertice\"\nReferenceInformationType: \"Direct\"\n".into(),
        array("UV", "0,0,1,0,1,1,0,1"),
        "}\nLayerElementMaterial: 0 {\nMappingInformationType: \"ByPolygon\"\nReferenceInformationType: \"IndexToDirect\"\n".into(),
        array("Materials", "1,0"),
        "}".into(),
    ];
    let placed = [
        ("Lcl Translation", "0,300,0"),
        ("RotationActive", "1"),
        ("PreRotation", "0,0,90"),
        ("GeometricTranslation", "50,0,0"),
    ];
    let objects = [
        object(1, "Model::Sign", "Mesh", &placed, ""),
        object(2, "Geometry::", "Mesh", &[], &mesh.concat()),
        object(
            3,
            "Material::Glass",
            "",
            &[("DiffuseColor", "0.216,1,0"), ("Opacity", "0.25")],
            "ShadingModel: \"lambert\"",
        ),
        object(
            4,
            "Material::Wood",
            "",
            &[("DiffuseColor", "0,0,0")],
            "ShadingModel: \"lambert\"",
        ),
        object(
            5,
            "Texture::Planks",
            "",
            &[("Scaling", "2,3,1")],
            "RelativeFilename: \"C:\\Art\\Planks.png\"",
        ),
        object(
            6,
            "Video::Planks",
            "Clip",
            &[],
            &format!("RelativeFilename: \"C:\\Art\\Planks.png\"\n{texture}"),
        ),
        object(7, "Model::Eye", "Camera", &[], ""),
        object(8, "NodeAttribute::", "Camera", &[], ""),
        object(9, "AnimationStack::Take 001", "", &[], ""),
    ];
    let links = [
        (1, 0, ""),
        (2, 1, ""),
        (3, 1, ""),
        (4, 1, ""),
        (5, 4, "DiffuseColor"),
        (6, 5, ""),
        (7, 0, ""),
        (8, 7, ""),
    ];
    file(Z_UP, &objects, &links)
}

pub fn sign_with_its_texture() -> String {
    let png = base64::prelude::BASE64_STANDARD.encode(picture(image::ImageFormat::Png));
    sign(&format!("Content: , \"{png}\""))
}

/// A bone at a height of a metre, which a take of two seconds turns a quarter about z. With `mesh`, it pulls the top corner of a
/// triangle, whose second corner a morph target moves half a metre along z.
pub fn arm(mesh: bool) -> String {
    let span = [
        ("LocalStart", SECOND.to_string()),
        ("LocalStop", (3 * SECOND).to_string()),
    ];
    let mut objects = vec![
        object(1, "Model::Elbow", "LimbNode", &[("Lcl Translation", "0,100,0")], ""),
        object(2, "Model::Hand", "LimbNode", &[("Lcl Translation", "0,100,0")], ""),
        object(
            3,
            "AnimationStack::Rig|Bend",
            "",
            &span.each_ref().map(|(name, ticks)| (*name, ticks.as_str())),
            "",
        ),
        object(4, "AnimationLayer::Base", "", &[], ""),
        object(
            5,
            "AnimationCurveNode::R",
            "",
            &[("d|X", "0"), ("d|Y", "0"), ("d|Z", "0")],
            "",
        ),
        curve(6, 90.0),
    ];
    let mut links = vec![
        (1, 0, ""),
        (2, 1, ""),
        (4, 3, ""),
        (5, 4, ""),
        (5, 1, "Lcl Rotation"),
        (6, 5, "d|Z"),
    ];
    if mesh {
        let triangle = [
            array("Vertices", "0,0,0,100,0,0,0,200,0"),
            array("PolygonVertexIndex", "0,1,-3"),
        ]
        .concat();
        let cluster = [
            array("Indexes", "2"),
            array("Weights", "1"),
            array("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,0,-100,0,1"),
            array("TransformLink", "1,0,0,0,0,1,0,0,0,0,1,0,0,100,0,1"),
        ];
        objects.extend([
            object(10, "Model::Sleeve", "Mesh", &[], ""),
            object(11, "Geometry::", "Mesh", &[], &triangle),
            object(12, "Deformer::", "Skin", &[], ""),
            object(13, "SubDeformer::", "Cluster", &[], &cluster.concat()),
            object(14, "Deformer::", "BlendShape", &[], ""),
            object(
                15,
                "SubDeformer::Bulge",
                "BlendShapeChannel",
                &[("DeformPercent", "0")],
                &array("FullWeights", "100"),
            ),
            object(
                16,
                "Geometry::Bulge",
                "Shape",
                &[],
                &[array("Indexes", "1"), array("Vertices", "0,0,50")].concat(),
            ),
            object(
                17,
                "AnimationCurveNode::DeformPercent",
                "",
                &[("d|DeformPercent", "0")],
                "",
            ),
            curve(18, 100.0),
        ]);
        links.extend([
            (10, 0, ""),
            (11, 10, ""),
            (12, 11, ""),
            (13, 12, ""),
            (1, 13, ""),
            (14, 11, ""),
            (15, 14, ""),
            (16, 15, ""),
        ]);
        links.extend([(17, 4, ""), (17, 15, "DeformPercent"), (18, 17, "d|DeformPercent")]);
    }
    file(Y_UP, &objects, &links)
}

#[test]
fn an_fbx_comes_in_as_metres_with_y_up_with_its_pivots_materials_and_camera() {
    let (editor, warnings) = imported(&[("sign.fbx", sign_with_its_texture().as_bytes())]);
    assert_eq!((warnings, check(editor.document())), (vec![], vec![]));
    // In the file, the turn takes x from 50..150 onto y, which then lies from 350 to 450.
    let [first, second] = triangles(&editor)[..] else {
        panic!()
    };
    for (got, wanted) in first
        .into_iter()
        .zip([[0.0, 0.0, -3.5], [0.0, 2.0, -4.5], [0.0, 2.0, -3.5]])
    {
        assert_near(got, wanted);
    }
    assert_near(second[1], [0.0, 0.0, -4.5]);
    assert_near(editor.entity("Sign").transform3d().scale, [1.0; 3]);

    let glass = material(&editor, "Glass");
    let wood = material(&editor, "Wood");
    assert_eq!((glass.color, glass.alpha), (Color([128, 255, 0, 64]), Alpha::Blend));
    assert_eq!(
        (wood.color, wood.texture, wood.tiling),
        (Color::WHITE, Some(path("images/planks.png")), vec2(2.0, 3.0))
    );
    assert!(
        editor.document().paths(AssetKind::Clip).next().is_none(),
        "an empty take is no clip"
    );

    // The format's cameras look along x.
    assert!(editor.entity("Eye").has::<Camera3d>());
    assert_near(editor.entity("Eye").transform3d().turn() * Vec3::NEG_Z, [1.0, 0.0, 0.0]);
}

#[test]
fn the_texture_of_an_fbx_is_found_in_a_folder_of_textures() {
    let png = picture(image::ImageFormat::Png);
    for place in [
        "source/sign.fbm/planks.png",
        "source/textures/planks.png",
        "Textures/PLANKS.png",
    ] {
        let (editor, warnings) = imported(&[("source/sign.fbx", sign("").as_bytes()), (place, &png)]);
        assert_eq!((warnings, check(editor.document())), (vec![], vec![]), "{place}");
    }
}

fn at_the_end_of_its_clip(editor: &mut Editor) {
    editor.select([editor.id("Elbow")]);
    let clip = editor.clips()[0].clone();
    playback::choose_clip(editor, &clip);
    let (_, bend) = editor.clip().unwrap();
    assert_eq!((bend.name.as_str(), bend.length), ("Bend", 2.0));
    playback::scrub(editor, 2.0);
}

#[test]
fn the_skin_and_the_morph_of_an_fbx_follow_its_take() {
    let (mut editor, warnings) = imported(&[("arm.fbx", arm(true).as_bytes())]);
    assert_eq!((warnings, check(editor.document())), (vec![], vec![]));
    assert_near(triangles(&editor)[0][2], [0.0, 2.0, 0.0]);
    at_the_end_of_its_clip(&mut editor);
    let space = editor.world().unwrap().space();
    let corners: Vec<_> = space
        .slots_of(editor.id("Sleeve"))
        .flat_map(|slot| space.corners(slot))
        .collect();
    assert_eq!(corners.len(), 3);
    for (got, wanted) in corners.into_iter().zip([[0.0; 3], [1.0, 0.0, 0.5], [-1.0, 1.0, 0.0]]) {
        assert_near(got, wanted);
    }
}

#[test]
fn an_fbx_with_only_a_motion_is_a_skeleton_with_a_clip() {
    let (mut editor, _) = imported(&[("bend.fbx", arm(false).as_bytes())]);
    assert!(editor.document().paths(AssetKind::Model).next().is_none());
    assert!(!editor.scene().unwrap().entities().any(|entity| entity.has::<Mesh>()));
    assert_near(editor.entity("Elbow").get::<Bone>().unwrap().tip, [0.0, 1.0, 0.0]);
    at_the_end_of_its_clip(&mut editor);
    assert_near(editor.place("Hand"), [-1.0, 1.0, 0.0]);
}

#[test]
fn a_bad_fbx_is_refused_by_its_name() {
    let binary = b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\xff\xff\0\0\x01\0\0\0";
    let empty = file(Y_UP, &[], &[]);
    let endless = arm(true).replace("0,0,0,100,0,0,0,200,0", "0,0,0,1e300,0,0,0,200,0");
    for (bytes, wanted) in [
        (&b"hello"[..], "a.fbx: "),
        (binary, "a.fbx: the file is cut off"),
        (empty.as_bytes(), "a.fbx: the file has no faces"),
        (endless.as_bytes(), "a.fbx, mesh Sleeve: a vertex is not a number"),
    ] {
        let error = refusal(&[("a.fbx", bytes)]);
        assert!(error.contains(wanted), "{error}");
    }
}
