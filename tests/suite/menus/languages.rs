//! Translations, the files that they travel in, and the letters that they need.

use super::*;
use backlot_model::edits::project::languages::take_delivery;
use backlot_model::translation::{State, from_csv, from_po, lines_of, to_csv, to_po};
use serde_json::json;

const COINS: &str = "{n, plural, one {# coin} other {# coins}}";
const MONETY: &str = "{n, plural, one {# moneta} few {# monety} many {# monet}}";
const AWKWARD: [&str; 6] = [
    "=SUM(A1)",
    "'=quoted",
    " Name: {name}",
    "Say \"hi\", \\ then;\ngo",
    "-1 life",
    "@home",
];

fn with_texts(texts: &[&str]) -> Making {
    let mut making = flat();
    for (index, text) in texts.iter().enumerate() {
        making.add(
            &format!("Text {index}"),
            json!({ "Widget": { "size": [300, 30] }, "ScreenText": { "text": text } }),
        );
    }
    making
}

#[test]
fn plurals_follow_the_language_and_a_missing_line_stays_as_it_was_written() {
    for (count, english, polish) in [
        (1, "1 coin", "1 moneta"),
        (22, "22 coins", "22 monety"),
        (5, "5 coins", "5 monet"),
    ] {
        let mut making = with_texts(&[COINS, "Play"]);
        making.rule(
            "Count",
            json!({ "when": "start", "do": [{ "do": "set_variable", "variable": "n", "amount": count }] }),
        );
        add_language(&mut making, "pl", &[(COINS, MONETY)]);
        assert_eq!(speaking(&making, "en").words(), [english, "Play"]);
        assert_eq!(speaking(&making, "pl").words(), [polish, "Play"]);
    }
}

#[test]
fn texts_are_collected_from_boxes_rules_scripts_dialogues_and_tables() {
    let mut making = with_texts(&["Play", "{score}", "{mood}"]);
    making.add(
        "Level",
        json!({ "Widget": {}, "Button": {}, "Dropdown": {}, "ScreenImage": { "named_by": "face_{mood}" } }),
    );

    making.rule("Sign", json!({ "when": "start", "do": [{ "do": "say", "text": "Keep out" }, set_text("mood", "Glad"), set_text("state", "idle")] }));
    making.file(
        "scripts/a.rhai",
        "fn on_start() { say(\"Boo\", 1); print(tr(\"Hm\")); print(\"Not read\"); }",
    );
    making.file("dialogues/a.ink", "Mira: Hello.\n");
    making.file("tables/a.csv", "key,text,price\nk1,A cell,3\n");
    let texts = making.document.player_texts();
    let found = texts
        .iter()
        .filter(|source| source.found.asset.is_some())
        .map(|source| source.text.as_str());
    let wanted = [
        "Mira", "Hello.", "Play", "Easy", "Normal", "Hard", "Keep out", "Boo", "Hm", "A cell", "Glad",
    ];
    assert_eq!(Vec::from_iter(found), wanted);
    assert!(
        ["Resume", "Move left"]
            .iter()
            .all(|text| texts.iter().any(|source| source.text == *text))
    );
}

#[test]
fn missing_outdated_and_faulty_lines_are_told_apart() {
    let mut making = with_texts(&["Open the old gate", "Play", "Hi {name}", COINS, "Exit"]);
    let lines = [
        ("Open the gate", "Otwórz bramę"),
        ("Hi {name}", "Cześć {imię}"),
        (COINS, "{n, plural, one {# moneta} other {# monet}}"),
        ("Exit", "Wyjdź"),
    ];
    add_language(&mut making, "pl", &lines);
    let lines = lines_of(&making.document.player_texts(), making.document.language("pl").unwrap());
    let wanted = [
        State::Outdated("Open the gate".into()),
        State::Missing,
        State::Faulty("it lacks {name}; names in braces are not translated".into()),
        State::Faulty("its plural lacks the form \"many\", as for 0".into()),
        State::Translated,
    ];
    assert_eq!(Vec::from_iter(lines.into_iter().take(5).map(|line| line.state)), wanted);
    assert_eq!(problems(&making.document).len(), 2);
}

