//! The functions for tweens, for moving and aiming at a target, for attacks and loot, and for time and the player's devices.

use super::builder::{Builder, act, act_on, choice, functions};
use crate::systems::actions::moving;
use crate::systems::scripts::error::{Result, RhaiResult, ScriptError};
use crate::systems::scripts::host::{Host, in_game};
use crate::systems::scripts::values::{EntityRef, entity_or_unit, float, from_variable, to_field, to_variable};
use crate::variable::Variable;
use backlot_document::components::{
    Action, Assignment, CursorShape, FieldValue, NamedValue, SpawnDirection, SpawnPlace, Target, Transform,
    Transform3d, Trigger, TweenMode, WhichPlayers,
};
use backlot_document::{AssetKind, Color, ComponentType, Field, Id};
use glam::{Vec2, Vec3};
use rhai::{Dynamic, ImmutableString as Text, Map};
use serde_json::Value;

const CURVES: &str = "linear, sine, quad, cubic, expo, circ, back, elastic and bounce";
const CURSORS: &str = "arrow, hand, crosshair, grab, grabbing, text, forbidden and hidden";

pub(super) fn register(api: &mut Builder) {
    functions! { api, "Tweens and moves":
        "entity.tween(field, to, seconds, options)"
            "Takes `\"position\"`, `\"rotation\"`, `\"scale\"`, a field of its script, or one such as `\"Tint.opacity\"` to a \
             value. The [options](tweens.md#in-scripts) may be left out" =>
            |entity: EntityRef, field: Text, to: Dynamic, seconds: Dynamic| {
                tween(entity, &field, TweenMode::To, to, &seconds, Map::new())
            },
            |entity: EntityRef, field: Text, to: Dynamic, seconds: Dynamic, options: Map| {
                tween(entity, &field, TweenMode::To, to, &seconds, options)
            };
        "entity.tween_by(field, by, seconds, options)" "Tweens a field to its present value and so much more" =>
            |entity: EntityRef, field: Text, by: Dynamic, seconds: Dynamic| {
                tween(entity, &field, TweenMode::By, by, &seconds, Map::new())
            },
            |entity: EntityRef, field: Text, by: Dynamic, seconds: Dynamic, options: Map| {
                tween(entity, &field, TweenMode::By, by, &seconds, options)
            };
        "entity.tween_from(field, from, seconds, options)" "Sets a field, and tweens it back to its present value" =>
            |entity: EntityRef, field: Text, from: Dynamic, seconds: Dynamic| {
                tween(entity, &field, TweenMode::From, from, &seconds, Map::new())
            },
            |entity: EntityRef, field: Text, from: Dynamic, seconds: Dynamic, options: Map| {
                tween(entity, &field, TweenMode::From, from, &seconds, options)
            };
        "entity.stop_tween(name)" "Stops its tweens with that name, or without one all of them" =>
            |entity: EntityRef| act_on(entity, &Action::StopTween { tween: String::new() }),
            |entity: EntityRef, name: Text| act_on(entity, &Action::StopTween { tween: name.into() });
        "entity.move_towards(target, speed, options)"
            "Sends it to an entity or a place, at so many metres a second. The options, which may be left out, are `stop_at`, \
             `give_up`, `through_walls` and `stays_level`" =>
            |entity: EntityRef, target: Dynamic, speed: Dynamic| move_towards(entity, &target, &speed, Map::new()),
            |entity: EntityRef, target: Dynamic, speed: Dynamic, options: Map| move_towards(entity, &target, &speed, options);
        "entity.stop_moving()" "Ends its way to a target" => |entity: EntityRef| act_on(entity, &Action::StopMoving {});
        "entity.aim_at(target, most)" "Has it face an entity or a place, turning by at most so many degrees if that is given" =>
            |entity: EntityRef, target: Dynamic| aim_at(entity, &target, &0.into()),
            |entity: EntityRef, target: Dynamic, most: Dynamic| aim_at(entity, &target, &most);
        "entity.knock_back(from, speed)" "Throws it away from an entity or a place, at so many metres a second" => knock_back;
        "entity.flash(colour, seconds, count)"
            "Tints it for a moment, or with `\"\"` for the colour has it blink out. The count may be left out" =>
            |entity: EntityRef, color: Text, seconds: Dynamic| flash(entity, color, seconds, 1),
            flash;
        "entity.attack()" "Swings its Melee attack" => |entity: EntityRef| act_on(entity, &Action::Attack {});
        "hurt_amount()" "How much is taken from Health, in the Hurt, Hit or Struck that is being answered; otherwise 0" => hurt_amount;
        "entity.drop_loot()" "Drops from its Loot drop" => |entity: EntityRef| act_on(entity, &Action::DropLoot {});
        "spawn_with(prefab, position, values, direction, speed)"
            "Places a prefab with a map of values, such as `#{ amount: 3, \"Health.full\": 5 }`, and gives its entity. It faces \
             a direction, and flies off at so many metres a second, if those are given" =>
            |prefab: Text, position: Vec3, values: Map| spawn(prefab, position, values, Vec3::ZERO, 0.into()),
            |prefab: Text, position: Vec3, values: Map, way: Vec3| spawn(prefab, position, values, way, 0.into()),
            spawn;
    }
    register_feel(api);
}

