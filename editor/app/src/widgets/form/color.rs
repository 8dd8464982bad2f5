//! The widgets for a colour.

use crate::theme::{self, colors};
use crate::widgets::{named, text};
use backlot_document::Color;
use egui::{Color32, Role, Sense, Ui, vec2};

/// A patch of colour that opens a picker.
pub fn swatch(ui: &mut Ui, name: &str, Color([r, g, b, a]): Color) -> Option<Color> {
    let mut picked = egui::ecolor::Hsva::from_srgba_unmultiplied([r, g, b, a]);
    let (rect, swatch) = ui.allocate_exact_size(vec2(34.0, theme::ROW), Sense::click());
    ui.painter().rect(
        rect.shrink2(vec2(0.0, 2.0)),
        theme::RADIUS,
        Color32::from(picked),
        (1.0, colors(ui).line),
        egui::StrokeKind::Inside,
    );
    let swatch = named(swatch, Role::ColorWell, &format!("{name} picker"));
    let picker = egui::Popup::menu(&swatch)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            // Grey has no hue, so the picker keeps its own while it still means the same colour.
            let kept = ui.data(|data| data.get_temp::<egui::ecolor::Hsva>(swatch.id));
            if let Some(new) = kept.filter(|kept| kept.to_srgba_unmultiplied() == [r, g, b, a]) {
                picked = new;
            }
            ui.spacing_mut().slider_width = 240.0;
            // The picker's first row has buttons for programmers, so it is laid out above the popup and clipped away.
            let room = ui.available_rect_before_wrap();
            let row = theme::ROW + ui.spacing().item_spacing.y;
            let mut picker = ui.new_child(egui::UiBuilder::new().max_rect(room.with_min_y(room.top() - row)));
            picker.shrink_clip_rect(egui::Rect::everything_below(room.top()));
            let changed = egui::color_picker::color_picker_hsva_2d(
                &mut picker,
                &mut picked,
                egui::color_picker::Alpha::OnlyBlend,
            );
            ui.allocate_space(vec2(240.0, picker.min_rect().bottom() - room.top()));
            ui.data_mut(|data| data.insert_temp(swatch.id, picked));
            changed
        });

    picker
        .filter(|picker| picker.inner)
        .map(|_| Color(picked.to_srgba_unmultiplied()))
}

/// A swatch, and the colour's digits.
pub fn color(ui: &mut Ui, name: &str, digits: &str, mixed: bool) -> Option<Color> {
    let picked = swatch(ui, name, Color::try_from(digits.to_owned()).unwrap_or(Color::WHITE));
    // Half-typed digits are no colour yet, so they are kept aside while the field has the keyboard.
    let id = ui.scope_id().with("digits");
    let mut typed = ui
        .data(|data| data.get_temp(id))
        .unwrap_or(if mixed { String::new() } else { digits.to_owned() });
    let response = text(ui, &mut typed, name, "—");
    let typing = response.has_focus();
    ui.data_mut(|data| {
        if typing {
            data.insert_temp(id, typed.clone());
        } else {
            data.remove::<String>(id)
        }
    });
    if response.changed()
        && let Ok(color) = Color::try_from(typed)
    {
        return Some(color);
    }
    picked
}
