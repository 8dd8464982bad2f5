//! The scene in view beside another version of it: a backup's, or the last commit's.

use backlot_document::{Area, Document, Entity, Form, Id, Override, Scene};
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
    /// The name of an entity that the scene as it is `now`, or the other version, has.
    pub fn name<'a>(&'a self, now: Option<&'a Scene>, id: Id) -> &'a str {
        let entity = now.and_then(|scene| scene.get(id)).or(self.old.get(id));
        entity.map_or("", |entity| &entity.name)
    }

    /// Finds the differences anew, unless they are of this revision of the document.
    pub(crate) fn follow(&mut self, document: &Document, now: &Scene, revision: u64) {
        if self.revision.replace(revision) == Some(revision) {
            return;
        }
        self.differences.clear();
        for id in now.differences(&self.old) {
            for difference in differences_between(document, self.old.get(id), now.get(id)) {
                self.differences.push((id, difference));
            }
        }
    }

    pub(crate) fn new(with: String, old: Arc<Scene>) -> Self {
        Self {
            with,
            old,
            differences: Vec::new(),
            revision: None,
        }
    }
}

fn differences_between(document: &Document, old: Option<&Arc<Entity>>, new: Option<&Arc<Entity>>) -> Vec<Difference> {
    let Some(new) = new else {
        return vec![Difference::Removed];
    };
    let Some(old) = old else { return vec![Difference::Added] };
    let mut words = Vec::new();
    for change in Override::between(document.registry(), old, new) {
        words.push(Form::label(if change.field.is_empty() {
            &change.component
        } else {
            &change.field
        }));
    }
    for (word, differs) in [
        ("Parent", old.parent != new.parent || old.parent_part != new.parent_part),
        ("Order", old.order != new.order),
        ("Prefab", old.prefab != new.prefab),
    ] {
        if differs {
            words.push(word.to_owned());
        }
    }
    let mut differences = Vec::new();
    if !words.is_empty() {
        differences.push(Difference::Changed(words.join(", ")));
    }
    let cells = old.tiles.differing_cells(&new.tiles);
    if !cells.is_empty() {
        let kind = |at| {
            [old, new]
                .iter()
                .position(|layer| layer.tiles.get(at).is_empty())
                .unwrap_or(2)
        };
        let area = |wanted| Area::from_cells(cells.iter().copied().filter(|at| kind(*at) == wanted));
        differences.push(Difference::Cells([0, 1, 2].map(area)));
    }
    differences
}
