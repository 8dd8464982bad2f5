//! Finds entities by their tags, and changes those.

use crate::entities;
use crate::state::{Changed, Sim, System};
use backlot_document::components::Tags;
use backlot_document::{Entity, Id};
use backlot_world::World;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct TagIndex {
    /// Those that have each tag, and perhaps some that have lost it.
    #[serde(skip)]
    by_tag: Arc<BTreeMap<String, BTreeSet<Id>>>,
}

impl TagIndex {
    fn add(&mut self, entity: &Entity) {
        for tag in entity.get::<Tags>().iter().flat_map(|tags| &tags.tags) {
            if !self.by_tag.get(tag).is_some_and(|ids| ids.contains(&entity.id)) {
                let by_tag = Arc::make_mut(&mut self.by_tag);
                by_tag.entry(tag.clone()).or_default().insert(entity.id);
            }
        }
    }
}

impl System for TagIndex {
    const NAME: &str = "tags";

    /// What is spawned is found at once.
    fn prepare(sim: &mut Sim, changed: &Changed) {
        Self::enrol(sim, changed);
    }

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let index = sim.systems.get_mut::<Self>();
        if changed.is_everything() {
            *index = Self::default();
            for (entity, _) in sim.world.all::<Tags>() {
                index.add(entity);
            }
        }
        for entity in changed.listed().filter_map(|id| sim.world.scene().get(id)) {
            index.add(entity);
        }
    }

    fn before_write(sim: &mut Sim, _old: &Entity, new: &Entity) {
        sim.get_mut::<Self>().add(new);
    }

    fn forget(&mut self, id: Id) {
        if self.by_tag.values().any(|ids| ids.contains(&id)) {
            Arc::make_mut(&mut self.by_tag).retain(|_, ids| {
                ids.remove(&id);
                !ids.is_empty()
            });
        }
    }
}

pub(crate) fn has_tag(world: &World, id: Id, tag: &str) -> bool {
    world.component::<Tags>(id).is_some_and(|tags| tags.has(tag))
}

/// In the order of their ids.
pub(crate) fn any_tagged<'a>(sim: &'a Sim, tag: &'a str) -> impl Iterator<Item = Id> {
    let listed = sim.get::<TagIndex>().by_tag.get(tag).into_iter().flatten().copied();
    listed.filter(|id| has_tag(&sim.world, *id, tag))
}

/// In the Outliner's order.
pub(crate) fn tagged(sim: &Sim, tag: &str) -> Vec<Id> {
    let mut ids: Vec<Id> = any_tagged(sim, tag).collect();
    ids.sort_by_cached_key(|id| sim.world.scene().drawing_key(*id));
    ids
}

/// The nearest to an entity, but for that itself.
pub(crate) fn nearest(sim: &Sim, to: Id, tag: &str) -> Option<Id> {
    let from = sim.position(to)?;
    let others = any_tagged(sim, tag).filter(|id| *id != to);
    let distances = others.filter_map(|id| Some((id, sim.position(id)?.distance(from))));
    let (id, _) = distances.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(id)
}

/// Gives an entity a tag, or takes one away.
pub(crate) fn set_tag(sim: &mut Sim, id: Id, tag: &str, is_on: bool) {
    let Some(entity) = sim.world.scene().get(id) else {
        return;
    };
    if tag.is_empty() || has_tag(&sim.world, id, tag) == is_on {
        return;
    }
    let mut tags = entity.get::<Tags>().map_or(Vec::new(), |old| old.tags.clone());
    tags.retain(|known| known != tag);
    if is_on {
        tags.push(tag.into());
    }
    let new = Entity::clone(entity).with(Tags { tags });
    entities::write_entity(sim, new);
}
