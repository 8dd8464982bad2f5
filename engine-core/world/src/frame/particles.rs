//! Particles. Where one is follows from the puff that it left in and its age, so a game keeps only the puffs.

use super::contents::Particle;
use super::spatial_drawings::blend_of;
use crate::chance::random;
use crate::drawing::TreePlace;
use crate::world::World;
use backlot_document::components::{BlendMode, Light2d, Particles, Unlit};
use backlot_document::{AssetKind, Component, ComponentType, Entity, Id};
use glam::{Affine3A, Vec2, Vec3, vec3};

/// No more are drawn, however many there are.
const MOST_PARTICLES: usize = 50_000;
const MOST_IN_A_BURST: u32 = 2000;
/// In seconds.
const LONGEST_LIFE: f32 = 30.0;

/// The particles that leave an emitter in one tick.
#[derive(Clone, Debug)]
pub struct Puff {
    emitter: Component,
    entity: Id,
    blend: BlendMode,
    unlit: bool,
    /// Unless they are drawn on top.
    tree_place: Option<TreePlace>,
    place: Affine3A,
    born: u64,
    count: u32,
    seed: u64,
}

impl Puff {
    /// So many particles at once. `None` if that is none, or the entity has no emitter.
    pub fn burst(
        world: &World,
        entity: &Entity,
        place: impl FnOnce() -> Affine3A,
        born: u64,
        count: u32,
    ) -> Option<Self> {
        Self::new(world, entity, place, born, count.min(MOST_IN_A_BURST))
    }

    /// The same, with those that the emitter's rate sends out in that tick besides.
    pub fn steady(
        world: &World,
        entity: &Entity,
        place: impl FnOnce() -> Affine3A,
        born: u64,
        burst: u32,
    ) -> Option<Self> {
        let particles = entity.get::<Particles>()?;
        let per_tick = f64::from(particles.rate.clamp(0.0, 2000.0) * world.tick());
        let sent_by = |tick: u64| (tick as f64 * per_tick) as u64;
        let steady = if particles.emitting {
            (sent_by(born + 1) - sent_by(born)) as u32
        } else {
            0
        };
        Self::new(world, entity, place, born, burst.min(MOST_IN_A_BURST) + steady)
    }

    fn new(world: &World, entity: &Entity, place: impl FnOnce() -> Affine3A, born: u64, count: u32) -> Option<Self> {
        if count == 0 {
            return None;
        }
        let emitter = entity.component(Particles::NAME)?.clone();
        let seed = xxhash_rust::xxh3::xxh3_64_with_seed(&postcard::to_stdvec(&entity.id).unwrap_or_default(), born);
        let is_in_order = !world.scene().is_spatial() && !entity.get::<Particles>()?.on_top;
        Some(Self {
            emitter,
            entity: entity.id,
            blend: blend_of(world, entity.id),
            unlit: world.nearest::<Unlit>(entity.id).is_some(),
            tree_place: is_in_order.then(|| TreePlace::of(world.scene(), entity.id)),
            place: place(),
            born,
            count,
            seed,
        })
    }

    /// Its emitter and where that was, if it has a place in the drawing order.
    pub fn tree_place(&self) -> Option<(Id, &TreePlace)> {
        Some((self.entity, self.tree_place.as_ref()?))
    }

    pub fn lasts(&self, world: &World, now: u64) -> bool {
        let age = now.saturating_sub(self.born + 1) as f32 * world.tick();
        self.emitter
            .get::<Particles>()
            .is_some_and(|particles| age < particles.life.min(LONGEST_LIFE))
    }
}

/// The way that a particle flies, in its emitter's space, by two numbers from 0 to 1.
fn direction(spatial: bool, spread: f32, lean: f32, around: f32) -> Vec3 {
    if !spatial {
        return Vec2::from_angle((2.0 * lean - 1.0) * spread)
            .rotate(Vec2::NEG_Y)
            .extend(0.0);
    }
    let up = 1.0 - lean * (1.0 - Vec2::from_angle(spread).x);
    let side = Vec2::from_angle(around * std::f32::consts::TAU) * (1.0 - up * up).max(0.0).sqrt();
    vec3(side.x, up, side.y)
}

/// At a time that is counted in ticks.
pub fn particles_of<'a>(world: &'a World, puffs: &[Puff], now: f64) -> Vec<Particle<'a>> {
    let metre = world.metre();
    let mut all = Vec::new();
    for puff in puffs {
        let Some(particles) = puff.emitter.get::<Particles>() else {
            continue;
        };
        let image = particles.image.as_ref().and_then(|path| world.assets().image(path));
        let picture = image.and_then(|image| Some((image, image.frame(particles.frame)?)));
        let mut chance = puff.seed;
        for _ in 0..(puff.count as usize).min(MOST_PARTICLES - all.len()) {
            let [early, fast, lean, around, spin, x, y, z] = [(); 8].map(|()| random(&mut chance) as f32);
            let age = ((now - puff.born as f64) as f32 + early) * world.tick();
            let share = age / particles.life;
            if !(0.0..1.0).contains(&share) {
                continue;
            }
            let way = direction(world.scene().is_spatial(), particles.spread.to_radians(), lean, around);
            let way = puff.place.transform_vector3(way).normalize_or_zero();
            let start = puff
                .place
                .transform_point3((vec3(x, y, z) * 2.0 - 1.0) * particles.area);
            let flight = way * particles.speed * metre * (0.4 + 0.6 * fast) * age;
            let fall = world.up() * world.gravity() * particles.gravity * age * age / 2.0;
            let turn = Vec2::from_angle((particles.spin * (2.0 * spin - 1.0) * age).to_radians());
            let size = particles.size.x + (particles.size.y - particles.size.x) * share;
            all.push(Particle {
                picture,
                position: start + flight - fall,
                right: turn * size * metre / 2.0,
                tint: particles.color.to_unit().lerp(particles.last_color.to_unit(), share),
                glow: particles.glow,
                blend: puff.blend,
                unlit: puff.unlit || particles.glow,
                emitter: puff.tree_place().map(|(emitter, _)| emitter),
            });
        }
    }
    all
}

/// Whether anything moves by itself that the editor should show moving.
pub fn has_live_looks(world: &World) -> bool {
    world.all::<Particles>().next().is_some()
        || world.all::<Light2d>().any(|(_, light)| light.flicker > 0.0)
        || world.has_code(AssetKind::Shader)
}

/// The particles for the editor to show after so many seconds. Each burst comes again and again.
pub fn preview_particles(world: &World, seconds: f32) -> Vec<Particle<'_>> {
    let now = f64::from(seconds + LONGEST_LIFE) / f64::from(world.tick());
    let mut puffs = Vec::new();
    for (entity, particles) in world.all::<Particles>() {
        if world.scene().is_hidden(entity.id) {
            continue;
        }
        let life = (particles.life.clamp(0.0, LONGEST_LIFE) / world.tick()) as u64 + 1;
        let place = world.scene().place(Some(entity.id));
        let burst = if particles.emitting {
            particles.burst
        } else {
            particles.burst.max(12)
        };
        for born in (now as u64).saturating_sub(life)..=now as u64 {
            let burst = if born.is_multiple_of(life + 20) { burst } else { 0 };
            puffs.extend(Puff::steady(world, entity, || place, born, burst));
        }
    }
    particles_of(world, &puffs, now)
}
