//! What the functions that scripts call act on. Rhai's functions can borrow nothing, so a game is lent to the thread while its
//! scripts run.

use super::error::{Result, RhaiResult, ScriptError};
use super::memory::Scripts;
use super::values::{self, ComponentRef, EntityRef, from_field, from_variable, number, to_field, to_variable};
use crate::entities;
use crate::state::{Registry, Sim};
use crate::systems::behaviours::health::{self, Health};
use crate::variable::Variable;
use backlot_document::ComponentType;
use backlot_document::components::{Assignment, Traits};
use backlot_document::{AssetKind, AssetPath, Descriptor, Document, Entity, Field, FieldKind, Id, Scene};
use backlot_world::World;
use glam::Vec3;
use rhai::Dynamic;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// What a script's top level leaves in its variables and constants.
pub(super) type FirstValues = Rc<BTreeMap<String, Variable>>;

pub(super) struct Host {
    pub sim: Sim,
    /// The player that the running script's entity belongs to.
    pub owner: Option<u8>,
    /// Those of each script of the game. With none, it is a script's top level that runs, and there is no game.
    first_values: Option<Vec<FirstValues>>,
    /// The same for each entity whose functions have been called before its scripts are in the index.
    pub newcomers: BTreeMap<Id, Vec<FirstValues>>,
}

thread_local! {
    static HOST: RefCell<Host> = RefCell::new(Host::idle());
}

/// For a script's top level, which must come to the same whenever it runs. What it prints is dropped.
pub(super) fn without_game<T>(work: impl FnOnce() -> T) -> T {
    let host = HOST.replace(Host::idle());
    let outcome = work();
    HOST.set(host);
    outcome
}

/// Has a game be the host's for the time of some work.
pub(super) fn lend<T>(sim: &mut Sim, first_values: Vec<FirstValues>, work: impl FnOnce() -> T) -> T {
    let mut swap = |first_values| {
        HOST.with_borrow_mut(|host| {
            std::mem::swap(&mut host.sim, sim);
            host.owner = None;
            host.first_values = first_values;
            host.newcomers.clear();
        });
    };
    swap(Some(first_values));
    let outcome = work();
    swap(None);
    outcome
}

/// With or without a game.
pub(super) fn with_host<T>(work: impl FnOnce(&mut Host) -> T) -> T {
    HOST.with_borrow_mut(work)
}

pub(super) fn in_game<T>(work: impl FnOnce(&mut Host) -> Result<T>) -> RhaiResult<T> {
    Ok(with_host(|host| {
        if host.has_game() {
            work(host)
        } else {
            Err(ScriptError::NoGame)
        }
    })?)
}

/// An asset by a name that may have been put together as the game runs. The editor checks that an export would have it.
pub(super) fn asset_named(sim: &Sim, kind: AssetKind, name: &str) -> Result<AssetPath> {
    let found = match &sim.setup.project {
        Some(project) if kind == AssetKind::Scene => project.named(kind, name),
        _ => sim.world.assets().named(kind, name),
    };
    let path = found.ok_or_else(|| ScriptError::NoAsset {
        kind,
        name: name.into(),
    })?;
    sim.notes.note_asset(path);
    Ok(path.clone())
}

/// For people to read.
pub(super) fn describe(value: &Dynamic) -> String {
    with_host(|host| host.describe(value))
}

impl Host {
    fn idle() -> Self {
        static NO_SYSTEMS: Registry = Registry::EMPTY;
        let world = World::of(
            &Document::new(""),
            &AssetPath::for_name("", "idle", ""),
            &Scene::default(),
        );
        Self {
            sim: Sim::new(world, &NO_SYSTEMS),
            owner: None,
            first_values: None,
            newcomers: BTreeMap::new(),
        }
    }

    pub(super) fn has_game(&self) -> bool {
        self.first_values.is_some()
    }

    /// Those of each of an entity's scripts.
    pub(super) fn first_values_of(&self, id: Id) -> impl Iterator<Item = &FirstValues> {
        let indices = self.sim.get::<Scripts>().index().scripts_of(id).iter();
        let known = indices.filter_map(|index| self.first_values.as_ref()?.get(*index));
        known.chain(self.newcomers.get(&id).into_iter().flatten())
    }
    pub(super) fn describe(&self, value: &Dynamic) -> String {
        values::describe(value, &|id| Some(self.sim.world.scene().get(id)?.name.clone()))
    }

    pub(super) fn entity(&self, entity: EntityRef) -> Result<&Arc<Entity>> {
        self.sim.world.scene().get(entity.0).ok_or(ScriptError::Gone)
    }

    /// Of an entity that is still there.
    pub(super) fn id(&self, entity: EntityRef) -> Result<Id> {
        Ok(self.entity(entity)?.id)
    }

    /// A vector that the scene can take.
    pub(super) fn vector(&self, vector: Vec3) -> Result<Vec3> {
        if vector.abs().cmplt(Vec3::splat(1e9)).all() {
            Ok(self.sim.world.flatten(vector))
        } else {
            Err(ScriptError::UnusableVector(vector))
        }
    }

    /// By its name in files, or its label in the Inspector.
    pub(super) fn descriptor(&self, name: &str) -> Result<&Descriptor> {
        let registry = self.sim.world.assets().registry();
        let kind = self.sim.world.scene().kind;
        let by_name = registry.get(name).filter(|descriptor| descriptor.suits(kind));
        let by_label = || {
            registry
                .descriptors()
                .iter()
                .find(|other| other.label == name && other.suits(kind))
        };
        by_name
            .or_else(by_label)
            .ok_or_else(|| ScriptError::NoComponent(name.into(), kind))
    }

