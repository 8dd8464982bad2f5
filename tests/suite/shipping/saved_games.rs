//! A saved game outlives an update of its game.

use crate::support::making::*;
use crate::support::*;
use backlot_document::components::{Mind, Sprite};
use backlot_document::{
    CustomComponent, CustomField, CustomKind, Document, IdSource, Machine, SceneKind, State, Store,
};
use backlot_model::edits::animation::{clips, machines};
use backlot_model::edits::assets::library;
use backlot_model::edits::components::{fields, minds};
use backlot_model::edits::entities::tree;
use backlot_model::edits::project::custom;
use backlot_model::{Editor, ViewState, builtin_commands};
use backlot_sim::{Game, Saves};
use backlot_world::World;
use serde_json::{Value, json};

fn on(action: &str, then: Value) -> Value {
    json!({ "when": "pressed", "action": action, "do": [then] })
}

/// Jump saves, and Fire loads.
fn with_a_menu() -> Making {
    with_a_menu_in(SceneKind::Flat)
}

fn with_a_menu_in(kind: SceneKind) -> Making {
    let mut making = Making::new(kind);
    making.add(
        "Menu",
        json!({ "Rules": { "rules": [on("jump", json!({ "do": "save" })), on("fire", json!({ "do": "load" }))] } }),
    );
    making
}

fn saved_after_use(making: &Making) -> Saves {
    making
        .game()
        .run(&[], 2)
        .tap("use")
        .run(&[], 2)
        .tap("jump")
        .saves()
        .clone()
}

fn updating(making: &Making) -> Editor {
    Editor::new(
        making.document.clone(),
        ViewState::default(),
        IdSource::seeded(9),
        builtin_commands(),
    )
}

/// In the game as it is exported.
fn loaded(document: &Document, saves: Saves) -> Game {
    let game = unpacked(&packed(document));
    let mut game = Game::new(World::named(&game, None).unwrap())
        .in_project(&game)
        .with_saves(saves);
    game.run(&[], 1).tap("fire");
    game
}

fn once_for(variable: &str) -> Value {
    json!({ "when": "pressed", "action": "use", "once": true, "do": [{ "do": "add_to_variable", "variable": variable }] })
}

fn insert_a_rule_first(editor: &mut Editor, entity: &str, rule: &Value) {
    editor.select([editor.id(entity)]);
    fields::preview_field(editor, "Rules", "rules", |old| {
        [rule].into_iter().chain(old.as_array().unwrap()).cloned().collect()
    });
    editor.commit("Rule");
}

#[test]
fn a_once_rule_stays_spent_when_it_is_changed_and_another_is_put_before_it() {
    let mut making = with_a_menu();
    making.rule("Chest", once_for("gold"));
    let mut editor = updating(&making);
    insert_a_rule_first(&mut editor, "Chest", &once_for("keys"));
    fields::preview_field(&mut editor, "Rules", "rules", |old| {
        let mut rules = old.clone();
        rules[1]["do"][0]["amount"] = 50.into();
        rules
    });
    editor.commit("Amount");
    let mut game = loaded(editor.document(), saved_after_use(&making));
    assert_eq!(["gold", "keys"].map(|name| game.tap("use").value(name)), [1, 1]);
}

#[test]
fn so_does_one_that_a_saved_game_of_format_1_knows_by_its_index() {
    let mut making = with_a_menu();
    making.rule("Chest", once_for("gold"));
    making.document = Document::from_files(&crate::support::repository::in_format_1(&making.document)).unwrap();
    let mut editor = updating(&making);
    insert_a_rule_first(&mut editor, "Chest", &once_for("keys"));
    let changed = |name: &str| json!({ "id": id(name), "name": name, "parent": null, "order": "i", "hidden": true, "components": {} });
    let slot = json!({
        "format": 1, "scene": "scenes/a.scene.json", "variables": { "gold": 1 }, "entities": [changed("Chest"), changed("Deleted")],
        "rules": { "fired": { id("Chest").to_string(): [3] } },
    });
    let mut saves = Saves::default();
    saves.slots.insert("1".into(), slot.to_string().into());
    library::rename_asset(&mut editor, &path("scenes/a.scene.json"), "Village");
    let mut game = loaded(editor.document(), saves);
    assert_eq!(["gold", "keys"].map(|name| game.tap("use").value(name)), [1, 1]);
    assert!(game.world().scene().find("Chest").unwrap().hidden && game.count("Deleted") == 0);
}

