//! Reads other tools' files. An import only proposes patches, so one that fails leaves the project as it was.

mod builder;
mod source;
mod tiled;

use backlot_document::components::{Sprite, Transform};
use backlot_document::{AssetKind, AssetPath, Document, Entity, Error, IdSource, ImageSettings, Patch, Result, Scene};
use builder::Builder;
use std::path::Path;

/// The endings, without their dot, of the files that can be imported.
pub const EXTENSIONS: &[&str] = &["tmx", "tmj", "json", "tsx", "tsj", "png", "jpg", "jpeg", "bmp", "tga", "gif"];

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Imported {
    pub patches: Vec<Patch>,
    /// The scenes that were made, in the file's order.
    pub scenes: Vec<AssetPath>,
    /// The image or tile set that the file became, if it is no map.
    pub asset: Option<AssetPath>,
    /// What could not be kept.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Also make a scene that shows a lone picture.
    pub scene_for_picture: bool,
}

/// Reads `file` and all that it needs, as additions to `document`.
pub fn import(file: &Path, document: &Document, ids: &mut IdSource, options: Options) -> Result<Imported> {
    let mut builder = Builder::new(document, ids);
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    match AssetKind::of(&name) {
        Some((AssetKind::Image, _)) => {
            let image = builder.image(file, ImageSettings::default())?;
            if options.scene_for_picture {
                let mut scene = Scene::new(source::stem(file));
                let sprite = Sprite { image: Some(image.clone()), ..Sprite::default() };
                scene.push(
                    None,
                    Entity::new(builder.fresh_id(), source::stem(file)).with(Transform::default()).with(sprite),
                );
                builder.scene(scene);
            }
            builder.imported.asset = Some(image);
        }
        Some((kind, _)) => {
            let cause = format!("this is already a Backlot {}; copy it into the project's folder", kind.noun());
            return Err(Error::new(file.display(), cause));
        }
        None => tiled::import(file, &mut builder)?,
    }
    Ok(builder.imported)
}
