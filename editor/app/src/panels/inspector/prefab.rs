//! What the Inspector shows of prefabs: where an instance comes from, and what can be done about it.

use crate::context::Cx;
use crate::theme::{self, colors};
use crate::widgets::dim;
use backlot_document::Entity;
use backlot_model::Overrides;
use backlot_model::edits::entities::overrides;
use egui::{RichText, Ui};

pub fn header(ui: &mut Ui, cx: &mut Cx, entity: &Entity) {
    ui.spacing_mut().item_spacing = egui::Vec2::splat(theme::GAP);
    if cx
        .editor
        .scene()
        .is_some_and(|scene| scene.properties.root == Some(entity.id))
    {
        ui.add_space(theme::GAP);
        dim(
            ui,
            "Each instance of this prefab stands for this entity, with a Transform of its own.",
        );
    }
    let Some(path) = overrides::prefab_of(cx.editor, entity) else {
        return;
    };
    let name = cx
        .editor
        .document()
        .asset(path)
        .map_or(path.file_name(), |asset| asset.name(path));
    let changes = match overrides::overrides(cx.editor, entity, Overrides::All).len() {
        0 => String::new(),
        1 => " · 1 override".into(),
        count => format!(" · {count} overrides"),
    };
    let role = if entity.part.is_some() { "Part" } else { "Instance" };
    ui.add_space(theme::GAP);
    ui.label(RichText::new(format!("{role} of {name}{changes}")).color(colors(ui).prefab));
    ui.horizontal_wrapped(|ui| {
        for (label, action) in [
            ("Open", "OpenPrefab"),
            ("Revert", "RevertOverrides"),
            ("Apply", "ApplyOverrides"),
            ("Unpack", "Unpack"),
        ] {
            if ui
                .add_enabled(cx.editor.can(action), egui::Button::new(label))
                .on_hover_text(cx.keys.tip(action))
                .clicked()
            {
                cx.request(action);
            }
        }
    });
}
