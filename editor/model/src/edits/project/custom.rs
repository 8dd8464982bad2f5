//! Defining the project's own components. Their values follow a rename, and those that no longer fit are dropped.

use crate::editor::transaction::EditResult;
use crate::editor::{Editor, renaming};
use crate::edits::settings::{self, change_settings};
use backlot_document::{
    Asset, AssetKind, CustomComponent, CustomField, CustomKind, Document, Patch, Rename, Renamed, Scope, TileSet,
    Visitor, unique_name,
};
use serde_json::Value;
use std::sync::Arc;

/// Takes the overrides of a component, or of one of its fields, out of all instances, if `is_void` says so.
fn drop_overrides(document: &mut Document, is_void: impl Fn(&backlot_document::Override) -> bool) {
    let mut patches = Vec::new();
    for (path, scene) in document.scenes() {
        for entity in scene.entities() {
            if entity
                .prefab
                .as_ref()
                .is_some_and(|instance| instance.overrides.iter().any(&is_void))
            {
                let mut entity = backlot_document::Entity::clone(entity);
                if let Some(instance) = &mut entity.prefab {
                    Arc::make_mut(instance).overrides.retain(|change| !is_void(change));
                }
                patches.push(Patch::put(path, entity));
            }
        }
    }
    for patch in &mut patches {
        document.apply(patch);
    }
}

/// Gives every value of a field the form that `new` asks for, or with `None` drops them.
fn convert_values(document: &mut Document, component: &str, old: &CustomField, new: Option<&CustomField>) {
    let carried = |value: &Value| new.and_then(|new| carry(value, old, new));
    convert_field(document, component, &old.name, &carried);
}

/// Passes every value of a field through a function, and drops those for which it has none.
pub(crate) fn convert_field(
    document: &mut Document,
    component: &str,
    field: &str,
    carried: &dyn Fn(&Value) -> Option<Value>,
) {
    drop_overrides(document, |change| {
        change.component == component && change.field == field && carried(&change.value).is_none()
    });
    let convert = |scope: Scope, value: &mut Value| {
        if scope.component == component && scope.field == field {
            *value = carried(value).unwrap_or_default();
        }
    };
    let registry = document.registry().clone();
    document.rewrite(&mut Visitor::new(&registry, &|_| false, &mut |_| None).converting(&convert));
}

fn free_component_name(editor: &Editor, wanted: &str) -> String {
    let descriptors = editor.document().registry().descriptors();
    unique_name(wanted, |name| {
        descriptors
            .iter()
            .any(|known| known.name == name || known.label == name)
    })
}

/// Returns its index.
pub fn define_component(editor: &mut Editor) -> usize {
    let index = editor.document().settings().components.len();
    let new = CustomComponent {
        name: free_component_name(editor, "My component"),
        fields: Vec::new(),
    };
    editor.submit(settings::edit_settings(editor, "Define a component", |settings| {
        settings.components.push(new)
    }));
    index
}

pub fn rename_component(editor: &mut Editor, index: usize, name: &str) {
    let Some(old) = editor.document().settings().components.get(index) else {
        return;
    };
    let name = free_component_name(editor, name);
    let rename = Rename::new(Renamed::Component, &old.name, &name);
    renaming::rename_everywhere(editor, format!("Rename component to {name}"), rename, |document| {
        change_settings(document, |settings| settings.components[index].name = name);
    });
}

/// Rules and tracks that still name it show in Problems.
pub fn undefine_component(editor: &mut Editor, index: usize) {
    let mut document = editor.document().clone();
    let Some(name) = document
        .settings()
        .components
        .get(index)
        .map(|definition| definition.name.clone())
    else {
        return;
    };
    let mut patches = settings::changed_everywhere(editor, |entity| entity.remove(&name));
    for (path, set) in document
        .paths(AssetKind::TileSet)
        .filter_map(|path| Some((path, document.tile_set(path)?)))
    {
        let mut changed = TileSet::clone(set);
        for id in set.tiles.keys() {
            changed.edit_tile(*id, |tile| {
                tile.components.remove(&name);
            });
        }
        patches.push(Patch::put_asset(path, Asset::TileSet(Arc::new(changed))));
    }
    for patch in &mut patches {
        document.apply(patch);
    }
    drop_overrides(&mut document, |change| change.component == name);
    change_settings(&mut document, |settings| {
        settings.components.remove(index);
    });
    editor.become_like("Delete a component", &document);
}

pub fn add_field(editor: &Editor, index: usize) -> EditResult {
    settings::edit_settings(editor, "Add a field", |settings| {
        if let Some(definition) = settings.components.get_mut(index) {
            let name = unique_name("Field", |name| definition.fields.iter().any(|field| field.name == name));
            definition.fields.push(CustomField::new(name, CustomKind::Number));
        }
    })
}

/// Replaces a field, or with `None` removes it. Values survive a new name, a renamed option, and a change to or
/// from a list or between the kinds of number.
pub fn change_field(editor: &mut Editor, index: usize, at: usize, mut new: Option<CustomField>) {
    let Some(CustomComponent {
        name: component,
        fields,
    }) = editor.document().settings().components.get(index).cloned()
    else {
        return;
    };
    let Some(old) = fields.get(at) else { return };
    if let Some(new) = new.as_mut().filter(|new| new.name != old.name) {
        new.name = unique_name(&new.name, |name| fields.iter().any(|field| field.name == name));
    }
    let label = format!(
        "{} the field {}",
        if new.is_some() { "Change" } else { "Remove" },
        old.name
    );
    let define = |document: &mut Document| {
        convert_values(document, &component, old, new.as_ref());
        change_settings(document, |settings| {
            settings.components[index].fields.splice(at..=at, new.clone());
        });
    };
    let rename = new.as_ref().and_then(|new| {
        if new.name != old.name {
            return Some(Rename::new(
                Renamed::Field {
                    component: component.clone(),
                },
                &old.name,
                &new.name,
            ));
        }
        if old.options.len() != new.options.len() {
            return None;
        }
        let mut options = old.options.iter().zip(&new.options);
        let (from, to) = options.find(|(from, _)| !new.options.contains(from))?;
        Some(Rename::new(
            Renamed::Option {
                component: component.clone(),
                field: old.name.clone(),
            },
            from,
            to,
        ))
    });
    match rename {
        Some(rename) => renaming::rename_everywhere(editor, label, rename, define),
        None => {
            let mut document = editor.document().clone();
            define(&mut document);
            editor.become_like(label, &document);
        }
    }
}

fn carry(value: &Value, old: &CustomField, new: &CustomField) -> Option<Value> {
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
    let mut items = kind.items(value).iter().filter_map(item);
    if new.list { Some(items.collect()) } else { items.next() }
}
