//! A map cut by planes into leaves, which lie in cells; and for each cell, those that can be seen from it.
//!
//! It may come from a damaged pack, so no index is trusted and no walk is endless.

use super::aabb::Aabb;
use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Leaf {
    /// `None` in a wall, or outside the map.
    pub cell: Option<u32>,
    pub bounds: Aabb,
    /// A part of [`Partition::listed`].
    pub faces: Range<u32>,
}

/// Triangles that are drawn or culled together.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Face {
    /// That of its surface.
    pub slot: u32,
    /// A part of that surface's indices.
    pub indices: Range<u32>,
    pub bounds: Aabb,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Partition {
    /// Each plane, with what is before it and what is behind: another fork, or below 0 the leaf with the opposite bits.
    pub forks: Vec<(Vec4, [i32; 2])>,
    pub leaves: Vec<Leaf>,
    /// Indices of faces.
    pub listed: Vec<u32>,
    pub faces: Vec<Face>,
    pub cells: u32,
    /// For each cell a row of bits, one for each cell that it sees. Without any, all see all.
    pub seen: Vec<u8>,
}

impl Partition {
    /// The first leaf that a box reaches into and that is `wanted`.
    pub fn find(&self, bounds: Aabb, wanted: impl Fn(&Leaf) -> bool) -> Option<&Leaf> {
        let centre = bounds.centre().extend(1.0);
        let half = bounds.size() / 2.0;
        let mut stack = vec![0i32];
        for _ in 0..=2 * self.forks.len() {
            match stack.pop()? {
                fork @ 0.. => {
                    let (plane, [front, back]) = self.forks.get(fork as usize)?;
                    let height = plane.dot(centre);
                    let reach = plane.truncate().abs().dot(half);
                    if height < reach {
                        stack.push(*back);
                    }
                    if height >= -reach {
                        stack.push(*front);
                    }
                }
                leaf => match self.leaves.get(!leaf as usize) {
                    Some(leaf) if wanted(leaf) => return Some(leaf),
                    _ => {}
                },
            }
        }
        None
    }

    pub fn leaf_at(&self, point: Vec3) -> Option<&Leaf> {
        self.find(Aabb::spanning(point, point), |_| true)
    }

    /// Whether anything of a leaf can be seen from a cell.
    pub fn sees(&self, from: u32, leaf: &Leaf) -> bool {
        let row = self.seen.len() / self.cells.max(1) as usize;
        let bits = |to: u32| {
            self.seen
                .get((from as usize).checked_mul(row)?.checked_add(to as usize / 8)?)
        };
        leaf.cell
            .is_some_and(|to| to == from || bits(to).is_none_or(|bits| bits >> (to % 8) & 1 == 1))
    }

    pub fn faces_of(&self, leaf: &Leaf) -> &[u32] {
        self.listed
            .get(leaf.faces.start as usize..leaf.faces.end as usize)
            .unwrap_or_default()
    }
}
