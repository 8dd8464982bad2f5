//! Sound, by the samples that come out of the mixer.

use crate::support::making::*;
use crate::support::rigs::assert_close;
use crate::support::*;
use backlot_player::Mixer;
use backlot_sim::Game;
use kira::backend::{Backend, Renderer};
use kira::{AudioManager, AudioManagerSettings};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};

const RATE: usize = 48_000;

type Shared = Arc<Mutex<Option<Renderer>>>;

/// Mixes into memory.
struct Offline(Shared);

impl Backend for Offline {
    type Settings = Shared;
    type Error = ();

    fn setup(shared: Shared, _: usize) -> Result<(Self, u32), ()> {
        Ok((Self(shared), RATE as u32))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        *self.0.lock().unwrap() = Some(renderer);
        Ok(())
    }
}

/// A tone at half the full level, as a mono WAV.
pub fn wav(parts: &[(f32, f32)]) -> Vec<u8> {
    let tone = |(hertz, seconds): &(f32, f32)| {
        let hertz = *hertz;
        (0..(seconds * 24_000.0) as usize)
            .map(move |at| ((at as f32 * hertz / 24_000.0 * std::f32::consts::TAU).sin() * 16_384.0) as i16)
    };
    let data = Vec::from_iter(parts.iter().flat_map(tone).flat_map(i16::to_le_bytes));
    let words = |all: &[u32]| Vec::from_iter(all.iter().flat_map(|word| word.to_le_bytes()));
    [
        b"RIFF".to_vec(),
        words(&[36 + data.len() as u32]),
        b"WAVEfmt ".to_vec(),
        words(&[16, 0x1_0001, 24_000, 48_000, 0x10_0002]),
        b"data".to_vec(),
        words(&[data.len() as u32]),
        data,
    ]
    .concat()
}

/// The left and the right channel of so many ticks.
pub fn listen(game: &mut Game, ticks: usize) -> [Vec<f32>; 2] {
    let shared = Shared::default();
    let settings = AudioManagerSettings::<Offline> {
        backend_settings: shared.clone(),
        ..Default::default()
    };
    let mut mixer = Mixer::with(AudioManager::new(settings).ok());
    let mut all = Vec::new();
    for _ in 0..ticks {
        let sounds = game.run(&[], 1).sounds();
        mixer.follow(&sounds);
        if sounds.iter().any(|sound| sound.streamed) {
            // A stream is decoded on another thread.
            std::thread::sleep(std::time::Duration::from_millis(if all.is_empty() { 200 } else { 8 }));
        }
        let mut renderer = shared.lock().unwrap();
        let mut samples = [0.0; 2 * RATE / 60];
        renderer.as_mut().unwrap().on_start_processing();
        renderer.as_mut().unwrap().process(&mut samples, 2);
        all.extend(samples);
    }
    [0, 1].map(|side| all.iter().skip(side).step_by(2).copied().collect())
}

fn sounding(parts: &[(f32, f32)], mut sound: Value) -> Making {
    let mut making = Making::new(KINDS[0]);
    sound["sound"] = "s.wav".into();
    making.file("s.wav", wav(parts)).add("It", json!({ "Sound": sound }));
    making
}

fn loudness(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |most, sample| sample.abs().max(most))
}

fn seconds_heard(samples: &[f32]) -> f32 {
    samples.chunks(240).filter(|part| loudness(part) > 0.02).count() as f32 * 240.0 / RATE as f32
}

/// How strong one frequency is.
fn strength(samples: &[f32], hertz: f32) -> f32 {
    let turned = samples
        .iter()
        .enumerate()
        .map(|(at, sample)| glam::Vec2::from_angle(at as f32 * hertz / RATE as f32 * std::f32::consts::TAU) * *sample);
    2.0 * turned.sum::<glam::Vec2>().length() / samples.len() as f32
}

#[test]
fn pitch_raises_the_tone_and_shortens_it() {
    for pitch in [0.5, 1.0, 2.0] {
        let [left, _] = listen(&mut sounding(&[(500.0, 0.4)], json!({ "pitch": pitch })).game(), 60);
        assert_close(strength(&left[..4800], 500.0 * pitch), 0.5, 0.02);
        assert_close(seconds_heard(&left), 0.4 / pitch, 0.011);
    }
}

#[test]
fn a_sound_plays_as_many_times_as_it_is_told_from_its_offset() {
    let beeps = |length: f32, times: u32, ticks| {
        let [left, _] = listen(
            &mut sounding(&[(1000.0, 0.01), (0.0, length - 0.01)], json!({ "times": times })).game(),
            ticks,
        );
        Vec::from_iter(
            [false]
                .into_iter()
                .chain(left.chunks(120).map(|part| loudness(part) > 0.1)),
        )
        .windows(2)
        .filter(|pair| *pair == [false, true])
        .count()
    };
    assert_eq!(
        [
            beeps(0.02, 1, 30),
            beeps(0.02, 7, 30),
            beeps(0.1, 0, 59),
            beeps(7.0, 3, 1400)
        ],
        [1, 7, 10, 3]
    );
    let [left, _] = listen(
        &mut sounding(&[(500.0, 0.3), (2000.0, 0.2)], json!({ "offset": 0.3 })).game(),
        40,
    );
    assert_close(strength(&left[..4800], 2000.0), 0.5, 0.02);
    assert_close(seconds_heard(&left), 0.2, 0.011);
}

