//! What maps need of their images beyond a copy: clips for animated tiles, and room for tiles that are cut off.

use super::Builder;
use crate::source;
use backlot_document::{Asset, AssetPath, Clip, Image, ImageSettings};
use glam::UVec2;
use image::{RgbaImage, imageops};
use std::path::Path;

impl Builder<'_> {
    /// Gives an image a clip, in place of any of that name.
    pub(crate) fn set_image_clip(&mut self, path: &AssetPath, clip: Clip) {
        let Some(image) = self.document.image(path) else { return };
        let mut settings = image.settings().clone();
        match settings.clips.iter_mut().find(|known| known.name == clip.name) {
            Some(known) if *known == clip => return,
            Some(known) => *known = clip,
            None => settings.clips.push(clip),
        }
        self.put(path, Asset::Image(image.with_settings(settings)));
    }

    /// Reads an image that a file names, without adding it. `None` if it cannot be read.
    pub(crate) fn peek_image(&mut self, from: &Path, reference: &str) -> Option<RgbaImage> {
        let file = self.missing.resolve(from, reference);
        let image = Image::new(self.formats.read_picture(&file).ok()?, ImageSettings::default());
        Some(image.decode().ok()?.into_owned())
    }

    /// Adds an image with clear pixels to its right and below it, up to a size. `None` if it cannot be read, or needs none.
    pub(crate) fn padded_image(&mut self, from: &Path, reference: &str, least: UVec2) -> Option<AssetPath> {
        let pixels = self.peek_image(from, reference)?;
        let size = least.max(pixels.dimensions().into());
        if size == pixels.dimensions().into() {
            return None;
        }
        let mut padded = RgbaImage::new(size.x, size.y);
        imageops::replace(&mut padded, &pixels, 0, 0);
        self.drawn(&source::stem(&source::resolve(from, reference)), &padded)
            .ok()
    }
}
