//! Between the values of scripts, those that a game keeps, and those of components' fields.

use super::error::{Result, ScriptError};
use crate::variable::DEEPEST_VALUE;
use crate::variable::Variable;
use backlot_document::{AssetKind, AssetPath, FieldKind, Id};
use glam::Vec3;
use rhai::{Array, Dynamic, Map};
use serde_json::Value;

/// An entity, as a script holds it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct EntityRef(pub Id);

/// One of its components.
#[derive(Clone, PartialEq)]
pub(super) struct ComponentRef {
    pub entity: Id,
    pub name: String,
}

pub(super) fn entity_or_unit(id: Option<Id>) -> Dynamic {
    id.map_or(Dynamic::UNIT, |id| Dynamic::from(EntityRef(id)))
}

pub(super) fn entity_list(ids: impl IntoIterator<Item = Id>) -> Array {
    ids.into_iter().map(|id| Dynamic::from(EntityRef(id))).collect()
}

/// For people to read. `name_of` gives the name of an entity.
pub(super) fn describe(value: &Dynamic, name_of: &dyn Fn(Id) -> Option<String>) -> String {
    let name = |id| name_of(id).unwrap_or_else(|| "an entity".into());
    if let Some(vector) = value.read_lock::<Vec3>() {
        format!("vec({}, {}, {})", vector.x, vector.y, vector.z)
    } else if let Some(entity) = value.read_lock::<EntityRef>() {
        name(entity.0)
    } else if let Some(component) = value.read_lock::<ComponentRef>() {
        format!("the {} of {}", component.name, name(component.entity))
    } else if let Ok(items) = value.as_array_ref() {
        let items: Vec<String> = items.iter().map(|item| describe(item, name_of)).collect();
        format!("[{}]", items.join(", "))
    } else if value.is_unit() {
        "nothing".into()
    } else {
        value.to_string()
    }
}

pub(super) fn number(value: &Dynamic) -> Result<f64> {
    let number = value.as_float().ok().or(value.as_int().ok().map(|whole| whole as f64));
    number
        .filter(|number| number.is_finite())
        .ok_or_else(|| ScriptError::NotANumber(describe(value, &|_| None)))
}

pub(super) fn float(value: &Dynamic) -> Result<f32> {
    Ok(number(value)?.clamp(-1e9, 1e9) as f32)
}

/// Fails for what cannot be saved.
pub(super) fn to_variable(value: Dynamic) -> Result<Variable> {
    to_variable_at(value, 0)
}

fn to_variable_at(value: Dynamic, depth: usize) -> Result<Variable> {
    if depth > DEEPEST_VALUE {
        return Err(ScriptError::TooDeep);
    }
    let value = value.flatten();
    let deeper = |item| to_variable_at(item, depth + 1);
    Ok(if value.is_unit() {
        Variable::Nothing
    } else if value.is_bool() {
        Variable::Flag(value.cast())
    } else if value.is_int() {
        Variable::Count(value.cast())
    } else if value.is_float() {
        Variable::Number(number(&value)?)
    } else if value.is_string() || value.is_char() {
        Variable::Text(value.to_string())
    } else if value.is::<EntityRef>() {
        Variable::Entity {
            id: value.cast::<EntityRef>().0,
        }
    } else if value.read_lock::<Vec3>().is_some_and(|vector| vector.is_finite()) {
        Variable::Vector { parts: value.cast() }
    } else if value.is_array() {
        Variable::List(value.cast::<Array>().into_iter().map(deeper).collect::<Result<_>>()?)
    } else if value.is_map() {
        let entries = value
            .cast::<Map>()
            .into_iter()
            .map(|(name, item)| Ok((name.into(), deeper(item)?)));
        Variable::Map(entries.collect::<Result<_>>()?)
    } else {
        return Err(ScriptError::CannotBeKept);
    })
}

pub(crate) fn from_variable(value: &Variable) -> Dynamic {
    match value {
        Variable::Nothing => Dynamic::UNIT,
        Variable::Flag(flag) => (*flag).into(),
        Variable::Count(count) => (*count).into(),
        Variable::Number(number) => (*number).into(),
        Variable::Text(text) => text.as_str().into(),
        Variable::Vector { parts } => Dynamic::from(*parts),
        Variable::Entity { id } => Dynamic::from(EntityRef(*id)),
        Variable::List(items) => Dynamic::from_array(items.iter().map(from_variable).collect()),
        Variable::Map(entries) => Dynamic::from_map(
            entries
                .iter()
                .map(|(name, item)| (name.into(), from_variable(item)))
                .collect(),
        ),
    }
}

pub(super) fn from_field(kind: &FieldKind, value: &Value) -> Dynamic {
    from_variable(&crate::entities::from_field(kind, value))
}

pub(super) fn to_field(
    kind: &FieldKind,
    value: Variable,
    find_asset: &dyn Fn(AssetKind, &str) -> Result<AssetPath>,
) -> Result<Value> {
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
        (FieldKind::Asset(kind), Variable::Text(name)) => find_asset(*kind, &name)?.as_str().into(),
        (FieldKind::List(kind), Variable::List(items)) => items
            .into_iter()
            .map(|item| to_field(kind, item, find_asset))
            .collect::<Result<_>>()?,
        (FieldKind::Flag, Variable::Flag(flag)) => flag.into(),
        (FieldKind::Text, value) => value.to_string().into(),
        (FieldKind::Record(_) | FieldKind::Assignment, map @ Variable::Map(_)) => {
            serde_json::to_value(map).unwrap_or_default()
        }
        (kind, Variable::Text(text)) if kind.blank().is_string() => text.into(),
        (_, other) => return Err(ScriptError::WrongKind(describe(&from_variable(&other), &|_| None))),
    })
}
