//! The menus of the right button, in the Outliner and in the viewport.

use crate::context::{Cx, offered};
use backlot_model::CommandId;
use backlot_model::editor::menus;
use egui::Ui;

/// What the right button offers for selected entities, here and in the viewport.
const ENTITY_MENU: &[&[CommandId]] = &[
    &["Cut", "Copy", "Paste", "Duplicate", "Delete", "Rename"],
    &["Group", "Ungroup", "Hide", "Lock"],
    &["MakePrefab", "OpenPrefab", "Unpack"],
    &["DropToFloor", "Settle", "BringToFront", "SendToBack", "FrameSelection"],
];

/// What the right button offers in the viewport.
pub fn selection_menu(ui: &mut Ui, cx: &mut Cx) {
    if cx.editor.selection().is_empty() {
        add_menu(ui, cx)
    } else {
        entity_menu(ui, cx)
    }
}

pub fn entity_menu(ui: &mut Ui, cx: &mut Cx) {
    sections(ui, cx, ENTITY_MENU.iter().copied());
    let joints = cx.editor.commands().in_section(menus::JOINTS);
    ui.menu_button("Add a joint", |ui| cx.menu_items(ui, &joints));
}

pub fn add_menu(ui: &mut Ui, cx: &mut Cx) {
    let all = cx.editor.commands().sections();
    let plain = all.iter().filter(|(section, _)| section.menu == "Add");
    sections(ui, cx, plain.map(|(_, ids)| ids.as_slice()));
    ui.separator();
    for (section, ids) in &all {
        if let Some(name) = section.menu.strip_prefix("Add/") {
            ui.menu_button(name, |ui| cx.menu_items(ui, ids));
        }
    }
}

fn sections<'a>(ui: &mut Ui, cx: &mut Cx, sections: impl Iterator<Item = &'a [CommandId]>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let sections: Vec<_> = sections
        .map(|ids| offered(cx.editor.commands(), Some(cx.editor), ids))
        .filter(|ids| !ids.is_empty())
        .collect();
    for (index, ids) in sections.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        cx.menu_items(ui, ids);
    }
}
