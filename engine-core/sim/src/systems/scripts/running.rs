//! Calls the scripts of a game for its events.

use super::compiling::{Compiled, Program, line_of, with_compiler};
use super::error::{ENDLESS, Fault};
use super::handlers::{HANDLERS, PAUSED_TICK, TICK};
use super::host::{self, with_host};
use super::memory::{Script, Scripts, StoppedScripts};
use super::sources::Source;
use super::values::{EntityRef, entity_or_unit, from_variable};
use crate::session::players::{self, owner};
use crate::state::{Event, Note, Sim, Stage};
use crate::systems::hearing::{concerned_player, is_flooded, is_for, other_of};
use backlot_document::components::Trigger;
use backlot_document::{AssetKind, AssetPath, Blob, Document, Id};
use rhai::{Dynamic, Engine};

/// The line and the cause of the first fault that shows without running the game.
pub fn check_script(project: &Document, path: &AssetPath) -> Option<(usize, String)> {
    let source = Source::new(project, path, project.blob(path)?);
    let compiled = with_compiler(|compiler| compiler.compile(&source));
    let fault = compiled.as_ref().as_ref().err()?;
    Some((fault.line.unwrap_or(1), fault.cause.clone()))
}

/// Makes events of input actions and timers, which rules look at for themselves.
pub(crate) fn poll(sim: &mut Sim) {
    if sim.get::<Scripts>().is_empty() {
        return;
    }
    for player in players::present(sim).iter().map(Some) {
        let now = sim.run.input.of(player);
        let before = sim.last_input.of(player);
        for (trigger, with, without) in [(Trigger::Pressed, now, before), (Trigger::Released, before, now)] {
            let changed = with.held().filter(|action| !without.holds(action));
            sim.state
                .events
                .extend(changed.map(|action| Event::named(trigger, action).of_player(player)));
        }
    }
    let due = sim.systems.get_mut::<Scripts>().take_due_timers(sim.state.age);
    sim.state
        .events
        .extend(due.map(|(id, name)| Event::named(Trigger::Timer, &name).to(id)));
}

/// Lends the game to the engine. The work is given what each script of the index has compiled to.
pub(super) fn with_engine<T>(sim: &mut Sim, work: impl FnOnce(&Engine, &[Compiled]) -> T) -> T {
    with_compiler(|compiler| {
        let scripts = sim.get::<Scripts>().index().scripts.iter();
        let compiled: Vec<Compiled> = scripts.map(|script| compiler.compile(&script.source)).collect();
        let first_values = |compiled: &Compiled| match &**compiled {
            Ok(program) => program.first_values.clone(),
            Err(_) => Default::default(),
        };
        let first_values = compiled.iter().map(first_values).collect();
        host::lend(sim, first_values, || work(&compiler.engine.borrow(), &compiled))
    })
}

/// An event, or with none the tick, for the scripts that have a handler for it.
struct Call<'a> {
    event: Option<&'a Event>,
    /// Its index in [`HANDLERS`].
    handler: usize,
    argument: Dynamic,
}

impl<'a> Call<'a> {
    fn new(sim: &Sim, event: Option<&'a Event>) -> Option<Self> {
        let tick = if sim.is_paused { PAUSED_TICK } else { TICK };
        let handler = HANDLERS.iter().position(|handler| match event {
            Some(event) => handler.trigger == Some(event.trigger),
            None => handler.name == tick,
        })?;
        let argument = match event {
            None => f64::from(sim.world.tick()).into(),
            // Scripts hear of a variable by its whole name.
            Some(Event {
                trigger: Trigger::VariableChanged,
                player: Some(_),
                ..
            }) => return None,
            Some(Event {
                trigger: Trigger::PlayerJoined | Trigger::PlayerLeft,
                player,
                ..
            }) => i64::from(player.unwrap_or(1)).into(),
            Some(event) if event.other.is_none() && !event.name.is_empty() => event.name.as_str().into(),
            Some(event) => entity_or_unit(other_of(sim, event)),
        };
        Some(Self {
            event,
            handler,
            argument,
        })
    }

    /// Tells the host whose script is about to run. Returns whether it is to.
    fn begin(&self, id: Id, script: &Script) -> bool {
        with_host(|host| {
            let sim = &mut host.sim;
            host.owner = owner(sim, id);
            sim.pending.this = Some(id);
            sim.pending.player = self
                .event
                .map_or(host.owner, |event| concerned_player(sim, id, event.other, event.player));
            sim.world.scene().get(id).is_some()
                && self.event.is_none_or(|event| is_for(sim, id, event))
                && !sim.get::<StoppedScripts>().has(script, id)
        })
    }

