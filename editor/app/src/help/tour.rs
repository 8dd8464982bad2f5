//! The tour: a card that goes from panel to panel. The editor works all the while.

use crate::App;
use crate::shell::dock::Pane;
use crate::theme::{self, colors};
use crate::widgets;
use backlot_model::Action;
use egui::{Align2, Context, Order, Rect, vec2};

const WIDTH: f32 = 300.0;

/// The panel that each step is about, or else the top bar; its title; and its text.
fn steps(app: &App) -> [(Option<Pane>, &'static str, String); 5] {
    let key = |action| app.preferences.keys.text(action);
    let around = match app.editor().is_some_and(backlot_model::Editor::is_spatial) {
        true => "The wheel zooms, the middle button orbits, and the right one flies with WASD.",
        false => "The wheel zooms, and the middle button pans.",
    };
    [
        (Some(Pane::Viewport), "This is your level", format!("Click things to select them, and drag to move them. {around} The bar at the bottom always says what the mouse does.")),
        (Some(Pane::Outliner), "All that is in it", "Click a tile layer here to paint on it. The Add menu has characters, pickups, goals and more, which work at once.".into()),
        (Some(Pane::Inspector), "What is selected", "Drag a number to change it, or pick the tiles to paint with. Add component gives a thing health, physics or rules.".into()),
        (Some(Pane::Assets), "Your own art", "Drop images, models, sounds or maps on the window, and drag them from here into the level.".into()),
        (None, "Play it, and ship it", format!("{} plays, and {} pauses to rewind and edit. Export makes a game that runs without Backlot. {} explains whatever the mouse is over.", key(Action::PlayGame), key(Action::Pause), key(Action::Manual))),
    ]
}

/// Returns the step to show next.
pub fn show(app: &mut App, ctx: &Context, step: usize) -> Option<usize> {
    let (steps, screen) = (steps(app), ctx.content_rect());
    let ((pane, title, text), is_last) = (steps.get(step)?, step + 1 == steps.len());
    pane.iter().for_each(|pane| app.preferences.layout.reveal(*pane));
    let target = pane
        .and_then(|pane| app.preferences.layout.rect_of(pane))
        .unwrap_or(screen.with_max_y(screen.top() + theme::TOP_BAR));
    let gap = vec2(theme::PAD, theme::PAD);
    let (pivot, at) = match pane {
        None => (Align2::CENTER_TOP, target.center_bottom() + gap * vec2(0.0, 1.0)),
        Some(Pane::Viewport) => (Align2::CENTER_BOTTOM, target.center_bottom() - gap * vec2(0.0, 2.0)),
        _ if target.center().x < screen.center().x => (Align2::LEFT_TOP, target.right_top() + gap),
        _ => (Align2::RIGHT_TOP, target.left_top() + gap * vec2(-1.0, 1.0)),
    };
    let card = egui::Area::new(egui::Id::unique("tour"))
        .order(Order::Middle)
        .pivot(pivot)
        .fixed_pos(at);
    let shown = card.show(ctx, |ui| {
        outline(ui, target);
        let frame = egui::Frame::window(ui.style()).stroke((1.0, colors(ui).accent));
        frame.show(ui, |ui| {
            ui.set_width(WIDTH);
            widgets::strong(ui, *title);
            ui.label(text);
            ui.add_space(theme::GAP);
            widgets::from_right(ui, theme::BUTTON, |ui| {
                let goes_on = widgets::primary(ui, if is_last { "Open the tutorial" } else { "Next" }, true).clicked();
                let ends = ui
                    .add(
                        egui::Button::new(if is_last { "Done" } else { "Skip the tour" })
                            .min_size(vec2(0.0, theme::BUTTON)),
                    )
                    .clicked();
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    widgets::dim(ui, format!("{} of {}", step + 1, steps.len()))
                });
                (goes_on, ends)
            })
        })
    });
    let (goes_on, ends) = shown.inner.inner;
    (goes_on && is_last).then(|| app.read(super::TUTORIAL));
    (!ends).then_some(step + usize::from(goes_on))
}

fn outline(ui: &egui::Ui, target: Rect) {
    ui.ctx().layer_painter(ui.layer_id()).rect_stroke(
        target,
        theme::RADIUS,
        (2.0, colors(ui).accent),
        egui::StrokeKind::Inside,
    );
}
