//! The git repository that a project lies in, through the `git` program.

use backlot_document::{
    AssetPath, Document, Error, Problem, Remedy, Result, Scene, inside, merge_files, parse_json, read_file,
    write_atomically, write_git_files,
};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

const DRIVER: &str = "merge.backlot.driver";
const DRIVER_ARGUMENTS: &str = " merge %O %A %B";
const MISTAKEN_RENAME: &str = "git has taken a new region of tiles for a deleted one of another layer, renamed. Run `git merge --abort`, \
                               and merge again with `-X find-renames=100%`";

fn git(root: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    // A repository's own settings can name a program to watch its files, and opening a project must run none.
    let ran = Command::new("git")
        .current_dir(root)
        .args(["-c", "core.fsmonitor=false"])
        .args(arguments)
        .output();
    let ran = ran.map_err(|error| {
        Error::new(
            "git",
            format!("it could not be run; install it from git-scm.com ({error})"),
        )
    })?;
    let said = || {
        Error::new(
            root.display(),
            String::from_utf8_lossy(&ran.stderr)
                .trim()
                .trim_start_matches("fatal: "),
        )
    };
    if ran.status.success() {
        Ok(ran.stdout)
    } else {
        Err(said())
    }
}

fn in_a_repository(root: &Path) -> Result<()> {
    git(root, &["--version"])?;
    let outside = |_| {
        Error::new(
            root.display(),
            "the project is not in a git repository; run `git init` in its folder first",
        )
    };
    git(root, &["rev-parse", "--git-dir"]).map(drop).map_err(outside)
}

fn set_driver(root: &Path, editor: &Path) -> Result<()> {
    // Git fills in what follows a %, and then hands the line to a shell.
    let quoted = editor.to_string_lossy().replace('\'', r"'\''").replace('%', "%%");
    git(
        root,
        &["config", "--local", DRIVER, &format!("'{quoted}'{DRIVER_ARGUMENTS}")],
    )
    .map(drop)
}

/// The program that git would run, if the driver's line is a full path and the usual arguments.
fn driver(root: &Path) -> Option<PathBuf> {
    if !backlot_document::is_in_git(root) {
        return None;
    }
    let line = String::from_utf8(git(root, &["config", "--get", DRIVER]).ok()?).ok()?;
    let words = shlex::split(line.trim_end().strip_suffix(DRIVER_ARGUMENTS)?)?;
    let [program] = &words[..] else { return None };
    Some(PathBuf::from(program.replace("%%", "%"))).filter(|program| program.is_absolute())
}

/// Makes this clone of the repository merge the project's files with `editor`.
pub fn use_merge_driver(root: &Path, editor: &Path) -> Result<()> {
    in_a_repository(root)?;
    git(
        root,
        &["config", "--local", "merge.backlot.name", "Backlot scenes and assets"],
    )?;
    set_driver(root, editor)?;
    write_git_files(root)
}

/// Points the merge driver at `editor` if it names another file, since that one may be gone or too old for the project.
/// Returns the file that it named.
pub fn repair_merge_driver(root: &Path, editor: &Path) -> Result<Option<PathBuf>> {
    let is_this_editor = |program: &PathBuf| {
        program
            .canonicalize()
            .ok()
            .is_some_and(|found| editor.canonicalize().ok() == Some(found))
    };
    let Some(old) = driver(root).filter(|program| !is_this_editor(program)) else {
        return Ok(None);
    };
    set_driver(root, editor)?;
    Ok(Some(old))
}

/// The names of git's objects for the base, ours and theirs. A side that has deleted the file has none.
type Stages = [Option<String>; 3];

fn unmerged_files(root: &Path) -> BTreeMap<String, Stages> {
    let mut files = BTreeMap::<String, Stages>::new();
    if !backlot_document::is_in_git(root) {
        return files;
    }
    let listed = git(root, &["ls-files", "--unmerged", "-z"]).unwrap_or_default();
    for entry in String::from_utf8_lossy(&listed).split('\0') {
        let Some((about, file)) = entry.split_once('\t') else {
            continue;
        };
        if let [_mode, object, stage] = about.split(' ').collect::<Vec<_>>()[..]
            && let Ok(stage @ 1..=3) = stage.parse::<usize>()
        {
            files.entry(file.to_owned()).or_default()[stage - 1] = Some(object.to_owned());
        }
    }
    files
}

fn object(root: &Path, name: &str) -> Result<Vec<u8>> {
    git(root, &["cat-file", "blob", name])
}

fn read_json(file: &Path) -> Option<serde_json::Value> {
    parse_json("", &read_file(file).ok()?).ok()
}

/// The folders of the layers that have had an object as one of their regions, in any commit.
fn layers_that_held(root: &Path, object: &str) -> BTreeSet<String> {
    let wanted = format!("--find-object={object}");
    let log = [
        "log",
        "--all",
        "--no-renames",
        "--format=",
        "--name-only",
        "-z",
        &wanted,
        "--",
        "*.tiles/*",
    ];
    let files = git(root, &log).unwrap_or_default();
    let layer = |file: &str| file.rsplit('/').nth(1).map(str::to_owned);
    String::from_utf8_lossy(&files).split('\0').filter_map(layer).collect()
}

