//! The frames of an MP3 file. They are counted, since few files state their length and some state it wrongly.

use super::header::{SoundHeader, bytes_at};

/// Kilobits a second, by a header's index.
const MPEG_1_BIT_RATES: [usize; 15] = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG_2_BIT_RATES: [usize; 15] = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
/// The first frame must begin within so many bytes.
const MOST_JUNK: usize = 1 << 16;
/// By so many samples, what a decoder gives lags what was encoded.
const DECODER_DELAY: u64 = 529;

#[derive(Clone, Copy)]
struct Frame {
    rate: u32,
    samples: u64,
    length: usize,
    /// Where its side information ends.
    body: usize,
}

impl Frame {
    fn at(bytes: &[u8], at: usize) -> Option<Self> {
        let [sync, kind, rates, mode] = bytes_at(bytes, at)?;
        let is_layer_3 = sync == 0xff && kind & 0xe6 == 0xe2;
        let (divisor, bit_rates, samples) = match kind >> 3 & 3 {
            3 if is_layer_3 => (1, MPEG_1_BIT_RATES, 1152),
            2 if is_layer_3 => (2, MPEG_2_BIT_RATES, 576),
            0 if is_layer_3 => (4, MPEG_2_BIT_RATES, 576),
            _ => return None,
        };
        let rate = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? / divisor;
        let bit_rate = bit_rates.get(usize::from(rates >> 4)).filter(|rate| **rate > 0)?;
        let side_information = match (divisor == 1, mode >> 6 == 3) {
            (true, false) => 32,
            (false, true) => 9,
            _ => 17,
        };
        let length = samples * bit_rate * 125 / rate as usize + usize::from(rates >> 1 & 1);
        (at + length <= bytes.len()).then_some(Self {
            rate,
            samples: samples as u64,
            length,
            body: 4 + side_information,
        })
    }

    /// One that the next confirms, as four bytes of anything else may look like a header.
    fn confirmed_at(bytes: &[u8], at: usize) -> Option<Self> {
        let frame = Self::at(bytes, at)?;
        let next = Self::at(bytes, at + frame.length)?;
        (next.rate == frame.rate).then_some(frame)
    }
}

/// If a frame holds an encoder's notes instead of sound: how many samples that has added at both ends.
fn added_samples(bytes: &[u8], frame: Frame) -> Option<u64> {
    if bytes_at(bytes, 36) == Some(*b"VBRI") {
        return Some(0);
    }
    if !matches!(&bytes_at(bytes, frame.body)?, b"Xing" | b"Info") {
        return None;
    }
    let flags = bytes.get(frame.body + 7)?;
    let field_sizes = [(1, 4), (2, 4), (4, 100), (8, 4)];
    let fields: usize = field_sizes
        .iter()
        .filter(|(flag, _)| flags & flag != 0)
        .map(|(_, size)| size)
        .sum();
    let encoder = frame.body + 8 + fields;
    match (bytes_at(bytes, encoder).as_ref(), bytes_at(bytes, encoder + 20)) {
        (Some(b"LAME" | b"Lavf" | b"Lavc"), Some(gaps)) => {
            let gaps = u64::from(u32::from_be_bytes(gaps));
            Some((gaps >> 12 & 0xfff) + (gaps & 0xfff).max(DECODER_DELAY))
        }
        _ => Some(0),
    }
}

pub(super) fn read(bytes: &[u8]) -> Option<SoundHeader> {
    let (mut at, first) = (0..MOST_JUNK.min(bytes.len())).find_map(|at| Some((at, Frame::confirmed_at(bytes, at)?)))?;
    let added = added_samples(&bytes[at..at + first.length], first);
    if added.is_some() {
        at += first.length;
    }
    let mut samples = 0;
    let mut is_in_step = true;
    while at < bytes.len() {
        let find = if is_in_step { Frame::at } else { Frame::confirmed_at };
        let frame = find(bytes, at).filter(|frame| frame.rate == first.rate);
        is_in_step = frame.is_some();
        samples += frame.map_or(0, |frame| frame.samples);
        at += frame.map_or(1, |frame| frame.length);
    }
    Some(SoundHeader {
        rate: first.rate,
        frames: samples.checked_sub(added.unwrap_or(0))?,
        wav: None,
    })
}
