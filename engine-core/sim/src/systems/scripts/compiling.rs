//! The engine, and the scripts that it has compiled.

use super::api;
use super::calling::Functions;
use super::dialect::{self, Exports, HIDDEN, NotExported};
use super::error::{Fault, ImportError};
use super::handlers::HANDLERS;
use super::host::{self, FirstValues};
use super::sources::Source;
use super::values::to_variable;
use backlot_document::Blob;
use rhai::{AST, Dynamic, Engine, EvalAltResult, Scope};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// While a script is edited, each key that is typed makes a new text to compile.
const MOST_KEPT: usize = 4096;

/// For each handler that a script has, how many arguments it takes.
type Handlers = [Option<usize>; HANDLERS.len()];

pub(super) struct Program {
    pub functions: Rc<Functions>,
    pub handlers: Handlers,
    pub first_values: FirstValues,
    exports: Exports,
}

pub(super) type Compiled = Rc<Result<Program, Fault>>;

/// It also compiles while its engine runs, for a script that calls one which has only just been spawned.
pub(super) struct Compiler {
    pub engine: RefCell<Engine>,
    /// By the keys of their sources.
    compiled: RefCell<HashMap<u64, Compiled>>,
}

thread_local! {
    static COMPILER: Compiler = Compiler::new(api::engine());
}

pub(super) fn with_compiler<T>(work: impl FnOnce(&Compiler) -> T) -> T {
    #[cfg(feature = "debugger")]
    if super::tracing::is_tracing() {
        return super::tracing::COMPILER.with(work);
    }
    COMPILER.with(work)
}

/// The first line that has some words.
pub(super) fn line_of(source: &Blob, words: &str) -> usize {
    source
        .text()
        .lines()
        .position(|line| line.contains(words))
        .map_or(1, |index| index + 1)
}

/// An import that has compiled.
struct Module<'a> {
    alias: &'a str,
    source: &'a Source,
    line: usize,
    compiled: Compiled,
}

impl Module<'_> {
    fn program(&self) -> Result<&Program, Fault> {
        self.compiled.as_ref().as_ref().map_err(|fault| self.blamed_for(fault))
    }

    /// A fault in the module, as its importer has it.
    fn blamed_for(&self, fault: &Fault) -> Fault {
        let error = ImportError::Faulty {
            file: fault.file.clone().unwrap_or_else(|| self.source.path.clone()),
            line: fault.line.unwrap_or(1),
            cause: fault.cause.clone(),
        };
        Fault::at(self.line, error)
    }
}

impl Compiler {
    pub(super) fn new(engine: Engine) -> Self {
        Self {
            engine: engine.into(),
            compiled: RefCell::default(),
        }
    }

    pub(super) fn compile(&self, source: &Source) -> Compiled {
        if let Some(known) = self.compiled.borrow().get(&source.key) {
            return known.clone();
        }
        let program = Rc::new(self.make_program(source));
        if let (Ok(program), Ok(mut engine)) = (&*program, self.engine.try_borrow_mut()) {
            for name in program.first_values.keys() {
                api::know_field(&mut engine, name);
            }
        }
        let mut compiled = self.compiled.borrow_mut();
        if compiled.len() > MOST_KEPT {
            compiled.clear();
        }
        compiled.insert(source.key, program.clone());
        program
    }

