//! Rays and shapes cast into a game, and the Fire action that casts one.

use super::Game;
use crate::physics::{Form, Hit, Layers, Solid, Surface};
use crate::stance::Stance;
use crate::turn::Inputs;
use backlot_document::components::{Fire, Health, Sprite, Walker};
use backlot_document::{Aabb, Collision, Id};
use glam::Vec3;

/// A ray that an entity with the Fire component has cast.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Shot {
    pub by: Id,
    pub tick: u64,
    pub from: Vec3,
    pub to: Vec3,
    pub hit: Option<Hit>,
}

/// Queries make the colliders that they need, so they are a part of the game: the same ones at the same ticks give the
/// same game. They meet what a collider on `layer` would; the default layer has no name. In 2D, z is 0.
impl Game {
    /// The first solid thing on a line, or with a `radius` the first that a ball meets on its way along that.
    pub fn cast(&mut self, [from, to]: [Vec3; 2], radius: f32, layer: &str) -> Option<Hit> {
        self.cast_past(
            [from, to],
            radius,
            Layers::named(self.world.assets().settings(), layer),
            &[],
        )
        .map(|(hit, _)| hit)
    }

    /// The entities whose colliders reach into an upright box, sensors too.
    pub fn overlapping(&mut self, area: Aabb, layer: &str) -> Vec<Id> {
        self.physics.prepare(&self.world, area);
        let layers = Layers::named(self.world.assets().settings(), layer);
        let solid = Solid {
            form: Form::Box(area.size().abs() / 2.0),
            stance: Stance {
                position: area.centre(),
                ..Stance::default()
            },
        };
        let found = self
            .physics
            .near(&solid, 0.0)
            .into_iter()
            .filter(|(_, surface)| layers.meet(surface.layers));
        found
            .map(|(hit, _)| hit.entity)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// Returns the body that was hit too. The ray passes through the `own` entities and all that is above or under them. For those
    /// it also stops at a sensor that has Health.
    pub(super) fn cast_past(
        &mut self,
        [from, to]: [Vec3; 2],
        radius: f32,
        layers: Layers,
        ignored: &[Id],
    ) -> Option<(Hit, Option<Id>)> {
        let (way, length, stride) = (
            (to - from).try_normalize()?,
            from.distance(to),
            8.0 * self.world.metre(),
        );
        let ball = Solid {
            form: Form::Capsule(Vec3::ZERO, radius),
            stance: Stance {
                position: from,
                ..Stance::default()
            },
        };
        // It goes a stretch at a time, so that it makes no colliders beyond what it hits.
        for stretch in 0..(length / stride).ceil().min(1000.0) as u32 {
            let reach = length.min((stretch + 1) as f32 * stride);
            let area = Aabb::spanning(from + way * (reach - stride), from + way * reach);
            self.physics.prepare(
                &self.world,
                Aabb {
                    min: area.min - radius,
                    max: area.max + radius,
                },
            );
            let under = |a: Id, b: Id| self.world.scene().lineage(a).any(|above| above.id == b);
            let wanted = |surface: &Surface, _: &dyn Fn() -> Option<Hit>| {
                let is_own = ignored
                    .iter()
                    .any(|id| under(*id, surface.owner) || under(surface.owner, *id));
                let is_alive = || !ignored.is_empty() && self.nearest::<Health>(surface.owner).is_some();
                (surface.collision == Collision::Solid || is_alive()) && layers.meet(surface.layers) && !is_own
            };
            let found = if radius > 0.0 {
                self.physics.sweep(&ball, way, reach, &wanted)
            } else {
                self.physics.ray(from, way, reach, &wanted)
            };
            if let Some((hit, surface)) = found {
                return Some((hit, surface.body));
            }
        }
        None
    }

    /// The last shot of each entity that has fired.
    pub fn shots(&self) -> impl Iterator<Item = &Shot> {
        self.shots.values()
    }

    /// The character that holds an entity, or is it.
    pub(super) fn holder(&self, id: Id) -> Option<Id> {
        self.world
            .scene()
            .lineage(id)
            .map(|above| above.id)
            .find(|id| self.characters.contains_key(id))
    }

    pub(super) fn aims_by_camera(&self, id: Id) -> bool {
        let steers = |holder| self.heading_for(holder).is_none();
        self.world.scene().is_spatial() && self.cameras.active.is_some() && self.holder(id).is_some_and(steers)
    }

    /// Where a shot begins, and its way.
    pub(super) fn muzzle(&self, id: Id) -> (Vec3, Vec3) {
        let (stance, character) = (
            self.stance(id),
            self.holder(id).and_then(|holder| self.characters.get(&holder)),
        );
        if !self.world.scene().is_spatial() {
            let flipped = self.component::<Sprite>(id).is_some_and(|sprite| sprite.flip_x);
            return (
                stance.position,
                character
                    .and_then(|character| character.facing)
                    .unwrap_or(stance.turn * if flipped { -Vec3::X } else { Vec3::X }),
            );
        }
        let eyes = stance.position
            + Vec3::Y
                * self
                    .component::<Walker>(id)
                    .zip(character)
                    .map_or(0.0, |(walker, character)| character.eyes(walker));
        match self
            .cameras
            .of(&self.world, self.owner(id))
            .filter(|_| self.aims_by_camera(id))
            .map(|camera| self.stance(camera))
        {
            // It begins beside the character, and not at what stands between that and the camera.
            Some(Stance { position, turn }) => (
                position + (eyes - position).project_onto_normalized(turn * Vec3::Z),
                turn * Vec3::NEG_Z,
            ),
            None => (eyes, stance.turn * Vec3::NEG_Z),
        }
    }

    pub(super) fn fire(&mut self, input: &Inputs) {
        for &id in self.roster.clone().guns.iter() {
            let Some(gun) = self
                .component::<Fire>(id)
                .filter(|gun| input.of(self.owner(id)).holds(&gun.action))
                .cloned()
            else {
                continue;
            };
            let resting = self
                .shots
                .get(&id)
                .is_some_and(|last| (self.ticks - last.tick) as f32 * self.world.tick() < gun.interval);
            let Some(entity) = self
                .world
                .scene()
                .get(self.holder(id).unwrap_or(id))
                .filter(|_| !resting)
            else {
                continue;
            };
            let ((from, way), metre, layers) = (
                self.muzzle(id),
                self.world.metre(),
                Surface::of_character(&self.world, entity).layers,
            );
            let end = from + way * gun.range.clamp(0.0, 1000.0) * metre;
            let passed = Vec::from_iter([id].into_iter().chain(self.boxed_figures()));
            let solid = self.cast_past([from, end], 0.0, layers, &passed);
            let boxed = self.cast_at_hit_boxes([from, solid.map_or(end, |(hit, _)| hit.point)], id);
            let found = boxed
                .as_ref()
                .map(|(hit, _)| (*hit, Some(self.mover_of(hit.entity))))
                .or(solid);
            let (part, share) = boxed.map_or((String::new(), 1.0), |(_, hit_box)| {
                (hit_box.part, hit_box.damage.max(0.0))
            });
            if !self.roster.hit_boxes.is_empty() {
                self.variables.insert("hit_part".into(), crate::Variable::Text(part));
            }
            let hit = found.map(|(hit, _)| hit);
            self.shots.insert(
                id,
                Shot {
                    by: id,
                    tick: self.ticks,
                    from,
                    to: hit.map_or(end, |hit| hit.point),
                    hit,
                },
            );
            if let Some((hit, body)) = found {
                body.into_iter()
                    .for_each(|body| self.physics.push(body, Some(hit.point), way * gun.push * metre));
                self.note_shot(hit.entity, id);
                self.hurt(hit.entity, (gun.damage as f32 * share).round() as i64, Some(id));
            }
        }
    }
}
