//! Feeds each parser damaged forms of the project's own small files, and uses whatever it accepts.
//!
//! `FUZZ_SECONDS` makes each run for that much CPU time from a fresh seed, as `scripts/fuzz` does; without it, each makes a few
//! hundred seeded runs.

use crate::support::making::{KINDS, Making, Playing};
use crate::support::*;
use backlot_document::{AssetKind, Blob, Document, Files, IdSource, Image, Store, check, merge_files, pack};
use backlot_model::edits::create::presets;
use backlot_sim::{Game, Input, Replay};
use backlot_world::World;
use fastrand::Rng;
use image::ImageFormat;
use serde_json::{Value, json};
use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::time::Duration;

const NUMBERS: [&str; 18] = [
    "0",
    "1",
    "2",
    "-1",
    "31",
    "255",
    "256",
    "65535",
    "65536",
    "16777216",
    "2147483647",
    "-2147483648",
    "4294967295",
    "18446744073709551615",
    "1e38",
    "-1e38",
    "1e-40",
    "0.5",
];

fn any_value<'a>(value: &'a mut Value, rng: &mut Rng) -> &'a mut Value {
    let count = value
        .as_array()
        .map(Vec::len)
        .or(value.as_object().map(|object| object.len()))
        .unwrap_or(0);
    if count == 0 || rng.u8(..6) == 0 {
        return value;
    }
    let at = rng.usize(..count);
    match value {
        Value::Array(items) => any_value(&mut items[at], rng),
        Value::Object(fields) => any_value(fields.values_mut().nth(at).unwrap(), rng),
        other => other,
    }
}

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let number = rng.choice(NUMBERS).unwrap();
    if let Some(mut value) = serde_json::from_slice::<Value>(bytes).ok().filter(|_| rng.bool()) {
        let other = any_value(&mut value, rng).clone();
        match (any_value(&mut value, rng), rng.u8(..4)) {
            (Value::Array(items), 0) if !items.is_empty() => items.push(rng.choice(items.iter()).unwrap().clone()),
            (Value::Array(items), _) => _ = items.pop(),
            (Value::Object(fields), 0..3) => fields.retain(|_, _| rng.u8(..5) > 0),
            (target @ Value::Number(_), _) => *target = number.parse().unwrap(),
            (target, 0) => {
                *target = rng
                    .choice([
                        json!(null),
                        json!(""),
                        json!([]),
                        json!({}),
                        json!(true),
                        json!("é/../\u{0}"),
                    ])
                    .unwrap()
            }
            (target, _) => *target = other,
        }
        return *bytes = value.to_string().into_bytes();
    }
    // Headers hold most of the sizes.
    let reach = if rng.u8(..4) == 0 {
        bytes.len().min(160)
    } else {
        bytes.len()
    };
    let at = rng.usize(..=reach);
    let run =
        |from: usize, is_in: &dyn Fn(u8) -> bool| from + bytes[from..].iter().take_while(|byte| is_in(**byte)).count();
    let line = run(at, &|byte| byte != b'\n');
    let digits = run(at, &|byte| !byte.is_ascii_digit());
    let line = line..run((line + 1).min(bytes.len()), &|byte| byte != b'\n');
    let digits = digits..run(digits, &|byte| byte.is_ascii_digit() || byte == b'.');
    let near = at..(at + rng.usize(1..40)).min(bytes.len());
    let to = rng.usize(..=bytes.len());
    let word = rng
        .choice([
            0,
            1,
            0x7f,
            0x80,
            0xff,
            0x7fff,
            0xffff,
            0x10_0000,
            0x7fff_ffff,
            u32::MAX,
            bytes.len() as u32,
        ])
        .unwrap();
    let (place, new) = match rng.u8(..12) {
        0 => (at..bytes.len(), Vec::new()),
        1 => (near, Vec::new()),
        2 => (to..to, bytes[near].to_vec()),
        3 => (line, Vec::new()),
        4 => (line.start..line.start, bytes[line].repeat(rng.usize(1..4))),
        5..=7 if str::from_utf8(bytes).is_ok() => (digits, number.into()),
        kind => {
            let new = match kind % 4 {
                0 => word.to_le_bytes()[..rng.usize(1..=4)].to_vec(),
                1 => word.to_be_bytes()[rng.usize(..4)..].to_vec(),
                2 => vec![bytes.get(at).unwrap_or(&0) ^ 1 << rng.u8(..8)],
                _ => vec![rng.u8(..)],
            };
            (at..(at + new.len()).min(bytes.len()), new)
        }
    };
    bytes.splice(place, new);
}

