//! A game as it is played, whatever shows it: its input, its time, its sound, its files and its settings screen.

mod autosave;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod hud;
mod input;
mod local;
#[cfg(target_family = "wasm")]
mod offline;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod online;
#[cfg(test)]
mod tests;

use crate::gamepads::Pads;
use crate::painter::{Align, Painter};
use crate::saves::files::SaveFiles;
use crate::settings::menu;
use crate::sound::Mixer;
use backlot_document::components::CursorShape;
use backlot_document::{Document, Fit, Language, Outcome, Profile, Quality, Result, Settings, Speakers};
use backlot_sim::{Heard, Replay, Runner};
use backlot_world::Frame;
use glam::{UVec2, Vec4};
use local::LocalGame;
#[cfg(target_family = "wasm")]
use offline::Network;
#[cfg(not(target_family = "wasm"))]
use online::Network;
use serde_json::{Value, json};
use std::cell::LazyCell;
use std::collections::HashMap;
use std::sync::Arc;

/// A stall counts for no more seconds than this, so that a message is not gone before it was seen.
const LONGEST_FRAME: f32 = 0.25;

pub(crate) struct Session {
    local: LocalGame,
    network: Network,
    /// The profile that it keeps to, besides the real device's limits.
    device: Option<Profile>,
    quality: Arc<Quality>,
    screen_size: UVec2,
    /// It waits, since another window has the keyboard.
    is_unfocused: bool,

    /// For each finger that is down, whether the game has it.
    fingers_for_game: HashMap<u64, bool>,
    pads: LazyCell<Pads>,
    /// The sound device is opened for the first sound.
    mixer: LazyCell<Mixer>,
}

impl Session {
    pub(crate) fn new(
        document: Document,
        scene: Option<&str>,
        replay: Replay,
        files: Option<SaveFiles>,
        device: Option<Profile>,
    ) -> Result<Self> {
        let mut local = LocalGame::new(document, scene, replay, files)?;
        local.runner.by_touch = device.as_ref().is_some_and(|profile| profile.touch);
        Ok(Self {
            local,
            network: Network::default(),
            device,
            quality: Arc::default(),
            screen_size: UVec2::ONE,
            is_unfocused: false,

            fingers_for_game: HashMap::new(),
            pads: LazyCell::new(Pads::default),
            mixer: LazyCell::new(Mixer::default),
        })
    }

    pub(crate) fn runner(&self) -> &Runner {
        &self.local.runner
    }

    pub(crate) fn runner_mut(&mut self) -> &mut Runner {
        &mut self.local.runner
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.local.document.settings()
    }

    pub(crate) fn resize(&mut self, screen_size: UVec2) {
        self.screen_size = screen_size;
    }

    /// Holds the game against its profile, after `narrow` has put the real device's limits on that. Fails if it must stop.
    pub(crate) fn fit_to(&mut self, narrow: impl FnOnce(&mut Profile)) -> Result<()> {
        let mut device = self.device.clone().unwrap_or_else(Profile::unlimited);
        narrow(&mut device);
        let fit = Fit::new(&self.local.document, &device).or_stop()?;
        for loss in &fit.losses {
            tracing::warn!("{loss}");
        }
        self.quality = fit.quality;
        Ok(())
    }

    /// The same for a device with these limits, and with or without sound as it turns out.
    pub(crate) fn fit_to_real(&mut self, largest_texture: u32, screen: Option<UVec2>) -> Result<()> {
        let is_silent = self.settings().shortfalls.sound == Outcome::Stop && !self.mixer.has_device();
        self.fit_to(|device| {
            device.largest_texture = device.largest_texture.min(largest_texture);
            if is_silent {
                device.sound = Speakers::None;
            }
            if let Some(screen) = screen.filter(|real| real.cmplt(device.safe_screen()).any()) {
                device.screen = screen.min(device.safe_screen());
                device.edges = UVec2::ZERO;
            }
        })
    }

    /// Begins in the language that best suits the first of the system's locales that any does, unless the player has chosen.
    pub(crate) fn suggest_language(&mut self, locales: impl IntoIterator<Item = String>) {
        let LocalGame { document, runner, .. } = &mut self.local;
        let choices = document.language_choices();
        if choices.len() < 2 || runner.is_replaying() || runner.game().variables().get(Language::VARIABLE).is_some() {
            return;
        }
        let best = |locale: String| Language::best_for(&locale, choices.iter().map(|(code, _)| *code));
        if let Some(code) = locales.into_iter().find_map(best) {
            runner.choose_language(code);
        }
    }

