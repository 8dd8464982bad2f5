//! Lays a pack's small images on a few pages, so that their sprites are drawn together. A page stays compressed until it is drawn.

use crate::{Asset, AssetKind, AssetPath, Document, Image, PixelRect};
use flate2::read::DeflateDecoder;
use glam::{UVec2, uvec2};
use image::RgbaImage;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::sync::{Arc, OnceLock};

/// Every device has textures of this size.
const SIDE: u32 = 1024;
const LARGEST: u32 = 512;

/// What lies on a page. In a pack, its texels follow it.
#[derive(Serialize, Deserialize)]
pub(super) struct Index {
    size: UVec2,
    /// With each image's key.
    pub images: Vec<(AssetPath, u64, PixelRect)>,
}

/// A sheet of a pack's atlas, which many small images lie on.
#[non_exhaustive]
pub struct Page {
    /// Tells it from every other, as an image's key does.
    pub key: u64,
    pub size: UVec2,
    deflated: Box<[u8]>,
    /// The length and the CRC-32 of its index and its texels together.
    length: u64,
    checksum: u32,
    is_damaged: OnceLock<()>,
}

fn texel_bytes(size: UVec2) -> u64 {
    size.as_u64vec2().element_product() * 4
}

/// The first bytes of a deflated file.
fn head(deflated: &[u8], length: u64) -> Option<Vec<u8>> {
    let mut plain = Vec::new();
    DeflateDecoder::new(deflated)
        .take(length)
        .read_to_end(&mut plain)
        .ok()?;
    Some(plain)
}

impl Page {
    /// Reads only its size. `None` if that is not one that a page of this length can have.
    pub(super) fn new(deflated: &[u8], length: u64, checksum: u32) -> Option<Self> {
        let (size, _): (UVec2, _) = postcard::take_from_bytes(&head(deflated, 10)?).ok()?;
        if size.max_element() > SIDE || texel_bytes(size) > length {
            return None;
        }
        let key = xxhash_rust::xxh3::xxh3_64(deflated);
        Some(Self {
            key,
            size,
            deflated: deflated.into(),
            length,
            checksum,
            is_damaged: OnceLock::new(),
        })
    }

    /// The bytes of its index.
    pub(super) fn index_length(&self) -> u64 {
        self.length - texel_bytes(self.size)
    }

    /// Unpacks its pixels, which are not kept. `None` if they are damaged.
    pub fn decode(&self) -> Option<RgbaImage> {
        if self.is_damaged.get().is_some() {
            return None;
        }
        let is_whole = |plain: &Vec<u8>| plain.len() as u64 == self.length && crc32fast::hash(plain) == self.checksum;
        let Some(mut plain) = head(&self.deflated, self.length).filter(is_whole) else {
            self.is_damaged.get_or_init(|| ());
            return None;
        };
        plain.drain(..self.index_length() as usize);
        RgbaImage::from_raw(self.size.x, self.size.y, plain)
    }

    /// Puts its images on it. `None` if it is damaged.
    pub(super) fn lay(self, document: &mut Document) -> Option<()> {
        let index: Index = postcard::from_bytes(&head(&self.deflated, self.index_length())?).ok()?;
        let page = Arc::new(self);
        for (path, key, rect) in index.images {
            if rect.size.min_element() == 0 || rect.position.saturating_add(rect.size).cmpgt(page.size).any() {
                return None;
            }
            let Asset::Image(image) = document.assets.get_mut(&path)? else {
                return None;
            };
            *image = image.on_page(key, page.clone(), rect);
        }
        Some(())
    }
}

/// For each asset, the numbers of the scenes that need it. A prefab counts with the scenes that hold it.
fn users(document: &Document) -> BTreeMap<&AssetPath, Vec<usize>> {
    let references = BTreeMap::from_iter(
        document
            .assets()
            .map(|(path, asset)| (path, document.references(asset))),
    );
    let is_level = |path: &AssetPath| {
        document
            .scene(path)
            .is_some_and(|scene| scene.properties.root.is_none())
    };
    let mut users = BTreeMap::<_, Vec<usize>>::new();
    for (number, level) in document
        .paths(AssetKind::Scene)
        .filter(|path| is_level(path))
        .enumerate()
    {
        let mut wanted = Vec::from_iter(&references[level]);
        while let Some(path) = wanted.pop() {
            // An exit names the next level, but does not show it.
            let Some((path, _)) = document.locate(path).filter(|(path, _)| !is_level(path)) else {
                continue;
            };
            let known = users.entry(path).or_default();
            if known.last() != Some(&number) {
                known.push(number);
                wanted.extend(&references[path]);
            }
        }
    }
    users
}

/// Finds the small images their places. Materials repeat their images, and a photograph would grow, so those stay off.
pub(super) fn arrange(document: &Document) -> Vec<Index> {
    let materials = document
        .paths(AssetKind::Material)
        .filter_map(|path| document.material(path));
    let maps = materials.flat_map(|material| material.maps()).flatten();
    let maps = BTreeSet::from_iter(maps.filter_map(|path| Some(document.locate(path)?.0)));
    let small = |path| {
        let image = document.image(path)?;
        let size = image.size()?;
        let fits = size.max_element() <= LARGEST && !maps.contains(path) && !image.bytes().starts_with(b"\xff\xd8");
        (fits && image.fault().is_none()).then_some((path, image, size))
    };
    let mut images: Vec<(&AssetPath, &Image, UVec2)> = document.paths(AssetKind::Image).filter_map(small).collect();
    images.sort_by_key(|(.., size)| std::cmp::Reverse(size.y));
    let pages = in_rows(&images);
    if pages.len() <= 1 {
        return pages;
    }
    // What the same scenes show lies together, so that a scene needs few pages.
    let users = users(document);
    images.sort_by_key(|(path, ..)| users.get(path));
    in_rows(&images)
}

fn in_rows(images: &[(&AssetPath, &Image, UVec2)]) -> Vec<Index> {
    let mut pages = Vec::<Index>::new();
    let mut position = UVec2::splat(SIDE);
    for &(path, image, size) in images {
        if position.x + size.x > SIDE {
            position = uvec2(0, pages.last().map_or(SIDE, |page| page.size.y));
        }
        if position.y + size.y > SIDE {
            position = UVec2::ZERO;
            pages.push(Index {
                size: UVec2::ZERO,
                images: Vec::new(),
            });
        }
        if let Some(page) = pages.last_mut() {
            page.size = page.size.max(position + size);
            page.images
                .push((path.clone(), image.key(), PixelRect { position, size }));
        }
        position.x += size.x;
    }
    pages
}

impl Index {
    pub(super) fn texel_bytes(&self) -> u64 {
        texel_bytes(self.size)
    }

    /// The plain bytes of its page.
    pub(super) fn draw(&self, document: &Document) -> Vec<u8> {
        let mut page = RgbaImage::new(self.size.x, self.size.y);
        for (path, _, PixelRect { position, size }) in &self.images {
            let Some(pixels) = document.image(path).and_then(|image| image.decode().ok()) else {
                continue;
            };
            let rows = page
                .chunks_exact_mut(self.size.x as usize * 4)
                .skip(position.y as usize);
            for (row, source) in rows.zip(pixels.chunks_exact(size.x as usize * 4)) {
                row[position.x as usize * 4..][..source.len()].copy_from_slice(source);
            }
        }
        [postcard::to_stdvec(self).unwrap_or_default(), page.into_raw()].concat()
    }
}
