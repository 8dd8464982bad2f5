//! Texts in the language of scripts, which a game works out to values. The document only keeps them.

use super::id::Id;
use super::variable::Variable;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// The words that Rhai uses or keeps for itself, and those that stand for entities.
const RESERVED: &str = "Fn as async await break call case catch const continue curry debug default do else eval exit export \
    false fn for global go goto if import in is is_def_fn is_def_var is_shared let loop match module new nil null other \
    package print private protected public return shared spawn static super switch sync this thread throw true try type_of \
    until use var void while with yield";

/// Whether a variable's name can stand as it is in an expression. Any other is read with `get`.
pub fn is_bare_name(name: &str) -> bool {
    is_identifier(name.trim_start_matches('_')) && !RESERVED.split(' ').any(|word| word == name)
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// Such as `other.Health.left * 0.5 + random(1, 3)`. An empty one comes to nothing. Cheap to clone.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Expression {
    key: Id,
    text: Arc<str>,
    is_empty: bool,
}

impl Expression {
    pub fn new(text: &str) -> Self {
        Self {
            key: Id::of(text),
            text: text.into(),
            is_empty: text.trim().is_empty(),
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
        self.is_empty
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
#[serde(from = "BTreeMap<String, Expression>", into = "BTreeMap<String, Expression>")]
pub struct Expressions(
    /// Sorted by name. Each of thousands of rules reads these in a tick, and a list takes a tenth of a tree's memory.
    Vec<(SmolStr, Expression)>,
);

impl Expressions {
    /// The name of such a field.
    pub const KEY: &str = "expressions";

    /// One that is still empty leaves the plain value in force.
    pub fn get(&self, field: &str) -> Option<&Expression> {
        let (_, expression) = self.iter().find(|(name, _)| *name == field)?;
        Some(expression)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Expression)> {
        let written = self.0.iter().filter(|(_, expression)| !expression.is_empty());
        written.map(|(field, expression)| (field.as_str(), expression))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[must_use]
    pub fn with(self, field: &str, text: &str) -> Self {
        let mut by_field = BTreeMap::from(self);
        by_field.insert(field.into(), text.into());
        by_field.into()
    }
}

impl From<BTreeMap<String, Expression>> for Expressions {
    fn from(by_field: BTreeMap<String, Expression>) -> Self {
        let all = by_field.into_iter();
        Self(all.map(|(field, expression)| (field.into(), expression)).collect())
    }
}

impl From<Expressions> for BTreeMap<String, Expression> {
    fn from(expressions: Expressions) -> Self {
        let all = expressions.0.into_iter();
        all.map(|(field, expression)| (field.into(), expression)).collect()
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
