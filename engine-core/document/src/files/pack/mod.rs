//! The pack: a game's files, baked for loading and compressed into one.
//!
//! Its trailer stands last, so the same bytes serve as a file of their own or appended to the player.

mod atlas;

pub use atlas::Page;

use super::{Files, owner};
use crate::{Asset, AssetKind, Blob, Document, Error, Image, Result, Settings, in_parallel, limits};
use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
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
        (self.done.load(Relaxed) as f32 / self.all.load(Relaxed).max(1) as f32).min(1.0)
    }
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Pack {
    pub bytes: Vec<u8>,
    /// What each asset takes of them, by its path. The images of a page share it by their areas.
    pub sizes: BTreeMap<String, u64>,
}

/// A file as it goes into a pack.
struct Deflated {
    name: String,
    length: u64,
    checksum: u32,
    bytes: Vec<u8>,
    /// The assets that it holds, each with its share.
    owners: Vec<(String, u64)>,
}

fn deflate(name: String, plain: &[u8], owners: Vec<(String, u64)>, progress: &Progress) -> io::Result<Deflated> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    for part in plain.chunks(1 << 20) {
        encoder.write_all(part)?;
        progress.done.fetch_add(part.len() as u64, Relaxed);
    }
    Ok(Deflated {
        name,
        length: plain.len() as u64,
        checksum: crc32fast::hash(plain),
        bytes: encoder.finish()?,
        owners,
    })
}

/// Holds all of the document; [`Document::used`] leaves out what a game does without. The same document always gives the same bytes.
pub fn write(document: &Document, progress: &Progress) -> io::Result<Pack> {
    let pages = Vec::from_iter(atlas::arrange(document).into_iter().enumerate());
    let on_pages = BTreeSet::from_iter(pages.iter().flat_map(|(_, page)| &page.images).map(|(path, ..)| path));
    let mut baked = document.clone();
    baked.settings = Arc::new(Settings {
        conflicts: Vec::new(),
        ..document.settings().clone()
    });
    for (path, asset) in &mut baked.assets {
        match asset {
            Asset::Model(model) => *model = model.baked(),
            Asset::Image(image) if on_pages.contains(path) => *image = Image::new([], image.settings().clone()),
            _ => {}
        }
    }
    let files = Vec::from_iter(baked.to_files());
    let file_bytes: u64 = files.iter().map(|(_, bytes)| bytes.len() as u64).sum();
    if file_bytes > limits::BYTES {
        return Err(io::Error::other(TOO_LARGE));
    }
    progress.all.store(
        file_bytes + pages.iter().map(|(_, page)| page.texel_bytes()).sum::<u64>(),
        Relaxed,
    );
    let files = in_parallel(&files, |(name, bytes)| {
        deflate(name.clone(), bytes, vec![(owner(name), 1)], progress)
    });
    let pages = in_parallel(&pages, |(number, page)| {
        let areas = page
            .images
            .iter()
            .map(|(path, _, rect)| (path.to_string(), rect.size.element_product().into()));
        deflate(
            format!("{PAGE}{number}"),
            &page.draw(document),
            areas.collect(),
            progress,
        )
    });
    let files = files.into_iter().chain(pages).collect::<io::Result<Vec<_>>>()?;

    let mut sizes = BTreeMap::new();
    let mut entries = Vec::new();
    for file in &files {
        let all: u64 = file.owners.iter().map(|(_, share)| share).sum();
        for (owner, share) in &file.owners {
            *sizes.entry(owner.clone()).or_default() += file.bytes.len() as u64 * share / all;
        }
        entries.push(Entry {
            name: &file.name,
            length: file.length,
            checksum: file.checksum,
            deflated: &file.bytes,
        });
    }
    let mut bytes = postcard::to_stdvec(&entries).map_err(io::Error::other)?;
    let length = bytes.len() as u64;
    if length > limits::BYTES {
        return Err(io::Error::other(TOO_LARGE));
    }
    let checksum = crc32fast::hash(&bytes);
    bytes.extend(
        [
            &length.to_le_bytes()[..],
            &checksum.to_le_bytes(),
            &VERSION.to_le_bytes(),
            MAGIC,
        ]
        .concat(),
    );
    Ok(Pack { bytes, sizes })
}

