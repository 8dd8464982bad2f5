//! Scenes, their entities, and components as the editor and the files know them: by their descriptors and forms.

mod component;
mod custom;
mod entity;
mod form;
pub(crate) mod id_map;
mod instance;
mod parent;
mod plain_fields;
mod pool;
mod registry;
mod tree;

pub use component::{Component, ComponentKey, ComponentType};
pub use custom::{CustomComponent, CustomField, CustomKind};
pub use entity::{Address, Entity};
pub use form::{Field, FieldKind, Form, Range};
pub use instance::{Instance, Override, Part};
pub(crate) use parent::Parent;
pub use plain_fields::NamedFields;
pub use pool::ComponentPool;
pub use registry::{Descriptor, Extension, Registry};
pub use tree::{Scene, SceneKind, SceneProperties};
