//! Images that are converted as they come in: turned photos, animations, WebP, SVG and HDR.

use crate::importing::tiled::{csv_map, import, import_file, write_map};
use crate::support::backlot;
use crate::support::pixel_art::{clips, encoded, frames, only_image, picture};
use backlot_document::{AssetKind, Document};
use base64::Engine;
use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder};
use image::{Delay, DynamicImage, Frame, ImageEncoder, ImageFormat, imageops};

/// Its path, and the format that its bytes have.
fn stored(document: &Document) -> (&str, ImageFormat) {
    let path = document.paths(AssetKind::Image).next().unwrap();
    (
        path.as_str(),
        image::guess_format(only_image(document).bytes()).unwrap(),
    )
}

fn with_orientation(mut encoder: impl ImageEncoder, picture: DynamicImage, orientation: u8) {
    let exif = [
        b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0",
        &[orientation, 0, 0, 0, 0, 0, 0, 0][..],
    ];
    encoder.set_exif_metadata(exif.concat()).unwrap();
    picture.write_with_encoder(encoder).unwrap();
}

/// Red on the left and blue on the right, as it is stored.
fn photo(orientation: u8) -> Vec<u8> {
    let large = imageops::resize(&picture("RB"), 32, 16, imageops::FilterType::Nearest);
    let mut bytes = Vec::new();
    with_orientation(
        JpegEncoder::new(&mut bytes),
        DynamicImage::from(large).to_rgb8().into(),
        orientation,
    );
    bytes
}

fn gif(frames: &[(&str, u32)], repeat: Repeat) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new(&mut bytes);
    encoder.set_repeat(repeat).unwrap();
    for (letters, ms) in frames {
        let delay = Delay::from_numer_denom_ms(*ms, 1);
        encoder
            .encode_frame(Frame::from_parts(picture(letters), 0, 0, delay))
            .unwrap();
    }
    drop(encoder);
    bytes
}

/// Red for 30 ms and then green for 70, twice.
fn animated_png() -> Vec<u8> {
    let chunk = |kind: &[u8], body: &[u8]| {
        let sum = crc32fast::hash(&[kind, body].concat());
        [&(body.len() as u32).to_be_bytes(), kind, body, &sum.to_be_bytes()].concat()
    };
    let numbers = |all: &[u32]| Vec::from_iter(all.iter().flat_map(|number| number.to_be_bytes()));
    let control = |order: u32, ms: u32| {
        chunk(
            b"fcTL",
            &[numbers(&[order, 1, 1, 0, 0, ms << 16 | 1000]), vec![0, 0]].concat(),
        )
    };
    let row = |letter: &str| {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
        std::io::Write::write_all(&mut encoder, &[&[0], &picture(letter).as_raw()[..]].concat()).unwrap();
        encoder.finish().unwrap()
    };
    [
        b"\x89PNG\r\n\x1a\n".to_vec(),
        chunk(b"IHDR", &[numbers(&[1, 1]), vec![8, 6, 0, 0, 0]].concat()),
        chunk(b"acTL", &numbers(&[2, 2])),
        control(0, 30),
        chunk(b"IDAT", &row("R")),
        control(1, 70),
        chunk(b"fdAT", &[numbers(&[2]), row("G")].concat()),
        chunk(b"IEND", &[]),
    ]
    .concat()
}

