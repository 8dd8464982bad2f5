//! Finds and reads the files that a foreign file names, however its author's system spelled them.

use crate::access;
use backlot_document::{Encoding, Error, Result, decode_text_as, same_name};
use std::path::{Path, PathBuf};

pub(crate) fn read(file: &Path) -> Result<Vec<u8>> {
    access::read(file)
}

/// The encodings that the editor offers, each with the languages that it is for.
pub static ENCODINGS: [(&str, &Encoding); 18] = [
    ("Western European", &encoding_rs::WINDOWS_1252_INIT),
    ("Western European, Mac", &encoding_rs::MACINTOSH_INIT),
    ("Central European", &encoding_rs::WINDOWS_1250_INIT),
    ("Cyrillic", &encoding_rs::WINDOWS_1251_INIT),
    ("Cyrillic, Unix", &encoding_rs::KOI8_R_INIT),
    ("Greek", &encoding_rs::WINDOWS_1253_INIT),
    ("Turkish", &encoding_rs::WINDOWS_1254_INIT),
    ("Hebrew", &encoding_rs::WINDOWS_1255_INIT),
    ("Arabic", &encoding_rs::WINDOWS_1256_INIT),
    ("Baltic", &encoding_rs::WINDOWS_1257_INIT),
    ("Vietnamese", &encoding_rs::WINDOWS_1258_INIT),
    ("Thai", &encoding_rs::WINDOWS_874_INIT),
    ("Japanese", &encoding_rs::SHIFT_JIS_INIT),
    ("Japanese, Unix", &encoding_rs::EUC_JP_INIT),
    ("Simplified Chinese", &encoding_rs::GBK_INIT),
    ("Traditional Chinese", &encoding_rs::BIG5_INIT),
    ("Korean", &encoding_rs::EUC_KR_INIT),
    ("Unicode", &encoding_rs::UTF_16LE_INIT),
];

/// A text file as UTF-8, if it is in `encoding`, or in the one that its byte-order mark names. With none it must be UTF-8.
pub(crate) fn read_text(file: &Path, encoding: Option<&'static Encoding>) -> Result<String> {
    Ok(decode_text_as(file.display(), &read(file)?, encoding.unwrap_or(encoding_rs::UTF_8))?.into_owned())
}

/// The text of `file` as XML. White space before its first tag is dropped, and is not counted in the document's positions.
pub(crate) fn parse_xml<'a>(file: &Path, text: &'a str) -> Result<roxmltree::Document<'a>> {
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..roxmltree::ParsingOptions::default()
    };
    roxmltree::Document::parse_with_options(text.trim_start(), options).map_err(|error| match error {
        roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode | roxmltree::Error::NoRootNode => {
            Error::new(file.display(), "the file is cut off").at(format!("line {}", text.lines().count()))
        }
        _ => Error::new(file.display(), format!("this is not valid XML: {error}"))
            .at(format!("line {}", error.pos().row)),
    })
}

/// A name in a Quake or GoldSrc file. Those formats state no encoding, and this one gives each byte a letter of its own.
pub(crate) fn name_in_bytes(bytes: &[u8]) -> String {
    encoding_rs::WINDOWS_1252.decode(bytes).0.into_owned()
}

pub(crate) fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn ends_with(file: &Path, extensions: &[&str]) -> bool {
    file.extension()
        .is_some_and(|ending| extensions.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

pub(crate) fn folder(file: &Path) -> &Path {
    file.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// The file that `from` means by `reference`. Backslashes and any letter case do; failing that, so does a file of the
/// same name beside `from`, which is where a path from another machine usually leads. If there is none, the path as
/// it was written.
pub(crate) fn resolve(from: &Path, reference: &str) -> PathBuf {
    let folder = folder(from);
    let reference = reference.replace('\\', "/");
    let written = folder.join(&reference);
    if !access::allows(&written) || written.is_file() {
        return written;
    }
    let parts = || reference.split('/').filter(|part| !part.is_empty());
    let walked = parts().try_fold(folder.to_owned(), |folder, part| entry(&folder, part));
    walked
        .or_else(|| entry(folder, parts().next_back()?))
        .filter(|found| found.is_file())
        .unwrap_or(written)
}

fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let entries = std::fs::read_dir(folder).ok()?.flatten();
    let alike = entries.filter(|entry| same_name(&entry.file_name().to_string_lossy(), name));
    alike.map(|entry| entry.path()).min()
}
