//! How the editor changes the document: gestures, undo steps, and the patches that put entities into the scene.

use super::refusal::Refusal;
use super::transaction::EditResult;
use super::{Editor, keyframes, live, posing, renaming, tool};
use crate::state::play::Play;
use crate::state::stage::Stage;
use backlot_document::{Area, AssetPath, Change, Document, Entity, Id, NewIds, Patch};
use backlot_world::World;
use glam::Vec2;
use std::collections::BTreeSet;
use std::sync::Arc;

impl Editor {
    /// Does an edit as one undo step, or tells the designer why it was refused.
    pub fn submit(&mut self, edit: EditResult) {
        self.attempt(|editor| {
            let transaction = edit?;
            editor.apply(transaction.label, transaction.patches);
            if let Some(selection) = transaction.selection {
                editor.select(selection);
            }
            Ok(())
        });
    }

    /// The same for an edit that applies its own patches.
    pub fn attempt(&mut self, edit: impl FnOnce(&mut Self) -> Result<(), Refusal>) {
        match edit(self) {
            Ok(()) | Err(Refusal::NothingToEdit) => {}
            Err(refusal) => self.tell(refusal.to_string()),
        }
    }

    // Edits

    /// Makes one undo step of some patches.
    pub fn apply(&mut self, label: impl Into<String>, patches: Vec<Patch>) {
        self.preview(patches);
        self.commit(label);
    }

    /// Shows patches at once as part of a gesture, which [`Editor::commit`] or [`Editor::cancel`] ends.
    pub fn preview(&mut self, mut patches: Vec<Patch>) {
        for patch in &mut patches {
            patch.identify(&mut NewIds::Random(self.item_ids.get_mut()));
        }
        if self.is_playing() {
            return live::preview_live(self, patches);
        }
        let changes = self.history.preview(patches);
        self.follow(&changes);
    }

    pub fn commit(&mut self, label: impl Into<String>) {
        renaming::follow_new_names(self);
        self.record(label);
    }

    /// The same for a gesture in which all references are already right.
    pub(crate) fn record(&mut self, label: impl Into<String>) {
        self.gesture = None;
        self.timeline.held = None;
        let label = label.into();
        let done = self.history.done();
        self.history.commit(label.clone());
        let is_in_document = self.history.done() != done;
        live::commit_live(self, label, is_in_document);
        self.follow(&[]);
    }

    /// Takes back the open gesture.
    pub fn cancel(&mut self) {
        self.tools.wanted = None;
        if let Some(open) = self.gesture.take() {
            self.selection = open.selection;
            self.brush.marked = open.marked;
        }
        if let Some((_, keys)) = self.timeline.held.take() {
            self.timeline.keys = keys;
        }
        live::cancel_live(self);
        let changes = self.history.cancel();
        self.follow(&changes);
    }

    /// Whether Escape has something to take back: a gesture, or the wait for an entity to be picked.
    pub fn can_cancel(&self) -> bool {
        self.is_busy() || self.tools.wanted.is_some()
    }

    /// Whether a gesture is open.
    pub fn is_busy(&self) -> bool {
        self.history.is_open()
            || self.gesture.is_some()
            || self.play.as_ref().is_some_and(|play| play.runner.is_editing())
    }

    /// Makes the project the same as another, as one undo step.
    pub fn become_like(&mut self, label: impl Into<String>, other: &Document) {
        self.preview(self.document().patches_to(other));
        self.record(label);
    }

    /// Takes over the list of files that cannot be read.
    pub fn take_damage(&mut self, other: &Document) {
        self.revision += u64::from(self.document().damaged() != other.damaged());
        self.history.take_damage(other);
    }

    /// Patches that put entities into the scene in view: into a game that plays, or as keys into the clip that is posed.
    pub fn put(&self, entities: impl IntoIterator<Item = Entity>) -> Vec<Patch> {
        if self.timeline.is_posing() {
            keyframes::put_posed(self, entities)
        } else {
            self.put_stored(entities)
        }
    }

    /// The same for entities that are not posed. Changes to what a prefab brought become overrides.
    pub(crate) fn put_stored(&self, entities: impl IntoIterator<Item = Entity>) -> Vec<Patch> {
        let entities = entities.into_iter().map(|mut entity| {
            entity.identify(&mut NewIds::Random(&mut self.item_ids.borrow_mut()));
            renaming::follow_action_renames(self, &mut entity);
            entity
        });
        if self.is_playing() {
            return live::put_live(self, entities);
        }
        self.world().map_or(Vec::new(), |world| {
            world
                .prefabs()
                .fold(self.document(), world.path(), world.scene(), entities, [])
        })
    }

    /// Patches that take entities, and all under them, out of it.
    pub fn removing(&self, roots: &[Arc<Entity>]) -> Vec<Patch> {
        let Some(world) = self.world() else { return Vec::new() };
        let all = roots.iter().flat_map(|root| world.scene().branch(root.id));
        if self.is_playing() {
            return all
                .map(|entity| Patch::Entity {
                    scene: world.path().clone(),
                    id: entity.id,
                    entity: None,
                })
                .collect();
        }
        let gone = all.map(|entity| &**entity);
        world
            .prefabs()
            .fold(self.document(), world.path(), world.scene(), [], gone)
    }

