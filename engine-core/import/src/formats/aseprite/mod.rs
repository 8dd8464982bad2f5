//! Aseprite files: the visible layers of each frame are flattened onto a sheet, and tags and slices become clips.

mod blend;
mod error;
mod flatten;
mod parse;
mod reader;
mod sprite;

use crate::builder::Builder;
use crate::images::clips::{Slice, SliceKey, Tag};
use crate::images::sheet::Sheet;
use crate::images::{self, MOST_PIXELS, area};
use crate::importer::{Importer, Role};
use crate::models::fault::Fault;
use crate::source;
use backlot_document::{Error, Result};
use error::AsepriteError;
use flatten::Flattener;
use glam::{DVec2, dvec2};
use image::RgbaImage;
use sprite::Sprite;
use std::path::Path;

pub(super) struct Aseprite;

impl Importer for Aseprite {
    fn name(&self) -> &str {
        "Aseprite"
    }

    fn endings(&self) -> &[&str] {
        &["ase", "aseprite"]
    }

    fn role(&self, _: &Path) -> Role {
        Role::Part
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let bytes = source::read(file)?;
        let sprite = parse::sprite(&bytes).map_err(|fault| fault.in_file(file))?;
        let sheet = to_sheet(&sprite).map_err(|fault| fault.in_file(file))?;
        let hidden = sprite
            .layers
            .iter()
            .filter(|layer| !layer.is_visible && !layer.is_reference);
        let hidden: Vec<&str> = hidden.map(|layer| layer.name.as_str()).collect();
        if !hidden.is_empty() {
            builder.warn(file, format!("the hidden layers are left out: {}", hidden.join(", ")));
        }
        for warning in &sprite.warnings {
            builder.warn(file, warning);
        }
        let image = builder.sheet(file, sheet)?;
        builder.present_picture(file, image);
        Ok(())
    }

    /// The first frame, for a tile set's image. It is not stretched, since a map measures its tiles in the pixels as stored.
    fn read_picture(&self, file: &Path) -> Result<Vec<u8>> {
        let bytes = source::read(file)?;
        let sprite = parse::sprite(&bytes).map_err(|fault| fault.in_file(file))?;
        let pixels = Flattener::new(&sprite).frame(0).map_err(|fault| fault.in_file(file))?;
        images::to_png(pixels).map_err(|cause| Error::new(file.display(), cause))
    }
}

fn to_sheet(sprite: &Sprite) -> std::result::Result<Sheet, Fault> {
    let stretch = sprite.pixel_ratio.as_dvec2() / f64::from(sprite.pixel_ratio.min_element());
    let size = (sprite.size.as_dvec2() * stretch).round().as_uvec2();
    let frames = sprite.frames.len();
    if area(size).saturating_mul(frames as u64) > MOST_PIXELS {
        return Err(Fault::new(AsepriteError::TooLarge { frames, size }));
    }
    let mut sheet = Sheet::new(&vec![size; frames]).map_err(Fault::new)?;
    let mut flattener = Flattener::new(sprite);
    for number in 0..frames {
        let mut pixels = flattener.frame(number)?;
        if size != sprite.size {
            pixels = RgbaImage::from_fn(size.x, size.y, |x, y| {
                let stored = (dvec2(x.into(), y.into()) / stretch).as_uvec2().min(sprite.size - 1);
                *pixels.get_pixel(stored.x, stored.y)
            });
        }
        sheet.draw(number, &pixels);
    }

    let durations: Vec<u32> = sprite.frames.iter().map(|frame| frame.ms).collect();
    let whole = [Tag::all_frames(frames)];
    let tags = if sprite.tags.is_empty() && frames > 1 {
        &whole[..]
    } else {
        &sprite.tags
    };
    sheet.add_tags(tags, &durations).map_err(Fault::new)?;
    let slices: Vec<Slice> = sprite.slices.iter().map(|slice| stretched(slice, stretch)).collect();
    sheet.add_slices(&slices, &durations).map_err(Fault::new)?;
    Ok(sheet)
}

fn stretched(slice: &Slice, by: DVec2) -> Slice {
    let keys = slice.keys.iter().map(|key| SliceKey {
        frame: key.frame,
        position: (key.position.as_dvec2() * by).round().as_ivec2(),
        size: (key.size.as_dvec2() * by).round().as_uvec2(),
    });
    Slice {
        name: slice.name.clone(),
        keys: keys.collect(),
    }
}
