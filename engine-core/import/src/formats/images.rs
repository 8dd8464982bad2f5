//! Images: an animation becomes a sheet with a clip, and any other is one picture.

use crate::builder::Builder;
use crate::images::{self, animated, svg};
use crate::importer::{Importer, Role};
use crate::source;
use backlot_document::{Error, ImageSettings, Result};
use std::path::Path;

pub(super) struct Images;

impl Importer for Images {
    fn name(&self) -> &str {
        "Image"
    }

    fn endings(&self) -> &[&str] {
        &["png", "apng", "jpg", "jpeg", "bmp", "tga", "gif", "webp", "svg", "hdr"]
    }

    fn role(&self, _: &Path) -> Role {
        Role::Part
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let image = if is_drawing(file) {
            let drawing = draw(file)?;
            for warning in &drawing.warnings {
                builder.warn(file, warning);
            }
            builder.image_from(file, drawing.png, ImageSettings::default())?
        } else {
            let bytes = source::read(file)?;
            // The project's own error would list only the formats that it stores.
            if source::ends_with(file, &["webp", "hdr"]) && !images::has_signature(&bytes) {
                return Err(Error::new(file.display(), "this is not a WebP or Radiance HDR image"));
            }
            match animated::read(&bytes).map_err(|cause| Error::new(file.display(), cause))? {
                Some(sheet) => builder.sheet(file, sheet)?,
                None => {
                    let bytes = images::upright(bytes).map_err(|cause| Error::new(file.display(), cause))?;
                    builder.image_from(file, bytes, ImageSettings::default())?
                }
            }
        };
        builder.present_picture(file, image);
        Ok(())
    }

    fn read_picture(&self, file: &Path) -> Result<Vec<u8>> {
        if is_drawing(file) {
            return Ok(draw(file)?.png);
        }
        source::read(file)
    }
}

/// Such a file is drawn here, where the place is known that its links start from.
fn is_drawing(file: &Path) -> bool {
    source::ends_with(file, &["svg"])
}

fn draw(file: &Path) -> Result<svg::Drawing> {
    svg::draw(&source::read(file)?, Some(file)).map_err(|cause| Error::new(file.display(), cause))
}
