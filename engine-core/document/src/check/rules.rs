//! Checks what the forms of rules cannot tell, and rule groups.

use super::problem::Finding;
use super::values::{check_field, check_record};
use crate::assets::{ParameterKind, RuleGroup};
use crate::base::{Id, to_value};
use crate::components::{ActionKind, ConditionKind, Counterpart, Rule, RuleAction, RuleCondition, Rules, Subject};
use crate::project::Document;
use crate::references::{Reference, Visitor};
use crate::scene::{ComponentType, FieldKind};
use serde_json::Value;

/// There is an item only within a For each.
pub(super) fn check_items(rule: &Rule) -> Option<Finding> {
    let names_item = rule.only_if.iter().any(tests_item) || rule.then.iter().chain(&rule.otherwise).any(uses_item);
    names_item.then(|| {
        Finding::new("it names the item outside a For each; move that step into one, or choose another entity")
    })
}

fn tests_item(condition: &RuleCondition) -> bool {
    match condition.kind {
        ConditionKind::All | ConditionKind::Any | ConditionKind::None => condition.of.iter().any(tests_item),
        ConditionKind::HasTag => condition.who == Subject::Item,
        ConditionKind::Distance | ConditionKind::Overlap | ConditionKind::Sight => {
            condition.who == Subject::Item || condition.target == Counterpart::Item
        }
        ConditionKind::Value | ConditionKind::Compare | ConditionKind::Expression | ConditionKind::Chance => false,
    }
}

fn uses_item(listed: &RuleAction) -> bool {
    let kind = listed.action.kind();
    if kind == ActionKind::ForEach {
        return false;
    }
    (listed.who == Subject::Item && ActionKind::on_a_subject().contains(&kind))
        || (ActionKind::TESTING.contains(&kind) && listed.only_if.iter().any(tests_item))
        || listed.steps().any(uses_item)
}

/// Whether a value is of the shape that a kind of parameter has.
fn suits(kind: ParameterKind, value: &Value) -> bool {
    matches!(
        (kind.field_kind().blank(), value),
        (_, Value::Null)
            | (Value::Bool(_), Value::Bool(_))
            | (Value::Number(_), Value::Number(_))
            | (Value::String(_) | Value::Null, Value::String(_))
            | (Value::Array(_), Value::Array(_))
    )
}

pub(super) fn check_rule_group(document: &Document, group: &RuleGroup) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, parameter) in group.parameters.iter().enumerate() {
        let mut add = |finding: Finding| findings.push(finding.at(format!("Parameter {}", parameter.name)));
        if !parameter.has_usable_name() {
            add(Finding::new(
                "an expression cannot read this name; use letters, digits and _, and no word of the language",
            ));
        } else if group.parameters[..index]
            .iter()
            .any(|other| other.name == parameter.name)
        {
            add(Finding::new("another parameter has this name; rename one"));
        }
        let field = parameter.field();
        if !suits(parameter.kind, &parameter.default) {
            add(Finding::new("its default is of another kind; set it anew"));
        } else if let Some(finding) = check_field(document, None, &field, &field.default).next() {
            add(finding);
        }
    }

    let rules = document.registry().field(Rules::NAME, "rules");
    let Some(FieldKind::Record(form)) = rules.map(|field| field.kind.item()) else {
        return findings;
    };
    for (index, rule) in group.rules.iter().enumerate() {
        let found = check_record(document, None, form, &to_value(rule))
            .or_else(|| check_items(rule))
            .or_else(|| check_entities(document, group, rule));
        findings.extend(found.map(|finding| finding.at(rule.title(index))));
    }
    findings
}

/// A group is in no scene, so its rules can name an entity only by a parameter.
fn check_entities(document: &Document, group: &RuleGroup, rule: &Rule) -> Option<Finding> {
    let mut is_lost = false;
    let mut look = |reference: Reference| {
        is_lost |= Id::try_from(reference.name.to_owned()).is_ok_and(|id| group.entity_parameter(id).is_none());
        None
    };
    Visitor::new(document.registry(), &|kind| *kind == FieldKind::Entity, &mut look).rules(&mut vec![rule.clone()]);
    is_lost.then(|| Finding::new("it names an entity that is no parameter of the group; choose a parameter"))
}
