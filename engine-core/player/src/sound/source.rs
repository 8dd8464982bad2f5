//! The bytes of a sound as the decoder reads them: a WAV file gets a correct header in place of its own.

use backlot_document::WavData;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use symphonia::core::io::MediaSource;

pub(super) struct Source {
    file: Arc<[u8]>,
    parts: WavData,
    position: u64,
}

impl Source {
    pub(super) fn new(file: &Arc<[u8]>, wav: Option<&WavData>) -> Self {
        let whole = || WavData {
            header: Vec::new(),
            samples: 0..file.len(),
            padding: 0,
        };
        Self {
            file: file.clone(),
            parts: wav.cloned().unwrap_or_else(whole),
            position: 0,
        }
    }

    fn len(&self) -> u64 {
        (self.parts.header.len() + self.parts.samples.len() + self.parts.padding) as u64
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let at = self.position.min(self.len()) as usize;
        let header = &self.parts.header[..];
        let samples = self.file.get(self.parts.samples.clone()).unwrap_or_default();
        let header_left = header.get(at..).unwrap_or_default();
        let samples_left = samples.get(at.saturating_sub(header.len())..).unwrap_or_default();
        let left = header_left.chain(samples_left).chain(io::repeat(0));
        let count = left.take(self.len() - at as u64).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.len().checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl MediaSource for Source {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.len())
    }
}
