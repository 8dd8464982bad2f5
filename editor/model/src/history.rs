//! The document and its undo record. Every edit, a drag or a menu item, is a list of swap patches under a label.

use backlot_document::{AssetPath, Change, Document, Patch};
use std::collections::HashSet;
use std::sync::Arc;
use undo::{Edit, Record};

struct Transaction {
    label: String,
    patches: Vec<Patch>,
    /// A gesture has been applied by the time that it is recorded.
    fresh: bool,
}

impl Transaction {
    /// Applies the patches and turns the list round, which makes it the transaction that takes them back.
    fn swap(&mut self, document: &mut Document) -> Vec<Change> {
        self.patches.iter_mut().for_each(|patch| document.apply(patch));
        self.patches.reverse();
        self.patches.iter().map(Patch::change).collect()
    }
}

impl Edit for Transaction {
    type Target = Document;
    type Output = Vec<Change>;

    fn edit(&mut self, document: &mut Document) -> Vec<Change> {
        if std::mem::take(&mut self.fresh) { Vec::new() } else { self.swap(document) }
    }

    fn undo(&mut self, document: &mut Document) -> Vec<Change> {
        self.swap(document)
    }
}

pub(crate) struct History {
    document: Document,
    record: Record<Transaction>,
    /// The values from before the open gesture: one patch for each thing that it has touched, in that order.
    open: Vec<Patch>,
    touched: HashSet<Change>,
    /// The document as it was last saved.
    saved: Document,
}

impl History {
    pub(crate) fn new(document: Document) -> Self {
        Self { saved: document.clone(), document, record: Record::new(), open: Vec::new(), touched: HashSet::new() }
    }

    pub(crate) fn document(&self) -> &Document {
        &self.document
    }

    pub(crate) fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// The entities of a scene that the open gesture has changed, as they were.
    pub(crate) fn replaced<'a>(
        &'a self,
        path: Option<&'a AssetPath>,
    ) -> impl Iterator<Item = &'a Arc<backlot_document::Entity>> {
        self.open.iter().filter_map(move |old| {
            if let Patch::Entity { scene, entity, .. } = old
                && Some(scene) == path
            {
                entity.as_ref()
            } else {
                None
            }
        })
    }

    /// Applies patches as part of the open gesture.
    pub(crate) fn preview(&mut self, patches: Vec<Patch>) -> Vec<Change> {
        let apply = |mut patch: Patch| {
            let change = patch.change();
            self.document.apply(&mut patch);
            if self.touched.insert(change.clone()) {
                self.open.push(patch);
            }
            change
        };
        patches.into_iter().map(apply).collect()
    }

    /// Ends the open gesture, as the transaction that takes it back.
    fn close(&mut self, label: String) -> Transaction {
        self.touched.clear();
        Transaction { label, patches: self.open.drain(..).rev().collect(), fresh: true }
    }

    pub(crate) fn cancel(&mut self) -> Vec<Change> {
        self.close(String::new()).swap(&mut self.document)
    }

    /// Records the open gesture as one step, unless it left all as it was.
    pub(crate) fn commit(&mut self, label: String) {
        if self.open.iter().all(|old| self.document.holds(old)) {
            self.cancel();
        } else {
            let gesture = self.close(label);
            self.record.edit(&mut self.document, gesture);
        }
    }

    /// Undoes or redoes until `steps` are done.
    pub(crate) fn go_to(&mut self, steps: usize) -> Vec<Change> {
        self.record.go_to(&mut self.document, steps).concat()
    }

    pub(crate) fn done(&self) -> usize {
        self.record.head()
    }

    pub(crate) fn len(&self) -> usize {
        self.record.len()
    }

    pub(crate) fn label(&self, step: usize) -> Option<&str> {
        self.record.get_entry(step).map(|entry| entry.as_ref().label.as_str())
    }

    pub(crate) fn is_saved(&self) -> bool {
        self.record.is_saved()
    }

    pub(crate) fn is_scene_saved(&self, path: &AssetPath) -> bool {
        self.is_saved() || self.document.scene(path).zip(self.saved.scene(path)).is_some_and(|(a, b)| Arc::ptr_eq(a, b))
    }

    pub(crate) fn set_saved(&mut self, saved: bool) {
        if saved {
            self.record.set_saved();
            self.saved = self.document.clone();
        } else {
            self.record.clear_saved();
            self.saved = Document::new("");
        }
    }
}
