//! The rows of the Export dialog that say which assets go into the game.

use crate::context::DialogCx;
use crate::theme::icons::ICON_CLOSE;
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton, dim, row};
use backlot_document::AssetPath;
use backlot_model::Editor;
use backlot_model::edits::assets::exporting;
use egui::Ui;
use std::collections::BTreeSet;

const CHOICES: [(bool, &str); 2] = [(false, "Those that the game needs"), (true, "All")];

fn mark(cx: &mut DialogCx, paths: BTreeSet<AssetPath>, is_marked: bool) {
    cx.edit(move |editor| editor.submit(exporting::mark_always_export(editor, &paths, is_marked)));
}

/// `left_out` are those that the game has asked for in the editor, and that an export would lack.
pub fn show(ui: &mut Ui, cx: &mut DialogCx, editor: &Editor, left_out: &[AssetPath]) {
    let document = editor.document();
    let settings = document.settings();
    let tip = "The game needs what its scenes use, and what its scripts name.";
    let current = CHOICES[usize::from(settings.export_all)].1;
    let choices = || CHOICES.map(|(all, name)| (all, name.to_owned())).into();
    if let Some(all) = row(ui, "Assets", tip, |ui| {
        widgets::choice(ui, "Assets to export", current, choices)
    }) {
        cx.edit(move |editor| editor.submit(exporting::set_export_all(editor, all)));
    }
    if settings.export_all {
        return;
    }
    let is_unmarked = |path: &&AssetPath| settings.export_mark_of(path).is_none();
    let unmarked = || {
        let assets = document.assets().map(|(path, _)| path);
        let listed = assets.filter(|path| editor.catalog().entry(path).is_some());
        let all = editor.catalog().folders().iter().chain(listed);
        all.filter(is_unmarked)
            .map(|path| (path.clone(), path.to_string()))
            .collect()
    };
    let tip = "For assets whose names a script puts together as it runs.";
    let add = "Add an asset or a folder";
    if let Some(path) = row(ui, "Always export", tip, |ui| {
        widgets::choice(ui, "Always export", add, unmarked)
    }) {
        mark(cx, [path].into(), true);
    }
    egui::ScrollArea::vertical()
        .max_height(4.5 * theme::ROW)
        .show(ui, |ui| {
            for path in &settings.always_export {
                row(ui, "", "", |ui| {
                    if ui
                        .add(IconButton::new(ICON_CLOSE, &format!("Do not always export {path}")))
                        .clicked()
                    {
                        mark(cx, [path.clone()].into(), false);
                    }
                    dim(ui, path.as_str());
                });
            }
        });
    let lacking: BTreeSet<AssetPath> = left_out.iter().filter(is_unmarked).cloned().collect();
    if !lacking.is_empty() {
        let what = backlot_model::edits::assets::organising::describe(&lacking);
        let warning = format!("As you played, the game asked for {what}, which the export would lack.");
        ui.add(egui::Label::new(egui::RichText::new(warning).color(colors(ui).accent_text)).wrap());
        if ui.button(format!("Always export {what}")).clicked() {
            mark(cx, lacking, true);
        }
    }
}
