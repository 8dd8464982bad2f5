//! What git's own handling of files must not break: lists, the files of large layers, and the merge driver itself.

use crate::storage::merging::{move_goal, paint_ground};
use crate::support::driver::Driver;
use crate::support::making::*;
use crate::support::repository::{Repository, in_format_1};
use crate::support::*;
use backlot::Startup;
use backlot_document::components::Rules;
use backlot_document::{CustomComponent, CustomField, CustomKind, Document, Side, Store, check};
use backlot_model::edits::assets::library;
use backlot_model::edits::components::fields;
use backlot_model::edits::project::{bindings, custom, versions};
use backlot_model::{Editor, builtin_commands};
use glam::ivec2;
use serde_json::{Value, json};

const SCENE: &str = "scenes/meadow.scene.json";

fn edit_rules(editor: &mut Editor, edit: impl Fn(&mut Vec<Value>)) {
    editor.select([editor.id("Goal")]);
    editor.submit(fields::add_component(editor, "Rules"));
    fields::preview_field(editor, "Rules", "rules", |old| {
        let mut rules = old.as_array().unwrap().clone();
        edit(&mut rules);
        rules.into()
    });
    editor.commit("Rules");
}

fn giving(variable: &str) -> Value {
    json!({ "when": "start", "do": [{ "do": "add_to_variable", "variable": variable }] })
}

fn with_two_rules() -> Document {
    let mut editor = editor();
    edit_rules(&mut editor, |rules| *rules = vec![giving("greeted"), giving("gold")]);
    editor.document().clone()
}

fn gifts(document: &Document) -> Vec<(String, i32)> {
    let rules = document
        .scene(&path(SCENE))
        .unwrap()
        .find("Goal")
        .unwrap()
        .get::<Rules>()
        .unwrap();
    rules
        .rules
        .iter()
        .map(|rule| variable_and_amount(&rule.then[0]))
        .collect()
}

fn choosing(document: &Document, side: Side) -> Document {
    document.resolved(&document.conflicts().cloned().collect::<Vec<_>>(), side)
}

#[test]
fn an_edit_stays_on_its_rule_when_the_other_side_inserts_one_before_it() {
    for files in [with_two_rules().to_files(), in_format_1(&with_two_rules())] {
        let repository = Repository::of(&files);
        repository.work("mine", |editor| {
            edit_rules(editor, |rules| rules.insert(1, giving("keys")))
        });
        repository.work("theirs", |editor| {
            edit_rules(editor, |rules| rules[1]["do"][0]["amount"] = 50.into())
        });
        assert!(repository.merge());
        assert_eq!(
            gifts(&repository.open()),
            [("greeted".into(), 1), ("keys".into(), 1), ("gold".into(), 50)]
        );
    }
}

#[test]
fn a_conflict_in_a_rule_is_named_as_the_inspector_names_it_and_so_are_two_new_orders() {
    let mut editor = Editor::new(
        with_two_rules(),
        Default::default(),
        backlot_document::IdSource::seeded(1),
        builtin_commands(),
    );
    edit_rules(&mut editor, |rules| rules.push(giving("keys")));
    let repository = Repository::of(&editor.document().to_files());
    for (branch, amount, swapped) in [("mine", 5, 0), ("theirs", 6, 2)] {
        repository.work(branch, |editor| {
            edit_rules(editor, |rules| {
                rules[1]["do"][0]["amount"] = amount.into();
                rules.swap(1, swapped);
            })
        });
    }
    assert!(!repository.merge());
    let merged = repository.open();
    let mut places: Vec<_> = merged
        .conflicts()
        .map(|conflict| conflict.place(Some(merged.scene(&path(SCENE)).unwrap())))
        .collect();
    places.sort();
    assert_eq!(
        places,
        [
            "Goal › Rules › Rule 1 › Action 1 › Amount",
            "Goal › Rules › Rules › Order"
        ]
    );
    assert_eq!(
        gifts(&choosing(&merged, Side::Theirs)),
        [("greeted".into(), 1), ("keys".into(), 1), ("gold".into(), 6)]
    );
}

fn with_a_wide_layer() -> Document {
    let mut editor = editor();
    paint_ground(&(0..80).map(|chunk| [chunk * 32, 40]).collect::<Vec<_>>(), 1)(&mut editor);
    editor.document().clone()
}

