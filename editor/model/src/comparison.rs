//! The scene in view beside another version of it: a backup's, or the last commit's.

use crate::{Area, Editor};
use backlot_document::{Entity, Form, Id, Override, Scene};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Difference {
    Added,
    Removed,
    /// What of it, in words.
    Changed(String),
    /// The cells of a layer that were empty, that are empty now, and that hold another tile.
    Cells([Area; 3]),
}

pub struct Comparison {
    /// What the other version is, such as "the last commit".
    pub with: String,
    pub(crate) old: Arc<Scene>,
    pub differences: Vec<(Id, Difference)>,
    /// Of the document, as the differences were found.
    revision: Option<u64>,
}

impl Comparison {
    /// The name of an entity that either version has.
    pub fn name<'a>(&'a self, editor: &'a Editor, id: Id) -> &'a str {
        editor
            .scene()
            .and_then(|scene| scene.get(id))
            .or(self.old.get(id))
            .map_or("", |entity| &entity.name)
    }
}

impl Editor {
    pub fn comparison(&self) -> Option<&Comparison> {
        self.comparison.as_ref().filter(|_| self.play.is_none())
    }

    /// Marks what differs from another version of the scene in view, until another scene is shown. With `None`, that had no such scene.
    pub fn compare(&mut self, with: String, old: Option<Arc<Scene>>) {
        self.comparison = Some(Comparison {
            with,
            old: old.unwrap_or_default(),
            differences: Vec::new(),
            revision: None,
        });
        self.follow_comparison();
    }

    pub fn stop_comparing(&mut self) {
        self.comparison = None;
    }

    pub(crate) fn follow_comparison(&mut self) {
        let Some(mut comparison) = self.comparison.take() else {
            return;
        };
        let new = self.edited_scene().and_then(|path| self.document().scene(path));
        if let Some(new) = new.filter(|_| comparison.revision != Some(self.revision) && !self.history.is_open()) {
            let of = |id| {
                Vec::from_iter(
                    self.differences(comparison.old.get(id), new.get(id))
                        .into_iter()
                        .map(|found| (id, found)),
                )
            };
            comparison.differences = new.differences(&comparison.old).into_iter().flat_map(of).collect();
            comparison.revision = Some(self.revision);
        }
        self.comparison = Some(comparison);
    }

    fn differences(&self, old: Option<&Arc<Entity>>, new: Option<&Arc<Entity>>) -> Vec<Difference> {
        let (Some(old), Some(new)) = (old, new) else {
            return vec![if new.is_some() {
                Difference::Added
            } else {
                Difference::Removed
            }];
        };
        let word = |change: Override| {
            Form::label(if change.field.is_empty() {
                &change.component
            } else {
                &change.field
            })
        };
        let mut words = Vec::from_iter(
            Override::between(self.document().registry(), old, new)
                .into_iter()
                .map(word),
        );
        let others = [
            ("Parent", old.parent != new.parent),
            ("Order", old.order != new.order),
            ("Prefab", old.prefab != new.prefab),
        ];
        words.extend(
            others
                .into_iter()
                .filter(|(_, differs)| *differs)
                .map(|(word, _)| word.to_owned()),
        );
        let cells = old.tiles.differing_cells(&new.tiles);
        let kind = |at| {
            [old, new]
                .iter()
                .position(|layer| layer.tiles.get(at).is_empty())
                .unwrap_or(2)
        };
        let areas = || {
            Difference::Cells(
                [0, 1, 2].map(|wanted| Area::from_cells(cells.iter().copied().filter(|at| kind(*at) == wanted))),
            )
        };
        (!words.is_empty())
            .then(|| Difference::Changed(words.join(", ")))
            .into_iter()
            .chain((!cells.is_empty()).then(areas))
            .collect()
    }
}
