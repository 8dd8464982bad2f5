//! BMFont in its three forms, by the letters that a screen text draws with it.

use crate::drawing::pictures::capture;
use crate::importing::tiled::import_file;
use crate::support::bytes::bytes;
use crate::support::making::{KINDS, Making};
use crate::support::*;
use backlot_document::{AssetKind, Document, FieldKind, Patch, Reference, Result, Visitor, check};
use backlot_sim::Game;
use backlot_world::World;
use image::{Rgba, RgbaImage};
use serde_json::json;

const FONT: &str = "fonts/runes.font.json";
/// The code, x, y, width, height, x offset, y offset, advance and page of each letter. Two are beyond ASCII.
const LETTERS: [[i32; 9]; 3] = [
    [65, 0, 0, 4, 6, 0, 1, 8, 0],
    [0x416, 5, 0, 2, 3, 1, 4, 5, 0],
    [0x1f600, 1, 1, 3, 3, 0, 2, 4, 1],
];

fn tags() -> Vec<String> {
    let mut tags = vec![
        r#"info face="Old Runes" size="-8" unicode="1""#.to_owned(),
        r#"common lineHeight="10" base="7" pages="2" packed="0""#.into(),
        r#"page id="0" file="page 0.png""#.into(),
        r#"page id="1" file="page 1.png""#.into(),
    ];
    for [id, x, y, width, height, left, top, advance, page] in LETTERS {
        tags.push(format!(
            r#"char id="{id}" x="{x}" y="{y}" width="{width}" height="{height}" xoffset="{left}" yoffset="{top}" xadvance="{advance}" page="{page}" chnl="15""#
        ));
    }
    tags.push(r#"kerning first="65" second="1046" amount="-2""#.into());
    tags
}

fn binary() -> Vec<u8> {
    let mut file = bytes()
        .raw(b"BMF\x03\x01")
        .ints(&[16])
        .shorts(&[-8])
        .raw(&[0x40])
        .zeros(11)
        .raw(b"R\0");
    file = file.raw(&[2]).ints(&[15]).shorts(&[10, 7, 8, 8, 2]).zeros(5);
    file = file.raw(&[3]).ints(&[22]).raw(b"page 0.png\0page 1.png\0");
    file = file.raw(&[4]).ints(&[60]);
    for [id, numbers @ .., page] in LETTERS {
        let numbers = numbers.map(|number| number as i16);
        file = file.ints(&[id]).shorts(&numbers).raw(&[page as u8, 15]);
    }
    file.raw(&[5]).ints(&[10, 65, 0x416]).shorts(&[-2]).0
}

pub fn every_form() -> Vec<(&'static str, Vec<u8>)> {
    let text = tags().join("\r\n").replace("=\"65\"", "=65 ");
    let xml = format!("<?xml version=\"1.0\"?>\n<font><{}/></font>", tags().join("/>\n<"));
    vec![
        ("runes.fnt", text.into()),
        ("runes.fnt", xml.clone().into()),
        ("runes.xml", xml.into()),
        ("runes.fnt", binary()),
    ]
}

fn import_with(name: &str, file: &[u8], pages: [[u8; 4]; 2]) -> Result<Document> {
    let folder = tempfile::tempdir().unwrap();
    for (number, color) in pages.into_iter().enumerate() {
        let page = RgbaImage::from_pixel(8, 8, Rgba(color));
        page.save(folder.path().join(format!("page {number}.png"))).unwrap();
    }
    std::fs::write(folder.path().join(name), file).unwrap();
    Ok(import_file(&folder.path().join(name))?.document)
}

fn import(name: &str, file: &[u8]) -> Result<Document> {
    import_with(name, file, [[255, 0, 255, 255], [0, 255, 0, 255]])
}

/// A project that has only a font and its pages.
pub fn with_font() -> Document {
    import("runes.fnt", &binary()).unwrap()
}

fn game_with(font: &Document) -> Document {
    let text = json!({ "text": "AЖ😀", "font": FONT, "size": 8, "outline": "#00000000" });
    let mut making = Making::new(KINDS[0]);
    making.add("Line", json!({ "Widget": { "size": [100, 20] }, "ScreenText": text }));
    for (path, asset) in font.assets() {
        making.document.apply(&mut Patch::put_asset(path, asset.clone()));
    }
    making.document
}

/// The left, top, right and bottom of each letter from the first one's top left, and the page that it is from.
fn drawn(document: &Document) -> Vec<[i32; 5]> {
    let game = Game::new(World::named(document, None).unwrap());
    let picture = with_frame(&game, [640, 360], capture);
    let mut boxes: Vec<[i32; 5]> = Vec::new();
    for (x, y) in (0..640).flat_map(|x| (0..360).map(move |y| (x, y))) {
        let page = match picture[(x as u32, y as u32)].0 {
            [255, 0, 255, _] => 0,
            [0, 255, 0, _] => 1,
            _ => continue,
        };
        match boxes.last_mut().filter(|last| last[2] >= x) {
            Some(last) => [last[2], last[3]] = [x + 1, y + 1],
            None => boxes.push([x, y, x + 1, y + 1, page]),
        }
    }
    let [x, y, first_right, ..] = boxes[0];
    let scale = (first_right - x) / 4;
    let in_font = |[left, top, right, bottom, page]: [i32; 5]| {
        [
            (left - x) / scale,
            (top - y) / scale,
            (right - x) / scale,
            (bottom - y) / scale,
            page,
        ]
    };
    boxes.into_iter().map(in_font).collect()
}

#[test]
fn every_form_gives_the_same_font() {
    let fonts = every_form()
        .into_iter()
        .map(|(name, file)| import(name, &file).unwrap());
    let fonts = Vec::from_iter(fonts.map(|document| document.blob(&path(FONT)).unwrap().text().to_owned()));
    assert!(fonts.iter().all(|font| *font == fonts[0]), "{fonts:?}");
}

#[test]
fn letters_have_their_offsets_advances_kerning_and_pages_in_the_exported_game_too() {
    let game = game_with(&with_font());
    let expected = [[0, 0, 4, 6, 0], [7, 3, 9, 6, 0], [11, 1, 14, 4, 1]];
    assert_eq!(check(&game), []);
    assert_eq!(drawn(&game), expected);
    assert_eq!(drawn(&unpacked(&packed(&game.used()))), expected);
}

#[test]
fn its_pages_are_references_that_are_rewritten_and_missed() {
    let mut document = with_font();
    let registry = document.registry().clone();
    let is_image = |kind: &FieldKind| *kind == FieldKind::Asset(AssetKind::Image);
    let mut rename = |reference: Reference| reference.name.ends_with("1.png").then(|| json!("gone.png"));
    document.rewrite(&mut Visitor::new(&registry, &is_image, &mut rename));
    let problems = check(&document);
    assert!(
        problems.len() == 1 && problems[0].message.contains("gone.png"),
        "{problems:?}"
    );
}

#[test]
fn letters_in_one_channel_or_on_black_become_white_on_clear() {
    let text = tags().join("\n").replace("packed=\"0\"", "packed=1");
    let text = text
        .replacen("chnl=\"15\"", "chnl=1", 1)
        .replacen("chnl=\"15\"", "chnl=4", 1);
    let document = import_with("runes.fnt", text.as_bytes(), [[10, 20, 30, 40], [50, 50, 50, 255]]).unwrap();
    let font = document.blob(&path(FONT)).unwrap().bitmap_font().unwrap().unwrap();
    let color_of = |letter| {
        document
            .image(&font.pages[font.glyphs[&letter].page])
            .unwrap()
            .pixels()
            .unwrap()[(0, 0)]
            .0
    };
    assert_eq!(
        ['A', 'Ж', '😀'].map(color_of),
        [30, 10, 50].map(|alpha| [255, 255, 255, alpha])
    );
}

#[test]
fn the_letters_of_a_code_page_become_unicode() {
    let text = tags()
        .join("\n")
        .replace("unicode=\"1\"", "unicode=0 charset=\"RUSSIAN\"");
    let document = import("runes.fnt", text.replace("1046", "198").as_bytes()).unwrap();
    let font = document.blob(&path(FONT)).unwrap().bitmap_font().unwrap().unwrap();
    assert_eq!((font.glyphs[&'Ж'].advance, font.glyphs[&'A'].kerning[&'Ж']), (5, -2));
}

#[test]
fn faults_are_named_with_their_place() {
    let text = tags().join("\n");
    for (file, expected) in [
        (text.replace("x=\"5\"", "x=five").into(), "line 6: x is \"five\""),
        (
            text.replace("x=\"5\"", "x=500").into(),
            "the letter 1046 lies outside its page",
        ),
        (text.replace("page=\"1\"", "page=7").into(), "page 7"),
        (binary()[..70].to_vec(), "cut off"),
        (b"Just words".to_vec(), "not a BMFont"),
    ] {
        let error = import("runes.fnt", &file).err().unwrap().to_string();
        assert!(error.contains("runes.fnt") && error.contains(expected), "{error}");
    }
}
