//! Textures on the GPU: uploaded when first drawn, and dropped when long unused.

use crate::gpu::helpers::{bind_group, bind_group_layout, create_texture, texture_binding, write_texels};
use backlot_document::{Image, PixelRect, Quality};
use glam::{BVec2, UVec2, uvec2};
use image::{Rgba, RgbaImage, imageops};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;
use wgpu::TextureUsages as Usage;

/// Frames for which a texture is kept without being drawn.
pub(crate) const KEPT_FRAMES: u64 = 600;
/// The same for a sheet. A window that is being resized needs new ones for every frame.
const KEPT_SHEET_FRAMES: u64 = 12;
const PLACEHOLDER_SIDE: u32 = 16;
pub(crate) const PLACEHOLDER_COLOR: [u8; 4] = [0xd6, 0x4f, 0xc4, 0xff];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TextureKey {
    /// An image or a page of an atlas, with its pixels along each texel.
    Image(u64, u32),
    Placeholder,
    /// In place of an image that is left out.
    Nothing,
    Font,
    White,
    /// A page of a tile layer seen from far away.
    Page(u64),
    /// A page of letters that were drawn from outlines.
    Letters(u64),
    Dot,
    Disc,
    /// Another camera's picture.
    Inset(Inset),
    /// One of the pictures of this size that are drawn for a shader to read.
    Sheet(u32, UVec2),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Inset {
    Box(backlot_document::Id),
    /// In place of the image with this key.
    Image(u64),
}

pub(crate) struct Texture {
    pub binding: wgpu::BindGroup,
    pub size: UVec2,
    /// Pixels of the image along each texel: above 1 only for an image that is too much for the device.
    pub shrink: u32,
    texture: wgpu::Texture,
    last_used: u64,
}

/// Set in the first number of a quad's source, it makes that a triangle. The source then holds the texels of two corners, and
/// the fourth corner that of the third.
pub(crate) const TRIANGLE: u16 = 1 << 15;
/// Set in the second, it makes the quad add to what is behind it.
pub(crate) const GLOW: u16 = 1 << 15;
/// Set in the third, it makes the quad's picture white before it is tinted.
pub(crate) const SILHOUETTE: u16 = 1 << 15;

/// Set in the third or the fourth of a vertex's source, it makes the picture repeat along that axis.
const REPEATS: u16 = 1 << 15;

/// A part of a texture.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub texture: TextureKey,
    /// Its place and size.
    pub texels: [u16; 4],
}

impl Source {
    fn new(key: TextureKey, texture: &Texture, rect: PixelRect) -> Self {
        let last = texture.size.saturating_sub(UVec2::ONE);
        let position = (rect.position / texture.shrink).min(last);
        let size = (rect.size / texture.shrink).clamp(UVec2::ONE, texture.size - position);
        Self {
            texture: key,
            texels: [position.x, position.y, size.x, size.y].map(|texels| texels as u16),
        }
    }

    /// Only for a vertex.
    pub(crate) fn repeating(mut self, axes: BVec2) -> Self {
        self.texels[2] |= if axes.x { REPEATS } else { 0 };
        self.texels[3] |= if axes.y { REPEATS } else { 0 };
        self
    }

    /// It adds to what is behind it, and covers none of that.
    pub(crate) fn glowing(mut self, glow: bool) -> Self {
        self.texels[1] |= if glow { GLOW } else { 0 };
        self
    }
}

pub(crate) struct Textures {
    pub layout: wgpu::BindGroupLayout,
    frame: u64,
    device: wgpu::Device,
    queue: wgpu::Queue,
    loaded: HashMap<TextureKey, Texture>,
    /// The keys of the images whose places insets take in this frame.
    replaced: Vec<u64>,
    quality: Arc<Quality>,
}

