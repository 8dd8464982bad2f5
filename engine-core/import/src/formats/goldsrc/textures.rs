//! A model's textures, as materials and their images.

use super::error::GoldSrcError;
use super::file::File;
use super::meshes;
use crate::models::binary::Record;
use crate::models::fault::Fault;
use backlot_document::{Alpha, Material};
use image::{Rgba, RgbaImage};

/// Of all textures together.
pub(super) const MOST_PIXELS: usize = 1 << 26;

/// A texture's pixels are indices into the 256 colours that follow them.
/// `left` is what remains of [`MOST_PIXELS`].
pub(super) fn material(file: File, texture: Record, left: &mut usize) -> Result<(Material, RgbaImage), Fault> {
    let [width, height] = [68, 72].map(|at| texture.index(at));
    let flags = texture.int(64);
    let count = width.saturating_mul(height);
    let is_masked = flags & 0x40 != 0;
    let too_much = || {
        Fault::at(
            format!("the texture {}", texture.text(0, 64)),
            GoldSrcError::BadTextureSize,
        )
    };
    if count == 0 || count > *left {
        return Err(too_much());
    }
    *left -= count;
    let (indices, colors) = file
        .pictures
        .part("the pixels of textures", texture.index(76), count + 768)?
        .0
        .split_at(count);
    let pixels = RgbaImage::from_fn(width as u32, height as u32, |x, y| {
        match indices[y as usize * width + x as usize] {
            255 if is_masked => Rgba([0; 4]),
            index => {
                let [r, g, b] = colors.as_chunks().0[usize::from(index)];
                Rgba([r, g, b, u8::MAX])
            }
        }
    });
    let alpha = if flags & 0x20 != 0 {
        Alpha::Add
    } else if is_masked {
        Alpha::CutOut
    } else {
        Alpha::Opaque
    };
    let roughness = if flags & meshes::CHROME != 0 { 0.25 } else { 0.9 };
    Ok((
        Material {
            alpha,
            roughness,
            unlit: flags & 0x24 != 0,
            two_sided: is_masked,
            ..Material::default()
        },
        pixels,
    ))
}
