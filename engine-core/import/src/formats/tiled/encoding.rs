//! The ways in which Tiled writes a layer's tile numbers: as a list, as CSV, or as base64 that may be compressed.

use super::syntax::{Node, tile_number};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};
use std::borrow::Cow;
use std::io::Read;

/// Why a layer's data cannot be read.
#[derive(Debug, thiserror::Error)]
pub(super) enum DataError {
    #[error("the encoding \"{0}\" is none of Tiled's: csv or base64")]
    Encoding(String),
    #[error("the compression \"{0}\" is none of Tiled's: gzip, zlib or zstd")]
    Compression(String),
    #[error("the base64 data is damaged ({0})")]
    Base64(base64::DecodeError),
    #[error("the {method} data is damaged or cut off ({cause})")]
    Compressed { method: String, cause: std::io::Error },
    #[error("\"{0}\" is no tile number")]
    NotANumber(String),
    #[error("the data is cut off: it has {found} cells of {count}")]
    TooShort { found: u64, count: u64 },
    #[error("the data has more than the {count} cells that its width and height give")]
    TooLong { count: u64 },
}

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) fn decode_base64(text: &str) -> Result<Vec<u8>, DataError> {
    let packed: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    BASE64.decode(packed).map_err(DataError::Base64)
}

/// The `count` tile numbers of a layer, or of a chunk of it.
pub(super) fn gids<'a>(layer: &Node, part: &'a Node, count: u64) -> Result<Cow<'a, [u32]>, DataError> {
    let text = part.text.trim();
    let encoding = if part.get("encoding").is_some() { part } else { layer }.word("encoding");
    let gids: Cow<[u32]> = match encoding.as_str() {
        _ if text.is_empty() && part.numbers.is_empty() => return Ok(Cow::Borrowed(&[])),
        _ if text.is_empty() => Cow::Borrowed(&part.numbers),
        "csv" => {
            let words = text
                .split(|letter: char| letter == ',' || letter.is_ascii_whitespace())
                .filter(|word| !word.is_empty());
            let parse = |word: &str| tile_number(word).ok_or_else(|| DataError::NotANumber(word.into()));
            words.map(parse).collect::<Result<_, _>>()?
        }
        "base64" | "" => {
            let bytes = decompress(
                decode_base64(text)?,
                &layer.word("compression"),
                count.saturating_mul(4),
            )?;
            bytes.as_chunks().0.iter().map(|gid| u32::from_le_bytes(*gid)).collect()
        }
        other => return Err(DataError::Encoding(other.into())),
    };
    match gids.len() as u64 {
        found if found < count => Err(DataError::TooShort { found, count }),
        found if found > count => Err(DataError::TooLong { count }),
        _ => Ok(gids),
    }
}

/// Reads just past `expected`, so that a small file cannot fill the memory.
fn decompress(bytes: Vec<u8>, method: &str, expected: u64) -> Result<Vec<u8>, DataError> {
    let damaged = |cause| DataError::Compressed {
        method: method.into(),
        cause,
    };
    let reader: Box<dyn Read> = match method {
        "" | "none" => return Ok(bytes),
        // Tiled tells these two apart by their content.
        "gzip" | "zlib" if bytes.starts_with(&[0x1f, 0x8b]) => Box::new(GzDecoder::new(&bytes[..])),
        "gzip" | "zlib" => Box::new(ZlibDecoder::new(&bytes[..])),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(&bytes[..])
                .map_err(|error| damaged(std::io::Error::other(error)))?,
        ),
        other => {
            return Err(DataError::Compression(other.into()));
        }
    };
    let mut plain = Vec::new();
    reader
        .take(expected.saturating_add(4))
        .read_to_end(&mut plain)
        .map_err(damaged)?;
    Ok(plain)
}
