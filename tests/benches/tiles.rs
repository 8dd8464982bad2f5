//! Measures huge tile maps, beside Tiled. docs/performance.md has the method and the figures.
//!
//! Arguments are the maps' sides. `BIG_MAPS` may name a folder that holds `SIDE/big.tmx`, to use instead of the maps that
//! this writes.
#![allow(dead_code, reason = "it shares the tests' helpers, and needs only some")]

mod measure;
#[path = "../suite/support/mod.rs"]
mod support;

use backlot_document::{IdSource, Store, noise};
use backlot_model::tools::tiles::painting;
use backlot_model::viewport::framing;
use backlot_model::{Editor, Stamp, builtin_commands};
use base64::Engine;
use egui::{Key, PointerButton};
use glam::{IVec2, ivec2};
use measure::*;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use support::driver::Driver;
use support::*;

/// Four layers, covering all, a quarter, a twentieth and a hundredth of the cells, in patches with random variants.
fn write_map(side: i32, folder: &Path) -> PathBuf {
    let pixel =
        |x: u32, y: u32| image::Rgb([1, 2, 3].map(|seed| (noise(seed, ivec2(x as i32, y as i32) / 16) * 255.0) as u8));
    image::RgbImage::from_fn(256, 256, pixel)
        .save(folder.join("tiles.png"))
        .unwrap();
    let mut map = format!(
        r#"<map version="1.8" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="256" columns="16"><image source="tiles.png"/></tileset>"#
    );
    for (layer, share) in (0..).zip([1.0, 0.25, 0.05, 0.01]) {
        let gid = |at: IVec2| {
            1 + 64 * layer as u32 + 4 * (noise(layer, at / 8) * 16.0) as u32 + (noise(layer + 4, at) * 4.0) as u32
        };
        let cells = (0..side * side).map(|index| ivec2(index % side, index / side));
        let bytes: Vec<u8> = cells
            .flat_map(|at| (gid(at) * u32::from(noise(layer + 8, at) < share)).to_le_bytes())
            .collect();
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
        packer.write_all(&bytes).unwrap();
        let data = base64::prelude::BASE64_STANDARD.encode(packer.finish().unwrap());
        map += &format!(
            r#"<layer name="Layer {}" width="{side}" height="{side}"><data encoding="base64" compression="zlib">{data}</data></layer>"#,
            layer + 1
        );
    }
    std::fs::write(folder.join("big.tmx"), map + "</map>").unwrap();
    folder.join("big.tmx")
}

fn import(side: i32, map: &Path, project: &Path) {
    let clear = || _ = std::fs::remove_dir_all(project);
    let ours = time_and_memory(
        Command::new(program("backlot"))
            .arg("import")
            .arg(map)
            .arg("--into")
            .arg(project),
        clear,
    );
    let mut tiled = Command::new("tiled");
    tiled
        .env("QT_QPA_PLATFORM", "offscreen")
        .args(["--export-map", "tmx"])
        .arg(map)
        .arg(project.with_extension("tmx"));
    match side {
        ..=2048 => println!(
            "{side}² import and save: {}",
            beside(ours, "Tiled", time_and_memory(&tiled, || {}))
        ),
        // Tiled takes minutes on anything larger.
        _ => println!("{side}² import and save: {:.2} s, {:.0} MB", ours.0, ours.1),
    }
}

