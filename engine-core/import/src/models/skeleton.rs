//! Which nodes of a model are bones, and how those pull on its vertices.

use backlot_document::{Node, Vertex};
use glam::{Affine3A, Mat4, Vec3};

/// Four joints, and their shares.
pub(crate) type Pulls = ([u16; 4], [f32; 4]);

/// Of a vertex's joints, each with a weight above 0, those that pull most. One that none pulls goes with `otherwise`.
pub(crate) fn strongest(mut influences: Vec<(u16, f32)>, otherwise: u16) -> Pulls {
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    if influences.is_empty() {
        influences.push((otherwise, 1.0));
    }
    influences.resize(4, (0, 0.0));
    let total: f32 = influences.iter().map(|(_, share)| share).sum();
    (
        std::array::from_fn(|at| influences[at].0),
        std::array::from_fn(|at| influences[at].1 / total),
    )
}

/// Where a vertex goes, given a matrix for each joint.
pub(crate) fn pulled(vertex: &Vertex, (joints, shares): &Pulls, posed: &[Affine3A]) -> Vertex {
    let pulls = joints
        .iter()
        .zip(shares)
        .filter_map(|(joint, share)| Some(Mat4::from(*posed.get(usize::from(*joint))?) * *share));
    Vertex::mover(Affine3A::from_mat4(pulls.sum()))(vertex)
}

/// A file with only a motion need not say which nodes are bones. All are, but for those that carry lights and cameras.
pub(crate) fn find_bones_of_motion(nodes: &mut [Node]) {
    if nodes.iter().any(|node| node.part.is_some() || node.bone.is_some()) {
        return;
    }
    let mut carries = vec![false; nodes.len()];
    for (index, node) in nodes.iter_mut().enumerate().rev() {
        if !carries[index] && node.light.is_none() && node.camera.is_none() {
            node.bone = Some(Vec3::ZERO);
        } else if let Some(parent) = node.parent {
            carries[parent] = true;
        }
    }
}

/// Ends each bone amid the bones that are its children. One without any goes on as it came.
pub(crate) fn set_tips(nodes: &mut [Node]) {
    let mut ends = vec![Vec::new(); nodes.len()];
    for node in nodes.iter().filter(|node| node.bone.is_some()) {
        if let Some(parent) = node.parent {
            ends[parent].push(node.transform.position);
        }
    }
    for (node, ends) in nodes.iter_mut().zip(ends) {
        let Some(tip) = &mut node.bone else { continue };
        *tip = if ends.is_empty() {
            node.transform.turn().inverse() * node.transform.position / 2.0
        } else {
            ends.iter().sum::<Vec3>() / ends.len() as f32
        };
    }
}
