//! What each chunk of an Aseprite file does to the picture and its clips.

use crate::importing::tiled::{Read, import};
use crate::support::bytes::{Bytes, bytes};
use crate::support::making::*;
use crate::support::pixel_art::{clips, frames, only_image, picture};
use crate::support::*;
use backlot_document::{Asset, Document, Patch};
use backlot_sim::Game;
use serde_json::json;
use std::io::Write;

const VISIBLE: i16 = 1;
const BACKGROUND: i16 = 8;
const REFERENCE: i16 = 64;

type Chunk = Vec<u8>;

fn chunk(kind: i16, body: Bytes) -> Chunk {
    bytes().ints(&[body.0.len() as i32 + 6]).shorts(&[kind]).raw(&body.0).0
}

fn string(text: &str) -> Vec<u8> {
    bytes().shorts(&[text.len() as i16]).raw(text.as_bytes()).0
}

fn packed(raw: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(raw).unwrap();
    encoder.finish().unwrap()
}

#[derive(Clone, Copy)]
struct Header {
    size: [i16; 2],
    depth: i16,
    flags: i32,
    pixel_ratio: [u8; 2],
}

const RGBA: Header = Header {
    size: [2, 1],
    depth: 32,
    flags: 1,
    pixel_ratio: [1, 1],
};
const INDEXED: Header = Header { depth: 8, ..RGBA };

impl Header {
    /// Its frames give no duration, and so last the header's 50 ms.
    fn file(self, frames: &[&[Chunk]]) -> Vec<u8> {
        let mut file = bytes().ints(&[0]).raw(&[0xe0, 0xa5]).shorts(&[frames.len() as i16]);
        file = file.shorts(&self.size).shorts(&[self.depth]).ints(&[self.flags]);
        file = file.shorts(&[50]).zeros(14).raw(&self.pixel_ratio).zeros(92);
        for chunks in frames {
            let body = chunks.concat();
            file = file.ints(&[body.len() as i32 + 16]).raw(&[0xfa, 0xf1]).zeros(6);
            file = file.ints(&[chunks.len() as i32]).raw(&body);
        }
        let length = file.0.len() as i32;
        file.set(0, &[length]);
        file.0
    }

    fn read(self, frames: &[&[Chunk]]) -> Read {
        import("a.ase", self.file(frames)).unwrap()
    }

    fn shows(self, chunks: &[&[Chunk]]) -> Vec<String> {
        frames(&self.read(chunks).document)
    }
}

#[derive(Clone, Copy)]
struct Layer {
    flags: i16,
    kind: i16,
    level: i16,
    blend: i16,
    opacity: u8,
}

const PLAIN: Layer = Layer {
    flags: VISIBLE,
    kind: 0,
    level: 0,
    blend: 0,
    opacity: 255,
};
const GROUP: Layer = Layer { kind: 1, ..PLAIN };
const INNER: Layer = Layer { level: 1, ..PLAIN };
const TILE_MAP: Layer = Layer { kind: 2, ..PLAIN };

fn layer(layer: Layer) -> Chunk {
    let body = bytes().shorts(&[layer.flags, layer.kind, layer.level, 0, 0, layer.blend]);
    chunk(0x2004, body.raw(&[layer.opacity, 0, 0, 0]).raw(&string("L")).ints(&[0]))
}

fn cel_header(layer: i16, x: i16, kind: i16, z_index: i16) -> Bytes {
    bytes()
        .shorts(&[layer, x, 0])
        .raw(&[255])
        .shorts(&[kind, z_index])
        .zeros(5)
}

/// Two pixels side by side.
fn cel_of(layer: i16, z_index: i16, pixels: &[u8]) -> Chunk {
    chunk(
        0x2005,
        cel_header(layer, 0, 2, z_index).shorts(&[2, 1]).raw(&packed(pixels)),
    )
}

fn cel(layer: i16, letters: &str) -> Chunk {
    cel_of(layer, 0, &picture(letters))
}

fn link(layer: i16, x: i16) -> Chunk {
    chunk(0x2005, cel_header(layer, x, 1, 0).shorts(&[0]))
}

fn palette(length: i32, first: i32, letters: &str) -> Chunk {
    let mut body = bytes()
        .ints(&[length, first, first + letters.len() as i32 - 1])
        .zeros(8);
    for color in picture(letters).pixels() {
        body = body.shorts(&[1]).raw(&color.0).raw(&string("named"));
    }
    chunk(0x2019, body)
}

fn old_palette(kind: i16, skip: u8, color: [u8; 3]) -> Chunk {
    chunk(kind, bytes().shorts(&[1]).raw(&[skip, 1]).raw(&color))
}

