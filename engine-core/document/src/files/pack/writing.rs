//! Makes the pack of a game.

use super::atlas;
use super::atlas::PageIndex;
use super::format::{PAGE, PackedFile, Trailer, VERSION};
use crate::assets::{Asset, Blob, Image};
use crate::base::{AssetKind, AssetPath, Cause, limits, owner};
use crate::files::writing::to_files;
use crate::project::{Document, Settings};
use crate::search::used_part;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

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
    let pages = atlas::arrange(document);
    let files = to_files(&baked(document, &pages));
    let file_bytes: u64 = files.values().map(|bytes| bytes.len() as u64).sum();
    if file_bytes > limits::BYTES {
        return Err(io::Error::other(Cause::PackTooLarge));
    }
    let page_bytes: u64 = pages.iter().map(PageIndex::texel_bytes).sum();
    progress.all.store(file_bytes + page_bytes, Relaxed);

    let files = files
        .par_iter()
        .map(|(name, bytes)| deflate(name.clone(), bytes, vec![(owner(name), 1)], progress));
    let pages = pages.par_iter().enumerate().map(|(number, page)| {
        let images = page.images.iter();
        let areas = images.map(|image| (image.path.to_string(), image.rect.size.element_product().into()));
        deflate(
            format!("{PAGE}{number}"),
            &page.draw(document),
            areas.collect(),
            progress,
        )
    });
    let deflated: Vec<Deflated> = files.chain(pages).collect::<io::Result<_>>()?;
    Ok(Pack {
        bytes: join(&deflated)?,
        sizes: sizes(&deflated),
    })
}

/// The game as a player loads it: with its models read, and without the images that lie on pages.
fn baked(document: &Document, pages: &[PageIndex]) -> Document {
    let on_pages: BTreeSet<&AssetPath> = pages
        .iter()
        .flat_map(|page| &page.images)
        .map(|image| &image.path)
        .collect();
    let mut baked = document.clone();
    baked.settings = Arc::new(document.settings.without_conflicts());
    // They name folders of the designer's machine.
    baked.assets.retain(|_, asset| asset.kind() != AssetKind::Link);
    for (path, asset) in &mut baked.assets {
        match asset {
            Asset::Model(model) => *model = model.baked(),
            Asset::Image(image) if on_pages.contains(path) => *image = Image::new([], image.settings().clone()),
            _ => {}
        }
    }
    baked
}

fn sizes(files: &[Deflated]) -> BTreeMap<String, u64> {
    let mut sizes = BTreeMap::new();
    for file in files {
        let all: u64 = file.owners.iter().map(|(_, share)| share).sum();
        for (asset, share) in &file.owners {
            *sizes.entry(asset.clone()).or_default() += file.bytes.len() as u64 * share / all;
        }
    }
    sizes
}

fn join(files: &[Deflated]) -> io::Result<Vec<u8>> {
    let mut packed = Vec::new();
    for file in files {
        packed.push(PackedFile {
            name: &file.name,
            length: file.length,
            checksum: file.checksum,
            deflated: &file.bytes,
        });
    }
    let mut bytes = postcard::to_stdvec(&packed).map_err(io::Error::other)?;
    let trailer = Trailer {
        length: bytes.len() as u64,
        checksum: crc32fast::hash(&bytes),
        version: VERSION,
    };
    if trailer.length > limits::BYTES {
        return Err(io::Error::other(Cause::PackTooLarge));
    }
    bytes.extend(trailer.to_bytes());
    Ok(bytes)
}

/// Equal for two documents that are the same game, as a project and the pack that was exported from it are, or two clones with
/// different line ends.
pub fn fingerprint(document: &Document) -> u64 {
    let mut game = used_part(document);
    game.settings = Arc::new(Settings {
        conflicts: Vec::new(),
        made_for: String::new(),
        fonts: Vec::new(),
        ..game.settings().clone()
    });
    // An export has only those glyphs of each outline font that it needs.
    game.assets
        .retain(|_, asset| !matches!(asset, Asset::Blob(blob) if blob.is_an_outline_font()));
    // Each asset counts as what the game reads from it, and not as its file.
    for asset in game.assets.values_mut() {
        match asset {
            Asset::Model(model) => *model = model.baked(),
            Asset::Image(image) => *image = Image::new(image.key().to_le_bytes(), image.settings().clone()),
            Asset::Blob(blob) if blob.kind().is_text() || blob.bitmap_font().is_some() => {
                *blob = Blob::new(blob.kind(), blob.text().as_bytes());
            }
            _ => {}
        }
    }
    let mut hash = xxhash_rust::xxh3::Xxh3::new();
    for (name, bytes) in to_files(&game) {
        hash.update(name.as_bytes());
        hash.update(&bytes);
    }
    hash.digest()
}
