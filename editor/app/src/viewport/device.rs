//! The game as a device shows it: the choice of one, and its screen in the viewport.

use crate::canvas::pixels;
use crate::context::Cx;
use crate::theme::icons::{ICON_MOBILE, ICON_SCREEN_ROTATION};
use crate::theme::{self, HALO, colors};
use crate::widgets::{self, IconButton, menu_item};
use backlot_document::Fit;
use backlot_model::viewport::screen;
use egui::emath::GuiRounding;
use egui::{Rect, Ui};
use glam::UVec2;

pub(super) fn picker(ui: &mut Ui, cx: &mut Cx) {
    let device = screen::device(cx.editor);
    let settings = cx.editor.document().settings().clone();
    let name = device.as_ref().map(|profile| profile.name.clone());
    widgets::dropdown(
        ui,
        ICON_MOBILE,
        "Preview a device",
        name.as_deref().unwrap_or("Any device"),
        |ui| {
            let all = settings.all_profiles().into_iter().map(|profile| Some(profile.name));
            let mut all: Vec<_> = all.collect();
            if settings.made_for.is_empty() {
                all.insert(0, None);
            }
            for offered in all {
                if menu_item(
                    ui,
                    offered.as_deref().unwrap_or("Any device"),
                    "",
                    Some(offered == name),
                    true,
                )
                .clicked()
                {
                    cx.edit(move |editor| editor.view_mut().profile = offered);
                }
            }
            ui.separator();
            cx.menu_items(ui, &["Devices"]);
        },
    );
    if device.is_some_and(|profile| profile.touch)
        && ui
            .add(IconButton::new(ICON_SCREEN_ROTATION, "Turn the device").large())
            .clicked()
    {
        cx.edit(|editor| editor.view_mut().turned = !editor.view().turned);
    }
}

/// For a game that has several. One that is playing takes the choice up too.
pub(super) fn language_picker(ui: &mut Ui, cx: &mut Cx) {
    let choices = cx.editor.document().language_choices();
    let code = cx
        .editor
        .playing()
        .map_or(cx.editor.view().language.as_str(), |play| play.runner.language());
    let [first, _, ..] = choices[..] else { return };
    let (shown, name) = choices
        .iter()
        .copied()
        .find(|(other, _)| *other == code)
        .unwrap_or(first);
    widgets::dropdown(ui, theme::icons::ICON_TRANSLATE, "Preview a language", name, |ui| {
        for (code, name) in choices {
            if menu_item(ui, name, code, Some(code == shown), true).clicked() {
                let code = code.to_owned();
                cx.edit(move |editor| {
                    if let Some(play) = editor.playing_mut() {
                        play.runner.choose_language(&code);
                    }
                    editor.view_mut().language = code;
                });
                ui.close();
            }
        }
    });
}

/// Fills `room` with the device's screen, or else with one of this shape. Returns the part that the game has, and its
/// size in pixels.
pub(super) fn screen(ui: &Ui, cx: &Cx, room: Rect, shape: UVec2) -> (Rect, UVec2) {
    let device = screen::device(cx.editor);
    let sizes = device.as_ref().map_or([shape; 2], |profile| {
        [profile.screen.max(profile.safe_screen()), profile.safe_screen()]
    });
    let [whole, safe] = sizes.map(|size| egui::Vec2::from(size.as_vec2().to_array()));
    let fit = ((room.size() - egui::Vec2::splat(if device.is_some() { 4.0 * theme::PAD } else { 0.0 })) / whole)
        .min_elem()
        .max(0.01);
    let [whole, safe] = [whole, safe]
        .map(|size| Rect::from_center_size(room.center(), size * fit).round_to_pixels(ui.pixels_per_point()));
    if device.is_some() {
        ui.painter().rect(
            whole.expand(6.0),
            12,
            HALO.to_opaque(),
            (1.0, colors(ui).dim),
            egui::StrokeKind::Outside,
        );
    }
    (
        safe,
        pixels(ui, cx, safe).min(device.map_or(UVec2::MAX, |profile| profile.safe_screen())),
    )
}

/// Says why the game would not start there, if it would not.
pub(super) fn stop_notice(ui: &Ui, fit: &Fit, rect: Rect) {
    if let Some(loss) = fit.losses.iter().find(|loss| loss.breaks) {
        let ink = theme::ink(backlot_model::Ink::Hover);
        let galley = ui
            .painter()
            .layout(loss.to_string(), theme::font(theme::TEXT), ink, rect.width() * 0.8);
        ui.painter().rect_filled(rect, 0, HALO);
        ui.painter().galley(rect.center() - galley.size() / 2.0, galley, ink);
    }
}

/// Where all of a picture lies whose shown part fills `rect`.
pub(super) fn uncut(frame: &backlot_world::Frame, rect: Rect) -> Rect {
    rect.expand2(egui::Vec2::from(frame.cut.as_vec2().to_array()) * rect.width() / frame.shown_size().x as f32)
}
