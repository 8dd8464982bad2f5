//! Scripts, in Rhai. All that one remembers is in the game, so a snapshot holds it. The engine and the compiled scripts are
//! only caches.

mod api;
mod calling;
mod compiling;
mod dialect;
mod embedding;
mod error;
mod handlers;
mod host;
mod memory;
mod running;
mod sources;
#[cfg(feature = "debugger")]
mod tracing;
mod values;

pub use api::{ScriptEntry, script_reference};
pub(crate) use embedding::{Failure, Function, call_function, field_value, for_rhai, new_engine};
pub(crate) use handlers::handles;
pub(crate) use memory::{Scripts, StoppedScripts};
pub use running::check_script;
pub(crate) use running::{poll, run, run_line};
#[cfg(feature = "debugger")]
pub(crate) use tracing::trace;
#[cfg(feature = "debugger")]
pub use tracing::{Breakpoints, CallSite, Inspected, Stop};
pub(crate) use values::from_variable;
