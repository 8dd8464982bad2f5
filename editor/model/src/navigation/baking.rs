//! Bakes a navmesh: gathers what it is made from, meshes that tile by tile, and then finds its jumps.

use super::ground::Ground;
use super::tiles::{self, Grid};
use backlot_document::components::Navigation;
use backlot_document::{Aabb, polygon};
use backlot_sim::{Navmesh, Polygon, World};
use glam::{Vec2, Vec3};
use std::fmt;

/// An island of fewer cells than this is no place to stand.
const SMALLEST_ISLAND: f32 = 16.0;

/// Why a level has no navmesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BakeError {
    TooManyTriangles,
    TooLarge,
    /// Near this place, seen from above.
    TooManyFloors(Vec2),
    /// A fault of the baker's own, near this place.
    Failed(Vec2),
    NoGround,
}

impl fmt::Display for BakeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyTriangles => {
                f.write_str("what collides is over the limit of 5 million triangles; give models simpler colliders")
            }
            Self::TooLarge => {
                f.write_str("the level is too large to bake; give the Navigation a larger radius, or split the scene")
            }
            Self::TooManyFloors(near) => {
                write!(
                    f,
                    "more than 62 floors lie over each other near {:.0} m, {:.0} m",
                    near.x, near.y
                )
            }
            Self::Failed(near) => {
                write!(
                    f,
                    "Backlot failed on the ground near {:.0} m, {:.0} m; please report this",
                    near.x, near.y
                )
            }
            Self::NoGround => f.write_str("there is nothing solid that an agent could stand on"),
        }
    }
}

/// What a navmesh is made from.
pub(super) struct Source {
    pub settings: Navigation,
    pub triangles: Vec<[Vec3; 3]>,
    /// In 2D, where there is ground.
    pub floor: Option<Aabb>,
}

impl Source {
    pub(super) fn of(world: &World, navigation: &Navigation) -> Result<Self, BakeError> {
        let height = navigation.height.clamp(0.2, 20.0);
        let mut settings = Navigation {
            radius: navigation.radius.clamp(0.1, 10.0),
            lowest: navigation.lowest.clamp(0.2, height),
            step: navigation.step.clamp(0.0, 10.0),
            jump_across: navigation.jump_across.clamp(0.0, 20.0),
            baked: String::new(),
            height,
            ..*navigation
        };
        let mut floor = None;
        if !world.scene().is_spatial() {
            settings = Navigation {
                radius: settings.radius,
                step: 0.0,
                lowest: 1.7,
                ..Navigation::default()
            };
            let all = world
                .tile_bounds()
                .or_else(|| world.bounds())
                .unwrap_or(backlot_document::Bounds::UNIT);
            floor = Some(Aabb::spanning(
                world.to_navmesh(all.min.extend(0.0)),
                world.to_navmesh(all.max.extend(0.0)),
            ));
        }
        Ok(Self {
            triangles: world.obstacles().ok_or(BakeError::TooManyTriangles)?,
            settings,
            floor,
        })
    }

    pub(super) fn hash(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        hasher.update(&serde_json::to_vec(&self.settings).unwrap_or_default());
        let floor = self.floor.into_iter().flat_map(|floor| [floor.min, floor.max]);
        for point in self.triangles.iter().flatten().copied().chain(floor) {
            hasher.update(
                (point * 256.0)
                    .round()
                    .as_ivec3()
                    .to_array()
                    .map(i32::to_le_bytes)
                    .as_flattened(),
            );
        }
        hasher.digest()
    }

    pub(super) fn bake(&self, world: &World) -> Result<Navmesh, BakeError> {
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
    let numbers = Vec::from_iter(
        is_wanted
            .iter()
            .map(|is_wanted| if *is_wanted { next.next() } else { None }),
    );
    let mut kept = Vec::new();
    for (mut polygon, _) in polygons.into_iter().zip(is_wanted).filter(|(_, is_wanted)| **is_wanted) {
        for (_, beyond) in &mut polygon.corners {
            *beyond = beyond.and_then(|index| numbers[index as usize]);
        }
        kept.push(polygon);
    }
    kept
}
