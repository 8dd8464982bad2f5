//! The Add menu's ready behaviours, sounds and effects, in either kind of scene.

use super::placement::empty_at;
use crate::Editor;
use crate::play::is_steered;
use backlot_document::components::{
    Bar, Block, Collider, Collider3d, Damage, Door, Fate, Health, Patrol, Pickup, Poses, ScreenEffect, Sprite, Switch,
    TopDown, Transform,
};
use backlot_document::{Color, ComponentType, Entity};
use glam::{Vec3, vec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behaviour {
    Hazard,
    Enemy,
    Checkpoint,
    Switch,
    Door,
    Exit,
    Spawner,
    Sound,
    Particles,
    Effect,
}

/// The Health of what Fire is to knock down.
pub(super) fn target_health() -> Health {
    Health {
        full: 1,
        grace: 0.0,
        at_zero: Fate::Stay,
        tally: "targets".into(),
        when_all: "won".into(),
        ..Health::default()
    }
}

impl Editor {
    pub(super) fn add_behaviour(&mut self, behaviour: Behaviour) {
        let (id, middle) = (self.ids.fresh(), self.middle());
        let starter = match behaviour {
            Behaviour::Hazard => Some("spikes"),
            Behaviour::Enemy => Some("beetle"),
            Behaviour::Checkpoint => Some("lantern"),
            Behaviour::Switch => Some("plate"),
            Behaviour::Door => Some("gate"),
            Behaviour::Exit => Some("flag"),
            _ => None,
        };
        let is_flat = self.scene().is_some_and(|scene| !scene.is_spatial());
        let sprite = starter
            .filter(|_| is_flat)
            .map(|name| self.starter_sprite(name))
            .unwrap_or_default();
        let Some(scene) = self.scene() else { return };
        let (components, look): (&[&str], _) = match behaviour {
            Behaviour::Hazard => (&["Damage"], Some((vec3(1.0, 0.5, 1.0), [0xff, 0x50, 0x50]))),
            Behaviour::Enemy => (&["Patrol", "Damage", "Health"], Some((Vec3::ONE, [0xc0, 0x60, 0xff]))),
            Behaviour::Checkpoint => (&["Checkpoint"], Some((vec3(0.5, 2.0, 0.5), [0x60, 0xe0, 0x90]))),
            Behaviour::Switch => (&["Switch"], Some((vec3(1.0, 0.25, 1.0), [0x60, 0xc0, 0xff]))),
            Behaviour::Door => (&["Door"], Some((vec3(1.5, 2.0, 0.3), [0xc0, 0x90, 0x60]))),
            Behaviour::Exit => (&["SceneExit"], Some((vec3(1.0, 2.0, 1.0), [0xff, 0xe0, 0x60]))),
            Behaviour::Spawner => (&["Spawner"], None),
            Behaviour::Sound => (&["Sound"], None),
            Behaviour::Particles => (&["Particles"], None),
            Behaviour::Effect => (&[], None),
        };
        let (mut entity, sensor) = (
            empty_at(scene, id, format!("{behaviour:?}"), middle),
            behaviour != Behaviour::Door,
        );
        match look.map(|(size, [r, g, b])| (size, Color([r, g, b, 0xff]))) {
            Some((size, tint)) if scene.is_spatial() => {
                entity.set(Block {
                    size,
                    tint,
                    texture_size: 0.0,
                    solid: !sensor,
                    ..Block::default()
                });
                sensor.then(|| {
                    entity.set(Collider3d {
                        size,
                        offset: Vec3::Y * size.y / 2.0,
                        sensor,
                        ..Collider3d::default()
                    })
                });
            }
            Some(_) => {
                let size = backlot_sim::sprite_rect(&sprite, self.document()).size();
                entity.set(Transform::at(
                    middle.truncate() - glam::Vec2::Y * size.y * self.art_scale() / 2.0,
                ));
                entity = entity.with(sprite).with(Collider {
                    size,
                    sensor,
                    ..Collider::default()
                });
            }
            None if behaviour == Behaviour::Effect => {
                entity = Entity::new(id, "Screen effect").with(ScreenEffect::default())
            }
            None => {}
        }
        components.iter().for_each(|name| self.furnish(&mut entity, name));
        if behaviour == Behaviour::Enemy {
            // Seen from above, there are no ledges to turn at, and nothing lands on it.
            let from_above = scene.entities().any(|other| other.has::<TopDown>());
            from_above.then(|| {
                entity.set(Patrol {
                    to: Vec3::X * 64.0,
                    ..Patrol::default()
                })
            });
            is_flat.then(|| {
                entity.set(Poses {
                    run: glam::uvec2(0, 1),
                    rate: 8.0,
                    ..Poses::default()
                })
            });
            entity = entity
                .with(Damage {
                    stompable: !from_above,
                    ..Damage::default()
                })
                .with(Health {
                    full: 1,
                    grace: 0.0,
                    ..Health::default()
                });
        }
        let also = if entity.has::<Damage>() {
            self.characters_given_health()
        } else {
            Vec::new()
        };
        self.add_entity(self.stepped_aside(entity), also);
        self.select([id]);
    }

    /// Hazards and health bars would do nothing for a character that cannot be hurt.
    pub(crate) fn characters_given_health(&self) -> Vec<Entity> {
        let all = self.scene().into_iter().flat_map(|scene| scene.entities());
        let unhurt = all.filter(|entity| is_steered(entity) && !entity.has::<Health>());
        Vec::from_iter(unhurt.map(|entity| {
            let mut entity = Entity::clone(entity);
            self.furnish(&mut entity, Health::NAME);
            entity
        }))
    }

    /// The same for a character that comes after them.
    pub(super) fn give_health_if_needed(&self, entity: &mut Entity) {
        let needs = |entity: &Entity| entity.has::<Damage>() || entity.has::<Bar>();
        if is_steered(entity)
            && self
                .scene()
                .is_some_and(|scene| scene.entities().any(|other| needs(other)))
        {
            self.furnish(entity, Health::NAME);
        }
    }

    /// Fits a behaviour that has just been added to the entity and the scene.
    pub(super) fn fit_behaviour(&self, entity: &mut Entity, name: &str) {
        let last = |wanted: fn(&Entity) -> Option<&String>| {
            self.scene()?
                .descendants(None)
                .filter_map(|other| wanted(other))
                .filter(|name| *name != "won")
                .last()
                .cloned()
        };
        match name {
            Health::NAME if is_steered(entity) => entity.set(Health {
                variable: "health".into(),
                at_zero: Fate::Respawn,
                ..Health::default()
            }),
            Door::NAME => {
                let key = || {
                    last(|other| Some(&other.get::<Pickup>()?.variable).filter(|name| name.contains("key"))).map(
                        |variable| Door {
                            variable,
                            needs_a_key: true,
                            ..Door::default()
                        },
                    )
                };
                let switched = last(|other| Some(&other.get::<Switch>()?.variable)).map(|variable| Door {
                    variable,
                    ..Door::default()
                });
                entity.set(switched.or_else(key).unwrap_or_default());
            }
            _ => {}
        }
        if matches!(name, "Damage" | "Health" | "Door" | "Patrol") && entity.has::<Sprite>() {
            self.furnish(entity, Collider::NAME);
        }
    }
}
