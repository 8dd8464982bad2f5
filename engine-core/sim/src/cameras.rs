//! The game's cameras: how each follows its target, and which one is looked through.

use crate::World;
use crate::characters::Character;
use crate::physics::{Form, Hit, Physics, Solid, Surface, stance_now};
use crate::stance::{Stance, looking, looking_along};
use backlot_document::components::{Camera, Camera3d, CameraMode, Walker};
use backlot_document::{Aabb, Collision, Entity, Id, Split};
use glam::{Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How near to a wall an orbit comes, in metres.
const CLEARANCE: f32 = 0.2;
/// About how long, in seconds, a look-ahead takes to swing round, and an orbit to back off again from a wall.
const EASING: f32 = 0.35;

/// What the cameras of both kinds of scene are set to.
pub(crate) struct Aim {
    pub mode: CameraMode,
    pub target: Option<Id>,
    offset: Vec3,
    distance: f32,
    smoothing: f32,
    dead_zone: Vec3,
    look_ahead: f32,
    stay_within: Option<Id>,
    blend: f32,
}

impl Aim {
    pub(crate) fn of(world: &World, entity: &Entity) -> Option<Self> {
        let aim = if world.scene().is_spatial() {
            let Camera3d {
                mode,
                target,
                offset,
                distance,
                smoothing,
                dead_zone,
                look_ahead,
                stay_within,
                blend,
                ..
            } = *entity.get()?;
            let steered = matches!(mode, CameraMode::FirstPerson | CameraMode::Orbit);
            let (dead_zone, look_ahead, stay_within) = if steered {
                Default::default()
            } else {
                (dead_zone, look_ahead, stay_within)
            };
            let smoothing = if mode == CameraMode::FirstPerson {
                0.0
            } else {
                smoothing
            };
            Self {
                mode,
                target,
                offset,
                distance,
                smoothing,
                dead_zone,
                look_ahead,
                stay_within,
                blend,
            }
        } else {
            let Camera {
                follow,
                offset,
                smoothing,
                dead_zone,
                look_ahead,
                stay_within,
                blend,
                ..
            } = *entity.get()?;
            let (offset, dead_zone) = (offset.extend(0.0), dead_zone.extend(0.0));
            Self {
                mode: CameraMode::Follow,
                target: follow,
                offset,
                distance: 0.0,
                smoothing,
                dead_zone,
                look_ahead,
                stay_within,
                blend,
            }
        };
        // A camera cannot catch up with something that it carries.
        let apart =
            |id: &Id| world.scene().get(*id).is_some() && world.scene().lineage(*id).all(|above| above.id != entity.id);
        let target = aim.target.filter(apart).filter(|_| aim.mode != CameraMode::Fixed);
        Some(Self {
            mode: if target.is_some() { aim.mode } else { CameraMode::Fixed },
            target,
            ..aim
        })
    }

    /// Whether it turns as its target looks.
    pub(crate) fn is_steered(&self) -> bool {
        matches!(self.mode, CameraMode::FirstPerson | CameraMode::Orbit)
    }

    /// The point of its target that it goes by, and the way that this looks.
    fn sight(&self, world: &World, target: Stance, character: Option<&Character>) -> (Vec3, Vec2) {
        let walker = self
            .target
            .and_then(|id| world.scene().get(id)?.get::<Walker>())
            .filter(|_| world.scene().is_spatial());
        let eyes = walker.map_or(0.0, |walker| character.unwrap_or(&Character::default()).eyes(walker));
        (
            target.position + Vec3::Y * eyes,
            character.map_or(vec2(target.heading(), 0.0), |character| character.look),
        )
    }

    /// Where the camera stands, with nothing in its way, when it has come to look at `focus`.
    fn stance(&self, placed: Stance, focus: Vec3, look: Vec2) -> Stance {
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
    fn limits(&self, world: &World) -> Option<Aabb> {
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

impl World {
    /// Where a camera is, or before the game where it will begin.
    pub(crate) fn camera_stance(&self, id: Id) -> Stance {
        let aim = self
            .scene()
            .get(id)
            .and_then(|entity| Aim::of(self, entity))
            .filter(|_| !self.live);
        let Some((aim, target)) = aim.and_then(|aim| aim.target.map(|target| (aim, target))) else {
            return self.stance(id);
        };
        let (focus, look) = aim.sight(self, self.stance(target), None);
        aim.stance(
            self.stance(id),
            aim.limits(self)
                .map_or(focus, |limits| focus.clamp(limits.min, limits.max)),
            look,
        )
    }
}

/// How far one camera has got in following.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Rig {
    /// The middle of the dead zone, and where the target was in the last step; `None` before the first.
    track: Option<[Vec3; 2]>,
    lead: Vec3,
    focus: Vec3,
    /// The share of its distance that walls have taken from an orbit.
    squeeze: f32,
    limits: Option<Aabb>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cameras {
    /// In the Outliner's order.
    rigs: Vec<(Id, Rig)>,
    pub active: Option<Id>,
    /// The camera that the view is gliding from, the seconds that have passed, and those that it takes.
    glide: Option<(Id, f32, f32)>,
    /// The player of each that has one, and the one that each player last chose.
    owners: BTreeMap<Id, u8>,
    chosen: BTreeMap<u8, Id>,
}

impl Cameras {
    /// Takes in the cameras that there are now.
    pub(crate) fn enrol(&mut self, world: &World) {
        let mut old: BTreeMap<_, _> = self.rigs.drain(..).collect();
        for (entity, aim) in world
            .scene()
            .descendants(None)
            .filter_map(|entity| Some((entity, Aim::of(world, entity)?)))
        {
            self.rigs.push((
                entity.id,
                Rig {
                    limits: aim.limits(world),
                    ..old.remove(&entity.id).unwrap_or_default()
                },
            ));
        }
        self.owners = self
            .ids()
            .filter_map(|id| Some((id, world.owner(id).or(self.owners.get(&id).copied())?)))
            .collect();
        let first = self.visible(world).next();
        self.active = self.active.filter(|id| self.ids().any(|known| known == *id)).or(first);
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = Id> + Clone {
        self.rigs.iter().map(|(id, _)| *id)
    }

    fn visible(&self, world: &World) -> impl Iterator<Item = Id> + Clone {
        self.ids()
            .filter(|id| world.scene().get(*id).is_some() && !world.scene().is_hidden(*id))
    }

    /// A camera stays its player's when what it followed is gone.
    pub(crate) fn owned_by(&self, players: crate::Players) -> Vec<Id> {
        self.owners
            .iter()
            .filter(|(_, owner)| players.has(**owner))
            .map(|(id, _)| *id)
            .collect()
    }

    /// The one that a player looks through. While the active one belongs to nobody, all share it.
    pub(crate) fn of(&self, world: &World, player: Option<u8>) -> Option<Id> {
        let is_apart = world.assets().settings().split != Split::Shared && self.owners.contains_key(&self.active?);
        let is_own = |id: &Id| is_apart && player.is_some() && self.owners.get(id).copied() == player;
        let chosen = player.and_then(|player| self.chosen.get(&player).copied());
        (self.active.into_iter().chain(chosen).find(is_own))
            .or_else(|| self.visible(world).take_while(|_| is_apart).find(is_own))
            .or(self.active)
    }

    /// Among several players, each goes through their own.
    pub(crate) fn next(&mut self, world: &World, player: Option<u8>) {
        let (now, has_rivals) = (
            self.of(world, player),
            self.owners.values().any(|owner| Some(*owner) != player),
        );
        let visible = self
            .visible(world)
            .filter(|id| !has_rivals || self.owners.get(id).copied() == player);
        let next = visible
            .clone()
            .skip_while(|id| Some(*id) != now)
            .nth(1)
            .or(visible.into_iter().next());
        self.switch(world, next.or(self.active));
    }

    pub(crate) fn switch(&mut self, world: &World, next: Option<Id>) {
        let owned = |id: Option<Id>| id.and_then(|id| Some((*self.owners.get(&id)?, id)));
        let (left, entered) = (owned(self.active), owned(next));
        let last = self.of(world, entered.map(|(player, _)| player));
        self.chosen.extend(left.into_iter().chain(entered));
        self.active = next;
        let seconds = next
            .and_then(|id| Aim::of(world, world.scene().get(id)?))
            .map_or(0.0, |aim| aim.blend);
        self.glide = last
            .filter(|last| Some(*last) != next && seconds > 0.0)
            .map(|last| (last, 0.0, seconds));
    }

    /// The camera that the view comes from, and how much of it is left in the view, so many seconds before now.
    pub(crate) fn fading(&self, camera: Option<Id>, ago: f32) -> Option<(Id, f32)> {
        let (last, passed, seconds) = self.glide.filter(|_| camera == self.active)?;
        let share = ((passed - ago) / seconds).clamp(0.0, 1.0);
        Some((last, 1.0 - share * share * (3.0 - 2.0 * share)))
    }

    /// Moves them all by `dt`, so that each is ready when its turn comes. Those of players who share a screen go by their `middle`.
    pub(crate) fn step(
        &mut self,
        world: &mut World,
        physics: &mut dyn Physics,
        (characters, middle): (&BTreeMap<Id, Character>, Option<Vec3>),
        dt: f32,
    ) {
        self.glide = self
            .glide
            .map(|(last, passed, all)| (last, passed + dt, all))
            .filter(|(_, passed, all)| *passed < all + dt);
        for (id, rig) in &mut self.rigs {
            let aim = world.scene().get(*id).and_then(|entity| Aim::of(world, entity));
            let Some((aim, target)) = aim.and_then(|aim| aim.target.map(|target| (aim, target))) else {
                continue;
            };
            let mut seen = stance_now(world, physics, target);
            seen.position = middle
                .filter(|_| self.owners.contains_key(id) && !aim.is_steered())
                .unwrap_or(seen.position);
            let (point, look) = aim.sight(world, seen, characters.get(&target));
            let falls = world
                .scene()
                .get(target)
                .is_some_and(|entity| !entity.has::<backlot_document::components::TopDown>());
            rig.follow(
                &aim,
                point,
                if falls { Vec3::new(1.0, 0.0, 1.0) } else { Vec3::ONE },
                (dt, world.metre()),
            );
            let mut stance = aim.stance(world.stance(*id), rig.focus, look);
            if aim.mode == CameraMode::Orbit {
                stance.position = rig.keep_clear((world, physics), (target, point), stance.position, dt);
            }
            world.set_stance(*id, stance);
        }
    }
}

impl Rig {
    /// It looks ahead along `axes` only; leading every jump would be sickening.
    fn follow(&mut self, aim: &Aim, point: Vec3, axes: Vec3, (dt, metre): (f32, f32)) {
        let (half, fresh) = (aim.dead_zone.abs() / 2.0, self.track.is_none());
        let [middle, last] = self.track.unwrap_or([point; 2]);
        let middle = middle.max(point - half).min(point + half);
        // A longer leap is a return to the start.
        let went = Some((point - last) * axes).filter(|went| went.length() < 4.0 * metre && dt > 0.0);
        self.lead = self.lead.lerp(
            went.map_or(Vec3::ZERO, |went| went / dt * aim.look_ahead),
            dt / (EASING + dt),
        );
        let goal = self.limits.map_or(middle + self.lead, |limits| {
            (middle + self.lead).clamp(limits.min, limits.max)
        });
        self.focus = if fresh || aim.smoothing <= 0.0 {
            goal
        } else {
            self.focus.lerp(goal, dt / (aim.smoothing + dt))
        };
        self.track = Some([middle, point]);
    }

    /// The furthest that an orbit gets from its target's eyes towards where it wants to be. Only what stands still
    /// counts, so that a passing crate does not jerk the view.
    fn keep_clear(
        &mut self,
        (world, physics): (&World, &mut dyn Physics),
        (target, eyes): (Id, Vec3),
        wanted: Vec3,
        dt: f32,
    ) -> Vec3 {
        let Some(way) = (wanted - eyes).try_normalize() else {
            return wanted;
        };
        let (area, length) = (Aabb::spanning(eyes, wanted), eyes.distance(wanted));
        physics.prepare(
            world,
            Aabb {
                min: area.min - 1.0,
                max: area.max + 1.0,
            },
        );
        let ball = Solid {
            form: Form::Capsule(Vec3::ZERO, CLEARANCE),
            stance: Stance {
                position: eyes,
                ..Stance::default()
            },
        };
        let blocks = |surface: &Surface, _: &dyn Fn() -> Option<Hit>| {
            let is_loose = surface.body.is_some_and(|body| physics.give(body, None, way).is_some());
            surface.collision == Collision::Solid && surface.owner != target && !surface.character && !is_loose
        };
        let needed = physics
            .sweep(&ball, way, length, &blocks)
            .map_or(0.0, |(hit, _)| 1.0 - hit.distance / length);
        self.squeeze = needed.max(self.squeeze + (needed - self.squeeze) * dt / (EASING + dt));
        wanted.lerp(eyes, self.squeeze)
    }
}
