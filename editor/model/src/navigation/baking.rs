//! Bakes a navmesh: meshes the level tile by tile, and then finds its jumps.

use super::grid::Grid;
use super::ground::Ground;
use super::source::{BakeError, Source};
use super::tiles;
use backlot_document::{Aabb, polygon};
use backlot_sim::{Navmesh, Polygon};
use backlot_world::World;
use glam::Vec3;

/// An island of fewer cells than this is no place to stand.
const SMALLEST_ISLAND: f32 = 16.0;

/// For each polygon, whether it and all that it leads to cover `least` square metres.
fn off_small_islands(polygons: &[Polygon], least: f32) -> Vec<bool> {
    let mut is_large = vec![false; polygons.len()];
    let mut is_seen = vec![false; polygons.len()];
    for first in 0..polygons.len() {
        if std::mem::replace(&mut is_seen[first], true) {
            continue;
        }
        let mut island = vec![first];
        let mut area = 0.0;
        let mut next = 0;
        while let Some(&index) = island.get(next) {
            let corners = &polygons[index].corners;
            area += polygon::area(corners.iter().map(|(point, _)| *point)).y.abs();
            for beyond in corners.iter().filter_map(|(_, beyond)| *beyond) {
                if !std::mem::replace(&mut is_seen[beyond as usize], true) {
                    island.push(beyond as usize);
                }
            }
            next += 1;
        }
        for index in island {
            is_large[index] = area >= least;
        }
    }
    is_large
}

/// Those that are wanted, numbered anew.
fn kept(polygons: Vec<Polygon>, is_wanted: &[bool]) -> Vec<Polygon> {
    let mut next = 0..;
    let numbers: Vec<_> = is_wanted
        .iter()
        .map(|is_wanted| if *is_wanted { next.next() } else { None })
        .collect();
    let mut kept = Vec::new();
    for (mut polygon, _) in polygons.into_iter().zip(is_wanted).filter(|(_, is_wanted)| **is_wanted) {
        for (_, beyond) in &mut polygon.corners {
            *beyond = beyond.and_then(|index| numbers[index as usize]);
        }
        kept.push(polygon);
    }
    kept
}

impl Source {
    pub(crate) fn bake(&self, world: &World) -> Result<Navmesh, BakeError> {
        let bounds = self
            .floor
            .or_else(|| Aabb::around(self.triangles.iter().flatten().copied()));
        let grid = Grid::new(bounds.ok_or(BakeError::NoGround)?, &self.settings);
        let (polygons, samples) = tiles::bake(self, &grid)?;
        let mut is_wanted = off_small_islands(&polygons, SMALLEST_ISLAND * grid.cell * grid.cell);
        let ground = self
            .floor
            .is_none()
            .then(|| Ground::new(&self.triangles, &self.settings));
        if let Some(ground) = &ground {
            for (is_wanted, sample) in is_wanted.iter_mut().zip(samples) {
                let over = ground.under(sample) + Vec3::Y * 0.1;
                *is_wanted = *is_wanted && !world.space().is_outside_a_map(over) && !ground.holds(over);
            }
        }
        let mesh = Navmesh::new(kept(polygons, &is_wanted)).filter(|mesh| !mesh.polygons().is_empty());
        let mut mesh = mesh.ok_or(BakeError::NoGround)?;
        if let Some(ground) = &ground {
            ground.add_jumps(&mut mesh);
        }
        Ok(mesh)
    }
}
