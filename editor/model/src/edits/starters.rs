//! Pictures from the platformer sample, which make a 2D project playable before it has art of its own.

use crate::{Editor, Template};
use backlot_document::components::Sprite;
use backlot_document::{Asset, AssetKind, AssetPath, Document, Entity, IdSource, Patch, TileSet};
use std::sync::{Arc, LazyLock};

static SAMPLE: LazyLock<Option<Document>> =
    LazyLock::new(|| Template::Platformer.document(None, &mut IdSource::seeded(0)).ok());

impl Editor {
    /// Copies an image of the sample into the project, unless it is there or a game plays. A gesture is then open.
    fn starter_image(&mut self, name: &str) -> Option<AssetPath> {
        let image = Asset::Image(
            SAMPLE
                .as_ref()?
                .image(&AssetPath::for_name("images/", name, ".png"))?
                .clone(),
        );
        if let Some((path, _)) = self.document().assets().find(|(_, asset)| **asset == image) {
            return Some(path.clone());
        }
        self.play.is_none().then_some(())?;
        let path = self.document().free_path(AssetKind::Image.folder(), name, ".png");
        self.preview(vec![Patch::put_asset(&path, image)]);
        Some(path)
    }

    pub(super) fn is_starter(&self, path: &AssetPath) -> bool {
        let (Some(sample), Some(image)) = (SAMPLE.as_ref(), self.document().image(path)) else {
            return false;
        };
        sample
            .paths(AssetKind::Image)
            .filter_map(|starter_path| sample.image(starter_path))
            .any(|starter| starter.key() == image.key())
    }

    pub(super) fn shows_starter(&self, entity: &Entity) -> bool {
        entity
            .get::<Sprite>()
            .and_then(|sprite| sprite.image.as_ref())
            .is_some_and(|image| self.is_starter(image))
    }

    /// A starter image as a sprite.
    pub(super) fn starter_sprite(&mut self, name: &str) -> Sprite {
        Sprite {
            image: self.starter_image(name),
            ..Sprite::default()
        }
    }

    /// Copies the sample's tile set, with its solid tiles and terrains.
    pub fn add_starter_tiles(&mut self) {
        let set = SAMPLE
            .as_ref()
            .and_then(|sample| sample.tile_set(sample.paths(AssetKind::TileSet).next()?));
        let Some(set) = set else { return };
        let set = TileSet {
            image: self.starter_image("tiles"),
            ..TileSet::clone(set)
        };
        let path = self.add_tile_set("Starter tiles", Arc::new(set.clone()));
        crate::TerrainPick::all(&path, &set)
            .into_iter()
            .take(1)
            .for_each(|ground| self.take_terrain(ground));
    }
}
