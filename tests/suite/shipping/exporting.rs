//! Packs, mods, and what an export writes for each target.

use crate::drawing::pictures::renderer;
use crate::support::driver::Driver;
use crate::support::making::{KINDS, Making};
use crate::support::*;
use backlot_document::{Asset, Document, Image, Patch, Store, pack};
use backlot_model::Preview;
use backlot_sim::Game;
use backlot_world::World;
use serde_json::json;
use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::Path;

const NAME: &str = "</title><script>\"Tom\" & 'Jerry' {{bytes}} ../é";

/// A project `game`, beside stand-ins for the players of other targets.
fn project(document: &Document) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    Store::create(&folder.path().join("game"), document).unwrap();
    for file in [
        "web/player_bg.wasm",
        "web/player.js",
        "windows/backlot-player.exe",
        "macos/backlot-player",
    ] {
        backlot_document::write_atomically(&folder.path().join("players").join(file), file.as_bytes()).unwrap();
    }
    folder
}

fn export(here: &Path, target: &str, out: &str) -> Ran {
    backlot(here, &["export", "game", "--target", target, "--out", out])
}

fn first_frame(document: &Document) -> (image::RgbaImage, u64) {
    let game = Game::new(World::named(document, None).unwrap());
    with_frame(&game, [640, 360], |frame| {
        renderer()
            .capture(frame)
            .map(|(picture, stats)| (picture, stats.draw_calls))
            .unwrap()
    })
}

#[test]
fn a_pack_leaves_out_unused_assets_and_refuses_damage_and_newer_versions() {
    let mut editor = editor();
    editor.select([editor.id("Goal")]);
    editor.perform("Delete");
    let mut bytes = packed(editor.document());
    let game = unpacked(&bytes);
    assert!(game.image(&path("images/flag.png")).is_none() && game.image(&path("images/tiles.png")).is_some());

    let refusal = |bytes: &[u8]| pack::read("game", Cursor::new(bytes)).unwrap_err().to_string();
    let mut entries: Vec<PackEntry> = postcard::from_bytes(&bytes).unwrap();
    assert!(refusal(&sealed(&entries, 2)).contains("use a newer player"));
    entries[1].2 ^= 1;
    assert!(refusal(&sealed(&entries, 1)).contains(&format!("{}: the game's data is damaged", entries[1].0)));
    bytes[100] ^= 1;
    assert!(refusal(&bytes).contains("damaged"));
}

#[test]
fn sprites_from_the_atlas_look_the_same_and_take_fewer_calls() {
    let [(plain, calls), (baked, fewer)] =
        [sample(), unpacked(&packed(&sample()))].map(|document| first_frame(&document));
    assert!(plain == baked && fewer * 3 < calls, "{fewer} calls for {calls}");
}

#[test]
fn a_packed_mesh_keeps_its_positions_and_triangles_and_rounds_the_rest() {
    let source = crate::support::spatial::courtyard();
    let lantern = path("models/lantern.glb");
    let baked = unpacked(&packed(&source));
    let [a, b] = [&source, &baked].map(|document| {
        document
            .model(&lantern)
            .unwrap()
            .content()
            .unwrap()
            .geometry("")
            .unwrap()
    });
    assert!(a.vertices().len() > 50 && a.corners().eq(b.corners()));
    assert!(
        a.vertices()
            .iter()
            .zip(b.vertices())
            .all(|(a, b)| a.normal.abs_diff_eq(b.normal, 1e-3) && a.uv.abs_diff_eq(b.uv, 1e-4))
    );
}

