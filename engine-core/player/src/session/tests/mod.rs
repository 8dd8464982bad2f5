//! Sessions as players meet them. Time passes only as a test lets it.

mod network;

use super::*;
use crate::saves::by_value::ByValue;
use crate::saves::storage::{Nowhere, Storage};
use crate::settings::preferences::{Binding, Preferences};
use backlot_document::{Error, Store};
use glam::Vec2;
use glam::vec2;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Its files, and whether it is full.
#[derive(Clone, Default)]
struct Memory(Rc<RefCell<BTreeMap<String, String>>>, Rc<Cell<bool>>);

impl Storage for Memory {
    fn names(&self) -> Vec<String> {
        self.0.borrow().keys().cloned().collect()
    }
    fn place(&self, name: &str) -> String {
        name.into()
    }
    fn read(&self, name: &str) -> Result<Vec<u8>> {
        self.0
            .borrow()
            .get(name)
            .map(|text| text.clone().into())
            .ok_or_else(|| Error::new(name, "no such file"))
    }
    fn write(&self, name: &str, text: &str) -> Result<()> {
        if self.1.get() {
            return Err(Error::new(name, "the storage is full"));
        }
        self.0.borrow_mut().insert(name.into(), text.into());
        Ok(())
    }
    fn rename(&self, _: &str, _: &str) -> Result<()> {
        unreachable!()
    }
}

fn meadow(files: &Memory) -> Session {
    let document = Store::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../projects/platformer").as_ref())
        .unwrap()
        .1;
    let files = Some(SaveFiles::open(files.clone()));
    let mut session = Session::new(
        document,
        Some("scenes/meadow.scene.json"),
        Replay::default(),
        files,
        None,
    )
    .unwrap();
    session.resize(UVec2::new(1280, 720));
    session
}

/// What a player does, and sees.
trait Playing {
    fn tap(&mut self, controls: &[&str]);
    fn middle_of(&mut self, label: &str) -> Vec2;
    fn click(&mut self, at: Vec2);
    /// How far right the hero goes in half a second.
    fn run(&mut self) -> f32;
    fn wait(&mut self, tenths: usize);
    fn shows(&mut self, words: &str) -> bool;
    fn variable(&self, name: &str) -> Value;
    /// In the village's square.
    fn use_the_lantern(&mut self);
}

impl Playing for Session {
    fn tap(&mut self, controls: &[&str]) {
        for control in controls.iter() {
            for down in [true, false] {
                self.set(control, down);
            }
        }
    }

    fn middle_of(&mut self, label: &str) -> Vec2 {
        self.frame()
            .texts()
            .find(|text| text.text == label)
            .unwrap_or_else(|| panic!("no {label}"))
            .area
            .centre()
    }

    fn click(&mut self, at: Vec2) {
        self.point(Some(at));
        self.tap(&["MouseLeft"]);
    }

    fn run(&mut self) -> f32 {
        let x = |session: &Self| {
            let hero = session
                .local
                .runner
                .game()
                .world()
                .scene()
                .entities()
                .find(|entity| entity.component("Platformer").is_some());
            session.local.runner.game().position(hero.unwrap().id).unwrap().x
        };
        let before = x(self);
        for _ in 0..5 {
            self.advance(0.1, false);
        }
        x(self) - before
    }

    fn wait(&mut self, tenths: usize) {
        for _ in 0..tenths {
            self.advance(0.1, false);
        }
    }

    fn shows(&mut self, words: &str) -> bool {
        self.frame().texts().any(|text| text.text.contains(words))
    }

    fn variable(&self, name: &str) -> Value {
        self.report()["variables"][name].clone()
    }

    fn use_the_lantern(&mut self) {
        self.local.runner.prompt(
            r#"let hero = all_with("TopDown")[0]; hero.position = vec(232, 150); say("", 1)"#,
            None,
        );
        self.wait(2);
        self.tap(&["KeyE"]);
        self.wait(2);
    }
}

