//! What a viewpoint cannot see although it lies in its frustum: the cells of a map that its own cell does not see, and
//! what is behind blocks.

use super::walls::Walls;
use super::{Frustum, Space, Viewpoint};
use backlot_document::{Aabb, Document, Leaf, Overlap, Partition};
use glam::{Affine3A, Mat4, Vec3};
use std::cell::Cell;

/// After so many boxes, the rest count as seen. In the open, where little is hidden, testing costs more than it saves.
const MOST_TESTS: u32 = 3000;

/// Where the viewpoint is in a map.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Standing<'a> {
    pub partition: &'a Partition,
    /// From the map to the scene.
    pub matrix: Affine3A,
    pub cell: u32,
    inverse: Affine3A,
}

impl<'a> Standing<'a> {
    /// The leaves that can be seen from its cell.
    pub fn leaves(self) -> impl Iterator<Item = &'a Leaf> {
        self.partition
            .leaves
            .iter()
            .filter(move |leaf| self.partition.sees(self.cell, leaf))
    }
}

pub struct OcclusionCuller<'a> {
    space: &'a Space,
    to_clip: Mat4,
    /// With the slot of the map's object.
    maps: Vec<(u32, Standing<'a>)>,
    walls: Walls,
    tests: Cell<u32>,
}

impl Space {
    pub fn sight<'a>(&'a self, view: &Viewpoint, assets: &Document) -> OcclusionCuller<'a> {
        let standing = |slot: &u32| {
            if view.is_flat() {
                return None;
            }
            let partition = self.partition(*slot)?;
            let matrix = self.object(*slot)?.matrix;
            let inverse = Some(matrix.inverse()).filter(Affine3A::is_finite)?;
            let cell = partition.leaf_at(inverse.transform_point3(view.position))?.cell?;
            Some((
                *slot,
                Standing {
                    partition,
                    matrix,
                    cell,
                    inverse,
                },
            ))
        };
        let maps = self.maps.iter().filter_map(standing).collect();
        let walls = Walls::new(self, view, assets);
        OcclusionCuller {
            space: self,
            to_clip: view.matrix(),
            maps,
            walls,
            tests: Cell::new(0),
        }
    }

    /// Whether a point is in a wall of a map, or over its roof.
    pub fn is_outside_a_map(&self, point: Vec3) -> bool {
        let is_outside = |slot: &u32| {
            let partition = self.partition(*slot)?;
            let object = self.object(*slot)?;
            let is_beside = (point - point.clamp(object.bounds.min, object.bounds.max))
                .with_y(0.0)
                .length()
                > 4.0;
            Some(
                !is_beside
                    && partition
                        .leaf_at(object.matrix.inverse().transform_point3(point))?
                        .cell
                        .is_none(),
            )
        };
        self.maps.iter().any(|slot| is_outside(slot) == Some(true))
    }

    fn partition(&self, slot: u32) -> Option<&Partition> {
        self.looks.all.get(self.brief(slot).look as usize)?.geometry.partition()
    }
}

impl<'a> OcclusionCuller<'a> {
    /// `None` outside all maps, and in a wall.
    pub fn standing(&self) -> Option<Standing<'a>> {
        self.maps.first().map(|(_, standing)| *standing)
    }

    /// The faces of blocks that are used to hide things.
    pub fn walls(&self) -> impl Iterator<Item = &[Vec3]> {
        self.walls.outlines()
    }

    /// `Outside` if a box is hidden, and `Inside` if its parts need no tests of their own.
    pub fn overlap(&self, bounds: &Aabb) -> Overlap {
        let hides = |(_, map): &(u32, Standing)| {
            map.partition
                .find(bounds.transformed(&map.inverse), |leaf| {
                    map.partition.sees(map.cell, leaf)
                })
                .is_none()
        };
        if self.tests.replace(self.tests.get() + 1) >= MOST_TESTS {
            return Overlap::Inside;
        }
        match self.walls.overlap(bounds) {
            _ if self.maps.iter().any(hides) => Overlap::Outside,
            Overlap::Inside if !self.maps.is_empty() => Overlap::Partly,
            overlap => overlap,
        }
    }

    /// For the slot of each map, and each surface of that, the indices of the faces that may be seen.
    pub fn faces(&self) -> impl Iterator<Item = (u32, Vec<Vec<u32>>)> {
        self.space
            .maps
            .iter()
            .filter_map(|slot| Some((*slot, self.faces_of(*slot)?)))
    }

    fn faces_of(&self, slot: u32) -> Option<Vec<Vec<u32>>> {
        let space = self.space;
        let standing = self.maps.iter().find(|(map, _)| *map == slot);
        let partition = space.partition(slot)?;
        let frustum = Frustum::of(&(self.to_clip * Mat4::from(space.object(slot)?.matrix)));
        let mut marked = vec![standing.is_none(); partition.faces.len()];
        // A curve may bulge out of the leaves that list it, so the frustum is held against each face and not each leaf.
        for face in standing
            .into_iter()
            .flat_map(|(_, standing)| standing.leaves())
            .flat_map(|leaf| partition.faces_of(leaf))
        {
            if let Some(is_marked) = marked.get_mut(*face as usize) {
                *is_marked = true;
            }
        }
        let surfaces = space.looks()[space.brief(slot).look as usize].geometry.surfaces();
        let mut all = vec![Vec::new(); surfaces.len()];
        for (face, _) in partition.faces.iter().zip(marked).filter(|(_, marked)| *marked) {
            if frustum.overlap(&face.bounds) != Overlap::Outside
                && let Ok(at) = surfaces.binary_search_by_key(&face.slot, |surface| surface.slot)
            {
                let whole = surfaces[at].level(0);
                let part = face.indices.start as usize..face.indices.end as usize;
                let room = whole.len() - all[at].len();
                all[at].extend_from_slice(
                    whole
                        .get(part)
                        .filter(|indices| indices.len() <= room)
                        .unwrap_or_default(),
                );
            }
        }
        Some(all)
    }
}
