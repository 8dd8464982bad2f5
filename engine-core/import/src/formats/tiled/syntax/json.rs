//! TMJ, TSJ and TJ files, as a tree of nodes.

use super::node::{Node, UNTYPED};
use backlot_document::{Error, Result, parse_json};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use std::path::Path;
use std::sync::Arc;

/// Like `serde_json::Value`, but a layer's millions of cells take four bytes each.
enum Json {
    Text(String),
    /// A flag, or a number that is not whole.
    Literal(String),
    Whole(i64),
    Numbers(Vec<u32>),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

/// The keys that hold a list of objects.
const LISTS: [&str; 9] = [
    "layers",
    "objects",
    "tilesets",
    "chunks",
    "maps",
    "animation",
    "wangsets",
    "polygon",
    "polyline",
];

impl Json {
    /// `None` for a list or an object.
    fn text(&self) -> Option<String> {
        match self {
            Self::Text(text) | Self::Literal(text) => Some(text.clone()),
            Self::Whole(number) => Some(number.to_string()),
            _ => None,
        }
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::Literal(_) | Self::Whole(_) => false,
            Self::Numbers(numbers) => numbers.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Object(fields) => fields.is_empty(),
        }
    }

    /// The first key in it whose value has a form that would be read as nothing.
    fn misshapen(&self) -> Option<&str> {
        match self {
            Self::List(items) => items.iter().find_map(Self::misshapen),
            Self::Object(fields) => {
                fields
                    .iter()
                    .find_map(|(key, value)| match (key.to_ascii_lowercase().as_str(), value) {
                        // Their keys are the designer's.
                        ("properties" | "tileproperties" | "propertytypes" | "tilepropertytypes", _) => None,
                        (list, Self::List(items)) if LISTS.contains(&list) => {
                            let are_objects = items.iter().all(|item| matches!(item, Self::Object(_)));
                            if are_objects { value.misshapen() } else { Some(key) }
                        }
                        (list, _) if LISTS.contains(&list) && !value.is_empty() => Some(key),
                        _ => value.misshapen(),
                    })
            }
            _ => None,
        }
    }
}

/// Some values as XML would list them. One that is no word is shown by its brackets.
fn joined(items: &[Json]) -> String {
    let word = |item: &Json| match item.text() {
        Some(text) if text.trim().is_empty() => "null".into(),
        Some(text) => text,
        None if matches!(item, Json::Object(_)) => "{…}".into(),
        None => "[…]".into(),
    };
    items.iter().map(word).collect::<Vec<_>>().join(",")
}

pub(super) fn read(file: &Arc<Path>, text: &str) -> Result<Node> {
    let json: Json = parse_json(file.display(), text.as_bytes())?;
    if let Some(key) = json.misshapen() {
        return Err(Error::new(
            file.display(),
            format!("\"{key}\" is not a list of objects, as Tiled writes it"),
        ));
    }
    let mut root = node("", json, file);
    root.tag = match root.word("type").as_str() {
        "" if root.child("map").or(root.child("pattern")).is_some() => "world".into(),
        "" if root.child("object").is_some() => "template".into(),
        "" if root.get("tilewidth").is_some() && root.get("height").is_some() => "map".into(),
        "" if root.get("tilewidth").is_some() => "tileset".into(),
        named => named.to_owned(),
    };
    Ok(root)
}