fn register_feel(api: &mut Builder) {
    let players = WhichPlayers::Concerned;
    functions! { api, "Time and devices":
        "slow_time(scale, seconds)"
            "Runs the world at a share of its speed, or with 0 freezes it, for some seconds of real time. With 0 seconds that \
             holds until it is set again" =>
            |scale: Dynamic, seconds: Dynamic| act(&Action::SlowTime { time_scale: float(&scale)?, lasts: float(&seconds)? });
        "take_control(except)"
            "Keeps the input of the player concerned, or else of all, from the game; but for one input action, if that is given" =>
            move || act(&Action::TakeControl { players, except: String::new() }),
            move |except: Text| act(&Action::TakeControl { players, except: except.into() });
        "give_control()" "Gives control back" => move || act(&Action::GiveControl { players });
        "rumble(strength, seconds)" "Shakes the gamepad of the player concerned, or else of all, with a strength up to 1" =>
            move |strength: Dynamic, seconds: Dynamic| {
                act(&Action::Rumble { strength: float(&strength)?, lasts: float(&seconds)?, players })
            };
        "set_cursor(shape)"
            "Makes the mouse `\"arrow\"`, `\"hand\"`, `\"crosshair\"`, `\"grab\"`, `\"grabbing\"`, `\"text\"`, `\"forbidden\"` or \
             `\"hidden\"`" => set_cursor;
        "set_cursor_image(image, hotspot)" "Makes it an image, which points with `vec(0, 0)` at its top left, or `vec(0.5, 0.5)` at its middle" =>
            set_cursor_image;
        "quit()" "Ends the game" => || act(&Action::Quit {});
    }
}

/// A map of options, of which each is taken once. What is left at the end is a mistake.
struct Options(Map);

impl Options {
    fn text(&mut self, name: &str, usual: &str) -> String {
        self.0.remove(name).map_or(usual.into(), |value| value.to_string())
    }

    fn number(&mut self, name: &str) -> Result<f32> {
        self.0.remove(name).map_or(Ok(0.0), |value| float(&value))
    }

    fn flag(&mut self, name: &str) -> Result<bool> {
        self.0
            .remove(name)
            .map_or(Ok(false), |value| Ok(to_variable(value)?.is_on()))
    }

    fn finish(self, choices: &'static str) -> Result<()> {
        self.0.keys().next().map_or(Ok(()), |name| {
            Err(ScriptError::NoChoice {
                noun: "option",
                name: name.to_string(),
                choices,
            })
        })
    }
}

/// The component and the field that a text such as `Tint.opacity` names.
fn field_named<'a>(host: &'a Host, name: &str) -> Result<Option<(String, &'a Field)>> {
    let Some((component, field)) = name.rsplit_once('.') else {
        return Ok(None);
    };
    let descriptor = host.descriptor(component)?;
    let found = descriptor.form.field(field).ok_or_else(|| ScriptError::NoField {
        component: component.into(),
        field: field.into(),
    })?;
    Ok(Some((descriptor.name.clone(), found)))
}

/// A bare name is a field of the entity's script, or else of its Transform.
fn tweened_field(host: &Host, entity: EntityRef, name: &str) -> Result<(String, String)> {
    if let Some((component, field)) = field_named(host, name)? {
        return Ok((component, field.name.clone()));
    }
    let entity = host.entity(entity)?;
    let registry = host.sim.world.assets().registry();
    let transform = if host.sim.world.scene().is_spatial() {
        Transform3d::NAME
    } else {
        Transform::NAME
    };
    let scripts = entity.components().iter();
    let scripts = scripts.filter(|component| component.code(AssetKind::Script).is_some());
    let mut components = scripts.map(|script| script.name()).chain([transform]);
    match components.find(|component| registry.field(component, name).is_some()) {
        Some(component) => Ok((component.into(), name.into())),
        None => Err(ScriptError::Lacks {
            entity: entity.name.clone(),
            wanted: format!("field {name} to tween"),
        }),
    }
}

fn tween(
    entity: EntityRef,
    name: &str,
    how: TweenMode,
    value: Dynamic,
    seconds: &Dynamic,
    options: Map,
) -> RhaiResult<()> {
    let (component, field) = in_game(|host| tweened_field(host, entity, name))?;
    // It is not kept to the field's range, since it may be a difference.
    let value: Value = match to_variable(value)? {
        Variable::Vector { parts } => parts.to_array().into(),
        Variable::Text(color) => color.into(),
        number @ (Variable::Count(_) | Variable::Number(_)) => number.amount().clamp(-1e9, 1e9).into(),
        other => return Err(ScriptError::WrongKind(other.described()).into()),
    };
    let mut options = Options(options);
    let action = Action::Tween {
        field: Assignment {
            component,
            field,
            value,
        },
        how,
        seconds: float(seconds)?,
        curve: choice("curve", &options.text("curve", "quad"), CURVES)?,
        easing: choice("easing", &options.text("easing", "out"), "in, out and in_out")?,
        repeats: choice(
            "repeat",
            &options.text("repeats", "once"),
            "once, there_and_back, loop and ping_pong",
        )?,
        tween: options.text("name", ""),
    };
    options.finish("curve, easing, repeats and name")?;
    act_on(entity, &action)
}

