//! Format 1 declares no variables. Reading it declares those that its rules and behaviours set.

use crate::base::Variable;
use crate::components::{Action, Declaration, Sets, Subject};
use crate::project::{Document, NewIds};
use crate::references::{Reference, Visitor, engine_variables};
use crate::scene::{Entity, FieldKind};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// An action keeps the values that it had while it was of another kind, and in format 1 a variable was never the Other's.
pub(super) fn forget_subjects_of_variables(entity: &mut Entity) {
    if !entity.has_any_rules() {
        return;
    }
    entity.change_rules(|rules| {
        for listed in rules.rules.iter_mut().flat_map(|rule| &mut rule.then) {
            if let Action::SetVariable { .. } | Action::AddToVariable { .. } | Action::KeepHighest { .. } =
                listed.action
            {
                listed.who = Subject::This;
                listed.entity = None;
            }
        }
    });
}

/// A variable is left to what sets it if a type and a first value could change the game: if it holds values of several types, or
/// takes its first value from a Health.
pub(super) fn declare_variables(document: &mut Document) {
    let mut set = BTreeMap::<String, BTreeSet<Sets>>::new();
    let mut in_scripts = BTreeSet::new();
    let mut note = |reference: Reference| {
        let name = reference.name.to_owned();
        match reference.scope.sets {
            _ if reference.scope.line.is_some() => in_scripts.insert(name),
            Some(sets) => set.entry(name).or_default().insert(sets),
            None => false,
        };
        None
    };
    let is_a_variable = |kind: &FieldKind| *kind == FieldKind::Variable;
    let mut visitor = Visitor::new(document.registry(), &is_a_variable, &mut note);
    for (_, asset) in document.assets() {
        visitor.asset(asset);
    }

    let of_engine = engine_variables(document);
    let settings = Arc::make_mut(&mut document.settings);
    for (name, kinds) in set {
        let first = match Vec::from_iter(kinds)[..] {
            [Sets::Count] => Variable::Count(0),
            // A script reads 0 for what is not there yet.
            _ if in_scripts.contains(&name) => continue,
            [Sets::Flag] => Variable::Flag(false),
            [Sets::Text] => Variable::Text(String::new()),
            _ => continue,
        };
        // A condition reads an input action only while there is no variable of that name.
        let is_taken = of_engine.contains(&name)
            || settings.actions.iter().any(|action| action.name == name)
            || settings.variables.iter().any(|declared| declared.name == name);
        if !is_taken {
            settings.variables.push(Declaration::new(&name, &first));
        }
    }
    settings.identify(&mut NewIds::Derived);
}
