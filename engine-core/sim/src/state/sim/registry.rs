//! The list of a game's systems, and their states, each found by its type.

use super::Sim;
use super::system::{Parameter, Scope, Showing, Stage, Steering, Step, System};
use crate::hashing::RandomKeyMap;
use crate::state::changed::Changed;
use crate::variable::Variable;
use backlot_document::{Area, Entity, Id, Visitor};
use backlot_world::World;
use backlot_world::stance::Stance;
use glam::{Quat, Vec3};
use serde_json::Value;
use std::any::{Any, TypeId};
use std::hash::BuildHasherDefault;

/// The state of any system.
pub(crate) trait AnySystem: Any + Send + Sync {
    fn copy(&self) -> Box<dyn AnySystem>;
    fn to_json(&self) -> serde_json::Result<Value>;
    fn write_bytes(&self, bytes: &mut Vec<u8>);
    fn forget(&mut self, id: Id);
    fn leave_scene(&mut self);
    fn visit(&mut self, visitor: &mut Visitor);
    fn load(&mut self, saved: Box<dyn AnySystem>);
    fn bytes(&self) -> usize;
}

impl<T: System> AnySystem for T {
    fn copy(&self) -> Box<dyn AnySystem> {
        Box::new(self.clone())
    }

    fn to_json(&self) -> serde_json::Result<Value> {
        // By way of a text, a 32-bit number keeps its few digits.
        serde_json::from_str(&serde_json::to_string(self)?)
    }

    fn write_bytes(&self, bytes: &mut Vec<u8>) {
        super::write_bytes(self, bytes);
    }

    fn forget(&mut self, id: Id) {
        System::forget(self, id);
    }

    fn leave_scene(&mut self) {
        System::leave_scene(self);
    }

    fn visit(&mut self, visitor: &mut Visitor) {
        System::visit(self, visitor);
    }

    fn load(&mut self, saved: Box<dyn AnySystem>) {
        if let Ok(saved) = (saved as Box<dyn Any>).downcast::<T>() {
            System::load(self, *saved);
        }
    }

    fn bytes(&self) -> usize {
        System::bytes(self)
    }
}

impl Clone for Box<dyn AnySystem> {
    fn clone(&self) -> Self {
        (**self).copy()
    }
}

type Declare = fn(&Entity, &mut dyn FnMut(&str, Variable));

/// The constants and functions of one [`System`].
pub(crate) struct Registration {
    type_id: TypeId,
    new: fn() -> Box<dyn AnySystem>,
    steps: &'static [Step],
    pub name: &'static str,
    pub scope: Scope,
    pub is_hashed: bool,
    pub from_json: fn(Value) -> serde_json::Result<Box<dyn AnySystem>>,
    pub declare: Declare,
    pub prepare: fn(&mut Sim, &Changed),
    pub enrol: fn(&mut Sim, &Changed),
    pub rest: fn(&mut Sim, &Changed),
    pub before_write: fn(&mut Sim, &Entity, &Entity),
    pub after_rebuild: fn(&mut Sim, &Changed),
    pub after_edit: fn(&mut Sim, &Changed),
    pub after_cells: fn(&mut Sim, Id, &Area),
    pub before_leave: fn(&mut Sim, &mut World, &str),
    pub before_new_game: fn(&mut Sim),
    pub remember: fn(&Sim, Id, bool) -> Option<Value>,
    pub recall: fn(&mut Sim, Id, &Value),
    pub begin_scene: fn(&mut Sim),
    pub arrive: fn(&mut Sim, &Changed),
    pub before_save: fn(&mut Sim),
    pub after_load: fn(&mut Sim),
    pub holds_still: fn(&Sim) -> bool,
    pub is_helpless: fn(&Sim, Id) -> bool,
    parameter: Option<Parameter>,
    pub led_stance: fn(&mut Sim, Id) -> Option<Stance>,
    pub faces_left: fn(&Sim, Id) -> Option<bool>,
    pub facing: fn(&Sim, Id) -> Option<Vec3>,
    pub face: fn(&mut Sim, Id, Vec3) -> bool,
    pub steer: fn(&mut Sim, Id, Option<Steering>) -> bool,
    pub velocity: fn(&Sim, Id) -> Option<Vec3>,
    pub set_velocity: fn(&mut Sim, Id, Vec3) -> bool,
    pub push: fn(&mut Sim, Id, Vec3) -> bool,
    pub shift: fn(&mut Sim, Id, Vec3) -> bool,
    pub turn: fn(&mut Sim, Id, Quat) -> bool,
    pub after_slide: fn(&mut Sim, Id),
    pub show: fn(&Sim, &mut Showing),
}

