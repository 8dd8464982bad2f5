//! Builds a frame from the world: walks the tree, and lists what is to be drawn.

use crate::extent::{rect_with, sprite_picture};
use crate::{Frame, Item, SpriteItem, TilesItem, View, World};
use backlot_document::components::{Animator, DepthSort, Parallax, Sprite, TileLayer, Tint};
use backlot_document::{Bounds, Color, Entity, Id};
use glam::{Affine2, BVec2, Vec2, Vec4};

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
pub(crate) enum Audience {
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

impl World {
    /// The scene as the editor shows it: without parallax, and with the colours of values.
    pub fn frame(&self, view: View, focus: Focus) -> Frame<'_> {
        self.frame_for(view, Audience::Editor(focus))
    }

    /// The visible tile layers alone, on a transparent background.
    pub fn tiles_frame(&self, view: View) -> Frame<'_> {
        let mut frame = self.frame_for(view, Audience::Still);
        frame.items.retain(|item| !matches!(item, Item::Sprite(_)));
        frame.background = Color::TRANSPARENT;
        frame
    }

    pub(crate) fn frame_for(&self, view: View, audience: Audience) -> Frame<'_> {
        let (scene, seen) = (self.scene(), view.bounds());
        let top = Inherited {
            matrix: Affine2::IDENTITY,
            tint: Vec4::ONE,
            parallax: Vec2::ONE,
            sorted: false,
        };
        let mut stack: Vec<_> = scene
            .children(None)
            .rev()
            .map(|entity| Next::Entity(entity, top))
            .collect();
        let mut items = Vec::new();
        while let Some(next) = stack.pop() {
            let (entity, mut state) = match next {
                Next::Entity(entity, state) => (entity, state),
                Next::EndOfSorting => {
                    items.push(Item::EndSorting);
                    continue;
                }
                Next::EndOfFigure(first) => {
                    let depth = |item: &Item| {
                        if let Item::Sprite(sprite) = item {
                            sprite.depth
                        } else {
                            0
                        }
                    };
                    items[first..]
                        .split_mut(|item| !matches!(item, Item::Sprite(_)))
                        .for_each(|run| run.sort_by_key(depth));
                    continue;
                }
            };
            if entity.hidden {
                continue;
            }
            state.matrix *= entity.transform().matrix();
            if let Some(tint) = entity.get::<Tint>() {
                state.tint *= tint.color.to_unit() * Vec4::ONE.with_w(tint.opacity.clamp(0.0, 1.0));
            }
            state.parallax *= entity.get::<Parallax>().map_or(Vec2::ONE, |parallax| parallax.factor);
            if !state.sorted && entity.has::<DepthSort>() {
                state.sorted = true;
                items.push(Item::BeginSorting);
                stack.push(Next::EndOfSorting);
            }
            stack.extend(entity.has::<Animator>().then_some(Next::EndOfFigure(items.len())));
            stack.extend(
                scene
                    .children(Some(entity.id))
                    .rev()
                    .map(|child| Next::Entity(child, state)),
            );

            let (mut matrix, mut tint) = (state.matrix, state.tint);
            if matches!(
                audience,
                Audience::Game { .. } | Audience::Editor(Focus { parallax: true, .. })
            ) {
                matrix.translation += (view.centre - scene.properties.parallax_origin) * (1.0 - state.parallax);
            }
            match audience {
                Audience::Game { whole_pixels: true } => matrix.translation = matrix.translation.round(),
                Audience::Editor(Focus {
                    layer: Some(layer),
                    dim_others: true,
                    ..
                }) if layer != entity.id && !self.feeds(layer, entity) => {
                    tint.w *= DIMMED;
                }
                _ => {}
            }
            if let Some(layer) = entity.get::<TileLayer>() {
                let item = TilesItem {
                    id: entity.id,
                    tiles: self.tiles(entity),
                    layer,
                    matrix,
                    tint,
                    values: false,
                };
                let values = match audience {
                    Audience::Editor(_) if !self.is_ruled(entity.id) => Some(1.0),
                    Audience::Editor(focus) if focus.layer == Some(entity.id) => Some(VALUES_OVER_TILES),
                    _ => None,
                };
                let values = values.filter(|_| self.has_values(&entity.tiles));
                let values = values.map(|alpha| TilesItem {
                    tiles: &entity.tiles,
                    tint: tint.with_w(tint.w * alpha),
                    values: true,
                    ..item
                });
                items.extend([item].into_iter().chain(values).map(Item::Tiles));
            }
            let Some(mut sprite) = entity
                .get::<Sprite>()
                .map(|sprite| self.sprite_item(sprite, matrix, tint))
            else {
                continue;
            };
            (sprite.facets, sprite.shader) = (self.facets(entity), crate::frame::shader_of(entity));
            sprite
                .facets
                .iter_mut()
                .flat_map(|facet| &mut facet.corners)
                .for_each(|at| *at += matrix.translation - state.matrix.translation);
            if sprite.repeat.any()
                || !sprite.facets.is_empty()
                || Bounds::UNIT.transformed(sprite.matrix).overlaps(seen)
            {
                items.push(Item::Sprite(sprite));
            }
        }
        Frame {
            items,
            ..Frame::new(self.assets(), scene.properties.background, view)
        }
    }

    /// A sprite as it would be drawn on an entity that `matrix` places.
    pub fn sprite_item(&self, sprite: &Sprite, matrix: Affine2, tint: Vec4) -> SpriteItem<'_> {
        let picture = sprite_picture(sprite, self.assets());
        let rect = rect_with(sprite, picture);
        let flips = BVec2::new(sprite.flip_x, sprite.flip_y);
        let (from, to) = (
            Vec2::select(flips, rect.max, rect.min),
            Vec2::select(flips, rect.min, rect.max),
        );
        SpriteItem {
            picture,
            matrix: matrix * Affine2::from_translation(from) * Affine2::from_scale(to - from),
            repeat: sprite.repeat.axes(),
            tint: tint * sprite.tint.to_unit(),
            facets: Vec::new(),
            shader: None,
            depth: sprite.depth,
        }
    }
}
