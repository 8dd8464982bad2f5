//! Scripts, in Rhai. All that one remembers is in the game, so a snapshot holds it; the engine and the compiled scripts are
//! only caches.

mod api;
mod maths;
mod values;

pub use api::{ScriptEntry, script_reference};

use super::deeds::Pending;
use super::rules::Event;
use super::{Game, Note};
use crate::turn::Inputs;
use crate::{Variable, World};
use backlot_document::components::Trigger;
use backlot_document::{AssetKind, AssetPath, Blob, Document, Entity, Field, Id, Scene};
use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Scope};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;
use values::Thing;

/// The function that a script has for an event, what that is given, and when it is called. `None` is each tick.
const HANDLERS: [(Option<Trigger>, &str, &str, &str); 20] = [
    (
        Some(Trigger::Start),
        "on_start",
        "",
        "The scene has begun, or the entity was spawned",
    ),
    (None, "on_tick", "seconds", "Each step, unless the world stands still"),
    (
        Some(Trigger::Timer),
        "on_timer",
        "name",
        "The time given to `after` has passed",
    ),
    (
        Some(Trigger::Pressed),
        "on_pressed",
        "action",
        "An input action went down",
    ),
    (
        Some(Trigger::Released),
        "on_released",
        "action",
        "An input action went up",
    ),
    (
        Some(Trigger::Touched),
        "on_touched",
        "other",
        "Something began to touch it, or anything under it",
    ),
    (Some(Trigger::Untouched), "on_untouched", "other", "That touch ended"),
    (Some(Trigger::Shot), "on_shot", "other", "Fire or a projectile hit it"),
    (
        Some(Trigger::Clicked),
        "on_clicked",
        "",
        "It was clicked, or its button was pressed",
    ),
    (Some(Trigger::Hurt), "on_hurt", "other", "It lost Health"),
    (Some(Trigger::Died), "on_died", "", "It has no Health left"),
    (
        Some(Trigger::CameraChanged),
        "on_camera_changed",
        "camera",
        "The game looks through another camera",
    ),
    (
        Some(Trigger::ClipEvent),
        "on_clip_event",
        "name",
        "Its clip passed an event key",
    ),
    (
        Some(Trigger::ClipEnded),
        "on_clip_ended",
        "",
        "Its clip came to its end",
    ),
    (
        Some(Trigger::VariableChanged),
        "on_variable_changed",
        "name",
        "A variable has another value",
    ),
    (
        Some(Trigger::Message),
        "on_message",
        "name",
        "A rule or a script sent a message",
    ),
    (
        Some(Trigger::StateEntered),
        "on_state_entered",
        "name",
        "Its Mind went into a state",
    ),
    (Some(Trigger::Blocked), "on_blocked", "", "Its Agent cannot get on"),
    (
        Some(Trigger::PlayerJoined),
        "on_player_joined",
        "number",
        "A player has come into the game",
    ),
    (
        Some(Trigger::PlayerLeft),
        "on_player_left",
        "number",
        "A player has gone",
    ),
];

/// A script as the game runs it.
struct Script {
    path: AssetPath,
    source: Blob,
    fields: Vec<Field>,
}

/// The scripts of a scene's entities.
#[derive(Default)]
pub(super) struct Scripted {
    scripts: Vec<Script>,
    /// In the Outliner's order, and by entity.
    all: Vec<(Id, usize)>,
    of: BTreeMap<Id, Vec<usize>>,
}

impl Scripted {
    pub(super) fn enrol(&mut self, entity: &Entity, assets: &Document) {
        for path in entity
            .components()
            .iter()
            .filter_map(|component| component.code(AssetKind::Script))
        {
            let Some(source) = assets.blob(&path) else { continue };
            let index = self
                .scripts
                .iter()
                .position(|script| script.path == path)
                .unwrap_or_else(|| {
                    self.scripts.push(Script {
                        path,
                        source: source.clone(),
                        fields: source.fields(),
                    });
                    self.scripts.len() - 1
                });
            self.all.push((entity.id, index));
            self.of.entry(entity.id).or_default().push(index);
        }
    }

    pub(super) fn any(&self) -> bool {
        !self.all.is_empty()
    }

    fn any_mentions(&self, words: &str) -> bool {
        self.scripts.iter().any(|script| script.source.text().contains(words))
    }

