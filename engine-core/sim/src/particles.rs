//! Particles. Where one is follows from the puff that it left in and its age, so a game keeps only the puffs.

use crate::World;
use crate::chance::random;
use backlot_document::components::Particles;
use backlot_document::{Component, ComponentType, Entity, Image, PixelRect};
use glam::{Affine3A, Vec2, Vec3, Vec4, vec3};

/// No more are drawn, however many there are.
const MOST: usize = 50_000;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Particle<'a> {
    /// `None` is a soft dot.
    pub picture: Option<(&'a Image, PixelRect)>,
    pub position: Vec3,
    /// Half its height, in the scene's units, along the way that its own right is turned on the screen.
    pub right: Vec2,
    pub tint: Vec4,
    pub glow: bool,
}

/// The particles that leave an emitter in one tick.
#[derive(Clone, Debug)]
pub(crate) struct Puff {
    emitter: Component,
    place: Affine3A,
    born: u64,
    count: u32,
    seed: u64,
}

impl Puff {
    /// With those that the emitter's rate sends out in that tick, and so many more.
    pub(crate) fn of(
        world: &World,
        entity: &Entity,
        place: impl FnOnce() -> Affine3A,
        born: u64,
        (steady, more): (bool, u32),
    ) -> Option<Self> {
        let particles = entity.get::<Particles>()?;
        let by = |tick: u64| (tick as f64 * f64::from(particles.rate.clamp(0.0, 2000.0) * world.tick())) as u64;
        let count = more.min(2000)
            + if steady && particles.emitting {
                (by(born + 1) - by(born)) as u32
            } else {
                0
            };
        let seed = || xxhash_rust::xxh3::xxh3_64_with_seed(&postcard::to_stdvec(&entity.id).unwrap_or_default(), born);
        let emitter = entity.component(Particles::NAME).filter(|_| count > 0)?.clone();
        Some(Self {
            emitter,
            place: place(),
            born,
            count,
            seed: seed(),
        })
    }

    pub(crate) fn lasts(&self, world: &World, now: u64) -> bool {
        self.emitter
            .get::<Particles>()
            .is_some_and(|particles| now.saturating_sub(self.born + 1) as f32 * world.tick() < particles.life.min(30.0))
    }
}

impl World {
    /// At a time that is counted in ticks.
    pub(crate) fn particles_of<'a>(&self, puffs: impl Iterator<Item = &'a Puff>, now: f64) -> Vec<Particle<'_>> {
        let (spatial, metre, mut all) = (self.scene().is_spatial(), self.metre(), Vec::new());
        for (puff, particles) in puffs.filter_map(|puff| Some((puff, puff.emitter.get::<Particles>()?))) {
            let image = particles.image.as_ref().and_then(|path| self.assets().image(path));
            let (picture, mut state) = (
                image.and_then(|image| Some((image, image.frame(particles.frame)?))),
                puff.seed,
            );
            for _ in 0..(puff.count as usize).min(MOST - all.len()) {
                let [early, fast, lean, around, spin, x, y, z] = [(); 8].map(|()| random(&mut state) as f32);
                let age = ((now - puff.born as f64) as f32 + early) * self.tick();
                let (share, spread) = (age / particles.life, particles.spread.to_radians());
                let way = if spatial {
                    let up = 1.0 - lean * (1.0 - Vec2::from_angle(spread).x);
                    let side = Vec2::from_angle(around * std::f32::consts::TAU) * (1.0 - up * up).max(0.0).sqrt();
                    vec3(side.x, up, side.y)
                } else {
                    Vec2::from_angle((2.0 * lean - 1.0) * spread)
                        .rotate(Vec2::NEG_Y)
                        .extend(0.0)
                };
                let start = puff
                    .place
                    .transform_point3((vec3(x, y, z) * 2.0 - 1.0) * particles.area);
                let flight = puff.place.transform_vector3(way).normalize_or_zero()
                    * particles.speed
                    * metre
                    * (0.4 + 0.6 * fast)
                    * age;
                all.extend((0.0..1.0).contains(&share).then(|| Particle {
                    picture,
                    position: start + flight - self.up() * self.gravity() * particles.gravity * age * age / 2.0,
                    right: Vec2::from_angle((particles.spin * (2.0 * spin - 1.0) * age).to_radians())
                        * (particles.size.x + (particles.size.y - particles.size.x) * share)
                        * metre
                        / 2.0,
                    tint: particles.color.to_unit().lerp(particles.last_color.to_unit(), share),
                    glow: particles.glow,
                }));
            }
        }
        all
    }

    /// Whether anything moves by itself that the editor should show moving.
    pub fn has_live_looks(&self) -> bool {
        self.notables()
            .any(|entity| entity.has::<Particles>() || crate::frame::shader_of(entity).is_some())
    }

    /// The particles for the editor to show after so many seconds. Each burst comes again and again.
    pub fn preview_particles(&self, seconds: f32) -> Vec<Particle<'_>> {
        let (now, mut puffs) = (f64::from(seconds + 30.0) / f64::from(self.tick()), Vec::new());
        for (entity, particles) in self
            .all::<Particles>()
            .filter(|(entity, _)| !self.scene().is_hidden(entity.id))
        {
            let (life, place) = (
                (particles.life.clamp(0.0, 30.0) / self.tick()) as u64 + 1,
                self.scene().place(Some(entity.id)),
            );
            let burst = if particles.emitting {
                particles.burst
            } else {
                particles.burst.max(12)
            };
            for born in (now as u64).saturating_sub(life)..=now as u64 {
                let more = if born.is_multiple_of(life + 20) { burst } else { 0 };
                puffs.extend(Puff::of(self, entity, || place, born, (true, more)));
            }
        }
        self.particles_of(puffs.iter(), now)
    }
}
