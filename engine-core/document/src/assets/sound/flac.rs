//! The stream information of a FLAC file (RFC 9639), and its last frame, which tells whether it is all there.

use super::header::{SoundHeader, bytes_at};

fn crc_8(bytes: &[u8]) -> u8 {
    let shift = |crc: u8, _| if crc & 0x80 == 0 { crc << 1 } else { crc << 1 ^ 7 };
    bytes.iter().fold(0, |crc, byte| (0..8).fold(crc ^ byte, shift))
}

/// If these bytes begin with the header of a frame, the number of the sample that follows that frame.
fn frame_end(bytes: &[u8], usual_block: u64) -> Option<u64> {
    let [0xff, strategy @ (0xf8 | 0xf9), sizes, _, lead] = bytes_at(bytes, 0)? else {
        return None;
    };
    // Its number is coded as a letter is in UTF-8.
    let length = lead.leading_ones().max(1) as usize;
    let first_bits = u64::from(lead) & 0x7f >> lead.leading_ones();
    let further = bytes.get(5..4 + length)?;
    let number = further
        .iter()
        .fold(first_bits, |number, byte| number << 6 | u64::from(byte & 0x3f));
    let at = 4 + length;
    let (block, block_bytes) = match sizes >> 4 {
        0 => return None,
        1 => (192, 0),
        6 => (u64::from(*bytes.get(at)?) + 1, 1),
        7 => (u64::from(u16::from_be_bytes(bytes_at(bytes, at)?)) + 1, 2),
        code @ 2..=5 => (144 << code, 0),
        code => (1 << code, 0),
    };
    let rate_bytes = match sizes & 0xf {
        12 => 1,
        13 | 14 => 2,
        _ => 0,
    };
    let end = at + block_bytes + rate_bytes;
    if crc_8(bytes.get(..end)?) != *bytes.get(end)? {
        return None;
    }
    let start = if strategy == 0xf8 { number * usual_block } else { number };
    Some(start + block)
}

/// What follows the blocks of metadata.
fn frames_of(bytes: &[u8]) -> Option<&[u8]> {
    let mut rest = bytes.get(4..)?;
    loop {
        let [kind, high, middle, low] = bytes_at(rest, 0)?;
        rest = rest.get(4 + u32::from_be_bytes([0, high, middle, low]) as usize..)?;
        if kind & 0x80 != 0 {
            return Some(rest);
        }
    }
}

pub(super) fn read(bytes: &[u8]) -> Option<SoundHeader> {
    let usual_block = u16::from_be_bytes(bytes_at(bytes, 10)?).into();
    let fields = u64::from_be_bytes(bytes_at(bytes, 18)?);
    let stated = fields & 0xf_ffff_ffff;
    let frames = frames_of(bytes)?;
    let [_, strategy, sizes, depth] = bytes_at(frames, 0)?;
    // All frames agree in these bits, and sound that happens to look like a header seldom does.
    let is_like_first = |at: &usize| {
        bytes_at(frames, *at).is_some_and(|[_, b, c, d]| (b, c & 0xf, d & 0xf) == (strategy, sizes & 0xf, depth & 0xf))
    };
    let starts = (0..frames.len()).rev().filter(is_like_first);
    let mut ends = starts.filter_map(|at| frame_end(&frames[at..], usual_block));
    let reached = ends.find(|end| *end >= stated)?;
    Some(SoundHeader {
        rate: (fields >> 44) as u32,
        // A file that was written to a pipe states no length.
        frames: if stated == 0 { reached } else { stated },
        wav: None,
    })
}
