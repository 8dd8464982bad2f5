//! Lets some entities fall into place, with all the others standing still.

use super::Game;
use crate::{Input, World, sprite_rect};
use backlot_document::components::{
    Animator, Block, Body, BodyKind, Collider, Collider3d, FollowPath, Joint, Mesh, Mover, Platformer, Sprite,
    TileLayer, TopDown, Walker,
};
use backlot_document::{ComponentType, Entity, Id};

/// What still moves after so many seconds stays where it then is.
const LONGEST: f32 = 10.0;

impl World {
    /// The entities where they come to rest. Those that fall out of the level are left out.
    pub fn settled(&self, ids: &[Id]) -> Vec<Entity> {
        let mut world = self.clone();
        let acting = [
            Body::NAME,
            backlot_document::components::Rules::NAME,
            Mover::NAME,
            Animator::NAME,
            FollowPath::NAME,
            Platformer::NAME,
            TopDown::NAME,
            Walker::NAME,
            "Door",
            "Patrol",
            "Agent",
            "Spawner",
            "Projectile",
            "Health",
            "Widget",
        ];
        let acts = |component: &backlot_document::Component| {
            acting.contains(&component.name()) || component.untyped_fields().is_some()
        };
        for entity in self
            .scene()
            .entities()
            .filter(|entity| entity.components().iter().any(acts))
        {
            world.change(entity.id, |entity| {
                let gone = Vec::from_iter(entity.components().iter().filter(|component| acts(component)).cloned());
                gone.iter().for_each(|component| entity.remove(component.name()));
            });
        }
        for entity in self
            .scene()
            .entities()
            .filter(|entity| entity.get::<Joint>().is_some_and(|joint| joint.motor))
        {
            world.change(entity.id, |entity| {
                entity.set(Joint {
                    motor: false,
                    ..entity.get::<Joint>().cloned().unwrap_or_default()
                })
            });
        }
        for entity in ids.iter().filter_map(|id| self.scene().get(*id)) {
            let stays_upright = crate::physics::is_character(self, entity);
            let settings = entity.get::<Body>().cloned().unwrap_or_default();
            let body = Body {
                kind: BodyKind::Dynamic,
                gravity: 1.0,
                drag: settings.drag.max(0.2),
                upright: settings.upright || stays_upright,
                ..settings
            };
            world.change(entity.id, |entity| entity.set(body));
            self.scene()
                .branch(entity.id)
                .for_each(|part| world.change(part.id, |part| self.make_solid(part)));
        }
        let mut game = Game::new(world);
        let (ticks, idle) = ((LONGEST / self.tick()) as u64, Input::default());
        while game.ticks < ticks && !game.physics.is_asleep() {
            game.step(&idle);
        }
        let mut world = self.clone();
        let landed = |id: &&Id| -game.stance(**id).position.dot(self.up()) <= game.physics.pit();
        let rested = |id: &Id| {
            world.set_stance(*id, game.stance(*id));
            let entity = Entity::clone(world.scene().get(*id)?);
            let (flat, spatial) = (entity.transform().rounded(), entity.transform3d().rounded());
            Some(if self.scene().is_spatial() {
                entity.with(spatial)
            } else {
                entity.with(flat)
            })
        };
        ids.iter().filter(landed).filter_map(rested).collect()
    }

    /// Gives an entity that would not collide the shape of what it shows.
    fn make_solid(&self, entity: &mut Entity) {
        if let Some(collider) = entity.get::<Collider>().cloned() {
            entity.set(Collider {
                sensor: false,
                ladder: false,
                one_way: false,
                ..collider
            });
        } else if let Some(rect) = entity.get::<Sprite>().map(|sprite| sprite_rect(sprite, self.assets())) {
            entity.set(Collider {
                size: rect.size(),
                offset: rect.centre(),
                ..Collider::default()
            });
        }
        entity.get::<TileLayer>().cloned().into_iter().for_each(|layer| {
            entity.set(TileLayer {
                collides: true,
                ..layer
            })
        });
        entity.get::<Collider3d>().cloned().into_iter().for_each(|collider| {
            entity.set(Collider3d {
                sensor: false,
                ..collider
            })
        });
        entity
            .get::<Mesh>()
            .cloned()
            .into_iter()
            .for_each(|mesh| entity.set(Mesh { solid: true, ..mesh }));
        entity
            .get::<Block>()
            .cloned()
            .into_iter()
            .for_each(|block| entity.set(Block { solid: true, ..block }));
    }
}
