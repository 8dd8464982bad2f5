//! The lines, words and numbers that OBJ and MTL files are both written in.

use crate::builder::Builder;
use backlot_document::Error;
use std::borrow::Cow;
use std::path::Path;

/// In a file without line feeds, carriage returns end the lines.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.contains('\n') {
        text
    } else {
        text.replace('\r', "\n").into()
    }
}

/// An OBJ or MTL file as UTF-8. Exporters sign these in comments of any encoding, which say nothing about the model.
pub(super) fn read_text(file: &Path, builder: &mut Builder) -> backlot_document::Result<String> {
    let mut bytes = crate::source::read(file)?;
    let encoding = builder.options().encoding;
    if encoding.is_none() && str::from_utf8(&bytes).is_err() {
        let mut lines = Vec::new();
        for line in bytes.split_inclusive(|byte| b"\r\n".contains(byte)) {
            match escaped_material_line(line) {
                Some(escaped) => {
                    builder.warn(
                        file,
                        format!(
                            "the text's encoding is not UTF-8, so one line reads \"{}\"",
                            escaped.trim()
                        ),
                    );
                    lines.extend(escaped.bytes());
                }
                None => lines.extend(line),
            }
        }
        bytes = lines;
    }
    let (decoded, encoding, is_malformed) = encoding.unwrap_or(encoding_rs::UTF_8).decode(&bytes);
    let lines = text(decoded.as_bytes());
    let is_garbled = |line: &str| {
        line.split('#')
            .next()
            .is_some_and(|said| said.contains(char::REPLACEMENT_CHARACTER))
    };
    match lines.lines().position(|line| is_malformed && is_garbled(line)) {
        Some(index) => Err(Error::encoding(file.display(), encoding).at(format!("line {}", index + 1))),
        None => Ok(decoded.to_string()),
    }
}

/// A material's name only ties an OBJ to its MTL. If it can be read without the few letters that are not UTF-8, those are written
/// as `%E6`, which needs no encoding. `None` for any other line.
fn escaped_material_line(line: &[u8]) -> Option<String> {
    let statement = line.trim_ascii();
    let name = statement
        .strip_prefix(b"usemtl")
        .or(statement.strip_prefix(b"newmtl"))?;
    let unknown = name.iter().filter(|byte| !byte.is_ascii()).count();
    let letters = name.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    if str::from_utf8(name).is_ok() || letters < 3 * unknown {
        return None;
    }
    let escape = |byte: &u8| {
        if byte.is_ascii() {
            char::from(*byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    Some(line.iter().map(escape).collect())
}

/// Each line that says something: its number, its keyword in lower case, and the rest. A closing `\` joins the next.
pub(super) fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>, Cow<'_, str>)> {
    let mut lines = (1..).zip(
        text.lines()
            .map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\0')),
    );
    std::iter::from_fn(move || {
        let (number, line) = lines.find(|(_, line)| !line.is_empty() && !line.starts_with('#'))?;
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let mut rest = Cow::Borrowed(rest.trim());
        while let Some(start) = rest.strip_suffix('\\') {
            rest = format!("{start} {}", lines.next().map_or("", |(_, line)| line)).into();
        }
        let keyword = if keyword.bytes().any(|byte| byte.is_ascii_uppercase()) {
            keyword.to_lowercase().into()
        } else {
            keyword.into()
        };
        Some((number, keyword, rest))
    })
}

pub(super) fn words(rest: &str) -> impl Iterator<Item = &str> {
    rest.split('#').next().unwrap_or_default().split_whitespace()
}

/// A decimal comma does for a point.
pub(super) fn number(word: &str) -> Option<f32> {
    word.parse()
        .or_else(|_| word.replace(',', ".").parse())
        .ok()
        .filter(|number: &f32| number.is_finite())
}
