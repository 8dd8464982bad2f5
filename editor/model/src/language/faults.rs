//! What is wrong with an expression: its form, and the names in it.

use super::{REFERENCE, Surroundings};
use backlot_document::{
    AssetKind, ComponentType, Document, FieldKind, Problem, Reference, Scope, VariableNames, Visitor, check_expressions,
};
use backlot_sim::components::{HEALTH_LEFT, Health};

/// The first fault that a function finds among the references of an expression.
fn first_fault(document: &Document, text: &str, fault_of: impl Fn(Reference) -> Option<String>) -> Option<String> {
    if let Err(error) = backlot_sim::check_expression(text) {
        return Some(error.cause());
    }
    let mut found = None;
    let mut look = |reference: Reference| {
        found = found.take().or_else(|| fault_of(reference));
        None
    };
    Visitor::new(document.registry(), &|_| true, &mut look).expression(&mut text.to_owned(), None, Scope::default());
    found
}

/// For what comes after a dot.
fn member_fault(document: &Document, names: &VariableNames, reference: Reference) -> Option<String> {
    let Reference { kind, name, scope } = reference;
    match kind {
        FieldKind::EntityVariable => {
            let is_a_property = REFERENCE
                .iter()
                .any(|entry| entry.is_a_property() && entry.name() == name);
            let mut tables = document
                .paths(AssetKind::Table)
                .filter_map(|path| document.blob(path)?.table().ok());
            let is_a_column =
                scope.component == "item" && tables.any(|table| table.columns.iter().any(|column| column == name));
            let is_known = is_a_property || is_a_column || names.knows_of_an_entity(name);
            (!is_known).then(|| format!("no entity has a variable or a component \"{name}\""))
        }
        FieldKind::Field => {
            let is_known = document.registry().field(scope.component, name).is_some()
                || (scope.component, name) == (Health::NAME, HEALTH_LEFT);
            (!is_known).then(|| format!("{} has no field {name}", scope.component))
        }
        _ => None,
    }
}

/// For an expression that is being typed.
pub fn fault_in(text: &str, around: Surroundings) -> Option<String> {
    let Surroundings { document, names, .. } = around;
    first_fault(document, text, |reference| {
        let name = reference.name;
        match reference.kind {
            FieldKind::Variable if reference.scope.is_bare && !around.locals.iter().any(|local| local == name) => {
                let is_unknown = names.is_unknown(document, around.reader, reference);
                is_unknown.then(|| format!("nothing declares or sets the variable \"{name}\""))
            }
            FieldKind::Action if document.settings().actions.iter().all(|action| action.name != name) => {
                Some(format!("there is no input action \"{name}\""))
            }
            FieldKind::AssetName(AssetKind::Table) if document.named(AssetKind::Table, name).is_none() => {
                Some(format!("there is no table \"{name}\""))
            }
            _ => member_fault(document, names, reference),
        }
    })
}

/// Those that the document's own check cannot find.
pub fn expression_problems(document: &Document) -> Vec<Problem> {
    let names = std::cell::LazyCell::new(|| VariableNames::of(document));
    check_expressions(document, |text| {
        first_fault(document, text, |reference| member_fault(document, &names, reference))
    })
}
