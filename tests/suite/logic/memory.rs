//! Entities that stay as they were left, and those that travel from scene to scene.

use crate::support::making::*;
use crate::support::tile_maps::*;
use crate::support::*;
use backlot_document::components::{Camera, Sprite};
use backlot_document::{Document, Entity, IdSource, Instance, Patch, SceneKind};
use backlot_model::edits::assets::library;
use backlot_model::edits::components::fields;
use backlot_model::{Editor, ViewState, builtin_commands};
use backlot_sim::{Game, Saves};
use backlot_world::World;
use serde_json::{Value, json};
use std::sync::Arc;

/// Crouch goes to a scene, Jump saves, Fire loads, and Fly begins a new game.
fn with_a_door_to(making: &mut Making, scene: &str, arrive_at: &str) {
    let go = json!({ "do": "change_scene", "scene": format!("scenes/{scene}.scene.json"), "effect": "none", "arrive_at": arrive_at });
    let all = json!([
        on("crouch", json!([go])),
        on("jump", json!([{ "do": "save" }])),
        on("fire", json!([{ "do": "load" }])),
        on("fly", json!([{ "do": "new_game", "effect": "none" }])),
    ]);
    making.add(&format!("Door to {scene}"), rules(all));
}

fn with_a_second_room(making: &mut Making) {
    with_a_door_to(making, "b", "");
    making.scene("b");
    with_a_door_to(making, "a", "");
}

fn go_on(game: &mut Game) -> &mut Game {
    game.tap("crouch").run(&[], 2)
}

fn there_and_back(game: &mut Game) -> &mut Game {
    go_on(go_on(game))
}

fn on_use(making: &mut Making, lines: &str) {
    let code = format!("fn on_pressed(action) {{ if action == \"use\" {{ {lines} }} }}");
    making.file("use.rhai", code).add("Director", json!({ "use.rhai": {} }));
}

fn marked(mut components: Value) -> Value {
    components["StayAsLeft"] = json!({});
    components
}

fn updating(making: &Making) -> Editor {
    Editor::new(
        making.document.clone(),
        ViewState::default(),
        IdSource::seeded(9),
        builtin_commands(),
    )
}

fn loaded(document: &Document, saves: Saves) -> Game {
    let document = unpacked(&packed(document));
    let game = Game::new(World::named(&document, None).unwrap()).in_project(&document);
    game.with_saves(saves).tap("fire").clone()
}

fn entity<'a>(game: &'a Game, name: &str) -> &'a Entity {
    game.world()
        .scene()
        .find(name)
        .unwrap_or_else(|| panic!("there is no {name}"))
}

fn place_instance(making: &mut Making, scene: &str, name: &str, prefab: &str) {
    let mut instance = Entity::new(id(&format!("{scene} {name}")), name);
    instance.prefab = Some(Arc::new(Instance {
        source: path(&format!("scenes/{prefab}.scene.json")),
        overrides: Vec::new(),
    }));
    making
        .document
        .apply(&mut Patch::put(&path(&format!("scenes/{scene}.scene.json")), instance));
}

