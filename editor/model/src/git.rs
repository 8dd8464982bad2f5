//! The git repository that a project lies in, through the `git` program.

use backlot_document::{AssetPath, Document, Error, Result, Scene, write_git_files};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

fn git(root: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let ran = Command::new("git").current_dir(root).args(arguments).output();
    let ran =
        ran.map_err(|error| Error::new("git", format!("it could not be run; install it from git-scm.com ({error})")))?;
    let said = || Error::new(root.display(), String::from_utf8_lossy(&ran.stderr).trim().trim_start_matches("fatal: "));
    if ran.status.success() { Ok(ran.stdout) } else { Err(said()) }
}

fn in_a_repository(root: &Path) -> Result<()> {
    git(root, &["--version"])?;
    let outside =
        |_| Error::new(root.display(), "the project is not in a git repository; run `git init` in its folder first");
    git(root, &["rev-parse", "--git-dir"]).map(drop).map_err(outside)
}

/// Makes this clone of the repository merge the project's files with `editor`.
pub fn use_merge_driver(root: &Path, editor: &Path) -> Result<()> {
    in_a_repository(root)?;
    // Git fills in what follows a %, and then hands the line to a shell.
    let quoted = editor.to_string_lossy().replace('\'', r"'\''").replace('%', "%%");
    git(root, &["config", "--local", "merge.backlot.name", "Backlot scenes and assets"])?;
    git(root, &["config", "--local", "merge.backlot.driver", &format!("'{quoted}' merge %O %A %B")])?;
    write_git_files(root)
}

/// A scene as the last commit has it, if it does.
pub fn committed_scene(root: &Path, path: &AssetPath) -> Result<Option<Arc<Scene>>> {
    in_a_repository(root)?;
    git(root, &["rev-parse", "--verify", "HEAD"])
        .map_err(|_| Error::new(root.display(), "the repository has no commit yet"))?;
    let (settings, name) = (Document::new("").to_files(), |file: &str| format!("HEAD:./{file}"));
    if git(root, &["cat-file", "-e", &name(path.as_str())]).is_err() {
        return Ok(None);
    }
    let read = |file: &str| {
        settings.get(file).cloned().map_or_else(|| Ok(git(root, &["cat-file", "blob", &name(file)])?.into()), Ok)
    };
    let found = Document::read(&[path.to_string()], &read)?;
    found.damaged().first().cloned().map_or(Ok(found.scene(path).cloned()), Err)
}
