//! Overrides of single values within an instance's rules, and prefabs that cannot be placed.

use crate::support::driver::Driver;
use crate::support::making::*;
use crate::support::*;
use backlot_document::components::Rules;
use backlot_document::{Asset, Document, Entity, Id, IdSource, Instance, Patch, Scene, SceneKind, Store, check};
use backlot_model::edits::components::fields;
use backlot_model::edits::entities::overrides;
use backlot_model::{Editor, Overrides, ViewState, builtin_commands};
use fastrand::Rng;
use serde_json::{Value, json};
use std::sync::Arc;

const LEVEL: &str = "scenes/a.scene.json";
const CHEST: &str = "scenes/Chest.scene.json";

fn giving(variable: &str) -> Value {
    json!({ "when": "start", "do": [{ "do": "add_to_variable", "variable": variable }] })
}

fn instance(name: &str, source: &str) -> Entity {
    let mut entity = Entity::new(id(name), name);
    entity.prefab = Some(Arc::new(Instance {
        source: path(source),
        overrides: Vec::new(),
    }));
    entity
}

fn with_a_chest() -> Editor {
    let mut making = Making::new(SceneKind::Flat);
    making.prefab(
        "Chest",
        json!({ "Rules": { "rules": [giving("gold"), giving("gems")] } }),
    );
    making
        .document
        .apply(&mut Patch::put(&path(LEVEL), instance("Box", CHEST)));
    Editor::new(
        making.document,
        ViewState::default(),
        IdSource::seeded(3),
        builtin_commands(),
    )
}

fn edit_rules(editor: &mut Editor, scene: &str, edit: impl Fn(&mut Vec<Value>)) {
    editor.open_scene(&path(scene));
    editor.select([editor.id(if scene == CHEST { "Chest" } else { "Box" })]);
    fields::preview_field(editor, "Rules", "rules", |old| {
        let mut rules = old.as_array().unwrap().clone();
        edit(&mut rules);
        rules.into()
    });
    editor.commit("Rules");
    editor.open_scene(&path(LEVEL));
    editor.select([editor.id("Box")]);
}

fn gifts(editor: &Editor) -> Vec<String> {
    let rules = &editor.entity("Box").get::<Rules>().unwrap().rules;
    rules
        .iter()
        .flat_map(|rule| &rule.then)
        .map(variable_and_amount)
        .map(|(variable, amount)| format!("{amount} {variable}"))
        .collect()
}

#[test]
fn one_changed_value_is_the_only_override_and_the_rest_still_follows_the_prefab() {
    let mut editor = with_a_chest();
    edit_rules(&mut editor, LEVEL, |rules| rules[1]["do"][0]["amount"] = 9.into());
    let overrides = overrides::overrides(&editor, editor.entity("Box"), Overrides::All);
    assert!(overrides.len() == 1 && overrides[0].value == 9, "{overrides:?}");
    edit_rules(&mut editor, CHEST, |rules| {
        rules[0]["do"][0]["amount"] = 2.into();
        rules[1]["do"][0]["variable"] = "rubies".into();
        rules.insert(0, giving("keys"));
    });
    assert_eq!(gifts(&editor), ["1 keys", "2 gold", "9 rubies"]);
    assert!(Document::from_files(&editor.document().to_files()).unwrap() == *editor.document());

    edit_rules(&mut editor, CHEST, |rules| _ = rules.pop());
    assert!(check(editor.document())[0].message.contains("gone from the prefab"));
    editor.perform("Undo");
    editor.open_scene(&path(LEVEL));
    editor.select([editor.id("Box")]);
    overrides::apply_overrides(&mut editor, Overrides::All);
    assert_eq!(
        (
            gifts(&editor)[2].as_str(),
            overrides::overrides(&editor, editor.entity("Box"), Overrides::All)
        ),
        ("9 rubies", vec![])
    );
}

