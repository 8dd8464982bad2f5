//! Between the values of scripts, those that a game keeps, and those of components' fields.

use super::{HOST, Host, RUNNING};
use crate::Variable;
use crate::game::writes::is_transform;
use backlot_document::components::Assignment;
use backlot_document::{Descriptor, Entity, FieldKind, Id};
use glam::Vec3;
use rhai::{Array, Dynamic, Map};
use serde_json::Value;
use std::sync::Arc;

/// An entity, as a script holds it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Thing(pub Id);

/// One of its components.
#[derive(Clone)]
pub(super) struct Part(pub Id, pub String);

pub(super) const GONE: &str = "that entity is gone; ask for its exists first";

pub(super) type Outcome<T> = Result<T, String>;

pub(super) fn number(value: &Dynamic) -> Outcome<f64> {
    let number = value.as_float().ok().or(value.as_int().ok().map(|whole| whole as f64));
    number
        .filter(|number| number.is_finite())
        .ok_or_else(|| format!("a number is needed here, and not {}", shown(value)))
}

/// Fails for what cannot be saved.
pub(super) fn kept(value: Dynamic) -> Outcome<Variable> {
    fn within(value: Dynamic, depth: usize) -> Outcome<Variable> {
        let (value, deeper) = (value.flatten(), |inner| within(inner, depth + 1));
        Ok(match () {
            () if depth > 16 => return Err("lists and maps that are kept may lie 16 deep".into()),
            () if value.is_unit() => Variable::Nothing,
            () if value.is_bool() => Variable::Flag(value.cast()),
            () if value.is_int() => Variable::Count(value.cast()),
            () if value.is_float() => Variable::Number(number(&value)?),
            () if value.is_string() || value.is_char() => Variable::Text(value.to_string()),
            () if value.is::<Thing>() => Variable::Entity {
                id: value.cast::<Thing>().0,
            },
            () if value.read_lock::<Vec3>().is_some_and(|vector| vector.is_finite()) => {
                Variable::Vector { parts: value.cast() }
            }
            () if value.is_array() => {
                Variable::List(value.cast::<Array>().into_iter().map(deeper).collect::<Outcome<_>>()?)
            }
            () if value.is_map() => Variable::Map(
                value
                    .cast::<Map>()
                    .into_iter()
                    .map(|(name, item)| Ok((name.into(), deeper(item)?)))
                    .collect::<Outcome<_>>()?,
            ),
            () => return Err("only numbers, texts, flags, vectors, entities, lists and maps can be kept".into()),
        })
    }
    within(value, 0)
}

pub(super) fn lent(value: &Variable) -> Dynamic {
    match value {
        Variable::Nothing => Dynamic::UNIT,
        Variable::Flag(flag) => (*flag).into(),
        Variable::Count(count) => (*count).into(),
        Variable::Number(number) => (*number).into(),
        Variable::Text(text) => text.as_str().into(),
        Variable::Vector { parts } => Dynamic::from(*parts),
        Variable::Entity { id } => Dynamic::from(Thing(*id)),
        Variable::List(all) => Dynamic::from_array(all.iter().map(lent).collect()),
        Variable::Map(all) => Dynamic::from_map(all.iter().map(|(name, item)| (name.into(), lent(item))).collect()),
    }
}

/// For people to read.
pub(super) fn shown(value: &Dynamic) -> String {
    let name = |id| {
        HOST.with(|host| Some(host.try_borrow().ok()?.game.world.scene().get(id)?.name.clone()))
            .unwrap_or("an entity".into())
    };
    match (
        value.read_lock::<Vec3>(),
        value.read_lock::<Thing>(),
        value.read_lock::<Part>(),
    ) {
        (Some(vector), ..) => format!("vec({}, {}, {})", vector.x, vector.y, vector.z),
        (_, Some(entity), _) => name(entity.0),
        (.., Some(part)) => format!("the {} of {}", part.1, name(part.0)),
        _ if value.is_unit() => "nothing".into(),
        _ => value.as_array_ref().map_or_else(
            |_| value.to_string(),
            |all| format!("[{}]", Vec::from_iter(all.iter().map(shown)).join(", ")),
        ),
    }
}

