//! Tiled's classes and custom properties, as a component named after the class.

mod classes;

pub(super) use classes::Classes;

use super::syntax::Node;
use crate::builder::Builder;
use backlot_document::{Color, CustomField, CustomKind, Id};
use serde_json::{Value, json};
use std::collections::{HashMap, HashSet};

/// Classes that hold each other can multiply beyond any real use.
const MOST_MEMBERS: usize = 2000;
const DEEPEST: usize = 16;

/// The ids that a map's objects will have, by Tiled's.
pub(super) type ObjectIds = HashMap<u32, Id>;

/// What gives properties their meaning.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub classes: &'a Classes,
    pub objects: &'a ObjectIds,
}

/// `owners` are a node and those that it inherits from, the nearest first. `None` if they have neither a class nor
/// properties. `extra` are further fields.
pub(super) fn read(
    owners: &[&Node],
    extra: Vec<(CustomField, Value)>,
    scope: Scope,
    builder: &mut Builder,
) -> Option<(String, Value)> {
    let class = owners.iter().find_map(|owner| owner.class());
    let defaults = Vec::from_iter(class.and_then(|name| scope.classes.class(name)));
    let mut gatherer = Gatherer {
        scope,
        builder,
        fields: extra,
        members: 0,
    };
    gatherer.gather(owners, &defaults, "", 0);
    let fields = gatherer.fields;
    if class.is_none() && fields.is_empty() {
        return None;
    }
    Some(builder.component(class.unwrap_or("Properties"), fields))
}

fn name_of(property: &Node) -> &str {
    property.get("name").unwrap_or("unnamed")
}

struct Gatherer<'a, 'b> {
    scope: Scope<'a>,
    builder: &'a mut Builder<'b>,
    fields: Vec<(CustomField, Value)>,
    /// How many have been visited within other classes.
    members: usize,
}

impl<'a> Gatherer<'a, '_> {
    /// The first value of each name wins. `defaults` come last, and end with the class itself. The members of a class
    /// are listed flat, as `outer.inner`.
    fn gather(&mut self, owners: &[&'a Node], defaults: &[&'a Node], prefix: &str, depth: usize) {
        let mut seen = HashSet::new();
        for property in owners.iter().chain(defaults).flat_map(|owner| owner.all("property")) {
            let name = format!("{prefix}{}", name_of(property));
            if !seen.insert(name_of(property)) || self.fields.iter().any(|(field, _)| field.name == name) {
                continue;
            }
            self.members += usize::from(depth > 0);
            if depth > DEEPEST || (depth > 0 && self.members > MOST_MEMBERS) {
                let message = "classes that hold themselves, or thousands of members, are kept only in part";
                self.builder.warn(&property.file, message);
                return;
            }
            let mut inherited: Vec<&Node> = defaults
                .iter()
                .filter_map(|owner| owner.all("property").find(|other| name_of(other) == name_of(property)))
                .collect();
            // JSON gives a class's members no types, so only the class knows them.
            let typed = match inherited.last() {
                Some(declared) if property.is_untyped() => *declared,
                _ => property,
            };
            if typed.word("type") == "class" {
                inherited.extend(
                    typed
                        .get("propertytype")
                        .and_then(|name| self.scope.classes.class(name)),
                );
                let before = self.fields.len();
                self.gather(&[property], &inherited, &format!("{name}."), depth + 1);
                // With no members, it still marks its owner.
                if self.fields.len() == before {
                    self.fields
                        .push((CustomField::new(name, CustomKind::Flag), true.into()));
                }
            } else {
                self.add(&name, property, typed);
            }
        }
    }

    fn add(&mut self, name: &str, property: &Node, typed: &Node) {
        let read = if typed.word("type") == "list" {
            list(name, property, self.scope)
        } else {
            scalar(name, property, typed, self.scope)
        };
        match read {
            Some(field) => self.fields.push(field),
            None => self.builder.warn(
                &property.file,
                format!(
                    "the property \"{name}\" is not kept: it is no plain value of its type, or list of one kind of them"
                ),
            ),
        }
    }
}

fn list(name: &str, property: &Node, scope: Scope) -> Option<(CustomField, Value)> {
    let items = property
        .all("item")
        .chain(property.all("value"))
        .map(|item| scalar(name, item, item, scope));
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

/// What a text of an enum's type can be. `None` if it is plain text, or any number of flags.
fn options(text: &str, typed: &Node, classes: &Classes) -> Option<Vec<String>> {
    let mut options = Vec::new();
    if let Some(declared) = classes.enumeration(typed.get("propertytype")?) {
        if declared.word("valuesasflags") == "true" {
            return None;
        }
        options.extend(declared.all("item").filter_map(|item| item.get("value")));
    }
    if !text.is_empty() && !options.contains(&text) {
        options.push(text);
    }
    if options.is_empty() {
        return None;
    }
    Some(options.into_iter().map(str::to_owned).collect())
}

/// The value of `node`, as the type that `typed` has.
fn scalar(name: &str, node: &Node, typed: &Node, scope: Scope) -> Option<(CustomField, Value)> {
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
    let kind = typed.word("type");
    if matches!(kind.as_str(), "" | "string")
        && let Some(options) = options(text, typed, scope.classes)
    {
        let field = CustomField {
            options,
            ..CustomField::new(name, CustomKind::Choice)
        };
        return Some((field, text.into()));
    }
    let (kind, value) = match kind.as_str() {
        "" | "string" | "file" => (CustomKind::Text, text.into()),
        "int" if number()?.fract() == 0.0 => (CustomKind::WholeNumber, json!(number()? as i64)),
        "int" | "float" => (CustomKind::Number, json!(number()?)),
        "bool" => (CustomKind::Flag, node.flag("value", false).ok()?.into()),
        "color" if text.trim().is_empty() => (CustomKind::Colour, json!(Color::TRANSPARENT)),
        "color" => (CustomKind::Colour, json!(node.color("value")?)),
        "object" => (CustomKind::Entity, json!(scope.objects.get(&(number()? as u32)))),
        _ => return None,
    };
    Some((CustomField::new(name, kind), value))
}
