//! Declared variables: those of an entity are a component, and scenes and the settings have lists of the same records.

use crate::components::{choice, component};
use crate::{AnyValue, Id, Variable, widened};
use glam::Vec3;

component! {
    /// The entity's own variables. Its rules, and those of all under it, read them by name.
    Variables {
        /// Each copy of the entity has its own values.
        variables: Vec<Declaration> = Vec::new(),
    }
}

component! {
    /// A variable, with its type and its first value.
    #[schemars(title = "Variable")]
    Declaration {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        /// What rules, expressions and texts call it.
        #[schemars(extend("x-kind" = "declared"))]
        name: String = "value".into(),
        /// What it holds. A rule's value is made to fit: a whole number is rounded.
        #[serde(rename = "type")]
        kind: VariableType = VariableType::Number,
        /// What a number begins as.
        #[schemars(title = "First value", extend("x-step" = 0.1, "x-when" = { "type": ["number"] }))]
        number: f32 = 0.0,
        /// What a whole number begins as.
        #[schemars(title = "First value", extend("x-step" = 0.1, "x-when" = { "type": ["whole_number"] }))]
        whole: i32 = 0,
        /// What a flag begins as.
        #[schemars(title = "First value", extend("x-when" = { "type": ["flag"] }))]
        flag: bool = false,
        /// What a text begins as.
        #[schemars(title = "First value", extend("x-when" = { "type": ["text"] }))]
        text: String = String::new(),
        /// What a vector begins as.
        #[schemars(title = "First value", with = "[f32; 3]", extend("x-kind" = "place", "x-when" = { "type": ["vector"] }))]
        vector: Vec3 = Vec3::ZERO,
        /// The entity that it begins as.
        #[schemars(title = "First value", with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "type": ["entity"] }))]
        entity: Option<Id> = None,
    }
}

choice!(VariableType {
    Number,
    WholeNumber,
    Flag,
    Text,
    Vector,
    Entity,
    List
});

/// What something makes of the variable that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sets {
    /// A whole number that begins at 0.
    Count,
    Flag,
    Text,
    /// What is left of a Health, which begins full.
    Health,
    /// Something else of the game's.
    Any,
    /// A variable of an entity.
    Given,
}

component! {
    /// A value for one of an entity's variables.
    #[schemars(title = "Value")]
    NamedValue {
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(extend("x-row" = false))]
        id: Option<Id> = None,
        /// The variable.
        #[schemars(extend("x-kind" = "variable", "x-sets" = "given"))]
        name: String = String::new(),
        /// What it is set to.
        value: AnyValue = AnyValue::default(),
    }
}

impl Declaration {
    /// Of the type that a value has. A list begins empty.
    pub fn new(name: &str, first: &Variable) -> Self {
        let mut new = Self {
            name: name.into(),
            kind: VariableType::of(first),
            ..Self::default()
        };
        match first {
            Variable::Flag(flag) => new.flag = *flag,
            Variable::Count(count) => new.whole = (*count).clamp(i32::MIN.into(), i32::MAX.into()) as i32,
            Variable::Number(number) => new.number = *number as f32,
            Variable::Text(text) => new.text.clone_from(text),
            Variable::Vector { parts } => new.vector = *parts,
            Variable::Entity { id } => new.entity = Some(*id),
            Variable::Nothing | Variable::List(_) | Variable::Map(_) => {}
        }
        new
    }

    pub fn first_value(&self) -> Variable {
        match self.kind {
            VariableType::Number => Variable::Number(widened(self.number)),
            VariableType::WholeNumber => Variable::Count(self.whole.into()),
            VariableType::Flag => Variable::Flag(self.flag),
            VariableType::Text => Variable::Text(self.text.clone()),
            VariableType::Vector => Variable::Vector { parts: self.vector },
            VariableType::Entity => self.entity.map_or(Variable::Nothing, |id| Variable::Entity { id }),
            VariableType::List => Variable::List(Vec::new()),
        }
    }

    /// Whether it declares a name. `score#` declares `score1`, `score2` and so on, one for each player.
    pub fn declares(&self, name: &str) -> bool {
        let is_a_players = |stem: &str| matches!(name.strip_prefix(stem).map(str::as_bytes), Some([b'1'..=b'9']));
        self.name == name || self.name.strip_suffix('#').is_some_and(is_a_players)
    }
}

impl VariableType {
    pub fn of(value: &Variable) -> Self {
        match value {
            Variable::Number(_) => Self::Number,
            Variable::Count(_) => Self::WholeNumber,
            Variable::Flag(_) => Self::Flag,
            Variable::Text(_) => Self::Text,
            Variable::Vector { .. } => Self::Vector,
            Variable::Entity { .. } | Variable::Nothing => Self::Entity,
            Variable::List(_) | Variable::Map(_) => Self::List,
        }
    }

    /// A value as a variable of this type holds it. One that cannot be made to fit is given back as the error.
    pub fn fit(self, value: Variable) -> Result<Variable, Variable> {
        let is_a_number = matches!(value, Variable::Flag(_) | Variable::Count(_) | Variable::Number(_));
        match self {
            _ if Self::of(&value) == self => Ok(value),
            Self::Number if is_a_number => Ok(Variable::Number(value.amount())),
            Self::WholeNumber if is_a_number => Ok(Variable::Count(value.amount().round() as i64)),
            Self::Flag => Ok(Variable::Flag(value.is_on())),
            Self::Text => Ok(Variable::Text(value.to_string())),
            _ => Err(value),
        }
    }

    /// For a message: "a whole number".
    pub fn noun(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::WholeNumber => "a whole number",
            Self::Flag => "a flag",
            Self::Text => "a text",
            Self::Vector => "a vector",
            Self::Entity => "an entity",
            Self::List => "a list",
        }
    }
}
