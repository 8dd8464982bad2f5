//! An instance of a prefab as its scene holds it: the source, and the values that differ from that.

use super::entity::Entity;
use super::registry::Registry;
use crate::base::{AssetPath, Id, Order, items};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    pub source: AssetPath,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
}

/// Where an entity that a prefab brought comes from. No file holds such an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    /// The instance, which is in the document.
    pub instance: Id,
    /// Its id in the instance's source, once that is expanded too.
    pub source: Id,
}

/// One value of an instance that differs from its source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Override {
    /// As [`Part::source`]; `None` is the instance itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entity: Option<Id>,
    /// Empty for the entity's own `name`, `hidden`, `locked`, `parent`, `order` and `removed`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub component: String,
    /// Empty for a whole component that is added, or with a null value removed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub field: String,
    /// For one value within a list: an item's id and one of its fields, in turns. If it ends with an id, the value adds
    /// that item, or removes it if it is null. If it ends with `order`, the value lists the ids in their order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<String>,
    #[serde(default)]
    pub value: Value,
}

impl Override {
    pub(crate) const REMOVED: &str = "removed";
    /// Its value is the [`Part::source`] of another part, or null for the instance itself.
    pub(crate) const PARENT: &str = "parent";
    pub(crate) const ORDER: &str = "order";

    pub fn new(entity: Option<Id>, component: &str, field: &str, value: impl Into<Value>) -> Self {
        Self {
            entity,
            component: component.into(),
            field: field.into(),
            within: Vec::new(),
            value: value.into(),
        }
    }

    pub(crate) fn address(&self) -> (Option<Id>, &str, &str, &[String]) {
        (self.entity, &self.component, &self.field, &self.within)
    }

    /// The order in which overrides are stored and applied.
    pub(crate) fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.address().cmp(&other.address())
    }

    /// Whether it takes a part, and all under that, out of the instance.
    pub fn removes_entity(&self) -> bool {
        self.component.is_empty() && self.field == Self::REMOVED && self.value == true
    }

    /// Whether it puts a part under another one, or under the instance itself.
    pub fn moves_entity(&self) -> bool {
        self.entity.is_some() && self.component.is_empty() && self.field == Self::PARENT
    }

    /// Whether it gives a part another place among its siblings.
    pub fn reorders_entity(&self) -> bool {
        self.component.is_empty() && self.field == Self::ORDER
    }

    /// The part that it [moves](Self::moves_entity) its entity under, or `None` for the instance itself.
    pub fn new_parent(&self) -> Option<Id> {
        Id::deserialize(&self.value).ok()
    }

    /// Gives an entity the value. Returns whether it has a place for it. A parent takes the whole instance to be found, so
    /// it has none.
    pub fn apply(&self, entity: &mut Entity) -> bool {
        match (self.component.as_str(), self.field.as_str(), &self.value) {
            ("", "name", Value::String(name)) => entity.name.clone_from(name),
            ("", "hidden", Value::Bool(hidden)) => entity.hidden = *hidden,
            ("", "locked", Value::Bool(locked)) => entity.locked = *locked,
            ("", Self::ORDER, value) => match Order::deserialize(value) {
                Ok(order) => entity.order = order,
                Err(_) => return false,
            },
            ("", ..) => return false,
            (component, "", Value::Null) => entity.remove(component),
            (component, "", value) => match Registry::built_in().decode(component, value.clone()) {
                Ok(component) => entity.insert(component),
                Err(_) => return false,
            },
            (component, field, value) => {
                let mut whole = Value::Null;
                if !self.within.is_empty() {
                    whole = entity.field(component, field).unwrap_or_default();
                }
                return items::apply(&mut whole, &self.within, value)
                    && entity.set_field(component, field, whole).is_ok();
            }
        }
        true
    }
}
