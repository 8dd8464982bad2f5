//! JSON Schemas of a project's files, made from the types that read them.

use super::scene_file::EntityFile;
use super::writing::FORMAT;
use crate::assets::{Animation, BitmapFont, ImageSettings, Link, Machine, Material, ModelSettings, RuleGroup, TileSet};
use crate::base::{json, to_value};
use crate::project::{Conflict, Settings};
use crate::scene::{SceneKind, SceneProperties};
use crate::tiles::TilesFile;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

/// `more` gives the fields that a file has beside those of `T`, the first of which it must have.
fn of<T: JsonSchema>(title: &str, more: impl FnOnce(&mut SchemaGenerator) -> Value) -> Value {
    let mut generator = SchemaGenerator::default();
    let more = more(&mut generator);
    let conflicts = generator.subschema_for::<Vec<Conflict>>();
    let mut schema = generator.into_root_schema_for::<T>().to_value();
    schema["title"] = title.into();
    if let Some(first) = more.as_object().and_then(|object| object.keys().next()) {
        schema["required"] = json!([first]);
    }
    schema["properties"] = json::joined(more, schema["properties"].take());
    schema["properties"][Conflict::KEY] = conflicts.into();
    to_value(&schema)
}

/// Each kind of file by its name, with its schema.
#[doc(hidden)]
pub fn schemas() -> [(&'static str, Value); 14] {
    let plain = |_: &mut SchemaGenerator| json!({});
    let scene = |generator: &mut SchemaGenerator| {
        let kind = generator.subschema_for::<SceneKind>();
        let entities = generator.subschema_for::<Vec<EntityFile>>();
        json!({ "kind": kind, "entities": entities })
    };
    [
        (
            "project",
            of::<Settings>(
                "backlot.json",
                |_| json!({ "format": { "type": "integer", "minimum": 1, "maximum": FORMAT } }),
            ),
        ),
        ("scene", of::<SceneProperties>("A scene or a prefab", scene)),
        ("region", of::<TilesFile>("A region of a large tile layer", plain)),
        ("tileset", of::<TileSet>("A tile set", plain)),
        ("clip", of::<Animation>("A clip", plain)),
        ("states", of::<Machine>("A state machine", plain)),
        ("rules", of::<RuleGroup>("A rule group", plain)),
        ("material", of::<Material>("A material", plain)),
        ("theme", of::<crate::assets::Theme>("A theme", plain)),
        ("language", of::<crate::assets::Language>("A language", plain)),
        ("link", of::<Link>("The link to an imported file", plain)),
        ("font", of::<BitmapFont>("A bitmap font", plain)),
        ("image", of::<ImageSettings>("The settings of an image", plain)),
        ("model", of::<ModelSettings>("The settings of a model", plain)),
    ]
}