#[test]
fn what_is_marked_is_as_it_was_left_and_all_else_begins_afresh_until_a_new_game() {
    for kind in KINDS {
        let mut making = Making::new(kind);
        let once = json!({ "when": "start", "once": true, "do": [{ "do": "add_to_variable", "variable": "gold" }] });
        making
            .at("Chest", [1.0, 0.0], marked(rules(json!([once]))))
            .add("Chest/Lid", json!({}));
        making
            .at("Bush", [2.0, 0.0], marked(json!({})))
            .at("Weed", [3.0, 0.0], json!({}));
        making.at("Boss", [4.0, 0.0], marked(json!({ "Health": { "full": 9 } })));
        making.solid("Floor", [0.0, -1.0], [60.0, 1.0], false, json!({}));
        making.solid("Barrel", [9.0, 3.0], [1.0, 1.0], false, marked(json!({ "Body": {} })));
        let lines = r#"
            let chest = find("Chest");
            set("before", [if get("used") > 0 && find("Lid").hidden { chest.opened } else { 0 }, find("Boss").health_left]);
            set("used", 1);
            chest.opened = 5;
            chest.move(find("Boss").position - chest.position);
            let lid = find("Lid");
            lid.hidden = true;
            for name in ["Bush", "Weed"] { if find(name) != () { find(name).destroy(); } }
            find("Boss").hurt(2);"#;
        on_use(&mut making, lines);
        with_a_second_room(&mut making);
        let mut game = making.game();
        there_and_back(there_and_back(game.run(&[], 90).tap("use")));
        assert_eq!([game.count("Bush"), game.count("Weed")], [0, 1], "{kind:?}");
        assert_eq!((game.metres("Chest"), game.value("gold")), ([4.0, 0.0], json!(1)));
        assert!(game.metres("Barrel")[1].abs() < 0.1, "{kind:?}");
        assert_eq!(game.tap("use").value("before"), json!([5, 7]));

        go_on(&mut game).tap("fly").run(&[], 2);
        assert_eq!((game.count("Bush"), game.metres("Chest")), (1, [1.0, 0.0]));
        assert!(!entity(&game, "Lid").hidden);
    }
}

#[test]
fn marked_prefabs_stay_whether_they_were_placed_or_spawned_and_later_spawns_leave_them_alone() {
    let mut making = Making::new(SceneKind::Flat);
    making
        .prefab("Seed", marked(json!({ "Sprite": {} })))
        .prefab("Spark", json!({}));
    place_instance(&mut making, "a", "Placed", "Seed");
    let lines = r#"
        if find("Placed") != () { find("Placed").destroy(); }
        let seed = spawn_at("Seed", vec(16 * all_with("StayAsLeft").len(), 0));
        seed.Sprite.flip_x = true;
        spawn_at("Spark", vec(0, 0));"#;
    on_use(&mut making, lines);
    with_a_second_room(&mut making);
    let mut game = making.game();
    there_and_back(game.tap("use"));
    assert_eq!(["Placed", "Seed", "Spark"].map(|name| game.count(name)), [0, 1, 0]);
    assert!(entity(&game, "Seed").get::<Sprite>().unwrap().flip_x && game.metres("Seed") == [1.0, 0.0]);
    assert_eq!(there_and_back(game.tap("use").tap("use")).count("Seed"), 3);
}

#[test]
fn a_marked_layer_keeps_its_cells_and_a_marked_grid_mover_its_cell() {
    let mut making = with_tile_sets();
    making
        .layer("Map", drawn(&["ggg#"]), marked(json!({})))
        .layer("Other", drawn(&["g"]), json!({}));
    making.in_cell("Box", [0, 0], marked(json!({ "GridMover": {} })));
    on_use(
        &mut making,
        r#"for map in all_with("TileLayer") { map.set_tile(vec(0, 0), "floor"); } find("Box").walk_to(vec(2, 0));"#,
    );
    with_a_second_room(&mut making);
    let mut game = making.game();
    there_and_back(game.tap("use").run(&[], 30));
    assert_eq!(
        [shown(&game, "Map", [4, 1]), shown(&game, "Other", [1, 1])],
        [[".gg#"], ["g"]]
    );
    assert_eq!(cell_of(&game, "Box"), [2, 0]);
}

#[test]
fn a_marked_entitys_once_rule_stays_spent_and_its_wait_goes_on() {
    let mut making = Making::new(SceneKind::Flat);
    let gives = |variable: &str| json!({ "do": "add_to_variable", "variable": variable });
    let opens = json!({ "when": "pressed", "action": "use", "once": true, "do": [gives("gold"), { "do": "wait" }, gives("later")] });
    making.add("Chest", marked(rules(json!([opens]))));
    with_a_second_room(&mut making);
    let mut game = making.game();
    there_and_back(game.run(&[], 100).tap("use")).tap("use").run(&[], 40);
    assert_eq!(["gold", "later"].map(|name| game.value(name)), [1, 0]);
    assert_eq!(game.run(&[], 30).value("later"), 1);
}

