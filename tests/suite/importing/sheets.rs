//! Sprite sheets with JSON, XML or `.atlas` data.

use crate::importing::tiled::{Read, import_file};
use crate::support::pixel_art::{clips, encoded, frames};
use backlot_document::Result;
use image::ImageFormat;
use serde_json::{Value, json};

/// At x 0 the frame "RG/BW/K." upright, at 2 turned clockwise, and at 5 anticlockwise.
const PAGE: &str = "RGKBRGW./BW.WGRBK/K.......";
const UPRIGHT: &str = "RG/BW/K.";
/// The same, one pixel from the left and the bottom of its untrimmed frame.
const UNTRIMMED: &str = ".RG/.BW/.K./...";

pub fn page() -> Vec<u8> {
    encoded(PAGE, ImageFormat::Png)
}

fn import(name: &str, data: &str) -> Result<Read> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("page.png"), page()).unwrap();
    std::fs::write(folder.path().join("more.webp"), encoded("Wr", ImageFormat::WebP)).unwrap();
    std::fs::write(folder.path().join(name), data).unwrap();
    import_file(&folder.path().join(name))
}

fn texture_packer() -> String {
    let frames = json!({
        "walk_10.png": { "frame": { "x": 0, "y": 0, "w": 2, "h": 3 } },
        "walk_9.png": {
            "frame": { "x": 2, "y": 0, "w": 2, "h": 3 }, "rotated": true, "trimmed": true,
            "spriteSourceSize": { "x": 1, "y": 0, "w": 2, "h": 3 }, "sourceSize": { "w": 3, "h": 4 }
        },
    });
    json!({ "frames": frames, "meta": { "image": "page.png" } }).to_string()
}

fn dot(x: u32, ms: u32) -> Value {
    json!({ "frame": { "x": x, "y": 0, "w": 1, "h": 1 }, "duration": ms })
}

fn aseprite() -> String {
    let tags = json!([
        { "name": "back", "from": 1, "to": 2, "direction": "reverse", "repeat": "2" },
        { "name": "sway", "from": 0, "to": 2, "direction": "pingpong_reverse" },
    ]);
    let slices = json!([{ "name": "tip", "keys": [{ "frame": 2, "bounds": { "x": 0, "y": 0, "w": 1, "h": 1 } }] }]);
    let meta = json!({ "image": "C:\\art\\page.png", "frameTags": tags, "slices": slices });
    json!({ "frames": [dot(0, 10), dot(1, 20), dot(0, 30)], "meta": meta }).to_string()
}

const STARLING: &str = r#"<?xml version="1.0"?>
<TextureAtlas imagePath="page.png">
    <SubTexture name="walk0010" x="0" y="0" width="2" height="3"/>
    <SubTexture name="walk0009" x="2.0" y="0" width="3" height="2" rotated="true" frameX="-1" frameWidth="3" frameHeight="4"/>
</TextureAtlas>"#;

const OLD_ATLAS: &str = "\r\npage.png\r\nsize: 8, 3\r\nformat: RGBA8888\r\nwalk\r\n  rotate: false\r\n  xy: 0, 0\r\n  \
    size: 2, 3\r\n  orig: 2, 3\r\n  offset: 0, 0\r\n  index: 10\r\nwalk\r\n  rotate: true\r\n  xy: 5, 0\r\n  size: 2, 3\r\n  \
    orig: 3, 4\r\n  offset: 1, 1\r\n  index: 9\r\n";

const NEW_ATLAS: &str =
    "page.png\nsize:8,3\nwalk\nindex:10\nbounds:0,0,2,3\nwalk\nindex:9\nbounds:5,0,2,3\noffsets:1,1,3,4\nrotate:90\n";

/// Each needs [`page`] beside it as `page.png`.
pub fn samples() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("a.json", texture_packer().into()),
        ("a.xml", STARLING.into()),
        ("a.atlas", OLD_ATLAS.into()),
        ("a.ATLAS", NEW_ATLAS.into()),
        ("b.json", aseprite().into()),
    ]
}

#[test]
fn in_each_syntax_frames_come_upright_and_untrimmed_and_numbered_names_make_a_clip() {
    for (name, data) in &samples()[..4] {
        let read = import(name, str::from_utf8(data).unwrap()).unwrap();
        assert_eq!(frames(&read.document), [UPRIGHT, UNTRIMMED], "{name}");
        assert_eq!(clips(&read.document), ["walk: 1@100 0@100"], "{name}");
        assert!(read.warnings.is_empty(), "{:?}", read.warnings);
    }
}

