//! Tells how long a sound is. Only its headers are read, so that a game needs no decoder to know.

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SoundError {
    #[error("the WAV file is damaged, cut off or empty")]
    DamagedWav,
    #[error("the Ogg file is damaged, or holds no Vorbis sound")]
    DamagedOgg,
    #[error("this is not a WAV or Ogg Vorbis sound")]
    UnknownFormat,
}

pub(super) fn sound_seconds(bytes: &[u8]) -> Result<f32, SoundError> {
    let is_plausible = |seconds: &f32| (1e-4..1e6).contains(seconds);
    match bytes.first_chunk() {
        Some(b"RIFF") => wav_seconds(bytes).filter(is_plausible).ok_or(SoundError::DamagedWav),
        Some(b"OggS") => ogg_seconds(bytes).filter(is_plausible).ok_or(SoundError::DamagedOgg),
        _ => Err(SoundError::UnknownFormat),
    }
}

fn bytes_at<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

/// From the sizes of its chunks.
fn wav_seconds(bytes: &[u8]) -> Option<f32> {
    let mut at = 12;
    let mut bytes_a_second = None;
    loop {
        let stated_size = u32::from_le_bytes(bytes_at(bytes, at + 4)?);
        let size = (stated_size as usize).min(bytes.len() - at - 8);
        match &bytes[at..at + 4] {
            b"fmt " => {
                let rate = u32::from_le_bytes(bytes_at(bytes, at + 12)?);
                let frame_size = u16::from_le_bytes(bytes_at(bytes, at + 20)?);
                bytes_a_second = Some(u64::from(rate) * u64::from(frame_size));
            }
            b"data" => return Some(size as f32 / bytes_a_second? as f32),
            _ => {}
        }
        at += 8 + size.next_multiple_of(2);
    }
}

/// From the count of samples on its last page.
fn ogg_seconds(bytes: &[u8]) -> Option<f32> {
    let header = bytes.windows(7).take(256).position(|window| window == b"\x01vorbis")?;
    let last_page = bytes.windows(5).rposition(|window| window == b"OggS\0")?;
    let samples = u64::from_le_bytes(bytes_at(bytes, last_page + 6)?);
    let rate = u32::from_le_bytes(bytes_at(bytes, header + 12)?);
    Some(samples as f32 / rate as f32)
}
