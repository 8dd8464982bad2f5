//! Which assets the export of a game with scripts holds.

use crate::gameplay::sounds::wav;
use crate::support::making::*;
use crate::support::*;
use backlot_document::{AssetKind, Document};
use backlot_model::edits::assets::{exporting, library, organising};
use backlot_sim::Game;
use backlot_world::World;
use serde_json::json;

const SCRIPT: &str = r#"import "lists" as lists;
fn on_start() {
    play_sound("named");
    play_sound(lists::SOUNDS[0]);
    play_sound(row("foes", "bat").cry);
    this.add("Extra script");
}
fn on_pressed(action) { play_sound("step" + 1); }"#;

pub fn noisy_game() -> Document {
    let mut making = Making::new(KINDS[0]);
    for name in [
        "named",
        "listed",
        "cell",
        "extra",
        "unused",
        "steps/step1",
        "steps/step2",
    ] {
        making.file(&format!("sounds/{name}.wav"), wav(&[(440.0, 0.05)]));
    }
    making
        .file("it.rhai", SCRIPT)
        .file("lists.rhai", r#"const SOUNDS = ["listed"];"#)
        .file("extra.rhai", r#"fn on_tick() { play_sound("extra") }"#)
        .file("idle.rhai", r#"fn on_tick() { play_sound("unused") }"#)
        .file("foes.csv", "name,cry\nbat,cell\n")
        .add("It", json!({ "it.rhai": {} }));
    making.document
}

fn exported(document: &Document, kind: AssetKind) -> Vec<String> {
    let game = unpacked(&packed(document));
    game.paths(kind).map(|path| path.stem().to_owned()).collect()
}

#[test]
fn an_export_keeps_what_scripts_name_and_says_how_to_include_the_rest() {
    let document = noisy_game();
    assert_eq!(
        exported(&document, AssetKind::Sound),
        ["cell", "extra", "listed", "named"]
    );
    assert_eq!(exported(&document, AssetKind::Script), ["extra", "it", "lists"]);
    assert!(exported(&document, AssetKind::Image).is_empty());

    let mut game = Game::new(World::named(&unpacked(&packed(&document)), None).unwrap());
    game.run(&[], 2).step(&input(&["use"]));
    let said = game.notes()[0].to_string();
    assert!(
        said.starts_with("it.rhai, line 8: there is no sound \"step1\"") && said.contains("Always export"),
        "{said}"
    );
}

#[test]
fn a_mark_follows_its_asset_or_folder_and_goes_with_it() {
    let mut editor = editor_of(noisy_game());
    let marked = [path("sounds/steps"), path("sounds/unused.wav")].into();
    editor.submit(exporting::mark_always_export(&editor, &marked, true));
    organising::move_folder(&mut editor, &path("sounds/steps"), &path("feet")).unwrap();
    let spare = library::rename_asset(&mut editor, &path("sounds/unused.wav"), "spare").unwrap();
    let reopened = Document::from_files(&editor.document().to_files()).unwrap();
    assert_eq!(
        exported(&reopened, AssetKind::Sound),
        ["step1", "step2", "cell", "extra", "listed", "named", "spare"]
    );
    assert!(!reopened.unused().contains(&path("feet/step2.wav")));

    editor.submit(library::delete_asset(&editor, &spare));
    editor.submit(organising::delete_folder(&editor, &path("feet")));
    assert!(editor.document().settings().always_export.is_empty());
}

#[test]
fn a_project_of_format_1_exports_all_its_assets_if_it_runs_a_script() {
    let upgraded = |document: Document| {
        let mut files = document.to_files();
        let mut settings: serde_json::Value = serde_json::from_slice(&files["backlot.json"]).unwrap();
        settings["format"] = 1.into();
        files.insert("backlot.json".into(), settings.to_string().into_bytes().into());
        let opened = Document::from_files(&files).unwrap();
        Document::from_files(&opened.to_files()).unwrap()
    };
    assert_eq!(exported(&upgraded(noisy_game()), AssetKind::Sound).len(), 7);
    let mut idle = Making::new(KINDS[0]);
    idle.file("idle.rhai", "").file("unused.wav", wav(&[(440.0, 0.05)]));
    assert!(exported(&upgraded(idle.document), AssetKind::Sound).is_empty());
}
