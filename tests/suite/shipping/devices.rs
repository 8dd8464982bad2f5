//! Device profiles with their three outcomes, scaling, and touch controls.

use crate::drawing::pictures::capture;
use crate::support::driver::Driver;
use crate::support::making::{KINDS, Making, Playing};
use crate::support::*;
use backlot_document::{
    ColorDepth, Document, Fit, Graphics3d, Outcome, Patch, Profile, Scaling, Settings, Shortfalls, Speakers, Store,
};
use backlot_sim::{Game, Runner};
use backlot_world::{Piece, World};
use egui::Key;
use glam::{UVec2, uvec2, vec2};
use image::RgbaImage;
use serde_json::json;

const OUTCOMES: [Outcome; 3] = [Outcome::ScaleDown, Outcome::LeaveOut, Outcome::Stop];
const SIZE: UVec2 = uvec2(320, 180);

fn with_outcome(document: &Document, all: Outcome) -> Document {
    let shortfalls = Shortfalls {
        screen: all,
        textures: all,
        colors: all,
        shadows: all,
        sound: all,
        graphics_3d: all,
        memory: all,
    };
    let mut document = document.clone();
    document.apply(&mut Patch::Settings(
        Settings {
            shortfalls,
            ..document.settings().clone()
        }
        .into(),
    ));
    document
}

fn shown(document: &Document, fit: &Fit) -> RgbaImage {
    let game = Game::new(World::named(document, None).unwrap());
    capture(
        &game
            .frame(&game.picture(), fit.quality.picture(SIZE), 1.0)
            .on_device(&fit.quality, SIZE),
    )
}

/// The first frame in full, scaled down and with something left out; and that the third outcome stops the game with `cause`.
fn outcomes(document: &Document, device: Profile, cause: &str) -> [RgbaImage; 3] {
    let [scaled, left_out, stopped] =
        OUTCOMES.map(|outcome| Fit::new(&with_outcome(document, outcome), &device).or_stop());
    let stopped = stopped.unwrap_err().to_string();
    assert!(
        stopped.contains(cause) && stopped.contains("on My device") && stopped.contains("does not start"),
        "{stopped}"
    );
    let fits = [
        Fit::new(document, &Profile::default()),
        scaled.unwrap(),
        left_out.unwrap(),
    ];
    assert_eq!(
        fits.each_ref()
            .map(|fit| fit.losses.iter().any(|loss| loss.message.contains(cause))),
        [false, true, true]
    );
    fits.map(|fit| shown(document, &fit))
}

/// The mean difference of a channel.
fn distance(a: &RgbaImage, b: &RgbaImage) -> f32 {
    a.iter()
        .zip(b.iter())
        .map(|(a, b)| f32::from(a.abs_diff(*b)))
        .sum::<f32>()
        / a.len() as f32
}

#[test]
fn a_large_image_is_shrunk_or_left_out_or_stops_the_game() {
    for document in [sample(), unpacked(&packed(&sample()))] {
        let [full, scaled, left_out] = outcomes(
            &document,
            Profile {
                largest_texture: 64,
                ..Profile::default()
            },
            "a texture at most 64",
        );
        assert!(0.1 < distance(&full, &scaled) && distance(&full, &scaled) * 2.0 < distance(&full, &left_out));
    }
}

#[test]
fn images_give_way_to_a_memory_budget() {
    let mut png = std::io::Cursor::new(Vec::new());
    let stripes = RgbaImage::from_fn(1024, 1024, |x, _| image::Rgba([255, 255 * (x % 2) as u8, 0, 255]));
    stripes.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let mut making = Making::new(KINDS[0]);
    let image = backlot_document::Image::new(png.into_inner(), Default::default());
    making.document.apply(&mut Patch::put_asset(
        &path("big.png"),
        backlot_document::Asset::Image(image),
    ));
    making.at(
        "Big",
        [0.0; 2],
        json!({ "Sprite": { "image": "big.png" }, "Camera": { "height": 180 } }),
    );
    let [full, scaled, left_out] = outcomes(
        &making.document,
        Profile {
            memory: 2,
            ..Profile::default()
        },
        "take 4.2 MB of 2 MB",
    );
    let middle = |picture: &RgbaImage| picture.get_pixel(160, 90).0;
    assert!([0, 255].contains(&middle(&full)[1]) && middle(&scaled)[1].abs_diff(128) < 2 && middle(&left_out)[0] < 255);
}

