//! The components that designers define for themselves.

use super::component::Component;
use super::form::{Field, FieldKind, Form, Range};
use super::registry::Descriptor;
use crate::components::choice;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

choice!(CustomKind {
    Number,
    WholeNumber,
    Text,
    Flag,
    Colour,
    Choice,
    Entity,
    Point
});

impl CustomKind {
    pub const ALL: [Self; 8] = [
        Self::Number,
        Self::WholeNumber,
        Self::Text,
        Self::Flag,
        Self::Colour,
        Self::Choice,
        Self::Entity,
        Self::Point,
    ];
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CustomField {
    pub name: String,
    pub kind: CustomKind,
    /// Whether it holds any number of values of its kind.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub list: bool,
    /// What a choice can be.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
}

impl CustomField {
    pub fn new(name: impl Into<String>, kind: CustomKind) -> Self {
        Self {
            name: name.into(),
            kind,
            list: false,
            options: Vec::new(),
        }
    }

    pub fn field(&self) -> Field {
        let item = match self.kind {
            CustomKind::Number => FieldKind::Number {
                whole: false,
                range: Range::WIDEST,
            },
            CustomKind::WholeNumber => FieldKind::Number {
                whole: true,
                range: Range::WIDEST,
            },
            CustomKind::Text => FieldKind::Text,
            CustomKind::Flag => FieldKind::Flag,
            CustomKind::Colour => FieldKind::Color,
            CustomKind::Choice => FieldKind::Choice(self.options.clone()),
            CustomKind::Entity => FieldKind::Entity,
            CustomKind::Point => FieldKind::Point,
        };
        let kind = if self.list {
            FieldKind::List(Box::new(item))
        } else {
            item
        };
        Field::plain(
            &self.name,
            kind,
            if self.kind == CustomKind::Number { 0.1 } else { 1.0 },
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CustomComponent {
    pub name: String,
    #[serde(default)]
    pub fields: Vec<CustomField>,
}

impl CustomComponent {
    pub(crate) fn descriptor(&self) -> Descriptor {
        Descriptor {
            name: self.name.clone(),
            label: self.name.clone(),
            kind: None,
            form: Form {
                title: self.name.clone(),
                doc: "One of this project's own components.".into(),
                fields: self.fields.iter().map(CustomField::field).collect(),
            },
            default: Component::untyped(&self.name, json!({})),
            needs: Vec::new(),
            custom: true,
        }
    }
}
