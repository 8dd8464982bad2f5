//! Calls a script's functions: for the game, for a script that imports it, and for one that calls its entity.

use super::compiling::{Compiled, with_compiler};
use super::dialect::{CALL_MODULE, THEIRS};
use super::error::RhaiResult;
use super::host::with_host;
use super::memory::Scripts;
use super::sources::Source;
use super::values::EntityRef;
use crate::session::players::owner;
use backlot_document::{AssetKind, Id};
use rhai::{
    AST, Caches, Dynamic, Engine, EvalAltResult, EvalContext, FnAccess, FnPtr, GlobalRuntimeState, ImmutableString,
    Position, Scope,
};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

/// Rhai counts so many levels for a call from outside, before the function has begun.
pub(super) const ENTRY_LEVELS: usize = 2;
/// What Rhai begins the name of a closure with.
const CLOSURE: &str = "anon$";

/// A script's functions, with the constants that they see.
pub(super) struct Functions {
    library: Rc<rhai::Module>,
    constants: Rc<RefCell<BTreeMap<ImmutableString, Dynamic>>>,
    /// Those that others may call, each with its number of parameters.
    public: BTreeSet<(String, usize)>,
    /// For the calls to come. What Rhai has looked up for one script does not hold for another.
    idle: RefCell<Vec<(Caches, Scope<'static>)>>,
}

thread_local! {
    /// The scripts that have run for the present event. A closure is in the one that made it, wherever it is called.
    static ENTERED: RefCell<Vec<Rc<Functions>>> = const { RefCell::new(Vec::new()) };
}

impl Functions {
    pub(super) fn new(ast: &AST, constants: &BTreeMap<String, Dynamic>) -> Self {
        let public = ast
            .iter_functions()
            .filter(|function| function.access == FnAccess::Public);
        let constants = constants.iter().map(|(name, value)| (name.into(), value.clone()));
        Self {
            library: ast.shared_lib().clone(),
            constants: Rc::new(RefCell::new(constants.collect())),
            public: public
                .map(|function| (function.name.into(), function.params.len()))
                .collect(),
            idle: RefCell::default(),
        }
    }

    pub(super) fn public(&self) -> &BTreeSet<(String, usize)> {
        &self.public
    }

    pub(super) fn define(&self, name: &str, value: Dynamic) {
        self.constants.borrow_mut().insert(name.into(), value);
    }

    pub(super) fn constant(&self, name: &str) -> Option<Dynamic> {
        self.constants.borrow().get(name).cloned()
    }

    fn offers(&self, name: &str, arguments: usize) -> bool {
        self.public.contains(&(name.into(), arguments))
    }

    pub(super) fn note_entry(self: &Rc<Self>) {
        ENTERED.with_borrow_mut(|entered| {
            entered.retain(|known| !Rc::ptr_eq(known, self));
            entered.push(self.clone());
        });
    }

    /// For the game. The first argument is `this`.
    pub(super) fn call(
        self: &Rc<Self>,
        engine: &Engine,
        name: &str,
        arguments: &mut [&mut Dynamic],
    ) -> RhaiResult<Dynamic> {
        ENTERED.with_borrow_mut(Vec::clear);
        let outcome = self.run(engine, &mut engine.new_global_runtime_state(), name, arguments, true);
        outcome.or_else(|error| match *error {
            EvalAltResult::Exit(value, _) => Ok(value),
            _ => Err(error),
        })
    }

    /// For another script, whose operations and depth it adds to.
    fn call_for(
        self: &Rc<Self>,
        caller: &mut EvalContext,
        name: &str,
        arguments: &mut [&mut Dynamic],
        has_this: bool,
    ) -> RhaiResult<Dynamic> {
        at_its_level(caller, |caller| {
            self.run(
                caller.engine(),
                caller.global_runtime_state_mut(),
                name,
                arguments,
                has_this,
            )
        })
    }

