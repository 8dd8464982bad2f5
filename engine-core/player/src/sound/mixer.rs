//! Makes a game's sounds heard, through kira. It follows what the game says is sounding, so it can take up at any tick.

use super::decoder::{self, SoundError};
use backlot_sim::Heard;
use kira::backend::{Backend, DefaultBackend};
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Panning, Tween};
use std::collections::{BTreeMap, HashMap};

/// A sound that is first seen within so many seconds of its start is played from there.
const FRESH: f64 = 0.3;
/// Rounds that take no longer together are laid end to end, so that their number does not hang on the frame rate.
const LONGEST_RUN: f64 = 20.0;

enum Handle {
    Whole(StaticSoundHandle),
    /// A browser has no thread to decode on, so there music too is held whole.
    #[cfg(not(target_family = "wasm"))]
    Streamed(kira::sound::streaming::StreamingSoundHandle<SoundError>),
}

macro_rules! on_either {
    ($handle:expr, $playing:ident => $work:expr) => {
        match $handle {
            Handle::Whole($playing) => $work,
            #[cfg(not(target_family = "wasm"))]
            Handle::Streamed($playing) => $work,
        }
    };
}

/// With no sound device it does nothing.
pub struct Mixer<B: Backend = DefaultBackend> {
    manager: Option<AudioManager<B>>,
    decoded: HashMap<u64, Option<StaticSoundData>>,
    /// `None` for one that could not be played.
    playing: BTreeMap<u64, Option<Handle>>,
}

impl Default for Mixer {
    fn default() -> Self {
        Self::with(AudioManager::new(AudioManagerSettings::default()).ok())
    }
}

fn report(error: &SoundError) {
    tracing::warn!("a sound is not played: {error}");
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

impl<B: Backend> Mixer<B> {
    /// For another backend than the sound device, such as one that mixes into memory.
    #[doc(hidden)]
    pub fn with(manager: Option<AudioManager<B>>) -> Self {
        Self {
            manager,
            decoded: HashMap::new(),
            playing: BTreeMap::new(),
        }
    }

    pub fn has_device(&self) -> bool {
        self.manager.is_some()
    }

    /// Starts, changes and stops sounds so that these are what is heard. Give it none while the game is paused.
    pub fn follow(&mut self, sounds: &[Heard]) {
        let gone = self
            .playing
            .extract_if(.., |key, _| sounds.iter().all(|sound| sound.key != *key));
        for mut handle in gone.filter_map(|(_, handle)| handle) {
            on_either!(&mut handle, playing => playing.stop(Tween::default()));
        }
        for sound in sounds {
            let length = f64::from(sound.file.seconds().unwrap_or(1.0));
            match self.playing.get_mut(&sound.key) {
                None => {
                    let handle = self.start(sound, length);
                    self.playing.insert(sound.key, handle);
                }
                Some(Some(handle)) => on_either!(handle, playing => {
                    playing.set_volume(decibels(sound.gain), Tween::default());
                    playing.set_panning(Panning(sound.pan), Tween::default());
                    playing.set_playback_rate(f64::from(sound.pitch), Tween::default());
                    if sound.times > 0 && sound.played > length * (f64::from(sound.times) - 0.5) {
                        playing.set_loop_region(None);
                    }
                }),
                Some(None) => {}
            }
        }
    }

    fn start(&mut self, sound: &Heard, length: f64) -> Option<Handle> {
        let manager = self.manager.as_mut()?;
        let total = length * f64::from(sound.times);
        let is_endless = sound.times == 0;
        let from = if sound.played - sound.offset < FRESH * f64::from(sound.pitch) {
            sound.offset
        } else {
            sound.played
        };
        if !is_endless && from >= total {
            return None;
        }
        let is_run = !sound.streamed && sound.times > 1 && total <= LONGEST_RUN;
        let loops = !is_run && (is_endless || from < total - length);
        let from = if is_run { from } else { from % length };
        macro_rules! play {
            ($data:expr) => {{
                let data = $data
                    .start_position(from)
                    .volume(decibels(sound.gain))
                    .panning(Panning(sound.pan))
                    .playback_rate(f64::from(sound.pitch));
                manager.play(if loops { data.loop_region(..) } else { data }).ok()
            }};
        }
        #[cfg(not(target_family = "wasm"))]
        if sound.streamed {
            let decoder = decoder::Decoder::open(&sound.file).inspect_err(report).ok()?;
            return play!(kira::sound::streaming::StreamingSoundData::from_decoder(decoder)).map(Handle::Streamed);
        }
        let mut data = self
            .decoded
            .entry(sound.file.key())
            .or_insert_with(|| decoder::decode(&sound.file).inspect_err(report).ok())
            .clone()?;
        if is_run {
            data.frames = data.frames.repeat(sound.times as usize).into();
        }
        play!(data).map(Handle::Whole)
    }
}
