//! The `.atlas` files of libGDX and Spine, in the syntax from before libGDX 1.9.13 and in that since.
//!
//! A line without a colon names a page, or after that a region on it. Lines of `key: value` describe the last one named, and an
//! empty line ends the page.

use super::atlas::{Atlas, Frame, NINE_PATCH_WARNING, Page, Region, SheetError, Turn};
use backlot_document::{Error, Result};
use glam::{IVec2, UVec2, ivec2};
use std::path::Path;

/// A region as the file gives it.
#[derive(Default)]
struct Entry {
    name: String,
    line: usize,
    page: usize,
    position: IVec2,
    /// As it is upright.
    size: Option<IVec2>,
    /// From the bottom left of the untrimmed frame.
    offset: IVec2,
    untrimmed_size: IVec2,
    turn: Turn,
    index: Option<u32>,
    is_nine_patch: bool,
}

/// What the next field belongs to.
#[derive(Clone, Copy)]
enum Section {
    Between,
    Page,
    Region,
}

pub(super) fn read(file: &Path, text: &str) -> Result<Atlas> {
    let at_line = |line: usize, cause: SheetError| Error::new(file.display(), cause).at(format!("line {line}"));
    let mut atlas = Atlas::default();
    let mut entries: Vec<Entry> = Vec::new();
    let mut section = Section::Between;
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let field = line.split_once(':').map(|(key, value)| (key.trim(), value.trim()));
        match (section, field) {
            _ if line.is_empty() => section = Section::Between,
            (Section::Between, None) => {
                atlas.pages.push(Page {
                    image: line.into(),
                    ..Page::default()
                });
                section = Section::Page;
            }
            (_, None) => {
                entries.push(Entry {
                    name: line.into(),
                    line: number,
                    page: atlas.pages.len() - 1,
                    ..Entry::default()
                });
                section = Section::Region;
            }
            (Section::Page, Some(("pma", value))) => {
                if let Some(page) = atlas.pages.last_mut() {
                    page.is_premultiplied = value == "true";
                }
            }
            (Section::Region, Some((key, value))) => {
                if let Some(entry) = entries.last_mut() {
                    entry.set(key, value).map_err(|cause| at_line(number, cause))?;
                }
            }
            _ => {}
        }
    }
    for entry in entries {
        if entry.is_nine_patch {
            atlas.warnings.insert(NINE_PATCH_WARNING);
        }
        let line = entry.line;
        atlas
            .frames
            .push(entry.into_frame().map_err(|cause| at_line(line, cause))?);
    }
    Ok(atlas)
}

fn bad_value(key: &str, value: &str) -> SheetError {
    SheetError::BadValue {
        key: key.into(),
        value: value.into(),
    }
}

fn numbers<const N: usize>(key: &str, value: &str) -> std::result::Result<[i32; N], SheetError> {
    let numbers: Option<Vec<i32>> = value.split(',').map(|number| number.trim().parse().ok()).collect();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| bad_value(key, value))
}

impl Entry {
    fn set(&mut self, key: &str, value: &str) -> std::result::Result<(), SheetError> {
        match key {
            "xy" => self.position = numbers::<2>(key, value)?.into(),
            "size" => self.size = Some(numbers::<2>(key, value)?.into()),
            "offset" => self.offset = numbers::<2>(key, value)?.into(),
            "orig" => self.untrimmed_size = numbers::<2>(key, value)?.into(),
            "bounds" => {
                let [x, y, width, height] = numbers(key, value)?;
                self.position = ivec2(x, y);
                self.size = Some(ivec2(width, height));
            }
            "offsets" => {
                let [x, y, width, height] = numbers(key, value)?;
                self.offset = ivec2(x, y);
                self.untrimmed_size = ivec2(width, height);
            }
            "rotate" => {
                self.turn = match value {
                    "false" | "0" => Turn::None,
                    "true" | "90" => Turn::Anticlockwise,
                    "180" => Turn::Half,
                    "270" => Turn::Clockwise,
                    _ => return Err(bad_value(key, value)),
                }
            }
            // -1 says that it has none.
            "index" => self.index = numbers::<1>(key, value)?[0].try_into().ok(),
            "split" => self.is_nine_patch = true,
            _ => {}
        }
        Ok(())
    }

    fn into_frame(self) -> std::result::Result<Frame, SheetError> {
        let unsigned = |pair: IVec2| -> UVec2 { pair.max(IVec2::ZERO).as_uvec2() };
        let size = self.size.ok_or(SheetError::Missing("size"))?;
        let untrimmed_size = if self.untrimmed_size == IVec2::ZERO {
            size
        } else {
            self.untrimmed_size
        };
        let top = untrimmed_size.y.saturating_sub(size.y).saturating_sub(self.offset.y);
        let region = Region {
            page: self.page,
            position: unsigned(self.position),
            size: self.turn.of_size(unsigned(size)),
            turn: self.turn,
            offset: ivec2(self.offset.x, top),
            untrimmed_size: unsigned(untrimmed_size),
        };
        Ok(Frame {
            name: self.name,
            index: self.index,
            ms: None,
            region,
        })
    }
}
