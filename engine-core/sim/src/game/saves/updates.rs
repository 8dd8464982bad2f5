//! Brings a saved game up to date with the game that loads it, which may be a later version than the one that saved it.

use super::entities::{Differences, WholeEntity};
use super::{FORMAT, Saved};
use backlot_document::{AssetKind, AssetPath, Document, FieldKind, Id, Rename, Renamed, Visitor, parse_json};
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
        let by_id = present.iter().position(|other| other.id.is_some() && other.id == self.id);
        let unmoved = present.get(index).filter(|other| other.name == self.name).map(|_| index);
        by_id.or(unmoved).or_else(|| present.iter().position(|other| other.name == self.name))
    }
}

impl Saved {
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
            let changed = entities.into_iter().map(|entity| entity.upgraded(&saved.rules.born)).collect();
            saved.differences = Differences { spawned: Vec::new(), changed, gone };
        }
        Ok(saved)
    }

    /// The scenes that it names, by their paths.
    fn scenes_mut(&mut self) -> impl Iterator<Item = &mut AssetPath> {
        let prefabs = self.differences.spawned.iter_mut().map(|spawned| &mut spawned.prefab);
        self.scene.iter_mut().chain(self.spent.iter_mut().map(|(scene, _)| scene)).chain(prefabs)
    }

    /// Notes what lets a later version of the game tell what its names meant.
    pub(super) fn note_identities(&mut self, project: &Document) {
        let id_of = |path: &mut AssetPath| Some((path.clone(), project.scene(path)?.id()));
        self.scene_ids = self.scenes_mut().filter_map(id_of).collect();
        let past = project.settings().renames.iter();
        self.known_renames = past.filter(|past| past.rename.is_reused_in(project)).map(|past| past.id).collect();
    }

    /// Gives all that it names its present name.
    pub(super) fn follow_renames(&mut self, project: &Document) {
        let present: BTreeMap<Id, &AssetPath> = project.scenes().map(|(path, scene)| (scene.id(), path)).collect();
        let ids = std::mem::take(&mut self.scene_ids);
        let by_id: Vec<_> = self.scenes_mut().map(|path| present.get(ids.get(path)?).copied()).collect();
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
