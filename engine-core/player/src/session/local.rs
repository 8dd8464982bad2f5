//! The game as this machine has it, with its files. A network game takes it over for a while.

use super::autosave::Autosave;
use super::hud::Hud;
use crate::saves::files::SaveFiles;
use crate::settings::screen::SettingsScreen;
use backlot_document::{Document, Error, PROJECT_FILE, PlayerFeature, Result};
use backlot_sim::{Game, Replay, Runner, Saves};
use backlot_world::World;

/// Why a run that tests a game has failed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RunFailure {
    #[error("the script {script} failed at line {line}")]
    Script { script: String, line: usize },
    #[error("what the game saved could not be written")]
    Save,
}

pub(super) struct LocalGame {
    pub document: Document,
    pub runner: Runner,
    /// The world as it is drawn, between two ticks of the runner's.
    pub picture: Option<World>,
    pub settings: SettingsScreen,
    pub autosave: Autosave,
    pub hud: Hud,
    /// The first one.
    pub failure: Option<RunFailure>,
    pub has_quit: bool,
}

pub(super) fn new_runner(document: &Document, scene: Option<&str>, replay: Replay, saves: Saves) -> Result<Runner> {
    let world = World::named(document, scene.or(replay.scene()))?;
    let game = Game::new(world).in_project(document).with_saves(saves);
    Ok(Runner::new(game, replay))
}

/// A mod, or a pack by itself, may need more than the player that it is given to has.
fn check_features(document: &Document) -> Result<()> {
    let built = [
        (PlayerFeature::Dialogue, cfg!(feature = "dialogue")),
        (PlayerFeature::Languages, cfg!(feature = "languages")),
        (PlayerFeature::Layout, cfg!(feature = "layout")),
    ];
    match built
        .iter()
        .find(|(feature, is_built)| !is_built && feature.is_used_by(document))
    {
        Some((feature, _)) => Err(Error::new(
            PROJECT_FILE,
            format!(
                "it has {}, which this player was built without; play it with the full player",
                feature.noun()
            ),
        )),
        None => Ok(()),
    }
}

impl LocalGame {
    pub(super) fn new(
        document: Document,
        scene: Option<&str>,
        replay: Replay,
        files: Option<SaveFiles>,
    ) -> Result<Self> {
        check_features(&document)?;
        let mut autosave = Autosave::new(files);
        let mut preferences = autosave.preferences();
        preferences.follow_renames(document.settings());
        let runner = new_runner(&document, scene, replay, autosave.saves())?;
        autosave.begin_with(runner.game().saves());
        let mut local = Self {
            document,
            runner,
            picture: None,
            settings: SettingsScreen::with(preferences),
            autosave,
            hud: Hud::new(),
            failure: None,
            has_quit: false,
        };
        local.settings.give_to(&mut local.runner);
        Ok(local)
    }

    /// Logs what the last steps have printed, and writes what they have saved.
    pub(super) fn flush(&mut self, is_guest: bool) {
        self.has_quit |= self.runner.has_quit() || self.settings.has_quit();
        for note in self.runner.take_notes() {
            if let Some(text) = note.for_player {
                self.hud.alert(text);
            }
            if !note.is_error {
                tracing::info!("{note}");
                continue;
            }
            tracing::error!("{note}");
            if let Some((script, line)) = note.place {
                self.failure.get_or_insert(RunFailure::Script {
                    script: script.to_string(),
                    line,
                });
            }
        }
        if !self
            .autosave
            .write(&mut self.runner, is_guest, &self.settings.preferences, &mut self.hud)
        {
            self.failure.get_or_insert(RunFailure::Save);
        }
    }

    /// Says how a network game stands, to the player and to the game's own lobby.
    pub(super) fn show_status(&mut self, status: String) {
        self.hud.notify(&status);
        self.runner.tell_status(status);
    }
}
