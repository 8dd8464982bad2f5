//! Rules that many entities share. A group is a component that is named by its path, with its parameters as the fields.

use crate::base::{AssetKind, AssetPath, Id, is_bare_name};
use crate::components::{Rule, Rules, choice};
use crate::scene::{Component, Descriptor, Entity, Field, FieldKind, Form, Range, Scene, SceneKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

choice!(ParameterKind {
    Number,
    WholeNumber,
    Flag,
    Text,
    Colour,
    Vector,
    Entity,
    Prefab,
    Sound,
    Image,
    Clip
});

impl ParameterKind {
    pub const ALL: [Self; 11] = [
        Self::Number,
        Self::WholeNumber,
        Self::Flag,
        Self::Text,
        Self::Colour,
        Self::Vector,
        Self::Entity,
        Self::Prefab,
        Self::Sound,
        Self::Image,
        Self::Clip,
    ];

    pub fn field_kind(self) -> FieldKind {
        match self {
            Self::Number | Self::WholeNumber => FieldKind::Number {
                whole: self == Self::WholeNumber,
                range: Range::WIDEST,
            },
            Self::Flag => FieldKind::Flag,
            Self::Text => FieldKind::Text,
            Self::Colour => FieldKind::Color,
            Self::Vector => FieldKind::Place,
            Self::Entity => FieldKind::Entity,
            Self::Prefab => FieldKind::Asset(AssetKind::Scene),
            Self::Sound => FieldKind::Asset(AssetKind::Sound),
            Self::Image => FieldKind::Asset(AssetKind::Image),
            Self::Clip => FieldKind::Asset(AssetKind::Clip),
        }
    }
}

/// A value that each entity with the group gives for itself, and that the group's expressions read by its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupParameter {
    /// Where the group's rules name an entity, the id of a parameter stands for the entity that it is given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    pub name: String,
    pub kind: ParameterKind,
    /// For an entity that gives none.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub default: Value,
}

impl GroupParameter {
    pub fn new(name: impl Into<String>, kind: ParameterKind) -> Self {
        Self {
            id: None,
            name: name.into(),
            kind,
            default: Value::Null,
        }
    }

    /// Whether an expression can read it.
    pub fn has_usable_name(&self) -> bool {
        !self.name.starts_with('_') && is_bare_name(&self.name) && !matches!(self.name.as_str(), "item" | "index")
    }

    pub fn field(&self) -> Field {
        let step = if self.kind == ParameterKind::Number { 0.05 } else { 0.2 };
        let mut field = Field::plain(&self.name, self.kind.field_kind(), step);
        field.label = Form::label(&self.name);
        field.doc = format!("The group's rules read it as {}.", self.name);
        if !self.default.is_null() {
            field.default = self.default.clone();
        }
        field
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RuleGroup {
    pub parameters: Vec<GroupParameter>,
    pub rules: Vec<Rule>,
}

impl RuleGroup {
    pub(crate) fn descriptor(&self, path: &AssetPath) -> Descriptor {
        let title = format!("{} rules", Form::label(path.stem()));
        Descriptor {
            name: path.to_string(),
            label: title.clone(),
            kind: None,
            form: Form {
                title,
                doc: format!("Gives the entity the rules of {path}."),
                fields: self.parameters.iter().map(GroupParameter::field).collect(),
            },
            default: Component::untyped(path.as_str(), json!({})),
            needs: Vec::new(),
            custom: true,
        }
    }

    /// Its rules as the component of an entity, for what goes by forms.
    pub fn as_component(&self) -> Component {
        Component::new(Rules {
            rules: self.rules.clone(),
        })
    }

    /// A scene with an entity for each parameter that is one, so that its rules can name those as any rules do.
    pub fn stand_ins(&self, kind: SceneKind) -> Scene {
        let mut scene = Scene::default();
        scene.kind = kind;
        for parameter in &self.parameters {
            if let (ParameterKind::Entity, Some(id)) = (parameter.kind, parameter.id) {
                scene.push(None, Entity::new(id, &parameter.name));
            }
        }
        scene
    }

    /// The parameter that stands for an entity in its rules.
    pub fn entity_parameter(&self, id: Id) -> Option<&GroupParameter> {
        self.parameters
            .iter()
            .find(|parameter| parameter.id == Some(id) && parameter.kind == ParameterKind::Entity)
    }
}
