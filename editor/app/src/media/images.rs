//! The project's images as egui textures. They are kept with the window's context, so that any widget can show one.

use super::render_target::PIXEL_ART;
use crate::theme;
use backlot_document::{Image, PixelRect};
use egui::{ColorImage, Context, Painter, Rect, TextureHandle, TextureId, Vec2, pos2, vec2};
use image::RgbaImage;
use std::collections::HashMap;

/// By the keys of the images.
#[derive(Clone, Default)]
struct Textures(HashMap<u64, TextureHandle>);

/// The place of a picture that is as large as fits in `room`: by a whole factor if it grows, so that its pixels stay even.
pub fn fitted(size: Vec2, room: Rect) -> Rect {
    let fit = (room.size() / size).min_elem();
    let size = size * if fit > 1.0 { fit.floor() } else { fit };
    Rect::from_min_size((room.center() - size / 2.0).round(), size)
}

pub(super) fn upload(ctx: &Context, pixels: &RgbaImage) -> TextureHandle {
    let shrink = pixels
        .width()
        .max(pixels.height())
        .div_ceil(ctx.input(|input| input.max_texture_side) as u32);
    let small = (shrink > 1).then(|| {
        image::imageops::thumbnail(
            pixels,
            (pixels.width() / shrink).max(1),
            (pixels.height() / shrink).max(1),
        )
    });
    let pixels = small.as_ref().unwrap_or(pixels);
    let image = ColorImage::from_rgba_unmultiplied([pixels.width() as usize, pixels.height() as usize], pixels);
    ctx.load_texture("picture", image, PIXEL_ART)
}

fn with_textures<T>(ctx: &Context, work: impl FnOnce(&mut HashMap<u64, TextureHandle>) -> T) -> T {
    ctx.data_mut(|data| work(&mut data.get_temp_mut_or_default::<Textures>(egui::Id::NULL).0))
}

pub(super) fn forget_images(ctx: &Context) {
    with_textures(ctx, std::mem::take);
}

fn texture_of(ctx: &Context, image: &Image) -> Option<TextureId> {
    if let Some(known) = with_textures(ctx, |all| all.get(&image.key()).map(TextureHandle::id)) {
        return Some(known);
    }
    let texture = upload(ctx, image.pixels().ok()?);
    let id = texture.id();
    with_textures(ctx, |all| all.insert(image.key(), texture));
    Some(id)
}

/// Paints a part of an image over the whole of `to`. Returns whether it could be read.
pub fn paint_image(painter: &Painter, image: &Image, part: PixelRect, to: Rect) -> bool {
    let Some((texture, size)) = texture_of(painter.ctx(), image).zip(image.size()) else {
        return false;
    };
    let min = part.position.as_vec2() / size.as_vec2();
    let span = part.size.as_vec2() / size.as_vec2();
    let uv = Rect::from_min_size(pos2(min.x, min.y), vec2(span.x, span.y));
    painter.image(texture, to, uv, theme::UNTINTED);
    true
}

/// The same, as large as fits in `room`.
pub fn paint_image_within(painter: &Painter, image: &Image, part: PixelRect, room: Rect) -> bool {
    let size = vec2(part.size.x as f32, part.size.y as f32);
    paint_image(painter, image, part, fitted(size, room))
}