fn node(tag: &str, json: Json, file: &Arc<Path>) -> Node {
    let mut made = Node::new(tag, file);
    let Json::Object(fields) = json else { return made };
    for (key, value) in fields {
        match (key.to_ascii_lowercase().as_str(), value) {
            ("data", Json::Numbers(numbers)) => made.numbers = numbers,
            ("data" | "text", Json::Text(text) | Json::Literal(text)) => made.text = text,
            ("text", Json::Whole(number)) => made.text = number.to_string(),
            ("data", other) => {
                made.text = if let Json::List(items) = other {
                    joined(&items)
                } else {
                    joined(&[other])
                };
                made.attributes.insert(0, ("encoding".into(), "csv".into()));
            }
            ("value", Json::Numbers(numbers)) => {
                made.children.extend(
                    numbers
                        .into_iter()
                        .map(|number| list_item(Json::Whole(number.into()), file)),
                );
            }
            ("value" | "values" | "folders", Json::List(items)) => made
                .children
                .extend(items.into_iter().map(|item| list_item(item, file))),
            (key, Json::Text(text) | Json::Literal(text)) => made.attributes.push((key.into(), text)),
            (key, Json::Whole(number)) => made.attributes.push((key.into(), number.to_string())),
            (key, Json::Numbers(numbers)) => {
                made.attributes.push((
                    key.into(),
                    numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(","),
                ));
            }
            (key @ ("polygon" | "polyline"), Json::List(points)) => {
                let points = points.into_iter().map(|point| node("", point, file));
                let text = |point: Node| format!("{},{}", point.get("x").unwrap_or("?"), point.get("y").unwrap_or("?"));
                let attributes = vec![("points".into(), points.map(text).collect::<Vec<_>>().join(" "))];
                made.children.push(Node {
                    attributes,
                    ..Node::new(key, file)
                });
            }
            (key, Json::List(items)) if items.iter().all(|item| item.text().is_some()) => {
                made.attributes.push((key.into(), joined(&items)));
            }
            (key, Json::List(items)) => made
                .children
                .extend(items.into_iter().map(|item| listed(key, item, file))),
            // Before Tiled 1.2, tiles were an object keyed by id.
            ("tiles", Json::Object(tiles)) => made.children.extend(tiles.into_iter().map(|(id, tile)| {
                let mut tile = node("tile", tile, file);
                tile.attributes.push(("id".into(), id));
                tile
            })),
            // So were properties, by name; the members of a class still are.
            ("properties" | "value", Json::Object(members)) => made
                .children
                .extend(members.into_iter().map(|(name, value)| member(name, value, file))),
            (key, object) => made.children.push(node(key, object, file)),
        }
    }
    made
}

/// A property whose type is told only by its value.
fn member(name: String, value: Json, file: &Arc<Path>) -> Node {
    let kind = match &value {
        Json::Whole(_) => "int",
        Json::Literal(text) if text == "true" || text == "false" => "bool",
        Json::Literal(_) => "float",
        Json::Text(_) => "string",
        Json::Object(_) => "class",
        Json::Numbers(_) | Json::List(_) => "list",
    };
    let fields = vec![
        ("name".into(), Json::Text(name)),
        ("type".into(), Json::Text(kind.into())),
        (UNTYPED.into(), Json::Whole(1)),
        ("value".into(), value),
    ];
    node("property", Json::Object(fields), file)
}

/// An item of a property that is a list.
fn list_item(item: Json, file: &Arc<Path>) -> Node {
    match item {
        Json::Object(_) => node("item", item, file),
        _ => Node {
            tag: "item".into(),
            ..member(String::new(), item, file)
        },
    }
}

fn listed(list: &str, item: Json, file: &Arc<Path>) -> Node {
    let mut item = node("", item, file);
    item.tag = match (list, item.word("type").as_str()) {
        ("layers", "tilelayer" | "") => "layer",
        ("layers", kind @ ("objectgroup" | "imagelayer" | "group")) => kind,
        ("layers", _) => "unknownlayer",
        ("properties" | "members", _) => "property",
        ("animation", _) => "frame",
        ("colors", _) => "wangcolor",
        (plural, _) => plural.strip_suffix('s').unwrap_or(plural),
    }
    .to_owned();
    item
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Json;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> std::result::Result<Json, E> {
        Ok(Json::Text(String::new()))
    }

    fn visit_bool<E>(self, value: bool) -> std::result::Result<Json, E> {
        Ok(Json::Literal(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> std::result::Result<Json, E> {
        Ok(Json::Whole(value))
    }

    fn visit_u64<E>(self, value: u64) -> std::result::Result<Json, E> {
        Ok(i64::try_from(value).map_or_else(|_| Json::Literal(value.to_string()), Json::Whole))
    }

    fn visit_f64<E>(self, value: f64) -> std::result::Result<Json, E> {
        Ok(if value.fract() == 0.0 && value.abs() < 1e15 {
            Json::Whole(value as i64)
        } else {
            Json::Literal(value.to_string())
        })
    }

    fn visit_str<E>(self, value: &str) -> std::result::Result<Json, E> {
        Ok(Json::Text(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Json, A::Error> {
        let mut numbers = Vec::new();
        while let Some(item) = items.next_element()? {
            if let Json::Whole(number @ 0..=0xffff_ffff) = item {
                numbers.push(number as u32);
                continue;
            }
            let mut all: Vec<_> = numbers.into_iter().map(|number| Json::Whole(number.into())).collect();
            all.push(item);
            while let Some(item) = items.next_element()? {
                all.push(item);
            }
            return Ok(Json::List(all));
        }
        Ok(Json::Numbers(numbers))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> std::result::Result<Json, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose())
            .collect::<std::result::Result<_, _>>()
            .map(Json::Object)
    }
}