impl Registration {
    pub(crate) fn of<T: System>() -> Self {
        Self {
            type_id: TypeId::of::<T>(),
            new: || Box::new(T::default()),
            steps: T::STEPS,
            name: T::NAME,
            scope: T::SCOPE,
            is_hashed: T::IS_HASHED,
            from_json: |value| Ok(Box::new(serde_json::from_value::<T>(value)?)),
            declare: T::declare,
            prepare: T::prepare,
            enrol: T::enrol,
            rest: T::rest,
            before_write: T::before_write,
            after_rebuild: T::after_rebuild,
            after_edit: T::after_edit,
            after_cells: T::after_cells,
            before_leave: T::before_leave,
            before_new_game: T::before_new_game,
            remember: T::remember,
            recall: T::recall,
            begin_scene: T::begin_scene,
            arrive: T::arrive,
            before_save: T::before_save,
            after_load: T::after_load,
            holds_still: T::holds_still,
            is_helpless: T::is_helpless,
            parameter: T::PARAMETER,
            led_stance: T::led_stance,
            faces_left: T::faces_left,
            facing: T::facing,
            face: T::face,
            steer: T::steer,
            velocity: T::velocity,
            set_velocity: T::set_velocity,
            push: T::push,
            shift: T::shift,
            turn: T::turn,
            after_slide: T::after_slide,
            show: T::show,
        }
    }

    pub(crate) fn fresh_state(&self) -> Box<dyn AnySystem> {
        (self.new)()
    }
}

/// The systems that a game has, in their order.
pub(crate) struct Registry {
    systems: Vec<Registration>,
    /// The index of each.
    types: RandomKeyMap<TypeId, usize>,
    steps: Vec<Step>,
    pub parameters: Vec<Parameter>,
}

impl Registry {
    pub(crate) const EMPTY: Self = Self {
        systems: Vec::new(),
        types: RandomKeyMap::with_hasher(BuildHasherDefault::new()),
        steps: Vec::new(),
        parameters: Vec::new(),
    };

    pub(crate) fn new(systems: Vec<Registration>) -> Self {
        let types = systems.iter().map(|system| system.type_id).zip(0..).collect();
        let mut steps: Vec<Step> = systems.iter().flat_map(|system| system.steps).copied().collect();
        steps.sort_by_key(|(stage, _)| *stage);
        let parameters = systems.iter().filter_map(|system| system.parameter).collect();
        Self {
            systems,
            types,
            steps,
            parameters,
        }
    }

    /// Those of some stages, in their order.
    pub(crate) fn steps(&self, stages: impl std::ops::RangeBounds<Stage>) -> impl Iterator<Item = Step> {
        self.steps
            .iter()
            .copied()
            .filter(move |(stage, _)| stages.contains(stage))
    }
}

/// The state of each system of a game.
#[derive(Clone)]
pub(crate) struct Systems {
    registry: &'static Registry,
    states: Vec<Box<dyn AnySystem>>,
}

impl Systems {
    pub(crate) fn new(registry: &'static Registry) -> Self {
        Self {
            registry,
            states: registry.systems.iter().map(Registration::fresh_state).collect(),
        }
    }

    pub(crate) fn registry(&self) -> &'static Registry {
        self.registry
    }

    /// They borrow nothing, so each can be given the whole game.
    pub(crate) fn registrations(&self) -> std::slice::Iter<'static, Registration> {
        self.registry.systems.iter()
    }

    pub(crate) fn states(&self) -> impl Iterator<Item = (&'static Registration, &dyn AnySystem)> {
        self.registrations().zip(self.states.iter().map(|state| &**state))
    }

    pub(crate) fn states_mut(&mut self) -> impl Iterator<Item = (&'static Registration, &mut Box<dyn AnySystem>)> {
        self.registrations().zip(&mut self.states)
    }

    #[inline]
    fn index<T: System>(&self) -> usize {
        match self.registry.types.get(&TypeId::of::<T>()) {
            Some(index) => *index,
            None => panic!("the system {} is not registered", T::NAME),
        }
    }

    #[inline]
    pub(crate) fn get<T: System>(&self) -> &T {
        let state: &dyn Any = &*self.states[self.index::<T>()];
        state.downcast_ref().expect("it was found by its type")
    }

    #[inline]
    pub(crate) fn get_mut<T: System>(&mut self) -> &mut T {
        let index = self.index::<T>();
        let state: &mut dyn Any = &mut *self.states[index];
        state.downcast_mut().expect("it was found by its type")
    }
}
