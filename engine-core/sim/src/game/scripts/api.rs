//! The functions that scripts can call, each with its entry in the reference. None reaches a file or a clock, or the network but by a request.

#![allow(clippy::unit_arg, reason = "it keeps each function of the tables to a line")]

use super::maths::maths;
use super::values::{GONE, Outcome, Part, Thing, kept, lent, number, shown};
use super::{HANDLERS, HOST, Host};
use crate::game::Note;
use crate::game::deeds::ActionError;
use crate::{Variable, chance};
use backlot_document::components::{Deed, DeedKind, Effect, Health, Projectile, Subject};
use backlot_document::{Aabb, AssetKind, Color, Entity, Id};
use glam::Vec3;
use rhai::{Array, Dynamic, Engine, EvalAltResult, ImmutableString as Text, Map};
use std::sync::Arc;

pub(super) const ENDLESS: &str = "it ran for too long, as in a loop without end";
pub(super) const READ_ONLY: &str = "cannot be set this way";
/// Rhai counts all that a list or a map holds, however deep, so these must have room for the whole of a large table.
const MOST_TEXT: usize = 32_000_000;
const MOST_ITEMS: usize = 2_000_000;
const MOST_OPERATIONS: u64 = 500_000;
const MOST_TIMERS: usize = 100_000;
const TASKS: &str = "stand, wander, patrol, chase, search, flee, go_home, jump_up and jump_forward";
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

/// A line of the scripts' reference.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScriptEntry {
    pub section: &'static str,
    pub usage: String,
    pub doc: &'static str,
}

pub(super) type Result<T> = std::result::Result<T, Box<EvalAltResult>>;

fn host<T>(work: impl FnOnce(&mut Host) -> Outcome<T>) -> Result<T> {
    HOST.with_borrow_mut(|host| {
        if !host.has_game {
            return Err("the top of a script runs before there is a game; do this in on_start".into());
        }
        work(host).map_err(Into::into)
    })
}

fn told<T>(outcome: std::result::Result<T, ActionError>) -> Outcome<T> {
    outcome.map_err(|error| error.to_string())
}

/// Rhai writes a property back after any change to what is in it, as in `this.children[0].hidden = true`. It passes over this
/// kind of error then, and reports it for a real assignment.
fn set_by_name(entity: &mut Thing, name: Text, value: Dynamic) -> Result<()> {
    if PROPERTIES.contains(&name.as_str()) {
        return Err(EvalAltResult::ErrorIndexingType(format!("{name} {READ_ONLY}"), rhai::Position::NONE).into());
    }
    host(|host| host.set(entity.0, &name, value))
}

pub(super) fn float(value: &Dynamic) -> Outcome<f32> {
    Ok(number(value)?.clamp(-1e9, 1e9) as f32)
}

fn thing(id: Option<Id>) -> Dynamic {
    id.map_or(Dynamic::UNIT, |id| Dynamic::from(Thing(id)))
}

fn things<'a>(all: impl Iterator<Item = &'a Arc<Entity>>) -> Array {
    all.map(|entity| Dynamic::from(Thing(entity.id))).collect()
}

fn effect(name: &str) -> Outcome<Effect> {
    serde_json::from_value(name.into())
        .map_err(|_| format!("there is no effect \"{name}\"; there are fade, grey, blur, shake and none"))
}

/// Does what a rule's action of that kind does, on an entity if it needs one.
fn act(kind: DeedKind, on: Option<Thing>, fill: impl FnOnce(&Host, &mut Deed) -> Outcome<()>) -> Result<()> {
    host(|host| {
        let mut deed = Deed {
            kind,
            who: Subject::This,
            ..Deed::default()
        };
        fill(host, &mut deed)?;
        let target = on
            .map(|thing| host.entity(thing.0))
            .transpose()?
            .map_or_else(|| backlot_document::IdSource::seeded(0).fresh(), |entity| entity.id);
        told(host.game.perform(&deed, target, None, &mut host.pending))
    })
}

