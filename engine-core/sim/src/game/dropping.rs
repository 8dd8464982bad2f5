//! Lets some entities fall into place, with all the others standing still.

use super::progress::Game;
use crate::input::Input;
use crate::physics::is_character;
use backlot_document::components::{
    Block, Body, BodyKind, Collider, Collider3d, Joint, Mesh, Sprite, TileLayer, Traits,
};
use backlot_document::{Component, Document, Entity, Id};
use backlot_world::{World, sprite_rect};

/// What still moves after so many seconds stays where it then is.
const LONGEST: f32 = 10.0;

/// The entities where they come to rest. Those that fall out of the level are left out.
pub fn settled(world: &World, ids: &[Id]) -> Vec<Entity> {
    let mut game = Game::new(with_only_falling(world, ids));
    let most_ticks = (LONGEST / world.tick()) as u64;
    while game.ticks() < most_ticks && !game.sim.physics.is_asleep() {
        game.step(&Input::default());
    }

    let mut rested = world.clone();
    let mut entities = Vec::new();
    for &id in ids {
        let stance = game.sim.stance(id);
        if -stance.position.dot(world.up()) > game.sim.physics.pit() {
            continue;
        }
        rested.set_stance(id, stance);
        let Some(entity) = rested.scene().get(id) else {
            continue;
        };
        entities.push(if world.scene().is_spatial() {
            Entity::clone(entity).with(entity.transform3d().rounded())
        } else {
            Entity::clone(entity).with(entity.transform().rounded())
        });
    }
    entities
}

fn with_only_falling(placed: &World, ids: &[Id]) -> World {
    let mut world = placed.clone();
    let acts =
        |component: &&Component| component.traits().contains(Traits::ACTS) || component.untyped_fields().is_some();
    for entity in placed.scene().entities() {
        for component in entity.components().iter().filter(acts) {
            world.change(entity.id, |entity| entity.remove(component.name()));
        }
        if let Some(joint) = entity.get::<Joint>().filter(|joint| joint.motor) {
            world.set(
                entity.id,
                Joint {
                    motor: false,
                    ..joint.clone()
                },
            );
        }
    }
    for entity in ids.iter().filter_map(|id| placed.scene().get(*id)) {
        let body = entity.get::<Body>().cloned().unwrap_or_default();
        let upright = body.upright || is_character(placed, entity);
        world.set(
            entity.id,
            Body {
                kind: BodyKind::Dynamic,
                gravity: 1.0,
                drag: body.drag.max(0.2),
                upright,
                ..body
            },
        );
        for part in placed.scene().branch(entity.id) {
            world.change(part.id, |part| make_solid(placed.assets(), part));
        }
    }
    world
}

/// Gives an entity that would not collide the shape of what it shows.
fn make_solid(assets: &Document, entity: &mut Entity) {
    if let Some(collider) = entity.get::<Collider>().cloned() {
        entity.set(Collider {
            sensor: false,
            ladder: false,
            one_way: false,
            ..collider
        });
    } else if let Some(rect) = entity.get::<Sprite>().map(|sprite| sprite_rect(sprite, assets)) {
        entity.set(Collider {
            size: rect.size(),
            offset: rect.centre(),
            ..Collider::default()
        });
    }
    if let Some(layer) = entity.get::<TileLayer>().cloned() {
        entity.set(TileLayer {
            collides: true,
            ..layer
        });
    }
    if let Some(collider) = entity.get::<Collider3d>().cloned() {
        entity.set(Collider3d {
            sensor: false,
            ..collider
        });
    }
    if let Some(mesh) = entity.get::<Mesh>().cloned() {
        entity.set(Mesh { solid: true, ..mesh });
    }
    if let Some(block) = entity.get::<Block>().cloned() {
        entity.set(Block { solid: true, ..block });
    }
}
