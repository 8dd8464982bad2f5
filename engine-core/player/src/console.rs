//! Shows a running game's log: on standard error, or in a browser's console. Players and their tools read it, so a
//! line is the bare message, after "warning: " or "error: " if it is one.

use std::fmt::Write;
use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

/// It leaves out what libraries log.
pub(crate) fn subscriber() -> impl Subscriber + Send + Sync + 'static {
    let backlot_only = Targets::new().with_target("backlot", Level::INFO);
    tracing_subscriber::registry().with(Console).with(backlot_only)
}

struct Console;

impl<S: Subscriber> Layer<S> for Console {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut line = String::from(match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        });
        event.record(&mut |field: &Field, value: &dyn std::fmt::Debug| {
            _ = match field.name() {
                "message" => write!(line, "{value:?}"),
                name => write!(line, " {name}={value:?}"),
            };
        });
        show(&line);
    }
}

#[cfg(not(target_family = "wasm"))]
fn show(line: &str) {
    use std::io::Write;
    // A reader that has gone is no reason to end the game.
    _ = writeln!(std::io::stderr(), "{line}");
}

#[cfg(target_family = "wasm")]
fn show(line: &str) {
    web_sys::console::log_1(&line.into());
}