/// Adds or removes a component.
fn refit(entity: Thing, name: &str, wanted: bool) -> Result<()> {
    host(|host| {
        let (old, descriptor) = (host.entity(entity.0)?, host.descriptor(name)?);
        let mut new = Entity::clone(&old);
        match wanted {
            true if old.component(&descriptor.name).is_none() => new.insert(descriptor.default.clone()),
            true => {}
            false => new.remove(&descriptor.name),
        }
        host.game.write_entity(new, &mut host.pending);
        Ok(())
    })
}

/// A cell is a number if it reads as one.
fn cell(table: &backlot_document::Table, text: &str) -> Dynamic {
    let number = |digits: String| {
        digits
            .parse()
            .map(Dynamic::from_int)
            .or_else(|_| digits.parse().map(Dynamic::from_float))
            .ok()
    };
    table.number(text).and_then(number).unwrap_or_else(|| text.into())
}

fn rows(table: &str, wanted: Option<&str>) -> Result<Array> {
    host(|host| {
        let path = host.asset(AssetKind::Table, table)?;
        let contents = host
            .game
            .world
            .assets()
            .blob(&path)
            .ok_or("")?
            .table()
            .map_err(|error| format!("{path}, line {}: {error}", error.line))?;
        // A spreadsheet's header often has capitals where a script has none.
        let mut keys: Vec<(String, usize)> = contents.columns.iter().cloned().zip(0..).collect();
        for (index, column) in contents.columns.iter().enumerate() {
            let small = column.to_lowercase();
            if small != *column && host.game.roster.scripted.any_mentions(&format!(".{small}")) {
                keys.push((small, index));
            }
        }
        let map = |row: &[String]| {
            let cells = keys
                .iter()
                .filter_map(|(name, index)| Some((name.into(), cell(contents, row.get(*index)?))));
            Dynamic::from_map(cells.collect())
        };
        match wanted {
            Some(name) => Ok(vec![map(contents
                .row(name)
                .ok_or_else(|| format!("{path} has no row \"{name}\""))?)]),
            None => Ok(contents.rows.iter().map(|row| map(row)).collect()),
        }
    })
}

/// Makes `entity.name` quick to reach. Any other name is found too, by a slower way.
pub(super) fn know_field(engine: &mut Engine, name: &str) -> Outcome<()> {
    if PROPERTIES.contains(&name) {
        return Err(format!("every entity has its own {name}; call this something else"));
    }
    let (read, written) = (name.to_owned(), name.to_owned());
    engine.register_get(name, move |entity: &mut Thing| host(|host| host.get(entity.0, &read)));
    engine.register_set(name, move |entity: &mut Thing, value: Dynamic| {
        host(|host| host.set(entity.0, &written, value))
    });
    Ok(())
}

pub(super) struct Builder {
    pub engine: Engine,
    pub entries: Vec<ScriptEntry>,
}

/// Each function's name is the last word before the bracket of its usage.
macro_rules! functions {
    ($to:ident, $section:literal: $($usage:literal $doc:literal => $($function:expr),+;)*) => {$(
        $to.entries.push(ScriptEntry { section: $section, usage: $usage.into(), doc: $doc });
        let name = $usage.split('(').next().and_then(|head| head.rsplit('.').next()).unwrap_or_default();
        $($to.engine.register_fn(name, $function);)+
    )*};
}

pub(super) use functions;

macro_rules! properties {
    ($to:ident, $section:literal: $($usage:literal $doc:literal => $get:expr $(, $set:expr)?;)*) => {$(
        $to.entries.push(ScriptEntry { section: $section, usage: $usage.into(), doc: $doc });
        let name = $usage.rsplit('.').next().unwrap_or_default();
        $to.engine.register_get(name, $get);
        $($to.engine.register_set(name, $set);)?
    )*};
}

