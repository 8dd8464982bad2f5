//! Moves a character among the colliders by shape casts.
//!
//! It always keeps a small gap from what it touches. Rapier's own controller lets that gap close on long floors, and
//! then catches on the seams between them.

use crate::physics::{Hit, Layers, Physics, Solid, Surface};
use backlot_document::{Collision, Id};
use glam::Vec3;

/// How many surfaces one move may slide along.
const TURNS: usize = 4;

pub(super) type Touch = (Hit, Surface);

/// A character's shape, with the rules that it moves by.
#[derive(Clone, Copy)]
pub(super) struct Slider<'a> {
    pub physics: &'a dyn Physics,
    pub solid: &'a Solid,
    pub id: Id,
    pub layers: Layers,
    /// Nothing, for one that is seen from above.
    pub up: Vec3,
    /// The gap that it keeps.
    pub skin: f32,
    /// The highest step that it takes.
    pub step: f32,
    /// A surface is ground while its normal points up by more than this.
    pub level: f32,
    /// Whether the tops of one-way platforms and of ladders hold it.
    pub on_platforms: bool,
    pub on_ladders: bool,
    /// A body that is not in its way.
    pub ignored: Option<Id>,
}

/// How far a character got, and what stopped it.
#[derive(Default)]
pub(super) struct Moved {
    pub by: Vec3,
    pub ground: Option<Touch>,
    /// Their normals are level.
    pub walls: Vec<Touch>,
    pub hit_ceiling: bool,
}

