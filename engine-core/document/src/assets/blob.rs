//! Sounds, fonts, scripts, shaders and tables: files that are kept as their authors saved them.

use super::sound::{SoundError, sound_seconds};
use super::table::{Table, TableError, TableFault};
use crate::base::{AssetKind, EncodingError, decode};
use std::sync::{Arc, OnceLock};

/// Cheap to clone. What is in it is read when it is first needed.
#[derive(Clone)]
pub struct Blob(Arc<Shared>);

struct Shared {
    kind: AssetKind,
    bytes: Arc<[u8]>,
    key: u64,
    text: OnceLock<String>,
    table: OnceLock<Result<Table, TableError>>,
    seconds: OnceLock<Result<f32, SoundError>>,
}

impl Blob {
    pub fn new(kind: AssetKind, bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self(Arc::new(Shared {
            kind,
            key: xxhash_rust::xxh3::xxh3_64(&bytes),
            bytes,
            text: OnceLock::new(),
            table: OnceLock::new(),
            seconds: OnceLock::new(),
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

    /// Where it first is not UTF-8.
    pub fn encoding_error(&self) -> Option<EncodingError> {
        decode(&self.0.bytes, encoding_rs::UTF_8).err()
    }

    pub fn table(&self) -> Result<&Table, &TableError> {
        let read = || match self.encoding_error() {
            Some(error) => Err(TableFault::Encoding(error).at(error.line)),
            None => Table::parse(self.text()),
        };
        self.0.table.get_or_init(read).as_ref()
    }

    /// How long a sound is.
    pub fn seconds(&self) -> Result<f32, SoundError> {
        *self.0.seconds.get_or_init(|| sound_seconds(&self.0.bytes))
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
