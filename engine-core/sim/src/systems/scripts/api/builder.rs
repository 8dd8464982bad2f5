//! Registers a function for scripts together with its entry in their reference.

use crate::systems::actions::perform;
use crate::systems::scripts::error::{Result, RhaiResult, ScriptError};
use crate::systems::scripts::host::in_game;
use crate::systems::scripts::values::EntityRef;
use backlot_document::components::Action;
use rhai::{Engine, RhaiNativeFunc};
use serde::de::DeserializeOwned;
use std::any::TypeId;

/// How the names of the functions begin that give a value, and change the game too.
const ACTING: [&str; 3] = ["spawn", "call", "step"];

/// A line of the scripts' reference.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScriptEntry {
    pub section: &'static str,
    pub usage: String,
    pub doc: &'static str,
    /// Whether it is a function that changes the game, which an expression may not call.
    pub acts: bool,
}

impl ScriptEntry {
    /// The name of what it tells of.
    pub fn name(&self) -> &str {
        name_in(&self.usage)
    }

    /// Whether it is read without brackets, as `entity.position` is.
    pub fn is_a_property(&self) -> bool {
        !self.usage.contains('(')
    }
}

/// The last word before any bracket.
fn name_in(usage: &str) -> &str {
    let head = usage.split('(').next().unwrap_or_default();
    head.rsplit('.').next().unwrap_or_default()
}

pub(super) struct Builder {
    pub engine: Engine,
    pub entries: Vec<ScriptEntry>,
}

impl Builder {
    /// Returns the name of what it tells of.
    pub(super) fn document(&mut self, section: &'static str, usage: &'static str, doc: &'static str) -> &'static str {
        self.entries.push(ScriptEntry {
            section,
            usage: usage.into(),
            doc,
            acts: false,
        });
        name_in(usage)
    }

    /// Registers one way of calling the function that was last documented. One that gives nothing is called for what it does.
    pub(super) fn function<A: 'static, const N: usize, const X: bool, R: Clone + 'static, const F: bool>(
        &mut self,
        name: &'static str,
        function: impl RhaiNativeFunc<A, N, X, R, F> + 'static,
    ) {
        if let Some(entry) = self.entries.last_mut() {
            entry.acts |= TypeId::of::<R>() == TypeId::of::<()>() || ACTING.iter().any(|word| name.starts_with(word));
        }
        self.engine.register_fn(name, function);
    }
}

/// Each line is a usage, what it does, and a function for each way of calling it.
macro_rules! functions {
    ($api:ident, $section:literal: $($usage:literal $doc:literal => $($function:expr),+;)*) => {$(
        let name = $api.document($section, $usage, $doc);
        $($api.function(name, $function);)+
    )*};
}

/// The same with a getter, and perhaps a setter.
macro_rules! properties {
    ($api:ident, $section:literal: $($usage:literal $doc:literal => $get:expr $(, $set:expr)?;)*) => {$(
        let name = $api.document($section, $usage, $doc);
        $api.engine.register_get(name, $get);
        $($api.engine.register_set(name, $set);)?
    )*};
}

pub(super) use {functions, properties};

/// Does what a rule's action does.
pub(super) fn act(action: &Action) -> RhaiResult<()> {
    in_game(|host| Ok(perform(&mut host.sim, action, None)?))
}

pub(super) fn act_on(entity: EntityRef, action: &Action) -> RhaiResult<()> {
    in_game(|host| {
        let id = host.id(entity)?;
        Ok(perform(&mut host.sim, action, Some(id))?)
    })
}

/// One of an enum's variants, by its name in files.
pub(super) fn choice<T: DeserializeOwned>(noun: &'static str, name: &str, choices: &'static str) -> Result<T> {
    serde_json::from_value(name.into()).map_err(|_| ScriptError::NoChoice {
        noun,
        name: name.into(),
        choices,
    })
}
