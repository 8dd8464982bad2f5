//! Measures the size of exports, how long they take, and how soon they start. docs/performance.md has the method and the figures.

use backlot_document::{Document, IdSource, pack};
use std::fmt::Write as _;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

fn median_seconds(mut work: impl FnMut()) -> f64 {
    let mut times = [(); 5].map(|()| {
        let start = Instant::now();
        work();
        start.elapsed()
    });
    times.sort();
    times[2].as_secs_f64()
}

fn run(command: &mut Command) {
    assert!(
        command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .success(),
        "{command:?} failed"
    );
}

/// But for the export's own list of them.
fn files(folder: &Path) -> Vec<PathBuf> {
    let all = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    all.filter(|file| !file.ends_with(".backlot-export.json")).collect()
}

fn samples(here: &Path) {
    let editor = std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .join("backlot");
    for sample in [
        "platformer",
        "village",
        "adventure",
        "puzzle",
        "flytrap",
        "duel",
        "courtyard",
        "theatre",
    ] {
        let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects").join(sample);
        let [desktop, web] = ["desktop", "web"].map(|target| {
            let out = here.join(sample).join(target);
            (
                median_seconds(|| {
                    run(Command::new(&editor)
                        .args(["export", "--target", target, "--out"])
                        .args([&out, &project]))
                }),
                files(&out),
            )
        });
        let gzipped = |file: &PathBuf| {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
            encoder
                .write_all(&std::fs::read(file).unwrap())
                .and_then(|()| encoder.finish())
                .unwrap()
                .len()
        };
        println!(
            "{sample}: desktop {:.1} MB in {:.2} s, web {:.2} MB gzipped in {:.2} s; to the first frame and out again {:.2} s",
            desktop.1[0].metadata().unwrap().len() as f64 / 1e6,
            desktop.0,
            web.1.iter().map(gzipped).sum::<usize>() as f64 / 1e6,
            web.0,
            median_seconds(|| run(Command::new(&desktop.1[0]).args(["--ticks", "0", "--saves"]).arg(here))),
        );
    }
}

/// Hills of half a million triangles, with normals and texture coordinates.
fn large_model(here: &Path) {
    const SIDE: usize = 501;
    let file = here.join("hills.obj");
    let mut text = String::new();
    for (x, z) in (0..SIDE * SIDE).map(|at| ((at % SIDE) as f32 / 10.0, (at / SIDE) as f32 / 10.0)) {
        let normal = glam::vec3(-x.cos() * z.cos(), 1.0, x.sin() * z.sin()).normalize();
        writeln!(
            text,
            "v {x:.6} {:.6} {z:.6}\nvt {:.6} {:.6}\nvn {:.4} {:.4} {:.4}",
            x.sin() * z.cos(),
            x / 50.0,
            z / 50.0,
            normal.x,
            normal.y,
            normal.z
        )
        .unwrap();
    }
    for at in (1..SIDE * (SIDE - 1)).filter(|at| at % SIDE != 0) {
        writeln!(
            text,
            "f {}",
            [at, at + SIDE, at + SIDE + 1, at + 1]
                .map(|index| format!("{index}/{index}/{index}"))
                .join(" ")
        )
        .unwrap();
    }
    std::fs::write(&file, &text).unwrap();
    let mut document = Document::new("Hills");
    let mut options = backlot_import::Options::default();
    options.scene_for_asset = true;
    let mut imported = backlot_import::import(&file, &document, &mut IdSource::seeded(1), options).unwrap();
    for patch in imported.patches.iter_mut() {
        document.apply(patch);
    }
    backlot_document::Store::create(&here.join("hills"), &document).unwrap();
    std::fs::write(
        here.join("hills.pack"),
        pack::write(&document, &Default::default()).unwrap().bytes,
    )
    .unwrap();
    let check = |document: Document| {
        let model = document
            .paths(backlot_document::AssetKind::Model)
            .find_map(|path| document.model(path))
            .unwrap();
        assert_eq!(model.content().unwrap().geometry("").unwrap().triangles(), 500_000);
    };
    let source = median_seconds(|| check(backlot_import::open_project(&here.join("hills")).unwrap().1));
    let read = || std::fs::read(here.join("hills.pack")).unwrap();
    let baked = median_seconds(|| check(pack::read("hills", Cursor::new(read())).unwrap().unwrap()));
    let sizes = [text.len(), read().len()].map(|bytes| bytes as f64 / 1e6);
    println!(
        "Load an OBJ of {:.1} MB: {source:.3} s, and its pack of {:.1} MB {baked:.3} s; {:.1} times as fast",
        sizes[0],
        sizes[1],
        source / baked
    );
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    large_model(folder.path());
    samples(folder.path());
}
