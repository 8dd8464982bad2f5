//! A map's entities as a scene. Each keeps its keys; doors, buttons, teleporters and jump pads also work.

use super::file::{METRE, Map, bounds_of, placed, turned};
use super::geometry::{WORLD, part_name};
use super::keys::Keys;
use crate::builder::Builder;
use backlot_document::components::{
    Action, Camera3d, CameraMode, Collider3d, Environment, Fire, Light, Mesh, Rule, RuleAction, Rules, Subject,
    Transform3d, Walker,
};
use backlot_document::{Aabb, AssetPath, Color, Component, Content, CustomField, CustomKind, Entity, Id, Scene};
use glam::{Vec2, Vec3, vec3};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A player start lies so far above the feet.
const WAIST: f32 = 24.0 / METRE;

/// An entity of the map, with its place.
struct Placed<'a> {
    keys: &'a Keys,
    id: Id,
    position: Vec3,
    /// The number of its brushes' model, and their size.
    brushes: Option<(usize, Vec3)>,
}

fn sensor(size: Vec3) -> Collider3d {
    Collider3d {
        size: size.max(Vec3::splat(0.01)),
        sensor: true,
        ..Collider3d::default()
    }
}

fn when_touched(action: Action) -> Rules {
    Rules {
        rules: vec![Rule {
            then: vec![RuleAction::on(Subject::Other, action)],
            ..Rule::default()
        }],
    }
}

/// The game declares the behaviours, so an importer knows them by their names in files. One whose numbers are out of all
/// bounds is left out.
fn add_behaviour(entity: &mut Entity, name: &str, fields: Value) {
    if let Ok(behaviour) = Component::named(name, fields) {
        entity.insert(behaviour);
    }
}

impl Placed<'_> {
    /// Returns a sensor that it needs beside it.
    fn make_work(&self, entity: &mut Entity, target: Option<&Placed>, gravity: f32) -> Option<Entity> {
        let keys = self.keys;
        let (number, size) = self.brushes?;
        if keys.class().starts_with("trigger_") {
            entity.set(sensor(size));
        }
        match keys.class() {
            "func_door" => {
                let way = match keys.angle().unwrap_or(0.0) {
                    -1.0 => Vec3::Y,
                    -2.0 => Vec3::NEG_Y,
                    angle => turned(Vec2::from_angle(angle.to_radians()).extend(0.0)),
                };
                let far = way.abs().dot(size) - keys.numbers("lip").map_or(8.0, |lip| lip.x) / METRE;
                let to = (way * far.max(0.01) * 1e3).round() / 1e3;
                let named = keys.text("targetname");
                let variable = if named.is_empty() {
                    format!("door {number}")
                } else {
                    named.into()
                };
                add_behaviour(entity, "Door", json!({ "variable": variable, "to": to }));
                let mut near = Entity::new(self.id.named("sensor"), format!("{} sensor", entity.name))
                    .with(entity.transform3d())
                    .with(sensor(size + Vec3::AXES[size.min_position()] * 240.0 / METRE));
                add_behaviour(
                    &mut near,
                    "Switch",
                    json!({ "variable": variable, "kind": "while_touched" }),
                );
                return named.is_empty().then_some(near);
            }
            "trigger_teleport" => {
                entity.set(when_touched(Action::Teleport { to: Some(target?.id) }));
            }
            // Its target is the top of the flight.
            "trigger_push" => {
                let way = target?.position - self.position;
                let seconds = (2.0 * way.y.max(0.1) / gravity.max(0.1)).sqrt();
                let by = ((way / seconds).with_y(gravity * seconds) * 100.0).round() / 100.0;
                entity.set(when_touched(Action::Push { by }));
            }
            "trigger_hurt" => add_behaviour(entity, "Damage", json!({})),
            "trigger_multiple" | "func_button" if target.is_some() => {
                entity.set(sensor(size + 0.1));
                add_behaviour(entity, "Switch", json!({ "variable": keys.text("target") }));
            }
            _ => {}
        }
        None
    }
}

/// Of Quake's size and stride, with a camera for its eyes.
fn player(entity: &mut Entity) -> Entity {
    let transform = entity.transform3d();
    entity.name = "Player".into();
    entity.set(
        Transform3d {
            position: transform.position - Vec3::Y * (WAIST - 0.05),
            ..transform
        }
        .rounded(),
    );
    entity.set(Walker {
        height: 1.72,
        radius: 0.42,
        step: 0.6,
        speed: 7.0,
        jump_height: 1.45,
        ..Walker::default()
    });
    entity.set(Fire::default());
    let lens = Camera3d {
        mode: CameraMode::FirstPerson,
        target: Some(entity.id),
        field_of_view: 70.0,
        ..Camera3d::default()
    };
    Entity::new(entity.id.named("camera"), "Eye camera")
        .with(Transform3d::at(Vec3::Y * 1.55))
        .with(lens)
}

