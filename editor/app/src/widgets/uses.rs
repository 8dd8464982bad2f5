//! A list of the places where something is used.

use super::{named, paint_icon, paint_text, row_background};
use crate::theme::{self, colors, icons};
use backlot_document::{AssetKind, Match};
use egui::{Align2, Role, ScrollArea, Sense, Ui, vec2};

const ROW: f32 = 38.0;

/// Returns the one that was clicked.
pub fn use_list<'a>(ui: &mut Ui, uses: &'a [Match], most_height: f32) -> Option<&'a Match> {
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt("uses").max_height(most_height);
        area.auto_shrink([false, true])
            .show_rows(ui, ROW, uses.len(), |ui, shown| {
                for found in &uses[shown] {
                    if row(ui, found).clicked() {
                        clicked = Some(found);
                    }
                }
            });
    });
    clicked
}

fn row(ui: &mut Ui, found: &Match) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    let colors = colors(ui);
    row_background(ui, rect, false, response.hovered());
    let icon = AssetKind::of(found.file()).map_or(icons::ICON_SETTINGS, |(kind, _)| icons::of_asset(kind));
    let at = rect.left_center() + vec2(14.0, 0.0);
    paint_icon(ui.painter(), at, icon, theme::ICON, colors.dim);
    let text = rect.with_min_x(rect.left() + 30.0).shrink2(vec2(0.0, 3.0));
    let (large, small) = (theme::font(theme::TEXT), theme::font(theme::SMALL));
    paint_text(ui, text, Align2::LEFT_TOP, &found.place, large, colors.text);
    paint_text(ui, text, Align2::LEFT_BOTTOM, found.file(), small, colors.dim);
    let label = found.to_string();
    named(response, Role::ListItem, &label).on_hover_text(format!("{label}\nClick to go there"))
}