    fn run(
        self: &Rc<Self>,
        engine: &Engine,
        state: &mut GlobalRuntimeState,
        name: &str,
        arguments: &mut [&mut Dynamic],
        has_this: bool,
    ) -> RhaiResult<Dynamic> {
        self.note_entry();
        let libraries = std::mem::take(&mut state.lib);
        state.lib.push(self.library.clone());
        let constants = state.constants.replace(self.constants.clone());
        let idle = self.idle.borrow_mut().pop();
        let (mut caches, mut scope) = idle.unwrap_or_else(|| (Caches::new(), Scope::new()));
        let outcome = EvalContext::new(engine, state, &mut caches, &mut scope, None)
            .call_fn_raw(name, has_this, has_this, arguments);
        scope.clear();
        self.idle.borrow_mut().push((caches, scope));
        state.lib = libraries;
        state.constants = constants;
        outcome
    }
}

/// Makes a call that is passed on count as one.
fn at_its_level<T>(caller: &mut EvalContext, call: impl FnOnce(&mut EvalContext) -> T) -> T {
    let level = caller.call_level();
    caller.global_runtime_state_mut().level = level.saturating_sub(ENTRY_LEVELS);
    let outcome = call(caller);
    caller.global_runtime_state_mut().level = level;
    outcome
}

/// Takes a call for which Rhai has found no function. `None` leaves it an error.
pub(super) fn pass_on(
    name: &str,
    arguments: &mut [&mut Dynamic],
    is_method: bool,
    mut caller: EvalContext,
) -> RhaiResult<Option<Dynamic>> {
    if name == CALL_MODULE
        && let [module, function, arguments @ ..] = arguments
        && let Some(module) = module.take().try_cast::<Rc<Functions>>()
    {
        let function = function.to_string();
        return module.call_for(&mut caller, &function, arguments, false).map(Some);
    }
    if name.starts_with(CLOSURE) {
        let count = arguments.len().saturating_sub(is_method.into());
        let maker = ENTERED.with_borrow(|entered| entered.iter().rfind(|known| known.offers(name, count)).cloned());
        return maker
            .map(|maker| maker.call_for(&mut caller, name, arguments, is_method))
            .transpose();
    }
    if !is_method {
        return Ok(None);
    }
    let Some(receiver) = arguments.first() else {
        return Ok(None);
    };
    let entity = receiver.read_lock::<EntityRef>().map(|entity| entity.0);
    let own_name = name.strip_prefix(THEIRS);
    if let Some(id) = entity
        && let Some(value) = call_entity(&mut caller, id, own_name.unwrap_or(name), arguments)?
    {
        return Ok(Some(value));
    }
    own_name.map(|name| call_own(&mut caller, name, arguments)).transpose()
}

/// What Rhai does by itself for a method that the script has: a function in a map comes first.
fn call_own(caller: &mut EvalContext, name: &str, arguments: &mut [&mut Dynamic]) -> RhaiResult<Dynamic> {
    let map = arguments[0].as_map_ref().ok();
    let member = map.and_then(|map| map.get(name)?.clone().try_cast::<FnPtr>());
    let mut captured = member.as_ref().map_or(Vec::new(), |member| member.curry().to_vec());
    let mut arguments: Vec<&mut Dynamic> = arguments.iter_mut().map(|argument| &mut **argument).collect();
    arguments.splice(1..1, captured.iter_mut());
    let name = member.as_ref().map_or(name, FnPtr::fn_name);
    at_its_level(caller, |caller| caller.call_fn_raw(name, true, true, &mut arguments))
}

/// The scripts of an entity. One that was spawned or given a script in this step is not in the index yet.
fn scripts_on(id: Id) -> Vec<(Arc<Source>, Compiled)> {
    let sources: Vec<Arc<Source>> = with_host(|host| {
        let world = &host.sim.world;
        let index = host.sim.get::<Scripts>().index();
        let components = world.scene().get(id).into_iter().flat_map(|entity| entity.components());
        let source_of = |path| match index.scripts.iter().find(|script| script.source.path == path) {
            Some(script) => Some(script.source.clone()),
            None => Some(Source::new(world.assets(), &path, world.assets().blob(&path)?)),
        };
        components
            .filter_map(|component| component.code(AssetKind::Script))
            .filter_map(source_of)
            .collect()
    });
    let compiled = |source: Arc<Source>| {
        let compiled = with_compiler(|compiler| compiler.compile(&source));
        (source, compiled)
    };
    sources.into_iter().map(compiled).collect()
}

/// Calls the first of an entity's scripts that has the function.
fn call_entity(
    caller: &mut EvalContext,
    id: Id,
    name: &str,
    arguments: &mut [&mut Dynamic],
) -> RhaiResult<Option<Dynamic>> {
    let scripts = scripts_on(id);
    let programs = || {
        scripts
            .iter()
            .filter_map(|(_, compiled)| compiled.as_ref().as_ref().ok())
    };
    let Some(program) = programs().find(|program| program.functions.offers(name, arguments.len() - 1)) else {
        // The function may be in one that does not compile.
        for (source, compiled) in &scripts {
            if let Err(fault) = &**compiled
                && source.text.text().contains(&format!("fn {name}"))
            {
                let line = u16::try_from(fault.line.unwrap_or(1)).unwrap_or(u16::MAX);
                let inner = EvalAltResult::ErrorRuntime(fault.cause.as_str().into(), Position::new(line, 0));
                let file = source.path.to_string();
                return Err(EvalAltResult::ErrorInFunctionCall(name.into(), file, inner.into(), Position::NONE).into());
            }
        }
        return Ok(None);
    };
    let of_caller = with_host(|host| {
        if host.sim.get::<Scripts>().index().scripts_of(id).len() != scripts.len() {
            let first_values = programs().map(|program| program.first_values.clone());
            host.newcomers.insert(id, first_values.collect());
        }
        let owner = std::mem::replace(&mut host.owner, owner(&host.sim, id));
        (owner, host.sim.pending.this.replace(id))
    });
    let outcome = program.functions.call_for(caller, name, arguments, true);
    with_host(|host| (host.owner, host.sim.pending.this) = of_caller);
    outcome.map(Some)
}