    pub(super) fn asset(&self, kind: AssetKind, name: &str) -> Result<AssetPath> {
        asset_named(&self.sim, kind, name)
    }

    // The fields of components

    fn field_of(&self, component: &ComponentRef, name: &str) -> Result<(&Descriptor, &Field)> {
        let descriptor = self.descriptor(&component.name)?;
        let missing = || ScriptError::NoField {
            component: component.name.clone(),
            field: name.into(),
        };
        Ok((descriptor, descriptor.form.field(name).ok_or_else(missing)?))
    }

    pub(super) fn field(&self, component: &ComponentRef, name: &str) -> Result<Dynamic> {
        if (&*component.name, name) == (Health::NAME, health::LEFT) {
            let left = health::exactly_left(&self.sim, component.entity);
            return Ok(from_variable(&left.ok_or(ScriptError::Gone)?));
        }
        let mut entity = self.entity(EntityRef(component.entity))?.clone();
        let (descriptor, field) = self.field_of(component, name)?;
        if descriptor.traits().contains(Traits::TRANSFORM) && self.sim.physics.stance(entity.id).is_some() {
            entities::bring_up_to_date(&self.sim, Arc::make_mut(&mut entity));
        }
        Ok(from_field(
            &field.kind,
            entity.field(&descriptor.name, name).as_ref().unwrap_or(&field.default),
        ))
    }

    pub(super) fn set_field(&mut self, component: &ComponentRef, name: &str, value: Dynamic) -> Result<()> {
        if (&*component.name, name) == (Health::NAME, health::LEFT) {
            health::set_exactly(&mut self.sim, component.entity, number(&value)?);
            return Ok(());
        }
        let (_, field) = self.field_of(component, name)?;
        let assignment = self.assignment(&component.name, field, value)?;
        let id = self.id(EntityRef(component.entity))?;
        Ok(entities::assign(&mut self.sim, id, &assignment)?)
    }

    fn assignment(&self, component: &str, field: &Field, value: Dynamic) -> Result<Assignment> {
        let value =
            to_field(&field.kind, to_variable(value)?, &|kind, name| self.asset(kind, name)).map_err(|cause| {
                ScriptError::InField {
                    field: field.name.clone(),
                    cause: Box::new(cause),
                }
            })?;
        Ok(Assignment {
            component: component.into(),
            field: field.name.clone(),
            value,
        })
    }

    // `entity.name`, which is a field of a script, a value that one has set, or a component

    pub(super) fn get(&self, entity: EntityRef, name: &str) -> Result<Dynamic> {
        let entity = self.entity(entity)?;
        let scripts = self.sim.get::<Scripts>();
        if let Some((path, field)) = scripts.index().field(entity.id, name) {
            let value = entity
                .component(path.as_str())
                .and_then(|script| script.untyped_fields()?.get(name));
            return Ok(from_field(&field.kind, value.unwrap_or(&field.default)));
        }
        let first_value = || self.first_values_of(entity.id).find_map(|values| values.get(name));
        if let Some(value) = self
            .sim
            .state
            .entity_variables
            .get(entity.id, name)
            .or_else(first_value)
        {
            return Ok(from_variable(value));
        }
        if let Some((id, declared)) = self.sim.declarer(entity.id, name)
            && id == entity.id
        {
            return Ok(from_variable(&declared.first_value()));
        }
        if let Ok(descriptor) = self.descriptor(name)
            && entity.component(&descriptor.name).is_some()
        {
            return Ok(Dynamic::from(ComponentRef {
                entity: entity.id,
                name: descriptor.name.clone(),
            }));
        }
        let value = self
            .new_script_with(entity, name)
            .and_then(|script| self.field(&script, name).ok());
        value.ok_or_else(|| ScriptError::Lacks {
            entity: entity.name.clone(),
            wanted: name.into(),
        })
    }

    /// A script that was spawned or added in this step is not in the index yet.
    fn new_script_with(&self, entity: &Entity, field: &str) -> Option<ComponentRef> {
        let registry = self.sim.world.assets().registry();
        let mut scripts = entity
            .components()
            .iter()
            .filter(|component| component.code(AssetKind::Script).is_some());
        let script = scripts.find(|script| registry.field(script.name(), field).is_some())?;
        Some(ComponentRef {
            entity: entity.id,
            name: script.name().into(),
        })
    }

    pub(super) fn set(&mut self, entity: EntityRef, name: &str, value: Dynamic) -> Result<()> {
        let id = self.id(entity)?;
        let scripts = self.sim.get::<Scripts>();
        if let Some((path, field)) = scripts.index().field(id, name) {
            let is_whole = matches!(field.kind, FieldKind::Number { whole: true, .. });
            if is_whole && value.is_float() && number(&value)?.fract() != 0.0 {
                return Err(ScriptError::NotWhole(name.into()));
            }
            let assignment = self.assignment(path.as_str(), field, value)?;
            return Ok(entities::assign(&mut self.sim, id, &assignment)?);
        }
        if let Some(script) = self.new_script_with(self.entity(entity)?, name) {
            return self.set_field(&script, name, value);
        }
        if self.sim.state.entity_variables.get(id, name).is_none()
            && let Some(component) = self.get(entity, name).ok().and_then(Dynamic::try_cast::<ComponentRef>)
        {
            // A change to a component's field ends by giving the component back.
            let is_given_back = value
                .read_lock::<ComponentRef>()
                .is_some_and(|given| *given == component);
            return if is_given_back {
                Ok(())
            } else {
                Err(ScriptError::WholeComponent(name.into()))
            };
        }
        Ok(self.sim.keep_entity_variable(id, name, to_variable(value)?)?)
    }
}