#[test]
fn a_player_rebinds_a_key_and_sets_the_volume_and_both_are_kept() {
    let files = Memory::default();
    let mut session = meadow(&files);
    session.tap(&["Escape", "ArrowDown", "ArrowLeft", "ArrowLeft"]);
    let music = session.middle_of("Music");
    session.click(music.with_x(640.0 + 3.0 * (150.0 - 136.0 + 55.0)));
    for label in ["Controls", "Move right"] {
        let at = session.middle_of(label);
        session.click(at);
    }
    session.tap(&["KeyL"]);
    session.middle_of("L");
    assert_eq!((session.run(), session.local.runner.game().ticks()), (0.0, 0));

    let mut session = meadow(&files);
    assert_eq!(
        (
            session.local.settings.preferences.volume,
            session.local.settings.preferences.music
        ),
        (8, 5)
    );
    session.set("KeyD", true);
    assert_eq!(session.run(), 0.0);
    session.set("KeyL", true);
    assert!(session.run() > 20.0);
}

fn sample(name: &str) -> Document {
    Store::open(format!("{}/../../projects/{name}", env!("CARGO_MANIFEST_DIR")).as_ref())
        .unwrap()
        .1
}

fn begin(document: Document, scene: Option<&str>, storage: impl Storage + 'static) -> Session {
    let mut session = Session::new(document, scene, Replay::default(), Some(SaveFiles::open(storage)), None).unwrap();
    session.resize(UVec2::new(1280, 720));
    session
}

#[test]
fn a_save_that_cannot_be_written_is_told_to_the_game_and_the_player() {
    let files = Memory::default();
    files.1.set(true);
    let mut session = begin(sample("village"), Some("Square"), files.clone());
    session.use_the_lantern();
    assert!(session.shows("The game could not be saved") && session.shows("The lantern flickers"));
    assert!(!session.shows("Your game is saved"));
    assert_eq!(session.variable("saved_1"), false);

    files.1.set(false);
    session.wait(70);
    session.use_the_lantern();
    assert!(session.shows("Your game is saved") && !session.shows("could not"));
    assert_eq!(
        (session.variable("saved_1"), files.names()),
        (json!(true), vec!["slot-1.save.json".to_owned()])
    );

    files.1.set(true);
    session.use_the_lantern();
    assert!(session.shows("The game could not be saved"));
    assert_eq!(session.variable("saved_1"), true, "the earlier game is still there");
}

#[test]
fn without_any_storage_a_game_starts_quietly_and_tells_of_the_first_save() {
    let mut session = begin(sample("village"), Some("Square"), Nowhere("it is turned off"));
    session.wait(20);
    assert!(!session.shows("could not"));
    session.use_the_lantern();
    assert!(session.shows("The game could not be saved"));
}