fn ground(document: &Document) -> Option<&backlot_document::Tiles> {
    Some(&document.scenes().next()?.1.find("Ground")?.tiles)
}

fn region_files(repository: &Repository) -> Vec<String> {
    files_in(repository.root())
        .into_keys()
        .filter(|name| name.contains(".tiles/"))
        .collect()
}

fn delete_ground(editor: &mut Editor) {
    editor.select([editor.id("Ground")]);
    editor.perform("Delete");
}

#[test]
fn a_layer_that_one_side_deletes_while_the_other_paints_on_it_can_be_kept_whole() {
    for files in [with_a_wide_layer().to_files(), in_format_1(&with_a_wide_layer())] {
        let repository = Repository::of(&files);
        repository.work("mine", delete_ground);
        let theirs = repository.work("theirs", paint_ground(&[[1000, 41]], 2));
        assert!(!repository.merge());
        let merged = repository.open();
        assert_eq!((merged.conflicts().count(), check(&merged)), (1, vec![]));
        assert_eq!(ground(&choosing(&merged, Side::Theirs)), ground(&theirs));
        assert_eq!(ground(&choosing(&merged, Side::Mine)), None);
    }
}

#[test]
fn painting_in_format_1_on_a_layer_that_the_other_side_deletes_stops_the_merge() {
    let repository = Repository::of(&in_format_1(&with_a_wide_layer()));
    let mut painter = Editor::new(
        with_a_wide_layer(),
        Default::default(),
        backlot_document::IdSource::seeded(1),
        builtin_commands(),
    );
    paint_ground(&[[1000, 41]], 2)(&mut painter);
    repository.replace_files(&in_format_1(painter.document()));
    repository.commit();
    repository.work("theirs", delete_ground);
    assert!(!repository.merge());
    let conflicts = backlot(repository.root(), &["check", "."]).json["conflicts"].to_string();
    assert!(
        conflicts.contains("3_0.json: git holds it as unmerged: one side has deleted its layer"),
        "{conflicts}"
    );
}

#[test]
fn the_files_of_a_deleted_layer_stay_in_git_until_they_are_cleared_out_and_go_at_once_elsewhere() {
    let repository = Repository::of(&with_a_wide_layer().to_files());
    repository.work("mine", delete_ground);
    assert_eq!(region_files(&repository).len(), 9);
    let mut app = Driver::start(Some(repository.root()));
    app.command("Delete the files of deleted layers");
    assert_eq!(region_files(&repository), [""; 0]);

    let folder = tempfile::tempdir().unwrap();
    Store::create(folder.path(), &with_a_wide_layer()).unwrap();
    crate::storage::merging::change_on_disk(folder.path(), delete_ground);
    assert!(!folder.path().join("layers.tiles").exists());
}

#[test]
fn erasing_a_layer_and_renaming_its_scene_move_and_delete_no_file_of_a_region() {
    for files in [with_a_wide_layer().to_files(), in_format_1(&with_a_wide_layer())] {
        let repository = Repository::of(&files);
        let before = region_files(&repository);
        repository.work("mine", |editor| {
            paint_ground(&(8..80).map(|chunk| [chunk * 32, 40]).collect::<Vec<_>>(), 0)(editor);
            library::rename_asset(editor, &path(SCENE), "Valley");
        });
        assert_eq!(region_files(&repository), before);
        repository.work("theirs", paint_ground(&[[1000, 41], [9000, 0]], 2));
        assert!(repository.merge());
        let merged = repository.open();
        let cells =
            [ivec2(992, 40), ivec2(1000, 41), ivec2(9000, 0)].map(|at| ground(&merged).unwrap().get(at).is_empty());
        assert_eq!((cells, check(&merged)), ([true, false, false], vec![]));
    }
}