#[test]
fn a_scene_that_was_left_is_saved_and_outlives_renames_and_an_update() {
    let mut making = with_tile_sets();
    making.prefab("Seed", marked(json!({})));
    making.layer("Map", drawn(&["ggg"]), marked(json!({})));
    making.at(
        "Chest",
        [0.0; 2],
        marked(json!({ "Sprite": { "image": "images/coin.png" } })),
    );
    let lines = r#"
        let chest = find("Chest");
        chest.Sprite.flip_x = true;
        find("Map").set_tile(vec(1, 0), "wall");
        spawn_at("Seed", vec(0, 0));"#;
    on_use(&mut making, lines);
    with_a_second_room(&mut making);
    let saves = go_on(making.game().tap("use")).tap("jump").saves().clone();

    making.repaint(id("Map"), |tiles| *tiles = drawn(&["...."]));
    let mut editor = updating(&making);
    editor.select([editor.id("Chest")]);
    fields::preview_field(&mut editor, "Sprite", "flip_y", |_| true.into());
    editor.commit("Flip");
    for (old, new) in [("scenes/a.scene.json", "Village"), ("scenes/Seed.scene.json", "Acorn")] {
        library::rename_asset(&mut editor, &path(old), new);
    }
    library::rename_asset(&mut editor, &play_tiles(), "Dungeon");
    let mut game = loaded(editor.document(), saves);
    assert_eq!(game.count("Chest"), 0);
    let sprite = entity(go_on(&mut game), "Chest").get::<Sprite>().unwrap();
    assert!(sprite.flip_x && sprite.flip_y);
    assert_eq!(
        (shown(&game, "Map", [4, 1]), game.count("Acorn")),
        (vec![".#..".to_owned()], 1)
    );
}

#[test]
fn a_traveller_keeps_its_state_and_what_it_carries_and_is_not_doubled_at_home() {
    for kind in KINDS {
        let mut making = Making::with_hero(
            kind,
            json!({ "Traveller": {}, "Health": { "full": 9 }, "tell.rhai": {} }),
        );
        making.file(
            "tell.rhai",
            "let _coins = 0;\nfn on_tick() { set(\"hero\", [this.health_left, this._coins]); }",
        );
        making.at("Torch", [5.0, 0.0], json!({}));
        on_use(
            &mut making,
            r#"let hero = find("Hero"); let torch = find("Torch"); hero.hurt(2); hero._coins = 4; torch.parent = hero;"#,
        );
        with_a_door_to(&mut making, "b", "Gate");
        making
            .scene("b")
            .solid("Ground", [0.0, -1.0], [60.0, 1.0], false, json!({}));
        making.at("Gate", [-7.0, 0.02], json!({}));
        with_a_door_to(&mut making, "a", "");

        let mut game = making.game();
        go_on(game.run(&[], 2).tap("use"));
        assert!((game.metres("Hero")[0] + 7.0).abs() < 0.01 && (game.metres("Torch")[0] + 2.0).abs() < 0.01);
        assert_eq!(game.value("hero"), json!([7, 4]), "{kind:?}");
        go_on(&mut game);
        assert_eq!([game.count("Hero"), game.count("Torch")], [1, 1]);
        assert!(game.metres("Hero")[0].abs() < 0.01 && entity(&game, "Torch").parent == Some(id("Hero")));
        assert_eq!(game.value("hero"), json!([7, 4]));
        assert_eq!(go_on(&mut game).tap("fly").run(&[], 2).value("hero"), json!([9, 0]));
    }
}

