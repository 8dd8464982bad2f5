//! What a navmesh is made from, and why there may be none.

use backlot_document::Aabb;
use backlot_document::components::Navigation;
use backlot_world::World;
use glam::{Vec2, Vec3};
use std::fmt;

/// Why a level has no navmesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BakeError {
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
pub(crate) struct Source {
    pub settings: Navigation,
    pub triangles: Vec<[Vec3; 3]>,
    /// In 2D, where there is ground.
    pub floor: Option<Aabb>,
}

impl Source {
    pub(crate) fn of(world: &World, navigation: &Navigation) -> Result<Self, BakeError> {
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
            triangles: backlot_sim::obstacles(world).ok_or(BakeError::TooManyTriangles)?,
            settings,
            floor,
        })
    }

    pub(crate) fn hash(&self) -> u64 {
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
}
