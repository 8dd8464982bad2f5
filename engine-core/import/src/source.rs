//! Finds and reads the files that a foreign file names, however its author's system spelled them.

use backlot_document::Result;
use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub(crate) fn read(file: &Path) -> Result<Vec<u8>> {
    backlot_document::limits::read_file(file)
}

/// UTF-8 or what a byte-order mark names; failing that, the Western code page that old tools wrote.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => text,
        _ => encoding_rs::WINDOWS_1252.decode(bytes).0,
    }
}

pub(crate) fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn ends_with(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|ending| extensions.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

pub(crate) fn folder(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `from` means by `reference`. Backslashes and any letter case do; failing that, so does a file of the
/// same name beside `from`, which is where a path from another machine usually leads. If there is none, the path as
/// it was written.
pub(crate) fn resolve(from: &Path, reference: &str) -> PathBuf {
    let folder = folder(from);
    let reference = reference.replace('\\', "/");
    let written = folder.join(&reference);
    if written.is_file() {
        return written;
    }
    let parts = || reference.split('/').filter(|part| !part.is_empty());
    let walked = parts().try_fold(folder.to_owned(), |folder, part| entry(&folder, part));
    walked.or_else(|| entry(folder, parts().next_back()?)).filter(|found| found.is_file()).unwrap_or(written)
}

fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let entries = std::fs::read_dir(folder).ok()?.flatten();
    let alike = entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == name.to_lowercase());
    alike.map(|entry| entry.path()).min()
}
