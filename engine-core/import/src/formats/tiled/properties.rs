//! Tiled's classes and custom properties, as a component named after the class.

use super::syntax::Node;
use crate::builder::Builder;
use backlot_document::{Color, CustomField, CustomKind, Id};
use serde_json::{Value, json};
use std::collections::HashMap;

/// The ids that a map's objects will have, by Tiled's.
pub(super) type ObjectIds = HashMap<u32, Id>;

/// `None` if the node has neither a class nor properties. `extra` are further fields.
pub(super) fn read(
    node: &Node,
    extra: Vec<(CustomField, Value)>,
    objects: &ObjectIds,
    builder: &mut Builder,
) -> Option<(String, Value)> {
    // On a layer or a map, `type` tells what kind of node it is.
    let has_type = matches!(node.tag.as_str(), "object" | "tile");
    let class = node.get("class").or(if has_type { node.get("type") } else { None });
    let mut fields = extra;
    gather(node, "", objects, builder, &mut fields);
    if class.is_none() && fields.is_empty() {
        return None;
    }
    Some(builder.component(class.unwrap_or("Properties"), fields))
}

/// The members of a class are listed flat, as `outer.inner`.
fn gather(
    owner: &Node,
    prefix: &str,
    objects: &ObjectIds,
    builder: &mut Builder,
    fields: &mut Vec<(CustomField, Value)>,
) {
    for property in owner.all("property") {
        let name = format!("{prefix}{}", property.get("name").unwrap_or("unnamed"));
        // An object's own value comes before its template's.
        if fields.iter().any(|(field, _)| field.name == name) {
            continue;
        }
        let read = match property.word("type").as_str() {
            "class" => {
                gather(property, &format!("{name}."), objects, builder, fields);
                continue;
            }
            "list" => list(&name, property, objects),
            _ => scalar(&name, property, objects),
        };
        match read {
            Some(field) => fields.push(field),
            None => builder.warn(
                &owner.file,
                format!(
                    "the property \"{name}\" is not kept: it is no plain value of its type, or list of one kind of them"
                ),
            ),
        }
    }
}

fn list(name: &str, property: &Node, objects: &ObjectIds) -> Option<(CustomField, Value)> {
    let items = property
        .all("item")
        .chain(property.all("value"))
        .map(|item| scalar(name, item, objects));
    let (fields, values): (Vec<CustomField>, Vec<Value>) = items.collect::<Option<_>>()?;
    let mut field = CustomField {
        list: true,
        ..CustomField::new(name, fields.first().map_or(CustomKind::Text, |first| first.kind))
    };
    for option in fields.iter().flat_map(|item| &item.options) {
        if !field.options.contains(option) {
            field.options.push(option.clone());
        }
    }
    if fields.iter().any(|item| item.kind != field.kind) {
        return None;
    }
    Some((field, values.into()))
}

fn scalar(name: &str, node: &Node, objects: &ObjectIds) -> Option<(CustomField, Value)> {
    // Its value is a list or an object.
    if !node.children.is_empty() {
        return None;
    }
    let text = node.get("value").unwrap_or(&node.text);
    let number = || {
        text.trim()
            .replace(',', ".")
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
            .or(text.is_empty().then_some(0.0))
    };
    let (kind, value) = match node.word("type").as_str() {
        "" | "string" if node.get("propertytype").is_some() && !text.is_empty() => (CustomKind::Choice, text.into()),
        "" | "string" | "file" => (CustomKind::Text, text.into()),
        "int" if number()?.fract() == 0.0 => (CustomKind::WholeNumber, json!(number()? as i64)),
        "int" | "float" => (CustomKind::Number, json!(number()?)),
        "bool" => (CustomKind::Flag, node.flag("value", false).ok()?.into()),
        "color" if text.trim().is_empty() => (CustomKind::Colour, json!(Color::TRANSPARENT)),
        "color" => (CustomKind::Colour, json!(node.color("value")?)),
        "object" => (CustomKind::Entity, json!(objects.get(&(number()? as u32)))),
        _ => return None,
    };
    let options = if kind == CustomKind::Choice {
        vec![text.to_owned()]
    } else {
        Vec::new()
    };
    Some((
        CustomField {
            options,
            ..CustomField::new(name, kind)
        },
        value,
    ))
}
