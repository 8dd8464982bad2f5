//! Images, kept as their authors saved them.

use super::page::Page;
use super::slicing::{Clip, ImageSettings, PixelRect};
use crate::base::{Cause, Color, limits};
use glam::{UVec2, uvec2};
use image::{ImageFormat, ImageReader, RgbaImage};
use std::borrow::Cow;
use std::io::Cursor;
use std::sync::{Arc, OnceLock};

/// Cheap to clone. The pixels are decoded when they are first needed.
#[derive(Clone)]
pub struct Image(Arc<Shared>);

struct Shared {
    bytes: Arc<[u8]>,
    settings: ImageSettings,
    key: u64,
    size: OnceLock<Option<UVec2>>,
    pixels: OnceLock<Result<RgbaImage, ImageError>>,
    /// Known once it has been decoded.
    fault: OnceLock<Option<ImageError>>,
    /// Takes the place of the bytes.
    page: Option<(Arc<Page>, PixelRect)>,
}

/// Why an image has no pixels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    #[error("this is not a PNG, JPEG, BMP, TGA or GIF image")]
    UnknownFormat,
    /// With the words of the decoder.
    #[error("the image is damaged or cut off ({0})")]
    Damaged(String),
    #[error("the image has no pixels")]
    Empty,
    #[error("its {width}×{height} pixels are over the limit, which is as many as 16384×16384")]
    TooLarge { width: u32, height: u32 },
    #[error("{}", Cause::DamagedPack)]
    DamagedPage,
}

