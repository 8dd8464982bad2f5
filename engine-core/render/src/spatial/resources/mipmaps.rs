//! Images as textures with mipmaps.

use crate::gpu::helpers::{extent, write_texels};
use backlot_document::Color;
use glam::{Vec4, uvec2};
use image::{Rgba, RgbaImage, imageops};
use std::borrow::Cow;
use std::sync::LazyLock;

const STEPS: f32 = 4095.0;

/// The light for each sRGB value, and the sRGB value for each of `STEPS` amounts of light.
static CURVES: LazyLock<(Vec<f32>, Vec<u8>)> = LazyLock::new(|| {
    let encoded = (0..=STEPS as u32).map(|step| Color::from_linear(Vec4::splat(step as f32 / STEPS)).0[0]);
    (
        (0..=u8::MAX).map(|value| Color([value; 4]).to_linear().x).collect(),
        encoded.collect(),
    )
});

/// What an image holds, which decides how its pixels are averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Texels {
    Numbers,
    /// Colours whose alpha is not looked at.
    Colors,
    /// Colours that count for little where they are transparent.
    ColorsWithAlpha,
}

/// Colours are averaged as light.
fn halved(image: &RgbaImage, texels: Texels) -> RgbaImage {
    let last_x = image.width() - 1;
    let last_y = image.height() - 1;
    let (decoded, encoded) = &*CURVES;
    RgbaImage::from_fn((image.width() / 2).max(1), (image.height() / 2).max(1), |x, y| {
        let pixel = |dx: u32, dy: u32| image.get_pixel((2 * x + dx).min(last_x), (2 * y + dy).min(last_y)).0;
        let pixels = [pixel(0, 0), pixel(1, 0), pixel(0, 1), pixel(1, 1)];
        let weights = match texels {
            Texels::ColorsWithAlpha => pixels.map(|pixel| f32::from(pixel[3]) + 0.01),
            Texels::Colors | Texels::Numbers => [1.0; 4],
        };
        let scale = STEPS / weights.iter().sum::<f32>();
        Rgba(std::array::from_fn(|channel| {
            if texels != Texels::Numbers && channel < 3 {
                let light: f32 = pixels
                    .iter()
                    .zip(weights)
                    .map(|(pixel, weight)| decoded[usize::from(pixel[channel])] * weight)
                    .sum();
                encoded[(light * scale + 0.5).min(STEPS) as usize]
            } else {
                ((pixels.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4) as u8
            }
        }))
    })
}

/// `shrink` is the image's pixels along each texel. One that is still larger than the device allows is shrunk to fit.
pub(super) fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    image: &RgbaImage,
    shrink: u32,
    texels: Texels,
) -> wgpu::TextureView {
    let side = |length: u32| length.div_ceil(shrink).min(device.limits().max_texture_dimension_2d);
    let mut level = match (side(image.width()), side(image.height())) {
        size if size == image.dimensions() => Cow::Borrowed(image),
        (width, height) => Cow::Owned(imageops::thumbnail(image, width, height)),
    };
    let levels = level.width().max(level.height()).ilog2() + 1;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: extent(uvec2(level.width(), level.height())),
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: match texels {
            Texels::Numbers => wgpu::TextureFormat::Rgba8Unorm,
            Texels::Colors | Texels::ColorsWithAlpha => wgpu::TextureFormat::Rgba8UnormSrgb,
        },
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    for mip_level in 0..levels {
        let to = wgpu::TexelCopyTextureInfo {
            mip_level,
            ..texture.as_image_copy()
        };
        write_texels(queue, to, uvec2(level.width(), level.height()), 4, &level);
        level = Cow::Owned(halved(&level, texels));
    }
    texture.create_view(&Default::default())
}
