//! `backlot merge`, which git calls with three versions of a file.

use backlot_document::{Conflict, Document, MergedFile, Result, merge_files, read_file, write_atomically};
use backlot_player::Report;
use serde_json::json;
use std::path::Path;
use std::process::ExitCode;

fn merged(files: [&Path; 3]) -> Result<MergedFile> {
    backlot_model::refuse_mistaken_rename(files)?;
    let names = files.map(|file| file.display().to_string());
    let bytes = [read_file(files[0])?, read_file(files[1])?, read_file(files[2])?];
    let merged = merge_files([0, 1, 2].map(|side| (names[side].as_str(), &bytes[side][..])))?;
    write_atomically(files[1], merged.text.as_bytes())?;
    Ok(merged)
}

pub(super) fn merge(files: [&Path; 3], json: bool) -> ExitCode {
    let conflicts = merged(files).map(|merged| merged.conflicts);
    let is_clean = conflicts.as_ref().is_ok_and(Vec::is_empty);
    let report = |conflicts: Vec<String>| {
        for place in conflicts.iter().take(20) {
            eprintln!("conflict: {place}");
        }
        let text = match conflicts.len() {
            0 => String::new(),
            count => format!(
                "{count} in conflict. Both values are kept; open the project in Backlot to choose, then save and `git add`"
            ),
        };
        Report {
            json: json!({ "conflicts": conflicts }),
            text,
        }
    };
    let printed = Report::finish(conflicts.map(report), json);
    if is_clean { printed } else { ExitCode::FAILURE }
}

/// A line for each conflict that waits for a choice.
pub(super) fn unresolved(document: &Document) -> Vec<String> {
    let line = |conflict: &Conflict| {
        let scene = conflict.asset().and_then(|path| document.scene(&path));
        format!(
            "{}, {}: a merge left two values; choose one in the editor",
            conflict.file,
            conflict.place(scene.map(|scene| &**scene))
        )
    };
    document.conflicts().map(line).collect()
}
