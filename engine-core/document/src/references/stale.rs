//! References that still have a name from before a rename. A merge brings those in from a branch that did not know of it.

use super::{Reference, Visit, Visitor};
use crate::{AssetKind, AssetPath, Document, FieldKind, PastRename, Renamed, names};
use serde_json::Value;
use std::collections::BTreeSet;

fn may_be_stale(kind: &FieldKind) -> bool {
    use FieldKind::{Action, Asset, AssetName, Choice, Component, Field, Layer, Parameter};
    matches!(
        kind,
        Asset(_) | AssetName(_) | Component | Field | Choice(_) | Action | Parameter | Layer
    )
}

fn visitor<'a>(document: &'a Document, visit: Visit<'a>) -> Visitor<'a> {
    Visitor {
        takes_unknown_members: true,
        ..Visitor::new(document.registry(), &may_be_stale, visit)
    }
}

impl Document {
    fn present_component<'a>(&'a self, name: &'a str) -> &'a str {
        if let Some(known) = self.registry().named(name) {
            return &known.name;
        }
        let of = if AssetKind::of(name).is_some() {
            Renamed::Asset
        } else {
            Renamed::Component
        };
        self.settings().last_name(&of, name)
    }

    /// What a field's name has become, or with `of_field` that of one of that field's options.
    fn last_name_in<'a>(&'a self, component: &str, of_field: Option<&str>, mut name: &'a str) -> &'a str {
        let present = self.present_component(component);
        for PastRename { rename, .. } in self.settings().renames.iter() {
            let owner = match (&rename.of, of_field) {
                (Renamed::Field { component }, None) => component,
                (Renamed::Option { component, field }, Some(meant))
                    if field == meant || self.last_name_in(component, None, field) == meant =>
                {
                    component
                }
                _ => continue,
            };
            if rename.from == name && self.present_component(owner) == present {
                name = &rename.to;
            }
        }
        name
    }

    /// A text or a script names an asset by its file's stem, which is written as a name's small letters.
    fn present_asset_name(&self, kind: AssetKind, name: &str) -> Option<String> {
        let renames = self
            .settings()
            .renames
            .iter()
            .rev()
            .filter(|past| past.rename.of == Renamed::Asset);
        let mut old_paths = renames.filter_map(|past| AssetPath::try_from(past.rename.from.clone()).ok());
        let stem = AssetPath::for_name("", name, "");
        let is_meant = |old: &AssetPath| {
            AssetKind::of(old.as_str()).is_some_and(|(old_kind, _)| old_kind == kind)
                && [name, stem.as_str()].iter().any(|name| names::same(old.stem(), name))
        };
        let path = self.present_path(&old_paths.find(is_meant)?);
        let present = self.asset(&path)?.name(&path);
        (self.named(kind, present) == Some(&path)).then(|| present.to_owned())
    }

    /// Whether `this.name` may be a script's own field.
    fn scripts_declare(&self, name: &str) -> bool {
        let mut scripts = self
            .registry()
            .descriptors()
            .iter()
            .filter(|known| AssetKind::of(&known.name).is_some());
        scripts.any(|script| script.form.field(name).is_some())
    }

    /// The present name of what a reference means, if its own leads nowhere.
    fn present_name(&self, Reference { kind, name, scope }: Reference) -> Option<String> {
        let (registry, settings) = (self.registry(), self.settings());
        let present = match kind {
            FieldKind::Asset(_) => {
                let path = AssetPath::try_from(name.to_owned())
                    .ok()
                    .filter(|path| self.locate(path).is_none())?;
                return self.locate(&self.present_path(&path)).map(|(path, _)| path.to_string());
            }
            FieldKind::AssetName(kind) if self.named(*kind, name).is_none() => {
                return self.present_asset_name(*kind, name);
            }
            FieldKind::Component if registry.named(name).is_none() && !self.scripts_declare(name) => {
                Some(self.present_component(name)).filter(|present| registry.get(present).is_some())
            }
            FieldKind::Field => {
                let is_known = |field: &&str| registry.field(self.present_component(scope.component), field).is_some();
                Some(self.last_name_in(scope.component, None, name))
                    .filter(|present| !is_known(&name) && is_known(present))
            }
            FieldKind::Choice(options) => {
                let is_known = |option: &str| options.iter().any(|known| known == option);
                (!is_known(name))
                    .then(|| self.last_name_in(scope.component, Some(scope.field), name))
                    .filter(|present| is_known(present))
            }
            FieldKind::Action => Some(settings.present_action(name)),
            FieldKind::Parameter => {
                Some(settings.present_action(name)).filter(|present| *present != name && !self.hides_action(name))
            }
            FieldKind::Layer if !settings.layers.iter().any(|layer| layer == name) => {
                Some(settings.last_name(&Renamed::Layer, name))
            }
            _ => None,
        };
        present.filter(|present| *present != name).map(str::to_owned)
    }

    /// For each asset that has any: the old names, each with the present one.
    pub(crate) fn stale_names(&self) -> Vec<(&AssetPath, BTreeSet<(String, String)>)> {
        let assets = self.assets().filter(|_| !self.settings().renames.is_empty());
        let found = assets.map(|(path, asset)| {
            let mut stale = BTreeSet::new();
            let mut note = |reference: Reference| {
                stale.extend(
                    self.present_name(reference)
                        .map(|present| (reference.name.to_owned(), present)),
                );
                None
            };
            visitor(self, &mut note).asset(asset);
            (path, stale)
        });
        found.filter(|(_, stale)| !stale.is_empty()).collect()
    }

    /// A value that is there under both names keeps that of the old one, which the merge has brought.
    pub fn update_stale_names(&mut self) {
        // A component's fields, and then their options, can be looked into only once it has its present name.
        for _ in 0..3 {
            let before = self.clone();
            let mut replace = |reference: Reference| before.present_name(reference).map(Value::from);
            self.rewrite(&mut visitor(&before, &mut replace));
        }
    }
}
