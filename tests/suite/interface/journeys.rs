//! What a designer does, from the start screen on, through the real interface.

use crate::support::driver::Driver;
use crate::support::*;
use backlot_document::components::{Collider, Platformer, Sprite};
use backlot_document::{Store, check};
use backlot_model::Tool;
use backlot_model::tools::tiles::canvas;
use backlot_sim::Variable;
use egui::{Key, PointerButton};
use glam::{ivec2, uvec2, vec2};

fn last_step(app: &Driver) -> &str {
    app.editor().step_label(app.editor().steps().0 - 1).unwrap()
}

#[test]
fn import_a_map_paint_place_undo_save_and_reopen() {
    let folder = tempfile::tempdir().unwrap();
    let map =
        crate::importing::tiled::write_map(folder.path(), "Première carte.tmx", crate::importing::tiled::csv_map());
    let mut app = Driver::start(None);
    app.click("Import a map or a model");
    app.answer(&map);
    app.select("Ground");
    assert_eq!(app.editor().tool(), Tool::BRUSH);

    app.drag(
        app.sheet_tile("Tile palette", 4, 2),
        app.sheet_tile("Tile palette", 5, 2),
    );
    app.drag_in_scene(cell(1, -1), cell(1, -1));
    let painted = |app: &Driver| [0, 1].map(|x| app.editor().entity("Ground").tiles.get(ivec2(x, -1)).tile());
    assert_eq!(painted(&app), [tile(4, 2), tile(5, 2)]);

    app.drop_file(&sample_folder().join("images/hero.png"));
    app.click("Slice into frames…");
    app.click("Slice");
    app.drag(app.rect("Frame 2").center(), app.at(cell(2, 2)));
    assert_eq!(app.editor().entity("Hero").get::<Sprite>().unwrap().frame, 2);
    app.drag_in_scene(cell(2, 2), cell(0, 1));
    assert_eq!(app.editor().position("Hero"), cell(0, 1));

    app.ctrl(Key::Z);
    assert_eq!(app.editor().position("Hero"), cell(2, 2));
    app.ctrl(Key::Y);
    assert_eq!(
        (app.editor().position("Hero"), last_step(&app)),
        (cell(0, 1), "Move Hero")
    );

    let project = folder.path().join("Mon jeu");
    app.ctrl(Key::S);
    app.answer(&project);
    let saved = app.editor().document().clone();
    app.menu("File", "Close project");
    app.click("Mon jeu");
    assert_eq!(*app.editor().document(), saved);
    assert_eq!(painted(&app), [tile(4, 2), tile(5, 2)]);
}

#[test]
fn build_a_level_play_it_export_it_and_play_the_export() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = Driver::platformer();
    app.ctrl(Key::N);
    app.select("Ground");
    app.click_at(app.sheet_tile("Tile palette", 1, 0));
    app.click("Rectangle");
    app.drag_in_scene(cell(2, 9), cell(17, 9));
    for (item, name, x) in [
        ("Add character", "Character", 3),
        ("Add pickup", "Pickup", 6),
        ("Add goal", "Goal", 12),
    ] {
        app.menu("Add", item);
        app.drag_in_scene(app.editor().position(name), cell(x, 8));
    }
    app.menu("Project", "Start the game in this scene");
    let built = app.editor().document().to_files();

    app.key(Key::F5);
    let variable = |app: &Driver, name: &str| app.editor().playing().unwrap().runner.game().variables()[name].clone();
    assert_eq!(variable(&app, "won"), Variable::Flag(false));
    app.hold(Key::ArrowRight, 100);
    assert_eq!(
        [variable(&app, "coins"), variable(&app, "won")],
        [Variable::Count(1), Variable::Flag(true)]
    );
    let runner = &app.editor().playing().unwrap().runner;
    let hash = format!("{:016x}", runner.game().hash());
    std::fs::write(folder.path().join("run.json"), runner.recording().to_json()).unwrap();
    app.key(Key::F8);
    assert!(app.editor().playing().is_none() && app.editor().document().to_files() == built);

    app.click("Export…");
    app.click("Export to…");
    app.answer(&folder.path().join("out"));
    assert!(app.has("Run the game"));
    let game = folder
        .path()
        .join(format!("out/fox-meadow{}", std::env::consts::EXE_SUFFIX));
    let played = run(&game, folder.path(), &["--headless", "--input", "run.json"]).json;
    assert_eq!(
        (played["hash"].as_str(), &played["variables"]["won"]),
        (Some(&*hash), &true.into())
    );
}