impl Slider<'_> {
    fn meets(&self, surface: &Surface) -> bool {
        surface.owner != self.id
            && self.layers.meet(surface.layers)
            && (self.ignored.is_none() || surface.body != self.ignored)
    }

    fn holds_from_above(&self, surface: &Surface) -> bool {
        (surface.collision == Collision::OneWay && self.on_platforms)
            || (surface.collision == Collision::Ladder && self.on_ladders)
    }

    fn is_level(&self, normal: Vec3) -> bool {
        normal.dot(self.up) >= self.level
    }

    /// Whether a one-way top is level and at its feet, and not under a snout or an arm that stands out above them.
    fn is_underfoot(&self, gap: &Hit, by: Vec3) -> bool {
        self.is_level(gap.normal) && self.height_of(gap.point, by) <= self.step.max(0.18 * self.solid.bounds().size().x)
    }

    /// What it overlaps or leans on, once it is moved `by`.
    pub(super) fn touching(&self, by: Vec3) -> Vec<Touch> {
        let near = self
            .physics
            .near_some(&self.solid.shifted(by), 4.0 * self.skin, &|surface| self.meets(surface));
        near.into_iter().map(|(hit, surface)| (hit, surface.clone())).collect()
    }

    /// The part of a motion that is free, from `from` beside the solid's place, and what ends it.
    pub(super) fn cast(&self, from: Vec3, motion: Vec3) -> (Vec3, Option<Touch>) {
        let (Some(way), length) = (motion.try_normalize(), motion.length()) else {
            return (Vec3::ZERO, None);
        };
        // A one-way platform holds only what is clear of it and comes down on its top.
        let wanted = |surface: &Surface, gap: &dyn Fn() -> Option<Hit>| {
            let from_above = || gap().is_some_and(|gap| gap.distance > 0.0 && self.is_underfoot(&gap, from));
            self.meets(surface)
                && (surface.collision == Collision::Solid || (self.holds_from_above(surface) && from_above()))
        };
        let Some((hit, surface)) =
            self.physics
                .sweep(&self.solid.shifted(from), way, length + 2.0 * self.skin, &wanted)
        else {
            return (motion, None);
        };
        let back_off = (self.skin / hit.normal.dot(way).abs().max(0.25)).min(hit.distance + self.skin);
        (
            way * (hit.distance - back_off).min(length),
            Some((hit, surface.clone())),
        )
    }

    /// The shift that frees it from what it overlaps, as it does where it was placed or when something moves into it.
    fn way_out(&self, mut by: Vec3) -> Vec3 {
        for _ in 0..TURNS {
            let is_in = |(gap, surface): &Touch| {
                let on_top = self.holds_from_above(surface) && gap.distance > -self.skin && self.is_underfoot(gap, by);
                gap.distance < self.skin / 4.0 && (surface.collision == Collision::Solid || on_top)
            };
            let deepest = self
                .touching(by)
                .into_iter()
                .filter(is_in)
                .min_by(|a, b| a.0.distance.total_cmp(&b.0.distance));
            let Some((gap, surface)) = deepest.filter(|(gap, _)| gap.normal.is_finite()) else {
                break;
            };
            let out = gap.normal * (self.skin - gap.distance).min(64.0 * self.skin);
            // A body must not squeeze it through a wall.
            by += if surface.body.is_some() {
                Self {
                    ignored: surface.body,
                    ..*self
                }
                .cast(by, out)
                .0
            } else {
                out
            };
        }
        by
    }

    /// How far above its feet a point is.
    fn height_of(&self, point: Vec3, by: Vec3) -> f32 {
        let bounds = self.solid.bounds();
        (point - by).dot(self.up) - bounds.min.dot(self.up).min(bounds.max.dot(self.up))
    }

    /// Whether it can stand there. A round foot meets the edge of a step at a slant, so the top of that is looked at.
    fn is_ground(&self, (hit, surface): &Touch, by: Vec3) -> bool {
        let top = || {
            let inwards = -hit.normal.reject_from_normalized(self.up).normalize_or_zero() * 2.0 * self.skin;
            let same = |other: &Surface, _: &dyn Fn() -> Option<Hit>| other.owner == surface.owner;
            self.physics.ray(
                hit.point + inwards + self.up * 8.0 * self.skin,
                -self.up,
                12.0 * self.skin,
                &same,
            )
        };
        let on_edge = hit.normal.dot(self.up) > 0.02 && self.height_of(hit.point, by) <= self.step;
        self.is_level(hit.normal)
            || (on_edge && top().is_some_and(|(top, _)| top.distance > 0.0 && self.is_level(top.normal)))
    }

    /// Goes along the ground, up slopes and along walls.
    fn glide(&self, from: Vec3, wanted: Vec3) -> Moved {
        let mut moved = Moved {
            by: from,
            ..Moved::default()
        };
        let mut left = wanted;
        let flat = |way: Vec3| way - self.up * way.dot(self.up);
        for _ in 0..TURNS {
            let (free, touch) = self.cast(moved.by, left);
            (moved.by, left) = (moved.by + free, flat(left - free));
            let Some((hit, surface)) = touch else { break };
            if self.is_level(hit.normal) {
                left -= self.up * left.dot(hit.normal) / self.up.dot(hit.normal);
                continue;
            }
            let Some(normal) = flat(hit.normal).try_normalize() else {
                break;
            };
            left = left.reject_from_normalized(normal);
            let cornered = moved
                .walls
                .iter()
                .any(|(wall, _)| wall.normal.dot(left) < -self.skin / 100.0);
            moved.walls.push((Hit { normal, ..hit }, surface));
            if cornered || left.dot(wanted) <= 0.0 || left.length() < self.skin / 100.0 {
                break;
            }
        }
        moved
    }

    /// The same over a step: up, along and down again.
    fn stride(&self, from: Vec3, wanted: Vec3) -> Option<Moved> {
        let lift = self.cast(from, self.up * (self.step + self.skin)).0;
        let along = self.glide(from + lift, wanted);
        let (drop, touch) = self.cast(along.by, -lift);
        let fits =
            |touch: &Touch| self.is_ground(touch, along.by + drop) && self.height_of(touch.0.point, from) <= self.step;
        touch.filter(fits).map(|_| Moved {
            by: along.by + drop,
            ..along
        })
    }

    /// `carried` is how far the ground has taken it. `grounded` keeps it on the ground as that falls away.
    pub(super) fn slide(&self, carried: Vec3, wanted: Vec3, grounded: bool) -> Moved {
        let start = self.way_out(carried);
        let rise = wanted.dot(self.up);
        let level = wanted - self.up * rise;
        let mut moved = self.glide(start, level);
        if grounded && !moved.walls.is_empty() {
            let further = |over: &Moved| (over.by - moved.by).dot(level) > level.length_squared() * 0.05;
            moved = self.stride(start, level).filter(further).unwrap_or(moved);
        }
        if grounded && rise <= 0.0 {
            let (free, touch) = self.cast(moved.by, self.up * (rise - self.step - 1.5 * level.length()));
            if let Some(ground) = touch.filter(|touch| self.is_ground(touch, moved.by + free)) {
                return Moved {
                    by: moved.by + free,
                    ground: Some(ground),
                    ..moved
                };
            }
        }
        let mut left = self.up * rise;
        for _ in 0..TURNS {
            let (free, touch) = self.cast(moved.by, left);
            moved.by += free;
            let Some(touch) = touch else { break };
            moved.hit_ceiling = self.is_level(-touch.0.normal);
            left = (left - free).reject_from_normalized(touch.0.normal);
            moved.ground = (rise < 0.0 && self.is_ground(&touch, moved.by)).then_some(touch);
            if moved.ground.is_some() || moved.hit_ceiling {
                break;
            }
        }
        moved
    }
}