    pub(super) fn has(&self, id: Id) -> bool {
        self.of.contains_key(&id)
    }
}

/// What scripts remember besides the fields that the Inspector shows.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    values: BTreeMap<Id, Arc<BTreeMap<String, Variable>>>,
    /// Each with the scene's age at which it is due.
    timers: Vec<(u64, Id, String)>,
    #[serde(skip)]
    pub stopped: Stopped,
}

/// The texts of the scripts that have failed, each on one entity or on all.
pub(super) type Stopped = BTreeSet<(u64, Option<Id>)>;

impl Memory {
    pub(super) fn forget(&mut self, id: Id) {
        self.values.remove(&id);
    }

    pub(super) fn bytes(&self) -> usize {
        self.timers.len() * 80
            + self
                .values
                .values()
                .flat_map(|fields| fields.values())
                .map(Variable::bytes)
                .sum::<usize>()
    }
}

struct Compiled {
    ast: AST,
    /// For each of the handlers that it has, whether that takes an argument.
    handlers: [Option<bool>; HANDLERS.len()],
    /// What its top level leaves in its variables and constants.
    first_values: BTreeMap<String, Variable>,
}

/// A line and a cause.
type Fault = (usize, String);

/// What the functions that scripts call act on. A game is swapped in while its scripts run.
struct Host {
    game: Game,
    pending: Pending,
    input: Inputs,
    /// The player that the running script's entity belongs to.
    owner: Option<u8>,
    /// Without one, it is a script's top level that runs.
    has_game: bool,
}

struct Tools {
    engine: Engine,
    compiled: HashMap<u64, Rc<Result<Compiled, Fault>>>,
}

thread_local! {
    static HOST: RefCell<Host> = RefCell::new(Host::idle());
    static TOOLS: RefCell<Tools> = RefCell::new(Tools { engine: api::engine(), compiled: HashMap::new() });
    /// The first values of the scripts that are running, which the engine must reach while it is in use.
    static RUNNING: RefCell<Vec<Rc<Result<Compiled, Fault>>>> = RefCell::default();
}

impl Host {
    fn idle() -> Self {
        let world = World::of(
            &Document::new(""),
            &AssetPath::for_name("", "idle", ""),
            &Scene::default(),
        );
        Self {
            game: Game::new(world),
            pending: Pending::default(),
            input: Inputs::default(),
            owner: None,
            has_game: false,
        }
    }
}

fn line_of(source: &Blob, words: &str) -> usize {
    source
        .text()
        .lines()
        .position(|line| line.contains(words))
        .map_or(1, |at| at + 1)
}

fn fault(mut error: EvalAltResult) -> Fault {
    let outer = error.take_position();
    let mut error = match error {
        EvalAltResult::ErrorInFunctionCall(.., inner, _) => {
            let (line, cause) = fault(*inner);
            return (Some(line).filter(|line| *line > 0).or(outer.line()).unwrap_or(0), cause);
        }
        error => error,
    };
    let cause = match &mut error {
        EvalAltResult::ErrorTooManyOperations(_) => api::ENDLESS.into(),
        EvalAltResult::ErrorVariableNotFound(name, _) => {
            format!("there is no {name} here; a field is this.{name}, and a game's variable get(\"{name}\")")
        }
        EvalAltResult::ErrorIndexingType(cause, _) if cause.ends_with(api::READ_ONLY) => cause.clone(),
        EvalAltResult::ErrorRuntime(value, _) => value.to_string(),
        EvalAltResult::ErrorParsing(cause, _) => cause.to_string(),
        error => error.to_string(),
    };
    (outer.line().unwrap_or(0), cause)
}

impl Tools {
    fn compile(&mut self, source: &Blob) -> Rc<Result<Compiled, Fault>> {
        if let Some(known) = self.compiled.get(&source.key()) {
            return known.clone();
        }
        // While a script is edited, each key that is typed makes a new text to compile.
        if self.compiled.len() > 4096 {
            self.compiled.clear();
        }
        let made = Rc::new(self.make(source));
        self.compiled.insert(source.key(), made.clone());
        made
    }

