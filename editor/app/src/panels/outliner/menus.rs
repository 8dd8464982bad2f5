//! The menus of the right button, in the Outliner and in the viewport.

use crate::context::{Cx, offered};
use backlot_model::Action;
use egui::Ui;

/// What the right button offers for selected entities, here and in the viewport.
const ENTITY_MENU: &[&[Action]] = &[
    &[
        Action::Cut,
        Action::Copy,
        Action::Paste,
        Action::Duplicate,
        Action::Delete,
        Action::Rename,
    ],
    &[Action::Group, Action::Ungroup, Action::Hide, Action::Lock],
    &[Action::MakePrefab, Action::OpenPrefab, Action::Unpack],
    &[
        Action::DropToFloor,
        Action::Settle,
        Action::BringToFront,
        Action::SendToBack,
        Action::FrameSelection,
    ],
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
    for (_, actions) in Action::SECTIONS
        .iter()
        .filter(|(menu, _)| menu.starts_with("Add/Joint"))
    {
        ui.menu_button("Add a joint", |ui| cx.menu_items(ui, actions));
    }
}

pub fn add_menu(ui: &mut Ui, cx: &mut Cx) {
    sections(
        ui,
        cx,
        Action::SECTIONS
            .iter()
            .filter(|(menu, _)| *menu == "Add")
            .map(|(_, actions)| *actions),
    );
    ui.separator();
    for (name, actions) in Action::SECTIONS
        .iter()
        .filter_map(|(menu, actions)| Some((menu.strip_prefix("Add/")?, actions)))
    {
        ui.menu_button(name, |ui| cx.menu_items(ui, actions));
    }
}

fn sections<'a>(ui: &mut Ui, cx: &mut Cx, sections: impl Iterator<Item = &'a [Action]>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let sections: Vec<_> = sections
        .map(|actions| offered(Some(cx.editor), actions))
        .filter(|actions| !actions.is_empty())
        .collect();
    for (index, actions) in sections.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        cx.menu_items(ui, actions);
    }
}