#[rustfmt::skip]
fn entities(to: &mut Builder) {
    to.engine.register_type_with_name::<Thing>("entity").register_type_with_name::<Part>("component");
    to.engine.register_indexer_get(|entity: &mut Thing, name: Text| host(|host| host.get(entity.0, &name)));
    to.engine.register_indexer_set(set_by_name);
    to.engine.register_indexer_get(|part: &mut Part, name: Text| host(|host| host.field(part, &name)));
    to.engine.register_indexer_set(|part: &mut Part, name: Text, value: Dynamic| host(|host| host.set_field(part, &name, value)));
    to.engine.register_fn("==", |a: Thing, b: Thing| a == b).register_fn("!=", |a: Thing, b: Thing| a != b);
    for name in ["to_string", "to_debug"] {
        to.engine.register_fn(name, |entity: Thing| shown(&Dynamic::from(entity))).register_fn(name, |vector: Vec3| shown(&Dynamic::from(vector)));
    }
    to.engine.register_fn("print", |entity: Thing| shown(&Dynamic::from(entity))).register_fn("print", |vector: Vec3| shown(&Dynamic::from(vector)));
    properties! { to, "Entities":
        "entity.name" "Its name in the Outliner. It can be set" =>
            |entity: &mut Thing| host(|host| Ok(host.entity(entity.0)?.name.clone())),
            |entity: &mut Thing, name: Text| host(|host| host.rename(entity.0, &name));
        "entity.exists" "Whether it is still there" => |thing: &mut Thing| host(|host| Ok(host.entity(thing.0).is_ok()));
        "entity.parent" "The entity above it, or `()`. It can be set, and the entity then stays where it is" =>
            |entity: &mut Thing| host(|host| Ok(thing(host.entity(entity.0)?.parent))),
            |entity: &mut Thing, parent: Dynamic| host(|host| host.reparent(entity.0, parent));
        "entity.children" "A list of those just under it" => |thing: &mut Thing| host(|host| Ok(things(host.game.world.scene().children(Some(thing.0)))));
        "entity.hidden" "Whether it is left out of the picture. It can be set" =>
            |thing: &mut Thing| host(|host| Ok(host.entity(thing.0)?.hidden)),
            |thing: &mut Thing, hidden: bool| act(if hidden { DeedKind::Hide } else { DeedKind::Show }, Some(*thing), |_, _| Ok(()));
        "entity.position" "Where it is in the scene. It can be set" =>
            |thing: &mut Thing| host(|host| host.position(thing.0)),
            |entity: &mut Thing, to: Vec3| host(|host| host.shift(entity.0, to - host.game.origin(entity.0).ok_or(GONE)?));
        "entity.rotation" "Degrees, relative to its parent: a number in 2D, and a vector in 3D. It can be set" =>
            |thing: &mut Thing| host(|host| host.field(&host.transform(thing.0), "rotation")),
            |thing: &mut Thing, to: Dynamic| host(|host| host.set_field(&host.transform(thing.0), "rotation", to));
        "entity.velocity" "The speed of a character, an agent, a body or a projectile, in the scene's units a second. It can be set" =>
            |entity: &mut Thing| host(|host| Ok(host.game.velocity(entity.0))),
            |entity: &mut Thing, to: Vec3| host(|host| host.set_velocity(entity.0, to));
        "entity.health_left" "What is left of its Health, or `()`. It can be set" =>
            |entity: &mut Thing| host(|host| Ok(host.game.health(entity.0).map_or(Dynamic::UNIT, Dynamic::from))),
            |entity: &mut Thing, left: Dynamic| host(|host| host.set_health(entity.0, &left));
    }
    functions! { to, "Entities":
        "find(name)" "The first entity with that name, or `()`" => |name: Text| host(|host| Ok(thing(host.game.world.scene().find(&name).map(|entity| entity.id))));
        "entity.find(name)" "The same among those under an entity" =>
            |entity: Thing, name: Text| host(|host| Ok(thing(host.game.world.scene().descendants(Some(entity.0)).find(|entity| entity.name == *name).map(|entity| entity.id))));
        "all_with(component)" "A list of the entities that have a component, such as `\"Pickup\"` or `\"Fly script\"`" => |name: Text| host(|host| {
            let name = &host.descriptor(&name)?.name;
            Ok(things(host.game.world.scene().descendants(None).filter(|entity| entity.component(name).is_some())))
        });
        "entity.has(component)" "Whether it has a component" => |thing: Thing, name: Text| host(|host| Ok(host.entity(thing.0)?.component(&host.descriptor(&name)?.name).is_some()));
        "entity.add(component)" "Gives it a component, whose fields can be set at once" => |thing: Thing, name: Text| refit(thing, &name, true);
        "entity.remove(component)" "Takes one away" => |thing: Thing, name: Text| refit(thing, &name, false);
        "entity.parameter(name)" "What a rule's condition would see, such as `\"grounded\"`" =>
            |thing: Thing, name: Text| host(|host| Ok(f64::from(host.game.parameter_of(thing.0, host.game.holder(thing.0), &name, &host.input))));
        "spawn_at(prefab, position)" "Places a prefab, and gives its entity" => |name: Text, at: Vec3| host(|host| {
            let (path, at) = (host.asset(AssetKind::Scene, &name)?, host.flat(at)?);
            told(host.game.spawn(&path, at, &mut host.pending)).map(Thing)
        });
        "entity.destroy()" "Removes it and all under it, once the step's scripts have run" => |thing: Thing| host(|host| Ok(host.pending.doomed.push(thing.0)));
        "entity.move(by)" "Shifts it along the scene's axes" => |thing: Thing, by: Vec3| host(|host| host.shift(thing.0, by));
        "entity.push(speed)" "Adds a speed to a dynamic body, or throws a character or an agent" => |entity: Thing, speed: Vec3| host(|host| host.push(entity.0, speed));
        "entity.launch(way)" "Sends a Projectile off that way" => |entity: Thing, way: Vec3| host(|host| host.launch(entity.0, way));
        "entity.hurt(amount)" "Takes from its Health; a negative amount heals" => |thing: Thing, amount: i64| host(|host| Ok(host.game.hurt(thing.0, amount, None)));
        "entity.burst(count)" "Sends out particles" => |thing: Thing, count: i64| host(|host| Ok(host.game.burst(thing.0, count.clamp(0, 2000) as u32)));
        "entity.play_clip(clip)" "Plays a clip on its Animator" =>
            |thing: Thing, name: Text| act(DeedKind::PlayClip, Some(thing), |host, deed| Ok(deed.clip = Some(host.clip(thing.0, &name)?)));
        "switch_camera(entity)" "Looks through a camera" => |thing: Thing| act(DeedKind::SwitchCamera, Some(thing), |_, _| Ok(()));
        "entity.after(seconds, name)" "Calls its `on_timer` with that name, once" => |thing: Thing, seconds: Dynamic, name: Text| host(|host| {
            let due = host.game.logic.age + host.game.ticks_in(float(&seconds)?).max(1);
            (host.game.memory.timers.len() < MOST_TIMERS).then(|| host.game.memory.timers.push((due, thing.0, name.into()))).ok_or("too many timers are waiting".into())
        });
        "ray(from, to)" "The first solid thing on a line, as a map of `entity`, `point` and `normal`, or `()`" => |from: Vec3, to: Vec3| host(|host| {
            host.game.refresh_colliders(&mut host.pending);
            let hit = host.game.cast([host.flat(from)?, host.flat(to)?], 0.0, "");
            Ok(hit.map_or(Dynamic::UNIT, |hit| {
                let parts = [("entity", thing(Some(hit.entity))), ("point", Dynamic::from(hit.point)), ("normal", Dynamic::from(hit.normal))];
                Dynamic::from_map(Map::from_iter(parts.map(|(name, value)| (name.into(), value))))
            }))
        });
        "overlapping(position, reach)" "A list of the entities whose colliders are in a box round a point" => |at: Vec3, reach: Dynamic| host(|host| {
            let (at, reach) = (host.flat(at)?, float(&reach)?.clamp(0.0, 200.0 * host.game.world.metre()));
            host.game.refresh_colliders(&mut host.pending);
            Ok(Array::from_iter(host.game.overlapping(Aabb::spanning(at - reach, at + reach), "").into_iter().map(|id| thing(Some(id)))))
        });
    }
}