    fn modules_of<'a>(&self, source: &'a Source) -> Result<Vec<Module<'a>>, Fault> {
        let mut modules = Vec::new();
        for import in &source.imports {
            let (alias, source) = import.module.as_ref().map_err(|error| Fault::at(import.line, error))?;
            modules.push(Module {
                alias,
                source,
                line: import.line,
                compiled: self.compile(source),
            });
        }
        Ok(modules)
    }

    /// The top level runs once, and with no game to act on.
    fn make_program(&self, source: &Source) -> Result<Program, Fault> {
        let modules = self.modules_of(source)?;
        let imported = imported_values(&modules)?;
        let engine = self.engine.borrow();
        let ast = parse(&engine, source, &modules, &imported)?;
        let functions = Rc::new(Functions::new(&ast, &imported));
        let mut scope = Scope::new();
        for (name, value) in &imported {
            scope.push_dynamic(name.as_str(), value.clone());
        }
        functions.note_entry();
        if let Err(error) = host::without_game(|| engine.run_ast_with_scope(&mut scope, &ast)) {
            let fault = Fault::from(*error);
            let is_elsewhere = fault.file.as_ref().is_some_and(|file| *file != source.path);
            let named = modules
                .iter()
                .find(|module| fault.file.as_ref() == Some(&module.source.path));
            return Err(match named.or(modules.first()) {
                Some(module) if is_elsewhere => module.blamed_for(&fault),
                _ => fault,
            });
        }

        let mut exports = Exports {
            functions: functions.public().clone(),
            ..Exports::default()
        };
        let mut first_values = BTreeMap::new();
        for (name, is_constant, value) in scope.iter().filter(|(name, ..)| !imported.contains_key(*name)) {
            if is_constant {
                functions.define(name, value.clone());
                exports.constants.insert(name.into());
            }
            let value = to_variable(value).and_then(|value| api::check_field(name).map(|()| value));
            let fault = |error| Fault::at(line_of(&source.text, &format!(" {name} ")), error);
            first_values.insert(name.to_owned(), value.map_err(fault)?);
        }
        Ok(Program {
            functions,
            handlers: handlers_of(&source.text, &ast)?,
            first_values: Rc::new(first_values),
            exports,
        })
    }
}

/// The modules and their constants, by the names that the translated script has for them.
fn imported_values(modules: &[Module]) -> Result<BTreeMap<String, Dynamic>, Fault> {
    let mut values = BTreeMap::new();
    for module in modules {
        let Program { functions, exports, .. } = module.program()?;
        values.insert(dialect::module_constant(module.alias), Dynamic::from(functions.clone()));
        for name in &exports.constants {
            let value = functions.constant(name).unwrap_or_default();
            values.insert(dialect::imported_constant(module.alias, name), value);
        }
    }
    Ok(values)
}

fn parse(
    engine: &Engine,
    source: &Source,
    modules: &[Module],
    imported: &BTreeMap<String, Dynamic>,
) -> Result<AST, Fault> {
    let mut exports = Vec::new();
    for module in modules {
        exports.push((module.alias, &module.program()?.exports));
    }
    let text = source.text.text();
    let translated = dialect::translate(text, &exports).map_err(|lacking| {
        let NotExported {
            line,
            alias,
            name,
            arguments,
        } = lacking;
        match arguments {
            Some(count) => Fault::at(line, ImportError::NoFunction { alias, name, count }),
            None => Fault::at(line, ImportError::NoConstant { alias, name }),
        }
    })?;
    // Rhai offers a constant as `global::NAME` only if the script declares it, and has a function.
    let mut code = format!("private fn {HIDDEN}any() {{}} ");
    for name in imported.keys() {
        code += &format!("const {name} = {name}; ");
    }
    code += &translated;
    // The translation goes by tokens alone, and must not refuse the rare Rhai that it takes for something else.
    let compiled = engine.compile(code).or_else(|error| match engine.compile(text) {
        Ok(ast) if modules.is_empty() && !assigns_to_a_constant(&error) => Ok(ast),
        _ => Err(error),
    });
    let mut ast = compiled.map_err(EvalAltResult::from)?;
    ast.set_source(source.path.as_str());
    Ok(ast)
}

fn assigns_to_a_constant(error: &rhai::ParseError) -> bool {
    matches!(*error.0, rhai::ParseErrorType::AssignmentToConstant(_))
}

fn handlers_of(source: &Blob, ast: &AST) -> Result<Handlers, Fault> {
    let mut handlers = [None; HANDLERS.len()];
    for function in ast.iter_functions().filter(|function| function.name.starts_with("on_")) {
        let name = function.name;
        let fault = |cause: String| Fault::at(line_of(source, &format!("fn {name}")), cause);
        let Some(index) = HANDLERS.iter().position(|handler| handler.name == name) else {
            let names: Vec<&str> = HANDLERS.iter().map(|handler| handler.name).collect();
            return Err(fault(format!(
                "there is no event {name}; there are {}",
                names.join(", ")
            )));
        };
        let parameters = HANDLERS[index].parameter;
        if function.params.len() > parameters.split_terminator(',').count() {
            return Err(fault(format!("it is written {name}({parameters})")));
        }
        handlers[index] = handlers[index].max(Some(function.params.len()));
    }
    Ok(handlers)
}
