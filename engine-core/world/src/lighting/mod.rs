//! The lights of a 2D scene that reach a view, and how far each shines in every direction before something blocks it.

mod rays;
mod walls;

pub use rays::Reach;

use crate::world::World;
use backlot_document::components::{AmbientLight, Light2d, Parallax, Tint};
use backlot_document::{Bounds, ComponentType, Entity, Id, noise};
use glam::{Vec2, Vec3, Vec4, ivec2};
use std::f32::consts::TAU;
use walls::Walls;

/// The pixels of the picture between the ends of two rays.
const RAY_SPACING: f32 = 1.5;
const MOST_RAYS: usize = 2048;
/// The lights of one picture share so many rays.
const RAYS_IN_ALL: usize = 1 << 19;
/// A light that would have fewer is a dot, in which no shadow could be seen.
const FEWEST_RAYS: usize = 16;
const LONGEST_RANGE: f32 = 5000.0;

/// A light where it shines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lamp<'a> {
    pub light: &'a Light2d,
    pub position: Vec2,
    /// The middle of its cone.
    pub direction: Vec2,
    pub range: f32,
    /// Evenly clockwise from the left, each in the middle of its share of the circle. With none, nothing blocks it.
    pub rays: Vec<Reach>,
    color: Vec3,
    id: Id,
}

impl Lamp<'_> {
    /// Its colour times its intensity, as it flickers at a time.
    pub fn brightness(&self, seconds: f32) -> Vec3 {
        if self.light.flicker <= 0.0 {
            return self.color;
        }
        let seed = xxhash_rust::xxh3::xxh3_64(self.id.to_string().as_bytes());
        let wave = |octave: i32, at: f32| {
            let [from, to] = [0, 1].map(|step| noise(seed, ivec2((at.floor() as i32).wrapping_add(step), octave)));
            let share = at - at.floor();
            from + (to - from) * share * share * (3.0 - 2.0 * share)
        };
        let at = seconds * self.light.flicker_rate;
        let dip = 0.7 * wave(0, at) + 0.3 * wave(1, at * 2.3);
        self.color * (1.0 - self.light.flicker.min(1.0) * dip)
    }

    fn bounds(&self) -> Bounds {
        Bounds::centred(self.position, Vec2::splat(2.0 * self.range))
    }

    /// Where something must be to cast a shadow into an area.
    fn blocked_within(&self, area: Bounds) -> Bounds {
        let lit = self.bounds();
        let between = area.union(Bounds::spanning(self.position, self.position));
        Bounds {
            min: lit.min.max(between.min),
            max: lit.max.min(between.max),
        }
    }
}

/// What multiplies the picture of a 2D scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lighting<'a> {
    pub ambient: Vec3,
    pub lamps: Vec<Lamp<'a>>,
    /// How many entities and cells were looked at to find the lights and what blocks them.
    pub visited: usize,
}

fn ambient(world: &World) -> Vec3 {
    let mut visible = world.with::<AmbientLight>().filter(|id| !world.scene().is_hidden(*id));
    match visible.next().and_then(|id| world.component::<AmbientLight>(id)) {
        Some(ambient) => ambient.color.to_unit().truncate() * ambient.level.clamp(0.0, 2.0),
        None => Vec3::ONE,
    }
}

/// `scrolled` is how far the view is from the parallax origin, or 0 where layers do not scroll.
fn lamp<'a>(world: &'a World, entity: &'a Entity, scrolled: Vec2) -> Option<Lamp<'a>> {
    let light = entity.get::<Light2d>()?;
    let mut color = light.color.to_unit();
    let mut parallax = Vec2::ONE;
    for above in world.scene().lineage(entity.id) {
        if above.hidden {
            return None;
        }
        if let Some(tint) = above.get::<Tint>() {
            color *= tint.color.to_unit() * Vec4::ONE.with_w(tint.opacity.clamp(0.0, 1.0));
        }
        parallax *= above.get::<Parallax>().map_or(Vec2::ONE, |parallax| parallax.factor);
    }
    let matrix = world.scene().matrix(Some(entity.id));
    let lamp = Lamp {
        light,
        position: matrix.translation + scrolled * (1.0 - parallax),
        direction: matrix.x_axis.normalize_or(Vec2::X),
        range: light.range.min(LONGEST_RANGE),
        rays: Vec::new(),
        color: color.truncate() * color.w * light.intensity.clamp(0.0, 10.0),
        id: entity.id,
    };
    (lamp.color.max_element() > 0.0 && lamp.range > 0.0 && lamp.position.is_finite()).then_some(lamp)
}

/// Gives the lamps their rays. Returns how many entities and cells were looked at.
fn cast_shadows(world: &World, lamps: &mut [Lamp], seen: Bounds, zoom: f32) -> usize {
    let most = MOST_RAYS.min(RAYS_IN_ALL / lamps.len().max(1));
    let count_for = |lamp: &Lamp| ((TAU * lamp.range * zoom / RAY_SPACING) as usize).min(most);
    let mut casting: Vec<&mut Lamp> = lamps
        .iter_mut()
        .filter(|lamp| lamp.light.shadows && count_for(lamp) >= FEWEST_RAYS)
        .collect();
    let area_for = |lamp: &Lamp| lamp.blocked_within(seen).grown(world.metre());
    let Some(all) = casting.iter().map(|lamp| area_for(lamp)).reduce(Bounds::union) else {
        return 0;
    };
    let mut walls = Walls::within(world, all);
    for lamp in &mut casting {
        let edges = walls.edges(lamp.id, lamp.position, area_for(lamp));
        if !edges.is_empty() {
            lamp.position = rays::out_of_walls(lamp.position, &edges, world.metre());
            let depth = lamp.light.wall_depth.clamp(0.0, LONGEST_RANGE);
            lamp.rays = rays::cast(lamp.position, &edges, count_for(lamp), lamp.range, depth);
        }
    }
    walls.visited
}

/// The lighting of an area that is drawn at a zoom, or `None` if it would change nothing. `scrolled` is as for a lamp.
pub(crate) fn lighting(world: &World, seen: Bounds, zoom: f32, scrolled: Vec2) -> Option<Lighting<'_>> {
    let mut lighting = Lighting {
        ambient: ambient(world),
        lamps: Vec::new(),
        visited: 0,
    };
    if world.has_any(Light2d::KEY) {
        // A screen effect may yet shake the view by a twentieth of its height.
        let seen = seen.grown(seen.size().y / 20.0);
        let entities: Vec<&Entity> = match world.lights_and_colliders_within(seen) {
            Some(ids) => ids.iter().filter_map(|id| Some(&**world.scene().get(*id)?)).collect(),
            None => world.all::<Light2d>().map(|(entity, _)| entity).collect(),
        };
        lighting.visited = entities.len();
        let lamps = entities.into_iter().filter_map(|entity| lamp(world, entity, scrolled));
        lighting.lamps = lamps.filter(|lamp| lamp.bounds().overlaps(seen)).collect();
        lighting.visited += cast_shadows(world, &mut lighting.lamps, seen, zoom);
    }
    (lighting.ambient != Vec3::ONE || !lighting.lamps.is_empty()).then_some(lighting)
}