    /// The top level runs once, and with no game to act on.
    fn make(&mut self, source: &Blob) -> Result<Compiled, Fault> {
        let (ast, mut scope) = (
            self.engine
                .compile(source.text())
                .map_err(|error| fault(error.into()))?,
            Scope::new(),
        );
        let ran = self.engine.run_ast_with_scope(&mut scope, &ast);
        HOST.set(Host::idle());
        ran.map_err(|error| fault(*error))?;

        let mut handlers = [None; HANDLERS.len()];
        for function in ast.iter_functions().filter(|function| function.name.starts_with("on_")) {
            let fail = |cause: String| (line_of(source, &format!("fn {}", function.name)), cause);
            let known = HANDLERS.iter().position(|(_, name, ..)| *name == function.name);
            let at = known.ok_or_else(|| {
                fail(format!(
                    "there is no event {}; there are {}",
                    function.name,
                    HANDLERS.map(|(_, name, ..)| name).join(", ")
                ))
            })?;
            if function.params.len() > usize::from(!HANDLERS[at].2.is_empty()) {
                return Err(fail(format!("it is written {}({})", function.name, HANDLERS[at].2)));
            }
            handlers[at] = Some(!function.params.is_empty());
        }
        let mut first_values = BTreeMap::new();
        for (name, _, value) in scope.iter() {
            let fail = |cause| (line_of(source, &format!(" {name} ")), cause);
            first_values.insert(name.to_owned(), values::kept(value).map_err(fail)?);
            api::know_field(&mut self.engine, name).map_err(fail)?;
        }
        Ok(Compiled {
            ast,
            handlers,
            first_values,
        })
    }
}

/// The line and the cause of the first fault that shows without running the game.
pub fn check_script(source: &Blob) -> Option<(usize, String)> {
    TOOLS
        .with_borrow_mut(|tools| tools.compile(source))
        .as_ref()
        .as_ref()
        .err()
        .map(|(line, cause)| ((*line).max(1), cause.clone()))
}

impl Game {
    /// Makes events of what rules ask for themselves.
    pub(super) fn poll_scripts(&mut self, input: &Inputs) {
        if self.roster.scripted.any() {
            for player in self.players().iter().map(Some) {
                let [input, last] = [input, &self.last_input].map(|inputs| inputs.of(player));
                for (trigger, now, then) in [(Trigger::Pressed, input, last), (Trigger::Released, last, input)] {
                    let changed = now.held().filter(|action| !then.holds(action));
                    self.logic
                        .waiting
                        .extend(changed.map(|action| Event::new(trigger, None, action).of(player)));
                }
            }
            let due = self.memory.timers.extract_if(.., |(age, ..)| *age <= self.logic.age);
            self.logic
                .waiting
                .extend(due.map(|(_, id, name)| Event::new(Trigger::Timer, Some(id), &name)));
        }
    }

    /// Lends the game to the engine.
    fn hosting(
        &mut self,
        input: &Inputs,
        pending: &mut Pending,
        work: impl FnOnce(&Engine, &[Rc<Result<Compiled, Fault>>]),
    ) {
        let compiled = TOOLS.with_borrow_mut(|tools| {
            Vec::from_iter(
                self.roster
                    .scripted
                    .scripts
                    .iter()
                    .map(|script| tools.compile(&script.source)),
            )
        });
        let mut swap = || {
            HOST.with_borrow_mut(|host| {
                std::mem::swap(&mut host.game, self);
                std::mem::swap(&mut host.pending, pending);
                (host.input, host.owner) = (input.clone(), None);
                host.has_game = !host.has_game;
            })
        };
        RUNNING.set(compiled.clone());
        swap();
        TOOLS.with_borrow(|tools| work(&tools.engine, &compiled));
        swap();
    }

