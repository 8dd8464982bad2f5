//! Images, kept as their authors saved them, and the ways to cut one into frames or tiles.

pub use crate::files::pack::Page;
use crate::{Color, Timed, limits};
use glam::{UVec2, uvec2};
use image::{ImageFormat, ImageReader, RgbaImage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::io::Cursor;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PixelRect {
    #[schemars(with = "[u32; 2]")]
    pub position: UVec2,
    #[schemars(with = "[u32; 2]")]
    pub size: UVec2,
}

impl PixelRect {
    pub fn whole(size: UVec2) -> Self {
        Self {
            position: UVec2::ZERO,
            size,
        }
    }
}

/// Equal cells on a sheet, `margin` pixels in from its top left corner and `spacing` pixels apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Grid {
    #[schemars(with = "[u32; 2]")]
    pub size: UVec2,
    pub margin: u32,
    pub spacing: u32,
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            size: UVec2::splat(16),
            margin: 0,
            spacing: 0,
        }
    }
}

impl Grid {
    /// The columns and rows that fit wholly on an image.
    pub fn count(&self, image: UVec2) -> UVec2 {
        if self.size.min_element() == 0 {
            return UVec2::ZERO;
        }
        let spacing = UVec2::splat(self.spacing);
        image.saturating_sub(UVec2::splat(self.margin)).saturating_add(spacing) / self.size.saturating_add(spacing)
    }

    /// The cell at a column and row, if it lies on the image.
    pub fn cell(&self, at: UVec2, image: UVec2) -> Option<PixelRect> {
        let stride = self.size.saturating_add(UVec2::splat(self.spacing));
        at.cmplt(self.count(image)).all().then(|| PixelRect {
            position: at * stride + self.margin,
            size: self.size,
        })
    }
}

/// What Backlot knows about an image beyond its pixels. It is saved beside the image.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ImageSettings {
    /// Cuts the image into frames, numbered row by row.
    pub grid: Option<Grid>,
    /// Further frames of any size, numbered after those of the grid.
    pub frames: Vec<PixelRect>,
    /// A colour that is drawn as empty.
    pub transparent: Option<Color>,
    pub clips: Vec<Clip>,
}

/// A named animation of an image's frames.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Clip {
    pub name: String,
    pub frames: Vec<Timed<u32>>,
}

impl Clip {
    pub fn seconds(&self) -> f64 {
        self.frames.iter().map(|frame| f64::from(frame.ms)).sum::<f64>() / 1e3
    }
}

/// Cheap to clone. The pixels are decoded when they are first needed.
#[derive(Clone)]
pub struct Image(Arc<Shared>);

struct Shared {
    bytes: Arc<[u8]>,
    settings: ImageSettings,
    key: u64,
    size: OnceLock<Option<UVec2>>,
    pixels: OnceLock<Result<RgbaImage, String>>,
    /// Known once it has been decoded.
    fault: OnceLock<Option<String>>,
    /// Takes the place of the bytes.
    page: Option<(Arc<Page>, PixelRect)>,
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
        let (settings, size, page) = (self.0.settings.clone(), Some(rect.size).into(), Some((page, rect)));
        Self(Arc::new(Shared {
            bytes: Arc::default(),
            settings,
            key,
            size,
            pixels: OnceLock::new(),
            fault: OnceLock::new(),
            page,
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

    /// The pixels with straight alpha, or why there are none. They stay in memory for as long as the image does.
    pub fn pixels(&self) -> Result<&RgbaImage, &str> {
        self.0
            .pixels
            .get_or_init(|| self.read_pixels())
            .as_ref()
            .map_err(String::as_str)
    }

    /// The same for one use, such as making a texture: the image does not keep them.
    pub fn decode(&self) -> Result<Cow<'_, RgbaImage>, &str> {
        if self.0.pixels.get().is_some() {
            return self.pixels().map(Cow::Borrowed);
        }
        if let Some(Some(fault)) = self.0.fault.get() {
            return Err(fault);
        }
        let read = self.read_pixels();
        let fault = self.0.fault.get_or_init(|| read.as_ref().err().cloned());
        read.map(Cow::Owned).map_err(|_| fault.as_deref().unwrap_or_default())
    }

    /// Why it has no pixels, if it has none. It is decoded once to learn that.
    pub fn fault(&self) -> Option<&str> {
        match self.0.fault.get() {
            Some(fault) => fault.as_deref(),
            None => self.decode().err(),
        }
    }

    /// Its first frame on a square of 256 pixels. Pixel art stays sharp.
    pub fn icon(&self) -> Option<RgbaImage> {
        use image::imageops::{FilterType, crop_imm, replace, resize};
        const SIDE: u32 = 256;
        let PixelRect { position, size } = self.frame(0)?;
        let frame = crop_imm(&*self.decode().ok()?, position.x, position.y, size.x, size.y).to_image();
        let longest = frame.width().max(frame.height()).max(1);
        let side = |length: u32| {
            if longest > SIDE {
                u64::from(length) * u64::from(SIDE) / u64::from(longest)
            } else {
                (length * (SIDE / longest)).into()
            }
            .max(1) as u32
        };
        let filter = if longest > SIDE {
            FilterType::Triangle
        } else {
            FilterType::Nearest
        };
        let (scaled, mut icon) = (
            resize(&frame, side(frame.width()), side(frame.height()), filter),
            RgbaImage::new(SIDE, SIDE),
        );
        replace(
            &mut icon,
            &scaled,
            ((SIDE - scaled.width()) / 2).into(),
            ((SIDE - scaled.height()) / 2).into(),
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
        let (size, count, settings) = (self.size()?, self.grid_count(), &self.0.settings);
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
        let count = self
            .0
            .settings
            .grid
            .zip(self.size())
            .map_or(UVec2::ZERO, |(grid, size)| grid.count(size));
        count.min(UVec2::splat(1 << 15))
    }

    fn reader(&self) -> ImageReader<Cursor<&[u8]>> {
        // TGA alone has no signature to be recognised by.
        let format = image::guess_format(&self.0.bytes).unwrap_or(ImageFormat::Tga);
        let (mut reader, mut most) = (
            ImageReader::with_format(Cursor::new(&self.0.bytes[..]), format),
            image::Limits::default(),
        );
        most.max_alloc = Some(limits::PIXELS * 4);
        reader.limits(most);
        reader
    }

    fn read_pixels(&self) -> Result<RgbaImage, String> {
        if let Some((page, PixelRect { position, size })) = &self.0.page {
            let pixels = page
                .decode()
                .ok_or("the game's data is damaged; export or download it again")?;
            return Ok(image::imageops::crop_imm(&pixels, position.x, position.y, size.x, size.y).to_image());
        }
        if let (None, Some(UVec2 { x, y })) = (self.size(), self.stated_size()) {
            return Err(format!(
                "its {x}×{y} pixels are over the limit, which is as many as 16384×16384"
            ));
        }
        let explain = |error| match image::guess_format(&self.0.bytes) {
            Ok(_) => format!("the image is damaged or cut off ({error})"),
            Err(_) => "this is not a PNG, JPEG, BMP, TGA or GIF image".to_owned(),
        };
        let mut pixels = self.reader().decode().map_err(explain)?.into_rgba8();
        if pixels.is_empty() {
            return Err("the image has no pixels".into());
        }
        if let Some(Color(key)) = self.0.settings.transparent {
            pixels
                .pixels_mut()
                .filter(|pixel| pixel.0[..3] == key[..3])
                .for_each(|pixel| pixel.0 = [0; 4]);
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