fn of_field(kind: &FieldKind, value: &Value) -> Dynamic {
    match (kind, value) {
        (FieldKind::Number { whole: true, .. }, _) => (value.as_f64().unwrap_or_default() as i64).into(),
        (FieldKind::Number { .. }, _) => value.as_f64().unwrap_or_default().into(),
        (FieldKind::Vector { .. } | FieldKind::Point | FieldKind::Place, _) => Dynamic::from(Vec3::from_array(
            [0, 1, 2].map(|at| value[at].as_f64().unwrap_or_default() as f32),
        )),
        (FieldKind::Entity, Value::String(id)) => {
            Id::try_from(id.clone()).map_or(Dynamic::UNIT, |id| Dynamic::from(Thing(id)))
        }
        (FieldKind::List(item), Value::Array(all)) => {
            Dynamic::from_array(all.iter().map(|element| of_field(item, element)).collect())
        }
        _ => lent(&serde_json::from_value(value.clone()).unwrap_or_default()),
    }
}

impl Host {
    pub(super) fn entity(&self, id: Id) -> Outcome<Arc<Entity>> {
        self.game.world.scene().get(id).cloned().ok_or_else(|| GONE.into())
    }

    /// By its name in files, or its label in the Inspector.
    pub(super) fn descriptor(&self, name: &str) -> Outcome<&Descriptor> {
        let (registry, kind) = (self.game.world.assets().registry(), self.game.world.scene().kind);
        let by_label = || {
            registry
                .descriptors()
                .iter()
                .find(|descriptor| descriptor.label == name && descriptor.suits(kind))
        };
        registry
            .get(name)
            .filter(|descriptor| descriptor.suits(kind))
            .or_else(by_label)
            .ok_or_else(|| format!("there is no component {name} in a {kind} scene"))
    }

    fn for_field(&self, kind: &FieldKind, value: Variable) -> Outcome<Value> {
        let rounded = |number: f64, whole: bool| {
            if whole {
                Value::from(number.round() as i64)
            } else {
                number.into()
            }
        };
        Ok(match (kind, value) {
            (FieldKind::Number { whole, range }, number @ (Variable::Count(_) | Variable::Number(_))) => {
                rounded(number.amount().clamp(range.min, range.max), *whole)
            }
            (FieldKind::Vector { size, whole, range }, Variable::Vector { parts }) => parts.to_array()[..*size]
                .iter()
                .map(|part| rounded(f64::from(*part).clamp(range.min, range.max), *whole))
                .collect(),
            (FieldKind::Point, Variable::Vector { parts }) => parts.truncate().to_array().into(),
            (FieldKind::Place, Variable::Vector { parts }) => parts.to_array().into(),
            (FieldKind::Entity, Variable::Entity { id }) => String::from(id).into(),
            (FieldKind::Entity | FieldKind::Asset(_), Variable::Nothing) => Value::Null,
            (FieldKind::Asset(kind), Variable::Text(name)) => self.asset(*kind, &name)?.as_str().into(),
            (FieldKind::List(item), Variable::List(all)) => all
                .into_iter()
                .map(|element| self.for_field(item, element))
                .collect::<Outcome<_>>()?,
            (FieldKind::Flag, Variable::Flag(flag)) => flag.into(),
            (FieldKind::Text, value) => value.to_string().into(),
            (FieldKind::Record(_) | FieldKind::Assignment, map @ Variable::Map(_)) => {
                serde_json::to_value(map).unwrap_or_default()
            }
            (kind, Variable::Text(text)) if kind.blank().is_string() => text.into(),
            (_, other) => {
                return Err(format!(
                    "{} is not the kind of value that it holds",
                    shown(&lent(&other))
                ));
            }
        })
    }

    pub(super) fn asset(&self, kind: backlot_document::AssetKind, name: &str) -> Outcome<backlot_document::AssetPath> {
        let assets = self
            .game
            .carried
            .project
            .as_deref()
            .filter(|_| kind == backlot_document::AssetKind::Scene)
            .unwrap_or(self.game.world.assets());
        assets
            .named(kind, name)
            .cloned()
            .ok_or_else(|| format!("there is no {} \"{name}\"", kind.noun()))
    }

    pub(super) fn field(&self, Part(id, component): &Part, name: &str) -> Outcome<Dynamic> {
        let descriptor = self.descriptor(component)?;
        let mut entity = self.entity(*id)?;
        let field = descriptor
            .form
            .field(name)
            .ok_or_else(|| format!("{component} has no field {name}"))?;
        if is_transform(&descriptor.name) && self.game.physics.stance(*id).is_some() {
            self.game.bring_up_to_date(Arc::make_mut(&mut entity));
        }
        Ok(of_field(
            &field.kind,
            entity.field(&descriptor.name, name).as_ref().unwrap_or(&field.default),
        ))
    }

