//! Other tools' custom properties, as components that the designer could have defined.

use super::Builder;
use backlot_document::{CustomComponent, CustomField, CustomKind, Form, PastRename, Renamed, Settings};
use serde_json::{Map, Value};

/// Follows the name of a class that a built-in component has too. An export takes it off again.
pub(crate) const CLASH_SUFFIX: &str = " (own)";

impl Builder<'_> {
    /// Defines a component, or adds to the one of that name, so that it has these fields. Returns its name and a value
    /// of it; a null leaves a field at its default.
    pub fn component(&mut self, name: &str, fields: Vec<(CustomField, Value)>) -> (String, Value) {
        let built_in = |name: &str| {
            self.document
                .registry()
                .get(name)
                .is_some_and(|descriptor| !descriptor.custom)
        };
        let known = self.document.settings();
        let is_defined = |name: &str| known.components.iter().any(|component| component.name == name);
        // The upgrade of a project renames a class whose name has since become that of a built-in component.
        let is_upgraded = is_defined(known.last_name(&Renamed::Component, name));
        let name = if built_in(name) && !is_upgraded {
            format!("{name}{CLASH_SUFFIX}")
        } else {
            name.to_owned()
        };
        // The source still has the names that the designer has changed here.
        let name = if is_defined(&name) {
            name
        } else {
            known.last_name(&Renamed::Component, &name).to_owned()
        };
        let fields: Vec<_> = fields
            .into_iter()
            .map(|(field, value)| (with_present_name(known, &name, field), value))
            .collect();

        let defined = &mut self.settings.components;
        let index = defined
            .iter()
            .position(|component| component.name == name)
            .unwrap_or(defined.len());
        if index == defined.len() {
            defined.push(CustomComponent {
                name: name.clone(),
                fields: Vec::new(),
            });
        }
        let named = fields
            .into_iter()
            .map(|(field, value)| (define(&mut defined[index], field), value));
        let values: Map<String, Value> = named.filter(|(_, value)| !value.is_null()).collect();
        let mut value = Value::from(values);
        value.sort_all_objects();
        (name, value)
    }
}

fn with_present_name(settings: &Settings, component: &str, mut field: CustomField) -> CustomField {
    let defined = settings.components.iter().filter(|known| known.name == component);
    if defined
        .flat_map(|known| &known.fields)
        .any(|known| known.name == field.name)
    {
        return field;
    }
    for PastRename { rename, .. } in &settings.renames {
        if let Renamed::Field { component: then } = &rename.of
            && rename.from == field.name
            && settings.last_name(&Renamed::Component, then) == component
        {
            field.name.clone_from(&rename.to);
        }
    }
    field
}

/// Returns the field's name, which tells its kind if another field has the plain name.
fn define(component: &mut CustomComponent, mut field: CustomField) -> String {
    let numeric = |kind| matches!(kind, CustomKind::Number | CustomKind::WholeNumber);
    while let Some(known) = component.fields.iter_mut().find(|known| known.name == field.name) {
        if known.list == field.list && (known.kind == field.kind || (numeric(known.kind) && numeric(field.kind))) {
            if known.kind != field.kind {
                known.kind = CustomKind::Number;
            }
            field.options.retain(|option| !known.options.contains(option));
            known.options.append(&mut field.options);
            return field.name;
        }
        field.name = format!(
            "{} ({})",
            field.name,
            Form::label(&format!("{:?}", field.kind)).to_lowercase()
        );
    }
    component.fields.push(field.clone());
    field.name
}
