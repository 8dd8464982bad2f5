//! Finds entities by component and by name, without a look at all of them.

use backlot_document::components::Traits;
use backlot_document::{AssetKind, Component, ComponentKey, Entity, Id, Order, Scene};
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};
use xxhash_rust::xxh3::xxh3_64;

/// The hash of a name, and an entity that has it. `None` stands before all ids in a search.
type NameEntry = (u64, Option<Id>);

/// Among more entities of one name than this, a walk of the scene soon meets the first.
const MOST_NAMESAKES: usize = 64;

/// A list of entities that borrows nothing, so that the world may change while it is gone through.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    /// Most lists that a step asks for are empty, and those take no allocation.
    list: Option<Arc<Vec<Id>>>,
    next: usize,
}

impl Iterator for Ids {
    type Item = Id;

    #[inline]
    fn next(&mut self) -> Option<Id> {
        let id = *self.list.as_ref()?.get(self.next)?;
        self.next += 1;
        Some(id)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.list.as_ref().map_or(0, |list| list.len() - self.next);
        (left, Some(left))
    }
}

impl ExactSizeIterator for Ids {}

impl FromIterator<Id> for Ids {
    fn from_iter<T: IntoIterator<Item = Id>>(ids: T) -> Self {
        Self {
            list: Some(Arc::new(ids.into_iter().collect())),
            next: 0,
        }
    }
}

/// The entities that have one component.
#[derive(Clone, Debug, Default)]
struct Members {
    traits: Traits,
    file_kind: Option<AssetKind>,
    ids: BTreeSet<Id>,
    /// In the Outliner's order. It is made when it is first asked for, and kept up while the tree only gains or loses leaves.
    in_order: OnceLock<Arc<Vec<Id>>>,
}

impl Members {
    /// Where an entity is in that list, or where it would go.
    fn search(list: &[Id], scene: &Scene, entity: &Entity) -> Result<usize, usize> {
        let mut key: Vec<(&Order, Id)> = entity
            .parent
            .map(|parent| scene.drawing_key(parent))
            .unwrap_or_default();
        key.push((&entity.order, entity.id));
        list.binary_search_by(|id| {
            if *id == entity.id {
                Ordering::Equal
            } else {
                scene.drawing_key(*id).cmp(&key)
            }
        })
    }

    fn add(&mut self, scene: &Scene, entity: &Entity) {
        self.ids.insert(entity.id);
        if let Some(list) = self.in_order.get_mut()
            && let Err(place) = Self::search(list, scene, entity)
        {
            Arc::make_mut(list).insert(place, entity.id);
        }
    }

