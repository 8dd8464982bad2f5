//! The game's cameras: how each follows its target, and which one is looked through.

use super::bodies::Bodies;
use super::characters::Characters;
use crate::entities::ActionError;
use crate::physics::{Form, Hit, Solid, Surface};
use crate::session::players::{self, Party, Seats, owner};
use crate::state::{Changed, Showing, Sim, Stage, Step, System};
use backlot_document::components::{Camera3d, CameraMode, TopDown, Traits};
use backlot_document::{Aabb, Collision, Id, Split};
use backlot_world::World;
use backlot_world::cameras::{Aim, EYES};
use backlot_world::stance::Stance;
use glam::{Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How near to a wall an orbit comes, in metres.
const CLEARANCE: f32 = 0.2;
/// About how long, in seconds, a look-ahead takes to swing round, and an orbit to back off again from a wall.
const EASING: f32 = 0.35;

/// How far one camera has got in following.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Follower {
    /// The middle of the dead zone, and where the target was in the last step; `None` before the first.
    track: Option<[Vec3; 2]>,
    lead: Vec3,
    focus: Vec3,
    /// The share of its distance that walls have taken from an orbit.
    squeeze: f32,
    limits: Option<Aabb>,
}

/// The view on its way from one camera to the active one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Glide {
    from: Id,
    passed: f32,
    seconds: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cameras {
    /// In the Outliner's order.
    rigs: Vec<(Id, Follower)>,
    active: Option<Id>,
    glide: Option<Glide>,
    /// The one that each player last chose.
    chosen: BTreeMap<u8, Id>,
}

impl System for Cameras {
    const NAME: &str = "cameras";
    const STEPS: &[Step] = &[
        (Stage::Begin, remember_places),
        (Stage::Physics, tell_headings),
        (Stage::Sense, switch_by_input),
        (Stage::Sense, |sim| follow_targets(sim, sim.world.tick())),
    ];

    fn enrol(sim: &mut Sim, changed: &Changed) {
        list_cameras(sim, changed);
        follow_targets(sim, 0.0);
    }

    /// A character that the camera looks out of is hidden.
    fn show(sim: &Sim, showing: &mut Showing) {
        let camera = viewed(sim);
        let is_near = sim
            .get::<Self>()
            .fading(camera, 0.0)
            .is_none_or(|(_, share)| share < 0.3);
        if showing.through_camera
            && is_near
            && let Some(character) = looked_out_of(&sim.world, camera)
            && !is_split(sim)
        {
            showing.picture.set_hidden(character, true);
        }
    }
}

impl Cameras {
    pub(crate) fn active(&self) -> Option<Id> {
        self.active
    }

    /// At once, without a glide.
    pub(crate) fn look_through(&mut self, camera: Id) {
        self.active = Some(camera);
    }

    /// The camera that the view comes from, and how much of it is left in the view, so many seconds before now.
    pub(crate) fn fading(&self, camera: Option<Id>, ago: f32) -> Option<(Id, f32)> {
        let glide = self.glide?;
        if camera != self.active {
            return None;
        }
        let share = ((glide.passed - ago) / glide.seconds).clamp(0.0, 1.0);
        Some((glide.from, 1.0 - share * share * (3.0 - 2.0 * share)))
    }

    fn ids(&self) -> impl Iterator<Item = Id> {
        self.rigs.iter().map(|(id, _)| *id)
    }

    fn visible(&self, world: &World) -> impl Iterator<Item = Id> {
        self.ids()
            .filter(|id| world.scene().get(*id).is_some() && !world.scene().is_hidden(*id))
    }
}

fn list_cameras(sim: &mut Sim, changed: &Changed) {
    let world = &sim.world;
    let cameras = sim.systems.get_mut::<Cameras>();
    let mut known: BTreeMap<Id, Follower> = cameras.rigs.drain(..).collect();
    for id in world.with_trait(Traits::CAMERA) {
        let Some(aim) = Aim::of(world, id) else {
            continue;
        };
        let old = known.remove(&id);
        let area = world.component::<Camera3d>(id).and_then(|camera| camera.stay_within);
        let is_stale = old.is_none() || changed.contains(id) || area.is_some_and(|area| changed.is_in_branch(area));
        let mut follower = old.unwrap_or_default();
        if is_stale {
            follower.limits = aim.limits(world);
        }
        cameras.rigs.push((id, follower));
    }
    if !cameras.ids().any(|id| Some(id) == cameras.active) {
        let first = cameras.visible(world).next();
        cameras.active = first;
    }
}

