//! Whatever is renamed, all that refers to it follows.

use crate::support::making::*;
use crate::support::*;
use backlot_document::components::{Animator, Mind, Rules, ScreenText, TrackName};
use backlot_document::{
    Asset, AssetKind, AssetPath, CustomComponent, CustomField, CustomKind, Document, Id, IdSource, Instance, Override,
    Patch, SceneKind, Track, check,
};
use backlot_model::edits::animation::{clips, machines};
use backlot_model::edits::assets::library;
use backlot_model::edits::components::{code, fields, minds};
use backlot_model::edits::entities::tree;
use backlot_model::edits::project::{bindings, custom};
use backlot_model::{Editor, ViewState, builtin_commands};
use backlot_sim::components::SceneExit;
use backlot_sim::{Game, Replay};
use backlot_world::World;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

fn editing(document: &Document) -> Editor {
    Editor::new(
        document.clone(),
        ViewState::default(),
        IdSource::seeded(5),
        builtin_commands(),
    )
}

fn script<'a>(editor: &'a Editor, name: &str) -> &'a str {
    editor.document().blob(&path(name)).unwrap().text()
}

/// What can be seen of a game every few seconds of its replay: its variables, its texts, and where everything is.
fn course_of(document: &Document, sample: &str) -> Vec<(Value, Vec<String>, BTreeMap<Id, String>)> {
    let input = std::fs::read(repository().join("projects").join(sample).join("replays/win.json")).unwrap();
    let replay = Replay::parse("win", &input, document).unwrap();
    let mut game = Game::new(World::named(document, None).unwrap())
        .in_project(document)
        .seeded(replay.seed());
    let last = replay.ticks() - 1;
    let mut course = Vec::new();
    for (tick, turn) in (0..).zip(replay.into_turns()) {
        game.take_turn(&turn);
        assert!(
            game.notes().iter().all(|note| !note.is_error),
            "{sample}: {:?}",
            game.notes()
        );
        if tick % 150 == 0 || tick == last {
            let picture = game.picture();
            let places = picture
                .scene()
                .entities()
                .map(|entity| (entity.id, picture.scene().own_place(entity).to_string()));
            course.push((json!(game.variables()), game.words(), places.collect()));
        }
    }
    course
}

fn rename_everything(editor: &mut Editor) {
    let mut numbers = 1..;
    let mut fresh = |kind: &str| format!("{kind}_{}", numbers.next().unwrap());
    let settings = editor.document().settings().clone();
    for action in &settings.actions {
        editor.attempt(|editor| bindings::rename_action(editor, &action.name, &fresh("action")));
    }
    for layer in &settings.layers {
        editor.attempt(|editor| bindings::rename_collision_layer(editor, layer, &fresh("layer")));
    }
    for (index, component) in settings.components.iter().enumerate() {
        custom::rename_component(editor, index, &fresh("Component"));
        for (at, field) in component.fields.iter().enumerate() {
            custom::change_field(
                editor,
                index,
                at,
                Some(CustomField {
                    name: fresh("field"),
                    ..field.clone()
                }),
            );
        }
    }
    for scene in editor.document().paths(AssetKind::Scene).cloned().collect::<Vec<_>>() {
        editor.open_scene(&scene);
        // One of each kind is enough of the many that are called "Wall 1", "Wall 2" and so on.
        let kind = |name: &str| name.trim_end_matches(|letter: char| letter.is_numeric()).to_owned();
        let ids: BTreeMap<_, _> = editor
            .scene()
            .unwrap()
            .entities()
            .map(|entity| (kind(&entity.name), entity.id))
            .collect();
        for id in ids.into_values() {
            editor.submit(tree::rename(editor, &[id], &fresh("Entity")));
        }
    }
    for (path, asset) in editor.document().clone().assets() {
        // An agent chooses among its clips by the words in their names.
        let name = if asset.kind() == AssetKind::Clip {
            fresh(asset.name(path))
        } else {
            fresh("Asset")
        };
        // A model has taken its prefab along.
        let path = editor.document().present_path(path);
        library::rename_asset(editor, &path, &name).unwrap();
    }
}

