//! Moves a character among the colliders by shape casts.
//!
//! It always keeps a small gap from what it touches. Rapier's own controller lets that gap close on long floors, and
//! then catches on the seams between them.

use crate::physics::Physics;
use crate::solids::{Solid, Surface};
use backlot_document::Collision;
use glam::{Vec2, vec2};
use rapier2d::parry::query::{ShapeCastOptions, contact};
use rapier2d::prelude::{Collider, ColliderHandle, Pose, QueryFilter};

/// The gap, in pixels.
pub(crate) const SKIN: f32 = 0.06;
/// A surface is ground while its normal points up by more than this: slopes of up to 53°.
const GROUND: f32 = 0.6;
/// How many surfaces one move may slide along.
const TURNS: usize = 4;

/// How far a character got, and what stopped it.
#[derive(Default)]
pub(crate) struct Moved<'a> {
    pub by: Vec2,
    pub ground: Option<&'a Surface>,
    pub hit_wall: bool,
    pub hit_ceiling: bool,
}

struct Hit<'a> {
    /// The part of the motion that is free.
    free: Vec2,
    normal: Vec2,
    surface: &'a Surface,
}

impl Physics {
    /// `grounded` keeps the character on the ground as that slopes away.
    pub(crate) fn slide(&self, solid: &Solid, wanted: Vec2, grounded: bool) -> Moved<'_> {
        let mut moved = Moved { by: self.way_out(solid), ..Moved::default() };
        let mut left = wanted.with_y(0.0);
        for _ in 0..TURNS {
            let hit = self.cast(solid, moved.by, left);
            moved.by += hit.as_ref().map_or(left, |hit| hit.free);
            let Some(Hit { free, normal, .. }) = hit else { break };
            if normal.y > -GROUND {
                moved.hit_wall = true;
                break;
            }
            left = vec2(1.0, -normal.x / normal.y) * (left.x - free.x);
        }

        let snap = (grounded && wanted.y >= 0.0)
            .then(|| self.cast(solid, moved.by, Vec2::Y * (wanted.y + 1.5 * wanted.x.abs())));
        if let Some(hit) = snap.flatten().filter(|hit| hit.normal.y <= -GROUND) {
            return Moved { by: moved.by + hit.free, ground: Some(hit.surface), ..moved };
        }
        left = wanted.with_x(0.0);
        for _ in 0..TURNS {
            let hit = self.cast(solid, moved.by, left);
            moved.by += hit.as_ref().map_or(left, |hit| hit.free);
            let Some(Hit { free, normal, surface }) = hit else { break };
            if normal.y.abs() >= GROUND {
                (moved.ground, moved.hit_ceiling) = ((normal.y < 0.0).then_some(surface), normal.y > 0.0);
                break;
            }
            left = (left - free).reject_from_normalized(normal);
        }
        moved
    }

    /// The first thing in the way of a motion that starts `from` the solid's place.
    fn cast(&self, solid: &Solid, from: Vec2, motion: Vec2) -> Option<Hit<'_>> {
        let (way, length) = (motion.try_normalize()?, motion.length());
        let pose = Pose::from_translation(from) * solid.pose;
        let cast = |predicate: &dyn Fn(ColliderHandle, &Collider) -> bool| {
            let options = ShapeCastOptions {
                max_time_of_impact: length + 2.0 * SKIN,
                stop_at_penetration: false,
                ..Default::default()
            };
            self.rapier.cast_shape(&pose, way, &*solid.shape, options, QueryFilter::default().predicate(&predicate))
        };
        let is = |collider: &Collider, collision| self.surface(collider).collision == collision;
        // A one-way tile holds only what is clear of it and comes down on its top.
        let from_above = |collider: &Collider| {
            let touch =
                contact(collider.position(), collider.shape(), &pose, &*solid.shape, length + 1.0).ok().flatten();
            touch.is_some_and(|touch| touch.dist > 0.0 && touch.normal1.y <= -GROUND)
        };
        let (handle, hit) = cast(&|_, collider| {
            is(collider, Collision::Solid) || (is(collider, Collision::OneWay) && from_above(collider))
        })?;
        let back_off = (SKIN / hit.normal1.dot(way).abs().max(0.25)).min(hit.time_of_impact + SKIN);
        let surface = self.surface(self.rapier.colliders.get(handle)?);
        Some(Hit { free: way * (hit.time_of_impact - back_off).min(length), normal: hit.normal1, surface })
    }

    /// The shift that frees a character which touches or overlaps something solid, as one does where it was placed.
    fn way_out(&self, solid: &Solid) -> Vec2 {
        let mut shift = Vec2::ZERO;
        let area = solid.shape.compute_aabb(&solid.pose);
        let area = rapier2d::parry::bounding_volume::Aabb::new(area.mins - SKIN, area.maxs + SKIN);
        for (_, collider) in self.rapier.intersect_aabb_conservative(area, QueryFilter::default()) {
            let pose = Pose::from_translation(shift) * solid.pose;
            let touch = contact(collider.position(), collider.shape(), &pose, &*solid.shape, SKIN / 4.0).ok().flatten();
            match (touch, self.surface(collider).collision) {
                (Some(touch), Collision::Solid) => shift += touch.normal1 * (SKIN - touch.dist).min(4.0),
                (Some(touch), Collision::OneWay) if touch.dist > -SKIN && touch.normal1.y <= -GROUND => {
                    shift += touch.normal1 * (SKIN - touch.dist)
                }
                _ => {}
            }
        }
        if shift.is_finite() { shift } else { Vec2::ZERO }
    }
}
