//! How much room sprites and tile layers take.

use crate::tile_shapes::TilePlacement;
use backlot_document::components::Sprite;
use backlot_document::{AssetKind, Bounds, Component, Document, Entity, Image, PixelRect, TileSet, Tiles};
use glam::{UVec2, Vec2, vec2};

/// The side, in pixels, of what is drawn for a sprite whose picture is missing.
const PLACEHOLDER_SIZE: f32 = 32.0;

pub(crate) fn sprite_picture<'a>(sprite: &Sprite, assets: &'a Document) -> Option<(&'a Image, PixelRect)> {
    let image = assets.image(sprite.image.as_ref()?)?;
    Some((image, image.frame(sprite.frame)?))
}

/// What a sprite covers in its entity's own space.
pub fn sprite_rect(sprite: &Sprite, assets: &Document) -> Bounds {
    rect_with(sprite, sprite_picture(sprite, assets))
}

/// The same, given its picture.
pub(crate) fn rect_with(sprite: &Sprite, picture: Option<(&Image, PixelRect)>) -> Bounds {
    let size = picture.map_or(Vec2::splat(PLACEHOLDER_SIZE), |(_, rect)| rect.size.as_vec2());
    Bounds::spanning(-sprite.anchor * size, (1.0 - sprite.anchor) * size)
}

/// What the tiles of a layer may cover, counted from the top left of their cell's box.
pub fn tile_reach(tiles: &Tiles, cell: Vec2, assets: &Document) -> Bounds {
    let reach = |set: &TileSet| {
        let pictures = set
            .tiles
            .keys()
            .filter_map(|id| set.picture(*id, assets))
            .map(|(_, rect)| rect.size);
        let covered = |picture: UVec2| {
            let TilePlacement { size, foot, inset } = TilePlacement::of(set, picture.as_vec2(), cell);
            let room = size + 2.0 * inset;
            Bounds::spanning(foot, foot + vec2(room.x, -room.y))
        };
        pictures
            .chain(set.image.as_ref().map(|_| set.grid.size))
            .map(covered)
            .reduce(Bounds::union)
    };
    let sets = tiles.sets().iter().filter_map(|path| assets.tile_set(path));
    sets.filter_map(|set| reach(set))
        .fold(Bounds::spanning(Vec2::ZERO, cell), Bounds::union)
        .grown(tiles.stack_reach())
}

/// The component with which an entity names its shader, and gives that its parameters.
pub(crate) fn shader_of(entity: &Entity) -> Option<&Component> {
    let mut components = entity.components().iter();
    components.find(|component| component.code(AssetKind::Shader).is_some())
}
