//! Images, which are copied as they are.

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use backlot_document::{ImageSettings, Result};
use std::path::Path;

pub(super) struct Images;

impl Importer for Images {
    fn name(&self) -> &str {
        "Image"
    }

    fn endings(&self) -> &[&str] {
        &["png", "jpg", "jpeg", "bmp", "tga", "gif"]
    }

    fn role(&self, _: &Path) -> Role {
        Role::Part
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let image = builder.image(file, ImageSettings::default())?;
        builder.present_picture(file, image);
        Ok(())
    }
}
