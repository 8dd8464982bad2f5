//! Importing Aseprite files, which these tests write byte by byte.

use crate::importing::tiled::{csv_map, import, import_file, write_map};
use crate::support::*;

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Chunks, frames and the file all begin with their own length.
fn sized(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 4).to_le_bytes(), body].concat()
}

fn text(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

/// Three indexed frames of 16×16: red, green, and one linked to the first. A hidden layer would cover them, and a tag
/// named "Blink" runs back and forth.
pub fn sprite() -> Vec<u8> {
    with_direction(2)
}

fn with_direction(direction: u8) -> Vec<u8> {
    let layer = |visible, name| sized(&[words(&[0x2004, visible, 0, 0, 0, 0, 0, 255, 0]), text(name)].concat());
    let cel = |layer, kind: u8, rest: Vec<u8>| {
        sized(&[words(&[0x2005, layer, 0, 0]), vec![255, kind, 0], vec![0; 7], rest].concat())
    };
    let filled = |layer, index| cel(layer, 0, [words(&[16, 16]), vec![index; 256]].concat());
    let colors = [[0, 0, 0, 0, 0, 0], [0, 0, 255, 0, 0, 255], [0, 0, 0, 255, 0, 255]].concat();
    let palette = sized(&[words(&[0x2019, 3, 0, 0, 0, 2, 0, 0, 0, 0, 0]), colors].concat());
    let tags = sized(
        &[
            words(&[0x2018, 1, 0, 0, 0, 0, 0, 2]),
            vec![direction],
            vec![0; 12],
            text("Blink"),
        ]
        .concat(),
    );
    let frame =
        |ms, chunks: &[Vec<u8>]| sized(&[words(&[0xf1fa, chunks.len() as u16, ms, 0, 0, 0]), chunks.concat()].concat());
    let mut header = words(&[0xa5e0, 3, 16, 16, 8, 1, 0, 100, 0, 0, 0, 0, 0, 0, 3, 0x0101]);
    header.resize(124, 0);
    let first = frame(
        100,
        &[
            palette,
            layer(1, "Body"),
            layer(0, "Sketch"),
            tags,
            filled(0, 1),
            filled(1, 2),
        ],
    );
    sized(
        &[
            header,
            first,
            frame(200, &[filled(0, 2)]),
            frame(400, &[cel(0, 1, words(&[0]))]),
        ]
        .concat(),
    )
}

#[test]
fn frames_become_a_sheet_and_tags_clips() {
    let read = import("Blob.ASEPRITE", sprite()).unwrap();
    let image = read.document.image(&path("images/blob.png")).unwrap();
    let colors = [0, 1, 2].map(|frame| {
        image
            .pixels()
            .unwrap()
            .get_pixel(image.frame(frame).unwrap().position.x, 0)
            .0
    });
    assert_eq!(colors, [[255, 0, 0, 255], [0, 255, 0, 255], [255, 0, 0, 255]]);
    let clip: Vec<_> = image
        .clip("Blink")
        .unwrap()
        .frames
        .iter()
        .map(|frame| (frame.show, frame.ms))
        .collect();
    assert_eq!(clip, [(0, 100), (1, 200), (2, 400), (1, 200)]);
    assert!(read.warnings[0].contains("Sketch"));
    for (direction, order) in [(0, &[0, 1, 2][..]), (1, &[2, 1, 0]), (3, &[2, 1, 0, 1])] {
        let document = import("blob.ase", with_direction(direction)).unwrap().document;
        let frames = &document
            .image(&path("images/blob.png"))
            .unwrap()
            .clip("Blink")
            .unwrap()
            .frames;
        assert_eq!(Vec::from_iter(frames.iter().map(|frame| frame.show)), order);
    }
}

#[test]
fn a_clip_plays_in_the_game_and_is_listed_by_info() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("blob.ase"), sprite()).unwrap();
    backlot(folder.path(), &["import", "blob.ase", "--into", "game"]);
    assert_eq!(
        backlot(folder.path(), &["info", "game"]).json["clips"],
        serde_json::json!([{ "name": "Blink", "duration": 0.9 }])
    );
    let document = backlot_document::Store::open(&folder.path().join("game")).unwrap().1;
    let mut game =
        backlot_sim::Game::new(backlot_world::World::new(&document, document.find_scene(None).unwrap()).unwrap());
    for _ in 0..30 {
        game.step(&Default::default());
    }
    assert_eq!(
        game.world().scene().find("blob").unwrap().field("Sprite", "frame"),
        Some(2.into())
    );
}

#[test]
fn one_can_be_a_tile_sets_image() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("blob.aseprite"), sprite()).unwrap();
    let read = import_file(&write_map(
        folder.path(),
        "map.tmx",
        csv_map().replace("art/tiles.png", "blob.aseprite"),
    ))
    .unwrap();
    assert_eq!(
        read.document.image(&path("images/blob.png")).unwrap().size(),
        Some(glam::uvec2(16, 16))
    );
}

#[test]
fn a_damaged_file_gives_an_error() {
    assert!(
        import("cut.ase", &sprite()[..300])
            .err()
            .unwrap()
            .to_string()
            .contains("cut.ase: the file is cut off")
    );
    let mut rng = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..150 {
        let mut bytes = sprite();
        bytes[rng.usize(128..300)] = rng.u8(..8);
        refused += usize::from(import("bad.ase", bytes).is_err_and(|error| error.file.ends_with("bad.ase")));
    }
    assert!(refused > 20);
}