#[test]
fn what_the_game_has_not_changed_comes_from_the_update_and_what_that_deleted_stays_gone() {
    let mut making = with_a_menu();
    let code = r##"fn on_pressed(action) {
        if action != "use" { return; }
        this.Sprite.tint = "#ff0000";
        find("Villager").move(vec(30, 0));
        let slime = spawn_at("Slime", vec(5, 6));
        slime.Sprite.flip_x = true;
        spawn_at("Bat", vec(0, 0));
    }"##;
    making
        .prefab("Slime", json!({ "Sprite": { "image": "images/coin.png" } }))
        .prefab("Bat", json!({}));
    making
        .file("scripts/use.rhai", code)
        .at("Villager", [0.0; 2], json!({}));
    making.add(
        "Hero",
        json!({ "Sprite": { "image": "images/hero.png" }, "scripts/use.rhai": {} }),
    );
    let mut editor = updating(&making);
    editor.select([id("Villager")]);
    editor.perform("Delete");
    editor.submit(library::delete_asset(&editor, &path("scenes/Bat.scene.json")));
    for (scene, name) in [("a", "Hero"), ("Slime", "Slime")] {
        editor.open_scene(&path(&format!("scenes/{scene}.scene.json")));
        editor.select([id(name)]);
        fields::preview_field(&mut editor, "Sprite", "depth", |_| 4.into());
        editor.commit("Depth");
    }
    let game = loaded(editor.document(), saved_after_use(&making));
    let [hero, slime] = ["Hero", "Slime"].map(|name| game.world().scene().find(name).unwrap().get::<Sprite>().unwrap());
    assert_eq!(
        (json!(hero.tint), hero.depth, slime.flip_x, slime.depth),
        (json!("#ff0000"), 4, true, 4)
    );
    assert_eq!(
        (game.metres("Slime"), game.count("Villager"), game.count("Bat")),
        ([5.0 / 16.0, -6.0 / 16.0], 0, 0)
    );
}

#[test]
fn a_saved_game_follows_renamed_images_scenes_scripts_components_and_fields() {
    let mut making = with_a_menu();
    let fields = vec![CustomField::new("hp", CustomKind::WholeNumber)];
    making.settings(|settings| {
        settings.components.push(CustomComponent {
            name: "Stats".into(),
            fields,
        })
    });
    let code = r#"let level = 1;
fn on_pressed(action) {
    if action == "use" { this.Sprite.image = "flag"; this.Stats.hp = 7; this.level = 3; spawn_at("Slime", vec(0, 0)); }
}
fn on_tick() { set("seen", `${this.Sprite.image} ${this.Stats.hp} ${this.level}`); }"#;
    making.prefab("Slime", json!({})).file("scripts/hero.rhai", code);
    making.add(
        "Hero",
        json!({ "Sprite": { "image": "images/hero.png" }, "Stats": {}, "scripts/hero.rhai": {} }),
    );
    let mut editor = updating(&making);
    // The two images change places, so each old name is in use again.
    for (old, new) in [("flag", "spare"), ("coin", "flag"), ("spare", "coin")] {
        library::rename_asset(&mut editor, &path(&format!("images/{old}.png")), new);
    }
    for (old, new) in [
        ("scenes/a.scene.json", "Village"),
        ("scenes/Slime.scene.json", "Blob"),
        ("scripts/hero.rhai", "knight"),
    ] {
        library::rename_asset(&mut editor, &path(old), new);
    }
    custom::change_field(
        &mut editor,
        0,
        0,
        Some(CustomField::new("health", CustomKind::WholeNumber)),
    );
    custom::rename_component(&mut editor, 0, "Vitals");
    let mut game = loaded(editor.document(), saved_after_use(&making));
    assert_eq!(
        (game.run(&[], 1).value("seen"), game.count("Blob")),
        (json!("images/coin.png 7 3"), 1)
    );
    let mut again = loaded(editor.document(), game.tap("jump").saves().clone());
    assert_eq!(
        again.run(&[], 1).value("seen"),
        "images/coin.png 7 3",
        "a later save is not renamed once more"
    );
}

