//! An entity: a named node of a scene's tree, with components.

use crate::components::{Transform, Transform3d};
use crate::{Component, ComponentType, Field, FieldKind, Id, Instance, Order, Part, Registry, Tiles};
use serde_json::Value;
use std::sync::Arc;

/// One field of one component of one entity.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Address {
    pub entity: Id,
    pub component: String,
    pub field: String,
}

impl Address {
    fn new(entity: Id, component: &str, field: &str) -> Self {
        Self {
            entity,
            component: component.to_owned(),
            field: field.to_owned(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    pub id: Id,
    pub name: String,
    pub parent: Option<Id>,
    /// Its place among its siblings. Later ones are drawn in front.
    pub order: Order,
    /// Left out of the picture, with everything under it. It still collides.
    pub hidden: bool,
    /// Cannot be picked, moved or painted in the viewport, nor can anything under it.
    pub locked: bool,
    /// The cells, if it is a tile layer.
    pub tiles: Tiles,
    /// Its source and overrides, if it is an instance of a prefab.
    pub prefab: Option<Arc<Instance>>,
    /// Where it comes from, if an instance brought it.
    pub part: Option<Part>,
    /// Sorted by name.
    components: Vec<Component>,
}

impl Entity {
    pub fn new(id: Id, name: impl Into<String>) -> Self {
        Self {
            id,
            name: name.into(),
            parent: None,
            order: Order::default(),
            hidden: false,
            locked: false,
            tiles: Tiles::default(),
            prefab: None,
            part: None,
            components: Vec::new(),
        }
    }

    #[must_use]
    pub fn with<T: ComponentType>(mut self, component: T) -> Self {
        self.set(component);
        self
    }

    #[inline]
    pub fn get<T: ComponentType>(&self) -> Option<&T> {
        self.components.iter().find_map(Component::get)
    }

    pub fn has<T: ComponentType>(&self) -> bool {
        self.get::<T>().is_some()
    }

    pub fn set<T: ComponentType>(&mut self, component: T) {
        match self.components.iter_mut().find_map(Component::get_mut) {
            Some(existing) => *existing = component,
            None => self.insert(Component::new(component)),
        }
    }

    /// An entity without a transform lies where its parent does.
    pub fn transform(&self) -> Transform {
        self.get().copied().unwrap_or_default()
    }

    pub fn transform3d(&self) -> Transform3d {
        self.get().copied().unwrap_or_default()
    }

    pub fn components(&self) -> &[Component] {
        &self.components
    }

    pub fn component(&self, name: &str) -> Option<&Component> {
        self.components.iter().find(|component| component.name() == name)
    }

    pub fn insert(&mut self, component: Component) {
        match self
            .components
            .binary_search_by(|other| other.name().cmp(component.name()))
        {
            Ok(index) => self.components[index] = component,
            Err(index) => self.components.insert(index, component),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.components.retain(|component| component.name() != name);
    }

    pub fn field(&self, component: &str, field: &str) -> Option<Value> {
        self.component(component)?.to_value().get_mut(field).map(Value::take)
    }

    /// Fails, changing nothing, if the entity lacks the component or the value does not suit the field.
    pub fn set_field(&mut self, component: &str, field: &str, value: Value) -> Result<(), String> {
        let old = self
            .component(component)
            .ok_or_else(|| format!("{} has no {component}", self.name))?;
        let mut fields = old.to_value();
        fields
            .as_object_mut()
            .ok_or_else(|| format!("{component} has no fields"))?
            .insert(field.to_owned(), value);
        self.insert(old.with_value(fields)?);
        Ok(())
    }

    /// The fields that may hold the wanted kinds, over all its components, with their values.
    pub fn fields<'a>(
        &self,
        registry: &'a Registry,
        wanted: impl Fn(&FieldKind) -> bool,
    ) -> Vec<(Address, &'a Field, Value)> {
        let mut found = Vec::new();
        for component in &self.components {
            let Some(descriptor) = registry.get(component.name()) else {
                continue;
            };
            let mut values = None;
            for field in descriptor.form.fields.iter().filter(|field| field.kind.holds(&wanted)) {
                let values = values.get_or_insert_with(|| descriptor.complete(component.to_value()));
                let value = values.get_mut(&field.name).map(Value::take).unwrap_or_default();
                found.push((Address::new(self.id, &descriptor.name, &field.name), field, value));
            }
        }
        found
    }
}
