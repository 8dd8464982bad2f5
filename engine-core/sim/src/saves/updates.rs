//! Brings a saved game up to date with the game that loads it, which may be a later version than the one that saved it.

use super::entities::Differences;
use super::memory::Memory;
use crate::state::SharedState;
use backlot_document::{
    AssetKind, AssetPath, Document, FieldKind, Id, Prefabs, Reference, Rename, Renamed, Scene, Visitor,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The parts of a saved game that name scenes and prefabs.
pub(super) struct Places<'a> {
    pub scene: &'a mut Option<AssetPath>,
    pub differences: &'a mut Differences,
    pub state: &'a mut SharedState,
    pub memory: &'a mut Memory,
}

impl Places<'_> {
    /// Those of the present scene, and of each that has been left.
    fn all_differences(&mut self) -> impl Iterator<Item = &mut Differences> {
        let left = self.memory.scenes.values_mut();
        std::iter::once(&mut *self.differences).chain(left.map(|left| &mut Arc::make_mut(left).differences))
    }

    fn change_scenes(&mut self, mut change: impl FnMut(&mut AssetPath)) {
        for path in self.scene.iter_mut().chain(self.memory.homes.values_mut()) {
            change(path);
        }
        for path in self.all_differences().flat_map(Differences::scenes_mut) {
            change(path);
        }
        for (mut path, left) in std::mem::take(&mut self.memory.scenes) {
            change(&mut path);
            self.memory.scenes.insert(path, left);
        }
        for (mut path, id) in std::mem::take(&mut self.state.spent) {
            change(&mut path);
            self.state.spent.insert((path, id));
        }
    }
}

/// Gives some work a visitor that makes a rename.
pub(super) fn visit_for(project: &Document, rename: &Rename, work: impl FnOnce(&mut Visitor)) {
    let is_wanted = |kind: &FieldKind| rename.concerns(kind);
    let mut replace = |reference: Reference| rename.replacement(reference);
    work(&mut Visitor::new(project.registry(), &is_wanted, &mut replace));
}

/// What lets a later version of the game tell what the names of a saved game meant.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Identities {
    /// Of each scene and prefab that it names.
    scenes: BTreeMap<AssetPath, Id>,
    /// The project's renames that had happened when it was saved, and whose old names were in use again.
    known_renames: BTreeSet<Id>,
}

impl Identities {
    pub(super) fn of(project: &Document, places: &mut Places) -> Self {
        let mut scenes = BTreeMap::new();
        places.change_scenes(|path| scenes.extend(project.scene(path).map(|scene| (path.clone(), scene.id()))));
        let reused = project
            .settings()
            .renames
            .iter()
            .filter(|past| past.rename.is_reused_in(project));
        Self {
            scenes,
            known_renames: reused.map(|past| past.id).collect(),
        }
    }

    /// Gives all that is named its present name. Returns the renames since it was saved, for the systems to follow too.
    pub(super) fn follow_renames<'a>(self, project: &'a Document, places: &mut Places) -> Vec<&'a Rename> {
        let since = project
            .settings()
            .renames
            .iter()
            .filter(|past| !self.known_renames.contains(&past.id));
        let renames: Vec<&Rename> = since.map(|past| &past.rename).collect();

        // A scene is found by its id first, whatever program has renamed its file.
        let present: BTreeMap<Id, &AssetPath> = project.scenes().map(|(path, scene)| (scene.id(), path)).collect();
        places.change_scenes(|path| match self.scenes.get(path).and_then(|id| present.get(id)) {
            Some(found) => path.clone_from(found),
            None => {
                for rename in &renames {
                    visit_for(project, rename, |visitor| visitor.path(AssetKind::Scene, path));
                }
            }
        });
        for rename in &renames {
            visit_for(project, rename, |visitor| {
                for changed in places
                    .all_differences()
                    .flat_map(|differences| &mut differences.changed)
                {
                    changed.visit(visitor);
                }
            });
            if rename.of == Renamed::Variable {
                places.state.rename_variable(&rename.from, &rename.to);
                for left in places.memory.scenes.values_mut() {
                    Arc::make_mut(left).states.variables.rename(&rename.from, &rename.to);
                }
            }
        }
        renames
    }
}

/// The old and the new ids of the entities that Make a prefab has turned into parts. The instance that took their place is
/// the one with the id of its prefab's root.
fn regrouped(project: &Document, scene: &Scene, depth: usize) -> BTreeMap<Id, Id> {
    const DEEPEST: usize = 8;
    let mut ids = BTreeMap::new();
    if depth < DEEPEST {
        for instance in scene.entities() {
            let source = instance
                .prefab
                .as_ref()
                .and_then(|prefab| project.scene(&prefab.source));
            let Some(source) = source.filter(|source| source.properties.root == Some(instance.id)) else {
                continue;
            };
            let whole = Prefabs::default().expand_scene(project, source);
            let members =
                whole
                    .entities()
                    .map(|member| (member.id, member.id))
                    .chain(regrouped(project, source, depth + 1));
            ids.extend(members.map(|(old, member)| (old, source.id_in(instance.id, member))));
        }
    }
    ids.retain(|old, _| scene.get(*old).is_none());
    ids
}

fn replace_ids(value: &mut Value, ids: &BTreeMap<Id, Id>) {
    let replaced = |text: String| match Id::try_from(text.clone()).ok().and_then(|id| ids.get(&id)) {
        Some(id) => id.to_string(),
        None => text,
    };
    match value {
        Value::String(text) => *text = replaced(std::mem::take(text)),
        Value::Array(items) => {
            for item in items {
                replace_ids(item, ids);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                replace_ids(field, ids);
            }
            *fields = std::mem::take(fields)
                .into_iter()
                .map(|(key, field)| (replaced(key), field))
                .collect();
        }
        _ => {}
    }
}

type Spent = BTreeSet<(AssetPath, Id)>;

/// Finds the entities that have become parts of a prefab: in what was saved of some scenes, and among the spent ones of all
/// scenes. Those must have their present names.
pub(super) fn follow_regrouping<T: Serialize + DeserializeOwned>(
    project: &Document,
    scenes: &BTreeSet<AssetPath>,
    mut saved: T,
    spent: Spent,
) -> serde_json::Result<(T, Spent)> {
    let new_ids = |path: &AssetPath| {
        project
            .scene(path)
            .map(|scene| regrouped(project, scene, 0))
            .unwrap_or_default()
    };
    let ids: BTreeMap<Id, Id> = scenes.iter().flat_map(new_ids).collect();
    if !ids.is_empty() {
        let mut value = serde_json::to_value(&saved)?;
        replace_ids(&mut value, &ids);
        saved = serde_json::from_value(value)?;
    }
    let mut by_scene = BTreeMap::new();
    let renewed = |(path, id): (AssetPath, Id)| {
        let ids = by_scene.entry(path.clone()).or_insert_with(|| new_ids(&path));
        (path, ids.get(&id).copied().unwrap_or(id))
    };
    Ok((saved, spent.into_iter().map(renewed).collect()))
}
