//! Sounds, fonts, scripts, shaders, tables and dialogues: files that are kept as their authors saved them.

use super::bitmap_font::BitmapFont;
use super::ink::Ink;
use super::sound::{SoundError, SoundHeader, read_header};
use super::table::{Table, TableError, TableFault};
use crate::base::{AssetKind, EncodingError, Error, decode, parse_json, to_canonical_json};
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
    sound: OnceLock<Result<SoundHeader, SoundError>>,
    font: OnceLock<Result<BitmapFont, Error>>,
    ink: OnceLock<Ink>,
    fault: OnceLock<Option<String>>,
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
            sound: OnceLock::new(),
            font: OnceLock::new(),
            ink: OnceLock::new(),
            fault: OnceLock::new(),
        }))
    }

    pub fn of_font(font: &BitmapFont) -> Self {
        Self::new(AssetKind::Font, to_canonical_json(font).into_bytes())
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

    /// What a dialogue names and says.
    pub fn ink(&self) -> &Ink {
        self.0.ink.get_or_init(|| Ink::read(self.text()))
    }

    /// `None` if it is another kind of font, or no font.
    pub fn bitmap_font(&self) -> Option<Result<&BitmapFont, &Error>> {
        let bytes = &self.0.bytes;
        let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if self.0.kind != AssetKind::Font || !start.trim_ascii_start().starts_with(b"{") {
            return None;
        }
        Some(self.0.font.get_or_init(|| parse_json("", bytes)).as_ref())
    }

    /// Whether it is meant as a TrueType or OpenType font.
    pub fn is_an_outline_font(&self) -> bool {
        self.0.kind == AssetKind::Font && self.bitmap_font().is_none()
    }

    pub fn sound(&self) -> Result<&SoundHeader, SoundError> {
        let header = self.0.sound.get_or_init(|| read_header(&self.0.bytes));
        header.as_ref().map_err(|error| *error)
    }

    /// How long a sound is.
    pub fn seconds(&self) -> Result<f32, SoundError> {
        self.sound().map(SoundHeader::seconds)
    }

    /// What its decoder, which is in another crate, finds wrong with it. `find` is called only the first time.
    pub fn decoding_fault(&self, find: impl FnOnce(&Self) -> Option<String>) -> Option<&str> {
        self.0.fault.get_or_init(|| find(self)).as_deref()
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
