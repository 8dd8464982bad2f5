//! What is wrong with a model's bytes. A reader does not know which file they are from, so that is added later.

use backlot_document::Error;
use std::fmt::Display;
use std::path::Path;

/// Each format has an enum of its own causes.
type Cause = Box<dyn std::error::Error + Send + Sync>;

/// The causes that several formats share.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ModelError {
    #[error("the file has no faces, lights or cameras")]
    Empty,
    #[error("they lie beyond the end of the file, which is cut short or damaged")]
    CutShort,
    #[error("there are {count}; the limit is {limit}")]
    TooMany { count: usize, limit: usize },
    #[error("its vertices and keys come to more than the limit of {0} values; split it into smaller files")]
    TooLarge(usize),
}

#[derive(Debug)]
pub(crate) struct Fault {
    /// In the format's own terms, such as "line 12" or "nodes\[3\]".
    place: Option<String>,
    cause: Cause,
}

impl Fault {
    pub(crate) fn new(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self {
            place: None,
            cause: cause.into(),
        }
    }

    pub(crate) fn at(place: impl Display, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::new(cause).or_at(place)
    }

    /// The document has refused what was read.
    pub(crate) fn of_content(cause: impl Into<Cause>) -> Self {
        Self {
            place: None,
            cause: cause.into(),
        }
    }

    /// The bytes are not valid JSON.
    pub(crate) fn of_json(error: Error) -> Self {
        Self {
            cause: error.cause().clone().into(),
            place: error.place,
        }
    }

    /// Gives it a place, unless it has one.
    pub(crate) fn or_at(mut self, place: impl Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }

    pub(crate) fn in_file(self, file: &Path) -> Error {
        let error = Error::new(file.display(), self.cause);
        match self.place {
            Some(place) => error.at(place),
            None => error,
        }
    }
}

impl From<Fault> for backlot_document::ModelError {
    fn from(fault: Fault) -> Self {
        Self::Unreadable(fault.to_string())
    }
}

impl Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.place {
            Some(place) => write!(formatter, "{place}: {}", self.cause),
            None => self.cause.fmt(formatter),
        }
    }
}
