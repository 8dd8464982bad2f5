//! What is sounding in a game. It is a part of the state, so a mixer can take it up at any tick.

use super::Game;
use backlot_document::components::Sound;
use backlot_document::{AssetPath, Blob, Id};
use glam::Vec3;
use std::collections::{BTreeMap, BTreeSet};

const MOST_VOICES: usize = 64;
/// A sound is listed for so many seconds after its end, so that a slow frame does not miss a short one.
const LINGER: f64 = 0.3;

#[derive(Clone)]
struct Voice {
    key: u64,
    /// With the volume and pitch of its action multiplied in, unless it follows its entity's Sound.
    sound: Sound,
    source: Option<Id>,
    follows: Option<[f32; 2]>,
    position: Vec3,
    /// In the sound's own seconds, over all its rounds.
    played: f64,
    /// Its share of a cross-fade, and what a tick adds to that.
    share: f32,
    growth: f32,
}

#[derive(Clone, Default)]
pub(super) struct Sounds {
    voices: Vec<Voice>,
    started: u64,
    /// The entities whose Sound has had its chance to begin.
    begun: BTreeSet<Id>,
    /// The volumes that rules have given buses.
    pub volumes: BTreeMap<String, f32>,
}

impl Sounds {
    /// Short sounds ring out, and music goes on.
    pub(super) fn leave_scene(&mut self) {
        self.begun.clear();
        self.voices
            .retain(|voice| voice.sound.music || (voice.follows.is_none() && voice.sound.times == 1));
        self.voices
            .iter_mut()
            .for_each(|voice| (voice.source, voice.follows, voice.sound.range) = (None, None, 0.0));
    }

    /// With its volume.
    pub(super) fn music(&self) -> Option<(AssetPath, f32)> {
        let voice = self
            .voices
            .iter()
            .find(|voice| voice.sound.music && voice.growth >= 0.0)?;
        Some((voice.sound.sound.clone()?, voice.sound.volume))
    }

    pub(super) fn have_begun(&mut self, ids: impl Iterator<Item = Id>) {
        self.begun.extend(ids);
    }
}

/// A sound as it is to be heard just now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heard {
    /// Tells it from the others, for as long as the game runs forwards.
    pub key: u64,
    pub file: Blob,
    /// Where it began and how far it has got, in its own seconds over all its rounds.
    pub offset: f64,
    pub played: f64,
    /// 0 is without end.
    pub times: u32,
    pub gain: f32,
    /// From -1 on the left to 1 on the right.
    pub pan: f32,
    pub pitch: f32,
    pub streamed: bool,
}

impl Heard {
    /// Makes sounds what a device can play.
    pub fn fit(sounds: &mut Vec<Self>, speakers: backlot_document::Speakers) {
        match speakers {
            backlot_document::Speakers::Stereo => {}
            backlot_document::Speakers::Mono => sounds.iter_mut().for_each(|sound| sound.pan = 0.0),
            backlot_document::Speakers::None => sounds.clear(),
        }
    }

    /// A whole sound, once and as it was recorded.
    pub fn once(key: u64, file: Blob) -> Self {
        Self {
            key,
            file,
            offset: 0.0,
            played: 0.0,
            times: 1,
            gain: 1.0,
            pan: 0.0,
            pitch: 1.0,
            streamed: true,
        }
    }
}

impl Game {
    fn start_voice(&mut self, sound: Sound, source: Option<Id>, follows: Option<[f32; 2]>) {
        let (position, fade) = (
            source.and_then(|id| self.position(id)).unwrap_or_default(),
            self.world.tick() / sound.fade.max(1e-3),
        );
        let Sounds { voices, started, .. } = &mut self.carried.sounds;
        if sound.music {
            voices
                .iter_mut()
                .filter(|voice| voice.sound.music)
                .for_each(|voice| voice.growth = -fade);
            if let Some(same) = voices
                .iter_mut()
                .find(|voice| voice.sound.music && voice.sound.sound == sound.sound)
            {
                return (same.growth, same.sound.volume, same.source, same.follows) =
                    (fade, sound.volume, source, follows);
            }
        }
        if voices.len() >= MOST_VOICES {
            let Some(oldest) = voices
                .iter()
                .position(|voice| !voice.sound.music && voice.sound.times > 0)
            else {
                return;
            };
            voices.remove(oldest);
        }
        *started += 1;
        let (share, growth) = if sound.music && fade < 1.0 {
            (0.0, fade)
        } else {
            (1.0, 0.0)
        };
        voices.push(Voice {
            key: *started,
            played: sound.offset.max(0.0).into(),
            sound,
            source,
            follows,
            position,
            share,
            growth,
        });
    }