#[rustfmt::skip]
fn agents(to: &mut Builder) {
    let order = |agent: Thing, task: &str, stride: &str, place: Option<Vec3>| host(|host| {
        let task = serde_json::from_value(task.into()).map_err(|_| format!("there is no task \"{task}\"; there are {TASKS}"))?;
        let stride = serde_json::from_value(stride.into()).map_err(|_| format!("there is no stride \"{stride}\"; there are walk, run, crouch and crawl"))?;
        let (name, place) = (host.entity(agent.0)?.name.clone(), place.map(|point| host.flat(point)).transpose()?);
        host.game.order(agent.0, task, stride, place).ok_or(format!("{name} has no Agent"))
    });
    properties! { to, "Agents":
        "entity.noticed" "The one that its Agent has noticed, or `()`" =>
            |entity: &mut Thing| host(|host| Ok(thing(host.game.agent(entity.0).and_then(|report| report.noticed).map(|(id, _)| id))));
    }
    functions! { to, "Agents":
        "entity.go_to(position, stride)" "Sends its Agent somewhere, by `\"walk\"`, `\"run\"`, `\"crouch\"` or `\"crawl\"`. Its parameter `arrived` or `failed` then comes on" =>
            move |thing: Thing, to: Vec3, stride: Text| order(thing, "stand", &stride, Some(to));
        "entity.order(task, stride)" "Gives it a task, as a state of a Mind does: `\"chase\"`, `\"flee\"`, `\"jump_up\"` and so on" =>
            move |thing: Thing, task: Text, stride: Text| order(thing, &task, &stride, None);
        "entity.enter_state(name)" "Puts its Mind into a state" =>
            |thing: Thing, name: Text| host(|host| host.game.enter_state(thing.0, &name).ok_or(format!("it has no Mind with a state \"{name}\"")));
        "path(from, to)" "A list of the corners of a way over the navmesh of the scene's agents, or `()`" => |from: Vec3, to: Vec3| host(|host| {
            let corners = host.game.way_between([host.flat(from)?, host.flat(to)?]);
            Ok(corners.map_or(Dynamic::UNIT, |all| Dynamic::from_array(all.into_iter().map(Dynamic::from).collect())))
        });
    }
}

