//! Which entities have changed, so that systems take in those alone.

use backlot_document::Id;
use backlot_world::World;
use std::collections::BTreeSet;

/// A change that leaves every entity that was known in its place in the Outliner, with the components that it had.
#[derive(Clone, Debug, Default)]
pub(crate) struct InPlace {
    /// These are last in the Outliner.
    pub spawned: BTreeSet<Id>,
    /// The components that have had a field changed.
    pub written: BTreeSet<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Changed {
    is_everything: bool,
    /// `None` where more may have happened than that.
    in_place: Option<InPlace>,
    /// With all that is under them. Some may be gone.
    ids: BTreeSet<Id>,
    /// What those are under.
    above: BTreeSet<Id>,
}

impl Changed {
    pub(crate) fn everything() -> Self {
        Self {
            is_everything: true,
            ..Self::default()
        }
    }

    pub(crate) fn of(world: &World, ids: impl IntoIterator<Item = Id>) -> Self {
        let mut changed = Self::default();
        changed.add(world, ids);
        changed
    }

    pub(crate) fn add(&mut self, world: &World, ids: impl IntoIterator<Item = Id>) {
        let mut seen = BTreeSet::new();
        for id in ids {
            if seen.insert(id) {
                seen.extend(world.scene().descendants(Some(id)).map(|entity| entity.id));
                self.add_parent(world, world.scene().get(id).and_then(|entity| entity.parent));
            }
        }
        self.ids.extend(seen);
    }

    /// Takes note that something is put under an entity.
    pub(crate) fn add_parent(&mut self, world: &World, parent: Option<Id>) {
        if let Some(parent) = parent {
            self.above.extend(world.scene().lineage(parent).map(|above| above.id));
        }
    }

    pub(crate) fn set_in_place(&mut self, in_place: InPlace) {
        self.in_place = Some(in_place);
    }

    pub(crate) fn is_only_spawning(&self) -> bool {
        self.in_place
            .as_ref()
            .is_some_and(|change| change.spawned.len() == self.ids.len())
    }

    /// What to append to a list of entities in the Outliner's order, or `None` if that must be made anew. The list may go
    /// by the fields of the components that it `reads`.
    pub(crate) fn to_append(&self, world: &World, reads: &[&str]) -> Option<Vec<Id>> {
        let InPlace { spawned, written } = self.in_place.as_ref()?;
        if reads.iter().any(|component| written.contains(*component)) {
            return None;
        }
        Some(in_order(world, spawned.iter().copied()))
    }

    pub(crate) fn is_everything(&self) -> bool {
        self.is_everything
    }

    pub(crate) fn contains(&self, id: Id) -> bool {
        self.is_everything || self.ids.contains(&id)
    }

    /// Whether an entity has changed, or anything under it.
    pub(crate) fn is_in_branch(&self, root: Id) -> bool {
        self.contains(root) || self.above.contains(&root)
    }

    /// Those that were named, in the order of their ids, and gone or not. Where everything has changed, it is not all.
    pub(crate) fn listed(&self) -> impl Iterator<Item = Id> {
        self.ids.iter().copied()
    }

    /// The same with all that they are under.
    pub(crate) fn listed_and_above(&self) -> impl Iterator<Item = Id> {
        self.ids.union(&self.above).copied()
    }

    /// Those that are there, in the Outliner's order.
    pub(crate) fn in_order(&self, world: &World) -> Vec<Id> {
        if self.is_everything {
            return world.scene().descendants(None).map(|entity| entity.id).collect();
        }
        in_order(world, self.listed())
    }
}

fn in_order(world: &World, ids: impl Iterator<Item = Id>) -> Vec<Id> {
    let scene = world.scene();
    let mut ids: Vec<Id> = ids.filter(|id| scene.get(*id).is_some()).collect();
    ids.sort_by_cached_key(|id| scene.drawing_key(*id));
    ids
}