    fn make(&self, engine: &Engine, program: &Program, id: Id) -> Result<(), Fault> {
        let count = program.handlers[self.handler].unwrap_or(0);
        let mut value = match self.event {
            Some(event) if count > 1 => from_variable(&event.value),
            _ => Dynamic::UNIT,
        };
        let mut all = [
            &mut Dynamic::from(EntityRef(id)),
            &mut self.argument.clone(),
            &mut value,
        ];
        let arguments = all.get_mut(..=count).unwrap_or_default();
        match program.functions.call(engine, HANDLERS[self.handler].name, arguments) {
            Ok(_) => Ok(()),
            Err(error) => Err((*error).into()),
        }
    }

    /// Stops a script on one entity, or with `None` on all.
    fn fail(&self, script: &Script, on: Option<Id>, fault: &Fault) {
        let Source { path, text, .. } = &*script.source;
        let handler = || line_of(text, &format!("fn {}", HANDLERS[self.handler].name));
        let file = fault.file.as_ref().unwrap_or(path);
        let place = Some((file.clone(), fault.line.unwrap_or_else(handler)));
        let text = if file == path {
            format!("{}. The script is stopped until it is changed", fault.cause)
        } else {
            format!(
                "{}. It was called by {path}, which is stopped until a script is changed",
                fault.cause
            )
        };
        with_host(|host| {
            host.sim.get_mut::<StoppedScripts>().stop(script, on);
            host.sim.notes.add(Note {
                place,
                ..Note::error(text)
            });
        });
    }
}

/// Calls the handlers of some events, and then if it `ticks` those of the tick, or of a paused one.
pub(crate) fn run(sim: &mut Sim, events: &[Event], ticks: bool) {
    if sim.get::<Scripts>().is_empty() || (events.is_empty() && !ticks) {
        return;
    }
    let script_index = sim.get::<Scripts>().index().clone();
    let events = events.iter().map(Some).chain(ticks.then_some(None));
    let calls: Vec<Call> = events.filter_map(|event| Call::new(sim, event)).collect();
    with_engine(sim, |engine, compiled| {
        for call in calls {
            if call.event.is_some() && with_host(|host| is_flooded(&host.sim)) {
                continue;
            }
            let is_deaf =
                |index: usize| matches!(&*compiled[index], Ok(program) if program.handlers[call.handler].is_none());
            let hearers: Vec<(Id, usize)> = match call.event.and_then(|event| event.to) {
                Some(id) => script_index.scripts_of(id).iter().map(|index| (id, *index)).collect(),
                None if (0..compiled.len()).all(is_deaf) => continue,
                None => script_index.all().collect(),
            };
            with_host(|host| host.sim.pending.event = call.event.cloned());
            for (id, index) in hearers {
                let script = &script_index.scripts[index];
                if is_deaf(index) || !call.begin(id, script) {
                    continue;
                }
                match &*compiled[index] {
                    Err(fault) => call.fail(script, None, fault),
                    Ok(program) => {
                        if let Err(fault) = call.make(engine, program, id) {
                            call.fail(script, (fault.cause != ENDLESS).then_some(id), &fault);
                        }
                    }
                }
            }
        }
    });
    sim.pending.event = None;
}

/// A line from the Console. Its value, or its fault, is among the notes after it.
pub(crate) fn run_line(sim: &mut Sim, code: &str, this: Option<Id>) {
    sim.notes.clear();
    let text = Blob::new(AssetKind::Script, format!("fn line() {{ {code}\n}}").into_bytes());
    let source = Source::new(sim.world.assets(), &AssetPath::for_name("", "prompt", ""), &text);
    let compiled = with_compiler(|compiler| compiler.compile(&source));
    let outcome = with_engine(sim, |engine, _| -> Result<Option<String>, Fault> {
        let program = compiled.as_ref().as_ref().map_err(Fault::clone)?;
        let value = program.functions.call(engine, "line", &mut [&mut entity_or_unit(this)]);
        let value = value.map_err(|error| *error)?;
        Ok((!value.is_unit()).then(|| host::describe(&value)))
    });
    match outcome {
        Ok(None) => {}
        Ok(Some(text)) => sim.notes.add(Note::printed(text)),
        Err(fault) => sim.notes.complain(fault.cause),
    }
    sim.run_stages(Stage::Settle..=Stage::Settle);
}
