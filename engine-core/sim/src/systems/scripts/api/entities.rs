//! The functions that find, make, move and remove entities.

use super::builder::{Builder, act_on, functions};
use super::properties::shift;
use crate::entities;
use crate::systems::behaviours::{self, Projectile, Ray, health};
use crate::systems::scripts::error::{Result, RhaiResult, ScriptError};
use crate::systems::scripts::host::{Host, in_game};
use crate::systems::scripts::memory::Scripts;
use crate::systems::scripts::values::{EntityRef, entity_list, entity_or_unit, float, number};
use crate::systems::{effects, parameters};
use backlot_document::components::Action;
use backlot_document::{Aabb, AssetKind, AssetPath, Entity};
use glam::Vec3;
use rhai::{Array, Dynamic, ImmutableString as Text};

const MOST_PARTICLES: i64 = 2000;
/// Of `overlapping`, in metres.
const LONGEST_REACH: f32 = 200.0;

pub(super) fn register(api: &mut Builder) {
    functions! { api, "Entities":
        "find(name)" "The first entity with that name, or `()`" => find;
        "entity.find(name)" "The same among those under an entity" => find_under;
        "all_with(component)"
            "A list of the entities that have a component, such as `\"Pickup\"` or `\"Fly script\"`" => all_with;
        "entity.has(component)" "Whether it has a component" => has;
        "entity.add(component)" "Gives it a component, whose fields can be set at once" => add;
        "entity.remove(component)" "Takes one away" => remove;
        "entity.parameter(name)" "What a rule's condition would see, such as `\"grounded\"`" => parameter;
        "spawn_at(prefab, position)" "Places a prefab, and gives its entity" => spawn_at;
        "entity.destroy()" "Removes it and all under it, once the step's scripts have run" => destroy;
        "entity.move(by)" "Shifts it along the scene's axes" =>
            |entity: EntityRef, by: Vec3| in_game(|host| shift(host, entity, by));
        "entity.teleport(to)" "Puts it where another entity is. A body comes to rest there" =>
            |entity: EntityRef, to: EntityRef| act_on(entity, &Action::Teleport { to: Some(to.0) });
        "entity.push(speed)" "Adds a speed to a dynamic body, or throws a character or an agent" => push;
        "entity.launch(way)" "Sends a Projectile off that way" => launch;
        "entity.hurt(amount)" "Takes from its Health; a negative amount heals" => hurt;
        "entity.burst(count)" "Sends out particles" => burst;
        "entity.play_clip(clip)" "Plays a clip on its Animator" => play_clip;
        "switch_camera(entity)" "Looks through a camera" => |camera: EntityRef| act_on(camera, &Action::SwitchCamera {});
        "entity.after(seconds, name)" "Calls its `on_timer` with that name, once" => after;
        "ray(from, to)" "The first solid thing on a line, as a map of `entity`, `point` and `normal`, or `()`" => ray;
        "overlapping(position, reach)" "A list of the entities whose colliders are in a box round a point" =>
            overlapping;
    }
}

fn find(name: Text) -> RhaiResult<Dynamic> {
    in_game(|host| Ok(entity_or_unit(host.sim.world.find(&name))))
}

fn find_under(root: EntityRef, name: Text) -> RhaiResult<Dynamic> {
    in_game(|host| {
        let found = host
            .sim
            .world
            .scene()
            .descendants(Some(root.0))
            .find(|entity| entity.name == *name);
        Ok(entity_or_unit(found.map(|entity| entity.id)))
    })
}

fn all_with(component: Text) -> RhaiResult<Array> {
    in_game(|host| {
        Ok(entity_list(
            host.sim.world.with_component(&host.descriptor(&component)?.name),
        ))
    })
}

fn has(entity: EntityRef, component: Text) -> RhaiResult<bool> {
    in_game(|host| {
        Ok(host
            .entity(entity)?
            .component(&host.descriptor(&component)?.name)
            .is_some())
    })
}

fn add(entity: EntityRef, component: Text) -> RhaiResult<()> {
    in_game(|host| {
        let mut new = Entity::clone(host.entity(entity)?);
        let descriptor = host.descriptor(&component)?;
        if new.component(&descriptor.name).is_none() {
            new.insert(descriptor.default.clone());
            let code = &descriptor.default;
            if let Some(path) = code.code(AssetKind::Script).or_else(|| code.code(AssetKind::Shader)) {
                host.sim.notes.note_asset(&path);
            }
            entities::write_entity(&mut host.sim, new);
        }
        Ok(())
    })
}

