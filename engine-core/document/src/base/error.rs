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
    reason: Box<Cause>,
    // TEMPORARY: `cause()` in words.
    pub cause: String,
    // TEMPORARY: `needs_encoding()`.
    pub kind: ErrorKind,
}

// TEMPORARY
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Other,
    Encoding,
}

impl Error {
    pub fn of(file: impl Display, cause: impl Into<Cause>) -> Self {
        let cause = cause.into();
        Self {
            file: file.to_string(),
            place: None,
            cause: cause.to_string(),
            kind: if matches!(cause, Cause::OtherEncoding(_)) {
                ErrorKind::Encoding
            } else {
                ErrorKind::Other
            },
            reason: Box::new(cause),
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
        &self.reason
    }

    /// Whether the file is text in some other encoding, and can be read once that is known.
    pub fn needs_encoding(&self) -> bool {
        matches!(self.cause(), Cause::OtherEncoding(_))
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