/// Without this, nearly all damage to a PNG or an Ogg would stop at a checksum.
fn mend_checksums(bytes: &mut [u8]) -> Option<()> {
    let mut at = if bytes.starts_with(b"\x89PNG") { 8 } else { 0 };
    while bytes.starts_with(b"\x89PNG") {
        let end = at + 8 + u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize;
        let sum = crc32fast::hash(bytes.get(at + 4..end)?);
        bytes.get_mut(end..end + 4)?.copy_from_slice(&sum.to_be_bytes());
        at = end + 4;
    }
    while bytes.get(at..)?.starts_with(b"OggS") {
        let sizes = bytes.get(at + 27..at + 27 + usize::from(*bytes.get(at + 26)?))?;
        let end = at + 27 + sizes.len() + sizes.iter().map(|size| usize::from(*size)).sum::<usize>();
        let page = bytes.get_mut(at..end)?;
        page[22..26].fill(0);
        let shift = |sum: u32, _| sum << 1 ^ if sum >> 31 == 1 { 0x04c1_1db7 } else { 0 };
        let sum = page
            .iter()
            .fold(0, |sum, byte| (0..8).fold(sum ^ u32::from(*byte) << 24, shift));
        page[22..26].copy_from_slice(&sum.to_le_bytes());
        at = end;
    }
    Some(())
}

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

/// A small project with a file of each kind.
fn small_project() -> Files {
    let mut making = Making::with_hero(
        KINDS[0],
        json!({ "Health": {}, "Sprite": { "image": "images/hero.png" } }),
    );
    making.rule(
        "Hero/Rule",
        json!({ "when": "timer", "seconds": 0, "do": [{ "do": "move", "by": [1, 0, 0] }] }),
    );
    making.add(
        "Words",
        json!({ "Widget": { "size": [9, 9] }, "ScreenText": { "size": 9 }, "Particles": { "rate": 3 } }),
    );
    let mut files = making.document.to_files();
    files.extend(
        Making::with_hero(
            KINDS[1],
            json!({ "Block": { "size": [1, 2, 1] }, "Light": { "range": 3 } }),
        )
        .document
        .to_files()
        .remove("scenes/a.scene.json")
        .map(|bytes| ("b.scene.json".to_owned(), bytes)),
    );
    let layer = json!({ "id": "00000000000000a1", "components": { "TileLayer": { "cell_size": [16, 16] } }, "tiles": { "sets": [tile_set()], "regions": ["0,0"], "stacked": ["5,2 3.1x 7 4,-2 255"] } });
    let instance = json!({ "id": "00000000000000a2", "prefab": { "source": "scenes/a.scene.json", "overrides": [{ "field": "name", "value": "x" }] } });
    let conflict =
        json!({ "at": ["entities", "00000000000000a1", "tiles", "1,1"], "mine": [], "theirs": [["1.0", tile_set()]] });
    for (name, value) in [
        (
            "c.scene.json",
            json!({ "kind": "2d", "entities": [layer, instance], "conflicts": [conflict] }),
        ),
        (
            "c.tiles/00000000000000a1/0_0.json",
            json!({ "sets": [tile_set()], "chunks": { "0,0": ["-*4 3.1 0.2x*6"] } }),
        ),
        ("m.material.json", json!({ "name": "m", "roughness": 0.5 })),
    ] {
        files.insert(name.into(), value.to_string().as_bytes().into());
    }
    files.retain(|name, _| !name.starts_with("images/") || name.contains("hero") || name.contains("tiles"));
    files
}

fn json_files(files: &Files) -> Vec<(String, Vec<u8>)> {
    files
        .iter()
        .filter(|(name, _)| name.ends_with(".json"))
        .map(|(name, bytes)| (name.clone(), bytes.to_vec()))
        .collect()
}