fn remove(entity: EntityRef, component: Text) -> RhaiResult<()> {
    in_game(|host| {
        let mut new = Entity::clone(host.entity(entity)?);
        new.remove(&host.descriptor(&component)?.name);
        entities::write_entity(&mut host.sim, new);
        Ok(())
    })
}

fn parameter(entity: EntityRef, name: Text) -> RhaiResult<f64> {
    in_game(|host| Ok(parameters::parameter(&host.sim, entity.0, host.sim.holder(entity.0), &name).into()))
}

fn spawn_at(prefab: Text, position: Vec3) -> RhaiResult<EntityRef> {
    in_game(|host| {
        let prefab = host.asset(AssetKind::Scene, &prefab)?;
        let position = host.vector(position)?;
        Ok(EntityRef(entities::spawn(&mut host.sim, &prefab, position)?))
    })
}

fn destroy(entity: EntityRef) -> RhaiResult<()> {
    in_game(|host| {
        host.sim.pending.doomed.push(entity.0);
        Ok(())
    })
}

/// A script pushes whatever touches it, so what cannot be pushed is told of and does not stop it.
fn push(entity: EntityRef, speed: Vec3) -> RhaiResult<()> {
    in_game(|host| {
        let id = host.id(entity)?;
        let speed = host.vector(speed)?;
        if let Err(error) = entities::push(&mut host.sim, id, speed) {
            host.sim.notes.complain_once(error.to_string());
        }
        Ok(())
    })
}

fn launch(entity: EntityRef, way: Vec3) -> RhaiResult<()> {
    in_game(|host| {
        let found = host.entity(entity)?;
        if !found.has::<Projectile>() {
            return Err(ScriptError::Lacks {
                entity: found.name.clone(),
                wanted: "Projectile to launch".into(),
            });
        }
        let way = host.vector(way)?;
        behaviours::launch(&mut host.sim, entity.0, way, None);
        Ok(())
    })
}

fn hurt(entity: EntityRef, amount: Dynamic) -> RhaiResult<()> {
    in_game(|host| {
        health::hurt_exactly(&mut host.sim, entity.0, number(&amount)?, None);
        Ok(())
    })
}

fn burst(entity: EntityRef, count: i64) -> RhaiResult<()> {
    in_game(|host| {
        effects::burst(&mut host.sim, entity.0, count.clamp(0, MOST_PARTICLES) as u32);
        Ok(())
    })
}

fn play_clip(entity: EntityRef, name: Text) -> RhaiResult<()> {
    let clip = in_game(|host| find_clip(host, entity, &name))?;
    act_on(entity, &Action::PlayClip { clip: Some(clip) })
}

/// Each rig may have a clip of one name, so the entity's own come first.
fn find_clip(host: &Host, entity: EntityRef, name: &str) -> Result<AssetPath> {
    let assets = host.sim.world.assets();
    let animator = host.sim.world.scene().animator_of(entity.0).and_then(|root| root.get());
    let mut clips = animator.into_iter().flat_map(|animator| assets.clips_of(animator));
    match clips.find(|path| {
        assets
            .clip(path)
            .is_some_and(|clip| clip.name.eq_ignore_ascii_case(name))
    }) {
        Some(path) => Ok(path.clone()),
        None => host.asset(AssetKind::Clip, name),
    }
}

fn after(entity: EntityRef, seconds: Dynamic, name: Text) -> RhaiResult<()> {
    in_game(|host| {
        let due = host.sim.state.age + host.sim.ticks_in(float(&seconds)?).max(1);
        host.sim.get_mut::<Scripts>().start_timer(due, entity.0, &name)
    })
}

fn ray(from: Vec3, to: Vec3) -> RhaiResult<Dynamic> {
    in_game(|host| {
        entities::refresh_colliders(&mut host.sim);
        let ray = Ray::on_layer(&host.sim.world, host.vector(from)?, host.vector(to)?, "");
        let Some((hit, _)) = behaviours::cast_past(&mut host.sim, ray, &[]) else {
            return Ok(Dynamic::UNIT);
        };
        let entries = [
            ("entity".into(), Dynamic::from(EntityRef(hit.entity))),
            ("point".into(), Dynamic::from(hit.point)),
            ("normal".into(), Dynamic::from(hit.normal)),
        ];
        Ok(Dynamic::from_map(entries.into()))
    })
}

fn overlapping(position: Vec3, reach: Dynamic) -> RhaiResult<Array> {
    in_game(|host| {
        let position = host.vector(position)?;
        let reach = float(&reach)?.clamp(0.0, LONGEST_REACH * host.sim.world.metre());
        entities::refresh_colliders(&mut host.sim);
        Ok(entity_list(behaviours::overlapping(
            &mut host.sim,
            Aabb::spanning(position - reach, position + reach),
            "",
        )))
    })
}