/// The same as a WebP.
fn animated_webp() -> Vec<u8> {
    let chunk = |kind: &[u8], body: &[u8]| [kind, &(body.len() as u32).to_le_bytes(), body].concat();
    let frame = |letter: &str, ms: u8| {
        let still = encoded(letter, ImageFormat::WebP);
        chunk(b"ANMF", &[&[0; 12][..], &[ms, 0, 0, 2], &still[12..]].concat())
    };
    let parts = [
        b"WEBP".to_vec(),
        chunk(b"VP8X", &[0x12, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
        chunk(b"ANIM", &[0, 0, 0, 0, 2, 0]),
        frame("R", 30),
        frame("G", 70),
    ];
    chunk(b"RIFF", &parts.concat())
}

/// A red of 4, and a grey of a quarter.
fn radiance(program: &str) -> Vec<u8> {
    let header = format!("#?{program}\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n");
    [header.as_bytes(), &[128, 0, 0, 131, 128, 128, 128, 127]].concat()
}

fn svg(attributes: &str, body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{body}</svg>"#)
}

fn drawing() -> String {
    let shapes = r#"<rect width="1" height="1" fill="red" opacity="0.5"/><path d="M2 0h1v1h-1z" fill="blue"/>"#;
    svg(r#"viewBox="0 0 3 1""#, shapes)
}

pub fn samples() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("a.jpg", photo(6)),
        ("a.gif", gif(&[("R.", 50), (".G", 50)], Repeat::Infinite)),
        ("a.png", animated_png()),
        ("a.webp", animated_webp()),
        ("b.webp", encoded("Rr", ImageFormat::WebP)),
        ("a.hdr", radiance("RADIANCE")),
        ("a.svg", drawing().into()),
    ]
}

#[test]
fn each_exif_orientation_is_undone() {
    let upright = [
        "RGB/WK.", "BGR/.KW", ".KW/BGR", "WK./RGB", "RW/GK/B.", "WR/KG/.B", ".B/KG/WR", "B./GK/RW",
    ];
    for (orientation, expected) in (1..).zip(upright) {
        let mut png = Vec::new();
        let mut webp = Vec::new();
        with_orientation(PngEncoder::new(&mut png), picture(upright[0]).into(), orientation);
        with_orientation(
            WebPEncoder::new_lossless(&mut webp),
            picture(upright[0]).into(),
            orientation,
        );
        assert_eq!(frames(&import("a.png", png).unwrap().document), [expected]);
        assert_eq!(frames(&import("a.webp", webp).unwrap().document), [expected]);
    }
}

#[test]
fn a_turned_photo_stays_a_jpeg_and_an_upright_one_keeps_its_bytes() {
    let document = import("a.jpg", photo(6)).unwrap().document;
    assert_eq!(stored(&document), ("images/a.jpg", ImageFormat::Jpeg));
    let shown = frames(&document).remove(0);
    let rows = Vec::from_iter(shown.split('/'));
    assert_eq!(
        (rows.len(), rows[4], rows[28]),
        (32, &*"R".repeat(16), &*"B".repeat(16))
    );
    assert_eq!(
        only_image(&import("a.jpg", photo(1)).unwrap().document).bytes()[..],
        photo(1)
    );
}

#[test]
fn an_animation_becomes_frames_with_a_clip() {
    let document = import("a.gif", gif(&[("R.", 50), (".G", 0), ("BB", 200)], Repeat::Infinite))
        .unwrap()
        .document;
    assert_eq!(stored(&document), ("images/a.png", ImageFormat::Png));
    assert_eq!(frames(&document), ["R.", ".G", "BB"]);
    assert_eq!(clips(&document), ["All frames: 0@50 1@100 2@200"]);
    for (name, bytes) in [
        ("a.gif", gif(&[("R", 30), ("G", 70)], Repeat::Finite(1))),
        ("a.png", animated_png()),
        ("a.webp", animated_webp()),
    ] {
        let document = import(name, bytes).unwrap().document;
        assert_eq!(frames(&document), ["R", "G"], "{name}");
        assert_eq!(clips(&document), ["All frames: 0@30 1@70 ×2"], "{name}");
    }
    let still = import("a.gif", gif(&[("R", 50)], Repeat::Infinite)).unwrap().document;
    assert_eq!(stored(&still), ("images/a.gif", ImageFormat::Gif));
}

#[test]
fn hdr_light_is_shown_as_srgb() {
    for program in ["RADIANCE", "RGBE"] {
        let document = import("a.hdr", radiance(program)).unwrap().document;
        assert_eq!(
            only_image(&document).pixels().unwrap().as_raw(),
            &[255, 0, 0, 255, 137, 137, 137, 255]
        );
    }
}

#[test]
fn an_svg_has_a_pixel_for_each_css_pixel() {
    assert_eq!(frames(&import("a.svg", drawing()).unwrap().document), ["r.B"]);
    let document = import("a.svg", svg(r#"width="1in" height="12pt" viewBox="0 0 6 1""#, ""))
        .unwrap()
        .document;
    assert_eq!(only_image(&document).size(), Some(glam::uvec2(96, 16)));
}

#[test]
fn an_svg_brings_its_images_and_its_text_and_warns_of_what_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my dot.png"), encoded("G", ImageFormat::Png)).unwrap();
    let embedded = base64::prelude::BASE64_STANDARD.encode(encoded("B", ImageFormat::Png));
    let body = format!(
        r#"<image href="my%20dot.png"/><image x="1" href="gone.png"/><image x="2" href="data:image/png;base64,{embedded}"/>"#
    );
    std::fs::write(folder.path().join("a.svg"), svg(r#"width="3" height="1""#, &body)).unwrap();
    let read = import_file(&folder.path().join("a.svg")).unwrap();
    assert_eq!(frames(&read.document), ["G.B"]);
    assert_eq!(read.warnings, ["a.svg: gone.png is left out: no such file or folder"]);

    let text = svg(r#"width="40" height="40""#, r#"<text y="35" font-size="40">H</text>"#);
    let read = import("a.svg", text).unwrap();
    assert!(frames(&read.document)[0].contains('K') && read.warnings[0].contains("Inter"));
}

#[test]
fn what_a_map_names_or_embeds_is_stored_as_a_png_too() {
    for (name, bytes) in samples().into_iter().skip(3) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), &bytes).unwrap();
        let data = base64::prelude::BASE64_STANDARD.encode(bytes);
        let embedded = format!(r#"<image><data encoding="base64">{data}</data></image>"#);
        for image in [format!(r#"<image source="{name}"/>"#), embedded] {
            let map = csv_map().replace(r#"<image source="art/tiles.png"/>"#, &image);
            let map = map.replace("1,2,0,9,10,2147483669", "0,0,0,0,0,0");
            let document = import_file(&write_map(folder.path(), "map.tmx", map)).unwrap().document;
            let (path, format) = stored(&document);
            assert!(path.ends_with(".png") && format == ImageFormat::Png, "{name}");
            assert_eq!(only_image(&document).frame_count(), 1);
        }
    }
}

#[test]
fn a_cut_off_or_oversized_image_is_refused_by_name() {
    // The JPEG decoder shows as much as there is.
    for (name, bytes) in samples().into_iter().filter(|(name, _)| *name != "a.jpg") {
        let error = import(name, &bytes[..bytes.len() * 2 / 3]).err().unwrap();
        assert!(error.file.ends_with(name), "{error}");
    }
    let error = import("a.webp", "hello").err().unwrap().to_string();
    assert!(
        error.ends_with("a.webp: this is not a WebP or Radiance HDR image"),
        "{error}"
    );
    let pattern = r##"<pattern id="p" width="90000" height="90000" patternUnits="userSpaceOnUse"><rect width="1" height="1"/>
        </pattern><rect width="9" height="9" fill="url(#p)"/>"##;
    let mut wide_gif = gif(&[("R", 50), ("G", 50)], Repeat::Infinite);
    wide_gif[6..10].fill(0xff);
    for (name, bytes) in [
        ("a.svg", svg(r#"width="90000" height="90000""#, "").into_bytes()),
        ("a.svg", svg(r#"width="9" height="9""#, pattern).into_bytes()),
        (
            "a.hdr",
            b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 20000\n".into(),
        ),
        ("a.gif", wide_gif),
    ] {
        let error = import(name, bytes).err().unwrap().to_string();
        assert!(error.contains(name) && error.contains("over the limit"), "{error}");
    }
}

#[test]
fn a_maps_image_is_not_turned() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.jpg"), photo(6)).unwrap();
    let set = r#"<tileset name="a" tilewidth="16" tileheight="16"><image source="a.jpg"/></tileset>"#;
    std::fs::write(folder.path().join("a.tsx"), set).unwrap();
    backlot(folder.path(), &["import", "a.tsx", "--into", "game"]);
    assert_eq!(
        std::fs::read(folder.path().join("game/images/a.jpg")).unwrap(),
        photo(6)
    );
}