/// The one that a player looks through. While the active one belongs to nobody, all share it.
pub(crate) fn camera_of(sim: &Sim, player: Option<u8>) -> Option<Id> {
    let cameras = sim.get::<Cameras>();
    let owners = sim.get::<Seats>().camera_owners();
    let is_shared = sim.world.assets().settings().split == Split::Shared;
    if is_shared || !cameras.active.is_some_and(|active| owners.contains_key(&active)) {
        return cameras.active;
    }
    let Some(player) = player else {
        return cameras.active;
    };
    let preferred = cameras.active.into_iter().chain(cameras.chosen.get(&player).copied());
    let mut candidates = preferred.chain(cameras.visible(&sim.world));
    candidates.find(|id| owners.get(id) == Some(&player)).or(cameras.active)
}

/// The one that this machine shows; in a split screen, the first player's.
pub(crate) fn viewed(sim: &Sim) -> Option<Id> {
    camera_of(sim, players::viewers(sim).iter().next())
}

/// Whether the players at this machine look through different cameras.
pub(crate) fn is_split(sim: &Sim) -> bool {
    let mut cameras = players::present(sim).iter().map(|player| camera_of(sim, Some(player)));
    sim.get::<Party>().online().is_none()
        && cameras
            .next()
            .is_some_and(|first| cameras.any(|camera| camera != first))
}

/// The character whose eyes a camera is.
pub(crate) fn looked_out_of(world: &World, camera: Option<Id>) -> Option<Id> {
    let aim = Aim::of(world, camera?)?;
    if aim.mode == CameraMode::FirstPerson {
        aim.target
    } else {
        None
    }
}

/// The heading of a character's camera, unless that turns as the character does.
pub(crate) fn heading_for(sim: &Sim, character: Id) -> Option<f32> {
    let camera = camera_of(sim, owner(sim, character))?;
    let aim = Aim::of(&sim.world, camera)?;
    let is_steered = sim.world.is_within(camera, character) || (aim.is_steered() && aim.target == Some(character));
    if is_steered {
        None
    } else {
        Some(sim.stance(camera).heading())
    }
}

pub(crate) fn switch_to(sim: &mut Sim, camera: Id) -> Result<(), ActionError> {
    if Aim::of(&sim.world, camera).is_none() {
        return Err(ActionError::NoCamera(sim.name_of(camera)));
    }
    // It has been spawned in this step.
    if sim.get::<Cameras>().ids().all(|known| known != camera) {
        list_cameras(sim, &Changed::default());
    }
    switch(sim, Some(camera));
    Ok(())
}

fn switch(sim: &mut Sim, next: Option<Id>) {
    let owners = sim.get::<Seats>().camera_owners();
    let with_owner = |camera: Option<Id>| camera.and_then(|id| Some((*owners.get(&id)?, id)));
    let left = with_owner(sim.get::<Cameras>().active);
    let entered = with_owner(next);
    let last = camera_of(sim, entered.map(|(player, _)| player));
    let seconds = next.and_then(|id| Aim::of(&sim.world, id)).map_or(0.0, |aim| aim.blend);

    let cameras = sim.get_mut::<Cameras>();
    cameras.chosen.extend(left.into_iter().chain(entered));
    cameras.active = next;
    cameras.glide = match last {
        Some(from) if last != next && seconds > 0.0 => Some(Glide {
            from,
            passed: 0.0,
            seconds,
        }),
        _ => None,
    };
}

/// Among several players, each goes through their own cameras.
fn switch_by_input(sim: &mut Sim) {
    for player in players::present(sim).iter() {
        if !sim.is_pressed(Some(player), &sim.world.assets().settings().next_camera) {
            continue;
        }
        let cameras = sim.get::<Cameras>();
        let owners = sim.get::<Seats>().camera_owners();
        let has_rivals = owners.values().any(|owner| *owner != player);
        let theirs: Vec<Id> = cameras
            .visible(&sim.world)
            .filter(|id| !has_rivals || owners.get(id) == Some(&player))
            .collect();
        let now = camera_of(sim, Some(player));
        let next = theirs
            .iter()
            .skip_while(|id| Some(**id) != now)
            .nth(1)
            .or(theirs.first());
        switch(sim, next.copied().or(cameras.active));
    }
}

fn remember_places(sim: &mut Sim) {
    for id in sim.get::<Cameras>().ids().collect::<Vec<_>>() {
        let stance = sim.world.stance(id);
        sim.get_mut::<Bodies>().remember(id, stance);
    }
}

/// Only a walker goes by one.
fn tell_headings(sim: &mut Sim) {
    if !sim.world.scene().is_spatial() {
        return;
    }
    let characters = sim.get::<Characters>().ids();
    let headings = characters.filter_map(|id| Some((id, heading_for(sim, id)?))).collect();
    sim.get_mut::<Characters>().set_headings(headings);
}