#[test]
fn project() {
    let files = small_project();
    fuzz("project", json_files(&files), |name, bytes| {
        let mut damaged = files.clone();
        damaged.insert(name.into(), bytes.into());
        // The merge reads the same files in its own way.
        let other = serde_json::from_slice::<Value>(&files[name])
            .unwrap()
            .to_string()
            .replace("1,", "2,");
        merge_files([(name, &files[name]), (name, other.as_bytes()), (name, bytes)]).ok();
        Document::from_files(&damaged).is_ok_and(|document| {
            exercise(&document.resolved(&document.settings().conflicts, backlot_document::Side::Theirs))
        })
    });
}

#[test]
fn packs_replays_and_saved_games() {
    let mut making = Making::with_hero(KINDS[0], json!({ "Health": {} }));
    making.file("s.rhai", "let _a = [1]; fn on_start() { this._a.push(2); this.after(9, \"t\") } fn on_pressed(a) { if a == \"use\" { save(\"1\") } else { load(\"1\") } }");
    making.at("Crate", [2.0, 1.0], json!({ "Body": {}, "Collider": {}, "s.rhai": {} }));
    let saves = making.game().run(&[], 5).tap("use").saves().clone();
    let whole = packed(&Document::from_files(&small_project()).unwrap());
    let entries: Vec<PackEntry> = postcard::from_bytes(&whole).unwrap();
    let mut page = Vec::new();
    flate2::read::DeflateDecoder::new(&entries.last().unwrap().3[..])
        .read_to_end(&mut page)
        .unwrap();
    let seeds = vec![
        ("whole.pack", whole.clone()),
        ("body.pack", whole[..whole.len() - 24].into()),
        (".page-0", page),
        ("win.json", sample_file("flytrap/replays/win.json")),
        ("1.save.json", saves.slots["1"].as_bytes().into()),
    ];
    fuzz("game", seeds, |name, bytes| match name {
        "win.json" => Replay::parse(name, bytes, &making.document).is_ok_and(|replay| {
            let mut game = making.game();
            for input in replay.into_inputs().take(20) {
                game.step(&input);
            }
            true
        }),
        "1.save.json" => {
            let mut saves = saves.clone();
            saves.slots.insert("1".into(), String::from_utf8_lossy(bytes).into());
            let mut game = making.game().with_saves(saves);
            (0..4).all(|_| {
                game.step(&Input::holding(&["jump"]));
                game.notes().is_empty()
            })
        }
        "whole.pack" => pack::read(name, Cursor::new(bytes)).is_ok(),
        "body.pack" => {
            let length = (bytes.len() as u64).to_le_bytes();
            let checksum = crc32fast::hash(bytes).to_le_bytes();
            let pack = [bytes, &length, &checksum, &whole[whole.len() - 12..]].concat();
            pack::read(name, Cursor::new(pack)).is_ok_and(|document| exercise(&document.unwrap()))
        }
        _ => {
            let mut body = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::none());
            let mut entries = entries.clone();
            body.write_all(bytes).unwrap();
            *entries.last_mut().unwrap() = (
                name.into(),
                bytes.len() as u64,
                crc32fast::hash(bytes),
                body.finish().unwrap(),
            );
            pack::read(name, Cursor::new(sealed(&entries, 1))).is_ok_and(|document| exercise(&document.unwrap()))
        }
    });
}

#[test]
fn snapshots() {
    use backlot_sim::{Runner, Turn};
    let document = crate::shipping::players::duel();
    let game = Game::new(World::named(&document, None).unwrap()).in_project(&document);
    let mut playing = Runner::new(game.clone(), win("duel"));
    let mut seeds = Vec::new();
    for ticks in [40, 260] {
        for _ in 0..ticks {
            playing.step();
        }
        seeds.push(("snapshot.json", playing.renew().unwrap().into_bytes()));
    }
    fuzz("snapshots", seeds, |_, bytes| {
        let mut guest = Runner::new(game.clone(), Default::default());
        let is_read = guest
            .share(Some(String::from_utf8_lossy(bytes).into()), Some(2), false)
            .is_ok();
        for players in [vec![1, 2], vec![2], vec![1, 2]] {
            guest.confirm(Turn::online(players.into()).with(2, input(&["fire", "left"])));
        }
        with_frame(guest.game(), [320, 180], |_| is_read)
    });
}

