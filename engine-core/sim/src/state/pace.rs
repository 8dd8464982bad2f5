//! Slow motion and hit stop. Every step of the world is as long as ever, and it stands still in the ticks between.

use serde::{Deserialize, Serialize};

/// What ten tenths may fall short of one by.
const ROUNDING: f32 = 1e-4;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Spell {
    scale: f32,
    ticks_left: u64,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Pace {
    /// The share of ticks in which the world moves, unless a spell says otherwise.
    lasting: f32,
    spell: Option<Spell>,
    /// How much of the world's next step has been waited for.
    owed: f32,
    is_skipping: bool,
    skipped: u64,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            lasting: 1.0,
            spell: None,
            owed: 0.0,
            is_skipping: false,
            skipped: 0,
        }
    }
}

impl Pace {
    pub(crate) fn scale(&self) -> f32 {
        self.spell.map_or(self.lasting, |spell| spell.scale)
    }

    /// For so many real ticks, or with none until it is set again.
    pub(crate) fn set(&mut self, scale: f32, ticks: Option<u64>) {
        let scale = if scale > 0.0 { scale.min(1.0) } else { 0.0 };
        self.spell = ticks.map(|ticks_left| Spell { scale, ticks_left });
        if ticks.is_none() {
            self.lasting = scale;
        }
    }

    /// Decides whether the world moves in the tick that begins.
    pub(crate) fn advance(&mut self) {
        self.spell.take_if(|spell| spell.ticks_left == 0);
        if let Some(spell) = &mut self.spell {
            spell.ticks_left -= 1;
        }
        let scale = self.scale();
        self.owed += scale;
        self.is_skipping = scale <= 0.0 || self.owed < 1.0 - ROUNDING;
        self.skipped = self.skipped.saturating_add(self.is_skipping.into());
        if scale <= 0.0 {
            // The picture has caught up, so the world moves on as soon as it may.
            self.owed = 1.0;
        } else if scale >= 1.0 {
            self.owed = 0.0;
        } else if !self.is_skipping {
            self.owed = (self.owed - 1.0).clamp(0.0, scale);
        }
    }

    /// Whether the world sits this tick out.
    pub(crate) fn is_skipping(&self) -> bool {
        self.is_skipping
    }

    /// How many ticks it has sat out in this scene.
    pub(crate) fn skipped(&self) -> u64 {
        self.skipped
    }

    /// How far the picture is between the world's last two steps, when real time is `blend` of the way through a tick.
    pub(crate) fn blend(&self, blend: f32) -> f32 {
        if blend >= 1.0 || self.scale() <= 0.0 {
            return 1.0;
        }
        (self.owed + blend * self.scale()).min(1.0)
    }
}
