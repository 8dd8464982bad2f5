//! Lays a pack's small images on a few pages, so that their sprites are drawn together and need no decoding.

use crate::{Asset, AssetKind, AssetPath, Document, Image, Page, PixelRect};
use glam::{UVec2, uvec2};
use image::{RgbaImage, imageops};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Every device has textures of this size.
const SIDE: u32 = 1024;
const LARGEST: u32 = 512;

type Areas = Vec<(AssetPath, u64)>;

/// In a pack, its texels follow it.
#[derive(Serialize, Deserialize)]
struct Index {
    size: UVec2,
    /// With each image's key.
    images: Vec<(AssetPath, u64, PixelRect)>,
}

/// The bytes of each page, and the images on it with their areas. Materials repeat their images, and a photograph would grow.
pub(super) fn pages(document: &Document) -> Vec<(Vec<u8>, Areas)> {
    let materials = document.paths(AssetKind::Material).filter_map(|path| document.material(path));
    let maps = materials.flat_map(|own| own.maps()).flatten().filter_map(|path| Some(document.locate(path)?.0));
    let maps = BTreeSet::from_iter(maps);
    let small = |path| {
        let image = document.image(path).filter(|own| !maps.contains(path) && !own.bytes().starts_with(b"\xff\xd8"))?;
        let size = image.size().filter(|size| size.max_element() <= LARGEST)?;
        Some((path, image, image.pixels().ok().and(Some(size))?))
    };
    let mut images: Vec<(&AssetPath, &Image, UVec2)> = document.paths(AssetKind::Image).filter_map(small).collect();
    images.sort_by_key(|(.., size)| std::cmp::Reverse(size.y));

    // In rows, the tallest first.
    let (mut indices, mut at) = (Vec::<Index>::new(), UVec2::splat(SIDE));
    for (path, image, size) in images {
        if at.x + size.x > SIDE {
            at = uvec2(0, indices.last().map_or(SIDE, |last| last.size.y));
        }
        if at.y + size.y > SIDE {
            at = UVec2::ZERO;
            indices.push(Index { size: UVec2::ZERO, images: Vec::new() });
        }
        if let Some(index) = indices.last_mut() {
            index.size = index.size.max(at + size);
            index.images.push((path.clone(), image.key(), PixelRect { position: at, size }));
        }
        at.x += size.x;
    }
    let written = |index: Index| {
        let mut page = RgbaImage::new(index.size.x, index.size.y);
        for (path, _, PixelRect { position, .. }) in &index.images {
            let pixels = document.image(path).and_then(|own| own.pixels().ok());
            pixels.into_iter().for_each(|own| imageops::replace(&mut page, own, position.x.into(), position.y.into()));
        }
        let bytes = [postcard::to_stdvec(&index).unwrap_or_default(), page.into_raw()].concat();
        (bytes, index.images.into_iter().map(|(path, _, rect)| (path, rect.size.element_product().into())).collect())
    };
    indices.into_iter().map(written).collect()
}

/// Gives the images of a page their pixels. `None` if it is damaged.
pub(super) fn lay(document: &mut Document, bytes: &[u8]) -> Option<()> {
    let (Index { size, images }, texels) = postcard::take_from_bytes(bytes).ok()?;
    (size.max_element() <= SIDE && texels.len() == size.element_product() as usize * 4).then_some(())?;
    let pixels = RgbaImage::from_raw(size.x, size.y, texels.to_vec())?;
    let page = Arc::new(Page { key: xxhash_rust::xxh3::xxh3_64(bytes), pixels });
    for (path, key, rect) in images {
        (rect.size.min_element() > 0 && rect.position.saturating_add(rect.size).cmple(size).all()).then_some(())?;
        let Asset::Image(image) = document.assets.get_mut(&path)? else { return None };
        *image = image.on_page(key, page.clone(), rect);
    }
    Some(())
}
