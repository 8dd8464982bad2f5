//! The shapes that collide: those of entities, and those of the tiles in a chunk.

use crate::{World, tile_shapes};
use backlot_document::components::{self, ColliderShape, Orientation};
use backlot_document::{Bounds, CHUNK, CellRect, Collision, Document, Id, Lattice, Tile, Tiles};
use glam::{Affine2, IVec2, Vec2, ivec2};
use rapier2d::parry::shape::TriMesh;
use rapier2d::prelude::{Pose, SharedShape};

/// Nothing further out collides: an `f32` no longer holds fractions of a pixel there.
const FURTHEST: f32 = 1e7;

/// A convex shape, and where it lies in the scene.
#[derive(Clone)]
pub(crate) struct Solid {
    pub shape: SharedShape,
    pub pose: Pose,
}

/// What touching a collider does.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Surface {
    pub collision: Collision,
    pub friction: f32,
    pub bounce: f32,
    /// The variable that a sensor tile holds true.
    pub variable: String,
    pub owner: Option<Id>,
}

impl Surface {
    pub(crate) fn of(tile: &Tile) -> Self {
        let (friction, bounce) = (tile.friction.clamp(0.0, 4.0), tile.bounce.clamp(0.0, 2.0));
        Self { collision: tile.collision, friction, bounce, variable: tile.variable.clone(), owner: None }
    }
}

impl Solid {
    fn new(shape: ColliderShape, rect: Bounds, matrix: Affine2) -> Option<Self> {
        let scale = Vec2::new(matrix.x_axis.length(), matrix.y_axis.length());
        let half = (rect.size() * scale / 2.0).clamp(Vec2::splat(0.01), Vec2::splat(FURTHEST));
        let centre = matrix.transform_point2(rect.centre());
        if !(matrix.is_finite() && centre.abs().cmplt(Vec2::splat(FURTHEST)).all()) {
            return None;
        }
        let shape = match shape {
            ColliderShape::Box => SharedShape::cuboid(half.x, half.y),
            ColliderShape::Capsule if half.y > half.x => SharedShape::capsule_y(half.y - half.x, half.x),
            ColliderShape::Capsule if half.x > half.y => SharedShape::capsule_x(half.x - half.y, half.y),
            ColliderShape::Circle | ColliderShape::Capsule => SharedShape::ball(half.min_element()),
        };
        Some(Self { shape, pose: Pose::new(centre, matrix.x_axis.to_angle()) })
    }

    /// A polygon as triangles, so that it may be concave. One that crosses itself collides as its hull, and a bare line as that.
    fn polygon(points: &[Vec2]) -> Vec<Self> {
        let usable = points.iter().all(|point| point.abs().cmplt(Vec2::splat(FURTHEST)).all());
        let Some(centre) = Bounds::around(points.iter().copied()).filter(|_| usable).map(Bounds::centre) else {
            return Vec::new();
        };
        let mut points: Vec<Vec2> = points.iter().map(|point| *point - centre).collect();
        points.dedup();
        let area: f32 = points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b)).sum();
        if area < 0.0 {
            points.reverse();
        }
        let shapes = match (area.abs() > 0.01).then(|| TriMesh::from_polygon(points.clone())) {
            Some(Some(mesh)) => mesh.triangles().map(SharedShape::new).collect(),
            Some(None) => Vec::from_iter(SharedShape::convex_hull(&points)),
            None => points.windows(2).map(|ends| SharedShape::segment(ends[0], ends[1])).collect(),
        };
        shapes.into_iter().map(|shape| Self { shape, pose: Pose::from_translation(centre) }).collect()
    }

    pub(crate) fn of(world: &World, id: Id) -> Option<Self> {
        let collider = world.scene().get(id)?.get::<components::Collider>()?;
        Self::new(collider.shape, Bounds::centred(collider.offset, collider.size), world.scene().matrix(Some(id)))
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let aabb = self.shape.compute_aabb(&self.pose);
        Bounds { min: aabb.mins, max: aabb.maxs }
    }
}

/// The solids of one chunk. Whole square cells with the same surface are merged.
pub(crate) fn of_chunk(
    tiles: &Tiles,
    origin: IVec2,
    (lattice, matrix): (&Lattice, Affine2),
    assets: &Document,
) -> Vec<(Solid, Surface)> {
    let sets: Vec<_> = tiles.sets().iter().map(|path| assets.tile_set(path)).collect();
    let area = CellRect { min: origin, max: origin + CHUNK - 1 };
    let in_grid = area.cells().map(|at| (at, tiles.get(at), Vec2::ZERO));
    let (mut solids, mut whole) = (Vec::new(), Vec::<(Surface, Vec<u32>)>::new());
    for (at, cell, offset) in in_grid.chain(tiles.stacked(area).map(|tile| (tile.at, tile.cell, tile.offset.as_vec2())))
    {
        let Some(set) = sets.get(cell.slot()).copied().flatten() else { continue };
        let tile = set.tile(cell.tile());
        if tile.collision == Collision::None {
            continue;
        }
        let surface = Surface::of(tile);
        // One-way tiles on top of each other are each a floor, so they are not merged.
        if tile.shapes.is_empty()
            && offset == Vec2::ZERO
            && lattice.orientation() == Orientation::Orthogonal
            && tile.collision != Collision::OneWay
        {
            let index = whole.iter().position(|(known, _)| *known == surface).unwrap_or(whole.len());
            whole.extend((index == whole.len()).then(|| (surface, vec![0; CHUNK as usize])));
            whole[index].1[(at.y - origin.y) as usize] |= 1 << (at.x - origin.x);
            continue;
        }
        for mut shape in tile_shapes(at, cell, lattice, set, assets) {
            shape.iter_mut().for_each(|point| *point = matrix.transform_point2(*point + offset));
            solids.extend(Solid::polygon(&shape).into_iter().map(|solid| (solid, surface.clone())));
        }
    }
    for (surface, rows) in whole {
        let blocks = merge(rows)
            .into_iter()
            .map(|block| lattice.bounds(CellRect { min: block.min + origin, max: block.max + origin }));
        solids
            .extend(blocks.filter_map(|block| Some((Solid::new(ColliderShape::Box, block, matrix)?, surface.clone()))));
    }
    solids
}

/// Covers the set bits, one word a row, with few rectangles.
fn merge(mut rows: Vec<u32>) -> Vec<CellRect> {
    let mut blocks = Vec::new();
    for top in 0..rows.len() {
        while rows[top] != 0 {
            let left = rows[top].trailing_zeros();
            let width = (rows[top] >> left).trailing_ones();
            let mask = (u32::MAX >> (32 - width)) << left;
            let height = rows[top..].iter_mut().take_while(|row| **row & mask == mask).map(|row| *row &= !mask).count();
            let min = ivec2(left as i32, top as i32);
            blocks.push(CellRect { min, max: min + ivec2(width as i32, height as i32) - 1 });
        }
    }
    blocks
}