    pub(super) fn run_scripts(&mut self, events: &[Event], ticks: bool, input: &Inputs, pending: &mut Pending) {
        let (roster, dt) = (self.roster.clone(), f64::from(self.world.tick()));
        let Scripted { scripts, all, of } = &roster.scripted;
        if all.is_empty() || (events.is_empty() && !ticks) {
            return;
        }
        let given = |event: &Event| match self.other_of(event) {
            _ if matches!(event.trigger, Trigger::PlayerJoined | Trigger::PlayerLeft) => {
                i64::from(event.player.unwrap_or(1)).into()
            }
            Some(other) => Dynamic::from(Thing(other)),
            None if event.name.is_empty() => Dynamic::UNIT,
            None => event.name.as_str().into(),
        };
        let calls = Vec::from_iter(
            events
                .iter()
                // Scripts hear of a variable by its whole name.
                .filter(|event| event.trigger != Trigger::VariableChanged || event.player.is_none())
                .map(|event| (Some(event), given(event)))
                .chain(ticks.then(|| (None, dt.into()))),
        );
        self.hosting(input, pending, |engine, compiled| {
            let mut scope = Scope::new();
            for (event, argument) in calls {
                if event.is_some() && HOST.with_borrow(|host| host.game.is_flooded()) {
                    continue;
                }
                let (trigger, to) = (event.map(|event| event.trigger), event.and_then(|event| event.to));
                let Some(handler) = HANDLERS.iter().position(|(handled, ..)| *handled == trigger) else {
                    continue;
                };
                let addressed =
                    to.map(|id| Vec::from_iter(of.get(&id).into_iter().flatten().map(|script| (id, *script))));
                for (id, script) in addressed.as_ref().unwrap_or(all).iter().copied() {
                    let (Script { path, source, .. }, compiled) = (&scripts[script], &*compiled[script]);
                    let runs = |host: &mut Host| {
                        host.owner = host.game.owner(id);
                        host.pending.player =
                            event.map_or(host.owner, |event| host.game.concerned(id, event.other, event.player));
                        host.game.world.scene().get(id).is_some()
                            && event.is_none_or(|event| host.game.is_for(id, event))
                            && [None, Some(id)]
                                .iter()
                                .all(|on| !host.game.memory.stopped.contains(&(source.key(), *on)))
                    };
                    let outcome = match compiled {
                        Ok(script) if script.handlers[handler].is_none() => continue,
                        _ if !HOST.with_borrow_mut(runs) => continue,
                        Err(fault) => Err((fault.clone(), None)),
                        Ok(script) => {
                            let (mut this, arguments) = (
                                Dynamic::from(Thing(id)),
                                Vec::from_iter((script.handlers[handler] == Some(true)).then(|| argument.clone())),
                            );
                            let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut this);
                            let called = engine.call_fn_with_options::<Dynamic>(
                                options,
                                &mut scope,
                                &script.ast,
                                HANDLERS[handler].1,
                                arguments,
                            );
                            called
                                .map_err(|error| fault(*error))
                                .map_err(|failure| (failure.clone(), Some(id).filter(|_| failure.1 != api::ENDLESS)))
                        }
                    };
                    if let Err(((line, cause), on)) = outcome {
                        HOST.with_borrow_mut(|Host { game, .. }| {
                            game.memory.stopped.insert((source.key(), on));
                            let text = format!("{cause}. The script is stopped until it is changed");
                            // Rhai gives no line for a limit that was passed.
                            let line = if line > 0 {
                                line
                            } else {
                                line_of(source, &format!("fn {}", HANDLERS[handler].1))
                            };
                            game.note(Note {
                                place: Some((path.clone(), line)),
                                ..Note::error(text)
                            });
                        });
                    }
                }
            }
        });
    }

    /// A line from the Console. Its value, or its fault, is among the notes after it.
    pub(super) fn run_line(&mut self, code: &str, this: Option<Id>) {
        let (input, mut pending, mut outcome) = (self.last_input.clone(), Pending::default(), Ok(Dynamic::UNIT));
        self.carried.notes.clear();
        self.hosting(&input, &mut pending, |engine, _| {
            let mut this = this.map_or(Dynamic::UNIT, |id| Dynamic::from(Thing(id)));
            outcome = engine
                .compile(format!("fn line() {{ {code}\n}}"))
                .map_err(Box::<EvalAltResult>::from)
                .and_then(|ast| {
                    let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut this);
                    let value: Dynamic = engine.call_fn_with_options(options, &mut Scope::new(), &ast, "line", ())?;
                    Ok(if value.is_unit() {
                        value
                    } else {
                        values::shown(&value).into()
                    })
                });
        });
        match outcome {
            Ok(value) if value.is_unit() => {}
            Ok(value) => self.note(Note::printed(value.to_string())),
            Err(error) => self.complain(fault(*error).1),
        }
        self.finish(pending);
    }
}
