//! What a project tells git.

use crate::base::{AssetKind, PROJECT_FILE, Result};
use crate::storage::{Disk, FileSystem, replace_file};
use std::path::Path;

const IGNORE: &str = ".backlot/\n.backlot-saving/\n*.damaged\n";

/// The files that `backlot merge` understands.
fn attributes() -> String {
    let mut patterns = vec![PROJECT_FILE.to_owned(), "**/*.tiles/**".to_owned()];
    for ending in AssetKind::ALL.into_iter().flat_map(AssetKind::endings) {
        if ending.ends_with(".json") {
            patterns.push(format!("*{ending}"));
        }
    }
    for ending in [AssetKind::Image, AssetKind::Model]
        .into_iter()
        .flat_map(AssetKind::endings)
    {
        patterns.push(format!("*{ending}.json"));
    }
    patterns
        .iter()
        .map(|pattern| format!("{pattern} text eol=lf merge=backlot\n"))
        .collect()
}

/// Whether a folder on the disk lies in a git repository.
pub fn is_in_git(root: &Path) -> bool {
    is_in_repository(&Disk, root)
}

pub(super) fn is_in_repository(files: &dyn FileSystem, root: &Path) -> bool {
    let root = std::path::absolute(root).unwrap_or(root.to_owned());
    root.ancestors().any(|folder| files.exists(&folder.join(".git")))
}

/// Adds the lines that a project's `.gitignore` and `.gitattributes` lack.
pub fn write_git_files(root: &Path) -> Result<()> {
    add_git_lines(&Disk, root)
}

pub(super) fn add_git_lines(files: &dyn FileSystem, root: &Path) -> Result<()> {
    add_lines(files, &root.join(".gitignore"), IGNORE)?;
    add_lines(files, &root.join(".gitattributes"), &attributes())
}

/// A project that merges with Backlot since before it had links lacks their line.
pub(super) fn update_attributes(files: &dyn FileSystem, root: &Path) -> Result<()> {
    let path = root.join(".gitattributes");
    if files.exists(&path) && String::from_utf8_lossy(&files.read(&path)?).contains("merge=backlot") {
        add_lines(files, &path, &attributes())?;
    }
    Ok(())
}

fn add_lines(files: &dyn FileSystem, path: &Path, wanted: &str) -> Result<()> {
    let mut bytes = if files.exists(path) {
        files.read(path)?.to_vec()
    } else {
        Vec::new()
    };
    let text = String::from_utf8_lossy(&bytes);
    let is_present = |line: &str| text.lines().any(|present| present.trim() == line.trim());
    let lacking: String = wanted.split_inclusive('\n').filter(|line| !is_present(line)).collect();
    if lacking.is_empty() {
        return Ok(());
    }
    if bytes.last().is_some_and(|last| *last != b'\n') {
        bytes.push(b'\n');
    }
    bytes.extend(lacking.bytes());
    replace_file(files, path, &bytes)
}
