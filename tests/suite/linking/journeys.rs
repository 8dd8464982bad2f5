//! Linked sources in the real window.

use super::studio::*;
use crate::support::driver::Driver;
use crate::support::*;
use backlot::Startup;
use backlot_document::{Document, Store};
use egui::Key;
use std::cell::RefCell;
use std::rc::Rc;

fn has(app: &Driver, name: &str) -> bool {
    app.editor().scene().unwrap().find(name).is_some()
}

#[test]
fn a_saved_map_comes_in_as_one_undo_step_and_into_a_running_game() {
    let studio = Studio::new();
    let source = studio.file("art/cave.tmx");
    let save = |objects: &str, minutes| save_as_of(&source, map("1,1,1,1,1,1", objects), minutes);
    save("", 0);
    let mut app = Driver::keeping(Some(&studio.file("game")), &studio.file("user"));
    app.drop_file(&source);

    save(r#"<object id="1" name="Door"/>"#, 1);
    app.wait_for("the door", |app| has(app, "Door"));
    assert_eq!(app.editor().step_label(1), Some("Bring in cave.tmx"));
    app.ctrl(Key::Z);
    app.settle();
    assert!(!has(&app, "Door"));
    app.ctrl(Key::Y);

    app.key(Key::F6);
    save(r#"<object id="1" name="Door"/><object id="2" name="Rat"/>"#, 2);
    app.wait_for("the rat", |app| has(app, "Rat"));
    assert!(app.editor().is_running());
    app.key(Key::F8);
    assert!(has(&app, "Rat") && !app.editor().is_playing() && app.editor().playtests().tweaks.is_none());

    // What is saved while the editor is closed comes in as it opens.
    app.ctrl(Key::S);
    app.settle();
    drop(app);
    save(r#"<object id="3" name="Bat"/>"#, 3);
    let mut app = Driver::keeping(Some(&studio.file("game")), &studio.file("user"));
    app.wait_for("the bat", |app| has(app, "Bat"));
}

#[test]
fn an_asset_opens_its_source_and_a_project_that_is_saved_later_links_it_from_its_folder() {
    let studio = Studio::new();
    let source = studio.file("art/hero.ase");
    save_as_of(&source, sheet(&[RED, GREEN], &[]), 0);
    let opened = Rc::new(RefCell::new(Vec::new()));
    let heard = opened.clone();
    let open_file = Box::new(move |file: &std::path::Path| heard.borrow_mut().push(file.to_owned()));
    let mut app = Driver::of(Startup {
        open_file: Some(open_file),
        ..Startup::default()
    });
    app.settle();
    app.drop_file(&source);
    app.command("Open in its own program");
    app.command("Show in folder");
    let real = source.canonicalize().unwrap();
    assert_eq!(*opened.borrow(), [&real, real.parent().unwrap()]);

    app.ctrl(Key::S);
    app.answer(&studio.file("saved"));
    let source_of = |document: &Document| document.links().next().unwrap().1.source.clone();
    assert_eq!(
        source_of(&Store::open(&studio.file("saved")).unwrap().1),
        "../art/hero.ase"
    );
    assert!(app.editor().is_saved() && app.says("../art/hero.ase"));

    let frames = |app: &Driver| {
        app.editor()
            .document()
            .image(&path("images/hero.png"))
            .unwrap()
            .frame_count()
    };
    save_as_of(&source, sheet(&[RED, GREEN, BLUE], &[]), 1);
    app.wait_for("the third frame", |app| frames(app) == 3);

    let other = studio.file("art/knight.ase");
    save_as_of(&other, sheet(&[BLUE; 4], &[]), 2);
    app.command("Relink…");
    app.answer(&other);
    assert_eq!(
        (frames(&app), &*source_of(app.editor().document())),
        (4, "../art/knight.ase")
    );

    app.command("Unlink");
    assert_eq!((frames(&app), app.editor().document().links().count()), (4, 0));
    app.ctrl(Key::Z);
    assert_eq!(source_of(app.editor().document()), "../art/knight.ase");
}
