//! Sprites that bend with bones. Their meshes are cells of a grid, so the renderer draws them as the quads that it has.

use crate::World;
use backlot_document::components::{Deform, Sprite};
use backlot_document::{Entity, PixelRect};
use glam::{Affine2, UVec2, Vec2, Vec4, uvec2};

/// One cell of a mesh.
#[derive(Clone, Debug)]
pub struct Patch {
    /// In the scene: the top left, top right, bottom left and bottom right of its piece of the picture.
    pub corners: [Vec2; 4],
    /// Their numbers among the corners of the grid.
    pub indices: [usize; 4],
    pub piece: PixelRect,
}

impl World {
    /// The cells of a sprite's mesh as the bones have them now. A corner that no bone pulls stays with the entity.
    pub fn patches(&self, entity: &Entity) -> Vec<Patch> {
        let Some((mesh, sprite)) = entity.get::<Deform>().zip(entity.get::<Sprite>()) else { return Vec::new() };
        let (item, own) =
            (self.sprite_item(sprite, Affine2::IDENTITY, Vec4::ONE), self.scene().matrix(Some(entity.id)));
        let (Some((_, rect)), cell, columns) = (item.picture, mesh.cell.max(1), mesh.columns.clamp(1, 4096)) else {
            return Vec::new();
        };
        let bone = |(id, bind): (&Option<_>, &[f32; 6])| {
            Some(self.scene().matrix(Some(self.scene().get((*id)?)?.id)) * Affine2::from_cols_array(bind))
        };
        let bones = Vec::from_iter(mesh.bones.iter().zip(mesh.binds.as_chunks().0).map(bone));
        let (pixel, count) = (|at: UVec2| at.saturating_mul(UVec2::splat(cell)).min(rect.size), mesh.binds.len() / 6);
        let corner = |at: UVec2, index: usize| {
            let point = item.matrix.transform_point2(pixel(at).as_vec2() / rect.size.as_vec2());
            let weights = mesh.weights.iter().skip(index * count).map(|weight| f32::from(*weight));
            let pulls = bones
                .iter()
                .zip(weights)
                .filter_map(|(bone, weight)| Some((*bone)?.transform_point2(point).extend(1.0) * weight));
            let sum: glam::Vec3 = pulls.sum();
            if sum.z > 0.0 { sum.truncate() / sum.z } else { own.transform_point2(point) }
        };
        let patch = |number: &u32| {
            let at = uvec2(number % columns, number / columns).min(UVec2::splat(4096));
            let grid = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|by| at + by);
            let indices = grid.map(|at| (at.y * (columns + 1) + at.x) as usize);
            let piece = PixelRect { position: rect.position + pixel(at), size: pixel(at + 1) - pixel(at) };
            (piece.size.min_element() > 0).then(|| Patch {
                corners: std::array::from_fn(|side| corner(grid[side], indices[side])),
                indices,
                piece,
            })
        };
        mesh.cells.iter().filter_map(patch).collect()
    }
}
