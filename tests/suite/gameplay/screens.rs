//! The screen UI and the effects: how they act, and how they look.

use crate::drawing::pictures::{capture, matches_reference, renderer};
use crate::support::driver::Driver;
use crate::support::making::*;
use crate::support::*;
use backlot_document::components::{Anchor, Widget};
use backlot_document::{AssetKind, Blob, Grid, ImageSettings, Patch};
use backlot_model::Template;
use backlot_sim::Game;
use egui::Key;
use glam::vec2;
use image::RgbaImage;
use serde_json::{Value, json};

fn picture(game: &Game, size: [u32; 2]) -> RgbaImage {
    with_frame(game, size, capture)
}

fn button(name: &str, down: f32) -> Value {
    let rule = json!({ "when": "clicked", "do": [{ "variable": name }] });
    json!({ "Widget": { "anchor": "middle", "offset": [0, down] }, "ScreenImage": {}, "Button": {}, "Rules": { "rules": [rule] } })
}

#[test]
fn buttons_work_by_mouse_and_by_axes_and_take_the_press_from_the_game() {
    let mut making = Making::with_hero(KINDS[0], json!({}));
    let mut game = making.add("A", button("a", 0.0)).add("B", button("b", 30.0)).game();
    let colors = |game: &Game| [180, 240].map(|y| picture(game, [640, 360]).get_pixel(320, y).0[1]);
    assert_eq!(colors(game.point([320, 240], false)), [0xff, 0xc8]);
    assert_eq!(
        (colors(game.point([320, 240], true)), game.value("b")),
        ([0xff, 0x80], json!(0))
    );
    assert_eq!(game.point([320, 240], false).value("b"), 1);
    game.point([320, 180], true)
        .point([20, 20], true)
        .point([20, 20], false)
        .click([20, 20]);
    assert_eq!(
        [game.value("a"), game.value("b")],
        [0, 1],
        "a press that slides off is no click"
    );
    game.tap("down").tap("use").tap("up").tap("up").run(&["jump"], 10);
    assert!(game.metres("Hero")[1] < 0.1);
    assert_eq!([game.run(&[], 1).value("a"), game.value("b")], [1, 2]);
}

#[test]
fn a_click_reaches_what_is_under_it_in_2d_and_3d() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        making.add(
            "Eye",
            if kind == KINDS[0] {
                json!({ "Camera": {} })
            } else {
                json!({ "Camera3d": {}, "Transform3d": { "position": [0, 0, 12] } })
            },
        );
        let rules = json!({ "Rules": { "rules": [{ "when": "clicked", "do": [{ "variable": "n" }] }] } });
        let mut game = making.solid("It", [4.0, -1.0], [2.0, 2.0], false, rules).game();
        assert_eq!(
            [[320, 180], [450, 180], [450, 40]].map(|at| game.click(at).value("n")),
            [0, 1, 1],
            "{kind}"
        );
    }
}

#[test]
fn speech_is_typed_page_by_page_while_the_world_stands_still() {
    let mut making = Making::with_hero(KINDS[0], json!({}));
    making.add("Box", json!({ "Widget": { "shown_when": "said", "pauses": true }, "ScreenText": { "text": "{said}", "typewriter": 60 } }));
    let mut game = making.rule("Talk", json!({ "when": "pressed", "action": "use", "do": [{ "do": "say", "text": "Ça va, {n}?|Bye", "seconds": 0 }, { "variable": "n" }] })).game();
    assert_eq!(game.run(&["use"], 1).run(&["right"], 3).words(), ["Ça v"]);
    assert_eq!(game.tap("use").words(), ["Ça va, 0?"]);
    assert_eq!(
        (game.tap("use").run(&["right"], 50).words(), game.metres("Hero")[0]),
        (vec!["Bye".into()], 0.0)
    );
    assert_eq!((game.tap("use").words(), game.value("n")), (vec![], json!(1)));
    assert!(game.run(&["right"], 20).metres("Hero")[0] > 1.0);
}

