//! What a game keeps for its scripts.

use super::error::{Result, ScriptError};
use super::sources::Source;
use crate::hashing::RandomKeyMap;
use crate::state::{Changed, Scope, Sim, System};
use backlot_document::{AssetKind, AssetPath, Field, Id};
use backlot_world::World;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const MOST_TIMERS: usize = 100_000;

#[derive(Clone)]
pub(super) struct Script {
    pub source: Arc<Source>,
    pub fields: Vec<Field>,
}

/// Which entities have which scripts. A script goes by its index.
#[derive(Clone, Default)]
pub(super) struct ScriptIndex {
    pub scripts: Vec<Script>,
    /// By their places, which follow the Outliner.
    entities: BTreeMap<u64, (Id, Vec<usize>)>,
    /// The place of each, and its scripts once more, since every `this.name` asks for those.
    places: RandomKeyMap<Id, (u64, SmallVec<[usize; 2]>)>,
}

impl ScriptIndex {
    fn push(&mut self, world: &World, id: Id) {
        let components = world.scene().get(id).into_iter().flat_map(|entity| entity.components());
        let paths = components.filter_map(|component| component.code(AssetKind::Script));
        let indices: Vec<usize> = paths.filter_map(|path| self.index_of(world, path)).collect();
        if !indices.is_empty() {
            let place = self.entities.last_key_value().map_or(0, |(last, _)| last + 1);
            self.entities.insert(place, (id, indices));
            self.places.insert(id, (place, self.entities[&place].1[..].into()));
        }
    }

    fn index_of(&mut self, world: &World, path: AssetPath) -> Option<usize> {
        if let Some(index) = self.scripts.iter().position(|script| script.source.path == path) {
            return Some(index);
        }
        let text = world.assets().blob(&path)?;
        self.scripts.push(Script {
            source: Source::new(world.assets(), &path, text),
            fields: text.fields(),
        });
        Some(self.scripts.len() - 1)
    }

    pub(super) fn scripts_of(&self, id: Id) -> &[usize] {
        self.places.get(&id).map_or(&[], |(_, scripts)| scripts)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (Id, usize)> {
        self.entities
            .values()
            .flat_map(|(id, indices)| indices.iter().map(|index| (*id, *index)))
    }

    /// A field of one of an entity's scripts.
    pub(super) fn field(&self, id: Id, name: &str) -> Option<(&AssetPath, &Field)> {
        let mut scripts = self.scripts_of(id).iter().map(|index| &self.scripts[*index]);
        scripts.find_map(|script| {
            Some((
                &script.source.path,
                script.fields.iter().find(|field| field.name == name)?,
            ))
        })
    }

    pub(super) fn mentions(&self, words: &str) -> bool {
        self.scripts.iter().any(|script| script.source.mentions(words))
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Timer {
    /// The scene's age at which it is due.
    due: u64,
    entity: Id,
    name: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Scripts {
    timers: Vec<Timer>,
    #[serde(skip)]
    index: Arc<ScriptIndex>,
}

impl System for Scripts {
    const NAME: &str = "scripts";

    fn enrol(sim: &mut Sim, changed: &Changed) {
        let world = &sim.world;
        let index = &mut sim.systems.get_mut::<Self>().index;
        let has_script = |id: &Id| {
            let mut components = world
                .scene()
                .get(*id)
                .into_iter()
                .flat_map(|entity| entity.components());
            components.any(|component| component.code(AssetKind::Script).is_some())
        };
        if !changed.is_everything()
            && !changed
                .listed()
                .any(|id| has_script(&id) || index.places.contains_key(&id))
        {
            return;
        }
        let ids = changed.to_append(world, &[]).unwrap_or_else(|| {
            *index = Arc::default();
            world.with_code(AssetKind::Script).collect()
        });
        for id in ids {
            Arc::make_mut(index).push(world, id);
        }
    }

    /// The ticks that each of its timers has left.
    fn remember(sim: &Sim, id: Id, _travels: bool) -> Option<Value> {
        let timers = sim.get::<Self>().timers.iter().filter(|timer| timer.entity == id);
        let left: Vec<Value> = timers
            .map(|timer| json!([timer.due.saturating_sub(sim.state.age), timer.name]))
            .collect();
        (!left.is_empty()).then(|| left.into())
    }

    fn recall(sim: &mut Sim, entity: Id, state: &Value) {
        let timers = Vec::<(u64, String)>::deserialize(state).unwrap_or_default().into_iter();
        let timers = timers.map(|(due, name)| Timer { due, entity, name });
        sim.get_mut::<Self>().timers.extend(timers);
    }

    fn forget(&mut self, id: Id) {
        if let Some(&(place, _)) = self.index.places.get(&id) {
            let index = Arc::make_mut(&mut self.index);
            index.places.remove(&id);
            index.entities.remove(&place);
        }
    }
}

impl Scripts {
    pub(crate) fn is_empty(&self) -> bool {
        self.index.entities.is_empty()
    }

    pub(super) fn index(&self) -> &Arc<ScriptIndex> {
        &self.index
    }

    pub(super) fn start_timer(&mut self, due: u64, entity: Id, name: &str) -> Result<()> {
        if self.timers.len() >= MOST_TIMERS {
            return Err(ScriptError::TooManyTimers);
        }
        self.timers.push(Timer {
            due,
            entity,
            name: name.into(),
        });
        Ok(())
    }

    pub(super) fn take_due_timers(&mut self, age: u64) -> impl Iterator<Item = (Id, String)> {
        self.timers
            .extract_if(.., move |timer| timer.due <= age)
            .map(|timer| (timer.entity, timer.name))
    }
}

/// The scripts that have failed, by the keys of their texts, each on one entity or on all.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct StoppedScripts {
    stopped: BTreeSet<(u64, Option<Id>)>,
    /// The keys of the project's scripts.
    #[serde(skip)]
    texts: Option<Arc<[u64]>>,
}

impl System for StoppedScripts {
    const NAME: &str = "stopped_scripts";
    const SCOPE: Scope = Scope::Run;
    /// A text's key depends on its line endings.
    const IS_HASHED: bool = false;

    /// What has stopped one script may lie in any other that it has called.
    fn enrol(sim: &mut Sim, changed: &Changed) {
        if !changed.is_everything() {
            return;
        }
        let assets = sim.world.assets();
        let scripts = assets.paths(AssetKind::Script).filter_map(|path| assets.blob(path));
        let texts: Arc<[u64]> = scripts.map(|script| script.key()).collect();
        let state = sim.get_mut::<Self>();
        if state.texts.replace(texts.clone()).is_some_and(|old| old != texts) {
            state.stopped.clear();
        }
    }

    fn leave_scene(&mut self) {
        self.stopped.clear();
    }
}

impl StoppedScripts {
    pub(super) fn has(&self, script: &Script, id: Id) -> bool {
        [None, Some(id)]
            .iter()
            .any(|on| self.stopped.contains(&(script.source.text.key(), *on)))
    }

    pub(super) fn stop(&mut self, script: &Script, on: Option<Id>) {
        self.stopped.insert((script.source.text.key(), on));
    }
}
