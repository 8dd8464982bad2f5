//! One character: turns input into walking, jumping, climbing and flying, in 2D and 3D.

use super::gait::Gait;
use super::sliding::{Moved, Slider, Touch};
use crate::input::Input;
use crate::physics::{Physics, Solid, Surface};
use backlot_document::components::{Platformer, Poses, Walker};
use backlot_document::{Aabb, Collision, Id};
use backlot_world::World;
use backlot_world::animation::Posture;
use backlot_world::cameras::EYES;
use backlot_world::stance::{Stance, looking};
use glam::{UVec2, Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};

/// Gravity is this many times stronger on the way up once the jump key is let go.
const CUT_SHORT: f32 = 2.5;
/// A slower rebound than this, in metres a second, is a landing.
const LEAST_BOUNCE: f32 = 3.75;
/// The share of its top speed at which it pushes a body.
const PUSHING: f32 = 0.5;
/// The most that it can be thrown by, in the scene's units a second.
const FASTEST: f32 = 5000.0;

/// What a character's step reads and changes besides itself.
pub(crate) struct Surroundings<'a> {
    pub world: &'a mut World,
    pub physics: &'a mut dyn Physics,
    pub input: &'a Input,
    pub last_input: &'a Input,
    /// The heading of the game's camera, unless the character's own look steers that.
    pub heading: Option<f32>,
}

/// What it stands on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Footing {
    collision: Collision,
    grip: f32,
    /// A body, the point of that which it stands on, and where that point was.
    on: Option<(Id, Vec3, Vec3)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Character {
    /// Where it comes back to.
    pub start: Vec3,
    pub velocity: Vec3,
    footing: Option<Footing>,
    /// How fast it would be going down into the body that it stands on; what stops that is its weight on the body.
    sinking: f32,
    /// It was thrown up by a springy surface, so letting go of jump does not cut that short.
    bounced: bool,
    /// Seconds left in which the ground still counts, and in which a press of jump does.
    coyote: f32,
    eagerness: f32,
    jump_held: bool,
    climbing: bool,
    flying: bool,
    /// A walker's height, while it is not that of standing.
    crouched: Option<f32>,
    /// Degrees left and up.
    pub look: Vec2,
    /// The way that it last went. `None` until it moves, so that the sprite starts as the designer set it.
    pub facing: Option<Vec3>,
    pub faces_left: bool,
    /// It has been aimed, and keeps that facing through its next step whichever way it goes.
    is_aimed: bool,
    /// The velocity that it walks at in its next step, whatever its player asks.
    pub steered: Option<Vec3>,
    /// It has jumped in this step.
    #[serde(skip)]
    pub has_jumped: bool,
}

impl Character {
    pub(crate) fn new(world: &World, id: Id) -> Self {
        let flying = world
            .scene()
            .get(id)
            .and_then(|entity| entity.get::<Walker>())
            .is_some_and(|walker| walker.flying);
        Self {
            start: world.position(id),
            look: vec2(world.stance(id).heading(), 0.0),
            flying,
            ..Self::default()
        }
    }

    /// Forgets what it stood on, after it was moved or reshaped by hand.
    pub(crate) fn let_go(&mut self, world: &World, id: Id) {
        if let Some(footing) = &mut self.footing {
            footing.on = None;
        }
        self.look.x = world.stance(id).heading();
    }

    /// Forgets how it was moving, as it is put back at its start.
    pub(crate) fn reset(&mut self) {
        *self = Self {
            start: self.start,
            jump_held: self.jump_held,
            look: self.look,
            ..Self::default()
        };
    }

    /// Gives it a speed in place of what it had that way, and takes it off the ground.
    pub(crate) fn throw(&mut self, velocity: Vec3) {
        self.velocity =
            self.velocity.reject_from_normalized(velocity.normalize_or_zero()) + velocity.clamp_length_max(FASTEST);
        (self.footing, self.coyote, self.climbing, self.bounced) = (None, 0.0, false, true);
    }

