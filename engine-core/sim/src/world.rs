//! The world: a scene as it is shown. It follows the document while editing, and a game changes its own copy.

use crate::extent::{extent, sprite_picture, sprite_rect, tile_reach};
use crate::{Frame, Item, SpriteItem, TilesItem, View};
use backlot_document::components::{Camera, Parallax, Sprite, TileLayer, Tint, Transform};
use backlot_document::{Asset, AssetPath, Bounds, Change, Color, Document, Entity, Id, Scene};
use glam::{Affine2, BVec2, UVec2, Vec2, Vec4};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct World {
    assets: Document,
    path: AssetPath,
    scene: Scene,
}

/// What an entity hands down to those under it.
#[derive(Clone, Copy)]
struct Inherited {
    matrix: Affine2,
    tint: Vec4,
    parallax: Vec2,
}

impl World {
    /// `None` if the document has no such scene.
    pub fn new(document: &Document, path: &AssetPath) -> Option<Self> {
        Some(Self { assets: document.without_scenes(), path: path.clone(), scene: Scene::clone(document.scene(path)?) })
    }

    pub fn path(&self) -> &AssetPath {
        &self.path
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The project's settings, images and tile sets.
    pub fn assets(&self) -> &Document {
        &self.assets
    }

    /// Catches up with the document, at the cost of what changed.
    pub fn follow(&mut self, document: &Document, changes: &[Change]) {
        let Some(source) = document.scene(&self.path) else { return };
        let mut assets_changed = false;
        for change in changes {
            match change {
                Change::Entity(path, id) if *path == self.path => drop(self.scene.swap(*id, source.get(*id).cloned())),
                Change::SceneProperties(path) if *path == self.path => {
                    self.scene.properties = source.properties.clone()
                }
                Change::Asset(path) if *path == self.path => self.scene = Scene::clone(source),
                Change::Asset(path) => assets_changed |= !matches!(document.asset(path), Some(Asset::Scene(_))),
                Change::Settings => assets_changed = true,
                Change::Entity(..) | Change::SceneProperties(_) => {}
            }
        }
        if assets_changed {
            self.assets = document.without_scenes();
        }
    }

    pub(crate) fn change(&mut self, id: Id, change: impl FnOnce(&mut Entity)) {
        if let Some(mut entity) = self.scene.get(id).cloned() {
            change(Arc::make_mut(&mut entity));
            self.scene.swap(id, Some(entity));
        }
    }

    /// Removes an entity and all under it, and returns their ids.
    pub(crate) fn destroy(&mut self, id: Id) -> Vec<Id> {
        let ids: Vec<Id> = self.scene.branch(id).map(|entity| entity.id).collect();
        for id in &ids {
            self.scene.swap(*id, None);
        }
        ids
    }

    pub(crate) fn position(&self, id: Id) -> Vec2 {
        self.scene.matrix(Some(id)).translation
    }

    pub(crate) fn set_position(&mut self, id: Id, position: Vec2) {
        let parent = self.scene.matrix(self.scene.get(id).and_then(|entity| entity.parent));
        let position = parent.inverse().transform_point2(position);
        if position.is_finite() {
            self.change(id, |entity| entity.set(Transform { position, ..entity.transform() }));
        }
    }

    /// The camera that the game looks through: the first that is not hidden.
    pub fn camera(&self) -> Option<Id> {
        let visible = |entity: &&Arc<Entity>| entity.has::<Camera>() && !self.scene.is_hidden(entity.id);
        self.scene.descendants(None).find(visible).map(|entity| entity.id)
    }

    /// What an entity's sprite and tiles cover in the scene.
    pub fn bounds_of(&self, id: Id) -> Option<Bounds> {
        Some(extent(self.scene.get(id)?, &self.assets)?.transformed(self.scene.matrix(Some(id))))
    }

    /// What all that is visible covers.
    pub fn bounds(&self) -> Option<Bounds> {
        let visible = self.scene.entities().filter(|entity| !self.scene.is_hidden(entity.id));
        visible.filter_map(|entity| self.bounds_of(entity.id)).reduce(Bounds::union)
    }

    /// What the visible tile layers cover, tiles that stand out of their cells included.
    pub fn tile_bounds(&self) -> Option<Bounds> {
        let covered = |entity: &Arc<Entity>| {
            let lattice = entity.get::<TileLayer>().filter(|_| !self.scene.is_hidden(entity.id))?.lattice();
            let (cells, size) = (lattice.bounds(entity.tiles.bounds()?), lattice.cell_size());
            let reach = tile_reach(&entity.tiles, size, &self.assets);
            let own = Bounds { min: cells.min + reach.min, max: cells.max - size + reach.max };
            Some(own.transformed(self.scene.matrix(Some(entity.id))))
        };
        self.scene.entities().filter_map(covered).reduce(Bounds::union)
    }

    /// The scene as the editor shows it: every layer where it was placed, without parallax.
    pub fn frame(&self, view: View) -> Frame<'_> {
        self.frame_with(view, false, &Entity::transform)
    }

