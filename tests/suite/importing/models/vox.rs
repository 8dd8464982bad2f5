//! Importing MagicaVoxel files that the tests write.

use super::{imported, material, refusal, triangles};
use crate::support::bytes::{Bytes, bytes};
use crate::support::spatial::*;

use backlot_document::{Aabb, Alpha, check};
use backlot_model::Editor;

fn chunk(name: &str, content: Bytes) -> Vec<u8> {
    bytes()
        .raw(name.as_bytes())
        .ints(&[content.0.len() as i32, 0])
        .raw(&content.0)
        .0
}

fn dictionary(pairs: &[(&str, &str)]) -> Vec<u8> {
    let mut all = bytes().ints(&[pairs.len() as i32]);
    for text in pairs.iter().flat_map(|(key, value)| [key, value]) {
        all = all.ints(&[text.len() as i32]).raw(text.as_bytes());
    }
    all.0
}

fn transform(id: i32, attributes: &[(&str, &str)], child: i32, frame: &[(&str, &str)]) -> Vec<u8> {
    let content = bytes()
        .ints(&[id])
        .raw(&dictionary(attributes))
        .ints(&[child, -1, -1, 1]);
    chunk("nTRN", content.raw(&dictionary(frame)))
}

fn group(id: i32, children: &[i32]) -> Vec<u8> {
    chunk("nGRP", bytes().ints(&[id, 0, children.len() as i32]).ints(children))
}

/// A row of four voxels along x, in a space of 4 by 2 by 2: three red ones, and one of blue glass. Then `nodes`.
fn row(nodes: &[Vec<u8>]) -> Vec<u8> {
    let chunks = [
        chunk("SIZE", bytes().ints(&[4, 2, 2])),
        chunk(
            "XYZI",
            bytes()
                .ints(&[4])
                .raw(&[0, 0, 0, 1, 1, 0, 0, 1, 2, 0, 0, 1, 3, 0, 0, 2]),
        ),
        nodes.concat(),
        chunk("RGBA", bytes().raw(&[255, 0, 0, 255, 0, 0, 255, 255]).zeros(254 * 4)),
        chunk(
            "MATL",
            bytes()
                .ints(&[2])
                .raw(&dictionary(&[("_type", "_glass"), ("_trans", "0.5")])),
        ),
    ];
    let chunks = chunks.concat();
    bytes()
        .raw(b"VOX ")
        .ints(&[150])
        .raw(b"MAIN")
        .ints(&[0, chunks.len() as i32])
        .raw(&chunks)
        .0
}

/// The row, moved and turned a quarter about z so that its x lies along y; and a hidden copy.
pub fn scene() -> Vec<u8> {
    row(&[
        transform(0, &[], 1, &[]),
        group(1, &[2, 3]),
        transform(3, &[("_hidden", "1")], 7, &[]),
        transform(2, &[("_name", "Beam")], 7, &[("_t", "10 20 30"), ("_r", "17")]),
        chunk("nSHP", bytes().ints(&[7, 0, 1, 0, 0])),
    ])
}

fn bounds(editor: &Editor) -> Aabb {
    Aabb::around(triangles(editor).concat()).unwrap()
}

#[test]
fn voxels_become_joined_faces_that_look_outwards_and_show_through_glass() {
    let (editor, warnings) = imported(&[("row.vox", &row(&[]))]);
    assert_eq!((warnings, check(editor.document())), (vec![], vec![]));
    assert_near(bounds(&editor).min, [-0.2, 0.0, 0.0]);
    assert_near(bounds(&editor).max, [0.2, 0.1, 0.1]);
    assert_eq!(triangles(&editor).len(), 2 * (6 + 5));
    for way in [
        glam::Vec3::Y,
        glam::Vec3::NEG_Y,
        glam::Vec3::Z,
        glam::Vec3::NEG_Z,
        glam::Vec3::X,
    ] {
        let from = glam::vec3(-0.15, 0.05, 0.05) - way;
        assert_eq!(editor.shoot(from.into(), way), Some(("Model".into(), 0.95)));
    }
    let (_, look) = editor.world().unwrap().space().objects().next().unwrap();
    let left = look.geometry.vertices().iter().find(|vertex| vertex.position.x < 0.0);
    assert_eq!(left.unwrap().color, [255, 0, 0, 255]);
    assert_eq!(material(&editor, "row Material 2").alpha, Alpha::Blend);
}

#[test]
fn the_scene_graph_of_a_vox_moves_turns_and_hides() {
    let (editor, warnings) = imported(&[("a.vox", &scene())]);
    assert_eq!(warnings, ["a.vox: what is hidden in it is left out"]);
    assert_near(editor.place("Beam"), [1.0, 3.0, -2.0]);
    // In the file, from 10, 18, 29 to 11, 22, 30.
    assert_near(bounds(&editor).min, [1.0, 2.9, -2.2]);
    assert_near(bounds(&editor).max, [1.1, 3.0, -1.8]);
}

#[test]
fn a_bad_vox_is_refused_with_its_place() {
    let doubling: Vec<_> = (0..40)
        .map(|id| group(id, &[id + 1, id + 1]))
        .chain([group(40, &[])])
        .collect();
    for (file, wanted) in [
        (b"RIFF".to_vec(), "a.vox: this is not a MagicaVoxel file"),
        (row(&[])[..60].to_vec(), "a.vox, the chunks: they lie beyond the end"),
        (
            row(&[chunk("XYZI", bytes().ints(&[i32::MAX]))]),
            "a.vox, the models: one of them is damaged",
        ),
        (row(&[transform(0, &[], 0, &[])]), "a.vox, node 0: it lies under itself"),
        (row(&[transform(0, &[], 5, &[])]), "a.vox, node 5: the file has no node"),
        (
            row(&[transform(0, &[], 0, &[("_r", "0")])]),
            "a.vox, node 0: its rotation",
        ),
        (row(&doubling), "the limit is 200000"),
    ] {
        let error = refusal(&[("a.vox", &file)]);
        assert!(error.contains(wanted), "{error}");
    }
}