#[test]
fn make_a_tile_set_and_mark_tiles_solid() {
    let mut app = Driver::start(None);
    app.click("Empty project");
    app.drop_file(&sample_folder().join("images/tiles.png"));
    app.select("Ground");
    app.click("New tile set…");
    app.click("Make tile set");
    app.click("Mark solid tiles");
    app.drag(
        app.sheet_tile("Tile palette", 2, 1),
        app.sheet_tile("Tile palette", 1, 0),
    );
    app.click_at(app.sheet_tile("Tile palette", 1, 1));
    let solid = |app: &Driver| {
        app.editor()
            .document()
            .tile_set(app.editor().brush().set().unwrap())
            .unwrap()
            .tiles
            .keys()
            .copied()
            .collect::<Vec<_>>()
    };
    assert_eq!(solid(&app), [tile(1, 0), tile(2, 0), tile(2, 1)]);
    app.ctrl(Key::Z);
    assert_eq!(solid(&app).len(), 4);
    app.ctrl(Key::Z);
    assert_eq!(solid(&app), []);
}

#[test]
fn the_inspector_edits_many_entities_in_one_step() {
    let mut app = Driver::platformer();
    app.drag_in_scene(cell(3, 10), cell(9, 12));
    assert_eq!(app.editor().selection().len(), 4);
    app.fill("Position Y", "16*3,5");
    let positions = |app: &Driver| {
        app.editor()
            .selected()
            .map(|entity| entity.transform().position)
            .collect::<Vec<_>>()
    };
    assert!(positions(&app).iter().all(|at| at.y == 56.0) && positions(&app)[0].x != positions(&app)[1].x);
    assert_eq!(
        (app.editor().steps().0, last_step(&app)),
        (1, "Change position of 4 entities")
    );

    let before = positions(&app);
    let field = app.rect("Position X").center();
    app.grab(field, field + egui::vec2(40.0, 0.0));
    assert!(
        positions(&app)
            .iter()
            .zip(&before)
            .all(|(now, was)| now.x > was.x + 20.0)
    );
    app.key(Key::Escape);
    app.button(field, PointerButton::Primary, false);
    assert_eq!((positions(&app), app.editor().steps().0), (before, 1));
}

#[test]
fn adding_a_component_brings_what_it_needs() {
    let mut app = Driver::platformer();
    app.drag(app.rect("flag (image)").center(), app.at(cell(8, 6)));
    app.add_component("Platformer");
    let flag = app.editor().entity("Flag");
    assert!(flag.has::<Platformer>());
    assert_eq!(flag.get::<Collider>().unwrap().size, vec2(16.0, 32.0));
}

#[test]
fn the_outliner_reparents_renames_hides_and_filters() {
    let mut app = Driver::platformer();
    let place = app.editor().position("Goal");
    app.drag(app.row("Goal").center(), app.row("Hero").center());
    assert_eq!(
        (app.editor().entity("Goal").parent, app.editor().position("Goal")),
        (Some(app.editor().id("Hero")), place)
    );
    app.key(Key::F2);
    app.enter("Ziel <1> \"ö\"");
    app.click("Hide Ziel <1> \"ö\"");
    assert!(app.editor().entity("Ziel <1> \"ö\"").hidden);
    app.fill("Filter", "coin 2");
    assert!(app.has("Coin 21") && !app.has("Coin 3"));

    app.click("History");
    app.click("Opened");
    assert!(app.editor().is_saved() && app.editor().entity("Goal").parent.is_none());
}

#[test]
fn the_palette_and_rebound_shortcuts_run_actions() {
    let mut app = Driver::platformer();
    app.click("Search commands");
    app.enter("keyboard");
    app.fill("Search shortcuts", "tile layer");
    app.click("Shortcut for Add tile layer");
    app.ctrl(Key::K);
    app.click("Done");
    app.ctrl(Key::K);
    assert_eq!(app.editor().names(), ["Tile layer"]);
}

#[test]
fn closing_with_unsaved_work_asks_and_a_failed_save_keeps_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in the way"), "").unwrap();
    let mut app = Driver::start(None);
    app.click("Platformer");
    app.menu("Add", "Add empty entity");
    app.menu("File", "Close project");
    app.click("Save");
    app.answer(&folder.path().join("in the way/game"));
    assert!(app.says("in the way") && !app.editor().is_saved());
    app.click("Cancel");
    app.menu("File", "Close project");
    app.click("Save");
    app.answer(&folder.path().join("game"));
    assert!(app.0.state().editor().is_none());
    assert!(
        Store::open(&folder.path().join("game"))
            .unwrap()
            .1
            .scenes()
            .any(|(_, scene)| scene.find("Empty").is_some())
    );
}

