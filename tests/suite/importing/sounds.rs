//! The formats of sounds, by their lengths and levels.

use crate::gameplay::sounds::{listen, wav};
use crate::importing::tiled::import;
use crate::support::bytes::bytes;
use crate::support::making::{KINDS, Making};
use crate::support::*;
use backlot_document::{AssetKind, Blob, check};
use serde_json::{Value, json};

/// A WAV file of 8,000 frames a second. `extension` follows the common part of its format.
fn wav_of(encoding: i16, [channels, block, bits]: [i16; 3], extension: &[u8], samples: &[u8]) -> Vec<u8> {
    let size = (extension.len() + samples.len()) as i32 + 38;
    let riff = bytes().raw(b"RIFF").ints(&[size]).raw(b"WAVEfmt ");
    let format = riff
        .ints(&[18 + extension.len() as i32])
        .shorts(&[encoding, channels])
        .ints(&[8000, 0]);
    let format = format.shorts(&[block, bits, extension.len() as i16]).raw(extension);
    format.raw(b"data").ints(&[samples.len() as i32]).raw(samples).0
}

/// A tenth of a second, in which each channel holds its level.
fn surround(speakers: i32, levels: &[i16]) -> Vec<u8> {
    let extension = bytes()
        .shorts(&[16])
        .ints(&[speakers, 1, 0x10_0000])
        .raw(b"\x80\0\0\xaa\0\x38\x9b\x71");
    let channels = levels.len() as i16;
    wav_of(
        -2,
        [channels, 2 * channels, 16],
        &extension.0,
        &bytes().shorts(levels).0.repeat(800),
    )
}

/// Ten and a half blocks of 36 bytes, or 675 frames, which stay at a quarter of the full level.
fn ima_adpcm() -> Vec<u8> {
    let block = bytes().shorts(&[8192, 0]).zeros(32).0;
    wav_of(0x11, [1, 36, 4], &[65, 0], &block.repeat(11)[..10 * 36 + 16])
}

/// Ten blocks of 52 frames, which stay at half the full level.
fn ms_adpcm() -> Vec<u8> {
    let block = bytes().raw(&[0]).shorts(&[16, 16384, 16384]).zeros(25).0;
    let coefficients = [256, 0, 512, -256, 0, 0, 192, 64, 240, 0, 460, -208, 392, -232];
    wav_of(
        2,
        [1, 32, 4],
        &bytes().shorts(&[52, 7]).shorts(&coefficients).0,
        &block.repeat(10),
    )
}

fn with_sizes(mut file: Vec<u8>, size: u32) -> Vec<u8> {
    for at in [4, 40] {
        file[at..at + 4].copy_from_slice(&size.to_le_bytes());
    }
    file
}

fn crc(bytes: &[u8], polynomial: u32, bits: u32) -> u32 {
    let mut crc = 0;
    for byte in bytes {
        crc ^= u32::from(*byte) << (bits - 8);
        for _ in 0..8 {
            crc = crc << 1 ^ if crc >> (bits - 1) & 1 == 1 { polynomial } else { 0 };
        }
    }
    crc & ((1 << bits) - 1)
}

/// Four frames of 1,024 samples at 8,000 a second, which stay at half the full level. `stated` is how many it says it has.
fn flac(stated: u64) -> Vec<u8> {
    let fields = 8000 << 44 | 15 << 36 | stated;
    let start = bytes().raw(b"fLaC\x80\0\0\x22\x04\0\x04\0").zeros(6);
    let mut file = start.raw(&fields.to_be_bytes()).zeros(16).0;
    for number in 0..4 {
        let mut frame = vec![0xff, 0xf8, 0xa4, 0x08, number];
        frame.push(crc(&frame, 7, 8) as u8);
        frame.extend([0, 0x40, 0]);
        frame.extend((crc(&frame, 0x8005, 16) as u16).to_be_bytes());
        file.extend(frame);
    }
    file
}

/// A tag, and 60 silent frames of 1,152 samples at 48,000 a second. The first third are larger, so that a guess from the
/// file's size would be short.
fn mp3() -> Vec<u8> {
    let frame = |rates: u8, length: usize| bytes().raw(&[0xff, 0xfb, rates, 0xc0]).zeros(length - 4).0;
    let tag = bytes().raw(b"ID3\x04\0\0\0\0\x01\0").zeros(128).0;
    [tag, frame(0x94, 384).repeat(20), frame(0x14, 96).repeat(40)].concat()
}

