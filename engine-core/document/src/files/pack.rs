//! The pack: a game's used files, compressed into one.
//!
//! Its trailer stands last, so the same bytes serve as a file of their own or appended to the player.

use crate::{Document, Error, Files, Result, limits};
use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use std::fmt::Display;
use std::io::{self, Read, Seek, SeekFrom, Write};

const MAGIC: &[u8; 8] = b"BKLTPACK";
const VERSION: u32 = 1;
/// The body's length (8 bytes), its CRC-32 (4), the version (4) and the magic (8).
const TRAILER: u64 = 24;

/// The same document always gives the same bytes.
pub fn write(document: &Document) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    let plain = postcard::to_stdvec(&document.baked().to_files()).map_err(io::Error::other)?;
    if plain.len() as u64 > limits::BYTES {
        return Err(io::Error::other("the game's data is over the limit of 1 GiB"));
    }
    encoder.write_all(&plain)?;
    let mut pack = encoder.finish()?;
    let (length, checksum) = (pack.len() as u64, crc32fast::hash(&pack));
    pack.extend([&length.to_le_bytes()[..], &checksum.to_le_bytes(), &VERSION.to_le_bytes(), MAGIC].concat());
    Ok(pack)
}

/// The game at the end of `source`, or `None` if no pack ends there. `name` is for errors.
pub fn read(name: impl Display, mut source: impl Read + Seek) -> Result<Option<Document>> {
    let fail = |error: io::Error| Error::new(&name, error);
    let damaged = || Error::new(&name, "the game's data is damaged; export or download it again");
    let too_large = || Error::new(&name, "the game's data is over the limit of 1 GiB");
    let Some(room) = source.seek(SeekFrom::End(0)).map_err(fail)?.checked_sub(TRAILER) else { return Ok(None) };
    let (mut length, mut checksum, mut version, mut magic) = ([0; 8], [0; 4], [0; 4], [0; 8]);
    source.seek(SeekFrom::Start(room)).map_err(fail)?;
    for part in [&mut length[..], &mut checksum, &mut version, &mut magic] {
        source.read_exact(part).map_err(fail)?;
    }
    if magic != *MAGIC {
        return Ok(None);
    }
    let (length, version) = (u64::from_le_bytes(length), u32::from_le_bytes(version));
    if version > VERSION {
        return Err(Error::new(&name, format!("the pack has version {version}; this player reads up to {VERSION}")));
    }
    source.seek(SeekFrom::Start(room.checked_sub(length).ok_or_else(damaged)?)).map_err(fail)?;
    let (mut body, mut plain) = (Vec::new(), Vec::new());
    (length <= limits::BYTES).then_some(()).ok_or_else(too_large)?;
    source.take(length).read_to_end(&mut body).map_err(fail)?;
    if crc32fast::hash(&body) != u32::from_le_bytes(checksum) {
        return Err(damaged());
    }
    // Deflate gives at most 1,032 bytes for one. A body that could pass the limit is measured first.
    let unpacked = || DeflateDecoder::new(&body[..]).take(limits::BYTES + 1);
    if length * 1032 > limits::BYTES
        && io::copy(&mut unpacked(), &mut io::sink()).map_err(|_| damaged())? > limits::BYTES
    {
        return Err(too_large());
    }
    unpacked().read_to_end(&mut plain).map_err(|_| damaged())?;
    let files: Files = postcard::from_bytes(&plain).map_err(|_| damaged())?;
    Document::from_files(&files).map(Some).map_err(|error| Error::new(&name, error))
}
