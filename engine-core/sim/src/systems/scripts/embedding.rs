//! Runs a piece of Rhai that is no script, such as an expression, with all the functions that scripts have.

use super::api;
use super::error::{Fault, RhaiResult, ScriptError};
use super::host::{asset_named, in_game, with_host};
use super::running::with_engine;
use super::values::{self, EntityRef, entity_or_unit, from_variable, to_variable};
use crate::session::players::{owner, variable_or_players};
use crate::state::Sim;
use crate::variable::Variable;
use backlot_document::{AssetKind, FieldKind, Id};
use rhai::{
    AST, Caches, Dynamic, Engine, EvalAltResult, EvalContext, ImmutableString, Module, NativeCallContext, Scope,
};
use serde_json::Value;
use std::cell::RefCell;
use std::rc::Rc;

/// Why a piece of Rhai has no value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Failure {
    #[error("there is no variable {0}; declare it in the Variables panel")]
    UnknownName(String),
    #[error("it comes to no number, as a division by zero does")]
    NoNumber,
    #[error("it reads a part of nothing; there may be no other, or no entity of that name")]
    OfNothing,
    #[error("{0}")]
    Other(String),
}

impl From<ScriptError> for Failure {
    fn from(error: ScriptError) -> Self {
        Self::Other(error.to_string())
    }
}

/// One more engine of the kind that runs scripts. Its `get` finds the variables of `this` too, as a bare name does.
pub(crate) fn new_engine() -> Engine {
    let mut engine = api::engine();
    engine.register_fn("get", |call: NativeCallContext, name: ImmutableString| {
        let this = call.tag().and_then(|tag| tag.clone().try_cast::<EntityRef>());
        in_game(|host| {
            let value = variable_or_players(&host.sim, this.map(|this| this.0), &name);
            Ok(from_variable(&value.unwrap_or(Variable::Count(0))))
        })
    });
    engine
}

/// Code as Rhai is to read it.
pub(crate) fn for_rhai(code: &str) -> String {
    super::dialect::translate_conditions(code)
}

/// A function without arguments.
pub(crate) struct Function {
    name: &'static str,
    library: Rc<Module>,
    /// What Rhai has looked up in earlier calls, which would otherwise take half of each.
    caches: RefCell<Caches>,
}

impl Function {
    pub(crate) fn new(ast: &AST, name: &'static str) -> Self {
        Self {
            name,
            library: ast.shared_lib().clone(),
            caches: RefCell::new(Caches::new()),
        }
    }
}

/// The function sees some named values. Without a game, the functions that need one fail.
pub(crate) fn call_function(
    sim: Option<&mut Sim>,
    engine: &Engine,
    function: &Function,
    this: Option<Id>,
    mut scope: Scope,
) -> Result<Variable, Failure> {
    let mut call = || -> RhaiResult<Dynamic> {
        let mut state = engine.new_global_runtime_state();
        state.tag = entity_or_unit(this);
        state.lib.push(function.library.clone());
        let caches = &mut *function.caches.borrow_mut();
        let mut context = EvalContext::new(engine, &mut state, caches, &mut scope, None);
        context.call_fn_raw(function.name, true, true, &mut [&mut entity_or_unit(this)])
    };
    let outcome = match sim {
        Some(sim) => with_engine(sim, |_, _| {
            with_host(|host| host.owner = this.and_then(|this| owner(&host.sim, this)));
            call()
        }),
        None => call(),
    };
    let outcome = outcome.map_err(|error| match *error {
        EvalAltResult::ErrorInFunctionCall(name, _, inner, _) if name == function.name => *inner,
        other => other,
    });
    match outcome {
        Ok(value) if value.as_float().is_ok_and(|number| !number.is_finite()) => Err(Failure::NoNumber),
        Ok(value) => Ok(to_variable(value)?),
        Err(EvalAltResult::ErrorIndexingType(holder, _)) if holder == "()" => Err(Failure::OfNothing),
        Err(EvalAltResult::ErrorDotExpr(cause, _)) if cause.ends_with("'()'") => Err(Failure::OfNothing),
        Err(EvalAltResult::ErrorVariableNotFound(name, _)) => Err(Failure::UnknownName(name)),
        Err(error) => Err(Failure::Other(Fault::from(error).cause)),
    }
}

/// A value as a field of a kind holds it. A text names an asset as it does in a script.
pub(crate) fn field_value(sim: &Sim, kind: &FieldKind, value: Variable) -> Result<Value, Failure> {
    let find_asset = |kind: AssetKind, name: &str| asset_named(sim, kind, name);
    Ok(values::to_field(kind, value, &find_asset)?)
}