#[test]
fn a_placed_sound_comes_from_its_side_and_fades_with_distance_in_2d_and_3d() {
    for kind in KINDS {
        let heard = |right: f32| {
            let mut making = Making::new(kind);
            making.file("s.wav", wav(&[(500.0, 0.2)])).at(
                "Ears",
                [3.0, 0.0],
                if kind == KINDS[0] {
                    json!({ "Camera": {} })
                } else {
                    json!({ "Camera3d": {} })
                },
            );
            making.at(
                "It",
                [3.0 + right, 0.0],
                json!({ "Sound": { "sound": "s.wav", "range": 20 } }),
            );
            listen(&mut making.game(), 10).map(|side| loudness(&side))
        };
        let [here, left, right, far, beyond] = [0.0, -6.0, 6.0, 14.0, 21.0].map(heard);
        for side in here {
            assert_close(side, 0.5, 0.01);
        }
        assert!(
            left[0] > 0.2 && left[1] < 0.01 && right == [left[1], left[0]],
            "{kind}: {left:?} {right:?}"
        );
        assert!(
            far[1] > 0.02 && far[1] < right[1] / 3.0 && beyond == [0.0; 2],
            "{kind}: {far:?} {beyond:?}"
        );
    }
}

#[test]
fn volumes_and_buses_multiply() {
    let mut making = sounding(&[(500.0, 1.0)], json!({ "volume": 0.5 }));
    making.settings(|settings| settings.buses[0].volume = 0.8).rule(
        "Duck",
        json!({ "when": "timer", "seconds": 0.5, "do": [{ "do": "set_volume", "bus": "effects", "level": 0.2 }] }),
    );
    let [left, _] = listen(&mut making.game(), 50);
    assert_close(loudness(&left[..RATE / 4]), 0.5 * 0.5 * 0.8, 0.005);
    assert_close(loudness(&left[RATE * 6 / 10..]), 0.5 * 0.5 * 0.2, 0.005);
}

#[test]
fn music_is_streamed_loops_and_cross_fades_as_the_scene_changes() {
    let mut making = sounding(&[(500.0, 0.2)], json!({ "music": true, "fade": 0 }));
    making.file("t.wav", wav(&[(1500.0, 0.2)])).rule("Go", json!({ "when": "timer", "seconds": 0.5, "do": [{ "do": "change_scene", "scene": "scenes/b.scene.json", "effect": "none" }] }));
    let [left, _] = listen(
        &mut making
            .scene("b")
            .add(
                "Music",
                json!({ "Sound": { "sound": "t.wav", "music": true, "fade": 0.6 } }),
            )
            .game(),
        90,
    );
    let both = |at: f32| [500.0, 1500.0].map(|hertz| strength(&left[(at * RATE as f32) as usize..][..960], hertz));
    for (at, wanted) in [(0.35, [0.5, 0.0]), (0.8, [0.35, 0.35]), (1.3, [0.0, 0.5])] {
        for (got, wanted) in both(at).into_iter().zip(wanted) {
            assert_close(got, wanted, 0.05);
        }
    }
}

#[test]
fn a_mixer_takes_a_sound_up_where_a_rewound_game_has_it() {
    let mut game = sounding(&[(500.0, 0.5), (2000.0, 0.5)], json!({})).game();
    let mut snapshot = game.run(&[], 40).clone();
    assert!(game.run(&[], 60).sounds().is_empty());
    let [left, _] = listen(&mut snapshot, 40);
    assert_close(strength(&left[..4800], 2000.0), 0.5, 0.02);
    assert_close(seconds_heard(&left), 1.0 / 3.0, 0.03);
}

#[test]
fn an_ogg_has_the_length_of_its_samples_and_a_damaged_sound_is_a_problem_and_silence() {
    let bell = std::fs::read(repository().join("projects/village/sounds/bell.ogg")).unwrap();
    let mut making = Making::new(KINDS[0]);
    making
        .file("bell.OGG", &bell)
        .add("It", json!({ "Sound": { "sound": "bell.ogg" } }));
    assert_eq!(making.document.blob(&path("bell.ogg")).unwrap().seconds(), Ok(2.0));
    assert!(strength(&listen(&mut making.game(), 10)[0][..4800], 523.0) > 0.2);
    let mut rng = fastrand::Rng::with_seed(1);
    for good in [bell, wav(&[(500.0, 0.1)])].iter().cycle().take(60) {
        let mut bad = good[..rng.usize(..good.len())].to_vec();
        for byte in bad.iter_mut().take(60).filter(|_| rng.u8(..20) == 0) {
            *byte = 0xff;
        }
        assert!(
            listen(&mut making.file("bell.OGG", bad).game(), 2)[0]
                .iter()
                .all(|sample| sample.is_finite())
        );
    }
    assert!(
        backlot_document::check(&making.file("bell.OGG", "text").document)[0]
            .to_string()
            .contains("not a WAV, Ogg")
    );
}