    /// Patches that make the same kind of change to several entities.
    pub fn changed<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a Id>,
        mut change: impl FnMut(&mut Entity),
    ) -> Vec<Patch> {
        self.put(ids.into_iter().filter_map(|id| self.scene()?.get(*id)).map(|entity| {
            let mut entity = Entity::clone(entity);
            change(&mut entity);
            entity
        }))
    }

    /// The name of an undo step for the selection, such as "Move Hero".
    pub fn label(&self, verb: &str) -> String {
        match self.sole_selected() {
            Some(one) => format!("{verb} {}", one.name),
            None => format!("{verb} {} entities", self.selection.len()),
        }
    }

    /// Brings the stage, and all else that depends on the document, up to date with it.
    pub(super) fn follow(&mut self, changes: &[Change]) {
        self.revision += u64::from(!changes.is_empty());
        self.is_catalog_stale |= changes.iter().any(|change| !matches!(change, Change::Entity(..)));
        if !self.history.is_open() && std::mem::take(&mut self.is_catalog_stale) {
            self.catalog.take();
        }
        let is_playing = self.is_playing();
        let stage = match &mut self.play {
            Some(play) => &mut play.parked,
            None => &mut self.stage,
        };
        if let Some(stage) = stage {
            stage.follow(self.history.document(), changes);
            if !self.history.is_open() {
                stage.reindex();
                self.selection
                    .retain(|id| is_playing || stage.world.scene().get(*id).is_some());
            }
        }
        if changes.iter().any(|change| matches!(change, Change::Asset(_))) {
            let current = self.view.follow_scenes(self.history.document(), changes);
            if current != self.view.current {
                self.show(current);
            }
        }
        if !changes.is_empty() {
            posing::follow_timeline(self);
        }
        self.follow_comparison();
        tool::fit_tool_to_selection(self);
    }

    pub(super) fn follow_comparison(&mut self) {
        let document = self.history.document();
        if let Some(comparison) = &mut self.comparison
            && let Some(scene) = self.view.current.as_ref().and_then(|path| document.scene(path))
            && !self.history.is_open()
        {
            comparison.follow(document, scene, self.revision);
        }
    }

    /// Makes a few more of the automatic tiles that wait, from a point outwards. Returns how many chunks still wait.
    pub(crate) fn run_rules_around(&mut self, centre: Vec2) -> usize {
        self.stage.as_mut().map_or(0, |stage| stage.run_rules(centre))
    }

    // History

    /// How many steps are done, and how many there are with those undone. A game has a history of its own.
    pub fn steps(&self) -> (usize, usize) {
        self.play
            .as_ref()
            .map_or((self.history.done(), self.history.len()), Play::steps)
    }

    /// How many of the first steps can no longer be undone, since the history has outgrown its budget.
    pub fn first_step(&self) -> usize {
        if self.is_playing() { 0 } else { self.history.forgotten() }
    }

    pub fn set_undo_budget(&mut self, bytes: usize) {
        self.history.budget = bytes;
    }

    pub fn step_label(&self, step: usize) -> Option<&str> {
        self.play
            .as_ref()
            .map_or(self.history.label(step), |play| play.step_label(step))
    }

    /// Undoes or redoes until `steps` are done, and shows the scene that changed. What comes back is selected, if nothing else is.
    pub fn go_to_step(&mut self, steps: usize) {
        self.cancel();
        if self.is_playing() {
            return live::go_to_live_step(self, steps);
        }
        self.timeline.keys.clear();
        let changes = self.history.go_to(steps);
        let mut back = BTreeSet::new();
        let mut scenes = BTreeSet::new();
        for change in &changes {
            if let Change::Entity(path, id) = change {
                scenes.insert(path);
                if Some(path) == self.scene_path() && self.scene().is_some_and(|scene| scene.get(*id).is_none()) {
                    back.insert(*id);
                }
            }
        }
        self.follow(&changes);

        let is_top = |id: &Id| {
            let entity = self.scene().and_then(|scene| scene.get(*id));
            entity.is_some_and(|entity| entity.parent.is_none_or(|parent| !back.contains(&parent)))
        };
        let tops: Vec<Id> = back.iter().copied().filter(is_top).collect();
        if self.selection.is_empty() && !tops.is_empty() {
            self.select(tops);
        }
        if scenes.len() == 1
            && changes.iter().all(|change| matches!(change, Change::Entity(..)))
            && let Some(scene) = scenes.first()
        {
            self.open_scene(scene);
        }
    }

    pub fn is_saved(&self) -> bool {
        self.history.is_saved()
    }

    pub fn is_scene_saved(&self, path: &AssetPath) -> bool {
        self.history.is_scene_saved(path)
    }

    pub fn set_saved(&mut self, saved: bool) {
        self.history.set_saved(saved);
    }

    pub fn open_scene(&mut self, path: &AssetPath) {
        if self.scene_path() == Some(path) || self.document().scene(path).is_none() {
            return;
        }
        self.attempt(|editor| {
            editor.refuse_while_playing()?;
            editor.cancel();
            editor.show(Some(path.clone()));
            Ok(())
        });
    }

    pub fn close_tab(&mut self, path: &AssetPath) {
        self.attempt(|editor| {
            editor.refuse_while_playing()?;
            editor.view.tabs.retain(|tab| tab != path);
            if editor.scene_path() == Some(path) {
                editor.cancel();
                editor.show(editor.view.tabs.last().cloned());
            }
            Ok(())
        });
    }

    pub(super) fn show(&mut self, path: Option<AssetPath>) {
        let world = path.as_ref().and_then(|path| World::begin(self.document(), path));
        posing::unpose(self);
        self.stage = world.map(Stage::unindexed);
        if let Some(stage) = &mut self.stage {
            stage.reindex();
        }
        self.navigation.ends.clear();
        self.viewport.frozen = None;
        self.viewport.laying_out = false;
        self.comparison = None;
        self.view
            .show(path, self.stage.as_ref().map(|stage| stage.world.scene()));
        self.brush.marked = Area::default();
        self.select([]);
    }
}
