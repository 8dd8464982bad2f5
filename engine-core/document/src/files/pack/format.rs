//! How a pack lies in its bytes: a list of deflated files, and a trailer.

use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"BKLTPACK";
pub(super) const VERSION: u32 = 1;
/// What the names of the atlas's pages begin with.
pub(super) const PAGE: &str = ".page-";

/// One file. Its length and its CRC-32 are those of the plain bytes.
#[derive(Serialize, Deserialize)]
pub(super) struct PackedFile<'a> {
    pub name: &'a str,
    pub length: u64,
    pub checksum: u32,
    pub deflated: &'a [u8],
}

/// What follows the list of files: the length and the CRC-32 of that, the version, and the magic.
pub(super) struct Trailer {
    pub length: u64,
    pub checksum: u32,
    pub version: u32,
}

impl Trailer {
    pub(super) const SIZE: usize = 24;

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        [
            &self.length.to_le_bytes()[..],
            &self.checksum.to_le_bytes(),
            &self.version.to_le_bytes(),
            MAGIC,
        ]
        .concat()
    }

    /// `None` if these are not the last bytes of a pack.
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        let (length, rest) = bytes.strip_suffix(MAGIC)?.split_first_chunk()?;
        let (checksum, rest) = rest.split_first_chunk()?;
        Some(Self {
            length: u64::from_le_bytes(*length),
            checksum: u32::from_le_bytes(*checksum),
            version: u32::from_le_bytes(*rest.first_chunk()?),
        })
    }
}

/// Whether a file ends with a pack, as an exported game does.
pub fn ends(file: &[u8]) -> bool {
    file.ends_with(MAGIC)
}
