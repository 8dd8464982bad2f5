//! Making a game from a pack of one's own art: its scale, its sheets and its models.

use crate::drawing::pictures::capture;
use crate::support::driver::Driver;
use crate::support::making::*;
use crate::support::*;
use backlot_document::components::{Collider, Collider3d, Mesh, Poses, Sprite};
use backlot_document::{AssetKind, SceneKind};
use backlot_model::edits::components::fields;
use backlot_model::edits::create::presets;
use backlot_model::edits::dropping;
use backlot_model::viewport::space;
use backlot_model::{Pointer, Preset, builtin_commands};
use backlot_sim::Game;
use egui::Key;
use glam::{Vec2, Vec3, uvec2, vec2};
use image::{Rgba, RgbaImage};
use serde_json::json;
use std::path::Path;

/// Cells that are each of one colour.
fn save_sheet(file: &Path, [columns, rows]: [u32; 2], [width, height]: [u32; 2]) {
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    let shade = file.to_string_lossy().bytes().fold(0u8, u8::wrapping_add);
    let pixel = |x: u32, y: u32| Rgba([(x / width * 50) as u8, (y / height * 40) as u8, shade, 255]);
    RgbaImage::from_fn(columns * width, rows * height, pixel)
        .save(file)
        .unwrap();
}

fn sprite(game: &Game) -> Sprite {
    game.world()
        .scene()
        .find("Character")
        .unwrap()
        .get::<Sprite>()
        .unwrap()
        .clone()
}

fn import_into_empty_project(folder: &Path) -> Driver {
    let mut app = Driver::start(None);
    app.click("Empty project");
    app.drop_file(folder);
    assert_eq!(app.editor().steps().0, 1);
    app
}

#[test]
fn large_tiles_and_separate_frames_make_a_platformer() {
    let pack = tempfile::tempdir().unwrap();
    save_sheet(&pack.path().join("sheets/tiles.png"), [4, 3], [128, 128]);
    for pose in ["idle", "jump", "walk1", "walk2", "walk10"] {
        save_sheet(&pack.path().join(format!("people/Ann_{pose}.png")), [1, 1], [96, 128]);
    }
    let mut app = import_into_empty_project(pack.path());
    let before = app.editor().document().clone();
    app.select("Ground");
    app.click("New tile set…");
    app.key(Key::Enter);
    let settings = app.editor().document().settings();
    assert_eq!(
        (settings.metre, settings.gravity, settings.pixel_art),
        (128.0, 7200.0, false)
    );

    app.drag_in_scene(cell(2, 8) * 8.0, cell(17, 8) * 8.0);
    app.menu("Add", "Add character");
    app.click("Make the painted tiles solid");
    app.drag(
        app.rect("ann_walk2 (image)").center(),
        app.at(app.editor().position("Character")),
    );
    let character = app.editor().entity("Character");
    let poses = character.get::<Poses>().unwrap();
    assert_eq!((poses.idle, poses.jump, poses.run), (uvec2(0, 0), 1, uvec2(2, 4)));
    assert_eq!(
        (character.transform().scale, character.get::<Collider>().unwrap().size),
        (Vec2::ONE, vec2(67.0, 122.0))
    );

    // It runs and jumps by as many tiles as it would among small ones.
    let mut game = begin(app.editor());
    let id = character.id;
    let start = game.run(&[], 60).position(id).unwrap();
    assert!((start.y + 64.0 - 8.0 * 128.0).abs() < 2.0, "{start}");
    let way = (game.run(&["right", "jump"], 21).position(id).unwrap() - start) / 128.0;
    assert!(
        (way.x - 2.2).abs() < 0.2 && (way.y + 3.5).abs() < 0.1 && sprite(&game).frame == 1,
        "{way}"
    );
    for _ in 0..5 {
        app.ctrl(Key::Z);
    }
    assert!(*app.editor().document() == before);
}

#[test]
fn a_sheet_of_four_columns_walks_four_ways() {
    let pack = tempfile::tempdir().unwrap();
    for name in ["1", "2"].iter() {
        save_sheet(&pack.path().join(format!("{name}.png")), [4, 7], [16, 16]);
    }
    let mut app = import_into_empty_project(pack.path());
    app.command("Add top-down character");
    app.drag(
        app.rect("2 (image)").center(),
        app.at(app.editor().position("Character")),
    );
    let mut game = begin(app.editor());
    for (column, way) in (0..).zip(["down", "up", "left", "right"]) {
        let frames = std::collections::BTreeSet::from_iter((0..40).map(|_| sprite(game.run(&[way], 1)).frame));
        assert_eq!(Vec::from_iter(frames), [0, 4, 8, 12].map(|row| row + column), "{way}");
        assert_eq!((sprite(game.run(&[], 20)).frame, sprite(&game).flip_x), (column, false));
    }
}

#[test]
fn painted_art_is_blended_and_pixel_art_is_not() {
    let mut making = Making::new(SceneKind::Flat);
    let stripes = RgbaImage::from_fn(64, 64, |x, _| Rgba([[0, 255][x as usize % 2], 0, 0, 255]));
    let mut png = std::io::Cursor::new(Vec::new());
    stripes.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let image = backlot_document::Asset::Image(backlot_document::Image::new(png.into_inner(), Default::default()));
    making
        .document
        .apply(&mut backlot_document::Patch::put_asset(&path("stripes.png"), image));
    making.at("Stripes", [0.0; 2], json!({ "Sprite": { "image": "stripes.png" } }));
    making.at("Camera", [0.0; 2], json!({ "Camera": { "height": 64 } }));
    let red = |making: &Making| with_frame(&making.game(), [32, 32], capture).get_pixel(16, 16)[0];
    assert_eq!(red(&making), 255);
    assert!(red(making.settings(|settings| settings.pixel_art = false)).abs_diff(128) < 3);
}