#[test]
fn an_instance_shows_the_rules_that_it_was_given_whatever_is_added_removed_or_moved() {
    for seed in 0..20 {
        let mut editor = with_a_chest();
        let mut rng = Rng::with_seed(seed);
        let mut wanted = gifts(&editor);
        for step in 0..12 {
            let kind = rng.u8(..4);
            let from = rng.usize(..wanted.len());
            let to = rng.usize(..wanted.len());
            match kind {
                0 if wanted.len() > 1 => {
                    edit_rules(&mut editor, LEVEL, |rules| _ = rules.remove(from));
                    wanted.remove(from);
                }
                1 => {
                    edit_rules(&mut editor, LEVEL, |rules| rules.swap(from, to));
                    wanted.swap(from, to);
                }
                2 => {
                    edit_rules(&mut editor, LEVEL, |rules| {
                        rules[from]["do"][0]["variable"] = format!("v{step}").into()
                    });
                    wanted[from] = format!("1 v{step}");
                }
                _ => {
                    edit_rules(&mut editor, LEVEL, |rules| {
                        rules.insert(to, giving(&format!("new{step}")))
                    });
                    wanted.insert(to, format!("1 new{step}"));
                }
            }
            assert_eq!(gifts(&editor), wanted, "seed {seed}, step {step}");
        }
    }
}

#[test]
fn the_rules_panel_marks_the_overridden_value_of_a_rule_and_reverts_it_alone() {
    let mut editor = with_a_chest();
    edit_rules(&mut editor, LEVEL, |rules| {
        rules[0]["do"][0]["amount"] = 9.into();
        rules.remove(1);
    });
    let folder = tempfile::tempdir().unwrap();
    Store::create(folder.path(), editor.document()).unwrap();
    let mut app = Driver::start(Some(folder.path()));
    app.select("Box");
    app.click("Open the Rules panel");
    app.click("9");
    app.menu("Amount is overridden", "Revert this");
    app.key(egui::Key::Escape);
    assert_eq!(gifts(app.editor()), ["1 gold"]);
    app.scroll_to("One rule of the prefab is removed");
    app.menu("One rule of the prefab is removed", "Revert this");
    assert_eq!(gifts(app.editor()), ["1 gold", "1 gems"]);
}

fn add_prefab(document: &mut Document, name: &str, parts: impl Iterator<Item = Entity>) {
    let mut scene = Scene::new(name);
    for part in parts {
        scene.push(None, part);
    }
    document.apply(&mut Patch::put_asset(
        &path(&format!("{name}.scene.json")),
        Asset::Scene(Arc::new(scene)),
    ));
}

fn instances(count: usize, source: &str) -> impl Iterator<Item = Entity> {
    (0..count).map(move |index| instance(&index.to_string(), &format!("{source}.scene.json")))
}

#[test]
fn a_prefab_that_contains_itself_or_too_many_parts_stops_an_export_and_is_not_expanded() {
    let mut circle = Document::new("Game");
    add_prefab(&mut circle, "house", instances(1, "house"));
    add_prefab(&mut circle, "level", instances(1, "house"));
    let mut huge = Document::new("Game");
    add_prefab(
        &mut huge,
        "wall",
        (0..100).map(|index| Entity::new(Id::of(&index.to_string()), "Brick")),
    );
    add_prefab(&mut huge, "house", instances(100, "wall"));
    add_prefab(&mut huge, "level", instances(1000, "house"));
    for (document, cause) in [
        (circle, "house.scene.json contains itself"),
        (huge, "10101000 entities"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        Store::create(&folder.path().join("game"), &document).unwrap();
        let exported = backlot(folder.path(), &["export", "game", "--target", "pack", "--out", "out"]);
        assert!(
            exported.status == 1 && exported.errors.contains(cause),
            "{}",
            exported.errors
        );
        let world = backlot_world::World::new(&document, &path("level.scene.json")).unwrap();
        assert!(world.scene().entities().len() <= 1000);
    }
}
