//! Builds the frame of a 2D scene: walks the tree, and lists what is to be drawn.

use super::contents::{Frame, Item, TilesItem, View};
use super::sprites::{facets, sprite_item};
use crate::extent::shader_of;
use crate::world::World;
use backlot_document::components::{Animator, DepthSort, Parallax, Sprite, TileLayer, Tint};
use backlot_document::{Bounds, Color, Entity, Id, Scene};
use glam::{Affine2, Vec2, Vec4};
use std::collections::{HashMap, HashSet};

/// How strongly values show over the tiles that are made from them.
const VALUES_OVER_TILES: f32 = 0.3;
const DIMMED: f32 = 0.3;

/// The tile layer that is being edited, and how the others show.
#[derive(Clone, Copy, Debug, Default)]
pub struct Focus {
    pub layer: Option<Id>,
    pub dim_others: bool,
    /// Layers scroll as they do in the game.
    pub parallax: bool,
}

/// Who a frame is for.
#[derive(Clone, Copy)]
pub(super) enum Audience {
    Editor(Focus),
    /// Only what the game would show, but where it was placed.
    Still,
    /// With parallax.
    Game {
        whole_pixels: bool,
    },
}

/// What an entity hands down to those under it.
#[derive(Clone, Copy)]
struct Inherited {
    matrix: Affine2,
    tint: Vec4,
    parallax: Vec2,
    sorted: bool,
}

enum Next<'a> {
    Entity(&'a Entity, Inherited),
    EndOfSorting,
    /// With the first of its items.
    EndOfFigure(usize),
}

/// The part of the tree that leads to some entities: for each parent, those of its children, back to front.
fn prune(scene: &Scene, wanted: Vec<Id>) -> HashMap<Option<Id>, Vec<&Entity>> {
    let mut seen = HashSet::new();
    let mut children: HashMap<_, Vec<&Entity>> = HashMap::new();
    for id in wanted {
        for entity in scene.lineage(id).take_while(|entity| seen.insert(entity.id)) {
            children.entry(entity.parent).or_default().push(entity);
        }
    }
    for siblings in children.values_mut() {
        siblings.sort_by_key(|entity| (&entity.order, entity.id));
    }
    children
}

struct Walk<'a> {
    world: &'a World,
    view: View,
    audience: Audience,
    /// Without one, the whole tree is walked.
    pruned: Option<HashMap<Option<Id>, Vec<&'a Entity>>>,
    stack: Vec<Next<'a>>,
    items: Vec<Item<'a>>,
    visited: usize,
}

impl<'a> Walk<'a> {
    fn push_children(&mut self, parent: Option<Id>, state: Inherited) {
        match &self.pruned {
            Some(children) => {
                let children = children.get(&parent).into_iter().flatten();
                self.stack
                    .extend(children.rev().map(|child| Next::Entity(child, state)));
            }
            None => {
                let children = self.world.scene().children(parent);
                self.stack
                    .extend(children.rev().map(|child| Next::Entity(child, state)));
            }
        }
    }

    fn run(&mut self) {
        let top = Inherited {
            matrix: Affine2::IDENTITY,
            tint: Vec4::ONE,
            parallax: Vec2::ONE,
            sorted: false,
        };
        self.push_children(None, top);
        while let Some(next) = self.stack.pop() {
            match next {
                Next::Entity(entity, _) if entity.hidden => {}
                Next::Entity(entity, state) => self.visit(entity, state),
                Next::EndOfSorting => self.items.push(Item::EndSorting),
                Next::EndOfFigure(first) => {
                    for run in self.items[first..].split_mut(|item| !matches!(item, Item::Sprite(_))) {
                        run.sort_by_key(|item| {
                            if let Item::Sprite(sprite) = item {
                                sprite.depth
                            } else {
                                0
                            }
                        });
                    }
                }
            }
        }
    }