/// Between the players who share a screen.
fn middle_of_players(sim: &Sim) -> Option<Vec3> {
    if sim.world.assets().settings().split != Split::Shared {
        return None;
    }
    let owned = sim.get::<Characters>().ids().filter(|id| owner(sim, *id).is_some());
    let places: Vec<Vec3> = owned.map(|id| sim.stance(id).position).collect();
    (places.len() > 1).then(|| places.iter().sum::<Vec3>() / places.len() as f32)
}

/// Moves them all by `dt`, so that each is ready when its turn comes.
fn follow_targets(sim: &mut Sim, dt: f32) {
    let middle = middle_of_players(sim);
    let cameras = sim.get_mut::<Cameras>();
    if let Some(glide) = &mut cameras.glide {
        glide.passed += dt;
    }
    cameras.glide.take_if(|glide| glide.passed >= glide.seconds + dt);

    let mut rigs = std::mem::take(&mut cameras.rigs);
    for (id, follower) in &mut rigs {
        let Some(
            aim @ Aim {
                target: Some(target), ..
            },
        ) = Aim::of(&sim.world, *id)
        else {
            continue;
        };
        let (mut point, look) = sight(sim, &aim, target);
        if let Some(middle) = middle
            && sim.get::<Seats>().camera_owners().contains_key(id)
            && !aim.is_steered()
        {
            point = middle + Vec3::Y * eye_height(sim, &aim, target);
        }
        // Leading every jump would be sickening.
        let falls = sim.world.component::<TopDown>(target).is_none();
        let axes = if falls { Vec3::new(1.0, 0.0, 1.0) } else { Vec3::ONE };
        follower.follow(&aim, point, axes, dt, sim.world.metre());
        let mut stance = aim.stance(sim.world.stance(*id), follower.focus, look);
        if aim.mode == CameraMode::Orbit {
            stance.position = follower.keep_clear(sim, target, point, stance.position, dt);
        }
        sim.world.set_stance(*id, stance);
    }
    sim.get_mut::<Cameras>().rigs = rigs;
}

fn eye_height(sim: &Sim, aim: &Aim, target: Id) -> f32 {
    match (aim.walker(&sim.world), sim.get::<Characters>().get(target)) {
        (Some(walker), Some(character)) => character.eyes(walker),
        (Some(walker), None) => walker.height * EYES,
        (None, _) => 0.0,
    }
}

/// The point of its target that a camera goes by, and the way that this looks.
fn sight(sim: &Sim, aim: &Aim, target: Id) -> (Vec3, Vec2) {
    let stance = sim.stance(target);
    let look = sim
        .get::<Characters>()
        .get(target)
        .map_or(vec2(stance.heading(), 0.0), |character| character.look);
    (stance.position + Vec3::Y * eye_height(sim, aim, target), look)
}

impl Follower {
    /// It looks ahead along `axes` only.
    fn follow(&mut self, aim: &Aim, point: Vec3, axes: Vec3, dt: f32, metre: f32) {
        let half = aim.dead_zone.abs() / 2.0;
        let is_fresh = self.track.is_none();
        let [middle, last] = self.track.unwrap_or([point; 2]);
        let middle = middle.max(point - half).min(point + half);
        let went = (point - last) * axes;
        // A longer leap is a return to the start.
        let wanted_lead = if went.length() < 4.0 * metre && dt > 0.0 {
            went / dt * aim.look_ahead
        } else {
            Vec3::ZERO
        };
        self.lead = self.lead.lerp(wanted_lead, dt / (EASING + dt));
        let mut goal = middle + self.lead;
        if let Some(limits) = self.limits {
            goal = goal.clamp(limits.min, limits.max);
        }
        self.focus = if is_fresh || aim.smoothing <= 0.0 {
            goal
        } else {
            self.focus.lerp(goal, dt / (aim.smoothing + dt))
        };
        self.track = Some([middle, point]);
    }

    /// The furthest that an orbit gets from its target's eyes towards where it wants to be. Only what stands still
    /// counts, so that a passing crate does not jerk the view.
    fn keep_clear(&mut self, sim: &mut Sim, target: Id, eyes: Vec3, wanted: Vec3, dt: f32) -> Vec3 {
        let Some(way) = (wanted - eyes).try_normalize() else {
            return wanted;
        };
        let length = eyes.distance(wanted);
        let area = Aabb::spanning(eyes, wanted);
        sim.physics.prepare(
            &sim.world,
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
            let is_loose = surface
                .body
                .is_some_and(|body| sim.physics.give(body, None, way).is_some());
            surface.collision == Collision::Solid && surface.owner != target && !surface.character && !is_loose
        };
        let needed = sim
            .physics
            .sweep(&ball, way, length, &blocks)
            .map_or(0.0, |(hit, _)| 1.0 - hit.distance / length);
        self.squeeze = needed.max(self.squeeze + (needed - self.squeeze) * dt / (EASING + dt));
        wanted.lerp(eyes, self.squeeze)
    }
}
