//! Components as Tiled's custom properties.

use super::xml::{self, Element};
use crate::builder::fields::CLASH_SUFFIX;
use backlot_document::{Color, Document, FieldKind, Id};
use serde_json::Value;
use std::collections::HashMap;

/// The first of the designer's components gives the class and plain property names. Others are `Component.field`.
pub(super) fn properties(
    mut owner: Element,
    components: Vec<(String, Value)>,
    assets: &Document,
    ids: &HashMap<Id, usize>,
) -> Element {
    let mut list = Element::new("properties");
    for (index, (name, value)) in components.into_iter().enumerate() {
        let Some(descriptor) = assets.registry().get(&name) else {
            continue;
        };
        let plain = index == 0 && descriptor.custom;
        let value = descriptor.complete(value);
        if plain && name != "Properties" {
            let attribute = if matches!(owner.tag, "object" | "tile") {
                "type"
            } else {
                "class"
            };
            owner = owner.with(attribute, name.trim_end_matches(CLASH_SUFFIX));
        }
        for (field, value) in descriptor
            .form
            .fields
            .iter()
            .filter_map(|field| Some((field, value.get(&field.name)?)))
        {
            let word = value.as_str().unwrap_or_default().to_owned();
            let (kind, text) = match field.kind {
                FieldKind::Flag => ("bool", value.to_string()),
                FieldKind::Number { whole, .. } => (if whole { "int" } else { "float" }, value.to_string()),
                FieldKind::Color => ("color", xml::color(word.try_into().unwrap_or(Color::WHITE))),
                FieldKind::Entity => (
                    "object",
                    Id::try_from(word)
                        .ok()
                        .and_then(|id| ids.get(&id))
                        .unwrap_or(&0)
                        .to_string(),
                ),
                FieldKind::Vector { .. } | FieldKind::Point | FieldKind::Place | FieldKind::List(_) => {
                    ("string", value.to_string())
                }
                _ => ("string", word),
            };
            let label = if plain {
                field.name.clone()
            } else {
                format!("{name}.{}", field.name)
            };
            list.children.push(
                Element::new("property")
                    .with("name", label)
                    .unless("type", kind, "string")
                    .with("value", text),
            );
        }
    }
    owner.holding(list.filled())
}