#[test]
fn continuing_a_damaged_slot_tells_the_player() {
    let files = Memory::default();
    files.write("slot-1.save.json", r#"{"format": 1, "sce"#).unwrap();
    let mut session = begin(sample("village"), None, files);
    session.wait(2);
    let at = session.middle_of("Continue");
    session.click(at);
    session.wait(2);
    assert!(session.shows("The saved game could not be loaded"));
    assert_eq!(session.report()["scene"], "Title");
}

#[test]
fn two_tabs_keep_each_others_settings() {
    let files = Memory::default();
    let mut first = meadow(&files);
    let mut second = meadow(&files);
    let actions = first.settings().actions.clone();
    first.local.settings.preferences.volume = 3;
    first
        .local
        .settings
        .preferences
        .bind(&actions, &Binding::positive("jump"), "KeyZ");
    first.wait(1);
    second.local.settings.preferences.music = 4;
    second
        .local
        .settings
        .preferences
        .bind(&actions, &Binding::positive("use"), "KeyX");
    second.wait(1);
    let kept = meadow(&files).local.settings.preferences;
    assert_eq!(
        (
            kept.volume,
            kept.music,
            &*kept.keys["jump"][0][0],
            &*kept.keys["use"][0][0]
        ),
        (3, 4, "KeyZ", "KeyX")
    );
}

#[test]
fn two_tabs_that_do_not_yet_see_each_others_writes_keep_all_of_them() {
    let earlier = r#"{ "effects": 7, "keys": { "fire": [["KeyQ"], []], "use": [["KeyR"], []] } }"#;
    let views = [(); 2].map(|()| Memory::default());
    let [mut first, mut second] = views.clone().map(|view| {
        view.write("settings.json", earlier).unwrap();
        begin(sample("platformer"), None, ByValue(view))
    });
    let actions = first.settings().actions.clone();
    let preferences = &mut first.local.settings.preferences;
    preferences.volume = 3;
    preferences.bind(&actions, &Binding::positive("jump"), "KeyZ");
    second.local.settings.preferences.music = 4;
    second.local.settings.preferences.keys.remove("use");
    first.wait(1);
    second.wait(1);

    // The browser brings the two together, and the later write of an entry wins.
    let settled = Memory::default();
    for view in views {
        settled.0.borrow_mut().extend(view.0.take());
    }
    let kept = begin(sample("platformer"), None, ByValue(settled))
        .local
        .settings
        .preferences;
    assert_eq!((kept.volume, kept.music, kept.effects), (3, 4, 7));
    assert_eq!(kept.keys["jump"][0][0], "KeyZ");
    assert!(!kept.keys.contains_key("use"));
}

#[test]
fn two_tabs_keep_each_others_lasting_values_and_the_higher_score() {
    let mut document = sample("village");
    let settings = Settings {
        lasting: vec!["best".into(), "seen".into()],
        ..document.settings().clone()
    };
    document.apply(&mut backlot_document::Patch::Settings(Arc::new(settings)));
    let files = Memory::default();
    let [mut first, mut second] = [(); 2].map(|()| begin(document.clone(), None, files.clone()));
    let run = |session: &mut Session, code: &str| {
        session.local.runner.prompt(code, None);
        session.wait(1);
    };
    let stored = || serde_json::from_slice::<Value>(&files.read("lasting.json").unwrap()).unwrap();
    second.wait(1);
    run(&mut first, r#"set("best", 100)"#);
    run(&mut second, r#"set("seen", true)"#);
    assert_eq!(stored(), json!({ "best": 100, "seen": true }));

    second.focus(true);
    second.wait(1);
    run(&mut second, r#"set("best", max(get("best"), 20))"#);
    assert_eq!(stored(), json!({ "best": 100, "seen": true }));
}

#[test]
fn binding_a_key_that_is_in_use_swaps_the_two() {
    let actions = backlot_document::InputAction::starters();
    let mut preferences = Preferences::default();
    preferences.bind(&actions, &Binding::positive("jump"), "KeyE");
    assert_eq!(preferences.keys["jump"][0], ["KeyE", "PadSouth", "Period"]);
    assert_eq!(preferences.keys["use"][0], ["Space", "Enter", "PadWest"]);
    preferences.bind(&actions, &Binding::positive("jump"), "Space");
    assert!(preferences.keys.is_empty());
}

#[test]
fn the_game_waits_while_another_window_has_the_keyboard() {
    let mut session = meadow(&Memory::default());
    session.focus(false);
    session.run();
    session.middle_of("Paused");
    assert_eq!(session.local.runner.game().ticks(), 0);
    session.focus(true);
    session.run();
    assert!(session.local.runner.game().ticks() >= 29);
}

#[test]
fn a_thumb_on_the_stick_runs_and_another_finger_opens_the_settings() {
    let mut session = meadow(&Memory::default());
    let discs = |session: &mut Session| {
        let disc = |piece: &backlot_world::Piece| {
            if let backlot_world::Piece::Disc { area, .. } = piece {
                Some(*area)
            } else {
                None
            }
        };
        session.frame().screen.iter().filter_map(disc).collect::<Vec<_>>()
    };
    assert!(discs(&mut session).is_empty());
    for at in [Some(vec2(640.0, 360.0)), None] {
        session.touch(1, at);
    }
    let stick = discs(&mut session)[0];
    for at in [stick.centre(), stick.centre() + Vec2::X * 500.0] {
        session.touch(2, Some(at));
    }
    assert!(session.run() > 20.0);
    session.touch(2, None);
    session.run();
    assert_eq!(session.run(), 0.0);
    session.touch(3, Some(vec2(640.0, 30.0)));
    session.middle_of("Settings");
}

#[test]
fn a_game_begins_in_the_systems_language_and_keeps_the_one_that_is_chosen() {
    let files = Memory::default();
    let launch = || {
        let mut session = begin(sample("village"), None, files.clone());
        session.resize(UVec2::new(1280, 720));
        session.suggest_language(["fr-FR", "ru_RU.UTF-8", "en"].map(String::from));
        session.wait(1);
        session
    };
    let mut session = launch();
    assert!(session.shows("Новая игра"));
    session.tap(&["F10"]);
    let language = session.middle_of("Язык");
    session.click(language);
    assert!(session.middle_of("שפה").x > session.middle_of("עברית").x);
    let is_hebrew = |text: &backlot_world::Text| !text.text.is_ascii();
    assert!(session.frame().texts().all(is_hebrew));
    session.tap(&["Escape"]);
    session.wait(1);
    assert!(launch().shows("משחק חדש"));
}
