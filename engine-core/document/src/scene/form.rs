//! The fields of a struct, read from its JSON Schema: what the Inspector, validation and the reference go by.

use crate::AssetKind;
use crate::base::{Expressions, to_value};
use crate::components::Sets;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::Serialize;
use serde_json::Value;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: f64,
    pub max: f64,
}

impl Range {
    pub(crate) const WIDEST: Self = Self {
        min: -(u32::MAX as f64),
        max: u32::MAX as f64,
    };

    pub fn contains(self, value: f64) -> bool {
        (self.min..=self.max).contains(&value)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum FieldKind {
    Flag,
    Number {
        whole: bool,
        range: Range,
    },
    /// Two numbers, x and y, or three with z.
    Vector {
        size: usize,
        whole: bool,
        range: Range,
    },
    Text,
    Color,
    /// One of a fixed list of words.
    Choice(Vec<String>),
    /// The path of an asset, or null.
    Asset(AssetKind),
    /// An asset as texts and scripts name one: by what the designer calls it, or by its file.
    AssetName(AssetKind),
    /// The name of an entity in the scene that the field `scene` beside it has.
    EntityName,
    /// The name of a component.
    Component,
    /// The name of a component's field.
    Field,
    /// The name of a state of a Mind.
    State,
    /// A text that shows variables and the cells of tables, which it names in braces.
    Template,
    /// The id of an entity in the same scene, or null.
    Entity,
    /// The name of one of the project's input actions.
    Action,
    /// The name of one of the project's collision layers, or nothing for the default one.
    Layer,
    /// The name of one of the clips of the entity's sprite.
    Clip,
    /// The name of one of the ranges of the clip in the field `clip` beside it.
    Stretch,
    /// The name of a knot of the dialogue in the field `dialogue` beside it.
    Knot,
    /// The name of one of the parts of the entity's model.
    Part,
    /// A tile, a value or a terrain, as a [`TilePick`](crate::TilePick) is written or by its name. Empty for none.
    Tile,
    /// The name of a tile, a value or a terrain, in a script or an expression.
    TileName,
    /// A place in the entity's own space, which has a handle in the viewport.
    Point,
    /// The same in either kind of scene: three numbers, of which 2D uses two.
    Place,
    /// The name of a variable.
    Variable,
    /// The same, where it is declared.
    Declared,
    /// What a script or an expression reads of an entity, if that is no component.
    EntityVariable,
    /// A text in the language of scripts, which is worked out to a value.
    Expression,
    /// An object of those, each in place of the field beside it that has that name. It lists the fields that may have one, or
    /// none if all may.
    Expressions(Vec<String>),
    /// The same, or else an input action or a value of a character.
    Parameter,
    /// The name of a message, which exists by being named.
    Message,
    /// The same for a bus of sounds.
    Bus,
    /// The same for a tag of entities.
    Tag,
    /// The same for the slot of a saved game.
    Slot,
    /// An object with a `component`, a `field`, and a `value` for that.
    Assignment,
    /// An object with these fields. It is always the item of a list.
    Record(Arc<Form>),
    /// The same, with the fields of the record that the list is in.
    Nested,
    /// Any number of values of a kind that is no list.
    List(Box<FieldKind>),
}

impl FieldKind {
    /// The kind of each value: itself, unless it is a list.
    pub fn item(&self) -> &Self {
        if let Self::List(item) = self { item } else { self }
    }

    /// Whether there are values between any two of this kind, as a tween needs.
    pub fn can_be_blended(&self) -> bool {
        matches!(
            self,
            Self::Number { .. } | Self::Vector { .. } | Self::Point | Self::Place | Self::Color
        )
    }

    /// What a new value of this kind starts as.
    pub fn blank(&self) -> Value {
        match self {
            Self::Flag => false.into(),
            Self::Number { .. } => 0.into(),
            Self::Vector { size, .. } => vec![0; *size].into(),
            Self::Point => [0, 0].into(),
            Self::Place => [0, 0, 0].into(),
            Self::Text | Self::Action | Self::Layer | Self::Clip | Self::Stretch | Self::Part => "".into(),
            Self::Variable | Self::Parameter | Self::Message | Self::Bus | Self::Slot => "".into(),
            Self::AssetName(_) | Self::EntityName | Self::Component | Self::Field | Self::State | Self::Template => {
                "".into()
            }
            Self::Declared | Self::EntityVariable | Self::Expression | Self::Knot => "".into(),
            Self::Expressions(_) => serde_json::Map::new().into(),
            Self::Assignment => to_value(&crate::components::Assignment::default()),
            Self::Record(form) => form
                .fields
                .iter()
                .map(|field| (field.name.clone(), field.default.clone()))
                .collect(),
            Self::Nested => Value::Object(Default::default()),
            Self::Tag | Self::Tile | Self::TileName => "".into(),
            Self::Color => "#ffffff".into(),
            Self::Choice(options) => options.first().map_or("", String::as_str).into(),
            Self::Asset(_) | Self::Entity => Value::Null,
            Self::List(_) => Value::Array(Vec::new()),
        }
    }

    /// Whether a value of this kind may hold one of the wanted kinds, however deep.
    pub(crate) fn holds(&self, wanted: &dyn Fn(&Self) -> bool) -> bool {
        match self.item() {
            Self::Record(form) => form.fields.iter().any(|field| field.kind.holds(wanted)),

            // It holds what the record around it does.
            Self::Nested => false,
            Self::Assignment | Self::Expression | Self::Expressions(_) => true,
            Self::Template => [
                Self::Template,
                Self::Variable,
                Self::Action,
                Self::AssetName(AssetKind::Table),
                Self::AssetName(AssetKind::Image),
            ]
            .iter()
            .any(wanted),
            Self::Tile => wanted(&Self::Asset(AssetKind::TileSet)),
            kind => wanted(kind),
        }
    }

    /// The kind of what lies at an override's `within` in a list of this kind.
    pub(crate) fn within(&self, steps: &[String]) -> Option<&Self> {
        match (steps, self.item()) {
            ([], _) => Some(self),
            ([_], Self::Expressions(_)) => Some(&Self::Expression),
            ([step], item) => (step != crate::base::ORDER).then_some(item),
            ([_, field, rest @ ..], Self::Record(form)) => match &form.field(field)?.kind {
                inner if *inner.item() == Self::Nested => self.within(rest),
                inner => inner.within(rest),
            },
            _ => None,
        }
    }

    /// Leaves out of records what is as it would be anyway.
    pub(crate) fn prune(&self, value: &mut Value) {
        let Self::Record(form) = self.item() else { return };
        for record in value
            .as_array_mut()
            .into_iter()
            .flatten()
            .filter_map(Value::as_object_mut)
        {
            // The first field says what the record is, so it stays.
            record.retain(|name, field_value| {
                form.fields
                    .iter()
                    .skip(1)
                    .all(|field| field.name != *name || field.default != *field_value)
            });
            for field in form.fields.iter() {
                if let Some(value) = record.get_mut(&field.name) {
                    let is_nested = *field.kind.item() == Self::Nested;
                    if is_nested { self } else { &field.kind }.prune(value);
                }
            }
        }
    }

    /// The values that a field of this kind holds: one, unless it is a list.
    pub fn items<'a>(&self, value: &'a Value) -> &'a [Value] {
        match (self, value) {
            (Self::List(_), Value::Array(items)) => items,
            _ => std::slice::from_ref(value),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Its key in files.
    pub name: String,
    pub label: String,
    pub doc: String,
    pub kind: FieldKind,
    pub default: Value,
    pub unit: String,
    /// How much a number changes for each point that the mouse drags it.
    pub step: f64,
    /// What the numbers of a vector are called, if not x, y and z.
    pub parts: Vec<String>,
    /// For the name of a variable that is given a value, what it is given.
    pub sets: Option<Sets>,
    /// The kind of scene in which it matters, if not both.
    pub scene: Option<crate::SceneKind>,
    /// For an entity, the component that it should have.
    pub having: Option<String>,
    /// For a scene, whether it is placed as a prefab rather than played.
    pub is_prefab: bool,
    /// For a variable, whether something waits for it to be on.
    pub is_condition: bool,
    /// If nothing happens while it is empty, the other fields that may make up for that.
    required: Option<Vec<String>>,
    /// Other fields, each with the values for which this one matters.
    when: Value,
}

impl Field {
    pub(crate) fn plain(name: &str, kind: FieldKind, step: f64) -> Self {
        let (doc, unit, parts, when) = Default::default();
        Self {
            name: name.into(),
            label: name.into(),
            default: kind.blank(),
            kind,
            step,
            doc,
            unit,
            parts,
            sets: None,
            scene: None,
            having: None,
            is_prefab: false,
            is_condition: false,
            required: None,
            when,
        }
    }

    /// Whether it must be given a value, going by the values of all the fields.
    pub(crate) fn is_lacking(&self, values: &Value) -> bool {
        let is_empty = |name: &String| match &values[name] {
            Value::Array(items) => items.iter().all(Value::is_null),
            value => value.is_null(),
        };
        let others = self.required.as_ref();
        others.is_some_and(|others| is_empty(&self.name) && others.iter().all(is_empty))
    }

    /// Whether it matters only for some values of another field.
    pub fn depends_on(&self, other: &str) -> bool {
        self.when.get(other).is_some()
    }

    /// Whether the field has any effect, given the values of all the fields.
    pub fn applies(&self, values: &Value) -> bool {
        let met =
            |(other, allowed): (&String, &Value)| allowed.as_array().is_some_and(|list| list.contains(&values[other]));
        self.when.as_object().into_iter().flatten().all(met)
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Form {
    pub title: String,
    pub doc: String,
    pub fields: Vec<Field>,
}

impl Form {
    /// Fields of no listed kind are left out; the registry's test makes sure that no component has one.
    pub fn of<T: JsonSchema + Serialize + Default>() -> Self {
        let generator = SchemaSettings::default()
            .with(|settings| settings.inline_subschemas = true)
            .into_generator();
        Self::from_schema(
            &generator.into_root_schema_for::<T>().to_value(),
            &to_value(&T::default()),
        )
    }

    fn from_schema(schema: &Value, defaults: &Value) -> Self {
        let field = |(name, schema): (&String, &Value)| {
            Some(Field {
                name: name.clone(),
                label: schema["title"]
                    .as_str()
                    .map_or_else(|| Self::label(name), str::to_owned),
                doc: doc(schema),
                kind: kind(schema)?,
                default: defaults[name].clone(),
                unit: schema["x-unit"].as_str().unwrap_or_default().to_owned(),
                step: schema["x-step"].as_f64().unwrap_or(1.0),
                parts: serde_json::from_value(schema["x-parts"].clone()).unwrap_or_default(),
                sets: serde_json::from_value(schema["x-sets"].clone()).ok(),
                scene: serde_json::from_value(schema["x-scene"].clone()).ok(),
                having: schema["x-having"].as_str().map(str::to_owned),
                is_prefab: schema["x-prefab"] == true,
                is_condition: schema["x-condition"] == true,
                required: serde_json::from_value(schema["x-required"].clone()).ok(),
                when: schema["x-when"].clone(),
            })
        };
        let all = schema["properties"].as_object().into_iter().flatten();
        let fields = all
            .filter(|(_, schema)| schema["x-row"] != false)
            .filter_map(field)
            .collect();
        Self {
            title: Self::label(schema["title"].as_str().unwrap_or_default()),
            doc: doc(schema),
            fields,
        }
    }

    /// A record with the defaults of the fields that it leaves out.
    pub(crate) fn completed(&self, record: &Value) -> Value {
        self.fields
            .iter()
            .map(|field| {
                (
                    field.name.clone(),
                    record.get(&field.name).unwrap_or(&field.default).clone(),
                )
            })
            .collect()
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The form of the items of one of its fields, if that is a list of records.
    pub fn items_of<'a>(&'a self, field: &'a Field) -> Option<&'a Self> {
        match field.kind.item() {
            FieldKind::Record(form) => Some(form),
            FieldKind::Nested => Some(self),
            _ => None,
        }
    }

    /// Whether an expression may take the place of one of its fields. None can of what says which kind of action it is, or on whom.
    pub fn takes_expression(&self, field: &Field) -> bool {
        let Some(FieldKind::Expressions(listed)) = self.field(Expressions::KEY).map(|all| &all.kind) else {
            return false;
        };
        if !listed.is_empty() {
            return listed.contains(&field.name);
        }
        let is_a_value = !matches!(
            field.kind,
            FieldKind::List(_) | FieldKind::Expression | FieldKind::Expressions(_)
        );
        is_a_value && !matches!(&*field.name, "do" | "who")
    }

    /// `jump_height` and `JumpHeight` both read "Jump height".
    pub fn label(name: &str) -> String {
        let mut label = String::new();
        for letter in name.chars() {
            match letter {
                _ if label.is_empty() => label.extend(letter.to_uppercase()),
                '_' => label.push(' '),
                _ if letter.is_uppercase() => label.extend([' ', letter.to_ascii_lowercase()]),
                _ => label.push(letter),
            }
        }
        label
    }
}

fn doc(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn kind(schema: &Value) -> Option<FieldKind> {
    // Ten million keeps whole pixels exact in an `f32`.
    let bound = |key: &str, otherwise| {
        schema[key]
            .as_f64()
            .or(schema["items"][key].as_f64())
            .unwrap_or(otherwise)
    };
    let range = Range {
        min: bound("minimum", -1e7),
        max: bound("maximum", 1e7),
    };
    if let Some(options) = schema["enum"].as_array() {
        return Some(FieldKind::Choice(
            options.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
        ));
    }
    Some(match schema["x-kind"].as_str().or(schema["type"].as_str())? {
        "color" => FieldKind::Color,
        "image" => FieldKind::Asset(AssetKind::Image),
        "scene" => FieldKind::Asset(AssetKind::Scene),
        "tile-set" => FieldKind::Asset(AssetKind::TileSet),
        "tile" => FieldKind::Tile,
        "model" => FieldKind::Asset(AssetKind::Model),
        "material" => FieldKind::Asset(AssetKind::Material),
        "part" => FieldKind::Part,
        "animation" => FieldKind::Asset(AssetKind::Clip),
        "machine" => FieldKind::Asset(AssetKind::Machine),
        "range" => FieldKind::Stretch,
        "animations" => FieldKind::List(Box::new(FieldKind::Asset(AssetKind::Clip))),
        "scenes" => FieldKind::List(Box::new(FieldKind::Asset(AssetKind::Scene))),
        "entities" => FieldKind::List(Box::new(FieldKind::Entity)),
        "places" => FieldKind::List(Box::new(FieldKind::Place)),
        "numbers" => FieldKind::List(Box::new(FieldKind::Number { whole: false, range })),
        "clip" => FieldKind::Clip,
        "points" => FieldKind::List(Box::new(FieldKind::Point)),
        "texts" => FieldKind::List(Box::new(FieldKind::Text)),
        "entity" => FieldKind::Entity,
        "entity-name" => FieldKind::EntityName,
        "clip-names" => FieldKind::List(Box::new(FieldKind::AssetName(AssetKind::Clip))),
        "state" => FieldKind::State,
        "template" => FieldKind::Template,
        "action" => FieldKind::Action,
        "layer" => FieldKind::Layer,
        "place" => FieldKind::Place,
        "variable" => FieldKind::Variable,
        "declared" => FieldKind::Declared,
        "expression" => FieldKind::Expression,
        "expressions" => FieldKind::Expressions(serde_json::from_value(schema["x-fields"].clone()).unwrap_or_default()),
        "parameter" => FieldKind::Parameter,
        "message" => FieldKind::Message,
        "bus" => FieldKind::Bus,
        "tag" => FieldKind::Tag,
        "tags" => FieldKind::List(Box::new(FieldKind::Tag)),
        "component" => FieldKind::Component,
        "nested" => FieldKind::List(Box::new(FieldKind::Nested)),
        "slot" => FieldKind::Slot,
        "sound" => FieldKind::Asset(AssetKind::Sound),
        "font" => FieldKind::Asset(AssetKind::Font),
        "fonts" => FieldKind::List(Box::new(FieldKind::Asset(AssetKind::Font))),
        "languages" => FieldKind::List(Box::new(FieldKind::Asset(AssetKind::Language))),
        "theme" => FieldKind::Asset(AssetKind::Theme),
        "table" => FieldKind::Asset(AssetKind::Table),
        "dialogue" => FieldKind::Asset(AssetKind::Dialogue),
        "knot" => FieldKind::Knot,
        "templates" => FieldKind::List(Box::new(FieldKind::Template)),
        "variables" => FieldKind::List(Box::new(FieldKind::Variable)),
        "assignment" => FieldKind::Assignment,
        "array" if schema["items"]["type"] == "object" => {
            let fields = schema["items"]["properties"].as_object()?.iter();
            let defaults: Value = fields
                .map(|(name, field)| (name.clone(), to_value(&field["default"])))
                .collect();
            FieldKind::List(Box::new(FieldKind::Record(Arc::new(Form::from_schema(
                &schema["items"],
                &defaults,
            )))))
        }
        "boolean" => FieldKind::Flag,
        "string" => FieldKind::Text,
        "integer" => FieldKind::Number { whole: true, range },
        "number" => FieldKind::Number { whole: false, range },
        "array" => FieldKind::Vector {
            size: schema["maxItems"].as_u64()? as usize,
            whole: schema["items"]["type"] == "integer",
            range,
        },
        _ => return None,
    })
}