/// Equal for two documents that are the same game, as a project and the pack that was exported from it are, or two clones with
/// different line ends.
pub fn fingerprint(document: &Document) -> u64 {
    let mut game = document.used();
    game.settings = Arc::new(Settings {
        conflicts: Vec::new(),
        made_for: String::new(),
        ..game.settings().clone()
    });
    // Each asset counts as what the game reads from it, and not as its file.
    for asset in game.assets.values_mut() {
        match asset {
            Asset::Model(model) => *model = model.baked(),
            Asset::Image(image) => *image = Image::new(image.key().to_le_bytes(), image.settings().clone()),
            Asset::Blob(blob) if blob.kind().is_code() || blob.kind() == AssetKind::Table => {
                *blob = Blob::new(blob.kind(), blob.text().as_bytes());
            }
            _ => {}
        }
    }
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for (name, bytes) in game.to_files() {
        hash.update(name.as_bytes());
        hash.update(&bytes);
    }
    hash.digest()
}

/// Whether a file ends with a pack, as an exported game does.
pub fn ends(file: &[u8]) -> bool {
    file.ends_with(MAGIC)
}

/// The game at the end of `source`, or `None` if no pack ends there. `name` is for errors.
pub fn read(name: impl Display, mut source: impl Read + Seek) -> Result<Option<Document>> {
    let fail = |error: io::Error| Error::new(&name, error);
    let damaged = || Error::new(&name, "the game's data is damaged; export or download it again");
    let Some(room) = source.seek(SeekFrom::End(0)).map_err(fail)?.checked_sub(TRAILER) else {
        return Ok(None);
    };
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
    source
        .seek(SeekFrom::Start(room.checked_sub(length).ok_or_else(damaged)?))
        .map_err(fail)?;
    (length <= limits::BYTES)
        .then_some(())
        .ok_or_else(|| Error::new(&name, TOO_LARGE))?;
    let mut body = Vec::with_capacity(length as usize);
    source.take(length).read_to_end(&mut body).map_err(fail)?;
    if crc32fast::hash(&body) != u32::from_le_bytes(checksum) {
        return Err(damaged());
    }
    let entries: Vec<Entry> = postcard::from_bytes(&body).map_err(|_| damaged())?;
    let (paged, entries): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.name.starts_with(PAGE));
    let mut pages = Vec::new();
    for entry in paged {
        let page = Page::new(entry.deflated, entry.length, entry.checksum);
        pages.push((entry.name, page.ok_or_else(|| damaged().at(entry.name))?));
    }
    // A page's texels are unpacked only while it is drawn, so they do not count.
    let lengths = entries
        .iter()
        .map(|entry| entry.length)
        .chain(pages.iter().map(|(_, page)| page.index_length()));
    if lengths.fold(0, u64::saturating_add) > limits::BYTES {
        return Err(Error::new(&name, TOO_LARGE));
    }
    let files = in_parallel(&entries, |entry| {
        let mut plain = Vec::new();
        let read = DeflateDecoder::new(entry.deflated)
            .take(entry.length)
            .read_to_end(&mut plain);
        let is_whole = read.is_ok() && crc32fast::hash(&plain) == entry.checksum;
        is_whole
            .then(|| (entry.name.to_owned(), Arc::from(plain)))
            .ok_or_else(|| entry.name.to_owned())
    });
    let files: Files = files
        .into_iter()
        .collect::<std::result::Result<_, _>>()
        .map_err(|file| damaged().at(file))?;
    let mut document = Document::from_files(&files).map_err(|error| Error::new(&name, error))?;
    for (file, page) in pages {
        page.lay(&mut document).ok_or_else(|| damaged().at(file))?;
    }
    Ok(Some(document))
}
