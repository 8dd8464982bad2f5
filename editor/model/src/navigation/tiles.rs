//! Cuts a level into square tiles, meshes each on its own, and joins their polygons. So a level of any size is baked
//! equally finely, in little memory and on all cores.

use super::grid::{BORDER, Grid, SIDE};
use super::meshing::{self, Across, Seam, TileMesh};
use super::regions::{Regions, STEPS, opposite};
use super::source::{BakeError, Source};
use super::voxels::{self, Fault};
use backlot_document::guarded;
use backlot_sim::Polygon;
use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles, vec3};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

/// With the usual radius, a square of 2.2 km.
const MOST_TILES: usize = 70 * 70;
/// Each triangle counts once for every tile that it may reach.
const MOST_TRIANGLE_USES: usize = 50_000_000;

/// For each tile that may have ground, by its column and row, the triangles that may reach it.
fn sort_into_tiles(source: &Source, grid: &Grid) -> Result<BTreeMap<[i32; 2], Vec<u32>>, BakeError> {
    // Further out, a number could no longer tell one cell from the next.
    let furthest = grid.bounds.min.abs().max(grid.bounds.max.abs());
    if !furthest.is_finite() || furthest.max_element() / grid.cell > 1e7 {
        return Err(BakeError::TooLarge);
    }
    let floor = source.floor.map(|floor| (None, floor.min, floor.max));
    let triangles = (0..).zip(&source.triangles);
    let triangles = triangles.map(|(index, [a, b, c])| (Some(index), a.min(*b).min(*c), a.max(*b).max(*c)));
    let mut tiles = BTreeMap::<_, Vec<u32>>::new();
    let mut uses = 0;
    for (triangle, min, max) in floor.into_iter().chain(triangles) {
        let [first, last] = grid.tiles_under(min, max);
        for row in first.y..=last.y {
            for column in first.x..=last.x {
                tiles.entry([column, row]).or_default().extend(triangle);
                uses += 1;
                if tiles.len() > MOST_TILES || uses > MOST_TRIANGLE_USES {
                    return Err(BakeError::TooLarge);
                }
            }
        }
    }
    Ok(tiles)
}

fn mesh_tile(source: &Source, grid: &Grid, tile: IVec2, triangles: &[u32]) -> Result<Arc<TileMesh>, BakeError> {
    let middle = grid.place(tile, Vec3::splat(SIDE as f32 / 2.0)).xz();
    let mesh = guarded(|| {
        let field = voxels::walkable(source, grid, tile, triangles).map_err(|fault| match fault {
            Fault::TooManyFloors => BakeError::TooManyFloors(middle),
            Fault::Rasterizing => BakeError::Failed(middle),
        })?;
        meshing::mesh(&Regions::new(&field, grid)).ok_or(BakeError::Failed(middle))
    });
    mesh.unwrap_or(Err(BakeError::Failed(middle))).map(Arc::new)
}

/// Whether a tile and its border lie wholly on the floor of a 2D scene.
fn is_inland(source: &Source, grid: &Grid, tile: IVec2) -> bool {
    let [min, max] = [-BORDER, SIDE + BORDER].map(|cells| grid.place(tile, Vec3::splat(cells as f32)).xz());
    source
        .floor
        .is_some_and(|floor| floor.min.xz().cmplt(min).all() && max.cmplt(floor.max.xz()).all())
}

/// A tile's mesh, with the number that its first polygon has in the level.
struct Placed {
    mesh: Arc<TileMesh>,
    first: u32,
}

/// The polygons of a level, and for each a point of the ground in it.
pub(super) fn bake(source: &Source, grid: &Grid) -> Result<(Vec<Polygon>, Vec<Vec3>), BakeError> {
    let tiles: Vec<_> = sort_into_tiles(source, grid)?.into_iter().collect();
    let bare_floor = OnceLock::new();
    let meshes: Vec<_> = tiles
        .par_iter()
        .map(|(tile, triangles)| {
            let tile = IVec2::from(*tile);
            let mesh = || mesh_tile(source, grid, tile, triangles);
            if triangles.is_empty() && is_inland(source, grid, tile) {
                bare_floor.get_or_init(mesh).clone()
            } else {
                mesh()
            }
        })
        .collect();
    let mut placed = BTreeMap::new();
    let mut count = 0;
    for ((tile, _), mesh) in tiles.iter().zip(meshes) {
        let mesh = mesh?;
        let first = count;
        count += mesh.pieces.len() as u32;
        placed.insert(*tile, Placed { mesh, first });
    }
    let mut polygons = Vec::new();
    let mut samples = Vec::new();
    for (tile, here) in &placed {
        let tile = IVec2::from(*tile);
        let neighbours = STEPS.map(|step| placed.get(&(tile + step).to_array()));
        for (index, piece) in (0..).zip(&here.mesh.pieces) {
            let mut corners = Vec::new();
            for (&(from, across), &(to, _)) in piece.corners.iter().zip(piece.corners.iter().cycle().skip(1)) {
                match across {
                    Across::Wall => corners.push((from.as_vec3(), None)),
                    Across::Piece(other) => corners.push((from.as_vec3(), Some(here.first + other))),
                    Across::Tile(way) => corners.extend(stitch(&here.mesh, index, [from, to], way, neighbours[way])),
                }
            }
            for (point, _) in &mut corners {
                *point = grid.place(tile, *point);
            }
            polygons.push(Polygon {
                corners,
                stride: piece.stride,
                jumps: Vec::new(),
            });
            samples.push(grid.place(tile, piece.sample));
        }
    }
    Ok((polygons, samples))
}

/// Cuts an edge on the rim of a tile wherever another polygon of the next tile begins. Returns the start of each part.
fn stitch(
    mesh: &TileMesh,
    piece: u32,
    [from, to]: [IVec3; 2],
    way: usize,
    neighbour: Option<&Placed>,
) -> Vec<(Vec3, Option<u32>)> {
    let beyond = |along: i32| {
        let near = mesh.seams_at(way, along).iter().find(|seam| seam.piece == piece)?;
        // Each tile has rounded the heights in its own way.
        let fits =
            |far: &&Seam| far.height.abs_diff(near.height_beyond) <= 1 && near.height.abs_diff(far.height_beyond) <= 1;
        let neighbour = neighbour?;
        Some(neighbour.first + neighbour.mesh.seams_at(opposite(way), along).iter().find(fits)?.piece)
    };
    let length = (to - from).xz().abs().max_element();
    let step = (to - from).xz().signum();
    let mut parts: Vec<(Vec3, Option<u32>)> = Vec::new();
    for cell in 0..length {
        let start = from.xz() + step * cell;
        let polygon = beyond(Seam::along(start, start + step));
        if parts.last().is_none_or(|(_, last)| *last != polygon) {
            let height = from.y as f32 + (to.y - from.y) as f32 * cell as f32 / length as f32;
            let Vec2 { x, y: z } = start.as_vec2();
            parts.push((vec3(x, height, z), polygon));
        }
    }
    parts
}
