//! The error for bad input: which file, where in it, and why.

use super::cause::Cause;
use encoding_rs::Encoding;
use std::fmt::Display;
use std::io;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {cause}", place.as_ref().map(|place| format!(", {place}")).unwrap_or_default())]
#[non_exhaustive]
pub struct Error {
    pub file: String,
    pub place: Option<String>,
    /// Boxed, so that a `Result` stays small.
    cause: Box<Cause>,
}

impl Error {
    pub fn of(file: impl Display, cause: impl Into<Cause>) -> Self {
        Self {
            file: file.to_string(),
            place: None,
            cause: Box::new(cause.into()),
        }
    }

    /// For a cause that a library or another crate has its own type for, and that is only shown.
    pub fn new(file: impl Display, cause: impl Display) -> Self {
        Self::of(file, Cause::Foreign(cause.to_string()))
    }

    pub fn encoding(file: impl Display, tried: &'static Encoding) -> Self {
        Self::of(file, Cause::OtherEncoding(tried))
    }

    pub fn io(file: &Path, error: &io::Error) -> Self {
        Self::of(file.display(), Cause::from(error))
    }

    pub fn cause(&self) -> &Cause {
        &self.cause
    }

    /// Whether the file is text in some other encoding, and can be read once that is known.
    pub fn needs_encoding(&self) -> bool {
        let mut cause = self.cause();
        while let Cause::Annotated { cause: inner, .. } = cause {
            cause = inner;
        }
        matches!(cause, Cause::OtherEncoding(_))
    }

    /// The same, with some words after those of its cause.
    #[must_use]
    pub fn with_note(mut self, note: impl Display) -> Self {
        self.cause = Box::new(Cause::Annotated {
            cause: self.cause,
            note: note.to_string(),
        });
        self
    }

    #[must_use]
    pub fn at(mut self, place: impl Display) -> Self {
        self.place = Some(place.to_string());
        self
    }

    /// The same, with the file called by another name.
    #[must_use]
    pub fn in_file(mut self, file: impl Display) -> Self {
        self.file = file.to_string();
        self
    }
}
