//! Pictures from the platformer sample, which make a 2D project playable before it has art of its own.

use super::art_scale;
use crate::editor::Editor;
use crate::project::templates::Template;
use backlot_document::components::{Collider, Ground, Sprite, Transform};
use backlot_document::{Asset, AssetKind, AssetPath, Document, Entity, IdSource, Patch, Settings};
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

/// Tiles of this size or more are taken for painted art.
const PAINTED: f32 = 64.0;

pub(crate) static SAMPLE: LazyLock<Option<Document>> =
    LazyLock::new(|| Template::Platformer.document(None, &mut IdSource::seeded(0)).ok());

/// Copies an image of the sample into the project, unless it is there or a game plays. A gesture is then open.
pub(super) fn starter_image(editor: &mut Editor, name: &str) -> Option<AssetPath> {
    image_from(editor, SAMPLE.as_ref()?, name)
}

/// The same from any sample.
pub(super) fn image_from(editor: &mut Editor, sample: &Document, name: &str) -> Option<AssetPath> {
    let image = Asset::Image(sample.image(&AssetPath::for_name("images/", name, ".png"))?.clone());
    if let Some((path, _)) = editor.document().assets().find(|(_, asset)| **asset == image) {
        return Some(path.clone());
    }
    if editor.is_playing() {
        return None;
    }
    let path = editor.document().free_path(AssetKind::Image.folder(), name, ".png");
    editor.preview(vec![Patch::put_asset(&path, image)]);
    Some(path)
}

pub(crate) fn is_starter(editor: &Editor, path: &AssetPath) -> bool {
    let (Some(sample), Some(image)) = (SAMPLE.as_ref(), editor.document().image(path)) else {
        return false;
    };
    sample
        .paths(AssetKind::Image)
        .filter_map(|starter_path| sample.image(starter_path))
        .any(|starter| starter.key() == image.key())
}

pub(crate) fn shows_starter(editor: &Editor, entity: &Entity) -> bool {
    entity
        .get::<Sprite>()
        .and_then(|sprite| sprite.image.as_ref())
        .is_some_and(|image| is_starter(editor, image))
}

pub(crate) fn shown_by_selection(editor: &Editor) -> BTreeSet<AssetPath> {
    let images = editor
        .selected()
        .filter_map(|entity| entity.get::<Sprite>()?.image.clone());
    let mut shown: BTreeSet<AssetPath> = images.collect();
    shown.retain(|path| is_starter(editor, path));
    shown
}

/// Takes out the starter images that the designer's own art has replaced in their last use. A gesture is then open.
pub(crate) fn drop_replaced(editor: &mut Editor, starters: BTreeSet<AssetPath>) {
    if starters.is_empty() || editor.is_playing() {
        return;
    }
    let has_own_art = |entity: &Arc<Entity>| {
        let image = entity.get::<Sprite>().map(|sprite| &sprite.image);
        image.is_none_or(|image| image.as_ref().is_some_and(|image| !is_starter(editor, image)))
    };
    if !editor.selected().all(has_own_art) {
        return;
    }
    let document = editor.document();
    let is_untouched = |path: &AssetPath| {
        let mut originals = SAMPLE.iter().flat_map(Document::assets);
        originals.any(|(_, original)| document.asset(path) == Some(original))
    };
    let is_spare = |path: &AssetPath| is_untouched(path) && document.uses_of(&[path.clone()].into()).is_empty();
    let spare = starters.into_iter().filter(is_spare);
    editor.preview(spare.map(|path| Patch::Asset { path, asset: None }).collect());
}

/// A starter image as a sprite.
pub(crate) fn starter_sprite(editor: &mut Editor, name: &str) -> Sprite {
    Sprite {
        image: starter_image(editor, name),
        ..Sprite::default()
    }
}

/// Enlarges a new entity that shows a starter picture to match the project's own art.
pub(crate) fn fit_starter(editor: &Editor, entity: &mut Entity) {
    if art_scale::art_scale(editor) != 1.0
        && shows_starter(editor, entity)
        && entity.transform().scale == glam::Vec2::ONE
    {
        entity.set(Transform {
            scale: glam::Vec2::splat(art_scale::art_scale(editor)),
            ..entity.transform()
        });
    }
}

/// Patches that make a tile of this height the metre of a project that has only starter pictures so far, with all that
/// is in its 2D scenes.
pub(super) fn adopt_tile_size(editor: &Editor, tile: u32) -> Vec<Patch> {
    let settings = editor.document().settings();
    let metre = (tile as f32).clamp(1.0, 512.0);
    let flat = || editor.document().scenes().filter(|(_, scene)| !scene.is_spatial());
    let entities = || flat().flat_map(|(path, scene)| scene.entities().map(move |entity| (path, entity)));
    let is_own_art = |entity: &Entity| {
        !entity.tiles.is_empty()
            || entity.prefab.is_some()
            || (entity.has::<Sprite>() && !shows_starter(editor, entity))
    };
    if metre == settings.metre
        || settings.metre != Settings::default().metre
        || entities().any(|(_, entity)| is_own_art(entity))
    {
        return Vec::new();
    }
    let by = metre / settings.metre;
    let scaled = |(path, old): (_, &Arc<Entity>)| {
        let mut new = Entity::clone(old);
        let place = old.transform();
        art_scale::scale_fields(&mut new, by, None);
        if old.has::<Transform>() && old.parent.is_none() {
            let is_solid = old.has::<Sprite>() || old.has::<Collider>() || old.has::<Ground>();
            new.set(Transform {
                position: place.position * by,
                scale: place.scale * if is_solid { by } else { 1.0 },
                ..place
            });
        }
        Patch::put(path, new)
    };
    let settings = Settings {
        metre,
        gravity: settings.gravity * by,
        pixel_art: metre < PAINTED,
        ..settings.clone()
    };
    entities()
        .map(scaled)
        .chain([Patch::Settings(Arc::new(settings))])
        .collect()
}
