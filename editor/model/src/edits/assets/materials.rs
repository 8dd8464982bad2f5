//! New materials.

use super::library;
use crate::editor::Editor;
use backlot_document::{Asset, AssetKind, AssetPath, Form, Material};
use std::sync::Arc;

/// The material whose texture is this image. If there is none, one is made, and a gesture is then open.
pub fn preview_material_of(editor: &mut Editor, image: &AssetPath) -> AssetPath {
    let document = editor.document();
    let shows = |path: &&AssetPath| {
        document
            .material(path)
            .is_some_and(|material| material.texture.as_ref() == Some(image))
    };
    if let Some(known) = document.paths(AssetKind::Material).find(shows) {
        return known.clone();
    }
    let pixel_art = document
        .image(image)
        .and_then(|image| image.size())
        .is_some_and(|size| size.max_element() <= 64);
    let material = Material {
        texture: Some(image.clone()),
        pixel_art,
        ..Material::default()
    };
    let (path, patch) = library::new_asset(editor, &Form::label(image.stem()), &Asset::Material(Arc::new(material)));
    editor.preview(vec![patch]);
    path
}

pub fn new_material(editor: &mut Editor) -> AssetPath {
    let (path, patch) = library::new_asset(editor, "Material", &Asset::Material(Arc::default()));
    editor.apply("New material", vec![patch]);
    path
}