#[test]
fn baked_models_and_journals() {
    let (editor, _) =
        crate::importing::models::imported(&[("a.gltf", crate::importing::motions::rigged().to_string().as_bytes())]);
    let packed = unpacked(&packed(editor.document())).to_files();
    let data = tempfile::tempdir().unwrap();
    let name = packed.keys().find(|name| name.ends_with(".gltf")).unwrap();
    let store = Store::create(&data.path().join("game"), &Making::new(KINDS[0]).document).unwrap();
    backlot_document::Recorder::new(data.path(), Some(&store))
        .record(&Making::with_hero(KINDS[0], json!({})).document, false)
        .unwrap();
    let (journal, bytes) = files_in(data.path())
        .into_iter()
        .find(|(name, _)| name.ends_with(".edits"))
        .unwrap();
    fuzz(
        "baked",
        vec![(name.clone(), packed[name].to_vec()), (journal.clone(), bytes.to_vec())],
        |name, bytes| {
            if name == journal {
                std::fs::write(data.path().join(name), bytes).unwrap();
                let (document, notes) =
                    backlot_document::Abandoned::find(data.path())[0].restore(Some(store.document()));
                return exercise(&document) && notes.is_empty();
            }
            let mut files = packed.clone();
            files.insert(name.into(), bytes.into());
            Document::from_files(&files).is_ok_and(|document| exercise(&document) && check(&document).is_empty())
        },
    );
}

fn maps(is_xml: bool) -> Vec<(&'static str, Vec<u8>)> {
    let all = crate::importing::tiled::every_form().into_iter().chain([(
        "map.tmx",
        crate::importing::tiled::map_with(crate::importing::tmx::OBJECTS),
    )]);
    all.filter(|(name, _)| name.to_lowercase().ends_with("tmx") == is_xml)
        .map(|(name, text)| (name, text.into_bytes()))
        .collect()
}

#[test]
fn tmx() {
    let exported = backlot_import::to_tmx(&sample()).unwrap();
    let set = exported
        .files
        .iter()
        .find(|(name, _)| name.ends_with(".tsx"))
        .unwrap()
        .1;
    let set = String::from_utf8_lossy(set).replace("images/tiles.png", "art/tiles.png");
    fuzz_import("tmx", [maps(true), vec![("set.tsx", set.into_bytes())]].concat(), &[]);
}

#[test]
fn tmj() {
    let world = json!({ "type": "world", "maps": [{ "fileName": "other.tmx", "x": 3, "y": 4 }], "patterns": [{ "regexp": "(\\d+)_(\\d+).tmx", "multiplierX": 9, "multiplierY": 9 }] });
    fuzz_import(
        "tmj",
        [maps(false), vec![("a.world", world.to_string().into_bytes())]].concat(),
        &[("other.tmx", crate::importing::tiled::csv_map().as_bytes())],
    );
}

#[test]
fn ldtk() {
    fuzz_import(
        "ldtk",
        vec![(
            "a.ldtk",
            crate::importing::ldtk::project(crate::importing::ldtk::level())
                .to_string()
                .into_bytes(),
        )],
        &[],
    );
}

#[test]
fn aseprite() {
    let files = [
        crate::importing::aseprite::sprite(),
        crate::importing::aseprite_chunks::sample(),
    ];
    fuzz_import("aseprite", files.map(|bytes| ("a.ase", bytes)).into(), &[]);
}

#[test]
fn sheets() {
    let page = crate::importing::sheets::page();
    fuzz_import("sheets", crate::importing::sheets::samples(), &[("page.png", &page)]);
}

#[test]
fn converted_images() {
    fuzz_import("converted_images", crate::importing::images::samples(), &[]);
}

#[test]
fn obj() {
    let [room, materials] =
        [crate::importing::models::ROOM, crate::importing::models::ROOM_MATERIALS].map(str::as_bytes);
    fuzz_import(
        "obj",
        vec![("a.obj", room.into()), ("a.obj+my room.mtl", materials.into())],
        &[("a.obj", room), ("my room.mtl", materials)],
    );
}