pub(crate) fn premultiplied([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let scaled = |channel: u8| ((u16::from(channel) * u16::from(a) + 127) / 255) as u8;
    [scaled(r), scaled(g), scaled(b), a]
}

impl Textures {
    pub(crate) fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let layout = bind_group_layout(
            device,
            &[texture_binding(wgpu::TextureSampleType::Float { filterable: false })],
        );
        Self {
            layout,
            frame: 0,
            device: device.clone(),
            queue: queue.clone(),
            loaded: HashMap::new(),
            replaced: Vec::new(),
            quality: Arc::default(),
        }
    }

    pub(crate) fn get(&self, key: TextureKey) -> Option<&Texture> {
        self.loaded.get(&key)
    }

    /// How many frames have been begun.
    pub(crate) fn frame(&self) -> u64 {
        self.frame
    }

    pub(crate) fn quality(&self) -> &Arc<Quality> {
        &self.quality
    }

    pub(crate) fn set_quality(&mut self, quality: Arc<Quality>) {
        self.quality = quality;
    }

    /// Insets take the places of the images with these keys.
    pub(crate) fn set_replaced(&mut self, images: Vec<u64>) {
        self.replaced = images;
    }

    pub(crate) fn next_frame(&mut self) {
        self.frame += 1;
        self.loaded.retain(|key, texture| {
            let is_sheet = matches!(key, TextureKey::Sheet(..));
            texture.last_used + if is_sheet { KEPT_SHEET_FRAMES } else { KEPT_FRAMES } >= self.frame
        });
    }

    /// Counts a texture as drawn in this frame.
    pub(crate) fn keep(&mut self, key: TextureKey) {
        if let Some(texture) = self.loaded.get_mut(&key) {
            texture.last_used = self.frame;
        }
    }

    pub(crate) fn forget(&mut self, key: TextureKey) {
        self.loaded.remove(&key);
    }

    /// A part of a texture, which is made from `pixels`, with straight alpha, if it is not loaded.
    pub(crate) fn source(&mut self, key: TextureKey, rect: PixelRect, pixels: impl FnOnce() -> RgbaImage) -> Source {
        let shrink = if let TextureKey::Image(_, shrink) = key {
            shrink
        } else {
            1
        };
        let texture = self
            .loaded
            .entry(key)
            .or_insert_with(|| upload(&self.device, &self.queue, &self.layout, pixels(), shrink));
        texture.last_used = self.frame;
        Source::new(key, texture, rect)
    }

    /// All of a texture that starts out transparent.
    pub(crate) fn blank(&mut self, key: TextureKey, size: UVec2) -> Source {
        let texture = self
            .loaded
            .entry(key)
            .or_insert_with(|| allocate(&self.device, &self.layout, size));
        texture.last_used = self.frame;
        Source::new(key, texture, PixelRect::whole(size))
    }

    /// The same for pixels that may turn out to be damaged. Only the GPU keeps them.
    fn decoded(
        &mut self,
        key: TextureKey,
        rect: PixelRect,
        decode: impl FnOnce() -> Option<RgbaImage>,
    ) -> Option<Source> {
        let pixels = if self.loaded.contains_key(&key) {
            RgbaImage::default()
        } else {
            decode()?
        };
        Some(self.source(key, rect, || pixels))
    }

    /// A placeholder stands in for a picture that is missing or cannot be decoded.
    pub(crate) fn picture(&mut self, picture: Option<(&Image, PixelRect)>) -> Source {
        picture
            .and_then(|(image, rect)| self.image(image, rect))
            .unwrap_or_else(|| {
                self.source(
                    TextureKey::Placeholder,
                    PixelRect::whole(UVec2::splat(PLACEHOLDER_SIDE)),
                    placeholder,
                )
            })
    }

    fn image(&mut self, image: &Image, rect: PixelRect) -> Option<Source> {
        let whole = image.size()?;
        if self.replaced.contains(&image.key()) {
            return Some(self.source(TextureKey::Inset(Inset::Image(image.key())), rect, placeholder));
        }
        let Some(shrink) = self.quality.shrink(image) else {
            return Some(self.source(TextureKey::Nothing, rect, || RgbaImage::new(1, 1)));
        };
        let Some((page, corner)) = self.page_of(image) else {
            return self.decoded(TextureKey::Image(image.key(), shrink), rect, || {
                image.decode().ok().map(Cow::into_owned)
            });
        };
        // A frame that reaches over its image's edge must not show the next image.
        let position = rect.position.min(whole - 1);
        let rect = PixelRect {
            position: corner + position,
            size: rect.size.min(whole - position),
        };
        self.decoded(TextureKey::Image(page.key, 1), rect, || page.decode())
    }

    /// The page of an atlas that an image is drawn from.
    fn page_of<'a>(&self, image: &'a Image) -> Option<(&'a backlot_document::Page, UVec2)> {
        let is_plain = || self.quality.shrink(image) == Some(1) && !self.replaced.contains(&image.key());
        image
            .page()
            .filter(|(page, _)| page.size.max_element() <= self.quality.largest_texture && is_plain())
    }

    /// The texel for a point of an image, which may be on its far edges.
    pub(crate) fn corner(&mut self, image: &Image, mut at: UVec2) -> UVec2 {
        let key = self.picture(Some((image, PixelRect::whole(UVec2::ONE)))).texture;
        if let (Some((_, corner)), Some(size)) = (self.page_of(image), image.size()) {
            at = corner + at.min(size);
        }
        self.get(key)
            .map_or(at, |texture| (at / texture.shrink).min(texture.size))
    }

    /// The texture to copy an inset into.
    pub(crate) fn inset(&mut self, inset: Inset, size: UVec2, format: wgpu::TextureFormat) -> wgpu::Texture {
        let key = TextureKey::Inset(inset);
        if self
            .get(key)
            .is_none_or(|old| (old.size, old.texture.format()) != (size, format))
        {
            self.loaded.insert(
                key,
                allocate_as(&self.device, &self.layout, size, format, Usage::COPY_DST),
            );
        }
        self.keep(key);
        self.loaded[&key].texture.clone()
    }

    /// All of a texture that can be drawn into, and what to draw into it by.
    pub(crate) fn sheet(
        &mut self,
        key: TextureKey,
        size: UVec2,
        format: wgpu::TextureFormat,
    ) -> (Source, wgpu::TextureView) {
        let size = size.clamp(UVec2::ONE, UVec2::splat(largest_side(&self.device)));
        let texture = self
            .loaded
            .entry(key)
            .or_insert_with(|| allocate_as(&self.device, &self.layout, size, format, Usage::RENDER_ATTACHMENT));
        texture.last_used = self.frame;
        let view = texture.texture.create_view(&Default::default());
        (Source::new(key, texture, PixelRect::whole(size)), view)
    }

    /// A white circle that fades out over a share of its radius.
    fn round(&mut self, key: TextureKey, side: u32, rim: f32) -> Source {
        let cover =
            |x, y| (1.0 - ((uvec2(x, y).as_vec2() + 0.5) * 2.0 / side as f32 - 1.0).length()).clamp(0.0, rim) / rim;
        let pixels = || RgbaImage::from_fn(side, side, |x, y| Rgba([255, 255, 255, (cover(x, y) * 255.0) as u8]));
        self.source(key, PixelRect::whole(UVec2::splat(side)), pixels)
    }

    pub(crate) fn dot(&mut self) -> Source {
        self.round(TextureKey::Dot, 64, 0.6)
    }

    pub(crate) fn disc(&mut self) -> Source {
        self.round(TextureKey::Disc, 256, 0.025)
    }

    pub(crate) fn white(&mut self) -> Source {
        self.source(TextureKey::White, PixelRect::whole(UVec2::ONE), || {
            RgbaImage::from_pixel(1, 1, Rgba([255; 4]))
        })
    }

    /// Replaces part of a loaded texture with premultiplied texels.
    pub(crate) fn write(&self, key: TextureKey, rect: PixelRect, texels: &[u8]) {
        if let Some(texture) = self.get(key) {
            write(&self.queue, &texture.texture, rect, texels);
        }
    }
}

