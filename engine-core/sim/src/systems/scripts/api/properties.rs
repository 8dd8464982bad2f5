//! What a script reads and sets on an entity: what every entity has, its components, and the fields of its scripts.

use super::builder::{Builder, act_on, properties};
use crate::entities;
use crate::systems::behaviours::health::{self, Health};
use crate::systems::scripts::error::{READ_ONLY, Result, RhaiResult, ScriptError};
use crate::systems::scripts::host::{Host, describe, in_game};
use crate::systems::scripts::values::{ComponentRef, EntityRef, entity_list, entity_or_unit, number};
use backlot_document::ComponentType;
use backlot_document::components::{Action, Transform, Transform3d};
use glam::Vec3;
use rhai::{Array, Dynamic, Engine, EvalAltResult, ImmutableString as Text, Position};

const PROPERTIES: [&str; 10] = [
    "name",
    "exists",
    "parent",
    "children",
    "hidden",
    "position",
    "rotation",
    "velocity",
    "health_left",
    "noticed",
];

pub(super) fn register(api: &mut Builder) {
    let engine = &mut api.engine;
    engine
        .register_type_with_name::<EntityRef>("entity")
        .register_type_with_name::<ComponentRef>("component");
    engine.register_indexer_get(|entity: &mut EntityRef, name: Text| in_game(|host| host.get(*entity, &name)));
    engine.register_indexer_set(set_by_name);
    engine
        .register_indexer_get(|component: &mut ComponentRef, name: Text| in_game(|host| host.field(component, &name)));
    engine.register_indexer_set(|component: &mut ComponentRef, name: Text, value: Dynamic| {
        in_game(|host| host.set_field(component, &name, value))
    });
    engine.register_fn("==", |a: EntityRef, b: EntityRef| a == b);
    engine.register_fn("!=", |a: EntityRef, b: EntityRef| a != b);
    for name in ["to_string", "to_debug", "print"] {
        engine.register_fn(name, |entity: EntityRef| describe(&Dynamic::from(entity)));
        engine.register_fn(name, |vector: Vec3| describe(&Dynamic::from(vector)));
    }

    properties! { api, "Entities":
        "entity.name" "Its name in the Outliner. It can be set" => name, set_name;
        "entity.exists" "Whether it is still there" => exists;
        "entity.parent" "The entity above it, or `()`. It can be set, and the entity then stays where it is" =>
            parent, set_parent;
        "entity.children" "A list of those just under it" => children;
        "entity.hidden" "Whether it is left out of the picture. It can be set" => is_hidden, set_hidden;
        "entity.position" "Where it is in the scene. It can be set" => position, set_position;
        "entity.rotation" "Degrees, relative to its parent: a number in 2D, and a vector in 3D. It can be set" =>
            rotation, set_rotation;
        "entity.velocity"
            "The speed of a character, an agent, a body or a projectile, in the scene's units a second. It can be set" =>
            velocity, set_velocity;
        "entity.health_left" "What is left of its Health, rounded up, or `()`. It can be set. `entity.Health.left` has the fraction too" => health_left, set_health_left;
    }
}

/// Whether a script may have a variable of this name.
pub(in crate::systems::scripts) fn check_field(name: &str) -> Result<()> {
    if PROPERTIES.contains(&name) {
        return Err(ScriptError::ReservedName(name.into()));
    }
    Ok(())
}

/// Makes `entity.name` quick to reach. Any other name is found too, by a slower way.
pub(in crate::systems::scripts) fn know_field(engine: &mut Engine, name: &str) {
    let read = name.to_owned();
    let written = name.to_owned();
    engine.register_get(name, move |entity: &mut EntityRef| {
        in_game(|host| host.get(*entity, &read))
    });
    engine.register_set(name, move |entity: &mut EntityRef, value: Dynamic| {
        in_game(|host| host.set(*entity, &written, value))
    });
}

/// Rhai writes a property back after any change to what is in it, as in `this.children[0].hidden = true`. It passes over this
/// kind of error then, and reports it for a real assignment.
fn set_by_name(entity: &mut EntityRef, name: Text, value: Dynamic) -> RhaiResult<()> {
    if PROPERTIES.contains(&name.as_str()) {
        return Err(EvalAltResult::ErrorIndexingType(format!("{name} {READ_ONLY}"), Position::NONE).into());
    }
    in_game(|host| host.set(*entity, &name, value))
}

