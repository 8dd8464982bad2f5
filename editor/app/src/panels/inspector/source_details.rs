//! Where the selected asset came from, and how that file is on this machine.

use crate::context::Cx;
use crate::theme::{self, colors};
use crate::widgets::{self, dim};
use backlot_document::AssetPath;
use backlot_import::SourceState;
use egui::Ui;

pub fn show(ui: &mut Ui, cx: &mut Cx, path: &AssetPath) {
    let Some((_, link)) = cx.editor.document().link_of(path) else {
        return;
    };
    ui.add_space(theme::GAP);
    widgets::heading(ui, "Source");
    ui.label(&link.source);
    match cx.shared.sources.get(&link.id) {
        Some(SourceState::Imported) | None => dim(ui, "When it is saved, the change comes in here."),
        Some(SourceState::Changed) => {
            ui.colored_label(colors(ui).accent_text, "It has changed since. Reimport brings that in.")
        }
        Some(SourceState::Older) => dim(ui, "The project has a newer version than this file, and keeps that."),
        Some(SourceState::Absent) => dim(ui, "It is not on this machine. The asset works without it."),
        Some(SourceState::NotChosen) => dim(
            ui,
            "It lies outside the project. To follow it on this machine, choose it with Relink.",
        ),
    };
}
