//! Sprites that bend with bones.

use crate::World;
use backlot_document::Entity;
use backlot_document::components::{Deform, Sprite};
use glam::{Affine2, UVec2, Vec2, Vec4, uvec2};

/// One triangle of a sprite's mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Facet {
    /// In the scene.
    pub corners: [Vec2; 3],
    /// Their numbers among the corners of the mesh.
    pub indices: [usize; 3],
    /// Where they are on the image.
    pub pixels: [UVec2; 3],
}

impl World {
    /// The triangles of a sprite's mesh as the bones have them now. A corner that no bone pulls stays with the entity.
    pub fn facets(&self, entity: &Entity) -> Vec<Facet> {
        let Some((mesh, sprite)) = entity.get::<Deform>().zip(entity.get::<Sprite>()) else {
            return Vec::new();
        };
        let (item, matrix_of) = (
            self.sprite_item(sprite, Affine2::IDENTITY, Vec4::ONE),
            self.scene().matrix(Some(entity.id)),
        );
        let Some((_, rect)) = item.picture else {
            return Vec::new();
        };
        let bone = |(id, bind): (&Option<_>, &[f32; 6])| {
            Some(self.scene().matrix(Some(self.scene().get((*id)?)?.id)) * Affine2::from_cols_array(bind))
        };
        let (bones, count) = (
            Vec::from_iter(mesh.bones.iter().zip(mesh.binds.as_chunks().0).map(bone)),
            mesh.binds.len() / 6,
        );
        let corner = |(index, [x, y]): (usize, &[u16; 2])| {
            let pixel = uvec2((*x).into(), (*y).into()).min(rect.size);
            let point = item.matrix.transform_point2(pixel.as_vec2() / rect.size.as_vec2());
            let weights = mesh.weights.iter().skip(index * count).map(|weight| f32::from(*weight));
            let pulls = bones
                .iter()
                .zip(weights)
                .filter_map(|(bone, weight)| Some((*bone)?.transform_point2(point).extend(1.0) * weight));
            let sum: glam::Vec3 = pulls.sum();
            (
                if sum.z > 0.0 {
                    sum.truncate() / sum.z
                } else {
                    matrix_of.transform_point2(point)
                },
                rect.position + pixel,
            )
        };
        let corners = Vec::from_iter(mesh.points.iter().enumerate().map(corner));
        let whole = mesh
            .triangles
            .iter()
            .map(|triangle| triangle.map(usize::from))
            .filter(|triangle| triangle.iter().all(|at| *at < corners.len()));
        whole
            .map(|indices| Facet {
                indices,
                corners: indices.map(|at| corners[at].0),
                pixels: indices.map(|at| corners[at].1),
            })
            .collect()
    }
}