#[test]
fn translations_come_back_from_csv_and_po_as_they_went_and_no_cell_is_a_formula() {
    let mut making = with_texts(&AWKWARD);
    let blank = making.document.clone();
    let translations = AWKWARD.map(|text| format!("{text} ü"));
    add_language(
        &mut making,
        "pt-BR",
        &Vec::from_iter(AWKWARD.into_iter().zip(translations.iter().map(String::as_str))),
    );
    let language = making.document.language("pt-BR").unwrap();
    let sheet = to_csv(&making.document);
    let cells = backlot_document::Cells::read(&sheet).unwrap();
    assert!(
        cells
            .rows
            .iter()
            .flatten()
            .all(|cell| !cell.starts_with(['=', '+', '-', '@'])),
        "{sheet}"
    );
    let po = to_po(&making.document, language);
    for delivery in [
        from_csv(&blank, "a.csv", &sheet).unwrap(),
        from_po("a.po", &po, None).unwrap(),
    ] {
        let mut editor = editor_of(blank.clone());
        assert_eq!(take_delivery(&mut editor, "a", &delivery), AWKWARD.len());
        assert_eq!(editor.document().language("pt-BR"), Some(language));
        editor.perform("Undo");
        assert_eq!(*editor.document(), blank);
    }
}

#[test]
fn files_as_people_save_them_read_as_clean_ones_and_broken_ones_name_their_place() {
    let document = flat().document;
    let clean = from_csv(&document, "a.csv", "text,de\nPlay,Spielen\n").unwrap();
    for sheet in [
        "Our texts;\n\nTEXT;DE\n;\nPlay;Spielen\nExit;\n",
        "Deutsch\tText\r\nSpielen\tPlay\r\n",
    ] {
        assert_eq!(from_csv(&document, "a.csv", sheet).unwrap(), clean, "{sheet}");
    }
    let po = "msgid \"\"\r\nmsgstr \"Language: de\\n\" \r\n#, fuzzy\r\n#~ msgid \"Old\"\r\n#~ msgstr \"Alt\"\r\nmsgid  \"Play\"\r\n\r\nmsgstr \"\"\r\n  \"Spielen\"\r\nmsgid \"Exit\"\r\nmsgstr \"\"";
    assert_eq!(from_po("a.po", po, None).unwrap(), clean);
    let faults = [
        (
            from_csv(&document, "a.csv", "text,de,notes\nNo,Nein, danke,\n"),
            "row 2",
        ),
        (
            from_csv(&document, "a.csv", "a,b\n1,2\n"),
            "no row names a column \"text\"",
        ),
        (
            from_csv(&document, "a.csv", "text,de\nPlay,Los\nPlay,Spielen\n"),
            "row 3",
        ),
        (from_csv(&document, "a.csv", "text,de\n\"Play,Los\n"), "line 2"),
        (
            from_po("a.po", "msgid \"\"\nmsgstr \"Language: de\\n\"\n\nmsgid \"Pl\n", None),
            "line 4",
        ),
        (
            from_po("a.po", "msgid \"\"\nmsgstr \"X: y\\n\"\n", None),
            "names no language",
        ),
    ];
    for (outcome, wanted) in faults {
        let error = outcome.unwrap_err().to_string();
        assert!(error.starts_with("a.") && error.contains(wanted), "{error}");
    }
}

#[test]
fn letters_that_no_font_has_are_named_and_latin_greek_and_cyrillic_need_none() {
    let mut making = with_texts(&["Zażółć", "Привет", "Γειά"]);
    assert_eq!(problems(&making.document), [""; 0]);
    add_language(&mut making, "ja", &[("Привет", "やあ")]);
    let wanted =
        "languages/ja.language.json: the game's fonts cannot draw あ や 日 本 語; add a fallback font that can";
    assert_eq!(problems(&making.document), [wanted]);
}

#[test]
fn all_texts_of_a_language_have_one_font() {
    let mut making = with_texts(&["Six", "Eight"]);
    add_language(&mut making, "pl", &[("Six", "Sześć"), ("Eight", "Osiem")]);
    for (code, is_smooth) in [("en", false), ("pl", true)] {
        let is_as_wanted =
            |text: &backlot_world::Text| matches!(text.font, backlot_world::Font::Outlines(_)) == is_smooth;
        assert!(
            with_frame(&speaking(&making, code), [640, 360], |frame| frame
                .texts()
                .all(is_as_wanted)),
            "{code}"
        );
    }
}

#[test]
fn the_work_of_two_translators_on_one_language_merges() {
    let file = |lines: &str| format!("{{ \"code\": \"de\", \"name\": \"Deutsch\", \"lines\": {{ {lines} }} }}");
    let sides = [r#""A": "a""#, r#""A": "a", "B": "b""#, r#""A": "aa", "C": "c""#].map(file);
    let merged = backlot_document::merge_files(sides.each_ref().map(|text| ("de.language.json", text.as_bytes())));
    let language: serde_json::Value = serde_json::from_str(&merged.unwrap().text).unwrap();
    assert_eq!(language["lines"], json!({ "A": "aa", "B": "b", "C": "c" }));
}
