//! A component's value: a typed struct for hot paths, JSON for everything generic.

use super::plain_fields::{NamedFields, plain_value};
use crate::base::{AssetKind, AssetPath, ValueError, Variable, from_value, to_value};
use crate::components::Traits;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

/// A struct that can be a component.
pub trait ComponentType:
    Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + JsonSchema + NamedFields + Send + Sync + 'static
{
    const NAME: &'static str;
    const TRAITS: Traits = Traits::empty();
    /// The components without which it does nothing. The editor adds them along with it.
    const NEEDS: &'static [&'static str] = &[];
    const KEY: ComponentKey = ComponentKey::of(Self::NAME);
}

/// Stands for a component's name where comparing texts would be too slow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ComponentKey(u64);

impl ComponentKey {
    /// By FNV-1a, which the compiler can work out.
    #[inline]
    pub const fn of(name: &str) -> Self {
        let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
        let mut rest = name.as_bytes();
        while let [byte, others @ ..] = rest {
            hash = (hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
            rest = others;
        }
        Self(hash)
    }

    #[inline]
    const fn short(self) -> u16 {
        (self.0 >> 32) as u16
    }
}

trait Data: Any + Debug + Send + Sync {
    fn name(&self) -> &str;
    fn schema(&self, generator: &mut SchemaGenerator) -> Schema;
    fn write_bytes(&self, bytes: &mut Vec<u8>);
    fn value(&self) -> Value;
    fn rough_value(&self) -> Value {
        self.value()
    }
    fn field(&self, _name: &str) -> Option<&dyn Any> {
        None
    }
    fn with_value(&self, value: Value) -> Result<Component, ValueError>;
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: ComponentType> Data for T {
    fn name(&self) -> &str {
        T::NAME
    }

    fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }

    fn write_bytes(&self, bytes: &mut Vec<u8>) {
        append(self, bytes);
    }

    fn value(&self) -> Value {
        to_value(self)
    }

    fn rough_value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    fn field(&self, name: &str) -> Option<&dyn Any> {
        self.named_field(name)
    }

    fn with_value(&self, value: Value) -> Result<Component, ValueError> {
        from_value::<T>(value).map(Component::new)
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    // Writing into memory cannot fail.
    _ = postcard::to_io(value, bytes);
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

    fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<Value>()
    }

    fn write_bytes(&self, bytes: &mut Vec<u8>) {
        append(&self.value, bytes);
    }

    fn value(&self) -> Value {
        self.value.clone()
    }

    fn with_value(&self, value: Value) -> Result<Component, ValueError> {
        Ok(Component::untyped(&self.name, value))
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// Cheap to clone. What a search goes by is kept beside the data, so that it passes over others without a look at them.
#[derive(Clone)]
pub struct Component {
    data: Arc<dyn Data>,
    traits: Traits,
    /// Two names may share it.
    short_key: u16,
    is_untyped: bool,
    /// The kind of file that its name is the path of.
    file_kind: Option<AssetKind>,
}

impl Debug for Component {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.data.fmt(f)
    }
}

impl Component {
    pub fn new<T: ComponentType>(value: T) -> Self {
        Self {
            data: Arc::new(value),
            traits: T::TRAITS,
            short_key: T::KEY.short(),
            is_untyped: false,
            file_kind: None,
        }
    }

    /// A value of one of the designer's own components, or of an unknown one.
    pub fn untyped(name: &str, mut value: Value) -> Self {
        value.sort_all_objects();
        Self {
            data: Arc::new(Untyped {
                name: name.to_owned(),
                value,
            }),
            traits: Traits::READ_AFRESH | Traits::ACTS,
            short_key: ComponentKey::of(name).short(),
            is_untyped: true,
            file_kind: AssetKind::of(name).map(|(kind, _)| kind),
        }
    }

    /// A component that another crate declares, from the fields that differ from its defaults.
    pub fn named(name: &str, fields: Value) -> Result<Self, ValueError> {
        crate::Registry::built_in().decode(name, fields)
    }

    #[inline]
    pub fn name(&self) -> &str {
        self.data.name()
    }

    #[inline]
    pub fn traits(&self) -> Traits {
        self.traits
    }

    pub(crate) fn schema(&self, generator: &mut SchemaGenerator) -> Schema {
        self.data.schema(generator)
    }

    /// Appends its fields in a compact form, to be hashed.
    pub fn write_bytes(&self, bytes: &mut Vec<u8>) {
        self.data.write_bytes(bytes);
    }

    #[inline]
    pub fn get<T: ComponentType>(&self) -> Option<&T> {
        if self.short_key != T::KEY.short() {
            return None;
        }
        (&*self.data as &dyn Any).downcast_ref()
    }

    /// Fails if it is of another type, or is shared with a clone.
    pub(crate) fn get_mut<T: ComponentType>(&mut self) -> Option<&mut T> {
        if self.short_key != T::KEY.short() {
            return None;
        }
        (Arc::get_mut(&mut self.data)? as &mut dyn Any).downcast_mut()
    }

    /// The fields that were set, if it has no Rust struct.
    #[inline]
    pub fn untyped_fields(&self) -> Option<&Value> {
        if !self.is_untyped {
            return None;
        }
        let untyped = (&*self.data as &dyn Any).downcast_ref::<Untyped>()?;
        Some(&untyped.value)
    }

    /// The kind of file that it stands for, if it is a script, a shader or a rule group.
    #[inline]
    pub fn file_kind(&self) -> Option<AssetKind> {
        self.file_kind
    }

    /// The script, shader or rule group that it stands for, if it is of that kind.
    #[inline]
    pub fn code(&self, kind: AssetKind) -> Option<AssetPath> {
        if self.file_kind != Some(kind) {
            return None;
        }
        self.name().to_owned().try_into().ok()
    }

    /// A field of its Rust struct, if that is a number, a flag, a text or a vector.
    pub fn plain_field(&self, name: &str) -> Option<Variable> {
        plain_value(self.data.field(name)?)
    }

    /// Those that take the place of some of its fields, if it may have any.
    pub fn expressions(&self) -> Option<&crate::Expressions> {
        self.data.field(crate::Expressions::KEY)?.downcast_ref()
    }

    /// All of its fields, defaults included.
    pub fn to_value(&self) -> Value {
        self.data.value()
    }

    /// The same with the noise digits of its floats, which take most of the time to remove.
    pub(crate) fn to_rough_value(&self) -> Value {
        self.data.rough_value()
    }

    pub(crate) fn with_value(&self, value: Value) -> Result<Self, ValueError> {
        self.data.with_value(value)
    }
}

impl PartialEq for Component {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.data, &other.data) || self.data.equals(&*other.data as &dyn Any)
    }
}