/// Over the frames 0 to 2.
fn tag(name: &str, direction: u8, repeat: i16) -> Chunk {
    let body = bytes().shorts(&[1]).zeros(8).shorts(&[0, 2]).raw(&[direction]);
    chunk(0x2018, body.shorts(&[repeat]).zeros(10).raw(&string(name)))
}

/// Each key is a frame, x, y, width and height.
fn slice(name: &str, keys: &[[i32; 5]]) -> Chunk {
    let body = bytes().ints(&[keys.len() as i32, 0, 0]).raw(&string(name));
    chunk(0x2022, body.ints(keys.as_flattened()))
}

/// Tile 0 is the empty one, and tile 1 is "RG/BW".
fn tile_set() -> Chunk {
    let pixels = packed(&picture("KK/KK/RG/BW"));
    let body = bytes()
        .ints(&[0, 2 | 4, 2])
        .shorts(&[2, 2, 1])
        .zeros(14)
        .raw(&string("T"));
    chunk(0x2023, body.ints(&[pixels.len() as i32]).raw(&pixels))
}

const FLIP_X: i32 = 1 << 31;
const FLIP_Y: i32 = 1 << 30;
const FLIP_DIAGONAL: i32 = 1 << 29;

fn tile_cel(layer: i16, cells: &[i32]) -> Chunk {
    let body = cel_header(layer, 0, 3, 0).shorts(&[cells.len() as i16, 1, 32]);
    let body = body.ints(&[0x1fff_ffff, FLIP_X, FLIP_Y, FLIP_DIAGONAL]).zeros(10);
    chunk(0x2005, body.raw(&packed(&bytes().ints(cells).0)))
}

/// One with most kinds of chunk.
pub fn sample() -> Vec<u8> {
    let first = [
        palette(3, 0, ".RG"),
        tile_set(),
        layer(TILE_MAP),
        layer(Layer { blend: 12, ..GROUP }),
        layer(INNER),
        tag("t", 2, 3),
        slice("s", &[[0, 0, 0, 1, 1]]),
        tile_cel(0, &[1 | FLIP_DIAGONAL]),
        cel(2, "Rr"),
    ];
    Header { flags: 3, ..RGBA }.file(&[&first, &[link(2, 1)], &[old_palette(4, 1, [0; 3])]])
}

#[test]
fn a_colour_profile_user_data_and_unknown_chunks_are_passed_over() {
    let profile = chunk(0x2007, bytes().shorts(&[2, 0]).zeros(12).ints(&[4]).raw(b"icc!"));
    let user_data = chunk(0x2020, bytes().ints(&[4, 8, 0]));
    let unknown = chunk(0x7777, bytes().zeros(3));
    assert_eq!(
        RGBA.shows(&[&[profile, user_data, layer(PLAIN), unknown, cel(0, "Rr")]]),
        ["Rr"]
    );
}

#[test]
fn pixels_that_are_not_square_are_stretched_with_their_slices() {
    let chunks = [layer(PLAIN), cel(0, "RG"), slice("s", &[[0, 1, 0, 1, 1]])];
    let shows = |pixel_ratio| Header { pixel_ratio, ..RGBA }.shows(&[&chunks]);
    assert_eq!(shows([2, 1]), ["RRGG", "GG"]);
    assert_eq!(shows([2, 4]), ["RG/RG", "G/G"]);
    assert_eq!(shows([0, 3]), ["RG", "G"]);
}

#[test]
fn grey_pixels_have_a_value_and_an_alpha() {
    let chunks = [layer(PLAIN), cel_of(0, 0, &[255, 255, 0, 255])];
    assert_eq!(Header { depth: 16, ..RGBA }.shows(&[&chunks]), ["WK"]);
}

#[test]
fn each_frame_has_the_palette_that_the_chunks_so_far_make() {
    let shown = INDEXED.shows(&[
        &[
            palette(3, 0, "KrG"),
            old_palette(4, 1, [9; 3]),
            layer(PLAIN),
            cel_of(0, 0, &[1, 2]),
        ],
        &[palette(3, 1, "B"), link(0, 0)],
        &[old_palette(4, 2, [255, 0, 0]), link(0, 0)],
        &[old_palette(0x11, 1, [63; 3]), link(0, 0)],
        &[palette(2, 1, "G"), link(0, 0)],
    ]);
    assert_eq!(shown, ["rG", "BG", "BR", "WR", "G."]);
}

#[test]
fn the_transparent_index_is_a_colour_only_on_the_background() {
    let shows = |flags| {
        INDEXED.shows(&[&[
            palette(2, 0, "BR"),
            layer(Layer { flags, ..PLAIN }),
            cel_of(0, 0, &[0, 1]),
        ]])
    };
    assert_eq!(shows(VISIBLE), [".R"]);
    assert_eq!(shows(VISIBLE | BACKGROUND), ["BR"]);
}