#[test]
fn a_bad_import_changes_nothing_and_a_missing_image_is_a_problem_to_click() {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path().join("game");
    Store::create(&project, &sample()).unwrap();
    std::fs::remove_file(project.join("images/flag.png")).unwrap();
    std::fs::write(
        folder.path().join("cut.tmx"),
        &crate::importing::tiled::csv_map()[..200],
    )
    .unwrap();
    let mut app = Driver::start(Some(&project));
    app.drop_file(&folder.path().join("cut.tmx"));
    assert!(app.says("cut.tmx") && app.says("cut off") && app.editor().steps() == (0, 0));
    app.click("OK");
    app.click("Problems (1)");
    app.click(&check(app.editor().document())[0].to_string());
    assert_eq!(app.editor().names(), ["Goal"]);
}

#[test]
fn every_component_has_its_rows_in_the_inspector() {
    let mut app = Driver::platformer();
    for descriptor in sample()
        .registry()
        .descriptors()
        .iter()
        .filter(|known| known.suits(Default::default()))
        .skip(1)
    {
        app.menu("Add", "Add empty entity");
        app.add_component(&descriptor.label);
        // A blend shows only with a clip that has some, a 2D navmesh has only a radius, and only a platformer jumps.
        let is_idle = |field: &str| {
            field == "expressions"
                || (descriptor.name == "Animator" && field == "blend")
                || (descriptor.name == "Navigation" && field != "radius")
                || (descriptor.name == "Poses" && ["jump", "fall"].contains(&field))
        };
        for field in descriptor
            .form
            .fields
            .iter()
            .filter(|field| field.scene.is_none_or(|kind| kind == Default::default()))
            .filter(|field| field.applies(&descriptor.default.to_value()) && !is_idle(&field.name))
        {
            let has_cards = match field.kind.item() {
                backlot_document::FieldKind::Record(card) => app.has(&format!("Add a {}", card.title.to_lowercase())),
                _ => false,
            };
            assert!(
                app.has(&field.label)
                    || (field.name == "rules" && app.has("Open the Rules panel"))
                    || app.has(&format!("Add to {}", field.label))
                    || has_cards
                    || app.has(&format!(
                        "{} {}",
                        field.label,
                        field.parts.first().map_or("X", String::as_str)
                    )),
                "{}.{}",
                descriptor.name,
                field.name
            );
        }
    }
}

#[test]
fn an_idle_editor_asks_for_no_frames() {
    let mut app = Driver::platformer();
    app.select("Ground");
    app.click("Filter");
    app.0.hover_at(app.at(cell(5, 5)));
    app.0.run_steps(200);
    assert!(!app.0.ctx.has_requested_repaint(), "{:?}", app.0.ctx.repaint_causes());
    assert_eq!(canvas::cell_under_pointer(app.editor()), Some(uvec2(5, 5).as_ivec2()));
}

#[test]
fn an_empty_project_gets_a_coin_counter_a_hazard_and_a_win_screen_without_code() {
    use crate::support::making::Playing;
    let mut app = Driver::start(None);
    app.click("Empty project");
    app.select("Ground");
    app.click("Use the starter tiles");
    app.click_at(app.sheet_tile("Tile palette", 1, 0));
    app.click("Rectangle");
    app.drag_in_scene(cell(1, 9), cell(18, 9));
    let things = [
        ("Add character", "Character", 3),
        ("Add pickup", "Pickup", 5),
        ("Add goal", "Goal", 14),
        ("Add hazard", "Hazard", 8),
    ];
    for (item, name, x) in things {
        app.command(item);
        app.drag_in_scene(app.editor().position(name), cell(x, 8));
    }
    app.command("Add counter");
    assert_eq!(check(app.editor().document()), []);
    app.key(Key::F5);
    let game = |app: &Driver| app.editor().playing().unwrap().runner.game().clone();
    app.hold(Key::ArrowRight, 10);
    assert_eq!(game(&app).words(), ["Coins: 0"]);
    app.hold(Key::ArrowRight, 240);
    assert_eq!(game(&app).value("health"), 2);
    assert!(
        ["Coins: 1", "You win!"]
            .iter()
            .all(|text| game(&app).words().iter().any(|word| word == text)),
        "{:?}",
        game(&app).words()
    );
}

#[test]
fn a_character_can_be_hurt_whether_it_comes_before_or_after_a_hazard_or_a_health_bar() {
    for (start, character, name) in [
        ("Empty project", "Add character", "Character"),
        ("Empty 3D project", "Add third-person character", "Player"),
    ] {
        let mut app = Driver::start(None);
        app.click(start);
        let can_be_hurt = |app: &Driver| {
            app.editor()
                .scene()
                .unwrap()
                .entities()
                .any(|entity| entity.name == name && entity.component("Health").is_some())
        };
        for other in ["Add hazard", "Add health bar"] {
            for order in [[character, other], [other, character]] {
                app.command(order[0]);
                assert!(!can_be_hurt(&app));
                app.command(order[1]);
                assert!(can_be_hurt(&app), "{order:?}");
                app.command("Undo");
                app.command("Undo");
            }
        }
    }
}
