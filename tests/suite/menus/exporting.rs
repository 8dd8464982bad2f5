//! What an export takes along for its texts: glyphs, and a player.

use super::*;
use backlot_document::{AssetKind, Document};
use backlot_model::{System, Target, export};
use backlot_world::text::Face;
use serde_json::{Value, json};

fn with_box(components: Value) -> Making {
    flat().add("Box", components).clone()
}

fn saying(text: &str) -> Making {
    with_box(json!({ "Widget": { "size": [300, 30] }, "ScreenText": { "text": text } }))
}

fn exported(making: &Making) -> Document {
    let folder = tempfile::tempdir().unwrap();
    let pack = export(&making.document, &Target::Pack, folder.path(), &Default::default()).unwrap();
    unpacked(&std::fs::read(pack.path).unwrap())
}

fn font_of(game: &Document) -> Option<(Face, usize)> {
    let file = game.blob(game.paths(AssetKind::Font).next()?)?;
    Some((Face::of(file)?, file.bytes().len()))
}

#[test]
fn an_export_has_only_the_glyphs_that_it_needs_unless_it_takes_typed_text() {
    assert!(font_of(&exported(&saying("Hello"))).is_none());
    let mut making = saying("Привет, AVATAR");
    let game = exported(&making);
    let (face, bytes) = font_of(&game).unwrap();
    assert!(
        face.has('П') && face.has('Т') && !face.has('ж') && bytes < 150_000,
        "{bytes}"
    );
    let width = |document: &Document| {
        let game = Game::new(backlot_world::World::named(document, None).unwrap());
        with_frame(&game, [640, 360], |frame| {
            frame.texts().next().unwrap().size_within(1e4)
        })
    };
    assert_eq!(width(&game), width(&making.document));
    making.add("Name", json!({ "Widget": {}, "Button": { "types_into": "name" } }));
    assert!(font_of(&exported(&making)).unwrap().0.has('ж'));
}

#[test]
fn an_export_takes_the_smallest_player_that_has_what_the_game_uses() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["player", "player-lean", "player-menus"] {
        std::fs::write(folder.path().join(format!("{name}.exe")), format!("{name}:")).unwrap();
    }
    let talking = flat()
        .file("dialogues/a.ink", "Hi.\n")
        .rule(
            "A",
            json!({ "when": "start", "do": [{ "do": "talk", "dialogue": "dialogues/a.ink" }] }),
        )
        .clone();
    let cases = [
        (saying("Hello"), "player-lean:"),
        (
            saying("Hello").file("dialogues/unused.ink", "Hi.\n").clone(),
            "player-lean:",
        ),
        (saying("Привет"), "player-menus:"),
        (with_box(json!({ "Widget": {}, "Container": {} })), "player-menus:"),
        (with_box(json!({ "Widget": { "fits": "down" } })), "player-menus:"),
        (talking, "player:"),
    ];
    for (index, (making, wanted)) in cases.into_iter().enumerate() {
        let target = Target::Desktop(System::Windows, folder.path().join("player.exe"));
        let game = export(
            &making.document,
            &target,
            &folder.path().join(index.to_string()),
            &Default::default(),
        )
        .unwrap();
        assert!(
            std::fs::read(game.path).unwrap().starts_with(wanted.as_bytes()),
            "case {index}"
        );
    }
}
