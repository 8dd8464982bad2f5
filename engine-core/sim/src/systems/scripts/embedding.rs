//! Runs a piece of Rhai that is no script, such as an expression, with all the functions that scripts have.

use super::api;
use super::error::{Fault, RhaiResult, ScriptError};
use super::host::{asset_named, with_host};
use super::running::with_engine;
use super::values::{self, entity_or_unit, from_variable, to_variable};
use crate::session::players::owner;
use crate::state::Sim;
use crate::variable::Variable;
use backlot_document::{AssetKind, FieldKind, Id};
use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Scope};
use serde_json::Value;

/// Why a piece of Rhai has no value.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Failure {
    #[error("there is no variable {0}; declare it in the Variables panel")]
    UnknownName(String),
    #[error("{0}")]
    Other(String),
}

impl From<ScriptError> for Failure {
    fn from(error: ScriptError) -> Self {
        Self::Other(error.to_string())
    }
}

/// One more engine of the kind that runs scripts.
pub(crate) fn new_engine() -> Engine {
    api::engine()
}

/// Calls a function without arguments, which sees some named values. Without a game, the functions that need one fail.
pub(crate) fn call_function(
    sim: Option<&mut Sim>,
    engine: &Engine,
    ast: &AST,
    name: &str,
    this: Option<Id>,
    names: &[(&str, Variable)],
) -> Result<Variable, Failure> {
    let mut scope = Scope::new();
    for (name, value) in names {
        scope.push_dynamic(*name, from_variable(value));
    }
    let mut this_value = entity_or_unit(this);
    let mut call = || -> RhaiResult<Dynamic> {
        let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut this_value);
        engine.call_fn_with_options(options, &mut scope, ast, name, ())
    };
    let outcome = match sim {
        Some(sim) => with_engine(sim, |_, _| {
            with_host(|host| host.owner = this.and_then(|this| owner(&host.sim, this)));
            call()
        }),
        None => call(),
    };
    match outcome.map_err(|error| *error) {
        Ok(value) => Ok(to_variable(value)?),
        Err(EvalAltResult::ErrorVariableNotFound(name, _)) => Err(Failure::UnknownName(name)),
        Err(error) => Err(Failure::Other(Fault::from(error).cause)),
    }
}

/// A value as a field of a kind holds it. A text names an asset as it does in a script.
pub(crate) fn field_value(sim: &Sim, kind: &FieldKind, value: Variable) -> Result<Value, Failure> {
    let find_asset = |kind: AssetKind, name: &str| asset_named(sim, kind, name);
    Ok(values::to_field(kind, value, &find_asset)?)
}