#[test]
fn a_scene_that_is_copied_by_hand_gets_an_id_and_regions_of_its_own() {
    let repository = Repository::of(&with_a_wide_layer().to_files());
    let copy = path("scenes/meadow copy.scene.json");
    std::fs::copy(repository.root().join(SCENE), repository.root().join(copy.as_str())).unwrap();
    repository.work("mine", |editor| {
        editor.open_scene(&copy);
        delete_ground(editor);
        editor.perform("Undo");
        editor.open_scene(&path(SCENE));
        paint_ground(&[[1000, 41]], 2)(editor);
    });
    let saved = repository.open();
    let [original, copied] = [&path(SCENE), &copy].map(|path| saved.scene(path).unwrap());
    assert_eq!(original.id(), sample().scene(&path(SCENE)).unwrap().id());
    assert_ne!(original.id(), copied.id());
    assert_eq!(
        Some(&copied.find("Ground").unwrap().tiles),
        ground(&with_a_wide_layer())
    );
    assert!(!original.find("Ground").unwrap().tiles.get(ivec2(1000, 41)).is_empty());
}

#[test]
fn a_scene_opens_without_a_region_that_is_lost_says_so_and_goes_on_listing_it() {
    let repository = Repository::of(&with_a_wide_layer().to_files());
    let lost = region_files(&repository).remove(0);
    std::fs::remove_file(repository.root().join(&lost)).unwrap();
    crate::storage::merging::change_on_disk(repository.root(), move_goal(5));
    let problems = check(&repository.open());
    assert!(
        problems.len() == 1 && problems[0].breaks && problems[0].message.contains(&lost),
        "{problems:?}"
    );
    repository.git(&format!("checkout -- {lost}"));
    assert_eq!(ground(&repository.open()), ground(&with_a_wide_layer()));
}

#[test]
fn two_clones_that_upgrade_apart_write_the_same_files() {
    let files = in_format_1(&with_two_rules());
    let [first, second] = [0, 1].map(|_| {
        let repository = Repository::of(&files);
        repository.work("mine", move_goal(7));
        files_in(repository.root())
    });
    assert!(first == second && first != files);
}

#[cfg(unix)]
#[test]
fn a_driver_that_has_moved_is_reported_and_mended_and_so_is_the_merge_that_it_dropped() {
    let repository = Repository::of(&sample().to_files());
    backlot_model::use_merge_driver(repository.root(), &repository.root().join("it's gone/backlot")).unwrap();
    let problems = || backlot(repository.root(), &["check", "."]).json["problems"].to_string();
    assert!(
        problems().contains("it's gone/backlot, which is no longer there"),
        "{}",
        problems()
    );
    repository.work("mine", move_goal(7));
    repository.work("theirs", paint_ground(&[[3, 2]], 2));
    assert!(!repository.merge());
    assert!(
        problems().contains("none of the other side's changes"),
        "{}",
        problems()
    );

    let startup = Startup {
        project: Some(repository.root().into()),
        program: Some(program("backlot")),
        ..Default::default()
    };
    let mut app = Driver::of(startup);
    app.wait_for("the offer to merge", |app| {
        app.has("Merge it now") && !app.says("no longer there")
    });
    app.click("Merge it now");
    app.wait_for("the merged file", |app| {
        app.says("`git add` it") && !app.has("Merge it now")
    });
    assert_eq!(app.editor().position("Goal").x, 7.0);
    assert_eq!(app.editor().entity("Ground").tiles.get(ivec2(3, 2)).tile(), tile(2, 0));
    assert_eq!(problems(), "[]");
}

/// A keeper with a lamp, a table, a prefab and an action of its own, all of which `rename_all` renames.
fn lighthouse() -> Making {
    let mut making = Making::new(backlot_document::SceneKind::Flat);
    let wick = CustomField {
        options: vec!["short".into(), "long".into()],
        ..CustomField::new("wick", CustomKind::Choice)
    };
    let fields = vec![CustomField::new("oil", CustomKind::WholeNumber), wick];
    making.settings(|settings| {
        settings.components.push(CustomComponent {
            name: "Lamp".into(),
            fields,
        })
    });
    making
        .prefab("Gull", json!({}))
        .file("words.csv", "name,line\nsign,Ahoy\n");
    making.add("Keeper", json!({ "Lamp": { "oil": 20 } }));
    making
}

fn rename_the_field(editor: &mut Editor) {
    custom::change_field(editor, 0, 0, Some(CustomField::new("fuel", CustomKind::WholeNumber)));
}

