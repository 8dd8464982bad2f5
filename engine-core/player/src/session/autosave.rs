//! Writes what a running game saves, and tells the game and the player when that fails.

use super::hud::Hud;
use crate::saves::files::{SaveError, SaveFiles};
use crate::settings::preferences::Preferences;
use backlot_sim::{Runner, Saves};

/// The seconds between two looks at what other runs of the game have written.
const POLL_INTERVAL: f32 = 1.0;

pub(super) struct Autosave {
    /// A run that must be repeatable has none.
    files: Option<SaveFiles>,
    until_poll: f32,
}

impl Autosave {
    pub(super) fn new(files: Option<SaveFiles>) -> Self {
        Self { files, until_poll: 0.0 }
    }

    pub(super) fn saves(&self) -> Saves {
        self.files
            .as_ref()
            .map(|files| files.saves().clone())
            .unwrap_or_default()
    }

    pub(super) fn preferences(&self) -> Preferences {
        self.files
            .as_ref()
            .map(|files| files.preferences().clone())
            .unwrap_or_default()
    }

    /// Only what changes after this is written.
    pub(super) fn begin_with(&mut self, saves: &Saves) {
        if let Some(files) = &mut self.files {
            files.begin_with(saves);
        }
    }

    /// Returns whether all was written. What a guest's game saves is the host's to keep.
    pub(super) fn write(
        &mut self,
        runner: &mut Runner,
        is_guest: bool,
        preferences: &Preferences,
        hud: &mut Hud,
    ) -> bool {
        let Some(files) = &mut self.files else { return true };
        let saves = if is_guest {
            None
        } else {
            Some(runner.confirmed().saves())
        };
        files.write_changes(saves, preferences);
        let mut is_written = true;
        for error in files.take_errors() {
            hud.alert(error.for_player());
            if let SaveError::Unread(_) = error {
                tracing::warn!("{error}");
                continue;
            }
            tracing::error!("{error}");
            is_written = false;
            if let SaveError::Slot(unsaved, _) = error {
                runner.tell_unsaved(unsaved);
            }
        }
        is_written
    }

    /// Lets real time pass. A high score that another tab has made meanwhile becomes this one's too, so that a lower one
    /// does not replace it.
    pub(super) fn poll(&mut self, seconds: f32, runner: &mut Runner, is_online: bool) {
        self.until_poll -= seconds;
        if self.until_poll > 0.0 || runner.is_replaying() || is_online {
            return;
        }
        self.until_poll = POLL_INTERVAL;
        if let Some(files) = &mut self.files {
            runner.tell_lasting(files.take_changes_of_others());
        }
    }

    /// The player may have been in another tab.
    pub(super) fn poll_soon(&mut self) {
        self.until_poll = 0.0;
    }
}
