//! What the steps of a run have asked of this machine: to rumble its gamepads, to change or open its settings, and to quit.

use super::Runner;
use backlot_document::components::Device;
use std::ops::Range;

/// Whoever has no gamepads never asks for them.
const MOST_WAITING: usize = 16;

/// A shake of some gamepads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rumble {
    /// By their places among those that are plugged in. It may reach past the last.
    pub pads: Range<usize>,
    /// Up to 1.
    pub strength: f32,
    pub seconds: f32,
}

impl Runner {
    /// Is called once for each new step that is confirmed.
    pub(super) fn hear_signals(&mut self) {
        let game = self.confirmed();
        let signals = game.signals();
        let has_quit = signals.quits(game.viewer());
        let opens_settings = signals.opens_settings(game.viewer());
        let mut options = self.options;
        for (setting, adjustment) in signals.adjustments(game.viewer()) {
            options.adjust(setting, adjustment);
        }
        let rumbles = signals.rumbles().iter().map(|order| Rumble {
            pads: self.pads_of(order.player),
            strength: order.strength,
            seconds: order.seconds,
        });
        let rumbles: Vec<Rumble> = rumbles.filter(|rumble| !rumble.pads.is_empty()).collect();
        self.rumbles.extend(rumbles);
        self.rumbles.truncate(MOST_WAITING);
        self.has_quit |= has_quit;
        self.wants_settings |= opens_settings;
        self.options = options;
    }

    /// Whether a rule or a script has opened the settings screen since this was last asked.
    pub fn take_wish_for_settings(&mut self) -> bool {
        std::mem::take(&mut self.wants_settings)
    }

    /// Presses the action that opens the game's own menu, in its next step. Returns whether it has one.
    pub fn press_own_menu(&mut self) -> bool {
        self.presses_own_menu = !self.game.world().assets().settings().own_menu.is_empty();
        self.presses_own_menu
    }

    /// Has the game go on in another language from its next step.
    pub fn choose_language(&mut self, code: &str) {
        self.lasting.insert(
            backlot_document::Language::VARIABLE.into(),
            crate::Variable::Text(code.into()),
        );
    }

    /// The code of the game's language, or of the one that has been chosen since its last step.
    pub fn language(&self) -> &str {
        match self.lasting.get(backlot_document::Language::VARIABLE) {
            Some(crate::Variable::Text(code)) => code,
            _ => self.game.language(),
        }
    }

    /// Those of a player, or with none of all who play at this machine.
    fn pads_of(&self, player: Option<u8>) -> Range<usize> {
        let game = self.confirmed();
        if self.shared.is_some() {
            if player.is_some() && player != game.viewer() {
                return 0..0;
            }
            let (index, count) = self.share;
            return self.controls.pads_of(&vec![Device::Automatic; count], index);
        }
        let Some(player) = player else {
            return self.controls.pads_of(&[Device::Automatic], 0);
        };
        let devices = Vec::from_iter(game.players().iter().map(|player| game.device_of(player)));
        let index = game.players().iter().position(|present| present == player);
        index.map_or(0..0, |index| self.controls.pads_of(&devices, index))
    }

    /// Those since this was last asked. Neither rewinding nor rolling back gives one again.
    pub fn take_rumbles(&mut self) -> Vec<Rumble> {
        std::mem::take(&mut self.rumbles)
    }

    /// Whether a rule or a script has ended the game at this machine. Rewinding takes that back.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }
}
