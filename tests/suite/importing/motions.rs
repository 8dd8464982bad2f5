//! Importing BVH and animated glTF, and putting a motion on another skeleton.

use crate::importing::models::{imported, refusal};
use crate::storage::properties::damage;
use crate::support::spatial::*;
use crate::support::*;
use backlot_document::{IdSource, check};
use backlot_model::edits::animation::{playback, retarget};
use backlot_model::viewport::space;
use backlot_model::{Editor, Plane};
use backlot_world::frame;
use base64::Engine;
use glam::{Vec3, vec2};
use serde_json::{Value, json};

/// In its second frame the left leg kicks forwards; the two joints turn in orders of their own.
pub const KICK: &str = "HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Spine
  {
    OFFSET 0 1 0
    CHANNELS 3 Zrotation Yrotation Xrotation
    End Site
    {
      OFFSET 0 4 0
    }
  }
  JOINT LeftUpLeg
  {
    OFFSET 1 0 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    JOINT LeftLeg
    {
      OFFSET 0 -4 0
      CHANNELS 3 Yrotation Xrotation Zrotation
      End Site
      {
        OFFSET 0 -4 0
      }
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 8 0 0 0 0 0 0 0 0 0 0 0 0 0
0 9 2 0 0 0 0 0 0 -90 90 0 -90 90 0
";

fn tip(editor: &Editor, name: &str) -> Vec3 {
    editor.world().unwrap().bone(editor.id(name)).unwrap()[1]
}

#[test]
fn each_joint_of_a_bvh_turns_in_its_own_order_however_the_file_is_saved() {
    for text in [
        KICK.to_owned(),
        format!(
            "\u{feff}{}",
            KICK.replace('\n', "\r\n").replace("  ", "\t").replace("JOINT", "joint")
        ),
    ] {
        let (mut editor, warnings) = imported(&[("Coup de pied é.BVH", text.as_bytes())]);
        editor.select([editor.id("Hips")]);
        playback::scrub(&mut editor, 0.5);
        assert_near(editor.place("LeftLeg"), [1.0, 9.0, 6.0]);
        assert_near(tip(&editor, "LeftLeg"), [1.0, 5.0, 6.0]);
        assert!(warnings.is_empty() && check(editor.document()).is_empty());
    }
}

#[test]
fn a_bad_bvh_is_refused_with_its_line() {
    for (from, to, told) in [
        ("-90 90 0\n", "-90 90\n", "line 34"),
        ("Frames: 2", "Frames: 3", "2 of its 3"),
        ("OFFSET 1 0 0", "OFFSET 1 x 0", "line 17"),
    ] {
        let error = refusal(&[("kick.bvh", KICK.replace(from, to).as_bytes())]);
        assert!(error.contains("kick.bvh") && error.contains(told), "{error}");
    }
    let folder = tempfile::tempdir().unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let refused = (0..300).filter(|_| {
        std::fs::write(folder.path().join("a.bvh"), damage(KICK.as_bytes(), &mut rng)).unwrap();
        let result = backlot_import::import(
            &folder.path().join("a.bvh"),
            &sample(),
            &mut IdSource::seeded(1),
            Default::default(),
        );
        result
            .inspect_err(|error| assert!(error.to_string().contains("a.bvh")))
            .is_err()
    });
    assert!(refused.count() > 150);
}

fn with_kick(mut editor: Editor) -> Editor {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("kick.bvh"), KICK).unwrap();
    let mut ids = editor.fork_ids();
    let imported = backlot_import::import(
        &folder.path().join("kick.bvh"),
        editor.document(),
        &mut ids,
        Default::default(),
    )
    .unwrap();
    editor.apply("Import", imported.patches);
    editor
}

fn kick(editor: &Editor) -> backlot_model::Retargeting {
    retarget::retargeting(
        editor,
        retarget::available_motions(editor)
            .into_iter()
            .find(|motion| motion.clip.stem() == "kick")
            .unwrap(),
    )
}

#[test]
fn a_motion_goes_onto_a_flat_rig_by_its_plane_and_onto_a_3d_one() {
    for (plane, flip, knee) in [
        (Plane::Yz, false, vec2(32.0, 0.0)),
        (Plane::Yz, true, vec2(-32.0, 0.0)),
        (Plane::Xz, false, vec2(0.0, 32.0)),
    ] {
        let mut editor = with_kick(crate::editing::skeletons::figure());
        let how = backlot_model::Retargeting {
            plane,
            flip,
            ..kick(&editor)
        };
        let names: Vec<_> = how.map.iter().map(|(_, at)| at.map(|at| &*how.bones[at])).collect();
        assert_eq!(names, [Some("Spine"), Some("LeftUpLeg"), Some("LeftLeg"), None, None]);
        retarget::retarget(&mut editor, &how);
        playback::scrub(&mut editor, 0.5);
        assert!(
            (tip(&editor, "Left thigh bone").truncate() - editor.position("Left thigh bone")).abs_diff_eq(knee, 0.02),
            "{plane:?}"
        );
    }
    let mut editor = with_kick(room());
    editor.drop_at("models/knight.glb", [0.0; 3]);
    let how = kick(&editor);
    retarget::retarget(&mut editor, &how);
    playback::scrub(&mut editor, 0.5);
    assert_near(editor.place("Left shin") - editor.place("Left thigh"), [0.0, 0.0, 0.36]);
    assert_near(editor.place("Left foot") - editor.place("Left shin"), [0.0, -0.36, 0.0]);
    assert_eq!(check(editor.document()), []);
}

#[test]
fn a_motion_makes_a_2d_skeleton_where_there_is_none() {
    let mut editor = with_kick(blank_layer());
    let before = editor.document().clone();
    let how = kick(&editor);
    retarget::retarget(&mut editor, &how);
    playback::scrub(&mut editor, 0.5);
    let [hip, knee] = ["LeftUpLeg", "LeftLeg"].map(|name| editor.position(name));
    assert!(knee.x - hip.x > 25.0 && (knee.y - hip.y).abs() < 0.1);
    editor.perform("Undo");
    assert!(*editor.document() == before);
}

/// A triangle on one joint, with a morph target that lifts its first corner. Each of three clips has its own interpolation.
pub fn rigged() -> Value {
    let lists: [(&[f32], &str); 7] = [
        (&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0], "VEC3"),
        (&[0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0], "VEC3"),
        (&[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0], "VEC4"),
        (&[0.0, 2.0], "SCALAR"),
        (&[0.0, 0.0, 0.0, 8.0, 0.0, 0.0], "VEC3"),
        (
            &[
                0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 0.0, 0.0, 8.0, 0.0, 0.0, 0.0, 0.0, 0.0,
            ],
            "VEC3",
        ),
        (&[0.0, 1.0], "SCALAR"),
    ];
    let mut bytes = vec![0u8; 12];
    let mut accessors = vec![json!({ "bufferView": 0, "componentType": 5121, "count": 3, "type": "VEC4" })];
    for (numbers, kind) in lists {
        let width = kind.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap());
        accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": numbers.len() / width, "type": kind, "min": vec![0; width], "max": vec![2; width] }));
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
    let clip = |name: &str, output: u32| {
        json!({
         "name": name,
         "samplers": [{ "input": 4, "output": output, "interpolation": name }, { "input": 4, "output": 7 }],
         "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }, { "sampler": 1, "target": { "node": 0, "path": "weights" } }],
        })
    };
    json!({
     "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0, 1] }],
     "nodes": [{ "name": "Sail", "mesh": 0, "skin": 0 }, { "name": "Mast" }], "skins": [{ "joints": [1] }],
     "meshes": [{ "primitives": [{ "attributes": { "POSITION": 1, "JOINTS_0": 0, "WEIGHTS_0": 3 }, "targets": [{ "POSITION": 2 }] }] }],
     "animations": [clip("STEP", 5), clip("LINEAR", 5), clip("CUBICSPLINE", 6)],
     "accessors": accessors, "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
     "buffers": [{ "byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes)) }],
    })
}

#[test]
fn a_gltf_skin_and_morph_play_in_all_three_interpolations_and_a_copy_of_a_clip_is_edited() {
    let (mut editor, _) = imported(&[("boat.gltf", rigged().to_string().as_bytes())]);
    editor.select([editor.id("Mast")]);
    let corner = |editor: &Editor| {
        let space = editor.world().unwrap().space();
        space
            .slots_of(editor.id("Sail"))
            .flat_map(|slot| space.corners(slot))
            .max_by(|a, b| a.z.total_cmp(&b.z))
            .unwrap()
    };
    for (clip, x) in editor
        .clips()
        .into_iter()
        .cloned()
        .collect::<Vec<_>>()
        .iter()
        .zip([0.0, 4.0, 5.0])
    {
        playback::choose_clip(&mut editor, clip);
        playback::scrub(&mut editor, 1.0);
        assert_near(corner(&editor), [x, 0.0, 1.0]);
    }
    let original = editor.clip().unwrap().1.clone();
    editor.perform("CopyClip");
    editor.set("Transform3d", "position", json!([-3, 0, 0]));
    assert!(
        editor.clips().len() == 4
            && editor.place("Mast").x == -3.0
            && editor.document().clip(editor.clips()[2]) == Some(&original)
    );
}

#[test]
fn a_skin_that_names_a_missing_joint_is_refused_with_its_node() {
    let mut file = rigged();
    file["skins"][0]["joints"] = json!([7]);
    let error = refusal(&[("boat.gltf", file.to_string().as_bytes())]);
    assert!(
        error.contains("boat.gltf") && error.contains("skins[0].joints[0]"),
        "{error}"
    );
}

#[test]
fn the_gpu_draws_a_skin_where_its_vertices_are() {
    let mut editor = room();
    editor.drop_at("models/knight.glb", [0.0; 3]);
    playback::choose_clip(&mut editor, &path("clips/knight-run.clip.json"));
    playback::scrub(&mut editor, 0.15);
    editor.perform("FrameSelection");
    let frame = frame::frame_from(
        editor.world().unwrap(),
        space::orbit(&editor).viewpoint(vec2(320.0, 240.0)),
    );
    crate::drawing::pictures::matches_reference("tests/pictures/skin", &crate::drawing::pictures::capture(&frame));
    let shin = editor.place("Right shin").midpoint(editor.place("Right foot"));
    assert_eq!(
        editor
            .shoot((shin - Vec3::X).into(), Vec3::X)
            .map(|(name, far)| (name, far < 1.0)),
        Some(("Skin".into(), true))
    );
}

#[test]
fn a_skeleton_that_a_scene_could_not_hold_is_refused() {
    let joints: String = (0..600)
        .map(|at| format!("JOINT j{at} {{ OFFSET 0 1 0 CHANNELS 0\n"))
        .collect();
    let text = format!(
        "HIERARCHY ROOT r {{ OFFSET 0 0 0 CHANNELS 1 Xposition\n{joints}{}\nMOTION\nFrames: 1\nFrame Time: 1\n0\n",
        "} ".repeat(601)
    );
    let why = refusal(&[("snake.bvh", text.as_bytes())]);
    assert!(why.contains("snake.bvh") && why.contains("deep"), "{why}");
}
