//! The world: a scene as it is shown. It follows the document while editing, and a game changes its own copy.

use crate::extent::{sprite_rect, tile_reach};
use crate::generated::Generated;
use crate::{Space, View};
use backlot_document::components::{AutoTiles, Camera, Camera3d, Shape, Sprite, TileLayer};
use backlot_document::{AssetPath, Bounds, CellRect, Document, Entity, Error, Id, Prefabs, Result, Scene, Tiles};
use glam::{UVec2, Vec2};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct World {
    pub(crate) assets: Arc<Document>,
    path: AssetPath,
    /// With its prefabs expanded.
    pub(crate) scene: Scene,
    pub(crate) prefabs: Prefabs,
    pub(crate) space: Arc<Space>,
    /// For each entity with automatic tiles, those that its live rules have made.
    pub(crate) generated: Arc<BTreeMap<Id, Option<Generated>>>,
    /// Whether it is the picture of a game, whose cameras have been moved to where they are.
    pub(crate) live: bool,
    /// Whether a game's picture poses the bones that nothing is attached to. Skins do without that.
    pub all_bones: bool,
    pub(crate) bones: Arc<std::collections::BTreeSet<Id>>,
    /// The few entities that would otherwise have to be searched for in each frame. Some may no longer be that.
    pub(crate) notables: Arc<std::collections::BTreeSet<Id>>,
    /// The entities that a pose has changed, as they were.
    pub(crate) unposed: BTreeMap<Id, Arc<Entity>>,
}

impl World {
    /// The scene with that name or path, or the start scene if none is asked for.
    pub fn named(document: &Document, scene: Option<&str>) -> Result<Self> {
        let path = document.find_scene(scene)?;
        if let Some(excess) = document
            .scene(path)
            .and_then(|scene| Prefabs::default().excess(document, scene))
        {
            return Err(Error::new(path, format!("it {excess}")));
        }
        Self::new(document, path).ok_or_else(|| Error::new(path, "this is not a scene"))
    }

    /// `None` if the document has no such scene.
    pub fn new(document: &Document, path: &AssetPath) -> Option<Self> {
        let mut world = Self::begin(document, path)?;
        world.run_rules(usize::MAX, Vec2::ZERO);
        Some(world)
    }

    /// The same, but a large layer's automatic tiles wait for [`World::run_rules`], as they do after a large edit.
    pub fn begin(document: &Document, path: &AssetPath) -> Option<Self> {
        Some(Self::of(document, path, document.scene(path)?))
    }

    /// The world of a scene that is not in the document, for a preview. `path` is only its name.
    pub fn of(document: &Document, path: &AssetPath, scene: &Scene) -> Self {
        let (empty, prefabs, space, generated) = Default::default();
        let mut world = Self {
            assets: Arc::new(document.without_scenes()),
            path: path.clone(),
            scene: empty,
            prefabs,
            space,
            generated,
            live: false,
            all_bones: false,
            bones: Arc::default(),
            notables: Arc::default(),
            unposed: BTreeMap::new(),
        };
        world.expand(document, scene);
        world
    }

