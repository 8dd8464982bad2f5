//! The world: a scene as it is shown. It follows the document while editing, and a game changes its own copy.

mod auto_tiles;
mod changing;
mod entity_index;
mod placing;
mod splines;
mod sprite_index;

pub use changing::{Destroyed, Repainted};
pub use entity_index::Ids;

use crate::drawing::{LiveDrawing, drawn_extent};
use crate::extent::{sprite_rect, tile_reach};
use crate::space::Space;
use auto_tiles::GeneratedTiles;
use backlot_document::components::{
    AutoTiles, Camera, Camera3d, Declaration, Light2d, Parallax, Rules, Shape, Sprite, TileLayer, Traits,
};
use backlot_document::{
    AssetKind, AssetPath, Bounds, CellRect, ComponentKey, ComponentType, Document, Entity, Error, Id, Prefabs, Result,
    Scene, Tiles,
};
use entity_index::EntityIndex;
use glam::{Affine3A, Vec2};
use splines::SplineCache;
use sprite_index::{SpriteIndex, Tree};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct World {
    assets: Arc<Document>,
    path: AssetPath,
    /// With its prefabs expanded.
    scene: Scene,
    prefabs: Prefabs,
    index: EntityIndex,
    sprites: SpriteIndex,
    /// The same for 2D lights and colliders. It has no tree until a scene with lights is drawn.
    lights: SpriteIndex,
    splines: SplineCache,
    space: Arc<Space>,
    /// For each entity with automatic tiles, those that its live rules have made.
    generated: Arc<BTreeMap<Id, Option<GeneratedTiles>>>,
    /// The entities that a pose has changed, as they were.
    unposed: BTreeMap<Id, Arc<Entity>>,
    /// Whether it is the picture of a game, whose cameras have been moved to where they are.
    pub live: bool,
    /// Whether a game's picture poses the bones that nothing is attached to. Skins do without that.
    pub all_bones: bool,
    /// What the game draws besides its entities, if this is the picture of one.
    pub drawing: Arc<LiveDrawing>,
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
        let mut world = Self {
            assets: Arc::new(document.without_scenes()),
            path: path.clone(),
            scene: Scene::default(),
            prefabs: Prefabs::default(),
            index: EntityIndex::default(),
            sprites: SpriteIndex::default(),
            lights: SpriteIndex::default(),
            splines: SplineCache::default(),
            space: Arc::default(),
            generated: Arc::default(),
            unposed: BTreeMap::new(),
            live: false,
            all_bones: false,
            drawing: Arc::default(),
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

    pub fn shared_assets(&self) -> &Arc<Document> {
        &self.assets
    }

    /// The prefabs that the scene uses, as they are now.
    pub fn prefabs(&self) -> &Prefabs {
        &self.prefabs
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    // Finding entities

    #[inline]
    pub fn component<T: ComponentType>(&self, id: Id) -> Option<&T> {
        self.scene.get(id)?.get()
    }

    /// The component of the entity itself, or of the nearest above it that has one.
    pub fn nearest<T: ComponentType>(&self, id: Id) -> Option<(Id, &T)> {
        self.scene.lineage(id).find_map(|above| Some((above.id, above.get()?)))
    }

    /// Whether an entity is another, or lies anywhere under it.
    pub fn is_within(&self, id: Id, root: Id) -> bool {
        self.scene.lineage(id).any(|above| above.id == root)
    }

    /// The entities with a component that is not [common](Traits::COMMON), in the order of their ids.
    pub fn all<T: ComponentType>(&self) -> impl Iterator<Item = (&Entity, &T)> {
        const { assert!(!T::TRAITS.contains(Traits::COMMON)) };
        self.index.with_component(T::KEY).filter_map(|id| {
            let entity = &**self.scene.get(id)?;
            Some((entity, entity.get()?))
        })
    }

    /// The entities with a component, in the Outliner's order.
    pub fn with_component(&self, name: &str) -> Ids {
        let descriptor = self.assets.registry().get(name);
        if descriptor.is_some_and(|descriptor| descriptor.traits().contains(Traits::COMMON)) {
            let entities = self.scene.descendants(None);
            return entities
                .filter(|entity| entity.component(name).is_some())
                .map(|entity| entity.id)
                .collect();
        }
        self.index.in_order(&self.scene, ComponentKey::of(name))
    }

    /// The same by the component's type.
    pub fn with<T: ComponentType>(&self) -> Ids {
        const { assert!(!T::TRAITS.contains(Traits::COMMON)) };
        self.index.in_order(&self.scene, T::KEY)
    }

    /// The entities that have one of these traits by a component that is not common, in the Outliner's order.
    pub fn with_trait(&self, wanted: Traits) -> Ids {
        self.index
            .with_any(&self.scene, |_, traits, _| traits.intersects(wanted))
    }

    /// Whether any entity has a component that is not common.
    #[inline]
    pub fn has_any(&self, component: ComponentKey) -> bool {
        self.index.has_any(component)
    }

    /// The entities with any component that is not common, in the Outliner's order.
    pub fn with_uncommon_components(&self) -> Ids {
        self.index.with_any(&self.scene, |_, _, _| true)
    }

    /// The entities with a script, or with a shader, in the Outliner's order.
    pub fn with_code(&self, kind: AssetKind) -> Ids {
        self.index
            .with_any(&self.scene, |_, _, file_kind| file_kind == Some(kind))
    }

    pub fn has_code(&self, kind: AssetKind) -> bool {
        self.index.has_code(kind)
    }

    /// The entities with rules of their own or with a rule group, in the Outliner's order.
    pub fn with_rules(&self) -> Ids {
        self.index.with_any(&self.scene, |key, _, file_kind| {
            key == Rules::KEY || file_kind == Some(AssetKind::RuleGroup)
        })
    }

    pub fn has_rules(&self) -> bool {
        self.has_any(Rules::KEY) || self.has_code(AssetKind::RuleGroup)
    }

    /// Those that an entity plays by, with those of its groups.
    pub fn rules_of(&self, id: Id) -> impl Iterator<Item = &backlot_document::components::Rule> {
        let entity = self.scene.get(id).into_iter();
        entity.flat_map(|entity| self.assets.rules_of(entity))
    }

    /// Of a variable: the scene's, or else the game's.
    pub fn shared_declaration(&self, name: &str) -> Option<&Declaration> {
        let mut all = self
            .scene
            .properties
            .variables
            .iter()
            .chain(&self.assets.settings().variables);
        all.find(|declared| declared.declares(name))
    }

    /// The first in the Outliner's order with this name.
    pub fn find(&self, name: &str) -> Option<Id> {
        self.index.find(&self.scene, name)
    }

    /// The visible entities of a 3D scene with a component that makes them markers, in no order.
    pub(crate) fn markers<T: ComponentType>(&self) -> impl Iterator<Item = (Id, &T, &Affine3A)> {
        self.all::<T>()
            .filter_map(|(entity, component)| Some((entity.id, component, self.space.mark(entity.id)?)))
    }

    /// The entities of a 2D scene that may show in an area, or `None` if looking at all of them is as quick.
    pub(crate) fn drawn_within(&self, area: Bounds) -> Option<Vec<Id>> {
        self.sprites.within(&self.scene, area, || Tree::new(self))
    }

    /// The same for the lights that may shine into an area, and the colliders that may reach into it.
    pub(crate) fn lights_and_colliders_within(&self, area: Bounds) -> Option<Vec<Id>> {
        self.lights
            .within(&self.scene, area, || self.tree_of_lights_and_colliders())
    }

    fn tree_of_lights_and_colliders(&self) -> Tree {
        let mut boxes = Vec::new();
        let mut unbounded = Vec::new();
        for entity in self.scene.entities() {
            let matrix = || self.scene.matrix(Some(entity.id));
            let light = entity.get::<Light2d>();
            let lit = light.map(|light| Bounds::centred(matrix().translation, Vec2::splat(2.0 * light.range)));
            let solid = self.collider_rect(entity).map(|rect| rect.transformed(matrix()));
            match lit.into_iter().chain(solid).reduce(Bounds::union) {
                Some(_) if light.is_some() && self.nearest::<Parallax>(entity.id).is_some() => {
                    unbounded.push(entity.id)
                }
                Some(bounds) if bounds.size().is_finite() => boxes.push((bounds, entity.id)),
                _ => {}
            }
        }
        Tree::of(boxes, unbounded)
    }

    /// The camera that the game begins with: the first that is not hidden.
    pub fn camera(&self) -> Option<Id> {
        if self.scene.is_spatial() {
            return self.with::<Camera3d>().find(|id| self.space.mark(*id).is_some());
        }
        self.with::<Camera>().find(|id| !self.scene.is_hidden(*id))
    }

    // Tiles

    /// How many chunks wait for their automatic tiles.
    pub fn waiting_chunks(&self) -> usize {
        self.generated.values().flatten().map(GeneratedTiles::waiting).sum()
    }

    /// The tiles that a layer shows: those that its live rules make, or else its own.
    pub fn tiles<'a>(&'a self, entity: &'a Entity) -> &'a Tiles {
        match self.generated.get(&entity.id) {
            Some(Some(generated)) => &generated.tiles,
            _ => &entity.tiles,
        }
    }

    /// The tiles that a layer shows, and its own values if those are not the same.
    pub fn colliding_tiles<'a>(&'a self, entity: &'a Entity) -> impl Iterator<Item = &'a Tiles> {
        let shown = self.tiles(entity);
        let has_other_values = !std::ptr::eq(&entity.tiles, shown) && self.has_values(&entity.tiles);
        std::iter::once(shown).chain(has_other_values.then_some(&entity.tiles))
    }

    /// The entities with automatic tiles.
    pub fn ruled_layers(&self) -> impl Iterator<Item = Id> {
        self.generated.keys().copied()
    }

    pub fn has_values(&self, tiles: &Tiles) -> bool {
        let mut sets = tiles.sets().iter().filter_map(|path| self.assets.tile_set(path));
        sets.any(|set| set.holds_values())
    }

    /// Whether `layer` holds the values of an entity's automatic tiles.
    pub fn feeds(&self, layer: Id, entity: &Entity) -> bool {
        entity
            .get::<AutoTiles>()
            .is_some_and(|auto| auto.source.unwrap_or(entity.id) == layer)
    }

    /// The entities whose automatic tiles are made from a layer's values.
    pub fn fed_by(&self, layer: Id) -> impl Iterator<Item = &Arc<Entity>> {
        let ruled = self.ruled_layers().filter_map(|id| self.scene.get(id));
        ruled.filter(move |entity| self.feeds(layer, entity))
    }

    /// The cells that rules make tiles for from a layer's values, if they have a size.
    pub fn rule_limit(&self, layer: Id) -> Option<CellRect> {
        self.fed_by(layer)
            .filter_map(|entity| entity.get::<AutoTiles>()?.limit())
            .reduce(CellRect::union)
    }

    /// Whether tiles made by rules stand for a layer's values.
    pub(crate) fn is_ruled(&self, layer: Id) -> bool {
        let mut shown = self.fed_by(layer).map(|entity| self.tiles(entity));
        shown.any(|tiles| !tiles.is_empty() && !self.has_values(tiles))
    }

    /// Whether any tile that a layer of this scene can use is animated.
    pub fn has_animated_tiles(&self) -> bool {
        let paths = self
            .all::<TileLayer>()
            .flat_map(|(entity, _)| self.tiles(entity).sets());
        let mut sets = paths.filter_map(|path| self.assets.tile_set(path));
        sets.any(|set| set.tiles.values().any(|tile| tile.animation.len() > 1))
    }

    // Bounds in 2D

    /// What an entity's sprite, shapes, text, ground and painted cells cover in its own space.
    pub fn extent(&self, entity: &Entity) -> Option<Bounds> {
        let sprite = entity.get::<Sprite>().map(|sprite| sprite_rect(sprite, &self.assets));
        let shape = entity.get::<Shape>().and_then(|shape| Bounds::around(shape.outline()));
        let cells = entity.get::<TileLayer>().into_iter().flat_map(|layer| {
            self.colliding_tiles(entity)
                .filter_map(|tiles| Some(layer.lattice().bounds(tiles.bounds()?)))
        });

        let drawn = drawn_extent(entity, &self.assets);
        [sprite, shape, drawn, self.ground_rect(entity)]
            .into_iter()
            .flatten()
            .chain(cells)
            .reduce(Bounds::union)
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
            .all::<TileLayer>()
            .filter_map(|(entity, _)| self.bounds_of(entity.id));
        match layers.reduce(Bounds::union).or_else(|| self.bounds()) {
            Some(bounds) if bounds.size().is_finite() => Bounds {
                max: bounds.max.max(bounds.min + 16.0),
                ..bounds
            },
            _ => Bounds::spanning(Vec2::ZERO, Vec2::new(320.0, 180.0)),
        }
    }

    /// What the visible tile layers cover, tiles that stand out of their cells included.
    pub fn tile_bounds(&self) -> Option<Bounds> {
        let covered = |(entity, layer): (&Entity, &TileLayer)| {
            let lattice = layer.lattice();
            let cells = lattice.bounds(self.tiles(entity).bounds()?);
            let reach = tile_reach(self.tiles(entity), lattice.cell_size(), &self.assets);
            let local = Bounds {
                min: cells.min + reach.min,
                max: cells.max - lattice.cell_size() + reach.max,
            };
            Some(local.transformed(self.scene.matrix(Some(entity.id))))
        };
        let visible = self
            .all::<TileLayer>()
            .filter(|(entity, _)| !self.scene.is_hidden(entity.id));
        visible.filter_map(covered).reduce(Bounds::union)
    }
}
