//! Turns images into what a project stores. What the player cannot show as it is gets converted here, so that the player needs
//! no further decoders.

pub(crate) mod animated;
pub(crate) mod clips;
pub(crate) mod sheet;
pub(crate) mod svg;

use backlot_document::{Image, ImageSettings, guarded};
use glam::UVec2;
use image::codecs::hdr::HdrDecoder;
use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgb, RgbImage, RgbaImage};
use std::io::{BufRead, Cursor, Read};

/// Of an image that is converted, and of all the frames of a sheet together.
pub(crate) const MOST_PIXELS: u64 = 1 << 26;
/// Of one sheet.
pub(crate) const MOST_FRAMES: usize = 1 << 16;
/// A photo that is turned stays a JPEG, since a PNG of it would be several times the size.
const JPEG_QUALITY: u8 = 95;

/// Why an image cannot be made or converted.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ConvertError {
    #[error("the image is damaged or cut off ({0})")]
    Codec(#[from] image::ImageError),
    #[error("the image is damaged")]
    Damaged,
    #[error("the image is cut off")]
    CutOff,
    #[error(transparent)]
    Stored(#[from] backlot_document::ImageError),
    #[error("this is not a valid SVG drawing ({0})")]
    Svg(#[from] resvg::usvg::Error),
    #[error("its {}×{} pixels are over the limit, which is as many as 8192×8192", .0.x, .0.y)]
    TooLarge(UVec2),
    #[error("its frames cannot be made into one sheet: together they are over the limit of 8192×8192 pixels")]
    SheetTooLarge,
    #[error("it has more frames than the limit of {MOST_FRAMES}")]
    TooManyFrames,
    #[error("its clips are longer than the limit of {} frames together", clips::MOST_STEPS)]
    ClipsTooLong,
    #[error("it has no frames")]
    NoFrames,
}

type Result<T> = std::result::Result<T, ConvertError>;

pub(crate) fn area(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

fn check_size(size: UVec2) -> Result<()> {
    if area(size) > MOST_PIXELS {
        return Err(ConvertError::TooLarge(size));
    }
    Ok(())
}

/// The decoder takes a WebP that ends between two frames for a shorter animation.
fn check_webp_length(bytes: &[u8]) -> Result<()> {
    match bytes {
        // The length counts from after itself, and some writers leave out its last byte of padding.
        [b'R', b'I', b'F', b'F', a, b, c, d, rest @ ..]
            if u32::from_le_bytes([*a, *b, *c, *d]) as usize > rest.len() + 1 =>
        {
            Err(ConvertError::CutOff)
        }
        _ => Ok(()),
    }
}

/// The bytes that a project keeps for an image: a PNG for WebP, HDR and SVG, and otherwise the same. Of an animation, the first
/// frame shows.
pub(crate) fn to_stored(bytes: Vec<u8>) -> Result<Vec<u8>> {
    converted(bytes, false)
}

/// The same, turned as its Exif data says. Maps and models go by the pixels as they lie in the file, so theirs are not.
pub(crate) fn upright(bytes: Vec<u8>) -> Result<Vec<u8>> {
    converted(bytes, true)
}

fn converted(bytes: Vec<u8>, is_turned: bool) -> Result<Vec<u8>> {
    let converted = guarded(|| convert(&bytes, is_turned)).unwrap_or(Err(ConvertError::Damaged))?;
    Ok(converted.unwrap_or(bytes))
}

/// The pixels of an image of any format.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<RgbaImage> {
    let image = Image::new(to_stored(bytes)?, ImageSettings::default());
    Ok(image.decode()?.into_owned())
}

pub(crate) fn to_png(pixels: impl Into<DynamicImage>) -> Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    pixels.into().write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}

fn is_radiance(bytes: &[u8]) -> bool {
    bytes.starts_with(b"#?")
}

/// Whether the bytes begin as those of some image do.
pub(crate) fn has_signature(bytes: &[u8]) -> bool {
    is_radiance(bytes) || image::guess_format(bytes).is_ok()
}

/// `None` if it can stay as it is.
fn convert(bytes: &[u8], is_turned: bool) -> Result<Option<Vec<u8>>> {
    if is_radiance(bytes) {
        return to_png(from_radiance(bytes)?).map(Some);
    }
    if svg::is_svg(bytes) {
        return Ok(Some(svg::draw(bytes, None)?.png));
    }
    let Ok(format @ (ImageFormat::Jpeg | ImageFormat::Png | ImageFormat::WebP)) = image::guess_format(bytes) else {
        return Ok(None);
    };
    check_webp_length(bytes)?;
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    // Damaged Exif data is no reason to refuse the picture.
    let orientation = match decoder.orientation() {
        Ok(orientation) if is_turned => orientation,
        _ => Orientation::NoTransforms,
    };
    if orientation == Orientation::NoTransforms && format != ImageFormat::WebP {
        return Ok(None);
    }
    check_size(decoder.dimensions().into())?;
    let mut pixels = DynamicImage::from_decoder(decoder)?;
    pixels.apply_orientation(orientation);
    if format != ImageFormat::Jpeg {
        return to_png(pixels).map(Some);
    }
    let mut jpeg = Vec::new();
    pixels.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY))?;
    Ok(Some(jpeg))
}

/// Light above 1 is clipped.
fn from_radiance(mut bytes: &[u8]) -> Result<RgbImage> {
    // The first line names the program that wrote the file, and the decoder knows only one.
    bytes.skip_until(b'\n').map_err(image::ImageError::from)?;
    let decoder = HdrDecoder::new(b"#?RADIANCE\n".chain(bytes))?;
    check_size(decoder.dimensions().into())?;
    let light = DynamicImage::from_decoder(decoder)?.into_rgb32f();
    Ok(RgbImage::from_fn(light.width(), light.height(), |x, y| {
        Rgb(light.get_pixel(x, y).0.map(to_srgb))
    }))
}

fn to_srgb(linear: f32) -> u8 {
    let encoded = if linear <= 0.003_130_8 {
        12.92 * linear
    } else {
        1.055 * linear.min(1.0).powf(1.0 / 2.4) - 0.055
    };
    (encoded * 255.0).round() as u8
}