    /// The visible tile layers alone, on a transparent background.
    pub fn tiles_frame(&self, view: View) -> Frame<'_> {
        let mut frame = self.frame(view);
        frame.items.retain(|item| matches!(item, Item::Tiles(_)));
        frame.background = Color::TRANSPARENT;
        frame
    }

    /// The view that frames the whole scene, for one without a camera.
    pub(crate) fn overview(&self, size: UVec2) -> View {
        View::framing(self.bounds().unwrap_or(Bounds::centred(Vec2::ZERO, size.as_vec2())), size)
    }

    pub(crate) fn frame_with(&self, view: View, parallax: bool, transform: &dyn Fn(&Entity) -> Transform) -> Frame<'_> {
        let top = Inherited { matrix: Affine2::IDENTITY, tint: Vec4::ONE, parallax: Vec2::ONE };
        let travel = if parallax { view.centre - self.scene.properties.parallax_origin } else { Vec2::ZERO };
        let mut stack: Vec<_> = self.scene.children(None).rev().map(|entity| (entity, top)).collect();
        let mut items = Vec::new();
        while let Some((entity, mut state)) = stack.pop() {
            if entity.hidden {
                continue;
            }
            state.matrix *= transform(entity).matrix();
            if let Some(tint) = entity.get::<Tint>() {
                state.tint *= tint.color.to_unit() * Vec4::ONE.with_w(tint.opacity.clamp(0.0, 1.0));
            }
            state.parallax *= entity.get::<Parallax>().map_or(Vec2::ONE, |parallax| parallax.factor);
            stack.extend(self.scene.children(Some(entity.id)).rev().map(|child| (child, state)));

            let (mut matrix, tint) = (state.matrix, state.tint);
            matrix.translation += travel * (1.0 - state.parallax);
            if let Some(layer) = entity.get::<TileLayer>() {
                items.push(Item::Tiles(TilesItem { id: entity.id, tiles: &entity.tiles, layer, matrix, tint }));
            }
            let sprite = entity.get::<Sprite>().map(|sprite| self.sprite_item(sprite, matrix, tint));
            let seen =
                |item: &SpriteItem| item.repeat.any() || Bounds::UNIT.transformed(item.matrix).overlaps(view.bounds());
            items.extend(sprite.filter(seen).map(Item::Sprite));
        }
        Frame { assets: &self.assets, background: self.scene.properties.background, view, items, texts: Vec::new() }
    }

    /// A sprite as it would be drawn on an entity that `matrix` places.
    pub fn sprite_item(&self, sprite: &Sprite, matrix: Affine2, tint: Vec4) -> SpriteItem<'_> {
        let rect = sprite_rect(sprite, &self.assets);
        let flips = BVec2::new(sprite.flip_x, sprite.flip_y);
        let (from, to) = (Vec2::select(flips, rect.max, rect.min), Vec2::select(flips, rect.min, rect.max));
        SpriteItem {
            picture: sprite_picture(sprite, &self.assets),
            matrix: matrix * Affine2::from_translation(from) * Affine2::from_scale(to - from),
            repeat: sprite.repeat.axes(),
            tint: tint * sprite.tint.to_unit(),
        }
    }
}