#[test]
fn a_mind_and_an_animator_stay_in_their_states_when_others_are_put_before_them() {
    let mut making = with_a_menu_in(SceneKind::Spatial);
    let state = |name: &str| State {
        name: name.into(),
        ..State::default()
    };
    let layer = backlot_document::Layer {
        states: vec![state("Sleep"), state("Watch")],
        ..Default::default()
    };
    let machine = Machine {
        mind: true,
        layers: vec![layer],
        ..Machine::default()
    };
    let mut patch = backlot_document::Patch::put_asset(
        &path("clips/guard.states.json"),
        backlot_document::Asset::Machine(machine.into()),
    );
    making.document.apply(&mut patch);
    let wake = json!({ "rules": [on("use", json!({ "do": "enter_state", "state": "Watch" }))] });
    let mind = Mind {
        states: Some(path("clips/guard.states.json")),
        ..Mind::default()
    };
    making.at("Guard", [0.0; 2], json!({ "Agent": {}, "Mind": mind, "Rules": wake }));
    let jump = json!({ "rules": [on("use", json!({ "do": "play_clip", "clip": "clips/hero-jump.clip.json" }))] });
    making.at(
        "Dancer",
        [0.0; 2],
        json!({ "Animator": { "states": "clips/hero.states.json" }, "Rules": jump }),
    );
    making.solid("Floor", [0.0, -1.0], [8.0, 1.0], false, json!({}));
    let mut editor = updating(&making);
    editor.perform("BakeNavigation");
    editor.select([id("Dancer")]);
    machines::preview_machine(&mut editor, |machine| machine.layers[0].transitions.clear());
    editor.commit("States");
    making.document = editor.document().clone();
    let jumping = clips::machine(&editor).unwrap().1.layers[0]
        .states
        .iter()
        .position(|state| state.name.contains("ump"))
        .unwrap();

    machines::preview_machine(&mut editor, |machine| machine.layers[0].states.insert(0, state("Bow")));
    editor.select([id("Guard")]);
    let mut mind = Machine::clone(&minds::mind_states(&editor).unwrap());
    mind.layers[0].states.insert(0, state("Eat"));
    editor.attempt(|editor| minds::preview_mind_states(editor, mind));
    editor.commit("States");
    let game = loaded(editor.document(), saved_after_use(&making));
    assert_eq!(game.agent(id("Guard")).unwrap().state, Some((2, "Watch".into())));
    assert_eq!(game.states_of(id("Dancer"))[0][0].0, jumping + 1);
}

#[test]
fn each_new_project_is_a_game_of_its_own_and_stays_that_game() {
    let folder = tempfile::tempdir().unwrap();
    let ids = ["first", "second"].map(|owner| {
        backlot(
            folder.path(),
            &["new", &format!("{owner}/quest"), "--template", "village"],
        );
        let settings = Store::open(&folder.path().join(owner).join("quest"))
            .unwrap()
            .1
            .settings()
            .clone();
        assert_eq!(settings.former_saves_folder(), None);
        settings.id.unwrap()
    });
    assert_ne!(ids[0], ids[1]);
    let upgraded = sample();
    assert_eq!(upgraded.settings().former_saves_folder(), Some("fox-meadow"));
    assert_eq!(unpacked(&packed(&upgraded)).settings().id, upgraded.settings().id);
    assert_eq!(
        upgraded.with_mod(&Document::new("Mod").with_id(ids[0])).settings().id,
        upgraded.settings().id
    );
}

#[test]
fn entities_that_are_grouped_into_a_prefab_keep_their_spent_rules_and_where_the_game_has_moved_them() {
    let mut making = with_a_menu();
    making.file(
        "scripts/slide.rhai",
        r#"fn on_pressed(action) { if action == "use" { this.move(vec(16, 0)); } }"#,
    );
    for (name, right) in [("Chest", 3.0), ("Barrel", 7.0)] {
        making.at(
            name,
            [right, 2.0],
            json!({ "Rules": { "rules": [once_for(name)] }, "scripts/slide.rhai": {} }),
        );
    }
    let mut editor = updating(&making);
    editor.select([id("Chest"), id("Barrel")]);
    editor.perform("MakePrefab");
    let group = editor.selected().next().unwrap().id;
    editor.submit(tree::rename(&editor, &[group], "Group"));
    let mut game = loaded(editor.document(), saved_after_use(&making));
    let scene = game.world().scene();
    let right = |name: &str| scene.place(scene.find(name).map(|entity| entity.id)).translation.x / 16.0;
    assert_eq!((right("Chest"), right("Barrel")), (4.0, 8.0));
    game.tap("use");
    assert_eq!(["Chest", "Barrel"].map(|name| game.value(name)), [1, 1]);
}