    /// It leaves the ground if that makes it rise faster than it did.
    pub(crate) fn set_velocity(&mut self, velocity: Vec3, up: Vec3) {
        if velocity.dot(up) > self.velocity.dot(up).max(0.0) {
            self.throw(velocity);
        }
        self.velocity = velocity.clamp_length_max(FASTEST);
    }

    pub(crate) fn aim(&mut self, way: Vec3, is_spatial: bool) {
        self.is_aimed = true;
        self.face(way);
        if is_spatial {
            let tilt = vec2(way.with_y(0.0).length(), way.y).to_angle().to_degrees();
            self.look = vec2(vec2(-way.z, -way.x).to_angle().to_degrees(), tilt.clamp(-89.0, 89.0));
        }
    }

    fn face(&mut self, way: Vec3) {
        self.facing = way.try_normalize().or(self.facing);
        if way.x != 0.0 {
            self.faces_left = way.x < 0.0;
        }
    }

    /// Is not carried along by a body that has leapt.
    pub(crate) fn step_off(&mut self, body: Id) {
        if let Some(footing) = &mut self.footing {
            footing.on.take_if(|(ground, ..)| *ground == body);
        }
    }

    pub(crate) fn solid(&self, world: &World, id: Id) -> Option<Solid> {
        Solid::of_character(world, id, self.crouched)
    }

    /// One of the values that it gives a state machine. `up` is nothing for one that does not fall.
    pub(crate) fn parameter(&self, name: &str, up: Vec3) -> Option<f32> {
        Some(match name {
            "speed" => (self.velocity - up * self.velocity.dot(up)).length(),
            "rise" => self.velocity.dot(up),
            // Before its first step it has yet to find the ground.
            "grounded" => (self.footing.is_some() || (self.velocity.dot(up) == 0.0 && !self.climbing)).into(),
            "crouching" => self.crouched.is_some().into(),
            "climbing" => self.climbing.into(),
            "posture" => f32::from(match (self.parameter("grounded", up)?, self.parameter("speed", up)?) {
                (0.0, _) => Posture::Jumping,
                _ if self.crouched.is_some() => Posture::Crouching,
                (_, ..0.2) => Posture::Standing,
                (_, ..2.0) => Posture::Walking,
                _ => Posture::Running,
            } as u8),
            _ => return None,
        })
    }

    /// How far above a walker's feet its eyes are.
    pub(crate) fn eyes(&self, walker: &Walker) -> f32 {
        self.crouched.unwrap_or(walker.height) * EYES
    }

