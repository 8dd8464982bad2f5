//! On what terms a host lets guests in, and why it sends one away.

use crate::net::messages::VERSION;
use crate::net::news::NetError;

pub(crate) struct Terms {
    /// The game's fingerprint.
    pub game: u64,
    pub code: String,
    /// How many players it begins with, and how many it has room for.
    pub wanted: u8,
    pub room: u8,
    /// A server has no player of its own.
    pub plays: bool,
    pub is_watched: bool,
    /// It waits for every input, so that a run is the same each time, and keeps no time once all places have been taken.
    pub is_exact: bool,
}

/// It travels as text, which a guest of any version can show.
#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal<'a> {
    #[error("This game needs a join code")]
    CodeMissing,
    #[error("This game has no join code; leave it empty")]
    CodeUnwanted,
    #[error("The join code is wrong")]
    CodeWrong,
    #[error("The host's game runs on Backlot {VERSION}, and yours on another version")]
    OtherVersion,
    #[error("The host has a different game, or a different version of it")]
    OtherGame,
    #[error("The game has ended")]
    Ended,
    #[error("The game is full")]
    Full,
    #[error("No input has reached the host")]
    Idle,
    #[error("The host cannot share its game: {0}")]
    CannotShare(&'a NetError),
}

impl Terms {
    /// The number of the host's own player.
    pub(super) fn local_player(&self) -> Option<u8> {
        self.plays.then_some(1)
    }

    /// The code is checked first, so that a stranger learns nothing about the game.
    pub(super) fn check(&self, version: &str, game: u64, code: &str) -> Result<(), Refusal<'static>> {
        if code.to_lowercase() != self.code.to_lowercase() {
            return Err(if code.is_empty() {
                Refusal::CodeMissing
            } else if self.code.is_empty() {
                Refusal::CodeUnwanted
            } else {
                Refusal::CodeWrong
            });
        }
        if version != VERSION {
            return Err(Refusal::OtherVersion);
        }
        if game != self.game {
            return Err(Refusal::OtherGame);
        }
        Ok(())
    }
}
