//! Backlot's own formats.

use super::*;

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