#[test]
fn a_dropped_figure_becomes_a_walkers_body_and_plays_its_clips_and_a_model_a_goals_look() {
    let mut editor = crate::importing::goldsrc::post();
    editor.perform("NewScene3d");
    let orbit = space::orbit(&editor);
    space::set_orbit(&mut editor, orbit);
    let drop = |editor: &mut backlot_model::Editor, asset, name, height| {
        let at = editor.entity(name).transform3d().position + Vec3::Y * height;
        let pointer = Pointer::at(space::viewpoint(editor).project(at).unwrap());
        editor.attempt(|editor| dropping::drop_asset(editor, asset, 0, pointer));
    };
    let model = editor.document().paths(AssetKind::Model).next().unwrap().clone();
    presets::add(
        &mut editor,
        Preset::Walker(backlot_document::components::CameraMode::Orbit),
    );
    presets::add(&mut editor, Preset::Goal);
    drop(&mut editor, &model, "Player", 0.9);
    assert!(editor.entity("Body").prefab.is_some() && editor.scene().unwrap().find("Visor").is_none());
    let mut game = begin(&editor);
    let posture = |game: &Game| game.states_of(editor.id("Body"))[0][0].0;
    assert_eq!(
        [
            posture(game.run(&[], 20)),
            posture(game.run(&["up"], 20)),
            posture(game.run(&["jump"], 9))
        ],
        [0, 2, 5]
    );
    assert!(!game.is_on("won"));

    let mut editor = crate::support::spatial::room();
    presets::add(&mut editor, Preset::Goal);
    let barrel = path("models/barrel.glb");
    drop(&mut editor, &barrel, "Goal", 0.2);
    let goal = editor.entity("Goal");
    let reach = editor.entity("Goal").get::<Collider3d>().unwrap();
    assert!(goal.get::<Mesh>().unwrap().model == Some(barrel) && reach.sensor && reach.size.y > 0.5);
}

#[test]
fn a_jump_sounds_as_it_leaves_the_ground_and_not_for_a_press_in_the_air() {
    for (kind, name) in KINDS.into_iter().zip(["Platformer", "Walker"]) {
        let mut making = Making::with_hero(kind, json!({}));
        making.file("hop.wav", crate::gameplay::sounds::wav(&[(440.0, 3.0)]));
        let mut editor = backlot_model::Editor::new(
            making.document,
            Default::default(),
            editor().fork_ids(),
            builtin_commands(),
        );
        editor.select([id("Hero")]);
        fields::preview_field(&mut editor, name, "jump_sound", |_| "hop.wav".into());
        editor.commit("Sound");
        let mut game = begin(&editor);
        assert_eq!(game.run(&[], 10).sounds().len(), 0);
        assert_eq!(game.run(&["jump"], 9).run(&[], 1).tap("jump").sounds().len(), 1);
    }
}

#[test]
fn from_above_an_enemy_keeps_to_its_beat_and_faces_its_way_and_a_pickup_takes_a_dropped_sound() {
    let pack = tempfile::tempdir().unwrap();
    save_sheet(&pack.path().join("foe.png"), [4, 7], [16, 16]);
    std::fs::write(
        pack.path().join("ding.wav"),
        crate::gameplay::sounds::wav(&[(440.0, 0.1)]),
    )
    .unwrap();
    let mut app = import_into_empty_project(pack.path());
    for (command, name, asset) in [
        ("Add top-down character", "Character", "foe (image)"),
        ("Add pickup", "Pickup", "ding (sound)"),
        ("Add patrolling enemy", "Enemy", "foe (image)"),
    ] {
        app.command(command);
        app.drag(app.rect(asset).center(), app.at(app.editor().position(name)));
    }
    assert_eq!(
        app.editor().entity("Pickup").field("Pickup", "sound").unwrap(),
        "sounds/ding.wav"
    );
    let mut game = begin(app.editor());
    let start = app.editor().position("Enemy").x / 16.0;
    let mut column = |ticks| {
        game.run(&[], ticks)
            .world()
            .scene()
            .find("Enemy")
            .unwrap()
            .get::<Sprite>()
            .unwrap()
            .frame
            % 4
    };
    assert_eq!([column(60), column(120)], [3, 2]);
    assert!((game.run(&[], 600).metres("Enemy")[0] - start).abs() <= 4.0);
}

#[test]
fn a_replaced_starter_picture_is_removed_and_a_fitted_collider_follows_each_new_picture() {
    let pack = tempfile::tempdir().unwrap();
    save_sheet(&pack.path().join("small.png"), [1, 1], [10, 12]);
    save_sheet(&pack.path().join("large.png"), [1, 1], [20, 30]);
    let mut editor = editor_of(import_into_empty_project(pack.path()).editor().document().clone());
    editor.perform("AddPickup");
    let images = |editor: &backlot_model::Editor| editor.document().paths(AssetKind::Image).count();
    let show = |editor: &mut backlot_model::Editor, name: &str| {
        fields::preview_field(editor, "Sprite", "image", |_| format!("images/{name}.png").into());
        editor.commit("Change the picture");
        editor.selected().next().unwrap().get::<Collider>().unwrap().size
    };
    assert_eq!(images(&editor), 3);
    assert_eq!((show(&mut editor, "small"), images(&editor)), (vec2(10.0, 12.0), 2));
    editor.perform("Undo");
    assert_eq!(images(&editor), 3);
    editor.perform("Redo");
    assert_eq!(show(&mut editor, "large"), vec2(20.0, 30.0));

    fields::preview_field(&mut editor, "Collider", "size", |_| json!([5, 5]));
    editor.commit("Resize");
    assert_eq!(show(&mut editor, "small"), vec2(5.0, 5.0));
}