    /// Without a file, the entity's own Sound. A file takes the range and the bus of that.
    pub(super) fn play_sound(&mut self, file: Option<&AssetPath>, source: Option<Id>, volume: f32, pitch: f32) {
        match (file, source.and_then(|id| self.component::<Sound>(id)).cloned()) {
            (None, component) => component
                .into_iter()
                .for_each(|settings| self.start_voice(settings, source, Some([volume, pitch]))),
            (_, component) => {
                let Sound { range, bus, .. } = component.filter(|settings| !settings.music).unwrap_or_default();
                self.start_voice(
                    Sound {
                        sound: file.cloned(),
                        volume,
                        pitch,
                        range,
                        bus,
                        ..Sound::default()
                    },
                    source,
                    None,
                );
            }
        }
    }

    /// That of a behaviour, if it has one.
    pub(super) fn sound_of(&mut self, id: Id, file: &Option<AssetPath>) {
        file.iter()
            .for_each(|file| self.play_sound(Some(file), Some(id), 1.0, 1.0));
    }

    pub(super) fn play_music(&mut self, file: Option<&AssetPath>, volume: f32, fade: f32) {
        self.start_voice(
            Sound {
                sound: file.cloned(),
                music: true,
                volume,
                fade,
                ..Sound::default()
            },
            None,
            None,
        );
    }

    pub(super) fn stop_sounds(&mut self, id: Id) {
        self.carried.sounds.voices.retain(|voice| voice.source != Some(id));
    }

    pub(super) fn set_volume(&mut self, bus: &str, volume: f32) {
        self.carried
            .sounds
            .volumes
            .insert(bus.into(), if volume > 0.0 { volume.min(2.0) } else { 0.0 });
    }

    pub(super) fn step_sounds(&mut self) {
        let mut voices = std::mem::take(&mut self.carried.sounds.voices);
        voices.retain_mut(|voice| {
            let component = voice.source.and_then(|id| self.component::<Sound>(id));
            if let Some((sound, [volume, pitch])) = component.zip(voice.follows) {
                (voice.sound.volume, voice.sound.pitch, voice.sound.range) =
                    (sound.volume * volume, sound.pitch * pitch, sound.range);
            }
            voice.position = voice
                .source
                .filter(|_| voice.sound.range > 0.0)
                .and_then(|id| self.position(id))
                .unwrap_or(voice.position);
            let pitch = f64::from(voice.sound.pitch.clamp(0.05, 8.0));
            (voice.played, voice.share) = (
                voice.played + f64::from(self.world.tick()) * pitch,
                (voice.share + voice.growth).min(1.0),
            );
            let length = voice
                .sound
                .sound
                .as_ref()
                .and_then(|path| self.world.assets().blob(path)?.seconds().ok());
            length.is_some_and(|length| match voice.sound.times {
                _ if voice.sound.music => voice.share > 0.0,
                0 => component.is_some(),
                times => voice.played < f64::from(length) * f64::from(times) + LINGER * pitch,
            })
        });
        self.carried.sounds.voices = voices;
        for id in self.roster.clone().sounds.iter().copied() {
            if self.carried.sounds.begun.insert(id) && self.component::<Sound>(id).is_some_and(|sound| sound.autoplay) {
                self.play_sound(None, Some(id), 1.0, 1.0);
            }
        }
    }

    /// All that sounds, as the camera hears it; in a split screen, the nearest camera.
    pub fn sounds(&self) -> Vec<Heard> {
        let cameras = self
            .viewers()
            .iter()
            .filter_map(|player| self.cameras.of(&self.world, Some(player)));
        let (ears, settings) = (
            Vec::from_iter(cameras.map(|id| self.stance(id))),
            self.world.assets().settings(),
        );
        let heard = |Voice {
                         key,
                         sound,
                         position,
                         played,
                         share,
                         ..
                     }: &Voice| {
            let bus = if sound.music { "music" } else { &sound.bus };
            let listed = || {
                settings
                    .buses
                    .iter()
                    .find(|listed| listed.name == bus)
                    .map_or(1.0, |listed| listed.volume)
            };
            let (mut gain, mut pan) = (
                sound.volume * share.sqrt() * self.carried.sounds.volumes.get(bus).copied().unwrap_or_else(listed),
                0.0,
            );
            let nearest = ears
                .iter()
                .min_by_key(|ear| ear.position.distance_squared(*position).to_bits());
            if let Some(ears) = nearest.filter(|_| sound.range > 0.0 && !sound.music) {
                let way = ears.inverse().carry(*position) / (sound.range * self.world.metre());
                // Close by, it comes from all round.
                (gain, pan) = (
                    gain * (1.0 - way.length()).max(0.0).powi(2),
                    way.x / way.length().max(0.25),
                );
            }
            Some(Heard {
                key: *key,
                file: self.world.assets().blob(sound.sound.as_ref()?)?.clone(),
                offset: sound.offset.max(0.0).into(),
                played: *played,
                times: if sound.music { 0 } else { sound.times },
                gain: if gain > 0.0 { gain.min(4.0) } else { 0.0 },
                pan: if pan.is_finite() { pan } else { 0.0 },
                pitch: if sound.pitch > 0.05 { sound.pitch.min(8.0) } else { 0.05 },
                streamed: sound.music,
            })
        };
        self.carried.sounds.voices.iter().filter_map(heard).collect()
    }
}
