//! A game that several machines play: the ticks that their host has confirmed, and a guess at those since.
//!
//! The guess takes this machine's input at once, and has the others go on as they last did. When a confirmed turn differs from
//! what was guessed, the guess is made again from the confirmed game.

use super::Runner;
use super::tape::Tape;
use crate::game::Game;
use crate::input::{Input, Turn, Unsaved};
use crate::saves::SaveError;
use backlot_document::components::Device;
use std::collections::VecDeque;

/// A recording that takes more bytes than this begins afresh at the next renewal.
const LONGEST_TAPE: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Shared {
    /// The player at this machine. A server has none.
    player: Option<u8>,
    /// Where nobody watches, nothing is guessed, and the runner's own game is this.
    confirmed: Option<Game>,
    /// The last confirmed turn, held on.
    last: Turn,
    /// This machine's input for each tick after the confirmed one, and the turns that have been guessed for those.
    own: VecDeque<Input>,
    guesses: VecDeque<Turn>,
    is_wrong: bool,
    was_renewed: bool,
}

impl Runner {
    /// The game as every side has it. Without a network, that is [`Runner::game`].
    pub fn confirmed(&self) -> &Game {
        self.shared
            .as_ref()
            .and_then(|shared| shared.confirmed.as_ref())
            .unwrap_or(&self.game)
    }

    fn confirmed_mut(&mut self) -> &mut Game {
        self.shared
            .as_mut()
            .and_then(|shared| shared.confirmed.as_mut())
            .unwrap_or(&mut self.game)
    }

    /// Makes it a network game, from a host's snapshot or else from its own. Unless it `is_watched`, nothing is guessed. A
    /// game that is shared already keeps its input since.
    pub fn share(&mut self, snapshot: Option<String>, player: Option<u8>, is_watched: bool) -> Result<(), SaveError> {
        let mut game = self.confirmed().clone();
        if let Some(text) = self.status.take() {
            game.set_status(text);
        }
        let snapshot = snapshot.map_or_else(|| game.snapshot(), Ok)?;
        game.restore(&snapshot)?;
        game.show_to(player);
        let old = self
            .shared
            .take()
            .filter(|old| old.player == player)
            .unwrap_or_default();
        let confirmed = is_watched.then(|| game.clone());
        let last = Turn::online(game.players());
        self.shared = Some(Shared {
            player,
            confirmed,
            last,
            own: old.own,
            is_wrong: true,
            ..Shared::default()
        });
        self.tape = Tape::beginning(&game, Some(snapshot));
        self.game = game;
        Ok(())
    }

    /// Makes the confirmed game anew from its own snapshot, and returns that. Whoever takes it up then has the same game.
    pub fn renew(&mut self) -> Result<String, SaveError> {
        let snapshot = self.confirmed().snapshot()?;
        self.confirmed_mut().restore(&snapshot)?;
        let is_long = self.wants_renewal();
        if is_long {
            self.tape = Tape::beginning(self.confirmed(), Some(snapshot.clone()));
        }
        if let Some(shared) = &mut self.shared {
            shared.is_wrong = true;
            shared.was_renewed = !is_long;
        }
        Ok(snapshot)
    }

    /// Whether the recording has grown so long that it should begin afresh.
    pub fn wants_renewal(&self) -> bool {
        self.tape.bytes() > LONGEST_TAPE
    }

    /// For how many ticks past the confirmed one it has this machine's input.
    pub fn lead(&self) -> u64 {
        self.shared.as_ref().map_or(0, |shared| shared.own.len() as u64)
    }

    pub fn last_tick(&self) -> u64 {
        self.last_tick
    }

    /// This machine's input for one more tick: the replay's first player's, or else that of the controls.
    pub fn take_own_input(&mut self) -> Input {
        let inputs = self
            .take_inputs(&vec![Device::Automatic; self.share.1])
            .into_iter()
            .nth(self.share.0)
            .unwrap_or_default();
        self.replayed().map_or(inputs, |turn| turn.input(1).clone())
    }

    /// What [`Runner::tell_unsaved`] was told, for a host to put into its next turn.
    pub fn take_unsaved(&mut self) -> Vec<Unsaved> {
        std::mem::take(&mut self.unsaved)
    }

    /// Goes a tick further ahead. [`Runner::guess`] then brings the game there.
    pub fn go_ahead(&mut self, input: Input) {
        if let Some(shared) = &mut self.shared {
            shared.own.push_back(input);
        }
    }

    /// Takes the confirmed game a tick on.
    pub fn confirm(&mut self, mut turn: Turn) {
        self.confirmed_mut().take_turn(&turn);
        if let Some(shared) = &mut self.shared {
            shared.own.pop_front();
            shared.is_wrong |= shared.guesses.pop_front().as_ref() != Some(&turn);
            shared.last = turn.held_on();
            turn.renews = std::mem::take(&mut shared.was_renewed);
        }
        self.tape.push(turn);
        self.listen(true);
    }

    /// Brings [`Runner::game`] to this machine's last input, and `blend` of a tick on. Returns the ticks that it rolled back.
    pub fn guess(&mut self, blend: f32) -> usize {
        self.owed = blend;
        let Some(Shared {
            player,
            confirmed: Some(confirmed),
            last,
            own: own_inputs,
            guesses,
            is_wrong,
            ..
        }) = &mut self.shared
        else {
            return 0;
        };
        let mut rolled_back = 0;
        if std::mem::take(is_wrong) {
            self.game = confirmed.clone();
            rolled_back = std::mem::take(guesses).len();
        }
        for input in own_inputs.iter().skip(guesses.len()) {
            let mut turn = last.clone().with(player.unwrap_or(0), input.clone());
            turn.online = turn.online.map(|all| all.with(player.unwrap_or(0)));
            self.game.take_turn(&turn);
            guesses.push_back(turn);
        }
        rolled_back
    }

    /// Drops the guess, so that [`Runner::game`] is the confirmed one.
    pub fn settle(&mut self) {
        if let Some(shared) = &mut self.shared {
            shared.own.clear();
            shared.is_wrong = true;
        }
        self.guess(1.0);
    }
}
