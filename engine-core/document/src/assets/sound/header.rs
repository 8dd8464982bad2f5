//! What the headers of a sound tell, in any format.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SoundError {
    #[error("the WAV file is damaged, cut off or empty")]
    DamagedWav,
    #[error(
        "the WAV file's encoding (format {format:#x}, with {bits} bits and {channels} channels) cannot be played; save it \
         as PCM, FLAC, MP3 or Ogg Vorbis"
    )]
    WavEncoding { format: u16, bits: u16, channels: u16 },
    #[error("the Ogg file is damaged, or holds no Vorbis sound")]
    DamagedOgg,
    #[error("the MP3 file is damaged, or holds no sound of MPEG layer III")]
    DamagedMp3,
    #[error("the FLAC file is damaged, cut off or empty")]
    DamagedFlac,
    #[error("this is not a WAV, Ogg Vorbis, MP3 or FLAC sound")]
    UnknownFormat,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SoundHeader {
    /// Frames a second.
    pub rate: u32,
    /// How many samples each channel has.
    pub frames: u64,
    pub wav: Option<WavData>,
}

impl SoundHeader {
    pub fn seconds(&self) -> f32 {
        self.frames as f32 / self.rate as f32
    }
}

/// How to hand a WAV file to a strict decoder. Many have wrong sizes, or chunks in an unusual form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WavData {
    /// A correct one, to stand in for all that comes before the samples.
    pub header: Vec<u8>,
    /// Where the samples lie in the file.
    pub samples: Range<usize>,
    /// How many zeros must follow them, to fill the last block.
    pub padding: usize,
}

pub(super) fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}
