//! What the translated text of a script relies on.

use super::builder::Builder;
use crate::systems::scripts::calling;
use crate::systems::scripts::dialect::HOLDER;
use crate::systems::scripts::error::{RhaiResult, ScriptError};
use crate::systems::scripts::host::describe;
use crate::systems::scripts::values::{ComponentRef, EntityRef};
use rhai::Dynamic;

pub(super) fn register(api: &mut Builder) {
    api.engine.register_fn("!", is_off).register_fn(HOLDER, holder);
    // Rhai's own would read files.
    api.engine
        .set_module_resolver(rhai::module_resolvers::DummyModuleResolver::new());
    #[allow(deprecated, reason = "Rhai marks what it may still change")]
    api.engine.on_missing_function(calling::pass_on);
}

/// As a rule's condition sees a variable.
fn is_off(value: Dynamic) -> bool {
    value.is_unit()
        || value.as_bool() == Ok(false)
        || value.as_int() == Ok(0)
        || value.as_float() == Ok(0.0)
        || value.as_immutable_string_ref().is_ok_and(|text| text.is_empty())
        || value.as_array_ref().is_ok_and(|items| items.is_empty())
}

/// Any other value that a function gives is a copy, and setting a part of that would do nothing.
fn holder(value: Dynamic) -> RhaiResult<Dynamic> {
    if value.is::<EntityRef>() || value.is::<ComponentRef>() {
        Ok(value)
    } else if value.is_unit() {
        Err(ScriptError::SetOnNothing.into())
    } else {
        Err(ScriptError::SetOnCopy(describe(&value).chars().take(60).collect()).into())
    }
}