    fn remove(&mut self, scene: &Scene, entity: &Entity) {
        self.ids.remove(&entity.id);
        if let Some(mut list) = self.in_order.take()
            && let Ok(place) = Self::search(&list, scene, entity)
        {
            Arc::make_mut(&mut list).remove(place);
            self.in_order = list.into();
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct EntityIndex {
    by_component: Arc<BTreeMap<ComponentKey, Arc<Members>>>,
    /// It is made when a name is first looked for.
    by_name: OnceLock<Arc<BTreeSet<NameEntry>>>,
}

fn listed_components(entity: &Entity) -> impl Iterator<Item = &Component> {
    entity
        .components()
        .iter()
        .filter(|component| !component.traits().contains(Traits::COMMON))
}

fn name_entry(entity: &Entity) -> NameEntry {
    (xxh3_64(entity.name.as_bytes()), Some(entity.id))
}

fn sorted(scene: &Scene, ids: impl Iterator<Item = Id>) -> Vec<Id> {
    let mut ids: Vec<Id> = ids.collect();
    ids.sort_by_cached_key(|id| scene.drawing_key(*id));
    ids.dedup();
    ids
}

impl EntityIndex {
    pub(super) fn new(scene: &Scene) -> Self {
        let mut index = Self::default();
        for entity in scene.entities() {
            for component in listed_components(entity) {
                index.members_mut(component).ids.insert(entity.id);
            }
        }
        index
    }

    fn members_mut(&mut self, component: &Component) -> &mut Members {
        let entry = Arc::make_mut(&mut self.by_component).entry(ComponentKey::of(component.name()));
        Arc::make_mut(entry.or_insert_with(|| {
            Arc::new(Members {
                traits: component.traits(),
                file_kind: component.file_kind(),
                ..Members::default()
            })
        }))
    }

    /// Takes note of one entity that the scene has just had changed, put in or taken out.
    pub(super) fn update(&mut self, scene: &Scene, old: Option<&Entity>, new: Option<&Entity>) {
        let (stays_in_place, keeps_name, keeps_components) = match (old, new) {
            (Some(old), Some(new)) => (
                old.parent == new.parent && old.order == new.order,
                old.name == new.name,
                listed_components(old)
                    .map(Component::name)
                    .eq(listed_components(new).map(Component::name)),
            ),
            _ => (false, false, false),
        };
        if !keeps_name && let Some(names) = self.by_name.get_mut() {
            let names = Arc::make_mut(names);
            if let Some(old) = old {
                names.remove(&name_entry(old));
            }
            names.extend(new.map(name_entry));
        }
        if stays_in_place && keeps_components {
            return;
        }
        if !stays_in_place && old.or(new).is_some_and(|entity| scene.has_children(entity.id)) {
            self.forget_order();
        }
        if let Some(old) = old {
            for component in listed_components(old) {
                self.members_mut(component).remove(scene, old);
            }
        }
        if let Some(new) = new {
            for component in listed_components(new) {
                self.members_mut(component).add(scene, new);
            }
        }
    }

    /// For when many entities have changed at once, and [`EntityIndex::update`] is about to hear of each.
    pub(super) fn forget_order(&mut self) {
        for members in Arc::make_mut(&mut self.by_component).values_mut() {
            if members.in_order.get().is_some() {
                Arc::make_mut(members).in_order.take();
            }
        }
    }

    pub(super) fn has_code(&self, kind: AssetKind) -> bool {
        let mut all = self.by_component.values();
        all.any(|members| members.file_kind == Some(kind) && !members.ids.is_empty())
    }

    #[inline]
    pub(super) fn has_any(&self, key: ComponentKey) -> bool {
        self.by_component
            .get(&key)
            .is_some_and(|members| !members.ids.is_empty())
    }

    /// In the order of their ids.
    #[inline]
    pub(super) fn with_component(&self, key: ComponentKey) -> impl Iterator<Item = Id> + use<'_> {
        let members = self.by_component.get(&key);
        members.map(|members| members.ids.iter()).unwrap_or_default().copied()
    }

    pub(super) fn in_order(&self, scene: &Scene, key: ComponentKey) -> Ids {
        let Some(members) = self.by_component.get(&key) else {
            return Ids::default();
        };
        let list = members
            .in_order
            .get_or_init(|| Arc::new(sorted(scene, members.ids.iter().copied())));
        Ids {
            list: Some(list.clone()),
            next: 0,
        }
    }

    /// Those with a component that is wanted, by its key, its traits or the kind of file that it stands for.
    pub(super) fn with_any(
        &self,
        scene: &Scene,
        is_wanted: impl Fn(ComponentKey, Traits, Option<AssetKind>) -> bool,
    ) -> Ids {
        let wanted: Vec<_> = self
            .by_component
            .iter()
            .filter(|(key, members)| is_wanted(**key, members.traits, members.file_kind))
            .collect();
        match wanted[..] {
            [] => Ids::default(),
            [(key, _)] => self.in_order(scene, *key),
            _ => {
                let ids = wanted.iter().flat_map(|(_, members)| members.ids.iter().copied());
                sorted(scene, ids).into_iter().collect()
            }
        }
    }

    pub(super) fn find(&self, scene: &Scene, name: &str) -> Option<Id> {
        let names = self
            .by_name
            .get_or_init(|| Arc::new(scene.entities().map(|entity| name_entry(entity)).collect()));
        let hash = xxh3_64(name.as_bytes());
        let same_hash = names.range((hash, None)..).take_while(|(other, _)| *other == hash);
        let namesakes: Vec<Id> = same_hash.filter_map(|(_, id)| *id).take(MOST_NAMESAKES + 1).collect();
        if namesakes.len() > MOST_NAMESAKES {
            return scene.find(name).map(|entity| entity.id);
        }
        let named = namesakes
            .into_iter()
            .filter(|id| scene.get(*id).is_some_and(|entity| entity.name == name));
        named.min_by_key(|id| scene.drawing_key(*id))
    }
}