#[test]
fn gltf() {
    let (file, buffer) = crate::importing::models::gltf();
    let file = file.to_string().into_bytes();
    let rigged = crate::importing::motions::rigged().to_string().into_bytes();
    let seeds = vec![
        ("a.gltf", file.clone()),
        ("a.gltf+my data.bin", buffer.clone()),
        ("b.gltf", rigged),
        ("a.glb", sample_file("courtyard/models/lantern.glb")),
    ];
    fuzz_import("gltf", seeds, &[("a.gltf", &file), ("my data.bin", &buffer)]);
}

#[test]
fn compressed_gltf() {
    let (file, buffer) = crate::importing::models::gltf::meshopt();
    let [file, draco] = [file, crate::importing::models::gltf::draco()].map(|file| file.to_string().into_bytes());
    let seeds = vec![
        ("a.gltf", file.clone()),
        ("a.gltf+a.bin", buffer.clone()),
        ("b.gltf", draco),
    ];
    fuzz_import("compressed_gltf", seeds, &[("a.gltf", &file), ("a.bin", &buffer)]);
}

#[test]
fn fbx() {
    use crate::importing::models::fbx::{arm, sign_with_its_texture};
    fuzz_import(
        "fbx",
        vec![("a.fbx", arm(true).into()), ("a.fbx", sign_with_its_texture().into())],
        &[],
    );
}

#[test]
fn vox() {
    fuzz_import("vox", vec![("a.vox", crate::importing::models::vox::scene())], &[]);
}

#[test]
fn bvh() {
    fuzz_import("bvh", vec![("a.bvh", crate::importing::motions::KICK.into())], &[]);
}

#[test]
fn bsp() {
    let map = crate::importing::quake::map();
    let script = crate::importing::quake::SCRIPT.as_bytes();
    // Its one light map would take nearly all the damage.
    let mut unlit = crate::support::bytes::Bytes(map[..map.len() - 128 * 128 * 3 - 11].into());
    let seen = unlit.add(crate::support::bytes::bytes().raw(&map[map.len() - 11..]));
    unlit.set(8 + 14 * 8, &[0, 0, 0, 0, seen, 11]);
    let seeds = vec![
        ("a.bsp", unlit.0.clone()),
        ("a.bsp", unlit.0),
        ("a.bsp", map.clone()),
        ("a.bsp+scripts/a.shader", script.into()),
    ];
    fuzz_import("bsp", seeds, &[("a.bsp", &map), ("scripts/a.shader", script)]);
}

#[test]
fn pk3() {
    fuzz_import("pk3", vec![("a.pk3", crate::importing::quake::archive())], &[]);
}

#[test]
fn mdl() {
    let files = crate::importing::goldsrc::files();
    let seeds = [("a.mdl", 0), ("a.mdl", 0), ("a.mdl+aT.mdl", 1), ("a.mdl+a01.mdl", 2)]
        .map(|(name, at)| (name, files[at].clone()));
    fuzz_import(
        "mdl",
        seeds.into(),
        &[("a.mdl", &files[0]), ("aT.mdl", &files[1]), ("a01.mdl", &files[2])],
    );
}

#[test]
fn navmesh() {
    use backlot_document::components::{MindKind, Navigation};
    use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
    let mut editor = crate::support::spatial::room();
    presets::add(
        &mut editor,
        backlot_model::Preset::Block(backlot_document::components::BlockShape::Stairs),
    );
    for kind in [MindKind::Prey, MindKind::Predator, MindKind::Wander] {
        presets::add(&mut editor, backlot_model::Preset::Agent(kind));
    }
    editor.perform("BakeNavigation");
    let world = editor.world().unwrap();
    let holder = editor.entity("Navigation");
    let clean = STANDARD_NO_PAD
        .decode(&holder.get::<Navigation>().unwrap().baked)
        .unwrap();
    fuzz("navmesh", vec![("navmesh", clean)], |_, bytes| {
        let navigation = Navigation {
            baked: STANDARD_NO_PAD.encode(bytes),
            ..Navigation::default()
        };
        let mut scene = world.scene().clone();
        scene.change(holder.id, |entity| entity.set(navigation.clone()));
        let mut game = Game::new(World::of(world.assets(), world.path(), &scene));
        if backlot_sim::Navmesh::of(&navigation).is_none() {
            return false;
        }
        for _ in 0..20 {
            game.step(&Input::default());
        }
        true
    });
}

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
    blobs("ttf", vec![smallest], |font| backlot_render::check_font(font).is_ok());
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
