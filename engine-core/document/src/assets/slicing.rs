//! The ways to cut an image into frames or tiles, and to play those.

use crate::base::Color;
use glam::UVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
        if at.cmpge(self.count(image)).any() {
            return None;
        }
        let stride = self.size.saturating_add(UVec2::splat(self.spacing));
        Some(PixelRect {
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
    /// How often it plays before it stays on its last frame. With 0 it loops.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub repeat: u32,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl Clip {
    /// The frame that it shows so many seconds after it began.
    pub fn frame_at(&self, seconds: f32) -> Option<u32> {
        if self.repeat > 0 && f64::from(seconds) >= self.seconds() * f64::from(self.repeat) {
            return self.frames.last().map(|frame| frame.show);
        }
        Timed::at(&self.frames, seconds)
    }

    /// The length of one pass.
    pub fn seconds(&self) -> f64 {
        self.frames.iter().map(|frame| f64::from(frame.ms)).sum::<f64>() / 1e3
    }
}

/// One picture of an animation, and how many milliseconds it stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Timed<T> {
    pub show: T,
    pub ms: u32,
}

impl<T: Copy> Timed<T> {
    /// What a looping animation shows after so many seconds.
    pub fn at(frames: &[Self], seconds: f32) -> Option<T> {
        let length: u64 = frames.iter().map(|frame| u64::from(frame.ms)).sum();
        let mut left = ((f64::from(seconds) * 1e3) as u64).checked_rem(length)?;
        for frame in frames {
            if left < u64::from(frame.ms) {
                return Some(frame.show);
            }
            left -= u64::from(frame.ms);
        }
        None
    }
}
