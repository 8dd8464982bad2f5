//! Why a function that a script has called did not do its work.

use crate::entities::ActionError;
use backlot_document::{AssetKind, AssetPath, SceneKind, TableError};
use glam::Vec3;
use rhai::EvalAltResult;

pub(super) type Result<T> = std::result::Result<T, ScriptError>;
/// What the engine takes from a function.
pub(super) type RhaiResult<T> = std::result::Result<T, Box<EvalAltResult>>;

pub(super) const DEEPEST_VALUE: usize = 16;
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
    #[error("every entity has its own {0}; call this something else")]
    ReservedName(String),

    #[error("there is no component {0} in a {1} scene")]
    NoComponent(String, SceneKind),
    #[error("{component} has no field {field}")]
    NoField { component: String, field: String },
    #[error("{entity} has no {wanted}")]
    Lacks { entity: String, wanted: String },
    #[error("there is no {} \"{name}\"", kind.noun())]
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

impl From<ScriptError> for Box<EvalAltResult> {
    fn from(error: ScriptError) -> Self {
        error.to_string().into()
    }
}

/// Where and why a script has failed.
#[derive(Clone)]
pub(super) struct Fault {
    /// Rhai gives none for a limit that was passed.
    pub line: Option<usize>,
    pub cause: String,
}

impl From<EvalAltResult> for Fault {
    fn from(mut error: EvalAltResult) -> Self {
        let line = error.take_position().line();
        let cause = match error {
            EvalAltResult::ErrorInFunctionCall(.., inner, _) => {
                let inner = Self::from(*inner);
                return Self {
                    line: inner.line.or(line),
                    ..inner
                };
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
        Self { line, cause }
    }
}
