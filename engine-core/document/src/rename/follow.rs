//! Makes references follow what has been renamed.

use crate::assets::Asset;
use crate::base::{AssetKind, AssetPath, names};
use crate::components::Animator;
use crate::prefab::Prefabs;
use crate::project::{Document, Patch, Rename, Renamed};
use crate::references::{Reference, Visitor, hides_action, rewrite};
use crate::scene::{Entity, FieldKind, Scene};
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

impl Rename {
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
            Renamed::Variable => matches!(
                kind,
                FieldKind::Variable | FieldKind::Parameter | FieldKind::EntityVariable
            ),
        }
    }

    /// What a reference becomes, if it spells out the old name.
    pub fn replacement(&self, reference: Reference) -> Option<Value> {
        let Reference { kind, name, scope } = reference;
        if self.of == Renamed::Variable
            && self.concerns(kind)
            && let Some((from, to)) = self.from.strip_suffix('#').zip(self.to.strip_suffix('#'))
            && let Some(player) = name.strip_prefix(from)
            && (matches!(player.as_bytes(), [b'1'..=b'9']) || (player.is_empty() && scope.is_bare))
        {
            return Some(format!("{to}{player}").into());
        }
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
        let registry = document.registry();
        let settings = document.settings();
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

/// Makes all references follow something that has its new name in `document`, and had its old one in `before`.
pub(crate) fn follow(document: &mut Document, rename: &Rename, before: &Document) {
    if rename.of == Renamed::Asset {
        return follow_assets(document, std::slice::from_ref(rename), before);
    }
    let after = document.clone();
    // A condition reads a variable or a character's value before it reads an input action of that name.
    let is_shadowed = rename.of == Renamed::Action && hides_action(before, &rename.from);
    let mut replace = |reference: Reference| match reference.kind {
        FieldKind::Component if reference.scope.line.is_some() => component_name(reference, rename, before, &after),
        FieldKind::Parameter if is_shadowed => None,
        FieldKind::EntityVariable => None,
        _ => rename.replacement(reference),
    };
    rewrite(
        document,
        &mut Visitor::new(before.registry(), &|kind| rename.concerns(kind), &mut replace),
    );
}

/// The renames of assets, by their old paths.
type ByPath<'a> = HashMap<&'a str, &'a Rename>;

/// The same for any number of assets, in one pass.
pub(super) fn follow_assets(document: &mut Document, renames: &[Rename], before: &Document) {
    let Some(first) = renames.first() else { return };
    let by_path: ByPath = renames.iter().map(|rename| (rename.from.as_str(), rename)).collect();
    let after = document.clone();
    let mut replace = |reference: Reference| match reference.kind {
        FieldKind::AssetName(kind) => asset_name(reference, *kind, &by_path, before, &after),
        FieldKind::Component if reference.scope.line.is_some() => {
            let code = before.registry().named(reference.name)?;
            component_name(reference, by_path.get(code.name.as_str())?, before, &after)
        }
        FieldKind::Asset(_) => {
            // Two files may differ only in letter case.
            let path = AssetPath::try_from(reference.name.to_owned()).ok()?;
            match before.locate(&path) {
                Some((found, _)) => by_path.get(found.as_str())?.replacement(reference),
                None => renames.iter().find_map(|rename| rename.replacement(reference)),
            }
        }
        _ => None,
    };
    rewrite(
        document,
        &mut Visitor::new(before.registry(), &|kind| first.concerns(kind), &mut replace),
    );
    for rename in renames {
        follow_blends(document, rename, before);
    }
    follow_links(document, &by_path);
    for conflict in &mut Arc::make_mut(&mut document.settings).conflicts {
        if let Some(rename) = conflict.asset().and_then(|path| by_path.get(path.as_str())) {
            conflict.file = conflict.file.replacen(&rename.from, &rename.to, 1);
        }
    }
}

fn follow_links(document: &mut Document, renames: &ByPath) {
    let new_path = |old: &AssetPath| AssetPath::try_from(renames.get(old.as_str())?.to.clone()).ok();
    let mut patches = Vec::new();
    for (path, link) in document.links() {
        if let Some(link) = link.after_renames(new_path) {
            patches.push(Patch::put_asset(path, Asset::Link(Arc::new(link))));
        }
    }
    for patch in &mut patches {
        document.apply(patch);
    }
}

/// A clip blends with those of its own Animator, so another rig's clip of the same name is not meant.
fn follow_blends(document: &mut Document, rename: &Rename, before: &Document) {
    let Ok(from) = AssetPath::try_from(rename.from.clone()) else {
        return;
    };
    let Ok(to) = AssetPath::try_from(rename.to.clone()) else {
        return;
    };
    let Some(old) = before.clip(&from) else { return };
    let Some(new) = document.clip(&to).filter(|new| new.name != old.name) else {
        return;
    };
    let mut beside_it = BTreeSet::new();
    for (_, scene) in document.scenes() {
        let scene = Prefabs::default().expand_scene(document, scene);
        for animator in scene.entities().filter_map(|entity| entity.get::<Animator>()) {
            let clips = document.clips_of(animator);
            if clips.contains(&&to) {
                beside_it.extend(clips.into_iter().cloned());
            }
        }
    }
    let new_name = new.name.clone();
    for path in beside_it {
        let Some(mut clip) = document
            .clip(&path)
            .filter(|clip| clip.blends.contains(&old.name))
            .cloned()
        else {
            continue;
        };
        for name in &mut Arc::make_mut(&mut clip).blends {
            if *name == old.name {
                name.clone_from(&new_name);
            }
        }
        document.apply(&mut Patch::put_asset(&path, Asset::Clip(clip)));
    }
}

/// Changes entities as they are with their prefabs expanded, for names that mean something only beside other fields.
/// Prefabs are changed before their instances, which then need no overrides.
pub(crate) fn rewrite_expanded(
    document: &mut Document,
    mut change: impl FnMut(&AssetPath, &Scene, &Entity) -> Option<Entity>,
) {
    let sizes = Prefabs::default();
    let mut paths: Vec<_> = document
        .scenes()
        .map(|(path, scene)| (sizes.size(document, scene), path.clone()))
        .collect();
    paths.sort();
    for (_, path) in paths {
        let Some(stored) = document.scene(&path) else { continue };
        let prefabs = Prefabs::default();
        let scene = prefabs.expand_scene(document, stored);
        let changed = scene.entities().filter_map(|entity| change(&path, &scene, entity));
        for mut patch in prefabs.fold(document, &path, &scene, changed, []) {
            document.apply(&mut patch);
        }
    }
}

/// A name that finds in `after` the asset which it found in `before`, if the old one no longer does.
fn asset_name(
    reference: Reference,
    kind: AssetKind,
    renames: &ByPath,
    before: &Document,
    after: &Document,
) -> Option<Value> {
    let name = reference.name;
    let is_namesake = |path: &&AssetPath| {
        before
            .asset(path)
            .is_some_and(|asset| names::same(asset.name(path), name))
    };
    // Which of several clips of one name a script plays depends on the entity that it runs on.
    if kind == AssetKind::Clip && (reference.scope.line.is_none() || before.paths(kind).filter(is_namesake).count() > 1)
    {
        return None;
    }
    let found = before.named(kind, name)?;
    let meant = match renames.get(found.as_str()) {
        Some(rename) => AssetPath::try_from(rename.to.clone()).ok()?,
        None => found.clone(),
    };
    if after.named(kind, name) == Some(&meant) {
        return None;
    }
    name_for(after, &meant, found, name)
}

/// The shortest name that finds the asset `meant`. Where `name` was the file's name or the path of `found`, it stays one.
pub(super) fn name_for(document: &Document, meant: &AssetPath, found: &AssetPath, name: &str) -> Option<Value> {
    let asset = document.asset(meant)?;
    let finds_it = |name: &str| document.named(asset.kind(), name) == Some(meant);
    let forms = [asset.name(meant), meant.stem(), meant.file_name(), meant.as_str()];
    let shortest = if name == found.stem() {
        0
    } else if name == found.file_name() {
        2
    } else if name == found.as_str() {
        3
    } else {
        0
    };
    forms
        .into_iter()
        .skip(shortest)
        .find(|form| finds_it(form))
        .map(Value::from)
}

/// The same for a script that names a component, which it may do by the label in the Inspector.
fn component_name(reference: Reference, rename: &Rename, before: &Document, after: &Document) -> Option<Value> {
    let old = before
        .registry()
        .named(reference.name)
        .filter(|old| old.name == rename.from)?;
    let new = after.registry().get(&rename.to)?;
    let name = if reference.name == old.name {
        &new.name
    } else {
        &new.label
    };
    Some(name.as_str().into())
}
