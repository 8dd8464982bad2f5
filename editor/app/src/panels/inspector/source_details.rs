//! Where the selected asset came from, and how that file is on this machine.

use crate::context::Cx;
use crate::panels::assets::source_commands;
use crate::theme::{self, colors};
use crate::widgets::{self, dim};
use backlot_document::{AssetKind, AssetPath};
use backlot_import::SourceState;
use egui::Ui;

pub fn show(ui: &mut Ui, cx: &mut Cx, kind: AssetKind, path: &AssetPath) {
    let link = cx.editor.document().link_of(path);
    if link.is_none() && !kind.is_foreign() {
        return;
    }
    ui.add_space(theme::GAP);
    widgets::heading(ui, "Source");
    if let Some((_, link)) = link {
        ui.label(&link.source);
        describe(ui, cx.shared.sources.get(&link.id));
    }
    ui.horizontal_wrapped(|ui| {
        for id in source_commands(cx, kind, path) {
            if ui.button(cx.label(id)).clicked() {
                cx.request(id);
            }
        }
    });
    ui.add_space(theme::GAP);
    widgets::rule(ui);
}

fn describe(ui: &mut Ui, state: Option<&SourceState>) {
    let text = match state {
        Some(SourceState::Imported) | None => "Changes come in when it is saved.",
        Some(SourceState::Changed) => {
            ui.colored_label(colors(ui).accent_text, "It has changed since. Reimport brings that in.");
            return;
        }
        Some(SourceState::Older) => "The project has a newer version than this file, and keeps that.",
        Some(SourceState::Absent) => "It is not on this machine. The asset works without it.",
        Some(SourceState::NotChosen) => {
            "It lies outside the project. To follow it on this machine, choose it with Relink."
        }
    };
    dim(ui, text);
}