fn plays_the_same_with_everything_renamed(sample: &str) {
    let original = backlot_import::open_project(&repository().join("projects").join(sample))
        .unwrap()
        .1;
    let mut editor = editing(&original);
    rename_everything(&mut editor);
    let renamed = Document::from_files(&editor.document().to_files())
        .inspect(backlot_import::read_models)
        .unwrap();
    assert_eq!(check(&renamed), []);
    let before = course_of(&original, sample);
    let after = course_of(&renamed, sample);
    assert!([json!(true), json!(1)].contains(&after.last().unwrap().0["won"]));
    for (index, (before, after)) in before.iter().zip(&after).enumerate() {
        assert_eq!((&before.0, &before.1), (&after.0, &after.1), "at look {index}");
        let places = before.2.iter().map(|(id, place)| (id, Some(place), after.2.get(id)));
        let moved: Vec<_> = places.filter(|(_, before, after)| before != after).collect();
        assert!(moved.is_empty(), "at look {index}: {moved:?}");
    }
    editor.go_to_step(0);
    assert!(*editor.document() == original);
}

macro_rules! samples {
    ($($sample:ident),*) => {
        mod plays_the_same_with_everything_renamed {
            $(#[test]
            fn $sample() {
                super::plays_the_same_with_everything_renamed(stringify!($sample));
            })*
        }
    };
}
samples!(
    platformer, village, adventure, puzzle, flytrap, duel, courtyard, theatre
);

fn place_instance(making: &mut Making, name: &str, source: &str, overrides: Vec<Override>) {
    let mut entity = backlot_document::Entity::new(id(name), name);
    entity.prefab = Some(Arc::new(Instance {
        source: path(source),
        overrides,
    }));
    making
        .document
        .apply(&mut Patch::put(&path("scenes/a.scene.json"), entity));
}

