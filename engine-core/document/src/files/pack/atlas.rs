//! Lays a pack's small images on a few pages, so that their sprites are drawn together.

use crate::assets::{Asset, PAGE_SIDE, Page, PixelRect, texel_bytes};
use crate::base::{AssetKind, AssetPath, Cause};
use crate::project::Document;
use crate::references::referenced_assets;
use glam::{UVec2, uvec2};
use image::RgbaImage;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The longest side of an image that goes on a page.
const LARGEST: u32 = 512;
const JPEG_SIGNATURE: &[u8] = b"\xff\xd8";

/// What lies on a page. In a pack, its texels follow it.
#[derive(Serialize, Deserialize)]
pub(super) struct PageIndex {
    size: UVec2,
    pub images: Vec<PlacedImage>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PlacedImage {
    pub path: AssetPath,
    key: u64,
    pub rect: PixelRect,
}

impl PageIndex {
    pub(super) fn texel_bytes(&self) -> u64 {
        texel_bytes(self.size)
    }

    /// The plain bytes of its page.
    pub(super) fn draw(&self, document: &Document) -> Vec<u8> {
        let mut page = RgbaImage::new(self.size.x, self.size.y);
        for PlacedImage { path, rect, .. } in &self.images {
            let Some(pixels) = document.image(path).and_then(|image| image.decode().ok()) else {
                continue;
            };
            let rows = page
                .chunks_exact_mut(self.size.x as usize * 4)
                .skip(rect.position.y as usize);
            for (row, source) in rows.zip(pixels.chunks_exact(rect.size.x as usize * 4)) {
                row[rect.position.x as usize * 4..][..source.len()].copy_from_slice(source);
            }
        }
        [postcard::to_stdvec(self).unwrap_or_default(), page.into_raw()].concat()
    }
}

/// Tells the images that a page lists where they lie on it.
pub(super) fn put_images_on(page: Page, document: &mut Document) -> Result<(), Cause> {
    let bytes = page.index_bytes().ok_or(Cause::DamagedPack)?;
    let index: PageIndex = postcard::from_bytes(&bytes).map_err(|_| Cause::DamagedPack)?;
    let page = Arc::new(page);
    for PlacedImage { path, key, rect } in index.images {
        if rect.size.min_element() == 0 || rect.position.saturating_add(rect.size).cmpgt(page.size).any() {
            return Err(Cause::DamagedPack);
        }
        let Some(Asset::Image(image)) = document.assets.get_mut(&path) else {
            return Err(Cause::DamagedPack);
        };
        *image = image.on_page(key, page.clone(), rect);
    }
    Ok(())
}

/// For each asset, the numbers of the scenes that need it. A prefab counts with the scenes that hold it.
fn users(document: &Document) -> BTreeMap<&AssetPath, Vec<usize>> {
    let references: BTreeMap<_, _> = document
        .assets()
        .map(|(path, asset)| (path, referenced_assets(document, asset)))
        .collect();
    let is_level = |path: &AssetPath| {
        document
            .scene(path)
            .is_some_and(|scene| scene.properties.root.is_none())
    };
    let levels = document.paths(AssetKind::Scene).filter(|path| is_level(path));
    let mut users = BTreeMap::<_, Vec<usize>>::new();
    for (number, level) in levels.enumerate() {
        let mut wanted: Vec<&AssetPath> = references[level].iter().collect();
        while let Some(path) = wanted.pop() {
            let Some((path, _)) = document.locate(path) else {
                continue;
            };
            // An exit names the next level, but does not show it.
            if is_level(path) {
                continue;
            }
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
pub(super) fn arrange(document: &Document) -> Vec<PageIndex> {
    let materials = document
        .paths(AssetKind::Material)
        .filter_map(|path| document.material(path));
    let maps = materials.flat_map(|material| material.maps()).flatten();
    let maps: BTreeSet<&AssetPath> = maps.filter_map(|path| Some(document.locate(path)?.0)).collect();
    let mut images = Vec::new();
    for (path, asset) in document.assets() {
        if let Asset::Image(image) = asset
            && let Some(size) = image.size()
            && size.max_element() <= LARGEST
            && !maps.contains(path)
            && !image.bytes().starts_with(JPEG_SIGNATURE)
            && image.fault().is_none()
        {
            images.push(SmallImage {
                path,
                key: image.key(),
                size,
            });
        }
    }
    images.sort_by_key(|image| Reverse(image.size.y));
    let pages = in_rows(&images);
    if pages.len() <= 1 {
        return pages;
    }
    // What the same scenes show lies together, so that a scene needs few pages.
    let users = users(document);
    images.sort_by_key(|image| users.get(image.path));
    in_rows(&images)
}

struct SmallImage<'a> {
    path: &'a AssetPath,
    key: u64,
    size: UVec2,
}

fn in_rows(images: &[SmallImage]) -> Vec<PageIndex> {
    let mut pages = Vec::<PageIndex>::new();
    let mut position = UVec2::splat(PAGE_SIDE);
    for &SmallImage { path, key, size } in images {
        if position.x + size.x > PAGE_SIDE {
            position = uvec2(0, pages.last().map_or(PAGE_SIDE, |page| page.size.y));
        }
        if position.y + size.y > PAGE_SIDE {
            position = UVec2::ZERO;
            pages.push(PageIndex {
                size: UVec2::ZERO,
                images: Vec::new(),
            });
        }
        if let Some(page) = pages.last_mut() {
            page.size = page.size.max(position + size);
            page.images.push(PlacedImage {
                path: path.clone(),
                key,
                rect: PixelRect { position, size },
            });
        }
        position.x += size.x;
    }
    pages
}
