//! A game as it is played, whatever shows it: its input, its time, its sound, its files and its settings screen.

mod keeping;
#[cfg(target_family = "wasm")]
mod offline;
#[cfg(not(target_family = "wasm"))]
mod online;

use crate::menu::{self, Menu, Pen, Then};
use crate::preferences::Preferences;
use crate::saves::Shelf;
use crate::{Mixer, Pads, tell};
use backlot_document::{Bounds, Document, Fit, Outcome, Profile, Quality, Result, Settings, Speakers};
use backlot_sim::{Frame, Game, Replay, Runner, Saves, World};
use glam::{UVec2, Vec2, Vec4, vec2};
use serde_json::{Value, json};
use std::cell::LazyCell;
use std::sync::Arc;

/// For so many seconds, a corner says which key opens the settings, or what the network has to say.
const HINT: f32 = 4.0;

pub(crate) struct Session {
    pub runner: Runner,
    pub preferences: Preferences,
    /// The profile that it keeps to, besides the real device's limits.
    pub device: Option<Profile>,
    /// That of the screen.
    pub size: UVec2,
    pub has_quit: bool,
    /// It waits, since another window has the keyboard.
    pub is_unfocused: bool,
    #[cfg(not(target_family = "wasm"))]
    pub online: online::Online,
    /// What the network has to say, and the age at which it did.
    notice: Option<(String, f32)>,
    document: Document,
    quality: Arc<Quality>,
    picture: Option<World>,
    shelf: Option<Shelf>,
    keeping: keeping::Keeping,
    pads: LazyCell<Pads>,
    /// The sound device is opened for the first sound.
    mixer: LazyCell<Mixer>,
    menu: Option<Menu>,
    pointer: Option<Vec2>,
    /// The fingers that are down, each with whether the game has it.
    fingers: Vec<(u64, bool)>,
    age: f32,
}

impl Session {
    pub(crate) fn new(
        document: Document,
        scene: Option<&str>,
        replay: Replay,
        mut shelf: Option<Shelf>,
        device: Option<Profile>,
    ) -> Result<Self> {
        let (saves, mut preferences) = shelf
            .as_ref()
            .map(|shelf| (shelf.kept.clone(), shelf.preferences.clone()))
            .unwrap_or_default();
        Preferences::follow_renames(&mut preferences, document.settings());
        let mut runner = Self::runner(&document, scene, replay, saves)?;
        if let Some(shelf) = &mut shelf {
            shelf.begin_with(runner.game().saves());
        }
        runner.bindings = Some(Preferences::bindings(&preferences, &document.settings().actions));
        runner.by_touch = device.as_ref().is_some_and(|profile| profile.touch);
        Ok(Self {
            runner,
            preferences,
            device,
            size: UVec2::ONE,
            has_quit: false,
            document,
            quality: Arc::default(),
            picture: None,
            shelf,
            keeping: keeping::Keeping::default(),
            pads: LazyCell::new(Pads::default),
            mixer: LazyCell::new(Mixer::default),
            menu: None,
            pointer: None,
            fingers: Vec::new(),
            is_unfocused: false,
            #[cfg(not(target_family = "wasm"))]
            online: Default::default(),
            notice: None,
            age: 0.0,
        })
    }