#[test]
fn every_target_gives_the_same_bytes_each_time_and_any_name_stays_text() {
    let folder = project(
        &Making::with_hero(KINDS[0], json!({}))
            .settings(|settings| settings.name = NAME.into())
            .document,
    );
    let here = folder.path();
    let stem = "title-script-tom-jerry-bytes-é";
    let made = [
        ("web", "index.html".into()),
        ("web-zip", format!("{stem}.zip")),
        ("windows", format!("{stem}.exe")),
        ("macos", format!("{stem}.app/Contents/MacOS/{stem}")),
        ("pack", format!("{stem}.pack")),
    ];
    for (target, file) in made {
        assert_eq!(
            export(here, target, target).json["path"],
            json!(here.join(target).join(file))
        );
        export(here, target, &format!("{target} again"));
        assert!(
            files_in(&here.join(target)) == files_in(&here.join(format!("{target} again"))),
            "{target}"
        );
    }
    let plist = fs::read_to_string(here.join(format!("macos/{stem}.app/Contents/Info.plist"))).unwrap();
    assert!(
        roxmltree::Document::parse(&plist)
            .unwrap()
            .descendants()
            .any(|node| node.text() == Some(NAME))
    );
    let page = fs::read_to_string(here.join("web/index.html")).unwrap();
    for (tag, end) in [("<title>", "</title>"), ("<h1>", "</h1>"), ("<canvas ", "</canvas>")] {
        let element =
            roxmltree::Document::parse(&page[page.find(tag).unwrap()..page.find(end).unwrap() + end.len()]).unwrap();
        assert_eq!(
            element
                .root_element()
                .text()
                .or(element.root_element().attribute("aria-label")),
            Some(NAME)
        );
    }
    let mut zip = zip::ZipArchive::new(fs::File::open(here.join(format!("web-zip/{stem}.zip"))).unwrap()).unwrap();
    zip.extract(here.join("unzipped")).unwrap();
    assert!(files_in(&here.join("unzipped")) == files_in(&here.join("web")));

    fs::remove_dir_all(here.join("players")).unwrap();
    assert!(export(here, "web", "none").errors.contains("scripts/build --web") && !here.join("none").exists());
}

/// Each target, with one file that it writes.
const WRITTEN: [(&str, &str); 7] = [
    ("web", "index.html"),
    ("web", "icon.png"),
    ("web-zip", "fox-meadow.zip"),
    ("windows", "fox-meadow.exe"),
    ("macos", "fox-meadow.app/Contents/Info.plist"),
    ("pack", "fox-meadow.pack"),
    ("tmx", "meadow.tmx"),
];

#[test]
fn no_export_overwrites_a_file_that_it_did_not_write() {
    let folder = project(&sample());
    for (number, (target, file)) in WRITTEN.into_iter().enumerate() {
        let out = folder.path().join(number.to_string());
        backlot_document::write_atomically(&out.join(file), b"mine").unwrap();
        let refused = export(folder.path(), target, &number.to_string());
        assert!(
            refused.status == 1 && refused.errors.contains(file),
            "{target}: {}",
            refused.errors
        );
        assert_eq!(Vec::from_iter(files_in(&out)), [(file.to_owned(), b"mine"[..].into())]);
    }

    let mut app = Driver::start(Some(&folder.path().join("game")));
    app.click("Export…");
    app.menu("Export as", "Pack");
    app.click("Export to…");
    app.answer(&folder.path().join("5"));
    assert!(app.says("would overwrite fox-meadow.pack"));
    assert_eq!(fs::read(folder.path().join("5/fox-meadow.pack")).unwrap(), b"mine");
}

#[test]
fn an_export_replaces_an_earlier_one_and_keeps_what_may_have_been_edited() {
    let mut changed = editor();
    changed.select([changed.id("Goal")]);
    changed.perform("Delete");
    let [first, second] = [&sample(), changed.document()].map(project);
    for (number, (target, file)) in WRITTEN.into_iter().enumerate() {
        let [fresh, out, copy] = ["fresh", "out", "copy"].map(|name| first.path().join(format!("{name} {number}")));
        let export = |game: &tempfile::TempDir, out: &Path| export(game.path(), target, out.to_str().unwrap());
        export(&second, &fresh);
        export(&first, &out);
        let earlier = files_in(&out);
        assert_eq!(export(&second, &out).status, 0);
        let written = files_in(&out);
        assert!(
            files_in(&fresh).iter().all(|(name, bytes)| written[name] == *bytes),
            "{target}"
        );
        assert!(
            written != earlier && !written.keys().any(|name| name.ends_with(".bak")),
            "{target}"
        );

        fs::write(out.join(file), "edited").unwrap();
        assert!(export(&second, &out).errors.contains(".bak"), "{target}");
        assert_eq!(fs::read(out.join(format!("{file}.bak"))).unwrap(), b"edited");

        // Without its hidden record, as the first release left it.
        for (name, bytes) in &earlier {
            backlot_document::write_atomically(&copy.join(name), bytes).unwrap();
        }
        assert_eq!(export(&second, &copy).status, 0, "{target}");
        assert!(files_in(&copy)[file] == files_in(&fresh)[file], "{target}");
    }
}

