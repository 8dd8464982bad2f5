//! What a session keeps in storage, and what it tells the game and the player of that.

use super::Session;
use crate::menu::Pen;
use crate::saves::{Shelf, Trouble};
use crate::tell;
use backlot_document::Bounds;
use glam::Vec4;

/// For so many seconds, the player sees that something was not saved or loaded.
const ALERT: f32 = 6.0;
/// The seconds between two looks at what other runs of the game have written.
const BETWEEN_LOOKS: f32 = 1.0;

#[derive(Default)]
pub(super) struct Keeping {
    /// What the player is told, and the seconds that are left of that.
    alert: Option<(&'static str, f32)>,
    until_look: f32,
    /// The first failure of a script, or of a save.
    failure: Option<String>,
}

impl Keeping {
    /// Over the top of the picture, and over the settings screen too.
    pub(super) fn draw(&self, pen: &mut Pen, screen: Bounds) {
        let Some((text, _)) = self.alert else { return };
        let band = Bounds {
            max: screen.max.with_y(26.0 * pen.scale),
            ..screen
        };
        pen.fill(band, Vec4::new(0.45, 0.06, 0.06, 1.0));
        pen.write(text, band.grown(-2.0 * pen.scale), 0.5, Vec4::ONE);
    }
}

impl Session {
    /// Tells what the last steps have printed, and writes what they have saved.
    pub(crate) fn attend(&mut self) {
        for note in self.runner.take_notes() {
            tell(&format!("{}{note}", if note.is_error { "error: " } else { "" }));
            if let Some(text) = note.for_player {
                self.keeping.alert = Some((text, ALERT));
            }
            if let Some((script, line)) = note.place.filter(|_| note.is_error) {
                self.keeping
                    .failure
                    .get_or_insert(format!("the script {script} failed at line {line}"));
            }
        }
        let saves = (!self.is_guest()).then(|| self.runner.confirmed().saves());
        let Some(shelf) = &mut self.shelf else { return };
        shelf.keep(saves, &self.preferences);
        for trouble in shelf.take_troubles() {
            self.keeping.alert = Some((trouble.for_player(), ALERT));
            if let Trouble::Unread(error) = &trouble {
                tell(&format!("warning: {error}"));
                continue;
            }
            tell(&format!("error: {trouble}"));
            self.keeping
                .failure
                .get_or_insert_with(|| "what the game saved could not be written".into());
            if let Trouble::Slot(unsaved, _) = trouble {
                self.runner.tell_unsaved(unsaved);
            }
        }
    }

    /// Lets real time pass. A high score that another tab has made meanwhile becomes this one's too, so that a lower one
    /// does not replace it.
    pub(super) fn watch_storage(&mut self, seconds: f32) {
        self.keeping.alert = self
            .keeping
            .alert
            .map(|(text, left)| (text, left - seconds))
            .filter(|(_, left)| *left > 0.0);
        self.keeping.until_look -= seconds;
        if self.keeping.until_look > 0.0 || self.runner.is_replaying() || self.is_online() {
            return;
        }
        self.keeping.until_look = BETWEEN_LOOKS;
        if let Some(changed) = self.shelf.as_mut().map(Shelf::take_changes_of_others) {
            self.runner.tell_lasting(changed);
        }
    }

    /// The player may have been in another tab.
    pub(super) fn look_at_storage_next(&mut self) {
        self.keeping.until_look = 0.0;
    }

    /// Why a run that tests the game has failed, if it has.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn failure(&self) -> Option<&str> {
        self.keeping.failure.as_deref()
    }
}