fn name(entity: &mut EntityRef) -> RhaiResult<String> {
    in_game(|host| Ok(host.entity(*entity)?.name.clone()))
}

fn set_name(entity: &mut EntityRef, name: Text) -> RhaiResult<()> {
    in_game(|host| {
        if host.entity(*entity)?.name != *name {
            host.sim.world.change(entity.0, |entity| entity.name = name.into());
        }
        Ok(())
    })
}

fn exists(entity: &mut EntityRef) -> RhaiResult<bool> {
    in_game(|host| Ok(host.entity(*entity).is_ok()))
}

fn parent(entity: &mut EntityRef) -> RhaiResult<Dynamic> {
    in_game(|host| Ok(entity_or_unit(host.entity(*entity)?.parent)))
}

fn set_parent(entity: &mut EntityRef, parent: Dynamic) -> RhaiResult<()> {
    in_game(|host| {
        let id = host.id(*entity)?;
        let parent = match parent.read_lock::<EntityRef>() {
            Some(parent) => Some(host.id(*parent)?),
            None if parent.is_unit() => None,
            None => return Err(ScriptError::NotAParent(host.describe(&parent))),
        };
        Ok(entities::reparent(&mut host.sim, id, parent)?)
    })
}

fn children(entity: &mut EntityRef) -> RhaiResult<Array> {
    in_game(|host| {
        Ok(entity_list(
            host.sim.world.scene().children(Some(entity.0)).map(|child| child.id),
        ))
    })
}

fn is_hidden(entity: &mut EntityRef) -> RhaiResult<bool> {
    in_game(|host| Ok(host.entity(*entity)?.hidden))
}

fn set_hidden(entity: &mut EntityRef, hidden: bool) -> RhaiResult<()> {
    act_on(*entity, &if hidden { Action::Hide {} } else { Action::Show {} })
}

fn position(entity: &mut EntityRef) -> RhaiResult<Vec3> {
    in_game(|host| host.sim.position(entity.0).ok_or(ScriptError::Gone))
}

fn set_position(entity: &mut EntityRef, to: Vec3) -> RhaiResult<()> {
    in_game(|host| shift(host, *entity, to - host.sim.origin(entity.0).ok_or(ScriptError::Gone)?))
}

pub(super) fn shift(host: &mut Host, entity: EntityRef, by: Vec3) -> Result<()> {
    let id = host.id(entity)?;
    let by = host.vector(by)?;
    if by != Vec3::ZERO {
        entities::slide(&mut host.sim, id, by)?;
    }
    Ok(())
}

fn transform(host: &Host, entity: EntityRef) -> ComponentRef {
    let name = if host.sim.world.scene().is_spatial() {
        Transform3d::NAME
    } else {
        Transform::NAME
    };
    ComponentRef {
        entity: entity.0,
        name: name.into(),
    }
}

fn rotation(entity: &mut EntityRef) -> RhaiResult<Dynamic> {
    in_game(|host| host.field(&transform(host, *entity), "rotation"))
}

fn set_rotation(entity: &mut EntityRef, to: Dynamic) -> RhaiResult<()> {
    in_game(|host| host.set_field(&transform(host, *entity), "rotation", to))
}

fn velocity(entity: &mut EntityRef) -> RhaiResult<Vec3> {
    in_game(|host| Ok(entities::velocity(&host.sim, entity.0)))
}

fn set_velocity(entity: &mut EntityRef, velocity: Vec3) -> RhaiResult<()> {
    in_game(|host| {
        let id = host.id(*entity)?;
        let velocity = host.vector(velocity)?;
        Ok(entities::set_velocity(&mut host.sim, id, velocity)?)
    })
}

fn health_left(entity: &mut EntityRef) -> RhaiResult<Dynamic> {
    in_game(|host| Ok(health::health_left(&host.sim, entity.0).map_or(Dynamic::UNIT, Dynamic::from)))
}

fn set_health_left(entity: &mut EntityRef, left: Dynamic) -> RhaiResult<()> {
    in_game(|host| {
        let found = host.entity(*entity)?;
        if !found.has::<Health>() {
            return Err(ScriptError::Lacks {
                entity: found.name.clone(),
                wanted: Health::NAME.into(),
            });
        }
        health::set_health(&mut host.sim, entity.0, number(&left)?.round() as i64);
        Ok(())
    })
}
