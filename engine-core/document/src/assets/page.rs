//! A page of a pack's atlas. It stays compressed until it is drawn.

use flate2::read::DeflateDecoder;
use glam::UVec2;
use image::RgbaImage;
use std::io::Read;
use std::sync::OnceLock;

/// Every device has textures of this size.
pub(crate) const PAGE_SIDE: u32 = 1024;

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

impl Page {
    /// Reads only its size. `None` if that is not one that a page of this length can have.
    pub(crate) fn new(deflated: &[u8], length: u64, checksum: u32) -> Option<Self> {
        let (size, _): (UVec2, _) = postcard::take_from_bytes(&inflate(deflated, 10)?).ok()?;
        if size.max_element() > PAGE_SIDE || texel_bytes(size) > length {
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
    pub(crate) fn index_length(&self) -> u64 {
        self.length - texel_bytes(self.size)
    }

    /// Unpacks what comes before its texels. `None` if that is damaged.
    pub(crate) fn index_bytes(&self) -> Option<Vec<u8>> {
        inflate(&self.deflated, self.index_length())
    }

    /// Unpacks its pixels, which are not kept. `None` if they are damaged.
    pub fn decode(&self) -> Option<RgbaImage> {
        if self.is_damaged.get().is_some() {
            return None;
        }
        let is_whole = |plain: &Vec<u8>| plain.len() as u64 == self.length && crc32fast::hash(plain) == self.checksum;
        let Some(mut plain) = inflate(&self.deflated, self.length).filter(is_whole) else {
            self.is_damaged.get_or_init(|| ());
            return None;
        };
        plain.drain(..self.index_length() as usize);
        RgbaImage::from_raw(self.size.x, self.size.y, plain)
    }
}

/// The first bytes of a deflated file.
pub(crate) fn inflate(deflated: &[u8], length: u64) -> Option<Vec<u8>> {
    let mut plain = Vec::new();
    DeflateDecoder::new(deflated)
        .take(length)
        .read_to_end(&mut plain)
        .ok()?;
    Some(plain)
}

pub(crate) fn texel_bytes(size: UVec2) -> u64 {
    size.as_u64vec2().element_product() * 4
}
