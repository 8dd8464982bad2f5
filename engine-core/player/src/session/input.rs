//! Hands keys, the pointer and fingers to the settings screen while that is open, and otherwise to the game.

use super::{Session, hud};
use crate::settings::screen::is_unbound;
use glam::{UVec2, Vec2};

impl Session {
    pub(super) fn is_unbound(&self, control: &str) -> bool {
        is_unbound(&self.local.runner, control)
    }

    /// Returns whether the press was for the settings screen.
    pub(super) fn press_menu(&mut self, control: &str) -> bool {
        let local = &mut self.local;
        let is_taken = local
            .settings
            .press(control, &mut local.runner, &local.document, self.screen_size);
        if is_taken {
            local.hud.dismiss();
        }
        is_taken
    }

    /// A key or a mouse button, named as bindings have it.
    pub(crate) fn set(&mut self, control: &str, down: bool) {
        if down {
            self.is_unfocused = false;
            self.local.runner.by_pad = false;
            if !control.starts_with("Mouse") {
                self.local.runner.by_touch = false;
            }
            if control == "F11" && self.is_unbound(control) {
                self.set_full_screen(!self.is_full_screen());
                return;
            }
            if self.press_menu(control) {
                return;
            }
        }
        self.local.runner.controls.set(control, down);
    }

    /// What a key has written, for a text field of the game.
    pub(crate) fn type_in(&mut self, text: &str) {
        self.local.runner.controls.type_in(&text.replace('\r', "\n"));
    }

    /// Takes a pixel of the screen to one of the game's picture, and gives that picture's size.
    fn in_picture(&self, at: Vec2) -> (Vec2, UVec2) {
        let size = self.quality.picture(self.screen_size);
        (at + (size - self.screen_size).as_vec2() / 2.0, size)
    }

    pub(crate) fn point(&mut self, at: Option<Vec2>) {
        self.local.settings.point(at, self.screen_size);
        if at.is_none() || !self.shows_settings() {
            let in_picture = at.map(|at| self.in_picture(at));
            self.local.runner.controls.point(in_picture);
        }
    }

    /// A finger is at a pixel of the screen, or with `None` has lifted.
    pub(crate) fn touch(&mut self, finger: u64, at: Option<Vec2>) {
        let is_for_game = match self.fingers_for_game.remove(&finger) {
            Some(is_for_game) => is_for_game,
            None => !self.touch_menu(at),
        };
        if at.is_some() {
            self.fingers_for_game.insert(finger, is_for_game);
        }
        if is_for_game && !self.shows_settings() {
            let in_picture = at.map(|at| self.in_picture(at));
            self.local.runner.touch(finger, in_picture);
        }
    }

    /// Returns whether a new finger was for the settings screen.
    fn touch_menu(&mut self, at: Option<Vec2>) -> bool {
        self.is_unfocused = false;
        let Some(at) = at else { return false };
        if self.shows_settings() {
            self.local.settings.point(Some(at), self.screen_size);
            return self.press_menu("MouseLeft");
        }
        let opens = self.local.runner.by_touch && hud::menu_button(self.screen_size).contains(at);
        if opens {
            let local = &mut self.local;
            local.hud.dismiss();
            local.settings.open_menu(&mut local.runner, &local.document);
        }
        opens
    }

    pub(crate) fn focus(&mut self, has_focus: bool) {
        self.local.runner.release_all();
        self.fingers_for_game.clear();
        self.local.autosave.poll_soon();
        let may_pause =
            self.settings().pause_unfocused && !self.local.runner.is_replaying() && !self.network.is_online();
        self.is_unfocused = !has_focus && may_pause;
    }
}