fn rename_all(editor: &mut Editor) {
    rename_the_field(editor);
    let options = vec!["short".into(), "tall".into()];
    custom::change_field(
        editor,
        0,
        1,
        Some(CustomField {
            options,
            ..CustomField::new("wick", CustomKind::Choice)
        }),
    );
    custom::rename_component(editor, 0, "Lantern");
    editor.attempt(|editor| bindings::rename_action(editor, "use", "light"));
    library::rename_asset(editor, &path("words.csv"), "lines");
    library::rename_asset(editor, &path("scenes/Gull.scene.json"), "Tern");
}

#[test]
fn what_one_side_adds_under_old_names_is_listed_and_follows_the_other_sides_renames() {
    let mut making = lighthouse();
    let repository = Repository::of(&making.document.to_files());
    let code = r#"fn on_pressed(action) {
        spawn_at("Gull", vec(0, 0));
        set("seen", `${this.Lamp.oil} ${this.Lamp.wick} ${row("words", "sign").line}`);
    }"#;
    let actions =
        json!([{ "do": "say", "text": "{words.sign.line}" }, { "do": "spawn", "prefab": "scenes/Gull.scene.json" }]);
    let rules = json!({ "rules": [{ "when": "pressed", "action": "use", "do": actions }] });
    making.file("scripts/mate.rhai", code);
    making.add(
        "Mate",
        json!({ "Lamp": { "oil": 99, "wick": "long" }, "Rules": rules, "scripts/mate.rhai": {} }),
    );
    repository.work("mine", rename_all);
    repository.work("theirs", |editor| editor.become_like("Add", &making.document));
    assert!(repository.merge());
    let problems = backlot(repository.root(), &["check", "."]).json["problems"].to_string();
    assert!(problems.contains(r#"\"Lamp\" is now \"Lantern\""#), "{problems}");

    let mut app = Driver::start(Some(repository.root()));
    app.wait_for("the offer", |app| app.says("names from before a rename"));
    app.click("Update the names");
    making.document = app.editor().document().clone();
    assert_eq!(check(&making.document), []);
    let mut game = making.game();
    game.tap("light");
    assert_eq!(
        (game.value("seen"), game.words(), game.count("Tern")),
        (json!("99 tall Ahoy"), vec!["Ahoy".into()], 2)
    );
}

#[test]
fn a_value_that_one_side_changes_while_the_other_renames_it_can_be_chosen_under_the_new_name() {
    let fill = |editor: &mut Editor| {
        editor.select([id("Keeper")]);
        fields::preview_field(editor, "Lamp", "oil", |_| 99.into());
        editor.commit("Oil");
    };
    for (rename, component) in [(rename_the_field as fn(&mut Editor), "Lamp"), (rename_all, "Lantern")] {
        for (renamer, filler, side) in [("mine", "theirs", Side::Theirs), ("theirs", "mine", Side::Mine)] {
            let repository = Repository::of(&lighthouse().document.to_files());
            repository.work(renamer, rename);
            repository.work(filler, fill);
            assert!(!repository.merge());
            let mut editor = Editor::new(
                repository.open(),
                Default::default(),
                backlot_document::IdSource::seeded(1),
                builtin_commands(),
            );
            let conflicts = editor.document().conflicts().cloned().collect::<Vec<_>>();
            editor.attempt(|editor| versions::resolve(editor, &conflicts, side));
            assert_eq!(
                editor.entity("Keeper").component(component).unwrap().to_value(),
                json!({ "fuel": 99 })
            );
            assert_eq!(
                (
                    check(editor.document()),
                    editor.entity("Keeper").component("Lamp").is_some()
                ),
                (vec![], component == "Lamp")
            );
        }
    }
}

#[test]
fn settings_that_another_program_damages_are_a_problem_until_they_are_mended() {
    let repository = Repository::of(&sample().to_files());
    let file = repository.root().join("backlot.json");
    let sound = std::fs::read(&file).unwrap();
    let mut app = Driver::start(Some(repository.root()));
    app.click("Problems");
    std::fs::write(&file, "{ \"format\": ").unwrap();
    app.wait_for("the problem", |app| app.says("until it is mended"));
    std::fs::write(&file, sound).unwrap();
    app.wait_for("the mended file", |app| !app.says("until it is mended"));
}