    pub fn path(&self) -> &AssetPath {
        &self.path
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The project's settings, and all its assets but the scenes.
    pub fn assets(&self) -> &Document {
        &self.assets
    }

    pub(crate) fn notables(&self) -> impl Iterator<Item = &Entity> {
        self.notables.iter().filter_map(|id| Some(&**self.scene.get(*id)?))
    }

    /// The entities with a component that makes them notable, in the order of their ids.
    pub(crate) fn all<T: backlot_document::ComponentType>(&self) -> impl Iterator<Item = (&Entity, &T)> {
        self.notables().filter_map(|entity| Some((entity, entity.get()?)))
    }

    /// The prefabs that the scene uses, as they are now.
    pub fn prefabs(&self) -> &Prefabs {
        &self.prefabs
    }

    /// How many chunks wait for their automatic tiles.
    pub fn waiting_chunks(&self) -> usize {
        self.generated.values().flatten().map(Generated::waiting).sum()
    }

    /// Makes up to `most` of those for each layer, the nearest to a point of the scene first.
    pub fn run_rules(&mut self, most: usize, near: Vec2) {
        if self.waiting_chunks() == 0 {
            return;
        }
        for (id, generated) in Arc::make_mut(&mut self.generated) {
            let near = self.scene.matrix(Some(*id)).inverse().transform_point2(near);
            generated.iter_mut().for_each(|generated| generated.work(most, near));
        }
    }

    /// The tiles that a layer shows: those that its live rules make, or else its own.
    pub fn tiles<'a>(&'a self, entity: &'a Entity) -> &'a Tiles {
        self.generated
            .get(&entity.id)
            .and_then(Option::as_ref)
            .map_or(&entity.tiles, |generated| &generated.tiles)
    }

    /// The tiles that a layer shows, and its own values if those are not the same.
    pub fn colliding_tiles<'a>(&'a self, entity: &'a Entity) -> impl Iterator<Item = &'a Tiles> {
        let shown = self.tiles(entity);
        [shown]
            .into_iter()
            .chain(Some(&entity.tiles).filter(|values| !std::ptr::eq(*values, shown) && self.has_values(values)))
    }

    /// The entities with automatic tiles.
    pub fn ruled_layers(&self) -> impl Iterator<Item = Id> {
        self.generated.keys().copied()
    }

    pub fn has_values(&self, tiles: &Tiles) -> bool {
        tiles
            .sets()
            .iter()
            .filter_map(|path| self.assets.tile_set(path))
            .any(|set| set.holds_values())
    }

    /// Whether `layer` holds the values of an entity's automatic tiles.
    pub(crate) fn feeds(&self, layer: Id, entity: &Entity) -> bool {
        entity
            .get::<AutoTiles>()
            .is_some_and(|auto| auto.source.unwrap_or(entity.id) == layer)
    }

    /// The cells that rules make tiles for from a layer's values, if they have a size.
    pub fn rule_limit(&self, layer: Id) -> Option<CellRect> {
        let fed = self
            .ruled_layers()
            .filter_map(|id| self.scene.get(id))
            .filter(|entity| self.feeds(layer, entity));
        fed.filter_map(|entity| entity.get::<AutoTiles>()?.limit())
            .reduce(CellRect::union)
    }

    /// Whether tiles made by rules stand for a layer's values.
    pub(crate) fn is_ruled(&self, layer: Id) -> bool {
        let shows_tiles =
            |entity: &&Arc<Entity>| !self.tiles(entity).is_empty() && !self.has_values(self.tiles(entity));
        self.generated
            .keys()
            .filter_map(|id| self.scene.get(*id))
            .filter(shows_tiles)
            .any(|entity| self.feeds(layer, entity))
    }

    /// Whether any tile that a layer of this scene can use is animated.
    pub fn has_animated_tiles(&self) -> bool {
        let sets = self.scene.entities().flat_map(|entity| self.tiles(entity).sets());
        sets.filter_map(|path| self.assets.tile_set(path))
            .any(|set| set.tiles.values().any(|tile| tile.animation.len() > 1))
    }

    /// What an entity's sprite, shape and painted cells cover in its own space.
    pub fn extent(&self, entity: &Entity) -> Option<Bounds> {
        let sprite = entity.get::<Sprite>().map(|sprite| sprite_rect(sprite, &self.assets));
        let shape = entity.get::<Shape>().and_then(|shape| Bounds::around(shape.outline()));
        let cells = entity.get::<TileLayer>().into_iter().flat_map(|layer| {
            self.colliding_tiles(entity)
                .filter_map(|tiles| Some(layer.lattice().bounds(tiles.bounds()?)))
        });
        sprite.into_iter().chain(shape).chain(cells).reduce(Bounds::union)
    }

    pub(crate) fn change(&mut self, id: Id, change: impl FnOnce(&mut Entity)) {
        self.scene.change(id, change);
    }

    /// Puts each entity in the place of the one with its id.
    pub(crate) fn replace(&mut self, entities: impl IntoIterator<Item = Entity>) {
        for entity in entities {
            self.scene.swap(entity.id, Some(Arc::new(entity)));
        }
    }

    /// Whether a parent is neither the entity itself nor under it.
    pub(crate) fn can_go_under(&self, id: Id, parent: Option<Id>) -> bool {
        parent.is_none_or(|parent| parent != id && self.scene.lineage(parent).all(|above| above.parent != Some(id)))
    }

    /// Removes an entity and all under it, and returns their ids.
    pub(crate) fn destroy(&mut self, id: Id) -> Vec<Id> {
        let ids: Vec<Id> = self.scene.branch(id).map(|entity| entity.id).collect();
        for id in &ids {
            self.scene.swap(*id, None);
            self.notables
                .contains(id)
                .then(|| Arc::make_mut(&mut self.notables).remove(id));
        }
        self.catch_up(&ids);
        ids
    }

    /// The camera that the game begins with: the first that is not hidden.
    pub fn camera(&self) -> Option<Id> {
        if self.scene.is_spatial() {
            return self.first_marked::<Camera3d>().map(|(id, ..)| id);
        }
        let visible = |entity: &&Arc<Entity>| entity.has::<Camera>() && !self.scene.is_hidden(entity.id);
        self.scene.descendants(None).find(visible).map(|entity| entity.id)
    }

    /// What an entity's sprite and tiles cover in the scene.
    pub fn bounds_of(&self, id: Id) -> Option<Bounds> {
        Some(
            self.extent(self.scene.get(id)?)?
                .transformed(self.scene.matrix(Some(id))),
        )
    }

    /// What all that is visible covers.
    pub fn bounds(&self) -> Option<Bounds> {
        let visible = self.scene.entities().filter(|entity| !self.scene.is_hidden(entity.id));
        visible
            .filter_map(|entity| self.bounds_of(entity.id))
            .reduce(Bounds::union)
    }

    /// What the level covers: its tile layers if it has any, since a backdrop may reach far beyond them. Never empty.
    pub fn level_bounds(&self) -> Bounds {
        let layers = self
            .scene
            .entities()
            .filter(|entity| entity.has::<TileLayer>())
            .filter_map(|entity| self.bounds_of(entity.id));
        let bounds = layers
            .reduce(Bounds::union)
            .or_else(|| self.bounds())
            .filter(|bounds| bounds.size().is_finite());
        bounds.map_or(Bounds::spanning(Vec2::ZERO, Vec2::new(320.0, 180.0)), |bounds| Bounds {
            max: bounds.max.max(bounds.min + 16.0),
            ..bounds
        })
    }

    /// What the visible tile layers cover, tiles that stand out of their cells included.
    pub fn tile_bounds(&self) -> Option<Bounds> {
        let covered = |entity: &Arc<Entity>| {
            let lattice = entity
                .get::<TileLayer>()
                .filter(|_| !self.scene.is_hidden(entity.id))?
                .lattice();
            let (cells, size) = (lattice.bounds(self.tiles(entity).bounds()?), lattice.cell_size());
            let reach = tile_reach(self.tiles(entity), size, &self.assets);
            let local = Bounds {
                min: cells.min + reach.min,
                max: cells.max - size + reach.max,
            };
            Some(local.transformed(self.scene.matrix(Some(entity.id))))
        };
        self.scene.entities().filter_map(covered).reduce(Bounds::union)
    }

    /// The view that frames the whole scene, for one without a camera.
    pub(crate) fn overview(&self, size: UVec2) -> View {
        View::framing(
            self.bounds().unwrap_or(Bounds::centred(Vec2::ZERO, size.as_vec2())),
            size,
        )
    }
}