fn target_of(target: &Dynamic) -> RhaiResult<(Target, Option<Id>, Vec3)> {
    in_game(|host| match to_variable(target.clone())? {
        Variable::Entity { id } => Ok((Target::Entity, Some(host.id(EntityRef(id))?), Vec3::ZERO)),
        Variable::Vector { parts } => Ok((Target::Place, None, host.vector(parts)?)),
        _ => Err(ScriptError::NotATarget(host.describe(target))),
    })
}

fn move_towards(entity: EntityRef, target: &Dynamic, speed: &Dynamic, options: Map) -> RhaiResult<()> {
    let (target, target_entity, place) = target_of(target)?;
    let mut options = Options(options);
    let action = Action::MoveTowards {
        target,
        target_entity,
        target_tag: String::new(),
        place,
        speed: float(speed)?,
        stop_at: options.number("stop_at")?,
        give_up: options.number("give_up")?,
        through_walls: options.flag("through_walls")?,
        stays_level: options.flag("stays_level")?,
    };
    options.finish("stop_at, give_up, through_walls and stays_level")?;
    act_on(entity, &action)
}

fn aim_at(entity: EntityRef, target: &Dynamic, most: &Dynamic) -> RhaiResult<()> {
    let (target, target_entity, place) = target_of(target)?;
    let action = Action::AimAt {
        target,
        target_entity,
        target_tag: String::new(),
        place,
        most_turn: float(most)?,
        stays_level: false,
    };
    act_on(entity, &action)
}

fn knock_back(entity: EntityRef, from: Dynamic, speed: Dynamic) -> RhaiResult<()> {
    let (target, target_entity, place) = target_of(&from)?;
    let action = Action::KnockBack {
        target,
        target_entity,
        target_tag: String::new(),
        place,
        knockback: float(&speed)?,
    };
    act_on(entity, &action)
}

fn flash(entity: EntityRef, color: Text, seconds: Dynamic, count: i64) -> RhaiResult<()> {
    let blink = color.is_empty();
    let tint = if blink {
        Color::WHITE
    } else {
        Color::try_from(color.to_string()).map_err(|error| ScriptError::NotAColor(error.to_string()))?
    };
    let action = Action::Flash {
        blink,
        tint,
        lasts: float(&seconds)?,
        flashes: count.clamp(1, 100) as i32,
    };
    act_on(entity, &action)
}

fn spawn(prefab: Text, position: Vec3, given: Map, way: Vec3, speed: Dynamic) -> RhaiResult<Dynamic> {
    in_game(|host| {
        let mut values = Vec::new();
        let mut fields = Vec::new();
        for (name, value) in given {
            let value = to_variable(value)?;
            match field_named(host, &name)? {
                Some((component, field)) => fields.push(FieldValue {
                    field: Assignment {
                        component,
                        field: field.name.clone(),
                        value: to_field(&field.kind, value, &|kind, name| host.asset(kind, name))?,
                    },
                    ..FieldValue::default()
                }),
                None => values.push(NamedValue {
                    id: None,
                    name: name.into(),
                    value: value.into(),
                }),
            }
        }
        let action = Action::Spawn {
            prefab: Some(host.asset(AssetKind::Scene, &prefab)?),
            at: SpawnPlace::Origin,
            by: host.vector(position)?,
            direction: SpawnDirection::Way,
            way: host.vector(way)?,
            launch_speed: float(&speed)?,
            values,
            fields,
        };
        let shooter = host.sim.pending.this;
        Ok(entity_or_unit(moving::spawn(&mut host.sim, &action, shooter)?))
    })
}

fn hurt_amount() -> RhaiResult<Dynamic> {
    in_game(|host| {
        Ok(match &host.sim.pending.event {
            Some(event) if matches!(event.trigger, Trigger::Hurt | Trigger::Hit | Trigger::Struck) => {
                from_variable(&event.value)
            }
            _ => Dynamic::ZERO,
        })
    })
}

fn set_cursor(shape: Text) -> RhaiResult<()> {
    act(&Action::SetCursor {
        cursor: choice("cursor", &shape, CURSORS)?,
        cursor_image: None,
        hotspot: Vec2::ZERO,
    })
}

fn set_cursor_image(image: Text, hotspot: Vec3) -> RhaiResult<()> {
    act(&Action::SetCursor {
        cursor: CursorShape::Image,
        cursor_image: Some(in_game(|host| host.asset(AssetKind::Image, &image))?),
        hotspot: in_game(|host| host.vector(hotspot))?.truncate(),
    })
}
