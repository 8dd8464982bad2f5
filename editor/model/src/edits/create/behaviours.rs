//! The Add menu's ready behaviours, sounds and effects, in either kind of scene.

use super::adding;
use super::preset::Behaviour;
use crate::editor::Editor;
use crate::editor::transaction::Transaction;
use crate::edits::assets::{art_scale, starters};
use crate::edits::components::furnishing;
use crate::edits::placement::{self, empty_at};
use crate::state::play::is_steered;
use backlot_document::components::{
    Agent, Block, Collider, Collider3d, Poses, ScreenEffect, Sprite, TopDown, Transform, Transform3d,
};
use backlot_document::{Color, ComponentType, Entity, Form, Scene};
use backlot_sim::components::{Damage, Health, Melee, Patrol, Projectile, Spawner};
use glam::{Vec2, Vec3, uvec2, vec3};
use std::sync::Arc;

pub(super) fn add_behaviour(editor: &mut Editor, behaviour: Behaviour) {
    if let Some(edit) = give_to_the_selection(editor, behaviour) {
        return editor.submit(Ok(edit));
    }
    let id = editor.fresh_id();
    let middle = placement::middle_of_view(editor);
    let recipe = Recipe::of(behaviour);
    let mut sprite = Sprite::default();
    if let Some(look) = &recipe.look
        && editor.scene().is_some_and(|scene| !scene.is_spatial())
    {
        sprite = starters::starter_sprite(editor, look.starter);
    }
    let Some(scene) = editor.scene() else { return };
    let mut entity = empty_at(scene, id, Form::label(&format!("{behaviour:?}")), middle);
    let sensor = !matches!(behaviour, Behaviour::Door | Behaviour::Loot | Behaviour::Draggable);
    match recipe.look {
        Some(Look { size, tint, .. }) if scene.is_spatial() => {
            entity.set(Block {
                size,
                tint,
                texture_size: 0.0,
                solid: !sensor,
                ..Block::default()
            });
            if sensor {
                entity.set(Collider3d {
                    size,
                    offset: Vec3::Y * size.y / 2.0,
                    sensor,
                    ..Collider3d::default()
                });
            }
        }
        Some(_) => {
            let size = backlot_world::sprite_rect(&sprite, editor.document()).size();
            entity.set(Transform::at(
                middle.truncate() - Vec2::Y * size.y * art_scale::art_scale(editor) / 2.0,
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
    for name in recipe.components {
        furnishing::furnish(editor, &mut entity, name);
    }
    match behaviour {
        Behaviour::Enemy => fit_enemy(scene, &mut entity),
        Behaviour::WaveSpawner => {
            let across = if scene.is_spatial() { Vec3::Z } else { Vec3::Y };
            entity.set(Spawner {
                every: 1.0,
                at_most: 5,
                total: 10,
                spread: (Vec3::X + across) * 2.0 * art_scale::metre(editor),
                ..Spawner::default()
            });
        }
        Behaviour::Melee => entity.set(Melee::default()),
        Behaviour::Loot => entity.set(Health {
            full: 1,
            ..Health::default()
        }),
        Behaviour::ScreenWrap => {
            entity.set(Projectile {
                speed: 4.0,
                life: 600.0,
                damage: 0,
                ..Projectile::default()
            });
            // It flies along x, as in 2D.
            if scene.is_spatial() {
                entity.set(Transform3d {
                    rotation: Vec3::Y * -90.0,
                    ..entity.transform3d()
                });
            }
        }
        _ => {}
    }
    let also = if entity.has::<Damage>() {
        furnishing::characters_given_health(editor)
    } else {
        Vec::new()
    };
    editor.submit(adding::add_from_menu(editor, entity, also));
}

/// A melee attack goes on what is selected if that can wield one, or else on the scene's first character that has none.
fn give_to_the_selection(editor: &Editor, behaviour: Behaviour) -> Option<Transaction> {
    if behaviour != Behaviour::Melee {
        return None;
    }
    let can_wield = |entity: &&Arc<Entity>| {
        let is_enemy = entity.has::<Agent>() || entity.has::<Patrol>();
        (is_steered(entity) || is_enemy) && !entity.has::<Melee>()
    };
    let characters = editor.scene()?.descendants(None).filter(|entity| is_steered(entity));
    let mut wielder = Entity::clone(editor.selected().chain(characters).find(can_wield)?);
    furnishing::furnish(editor, &mut wielder, Melee::NAME);
    let id = wielder.id;
    let label = format!("Give {} a melee attack", wielder.name);
    Some(Transaction::new(label, editor.put([wielder])).selecting([id]))
}

/// What a ready behaviour is made of.
struct Recipe {
    components: &'static [&'static str],
    look: Option<Look>,
}

impl Recipe {
    fn of(behaviour: Behaviour) -> Self {
        let look = |starter, size, [red, green, blue]: [u8; 3]| {
            Some(Look {
                starter,
                size,
                tint: Color([red, green, blue, 0xff]),
            })
        };
        let (components, look): (&[&str], _) = match behaviour {
            Behaviour::Hazard => (&["Damage"], look("spikes", vec3(1.0, 0.5, 1.0), [0xff, 0x50, 0x50])),
            Behaviour::Enemy => (
                &["Patrol", "Damage", "Health"],
                look("beetle", Vec3::ONE, [0xc0, 0x60, 0xff]),
            ),
            Behaviour::Checkpoint => (
                &["Checkpoint"],
                look("lantern", vec3(0.5, 2.0, 0.5), [0x60, 0xe0, 0x90]),
            ),
            Behaviour::Switch => (&["Switch"], look("plate", vec3(1.0, 0.25, 1.0), [0x60, 0xc0, 0xff])),
            Behaviour::Door => (&["Door"], look("gate", vec3(1.5, 2.0, 0.3), [0xc0, 0x90, 0x60])),
            Behaviour::Exit => (&["SceneExit"], look("flag", vec3(1.0, 2.0, 1.0), [0xff, 0xe0, 0x60])),
            Behaviour::Spawner | Behaviour::WaveSpawner => (&["Spawner"], None),
            Behaviour::Melee => (&["Melee"], None),
            Behaviour::Loot => (&["Health", "Loot"], look("crate", Vec3::ONE, [0xff, 0xc8, 0x80])),
            Behaviour::Draggable => (&["Draggable"], look("crate", Vec3::ONE, [0x80, 0xd0, 0xff])),
            Behaviour::ScreenWrap => (&["ScreenWrap"], look("beetle", Vec3::splat(0.5), [0xc0, 0xc0, 0xc0])),
            Behaviour::Sound => (&["Sound"], None),
            Behaviour::Particles => (&["Particles"], None),
            Behaviour::Effect => (&[], None),
        };
        Self { components, look }
    }
}

fn fit_enemy(scene: &Scene, entity: &mut Entity) {
    // Seen from above, there are no ledges to turn at, and nothing lands on it.
    let from_above = scene.entities().any(|other| other.has::<TopDown>());
    if from_above {
        entity.set(Patrol {
            to: Vec3::X * 64.0,
            ..Patrol::default()
        });
    }
    if !scene.is_spatial() {
        entity.set(Poses {
            run: uvec2(0, 1),
            rate: 8.0,
            ..Poses::default()
        });
    }
    entity.set(Damage {
        stompable: !from_above,
        ..Damage::default()
    });
    entity.set(Health {
        full: 1,
        grace: 0.0,
        ..Health::default()
    });
}

/// A starter picture in 2D, and a block in 3D.
struct Look {
    starter: &'static str,
    size: Vec3,
    tint: Color,
}
