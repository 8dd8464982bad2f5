//! Decodes the bytes of a text file.

use super::cause::Cause;
use super::error::{Error, Result};
use encoding_rs::Encoding;
use std::borrow::Cow;
use std::fmt::Display;

/// For formats that are UTF-8, or whatever a byte-order mark names, and nothing else. A file without any text is an error.
pub fn decode_text(file: impl Display, bytes: &[u8]) -> Result<Cow<'_, str>> {
    let text = decode(bytes, encoding_rs::UTF_8)
        .map_err(|fault| Error::of(&file, Cause::MalformedText(fault.encoding)).at(format!("line {}", fault.line)))?;
    if text.trim().is_empty() {
        return Err(Error::of(file, Cause::Empty));
    }
    Ok(text)
}

/// In this encoding, unless a byte-order mark names another.
pub fn decode_text_as<'a>(file: impl Display, bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>> {
    decode(bytes, encoding).map_err(|fault| Error::encoding(file, fault.encoding).at(format!("line {}", fault.line)))
}

/// The first place where a text is not in the encoding that was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{}; choose its encoding in Problems, or save it as UTF-8",
    Cause::OtherEncoding(encoding)
)]
pub struct EncodingError {
    pub encoding: &'static Encoding,
    pub line: usize,
}

pub(crate) fn decode<'a>(
    bytes: &'a [u8],
    encoding: &'static Encoding,
) -> std::result::Result<Cow<'a, str>, EncodingError> {
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    if !is_malformed {
        return Ok(text);
    }
    let sound_part = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
    Err(EncodingError {
        encoding,
        line: sound_part.split('\n').count(),
    })
}
