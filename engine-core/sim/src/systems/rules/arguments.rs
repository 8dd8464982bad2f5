//! The values that an entity gives the parameters of a rule group.

use crate::variable::Variable;
use backlot_document::{Component, Id, ParameterKind, RuleGroup};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Arguments {
    pub values: BTreeMap<String, Variable>,
    /// By the ids of the parameters, which stand for them in the group's rules.
    pub entities: BTreeMap<Id, Option<Id>>,
}

fn entity_in(value: &Value) -> Option<Id> {
    Id::try_from(value.as_str()?.to_owned()).ok()
}

fn variable(kind: ParameterKind, value: &Value) -> Variable {
    let number = |value: &Value| value.as_f64().unwrap_or_default();
    match kind {
        ParameterKind::Number => Variable::Number(number(value)),
        ParameterKind::WholeNumber => Variable::Count(number(value).round() as i64),
        ParameterKind::Flag => Variable::Flag(*value == true),
        ParameterKind::Vector => Variable::Vector {
            parts: Vec3::from_array([0, 1, 2].map(|axis| number(&value[axis]) as f32)),
        },
        ParameterKind::Entity => entity_in(value).map_or(Variable::Nothing, |id| Variable::Entity { id }),
        ParameterKind::Text
        | ParameterKind::Colour
        | ParameterKind::Prefab
        | ParameterKind::Sound
        | ParameterKind::Image
        | ParameterKind::Clip => value
            .as_str()
            .map_or(Variable::Nothing, |text| Variable::Text(text.into())),
    }
}

impl Arguments {
    pub(super) fn of(group: &RuleGroup, given: &Component) -> Self {
        let mut arguments = Self::default();
        for parameter in &group.parameters {
            let default = parameter.field().default;
            let given = given.untyped_fields().and_then(|fields| fields.get(&parameter.name));
            let value = given.unwrap_or(&default);
            arguments
                .values
                .insert(parameter.name.clone(), variable(parameter.kind, value));
            if let (ParameterKind::Entity, Some(id)) = (parameter.kind, parameter.id) {
                arguments.entities.insert(id, entity_in(value));
            }
        }
        arguments
    }

    /// What an entity that a rule names stands for.
    pub(super) fn entity(&self, named: Option<Id>) -> Option<Id> {
        self.entities.get(&named?).copied().unwrap_or(named)
    }
}
