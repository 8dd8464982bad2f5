//! The settings screen beside a running game: when it opens, and how what is chosen there reaches the game.

use super::menu::{self, Menu, Response};
use super::preferences::Preferences;
use crate::painter::Painter;
use backlot_document::{Document, Settings};
use backlot_sim::{Heard, Options, Runner};
use backlot_world::Frame;
use glam::{UVec2, Vec2};

/// Whether the game has no use for a control.
pub(crate) fn is_unbound(runner: &Runner, control: &str) -> bool {
    let usual = &runner.game().world().assets().settings().actions;
    let actions = runner.bindings.as_ref().unwrap_or(usual).iter();
    !actions
        .flat_map(|action| action.controls())
        .any(|bound| bound.eq_ignore_ascii_case(control))
}

/// The player and the editor's play both have one.
#[derive(Default)]
pub struct SettingsScreen {
    pub(crate) preferences: Preferences,
    /// The options as the game was last given them. Its own sliders may have changed those since.
    given: Option<Options>,
    menu: Option<Menu>,
    pointer: Option<Vec2>,
    has_quit: bool,
}

impl SettingsScreen {
    pub(crate) fn with(preferences: Preferences) -> Self {
        Self {
            preferences,
            ..Self::default()
        }
    }

    pub fn is_open(&self) -> bool {
        self.menu.is_some()
    }

    /// Whether Quit has been chosen.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Gives a game the controls and the options that the player has chosen.
    pub(crate) fn give_to(&mut self, runner: &mut Runner) {
        let game = runner.game().world().assets().settings();
        let options = self.preferences.options(game);
        let is_rebound = !self.preferences.keys.is_empty();
        runner.bindings = is_rebound.then(|| self.preferences.bindings(&game.actions));
        runner.options = options;
        self.given = Some(options);
    }

    /// Takes up what the game's last steps have done to the options.
    pub fn follow(&mut self, runner: &mut Runner) {
        if let Some(given) = self.given {
            self.preferences.take_changes(given, runner.options);
        }
        self.give_to(runner);
    }

    pub fn open(&mut self, runner: &mut Runner, document: &Document) {
        runner.release_all();
        // The players of a network game share one language.
        let offers_languages = document.language_choices().len() > 1 && runner.game().viewer().is_none();
        let menu = self.menu.insert(Menu::new(document, offers_languages));
        menu.follow_language(runner.language());
    }

    /// Opens the game's own menu, or else this.
    pub(crate) fn open_menu(&mut self, runner: &mut Runner, document: &Document) {
        if !runner.press_own_menu() {
            self.open(runner, document);
        }
    }

    /// A key or a button has gone down. Returns whether that was for the screen, and not for the game.
    pub fn press(&mut self, control: &str, runner: &mut Runner, document: &Document, screen: UVec2) -> bool {
        let Some(menu) = &mut self.menu else {
            match control {
                "Escape" | "PadStart" if is_unbound(runner, control) => self.open_menu(runner, document),
                "F10" if is_unbound(runner, control) => self.open(runner, document),
                _ => return false,
            }
            return true;
        };
        let game = document.settings();
        let response = match self.pointer {
            Some(at) if control == "MouseLeft" => menu.click(at, screen, &mut self.preferences, game),
            _ => menu.press(control, &mut self.preferences, game),
        };
        match response {
            Response::Stay => {}
            Response::NextLanguage => {
                let choices = document.language_choices();
                let present = choices.iter().position(|(code, _)| *code == runner.language());
                let (next, _) = choices[present.map_or(0, |index| (index + 1) % choices.len())];
                runner.choose_language(next);
                menu.follow_language(next);
            }
            Response::Resume | Response::Quit => {
                self.has_quit |= response == Response::Quit;
                self.menu = None;
                runner.release_all();
            }
        }
        self.give_to(runner);
        true
    }

    /// The pointer is at a pixel of the screen, or has left it.
    pub fn point(&mut self, at: Option<Vec2>, screen: UVec2) {
        let has_moved = std::mem::replace(&mut self.pointer, at) != at;
        if let (Some(menu), Some(at), true) = (&mut self.menu, at, has_moved) {
            menu.point(at, screen);
        }
    }

    /// Applies the volumes. Only the music goes on under the screen, so that its volume can be judged.
    pub fn adjust_sounds(&self, sounds: &mut Vec<Heard>, runner: &Runner) {
        sounds.retain(|sound| sound.streamed || !self.is_open());
        for sound in sounds {
            sound.gain *= runner.options.gain(sound.streamed);
        }
    }

    pub(crate) fn paint(&self, painter: &mut Painter, game: &Settings) {
        if let Some(menu) = &self.menu {
            menu.draw(painter, &self.preferences, game);
        }
    }

    /// Adds it to the game's frame, if it is open.
    pub fn draw(&self, frame: &mut Frame, runner: &Runner) {
        let game = frame.assets.settings();
        let scale = menu::scale(frame.shown_size());
        self.paint(&mut Painter::new(frame, scale, runner.language()), game);
    }
}
