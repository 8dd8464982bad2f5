//! The tiles that rules make. They are part of the world and not of the document, so they are never saved.

use backlot_document::components::{AutoTiles, TileLayer};
use backlot_document::{CHUNK, CellRect, Document, Entity, RuleRunner, Scene, TileSet, Tiles};
use glam::{IVec2, Vec2};
use std::collections::BTreeSet;
use std::sync::Arc;

/// An edit that touches no more chunks than this gets its tiles at once.
const AT_ONCE: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct GeneratedTiles {
    pub tiles: Tiles,
    /// What they are made from.
    values: Tiles,
    recipe: (AutoTiles, Arc<TileSet>, Vec2),
    runner: Arc<RuleRunner>,
    /// The first cells of the chunks that the rules have been run on, and of those that wait for it.
    covered: Arc<BTreeSet<[i32; 2]>>,
    waiting: BTreeSet<[i32; 2]>,
}

impl GeneratedTiles {
    /// Follows a layer's values and rules, from where `old` was. `None` if it has no live rules.
    pub(crate) fn of(entity: &Entity, scene: &Scene, assets: &Document, old: Option<Self>) -> Option<Self> {
        let auto = entity.get::<AutoTiles>().filter(|auto| auto.live)?;
        let set = assets.tile_set(auto.rules.as_ref()?)?;
        let cell_size = entity.get::<TileLayer>()?.lattice().cell_size();
        let values = auto
            .source
            .map_or(Some(&entity.tiles), |source| Some(&scene.get(source)?.tiles))?;
        let sets = vec![set.rule_tiles.clone()?];
        let old = old.filter(|old| old.tiles.sets() == sets);
        let same = |old: &&Self| old.recipe.0 == *auto && Arc::ptr_eq(&old.recipe.1, set) && old.recipe.2 == cell_size;
        let unchanged = old.as_ref().filter(same);
        let since = unchanged.map(|old| &old.values);
        let runner = match unchanged {
            Some(old) => old.runner.clone(),
            None => Arc::new(RuleRunner::new(set, auto, cell_size)),
        };
        let mut stale = runner.chunks(values, since);
        // Under other rules the old tiles stay in view until their turn comes.
        if since.is_none() {
            stale.extend(old.iter().flat_map(|old| &*old.covered).map(|at| IVec2::from(*at)));
        }
        let (tiles, covered, waiting) = match old {
            Some(old) => (old.tiles, old.covered, old.waiting),
            None => (Tiles::with_sets(sets), Arc::default(), BTreeSet::new()),
        };
        let recipe = (auto.clone(), set.clone(), cell_size);
        let mut new = Self {
            tiles,
            values: values.clone(),
            recipe,
            runner,
            covered,
            waiting,
        };
        stale.sort_by_key(IVec2::to_array);
        stale.dedup();
        if stale.len() <= AT_ONCE {
            new.run(stale)
        } else {
            new.waiting.extend(stale.iter().map(IVec2::to_array))
        }
        Some(new)
    }

    fn run(&mut self, chunks: Vec<IVec2>) {
        for origin in chunks {
            self.run_within_chunk(CellRect::of_chunk(origin));
            self.waiting.remove(&origin.to_array());
        }
    }

    fn run_within_chunk(&mut self, cells: CellRect) {
        self.runner.run(&self.values, cells, &mut self.tiles);
        let origin = CellRect::of_chunk(cells.min).min.to_array();
        if !self.covered.contains(&origin) {
            Arc::make_mut(&mut self.covered).insert(origin);
        }
    }

    /// Follows values that differ from the last ones only within some cells. Returns the cells that the rules were run on.
    pub(crate) fn follow_cells(&mut self, values: &Tiles, changed: CellRect) -> CellRect {
        self.values = values.clone();
        let affected = self.runner.affected_by(changed);
        for cells in affected.by_chunks() {
            self.run_within_chunk(cells);
        }
        affected
    }

    pub(crate) fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Makes the tiles of up to `most` waiting chunks, those nearest to a point of the layer first.
    pub(crate) fn work(&mut self, most: usize, near: Vec2) {
        let mut chunks: Vec<IVec2> = self.waiting.iter().map(|at| IVec2::from(*at)).collect();
        if chunks.len() > most {
            let distance = |at: &IVec2| ((at + CHUNK / 2).as_vec2() * self.recipe.2).distance_squared(near);
            chunks.select_nth_unstable_by(most, |a, b| distance(a).total_cmp(&distance(b)));
            chunks.truncate(most);
        }
        self.run(chunks);
    }
}
