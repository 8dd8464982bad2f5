//! Sends what Backlot's own crates log to stderr, in the form of the command line's warnings.

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::util::SubscriberInitExt;

/// Such as "warning: the preferences were not saved".
struct Plain;

impl<S, N> FormatEvent<S, N> for Plain
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> std::fmt::Result {
        let is_error = *event.metadata().level() == Level::ERROR;
        write!(writer, "{}: ", if is_error { "error" } else { "warning" })?;
        context.format_fields(writer.by_ref(), event)?;
        writeln!(writer)
    }
}

pub fn install() {
    // The libraries' warnings are for programmers, and would bury a command's own.
    let ours = Targets::new().with_target("backlot", Level::WARN);
    let to_stderr = tracing_subscriber::fmt::layer()
        .event_format(Plain)
        .with_writer(std::io::stderr);
    // This fails only if the program has a subscriber already, which then stays.
    tracing_subscriber::registry()
        .with(to_stderr)
        .with(ours)
        .try_init()
        .ok();
}
