//! Text in other encodings, and names in other scripts.

use crate::support::driver::Driver;
use crate::support::*;
use backlot_document::{Document, Encoding, Files, Store, check};
use serde_json::json;
use std::path::Path;

const RUSSIAN: &str = "Дорога на север закрыта";
const JAPANESE: &str = "北の道は通れません";

fn table(line: &str, encoding: &str) -> Vec<u8> {
    let text = format!("name,line\nguard,{line}\n");
    Encoding::for_label(encoding.as_bytes()).unwrap().encode(&text).0.into()
}

fn line_of(document: &Document) -> &str {
    document
        .blob(&path("tables/lines.csv"))
        .unwrap()
        .table()
        .unwrap()
        .cell("guard", "line")
        .unwrap()
}

fn write(root: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
    std::fs::write(root.join(name), bytes).unwrap();
}

#[test]
fn an_import_names_the_encoding_as_the_cause_and_stores_utf_8_once_it_is_told_which() {
    for (line, encoding) in [
        (RUSSIAN, "windows-1251"),
        (JAPANESE, "Shift_JIS"),
        ("Café fermé", "latin1"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), "lines.csv", table(line, encoding));
        let import = ["import", "lines.csv", "--into", "game"];
        let refused = backlot(folder.path(), &import);
        assert!(
            refused.status == 1
                && refused
                    .errors
                    .contains("lines.csv, line 2: the text's encoding is not UTF-8")
        );
        assert!(refused.errors.contains("--encoding") && !folder.path().join("game").exists());
        assert_eq!(
            backlot(folder.path(), &[&import[..], &["--encoding", encoding]].concat()).status,
            0
        );
        assert_eq!(
            *files_in(&folder.path().join("game"))["tables/lines.csv"],
            table(line, "utf-8")
        );
    }
}

#[test]
fn a_byte_order_mark_goes_before_the_encoding_that_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("\u{feff}name,line\nguard,{RUSSIAN}\n");
    write(
        folder.path(),
        "lines.csv",
        text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>(),
    );
    assert_eq!(
        backlot(
            folder.path(),
            &["import", "lines.csv", "--into", "game", "--encoding", "gbk"]
        )
        .status,
        0
    );
    assert_eq!(line_of(&Store::open(&folder.path().join("game")).unwrap().1), RUSSIAN);
}

#[test]
fn a_model_needs_its_encoding_for_its_names_and_not_for_its_comments() {
    let folder = tempfile::tempdir().unwrap();
    let triangle = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    write(
        folder.path(),
        "signed.obj",
        [b"# \xa9 an exporter\n", &triangle[..]].concat(),
    );
    write(
        folder.path(),
        "named.obj",
        [b"o \xc4\xee\xec\n", &triangle[..]].concat(),
    );
    assert_eq!(
        backlot(folder.path(), &["import", "signed.obj", "--into", "game"]).status,
        0
    );
    assert!(
        backlot(folder.path(), &["import", "named.obj", "--into", "game"])
            .errors
            .contains("line 1: the text's encoding")
    );
    backlot(
        folder.path(),
        &["import", "named.obj", "--into", "game", "--encoding", "cp1251"],
    );
    let document = backlot_import::open_project(&folder.path().join("game")).unwrap().1;
    let parts: Vec<_> = document
        .model(&path("models/named.obj"))
        .unwrap()
        .content()
        .unwrap()
        .part_names()
        .collect();
    assert_eq!(parts, ["Дом"]);
}

fn choose_cyrillic(app: &mut Driver) {
    app.click("Encoding");
    app.click("Cyrillic (windows-1251)");
    assert!(app.says(RUSSIAN), "the preview shows the text");
    app.click("Use this encoding");
}

#[test]
fn the_editor_asks_for_the_encoding_with_a_preview_on_import_and_in_problems() {
    let mut app = Driver::platformer();
    let outside = tempfile::tempdir().unwrap();
    write(outside.path(), "lines.csv", table(RUSSIAN, "windows-1251"));
    app.drop_file(&outside.path().join("lines.csv"));
    choose_cyrillic(&mut app);
    assert_eq!(line_of(app.editor().document()), RUSSIAN);

    let project = tempfile::tempdir().unwrap();
    Store::create(project.path(), &sample()).unwrap();
    write(project.path(), "tables/lines.csv", table(RUSSIAN, "windows-1251"));
    let mut app = Driver::start(Some(project.path()));
    app.click("Problems (1)");
    app.click("Choose its encoding…");
    choose_cyrillic(&mut app);
    assert_eq!(
        (line_of(app.editor().document()), check(app.editor().document())),
        (RUSSIAN, vec![])
    );
}

#[test]
fn the_upgrade_converts_the_texts_of_format_1_as_they_read_then_and_lists_them() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "backlot.json", json!({ "format": 1 }).to_string());
    write(folder.path(), "tables/lines.csv", table("Café fermé", "windows-1252"));
    write(folder.path(), "scripts/plain.rhai", "// Déjà en UTF-8\n");
    let (mut store, document) = Store::open(folder.path()).unwrap();
    assert_eq!(line_of(&document), "Café fermé");
    let notes = store.upgrade_notes();
    assert!(
        notes.len() == 1 && notes[0].starts_with("tables/lines.csv is not UTF-8"),
        "{notes:?}"
    );
    assert!(backlot(folder.path(), &["check", "."]).errors.contains(&notes[0]));
    store.save(&document).unwrap();
    assert_eq!(
        *files_in(folder.path())["tables/lines.csv"],
        table("Café fermé", "utf-8")
    );
    let (store, saved) = Store::open(folder.path()).unwrap();
    assert!(saved == document && store.upgrade_notes().is_empty());
}

#[test]
fn files_whose_accents_are_stored_as_marks_are_found_by_scenes_that_store_them_as_letters() {
    let components = json!({ "Sprite": { "image": "images/forêt.png" }, "scripts/fée.rhai": { "speed": 4 } });
    let scene = json!({ "kind": "2d", "entities": [{ "id": "1", "name": "Fairy", "components": components }] });
    let mut files: Files = Document::new("Game").to_files();
    files.insert("scenes/a.scene.json".into(), scene.to_string().as_bytes().into());
    files.insert(
        "images/fore\u{302}t.png".into(),
        sample().to_files()["images/coin.png"].clone(),
    );
    files.insert(
        "scripts/fe\u{301}e.rhai".into(),
        b"let speed = 1;\nfn on_start() { set(\"speed\", this.speed); }"[..].into(),
    );
    let document = Document::from_files(&files).unwrap();
    assert_eq!(check(&document), []);
    let mut game = backlot_sim::Game::new(backlot_world::World::named(&document, None).unwrap()).in_project(&document);
    game.step(&input(&[]));
    assert_eq!(json!(game.variables()["speed"]), 4);
}