/// Format 1 deleted the files of regions, and git takes a new one with like cells for the same, renamed. Within a
/// layer the cells' places sort that out, but between two a merge would paint on the wrong one.
fn are_of_two_layers(root: &Path, ours: &str, theirs: &str) -> bool {
    let [ours, theirs] = [ours, theirs].map(|object| layers_that_held(root, object));
    !ours.is_empty() && !theirs.is_empty() && ours.is_disjoint(&theirs)
}

/// For the merge driver, which git runs in the repository with the base, ours and theirs.
pub fn refuse_mistaken_rename([base, ours, theirs]: [&Path; 3]) -> Result<()> {
    let root = Path::new(".");
    let is_a_region = read_json(base).is_some_and(|file| file.get("chunks").is_some());
    let object = |file: &Path| String::from_utf8(git(root, &["hash-object", "--", file.to_str()?]).ok()?).ok();
    if is_a_region
        && let (Some(our_object), Some(their_object)) = (object(ours), object(theirs))
        && are_of_two_layers(root, our_object.trim(), their_object.trim())
    {
        return Err(Error::new(ours.display(), MISTAKEN_RENAME));
    }
    Ok(())
}

/// What git has to say about a project.
#[derive(Default)]
pub struct GitFindings {
    /// What would lose a teammate's work.
    pub problems: Vec<Problem>,
    /// The files that have been merged, and that wait for `git add`.
    pub waiting: Vec<Problem>,
}

pub fn git_findings(root: &Path) -> GitFindings {
    let mut findings = GitFindings::default();
    if let Some(program) = driver(root).filter(|program| !program.is_file()) {
        let message = format!(
            "git merges with {}, which is no longer there, and would leave a teammate's changes out; open the project \
             in the editor to mend that",
            program.display()
        );
        findings.problems.push(Problem::of_file(".git/config", message));
    }
    for (file, stages) in unmerged_files(root) {
        let [_, Some(ours), Some(theirs)] = &stages else {
            let message = "git holds it as unmerged: one side has deleted it, and the other has changed it. Keep it with \
                           `git add`, or delete it with `git rm`";
            findings.problems.push(Problem::of_file(&file, message.into()));
            continue;
        };
        if file.contains(".tiles/") && are_of_two_layers(root, ours, theirs) {
            findings.problems.push(Problem::of_file(&file, MISTAKEN_RENAME.into()));
            continue;
        }
        if file.contains(".tiles/") && read_json(&root.join(&file)).is_some_and(|region| region["deleted"] == true) {
            let message = "git holds it as unmerged: one side has deleted its layer, and the other has painted on it. \
                           Keep the layer, or else `git add` the file to let the painting go";
            findings.waiting.push(Problem::of_file(&file, message.into()));
            continue;
        }
        let without_returns = |bytes: Vec<u8>| bytes.into_iter().filter(|byte| *byte != b'\r').collect::<Vec<u8>>();
        let is_ours = read_file(&root.join(&file)).map(without_returns) == object(root, ours).map(without_returns);
        if !is_ours {
            let message = "git holds it as unmerged; once it is as you want it, save and `git add` it";
            findings.waiting.push(Problem::of_file(&file, message.into()));
            continue;
        }
        let message = "git holds it as unmerged, and it has none of the other side's changes. Merge it again with \
                       `git checkout --merge`, or `git add` it if that is what you chose";
        let mut problem = Problem::of_file(&file, message.into());
        problem.remedy = file.ends_with(".json").then_some(Remedy::MergeAgain);
        findings.problems.push(problem);
    }
    findings
}

/// Merges the other side's changes into a file that git holds as unmerged, as the driver would have.
pub fn merge_again(root: &Path, file: &str) -> Result<()> {
    let Some([base, _, Some(theirs)]) = unmerged_files(root).remove(file) else {
        return Err(Error::new(file, "git no longer holds it as unmerged"));
    };
    let path = inside(root, file)?;
    let base = base.map(|base| object(root, &base)).transpose()?.unwrap_or_default();
    let merged = merge_files([
        (file, &base),
        (file, &read_file(&path)?),
        (file, &object(root, &theirs)?),
    ])?;
    write_atomically(&path, merged.text.as_bytes())
}

/// A scene as the last commit has it, if it does.
pub fn committed_scene(root: &Path, path: &AssetPath) -> Result<Option<Arc<Scene>>> {
    in_a_repository(root)?;
    git(root, &["rev-parse", "--verify", "HEAD"])
        .map_err(|_| Error::new(root.display(), "the repository has no commit yet"))?;
    let settings = Document::new("").to_files();
    let name = |file: &str| format!("HEAD:./{file}");
    if git(root, &["cat-file", "-e", &name(path.as_str())]).is_err() {
        return Ok(None);
    }
    let read = |file: &str| {
        settings
            .get(file)
            .cloned()
            .map_or_else(|| Ok(object(root, &name(file))?.into()), Ok)
    };
    let found = Document::read(&[path.to_string()], &read)?;
    found
        .damaged()
        .first()
        .cloned()
        .map_or(Ok(found.scene(path).cloned()), Err)
}
