//! How a mesh follows a skeleton and its morph targets.

use glam::{Affine3A, Vec3};
use serde::{Deserialize, Serialize};

/// Its lists have an item for each vertex of its geometry, which itself holds the stored pose.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Deformation {
    /// The positions and normals before any skin or morph.
    pub plain: Vec<[Vec3; 2]>,
    /// The four joints that pull most, and their shares. Empty without a skin.
    pub pulls: Vec<([u16; 4], [f32; 4])>,
    /// Each joint's node, and the matrix from the mesh to that node as they were bound.
    pub joints: Vec<(String, Affine3A)>,
    /// For each morph target, how it shifts the positions and normals.
    pub targets: Vec<Vec<[Vec3; 2]>>,
}

impl Deformation {
    /// Where a vertex goes, given a matrix for each joint and a weight for each target.
    pub fn position(&self, vertex: usize, joints: &[Affine3A], weights: &[f32]) -> Vec3 {
        let shifts = self
            .targets
            .iter()
            .zip(weights)
            .filter_map(|(target, weight)| Some(target.get(vertex)?[0] * weight));
        let morphed = self.plain.get(vertex).map_or(Vec3::ZERO, |[position, _]| *position) + shifts.sum::<Vec3>();
        if joints.is_empty() {
            return morphed;
        }
        let Some((indices, shares)) = self.pulls.get(vertex) else {
            return morphed;
        };
        let mut position = Vec3::ZERO;
        for (index, share) in indices.iter().zip(shares) {
            if let Some(joint) = joints.get(usize::from(*index)) {
                position += joint.transform_point3(morphed) * share;
            }
        }
        position
    }
}
