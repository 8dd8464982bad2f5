//! Feeds each parser damaged forms of the project's own small files, and uses whatever it accepts.
//!
//! `FUZZ_SECONDS` makes each run for that much CPU time from a fresh seed, as `scripts/fuzz` does; without it, each makes a few
//! hundred seeded runs.

mod assets;
mod damage;
mod foreign;
mod native;

use crate::support::making::{KINDS, Making, Playing};
use crate::support::*;
use backlot_document::{AssetKind, Blob, Document, Files, IdSource, Image, Store, check, merge_files, pack};
use backlot_model::edits::create::presets;
use backlot_sim::{Game, Input, Replay};
use backlot_world::World;
use damage::{mend_checksums, mutate};
use fastrand::Rng;
use image::ImageFormat;
use serde_json::{Value, json};
use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::time::Duration;

fn peak_megabytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .split("VmHWM:")
        .nth(1)
        .and_then(|rest| rest.split_whitespace().next()?.parse::<u64>().ok())
        .unwrap_or(0)
        / 1000
}

/// `run` says whether the input was accepted. Those that were are damaged further.
fn fuzz<N: AsRef<str> + Clone>(target: &str, mut seeds: Vec<(N, Vec<u8>)>, run: impl Fn(&str, &[u8]) -> bool) {
    let seconds = std::env::var("FUZZ_SECONDS")
        .ok()
        .map(|text| Duration::from_secs(text.parse().unwrap()));
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz").join(target);
    std::fs::create_dir_all(&kept).unwrap();
    for (name, bytes) in seeds.iter() {
        assert!(run(name.as_ref(), bytes), "the clean {} is refused", name.as_ref());
    }
    let mut rng = if seconds.is_some() {
        Rng::new()
    } else {
        Rng::with_seed(1)
    };
    let clean = seeds.len();
    let start = cpu_time::ThreadTime::now();
    let mut runs = 0;
    let mut accepted = 0;
    let mut faults = Vec::new();
    let mut peak = 1500;
    while seconds.map_or(runs < 200, |seconds| start.elapsed() < seconds) && faults.len() < 20 {
        let among = if rng.bool() { clean } else { seeds.len() };
        let (name, mut bytes) = seeds[rng.usize(..among)].clone();
        for _ in 0..rng.choice([1, 1, 1, 2, 2, 5]).unwrap() {
            mutate(&mut bytes, &mut rng);
        }
        mend_checksums(&mut bytes);
        // It is left behind if the process dies or hangs.
        let file = |prefix: &str| kept.join(format!("{prefix}-{}", name.as_ref().replace('/', "_")));
        seconds.inspect(|_| std::fs::write(file("last"), &bytes).unwrap());
        let began = cpu_time::ThreadTime::now();
        let fault = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(name.as_ref(), &bytes))) {
            Err(_) => Some("panic"),
            _ if seconds.is_some() && peak_megabytes() > peak => Some("memory"),
            _ if seconds.is_some() && began.elapsed().as_secs() >= 10 => Some("slow"),
            Ok(is_read) => {
                accepted += u32::from(is_read);
                if is_read && began.elapsed().as_millis() < 200 && seconds.is_some() {
                    seeds.push((name.clone(), bytes.clone()));
                    if seeds.len() > 500 {
                        seeds.swap_remove(rng.usize(clean..500));
                    }
                }
                None
            }
        };
        if let Some(file) = fault.map(|fault| file(&format!("{fault}-{runs}"))) {
            std::fs::write(&file, &bytes).unwrap();
            eprintln!("kept {}", file.display());
            faults.push(file);
            peak = peak.max(peak_megabytes());
        }
        runs += 1;
    }
    println!(
        "{target}: {runs} runs in {} s of CPU, {accepted} accepted, {} faults, peak {} MB",
        start.elapsed().as_secs(),
        faults.len(),
        peak_megabytes()
    );
    assert!(faults.is_empty() && accepted > 0 && accepted < runs, "{faults:?}");
}

/// It can be checked, shown and played, and what is saved of it opens again.
fn exercise(document: &Document) -> bool {
    check(document);
    for (path, _) in document.scenes() {
        let mut game = Game::new(World::new(document, path).unwrap()).in_project(document);
        for _ in 0..2 {
            game.step(&Input::holding(&["jump"]).with_axis("move_x", 1.0));
        }
    }
    Document::from_files(&document.to_files()).unwrap();
    true
}

/// The first file of a seed's name is imported. `beside` is what it needs.
fn fuzz_import(target: &str, seeds: Vec<(&str, Vec<u8>)>, beside: &[(&str, &[u8])]) {
    let folder = tempfile::tempdir().unwrap();
    crate::importing::tiled::write_map(folder.path(), "unused", "");
    std::fs::create_dir(folder.path().join("scripts")).unwrap();
    fuzz(target, seeds, |names, bytes| {
        for (name, bytes) in beside.iter() {
            std::fs::write(folder.path().join(name), bytes).unwrap();
        }
        let (imported, damaged) = names.split_once('+').unwrap_or((names, names));
        std::fs::write(folder.path().join(damaged), bytes).unwrap();
        let mut document = Document::new("");
        let mut options = backlot_import::Options::default();
        options.scene_for_asset = true;
        let read = backlot_import::import(
            &folder.path().join(imported),
            &document,
            &mut IdSource::seeded(1),
            options,
        );
        read.is_ok_and(|mut read| {
            for patch in read.patches.iter_mut() {
                document.apply(patch);
            }
            exercise(&document)
        })
    });
}

fn sample_file(name: &str) -> Vec<u8> {
    std::fs::read(repository().join("projects").join(name)).unwrap()
}
