//! What a project tells git.

use super::write_atomically;
use crate::{Result, limits};
use std::path::Path;

const IGNORE: &str = ".backlot/\n.backlot-saving/\n*.damaged\n";

/// The files that `backlot merge` understands.
fn attributes() -> String {
    let beside = [crate::AssetKind::Image, crate::AssetKind::Model]
        .into_iter()
        .flat_map(|kind| kind.endings())
        .map(|ending| format!("*{ending}.json"));
    let json_assets = crate::AssetKind::ALL
        .into_iter()
        .flat_map(|kind| kind.endings())
        .filter(|ending| ending.ends_with(".json"))
        .map(|ending| format!("*{ending}"));
    let all = [super::PROJECT_FILE.into(), "**/*.tiles/**".into()]
        .into_iter()
        .chain(json_assets)
        .chain(beside);
    all.map(|pattern: String| format!("{pattern} text eol=lf merge=backlot\n"))
        .collect()
}

/// Whether a folder lies in a git repository.
pub fn is_in_git(root: &Path) -> bool {
    let root = std::path::absolute(root).unwrap_or(root.to_owned());
    root.ancestors().any(|folder| folder.join(".git").exists())
}

/// Adds the lines that a project's `.gitignore` and `.gitattributes` lack.
pub fn write_git_files(root: &Path) -> Result<()> {
    for (name, wanted) in [(".gitignore", IGNORE.to_owned()), (".gitattributes", attributes())] {
        let path = root.join(name);
        let mut bytes = if path.exists() {
            limits::read_file(&path)?
        } else {
            Vec::new()
        };
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let lacking = String::from_iter(
            wanted
                .split_inclusive('\n')
                .filter(|line| !text.lines().any(|present| present.trim() == line.trim())),
        );
        if !lacking.is_empty() {
            bytes.extend(bytes.last().filter(|last| **last != b'\n').map(|_| b'\n'));
            write_atomically(&path, &[bytes, lacking.into_bytes()].concat())?;
        }
    }
    Ok(())
}