#[test]
fn a_small_screen_shows_all_or_the_middle() {
    let [full, scaled, cut] = outcomes(
        &sample(),
        Profile {
            screen: uvec2(640, 360),
            ..Profile::default()
        },
        "has 640×360",
    );
    let large = with_frame(&Game::new(World::named(&sample(), None).unwrap()), [640, 360], capture);
    assert!(full == scaled && distance(&cut, &image::imageops::crop_imm(&large, 160, 90, 320, 180).to_image()) < 0.01);
}

#[test]
fn sixteen_bits_are_dithered_or_banded() {
    let [full, dithered, banded] = outcomes(
        &sample(),
        Profile {
            color_depth: ColorDepth::Reduced,
            ..Profile::default()
        },
        "16 bits",
    );
    let fits = |picture: &RgbaImage| {
        picture
            .pixels()
            .all(|pixel| ((f32::from(pixel[0]) * 31.0 / 255.0).round() * 255.0 / 31.0).round() as u8 == pixel[0])
    };
    assert_eq!([&full, &dithered, &banded].map(fits), [false, true, true]);
    let blurred = |picture: &RgbaImage| image::imageops::thumbnail(picture, 80, 45);
    assert!(distance(&blurred(&full), &blurred(&dithered)) * 2.0 < distance(&blurred(&full), &blurred(&banded)));
}

#[test]
fn shadows_and_3d_are_made_coarser_or_left_out() {
    let courtyard = crate::support::spatial::courtyard();
    let [full, coarse, none] = outcomes(
        &courtyard,
        Profile {
            shadows: 128,
            ..Profile::default()
        },
        "at most 128 pixels",
    );
    assert!(0.05 < distance(&full, &coarse) && distance(&full, &coarse) < distance(&full, &none));
    let [full, simple, none] = outcomes(
        &courtyard,
        Profile {
            graphics_3d: Graphics3d::Simple,
            ..Profile::default()
        },
        "only simple 3D",
    );
    assert!((0.001..8.0).contains(&distance(&full, &simple)) && none.get_pixel(100, 120).0 == [0, 0, 0, 255]);
}

#[test]
fn sound_goes_to_mono_or_silence() {
    let mut making = Making::with_hero(KINDS[0], json!({ "Camera": {} }));
    making.file("a.wav", crate::gameplay::sounds::wav(&[(500.0, 1.0)])).at(
        "Bell",
        [4.0, 0.0],
        json!({ "Sound": { "sound": "a.wav", "range": 20 } }),
    );
    let heard = making.game().run(&[], 2).sounds();
    let pans = OUTCOMES.map(|outcome| {
        let fit = Fit::new(
            &with_outcome(&making.document, outcome),
            &Profile {
                sound: Speakers::Mono,
                ..Profile::default()
            },
        );
        let mut heard = heard.clone();
        backlot_sim::Heard::fit(&mut heard, fit.or_stop().ok()?.quality.sound);
        Some(heard.iter().map(|sound| sound.pan).collect::<Vec<_>>())
    });
    assert!(heard[0].pan > 0.1);
    assert_eq!(pans, [Some(vec![0.0]), Some(vec![]), None]);
}

#[test]
fn the_commands_follow_a_profile_and_the_game_plays_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let low = ["--profile", "LOW-END_phone"];
    Store::create(&here.join("goes"), &sample()).unwrap();
    Store::create(&here.join("stops"), &with_outcome(&sample(), Outcome::Stop)).unwrap();
    let commands: [&[&str]; 4] = [
        &["render", "--out", "a.png"],
        &["play", "--headless", "--ticks", "30"],
        &["export", "--target", "pack", "--out", "out"],
        &["check"],
    ];
    for words in commands {
        let [goes, stops] = ["goes", "stops"].map(|project| backlot(here, &[words, &[project], &low].concat()));
        assert!(
            goes.status == 0 && goes.errors.contains("colours are dithered"),
            "{words:?}: {}",
            goes.errors
        );
        assert!(
            stops.status == 1 && stops.errors.contains("has 854×480, so the game does not start"),
            "{words:?}"
        );
    }
    assert_eq!(image::image_dimensions(here.join("a.png")).unwrap(), (854, 480));
    let packed = run(
        &program("backlot-player"),
        here,
        &["out/fox-meadow.pack", "--headless", "--ticks", "30"],
    );
    assert!(
        packed.errors.contains("on Low-end phone")
            && packed.json == backlot(here, &[commands[1], &["goes"]].concat()).json
    );
    assert!(
        backlot(here, &["check", "goes", "--profile", "toaster"])
            .errors
            .contains("\"Desktop\", \"Phone\", \"Low-end phone\"")
    );
}

