//! The paths that links store: from the project's folder where they can be, and with `/`.

use crate::access::without_dots;
use std::path::{Component, Path, PathBuf};

/// Both are absolute, and have no `..` in them. A file on another drive, or of a project without a folder, stays absolute.
pub(super) fn stored(root: Option<&Path>, file: &Path) -> String {
    let Some(root) = root.filter(|root| root.components().next() == file.components().next()) else {
        return file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    };
    let common = root
        .components()
        .zip(file.components())
        .take_while(|(a, b)| a == b)
        .count();
    let up = root.components().skip(common).map(|_| Component::ParentDir);
    let parts: Vec<_> = up
        .chain(file.components().skip(common))
        .map(|part| part.as_os_str().to_string_lossy())
        .collect();
    parts.join("/")
}

pub(super) fn resolved(root: Option<&Path>, stored: &str) -> PathBuf {
    let path = stored.replace('/', std::path::MAIN_SEPARATOR_STR);
    without_dots(&root.unwrap_or(Path::new("")).join(path))
}
