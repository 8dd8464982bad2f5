//! The references in a rule group, where a parameter hides a variable of the same name.

use super::visitor::{Reference, Scope, Visitor};
use crate::assets::RuleGroup;
use crate::base::from_value;
use crate::components::{Rule, Rules};
use crate::scene::{Component, FieldKind, Registry};

impl Reference<'_> {
    /// Whether it would read a group's parameter that has its name.
    pub(super) fn may_be_local(&self) -> bool {
        match self.kind {
            FieldKind::Parameter => self.scope.line.is_none(),
            // The text is that of Say, with the name in braces.
            FieldKind::Variable => self.scope.is_bare || self.scope.field == "text",
            _ => false,
        }
    }
}

impl Visitor<'_> {
    /// Rules that are on no entity.
    pub fn rules(&mut self, rules: &mut Vec<Rule>) {
        let old = Component::new(Rules { rules: rules.clone() });
        let before = old.to_value();
        let mut fields = before.clone();
        self.component(&mut old.name().to_owned(), &mut fields);
        if fields != before
            && let Ok(new) = from_value::<Rules>(fields)
        {
            *rules = new.rules;
        }
    }

    pub(super) fn rule_group(&mut self, group: &mut RuleGroup) {
        for parameter in &mut group.parameters {
            let scope = Scope::in_field("parameters", &parameter.name);
            self.value(&parameter.kind.field_kind(), &mut parameter.default, scope);
        }
        self.locals = group
            .parameters
            .iter()
            .map(|parameter| parameter.name.clone())
            .collect();
        self.rules(&mut group.rules);
        self.locals.clear();
    }
}

impl RuleGroup {
    /// Its conditions and expressions follow.
    pub fn rename_parameter(&mut self, registry: &Registry, index: usize, name: &str) {
        let Some(parameter) = self.parameters.get_mut(index) else {
            return;
        };
        let old = std::mem::replace(&mut parameter.name, name.into());
        let is_a_name = |kind: &FieldKind| matches!(kind, FieldKind::Variable | FieldKind::Parameter);
        let mut follow =
            |reference: Reference| (reference.may_be_local() && reference.name == old).then(|| name.into());
        Visitor::new(registry, &is_a_name, &mut follow).rules(&mut self.rules);
    }
}