#[test]
fn boxes_keep_to_their_anchors_at_any_size_with_every_kind_of_text_and_piece() {
    let mut making = Making::new(KINDS[0]);
    let panel = std::fs::read(repository().join("projects/village/images/panel.png")).unwrap();
    let coins = making
        .document
        .image(&path("images/coin.png"))
        .unwrap()
        .with_settings(ImageSettings {
            grid: Some(Grid::default()),
            ..Default::default()
        });
    for (name, image) in [
        ("panel.png", backlot_document::Image::new(panel, Default::default())),
        ("sheet.png", coins),
    ] {
        making.document.apply(&mut Patch::put_asset(
            &path(name),
            backlot_document::Asset::Image(image),
        ));
    }
    making
        .file("inter.ttf", damascene_fonts_inter::INTER_VARIABLE)
        .at("Eye", [0.0; 2], json!({ "Camera": {} }))
        .at(
            "Crate",
            [40.0, 0.0],
            json!({ "Sprite": { "image": "images/crate.png" }, "Camera": { "height": 24 } }),
        );
    making.rule(
        "Set",
        json!({ "when": "start", "do": [{ "variable": "health", "amount": 2 }] }),
    );
    making.add("Panel", json!({ "Widget": { "anchor": "bottom", "stretch": "across", "offset": [8, -4], "size": [0, 70] }, "ScreenImage": { "image": "panel.png", "border": 4 } }));
    making.add("Panel/Words", json!({ "Widget": { "stretch": "both", "offset": [8, 6] }, "ScreenText": { "text": "Déjà vu: a TrueType text that wraps, with {health} and Åλж.", "font": "inter.ttf", "size": 13 } }));
    making.add("Pixels", json!({ "Widget": { "offset": [4, 4], "size": [70, 40] }, "ScreenText": { "text": "Über pixel text wraps\\ntoo" } }));
    making.add("Sheet", json!({ "Widget": { "anchor": "left", "offset": [4, -24] }, "ScreenText": { "text": "abca", "sheet": "sheet.png", "letters": "ABC", "size": 16, "outline": "#00000000" } }));
    making.add(
        "Bar",
        json!({ "Widget": { "anchor": "top_right", "offset": [-4, 4], "size": [60, 8] }, "Bar": {} }),
    );
    making.add("Row", json!({ "Widget": { "anchor": "top_right", "offset": [-4, 14], "size": [48, 16] }, "Bar": { "image": "images/crate.png", "color": "#ffffff" } }));
    making.add("Map", json!({ "Widget": { "anchor": "right", "offset": [-4, -24], "size": [48, 32] }, "CameraView": { "camera": id("Crate") } }));
    let mut game = making.game();
    let mut both = RgbaImage::new(1010, 360);
    game.run(&[], 1);
    for (x, width) in [(0, 640), (650, 360)] {
        image::imageops::replace(&mut both, &picture(&game, [width, 360]), x, 0);
    }
    matches_reference("tests/pictures/screen", &both);
}

/// Something to look at: a coloured thing before a camera.
fn still_life(kind: backlot_document::SceneKind, mut more: Value) -> Making {
    let mut making = Making::new(kind);
    if kind == KINDS[0] {
        more["Sprite"] = json!({ "image": "images/crate.png" });
        making.add("Eye", json!({ "Camera": { "height": 48 } }));
    } else {
        more["Block"] = json!({ "size": [1, 1, 1], "tint": "#ff8020" });
        making.add(
            "Eye",
            json!({ "Camera3d": {}, "Transform3d": { "position": [0.8, 1.4, 3], "rotation": [-15, 15, 0] } }),
        );
    }
    making.at("Thing", [0.0; 2], more);
    making
}

const STRIPES: &str = "var<private> color: vec4f = vec4f(1.0, 0.0, 0.0, 1.0);\nvar<private> scene = 4.0;\nfn place(uv: vec2f) -> bool { return fract(uv.y * scene) < 0.5; }\nfn shade(pixel: Pixel) -> vec4f {\n    return select(pixel.color, color, place(pixel.uv));\n}";