    fn visit(&mut self, entity: &'a Entity, mut state: Inherited) {
        self.visited += 1;
        state.matrix *= entity.transform().matrix();
        if let Some(tint) = entity.get::<Tint>() {
            state.tint *= tint.color.to_unit() * Vec4::ONE.with_w(tint.opacity.clamp(0.0, 1.0));
        }
        if let Some(parallax) = entity.get::<Parallax>() {
            state.parallax *= parallax.factor;
        }
        if !state.sorted && entity.has::<DepthSort>() {
            state.sorted = true;
            self.items.push(Item::BeginSorting);
            self.stack.push(Next::EndOfSorting);
        }
        if entity.has::<Animator>() {
            self.stack.push(Next::EndOfFigure(self.items.len()));
        }
        self.push_children(Some(entity.id), state);

        let (matrix, tint) = self.as_shown(entity, state);
        if let Some(layer) = entity.get::<TileLayer>() {
            self.add_layer(entity, layer, matrix, tint);
        }
        if let Some(sprite) = entity.get::<Sprite>() {
            let mut item = sprite_item(self.world, sprite, matrix, tint);
            item.facets = facets(self.world, entity);
            for corner in item.facets.iter_mut().flat_map(|facet| &mut facet.corners) {
                *corner += matrix.translation - state.matrix.translation;
            }
            let is_unbounded = item.repeat.any() || !item.facets.is_empty();
            if is_unbounded || Bounds::UNIT.transformed(item.matrix).overlaps(self.view.bounds()) {
                item.shader = shader_of(entity);
                self.items.push(Item::Sprite(item));
            }
        }
    }

    /// An entity's matrix and tint as the audience sees them.
    fn as_shown(&self, entity: &Entity, state: Inherited) -> (Affine2, Vec4) {
        let Inherited {
            mut matrix, mut tint, ..
        } = state;
        if matches!(
            self.audience,
            Audience::Game { .. } | Audience::Editor(Focus { parallax: true, .. })
        ) {
            let origin = self.world.scene().properties.parallax_origin;
            matrix.translation += (self.view.centre - origin) * (1.0 - state.parallax);
        }
        match self.audience {
            Audience::Game { whole_pixels: true } => matrix.translation = matrix.translation.round(),
            Audience::Editor(Focus {
                layer: Some(layer),
                dim_others: true,
                ..
            }) if layer != entity.id && !self.world.feeds(layer, entity) => {
                tint.w *= DIMMED;
            }
            _ => {}
        }
        (matrix, tint)
    }

    fn add_layer(&mut self, entity: &'a Entity, layer: &'a TileLayer, matrix: Affine2, tint: Vec4) {
        let item = TilesItem {
            id: entity.id,
            tiles: self.world.tiles(entity),
            layer,
            matrix,
            tint,
            values: false,
        };
        self.items.push(Item::Tiles(item.clone()));
        let opacity_of_values = match self.audience {
            Audience::Editor(_) if !self.world.is_ruled(entity.id) => 1.0,
            Audience::Editor(focus) if focus.layer == Some(entity.id) => VALUES_OVER_TILES,
            _ => return,
        };
        if self.world.has_values(&entity.tiles) {
            let tint = tint.with_w(tint.w * opacity_of_values);
            self.items.push(Item::Tiles(TilesItem {
                tiles: &entity.tiles,
                tint,
                values: true,
                ..item
            }));
        }
    }
}

pub(super) fn frame_for(world: &World, view: View, audience: Audience) -> Frame<'_> {
    let mut walk = Walk {
        world,
        view,
        audience,
        pruned: world.drawn_within(view.bounds()).map(|ids| prune(world.scene(), ids)),
        stack: Vec::new(),
        items: Vec::new(),
        visited: 0,
    };
    walk.run();
    Frame {
        items: walk.items,
        entities_visited: walk.visited,
        ..Frame::new(world.assets(), world.scene().properties.background, view)
    }
}

/// The scene as the editor shows it: without parallax, and with the colours of values.
pub fn editor_frame(world: &World, view: View, focus: Focus) -> Frame<'_> {
    frame_for(world, view, Audience::Editor(focus))
}

/// The visible tile layers alone, on a transparent background.
pub fn tiles_frame(world: &World, view: View) -> Frame<'_> {
    let mut frame = frame_for(world, view, Audience::Still);
    frame
        .items
        .retain(|item| matches!(item, Item::Tiles(_) | Item::BeginSorting | Item::EndSorting));
    frame.background = Color::TRANSPARENT;
    frame
}
