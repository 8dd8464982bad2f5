//! What a 2D camera sees, in a game and before one has begun.

use crate::scenery::Audience;
use crate::{Frame, View, World};
use backlot_document::components::Camera;
use backlot_document::{Bounds, Entity, Id};
use glam::{UVec2, Vec2};

/// The view of a camera that stands at `centre`, kept from passing the left, right and bottom of `limits`.
pub(crate) fn view(camera: &Camera, mut centre: Vec2, limits: Option<Bounds>, size: UVec2) -> View {
    let zoom = size.y as f32 / camera.height.max(1.0);
    if let Some(limits) = limits {
        let half = size.as_vec2() / zoom / 2.0;
        let slack = (limits.size().x / 2.0 - half.x).max(0.0);
        centre.x = centre.x.max(limits.centre().x - slack).min(limits.centre().x + slack);
        centre.y = centre.y.min(limits.max.y - half.y);
    }
    View { centre, zoom, size }
}

impl World {
    /// Where a camera that follows something wants to be.
    pub(crate) fn camera_goal(&self, id: Id) -> Option<Vec2> {
        let camera = self.scene().get(id)?.get::<Camera>()?;
        // A camera cannot catch up with something that it carries.
        let apart = |target: &Id| self.scene().lineage(*target).all(|above| above.id != id);
        let target = camera.follow.filter(|target| self.scene().get(*target).is_some()).filter(apart)?;
        Some(self.position(target) + camera.offset)
    }

    /// What the game first shows, without its screen text, and without the cost of starting one.
    pub fn first_frame(&self, size: UVec2) -> Frame<'_> {
        if self.scene().is_spatial() {
            return self.frame_through(self.camera(), size);
        }
        let through = |id| {
            let camera = self.scene().get(id)?.get::<Camera>()?;
            let limits = camera.stay_within.and_then(|within| self.bounds_of(within));
            Some(view(camera, self.camera_goal(id).unwrap_or(self.position(id)), limits, size))
        };
        match self.camera().and_then(through) {
            Some(view) => self.frame_for(view, Audience::Game(&Entity::transform)),
            None => self.frame_for(self.overview(size), Audience::Still),
        }
    }
}