#[test]
fn effects_particles_shaders_and_monitors_look_right_in_2d_and_3d() {
    let mut all = RgbaImage::new(7 * 160, 2 * 120);
    for (row, kind) in KINDS.into_iter().enumerate() {
        let plain = [
            json!({ "fade": 0.6, "color": "#0000ff" }),
            json!({ "grey": 1 }),
            json!({ "blur": 1 }),
            json!({ "shake": 1 }),
        ];
        let mut scenes = Vec::from_iter(plain.map(|effect| still_life(kind, json!({ "ScreenEffect": effect }))));
        scenes.push(still_life(
            kind,
            json!({ "Particles": { "rate": 90, "speed": 2.5, "spread": 50, "glow": true } }),
        ));
        scenes.push(still_life(kind, json!({ "s.wgsl": { "color": "#00c0ff" } })));
        let shown = json!({ "image": "images/mountains.png" });
        let mut watched = still_life(
            kind,
            json!({ "Monitor": { "camera": id("Eye"), "image": "images/mountains.png" } }),
        );
        watched.add("Screen", if kind == KINDS[0] { json!({ "Sprite": shown, "Transform": { "position": [0, -16], "scale": [0.15, 0.15] } }) } else { json!({ "Billboard": { "image": shown["image"], "height": 0.8, "lit": false }, "Transform3d": { "position": [0, 1.1, 0] } }) });
        for (column, making) in scenes.iter_mut().chain([&mut watched]).enumerate() {
            making.file("s.wgsl", STRIPES).add(
                "Label",
                json!({ "Widget": {}, "ScreenText": { "text": "UI", "color": "#ffe000" } }),
            );
            let mut game = making.game();
            let mut renderer = renderer();
            game.run(&[], 50);
            let [_, picture] =
                [(); 2].map(|()| with_frame(&game, [160, 120], |frame| renderer.capture(frame).unwrap().0));
            image::imageops::replace(&mut all, &picture, column as i64 * 160, row as i64 * 120);
        }
    }
    matches_reference("tests/pictures/effects", &all);
}

#[test]
fn a_shaders_fault_is_at_its_line_and_the_last_good_one_stays() {
    let fault = |text: &str| {
        backlot_render::check_shader(&Blob::new(AssetKind::Shader, text.as_bytes()))
            .err()
            .map(|error| error.line)
    };
    let broken = [
        STRIPES.replace("pixel.uv", "pixel.vu"),
        STRIPES.replace("< 0.5", "<"),
        STRIPES.replace("pixel.color,", "1,"),
        format!("{STRIPES}\n@group(0) @binding(0) var t: sampler;"),
        String::new(),
    ];
    assert_eq!(
        (
            fault(&format!("\u{feff}{}", STRIPES.replace('\n', "\r\n"))),
            broken.each_ref().map(|text| fault(text))
        ),
        (None, [5, 3, 5, 7, 1].map(Some))
    );
    for kind in KINDS {
        let mut making = still_life(kind, json!({ "s.wgsl": {} }));
        let mut renderer = renderer();
        let mut look = |text: &str| {
            with_frame(&making.file("s.wgsl", text).game(), [80, 60], |frame| {
                renderer.capture(frame).unwrap().0
            })
        };
        let [none, good, bad, other] = [&broken[0], STRIPES, &broken[1], &STRIPES.replace("4.0", "2.0")].map(&mut look);
        assert!(none != good && good == bad && bad != other, "{kind}");
    }
}

#[test]
fn a_rules_effect_goes_to_grey_and_back_and_particles_rewind() {
    let mut making = still_life(KINDS[0], json!({ "Particles": {} }));
    for (action, level) in [("use", 1), ("fire", 0)] {
        making.rule(action, json!({ "when": "pressed", "action": action, "do": [{ "do": "effect", "effect": "grey", "level": level }] }));
    }
    let (mut game, grey) = (making.game(), |game: &Game| {
        with_frame(game, [64, 36], |frame| (frame.grey * 100.0).round())
    });
    let mut snapshot = game.run(&["use"], 30).clone();
    assert_eq!(
        [
            grey(&game),
            grey(game.run(&[], 60)),
            grey(game.run(&["fire"], 15)),
            grey(game.run(&[], 60))
        ],
        [50.0, 100.0, 75.0, 0.0]
    );
    assert!(picture(snapshot.run(&[], 60).run(&["fire"], 15).run(&[], 60), [160, 90]) == picture(&game, [160, 90]));
    assert!((28..=31).contains(&with_frame(&game, [64, 36], |frame| frame.particles.len())));
}

#[test]
fn the_samples_covers_are_current() {
    for (template, scene) in [
        (Template::Village, "Square"),
        (Template::Adventure, "Meadow"),
        (Template::Puzzle, "Level 3"),
        (Template::Flytrap, "Garden"),
        (Template::Theatre, "Theatre"),
        (Template::Duel, "Lobby"),
    ] {
        let document = template.document(None, &mut editor().fork_ids()).unwrap();
        let mut game = Game::new(backlot_world::World::named(&document, Some(scene)).unwrap()).in_project(&document);
        if let Some(id) = game.world().scene().find("Balcony camera").map(|entity| entity.id) {
            game.look_through(id);
        }
        matches_reference(
            &format!("assets/covers/{}", template.name()),
            &picture(game.run(&[], 30), [320, 180]),
        );
    }
}