    /// Returns what it touches, or `None` if it fell out of the level and was put back.
    pub(crate) fn step(&mut self, id: Id, surroundings: Surroundings) -> Option<Vec<Surface>> {
        let Surroundings {
            world,
            physics,
            input,
            last_input,
            heading,
        } = surroundings;
        let entity = world.scene().get(id)?.clone();
        let dt = world.tick();
        let metre = world.metre();
        let walker = if world.scene().is_spatial() {
            entity.get::<Walker>()
        } else {
            None
        };
        if let Some(walker) = walker {
            let turn = vec2(-input.axis(&walker.turn), input.axis(&walker.tilt)) * walker.look_speed * dt;
            self.look += if heading.is_none() && turn.is_finite() {
                turn
            } else {
                Vec2::ZERO
            };
            self.look = vec2(self.look.x % 360.0, self.look.y.clamp(-89.0, 89.0));
            self.flying ^= input.holds(&walker.fly) && !last_input.holds(&walker.fly);
        }
        let mut gait = Gait::of(world, &entity, input, heading.unwrap_or(self.look.x))?;
        if let Some(velocity) = self.steered.take() {
            gait = gait.steered(velocity);
        }
        let is_aimed = std::mem::take(&mut self.is_aimed);
        if !is_aimed {
            self.face(gait.way);
        }
        let (Some(solid), skin) = (
            self.solid(world, id),
            if walker.is_some() { 0.01 } else { 0.06 * (metre / 16.0) },
        ) else {
            return None;
        };
        let bounds = solid.bounds();
        let reach = 2.0 * metre + (self.velocity.length() + gait.speed + gait.launch_speed()) * dt;
        physics.prepare(
            world,
            Aabb {
                min: bounds.min - reach,
                max: bounds.max + reach,
            },
        );

        let mut slider = Slider {
            physics,
            solid: &solid,
            id,
            layers: Surface::of_character(world, &entity).layers,
            up: gait.up,
            skin,
            step: gait.step,
            level: Vec2::from_angle(gait.steepest.clamp(1.0, 85.0).to_radians()).x,
            on_platforms: true,
            on_ladders: true,
            ignored: None,
        };
        let (moved, touched, crouched) = match walker {
            Some(walker) if self.flying => (self.fly(&gait, walker, input, heading, dt), Vec::new(), self.crouched),
            _ => {
                gait.speed *= if self.crouched.is_some() { 0.5 } else { 1.0 };
                let moved = self.walk(&mut gait, &mut slider, dt);
                let crouched =
                    walker.and_then(|walker| self.crouch(walker, input.holds(&walker.crouch), &slider, moved.by, dt));
                let touched = slider
                    .touching(moved.by)
                    .into_iter()
                    .map(|(_, surface)| surface)
                    .collect();
                (moved, touched, crouched)
            }
        };
        let reshaped = std::mem::replace(&mut self.crouched, crouched) != crouched;
        self.push(&gait, &moved.walls, physics, (dt, metre));
        self.land(&gait, &moved, physics, (dt, metre));

        let mut stance = world.stance(id).shifted(moved.by);
        let fell =
            -stance.position.dot(gait.up) > physics.pit().max(6.0 * metre - self.start.dot(gait.up)) && !self.flying;
        if fell {
            self.reset();
            stance.position = self.start;
        }
        if walker.is_some() {
            stance = Stance {
                turn: self.turn(&gait, heading.is_some() && !is_aimed, dt),
                ..stance
            };
        }
        // While it is held here, moving it would copy it.
        drop(entity);
        world.set_stance(id, stance);
        if let Some(solid) = self.solid(world, id) {
            physics.wear(id, &solid, reshaped || fell);
        }
        (!fell).then_some(touched)
    }

    /// A walker faces where it looks. Under a camera that it does not steer, it comes to look where it goes.
    fn turn(&mut self, gait: &Gait, follows_way: bool, dt: f32) -> glam::Quat {
        if follows_way && gait.way != Vec3::ZERO {
            let wanted = vec2(-gait.way.z, -gait.way.x).to_angle().to_degrees();
            let short_way = (wanted - self.look.x + 900.0) % 360.0 - 180.0;
            self.look = vec2(self.look.x + short_way.clamp(-720.0 * dt, 720.0 * dt), 0.0);
        }
        looking(self.look.with_y(0.0))
    }

    fn fly(&mut self, gait: &Gait, walker: &Walker, input: &Input, heading: Option<f32>, dt: f32) -> Moved {
        let tilt = if heading.is_some() {
            glam::Quat::IDENTITY
        } else {
            looking(self.look) * looking(self.look.with_y(0.0)).inverse()
        };
        let way = tilt * gait.way + Vec3::Y * (f32::from(gait.jump) - f32::from(input.holds(&walker.crouch)));
        self.velocity = self
            .velocity
            .move_towards(way * gait.speed * 2.0, 2.0 * gait.speed * dt / gait.speed_up.max(dt));
        Moved {
            by: self.velocity * dt,
            ..Moved::default()
        }
    }

