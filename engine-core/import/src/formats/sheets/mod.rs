//! Sprite sheets with a data file. Their frames are laid out on a new image, upright and untrimmed, so that a Sprite needs to know
//! nothing of how they were packed.

mod atlas;
mod json;
mod libgdx;
mod names;
mod starling;

use crate::builder::Builder;
use crate::images::clips::{Tag, USUAL_MS};
use crate::images::sheet::Sheet;
use crate::images::{self, ConvertError, MOST_FRAMES, MOST_PIXELS, area};
use crate::importer::Importer;
use crate::source;
use atlas::{Atlas, Frame, Page, SheetError};
use backlot_document::{Encoding, Error, Result, Timed, decode_text};
use glam::UVec2;
use image::RgbaImage;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

const MOST_PAGES: usize = 256;

pub(super) struct Sheets;

impl Importer for Sheets {
    fn name(&self) -> &str {
        "Sprite sheet"
    }

    fn endings(&self) -> &[&str] {
        &["json", "xml", "atlas"]
    }

    fn recognises(&self, file: &Path) -> bool {
        if source::ends_with(file, &["json"]) {
            rough_text(file).is_some_and(|text| json::is_sheet(&text))
        } else if source::ends_with(file, &["xml"]) {
            rough_text(file).is_some_and(|text| starling::is_sheet(&text))
        } else {
            true
        }
    }

    fn parts(&self, file: &Path) -> Vec<PathBuf> {
        let Some(atlas) = rough_text(file).and_then(|text| parse(file, &text).ok()) else {
            return Vec::new();
        };
        atlas.pages.iter().map(|page| image_of(file, &atlas, page)).collect()
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let atlas = read(file, builder.options().encoding)?;
        let mut sheet = unpack(file, &atlas, builder)?;
        add_clips(&mut sheet, &atlas).map_err(|cause| Error::new(file.display(), cause))?;
        for warning in &atlas.warnings {
            builder.warn(file, warning);
        }
        if let Some(tag) = atlas.tags.iter().find(|tag| tag.last as usize >= atlas.frames.len()) {
            builder.warn(
                file,
                format!("the tag \"{}\" names frames that the sheet lacks", tag.name),
            );
        }
        let image = builder.sheet(file, sheet)?;
        builder.present_picture(file, image);
        Ok(())
    }
}

/// Good enough to see what a file is before its encoding is known.
fn rough_text(file: &Path) -> Option<String> {
    let bytes = source::read(file).ok()?;
    let text = decode_text(file.display(), &bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes));
    Some(text.into_owned())
}

fn read(file: &Path, encoding: Option<&'static Encoding>) -> Result<Atlas> {
    parse(file, &source::read_text(file, encoding)?)
}

fn parse(file: &Path, text: &str) -> Result<Atlas> {
    let atlas = if source::ends_with(file, &["json"]) {
        json::read(file, text)?
    } else if source::ends_with(file, &["xml"]) {
        starling::read(file, text)?
    } else {
        libgdx::read(file, text)?
    };
    if atlas.pages.len() > MOST_PAGES {
        return Err(Error::new(file.display(), SheetError::TooManyPages(MOST_PAGES)));
    }
    if atlas.frames.len() > MOST_FRAMES {
        return Err(Error::new(file.display(), ConvertError::TooManyFrames));
    }
    Ok(atlas)
}

/// A pair of files is often renamed without a change to the data, so a lone image is also looked for under the data file's name.
fn image_of(file: &Path, atlas: &Atlas, page: &Page) -> PathBuf {
    let named = source::resolve(file, &page.image);
    if named.is_file() || atlas.pages.len() > 1 {
        return named;
    }
    let ending = Path::new(&page.image).extension().unwrap_or("png".as_ref());
    let namesake = source::resolve(file, &format!("{}.{}", source::stem(file), ending.display()));
    if namesake.is_file() || page.image.is_empty() {
        namesake
    } else {
        named
    }
}

fn read_page(file: &Path, atlas: &Atlas, page: &Page) -> Result<RgbaImage> {
    let image = image_of(file, atlas, page);
    let decoded = source::read(&image)
        .and_then(|bytes| images::decode(bytes).map_err(|cause| Error::new(image.display(), cause)));
    let owner = file.file_name().unwrap_or_default().display();
    let mut pixels = decoded.map_err(|error| error.with_note(format!(" ({owner} needs it)")))?;
    if page.is_premultiplied {
        for pixel in pixels.pixels_mut().filter(|pixel| pixel[3] > 0) {
            let alpha = u32::from(pixel[3]);
            for channel in &mut pixel.0[..3] {
                *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
            }
        }
    }
    Ok(pixels)
}

/// Frames that show the same region share a cell.
fn unpack(file: &Path, atlas: &Atlas, builder: &mut Builder) -> Result<Sheet> {
    let mut distinct: Vec<&Frame> = Vec::new();
    let mut cell_of_region = HashMap::new();
    let mut cells = Vec::new();
    for frame in &atlas.frames {
        let cell = *cell_of_region.entry(frame.region).or_insert(distinct.len());
        if cell == distinct.len() {
            distinct.push(frame);
        }
        cells.push(cell);
    }
    let packed = distinct.iter().map(|frame| area(frame.region.size.max(UVec2::ONE)));
    if packed.fold(0, u64::saturating_add) > MOST_PIXELS {
        return Err(Error::new(file.display(), ConvertError::SheetTooLarge));
    }
    let sizes: Vec<UVec2> = distinct.iter().map(|frame| frame.region.untrimmed_size).collect();
    let mut sheet = Sheet::new(&sizes).map_err(|cause| Error::new(file.display(), cause))?;
    sheet.number_frames(&cells);

    for (page_number, page) in atlas.pages.iter().enumerate() {
        let pixels = read_page(file, atlas, page)?;
        let page_size = UVec2::from(pixels.dimensions());
        for (cell, Frame { name, region, .. }) in distinct.iter().enumerate() {
            if region.page != page_number || area(region.size) == 0 {
                continue;
            }
            if region.position.cmpge(page_size).any() {
                let error = Error::new(file.display(), SheetError::OutsideImage(page_size));
                return Err(error.at(format!("frame \"{name}\"")));
            }
            if (region.position + region.size).cmpgt(page_size).any() {
                builder.warn(
                    file,
                    "some frames reach past the edge of the image, and are empty there",
                );
            }
            sheet.draw(cell, &region.unpack(&pixels));
        }
    }
    Ok(sheet)
}

fn add_clips(sheet: &mut Sheet, atlas: &Atlas) -> std::result::Result<(), ConvertError> {
    let durations: Vec<u32> = atlas.frames.iter().map(|frame| frame.ms.unwrap_or(USUAL_MS)).collect();
    sheet.add_tags(&atlas.tags, &durations)?;
    let mut by_names = Vec::new();
    if atlas.tags.is_empty() && atlas.animations.is_empty() {
        // Frames with durations are an animation, and those without may be any things.
        if durations.len() > 1 && atlas.frames.iter().all(|frame| frame.ms.is_some()) {
            sheet.add_tags(&[Tag::all_frames(durations.len())], &durations)?;
        } else {
            by_names = names::animations(&atlas.frames);
        }
    }
    for animation in atlas.animations.iter().chain(&by_names) {
        let frames = animation.frames.iter().map(|frame| Timed {
            show: *frame,
            ms: durations[*frame as usize],
        });
        sheet.add_clip(&animation.name, frames.collect(), 0)?;
    }
    sheet.add_slices(&atlas.slices, &durations)
}
