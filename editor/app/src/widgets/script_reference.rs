//! The scripts' reference, to search.

use super::{dim, heading, search};
use crate::theme;
use egui::{RichText, Ui};
use std::sync::LazyLock;

const INTRODUCTION: &str = "In an event, this is the entity. \
    this.speed is a field of its script, and this.Sprite.frame one of a component.";

static ENTRIES: LazyLock<Vec<backlot_sim::ScriptEntry>> = LazyLock::new(backlot_sim::script_reference);

pub fn script_reference(ui: &mut Ui, wanted: &mut String) {
    search(ui, wanted, "Search the reference");
    let wanted = wanted.to_lowercase();
    let mut section = "";
    egui::ScrollArea::vertical()
        .id_salt("reference")
        .auto_shrink(false)
        .show(ui, |ui| {
            dim(ui, INTRODUCTION);
            for entry in ENTRIES.iter().filter(|entry| {
                format!("{} {}", entry.usage, entry.doc)
                    .to_lowercase()
                    .contains(&wanted)
            }) {
                if std::mem::replace(&mut section, entry.section) != entry.section {
                    heading(ui, section);
                }
                ui.label(
                    RichText::new(&entry.usage)
                        .font(theme::code_font())
                        .color(theme::syntax(ui, theme::Syntax::Call)),
                );
                dim(ui, entry.doc.replace('`', ""));
            }
        });
}
