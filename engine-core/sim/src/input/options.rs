//! What a player sets on their own machine. No step reads it, so it may differ between the players of a network game.

use backlot_world::screen::Setting;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// In tenths.
    pub volume: u8,
    pub music: u8,
    pub effects: u8,
    pub full_screen: bool,
    pub vsync: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            volume: 10,
            music: 10,
            effects: 10,
            full_screen: false,
            vsync: true,
        }
    }
}

/// What a slider or a toggle does to one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Adjustment {
    /// From 0 to 1.
    To(f32),
    /// A setting that is on or off becomes the other.
    Step(i8),
}

impl Options {
    /// From 0 to 1.
    pub fn level(self, setting: Setting) -> f32 {
        match setting {
            Setting::Volume => f32::from(self.volume) / 10.0,
            Setting::Music => f32::from(self.music) / 10.0,
            Setting::Effects => f32::from(self.effects) / 10.0,
            Setting::FullScreen => self.full_screen.into(),
            Setting::Vsync => self.vsync.into(),
        }
    }

    pub(crate) fn adjust(&mut self, setting: Setting, adjustment: Adjustment) {
        let tenths = match setting {
            Setting::Volume => &mut self.volume,
            Setting::Music => &mut self.music,
            Setting::Effects => &mut self.effects,
            Setting::FullScreen => return self.full_screen ^= true,
            Setting::Vsync => return self.vsync ^= true,
        };
        *tenths = match adjustment {
            Adjustment::To(share) => (share * 10.0).round() as u8,
            Adjustment::Step(by) => tenths.saturating_add_signed(by),
        }
        .min(10);
    }

    /// What a sound's own gain is multiplied by.
    pub fn gain(self, is_music: bool) -> f32 {
        // Squared, the steps sound about even.
        let level = |tenths: u8| (f32::from(tenths.min(10)) / 10.0).powi(2);
        level(self.volume) * level(if is_music { self.music } else { self.effects })
    }
}
