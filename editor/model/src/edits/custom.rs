//! Defining the project's own components. Entities and tiles follow a rename, and drop what no longer fits.

use crate::Editor;
use backlot_document::{
    Asset, AssetKind, Component, CustomComponent, CustomField, CustomKind, Patch, TileSet, unique_name,
};
use serde_json::{Map, Value};
use std::sync::Arc;

impl Editor {
    /// Changes the definition at `index`, or removes it if `define` says so, and rewrites every value of it.
    fn redefine(
        &mut self,
        label: String,
        index: usize,
        define: impl FnOnce(&mut CustomComponent) -> bool,
        migrate: impl Fn(&mut Map<String, Value>),
    ) {
        let mut settings = self.document().settings().clone();
        let Some(definition) = settings.components.get_mut(index) else { return };
        let old = definition.name.clone();
        let new = define(definition).then(|| definition.name.clone());
        if new.is_none() {
            settings.components.remove(index);
        }
        let migrated = |mut value: Value| {
            value.as_object_mut().into_iter().for_each(&migrate);
            value.sort_all_objects();
            new.clone().map(|name| (name, value))
        };
        let mut patches = self.changed_everywhere(|entity| {
            if let Some(value) = entity.component(&old).map(Component::to_value) {
                entity.remove(&old);
                migrated(value).into_iter().for_each(|(name, value)| entity.insert(Component::untyped(&name, value)));
            }
        });
        for (path, set) in
            self.document().paths(AssetKind::TileSet).filter_map(|path| Some((path, self.document().tile_set(path)?)))
        {
            let mut changed = TileSet::clone(set);
            for id in set.tiles.keys() {
                changed.edit_tile(*id, |tile| {
                    let value = tile.components.remove(&old).and_then(migrated);
                    tile.components.extend(value);
                });
            }
            patches.extend((changed != **set).then(|| Patch::put_asset(path, Asset::TileSet(Arc::new(changed)))));
        }
        patches.push(Patch::Settings(Arc::new(settings)));
        self.apply(label, patches);
    }

    fn free_component_name(&self, wanted: &str) -> String {
        let descriptors = self.document().registry().descriptors();
        unique_name(wanted, |name| descriptors.iter().any(|known| known.name == name || known.label == name))
    }

    /// Returns its index.
    pub fn define_component(&mut self) -> usize {
        let index = self.document().settings().components.len();
        let new = CustomComponent { name: self.free_component_name("My component"), fields: Vec::new() };
        self.edit_settings("Define a component", Vec::new(), |settings| settings.components.push(new));
        index
    }

    pub fn rename_component(&mut self, index: usize, name: &str) {
        let name = self.free_component_name(name);
        let label = format!("Rename component to {name}");
        let rename = |definition: &mut CustomComponent| {
            definition.name = name;
            true
        };
        self.redefine(label, index, rename, |_| {});
    }

    pub fn undefine_component(&mut self, index: usize) {
        self.redefine("Delete a component".into(), index, |_| false, |_| {});
    }

    pub fn add_field(&mut self, index: usize) {
        let add = |definition: &mut CustomComponent| {
            let name = unique_name("Field", |name| definition.fields.iter().any(|field| field.name == name));
            definition.fields.push(CustomField::new(name, CustomKind::Number));
            true
        };
        self.redefine("Add a field".into(), index, add, |_| {});
    }

    /// Replaces a field, or with `None` removes it. Values survive a new name, a renamed option, and a change to or
    /// from a list or between the kinds of number.
    pub fn change_field(&mut self, index: usize, at: usize, mut new: Option<CustomField>) {
        let Some(fields) = self.document().settings().components.get(index).map(|definition| definition.fields.clone())
        else {
            return;
        };
        let Some(old) = fields.get(at) else { return };
        if let Some(new) = new.as_mut().filter(|new| new.name != old.name) {
            new.name = unique_name(&new.name, |name| fields.iter().any(|field| field.name == name));
        }
        let define = |definition: &mut CustomComponent| {
            definition.fields.splice(at..=at, new.clone());
            true
        };
        let migrate = |values: &mut Map<String, Value>| {
            let carried = values
                .remove(&old.name)
                .zip(new.as_ref())
                .and_then(|(value, new)| Some((new.name.clone(), carry(value, old, new)?)));
            values.extend(carried);
        };
        self.redefine(
            format!("{} the field {}", if new.is_some() { "Change" } else { "Remove" }, old.name),
            index,
            define,
            migrate,
        );
    }
}

fn carry(value: Value, old: &CustomField, new: &CustomField) -> Option<Value> {
    let item = |item: &Value| match (old.kind, new.kind) {
        (CustomKind::Number, CustomKind::WholeNumber) => Some((item.as_f64()?.round() as i64).into()),
        (CustomKind::WholeNumber, CustomKind::Number) | (CustomKind::Choice, CustomKind::Text) => Some(item.clone()),
        (CustomKind::Choice, CustomKind::Choice) if old.options.len() == new.options.len() => Some(
            old.options
                .iter()
                .position(|option| item == option)
                .map_or(item.clone(), |at| new.options[at].as_str().into()),
        ),
        (old, new) => (old == new).then(|| item.clone()),
    };
    let kind = old.field().kind;
    let mut items = kind.items(&value).iter().filter_map(item);
    if new.list { Some(items.collect()) } else { items.next() }
}
