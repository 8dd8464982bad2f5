//! Menus, conversations and languages.

mod controls;
mod dialogue;
mod exporting;
mod journeys;
mod languages;
mod layout;
mod village;

use crate::support::making::*;
use crate::support::*;
use backlot_document::{Asset, Bounds, Language, Patch, SceneKind};
use backlot_sim::{Game, Input};
use std::sync::Arc;

fn flat() -> Making {
    Making::new(SceneKind::Flat)
}

/// Where a text is on a screen of 640 × 360.
fn area_of(game: &Game, words: &str) -> Bounds {
    let found = with_frame(game, [640, 360], |frame| {
        frame.texts().find(|text| text.text == words).map(|text| text.area)
    });
    found.unwrap_or_else(|| panic!("no \"{words}\" among {:?}", game.words()))
}

fn click_on(game: &mut Game, words: &str) {
    let at = area_of(game, words).centre().as_ivec2();
    game.click(at.into()).run(&[], 2);
}

/// Pushes the stick once: 1 is right, or up.
fn push(game: &mut Game, axis: &str, way: f32) {
    game.step(&Input::default().with_axis(axis, way));
    game.run(&[], 1);
}

fn shows(game: &Game, words: &str) -> bool {
    game.words().iter().any(|text| text == words)
}

fn add_language(making: &mut Making, code: &str, lines: &[(&str, &str)]) {
    let file = path(&format!("languages/{code}.language.json"));
    let language = Language {
        lines: lines
            .iter()
            .map(|(text, line)| (text.to_string(), line.to_string()))
            .collect(),
        ..Language::of_code(code)
    };
    making
        .document
        .apply(&mut Patch::put_asset(&file, Asset::Language(Arc::new(language))));
    making.settings(|settings| settings.languages.push(Some(file)));
}

fn set_text(variable: &str, text: &str) -> serde_json::Value {
    serde_json::json!({ "do": "set_variable", "variable": variable, "expressions": { "amount": format!("{text:?}") } })
}

/// A rule that sets the language as the game begins.
fn speaking(making: &Making, code: &str) -> Game {
    let rule = serde_json::json!({ "when": "start", "do": [set_text("language", code)] });
    let mut game = making.clone().rule("Speaker", rule).game();
    game.run(&[], 2);
    game
}

fn problems(document: &backlot_document::Document) -> Vec<String> {
    backlot::check(document).iter().map(ToString::to_string).collect()
}
