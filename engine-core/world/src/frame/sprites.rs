//! A sprite as it is drawn: as a quad, or as triangles that bend with bones.

use super::contents::{Facet, SpriteItem};
use crate::extent::{rect_with, sprite_picture};
use crate::world::World;
use backlot_document::components::{BlendMode, Deform, Sprite};
use backlot_document::{Entity, Id};
use glam::{Affine2, BVec2, UVec2, Vec2, Vec3, Vec4, uvec2};

/// A sprite as it would be drawn on an entity that `matrix` places.
pub fn sprite_item<'a>(world: &'a World, sprite: &Sprite, matrix: Affine2, tint: Vec4) -> SpriteItem<'a> {
    let picture = sprite_picture(sprite, world.assets());
    let rect = rect_with(sprite, picture);
    let flips = BVec2::new(sprite.flip_x, sprite.flip_y);
    let from = Vec2::select(flips, rect.max, rect.min);
    let to = Vec2::select(flips, rect.min, rect.max);
    SpriteItem {
        picture,
        matrix: matrix * Affine2::from_translation(from) * Affine2::from_scale(to - from),
        repeat: sprite.repeat.axes(),
        tint: tint * sprite.tint.to_unit(),
        is_silhouette: false,
        facets: Vec::new(),
        shader: None,
        blend: BlendMode::Normal,
        unlit: false,
        depth: sprite.depth,
    }
}

/// The triangles of a sprite's mesh as the bones have them now. A corner that no bone pulls stays with the entity.
pub fn facets(world: &World, entity: &Entity) -> Vec<Facet> {
    let Some((mesh, sprite)) = entity.get::<Deform>().zip(entity.get::<Sprite>()) else {
        return Vec::new();
    };
    let item = sprite_item(world, sprite, Affine2::IDENTITY, Vec4::ONE);
    let Some((_, rect)) = item.picture else {
        return Vec::new();
    };
    let scene = world.scene();
    let matrix = scene.matrix(Some(entity.id));
    let bone_matrix = |(bone, bind): (&Option<Id>, &[f32; 6])| {
        let bone = scene.get((*bone)?)?;
        Some(scene.matrix(Some(bone.id)) * Affine2::from_cols_array(bind))
    };
    let bones: Vec<_> = mesh
        .bones
        .iter()
        .zip(mesh.binds.as_chunks().0)
        .map(bone_matrix)
        .collect();
    let weights_per_corner = mesh.binds.len() / 6;

    let mut corners: Vec<Vec2> = Vec::new();
    let mut pixels: Vec<UVec2> = Vec::new();
    for (index, [x, y]) in mesh.points.iter().enumerate() {
        let pixel = uvec2((*x).into(), (*y).into()).min(rect.size);
        let point = item.matrix.transform_point2(pixel.as_vec2() / rect.size.as_vec2());
        let weights = mesh.weights.iter().skip(index * weights_per_corner);
        let pull = |(bone, weight): (&Option<Affine2>, &u8)| {
            Some((*bone)?.transform_point2(point).extend(1.0) * f32::from(*weight))
        };
        let sum: Vec3 = bones.iter().zip(weights).filter_map(pull).sum();
        corners.push(if sum.z > 0.0 {
            sum.truncate() / sum.z
        } else {
            matrix.transform_point2(point)
        });
        pixels.push(rect.position + pixel);
    }

    let triangles = mesh.triangles.iter().map(|triangle| triangle.map(usize::from));
    triangles
        .filter(|indices| indices.iter().all(|index| *index < corners.len()))
        .map(|indices| Facet {
            indices,
            corners: indices.map(|index| corners[index]),
            pixels: indices.map(|index| pixels[index]),
        })
        .collect()
}
