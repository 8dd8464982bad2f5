//! The frame around the panels: the top bar, the dock or the start screen, and the status bar.

pub mod dock;
pub mod start;
mod status;
mod top_bar;

use crate::App;
use crate::theme::{self, colors};
use egui::{CentralPanel, Frame, Margin, Panel, Ui};

/// `frame_time` is what the last frame cost the CPU, in seconds.
pub fn show(app: &mut App, ui: &mut Ui, frame_time: Option<f32>) {
    let bar = Frame::NONE
        .fill(colors(ui).window)
        .inner_margin(Margin::symmetric(theme::PAD as i8, 0));
    Panel::top("top bar")
        .exact_size(theme::TOP_BAR)
        .frame(bar)
        .show_separator_line(false)
        .show(ui, |ui| top_bar::show(app, ui));
    // The status bar tells what the viewport finds this frame, so its room is set aside now and filled last.
    let status = Panel::bottom("status bar")
        .exact_size(theme::STATUS_BAR)
        .frame(bar)
        .show_separator_line(false)
        .show(ui, |ui| ui.max_rect());
    let middle = bar.inner_margin(Margin::symmetric(theme::GAP as i8, 0));
    CentralPanel::no_frame().frame(middle).show(ui, |ui| {
        if app.project.is_some() {
            dock::show(app, ui)
        } else {
            start::show(app, ui)
        }
    });
    status::show(
        app,
        &mut ui.new_child(egui::UiBuilder::new().max_rect(status.inner)),
        frame_time,
    );

    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let (painter, rect) = (
            ui.ctx()
                .layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::unique("drop"))),
            ui.ctx().content_rect(),
        );
        painter.rect(
            rect,
            theme::RADIUS,
            colors(ui).window.gamma_multiply(0.8),
            (3.0, colors(ui).accent),
            egui::StrokeKind::Inside,
        );
        painter.text(
            rect.center(),
            egui::Align2::CENTER_CENTER,
            "Drop to import",
            theme::bold(theme::TITLE),
            colors(ui).text,
        );
    }
}
