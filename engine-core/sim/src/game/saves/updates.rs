//! Brings a saved game up to date with the game that loads it, which may be a later version than the one that saved it.

use super::entities::{Differences, WholeEntity};
use super::{FORMAT, Saved};
use backlot_document::{
    AssetKind, AssetPath, Document, FieldKind, Id, Prefabs, Rename, Renamed, Scene, Visitor, parse_json,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// What format 1 held in place of `differences`.
#[derive(Deserialize)]
struct WholeEntities {
    #[serde(default)]
    entities: Vec<WholeEntity>,
    #[serde(default)]
    gone: Vec<Id>,
}

/// One of the states that an Animator or a mind is in. The game knows those by their indices, which an update may shift.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StateName {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<Id>,
    name: String,
}

impl StateName {
    pub(crate) fn new(id: Option<Id>, name: &str) -> Self {
        Self { id, name: name.into() }
    }

    /// Its index among the present ones. It had `index` when it was saved.
    pub(crate) fn index_in(&self, index: usize, present: &[Self]) -> Option<usize> {
        let by_id = present
            .iter()
            .position(|other| other.id.is_some() && other.id == self.id);
        let unmoved = present
            .get(index)
            .filter(|other| other.name == self.name)
            .map(|_| index);
        by_id
            .or(unmoved)
            .or_else(|| present.iter().position(|other| other.name == self.name))
    }
}

/// The old and the new ids of the entities that Make a prefab has turned into parts. The instance that took their place is
/// the one with the id of its prefab's root.
fn regrouped(project: &Document, scene: &Scene, depth: usize) -> BTreeMap<Id, Id> {
    const DEEPEST: usize = 8;
    let mut ids = BTreeMap::new();
    for instance in scene.entities().filter(|_| depth < DEEPEST) {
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
        Value::Array(items) => items.iter_mut().for_each(|item| replace_ids(item, ids)),
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| replace_ids(field, ids));
            *fields = std::mem::take(fields)
                .into_iter()
                .map(|(key, field)| (replaced(key), field))
                .collect();
        }
        _ => {}
    }
}

impl Saved {
    /// Finds the entities that have become parts of a prefab. Its scenes must have their present names.
    pub(super) fn follow_regrouping(&mut self, project: &Document) -> serde_json::Result<()> {
        let ids_in = |path: &AssetPath| {
            project
                .scene(path)
                .map(|scene| regrouped(project, scene, 0))
                .unwrap_or_default()
        };
        let (mut spent, mut by_scene) = (std::mem::take(&mut self.spent), BTreeMap::new());
        for (path, id) in &mut spent {
            *id = *by_scene
                .entry(path.clone())
                .or_insert_with(|| ids_in(path))
                .get(id)
                .unwrap_or(id);
        }
        if let Some(ids) = self.scene.as_ref().map(ids_in).filter(|ids| !ids.is_empty()) {
            let mut saved = serde_json::to_value(&*self)?;
            replace_ids(&mut saved, &ids);
            *self = serde_json::from_value(saved)?;
        }
        self.spent = spent;
        Ok(())
    }

    /// Reads a slot of any format so far. `name` is for errors.
    pub(super) fn parse(name: &str, text: &str) -> Result<Self, String> {
        let format = parse_json::<Value>(name, text.as_bytes()).map_err(|error| error.to_string())?["format"].as_u64();
        if !format.is_some_and(|format| (1..=FORMAT.into()).contains(&format)) {
            return Err(format!("{name} is from a newer version of the game, or is none"));
        }
        let mut saved: Self = parse_json(name, text.as_bytes()).map_err(|error| error.to_string())?;
        if format == Some(1) {
            let WholeEntities { entities, gone } =
                parse_json(name, text.as_bytes()).map_err(|error| error.to_string())?;
            let changed = entities
                .into_iter()
                .map(|entity| entity.upgraded(&saved.rules.born))
                .collect();
            saved.differences = Differences {
                spawned: Vec::new(),
                changed,
                gone,
            };
        }
        Ok(saved)
    }

    /// The scenes that it names, by their paths.
    fn scenes_mut(&mut self) -> impl Iterator<Item = &mut AssetPath> {
        let prefabs = self.differences.spawned.iter_mut().map(|spawned| &mut spawned.prefab);
        self.scene
            .iter_mut()
            .chain(self.spent.iter_mut().map(|(scene, _)| scene))
            .chain(prefabs)
    }

    /// Notes what lets a later version of the game tell what its names meant.
    pub(super) fn note_identities(&mut self, project: &Document) {
        let id_of = |path: &mut AssetPath| Some((path.clone(), project.scene(path)?.id()));
        self.scene_ids = self.scenes_mut().filter_map(id_of).collect();
        let past = project.settings().renames.iter();
        self.known_renames = past
            .filter(|past| past.rename.is_reused_in(project))
            .map(|past| past.id)
            .collect();
    }

    /// Gives all that it names its present name.
    pub(super) fn follow_renames(&mut self, project: &Document) {
        let present: BTreeMap<Id, &AssetPath> = project.scenes().map(|(path, scene)| (scene.id(), path)).collect();
        let ids = std::mem::take(&mut self.scene_ids);
        let by_id: Vec<_> = self
            .scenes_mut()
            .map(|path| present.get(ids.get(path)?).copied())
            .collect();
        for past in &project.settings().renames {
            if !self.known_renames.contains(&past.id) {
                self.follow(&past.rename, project);
            }
        }
        // A scene is found by its id too, whatever program has renamed its file.
        for (path, found) in self.scenes_mut().zip(by_id) {
            *path = found.unwrap_or(path).clone();
        }
    }

    fn follow(&mut self, rename: &Rename, project: &Document) {
        let wanted = |kind: &FieldKind| rename.concerns(kind);
        let mut replace = |reference: backlot_document::Reference| rename.replacement(reference);
        let mut visitor = Visitor::new(project.registry(), &wanted, &mut replace);
        for path in self.scenes_mut() {
            visitor.path(AssetKind::Scene, path);
        }
        if let Some((music, _)) = &mut self.music {
            visitor.path(AssetKind::Sound, music);
        }
        for changed in &mut self.differences.changed {
            changed.visit(&mut visitor);
        }
        if rename.of == Renamed::Variable
            && let Some(value) = self.variables.remove(&rename.from)
        {
            self.variables.insert(rename.to.clone(), value);
        }
    }
}