impl Image {
    pub fn new(bytes: impl Into<Arc<[u8]>>, settings: ImageSettings) -> Self {
        let bytes = bytes.into();
        let seed = settings
            .transparent
            .map_or(0, |color| u64::from(u32::from_be_bytes(color.0)) + 1);
        let key = xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, seed);
        Self(Arc::new(Shared {
            bytes,
            settings,
            key,
            size: OnceLock::new(),
            pixels: OnceLock::new(),
            fault: OnceLock::new(),
            page: None,
        }))
    }

    /// The same image as a part of a page, which it must lie within.
    pub(crate) fn on_page(&self, key: u64, page: Arc<Page>, rect: PixelRect) -> Self {
        Self(Arc::new(Shared {
            bytes: Arc::default(),
            settings: self.0.settings.clone(),
            key,
            size: Some(rect.size).into(),
            pixels: OnceLock::new(),
            fault: OnceLock::new(),
            page: Some((page, rect)),
        }))
    }

    /// The page that it lies on, and where.
    pub fn page(&self) -> Option<(&Page, UVec2)> {
        self.0.page.as_ref().map(|(page, rect)| (&**page, rect.position))
    }

    #[must_use]
    pub fn with_settings(&self, settings: ImageSettings) -> Self {
        Self::new(self.0.bytes.clone(), settings)
    }

    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.0.bytes
    }

    pub fn settings(&self) -> &ImageSettings {
        &self.0.settings
    }

    /// Equal for images with equal pixels; texture caches go by it.
    pub fn key(&self) -> u64 {
        self.0.key
    }

    /// `None` if the file is no image, or too large a one.
    pub fn size(&self) -> Option<UVec2> {
        *self.0.size.get_or_init(|| {
            self.stated_size()
                .filter(|size| size.as_u64vec2().element_product() <= limits::PIXELS)
        })
    }

    /// The pixels with straight alpha. They stay in memory for as long as the image does.
    pub fn pixels(&self) -> Result<&RgbaImage, &ImageError> {
        self.0.pixels.get_or_init(|| self.read_pixels()).as_ref()
    }

    /// The same for one use, such as making a texture: the image does not keep them.
    pub fn decode(&self) -> Result<Cow<'_, RgbaImage>, ImageError> {
        if let Some(kept) = self.0.pixels.get() {
            return kept.as_ref().map(Cow::Borrowed).map_err(ImageError::clone);
        }
        if let Some(Some(fault)) = self.0.fault.get() {
            return Err(fault.clone());
        }
        let read = self.read_pixels();
        self.0.fault.get_or_init(|| read.as_ref().err().cloned());
        read.map(Cow::Owned)
    }

    /// Why it has no pixels, if it has none. It is decoded once to learn that.
    pub fn fault(&self) -> Option<ImageError> {
        match self.0.fault.get() {
            Some(fault) => fault.clone(),
            None => self.decode().err(),
        }
    }

    /// Its first frame on a square of 256 pixels. Pixel art stays sharp.
    pub fn icon(&self) -> Option<RgbaImage> {
        use image::imageops::{FilterType, crop_imm, replace, resize};
        const SIDE: u32 = 256;
        let PixelRect { position, size } = self.frame(0)?;
        let frame = crop_imm(&*self.decode().ok()?, position.x, position.y, size.x, size.y).to_image();
        let size = UVec2::from(frame.dimensions());
        let longest = size.max_element().max(1);
        let (size, filter) = if longest > SIDE {
            (
                (size.as_u64vec2() * u64::from(SIDE) / u64::from(longest)).as_uvec2(),
                FilterType::Triangle,
            )
        } else {
            (size * (SIDE / longest), FilterType::Nearest)
        };
        let size = size.max(UVec2::ONE);
        let corner = (SIDE - size) / 2;
        let mut icon = RgbaImage::new(SIDE, SIDE);
        replace(
            &mut icon,
            &resize(&frame, size.x, size.y, filter),
            corner.x.into(),
            corner.y.into(),
        );
        Some(icon)
    }

    /// At least one: an image that is not sliced is a single frame.
    pub fn frame_count(&self) -> u32 {
        (self.grid_count().element_product() + self.0.settings.frames.len() as u32).max(1)
    }

    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.0.settings.clips.iter().find(|clip| clip.name == name)
    }

    pub fn frame(&self, index: u32) -> Option<PixelRect> {
        let size = self.size()?;
        let count = self.grid_count();
        let settings = &self.0.settings;
        match index.checked_sub(count.element_product()) {
            None => settings.grid?.cell(uvec2(index % count.x, index / count.x), size),
            Some(_) if index == 0 && settings.frames.is_empty() => Some(PixelRect::whole(size)),
            Some(extra) => settings.frames.get(extra as usize).copied(),
        }
    }

    fn stated_size(&self) -> Option<UVec2> {
        self.reader().into_dimensions().ok().map(UVec2::from)
    }

    /// The columns and rows of its grid; none if it has no grid.
    pub fn grid_count(&self) -> UVec2 {
        match (self.0.settings.grid, self.size()) {
            (Some(grid), Some(size)) => grid.count(size).min(UVec2::splat(1 << 15)),
            _ => UVec2::ZERO,
        }
    }

    fn reader(&self) -> ImageReader<Cursor<&[u8]>> {
        // TGA alone has no signature to be recognised by.
        let format = image::guess_format(&self.0.bytes).unwrap_or(ImageFormat::Tga);
        let mut reader = ImageReader::with_format(Cursor::new(&self.0.bytes[..]), format);
        let mut most = image::Limits::default();
        most.max_alloc = Some(limits::PIXELS * 4);
        reader.limits(most);
        reader
    }

    fn read_pixels(&self) -> Result<RgbaImage, ImageError> {
        if let Some((page, PixelRect { position, size })) = &self.0.page {
            let pixels = page.decode().ok_or(ImageError::DamagedPage)?;
            return Ok(image::imageops::crop_imm(&pixels, position.x, position.y, size.x, size.y).to_image());
        }
        if self.size().is_none()
            && let Some(size) = self.stated_size()
        {
            return Err(ImageError::TooLarge {
                width: size.x,
                height: size.y,
            });
        }
        let mut pixels = match self.reader().decode() {
            Ok(decoded) => decoded.into_rgba8(),
            Err(error) if image::guess_format(&self.0.bytes).is_ok() => {
                return Err(ImageError::Damaged(error.to_string()));
            }
            Err(_) => return Err(ImageError::UnknownFormat),
        };
        if pixels.is_empty() {
            return Err(ImageError::Empty);
        }
        if let Some(Color(key)) = self.0.settings.transparent {
            for pixel in pixels.pixels_mut() {
                if pixel.0[..3] == key[..3] {
                    pixel.0 = [0; 4];
                }
            }
        }
        Ok(pixels)
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.0.key == other.0.key && self.0.settings == other.0.settings
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({} bytes, {:?})", self.0.bytes.len(), self.0.settings)
    }
}
