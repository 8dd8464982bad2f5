//! The tour: a card that goes from panel to panel. The editor works all the while.

use crate::preferences::layout::PanelId;
use crate::theme::{self, colors};
use crate::workspace::Workspace;
use crate::{panels, widgets};
use backlot_model::Editor;
use egui::{Align2, Context, Order, Rect, vec2};

const WIDTH: f32 = 300.0;

/// One card of the tour.
struct Step {
    /// `None` for the top bar.
    panel: Option<PanelId>,
    title: &'static str,
    text: String,
}

pub enum Next {
    Step(usize),
    Tutorial,
    End,
}

fn steps(workspace: &Workspace) -> [Step; 5] {
    let key = |action| workspace.preferences.keys.text(action);
    let around = if workspace.editor().is_some_and(Editor::is_spatial) {
        "The wheel zooms, the middle button orbits, and the right one flies with WASD."
    } else {
        "The wheel zooms, and the middle button pans."
    };
    [
        Step {
            panel: Some(PanelId::VIEWPORT),
            title: "This is your level",
            text: format!(
                "Click things to select them, and drag to move them. {around} \
                 The bar at the bottom always says what the mouse does."
            ),
        },
        Step {
            panel: Some(panels::outliner::ID),
            title: "All that is in it",
            text: "Click a tile layer here to paint on it. \
                   The Add menu has characters, pickups, goals and more, which work at once."
                .into(),
        },
        Step {
            panel: Some(panels::inspector::ID),
            title: "What is selected",
            text: "Drag a number to change it, or pick the tiles to paint with. \
                   Add component gives a thing health, physics or rules."
                .into(),
        },
        Step {
            panel: Some(panels::assets::ID),
            title: "Your own art",
            text: "Drop images, models, sounds or maps on the window, and drag them from here into the level.".into(),
        },
        Step {
            panel: None,
            title: "Play it, and ship it",
            text: format!(
                "{} plays, and {} pauses to rewind and edit. Export makes a game that runs without Backlot. \
                 {} explains whatever the mouse is over.",
                key("PlayGame"),
                key("Pause"),
                key("Manual")
            ),
        },
    ]
}

pub fn show(workspace: &mut Workspace, ctx: &Context, step: usize) -> Next {
    let steps = steps(workspace);
    let screen = ctx.content_rect();
    let Some(Step { panel, title, text }) = steps.get(step) else {
        return Next::End;
    };
    let is_last = step + 1 == steps.len();
    if let Some(panel) = panel {
        workspace.reveal(panel.clone());
    }
    let target = panel
        .as_ref()
        .and_then(|panel| workspace.preferences.layout.rect_of(panel))
        .unwrap_or(screen.with_max_y(screen.top() + theme::TOP_BAR));
    let gap = vec2(theme::PAD, theme::PAD);
    let (pivot, at) = match panel {
        None => (Align2::CENTER_TOP, target.center_bottom() + gap * vec2(0.0, 1.0)),
        Some(panel) if *panel == PanelId::VIEWPORT => {
            (Align2::CENTER_BOTTOM, target.center_bottom() - gap * vec2(0.0, 2.0))
        }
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
    if goes_on && is_last {
        Next::Tutorial
    } else if ends {
        Next::End
    } else {
        Next::Step(step + usize::from(goes_on))
    }
}

fn outline(ui: &egui::Ui, target: Rect) {
    ui.ctx().layer_painter(ui.layer_id()).rect_stroke(
        target,
        theme::RADIUS,
        (2.0, colors(ui).accent),
        egui::StrokeKind::Inside,
    );
}
