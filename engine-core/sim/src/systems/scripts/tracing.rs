//! Records the lines that scripts run from a breakpoint on, each with its variables. Nothing waits: the editor walks through
//! the record afterwards.

use super::api;
use super::compiling::Compiler;
use super::dialect::HIDDEN;
use super::host::{Host, with_host};
use super::memory::Scripts;
use super::values::{ComponentRef, EntityRef};
use backlot_document::components::Variables;
use backlot_document::{AssetPath, Id};
use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::{ASTNode, Dynamic, Engine, EvalContext, Expr, OptimizationLevel, Stmt};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// After a breakpoint, so many lines are recorded.
const LINES_AFTER: usize = 500;
/// In one tick. Past the first of these, only the lines with a breakpoint are.
const MOST_LINES: [usize; 2] = [2000, 3000];
/// Of the items of one list or map, and of all that one variable holds.
const MOST_PARTS: [usize; 2] = [50, 200];
const LONGEST_VALUE: usize = 200;

/// Each script's lines that have one.
pub type Breakpoints = BTreeMap<AssetPath, BTreeSet<usize>>;

/// A line of a script that was about to run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stop {
    /// The innermost comes last, and is at this line.
    pub calls: Vec<CallSite>,
    /// `this`, and then the function's own.
    pub variables: Vec<Inspected>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CallSite {
    pub function: String,
    pub file: AssetPath,
    pub line: usize,
}

/// A value, for people to read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inspected {
    pub name: String,
    pub value: String,
    /// The items of a list or a map, or the variables of an entity.
    pub parts: Vec<Self>,
}

/// A function that is running.
struct Running {
    /// Rhai's depth, which counts its own functions too.
    depth: usize,
    site: CallSite,
    /// For each line that it has come to, the address of the first thing there, and how often Rhai has told of that. Rhai tells
    /// of every part of a line, and of its first again only in a loop.
    beginnings: BTreeMap<usize, (usize, usize)>,
}

#[derive(Default)]
struct Recorder {
    breakpoints: Breakpoints,
    running: Vec<Running>,
    lines_left: usize,
    stops: Vec<Stop>,
}

thread_local! {
    static RECORDER: RefCell<Option<Recorder>> = const { RefCell::new(None) };
    /// Of its own, so that a game without breakpoints pays nothing for them.
    pub(super) static COMPILER: Compiler = Compiler::new(tracing_engine());
}

pub(super) fn is_tracing() -> bool {
    RECORDER.with_borrow(Option::is_some)
}

/// What the scripts do in some work, from each breakpoint to the end of its event.
pub(crate) fn trace(breakpoints: &Breakpoints, work: impl FnOnce()) -> Vec<Stop> {
    RECORDER.set(Some(Recorder {
        breakpoints: breakpoints.clone(),
        ..Recorder::default()
    }));
    work();
    RECORDER.take().map_or(Vec::new(), |recorder| recorder.stops)
}

fn tracing_engine() -> Engine {
    let mut engine = api::engine();
    // The optimiser would leave lines out. Without it, a script takes more operations.
    engine.set_optimization_level(OptimizationLevel::None);
    engine.set_max_operations(2 * engine.max_operations());
    #[allow(deprecated, reason = "Rhai marks what it may still change")]
    engine.register_debugger(
        |_, debugger| debugger,
        |context, event, node, _, _| {
            if matches!(event, DebuggerEvent::Start | DebuggerEvent::Step) && with_host(|host| host.has_game()) {
                RECORDER.with_borrow_mut(|recorder| recorder.as_mut().map(|recorder| recorder.visit(&context, node)));
            }
            Ok(DebuggerCommand::StepInto)
        },
    );
    engine
}

impl Recorder {
    fn visit(&mut self, context: &EvalContext, node: ASTNode) {
        let stack = context.debugger().map_or(&[][..], |debugger| debugger.call_stack());
        let (Some(call), Some(line)) = (stack.last(), node.position().line()) else {
            return;
        };
        // Rhai tells of a function's beginning by an empty statement.
        let is_empty = matches!(node, ASTNode::Stmt(Stmt::Noop(_)));
        let depth = stack.len();
        self.running
            .retain(|running| running.depth < depth || (running.depth == depth && !is_empty));
        if self.running.last().is_none_or(|running| running.depth < depth) {
            let Ok(file) = AssetPath::try_from(context.source().unwrap_or_default().to_owned()) else {
                return;
            };
            if self.running.is_empty() {
                self.lines_left = 0;
            }
            let name = call.fn_name.as_str();
            let function = if name.contains('$') { "a closure" } else { name }.to_owned();
            self.running.push(Running {
                depth,
                site: CallSite { function, file, line },
                beginnings: BTreeMap::new(),
            });
        }
        if self
            .running
            .last_mut()
            .is_some_and(|running| running.begins(line, node))
        {
            self.record(context, line);
        }
    }