#[test]
fn a_linked_cel_has_its_own_place_and_is_cut_to_the_canvas() {
    let shown = RGBA.shows(&[
        &[layer(PLAIN), cel(0, "RG")],
        &[link(0, 1)],
        &[link(0, -1)],
        &[link(0, 9)],
    ]);
    assert_eq!(shown, ["RG", ".R", "G.", ".."]);
}

#[test]
fn a_z_index_moves_a_cel_by_so_many_layers_and_counts_hidden_ones() {
    let shows = |red: i16, blue: i16| {
        let layers = [layer(PLAIN), layer(Layer { flags: 0, ..PLAIN }), layer(PLAIN)].to_vec();
        let cels = vec![cel_of(0, red, &picture("RR")), cel_of(2, blue, &picture("B."))];
        RGBA.shows(&[&[layers, cels].concat()]).remove(0)
    };
    assert_eq!(
        [shows(0, 0), shows(1, 0), shows(2, 0), shows(0, -2)],
        ["BR", "BR", "RR", "RR"]
    );
}

#[test]
fn reference_layers_and_the_layers_of_hidden_groups_are_left_out() {
    let traced = Layer {
        flags: VISIBLE | REFERENCE,
        ..PLAIN
    };
    let layers = [traced, Layer { flags: 0, ..GROUP }, INNER, PLAIN].map(layer).to_vec();
    let cels = vec![cel(0, "BB"), cel(2, "GG"), cel(3, "R.")];
    assert_eq!(RGBA.shows(&[&[layers, cels].concat()]), ["R."]);
}

#[test]
fn a_group_is_blended_as_a_whole_only_if_the_header_says_so() {
    let layers = [Layer { opacity: 128, ..GROUP }, INNER, INNER].map(layer).to_vec();
    let faint = [layers, vec![cel(1, "G."), cel(2, "RR")]].concat();
    assert_eq!(RGBA.shows(&[&faint]), ["RR"]);
    assert_eq!(Header { flags: 3, ..RGBA }.shows(&[&faint]), ["rr"]);

    let layers = [PLAIN, Layer { blend: 1, ..GROUP }, INNER].map(layer).to_vec();
    let multiplied = [layers, vec![cel(0, "WG"), cel(2, "RR")]].concat();
    assert_eq!(Header { flags: 3, ..RGBA }.shows(&[&multiplied]), ["RK"]);
}

#[test]
fn a_layers_opacity_counts_only_if_the_header_says_so() {
    let chunks = [layer(Layer { opacity: 128, ..PLAIN }), cel(0, "RR")];
    assert_eq!(RGBA.shows(&[&chunks]), ["rr"]);
    assert_eq!(Header { flags: 0, ..RGBA }.shows(&[&chunks]), ["RR"]);
}

/// The colours are worked out from the formulas of CSS Compositing, for 0.4, 0.8, 0.6 over 0.8, 0.4, 0.2.
#[test]
fn each_blend_mode_gives_its_colour_and_is_normal_over_nothing() {
    let expected: [[u8; 3]; 19] = [
        [102, 204, 153],
        [82, 82, 31],
        [224, 224, 173],
        [194, 163, 61],
        [102, 102, 51],
        [204, 204, 153],
        [255, 255, 128],
        [128, 64, 0],
        [163, 194, 92],
        [196, 138, 64],
        [102, 102, 102],
        [143, 143, 143],
        [28, 181, 105],
        [178, 110, 76],
        [61, 163, 112],
        [245, 143, 92],
        [255, 255, 204],
        [102, 0, 0],
        [255, 128, 85],
    ];
    for (blend, expected) in (0..).zip(expected) {
        let read = RGBA.read(&[&[
            layer(PLAIN),
            layer(Layer { blend, ..PLAIN }),
            cel_of(0, 0, &[204, 102, 51, 255, 0, 0, 0, 0]),
            cel_of(1, 0, &[102, 204, 153, 255].repeat(2)),
        ]]);
        let pixels = only_image(&read.document).pixels().unwrap();
        let got = pixels.get_pixel(0, 0).0;
        assert!(
            got.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
            "mode {blend}: {got:?}"
        );
        assert_eq!(pixels.get_pixel(1, 0).0, [102, 204, 153, 255]);
    }
}

#[test]
fn tiles_are_flipped_along_the_diagonal_and_then_in_x_and_y() {
    for (cell, expected) in [
        (0, "../.."),
        (7, "../.."),
        (1, "RG/BW"),
        (1 | FLIP_X, "GR/WB"),
        (1 | FLIP_Y, "BW/RG"),
        (1 | FLIP_DIAGONAL, "RB/GW"),
        (1 | FLIP_DIAGONAL | FLIP_X, "BR/WG"),
    ] {
        let chunks = [tile_set(), layer(TILE_MAP), tile_cel(0, &[cell])];
        assert_eq!(Header { size: [2, 2], ..RGBA }.shows(&[&chunks]), [expected]);
    }
}