#[rustfmt::skip]
fn game(to: &mut Builder) {
    let sound = |on: Option<Thing>, name: &str, volume: Dynamic, pitch: Dynamic| host(|host| {
        let file = host.asset(AssetKind::Sound, name)?;
        Ok(host.game.play_sound(Some(&file), on.map(|entity| entity.0), float(&volume)?, float(&pitch)?))
    });
    let scene = |name: &str, arrive_at: &str, cover: &str, seconds: Dynamic| act(DeedKind::ChangeScene, None, |host, deed| {
        Ok((deed.scene, deed.arrive_at, deed.effect, deed.seconds) = (Some(host.asset(AssetKind::Scene, name)?), arrive_at.into(), effect(cover)?, float(&seconds)?))
    });
    let begin = |name: &str, level: Dynamic, seconds: Dynamic, color: &str| act(DeedKind::Effect, None, |_, deed| {
        Ok((deed.effect, deed.level, deed.seconds, deed.color) = (effect(name)?, float(&level)?, float(&seconds)?, Color::try_from(color.to_owned()).map_err(|error| error.to_string())?))
    });
    functions! { to, "The game":
        "get(name)" "A variable's value; 0 if it has none" => |name: Text| host(|host| Ok(lent(host.game.variables.get(&*name).unwrap_or(&Variable::Count(0)))));
        "set(name, value)" "Sets a variable" => |name: Text, value: Dynamic| host(|host| Ok(_ = host.game.variables.insert(name.into(), kept(value)?)));
        "send(message)" "Tells every rule and script of the scene" => |name: Text| act(DeedKind::SendMessage, None, |_, deed| Ok(deed.message = name.into()));
        "say(text, seconds)" "As the rule's action: with 0, each page waits for the use action" =>
            |text: Text, seconds: Dynamic| host(|host| Ok(host.game.say(&text, float(&seconds)?)));
        "held(action)" "Whether an input action is held: by the player that the script's entity belongs to, or else by any" => |name: Text| host(|host| Ok(host.input_for(&name).holds(&name)));
        "axis(name)" "An input axis, from -1 to 1" => |name: Text| host(|host| Ok(f64::from(host.input_for(&name).axis(&name))));
        "pointer()" "The point of the scene under the mouse, or `()`. In 3D it is on a collider" =>
            || host(|host| Ok(host.input.of(host.owner).pointer.and_then(|pointer| host.game.pointed_at(pointer, host.owner)).map_or(Dynamic::UNIT, |(at, _)| Dynamic::from(at))));
        "time()" "The seconds for which the scene has run" => || HOST.with_borrow(|host| host.game.seconds());
        "random(from, to)" "A number between two, or with two whole numbers one of those from the first to the last" =>
            |from: i64, to: i64| host(|host| Ok(from.min(to).saturating_add((chance::random(&mut host.game.carried.random) * (from.abs_diff(to) as f64 + 1.0)) as i64))),
            |from: Dynamic, to: Dynamic| host(|host| Ok(number(&from)? + chance::random(&mut host.game.carried.random) * (number(&to)? - number(&from)?)));
        "play_sound(sound, volume, pitch)" "Plays a sound. The last two may be left out" =>
            move |name: Text| sound(None, &name, 1.0.into(), 1.0.into()),
            move |name: Text, volume: Dynamic, pitch: Dynamic| sound(None, &name, volume, pitch);
        "entity.play_sound(sound)" "The same from an entity, with the range of its Sound. Without a name, that Sound itself" =>
            move |thing: Thing, name: Text| sound(Some(thing), &name, 1.0.into(), 1.0.into()),
            |entity: Thing| act(DeedKind::PlaySound, Some(entity), |_, _| Ok(()));
        "entity.stop_sound()" "Stops all that sounds from it" => |entity: Thing| act(DeedKind::StopSound, Some(entity), |_, _| Ok(()));
        "play_music(sound, seconds)" "Cross-fades to other music, or with `\"\"` to none" => |name: Text, seconds: Dynamic| act(DeedKind::PlayMusic, None, |host, deed| {
            Ok((deed.sound, deed.seconds) = ((!name.is_empty()).then(|| host.asset(AssetKind::Sound, &name)).transpose()?, float(&seconds)?))
        });
        "set_volume(bus, volume)" "Sets the volume of a bus" => |bus: Text, volume: Dynamic| host(|host| Ok(host.game.set_volume(&bus, float(&volume)?)));
        "effect(name, level, seconds, colour)" "Takes `\"fade\"`, `\"grey\"`, `\"blur\"` or `\"shake\"` to a level from 0 to 1. The colour may be left out" =>
            move |name: Text, level: Dynamic, seconds: Dynamic| begin(&name, level, seconds, "#000000"),
            move |name: Text, level: Dynamic, seconds: Dynamic, color: Text| begin(&name, level, seconds, &color);
        "change_scene(scene, arrive_at, effect, seconds)" "Goes to a scene. All but the first may be left out" =>
            move |name: Text| scene(&name, "", "fade", 0.5.into()),
            move |name: Text, at: Text| scene(&name, &at, "fade", 0.5.into()),
            move |name: Text, at: Text, cover: Text, seconds: Dynamic| scene(&name, &at, &cover, seconds);
        "new_game()" "Goes to the start scene, with only the lasting values" => || act(DeedKind::NewGame, None, |_, _| Ok(()));
        "save(slot)" "Saves the game as the step ends. The message `save_failed` follows if it could not be written" => |slot: Dynamic| host(|host| Ok(_ = host.pending.saves.insert(slot.to_string())));
        "load(slot)" "Loads one as the step ends, or else sends the message `load_failed`" => |slot: Dynamic| host(|host| Ok(host.pending.load = Some(slot.to_string())));
        "row(table, name)" "A row of a table, as a map by its columns" => |table: Text, name: Dynamic| -> Result<Dynamic> { Ok(rows(&table, Some(&name.to_string()))?.remove(0)) };
        "rows(table)" "A list of all its rows" => |table: Text| rows(&table, None);
    }
    let number = |player: Option<u8>| player.map_or(Dynamic::UNIT, |player| Dynamic::from_int(player.into()));
    functions! { to, "Players":
        "players()" "A list of the numbers of those who are in the game" => move || host(|host| Ok(Array::from_iter(host.game.players().iter().map(Some).map(number))));
        "player()" "The number of the player that the event concerns, or `()`" => move || host(|host| Ok(number(host.pending.player)));
        "entity.player()" "The number of the player that it belongs to, or `()`" => move |thing: Thing| host(|host| Ok(number(host.game.owner(thing.0))));
        "character_of(number)" "A player's character, or `()`" => |number: i64| host(|host| Ok(thing(u8::try_from(number).ok().and_then(|player| host.game.character_of(player)))));
        "set_players(count)" "Says how many play at this machine" => |count: i64| act(DeedKind::SetPlayers, None, |_, deed| Ok(deed.amount = count.clamp(1, 8) as i32));
        "host(address, code)" "Lets others join, at an address such as `\"0.0.0.0:7777\"`. With `\"\"` for the code, it makes one" =>
            |at: Text, code: Text| act(DeedKind::Host, None, |_, deed| Ok((deed.listen_at, deed.code) = (at.into(), code.into())));
        "join(address, code)" "Joins a host's game" => |at: Text, code: Text| act(DeedKind::Join, None, |_, deed| Ok((deed.address, deed.code) = (at.into(), code.into())));
        "leave()" "Takes the player that the event concerns out of a network game. For the host, or for no player, that ends it" => || act(DeedKind::Leave, None, |_, _| Ok(()));
    }
    to.entries.push(ScriptEntry { section: "The game", usage: "print(value)".into(), doc: "Writes to the Console" });
    let print = |text: &str| HOST.with_borrow_mut(|host| host.game.note(Note::printed(text.chars().take(2000).collect())));
    to.engine.on_print(print).on_debug(move |text, _, _| print(text));
    for name in AssetKind::DECLARED.map(|(name, _)| name).into_iter().chain(["entity"]) {
        to.engine.register_fn(name, || ());
    }
}

