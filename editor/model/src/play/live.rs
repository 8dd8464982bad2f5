//! Edits while a game plays. Those of its entities go to the game alone; those of settings and assets go to the document
//! as always, and the game takes them over.

use crate::Editor;
use backlot_document::{AssetKind, Entity, Patch};
use backlot_sim::Edit;
use std::sync::Arc;

/// What one undo takes back while the game plays.
pub(super) struct Step {
    label: String,
    /// The scene that the game was in.
    pub scene: backlot_document::AssetPath,
    pub edits: Vec<Edit>,
    /// Whether the document's history has a step for it too.
    in_document: bool,
}

impl super::Play {
    pub(crate) fn steps(&self) -> (usize, usize) {
        (self.done, self.steps.len())
    }

    pub(crate) fn step_label(&self, step: usize) -> Option<&str> {
        self.steps.get(step).map(|step| step.label.as_str())
    }
}

impl Editor {
    /// Whether a game is playing; the designer is then told that something must wait.
    pub(crate) fn refuses_while_playing(&mut self) -> bool {
        self.notice = self
            .play
            .as_ref()
            .map(|_| "Stop the game to do that".into())
            .or(self.notice.take());
        self.play.is_some()
    }

    /// A game holds entities as they are seen, so a new instance comes with its parts.
    pub(crate) fn put_live(&self, entities: impl IntoIterator<Item = Entity>) -> Vec<Patch> {
        let Some(world) = self.world() else { return Vec::new() };
        let with_parts = |entity: Entity| {
            let is_new = entity.part.is_none() && world.scene().get(entity.id).is_none();
            let expanded = is_new
                .then(|| world.prefabs().expand(self.document(), &entity, true))
                .flatten();
            [entity]
                .into_iter()
                .chain(expanded.into_iter().flat_map(|expanded| expanded.parts))
        };
        entities
            .into_iter()
            .flat_map(with_parts)
            .map(|entity| Patch::put(world.path(), entity))
            .collect()
    }

    pub(crate) fn preview_live(&mut self, patches: Vec<Patch>) {
        let Some(world) = self.world().filter(|_| !patches.is_empty()) else {
            return;
        };
        let edit = |patch: &Patch| match patch {
            Patch::Entity { scene, id, entity } if scene == world.path() => Some(Edit::Entity {
                id: *id,
                old: world.scene().get(*id).cloned(),
                new: entity.clone(),
            }),
            _ => None,
        };
        let leaves_entities = |patch: &Patch| match patch {
            Patch::Asset { path, .. } => AssetKind::of(path.as_str()).is_none_or(|(kind, _)| kind != AssetKind::Scene),
            patch => !matches!(patch, Patch::Entity { .. }),
        };
        if let Some(edits) = patches.iter().map(edit).collect() {
            self.edit_game(edits);
        } else if patches.iter().all(leaves_entities) {
            let changes = self.history.preview(patches);
            self.follow(&changes);
            self.edit_game(Vec::from_iter(self.project_edit()));
        } else {
            self.refuses_while_playing();
        }
    }

    fn project_edit(&self) -> Option<Edit> {
        let properties = self.document().scene(self.scene_path()?)?.properties.clone();
        Some(Edit::Project(Arc::new(self.document().without_scenes()), properties))
    }

    fn edit_game(&mut self, edits: Vec<Edit>) {
        self.play
            .iter_mut()
            .zip([edits])
            .for_each(|(play, edits)| play.runner.preview(edits));
        self.restage();
    }

    pub(crate) fn commit_live(&mut self, label: String, in_document: bool) {
        let Some(play) = self.play.as_mut().filter(|play| play.runner.is_editing()) else {
            return;
        };
        let mut edits = play.runner.commit();
        edits.retain(|edit| matches!(edit, Edit::Entity { old, new, .. } if old != new));
        if in_document || !edits.is_empty() {
            play.steps.truncate(play.done);
            play.steps.push(Step {
                label,
                scene: play.runner.game().world().path().clone(),
                edits,
                in_document,
            });
            play.done += 1;
        }
        self.restage();
    }

    pub(crate) fn cancel_live(&mut self) {
        if let Some(play) = self.play.as_mut().filter(|play| play.runner.is_editing()) {
            play.runner.cancel();
            self.restage();
        }
    }

    /// Undoing is one more edit of the game, at the present tick.
    pub(crate) fn go_to_live_step(&mut self, steps: usize) {
        while let Some(play) = self
            .play
            .as_mut()
            .filter(|play| play.done != steps.min(play.steps.len()))
        {
            let back = steps < play.done;
            let step = &play.steps[play.done - usize::from(back)];
            if !step.edits.is_empty() && step.scene != *play.runner.game().world().path() {
                self.notice = Some(format!(
                    "That change was made in {}; rewind to there to take it back",
                    step.scene
                ));
                break;
            }
            let mut edits = if back {
                step.edits.iter().rev().map(Edit::reversed).collect()
            } else {
                step.edits.clone()
            };
            let (in_document, next) = (step.in_document, |done: usize| if back { done - 1 } else { done + 1 });
            play.done = next(play.done);
            if in_document {
                let changes = self.history.go_to(next(self.history.done()));
                self.follow(&changes);
                edits.extend(self.project_edit());
            }
            self.edit_game(edits);
            self.play.iter_mut().for_each(|play| drop(play.runner.commit()));
        }
        self.restage();
    }
}
