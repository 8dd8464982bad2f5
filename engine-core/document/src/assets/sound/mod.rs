//! Tells how long a sound is, and whether it is of a kind that plays. Only its headers are read, so that a game needs no
//! decoder to know.

mod flac;
mod header;
mod mp3;
mod wav;

pub use header::{SoundError, SoundHeader, WavData};

use header::bytes_at;

pub(super) fn read_header(bytes: &[u8]) -> Result<SoundHeader, SoundError> {
    let untagged = without_id3(bytes);
    let (header, damaged) = match (bytes.first_chunk(), untagged.first_chunk()) {
        (Some(b"RIFF" | b"RF64"), _) => (wav::read(bytes)?, SoundError::DamagedWav),
        (Some(b"OggS"), _) => (ogg(bytes), SoundError::DamagedOgg),
        (_, Some(b"fLaC")) => (flac::read(untagged), SoundError::DamagedFlac),
        _ if untagged.len() < bytes.len() || bytes.starts_with(&[0xff]) => {
            (mp3::read(untagged), SoundError::DamagedMp3)
        }
        _ => (mp3::read(untagged), SoundError::UnknownFormat),
    };
    header
        .filter(|header| (1e-4..1e6).contains(&header.seconds()))
        .ok_or(damaged)
}

/// What follows the ID3v2 tags, which hold a title and a cover.
fn without_id3(mut bytes: &[u8]) -> &[u8] {
    while let [b'I', b'D', b'3', _, _, flags, a, b, c, d, rest @ ..] = bytes {
        let size = [a, b, c, d]
            .iter()
            .fold(0, |size, byte| size << 7 | usize::from(*byte & 0x7f));
        let footer = if flags & 0x10 == 0 { 0 } else { 10 };
        bytes = rest.get(size + footer..).unwrap_or_default();
    }
    bytes
}

/// From the count of samples on its last page.
fn ogg(bytes: &[u8]) -> Option<SoundHeader> {
    let header = bytes.windows(7).take(256).position(|window| window == b"\x01vorbis")?;
    let last_page = bytes.windows(5).rposition(|window| window == b"OggS\0")?;
    Some(SoundHeader {
        rate: u32::from_le_bytes(bytes_at(bytes, header + 12)?),
        frames: u64::from_le_bytes(bytes_at(bytes, last_page + 6)?),
        wav: None,
    })
}