    fn runner(document: &Document, scene: Option<&str>, replay: Replay, saves: Saves) -> Result<Runner> {
        let world = World::named(document, scene.or(replay.scene()))?;
        Ok(Runner::new(
            Game::new(world).in_project(document).with_saves(saves),
            replay,
        ))
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn document(&self) -> &Document {
        &self.document
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.document.settings()
    }

    /// Holds the game against its profile, after `narrow` has put the real device's limits on that. Fails if it must stop.
    pub(crate) fn fit_to(&mut self, narrow: impl FnOnce(&mut Profile)) -> Result<()> {
        let mut device = self.device.clone().unwrap_or_else(Profile::unlimited);
        narrow(&mut device);
        let fit = Fit::new(&self.document, &device).or_stop()?;
        fit.losses.iter().for_each(|loss| tell(&format!("warning: {loss}")));
        self.quality = fit.quality;
        Ok(())
    }

    /// The same for a device with these limits, and with or without sound as it turns out.
    pub(crate) fn fit_to_real(&mut self, largest_texture: u32, screen: Option<UVec2>) -> Result<()> {
        let is_silent = self.settings().shortfalls.sound == Outcome::Stop && !self.mixer.has_device();
        self.fit_to(|device| {
            device.largest_texture = device.largest_texture.min(largest_texture);
            device.sound = if is_silent { Speakers::None } else { device.sound };
            if let Some(screen) = screen.filter(|real| real.cmplt(device.safe_screen()).any()) {
                (device.screen, device.edges) = (screen.min(device.safe_screen()), UVec2::ZERO);
            }
        })
    }

    pub(crate) fn wants_mouse(&self) -> bool {
        self.menu.is_none() && !self.runner.by_touch && self.runner.game().wants_mouse()
    }

    pub(crate) fn is_full_screen(&self) -> bool {
        self.preferences.full_screen.unwrap_or(self.settings().full_screen)
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn has_vsync(&self) -> bool {
        self.preferences.vsync.unwrap_or(self.settings().vsync)
    }

    /// The first of the controls for the settings screen that the game has no use for.
    fn opener(&self, controls: &[&'static str]) -> Option<&'static str> {
        let bound = || {
            self.runner
                .bindings
                .iter()
                .flatten()
                .flat_map(|action| action.controls())
        };
        controls
            .iter()
            .copied()
            .find(|control| !bound().any(|key| key.eq_ignore_ascii_case(control)))
    }

    fn open_menu(&mut self) {
        self.runner.release_all();
        (self.menu, self.age) = (Some(Menu::new(&self.document)), self.age + HINT);
    }

    fn after_menu(&mut self, then: Then) {
        self.runner.bindings = Some(self.preferences.bindings(&self.settings().actions));
        self.has_quit |= then == Then::Quit;
        if self.menu.take_if(|_| then != Then::Stay).is_some() {
            self.runner.release_all();
        }
    }

    /// Returns whether the press was for the settings screen.
    fn press_menu(&mut self, control: &str) -> bool {
        let (preferences, game) = (&mut self.preferences, self.document.settings());
        let then = match (&mut self.menu, self.pointer) {
            (Some(menu), Some(at)) if control == "MouseLeft" => menu.click(at, self.size, preferences, game),
            (Some(menu), _) => menu.press(control, preferences, game),
            _ => {
                let opens = ["Escape", "F10", "PadStart"]
                    .iter()
                    .any(|key| self.opener(&[key]) == Some(control));
                opens.then(|| self.open_menu());
                return opens;
            }
        };
        self.after_menu(then);
        true
    }

    /// A key or a mouse button, named as bindings have it.
    pub(crate) fn set(&mut self, control: &str, down: bool) {
        self.is_unfocused &= !down;
        self.runner.by_touch &= !down || control.starts_with("Mouse");
        if down && control == "F11" && self.opener(&["F11"]).is_some() {
            self.preferences.full_screen = Some(!self.is_full_screen());
        } else if !down || !self.press_menu(control) {
            self.runner.controls.set(control, down);
        }
    }

    /// What a key has written, for a text field of the game.
    pub(crate) fn type_in(&mut self, text: &str) {
        self.runner.controls.type_in(&text.replace('\r', "\n"));
    }

    /// From the screen to the game's picture.
    fn in_picture(&self, at: Vec2) -> (Vec2, UVec2) {
        let size = self.quality.picture(self.size);
        (at + (size - self.size).as_vec2() / 2.0, size)
    }

    pub(crate) fn point(&mut self, at: Option<Vec2>) {
        self.pointer = at;
        match (&mut self.menu, at) {
            (Some(menu), Some(at)) => _ = menu.point(at, self.size),
            _ => self.runner.controls.point(at.map(|at| self.in_picture(at))),
        }
    }

    /// Where a finger opens the settings screen.
    fn handle(&self) -> Bounds {
        let side = self.size.min_element() as f32 / 9.0;
        Bounds::centred(vec2(self.size.x as f32 / 2.0, side / 2.0), Vec2::splat(side))
    }

    /// A finger is at a pixel of the screen, or with `None` has lifted.
    pub(crate) fn touch(&mut self, finger: u64, at: Option<Vec2>) {
        let known = self
            .fingers
            .iter()
            .position(|(held, _)| *held == finger)
            .map(|at| self.fingers.swap_remove(at).1);
        let is_for_game = known.unwrap_or_else(|| {
            self.is_unfocused = false;
            match at {
                Some(_) if self.menu.is_some() => {
                    self.pointer = at;
                    self.press_menu("MouseLeft");
                }
                Some(at) if self.runner.by_touch && self.handle().contains(at) => self.open_menu(),
                _ => return true,
            }
            false
        });
        self.fingers.extend(at.map(|_| (finger, is_for_game)));
        if is_for_game && self.menu.is_none() {
            self.runner.touch(finger, at.map(|at| self.in_picture(at)));
        }
    }

    pub(crate) fn focus(&mut self, has: bool) {
        self.runner.release_all();
        self.fingers.clear();
        self.look_at_storage_next();
        self.is_unfocused = !has && self.settings().pause_unfocused && !self.runner.is_replaying() && !self.is_online();
    }

    /// Until `may_sound`, the sound device is left closed.
    pub(crate) fn advance(&mut self, seconds: f32, may_sound: bool) {
        if let Some(control) = self.pads.poll(&mut self.runner.controls) {
            self.runner.by_touch = false;
            self.press_menu(&control);
        }
        self.age += seconds.min(0.25);
        self.watch_storage(seconds.min(0.25));
        self.menu.is_some().then(|| self.runner.release_all());
        if !self.advance_online(seconds) && self.menu.is_none() && !self.is_unfocused {
            self.runner.advance(seconds);
        }
        self.attend();
        let mut sounds = if self.is_unfocused || !may_sound {
            Vec::new()
        } else {
            self.runner.game().sounds()
        };
        // The music goes on under the settings screen, so that its volume can be judged.
        sounds.retain(|sound| self.menu.is_none() || sound.streamed);
        sounds
            .iter_mut()
            .for_each(|sound| sound.gain *= self.preferences.gain(sound.streamed));
        backlot_sim::Heard::fit(&mut sounds, self.quality.sound);
        if !sounds.is_empty() || LazyCell::get(&self.mixer).is_some() {
            self.mixer.follow(&sounds);
        }
    }

    pub(crate) fn frame(&mut self) -> Frame<'_> {
        let (hint, handle) = (
            self.opener(&["Escape", "F10"]).filter(|_| self.age < HINT),
            self.handle(),
        );
        let (curtain, notice) = (
            self.curtain(),
            self.notice.as_ref().filter(|(_, since)| self.age < since + HINT),
        );
        let (game, blend) = (self.runner.game(), self.runner.blend());
        let picture = self.picture.get_or_insert_with(|| game.picture());
        game.show(picture, blend, true);
        let mut frame = self
            .runner
            .frame(picture, self.quality.picture(self.size), blend)
            .on_device(&self.quality, self.size);
        let (screen, scale) = (
            Bounds {
                min: Vec2::ZERO,
                max: self.size.as_vec2(),
            },
            menu::scale(self.size),
        );
        let mut pen = Pen {
            frame: &mut frame,
            scale,
        };
        if let Some(menu) = &self.menu {
            menu.draw(&mut frame, &self.preferences, self.document.settings());
        } else if let Some(text) = curtain.as_deref().or(self.is_unfocused.then_some("Paused")) {
            pen.veil();
            pen.write(text, screen, 0.5, Vec4::ONE);
        } else if let Some((text, _)) =
            notice.filter(|(text, _)| !pen.frame.texts().any(|shown| shown.text.contains(text)))
        {
            // The game has no text of its own that shows it.
            pen.scale = (scale / 2.0).ceil();
            pen.write(
                text,
                Bounds {
                    max: screen.max.with_y(24.0 * pen.scale),
                    ..screen
                },
                0.5,
                Vec4::ONE,
            );
        } else if self.runner.by_touch {
            let bar = |down: f32| {
                Bounds::centred(
                    handle.centre() + Vec2::Y * down * handle.size(),
                    handle.size() * vec2(0.5, 0.07),
                )
            };
            [-0.15, 0.0, 0.15]
                .into_iter()
                .for_each(|down| pen.fill(bar(down), Vec4::ONE.with_w(0.7)));
        } else if let Some(key) = hint {
            pen.scale = (scale / 2.0).ceil();
            let corner = Bounds {
                min: screen.max - vec2(200.0, 14.0) * pen.scale,
                max: screen.max - 2.0 * pen.scale,
            };
            pen.write(
                &format!("{}: settings", key.replace("Escape", "Esc")),
                corner,
                1.0,
                Vec4::ONE,
            );
        }
        self.keeping.draw(
            &mut Pen {
                frame: &mut frame,
                scale,
            },
            screen,
        );
        frame
    }

    pub(crate) fn report(&self) -> Value {
        let game = self.runner.confirmed();
        let (scene, hash) = (&game.world().scene().properties.name, format!("{:016x}", game.hash()));
        json!({ "ticks": game.ticks(), "hash": hash, "scene": scene, "variables": game.variables() })
    }
}

#[cfg(test)]
mod tests;