#[test]
fn aseprites_tags_durations_and_slices_are_kept() {
    let document = import("a.json", &aseprite()).unwrap().document;
    assert_eq!(frames(&document), ["R", "G", "R", "R"]);
    assert_eq!(
        clips(&document),
        ["back: 2@30 1@20 ×2", "sway: 2@30 1@20 0@10 1@20", "tip: 3@30"]
    );
}

#[test]
fn a_hash_keeps_its_order_and_frames_of_one_name() {
    let [first, second, third] = [dot(0, 10), dot(1, 20), dot(3, 30)];
    let data = format!(r#"{{ "frames": {{ "z": {first}, "a": {second}, "a": {third} }} }}"#);
    // It names no image, so that is the one of its own name.
    let document = import("page.json", &data).unwrap().document;
    assert_eq!(frames(&document), ["R", "G", "B"]);
    assert_eq!(clips(&document), ["All frames: 0@10 1@20 2@30"]);
}

#[test]
fn listed_animations_go_before_names() {
    let mut data: Value = serde_json::from_str(&texture_packer()).unwrap();
    data["animations"] = json!({ "hop": ["walk_10.png", "walk_9.png", "walk_10.png"] });
    let document = import("a.json", &data.to_string()).unwrap().document;
    assert_eq!(clips(&document), ["hop: 0@100 1@100 0@100"]);
}

#[test]
fn several_pages_become_one_image() {
    let atlas = "page.png\na\nbounds:0,0,2,1\nrotate:180\n\nmore.webp\npma:true\nb\nbounds:0,0,2,1\n";
    assert_eq!(frames(&import("a.atlas", atlas).unwrap().document), ["GR", "Wr"]);
    let textures = ["page.png", "more.webp"].map(|image| json!({ "image": image, "frames": [dot(1, 0)] }));
    let read = import("a.json", &json!({ "textures": textures }).to_string()).unwrap();
    assert_eq!(frames(&read.document), ["G", "r"]);
}

#[test]
fn a_renamed_pair_of_files_still_belongs_together() {
    let read = import("page.xml", &STARLING.replace("page.png", "sheet.png")).unwrap();
    assert_eq!(frames(&read.document)[0], UPRIGHT);
}

#[test]
fn faults_are_named_with_their_place() {
    for (name, data, expected) in [
        (
            "a.xml",
            STARLING.replace("page.png", "gone.png"),
            "gone.png: no such file or folder (a.xml needs it)",
        ),
        (
            "a.xml",
            STARLING.replace("2.0", "two"),
            "line 4: \"two\" is no valid value for x",
        ),
        (
            "a.xml",
            STARLING.replace("2.0", "80"),
            "frame \"walk0009\": it lies outside the image",
        ),
        ("a.xml", "<html/>".into(), "not a file that Backlot imports"),
        (
            "a.atlas",
            NEW_ATLAS.replace("5,0,2,3", "5,0"),
            "line 8: \"5,0\" is no valid value for bounds",
        ),
        (
            "a.atlas",
            NEW_ATLAS.replace("1,1,3,4", "1,1,90000,90000"),
            "over the limit",
        ),
        ("a.atlas", String::new(), "it has no frames"),
        ("a.json", aseprite()[..60].into(), "cut off"),
        ("a.json", aseprite().replace("\"w\":1,", ""), "missing field `w`"),
    ] {
        let error = import(name, &data).err().unwrap().to_string();
        assert!(error.contains(name) && error.contains(expected), "{error}");
    }
}

#[test]
fn a_folder_gives_its_sheets_without_their_images_and_passes_over_other_data() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [
        ("a.json", texture_packer().into_bytes()),
        ("b.xml", STARLING.into()),
        ("page.png", page()),
        ("lone.png", page()),
        ("package.json", br#"{ "frames": [1, 2] }"#.into()),
        ("strings.xml", b"<resources/>".into()),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    assert_eq!(
        backlot_import::files_in(folder.path()).unwrap(),
        ["a.json", "b.xml", "lone.png"].map(|name| folder.path().join(name))
    );
}