    fn shows_settings(&self) -> bool {
        self.local.settings.is_open()
    }

    /// Whether a text field of the game takes what is typed.
    pub(crate) fn is_typing(&self) -> bool {
        !self.shows_settings() && self.runner().game().is_typing()
    }

    pub(crate) fn wants_mouse(&self) -> bool {
        !self.shows_settings() && !self.runner().by_touch && self.runner().game().wants_mouse()
    }

    /// The settings screen always has an arrow.
    pub(crate) fn cursor(&self) -> CursorShape {
        if self.shows_settings() || self.is_unfocused {
            CursorShape::Arrow
        } else {
            self.runner().game().cursor()
        }
    }

    pub(crate) fn has_quit(&self) -> bool {
        self.local.has_quit || self.local.settings.has_quit()
    }

    pub(crate) fn is_full_screen(&self) -> bool {
        self.local.settings.preferences.is_full_screen(self.settings())
    }

    pub(crate) fn set_full_screen(&mut self, is_full_screen: bool) {
        self.local.settings.preferences.full_screen = Some(is_full_screen);
        self.local.settings.give_to(&mut self.local.runner);
    }

    /// Until `may_sound`, the sound device is left closed.
    pub(crate) fn advance(&mut self, seconds: f32, may_sound: bool) {
        if let Some(control) = self.pads.poll(&mut self.local.runner.controls) {
            self.local.runner.by_touch = false;
            self.local.runner.by_pad = true;
            self.press_menu(&control);
        }
        let local = &mut self.local;
        local.hud.advance(seconds.min(LONGEST_FRAME));
        local
            .autosave
            .poll(seconds.min(LONGEST_FRAME), &mut local.runner, self.network.is_online());
        if local.settings.is_open() {
            local.runner.release_all();
        }
        let is_networked = self.network.advance(local, seconds);
        if !is_networked && !local.settings.is_open() && !self.is_unfocused {
            local.runner.advance(seconds);
        }
        local.settings.follow(&mut local.runner);
        if local.runner.take_wish_for_settings() && !local.runner.is_replaying() {
            local.settings.open(&mut local.runner, &local.document);
        }
        self.flush();
        self.play_sounds(may_sound && !self.is_unfocused && !self.has_quit());
    }

    fn flush(&mut self) {
        self.local.flush(self.network.is_guest());
    }

    fn play_sounds(&mut self, is_audible: bool) {
        let mut sounds = if is_audible {
            self.runner().game().sounds()
        } else {
            Vec::new()
        };
        self.local.settings.adjust_sounds(&mut sounds, self.runner());
        Heard::fit(&mut sounds, self.quality.sound);
        if !sounds.is_empty() || LazyCell::get(&self.mixer).is_some() {
            self.mixer.follow(&sounds);
        }
    }

    pub(crate) fn frame(&mut self) -> Frame<'_> {
        let has_own_menu = !self.settings().own_menu.is_empty();
        let is_free = |key: &&str| !has_own_menu && self.is_unbound(key);
        let menu_key = ["Escape", "F10"].into_iter().find(is_free);
        let mut curtain = self.network.curtain();
        if curtain.is_none() && self.is_unfocused {
            curtain = Some("Paused".into());
        }
        let local = &mut self.local;
        let game = local.runner.game();
        let blend = local.runner.blend();
        let picture = local.picture.get_or_insert_with(|| game.picture());
        game.show(picture, blend, true);
        let mut frame = local
            .runner
            .frame(picture, self.quality.picture(self.screen_size), blend)
            .on_device(&self.quality, self.screen_size);

        let mut painter = Painter::new(&mut frame, menu::scale(self.screen_size), local.runner.language());
        if local.settings.is_open() {
            local.settings.paint(&mut painter, local.document.settings());
        } else if let Some(text) = curtain {
            painter.dim();
            painter.write(&text, painter.screen(), Align::Centre, Vec4::ONE);
        } else {
            local.hud.draw(&mut painter, local.runner.by_touch, menu_key);
        }
        local.hud.draw_alert(&mut painter);
        frame
    }

    pub(crate) fn report(&self) -> Value {
        let game = self.runner().confirmed();
        json!({
            "ticks": game.ticks(),
            "hash": format!("{:016x}", game.hash()),
            "scene": game.world().scene().properties.name,
            "variables": game.variables(),
        })
    }
}
