//! What is sounding in a game. It is a part of the state, so a mixer can take it up at any tick.

use crate::state::{Scope, Sim, Stage, Step, System};
use backlot_document::components::Sound;
use backlot_document::{AssetKind, AssetPath, Blob, Id, Speakers, Visitor};
use backlot_world::stance::Stance;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const MOST_VOICES: usize = 64;
/// A sound is listed for so many seconds after its end, so that a slow frame does not miss a short one.
const LINGER: f64 = 0.3;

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
    pub fn fit(sounds: &mut Vec<Self>, speakers: Speakers) {
        match speakers {
            Speakers::Stereo => {}
            Speakers::Mono => {
                for sound in sounds {
                    sound.pan = 0.0;
                }
            }
            Speakers::None => sounds.clear(),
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

/// What an action multiplies the volume and the pitch of an entity's Sound by.
#[derive(Clone, Copy)]
struct Factors {
    volume: f32,
    pitch: f32,
}

#[derive(Clone)]
struct Voice {
    key: u64,
    sound: Sound,
    source: Option<Id>,
    /// If it follows the changes of its entity's Sound.
    follows: Option<Factors>,
    position: Vec3,
    /// In the sound's own seconds, over all its rounds.
    played: f64,
    /// Its share of a cross-fade, and what a tick adds to that.
    share: f32,
    growth: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Audio {
    /// The volumes that rules have given buses.
    volumes: BTreeMap<String, f32>,
    /// Only in a saved game: what was playing, with its volume.
    music: Option<(AssetPath, f32)>,
    #[serde(skip)]
    voices: Vec<Voice>,
    #[serde(skip)]
    started: u64,
    /// The entities whose Sound has had its chance to begin.
    #[serde(skip)]
    begun: BTreeSet<Id>,
}

impl System for Audio {
    const NAME: &str = "audio";
    const SCOPE: Scope = Scope::Game;
    const STEPS: &[Step] = &[(Stage::Present, advance_voices), (Stage::Present, autoplay)];
    const IS_HASHED: bool = false;

    fn forget(&mut self, id: Id) {
        self.begun.remove(&id);
    }

    /// Short sounds ring out, and music goes on.
    fn leave_scene(&mut self) {
        self.begun.clear();
        self.voices
            .retain(|voice| voice.sound.music || (voice.follows.is_none() && voice.sound.times == 1));
        for voice in &mut self.voices {
            voice.source = None;
            voice.follows = None;
            voice.sound.range = 0.0;
        }
    }

    fn before_save(sim: &mut Sim) {
        let audio = sim.get_mut::<Self>();
        let playing = audio
            .voices
            .iter()
            .find(|voice| voice.sound.music && voice.growth >= 0.0);
        audio.music = playing.and_then(|voice| Some((voice.sound.sound.clone()?, voice.sound.volume)));
    }

    fn visit(&mut self, visitor: &mut Visitor) {
        if let Some((music, _)) = &mut self.music {
            visitor.path(AssetKind::Sound, music);
        }
    }

    fn load(&mut self, saved: Self) {
        self.volumes = saved.volumes;
        self.music = saved.music;
    }

    /// The music goes on, and only the sounds without end begin again.
    fn after_load(sim: &mut Sim) {
        let (music, volume) = sim.get_mut::<Self>().music.take().unzip();
        play_music(sim, music.as_ref(), volume.unwrap_or(1.0), 1.0);
        let ended = sim
            .world
            .all::<Sound>()
            .filter(|(_, sound)| sound.times > 0 || sound.music);
        sim.systems
            .get_mut::<Self>()
            .begun
            .extend(ended.map(|(entity, _)| entity.id));
    }
}

impl Audio {
    pub(crate) fn stop_sounds_of(&mut self, id: Id) {
        self.voices.retain(|voice| voice.source != Some(id));
    }

    pub(crate) fn set_volume(&mut self, bus: &str, volume: f32) {
        self.volumes
            .insert(bus.into(), if volume > 0.0 { volume.min(2.0) } else { 0.0 });
    }
}

fn start_voice(sim: &mut Sim, sound: Sound, source: Option<Id>, follows: Option<Factors>) {
    let position = source.and_then(|id| sim.position(id)).unwrap_or_default();
    let fade = sim.world.tick() / sound.fade.max(1e-3);
    let Audio { voices, started, .. } = sim.get_mut();
    if sound.music {
        for voice in voices.iter_mut().filter(|voice| voice.sound.music) {
            voice.growth = -fade;
        }
        if let Some(same) = voices
            .iter_mut()
            .find(|voice| voice.sound.music && voice.sound.sound == sound.sound)
        {
            same.growth = fade;
            same.sound.volume = sound.volume;
            same.source = source;
            same.follows = follows;
            return;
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
pub(crate) fn play_sound(sim: &mut Sim, file: Option<&AssetPath>, source: Option<Id>, volume: f32, pitch: f32) {
    let settings = source.and_then(|id| sim.world.component::<Sound>(id)).cloned();
    if file.is_some() {
        let Sound { range, bus, .. } = settings.filter(|settings| !settings.music).unwrap_or_default();
        start_voice(
            sim,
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
    } else if let Some(settings) = settings {
        start_voice(sim, settings, source, Some(Factors { volume, pitch }));
    }
}

/// Plays the sound of a behaviour, if it has one.
pub(crate) fn play_from(sim: &mut Sim, id: Id, file: Option<&AssetPath>) {
    if file.is_some() {
        play_sound(sim, file, Some(id), 1.0, 1.0);
    }
}

pub(crate) fn play_music(sim: &mut Sim, file: Option<&AssetPath>, volume: f32, fade: f32) {
    start_voice(
        sim,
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

fn advance_voices(sim: &mut Sim) {
    let mut voices = std::mem::take(&mut sim.get_mut::<Audio>().voices);
    voices.retain_mut(|voice| advance(sim, voice));
    sim.get_mut::<Audio>().voices = voices;
}

/// Returns whether it still sounds.
fn advance(sim: &Sim, voice: &mut Voice) -> bool {
    let settings = voice.source.and_then(|id| sim.world.component::<Sound>(id));
    if let Some((settings, factors)) = settings.zip(voice.follows) {
        voice.sound.volume = settings.volume * factors.volume;
        voice.sound.pitch = settings.pitch * factors.pitch;
        voice.sound.range = settings.range;
    }
    if voice.sound.range > 0.0
        && let Some(position) = voice.source.and_then(|id| sim.position(id))
    {
        voice.position = position;
    }
    let pitch = f64::from(voice.sound.pitch.clamp(0.05, 8.0));
    voice.played += f64::from(sim.world.tick()) * pitch;
    voice.share = (voice.share + voice.growth).min(1.0);

    let Some(length) = voice
        .sound
        .sound
        .as_ref()
        .and_then(|path| sim.world.assets().blob(path)?.seconds().ok())
    else {
        return false;
    };
    match voice.sound.times {
        _ if voice.sound.music => voice.share > 0.0,
        0 => settings.is_some(),
        times => voice.played < f64::from(length) * f64::from(times) + LINGER * pitch,
    }
}

fn autoplay(sim: &mut Sim) {
    for id in sim.world.with::<Sound>() {
        let is_new = sim.get_mut::<Audio>().begun.insert(id);
        if is_new && sim.world.component::<Sound>(id).is_some_and(|sound| sound.autoplay) {
            play_sound(sim, None, Some(id), 1.0, 1.0);
        }
    }
}

/// All that sounds, each as the nearest of some listeners hears it.
pub(crate) fn heard_by(sim: &Sim, listeners: &[Stance]) -> Vec<Heard> {
    let audio = sim.get::<Audio>();
    let assets = sim.world.assets();
    let bus_volume = |name: &str| {
        let in_settings = assets
            .settings()
            .buses
            .iter()
            .find(|bus| bus.name == name)
            .map(|bus| bus.volume);
        audio.volumes.get(name).copied().or(in_settings).unwrap_or(1.0)
    };
    let hear = |voice: &Voice| {
        let Voice {
            key,
            sound,
            position,
            played,
            share,
            ..
        } = voice;
        let mut gain = sound.volume * share.sqrt() * bus_volume(if sound.music { "music" } else { &sound.bus });
        let mut pan = 0.0;
        if sound.range > 0.0
            && !sound.music
            && let Some(nearest) = listeners
                .iter()
                .min_by_key(|ear| ear.position.distance_squared(*position).to_bits())
        {
            let way = nearest.inverse().carry(*position) / (sound.range * sim.world.metre());
            gain *= (1.0 - way.length()).max(0.0).powi(2);
            // Close by, it comes from all round.
            pan = way.x / way.length().max(0.25);
        }
        Some(Heard {
            key: *key,
            file: assets.blob(sound.sound.as_ref()?)?.clone(),
            offset: sound.offset.max(0.0).into(),
            played: *played,
            times: if sound.music { 0 } else { sound.times },
            gain: if gain > 0.0 { gain.min(4.0) } else { 0.0 },
            pan: if pan.is_finite() { pan } else { 0.0 },
            pitch: if sound.pitch > 0.05 { sound.pitch.min(8.0) } else { 0.05 },
            streamed: sound.music,
        })
    };
    audio.voices.iter().filter_map(hear).collect()
}
