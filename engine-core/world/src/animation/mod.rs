//! Animation. A rig binds an Animator's clips to its entities, and poses them in a flat list. The game and the Timeline both
//! pose through it, which is why they agree.

mod paths;
mod playing;
mod postures;
mod reach;
mod rig;
mod scrubbing;
mod sliders;
mod state_name;

pub use paths::Route;
pub use playing::{Playing, PlayingStates};
pub use postures::Posture;
pub use reach::reach_for;
pub use rig::Rig;
pub use scrubbing::{freeze, scrub};
pub use state_name::StateName;

use backlot_document::components::{Transform, Transform3d};
use backlot_document::{Entity, Sample, slerp};
use glam::{Affine3A, Quat, Vec3, Vec4};

/// Where an entity is in its parent, in either kind of scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Local {
    pub position: Vec3,
    /// A quaternion; or in 2D, where there may be whole turns, degrees in x.
    pub turn: Vec4,
    pub scale: Vec3,
}

impl Local {
    fn of(entity: &Entity, flat: bool) -> Self {
        if flat {
            let Transform {
                position,
                rotation,
                scale,
            } = entity.transform();
            return Self {
                position: position.extend(0.0),
                turn: Vec4::X * rotation,
                scale: scale.extend(1.0),
            };
        }
        let transform = entity.transform3d();
        Self {
            position: transform.position,
            turn: transform.turn().into(),
            scale: transform.scale,
        }
    }

    #[inline]
    fn matrix(&self, flat: bool) -> Affine3A {
        let turn = if flat {
            Quat::from_rotation_z(self.turn.x.to_radians())
        } else {
            Quat::from_vec4(self.turn)
        };
        Affine3A::from_scale_rotation_translation(self.scale, turn, self.position)
    }

    /// The short way round, in 2D too.
    #[inline]
    fn blend(&mut self, to: &Self, share: f32, flat: bool) {
        (self.position, self.scale) = (self.position.lerp(to.position, share), self.scale.lerp(to.scale, share));
        if flat {
            self.turn.x += short_way(to.turn.x - self.turn.x) * share
        } else {
            self.turn = slerp(Quat::from_vec4(self.turn), Quat::from_vec4(to.turn), share).into()
        }
    }

    fn write(&self, entity: &mut Entity, flat: bool) {
        let Self { position, turn, scale } = *self;
        match flat {
            _ if !(position.is_finite() && turn.is_finite() && scale.is_finite()) => {}
            true => entity.set(
                Transform {
                    position: position.truncate(),
                    rotation: turn.x,
                    scale: scale.truncate(),
                }
                .rounded(),
            ),
            false => entity.set(
                Transform3d {
                    position,
                    scale,
                    rotation: Vec3::ZERO,
                }
                .turned(Quat::from_vec4(turn))
                .rounded(),
            ),
        }
    }
}

fn short_way(degrees: f32) -> f32 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}

/// A place for each node of a rig, and a value for each of its other fields.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    pub locals: Vec<Local>,
    pub values: Vec<Sample>,
}
