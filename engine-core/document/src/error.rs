//! The error for bad input: which file, where in it, and why.

use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {cause}", place.as_ref().map(|place| format!(", {place}")).unwrap_or_default())]
#[non_exhaustive]
pub struct Error {
    pub file: String,
    pub place: Option<String>,
    pub cause: String,
    pub kind: ErrorKind,
}

/// What a program can do about an error, besides showing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Other,
    /// The file is text in some other encoding, and can be read once that is known.
    Encoding,
}

impl Error {
    pub fn new(file: impl Display, cause: impl Display) -> Self {
        Self {
            file: file.to_string(),
            place: None,
            cause: cause.to_string(),
            kind: ErrorKind::Other,
        }
    }

    pub fn encoding(file: impl Display, tried: &'static encoding_rs::Encoding) -> Self {
        Self {
            kind: ErrorKind::Encoding,
            ..Self::new(file, format!("the text's encoding is not {}", tried.name()))
        }
    }

    /// Words the common file system failures as a designer would.
    pub fn io(file: &std::path::Path, error: &std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let cause = match error.kind() {
            NotFound => "no such file or folder".to_owned(),
            PermissionDenied => "permission denied; choose another folder or allow access".into(),
            ReadOnlyFilesystem => "it is read-only; choose another folder or allow writing".into(),
            StorageFull => "the disk is full; free some space and try again".into(),
            IsADirectory => "this is a folder, not a file".into(),
            NotADirectory => "part of this path is a file, not a folder".into(),
            _ => error.to_string(),
        };
        Self::new(file.display(), cause)
    }

    #[must_use]
    pub fn at(mut self, place: impl Display) -> Self {
        self.place = Some(place.to_string());
        self
    }
}
