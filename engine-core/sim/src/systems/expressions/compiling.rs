//! Compiles each text once, and refuses what is more than an expression.

use super::context::Context;
use super::error::{Cause, ExpressionError};
use super::lowering::Lowering;
use super::typed::Node;
use super::{operators, syntax};
use crate::hashing::RandomKeyMap;
use crate::state::Sim;
use crate::systems::scripts::{
    Function, ScriptEntry, call_function, for_rhai, from_variable, new_engine, script_reference,
};
use crate::variable::Variable;
use backlot_document::{Expression, Id};
use rhai::{ASTNode, Engine, Expr, ImmutableString, OptimizationLevel, Scope, Stmt};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// Rhai knows `this` only in a function, so each expression is the body of one.
const FUNCTION: &str = "expression";
const LONGEST: usize = 4000;
/// While an expression is typed, each key makes a new text to compile.
const MOST_KEPT: usize = 20_000;

pub(super) struct Program {
    function: Function,
    /// The bare names in it.
    names: Vec<ImmutableString>,
    typed: Option<Node>,
}

impl Program {
    /// `None` if it takes Rhai to work it out, this time or always. Random numbers may have been drawn all the same.
    pub(super) fn typed_value(&self, sim: &mut Sim, context: &Context) -> Option<Variable> {
        self.typed.as_ref()?.value(sim, context)
    }

    pub(super) fn run(&self, engine: &Engine, sim: Option<&mut Sim>, context: &Context) -> Result<Variable, Cause> {
        let mut scope = Scope::new();
        for name in &self.names {
            if let Some(value) = sim.as_deref().and_then(|sim| context.value_of(sim, name)) {
                scope.push_dynamic(name.as_str(), from_variable(&value));
            }
        }
        Ok(call_function(sim, engine, &self.function, context.this, scope)?)
    }
}

type Compiled = Rc<Result<Program, Cause>>;

struct Compiler {
    engine: Engine,
    functions: BTreeSet<String>,
    /// Those of the functions that change the game.
    actions: BTreeSet<String>,
    properties: BTreeSet<String>,
    compiled: RefCell<RandomKeyMap<Id, Compiled>>,
}

thread_local! {
    static COMPILER: Compiler = Compiler::new();
}

impl Compiler {
    fn new() -> Self {
        let mut engine = new_engine();
        engine.set_optimization_level(OptimizationLevel::None);
        operators::register(&mut engine);
        let functions = engine.collect_fn_metadata(None, |function| Some(function.metadata.name.to_string()), true);
        let entries = script_reference();
        let names = |is_wanted: fn(&ScriptEntry) -> bool| {
            let wanted = entries.iter().filter(|entry| is_wanted(entry));
            wanted.map(|entry| entry.name().to_owned()).collect()
        };
        Self {
            engine,
            functions: functions.into_iter().chain(["type_of".to_owned()]).collect(),
            actions: names(|entry| entry.acts),
            properties: names(ScriptEntry::is_a_property),
            compiled: RefCell::default(),
        }
    }

    fn compiled(&self, expression: &Expression) -> Compiled {
        let mut compiled = self.compiled.borrow_mut();
        if compiled.len() > MOST_KEPT {
            compiled.clear();
        }
        let entry = compiled.entry(expression.key());
        entry
            .or_insert_with(|| Rc::new(self.compile(expression.text())))
            .clone()
    }

    fn compile(&self, text: &str) -> Result<Program, Cause> {
        if text.len() > LONGEST {
            return Err(Cause::TooLong(LONGEST));
        }
        syntax::check_tokens(text)?;
        let code = for_rhai(&format!("fn {FUNCTION}() {{ (\n{text}\n) }}"));
        let ast = self
            .engine
            .compile(code)
            .map_err(|error| syntax::cause_of(error.err_type()))?;
        let lowering = Lowering {
            properties: &self.properties,
        };
        // Each closure is a function too.
        let is_plain = ast.iter_functions().count() == 1;
        let mut typed = None;
        let mut names = Vec::new();
        let mut fault = None;
        ast.walk(&mut |path: &[ASTNode]| {
            if let ([ASTNode::Stmt(whole)], true) = (path, is_plain) {
                typed = lowering.statement(whole);
            }
            if let Some(ASTNode::Expr(Expr::Variable(variable, ..))) = path.last() {
                names.push(variable.1.clone());
            }
            fault = path.last().and_then(|node| self.fault_of(node));
            fault.is_none()
        });
        names.sort();
        names.dedup();
        let function = Function::new(&ast, FUNCTION);
        fault.map_or(Ok(Program { function, names, typed }), Err)
    }

    fn fault_of(&self, node: &ASTNode) -> Option<Cause> {
        match node {
            ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _)) => {
                let name = call.name.as_str();
                // Rhai calls curry to give a closure what it has captured.
                let is_known = call.op_token.is_some() || name == "curry" || self.functions.contains(name);
                if self.actions.contains(name) {
                    Some(Cause::Acts(name.into()))
                } else if is_known {
                    None
                } else {
                    Some(Cause::NoFunction(name.into()))
                }
            }
            ASTNode::Stmt(Stmt::Assignment(_)) => Some(Cause::Assignment),
            ASTNode::Stmt(Stmt::Expr(_) | Stmt::If(..) | Stmt::Switch(..) | Stmt::Block(_)) => None,
            ASTNode::Stmt(Stmt::Share(_) | Stmt::Noop(_)) => None,
            ASTNode::Stmt(_) => Some(Cause::Statement),
            _ => None,
        }
    }
}

pub(super) fn with_program<T>(
    expression: &Expression,
    work: impl FnOnce(&Program, &Engine) -> Result<T, Cause>,
) -> Result<T, ExpressionError> {
    COMPILER.with(|compiler| match &*compiler.compiled(expression) {
        Ok(program) => work(program, &compiler.engine).map_err(|cause| ExpressionError::new(expression, cause)),
        Err(cause) => Err(ExpressionError::new(expression, cause.clone())),
    })
}
