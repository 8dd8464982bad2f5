//! Lays frames out on one image, and names its clips.

use super::clips::{MOST_STEPS, Slice, SliceKey, Tag};
use super::{ConvertError, MOST_FRAMES, MOST_PIXELS, Result, area};
use backlot_document::{Clip, Grid, ImageSettings, PixelRect, Timed};
use glam::{I64Vec2, UVec2, uvec2};
use image::{RgbaImage, imageops};
use std::cmp::Reverse;
use std::collections::HashMap;

/// A row of frames wraps beyond this width, unless the sheet would then be higher than wide.
const ROW_WIDTH: u32 = 4096;

pub(crate) struct Sheet {
    pixels: RgbaImage,
    /// The room for each picture.
    cells: Vec<PixelRect>,
    /// What each frame number shows: a cell, or a part of one.
    frames: Vec<PixelRect>,
    clips: Vec<Clip>,
    /// How many frames the clips show together.
    steps: usize,
    /// For each name of a clip, the last number that was put after it.
    names: HashMap<String, u32>,
}

impl Sheet {
    /// An empty one, with a cell and a frame for each size.
    pub(crate) fn new(sizes: &[UVec2]) -> Result<Self> {
        if sizes.is_empty() {
            return Err(ConvertError::NoFrames);
        }
        if sizes.len() > MOST_FRAMES {
            return Err(ConvertError::TooManyFrames);
        }
        let sizes: Vec<UVec2> = sizes.iter().map(|size| size.max(UVec2::ONE)).collect();
        let pixels = sizes.iter().map(|size| area(*size)).fold(0, u64::saturating_add);
        if pixels > MOST_PIXELS {
            return Err(ConvertError::SheetTooLarge);
        }
        let cells = in_rows(&sizes, ROW_WIDTH.max(pixels.isqrt() as u32));
        let corners = cells.iter().map(|cell| cell.position + cell.size);
        let size = corners.fold(UVec2::ZERO, UVec2::max);
        // Frames of very unlike shapes leave most of a sheet empty.
        if area(size) > 2 * MOST_PIXELS {
            return Err(ConvertError::SheetTooLarge);
        }
        Ok(Self {
            pixels: RgbaImage::new(size.x, size.y),
            frames: cells.clone(),
            cells,
            clips: Vec::new(),
            steps: 0,
            names: HashMap::new(),
        })
    }

    /// The picture must have the cell's size.
    pub(crate) fn draw(&mut self, cell: usize, picture: &RgbaImage) {
        let corner = self.cells[cell].position;
        imageops::replace(&mut self.pixels, picture, corner.x.into(), corner.y.into());
    }

    /// Says which cell each frame shows, for a sheet whose frames share some.
    pub(crate) fn number_frames(&mut self, cells: &[usize]) {
        self.frames = cells.iter().map(|cell| self.cells[*cell]).collect();
    }

    /// It is numbered if another has its name. One without frames is left out.
    pub(crate) fn add_clip(&mut self, name: &str, frames: Vec<Timed<u32>>, repeat: u32) -> Result<()> {
        if frames.is_empty() {
            return Ok(());
        }
        self.steps += frames.len();
        if self.steps > MOST_STEPS {
            return Err(ConvertError::ClipsTooLong);
        }
        let wanted = if name.is_empty() { "Clip" } else { name };
        let mut name = wanted.to_owned();
        while self.names.contains_key(&name) {
            let number = self.names.entry(wanted.to_owned()).or_default();
            *number += 1;
            name = format!("{wanted} {number}");
        }
        self.names.insert(name.clone(), 1);
        self.clips.push(Clip { name, frames, repeat });
        Ok(())
    }

    /// A clip for each. `durations` are the frames' milliseconds.
    pub(crate) fn add_tags(&mut self, tags: &[Tag], durations: &[u32]) -> Result<()> {
        for tag in tags {
            let sequence = tag.sequence(durations.len());
            let timed = |show: u32| {
                let ms = *durations.get(show as usize)?;
                Some(Timed { show, ms })
            };
            let frames = sequence.frames.into_iter().filter_map(timed).collect();
            self.add_clip(&tag.name, frames, sequence.repeat)?;
        }
        Ok(())
    }

    /// A further frame for each slice of each frame, and for each slice a clip of those, by which it is found.
    pub(crate) fn add_slices(&mut self, slices: &[Slice], durations: &[u32]) -> Result<()> {
        if slices.len().saturating_mul(durations.len()) > MOST_STEPS {
            return Err(ConvertError::TooManyFrames);
        }
        if self.clips.is_empty() && !slices.is_empty() {
            // A new sprite plays the first clip, and that should show the whole picture.
            self.add_tags(&[Tag::all_frames(durations.len())], durations)?;
        }
        for slice in slices {
            let mut keys = slice.keys.clone();
            keys.sort_by_key(|key| key.frame);
            let mut shown = Vec::new();
            for (number, ms) in durations.iter().enumerate() {
                let begun = keys.partition_point(|key| key.frame as usize <= number);
                if let Some(part) = keys[..begun].last().and_then(|key| part_of(self.frames[number], key)) {
                    shown.push(Timed {
                        show: self.frames.len() as u32,
                        ms: *ms,
                    });
                    self.frames.push(part);
                }
            }
            if self.frames.len() > MOST_FRAMES {
                return Err(ConvertError::TooManyFrames);
            }
            self.add_clip(&slice.name, shown, 0)?;
        }
        Ok(())
    }

    /// Whether the first frames are all the cells of a grid that fills the image.
    fn is_grid(&self) -> bool {
        let size = self.cells[0].size;
        self.cells.iter().all(|cell| cell.size == size)
            && area(size) * self.cells.len() as u64 == area(self.pixels.dimensions().into())
            && self.frames.starts_with(&self.cells)
    }

    /// Its PNG, and how that is cut and played.
    pub(crate) fn finish(mut self) -> Result<(Vec<u8>, ImageSettings)> {
        let mut settings = ImageSettings::default();
        if self.frames.len() > 1 {
            if self.is_grid() {
                settings.grid = Some(Grid {
                    size: self.cells[0].size,
                    ..Grid::default()
                });
                self.frames.drain(..self.cells.len());
            }
            settings.frames = self.frames;
        }
        settings.clips = self.clips;
        Ok((super::to_png(self.pixels)?, settings))
    }
}

/// A place for each size. The highest come first, and those of one height keep their order.
fn in_rows(sizes: &[UVec2], width: u32) -> Vec<PixelRect> {
    let mut cells: Vec<PixelRect> = sizes.iter().copied().map(PixelRect::whole).collect();
    let mut by_height: Vec<&mut PixelRect> = cells.iter_mut().collect();
    by_height.sort_by_key(|cell| Reverse(cell.size.y));
    let mut next = UVec2::ZERO;
    let mut bottom = 0;
    for cell in by_height {
        if next.x + cell.size.x > width {
            next = uvec2(0, bottom);
        }
        cell.position = next;
        next.x += cell.size.x;
        bottom = bottom.max(next.y + cell.size.y);
    }
    cells
}

/// As much of a slice as lies on a frame.
fn part_of(frame: PixelRect, key: &SliceKey) -> Option<PixelRect> {
    let onto_frame = |point: I64Vec2| point.clamp(I64Vec2::ZERO, frame.size.as_i64vec2()).as_uvec2();
    let start = onto_frame(key.position.as_i64vec2());
    let end = onto_frame(key.position.as_i64vec2() + key.size.as_i64vec2());
    if start.cmpge(end).any() {
        return None;
    }
    Some(PixelRect {
        position: frame.position + start,
        size: end - start,
    })
}
