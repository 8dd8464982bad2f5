//! References that still have a name from before a rename. A merge brings those in from a branch that did not know of it.

use crate::base::{AssetKind, AssetPath, names};
use crate::project::{Document, PastRename, Renamed};
use crate::references::{Reference, Visit, Visitor, hides_action, names_in_use, rewrite};
use crate::scene::FieldKind;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

fn may_be_stale(kind: &FieldKind) -> bool {
    use FieldKind::{Action, Asset, AssetName, Choice, Component, Field, Layer, Parameter, Variable};
    matches!(
        kind,
        Asset(_) | AssetName(_) | Component | Field | Choice(_) | Action | Parameter | Layer | Variable
    )
}

fn visitor<'a>(document: &'a Document, visit: Visit<'a>) -> Visitor<'a> {
    Visitor::new(document.registry(), &may_be_stale, visit).with_unknown_members()
}

/// A name from before a rename, and what it has become.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StaleName {
    pub old: String,
    pub present: String,
}

/// By the assets that have any.
pub(crate) fn stale_names(document: &Document) -> BTreeMap<&AssetPath, BTreeSet<StaleName>> {
    let mut found = BTreeMap::<_, BTreeSet<_>>::new();
    if document.settings().renames.is_empty() {
        return found;
    }
    for (path, asset) in document.assets() {
        let mut note = |reference: Reference| {
            if let Some(present) = present_name(document, reference) {
                found.entry(path).or_default().insert(StaleName {
                    old: reference.name.to_owned(),
                    present,
                });
            }
            None
        };
        visitor(document, &mut note).asset(asset);
    }
    found
}

/// A value that is there under both names keeps that of the old one, which the merge has brought.
pub(crate) fn update_stale_names(document: &mut Document) {
    // A component's fields, and then their options, can be looked into only once it has its present name.
    for _ in 0..3 {
        let before = document.clone();
        let mut replace = |reference: Reference| present_name(&before, reference).map(Value::from);
        rewrite(document, &mut visitor(&before, &mut replace));
    }
}

/// The present name of what a reference means, if its own leads nowhere.
fn present_name(document: &Document, reference: Reference) -> Option<String> {
    let Reference { kind, name, scope } = reference;
    let registry = document.registry();
    let settings = document.settings();
    let present = match kind {
        FieldKind::Asset(_) => {
            let path = AssetPath::try_from(name.to_owned()).ok()?;
            if document.locate(&path).is_some() {
                return None;
            }
            return document
                .locate(&document.present_path(&path))
                .map(|(path, _)| path.to_string());
        }
        FieldKind::AssetName(kind) if document.named(*kind, name).is_none() => {
            return present_asset_name(document, *kind, name);
        }
        FieldKind::Component if registry.named(name).is_none() && !scripts_declare(document, name) => {
            let present = present_component(document, name);
            registry.get(present)?;
            present
        }
        FieldKind::Field => {
            let component = present_component(document, scope.component);
            if registry.field(component, name).is_some() {
                return None;
            }
            let present = last_name_in(document, scope.component, None, name);
            registry.field(component, present)?;
            present
        }
        FieldKind::Choice(options) if options.iter().all(|option| option != name) => {
            let present = last_name_in(document, scope.component, Some(scope.field), name);
            options.iter().find(|option| *option == present)?
        }
        FieldKind::Action => settings.present_action(name),
        FieldKind::Parameter if settings.present_action(name) != name && !hides_action(document, name) => {
            settings.present_action(name)
        }
        FieldKind::Variable | FieldKind::Parameter => {
            let present = settings.last_name(&Renamed::Variable, name);
            if present == name || is_declared(document, name) || !is_declared(document, present) {
                return None;
            }
            present
        }
        FieldKind::Layer if settings.layers.iter().all(|layer| layer != name) => {
            settings.last_name(&Renamed::Layer, name)
        }
        _ => return None,
    };
    (present != name).then(|| present.to_owned())
}

/// By the game, a scene, an entity or a script.
fn is_declared(document: &Document, variable: &str) -> bool {
    let of_scenes = document.scenes().flat_map(|(_, scene)| &scene.properties.variables);
    let mut shared = of_scenes.chain(&document.settings().variables);
    shared.any(|declared| declared.name == variable)
        || scripts_declare(document, variable)
        || names_in_use(document, &FieldKind::Declared).contains(variable)
}

fn present_component<'a>(document: &'a Document, name: &'a str) -> &'a str {
    if let Some(known) = document.registry().named(name) {
        return &known.name;
    }
    let of = if AssetKind::of(name).is_some() {
        Renamed::Asset
    } else {
        Renamed::Component
    };
    document.settings().last_name(&of, name)
}

/// What a field's name has become, or with `of_field` that of one of that field's options.
fn last_name_in<'a>(document: &'a Document, component: &str, of_field: Option<&str>, mut name: &'a str) -> &'a str {
    let present = present_component(document, component);
    for PastRename { rename, .. } in &document.settings().renames {
        let renamed_in = match (&rename.of, of_field) {
            (Renamed::Field { component }, None) => component,
            (Renamed::Option { component, field }, Some(meant))
                if field == meant || last_name_in(document, component, None, field) == meant =>
            {
                component
            }
            _ => continue,
        };
        if rename.from == name && present_component(document, renamed_in) == present {
            name = &rename.to;
        }
    }
    name
}

/// A text or a script names an asset by its file's stem, which is written as a name's small letters.
fn present_asset_name(document: &Document, kind: AssetKind, name: &str) -> Option<String> {
    let renames = document
        .settings()
        .renames
        .iter()
        .rev()
        .filter(|past| past.rename.of == Renamed::Asset);
    let mut old_paths = renames.filter_map(|past| AssetPath::try_from(past.rename.from.clone()).ok());
    let stem = AssetPath::for_name("", name, "");
    let is_meant = |old: &AssetPath| {
        AssetKind::of(old.as_str()).is_some_and(|(old_kind, _)| old_kind == kind)
            && (names::same(old.stem(), name) || names::same(old.stem(), stem.as_str()))
    };
    let path = document.present_path(&old_paths.find(is_meant)?);
    let present = document.asset(&path)?.name(&path);
    (document.named(kind, present) == Some(&path)).then(|| present.to_owned())
}

/// Whether `this.name` may be a script's own field.
fn scripts_declare(document: &Document, name: &str) -> bool {
    let mut descriptors = document.registry().descriptors().iter();
    descriptors.any(|known| AssetKind::of(&known.name).is_some() && known.form.field(name).is_some())
}
