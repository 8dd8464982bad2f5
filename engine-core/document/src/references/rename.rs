//! Makes references follow what has been renamed, and remembers the renames that players' files must follow too.

use super::{Reference, Visitor};
use crate::components::Animator;
use crate::{
    Asset, AssetKind, AssetPath, Document, Entity, FieldKind, Id, Machine, Patch, Prefabs, Scene, Settings, names,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::Arc;

/// What kind of thing has a new name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Renamed {
    /// Its names are paths.
    Asset,
    Component,
    Field {
        component: String,
    },
    Option {
        component: String,
        field: String,
    },
    Action,
    Layer,
    Variable,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rename {
    pub of: Renamed,
    pub from: String,
    pub to: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PastRename {
    pub id: Id,
    #[serde(flatten)]
    pub rename: Rename,
}

impl Rename {
    pub fn new(of: Renamed, from: impl Into<String>, to: impl Into<String>) -> Self {
        Self {
            of,
            from: from.into(),
            to: to.into(),
        }
    }

    /// Whether references of a kind may have to follow it.
    pub fn concerns(&self, kind: &FieldKind) -> bool {
        match self.of {
            Renamed::Asset => matches!(
                kind,
                FieldKind::Asset(_) | FieldKind::AssetName(_) | FieldKind::Component
            ),
            Renamed::Component => *kind == FieldKind::Component,
            Renamed::Field { .. } => *kind == FieldKind::Field,
            Renamed::Option { .. } => matches!(kind, FieldKind::Choice(_)),
            Renamed::Action => matches!(kind, FieldKind::Action | FieldKind::Parameter),
            Renamed::Layer => *kind == FieldKind::Layer,
            Renamed::Variable => matches!(kind, FieldKind::Variable | FieldKind::Parameter),
        }
    }

    /// What a reference becomes, if it spells out the old name.
    pub fn replacement(&self, Reference { kind, name, scope }: Reference) -> Option<Value> {
        let is_meant = match &self.of {
            Renamed::Asset => matches!(kind, FieldKind::Asset(_)) && names::same(name, &self.from),
            Renamed::Field { component } => scope.component == component && name == self.from,
            Renamed::Option { component, field } => {
                scope.component == component && scope.field == field && name == self.from
            }
            _ => name == self.from,
        };
        (is_meant && self.concerns(kind)).then(|| self.to.as_str().into())
    }

    /// Whether something has the old name again.
    pub fn is_reused_in(&self, document: &Document) -> bool {
        let (registry, settings) = (document.registry(), document.settings());
        match &self.of {
            Renamed::Asset => AssetPath::try_from(self.from.clone()).is_ok_and(|path| document.asset(&path).is_some()),
            Renamed::Component => registry.get(&self.from).is_some(),
            Renamed::Action => settings.actions.iter().any(|action| action.name == self.from),
            Renamed::Layer => settings.layers.contains(&self.from),
            // Their component may have been renamed since, and a script may make any variable.
            Renamed::Field { .. } | Renamed::Option { .. } | Renamed::Variable => true,
        }
    }
}

impl Settings {
    /// What a name has become through all the renames of one kind of thing.
    pub(super) fn last_name<'a>(&'a self, of: &Renamed, mut name: &'a str) -> &'a str {
        for PastRename { rename, .. } in &self.renames {
            if rename.of == *of && rename.from == name {
                name = &rename.to;
            }
        }
        name
    }

    /// What the input action that had this name is called now.
    pub fn present_action<'a>(&'a self, name: &'a str) -> &'a str {
        if self.actions.iter().any(|action| action.name == name) {
            name
        } else {
            self.last_name(&Renamed::Action, name)
        }
    }
}

impl Document {
    /// The same for an asset.
    pub fn present_path(&self, path: &AssetPath) -> AssetPath {
        let renamed = || {
            self.settings()
                .last_name(&Renamed::Asset, path.as_str())
                .to_owned()
                .try_into()
                .ok()
        };
        if self.asset(path).is_some() { None } else { renamed() }.unwrap_or_else(|| path.clone())
    }

    /// Makes all references follow something that has its new name here, and had its old one in `before`.
    pub fn follow(&mut self, rename: &Rename, before: &Document) {
        let after = self.clone();
        // A condition reads a variable or a character's value before it reads an input action of that name.
        let is_shadowed = rename.of == Renamed::Action && before.hides_action(&rename.from);
        let mut replace = |reference: Reference| match reference.kind {
            FieldKind::AssetName(kind) => asset_name(reference, *kind, rename, before, &after),
            FieldKind::Component if reference.scope.line.is_some() => component_name(reference, rename, before, &after),
            FieldKind::Asset(_) => {
                // Two files may differ only in letter case.
                let path = AssetPath::try_from(reference.name.to_owned()).ok()?;
                let is_another = before
                    .locate(&path)
                    .is_some_and(|(found, _)| found.as_str() != rename.from);
                rename.replacement(reference).filter(|_| !is_another)
            }
            FieldKind::Parameter if is_shadowed => None,
            _ => rename.replacement(reference),
        };
        self.rewrite(&mut Visitor::new(
            before.registry(),
            &|kind| rename.concerns(kind),
            &mut replace,
        ));
        if rename.of == Renamed::Asset {
            self.follow_blends(rename, before);
            for conflict in &mut Arc::make_mut(&mut self.settings).conflicts {
                if conflict.asset().is_some_and(|path| path.as_str() == rename.from) {
                    conflict.file = conflict.file.replacen(&rename.from, &rename.to, 1);
                }
            }
        }
    }

    /// Notes a rename for the saved games and input files that were made before it.
    pub fn remember(&mut self, id: Id, rename: Rename) {
        if rename.from != rename.to {
            Arc::make_mut(&mut self.settings)
                .renames
                .push(PastRename { id, rename });
        }
    }

    /// Whether a condition on this name reads something other than an input action.
    pub fn hides_action(&self, name: &str) -> bool {
        Machine::PARAMETERS.contains(&name) || self.names(&FieldKind::Variable).contains(name)
    }

    /// A clip blends with those of its own Animator, so another rig's clip of the same name is not meant.
    fn follow_blends(&mut self, rename: &Rename, before: &Document) {
        let paths = [&rename.from, &rename.to].map(|path| AssetPath::try_from(path.clone()).ok());
        let [Some(from), Some(to)] = &paths else { return };
        let Some((old, new)) = before.clip(from).zip(self.clip(to).cloned()) else {
            return;
        };
        let mut patches = Vec::new();
        for (_, scene) in self.scenes() {
            let scene = Prefabs::default().expand_scene(self, scene);
            let lists = scene
                .entities()
                .filter_map(|entity| Some(self.clips_of(entity.get::<Animator>()?)));
            for path in lists.filter(|clips| clips.contains(&to)).flatten() {
                let Some(mut clip) = self.clip(path).filter(|clip| clip.blends.contains(&old.name)).cloned() else {
                    continue;
                };
                for name in Arc::make_mut(&mut clip)
                    .blends
                    .iter_mut()
                    .filter(|name| **name == old.name)
                {
                    name.clone_from(&new.name);
                }
                patches.push(Patch::put_asset(path, Asset::Clip(clip)));
            }
        }
        for patch in &mut patches {
            self.apply(patch);
        }
    }

    /// Changes entities as they are with their prefabs expanded, for names that mean something only beside other fields.
    /// Prefabs are changed before their instances, which then need no overrides.
    pub fn rewrite_expanded(&mut self, mut change: impl FnMut(&AssetPath, &Scene, &Entity) -> Option<Entity>) {
        let sizes = Prefabs::default();
        let mut paths: Vec<_> = self
            .scenes()
            .map(|(path, scene)| (sizes.size(self, scene), path.clone()))
            .collect();
        paths.sort();
        for (_, path) in paths {
            let Some(stored) = self.scene(&path) else { continue };
            let prefabs = Prefabs::default();
            let scene = prefabs.expand_scene(self, stored);
            let changed = scene.entities().filter_map(|entity| change(&path, &scene, entity));
            for mut patch in prefabs.fold(self, &path, changed, []) {
                self.apply(&mut patch);
            }
        }
    }
}

/// A name that finds in `after` the asset which it found in `before`, if the old one no longer does.
fn asset_name(
    reference: Reference,
    kind: AssetKind,
    rename: &Rename,
    before: &Document,
    after: &Document,
) -> Option<Value> {
    let is_namesake = |path: &&AssetPath| {
        before
            .asset(path)
            .is_some_and(|asset| names::same(asset.name(path), reference.name))
    };
    // Which of several clips of one name a script plays depends on the entity that it runs on.
    if kind == AssetKind::Clip && (reference.scope.line.is_none() || before.paths(kind).filter(is_namesake).count() > 1)
    {
        return None;
    }
    let found = before.named(kind, reference.name)?;
    let meant = if found.as_str() == rename.from {
        rename.to.clone().try_into().ok()?
    } else {
        found.clone()
    };
    let finds = |name: &&str| after.named(kind, name) == Some(&meant);
    if finds(&reference.name) {
        return None;
    }
    let names = [
        after.asset(&meant)?.name(&meant),
        meant.stem(),
        meant.file_name(),
        meant.as_str(),
    ];
    let form = [found.stem(), found.file_name(), found.as_str()]
        .iter()
        .position(|name| *name == reference.name);
    names[form.filter(|form| *form > 0).map_or(0, |form| form + 1)..]
        .iter()
        .copied()
        .find(finds)
        .map(Value::from)
}

/// The same for a script that names a component, which it may do by the label in the Inspector.
fn component_name(reference: Reference, rename: &Rename, before: &Document, after: &Document) -> Option<Value> {
    let old = before
        .registry()
        .named(reference.name)
        .filter(|old| old.name == rename.from)?;
    let new = after.registry().get(&rename.to)?;
    Some(
        if reference.name == old.name {
            &new.name
        } else {
            &new.label
        }
        .as_str()
        .into(),
    )
}
