//! The document and its undo record. Every edit, a drag or a menu item, is a list of swap patches under a label.

use backlot_document::{Asset, AssetPath, Change, Document, Entity, Patch};
use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;
use undo::{Edit, Record};

const USUAL_BUDGET: usize = 512_000_000;

struct Transaction {
    label: String,
    /// Emptied once it is too old to be undone, since the record cannot let go of its oldest steps.
    patches: RefCell<Vec<Patch>>,
    bytes: usize,
    /// A gesture has been applied by the time that it is recorded.
    fresh: bool,
}

impl Transaction {
    /// Applies the patches and turns the list round, which makes it the transaction that takes them back.
    fn swap(&mut self, document: &mut Document) -> Vec<Change> {
        let patches = self.patches.get_mut();
        for patch in patches.iter_mut() {
            document.apply(patch);
        }
        patches.reverse();
        patches.iter().map(Patch::change).collect()
    }
}

impl Edit for Transaction {
    type Target = Document;
    type Output = Vec<Change>;

    fn edit(&mut self, document: &mut Document) -> Vec<Change> {
        if std::mem::take(&mut self.fresh) {
            Vec::new()
        } else {
            self.swap(document)
        }
    }

    fn undo(&mut self, document: &mut Document) -> Vec<Change> {
        self.swap(document)
    }
}

/// About the memory that an entity takes and does not share with another state of it.
fn entity_bytes(entity: &Entity, other: Option<&Entity>) -> usize {
    const CHUNK: usize = 4300;
    let is_own = |(at, chunk): &(_, &Arc<_>)| {
        other
            .and_then(|other| other.tiles.chunk(*at))
            .is_none_or(|same| !Arc::ptr_eq(same, chunk))
    };
    let stacked = entity.tiles.stacked(backlot_document::CellRect::ALL).count() * 24;
    300 + 200 * entity.components().len()
        + 600 * entity.tiles.regions().count()
        + CHUNK * entity.tiles.chunks().filter(is_own).count()
        + stacked
}

fn asset_bytes(asset: &Asset) -> usize {
    match asset {
        Asset::Scene(scene) => scene.entities().map(|entity| entity_bytes(entity, None)).sum(),
        Asset::Image(image) => {
            image.bytes().len() + image.size().map_or(0, |size| size.as_usizevec2().element_product() * 4)
        }
        // With its triangles and their levels of detail.
        Asset::Model(model) => model.bytes().len() * 4,
        Asset::Blob(blob) => blob.bytes().len(),
        Asset::Link(link) => 1000 + link.base.len(),
        Asset::Clip(clip) => clip
            .tracks
            .iter()
            .map(|track| 200 + track.keys.len() * size_of::<backlot_document::Key>())
            .sum(),
        Asset::TileSet(set) => 1000 + set.tiles.len() * 300 + set.rules.len() * 400,
        _ => 4000,
    }
}

/// A patch holds the old value until it is undone, and then the new one, so the larger counts.
fn patch_bytes(patch: &Patch, document: &Document) -> usize {
    let larger = match patch {
        Patch::Entity { scene, id, entity } => {
            let both = [
                entity.as_deref(),
                document.scene(scene).and_then(|scene| Some(&**scene.get(*id)?)),
            ];
            [0, 1]
                .into_iter()
                .filter_map(|side| Some(entity_bytes(both[side]?, both[1 - side])))
                .max()
        }
        Patch::Asset { path, asset } => asset.iter().chain(document.asset(path)).map(asset_bytes).max(),
        _ => None,
    };
    larger.unwrap_or(4000)
}

pub(crate) struct History {
    document: Document,
    record: Record<Transaction>,
    /// The values from before the open gesture: one patch for each thing that it has touched, in that order.
    open: Vec<Patch>,
    touched: HashSet<Change>,
    /// The document as it was last saved.
    saved: Document,
    /// The bytes that the steps may take. The last is kept whatever it takes.
    pub budget: usize,
    /// How many of the first steps have been let go for that.
    forgotten: usize,
}

impl History {
    pub(crate) fn new(document: Document) -> Self {
        Self {
            saved: document.clone(),
            document,
            record: Record::new(),
            open: Vec::new(),
            touched: HashSet::new(),
            budget: USUAL_BUDGET,
            forgotten: 0,
        }
    }

    pub(crate) fn document(&self) -> &Document {
        &self.document
    }

    pub(crate) fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// What the open gesture has changed, as it was.
    pub(crate) fn replaced(&self) -> &[Patch] {
        &self.open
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
        Transaction {
            label,
            patches: RefCell::new(self.open.drain(..).rev().collect()),
            bytes: 0,
            fresh: true,
        }
    }

    pub(crate) fn cancel(&mut self) -> Vec<Change> {
        self.close(String::new()).swap(&mut self.document)
    }

    /// Records the open gesture as one step, unless it left all as it was.
    pub(crate) fn commit(&mut self, label: String) {
        if self.open.iter().all(|old| self.document.holds(old)) {
            self.cancel();
        } else {
            let bytes = self.open.iter().map(|old| patch_bytes(old, &self.document)).sum();
            let gesture = Transaction {
                bytes,
                ..self.close(label)
            };
            self.record.edit(&mut self.document, gesture);
            self.keep_within_budget();
        }
    }

    fn keep_within_budget(&mut self) {
        let steps = (self.forgotten..self.len()).filter_map(|step| Some(self.record.get_entry(step)?.as_ref()));
        let mut bytes: usize = steps.clone().map(|step| step.bytes).sum();
        for step in steps.take(self.len() - self.forgotten - 1) {
            if bytes <= self.budget {
                break;
            }
            step.patches.take();
            bytes -= step.bytes;
            self.forgotten += 1;
        }
    }

    pub(crate) fn forgotten(&self) -> usize {
        self.forgotten
    }

    pub(crate) fn take_damage(&mut self, other: &Document) {
        self.document.take_damage(other);
    }

    /// Undoes or redoes until `steps` are done.
    pub(crate) fn go_to(&mut self, steps: usize) -> Vec<Change> {
        self.record
            .go_to(&mut self.document, steps.max(self.forgotten))
            .concat()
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
        self.is_saved()
            || self
                .document
                .scene(path)
                .zip(self.saved.scene(path))
                .is_some_and(|(a, b)| Arc::ptr_eq(a, b))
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