#[test]
fn an_export_tells_of_music_too_long_for_a_browser_and_of_a_mods_start_scene() {
    // Half an hour of one byte a second.
    let format = crate::support::bytes::bytes()
        .raw(b"RIFF")
        .ints(&[1836])
        .raw(b"WAVEfmt ")
        .ints(&[16])
        .shorts(&[1, 1]);
    let wav = format
        .ints(&[1, 1])
        .shorts(&[1, 8])
        .raw(b"data")
        .ints(&[1800])
        .zeros(1800);
    let mut making = Making::new(KINDS[0]);
    making
        .file("long.wav", wav.0)
        .file("a.rhai", r#"fn on_start() { play_music("long", 1) }"#)
        .add("It", json!({ "a.rhai": {} }));
    let folder = project(&making.document);
    let warnings = |target| export(folder.path(), target, target).json["warnings"].to_string();
    assert!(warnings("web").contains("long.wav: a browser plays no sound of over 20 minutes"));
    assert!(warnings("mod").contains("scenes/a.scene.json: with this mod, a game starts in this scene"));
    assert_eq!(warnings("pack"), "[]");
}

fn plain_image(side: u32, shade: u8) -> Asset {
    let mut png = Cursor::new(Vec::new());
    let pixels = image::RgbaImage::from_pixel(side, side, image::Rgba([shade, 0, 0, 255]));
    pixels.write_to(&mut png, image::ImageFormat::Png).unwrap();
    Asset::Image(Image::new(png.into_inner(), Default::default()))
}

#[test]
fn the_images_of_one_scene_share_their_pages() {
    let mut making = Making::new(KINDS[0]);
    let name = |number: u8| format!("images/card-{number:02}.png");
    for (scene, first) in [("a", 0), ("b", 1), ("c", 2)] {
        making.scene(scene);
        for number in (first..12).step_by(3) {
            making
                .document
                .apply(&mut Patch::put_asset(&path(&name(number)), plain_image(500, number)));
            making.add(
                &format!("Card {number}"),
                json!({ "Sprite": { "image": name(number) } }),
            );
        }
    }
    let game = unpacked(&packed(&making.document));
    let image = |number: u8| game.image(&path(&name(number))).unwrap();
    for number in 0..12 {
        assert_eq!(
            image(number).page().unwrap().0.key,
            image(number % 3).page().unwrap().0.key
        );
        assert_eq!(
            image(number).decode().unwrap().get_pixel(499, 499).0,
            [number, 0, 0, 255]
        );
    }
}

#[test]
fn a_pack_opens_without_unpacking_its_pages_however_many_they_are() {
    let mut entries: Vec<PackEntry> = postcard::from_bytes(&packed(&sample())).unwrap();
    let index = postcard::to_stdvec(&([1024u32; 2], Vec::<u8>::new())).unwrap();
    let plain = [index, vec![0; 4 << 20]].concat();
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(&plain).unwrap();
    let checksum = crc32fast::hash(&plain);
    let deflated = encoder.finish().unwrap();
    // Unpacked, they would be 8 GiB.
    entries.extend((1..=2048).map(|number| {
        (
            format!(".page-{number}"),
            plain.len() as u64,
            checksum,
            deflated.clone(),
        )
    }));
    assert!(first_frame(&unpacked(&sealed(&entries, 1))).0 == first_frame(&sample()).0);
}

#[test]
fn a_preview_serves_the_export_and_nothing_else() {
    let folder = project(&sample());
    fs::write(folder.path().join("secret.js"), "secret").unwrap();
    for target in ["web", "web-zip"] {
        let preview = Preview::start(
            export(folder.path(), target, target).json["path"]
                .as_str()
                .unwrap()
                .as_ref(),
            0,
        )
        .unwrap();
        let get = |file: &str, host: &str| {
            let mut stream = std::net::TcpStream::connect(("127.0.0.1", preview.port())).unwrap();
            stream.set_read_timeout(Some(process::PATIENCE)).unwrap();
            let mut answer = String::new();
            write!(
                stream,
                "GET {file} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
            )
            .unwrap();
            stream.read_to_string(&mut answer).map(|_| answer).unwrap()
        };
        assert!(
            preview.address().starts_with("http://127.0.0.1:")
                && get("/", "localhost").contains("<title>Fox Meadow</title>")
        );
        assert!(get("/player_bg.wasm", "127.0.0.1").contains("application/wasm"));
        for (file, host) in [
            ("/../secret.js", "localhost"),
            ("/..%2fsecret.js", "localhost"),
            ("/", "elsewhere.test"),
        ] {
            assert!(get(file, host).starts_with("HTTP/1.1 404"), "{file}");
        }
    }
}

#[test]
fn what_would_break_the_game_stops_the_export_and_what_is_unused_does_not() {
    let mut making = Making::with_hero(KINDS[0], json!({ "Sprite": { "image": "images/coin.png" } }));
    let folder = project(&making.file("unused.rhai", "fn (").document);
    assert_eq!(export(folder.path(), "pack", "out").status, 0);

    making.add(
        "Thinker",
        json!({ "unused.rhai": {}, "Sprite": { "image": "images/gone.png" } }),
    );
    let folder = project(&making.document);
    let refused = export(folder.path(), "pack", "out");
    assert!(
        refused.status == 1
            && refused.errors.contains("unused.rhai, line 1")
            && refused.errors.contains("gone.png is missing")
    );
    assert!(!folder.path().join("out").exists());

    let mut app = Driver::start(Some(&folder.path().join("game")));
    app.click("Export…");
    app.click("Export to…");
    app.answer(&folder.path().join("out"));
    let link = "scenes/a.scene.json, Thinker › Sprite › Image: the image images/gone.png is missing; put the file back or choose another";
    app.click(link);
    assert_eq!(app.editor().names(), ["Thinker"]);
}

#[test]
fn the_dialog_names_the_game_and_shows_what_takes_the_space() {
    let mut app = Driver::platformer();
    let folder = tempfile::tempdir().unwrap();
    app.click("Export…");
    app.menu("Export as", "Pack");
    app.fill("Name", "Fox <2>");
    app.menu("Made for", "Phone");
    app.click("Export to…");
    app.answer(&folder.path().join("out"));
    assert!(app.says("scenes/meadow.scene.json ") && app.says("images/tiles.png "));
    let game = unpacked(&fs::read(folder.path().join("out/fox-2.pack")).unwrap());
    assert_eq!(
        (&*game.settings().name, &*game.settings().made_for),
        ("Fox <2>", "Phone")
    );
}

#[test]
fn a_mod_takes_the_places_of_the_games_files() {
    let mut making = Making::new(KINDS[0]);
    making
        .file("a.rhai", "fn on_start() { set(\"greeting\", \"game\") }")
        .add("It", json!({ "a.rhai": {} }));
    let game = project(&making.document);
    let mut over = Making::new(KINDS[0]);
    over.document = Document::new("Better");
    let over = project(
        &over
            .file("A.rhai", "fn on_start() { set(\"greeting\", \"mod\") }")
            .document,
    );
    let [pack, over_pack] = [(&game, "pack"), (&over, "mod")]
        .map(|(project, target)| export(project.path(), target, "out").json["path"].clone());
    let [pack, over_pack] = [&pack, &over_pack].map(|path| path.as_str().unwrap());
    let greeting = |more: &[&str]| {
        run(
            &program("backlot-player"),
            game.path(),
            &[&[pack, "--headless", "--ticks", "2"], more].concat(),
        )
        .json["variables"]["greeting"]
            .clone()
    };
    assert_eq!(
        (greeting(&[]), greeting(&["--mod", over_pack])),
        (json!("game"), json!("mod"))
    );
    backlot_document::write_atomically(&game.path().join("out/mods/Better.PACK"), &fs::read(over_pack).unwrap())
        .unwrap();
    assert_eq!(greeting(&[]), "mod");

    let mut over = Document::new("Red sky");
    let mut changed = sample();
    let sky = Asset::Image(Image::new(
        fs::read(sample_folder().join("images/crate.png")).unwrap(),
        Default::default(),
    ));
    for document in [&mut over, &mut changed] {
        document.apply(&mut Patch::put_asset(&path("images/sky.png"), sky.clone()));
    }
    let modded =
        unpacked(&packed(&sample())).with_mod(&unpacked(&pack::write(&over, &Default::default()).unwrap().bytes));
    assert!(first_frame(&modded).0 == first_frame(&changed).0 && first_frame(&modded).0 != first_frame(&sample()).0);
    assert_eq!(modded.settings(), sample().settings());
}
