//! Pictures, sounds, fonts, tables and code.

use super::*;

fn pictures(target: &str, format: ImageFormat) {
    let coin = image::load_from_memory(&sample_file("platformer/images/crate.png")).unwrap();
    let forms = [
        coin.to_rgb8().into(),
        coin.to_luma8().into(),
        coin.to_rgba16().into(),
        coin,
    ];
    let written = |picture: image::DynamicImage| {
        let mut bytes = Cursor::new(Vec::new());
        picture
            .write_to(&mut bytes, format)
            .ok()
            .map(|()| (target, bytes.into_inner()))
    };
    fuzz(target, forms.into_iter().filter_map(written).collect(), |_, bytes| {
        Image::new(bytes, Default::default()).pixels().is_ok()
    });
}

#[test]
fn png() {
    pictures("png", ImageFormat::Png);
}

#[test]
fn jpeg() {
    pictures("jpeg", ImageFormat::Jpeg);
}

#[test]
fn bmp() {
    pictures("bmp", ImageFormat::Bmp);
}

#[test]
fn tga() {
    pictures("tga", ImageFormat::Tga);
}

#[test]
fn gif() {
    pictures("gif", ImageFormat::Gif);
}

fn blobs(name: &str, seeds: Vec<Vec<u8>>, run: impl Fn(&Blob) -> bool) {
    let kind = AssetKind::of(&format!(".{name}")).unwrap().0;
    fuzz(
        name,
        seeds.into_iter().map(|bytes| (name, bytes)).collect(),
        |_, bytes| run(&Blob::new(kind, bytes)),
    );
}

#[test]
fn wav() {
    blobs("wav", vec![crate::gameplay::sounds::wav(&[(500.0, 0.005)])], |sound| {
        backlot_player::waveform_peaks(sound, 16).is_ok()
    });
}

#[test]
fn sounds() {
    let seeds = crate::importing::sounds::samples().into_iter().map(|sample| sample.1);
    blobs("flac", seeds.collect(), |sound| {
        backlot_player::waveform_peaks(sound, 16).is_ok()
    });
}

#[test]
fn fnt() {
    fuzz_import("fnt", crate::importing::fonts::every_form(), &[]);
}

#[test]
fn tiled_project() {
    use crate::importing::tiled_objects::{guard_map, project};
    let [map, project] = [guard_map(), project()].map(String::into_bytes);
    let seeds = vec![("a.tmx", map.clone()), ("a.tmx+a.tiled-project", project.clone())];
    fuzz_import(
        "tiled_project",
        seeds,
        &[("a.tmx", &map), ("a.tiled-project", &project)],
    );
}

#[test]
fn ogg() {
    blobs("ogg", vec![sample_file("village/sounds/defeat.ogg")], |sound| {
        backlot_player::waveform_peaks(sound, 16).is_ok()
    });
}

#[test]
fn ttf() {
    let fonts = egui::FontDefinitions::default().font_data;
    let smallest = fonts
        .values()
        .map(|font| font.bytes().to_vec())
        .min_by_key(Vec::len)
        .unwrap();
    blobs("ttf", vec![smallest], |font| {
        backlot_world::text::Face::of(font).is_some()
    });
}

#[test]
fn csv() {
    let seeds = [
        "name,hp,line\nslime,2.5,\"Hé, \"\"you\"\"; {coins}!\"\n",
        "\u{feff}a;b\r\n1;\"2\r\n3\"\r\n",
    ];
    blobs("csv", seeds.map(Vec::from).into(), |table| {
        table.table().inspect(|rows| _ = rows.cell("slime", "line")).is_ok()
    });
}

#[test]
fn rhai() {
    let seeds = files_in(&repository().join("projects/flytrap/scripts"))
        .into_values()
        .map(|file| file.to_vec());
    let scene = Making::new(KINDS[0])
        .at("It", [0.0; 2], json!({ "s.rhai": {}, "Sprite": {}, "Sound": {} }))
        .document
        .clone();
    blobs("rhai", seeds.collect(), |script| {
        let mut document = scene.clone();
        document.apply(&mut backlot_document::Patch::put_asset(
            &path("s.rhai"),
            backlot_document::Asset::Blob(script.clone()),
        ));
        let mut game = Game::new(World::named(&document, None).unwrap());
        for _ in 0..3 {
            game.step(&Input::holding(&["fire"]));
        }
        backlot_sim::check_script(&document, &path("s.rhai")).is_none()
    });
}

#[test]
fn wgsl() {
    let seeds = files_in(&repository().join("projects/flytrap/shaders"))
        .into_values()
        .map(|file| file.to_vec());
    blobs("wgsl", seeds.collect(), |shader| {
        backlot_render::check_shader(shader).is_ok()
    });
}
