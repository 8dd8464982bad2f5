//! What only a session on a computer does: it hosts and joins, and runs without a window.

use super::Session;
use super::local::RunFailure;
use super::online::{Launch, Network, Party};
use crate::error::PlayError;
use crate::net::{NetError, News};
use backlot_document::{Document, Profile};
use glam::UVec2;
use std::time::{Duration, Instant};

/// The pause between two looks at the network, without a window.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// The seconds since `last`, which becomes now.
fn lap(last: &mut Instant) -> f32 {
    let before = std::mem::replace(last, Instant::now());
    (*last - before).as_secs_f32()
}

impl Session {
    pub(crate) fn set_launch(&mut self, launch: Launch) {
        self.network = Network::new(launch);
    }

    pub(crate) fn host(&mut self, address: &str, code: &str, party: Party) -> Result<(), NetError> {
        self.network.host(&mut self.local, address, code, party)
    }

    pub(crate) fn join(&mut self, address: &str, code: &str) -> Result<(), NetError> {
        self.network.join(&self.local, address, code)
    }

    pub(crate) fn document(&self) -> &Document {
        &self.local.document
    }

    pub(crate) fn device(&self) -> Option<&Profile> {
        self.device.as_ref()
    }

    pub(crate) fn screen_size(&self) -> UVec2 {
        self.screen_size
    }

    pub(crate) fn has_vsync(&self) -> bool {
        self.local.settings.preferences.has_vsync(self.settings())
    }

    pub(crate) fn is_online(&self) -> bool {
        self.network.is_online()
    }

    pub(crate) fn is_unfocused(&self) -> bool {
        self.is_unfocused
    }

    /// Shakes the gamepads as the game has asked. A page has the browser do that.
    pub(crate) fn rumble(&mut self) {
        for rumble in self.local.runner.take_rumbles() {
            self.pads.rumble(&rumble);
        }
    }

    /// Why a run that tests the game has failed, if it has.
    pub(crate) fn failure(&self) -> Option<&RunFailure> {
        self.local.failure.as_ref()
    }

    pub(crate) fn take_network_failure(&mut self) -> Option<PlayError> {
        self.network.take_failure()
    }

    /// Plays without a window, to the last tick.
    pub(crate) fn run_headless(&mut self) {
        let mut last = Instant::now();
        while !self.has_quit() && (!self.local.runner.has_stopped() || self.network.curtain().is_some()) {
            let seconds = lap(&mut last);
            if !self.network.advance(&mut self.local, seconds) {
                if self.is_online() {
                    self.local.runner.advance(seconds);
                } else {
                    self.local.runner.step();
                }
            }
            self.flush();
            if self.is_online() {
                std::thread::sleep(POLL_INTERVAL);
            }
        }
    }

    /// Takes leave of the others, once they have all that was confirmed, and writes what is left to save.
    pub(crate) fn close(&mut self) {
        let runner = &mut self.local.runner;
        runner.settle();
        if let Some(mut side) = self.network.take_side() {
            side.close();
            let mut last = Instant::now();
            while !side
                .advance(runner, lap(&mut last))
                .iter()
                .any(|news| matches!(news, News::Over(_)))
            {
                std::thread::sleep(POLL_INTERVAL);
            }
            runner.settle();
        }
        self.flush();
    }
}