    fn record(&mut self, context: &EvalContext, line: usize) {
        let lines = self
            .running
            .last()
            .and_then(|running| self.breakpoints.get(&running.site.file));
        let is_breakpoint = lines.is_some_and(|lines| lines.contains(&line));
        self.lines_left = if is_breakpoint {
            LINES_AFTER
        } else {
            self.lines_left.saturating_sub(1)
        };
        if self.lines_left > 0 && self.stops.len() < MOST_LINES[usize::from(is_breakpoint)] {
            self.stops.push(Stop {
                calls: self.running.iter().map(|running| running.site.clone()).collect(),
                variables: with_host(|host| variables(host, context)),
            });
        }
    }
}

impl Running {
    /// Whether a line begins with this node.
    fn begins(&mut self, line: usize, node: ASTNode) -> bool {
        let address = match node {
            ASTNode::Stmt(statement) => std::ptr::from_ref(statement).addr(),
            ASTNode::Expr(expression) => std::ptr::from_ref(expression).addr(),
            _ => return false,
        };
        self.site.line = line;
        let (first, times) = self.beginnings.entry(line).or_insert((address, 0));
        if *first != address {
            return false;
        }
        *times += 1;
        // Rhai tells of an index twice.
        !matches!(node, ASTNode::Expr(Expr::Index(..))) || *times % 2 == 1
    }
}

fn variables(host: &Host, context: &EvalContext) -> Vec<Inspected> {
    let mut named: Vec<(&str, &Dynamic)> = Vec::new();
    // The newest comes first, and hides any other of its name.
    for (name, _, value) in context.scope().iter_raw() {
        if !name.starts_with(HIDDEN) && named.iter().all(|(known, _)| *known != name) {
            named.push((name, value));
        }
    }
    named.extend(context.this_ptr().map(|this| ("this", this)));
    let inspected = |(name, value): (&str, &Dynamic)| {
        let mut inspector = Inspector {
            host,
            room: MOST_PARTS[1],
        };
        inspector.inspect(name.into(), value, 0)
    };
    named.into_iter().rev().map(inspected).collect()
}

struct Inspector<'a> {
    host: &'a Host,
    /// How many more parts it may list.
    room: usize,
}

impl Inspector<'_> {
    fn inspect(&mut self, name: String, value: &Dynamic, depth: usize) -> Inspected {
        let mut parts = Vec::new();
        let text = if value.is_locked() {
            "in use".into()
        } else if let Ok(items) = value.as_array_ref() {
            parts = self.parts(items.iter().enumerate(), depth);
            format!("a list of {}", items.len())
        } else if let Ok(entries) = value.as_map_ref() {
            parts = self.parts(entries.iter(), depth);
            format!("a map of {}", entries.len())
        } else if let Ok(text) = value.as_immutable_string_ref() {
            format!("{:?}", text.chars().take(LONGEST_VALUE).collect::<String>())
        } else {
            // Entities lead to each other, so only the outermost is opened.
            let members = match (value.read_lock::<EntityRef>(), value.read_lock::<ComponentRef>()) {
                (Some(entity), _) if depth == 0 => members_of(self.host, entity.0),
                (_, Some(component)) if depth == 0 => fields_of(self.host, &component),
                _ => Vec::new(),
            };
            parts = self.parts(members.iter().map(|(name, value)| (name, value)), depth);
            self.host.describe(value)
        };
        Inspected {
            name,
            value: text,
            parts,
        }
    }

    fn parts<'v>(&mut self, all: impl Iterator<Item = (impl ToString, &'v Dynamic)>, depth: usize) -> Vec<Inspected> {
        let listed: Vec<_> = all.take(self.room.min(MOST_PARTS[0])).collect();
        self.room -= listed.len();
        let inspect = |(name, value): (_, &Dynamic)| self.inspect(ToString::to_string(&name), value, depth + 1);
        listed.into_iter().map(inspect).collect()
    }
}

/// An entity's place, the fields and variables of its scripts, and those that it has been given.
fn members_of(host: &Host, id: Id) -> Vec<(String, Dynamic)> {
    let index = host.sim.get::<Scripts>().index();
    let fields = index.scripts_of(id).iter().flat_map(|at| &index.scripts[*at].fields);
    let mut names: BTreeSet<&str> = fields.map(|field| field.name.as_str()).collect();
    names.extend(
        host.first_values_of(id)
            .flat_map(|values| values.keys().map(String::as_str)),
    );
    names.extend(host.sim.state.entity_variables.of(id).map(|(name, _)| name));
    let declared = host.sim.world.component::<Variables>(id).into_iter();
    names.extend(declared.flat_map(|all| &all.variables).map(|one| one.name.as_str()));
    let position = host.sim.position(id).map(|at| ("position".into(), Dynamic::from(at)));
    let value = |name: &str| Some((name.to_owned(), host.get(EntityRef(id), name).ok()?));
    position
        .into_iter()
        .chain(names.into_iter().filter_map(value))
        .collect()
}

fn fields_of(host: &Host, component: &ComponentRef) -> Vec<(String, Dynamic)> {
    let descriptor = host.descriptor(&component.name).into_iter();
    let fields = descriptor.flat_map(|descriptor| &descriptor.form.fields);
    fields
        .filter_map(|field| Some((field.name.clone(), host.field(component, &field.name).ok()?)))
        .collect()
}
