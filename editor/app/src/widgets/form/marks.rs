//! The marks beside a row: the diamond that sets a key, and the sign of an override.

use crate::theme::icons::ICON_UNDO;
use crate::theme::{self, colors};
use crate::widgets::{menu_item, named, paint_icon};
use backlot_model::KeyMark;
use egui::{Role, Sense, Ui, vec2};

/// At the end of the label of the row at `corner`. Returns whether it was clicked.
pub fn diamond(ui: &Ui, corner: egui::Pos2, label: &str, mark: KeyMark) -> bool {
    let at = egui::Rect::from_min_size(corner + vec2(theme::LABEL_COLUMN - 11.0, 0.0), vec2(16.0, theme::ROW));
    let name = format!("Key {label}");
    let button = named(
        ui.interact(at, ui.scope_id().with(&name), Sense::click()),
        Role::Button,
        &name,
    );
    let colors = colors(ui);
    let (fill, edge, tip) = match mark {
        KeyMark::Plain => (
            colors.panel,
            if button.hovered() {
                colors.text
            } else {
                colors.dim.gamma_multiply(0.55)
            },
            "Animate this: set a key at the Timeline's playhead",
        ),
        KeyMark::Tracked => (
            colors.panel,
            colors.accent_text,
            "This is animated. Set a key at the playhead",
        ),
        KeyMark::Keyed => (colors.accent, colors.accent_text, "Remove the key at the playhead"),
    };
    ui.painter().rect_filled(at, 0, colors.panel);
    let corners = [(0.0, -4.5), (4.5, 0.0), (0.0, 4.5), (-4.5, 0.0)].map(|by| at.center() + egui::Vec2::from(by));
    ui.painter()
        .add(egui::Shape::convex_polygon(corners.into(), fill, (1.2, edge)));
    button.on_hover_text(tip).clicked()
}

/// A bar beside the row at `corner`, and a button at the end of its label. Returns what [`override_menu`] does.
pub fn override_mark(ui: &Ui, corner: egui::Pos2, column: f32, label: &str) -> Option<bool> {
    let color = colors(ui).prefab;
    let name = format!("{label} is overridden");
    ui.painter().rect_filled(
        egui::Rect::from_min_size(corner + vec2(-7.0, 3.0), vec2(3.0, theme::ROW - 6.0)),
        1,
        color,
    );
    let at = egui::Rect::from_min_size(corner + vec2(column - 31.0, 0.0), vec2(20.0, theme::ROW));
    let button = named(
        ui.interact(at, ui.scope_id().with(&name), Sense::click()),
        Role::Button,
        &name,
    );
    ui.painter().rect_filled(
        at,
        theme::RADIUS,
        if button.hovered() {
            colors(ui).hover
        } else {
            colors(ui).panel
        },
    );
    paint_icon(ui.painter(), at.center(), ICON_UNDO, theme::ICON, color);
    egui::Popup::menu(&button.on_hover_text("This differs from the prefab"))
        .show(override_menu)?
        .inner
}

/// Returns `true` to apply the value to the prefab, and `false` to revert it.
pub fn override_menu(ui: &mut Ui) -> Option<bool> {
    let [revert, apply] =
        ["Revert this", "Apply this to the prefab"].map(|label| menu_item(ui, label, "", None, true).clicked());
    (revert || apply).then_some(apply)
}