impl Host {
    fn transform(&self, id: Id) -> Part {
        Part(
            id,
            if self.game.world.scene().is_spatial() {
                "Transform3d"
            } else {
                "Transform"
            }
            .into(),
        )
    }

    /// A vector that the scene can take.
    fn flat(&self, vector: Vec3) -> Outcome<Vec3> {
        let usable = vector.abs().cmplt(Vec3::splat(1e9)).all();
        usable
            .then(|| {
                if self.game.world.scene().is_spatial() {
                    vector
                } else {
                    vector.with_z(0.0)
                }
            })
            .ok_or_else(|| format!("{vector} is no usable place or way"))
    }

    fn position(&self, id: Id) -> Outcome<Vec3> {
        self.game.position(id).ok_or_else(|| GONE.into())
    }

    fn shift(&mut self, id: Id, by: Vec3) -> Outcome<()> {
        let (id, by) = (self.entity(id)?.id, self.flat(by)?);
        if by == Vec3::ZERO {
            return Ok(());
        }
        told(self.game.slide(id, by, &mut self.pending))
    }

    fn rename(&mut self, id: Id, name: &str) -> Outcome<()> {
        if self.entity(id)?.name != name {
            self.game.world.change(id, |entity| entity.name = name.into());
        }
        Ok(())
    }