#[test]
fn a_traveller_takes_the_place_of_its_copy_in_the_next_scene_whose_camera_then_follows_it() {
    let mut making = Making::new(SceneKind::Flat);
    let mut hero = top_down_hero();
    hero["Traveller"] = json!({});
    hero["Sprite"] = json!({});
    making.prefab("Player", hero);
    place_instance(&mut making, "a", "Hero", "Player");
    making.at("Cat", [9.0, 9.0], json!({ "Traveller": { "travels": false } }));
    making.at("Dog", [9.0, 9.0], json!({ "Traveller": {} }));
    on_use(&mut making, "let hero = find(\"Hero\"); hero.Sprite.frame = 3;");
    with_a_second_room(&mut making);
    place_instance(&mut making, "b", "Hero", "Player");
    making.add("View", json!({ "Camera": { "follow": id("b Hero") } }));
    let mut game = making.game();
    go_on(game.tap("use").run(&["right"], 30).run(&[], 2));
    assert_eq!(["Hero", "Cat", "Dog"].map(|name| game.count(name)), [1, 0, 1]);
    assert_eq!([game.metres("Hero"), game.metres("Dog")], [[0.0; 2]; 2]);
    assert_eq!(entity(&game, "Hero").get::<Sprite>().unwrap().frame, 3);
    assert_eq!(
        entity(&game, "View").get::<Camera>().unwrap().follow,
        Some(entity(&game, "Hero").id)
    );
}

#[test]
fn a_traveller_that_is_saved_away_from_home_takes_on_an_update_of_its_home() {
    let mut making = Making::new(SceneKind::Flat);
    making
        .at("Dog", [0.0; 2], json!({ "Traveller": {}, "Sprite": {} }))
        .add("Dog/Collar", json!({}));
    on_use(
        &mut making,
        "let dog = find(\"Dog\"); dog.Sprite.flip_x = true; find(\"Collar\").destroy();",
    );
    with_a_second_room(&mut making);
    let saves = go_on(making.game().tap("use")).tap("jump").saves().clone();

    let mut editor = updating(&making);
    editor.select([editor.id("Dog")]);
    fields::preview_field(&mut editor, "Sprite", "flip_y", |_| true.into());
    editor.commit("Flip");
    library::rename_asset(&mut editor, &path("scenes/a.scene.json"), "Kennel");
    let mut game = loaded(editor.document(), saves);
    let sprite = entity(&game, "Dog").get::<Sprite>().unwrap();
    assert!(sprite.flip_x && sprite.flip_y && game.world().path().as_str() == "scenes/b.scene.json");
    assert_eq!(["Dog", "Collar"].map(|name| go_on(&mut game).count(name)), [1, 0]);
}

#[test]
fn one_with_both_marks_stays_where_it_is_left_behind_and_is_gone_from_home() {
    let mut making = Making::new(SceneKind::Flat);
    let stay = json!({ "do": "set_field", "field": { "component": "Traveller", "field": "travels", "value": false } });
    let mut dog = marked(rules(json!([on("use", json!([stay]))])));
    dog["Traveller"] = json!({});
    making.at("Dog", [0.0; 2], dog);
    with_a_second_room(&mut making);
    let mut game = making.game();
    assert_eq!(go_on(go_on(&mut game).tap("use")).count("Dog"), 0);
    let mut game = loaded(&making.document, game.tap("jump").saves().clone());
    assert_eq!([go_on(&mut game).count("Dog"), go_on(&mut game).count("Dog")], [1, 0]);
}

#[test]
fn a_travelling_hero_who_dies_begins_the_scene_again_where_it_came_in_with_all_its_health() {
    let mut making = Making::new(SceneKind::Flat);
    let mut hero = top_down_hero();
    hero["Traveller"] = json!({});
    hero["Health"] = json!({ "at_zero": "restart_scene" });
    hero["Rules"] = json!({ "rules": [on("use", json!([{ "do": "hurt", "amount": 9 }])), { "when": "died", "do": [{ "variable": "deaths" }] }] });
    making.at("Hero", [0.0; 2], hero);
    with_a_door_to(&mut making, "b", "Gate");
    making.scene("b").at("Gate", [5.0, 0.0], json!({}));
    let mut game = making.game();
    go_on(&mut game).run(&["right"], 30).tap("use").run(&[], 200);
    assert_eq!((game.metres("Hero"), game.value("deaths")), ([5.0, 0.0], json!(1)));
}