fn place<'a>(keys: &'a Keys, map: &Map, id: Id) -> Placed<'a> {
    let number = keys
        .text("model")
        .strip_prefix('*')
        .and_then(|digits| digits.parse::<usize>().ok());
    let brushes = number
        .filter(|number| *number > 0)
        .and_then(|at| Some((at, bounds_of(*map.models.get(at)?))));
    let middle = brushes.map_or(Aabb::default(), |(_, bounds)| bounds).centre();
    Placed {
        keys,
        id,
        position: placed(keys.numbers("origin").unwrap_or_default()) + middle,
        brushes: brushes.map(|(at, bounds)| (at, bounds.size())),
    }
}

/// The keys that have no better place, as a component named after the entity's class.
fn keys_as_component(keys: &Keys, builder: &mut Builder) -> Component {
    let mut fields = Vec::new();
    for (key, value) in keys.all() {
        if key != "classname" && key != "origin" {
            fields.push((CustomField::new(key, CustomKind::Text), value.as_str().into()));
        }
    }
    let (name, value) = builder.component(keys.class(), fields);
    Component::untyped(&name, value)
}

/// The map has its own light; this is for what is put into it.
fn sky_and_light(id: Id) -> Entity {
    let (sun, transform) = Light::sun();
    let sky = Environment {
        sky: Color([0x2c, 0x38, 0x58, 0xff]),
        horizon: Color([0x8a, 0x84, 0x8c, 0xff]),
        ambient: Color::WHITE,
        ..Environment::default()
    };
    let light = Light {
        shadows: false,
        intensity: 0.6,
        ..sun
    };
    Entity::new(id, "Sky and light").with(transform).with(sky).with(light)
}

/// A map gives its entities no ids, so one is known by its class and its name, or without a name by where it is.
fn identity(keys: &Keys, map: &Map) -> String {
    match keys.text("targetname") {
        "" => format!("{} at {:.2}", keys.class(), place(keys, map, Id::of("")).position),
        named => format!("{} named {named}", keys.class()),
    }
}

pub(super) fn scene(
    name: &str,
    map: &Map,
    all: &[Keys],
    model: &AssetPath,
    content: &Content,
    builder: &mut Builder,
) -> Scene {
    let mut id_for = |key: &str| builder.id_for(&format!("{name}: {key}"));
    let all: Vec<Placed> = all
        .iter()
        .map(|keys| place(keys, map, id_for(&identity(keys, map))))
        .collect();
    let targets: BTreeMap<_, _> = all
        .iter()
        .rev()
        .map(|listed| (listed.keys.text("targetname"), listed))
        .filter(|named| !named.0.is_empty())
        .collect();
    let first = |class: &str| {
        all.iter()
            .find(|listed| listed.keys.class() == class)
            .map(|listed| listed.id)
    };
    let start = ["info_player_start", "info_player_deathmatch", "team_CTF_redplayer"]
        .into_iter()
        .find_map(first);
    let mesh = |part: String| Mesh {
        part,
        shadow: false,
        ..Mesh::of(model)
    };

    let mut scene = Scene::spatial(name);
    let mut groups = BTreeMap::<&str, Vec<Entity>>::new();
    let mut world = Entity::new(id_for("world"), WORLD)
        .with(Transform3d::default())
        .with(mesh(WORLD.into()));
    for listed in &all {
        let class = listed.keys.class();
        let named = listed.keys.text("targetname");
        let component = keys_as_component(listed.keys, builder);
        if class == "worldspawn" {
            world.insert(component);
            continue;
        }
        let mut heading = if listed.brushes.is_none() {
            listed.keys.angle()
        } else {
            None
        };
        if Some(listed.id) == start {
            heading.get_or_insert(0.0);
        }
        let rotation = heading.map_or(Vec3::ZERO, |angle| {
            vec3(0.0, (angle + 90.0).rem_euclid(360.0) - 180.0, 0.0)
        });
        let mut entity = Entity::new(listed.id, format!("{class} {named}").trim_end()).with(
            Transform3d {
                rotation,
                ..Transform3d::at(listed.position)
            }
            .rounded(),
        );
        entity.insert(component);
        let part = listed
            .brushes
            .map(|(number, _)| part_name(number))
            .filter(|name| content.geometry(name).is_some());
        if let Some(part) = part
            && !class.starts_with("trigger_")
        {
            entity.set(mesh(part));
        }
        let beside = listed.make_work(
            &mut entity,
            targets.get(listed.keys.text("target")).copied(),
            builder.document().settings().gravity_3d,
        );
        if Some(listed.id) == start {
            let camera = player(&mut entity);
            let player = scene.push(None, entity);
            scene.push(Some(player), camera);
        } else {
            let group = match class.split('_').next().unwrap_or_default() {
                _ if listed.brushes.is_some() => "Brushes",
                "item" | "weapon" | "ammo" | "holdable" => "Items",
                "info" | "team" => "Starts",
                _ => "Others",
            };
            groups
                .entry(group)
                .or_default()
                .extend([entity].into_iter().chain(beside));
        }
    }
    // A click on a wall should find the entities before it, and not take up the whole map.
    world.locked = true;
    scene.push(None, world);
    scene.push(None, sky_and_light(builder.id_for(&format!("{name}: sky"))));
    for (title, entities) in groups {
        let id = builder.id_for(&format!("{name}: group {title}"));
        let group = scene.push(None, Entity::new(id, title).with(Transform3d::default()));
        for entity in entities {
            scene.push(Some(group), entity);
        }
    }
    scene
}