    fn reparent(&mut self, id: Id, parent: Dynamic) -> Outcome<()> {
        self.entity(id)?;
        let parent = match parent.read_lock::<Thing>() {
            Some(parent) => Some(self.entity(parent.0)?.id),
            None if parent.is_unit() => None,
            None => return Err(format!("a parent is an entity or (), and not {}", shown(&parent))),
        };
        told(self.game.reparent(id, parent, &mut self.pending))
    }

    fn set_velocity(&mut self, id: Id, velocity: Vec3) -> Outcome<()> {
        self.entity(id)?;
        let velocity = self.flat(velocity)?;
        told(self.game.set_velocity(id, velocity, &mut self.pending))
    }

    /// A script pushes whatever touches it, so what cannot be pushed is told of and does not stop it.
    fn push(&mut self, id: Id, speed: Vec3) -> Outcome<()> {
        self.entity(id)?;
        if let Err(error) = self.game.push(id, self.flat(speed)?, &mut self.pending) {
            self.game.complain_once(error.to_string());
        }
        Ok(())
    }

    fn launch(&mut self, id: Id, way: Vec3) -> Outcome<()> {
        let entity = self.entity(id)?;
        if !entity.has::<Projectile>() {
            return Err(format!("{} has no Projectile to launch", entity.name));
        }
        self.game.launch(id, self.flat(way)?);
        Ok(())
    }