#[test]
fn defeat_in_the_village_turns_it_grey_and_the_last_save_brings_it_back() {
    let document = Template::Village.document(None, &mut editor().fork_ids()).unwrap();
    let mut game = Game::new(backlot_world::World::named(&document, None).unwrap()).in_project(&document);
    for input in win("village").into_inputs() {
        game.step(&input);
        if game.world().scene().properties.name == "Marsh" && game.metres("Wren")[0] > 13.2 {
            break;
        }
    }
    while !game.is_on("defeated") {
        let [wren, slime] = ["Wren", "Slime"].map(|name| glam::Vec2::from(game.metres(name)));
        game.step(
            &backlot_sim::Input::default()
                .with_axis("move_x", slime.x - wren.x)
                .with_axis("move_y", slime.y - wren.y),
        );
        assert!(game.ticks() < 7200);
    }
    let state = |game: &Game| {
        (
            with_frame(game, [64, 36], |frame| frame.grey),
            game.world().scene().properties.name.clone(),
            game.value("health"),
        )
    };
    assert_eq!(state(game.run(&[], 90)), (1.0, "Marsh".into(), json!(0)));
    assert_eq!(state(game.tap("use").run(&[], 2)), (0.0, "Square".into(), json!(3)));
}

#[test]
fn a_box_is_dragged_resized_anchored_and_seen_at_another_size() {
    let mut app = Driver::platformer();
    app.click("Add");
    app.menu("Screen UI", "Add panel or image");
    let screen = app.rect("Screen");
    let widget = |app: &Driver| app.editor().entity("Panel").get::<Widget>().unwrap().clone();
    let unit = (screen.width() - 20.0) / 320.0;
    app.drag(screen.center(), screen.center() + egui::vec2(40.0, 1.0) * unit);
    app.drag(
        screen.center() + egui::vec2(120.0, 0.0) * unit,
        screen.center() + egui::vec2(100.0, 0.0) * unit,
    );
    assert_eq!(
        (widget(&app).offset, widget(&app).size),
        (vec2(30.0, 0.0), vec2(140.0, 100.0))
    );
    app.menu("Anchor", "Bottom right");
    assert_eq!(
        (widget(&app).anchor, widget(&app).offset),
        (Anchor::BottomRight, vec2(-6.0, -6.0))
    );
    app.menu("Add to the screen", "Add button");
    assert_eq!(app.editor().entity("Button").parent, Some(app.editor().id("Panel")));
    app.menu("Screen size", "Tablet 1024×768");
    for _ in 0..4 {
        app.ctrl(Key::Z);
    }
    assert_eq!(
        (widget(&app).offset, widget(&app).size),
        (vec2(0.0, 0.0), vec2(160.0, 100.0))
    );
    app.select("Hero");
    assert!(app.has("Viewport") && !app.has("Screen"));
}

#[test]
fn a_sample_opens_on_its_level_and_is_tuned_there_after_its_title() {
    let mut app = Driver::start(None);
    app.click("Platformer");
    assert_eq!(app.editor().scene().unwrap().properties.name, "Meadow");
    app.key(Key::F5);
    app.click_at(app.rect("Game").center());
    app.0.run_steps(45);
    app.key(Key::F7);
    app.select("Hero");
    app.fill("Jump height", "80");
    app.key(Key::F8);
    app.click("Keep");
    assert_eq!(
        app.editor().entity("Hero").field("Platformer", "jump_height"),
        Some(json!(80))
    );
}

#[test]
fn a_jump_that_was_meant_for_the_game_does_not_press_a_button_that_has_just_appeared() {
    let mut making = Making::new(KINDS[0]);
    let rules = json!({ "rules": [{ "when": "clicked", "do": [{ "variable": "presses" }] }] });
    making.add(
        "Again",
        json!({ "Widget": { "shown_when": "won" }, "Button": {}, "Rules": rules }),
    );
    let mut game = making
        .rule(
            "Win",
            json!({ "when": "pressed", "action": "fire", "do": [{ "variable": "won" }] }),
        )
        .game();
    assert!(
        !game
            .run(&[], 2)
            .tap("fire")
            .run(&[], 10)
            .tap("jump")
            .run(&[], 60)
            .is_on("presses")
    );
    assert!(game.tap("jump").run(&[], 1).is_on("presses"));
}
