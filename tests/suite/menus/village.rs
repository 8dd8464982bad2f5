//! The sample that has all of it.

use super::*;
use backlot_model::translation::{State, lines_of};
use backlot_world::World;
use serde_json::json;

fn village() -> backlot_document::Document {
    backlot_document::Store::open(&repository().join("projects/village"))
        .unwrap()
        .1
}

fn walk(game: &mut Game, axis: &str, ticks: usize) {
    for _ in 0..ticks {
        game.step(&Input::default().with_axis(axis, 1.0));
    }
}

#[test]
fn every_text_is_translated() {
    let document = village();
    assert_eq!(document.language_choices().len(), 3);
    for (path, language) in document.languages() {
        let mut lines = lines_of(&document.player_texts(), language).into_iter();
        assert_eq!(
            lines
                .find(|line| line.state != State::Translated)
                .map(|line| line.source.text),
            None,
            "{path}"
        );
    }
}

#[test]
fn tea_is_bought_from_the_pedlar_and_drunk_in_hebrew_and_no_text_overflows() {
    let document = village();
    let mut game = Game::new(World::named(&document, Some("Square")).unwrap()).in_project(&document);
    let fits = |game: &Game| with_frame(game, [1280, 720], |frame| !frame.texts().any(|text| text.overflows()));
    game.run(&[], 2).tap("menu");
    for words in ["Options", "English", "עברית", "חזרה"] {
        click_on(&mut game, words);
        assert!(fits(&game), "after {words}");
    }
    walk(&mut game, "move_x", 35);
    walk(&mut game, "move_y", 18);
    game.tap("use").run(&[], 70);
    for words in ["הראי לי את הסחורה.", "תה", "צעיף", "תלתן"] {
        assert!(fits(&game), "before {words}");
        click_on(&mut game, words);
    }
    assert!(game.value("inventory") == json!(["Tea", "Scarf"]) && shows(&game, "יש לך מטבע אחד"));
    game.tap("menu").tap("inventory");
    click_on(&mut game, "תה");
    assert_eq!(game.value("inventory"), json!(["Scarf"]));
}
