//! A host or a guest, for those who run either.

use super::clock::Clock;
use super::guest::Guest;
use super::host::Host;
use super::news::News;
use super::transport::Transport;
use backlot_sim::Runner;
use std::time::Duration;

/// One machine's part in a network game.
pub(crate) enum Side {
    Host(Box<Host>),
    Guest(Box<Guest>),
}

impl Side {
    pub(crate) fn advance(&mut self, runner: &mut Runner, seconds: f32) -> Vec<News> {
        // After a long stall of its own, a side must first hear what the others have sent meanwhile.
        let passed = Duration::try_from_secs_f32(seconds.min(1.0)).unwrap_or_default();
        match self {
            Self::Host(host) => host.advance(runner, passed),
            Self::Guest(guest) => guest.advance(runner, passed),
        }
    }

    /// What it waits for, until the game has begun.
    pub(crate) fn waiting(&self) -> Option<String> {
        match self {
            Self::Host(host) => host.waiting(),
            Self::Guest(guest) => guest.waiting(),
        }
    }

    /// Whether it stands still, since its host has sent nothing for a while.
    pub(crate) fn is_stalled(&self, runner: &Runner) -> bool {
        matches!(self, Self::Guest(guest) if guest.player().is_some()) && runner.lead() >= Clock::window(runner)
    }

    /// Begins to leave; [`News::Over`] follows.
    pub(crate) fn close(&mut self) {
        match self {
            Self::Host(host) => host.close(),
            Self::Guest(guest) => guest.close(),
        }
    }

    pub(super) fn clock(&self) -> &Clock {
        match self {
            Self::Host(host) => host.clock(),
            Self::Guest(guest) => guest.clock(),
        }
    }

    pub(super) fn transport(&self) -> &Transport {
        match self {
            Self::Host(host) => host.transport(),
            Self::Guest(guest) => guest.transport(),
        }
    }

    pub(super) fn transport_mut(&mut self) -> &mut Transport {
        match self {
            Self::Host(host) => host.transport_mut(),
            Self::Guest(guest) => guest.transport_mut(),
        }
    }
}