    fn set_health(&mut self, id: Id, left: &Dynamic) -> Outcome<()> {
        let entity = self.entity(id)?;
        let health = entity
            .get::<Health>()
            .ok_or_else(|| format!("{} has no Health", entity.name))?;
        self.game.set_health(id, health, number(left)?.round() as i64);
        Ok(())
    }

    /// The input of the script's player. An action that the game lacks is never held, which is told of.
    fn input_for(&mut self, action: &str) -> &crate::Input {
        if self
            .game
            .world
            .assets()
            .settings()
            .actions
            .iter()
            .all(|known| known.name != action)
        {
            self.game.complain_once(format!(
                "a script asks for the input action \"{action}\", which the game does not have"
            ));
        }
        self.input.of(self.owner)
    }

    /// Each rig may have a clip of one name, so the entity's own come first.
    fn clip(&self, id: Id, name: &str) -> Outcome<backlot_document::AssetPath> {
        let (scene, assets) = (self.game.world.scene(), self.game.world.assets());
        let clips = scene
            .animator_of(id)
            .and_then(|root| root.get())
            .map(|animator| assets.clips_of(animator))
            .unwrap_or_default();
        let named = clips.into_iter().find(|path| {
            assets
                .clip(path)
                .is_some_and(|clip| clip.name.eq_ignore_ascii_case(name))
        });
        named.cloned().map_or_else(|| self.asset(AssetKind::Clip, name), Ok)
    }
}

fn build() -> Builder {
    let entry = |(_, name, given, doc): &(_, &str, &str, &'static str)| ScriptEntry {
        section: "Events",
        usage: format!("fn {name}({given})"),
        doc,
    };
    let mut to = Builder {
        engine: Engine::new(),
        entries: HANDLERS.iter().map(entry).collect(),
    };
    to.engine
        .set_max_operations(MOST_OPERATIONS)
        .set_max_call_levels(24)
        .set_max_expr_depths(64, 64);
    to.engine
        .set_max_string_size(MOST_TEXT)
        .set_max_array_size(MOST_ITEMS)
        .set_max_map_size(MOST_ITEMS)
        .disable_symbol("eval");
    // It would hold the whole game up, and no count of operations sees that.
    let refuse = |_: Dynamic| -> Result<()> { Err("a script cannot wait; use this.after(seconds, name)".into()) };
    to.engine
        .register_fn("sleep", move |seconds: i64| refuse(seconds.into()))
        .register_fn("sleep", move |seconds: f64| refuse(seconds.into()));
    [entities, agents, game, maths].iter().for_each(|part| part(&mut to));
    to
}

pub(super) fn engine() -> Engine {
    build().engine
}

/// Every event and function, by section.
pub fn script_reference() -> Vec<ScriptEntry> {
    build().entries
}