    pub(super) fn set_field(&mut self, Part(id, component): &Part, name: &str, value: Dynamic) -> Outcome<()> {
        let field = self
            .descriptor(component)?
            .form
            .field(name)
            .ok_or_else(|| format!("{component} has no field {name}"))?;
        let value = self
            .for_field(&field.kind, kept(value)?)
            .map_err(|why| format!("{name}: {why}"))?;
        self.entity(*id)?;
        self.assign(
            *id,
            &Assignment {
                component: component.clone(),
                field: name.into(),
                value,
            },
        )
    }

    fn assign(&mut self, id: Id, assignment: &Assignment) -> Outcome<()> {
        self.game
            .assign(id, assignment, &mut self.pending)
            .map_err(|error| error.to_string())
    }

    /// A field of one of an entity's scripts, with the script's path.
    fn declared(&self, id: Id, name: &str) -> Option<(&str, &backlot_document::Field)> {
        let scripted = &self.game.roster.scripted;
        let mut scripts = scripted.of.get(&id)?.iter().map(|at| &scripted.scripts[*at]);
        scripts.find_map(|script| {
            Some((
                script.path.as_str(),
                script.fields.iter().find(|field| field.name == name)?,
            ))
        })
    }

    /// What `entity.name` is: a field of a script, a value that one has set, or a component.
    pub(super) fn get(&self, id: Id, name: &str) -> Outcome<Dynamic> {
        let entity = self.entity(id)?;
        if let Some((path, field)) = self.declared(id, name) {
            return Ok(of_field(
                &field.kind,
                entity
                    .component(path)
                    .and_then(|component| component.untyped_fields()?.get(name))
                    .unwrap_or(&field.default),
            ));
        }
        let first = |at: &usize| {
            RUNNING.with_borrow(|all| Some(lent(all.get(*at)?.as_ref().as_ref().ok()?.first_values.get(name)?)))
        };
        let set = self
            .game
            .memory
            .values
            .get(&id)
            .and_then(|fields| fields.get(name))
            .map(lent);
        let part = || {
            self.descriptor(name)
                .ok()
                .filter(|descriptor| entity.component(&descriptor.name).is_some())
                .map(|descriptor| Dynamic::from(Part(id, descriptor.name.clone())))
        };
        // A script that was spawned or added in this step has yet to be taken in.
        let fresh = || {
            self.fresh_field(&entity, name)
                .and_then(|part| self.field(&part, name).ok())
        };
        set.or_else(|| self.game.roster.scripted.of.get(&id)?.iter().find_map(first))
            .or_else(part)
            .or_else(fresh)
            .ok_or_else(|| format!("{} has no {name}", entity.name))
    }

    fn fresh_field(&self, entity: &Entity, name: &str) -> Option<Part> {
        let mut scripts = entity
            .components()
            .iter()
            .filter(|component| component.code(backlot_document::AssetKind::Script).is_some());
        scripts
            .find(|script| self.game.world.assets().registry().field(script.name(), name).is_some())
            .map(|script| Part(entity.id, script.name().into()))
    }

    pub(super) fn set(&mut self, id: Id, name: &str, value: Dynamic) -> Outcome<()> {
        let entity = self.entity(id)?;
        if let Some((path, field)) = self.declared(id, name) {
            if value.is_float()
                && matches!(field.kind, FieldKind::Number { whole: true, .. })
                && number(&value)?.fract() != 0.0
            {
                return Err(format!(
                    "{name} holds whole numbers; declare it with a point, as in let {name} = 1.0;"
                ));
            }
            let value = self
                .for_field(&field.kind, kept(value)?)
                .map_err(|why| format!("{name}: {why}"))?;
            return self.assign(
                id,
                &Assignment {
                    component: path.into(),
                    field: name.into(),
                    value,
                },
            );
        }
        if let Some(part) = self.fresh_field(&entity, name) {
            return self.set_field(&part, name, value);
        }
        let is_variable = self
            .game
            .memory
            .values
            .get(&id)
            .is_some_and(|values| values.contains_key(name));
        if !is_variable && let Some(Part(_, component)) = self.get(id, name).ok().and_then(Dynamic::try_cast) {
            // A change to a component's field ends by giving the component back.
            if value
                .read_lock::<Part>()
                .is_some_and(|given| given.0 == id && given.1 == component)
            {
                return Ok(());
            }
            return Err(format!(
                "{name} is a component, and cannot be set as a whole; set its fields"
            ));
        }
        Arc::make_mut(self.game.memory.values.entry(id).or_default()).insert(name.into(), kept(value)?);
        Ok(())
    }
}