    fn walk(&mut self, gait: &mut Gait, slider: &mut Slider, dt: f32) -> Moved {
        let standing_on = self.footing.map(|footing| footing.collision);
        let pressed = gait.jump && !self.jump_held;
        if gait.climb.abs() > 0.5 || self.climbing {
            let ladders = slider
                .touching(Vec3::ZERO)
                .into_iter()
                .filter(|(_, surface)| surface.collision == Collision::Ladder);
            let depth = ladders.map(|(gap, _)| gap.distance).reduce(f32::min);
            let inside =
                depth.is_some_and(|depth| depth < -slider.skin) && !(gait.jump && self.velocity.dot(gait.up) > 0.0);
            let grabs = match standing_on {
                Some(ground) if gait.climb < 0.0 => ground == Collision::Ladder,
                _ => inside,
            };
            self.climbing = depth.is_some() && (grabs || (self.climbing && standing_on.is_none()));
        }
        if pressed && gait.climb < -0.5 && standing_on == Some(Collision::OneWay) {
            (self.jump_held, self.footing, self.coyote) = (true, None, 0.0);
            return Slider {
                on_platforms: false,
                ..*slider
            }
            .slide(Vec3::ZERO, -gait.up * 20.0 * slider.skin, false);
        }
        let wanted = self.steer(gait, dt);
        slider.on_ladders = !self.climbing;
        let ride = self
            .footing
            .and_then(|footing| footing.on)
            .and_then(|(body, local, was)| {
                let by = slider.physics.stance(body)?.carry(local) - was;
                Some(
                    Slider {
                        ignored: Some(body),
                        ..*slider
                    }
                    .cast(Vec3::ZERO, by)
                    .0,
                )
            });
        slider.slide(
            ride.unwrap_or_default(),
            wanted,
            self.footing.is_some() && !self.climbing,
        )
    }

    /// Updates the velocity, and returns how far it wants to move.
    fn steer(&mut self, gait: &Gait, dt: f32) -> Vec3 {
        let mut rise = self.velocity.dot(gait.up);
        let grip = self.footing.map_or(1.0, |footing| footing.grip);
        let change = gait.speed * dt / gait.speed_up.max(dt) * grip;
        let top = if self.climbing {
            gait.climb_speed.min(gait.speed)
        } else {
            gait.speed
        };
        let level = (self.velocity - gait.up * rise).move_towards(gait.way * top, change);

        let held = self.footing.is_some() || self.climbing;
        self.coyote = if held {
            gait.coyote_time.max(dt)
        } else {
            (self.coyote - dt).max(0.0)
        };
        self.eagerness = if gait.jump && !self.jump_held {
            gait.jump_buffer.max(dt)
        } else {
            (self.eagerness - dt).max(0.0)
        };
        self.jump_held = gait.jump;
        if self.coyote > 0.0 && self.eagerness > 0.0 {
            (self.coyote, self.eagerness, self.climbing, rise) = (0.0, 0.0, false, gait.launch_speed());
            self.has_jumped = true;
        }
        if self.climbing {
            self.velocity = level;
            return (level + gait.up * gait.climb * gait.climb_speed) * dt;
        }
        let pull = if rise > 0.0 && !gait.jump && !self.bounced {
            gait.gravity * CUT_SHORT
        } else {
            gait.gravity
        };
        let after = (rise - pull * dt).max(-gait.gravity * gait.longest_fall);
        self.velocity = level + gait.up * after;
        // The mean of the two speeds makes a jump reach its set height at any tick rate.
        (level + gait.up * (rise + after) / 2.0) * dt
    }

    /// A walker's next height. It rises only as far as there is room.
    fn crouch(&self, walker: &Walker, held: bool, slider: &Slider, at: Vec3, dt: f32) -> Option<f32> {
        let now = self.crouched.unwrap_or(walker.height);
        let rate = 4.0 * walker.height * dt;
        let wanted = (if held {
            walker.crouched.min(walker.height)
        } else {
            walker.height
        }) - now;
        let growth = if wanted > 0.0 {
            slider.cast(at, Vec3::Y * wanted.min(rate)).0.y.max(0.0)
        } else {
            wanted.max(-rate)
        };
        Some(now + growth).filter(|height| *height < walker.height - 1e-4)
    }

    /// Shoves the bodies that it walks into, and loses its speed towards all else.
    fn push(&mut self, gait: &Gait, walls: &[Touch], physics: &mut dyn Physics, (dt, metre): (f32, f32)) {
        for (wall, surface) in walls {
            let way = -wall.normal;
            let mut kept = 0.0;
            if let Some((body, (speed, give))) = surface
                .body
                .and_then(|body| Some((body, physics.give(body, None, way)?)))
            {
                kept = gait.way.dot(way).max(0.0) * gait.speed * PUSHING;
                let strength = gait.mass * gait.gravity.max(10.0 * metre) * dt;
                physics.push(body, None, way * ((kept - speed) / give).clamp(0.0, strength));
            }
            self.velocity -= way * (self.velocity.dot(way) - kept).max(0.0);
        }
    }

