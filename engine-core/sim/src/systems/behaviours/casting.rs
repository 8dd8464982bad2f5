//! Rays and shapes cast into a game.
//!
//! A query makes the colliders that it needs, so it is a part of the game: the same ones at the same ticks give the same game.

use super::health::Health;
use crate::physics::{Form, Hit, Layers, Solid, Surface};
use crate::state::Sim;
use backlot_document::components::HitBox;
use backlot_document::{Aabb, Collision, Id};
use backlot_world::World;
use backlot_world::stance::Stance;
use glam::Vec3;
use std::collections::BTreeSet;

/// A ray goes so many metres at a time, so that it makes no colliders beyond what it hits.
const STRETCH: f32 = 8.0;
const MOST_STRETCHES: f32 = 1000.0;

/// A line, or with a radius the way of a ball.
#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub from: Vec3,
    pub to: Vec3,
    pub radius: f32,
    pub layers: Layers,
}

impl Ray {
    /// It meets what a collider on that layer would. The default layer has no name.
    pub(crate) fn on_layer(world: &World, from: Vec3, to: Vec3, layer: &str) -> Self {
        Self {
            from,
            to,
            radius: 0.0,
            layers: Layers::named(world.assets().settings(), layer),
        }
    }
}

/// The first solid thing that a ray meets, with the body that this is a part of. The ray passes through the `shooters`, and all
/// that is above or under them. If it has any, it also stops at a sensor that has Health.
pub(crate) fn cast_past(sim: &mut Sim, ray: Ray, shooters: &[Id]) -> Option<(Hit, Option<Id>)> {
    cast_until(sim, ray, |world, surface| {
        let is_shooter = shooters
            .iter()
            .any(|id| world.is_within(*id, surface.owner) || world.is_within(surface.owner, *id));
        let is_alive = || !shooters.is_empty() && world.nearest::<Health>(surface.owner).is_some();
        (surface.collision == Collision::Solid || is_alive()) && !is_shooter
    })
}

/// The same for the first thing of its layers that is wanted.
pub(crate) fn cast_until(
    sim: &mut Sim,
    ray: Ray,
    is_wanted: impl Fn(&World, &Surface) -> bool,
) -> Option<(Hit, Option<Id>)> {
    let Ray {
        from,
        to,
        radius,
        layers,
    } = ray;
    let world = &sim.world;
    let way = (to - from).try_normalize()?;
    let length = from.distance(to);
    let stretch = STRETCH * world.metre();
    let ball = Solid {
        form: Form::Capsule(Vec3::ZERO, radius),
        stance: Stance {
            position: from,
            ..Stance::default()
        },
    };
    let stops =
        |surface: &Surface, _: &dyn Fn() -> Option<Hit>| layers.meet(surface.layers) && is_wanted(world, surface);
    for count in 1..=(length / stretch).ceil().min(MOST_STRETCHES) as u32 {
        let reach = length.min(count as f32 * stretch);
        let area = Aabb::spanning(from + way * (reach - stretch), from + way * reach);
        sim.physics.prepare(
            world,
            Aabb {
                min: area.min - radius,
                max: area.max + radius,
            },
        );
        let found = if radius > 0.0 {
            sim.physics.sweep(&ball, way, reach, &stops)
        } else {
            sim.physics.ray(from, way, reach, &stops)
        };
        if let Some((hit, surface)) = found {
            return Some((hit, surface.body));
        }
    }
    None
}

/// The entities whose colliders reach into an upright box, sensors too.
pub(crate) fn overlapping(sim: &mut Sim, area: Aabb, layer: &str) -> Vec<Id> {
    sim.physics.prepare(&sim.world, area);
    let layers = Layers::named(sim.world.assets().settings(), layer);
    let solid = Solid {
        form: Form::Box(area.size().abs() / 2.0),
        stance: Stance {
            position: area.centre(),
            ..Stance::default()
        },
    };
    let found = sim
        .physics
        .near(&solid, 0.0)
        .into_iter()
        .filter(|(_, surface)| layers.meet(surface.layers));
    found
        .map(|(hit, _)| hit.entity)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

/// The figures whose hit boxes take a shot in place of their colliders.
pub(super) fn figures_with_hit_boxes(world: &World) -> BTreeSet<Id> {
    let figure = |id: Id| world.scene().animator_of(id).map_or(id, |root| root.id);
    world.with::<HitBox>().map(figure).collect()
}

/// The first hit box on a line, as its figure is posed now, but for those of the one that shoots.
pub(super) fn cast_at_hit_boxes(sim: &Sim, from: Vec3, to: Vec3, shooter: Id) -> Option<(Hit, HitBox)> {
    let hit_boxes = sim.world.with::<HitBox>();
    if hit_boxes.len() == 0 {
        return None;
    }
    let picture = sim.picture();
    let shooter = sim.mover_of(shooter);
    let ray = backlot_document::Ray {
        origin: from,
        direction: (to - from).try_normalize()?,
    };
    let meet = |id: Id| {
        let hit_box = picture.component::<HitBox>(id)?;
        let inverse = picture.scene().place(Some(id)).inverse();
        if !inverse.is_finite() || sim.mover_of(id) == shooter {
            return None;
        }
        let distance = ray.transformed(&inverse).entering()(&hit_box.extent(picture.scene().is_spatial()))?;
        Some((
            Hit {
                entity: id,
                point: ray.at(distance),
                normal: -ray.direction,
                distance,
            },
            hit_box.clone(),
        ))
    };
    let hits = hit_boxes
        .filter_map(meet)
        .filter(|(hit, _)| hit.distance <= from.distance(to));
    hits.min_by(|(a, _), (b, _)| a.distance.total_cmp(&b.distance))
}
