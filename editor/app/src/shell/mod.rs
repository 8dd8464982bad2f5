//! The frame around the panels: the top bar, the dock or the start screen, the status bar, help and dialogs.

pub mod dock;
pub mod help;
mod modal;
mod start;
mod status;
mod top_bar;

use crate::media::Sounds;
use crate::theme::{self, colors};
use crate::widgets;
use crate::workspace::Workspace;
use crate::workspace::project::Project;
use backlot_model::CommandId;
use backlot_player::Pads;
use dock::Dock;
use egui::{CentralPanel, Frame, Margin, Panel, Ui};
use help::Help;
use std::cell::LazyCell;

/// What the menus and the palette ask about a command.
pub trait CommandStatus {
    /// Whether it can be done just now.
    fn can(&self, project: Option<&Project>, id: CommandId) -> bool;

    /// Whether it is on, if it is a switch.
    fn is_on(&self, workspace: &Workspace, id: CommandId) -> Option<bool>;
}

pub struct Shell {
    pub dock: Dock,
    pub help: Help,
    pub sounds: Sounds,
    /// Looked for when a game or the Input page first wants them.
    pads: LazyCell<Pads>,
}

impl Shell {
    pub fn new(workspace: &Workspace) -> Self {
        Self {
            dock: Dock::new(workspace),
            help: Help::default(),
            sounds: Sounds::default(),
            pads: LazyCell::new(Pads::default),
        }
    }

    /// `frame_time` is what the last frame cost the CPU, in seconds.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        commands: &dyn CommandStatus,
        frame_time: Option<f32>,
    ) {
        let bar = Frame::NONE
            .fill(colors(ui).window)
            .inner_margin(Margin::symmetric(theme::PAD as i8, 0));
        Panel::top("top bar")
            .exact_size(theme::TOP_BAR)
            .frame(bar)
            .show_separator_line(false)
            .show(ui, |ui| top_bar::TopBar { workspace, commands }.show(ui));
        // The status bar tells what the viewport finds this frame, so its room is set aside now and filled last.
        let status = Panel::bottom("status bar")
            .exact_size(theme::STATUS_BAR)
            .frame(bar)
            .show_separator_line(false)
            .show(ui, |ui| ui.max_rect());
        let middle = bar.inner_margin(Margin::symmetric(theme::GAP as i8, 0));
        CentralPanel::no_frame().frame(middle).show(ui, |ui| {
            if workspace.project.is_some() {
                self.dock.show(ui, workspace, &mut self.sounds, &mut self.pads);
            } else {
                start::show(workspace, ui);
            }
        });
        let status = &mut ui.new_child(egui::UiBuilder::new().max_rect(status.inner));
        status::show(workspace, status, &self.dock.hint, frame_time);
        invite_drop(ui);
        self.help.show(workspace, ui.ctx());
        modal::show(workspace, ui.ctx(), commands);
        widgets::ring_focus(ui);
    }
}

/// While files are dragged over the window.
fn invite_drop(ui: &Ui) {
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        let painter = ui
            .ctx()
            .layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::unique("drop")));
        let rect = ui.ctx().content_rect();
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
