//! The chunks of a WAV file.

use super::header::{SoundError, SoundHeader, WavData, bytes_at};
use std::ops::Range;

const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const EXTENSIBLE: u16 = 0xfffe;
/// Follows the number of an encoding in an extensible format.
const GUID_TAIL: &[u8; 14] = b"\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
/// As many as have a speaker's place.
const MOST_CHANNELS: u16 = 18;

struct Format {
    encoding: u16,
    channels: u16,
    rate: u32,
    /// The bytes of a frame, or in ADPCM of a block of them.
    block: u16,
    bits: u16,
    /// A bit for each speaker that has a channel.
    speakers: u32,
}

impl Format {
    fn read(chunk: &[u8]) -> Option<Self> {
        let short = |at| bytes_at(chunk, at).map(u16::from_le_bytes);
        let mut format = Self {
            encoding: short(0)?,
            channels: short(2)?,
            rate: u32::from_le_bytes(bytes_at(chunk, 4)?),
            block: short(12)?,
            bits: short(14)?,
            speakers: 0,
        };
        if format.encoding == EXTENSIBLE {
            format.speakers = u32::from_le_bytes(bytes_at(chunk, 20)?);
            format.encoding = short(24)?;
        }
        if format.speakers.count_ones() != u32::from(format.channels) || format.speakers >> MOST_CHANNELS != 0 {
            format.speakers = usual_speakers(format.channels);
        }
        if !format.is_adpcm() {
            // A sample of 12 bits takes two bytes.
            format.bits = format.bits.checked_next_multiple_of(8)?;
            format.block = format.channels.checked_mul(format.bits / 8)?;
        }
        Some(format)
    }

    fn is_adpcm(&self) -> bool {
        matches!(self.encoding, MS_ADPCM | IMA_ADPCM)
    }

    fn is_playable(&self) -> bool {
        match (self.encoding, self.bits) {
            (PCM, 8 | 16 | 24 | 32) | (FLOAT, 32 | 64) | (A_LAW | MU_LAW, 8) => {
                (1..=MOST_CHANNELS).contains(&self.channels)
            }
            (MS_ADPCM | IMA_ADPCM, 4) => matches!(self.channels, 1 | 2),
            _ => false,
        }
    }

    /// How many frames a block of so many bytes holds. One of ADPCM begins with a frame or two in full.
    fn frames_in_block(&self, bytes: usize) -> u64 {
        let channels = usize::from(self.channels);
        let (head, in_head) = match self.encoding {
            MS_ADPCM => (7 * channels, 2),
            IMA_ADPCM => (4 * channels, 1),
            _ => return u64::from(bytes == usize::from(self.block)),
        };
        bytes
            .checked_sub(head)
            .map_or(0, |rest| (rest * 2 / channels + in_head) as u64)
    }

    /// The start of a file of this format with so many bytes of samples.
    fn header(&self, samples: u32) -> Option<Vec<u8>> {
        let frames = (self.frames_in_block(self.block.into()) as u16).to_le_bytes();
        let (encoding, extension) = match self.encoding {
            IMA_ADPCM => (IMA_ADPCM, frames.to_vec()),
            // The seven pairs of coefficients are the same in every file, and the decoder has them.
            MS_ADPCM => (MS_ADPCM, [&frames[..], &[0; 30]].concat()),
            // The decoder takes these only in the older form.
            law @ (A_LAW | MU_LAW) => (law, Vec::new()),
            plain => {
                let parts: [&[u8]; 4] = [
                    &self.bits.to_le_bytes(),
                    &self.speakers.to_le_bytes(),
                    &plain.to_le_bytes(),
                    GUID_TAIL,
                ];
                (EXTENSIBLE, parts.concat())
            }
        };
        let format_size = 18 + extension.len() as u32;
        let parts: [&[u8]; 14] = [
            b"RIFF",
            &samples.checked_add(20 + format_size)?.to_le_bytes(),
            b"WAVEfmt ",
            &format_size.to_le_bytes(),
            &encoding.to_le_bytes(),
            &self.channels.to_le_bytes(),
            &self.rate.to_le_bytes(),
            &self.rate.saturating_mul(self.block.into()).to_le_bytes(),
            &self.block.to_le_bytes(),
            &self.bits.to_le_bytes(),
            &(extension.len() as u16).to_le_bytes(),
            &extension,
            b"data",
            &samples.to_le_bytes(),
        ];
        Some(parts.concat())
    }
}

/// Those of quadraphonic sound, 5.0, 6.1 and 7.1; otherwise the first so many.
fn usual_speakers(channels: u16) -> u32 {
    match channels {
        4 => 0x33,
        5 => 0x37,
        7 => 0x70f,
        8 => 0x63f,
        _ => (1 << channels.min(MOST_CHANNELS)) - 1,
    }
}

struct Chunks {
    format: Format,
    samples: Range<usize>,
    /// What the `fact` chunk says.
    stated_frames: Option<u32>,
}

impl Chunks {
    fn read(bytes: &[u8]) -> Option<Self> {
        let long = |at| bytes_at(bytes, at).map(u32::from_le_bytes);
        // A program that writes to a pipe, or is stopped, leaves the sizes at 0 or at the largest number.
        let is_unfinished = long(4)? as usize != bytes.len() - 8;
        let mut format = None;
        let mut samples = None;
        let mut stated_frames = None;
        let mut large_size = None;
        let mut at = 12;
        while let Some((name, stated)) = bytes_at::<4>(bytes, at).zip(long(at + 4)) {
            let start = at + 8;
            let size = match (&name, stated) {
                (b"data", u32::MAX) => large_size.filter(|size| *size > 0).unwrap_or(u32::MAX),
                (b"data", 0) if is_unfinished => u32::MAX,
                _ => stated,
            };
            let end = start + (size as usize).min(bytes.len() - start);
            match &name {
                b"fmt " => format = format.or(Format::read(&bytes[start..end])),
                b"data" => samples = samples.or(Some(start..end)),
                b"fact" => stated_frames = long(start),
                b"ds64" => large_size = long(start + 8),
                _ => {}
            }
            at = end.next_multiple_of(2);
        }
        Some(Self {
            format: format?,
            samples: samples?,
            stated_frames,
        })
    }

    fn header(self) -> Option<SoundHeader> {
        let block = usize::from(self.format.block);
        let in_block = self.format.frames_in_block(block);
        let size = self.samples.len();
        let mut frames = size.checked_div(block)? as u64 * in_block + self.format.frames_in_block(size % block);
        // The end of the last block may only be there to fill it.
        if let Some(stated) = self.stated_frames.map(u64::from)
            && self.format.is_adpcm()
            && (frames.saturating_sub(in_block) + 1..frames).contains(&stated)
        {
            frames = stated;
        }
        let padded = size.next_multiple_of(block);
        Some(SoundHeader {
            rate: self.format.rate,
            frames,
            wav: Some(WavData {
                header: self.format.header(padded.try_into().ok()?)?,
                samples: self.samples,
                padding: padded - size,
            }),
        })
    }
}

/// `None` if it is damaged.
pub(super) fn read(bytes: &[u8]) -> Result<Option<SoundHeader>, SoundError> {
    let Some(chunks) = Chunks::read(bytes) else {
        return Ok(None);
    };
    if !chunks.format.is_playable() {
        return Err(SoundError::WavEncoding {
            format: chunks.format.encoding,
            bits: chunks.format.bits,
            channels: chunks.format.channels,
        });
    }
    Ok(chunks.header())
}