#[test]
fn overrides_actions_tracks_and_scripts_follow_a_component_its_field_and_an_option() {
    let mut making = Making::new(SceneKind::Flat);
    let mood = CustomField {
        options: vec!["calm".into(), "wild".into()],
        ..CustomField::new("mood", CustomKind::Choice)
    };
    let fields = vec![CustomField::new("hp", CustomKind::Number), mood.clone()];
    making.settings(|settings| {
        settings.components.push(CustomComponent {
            name: "Stats".into(),
            fields,
        })
    });
    making.prefab("Slime", json!({ "Stats": { "hp": 1 } }));
    place_instance(
        &mut making,
        "Boss",
        "scenes/Slime.scene.json",
        vec![Override::new(None, "Stats", "hp", 40)],
    );
    let set_mood = json!({ "do": "set_field", "field": { "component": "Stats", "field": "mood", "value": "wild" } });
    let track = Track {
        width: 1,
        keys: vec![backlot_document::Key::new(0.0, glam::Vec4::X * 7.0)],
        ..Track::new("", "Stats", "hp")
    };
    let clip = backlot_document::Animation {
        tracks: vec![Arc::new(track)],
        ..Default::default()
    };
    making.document.apply(&mut Patch::put_asset(
        &path("clips/heal.clip.json"),
        Asset::Clip(Arc::new(clip)),
    ));
    let code = r#"fn on_tick() {
        // this.Stats.hp stays in a comment
        set("seen", `${find("Boss").Stats.hp} ${this.Stats.hp} ${this["Stats"].mood == "wild"} ${all_with("Stats").len()}`);
    }"#;
    let rules = json!({ "rules": [{ "when": "start", "do": [set_mood] }] });
    making.file("scripts/look.rhai", code).add(
        "Healer",
        json!({ "Stats": {}, "Animator": { "clip": "clips/heal.clip.json" }, "Rules": rules, "scripts/look.rhai": {} }),
    );
    assert_eq!(making.game().run(&[], 3).value("seen"), "40.0 7.0 true 2");

    let mut editor = editing(&making.document);
    custom::rename_component(&mut editor, 0, "Vital signs");
    custom::change_field(&mut editor, 0, 0, Some(CustomField::new("health", CustomKind::Number)));
    custom::change_field(
        &mut editor,
        0,
        1,
        Some(CustomField {
            options: vec!["calm".into(), "furious".into()],
            ..mood
        }),
    );
    assert_eq!(check(editor.document()), []);
    assert_eq!(begin(&editor).run(&[], 3).value("seen"), "40.0 7.0 true 2");
    assert!(script(&editor, "scripts/look.rhai").contains(r#"// this.Stats.hp stays"#));
    assert!(script(&editor, "scripts/look.rhai").contains(r#"this["Vital signs"].mood == "furious""#));
    assert_eq!(editor.steps().0, 3);
}

#[test]
fn conditions_transitions_scripts_and_menus_follow_an_input_action() {
    let mut making = Making::new(SceneKind::Flat);
    let on_use = json!({ "when": "timer", "seconds": 0, "if": [{ "parameter": "use" }], "do": [{ "do": "set_variable", "variable": "held" }] });
    let code = r#"fn on_pressed(which) { switch which { "use" | "fly" => set("heard", held("use")), _ => () } }
        fn on_released(action) { if action != "use" { return; } let other = "use"; set("let go", true); }"#;
    let on_click = json!({ "rules": [{ "when": "clicked", "do": [{ "do": "set_variable", "variable": "clicked" }] }] });
    making
        .rule("Rule", on_use)
        .file("scripts/keys.rhai", code)
        .add("Keys", json!({ "scripts/keys.rhai": {} }));
    making
        .scene("menu")
        .add("Start", json!({ "Widget": {}, "Button": {}, "Rules": on_click }));
    let mut editor = editing(&making.document);
    editor.attempt(|editor| bindings::rename_action(editor, "use", "speed"));
    assert!(editor.take_notice().unwrap().contains("choose another name"));
    editor.attempt(|editor| bindings::rename_action(editor, "use", "talk"));
    assert!(
        editor
            .take_notice()
            .unwrap()
            .contains("scripts/keys.rhai still has \"use\" in line 2")
    );
    let mut game = begin(&editor);
    game.run(&[], 2).tap("talk");
    assert_eq!(
        ["held", "heard", "let go"].map(|name| game.value(name)),
        [json!(1), json!(true), json!(true)]
    );
    editor.open_scene(&path("scenes/menu.scene.json"));
    assert_eq!(begin(&editor).run(&[], 2).tap("talk").run(&[], 2).value("clicked"), 1);

    let mut editor = crate::support::editor();
    editor.select([editor.id("Hero")]);
    machines::preview_machine(&mut editor, |machine| {
        machine.layers[0].transitions[0].when[0].parameter = "crouch".into()
    });
    editor.commit("States");
    editor.attempt(|editor| bindings::rename_action(editor, "crouch", "duck"));
    assert_eq!(
        clips::machine(&editor).unwrap().1.layers[0].transitions[0].when[0].parameter,
        "duck"
    );
    editor.attempt(|editor| bindings::rename_action(editor, "fire", "shoot"));
    editor.submit(fields::add_component(&editor, "Fire"));
    assert_eq!(editor.entity("Hero").field("Fire", "action"), Some(json!("shoot")));
}

fn with_names_in_texts() -> Making {
    let mut making = Making::new(SceneKind::Flat);
    making
        .file("tables/lines.csv", "who,text\nsign,North\n")
        .prefab("Spark", json!({}));
    making.file(
        "scripts/go.rhai",
        "fn on_start() {\n spawn_at(\"Spark\", vec(0, 0));\n change_scene(\"b\", \"Gate\");\n}",
    );
    making.add(
        "Sign",
        json!({ "Widget": {}, "ScreenText": { "text": "To the {lines.sign.text}, {name}" } }),
    );
    making.prefab(
        "Exit",
        json!({ "Collider": {}, "SceneExit": { "scene": "scenes/b.scene.json" } }),
    );
    place_instance(
        &mut making,
        "Door",
        "scenes/Exit.scene.json",
        vec![Override::new(None, "SceneExit", "arrive_at", "Gate")],
    );
    making.add(
        "Gate",
        json!({ "Collider": {}, "SceneExit": { "scene": "scenes/a.scene.json", "arrive_at": "Gate" } }),
    );
    making.scene("b").add("Gate", json!({}));
    making
}

#[test]
fn texts_follow_a_table_scripts_a_prefab_and_exits_their_arrival_point() {
    let mut editor = editing(&with_names_in_texts().document);
    library::rename_asset(&mut editor, &path("tables/lines.csv"), "Village talk");
    library::rename_asset(&mut editor, &path("scenes/Spark.scene.json"), "Ember \"hot\"");
    editor.open_scene(&path("scenes/b.scene.json"));
    editor.submit(tree::rename(&editor, &[id("Gate")], "Arch"));
    editor.open_scene(&path("scenes/a.scene.json"));
    assert_eq!(check(editor.document()), []);
    assert_eq!(
        editor.entity("Sign").get::<ScreenText>().unwrap().text,
        "To the {village-talk.sign.text}, {name}"
    );
    assert!(
        script(&editor, "scripts/go.rhai")
            .contains("spawn_at(\"Ember \\\"hot\\\"\", vec(0, 0));\n change_scene(\"b\", \"Arch\")")
    );
    let arrivals = ["Door", "Gate"].map(|name| editor.entity(name).get::<SceneExit>().unwrap().arrive_at.clone());
    assert_eq!(arrivals, ["Arch", "Gate"], "only the exit that leads to that scene");
}

#[test]
fn scripts_and_expressions_follow_the_name_of_a_tile() {
    let code = |name: &str| {
        format!(
            r#"fn on_start() {{
                this.set_tile(vec(1, 2), "{name}");
                if this.tile(vec(0, 0)) == "{name}" || "{name}" != contact_tile() {{ print("grass"); }}
                switch tile_at(this.position) {{ "wall" | "{name}" => this.cells_with("{name}") }}
                if this.name == "grass" {{ say("grass"); }}
            }}"#
        )
    };
    let mut making = tile_maps::with_tile_sets();
    let condition = json!({ "kind": "expression", "expression": r#"contact_tile() == "grass""# });
    making.file("scripts/cut.rhai", code("grass"));
    making.add(
        "Map",
        json!({ "Rules": { "rules": [{ "when": "clicked", "if": [condition] }] } }),
    );
    let mut editor = editing(&making.document);
    backlot_model::edits::assets::tile_sets::preview_tile_set(&mut editor, &tile_maps::play_tiles(), |set| {
        set.edit_tile(tile(1, 0), |tile| tile.name = "weeds".into());
    });
    editor.commit("Rename");
    assert_eq!(script(&editor, "scripts/cut.rhai"), code("weeds"));
    let rules = editor.entity("Map").field("Rules", "rules").unwrap();
    assert_eq!(rules[0]["if"][0]["expression"], r#"contact_tile() == "weeds""#);
}

#[test]
fn names_that_lead_to_nothing_are_problems() {
    let mut editor = editing(&with_names_in_texts().document);
    editor.submit(library::delete_asset(&editor, &path("tables/lines.csv")));
    editor.submit(library::delete_asset(&editor, &path("scenes/Spark.scene.json")));
    editor.open_scene(&path("scenes/b.scene.json"));
    editor.select([id("Gate")]);
    editor.perform("Delete");
    let mut problems: Vec<String> = check(editor.document()).iter().map(ToString::to_string).collect();
    problems.sort();
    let wanted = [
        "scenes/a.scene.json, Door: scenes/b.scene.json has no \"Gate\" to arrive at",
        "scenes/a.scene.json, Sign: there is no table \"lines\"",
        "scripts/go.rhai, line 2: there is no scene \"Spark\"",
        "scripts/go.rhai, line 3: scenes/b.scene.json has no \"Gate\" to arrive at",
    ];
    assert_eq!(problems, wanted);
}

/// Where the bones of a figure are, a moment into its first clip.
fn pose(editor: &Editor, figure: Id) -> Vec<(Id, String)> {
    let world = editor.world().unwrap();
    let clip: AssetPath = editor
        .document()
        .clips_of(world.scene().get(figure).unwrap().get::<Animator>().unwrap())[0]
        .clone();
    let places = backlot_world::Rig::new(world, figure)
        .unwrap()
        .places(world, Some(&clip), 0.2);
    places.into_iter().map(|(id, place)| (id, place.to_string())).collect()
}

#[test]
fn tracks_keep_their_entity_when_it_takes_a_sprites_name_or_its_clip_is_shared() {
    let mut editor = editor();
    let hero = editor.id("Hero");
    editor.select([hero]);
    let target = editor
        .clip()
        .unwrap()
        .1
        .tracks
        .iter()
        .map(|track| track.target.clone())
        .find(|name| !name.is_empty())
        .unwrap();
    let bone = editor.scene().unwrap().cast(hero)[target.as_str()].id;
    let sprite = editor
        .scene()
        .unwrap()
        .figure(hero)
        .find(|entity| entity.id != bone && entity.id != hero)
        .unwrap()
        .name
        .clone();
    let before = pose(&editor, hero);
    editor.submit(tree::rename(&editor, &[bone], &sprite));
    assert_eq!(
        (pose(&editor, hero), check(editor.document())),
        (before.clone(), vec![])
    );
    editor.submit(tree::rename(&editor, &[bone], &target));
    assert!(
        !editor.scene().unwrap().get(bone).unwrap().has::<TrackName>(),
        "its own name is enough again"
    );

    editor.perform("Duplicate");
    let twin = *editor.selection().first().unwrap();
    let twin_before = pose(&editor, twin);
    editor.submit(tree::rename(&editor, &[bone], "Spine"));
    assert_eq!(
        (pose(&editor, hero), pose(&editor, twin), check(editor.document())),
        (before, twin_before, vec![])
    );
}

#[test]
fn rules_follow_a_minds_state_and_animators_a_range() {
    let mut making = Making::new(SceneKind::Flat);
    let rules = json!({ "rules": [{ "when": "state_entered", "state": "Pause" }] });
    for name in ["Guard", "Cow"] {
        making.add(name, json!({ "Collider": {}, "Agent": {}, "Mind": {}, "Rules": rules }));
    }
    let mut clip = backlot_document::Animation::clone(making.document.clip(&path("clips/lift.clip.json")).unwrap());
    clip.ranges.push(backlot_document::Stretch {
        name: "up".into(),
        from: 0.0,
        to: 0.5,
    });
    making.document.apply(&mut Patch::put_asset(
        &path("clips/lift.clip.json"),
        Asset::Clip(Arc::new(clip)),
    ));
    making.add(
        "Lift",
        json!({ "Animator": { "clip": "clips/lift.clip.json", "range": "up" } }),
    );
    let mut editor = editing(&making.document);

    editor.select([id("Guard")]);
    let mut mind = backlot_document::Machine::clone(&minds::mind_states(&editor).unwrap());
    mind.layers[0].states[1].name = "Rest".into();
    editor.attempt(|editor| minds::preview_mind_states(editor, mind));
    editor.commit("States");
    let waits_for = |name| editor.entity(name).get::<Rules>().unwrap().rules[0].state.clone();
    assert!(editor.entity("Guard").get::<Mind>().unwrap().states.is_some());
    assert_eq!([waits_for("Guard"), waits_for("Cow")], ["Rest", "Pause"]);

    editor.select([id("Lift")]);
    clips::preview_clip(&mut editor, |clip| clip.ranges[0].name = "rise".into());
    editor.commit("Range");
    assert_eq!(editor.entity("Lift").get::<Animator>().unwrap().range, "rise");
}

#[test]
fn an_entity_keeps_its_value_when_a_scripts_field_is_renamed_in_the_code() {
    let mut making = Making::new(SceneKind::Flat);
    making
        .file("scripts/fly.rhai", "let speed = 1.0;\n")
        .add("Fly", json!({ "scripts/fly.rhai": { "speed": 9 } }));
    let mut editor = editing(&making.document);
    code::preview_text(&mut editor, &path("scripts/fly.rhai"), "let pace = 1.0;\n");
    editor.commit("Type");
    assert_eq!(
        editor.entity("Fly").component("scripts/fly.rhai").unwrap().to_value(),
        json!({ "pace": 9 })
    );
}