/// Runs in a process of its own, so that the peak of memory is the editor's alone.
fn in_editor(side: &str, project: &Path) {
    let mut app = None;
    let opening = seconds(|| app = Some(Driver::start(Some(project))));
    let mut app = app.unwrap();
    println!(
        "{side}² start the editor, open, draw and check: {opening:.2} s, {} MB",
        peak_memory()
    );

    app.select("Layer 2");
    let mut pans = Vec::new();
    let mut strokes = Vec::new();
    while framing::eye(app.editor()).zoom < 4.0 {
        let zoom = framing::eye(app.editor()).zoom;
        pans.push((drag(&mut app, PointerButton::Middle), zoom));
        strokes.push((drag(&mut app, PointerButton::Primary), zoom));
        assert_eq!(app.editor().steps().0, 1, "the stroke paints");
        app.ctrl(Key::Z);
        app.ctrl(Key::Equals);
    }

    for (work, times) in [("panning", pans), ("painting", strokes)] {
        let ((worst, _), zoom) = *times.iter().max_by(|a, b| a.0.0.total_cmp(&b.0.0)).unwrap();
        let slowest = times.iter().map(|((_, slowest), _)| *slowest).fold(0.0, f64::max);
        let whole = times[0].0.0;
        println!(
            "{side}² frame while {work}: {whole:.1} ms with all in view; {worst:.1} ms at the worst zoom, {:.1}%; slowest frame {slowest:.1} ms",
            zoom * 100.0
        );
    }
}

/// The median and the longest frame of a drag.
fn drag(app: &mut Driver, button: PointerButton) -> (f64, f64) {
    let times = drag_frames(app, button, 40);
    (median(times.clone()), times.into_iter().fold(0.0, f64::max))
}

fn save_a_stroke(side: i32, project: &Path) {
    let (mut store, document) = Store::open(project).unwrap();
    let mut editor = Editor::new(document, Default::default(), IdSource::seeded(1), builtin_commands());
    editor.choose(editor.id("Layer 1"));
    let save = |row| {
        editor.drag(cell(230, row), cell(280, row));
        seconds(|| assert_eq!(store.save(editor.document()).unwrap(), 2))
    };
    println!(
        "{side}² save one stroke: {:.0} ms",
        median((0..5).map(save).collect()) * 1e3
    );
}

fn fills() {
    let terrain = |_| {
        let mut editor = blank_layer();
        editor.perform("TerrainBrush");
        editor.set_tool(painting::RECTANGLE);
        seconds(|| editor.drag(cell(0, 0), cell(199, 199)))
    };
    println!(
        "Terrain fill of 200×200: {:.1} ms",
        median((0..9).map(terrain).collect()) * 1e3
    );
    let flood = |_| {
        let mut editor = blank_layer();
        editor.set_tool(painting::RECTANGLE);
        editor.drag(cell(0, 0), cell(1023, 1023));
        editor.take_stamp(Stamp::of(&tile_set(), [(IVec2::ZERO, tile(1, 1))]));
        editor.set_tool(painting::FILL);
        let filling = seconds(|| editor.click(cell(5, 5)));
        assert_eq!(
            editor.tile_layer().unwrap().tiles.get(IVec2::splat(1023)).tile(),
            tile(1, 1)
        );
        (filling, seconds(|| editor.perform("Undo")))
    };
    let (filling, undoing) = (0..9).map(flood).unzip();
    println!(
        "Fill of 1024²: {:.1} ms; undoing it: {:.2} ms",
        median(filling) * 1e3,
        median(undoing) * 1e3
    );
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [mode, side, project] = &words[..]
        && mode == "editor"
    {
        return in_editor(side, project.as_ref());
    }
    let sides: Vec<i32> = words
        .iter()
        .map(|side| side.parse().expect("arguments are the sides of maps"))
        .collect();
    for side in if sides.is_empty() { vec![648, 2048, 4096] } else { sides } {
        let folder = tempfile::tempdir().unwrap();
        let given = std::env::var_os("BIG_MAPS").map(|maps| Path::new(&maps).join(format!("{side}/big.tmx")));
        let project = folder.path().join("project");
        import(side, &given.unwrap_or_else(|| write_map(side, folder.path())), &project);
        let editor = Command::new(std::env::current_exe().unwrap())
            .arg("editor")
            .arg(side.to_string())
            .arg(&project)
            .status();
        assert!(editor.unwrap().success());
        save_a_stroke(side, &project);
    }
    fills();
}
