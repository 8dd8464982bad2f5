//! The running game in the viewport, at the shape of its own window.

use super::pixels;
use crate::keys;
use crate::project::Cx;
use crate::theme::{self, colors};
use crate::widgets::{self, WHOLE};
use backlot_model::Action;
use egui::emath::GuiRounding;
use egui::{Event, Rect, Role, Sense, Ui, vec2};

pub fn show(ui: &mut Ui, cx: &mut Cx, hint: &mut Vec<String>) {
    let Some(play) = cx.editor.playing_mut() else { return };
    ui.input(|input| {
        for event in &input.events {
            match (event, keys::physical(event)) {
                (Event::WindowFocused(false), _) => play.runner.keyboard.release_all(),
                (_, Some((code, down))) => play.runner.keyboard.set(&code, down),
                _ => {}
            }
        }
        if !play.paused {
            play.runner.advance(input.stable_dt);
        }
    });
    if !play.paused {
        ui.ctx().request_repaint();
    }
    let Some(play) = cx.editor.playing() else { return };
    let game = play.runner.game();
    super::bars::strip(ui, |ui| {
        ui.add_space(theme::GAP);
        widgets::strong(
            ui,
            format!("{} {}", if play.paused { "Paused in" } else { "Playing" }, game.world().scene().properties.name),
        );
        ui.spacing_mut().item_spacing.x = 16.0;
        if cx.editor.scene_path().is_some_and(|open| open != game.world().path()) {
            let advice = format!(
                "This is the start scene; {} plays the one that you are editing",
                cx.keys.text(Action::PlayScene)
            );
            ui.colored_label(colors(ui).accent_text, advice);
        }
        ui.weak(format!("tick {}", game.ticks()));
        game.variables().iter().for_each(|(name, value)| drop(ui.weak(format!("{name} = {value}"))));
    });

    let (room, settings) = (ui.available_rect_before_wrap(), game.world().assets().settings());
    let shape = vec2(settings.window().x as f32, settings.window().y as f32);
    let rect = Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem())
        .round_to_pixels(ui.pixels_per_point());
    let response = widgets::named(ui.interact(room, egui::Id::unique("game"), Sense::click()), Role::Canvas, "Game");
    // The game holds the keyboard, or Tab and the arrows would walk through the editor's buttons.
    if !egui::Popup::is_any_open(ui.ctx()) && ui.memory(|memory| memory.top_modal_layer().is_none()) {
        response.request_focus();
        let filter =
            egui::EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
    }
    ui.painter().rect_filled(room, 0, colors(ui).window);
    let frame = play.runner.frame(pixels(ui, cx, rect));
    ui.painter().image(cx.pictures.draw(&frame), rect, WHOLE, theme::UNTINTED);

    hint.extend(
        [Action::Stop, Action::Pause]
            .map(|action| format!("{}: {}", cx.keys.text(action), action.label().to_lowercase())),
    );
    hint.extend(settings.actions.iter().map(|action| {
        format!(
            "{}: {}",
            action.keys.iter().map(|code| keys::code_label(code)).collect::<Vec<_>>().join(", "),
            action.name
        )
    }));
}