fn largest_side(device: &wgpu::Device) -> u32 {
    device.limits().max_texture_dimension_2d.min(u32::from(TRIANGLE - 1))
}

fn write(queue: &wgpu::Queue, texture: &wgpu::Texture, rect: PixelRect, texels: &[u8]) {
    let origin = wgpu::Origin3d {
        x: rect.position.x,
        y: rect.position.y,
        z: 0,
    };
    write_texels(
        queue,
        wgpu::TexelCopyTextureInfo {
            origin,
            ..texture.as_image_copy()
        },
        rect.size,
        4,
        texels,
    );
}

fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    layout: &wgpu::BindGroupLayout,
    mut pixels: RgbaImage,
    shrink: u32,
) -> Texture {
    for pixel in pixels.pixels_mut().filter(|pixel| pixel.0[3] != 255) {
        pixel.0 = premultiplied(pixel.0);
    }
    let largest = largest_side(device);
    let shrink = pixels.width().max(pixels.height()).div_ceil(largest).max(shrink);
    if shrink > 1 {
        pixels = imageops::thumbnail(
            &pixels,
            pixels.width().div_ceil(shrink),
            pixels.height().div_ceil(shrink),
        );
    }
    let texture = Texture {
        shrink,
        ..allocate(device, layout, uvec2(pixels.width(), pixels.height()))
    };
    write(queue, &texture.texture, PixelRect::whole(texture.size), &pixels);
    texture
}

fn allocate(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, size: UVec2) -> Texture {
    allocate_as(device, layout, size, wgpu::TextureFormat::Rgba8Unorm, Usage::COPY_DST)
}

fn allocate_as(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: Usage,
) -> Texture {
    let texture = create_texture(device, size, format, usage | Usage::TEXTURE_BINDING);
    let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
    let binding = bind_group(device, layout, vec![wgpu::BindingResource::TextureView(&view)]);
    Texture {
        binding,
        size,
        shrink: 1,
        texture,
        last_used: 0,
    }
}

/// A crossed box.
fn placeholder() -> RgbaImage {
    let last = PLACEHOLDER_SIDE - 1;
    RgbaImage::from_fn(PLACEHOLDER_SIDE, PLACEHOLDER_SIDE, |x, y| {
        let on_line = x % last == 0 || y % last == 0 || x == y || x + y == last;
        Rgba(if on_line {
            PLACEHOLDER_COLOR
        } else {
            [0x3a, 0x1f, 0x3d, 0xff]
        })
    })
}
