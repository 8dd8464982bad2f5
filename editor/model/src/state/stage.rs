//! The scene in view, as a world with what the editor keeps about that.

use super::picking::Index;
use backlot_document::components::Transform3d;
use backlot_document::{Aabb, Change, Document, Id};
use backlot_world::World;
use glam::{Quat, Vec2, Vec3};
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// The scene in view.
pub(crate) struct Stage {
    pub world: World,
    pub index: Index,
    /// What the index has yet to hear of; it waits for a gesture to end. `None` means everything.
    unindexed: Option<BTreeSet<Id>>,
    pub chosen: OnceLock<Chosen>,
}

impl Stage {
    /// Its index is made at the first [`Stage::reindex`].
    pub(crate) fn unindexed(world: World) -> Self {
        Self {
            world,
            index: Index::default(),
            unindexed: None,
            chosen: OnceLock::new(),
        }
    }

    /// Takes note of the entities that have changed; with `None`, any may have.
    pub(crate) fn note(&mut self, touched: Option<Vec<Id>>) {
        self.chosen.take();
        match (touched, &mut self.unindexed) {
            _ if self.world.scene().is_spatial() => {}
            (Some(touched), Some(ids)) => ids.extend(touched),
            (_, all) => *all = None,
        }
    }

    pub(crate) fn reindex(&mut self) {
        let Some(mut ids) = self.unindexed.replace(BTreeSet::new()) else {
            self.index = Index::new(&self.world);
            return;
        };
        if !ids.is_empty() {
            // Their tiles follow values that other layers hold.
            ids.extend(self.world.ruled_layers());
        }
        self.index.update(&self.world, &ids);
    }

    pub(crate) fn follow(&mut self, document: &Document, changes: &[Change]) {
        let touched = if changes.is_empty() {
            Some(Vec::new())
        } else {
            self.world.follow(document, changes)
        };
        self.note(touched);
    }

    /// Makes a few more of the automatic tiles that wait, from a point outwards. Returns how many chunks still wait.
    pub(crate) fn run_rules(&mut self, centre: Vec2) -> usize {
        self.world.run_rules(8, centre);
        self.index.update(&self.world, &self.world.ruled_layers().collect());
        self.world.waiting_chunks()
    }
}

/// What is known of the selection. It is worked out once for each change, since it may hold thousands.
#[derive(Default)]
pub(crate) struct Chosen {
    /// Those of its objects, and of all under them.
    pub slots: Vec<u32>,
    /// The middle of the entities that can be moved, and the way that the first is turned.
    pub pivot: Option<(Vec3, Quat)>,
}

impl Chosen {
    pub(crate) fn of(selection: &BTreeSet<Id>, world: &World) -> Self {
        let scene = world.scene();
        let mut slots = Vec::new();
        let mut places = Vec::new();
        let mut turn = None;
        for entity in selection.iter().filter_map(|id| scene.get(*id)) {
            let branch = [entity].into_iter().chain(scene.descendants(Some(entity.id)));
            slots.extend(branch.flat_map(|below| world.space().slots_of(below.id)));
            if entity.has::<Transform3d>() && !scene.locks(entity) {
                places.push(
                    scene
                        .matrix3d(entity.parent)
                        .transform_point3(entity.transform3d().position),
                );
                turn.get_or_insert_with(|| {
                    scene
                        .lineage(entity.id)
                        .fold(Quat::IDENTITY, |below, above| above.transform3d().turn() * below)
                });
            }
        }
        slots.sort_unstable();
        slots.dedup();
        Self {
            slots,
            pivot: Aabb::around(places).map(Aabb::centre).zip(turn),
        }
    }
}
