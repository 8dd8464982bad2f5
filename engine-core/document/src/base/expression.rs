//! Texts in the language of scripts, which a game works out to values. The document only keeps them.

use super::id::Id;
use super::variable::Variable;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// Such as `other.Health.left * 0.5 + random(1, 3)`. An empty one comes to nothing. Cheap to clone.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Expression {
    key: Id,
    text: Arc<str>,
}

impl Expression {
    pub fn new(text: &str) -> Self {
        Self {
            key: Id::of(text),
            text: text.into(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// A hash of its text, by which what it compiles to is found.
    pub fn key(&self) -> Id {
        self.key
    }

    pub fn is_empty(&self) -> bool {
        self.text.trim().is_empty()
    }
}

impl Default for Expression {
    fn default() -> Self {
        Self::new("")
    }
}

impl From<&str> for Expression {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Expression {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<Expression> for String {
    fn from(expression: Expression) -> Self {
        expression.text().into()
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl fmt::Debug for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.text(), f)
    }
}

impl JsonSchema for Expression {
    fn schema_name() -> Cow<'static, str> {
        "Expression".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "x-kind": "expression" })
    }
}

/// The expressions that take the place of some of a record's values, by the names of those fields.
///
/// A record that has this as its field `expressions` gets a switch beside each row, which makes that an expression.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Expressions(BTreeMap<String, Expression>);

impl Expressions {
    /// The name of such a field.
    pub const KEY: &str = "expressions";

    /// One that is still empty leaves the plain value in force.
    pub fn get(&self, field: &str) -> Option<&Expression> {
        self.0.get(field).filter(|expression| !expression.is_empty())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Expression)> {
        let written = self.0.iter().filter(|(_, expression)| !expression.is_empty());
        written.map(|(field, expression)| (field.as_str(), expression))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[must_use]
    pub fn with(mut self, field: &str, text: &str) -> Self {
        self.0.insert(field.into(), text.into());
        self
    }
}

impl JsonSchema for Expressions {
    fn schema_name() -> Cow<'static, str> {
        "Expressions".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object", "additionalProperties": { "type": "string" }, "x-kind": "expressions" })
    }
}

/// A field of an action that holds a value of any type, such as what a message carries. Files have only the expression.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AnyValue {
    pub expression: Expression,
    /// What that has come to, in an action that is being performed.
    #[serde(skip)]
    pub value: Variable,
}

impl JsonSchema for AnyValue {
    fn schema_name() -> Cow<'static, str> {
        "AnyValue".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Expression::json_schema(generator)
    }
}

impl From<Variable> for AnyValue {
    fn from(value: Variable) -> Self {
        Self {
            expression: Expression::default(),
            value,
        }
    }
}
