//! Turns a sound's file into stereo samples, through symphonia. kira's own loader takes only one or two channels, and no
//! file with a wrong size or a bad packet in it.

use super::downmix::to_stereo;
use super::source::Source;
use backlot_document::{Blob, guarded, limits};
use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::units::Duration;

/// Why a sound's samples cannot be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SoundError {
    /// Its length cannot be read.
    #[error("{0}")]
    Header(backlot_document::SoundError),
    #[error("it is too long to hold whole, and plays only as music")]
    TooLong,
    #[error("the sound is damaged")]
    Damaged,
    #[error("the sound cannot be decoded ({0})")]
    Undecodable(#[from] Error),
}

pub(super) struct Decoder {
    #[cfg(not(target_family = "wasm"))]
    file: Blob,
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    /// How many frames it has, by its headers, and how many of them have been given.
    length: u64,
    position: u64,
}

impl Decoder {
    pub(super) fn open(file: &Blob) -> Result<Self, SoundError> {
        guarded(|| Self::open_unguarded(file)).ok_or(SoundError::Damaged)?
    }

    fn open_unguarded(file: &Blob) -> Result<Self, SoundError> {
        let header = file.sound().map_err(SoundError::Header)?;
        let source = Source::new(file.bytes(), header.wav.as_ref());
        let stream = MediaSourceStream::new(Box::new(source), Default::default());
        let probe = symphonia::default::get_probe();
        let reader = probe.probe(&Default::default(), stream, Default::default(), Default::default())?;
        let track = reader.default_track(TrackType::Audio).ok_or(SoundError::Damaged)?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
            return Err(SoundError::Damaged);
        };
        Ok(Self {
            #[cfg(not(target_family = "wasm"))]
            file: file.clone(),
            codec: symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?,
            track: track.id,
            reader,
            rate: header.rate,
            length: header.frames,
            position: 0,
        })
    }

    /// Some further frames, or `None` at the end.
    fn next(&mut self) -> Result<Option<Vec<Frame>>, SoundError> {
        guarded(|| self.next_unguarded()).ok_or(SoundError::Damaged)?
    }

    fn next_unguarded(&mut self) -> Result<Option<Vec<Frame>>, SoundError> {
        while self.position < self.length {
            let mut packet = match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track => packet,
                Ok(Some(_)) => continue,
                // What there is of a file that is cut off still plays.
                Ok(None) | Err(Error::IoError(_)) => break,
                Err(error) => return Err(error.into()),
            };
            // The reader may only have guessed where an MP3 ends; the length is known better here.
            packet.trim_end = Duration::ZERO;
            let mut frames = match self.codec.decode(&packet) {
                Ok(decoded) => to_stereo(&decoded),
                Err(Error::DecodeError(_) | Error::IoError(_)) => continue,
                Err(error) => return Err(error.into()),
            };
            frames.truncate(usize::try_from(self.length - self.position).unwrap_or(usize::MAX));
            self.position += frames.len() as u64;
            if !frames.is_empty() {
                return Ok(Some(frames));
            }
        }
        if self.position == 0 {
            return Err(SoundError::Damaged);
        }
        Ok(None)
    }
}

#[cfg(not(target_family = "wasm"))]
impl kira::sound::streaming::Decoder for Decoder {
    type Error = SoundError;

    fn sample_rate(&self) -> u32 {
        self.rate
    }

    fn num_frames(&self) -> usize {
        self.length as usize
    }

    /// kira asks until it has `num_frames`, so silence makes up for any that are lacking.
    fn decode(&mut self) -> Result<Vec<Frame>, SoundError> {
        Ok(self.next()?.unwrap_or_else(|| vec![Frame::ZERO; 1024]))
    }

    fn seek(&mut self, index: usize) -> Result<usize, SoundError> {
        use symphonia::core::formats::{SeekMode, SeekTo};
        use symphonia::core::units::Timestamp;
        // A Vorbis or MP3 packet needs those before it, so decoding takes up a little earlier.
        const RUN_UP: usize = 8192;
        if index > RUN_UP {
            let to = SeekTo::Timestamp {
                ts: Timestamp::new((index - RUN_UP) as i64),
                track_id: self.track,
            };
            let reached = guarded(|| self.reader.seek(SeekMode::Accurate, to).ok()).flatten();
            if let Some(reached) = reached.and_then(|reached| usize::try_from(reached.actual_ts.get()).ok())
                && reached <= index
            {
                self.codec.reset();
                self.position = reached as u64;
                return Ok(reached);
            }
        }
        *self = Self::open(&self.file)?;
        Ok(0)
    }
}

/// All of a sound at once.
pub(super) fn decode(file: &Blob) -> Result<StaticSoundData, SoundError> {
    let header = file.sound().map_err(SoundError::Header)?;
    if header.seconds() > limits::SOUND_SECONDS || header.frames > limits::BYTES / size_of::<Frame>() as u64 {
        return Err(SoundError::TooLong);
    }
    let mut decoder = Decoder::open(file)?;
    let mut frames = Vec::new();
    while let Some(more) = decoder.next()? {
        frames.extend(more);
    }
    Ok(StaticSoundData {
        sample_rate: decoder.rate,
        frames: frames.into(),
        settings: Default::default(),
        slice: None,
    })
}

/// Whether a sound begins to play. It does not take longer for a long one.
pub fn check_sound(file: &Blob) -> Result<(), SoundError> {
    Decoder::open(file)?.next()?;
    Ok(())
}

fn loudest(frames: &[Frame]) -> f32 {
    let levels = frames.iter().map(|frame| frame.left.abs().max(frame.right.abs()));
    levels.fold(0.0, f32::max).min(1.0)
}

/// The loudest sample of a sound of any length, from 0 to 1.
pub fn peak(file: &Blob) -> Result<f32, SoundError> {
    let mut decoder = Decoder::open(file)?;
    let mut peak: f32 = 0.0;
    while let Some(frames) = decoder.next()? {
        peak = peak.max(loudest(&frames));
    }
    Ok(peak)
}

/// The loudest sample, from 0 to 1, in each of so many equal stretches of a sound.
pub fn waveform_peaks(file: &Blob, stretches: usize) -> Result<Vec<f32>, SoundError> {
    let frames = decode(file)?.frames;
    let mut peaks = Vec::new();
    for index in 0..stretches {
        let start = index * frames.len() / stretches;
        let end = ((index + 1) * frames.len()).div_ceil(stretches);
        peaks.push(loudest(&frames[start..end]));
    }
    Ok(peaks)
}
