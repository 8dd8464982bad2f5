//! Searches a project's names, values and lines of text.

use super::{Match, field_place};
use crate::assets::Asset;
use crate::base::json::changed_fields;
use crate::base::{AssetPath, Id, names};
use crate::project::Document;
use crate::scene::Entity;
use serde_json::Value;

/// What is looked for: a part of a text in any letter case, or a whole number.
struct Wanted {
    folded: String,
    number: Option<f32>,
}

impl Wanted {
    fn is_in(&self, text: &str) -> bool {
        names::folded(text).collect::<String>().contains(&self.folded)
    }

    /// Calls `found` with the keys that lead to each value which matches, joined by dots. An item of a list that has a name has
    /// that for its key.
    fn search(&self, value: &Value, keys: &str, found: &mut dyn FnMut(&str)) {
        let is_a_match = match value {
            // An id's digits spell short words by chance.
            Value::String(text) if text.len() == 16 && Id::try_from(text.clone()).is_ok() => *text == self.folded,
            Value::String(text) => self.is_in(text),
            Value::Number(number) => self.number.is_some() && number.as_f64().map(|it| it as f32) == self.number,
            Value::Array(items) => {
                for item in items {
                    match item.get("name").and_then(Value::as_str) {
                        Some(name) if !name.is_empty() => self.search(item, &format!("{keys}.{name}"), found),
                        _ => self.search(item, keys, found),
                    }
                }
                false
            }
            Value::Object(fields) => {
                for (key, inner) in fields {
                    let dot = if keys.is_empty() { "" } else { "." };
                    self.search(inner, &format!("{keys}{dot}{key}"), found);
                }
                false
            }
            Value::Bool(_) | Value::Null => false,
        };
        if is_a_match {
            found(keys);
        }
    }

    fn search_entity(&self, scene: &AssetPath, entity: &Entity, found: &mut Vec<Match>) {
        let mut note = |component: &str, field: &str| {
            let place = field_place(&entity.name, component, field);
            found.push(Match::in_entity(scene, entity.id, place));
        };
        if self.is_in(&entity.name) {
            note("", "");
        }
        if entity.tiles.sets().iter().any(|set| self.is_in(set.as_str())) {
            note("tile set", "");
        }
        for component in entity.components() {
            if self.is_in(component.name()) {
                note(component.name(), "");
            }
            let custom_fields = component
                .untyped_fields()
                .and_then(Value::as_object)
                .into_iter()
                .flatten();
            for field in custom_fields.map(|(field, _)| field).filter(|field| self.is_in(field)) {
                note(component.name(), field);
            }
            self.search(&component.to_value(), "", &mut |field| note(component.name(), field));
        }
        let Some(instance) = &entity.prefab else { return };
        if self.is_in(instance.source.as_str()) {
            note("prefab", "");
        }
        for change in &instance.overrides {
            let component = Some(change.component.as_str()).filter(|name| !name.is_empty());
            self.search(&change.value, &change.field, &mut |field| {
                note(component.unwrap_or("override"), field);
            });
        }
    }
}

/// What an asset holds beside its entities, its pixels or its text.
fn values_of(asset: &Asset) -> Value {
    match asset {
        Asset::Scene(scene) => changed_fields(&scene.properties),
        Asset::TileSet(set) => changed_fields(&**set),
        Asset::Image(image) => changed_fields(image.settings()),
        Asset::Model(model) => changed_fields(model.settings()),
        Asset::Material(material) => changed_fields(&**material),
        Asset::Clip(clip) => changed_fields(&**clip),
        Asset::Machine(machine) => changed_fields(&**machine),
        Asset::RuleGroup(group) => changed_fields(&**group),
        Asset::Theme(theme) => changed_fields(&**theme),
        Asset::Language(language) => changed_fields(&**language),
        Asset::Link(_) | Asset::Blob(_) => Value::Null,
    }
}

pub(crate) fn find_text(document: &Document, text: &str) -> Vec<Match> {
    let wanted = Wanted {
        folded: names::folded(text).collect(),
        number: text.parse().ok(),
    };
    let mut found = Vec::new();
    let mut settings = document.settings().clone();
    settings.renames.clear();
    wanted.search(&changed_fields(&settings), "", &mut |keys| {
        found.push(Match::new(None, keys.to_owned()));
    });
    for (path, asset) in document.assets().filter(|(_, asset)| !matches!(asset, Asset::Link(_))) {
        if wanted.is_in(path.as_str()) {
            found.push(Match::new(Some(path), "path".into()));
        }
        wanted.search(&values_of(asset), "", &mut |keys| {
            found.push(Match::new(Some(path), keys.to_owned()));
        });
        match asset {
            Asset::Scene(scene) => {
                for entity in scene.descendants(None) {
                    wanted.search_entity(path, entity, &mut found);
                }
            }
            Asset::Blob(blob) if blob.kind().is_text() => {
                let lines = (1..).zip(blob.text().lines()).filter(|(_, line)| wanted.is_in(line));
                found.extend(lines.map(|(number, _)| Match::in_line(path, number)));
            }
            _ => {}
        }
    }
    found.dedup();
    found
}