fn tagged(tags: &[Chunk]) -> Document {
    RGBA.read(&[&[tags, &[layer(PLAIN)]].concat(), &[], &[]]).document
}

#[test]
fn a_tags_repeat_counts_each_way_of_a_ping_pong() {
    let document = tagged(&[tag("a", 0, 3), tag("a", 2, 1), tag("b", 2, 2), tag("c", 3, 3)]);
    assert_eq!(
        clips(&document),
        [
            "a: 0@50 1@50 2@50 ×3",
            "a 2: 0@50 1@50 2@50 ×1",
            "b: 0@50 1@50 2@50 1@50 0@50 ×1",
            "c: 2@50 1@50 0@50 1@50 2@50 1@50 0@50 ×1"
        ]
    );
    assert_eq!(Document::from_files(&document.to_files()).unwrap(), document);
}

#[test]
fn a_clip_that_ends_plays_from_when_it_is_chosen_and_through_a_saved_game() {
    let image = only_image(&tagged(&[tag("loop", 0, 0), tag("twice", 0, 2)])).clone();
    let mut making = Making::new(KINDS[0]);
    making
        .document
        .apply(&mut Patch::put_asset(&path("a.png"), Asset::Image(image)));
    making.settings(|settings| {
        let mut back = settings
            .actions
            .iter()
            .find(|action| action.name == "jump")
            .unwrap()
            .clone();
        back.name = "back".into();
        settings.actions.push(back);
    });
    let script = r#"fn on_pressed(action) {
        if action == "jump" { let puff = find("Puff"); puff.Flipbook.clip = "twice"; }
        if action == "use" { save("1"); }
        if action == "back" { load("1"); }
    }"#;
    making.file("s.rhai", script).add("Director", json!({ "s.rhai": {} }));
    making.add(
        "Puff",
        json!({ "Sprite": { "image": "a.png" }, "Flipbook": { "clip": "loop" } }),
    );
    let frame = |game: &Game| {
        game.world()
            .scene()
            .find("Puff")
            .unwrap()
            .field("Sprite", "frame")
            .unwrap()
    };
    let mut game = making.game();
    // A frame lasts three ticks.
    game.run(&[], 100).run(&["jump"], 2);
    assert_eq!(frame(&game), 0);
    assert_eq!(frame(game.run(&["use"], 3)), 1);
    assert_eq!(frame(game.run(&[], 6)), 0);
    for _ in 0..5 {
        assert_eq!(frame(game.run(&[], 8)), 2);
    }
    game.run(&["back"], 1);
    let after_loading = Vec::from_iter((0..20).map(|_| frame(game.run(&[], 1))));
    assert!(
        after_loading.contains(&json!(0)) && after_loading[19] == 2,
        "{after_loading:?}"
    );
}

#[test]
fn a_slice_is_a_clip_of_further_frames_that_follows_its_keys() {
    let moving = slice("Hand", &[[0, 0, 0, 1, 1], [1, 1, -5, 9, 9], [2, 0, 0, 0, 0]]);
    let read = RGBA.read(&[&[layer(PLAIN), moving, cel(0, "RG")], &[cel(0, "BW")], &[]]);
    assert_eq!(frames(&read.document), ["RG", "BW", "..", "R", "W"]);
    assert_eq!(clips(&read.document), ["All frames: 0@50 1@50 2@50", "Hand: 3@50 4@50"]);
}

#[test]
fn a_file_that_asks_for_too_much_is_refused() {
    let huge_cel = chunk(0x2005, cel_header(0, 0, 2, 0).shorts(&[-1, -1]));
    let deep = Vec::from_iter((0..100).map(|level| layer(Layer { level, ..GROUP })));
    let wide = Header {
        size: [8000, 8000],
        ..RGBA
    };
    for (file, expected) in [
        (wide.file(&[&[], &[]]), "2 frames of 8000×8000 pixels"),
        (
            RGBA.file(&[&[layer(PLAIN)], &[huge_cel]]),
            "frame 2: a cel is over the limit",
        ),
        (RGBA.file(&[&deep]), "nested too deeply"),
        (RGBA.file(&[&[layer(PLAIN), cel_of(0, 0, &[1])]]), "cannot be unpacked"),
    ] {
        let error = import("a.ase", file).err().unwrap().to_string();
        assert!(error.contains("a.ase") && error.contains(expected), "{error}");
    }
}
