//! A component's value: a typed struct for hot paths, JSON for everything generic.

use crate::base::{from_value, to_value};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::any::{Any, TypeId};
use std::fmt::Debug;
use std::sync::Arc;

/// A struct that can be a component. The registry implements it for each struct that it names.
pub trait ComponentType:
    Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static
{
    const NAME: &'static str;
}

trait Data: Any + Debug + Send + Sync {
    fn name(&self) -> &str;
    fn value(&self) -> Value;
    fn rough_value(&self) -> Value {
        self.value()
    }
    fn with_value(&self, value: Value) -> Result<Component, String>;
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: ComponentType> Data for T {
    fn name(&self) -> &str {
        T::NAME
    }

    fn value(&self) -> Value {
        to_value(self)
    }

    fn rough_value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    fn with_value(&self, value: Value) -> Result<Component, String> {
        from_value::<T>(value)
            .map(Component::new)
            .map_err(|error| error.to_string())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// A component that has no Rust struct, kept as it was read.
#[derive(Debug, PartialEq)]
struct Untyped {
    name: String,
    value: Value,
}

impl Data for Untyped {
    fn name(&self) -> &str {
        &self.name
    }

    fn value(&self) -> Value {
        self.value.clone()
    }

    fn with_value(&self, value: Value) -> Result<Component, String> {
        Ok(Component::untyped(&self.name, value))
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Component(
    Arc<dyn Data>,
    /// The data's own, kept here so that a search passes over other types without a virtual call.
    TypeId,
);

impl Debug for Component {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Component {
    pub fn new<T: ComponentType>(value: T) -> Self {
        Self(Arc::new(value), TypeId::of::<T>())
    }

    /// A value of one of the designer's own components, or of an unknown one.
    pub fn untyped(name: &str, mut value: Value) -> Self {
        value.sort_all_objects();
        Self(
            Arc::new(Untyped {
                name: name.to_owned(),
                value,
            }),
            TypeId::of::<Untyped>(),
        )
    }

    pub fn name(&self) -> &str {
        self.0.name()
    }

    #[inline]
    pub fn get<T: ComponentType>(&self) -> Option<&T> {
        (self.1 == TypeId::of::<T>()).then(|| (&*self.0 as &dyn Any).downcast_ref())?
    }

    /// Fails if it is of another type, or is shared with a clone.
    pub(crate) fn get_mut<T: ComponentType>(&mut self) -> Option<&mut T> {
        (self.1 == TypeId::of::<T>()).then(|| (Arc::get_mut(&mut self.0)? as &mut dyn Any).downcast_mut())?
    }

    /// The fields that were set, if it has no Rust struct.
    pub fn untyped_fields(&self) -> Option<&Value> {
        (&*self.0 as &dyn Any)
            .downcast_ref::<Untyped>()
            .map(|untyped| &untyped.value)
    }

    /// The script or shader that it stands for, if it is of that kind.
    pub fn code(&self, kind: crate::AssetKind) -> Option<crate::AssetPath> {
        let name = self.untyped_fields().map(|_| self.name())?;
        crate::AssetKind::of(name)
            .filter(|(found, _)| *found == kind)
            .and_then(|_| name.to_owned().try_into().ok())
    }

    /// All of its fields, defaults included.
    pub fn to_value(&self) -> Value {
        self.0.value()
    }

    /// The same with the noise digits of its floats, which take most of the time to remove.
    pub(crate) fn to_rough_value(&self) -> Value {
        self.0.rough_value()
    }

    pub(crate) fn with_value(&self, value: Value) -> Result<Self, String> {
        self.0.with_value(value)
    }
}

impl PartialEq for Component {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.equals(&*other.0 as &dyn Any)
    }
}
