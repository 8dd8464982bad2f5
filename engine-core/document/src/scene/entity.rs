//! An entity: a named node of a scene's tree, with components.

use crate::components::{TrackName, Traits, Transform, Transform3d};
use crate::{Component, ComponentType, Field, FieldKind, Id, Instance, Order, Part, Registry, Tiles, ValueError};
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
    /// If its parent is an instance: the part of that which it goes under, by [`Part::source`]. An expanded scene has that
    /// part as the parent instead, and keeps this only while the part is gone.
    pub parent_part: Option<Id>,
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
            parent_part: None,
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

    #[inline]
    pub fn has<T: ComponentType>(&self) -> bool {
        self.get::<T>().is_some()
    }

    /// Whether one of its components has any of these traits.
    #[inline]
    pub fn has_trait(&self, traits: Traits) -> bool {
        self.components
            .iter()
            .any(|component| component.traits().intersects(traits))
    }

    /// Removes the components that have any of these traits.
    pub fn remove_with_trait(&mut self, traits: Traits) {
        self.components
            .retain(|component| !component.traits().intersects(traits));
    }

    pub fn set<T: ComponentType>(&mut self, component: T) {
        if let Some(unshared) = self.components.iter_mut().find_map(Component::get_mut) {
            *unshared = component;
        } else if let Some(shared) = self.components.iter_mut().find(|old| old.get::<T>().is_some()) {
            *shared = Component::new(component);
        } else {
            self.insert(Component::new(component));
        }
    }

    /// Whether it has rules of its own, or a group of them.
    pub fn has_rules(&self) -> bool {
        self.has::<crate::components::Rules>() || self.has_code(crate::AssetKind::RuleGroup)
    }

    /// Whether it has a script, a shader or a rule group.
    #[inline]
    pub fn has_code(&self, kind: crate::AssetKind) -> bool {
        self.components
            .iter()
            .any(|component| component.file_kind() == Some(kind))
    }

    /// The paths of the rule groups that it has.
    pub fn rule_groups(&self) -> impl Iterator<Item = crate::AssetPath> {
        self.components
            .iter()
            .filter_map(|component| component.code(crate::AssetKind::RuleGroup))
    }

    /// An entity without a transform lies where its parent does.
    #[inline]
    pub fn transform(&self) -> Transform {
        self.get().copied().unwrap_or_default()
    }

    pub fn transform3d(&self) -> Transform3d {
        self.get().copied().unwrap_or_default()
    }

    #[inline]
    pub fn components(&self) -> &[Component] {
        &self.components
    }

    /// Each must keep its name.
    pub(super) fn components_mut(&mut self) -> &mut [Component] {
        &mut self.components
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

    /// Gives it a parent. With another one than before, it forgets the part that it was to go under.
    pub fn set_parent(&mut self, parent: Option<Id>) {
        if self.parent != parent {
            self.parent = parent;
            self.parent_part = None;
        }
    }

    /// The id of the part that it is to go under, once its parent is expanded.
    pub fn awaited_part(&self) -> Option<Id> {
        Some(self.parent?.part(self.parent_part?))
    }

    /// What tracks, masks and skins call it.
    pub fn track_name(&self) -> &str {
        match self.get::<TrackName>() {
            Some(kept) if !kept.name.is_empty() => &kept.name,
            _ => &self.name,
        }
    }

    pub fn field(&self, component: &str, field: &str) -> Option<Value> {
        self.component(component)?.to_value().get_mut(field).map(Value::take)
    }

    /// Fails, changing nothing, if the entity lacks the component or the value does not suit the field.
    pub fn set_field(&mut self, component: &str, field: &str, value: Value) -> Result<(), ValueError> {
        let Some(old) = self.component(component) else {
            return Err(ValueError::NoComponent {
                entity: self.name.clone(),
                component: component.to_owned(),
            });
        };
        let Value::Object(mut fields) = old.to_value() else {
            return Err(ValueError::NoFields {
                component: component.to_owned(),
            });
        };
        fields.insert(field.to_owned(), value);
        self.insert(old.with_value(fields.into())?);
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
