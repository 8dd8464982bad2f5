//! The functions that scripts can call. None reaches a file or a clock, or the network but by a request.

mod agents;
mod builder;
mod drawing;
mod entities;
mod game;
mod language;
mod maths;
mod messages;
mod moves;
mod numbers;
mod players;
mod properties;
mod relations;
mod screen;
mod tables;
mod tiles;

pub use builder::ScriptEntry;
pub(super) use properties::{check_field, know_field};

use super::error::{RhaiResult, ScriptError};
use super::handlers::HANDLERS;
use crate::variable::{MOST_ITEMS, MOST_TEXT};
use builder::Builder;
use rhai::Engine;

const MOST_OPERATIONS: u64 = 500_000;

fn limited_engine() -> Engine {
    let mut engine = Engine::new();
    engine
        .set_max_operations(MOST_OPERATIONS)
        .set_max_call_levels(24 + super::calling::ENTRY_LEVELS)
        .set_max_expr_depths(64, 64)
        .set_max_string_size(MOST_TEXT)
        .set_max_array_size(MOST_ITEMS)
        .set_max_map_size(MOST_ITEMS)
        .disable_symbol("eval");
    // It would hold the whole game up, and no count of operations sees that.
    let refuse = || -> RhaiResult<()> { Err(ScriptError::Waiting.into()) };
    engine
        .register_fn("sleep", move |_: i64| refuse())
        .register_fn("sleep", move |_: f64| refuse());
    engine
}

fn build() -> Builder {
    let events = HANDLERS.iter().map(|handler| ScriptEntry {
        section: "Events",
        usage: format!("fn {}({})", handler.name, handler.parameter),
        doc: handler.doc,
        acts: false,
    });
    let mut api = Builder {
        engine: limited_engine(),
        entries: events.collect(),
    };
    language::register(&mut api);
    properties::register(&mut api);
    entities::register(&mut api);
    relations::register(&mut api);
    moves::register(&mut api);
    agents::register(&mut api);
    tiles::register(&mut api);
    game::register(&mut api);
    tables::register(&mut api);
    game::register_printing(&mut api);
    messages::register(&mut api);
    screen::register(&mut api);
    drawing::register(&mut api);
    players::register(&mut api);
    numbers::register(&mut api);
    maths::register(&mut api);
    api
}

pub(super) fn engine() -> Engine {
    build().engine
}

/// Every event and function, by section.
pub fn script_reference() -> Vec<ScriptEntry> {
    build().entries
}
