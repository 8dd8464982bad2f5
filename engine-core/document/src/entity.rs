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
        Self { entity, component: component.to_owned(), field: field.to_owned() }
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
            Some(own) => *own = component,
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
        match self.components.binary_search_by(|other| other.name().cmp(component.name())) {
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
        let old = self.component(component).ok_or_else(|| format!("{} has no {component}", self.name))?;
        let mut fields = old.to_value();
        fields.as_object_mut().ok_or_else(|| format!("{component} has no fields"))?.insert(field.to_owned(), value);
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
            let Some(descriptor) = registry.get(component.name()) else { continue };
            let mut values = None;
            for field in descriptor.form.fields.iter().filter(|field| field.kind.holds(&wanted)) {
                let values = values.get_or_insert_with(|| descriptor.complete(component.to_value()));
                let value = values.get_mut(&field.name).map(Value::take).unwrap_or_default();
                found.push((Address::new(self.id, &descriptor.name, &field.name), field, value));
            }
        }
        found
    }

    /// The texts of the wanted kinds in it, however deep: the paths, ids or names that it refers to.
    pub fn words(&self, registry: &Registry, wanted: impl Fn(&FieldKind) -> bool) -> Vec<String> {
        let of = |(_, field, mut value): (_, &Field, Value)| {
            Vec::from_iter(
                field
                    .kind
                    .within(registry, &mut value, &wanted)
                    .into_iter()
                    .filter_map(|own| Some(own.as_str()?.to_owned())),
            )
        };
        self.fields(registry, &wanted).into_iter().flat_map(of).collect()
    }

    /// Rewrites the references of the wanted kinds, to an asset, entity or action, for which `replace` has a new text.
    pub fn redirect(
        &mut self,
        registry: &Registry,
        wanted: impl Fn(&FieldKind) -> bool,
        replace: impl Fn(&str) -> Option<Value>,
    ) {
        let one = |old: &Value| old.as_str().and_then(&replace).unwrap_or_else(|| old.clone());
        // A script or a shader is a component that is named by its path.
        let renamed = |name: &str| {
            crate::AssetKind::of(name).filter(|(kind, _)| kind.is_code() && wanted(&FieldKind::Asset(*kind)))?;
            Some(replace(name)?.as_str()?.to_owned())
        };
        if let Some(old) = &mut self.prefab {
            let mut new = Instance::clone(old);
            let values = new.overrides.iter_mut().flat_map(|change| change.values_mut(registry, &wanted));
            values.for_each(|value| *value = one(value));
            new.overrides
                .iter_mut()
                .for_each(|change| renamed(&change.component).into_iter().for_each(|name| change.component = name));
            if wanted(&FieldKind::Asset(crate::AssetKind::Scene)) {
                new.source = serde_json::from_value(one(&new.source.as_str().into())).unwrap_or(new.source);
            }
            if new != **old {
                *old = Arc::new(new);
            }
        }
        for (address, field, value) in self.fields(registry, &wanted) {
            let mut new = value.clone();
            field.kind.within(registry, &mut new, &wanted).into_iter().for_each(|own| *own = one(own));
            if new != value {
                // A value that does not suit the field leaves the old reference, which Problems then lists.
                self.set_field(&address.component, &address.field, new).ok();
            }
        }
        for (old, name) in
            Vec::from_iter(self.components.iter().filter_map(|own| Some((own.clone(), renamed(own.name())?))))
        {
            self.remove(old.name());
            self.insert(Component::untyped(&name, old.to_value()));
        }
    }
}
