//! The pack: a game's files, baked for loading and compressed into one.
//!
//! Its trailer stands last, so the same bytes serve as a file of their own or appended to the player.

mod atlas;

use super::{Files, owner};
use crate::{Asset, Document, Error, Image, Result, Settings, in_parallel, limits};
use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const MAGIC: &[u8; 8] = b"BKLTPACK";
const VERSION: u32 = 1;
/// The body's length (8 bytes), its CRC-32 (4), the version (4) and the magic (8).
const TRAILER: u64 = 24;
const TOO_LARGE: &str = "the game's data is over the limit of 1 GiB";
/// What to say of a file that was to be a pack, and that none ends.
pub const NO_PACK: &str = "this is not a Backlot pack, or it is cut off";
/// What the names of the atlas's pages begin with.
const PAGE: &str = ".page-";

/// One file. Its length and its CRC-32 are those of the plain bytes.
#[derive(Serialize, Deserialize)]
struct Entry<'a> {
    name: &'a str,
    length: u64,
    checksum: u32,
    deflated: &'a [u8],
}

/// How far the writing of a pack has got, for another thread to show.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    all: AtomicU64,
}

impl Progress {
    /// From 0 to 1.
    pub fn share(&self) -> f32 {
        self.done.load(Relaxed) as f32 / self.all.load(Relaxed).max(1) as f32
    }
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Pack {
    pub bytes: Vec<u8>,
    /// What each asset takes of them, by its path. The images of a page share it by their areas.
    pub sizes: BTreeMap<String, u64>,
}

/// Holds all of the document; [`Document::used`] leaves out what a game does without. The same document always gives the same bytes.
pub fn write(document: &Document, progress: &Progress) -> io::Result<Pack> {
    let (mut baked, pages) = (document.clone(), atlas::pages(document));
    baked.settings = Arc::new(Settings { conflicts: Vec::new(), ..document.settings().clone() });
    for (path, asset) in &mut baked.assets {
        match asset {
            Asset::Model(model) => *model = model.baked(),
            Asset::Image(image) if pages.iter().flat_map(|(_, on_it)| on_it).any(|(own, _)| own == path) => {
                *image = Image::new([], image.settings().clone())
            }
            _ => {}
        }
    }
    let mut files =
        Vec::from_iter(baked.to_files().into_iter().map(|(name, bytes)| (vec![(owner(&name), 1)], name, bytes)));
    for (index, (bytes, images)) in pages.into_iter().enumerate() {
        let owners = images.into_iter().map(|(path, area)| (path.to_string(), area));
        files.push((owners.collect(), format!("{PAGE}{index}"), bytes.into()));
    }
    progress.all.store(files.iter().map(|(.., bytes)| bytes.len() as u64).sum(), Relaxed);
    if progress.all.load(Relaxed) > limits::BYTES {
        return Err(io::Error::other(TOO_LARGE));
    }
    let deflated = in_parallel(&files, |(.., bytes)| {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        for part in bytes.chunks(1 << 20) {
            encoder.write_all(part)?;
            progress.done.fetch_add(part.len() as u64, Relaxed);
        }
        encoder.finish()
    });
    let (deflated, mut sizes, mut entries) =
        (deflated.into_iter().collect::<io::Result<Vec<_>>>()?, BTreeMap::new(), Vec::new());
    for ((owners, name, bytes), deflated) in files.iter().zip(&deflated) {
        let all: u64 = owners.iter().map(|(_, share)| share).sum();
        owners
            .iter()
            .for_each(|(owner, share)| *sizes.entry(owner.clone()).or_default() += deflated.len() as u64 * share / all);
        entries.push(Entry { name, length: bytes.len() as u64, checksum: crc32fast::hash(bytes), deflated });
    }
    let mut bytes = postcard::to_stdvec(&entries).map_err(io::Error::other)?;
    let (length, checksum) = (bytes.len() as u64, crc32fast::hash(&bytes));
    bytes.extend([&length.to_le_bytes()[..], &checksum.to_le_bytes(), &VERSION.to_le_bytes(), MAGIC].concat());
    Ok(Pack { bytes, sizes })
}

/// Equal for two documents that are the same game, as a project and the pack that was exported from it are.
pub fn fingerprint(document: &Document) -> u64 {
    let (mut game, mut hash) = (document.used(), xxhash_rust::xxh3::Xxh3::new());
    game.settings = Arc::new(Settings { conflicts: Vec::new(), made_for: String::new(), ..game.settings().clone() });
    for asset in game.assets.values_mut() {
        match asset {
            Asset::Model(model) => *model = model.baked(),
            Asset::Image(image) => *image = Image::new(image.key().to_le_bytes(), image.settings().clone()),
            _ => {}
        }
    }
    for (name, bytes) in game.to_files() {
        [name.as_bytes(), &bytes].into_iter().for_each(|part| hash.update(part));
    }
    hash.digest()
}

/// The game at the end of `source`, or `None` if no pack ends there. `name` is for errors.
pub fn read(name: impl Display, mut source: impl Read + Seek) -> Result<Option<Document>> {
    let fail = |error: io::Error| Error::new(&name, error);
    let damaged = || Error::new(&name, "the game's data is damaged; export or download it again");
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
        let cause =
            format!("the pack has version {version}, and this player reads up to {VERSION}; use a newer player");
        return Err(Error::new(&name, cause));
    }
    source.seek(SeekFrom::Start(room.checked_sub(length).ok_or_else(damaged)?)).map_err(fail)?;
    (length <= limits::BYTES).then_some(()).ok_or_else(|| Error::new(&name, TOO_LARGE))?;
    let mut body = Vec::with_capacity(length as usize);
    source.take(length).read_to_end(&mut body).map_err(fail)?;
    if crc32fast::hash(&body) != u32::from_le_bytes(checksum) {
        return Err(damaged());
    }
    let entries: Vec<Entry> = postcard::from_bytes(&body).map_err(|_| damaged())?;
    if entries.iter().fold(0, |sum, entry| entry.length.saturating_add(sum)) > limits::BYTES {
        return Err(Error::new(&name, TOO_LARGE));
    }
    let files = in_parallel(&entries, |entry| {
        let mut plain = Vec::new();
        let read = DeflateDecoder::new(entry.deflated).take(entry.length).read_to_end(&mut plain);
        let is_whole = read.is_ok() && crc32fast::hash(&plain) == entry.checksum;
        is_whole.then(|| (entry.name.to_owned(), Arc::from(plain))).ok_or_else(|| entry.name.to_owned())
    });
    let files: Files = files.into_iter().collect::<std::result::Result<_, _>>().map_err(|file| damaged().at(file))?;
    let mut document = Document::from_files(&files).map_err(|error| Error::new(&name, error))?;
    for (file, page) in files.iter().filter(|(file, _)| file.starts_with(PAGE)) {
        atlas::lay(&mut document, page).ok_or_else(|| damaged().at(file.clone()))?;
    }
    Ok(Some(document))
}
