//! Sounds, fonts, scripts, shaders and tables: files that are kept as their authors saved them.

use crate::{AssetKind, Table};
use std::sync::{Arc, OnceLock};

/// Cheap to clone. What is in it is read when it is first needed.
#[derive(Clone)]
pub struct Blob(Arc<Shared>);

struct Shared {
    kind: AssetKind,
    bytes: Arc<[u8]>,
    key: u64,
    text: OnceLock<String>,
    table: OnceLock<Result<Table, (usize, String)>>,
    seconds: OnceLock<Result<f32, &'static str>>,
}

fn number<const N: usize>(bytes: &[u8], at: usize) -> Option<u64> {
    Some(
        bytes
            .get(at..)?
            .first_chunk::<N>()?
            .iter()
            .rev()
            .fold(0, |sum, byte| sum << 8 | u64::from(*byte)),
    )
}

/// From the sizes of its chunks.
fn wav_seconds(bytes: &[u8]) -> Option<f32> {
    let (mut at, mut rate) = (12, None);
    loop {
        let size = (number::<4>(bytes, at + 4)? as usize).min(bytes.len() - at - 8);
        match &bytes[at..at + 4] {
            b"fmt " => rate = Some(number::<4>(bytes, at + 12)? * number::<2>(bytes, at + 20)?),
            b"data" => return Some(size as f32 / rate? as f32),
            _ => {}
        }
        at += 8 + size.next_multiple_of(2);
    }
}

/// From the count of samples on its last page.
fn ogg_seconds(bytes: &[u8]) -> Option<f32> {
    let head = bytes.windows(7).take(256).position(|window| window == b"\x01vorbis")?;
    let last = bytes.windows(5).rposition(|window| window == b"OggS\0")?;
    Some(number::<8>(bytes, last + 6)? as f32 / number::<4>(bytes, head + 12)? as f32)
}

impl Blob {
    pub fn new(kind: AssetKind, bytes: impl Into<Arc<[u8]>>) -> Self {
        let (bytes, (text, table, seconds)) = (bytes.into(), Default::default());
        Self(Arc::new(Shared {
            kind,
            key: xxhash_rust::xxh3::xxh3_64(&bytes),
            bytes,
            text,
            table,
            seconds,
        }))
    }

    pub fn kind(&self) -> AssetKind {
        self.0.kind
    }

    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.0.bytes
    }

    /// Equal for equal contents; caches go by it.
    pub fn key(&self) -> u64 {
        self.0.key
    }

    /// Whatever line ends it was saved with. What is not UTF-8 shows as replacement characters.
    pub fn text(&self) -> &str {
        self.0
            .text
            .get_or_init(|| encoding_rs::UTF_8.decode(&self.0.bytes).0.replace("\r\n", "\n"))
    }

    /// The first line that is not UTF-8, and what to do about that.
    pub fn encoding_fault(&self) -> Option<(usize, String)> {
        let error = crate::decode_text_as("", &self.0.bytes, encoding_rs::UTF_8).err()?;
        let line = self
            .text()
            .split(char::REPLACEMENT_CHARACTER)
            .next()
            .unwrap_or_default()
            .split('\n')
            .count();
        Some((
            line,
            format!("{}; choose its encoding in Problems, or save it as UTF-8", error.cause),
        ))
    }

    /// Fails with a line and a cause.
    pub fn table(&self) -> Result<&Table, &(usize, String)> {
        self.0
            .table
            .get_or_init(|| self.encoding_fault().map_or_else(|| Table::parse(self.text()), Err))
            .as_ref()
    }

    /// How long a sound is, or why it is none. Only its headers are read, so that a game needs no decoder to know.
    pub fn seconds(&self) -> Result<f32, &'static str> {
        *self.0.seconds.get_or_init(|| {
            let (found, fault) = match self.0.bytes.first_chunk() {
                Some(b"RIFF") => (wav_seconds(&self.0.bytes), "the WAV file is damaged, cut off or empty"),
                Some(b"OggS") => (
                    ogg_seconds(&self.0.bytes),
                    "the Ogg file is damaged, or holds no Vorbis sound",
                ),
                _ => (None, "this is not a WAV or Ogg Vorbis sound"),
            };
            found.filter(|seconds| (1e-4..1e6).contains(seconds)).ok_or(fault)
        })
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        (self.0.kind, self.0.key) == (other.0.kind, other.0.key)
    }
}

impl std::fmt::Debug for Blob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}({} bytes)", self.0.kind, self.0.bytes.len())
    }
}