    fn land(&mut self, gait: &Gait, moved: &Moved, physics: &mut dyn Physics, (dt, metre): (f32, f32)) {
        let fall = -self.velocity.dot(gait.up);
        let stood = self.footing.take().is_some();
        let rebound = moved
            .ground
            .as_ref()
            .map(|(_, ground)| fall * ground.bounce)
            .filter(|speed| *speed > LEAST_BOUNCE * metre);
        if moved.ground.is_some() || (moved.hit_ceiling && fall < 0.0) {
            (self.velocity, self.bounced) = (
                self.velocity + gait.up * (fall + rebound.unwrap_or(0.0)),
                rebound.is_some(),
            );
        }
        self.sinking = if stood { self.sinking + gait.gravity * dt } else { fall };
        let Some((hit, ground)) = &moved.ground else { return };
        match ground
            .body
            .and_then(|body| Some((body, physics.give(body, Some(hit.point), -gait.up)?)))
        {
            Some((body, (speed, give))) => {
                let impulse = (self.sinking - speed).max(0.0) / (give + 1.0 / gait.mass);
                physics.push(body, Some(hit.point), -gait.up * impulse);
                self.sinking -= impulse / gait.mass;
            }
            None => self.sinking = 0.0,
        }
        let on = ground
            .body
            .and_then(|body| Some((body, physics.stance(body)?.inverse().carry(hit.point), hit.point)));
        self.footing = rebound.is_none().then_some(Footing {
            collision: ground.collision,
            grip: ground.friction,
            on,
        });
    }

    /// Counted along its row or column, if the poses have those.
    pub(crate) fn frame(&self, poses: &Poses, falls: bool, (seconds, metre): (f32, f32)) -> u32 {
        let airborne = falls && self.footing.is_none();
        match self.velocity {
            _ if self.climbing => poses.jump,
            velocity if airborne && velocity.y < 0.0 => poses.jump,
            velocity if airborne && velocity.y > 2.8 * metre => poses.fall,
            velocity if velocity.x != 0.0 || (!falls && velocity.y != 0.0) => cycle(poses.run, poses.rate, seconds),
            _ => cycle(poses.idle, poses.rate / 4.0, seconds),
        }
    }
}

/// Where the feet of a platformer character go in a jump to the right at top speed with nothing in the way, counted from
/// where it leaves the ground, tick by tick until it is half its jump height below that. The key is `held`, or
/// only tapped.
pub fn jump_arc(world: &World, id: Id, held: bool) -> Vec<Vec2> {
    const LONGEST: usize = 2000;
    let entity = world.scene().get(id).filter(|entity| entity.has::<Platformer>());
    let Some(gait) = entity.and_then(|entity| Gait::of(world, entity, &Input::default(), 0.0)) else {
        return Vec::new();
    };
    let footing = Footing {
        collision: Collision::Solid,
        grip: 1.0,
        on: None,
    };
    let mut character = Character {
        velocity: Vec3::X * gait.speed,
        footing: Some(footing),
        ..Character::default()
    };
    let mut arc = vec![Vec2::ZERO];
    while let Some(last) = arc
        .last()
        .filter(|last| last.y <= gait.jump_height / 2.0 && arc.len() < LONGEST)
    {
        let by = character.steer(
            &Gait {
                way: Vec3::X,
                jump: held || arc.len() == 1,
                ..gait
            },
            world.tick(),
        );
        character.footing = None;
        arc.push(last + by.truncate());
    }
    arc
}

/// The frame that a looping run of frames has reached.
pub(crate) fn cycle(run: UVec2, rate: f32, seconds: f32) -> u32 {
    let length = run.y.saturating_sub(run.x).saturating_add(1);
    run.x + (seconds * rate) as u32 % length
}
