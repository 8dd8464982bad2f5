//! Animated GIF, PNG and WebP images, as a sheet with one clip.

use super::clips::{self, Tag};
use super::sheet::Sheet;
use super::{ConvertError, MOST_FRAMES, MOST_PIXELS, Result, area, check_size};
use backlot_document::guarded;
use glam::UVec2;
use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::metadata::LoopCount;
use image::{AnimationDecoder, Frame, ImageDecoder, ImageFormat, Limits};
use std::io::Cursor;
use std::time::Duration;

/// Browsers show a frame of this many milliseconds or fewer for the usual time, and files rely on that.
const TOO_SHORT_MS: u32 = 10;

/// `None` for a still image.
pub(crate) fn read(bytes: &[u8]) -> Result<Option<Sheet>> {
    guarded(|| read_unguarded(bytes)).unwrap_or(Err(ConvertError::Damaged))
}

fn read_unguarded(bytes: &[u8]) -> Result<Option<Sheet>> {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Gif) => {
            let mut decoder = GifDecoder::new(Cursor::new(bytes))?;
            check_size(decoder.dimensions().into())?;
            decoder.set_limits(limits())?;
            // A GIF counts the times after the first.
            let repeat = match plays(&decoder) {
                0 => 0,
                loops => loops + 1,
            };
            to_sheet(decoder, repeat)
        }
        Ok(ImageFormat::Png) => {
            let decoder = PngDecoder::with_limits(Cursor::new(bytes), limits())?;
            if !decoder.is_apng()? {
                return Ok(None);
            }
            check_size(decoder.dimensions().into())?;
            let decoder = decoder.apng()?;
            let repeat = plays(&decoder);
            to_sheet(decoder, repeat)
        }
        Ok(ImageFormat::WebP) => {
            super::check_webp_length(bytes)?;
            let decoder = WebPDecoder::new(Cursor::new(bytes))?;
            if !decoder.has_animation() {
                return Ok(None);
            }
            check_size(decoder.dimensions().into())?;
            let repeat = plays(&decoder);
            to_sheet(decoder, repeat)
        }
        _ => Ok(None),
    }
}

/// Room for a frame, the one before it, and what is laid over that.
fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.max_alloc = Some(3 * 4 * MOST_PIXELS);
    limits
}

/// 0 is without end.
fn plays<'a>(decoder: &impl AnimationDecoder<'a>) -> u32 {
    match decoder.loop_count() {
        LoopCount::Infinite => 0,
        LoopCount::Finite(count) => count.get(),
    }
}

fn milliseconds(frame: &Frame) -> u32 {
    match (Duration::from(frame.delay()).as_secs_f64() * 1e3).round() as u32 {
        0..=TOO_SHORT_MS => clips::USUAL_MS,
        ms => ms,
    }
}

fn to_sheet<'a>(decoder: impl AnimationDecoder<'a>, repeat: u32) -> Result<Option<Sheet>> {
    let mut frames = Vec::new();
    let mut sizes = Vec::new();
    let mut pixels = 0;
    for frame in decoder.into_frames() {
        let frame = match frame {
            // Such as a PNG of 16 bits, which still has its first picture.
            Err(image::ImageError::Unsupported(_)) if frames.is_empty() => return Ok(None),
            frame => frame?,
        };
        let size = UVec2::from(frame.buffer().dimensions());
        pixels += area(size);
        if pixels > MOST_PIXELS {
            return Err(ConvertError::SheetTooLarge);
        }
        if frames.len() == MOST_FRAMES {
            return Err(ConvertError::TooManyFrames);
        }
        sizes.push(size);
        frames.push(frame);
    }
    if frames.len() < 2 {
        return Ok(None);
    }
    let mut sheet = Sheet::new(&sizes)?;
    for (number, frame) in frames.iter().enumerate() {
        sheet.draw(number, frame.buffer());
    }
    let durations: Vec<u32> = frames.iter().map(milliseconds).collect();
    let whole = Tag {
        repeat,
        ..Tag::all_frames(frames.len())
    };
    sheet.add_tags(&[whole], &durations)?;
    Ok(Some(sheet))
}
