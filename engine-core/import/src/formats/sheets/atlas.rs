//! What the data file of a sheet says, whatever its syntax.

use crate::images::clips::{Slice, Tag};
use glam::{IVec2, UVec2};
use image::{RgbaImage, imageops};
use std::collections::BTreeSet;

pub(super) const NINE_PATCH_WARNING: &str = "the borders of nine-patches are left out";
pub(super) const PIVOT_WARNING: &str = "the pivots are left out; set the Sprite's Anchor";

#[derive(Default)]
pub(super) struct Atlas {
    pub pages: Vec<Page>,
    pub frames: Vec<Frame>,
    pub tags: Vec<Tag>,
    pub animations: Vec<Animation>,
    pub slices: Vec<Slice>,
    pub warnings: BTreeSet<&'static str>,
}

/// An image that frames are packed on.
#[derive(Default)]
pub(super) struct Page {
    /// Relative to the data file. Some leave it empty.
    pub image: String,
    pub is_premultiplied: bool,
}

pub(super) struct Frame {
    pub name: String,
    /// Its place among the frames of its name.
    pub index: Option<u32>,
    pub ms: Option<u32>,
    pub region: Region,
}

/// A named list of frames, by their numbers.
pub(super) struct Animation {
    pub name: String,
    pub frames: Vec<u32>,
}

/// Where a frame's pixels are, and how they were changed to be packed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Region {
    pub page: usize,
    pub position: UVec2,
    /// As it lies on the page.
    pub size: UVec2,
    pub turn: Turn,
    /// Where its top left corner is in the untrimmed frame, once it is upright.
    pub offset: IVec2,
    pub untrimmed_size: UVec2,
}

/// How a frame was turned when it was packed.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Turn {
    #[default]
    None,
    Clockwise,
    Half,
    Anticlockwise,
}

impl Turn {
    /// The size of a rectangle after it, or before it.
    pub(super) fn of_size(self, size: UVec2) -> UVec2 {
        match self {
            Self::None | Self::Half => size,
            Self::Clockwise | Self::Anticlockwise => UVec2::new(size.y, size.x),
        }
    }
}

impl Region {
    /// The frame, upright and untrimmed. What lies beyond the page is clear.
    pub(super) fn unpack(&self, page: &RgbaImage) -> RgbaImage {
        let part = imageops::crop_imm(page, self.position.x, self.position.y, self.size.x, self.size.y);
        let mut packed = RgbaImage::new(self.size.x, self.size.y);
        imageops::replace(&mut packed, &*part, 0, 0);
        let upright = match self.turn {
            Turn::None => packed,
            Turn::Clockwise => imageops::rotate270(&packed),
            Turn::Half => imageops::rotate180(&packed),
            Turn::Anticlockwise => imageops::rotate90(&packed),
        };
        let mut frame = RgbaImage::new(self.untrimmed_size.x, self.untrimmed_size.y);
        imageops::replace(&mut frame, &upright, self.offset.x.into(), self.offset.y.into());
        frame
    }
}

/// Why a sheet cannot be read.
#[derive(Debug, thiserror::Error)]
pub(super) enum SheetError {
    #[error("the XML of a sprite sheet is a <TextureAtlas>, and this is a <{0}>")]
    OtherXml(String),
    #[error("its {0} is missing")]
    Missing(&'static str),
    #[error("\"{value}\" is no valid value for {key}")]
    BadValue { key: String, value: String },
    #[error("it lies outside the image, which has {}×{} pixels", .0.x, .0.y)]
    OutsideImage(UVec2),
    #[error("it has more images than the limit of {0}")]
    TooManyPages(usize),
}
