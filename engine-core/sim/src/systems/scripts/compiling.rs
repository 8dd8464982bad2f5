//! The engine, and the scripts that it has compiled.

use super::api;
use super::error::Fault;
use super::handlers::HANDLERS;
use super::host::{self, FirstValues};
use super::values::to_variable;
use backlot_document::Blob;
use rhai::{AST, Engine, EvalAltResult, Scope};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// While a script is edited, each key that is typed makes a new text to compile.
const MOST_KEPT: usize = 4096;

/// For each handler that a script has, whether it takes an argument.
type Handlers = [Option<bool>; HANDLERS.len()];

pub(super) struct Program {
    pub ast: AST,
    pub handlers: Handlers,
    pub first_values: FirstValues,
}

pub(super) type Compiled = Rc<Result<Program, Fault>>;

pub(super) struct Compiler {
    pub engine: Engine,
    /// By the keys of their texts.
    compiled: HashMap<u64, Compiled>,
}

/// The first line that has some words.
pub(super) fn line_of(source: &Blob, words: &str) -> usize {
    source
        .text()
        .lines()
        .position(|line| line.contains(words))
        .map_or(1, |index| index + 1)
}

impl Compiler {
    pub(super) fn new() -> Self {
        Self {
            engine: api::engine(),
            compiled: HashMap::new(),
        }
    }

    pub(super) fn compile(&mut self, source: &Blob) -> Compiled {
        if let Some(known) = self.compiled.get(&source.key()) {
            return known.clone();
        }
        if self.compiled.len() > MOST_KEPT {
            self.compiled.clear();
        }
        let program = Rc::new(self.make_program(source));
        self.compiled.insert(source.key(), program.clone());
        program
    }

    /// The top level runs once, and with no game to act on.
    fn make_program(&mut self, source: &Blob) -> Result<Program, Fault> {
        let ast = self.engine.compile(source.text()).map_err(EvalAltResult::from)?;
        let mut scope = Scope::new();
        let ran = self.engine.run_ast_with_scope(&mut scope, &ast);
        host::forget_printed();
        ran.map_err(|error| *error)?;

        let handlers = handlers_of(source, &ast)?;
        let mut first_values = BTreeMap::new();
        for (name, _, value) in scope.iter() {
            let value = to_variable(value).and_then(|value| api::know_field(&mut self.engine, name).map(|()| value));
            let line = Some(line_of(source, &format!(" {name} ")));
            first_values.insert(
                name.to_owned(),
                value.map_err(|error| Fault {
                    line,
                    cause: error.to_string(),
                })?,
            );
        }
        Ok(Program {
            ast,
            handlers,
            first_values: Rc::new(first_values),
        })
    }
}

fn handlers_of(source: &Blob, ast: &AST) -> Result<Handlers, Fault> {
    let mut handlers = [None; HANDLERS.len()];
    for function in ast.iter_functions().filter(|function| function.name.starts_with("on_")) {
        let name = function.name;
        let fault = |cause: String| Fault {
            line: Some(line_of(source, &format!("fn {name}"))),
            cause,
        };
        let Some(index) = HANDLERS.iter().position(|handler| handler.name == name) else {
            let names = HANDLERS.map(|handler| handler.name).join(", ");
            return Err(fault(format!("there is no event {name}; there are {names}")));
        };
        let parameter = HANDLERS[index].parameter;
        if function.params.len() > usize::from(!parameter.is_empty()) {
            return Err(fault(format!("it is written {name}({parameter})")));
        }
        handlers[index] = Some(!function.params.is_empty());
    }
    Ok(handlers)
}