/// Each with its seconds and its peak.
pub fn samples() -> Vec<(&'static str, Vec<u8>, f32, f32)> {
    let tone = wav(&[(500.0, 0.05)]);
    let root = std::f32::consts::FRAC_1_SQRT_2;
    vec![
        ("a.wav", with_sizes(tone.clone(), u32::MAX), 0.05, 0.5),
        ("a.wav", with_sizes(tone.clone(), 0), 0.05, 0.5),
        ("a.wav", with_sizes(tone, 1 << 20), 0.05, 0.5),
        // In G.711, these bytes are the loudest samples: 32,256 and 32,124.
        (
            "a.wav",
            wav_of(6, [1, 1, 8], &[], &[0xaa; 80]),
            0.01,
            32_256.0 / 32_768.0,
        ),
        (
            "a.wav",
            wav_of(7, [2, 2, 8], &[], &[0x80; 160]),
            0.01,
            32_124.0 / 32_768.0,
        ),
        ("a.wav", ima_adpcm(), 675.0 / 8000.0, 0.25),
        ("a.wav", ms_adpcm(), 520.0 / 8000.0, 0.5),
        (
            "a.wav",
            surround(0x3f, &[0, 0, 16384, 32767, 0, 0]),
            0.1,
            0.5 * root / (1.0 + 2.0 * root),
        ),
        ("a.wav", surround(0, &[16384; 4]), 0.1, 0.5),
        ("a.flac", flac(4096), 0.512, 0.5),
        ("a.flac", flac(0), 0.512, 0.5),
        ("a.mp3", mp3(), 1.44, 0.0),
    ]
}

#[test]
fn each_format_has_its_length_and_its_level() {
    for (index, (name, file, seconds, peak)) in samples().into_iter().enumerate() {
        let document = import(name, &file).unwrap().document;
        let sound = document.blob(&path(&format!("sounds/{name}"))).unwrap();
        let found = [sound.seconds().unwrap(), backlot_player::peak(sound).unwrap()];
        assert!(
            (found[0] - seconds).abs() < 1e-4 && (found[1] - peak).abs() < 1e-3,
            "{index}: {found:?}"
        );
        assert_eq!(check(&document), []);
    }
}

#[test]
fn what_already_lies_in_a_project_is_heard_as_a_sound_and_as_music() {
    for (name, file) in [
        ("a.wav", surround(0x33, &[0, 0, 0, 30_000])),
        ("a.wav", ms_adpcm()),
        ("a.flac", flac(0)),
    ] {
        for music in [false, true] {
            let mut making = Making::new(KINDS[0]);
            making.file(name, &file);
            making.add("It", json!({ "Sound": { "sound": name, "music": music, "times": 0 } }));
            let [_, right] = listen(&mut making.game(), 60);
            // By then it has gone round again.
            assert!(right[40_000..].iter().any(|sample| *sample > 0.05), "{name} {music}");
        }
    }
}

#[test]
fn what_cannot_be_played_is_refused_by_name() {
    let whole = flac(4096);
    for (name, file, expected) in [
        ("a.wav", wav_of(0x31, [1, 65, 0], &[0x40, 1], &[0; 650]), "format 0x31"),
        ("a.flac", whole[..whole.len() - 11].to_vec(), "cut off"),
        ("a.mp3", mp3()[..300].to_vec(), "MP3 file is damaged"),
        ("a.mp3", b"Just words".to_vec(), "not a WAV"),
    ] {
        let error = import(name, &file).err().unwrap().to_string();
        assert!(error.contains(name) && error.contains(expected), "{error}");
    }
}

#[test]
fn info_lists_all_sounds_and_check_names_one_whose_samples_are_damaged() {
    let mut damaged = ima_adpcm();
    // No step of the decoder has this number.
    for block in damaged[48..].chunks_mut(36) {
        block[2] = 200;
    }
    assert!(Blob::new(AssetKind::Sound, damaged.clone()).seconds().is_ok());
    let mut making = Making::new(KINDS[0]);
    making.file("bad.wav", damaged).file("good.flac", flac(0));
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in making.document.to_files() {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, bytes).unwrap();
    }
    let ask = |command| -> Value { backlot(folder.path(), &[command, "."]).json };
    let sounds = &ask("info")["sounds"];
    assert_eq!(
        (&sounds[0]["peak"], &sounds[1]["path"], &sounds[1]["peak"]),
        (&json!(0.0), &json!("good.flac"), &json!(0.5))
    );
    assert_eq!(ask("check")["problems"][0]["file"], "bad.wav");
}
