//! Which assets an export holds besides those that the project names.

use super::organising::describe;
use crate::editor::Editor;
use crate::editor::transaction::EditResult;
use crate::edits::settings::edit_settings;
use backlot_document::{AssetPath, Document, Problem, Remedy};
use std::collections::BTreeSet;

/// Gives assets or folders the mark Always export, or takes it from them.
pub fn mark_always_export(editor: &Editor, paths: &BTreeSet<AssetPath>, is_marked: bool) -> EditResult {
    let verb = if is_marked {
        "Always export"
    } else {
        "Do not always export"
    };
    edit_settings(editor, format!("{verb} {}", describe(paths)), |settings| {
        settings.always_export.retain(|mark| !paths.contains(mark));
        if is_marked {
            settings.always_export.extend(paths.iter().cloned());
            settings.always_export.sort();
        }
    })
}

pub fn set_export_all(editor: &Editor, export_all: bool) -> EditResult {
    let label = if export_all {
        "Export every asset"
    } else {
        "Export only what is needed"
    };
    edit_settings(editor, label, |settings| settings.export_all = export_all)
}

/// Of the assets that a game has asked for by name, those that an export would lack.
pub fn left_out(document: &Document, named: &BTreeSet<AssetPath>) -> Vec<Problem> {
    if named.is_empty() {
        return Vec::new();
    }
    let game = document.used();
    let is_left_out = |path: &&AssetPath| document.asset(path).is_some() && game.asset(path).is_none();
    let problem = |path: &AssetPath| {
        let message = "the game has asked for it by a name that was put together as it ran, so an export would lack it";
        let mut problem = Problem::of_file(path.as_str(), message.into());
        problem.remedy = Some(Remedy::AlwaysExport);
        problem
    };
    named.iter().filter(is_left_out).map(problem).collect()
}
