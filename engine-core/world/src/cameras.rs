//! How a camera of either kind of scene is aimed. A game moves its cameras by this, and the editor shows where they begin.

use crate::stance::{Stance, looking, looking_along};
use crate::world::World;
use backlot_document::components::{Camera, Camera3d, CameraMode, Walker};
use backlot_document::{Aabb, Id};
use glam::{Vec2, Vec3, vec2};

/// The share of a walker's height at which its eyes are.
pub const EYES: f32 = 0.9;

/// What the cameras of both kinds of scene are set to.
pub struct Aim {
    pub mode: CameraMode,
    pub target: Option<Id>,
    offset: Vec3,
    distance: f32,
    pub smoothing: f32,
    pub dead_zone: Vec3,
    pub look_ahead: f32,
    stay_within: Option<Id>,
    pub blend: f32,
}

impl Aim {
    /// `None` if the entity is no camera.
    pub fn of(world: &World, id: Id) -> Option<Self> {
        let mut aim = if world.scene().is_spatial() {
            Self::of_spatial(world.component(id)?)
        } else {
            Self::of_flat(world.component(id)?)
        };
        // A camera cannot catch up with something that it carries.
        let can_follow = |target: Id| world.scene().get(target).is_some() && !world.is_within(target, id);
        if aim.mode == CameraMode::Fixed || !aim.target.is_some_and(can_follow) {
            aim.mode = CameraMode::Fixed;
            aim.target = None;
        }
        Some(aim)
    }

    fn of_flat(camera: &Camera) -> Self {
        Self {
            mode: CameraMode::Follow,
            target: camera.follow,
            offset: camera.offset.extend(0.0),
            distance: 0.0,
            smoothing: camera.smoothing,
            dead_zone: camera.dead_zone.extend(0.0),
            look_ahead: camera.look_ahead,
            stay_within: camera.stay_within,
            blend: camera.blend,
        }
    }

    fn of_spatial(camera: &Camera3d) -> Self {
        let mut aim = Self {
            mode: camera.mode,
            target: camera.target,
            offset: camera.offset,
            distance: camera.distance,
            smoothing: camera.smoothing,
            dead_zone: camera.dead_zone,
            look_ahead: camera.look_ahead,
            stay_within: camera.stay_within,
            blend: camera.blend,
        };
        if aim.is_steered() {
            aim.dead_zone = Vec3::ZERO;
            aim.look_ahead = 0.0;
            aim.stay_within = None;
        }
        if aim.mode == CameraMode::FirstPerson {
            aim.smoothing = 0.0;
        }
        aim
    }

    /// Whether it turns as its target looks.
    pub fn is_steered(&self) -> bool {
        matches!(self.mode, CameraMode::FirstPerson | CameraMode::Orbit)
    }

    /// Its target's Walker, whose eyes it goes by.
    pub fn walker<'a>(&self, world: &'a World) -> Option<&'a Walker> {
        if world.scene().is_spatial() {
            world.component(self.target?)
        } else {
            None
        }
    }

    /// Where the camera stands, with nothing in its way, when it has come to look at `focus`.
    pub fn stance(&self, placed: Stance, focus: Vec3, look: Vec2) -> Stance {
        match self.mode {
            CameraMode::Fixed => placed,
            CameraMode::Follow => Stance {
                position: focus + self.offset + placed.turn * Vec3::Z * self.distance,
                ..placed
            },
            CameraMode::FirstPerson => Stance {
                position: focus + looking(look.with_y(0.0)) * self.offset,
                turn: looking(look),
            },
            CameraMode::Orbit => Stance {
                position: focus + looking(look) * (self.offset + Vec3::Z * self.distance),
                turn: looking(look),
            },
            CameraMode::LookAt => Stance {
                turn: looking_along(focus + self.offset - placed.position),
                ..placed
            },
        }
    }

    /// In 3D, the sides that its focus stays between.
    pub fn limits(&self, world: &World) -> Option<Aabb> {
        let parts = world
            .scene()
            .branch(self.stay_within?)
            .filter_map(|entity| world.space().bounds_of(entity.id));
        let bounds = parts.reduce(Aabb::union)?;
        Some(Aabb {
            min: bounds.min.with_y(f32::MIN),
            max: bounds.max.with_y(f32::MAX),
        })
    }
}

/// Where a camera is, or before the game where it will begin.
pub(crate) fn camera_stance(world: &World, id: Id) -> Stance {
    let placed = world.stance(id);
    if world.live {
        return placed;
    }
    let Some(
        aim @ Aim {
            target: Some(target), ..
        },
    ) = Aim::of(world, id)
    else {
        return placed;
    };
    let target = world.stance(target);
    let mut focus = target.position + Vec3::Y * aim.walker(world).map_or(0.0, |walker| walker.height * EYES);
    if let Some(limits) = aim.limits(world) {
        focus = focus.clamp(limits.min, limits.max);
    }
    aim.stance(placed, focus, vec2(target.heading(), 0.0))
}
