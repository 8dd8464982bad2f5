//! A problem: what is wrong, where, and what can be done about it.

use crate::base::{AssetPath, Cause, Error, Id, owner};
use serde::Serialize;
use std::fmt::{self, Display};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    pub file: String,
    /// The entity and field, in words.
    pub place: String,
    pub message: String,
    #[serde(skip)]
    pub kind: ProblemKind,
    /// The asset at fault, which may be damaged and so absent; `None` for the settings.
    #[serde(skip)]
    pub asset: Option<AssetPath>,
    pub entity: Option<Id>,
    /// Whether a game would be broken by it, and not only differ from what was meant.
    pub breaks: bool,
    #[serde(skip)]
    pub remedy: Option<Remedy>,
}

/// What code may decide by. A problem's place and message are only for people.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// A file that is referred to is not there.
    MissingFile(AssetPath),
    /// Something is wrong in this line of a script, a shader or a table.
    InLine(usize),
    /// The game loses something on the device that has this name.
    Loss {
        device: String,
    },
    /// A rule reads the variable with this name, which nothing declares or sets.
    UnknownVariable(String),
    /// No font of the game has these letters.
    LacksLetters(String),
    Other,
}

/// What the editor can do about a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Marks an asset that a game has asked for, and that an export would lack.
    AlwaysExport,
    /// Offers the fonts on this machine that have the letters which the game's lack.
    AddFont,
    ChooseEncoding,
    /// Makes an asset that its source has dropped the project's own.
    KeepDropped,
    MergeAgain,
    UpdateNames,
    /// Declares the variable that is unknown as the game's.
    DeclareVariable,
    /// This entity stops waiting for the part that it was under.
    ForgetPart(Id),
}

impl Problem {
    /// Of any file in the project's folder. A game would not be broken by it.
    pub fn of_file(file: &str, message: String) -> Self {
        Self {
            file: file.into(),
            place: String::new(),
            message,
            kind: ProblemKind::Other,
            asset: AssetPath::try_from(owner(file))
                .ok()
                .filter(|path| !path.ending().is_empty()),
            entity: None,
            breaks: false,
            remedy: None,
        }
    }

    /// Of a file as a whole, or with a line of that.
    pub fn at(asset: &AssetPath, line: Option<usize>, message: String) -> Self {
        Self {
            place: line.map(|line| format!("line {line}")).unwrap_or_default(),
            kind: line.map_or(ProblemKind::Other, ProblemKind::InLine),
            asset: Some(asset.clone()),
            breaks: true,
            ..Self::of_file(asset.as_str(), message)
        }
    }

    /// Of a file that could not be read.
    pub(super) fn of_damage(error: &Error) -> Self {
        let missing = match error.cause() {
            Cause::Missing => Some(&error.file),
            Cause::RegionLeftOut { file, cause, .. } if **cause == Cause::Missing => Some(file),
            _ => None,
        };
        let missing = missing.and_then(|file| AssetPath::try_from(file.clone()).ok());
        Self {
            place: error.place.clone().unwrap_or_default(),
            kind: missing.map_or(ProblemKind::Other, ProblemKind::MissingFile),
            asset: AssetPath::try_from(error.file.clone()).ok(),
            breaks: true,
            ..Self::of_file(&error.file, error.cause().to_string())
        }
    }

    /// Whether it is what a game loses on a device.
    pub fn is_a_loss(&self) -> bool {
        matches!(self.kind, ProblemKind::Loss { .. })
    }

    pub fn is_of_a_missing_file(&self) -> bool {
        self.missing_file().is_some()
    }

    pub fn missing_file(&self) -> Option<&AssetPath> {
        match &self.kind {
            ProblemKind::MissingFile(path) => Some(path),
            _ => None,
        }
    }

    pub fn line(&self) -> Option<usize> {
        match self.kind {
            ProblemKind::InLine(line) => Some(line),
            _ => None,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = if self.place.is_empty() { "" } else { ", " };
        write!(f, "{}{comma}{}: {}", self.file, self.place, self.message)
    }
}

/// A problem that does not yet know its file and its entity.
pub(super) struct Finding {
    pub place: String,
    pub message: String,
    pub kind: ProblemKind,
}

impl Finding {
    pub(super) fn new(message: impl Display) -> Self {
        Self {
            place: String::new(),
            message: message.to_string(),
            kind: ProblemKind::Other,
        }
    }

    pub(super) fn in_line(line: usize, message: impl Display) -> Self {
        Self {
            kind: ProblemKind::InLine(line),
            ..Self::new(message).at(format!("line {line}"))
        }
    }

    pub(super) fn at(self, place: impl Into<String>) -> Self {
        Self {
            place: place.into(),
            ..self
        }
    }
}
