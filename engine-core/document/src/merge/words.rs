//! Tells a designer what each side of a conflict has.

use crate::base::{Id, ORDER};
use crate::prefab::Prefabs;
use crate::project::{Conflict, Document, Renamed, Side};
use crate::scene::Parent;
use serde_json::Value;

impl Conflict {
    /// What one side has there, in words.
    pub fn words(&self, side: Side, document: &Document) -> String {
        if self.value(side).is_none()
            && let Some(name) = self.new_name(document)
        {
            return format!("as it is in {name}");
        }
        let Some(value) = self.value(side).or_else(|| self.default_value(document)) else {
            return self.absence().into();
        };
        match value {
            _ if self.is_of_a_whole_entity() => "kept".into(),
            Value::Null => "none".into(),
            Value::Array(_) if self.at.last().is_some_and(|step| step == ORDER) => match side {
                Side::Mine => "my order".into(),
                Side::Theirs => "their order".into(),
            },
            spot if self.cell().is_some() => match spot[0][0].as_str() {
                Some(tile) => format!("tile {tile}"),
                None => "empty".into(),
            },
            Value::String(text) => self.entity_name(text, document).unwrap_or_else(|| text.clone()),
            other => {
                let mut other = other.clone();
                remove_ids(&mut other);
                let bare = other.to_string().replace(['"', '[', ']', '{', '}'], "");
                bare.replace(',', ", ").replace(':', " ")
            }
        }
    }

    /// What it means that a side has no value.
    fn absence(&self) -> &'static str {
        let is_a_part = [&self.mine, &self.theirs].into_iter().flatten().any(Value::is_object)
            || self.at.iter().any(|step| step == "keys");
        if is_a_part || self.is_of_a_whole_entity() {
            "deleted"
        } else if self.names.is_empty() {
            "none"
        } else {
            "the default"
        }
    }

    fn default_value<'a>(&self, document: &'a Document) -> Option<&'a Value> {
        let [_, _, _, component, field] = &self.at[..] else {
            return None;
        };
        Some(&document.registry().field(component, field)?.default)
    }

    /// `None` unless the text stands for an entity of its scene, or for a part of one.
    fn entity_name(&self, text: &str, document: &Document) -> Option<String> {
        let scene = document.scene(&self.asset()?)?;
        let part_name = |instance: Id, part: Id| {
            let instance = scene.get(instance)?;
            let source = Prefabs::default()
                .source(document, &instance.prefab.as_ref()?.source)
                .ok()?;
            Some(format!("{} of {}", source.get(part)?.name, instance.name))
        };
        let named = Parent::try_from(text.to_owned()).ok()?;
        match (named.part, scene.get(named.entity)) {
            (Some(part), _) => part_name(named.entity, part),
            (None, Some(entity)) => Some(entity.name.clone()),
            // An override names a parent by its id in the prefab.
            (None, None) => part_name(self.entity()?, named.entity),
        }
    }

    /// That of the component or the field that it is about, if one side has renamed that.
    fn new_name<'a>(&self, document: &'a Document) -> Option<&'a str> {
        let (of, name) = match &self.at[..] {
            [_, _, list, component] if list == "components" => (Renamed::Component, component),
            [_, _, list, component, field]
                if list == "components" && document.registry().field(component, field).is_none() =>
            {
                (
                    Renamed::Field {
                        component: component.clone(),
                    },
                    field,
                )
            }
            _ => return None,
        };
        let mut renames = document.settings().renames.iter().map(|past| &past.rename);
        let rename = renames.rfind(|rename| rename.of == of && rename.from == *name)?;
        Some(&rename.to)
    }
}

fn remove_ids(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                remove_ids(item);
            }
        }
        Value::Object(fields) => {
            fields.shift_remove("id");
            for field in fields.values_mut() {
                remove_ids(field);
            }
        }
        _ => {}
    }
}
