//! The tiles that rules make. They are part of the world and not of the document, so they are never saved.

use backlot_document::components::{AutoTiles, TileLayer};
use backlot_document::{Document, Entity, RuleRunner, Scene, TileSet, Tiles};
use glam::Vec2;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Generated {
    pub tiles: Tiles,
    /// What they were made from.
    values: Tiles,
    recipe: (AutoTiles, Arc<TileSet>, Vec2),
}

impl Generated {
    /// Makes a layer's tiles, anew only around the values that differ from those of `old`. `None` if it has no live rules.
    pub(crate) fn of(entity: &Entity, scene: &Scene, assets: &Document, old: Option<Self>) -> Option<Self> {
        let auto = entity.get::<AutoTiles>().filter(|auto| auto.live)?;
        let (set, cell_size) =
            (assets.tile_set(auto.rules.as_ref()?)?, entity.get::<TileLayer>()?.lattice().cell_size());
        let values = auto.source.map_or(Some(&entity.tiles), |source| Some(&scene.get(source)?.tiles))?;
        let old =
            old.filter(|old| old.recipe.0 == *auto && Arc::ptr_eq(&old.recipe.1, set) && old.recipe.2 == cell_size);
        let runner = RuleRunner::new(set, auto, cell_size);
        let chunks = runner.chunks(values, old.as_ref().map(|old| &old.values));
        let mut tiles = old.map(|old| old.tiles).or(set.rule_tiles.clone().map(|path| Tiles::with_sets(vec![path])))?;
        chunks.into_iter().for_each(|origin| runner.run(values, origin, &mut tiles));
        Some(Self { tiles, values: values.clone(), recipe: (auto.clone(), set.clone(), cell_size) })
    }
}
