//! A font's pages as ordinary images, whatever their channels hold.

use super::description::{Description, Letter};
use crate::builder::Builder;
use crate::source;
use backlot_document::{AssetPath, ImageSettings, Result};
use glam::UVec2;
use image::{Rgba, RgbaImage};
use std::path::Path;

pub(super) struct Page {
    pub image: AssetPath,
    /// `None` if the image is missing.
    pub size: Option<UVec2>,
    pub has_soft_edges: bool,
}

/// Which of red, green, blue and alpha holds a letter, if only one does.
pub(super) fn channel_of(letter: &Letter, font: &Description) -> Option<usize> {
    if !font.packed {
        return None;
    }
    [4, 2, 1, 8].iter().position(|bit| *bit == letter.channels)
}

/// White letters, from how much they cover each pixel. Where that tells of an outline too, its lower half is the outline's.
fn from_channel(pixels: &RgbaImage, channel: usize, has_outline: bool) -> RgbaImage {
    RgbaImage::from_fn(pixels.width(), pixels.height(), |x, y| {
        let value = pixels[(x, y)][channel];
        let (grey, alpha) = match value {
            _ if !has_outline => (u8::MAX, value),
            128.. => (value - (u8::MAX - value), u8::MAX),
            _ => (0, 2 * value),
        };
        Rgba([grey, grey, grey, alpha])
    })
}

/// An image of 8 bits has white letters on black.
fn is_opaque_grey(pixels: &RgbaImage) -> bool {
    pixels
        .pixels()
        .all(|Rgba([red, green, blue, alpha])| *alpha == u8::MAX && red == green && green == blue)
}

pub(super) fn import(
    file: &Path,
    reference: &str,
    channel: Option<usize>,
    font: &Description,
    builder: &mut Builder,
) -> Result<Page> {
    let Some(pixels) = builder.peek_image(file, reference) else {
        return Ok(Page {
            image: builder.image_or_placeholder(file, reference, ImageSettings::default()),
            size: None,
            has_soft_edges: false,
        });
    };
    let channel = channel.or(is_opaque_grey(&pixels).then_some(0));
    let unpacked = channel.map(|channel| from_channel(&pixels, channel, font.outline && font.alpha_holds_both));
    let image = match &unpacked {
        Some(unpacked) => builder.drawn(&source::stem(&source::resolve(file, reference)), unpacked)?,
        None => builder.image_or_placeholder(file, reference, ImageSettings::default()),
    };
    let pixels = unpacked.unwrap_or(pixels);
    Ok(Page {
        image,
        size: Some(pixels.dimensions().into()),
        has_soft_edges: pixels.pixels().any(|pixel| !matches!(pixel[3], 0 | u8::MAX)),
    })
}
