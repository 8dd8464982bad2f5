//! The bar under a game: its time to drag through, slow motion, and what else there is to do with a run.

use crate::context::Cx;
use crate::theme::icons::ICON_SLOW_MOTION_VIDEO;
use crate::theme::{self, colors};
use crate::widgets::{self, dropdown, strip};
use backlot_model::play::playtest;
use egui::{Align2, Rect, Role, Sense, Ui, pos2, vec2};

pub const HEIGHT: f32 = theme::BUTTON + 2.0 * theme::GAP;
const SPEEDS: [f32; 5] = [1.0, 0.5, 0.25, 0.1, 2.0];
/// The bar spans at least so many seconds, so that it does not race at the start of a run.
const SHORTEST: f32 = 5.0;

pub fn hint(cx: &Cx) -> Vec<String> {
    let keys = [("Watch", "watch that"), ("Pause", "take over"), ("Stop", "stop")];
    let keys = keys.map(|(id, what)| format!("{}: {what}", cx.keys.text(id)));
    [
        "Drag the bar: rewind".to_owned(),
        "Change anything: the yellow trail shows what would follow".to_owned(),
    ]
    .into_iter()
    .chain(keys)
    .collect()
}

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    strip(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for id in ["Pause", "Watch"] {
            cx.command_button(ui, id);
        }
        widgets::from_right(ui, theme::BUTTON, |ui| {
            for id in ["SaveReplay", "ShowColliders", "FreeCamera"] {
                cx.command_button(ui, id);
            }
            let Some(play) = cx.editor.playing() else { return };
            dropdown(
                ui,
                ICON_SLOW_MOTION_VIDEO,
                "Slow motion",
                &format!("{}×", play.speed),
                |ui| {
                    for speed in SPEEDS {
                        if widgets::menu_item(ui, &format!("{speed}× speed"), "", Some(play.speed == speed), true)
                            .clicked()
                        {
                            cx.edit(move |editor| {
                                if let Some(play) = editor.playing_mut() {
                                    play.speed = speed;
                                }
                            });
                            ui.close();
                        }
                    }
                },
            );
            track(ui, cx);
        });
    });
}

fn track(ui: &mut Ui, cx: &mut Cx) {
    let (Some(play), colors) = (cx.editor.playing(), colors(ui)) else {
        return;
    };
    let now = play.runner.game().ticks();
    let reach = play.runner.reach();
    let tick = cx.editor.document().settings().tick();
    let clock = ui.allocate_exact_size(vec2(60.0, theme::BUTTON), Sense::hover());
    let ink = if play.is_paused() {
        colors.accent_text
    } else {
        colors.text
    };
    widgets::paint_text(
        ui,
        clock.0,
        Align2::RIGHT_CENTER,
        &format!("{:.2} s", now as f32 * tick),
        theme::font(theme::TEXT),
        ink,
    );
    clock.1.on_hover_text(format!(
        "Tick {now}. Rewinding takes {:.1} MB.",
        play.runner.rewind_bytes() as f32 / 1e6
    ));

    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::BUTTON), Sense::click_and_drag());
    let line = rect.shrink2(vec2(theme::PAD, 11.0));
    let span = ((reach.end() - reach.start()) as f32).max(SHORTEST / tick);
    let x = |at: u64| line.left() + line.width() * at.saturating_sub(*reach.start()) as f32 / span;
    for (end, color) in [
        (line.right(), colors.field),
        (x(*reach.end()), colors.dim.gamma_multiply(0.6)),
        (x(now), colors.accent),
    ] {
        ui.painter().rect_filled(line.with_max_x(end), 3, color);
    }
    for (at, _) in play.runner.edits().filter(|(at, _)| reach.contains(at)).take(1000) {
        ui.painter().rect_filled(
            Rect::from_center_size(pos2(x(at), line.center().y), vec2(2.0, 18.0)),
            1,
            colors.prefab,
        );
    }
    let radius = if response.hovered() || response.dragged() {
        8.0
    } else {
        7.0
    };
    ui.painter()
        .circle(pos2(x(now), line.center().y), radius, colors.text, (2.0, colors.panel));
    let response =
        widgets::named(response, Role::Slider, "Time").on_hover_text("Drag to rewind. Blue marks are your changes.");
    if let Some(at) = response.interact_pointer_pos() {
        let tick = reach.start() + (((at.x - line.left()) / line.width()).clamp(0.0, 1.0) * span).round() as u64;
        cx.edit(move |editor| playtest::seek(editor, tick));
        ui.ctx().request_repaint();
    }
}
