//! Compiles each text once, and refuses what is more than an expression.

use super::context::Context;
use super::error::Cause;
use crate::state::Sim;
use crate::systems::scripts::{call_function, new_engine, script_reference, translate_conditions};
use crate::variable::Variable;
use backlot_document::{Expression, Id};
use rhai::{AST, ASTNode, Dynamic, Engine, EvalAltResult, Expr, OptimizationLevel, ParseErrorType, Stmt};
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

/// Rhai knows `this` only in a function, so each expression is the body of one.
const FUNCTION: &str = "expression";
const LONGEST: usize = 4000;
/// While an expression is typed, each key makes a new text to compile.
const MOST_KEPT: usize = 20_000;

pub(super) struct Program {
    ast: AST,
    /// The bare names in it.
    names: Vec<String>,
}

type Compiled = Rc<Result<Program, Cause>>;

struct Compiler {
    engine: Engine,
    functions: BTreeSet<String>,
    /// Those of the functions that change the game.
    actions: BTreeSet<String>,
    compiled: RefCell<HashMap<Id, Compiled>>,
}

thread_local! {
    static COMPILER: Compiler = Compiler::new();
}

/// Unlike in a script, `7 / 2` is 3.5. What leaves no rest stays a whole number.
fn divide(dividend: i64, divisor: i64) -> Result<Dynamic, Box<EvalAltResult>> {
    match dividend.checked_rem(divisor) {
        None if divisor == 0 => Err("it divides by zero".into()),
        Some(0) => Ok((dividend / divisor).into()),
        _ => Ok((dividend as f64 / divisor as f64).into()),
    }
}

impl Compiler {
    fn new() -> Self {
        let mut engine = new_engine();
        engine
            .set_optimization_level(OptimizationLevel::None)
            .set_fast_operators(false)
            .register_fn("/", divide);
        let functions = engine.collect_fn_metadata(None, |function| Some(function.metadata.name.to_string()), true);
        let entries = script_reference().into_iter().filter(|entry| entry.acts);
        Self {
            engine,
            functions: functions.into_iter().chain(["type_of".to_owned()]).collect(),
            actions: entries.map(|entry| entry.name().to_owned()).collect(),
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
        let text = translate_conditions(text);
        let ast = self
            .engine
            .compile(format!("fn {FUNCTION}() {{ (\n{text}\n) }}"))
            .map_err(|error| syntax_fault(error.err_type()))?;
        let is_foreign = |name: &str| name != FUNCTION && !name.starts_with("anon$");
        if !ast.statements().is_empty() || ast.iter_functions().any(|function| is_foreign(function.name)) {
            return Err(Cause::Statement);
        }
        let mut names = Vec::new();
        let mut fault = None;
        ast.walk(&mut |path: &[ASTNode]| {
            if let Some(ASTNode::Expr(Expr::Variable(variable, ..))) = path.last() {
                names.push(variable.1.to_string());
            }
            fault = path.last().and_then(|node| self.fault_of(node));
            fault.is_none()
        });
        names.sort();
        names.dedup();
        fault.map_or(Ok(Program { ast, names }), Err)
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

fn syntax_fault(error: &ParseErrorType) -> Cause {
    Cause::Syntax(error.to_string())
}

pub(super) fn evaluate(sim: &mut Sim, expression: &Expression, context: &Context) -> Result<Variable, Cause> {
    COMPILER.with(|compiler| {
        let compiled = compiler.compiled(expression);
        let program = compiled.as_ref().as_ref().map_err(Cause::clone)?;
        let names = program.names.iter();
        let names: Vec<(&str, Variable)> = names
            .filter_map(|name| Some((name.as_str(), context.value_of(sim, name)?)))
            .collect();
        let engine = &compiler.engine;
        Ok(call_function(
            Some(sim),
            engine,
            &program.ast,
            FUNCTION,
            context.this,
            &names,
        )?)
    })
}