#[test]
fn whole_scaling_keeps_pixels_even_and_an_upright_phone_shows_all_of_a_wide_game() {
    let shown = |scaling, size| {
        let mut making = Making::new(KINDS[0]);
        making.settings(|settings| settings.scaling = scaling).at(
            "Eye",
            [0.0; 2],
            json!({ "Camera": { "height": 180, "pixel_perfect": false } }),
        );
        with_frame(&making.game(), size, |frame| (frame.view.zoom, frame.bars.to_array()))
    };
    assert_eq!(shown(Scaling::Whole, [1920, 1080]), (6.0, [0, 0]));
    assert_eq!(shown(Scaling::Whole, [1366, 768]), (4.0, [43, 24]));
    assert_eq!(shown(Scaling::Widen, [640, 1400]), (2.0, [0, 0]));
}

#[test]
fn two_thumbs_run_and_jump_and_a_third_finger_is_the_mouse() {
    for kind in KINDS {
        let mut making = Making::with_hero(kind, json!({}));
        let size = uvec2(640, 360);
        making.add(
            "Stick",
            json!({ "Widget": { "anchor": "bottom_left", "size": [60, 60] }, "TouchStick": {} }),
        );
        making.add(
            "Jump",
            json!({ "Widget": { "anchor": "bottom_right", "size": [40, 40] }, "TouchButton": {} }),
        );
        let mut runner = Runner::new(making.game(), Default::default());
        let discs = |runner: &Runner| {
            runner
                .frame(&runner.game().picture(), size, 1.0)
                .screen
                .iter()
                .filter(|piece| matches!(piece, Piece::Disc { .. }))
                .count()
        };
        assert_eq!(discs(&runner), 0);
        for x in [60.0, 400.0] {
            runner.touch(1, Some((vec2(x, 300.0), size)));
        }
        for _ in 0..30 {
            runner.step();
        }
        runner.touch(2, Some((vec2(600.0, 320.0), size)));
        for _ in 0..10 {
            runner.step();
        }
        let [right, up] = runner.game().metres("Hero");
        assert!(right > 2.0 && up > 0.5 && discs(&runner) == 3, "{kind}: {right}, {up}");
        for finger in [1, 2] {
            runner.touch(finger, None);
        }
        runner.step();
        for at in [Some((vec2(300.0, 100.0), size)), Some((vec2(340.0, 100.0), size)), None] {
            runner.touch(3, at);
        }
        runner.step();
        let last = runner.recording().into_inputs().last().unwrap();
        assert_eq!(
            (last.axis("move_x"), last.holds("fire"), last.axis("look_x") > 0.0),
            (0.0, kind == KINDS[0], kind == KINDS[1])
        );
    }
}

#[test]
fn a_designer_previews_a_phone_adds_a_stick_and_plays_with_the_mouse_as_a_finger() {
    let mut app = Driver::platformer();
    app.command("Devices…");
    app.click("Preview Low-end phone");
    app.click("Problems (3)");
    assert!(app.says("the game has no touch controls") && app.says("colours are dithered"));
    app.menu("Add to the screen", "Add touch stick");
    assert!(!app.says("the game has no touch controls"));
    app.key(Key::F6);
    let x = |app: &Driver| app.editor().playing().unwrap().runner.game().metres("Hero")[0];
    let before = x(&app);
    let room = app.rect("Game");
    let screen = egui::Rect::from_center_size(
        room.center(),
        egui::vec2(854.0, 480.0) * ((room.size() - egui::Vec2::splat(32.0)) / egui::vec2(854.0, 480.0)).min_elem(),
    );
    let stick = screen.left_bottom() + egui::vec2(42.0, -42.0) * screen.height() / 180.0;
    app.grab(stick, stick + egui::vec2(200.0, 0.0));
    app.0.run_steps(30);
    assert!(x(&app) > before + 1.0);
}
