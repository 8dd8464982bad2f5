//! Why a function that a script has called did not do its work.

use crate::entities::ActionError;
use crate::variable::DEEPEST_VALUE;
use backlot_document::{AssetKind, AssetPath, SceneKind, TableError};
use glam::Vec3;
use rhai::EvalAltResult;

pub(super) type Result<T> = std::result::Result<T, ScriptError>;
/// What the engine takes from a function.
pub(super) type RhaiResult<T> = std::result::Result<T, Box<EvalAltResult>>;

pub(super) const DEEPEST_IMPORT: usize = 24;
pub(super) const ENDLESS: &str = "it ran for too long, as in a loop without end";
pub(super) const READ_ONLY: &str = "cannot be set this way";

#[derive(Debug, thiserror::Error)]
pub(super) enum ScriptError {
    #[error(transparent)]
    Action(#[from] ActionError),
    #[error("the top of a script runs before there is a game; do this in on_start")]
    NoGame,
    #[error("that entity is gone; ask for its exists first")]
    Gone,
    #[error("a script cannot wait; use this.after(seconds, name)")]
    Waiting,
    #[error("too many timers are waiting")]
    TooManyTimers,
    #[error("more than {0} cells have that tile, which is the most that can be listed")]
    TooManyCells(usize),

    #[error("a number is needed here, and not {0}")]
    NotANumber(String),
    #[error("a parent is an entity or (), and not {0}")]
    NotAParent(String),
    #[error("a target is an entity or a vector, and not {0}")]
    NotATarget(String),
    #[error("{0} is no usable place or way")]
    UnusableVector(Vec3),
    #[error("{0}")]
    NotAColor(String),
    #[error("a polygon's points are vectors, and not {0}")]
    NotAPoint(String),
    #[error("a polygon may have {0} points")]
    TooManyPoints(usize),
    #[error("scripts may draw {0} things in a tick")]
    TooMuchDrawn(usize),
    #[error("lists and maps that are kept may lie {DEEPEST_VALUE} deep")]
    TooDeep,
    #[error("only numbers, texts, flags, vectors, entities, lists and maps can be kept")]
    CannotBeKept,
    #[error("{0} is not the kind of value that it holds")]
    WrongKind(String),
    #[error("{field}: {cause}")]
    InField { field: String, cause: Box<Self> },
    #[error("{0} holds whole numbers; declare it with a point, as in let {0} = 1.0;")]
    NotWhole(String),
    #[error("{0} is a component, and cannot be set as a whole; set its fields")]
    WholeComponent(String),
    #[error("there is no entity here to set that on; nothing was found")]
    SetOnNothing,
    #[error("{0} is a copy, and changing it would do nothing; put it in a variable first")]
    SetOnCopy(String),
    #[error("every entity has its own {0}; call this something else")]
    ReservedName(String),

    #[error("there is no component {0} in a {1} scene")]
    NoComponent(String, SceneKind),
    #[error("{component} has no field {field}")]
    NoField { component: String, field: String },
    #[error("{entity} has no {wanted}")]
    Lacks { entity: String, wanted: String },
    #[error(
        "there is no {} \"{name}\". If the project has one and its export does not, mark it Always export in Assets",
        kind.noun()
    )]
    NoAsset { kind: AssetKind, name: String },
    #[error("there is no {noun} \"{name}\"; there are {choices}")]
    NoChoice {
        noun: &'static str,
        name: String,
        choices: &'static str,
    },
    #[error("{table}, line {}: {error}", error.line)]
    BadTable { table: AssetPath, error: TableError },
    #[error("{table} has no row \"{name}\"")]
    NoRow { table: AssetPath, name: String },
}

/// Why a script cannot use another.
#[derive(Debug, thiserror::Error)]
pub(super) enum ImportError {
    #[error("an import is written import \"script\" as name;")]
    Malformed,
    #[error("there is no script \"{0}\" to import")]
    Missing(String),
    #[error("the imports go in a circle: {0}")]
    Circle(String),
    #[error("imports may lie {DEEPEST_IMPORT} deep")]
    TooDeep,
    #[error("in {file}, line {line}: {cause}")]
    Faulty {
        file: AssetPath,
        line: usize,
        cause: String,
    },
    #[error("{alias} has no function {name} with {count} parameter{}", if *count == 1 { "" } else { "s" })]
    NoFunction { alias: String, name: String, count: usize },
    #[error("{alias} has no constant {name}")]
    NoConstant { alias: String, name: String },
}

impl From<ScriptError> for Box<EvalAltResult> {
    fn from(error: ScriptError) -> Self {
        error.to_string().into()
    }
}

/// Where and why a script has failed.
#[derive(Clone)]
pub(super) struct Fault {
    /// The script that has the function which failed.
    pub file: Option<AssetPath>,
    /// Rhai gives none for a limit that was passed.
    pub line: Option<usize>,
    pub cause: String,
}

impl Fault {
    pub(super) fn at(line: usize, cause: impl ToString) -> Self {
        Self {
            file: None,
            line: Some(line),
            cause: cause.to_string(),
        }
    }
}

impl From<EvalAltResult> for Fault {
    fn from(mut error: EvalAltResult) -> Self {
        let line = error.take_position().line();
        let cause = match error {
            EvalAltResult::ErrorInFunctionCall(_, file, inner, _) => {
                let mut inner = Self::from(*inner);
                if inner.line.is_none() {
                    inner.line = line;
                } else if inner.file.is_none() {
                    inner.file = AssetPath::try_from(file).ok();
                }
                return inner;
            }
            EvalAltResult::ErrorUnboundThis(_) => {
                "this function has no this; call it as this.name(), or give it the entity as an argument".into()
            }
            EvalAltResult::ErrorFunctionNotFound(call, _) if call.contains(" (entity") => {
                format!("there is no function {call}, neither in the engine nor in a script of that entity")
            }
            EvalAltResult::ErrorTooManyOperations(_) => ENDLESS.into(),
            EvalAltResult::ErrorVariableNotFound(name, _) => {
                format!("there is no {name} here; a field is this.{name}, and a game's variable get(\"{name}\")")
            }
            EvalAltResult::ErrorIndexingType(cause, _) if cause.ends_with(READ_ONLY) => cause,
            EvalAltResult::ErrorRuntime(value, _) => value.to_string(),
            EvalAltResult::ErrorParsing(cause, _) => cause.to_string(),
            error => error.to_string(),
        };
        Self {
            file: None,
            line,
            cause,
        }
    }
}
