//! The moves that rules and scripts set going: tweens, moving towards something, aiming and knockback.

mod carrying;
mod easing;
mod facing;
mod journeys;
mod tweened;
mod tweens;

pub(crate) use carrying::Carried;
pub(crate) use facing::{Facings, aim, face_sideways, facing, has_facing};
pub(crate) use journeys::{Goal, Journey, Journeys, can_be_knocked, is_on_its_way, knock_back, set_out, steer, stop};
pub(crate) use tweens::{TweenStyle, Tweens, start_tween, stop_tweens};
