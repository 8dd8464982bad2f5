//! An export as it runs, and then what it made or what stopped it.

use crate::checks::export::ExportKind;
use crate::context::{Dialog, DialogCx, Reply, Request, Then};
use crate::dialogs::{buttons, close_button, secondary};
use crate::theme::icons::ICON_ERROR;
use crate::theme::{self, colors};
use crate::widgets::{self, dim};
use backlot_document::Problem;
use backlot_document::pack::Progress;
use backlot_model::{Exported, System};
use egui::{Align2, Role, ScrollArea, Sense, Ui, vec2};
use std::path::PathBuf;
use std::sync::Weak;

/// It closes once the job has let go of its progress.
pub struct Running(pub Weak<Progress>);

impl Dialog for Running {
    fn title(&self) -> String {
        "Exporting".into()
    }

    fn show(&mut self, ui: &mut Ui, _: &mut DialogCx) -> Then {
        let share = self.0.upgrade().map(|progress| progress.share());
        ui.add(
            egui::ProgressBar::new(share.unwrap_or(1.0))
                .desired_height(theme::PAD)
                .fill(colors(ui).accent),
        );
        ui.ctx().request_repaint_after_secs(0.05);
        let hidden = buttons(ui, |ui| secondary(ui, "Go on editing"));
        if hidden || share.is_none() {
            Then::Close
        } else {
            Then::Stay
        }
    }
}

pub struct Stopped(pub Vec<Problem>);

impl Dialog for Stopped {
    fn title(&self) -> String {
        "The game was not exported".into()
    }

    fn width(&self) -> f32 {
        760.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        dim(ui, "These would break it. Click one to go to it.");
        let clicked = ScrollArea::vertical()
            .max_height(280.0)
            .show_rows(ui, theme::ROW, self.0.len(), |ui, rows| {
                let mut clicked = None;
                for problem in &self.0[rows] {
                    let text = problem.to_string();
                    if widgets::list_row(ui, ICON_ERROR, colors(ui).error, &text, false)
                        .on_hover_text(text)
                        .clicked()
                    {
                        clicked = Some(problem);
                    }
                }
                clicked
            });
        if let Some(problem) = clicked.inner {
            cx.requests.push(Request::GoTo(Box::new(problem.clone())));
            return Then::Close;
        }
        close_button(ui, "Close")
    }
}

pub struct Done {
    kind: ExportKind,
    exported: Exported,
    /// Is sent the game's path, to run it.
    run: Reply<PathBuf>,
}

fn size_text(bytes: u64) -> String {
    if bytes < 999_950 {
        format!("{:.1} kB", bytes as f64 / 1e3)
    } else {
        format!("{:.1} MB", bytes as f64 / 1e6)
    }
}

impl Done {
    pub fn new(kind: ExportKind, exported: Exported, run: Reply<PathBuf>) -> Self {
        Self { kind, exported, run }
    }

    /// A bar for each asset, as long as its share of the largest.
    fn sizes(&self, ui: &mut Ui) {
        let Exported { sizes, player_size, .. } = &self.exported;
        let data = sizes.iter().map(|(_, size)| size).sum::<u64>();
        let largest = sizes.first().map_or(1, |(_, size)| *size).max(1);
        let parts = format!(
            ": {} for the player, and {} for the game",
            size_text(*player_size),
            size_text(data)
        );
        widgets::strong(
            ui,
            size_text(data + player_size) + if *player_size > 0 { &parts } else { "" },
        );
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical()
            .max_height(220.0)
            .show_rows(ui, theme::ROW, sizes.len(), |ui, rows| {
                for (path, size) in &sizes[rows] {
                    let (rect, response) =
                        ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::hover());
                    let bar = rect.with_max_x(rect.left() + rect.width() * *size as f32 / largest as f32);
                    let text = rect.shrink2(vec2(theme::PAD, 0.0));
                    ui.painter().rect_filled(bar, theme::RADIUS, colors(ui).selected);
                    widgets::paint_text(
                        ui,
                        text.with_max_x(text.right() - 70.0),
                        Align2::LEFT_CENTER,
                        path,
                        theme::font(theme::TEXT),
                        colors(ui).text,
                    );
                    widgets::paint_text(
                        ui,
                        text,
                        Align2::RIGHT_CENTER,
                        &size_text(*size),
                        theme::font(theme::TEXT),
                        colors(ui).text,
                    );
                    widgets::named(response, Role::ListItem, &format!("{path} {}", size_text(*size)));
                }
            });
        ui.spacing_mut().item_spacing.y = theme::GAP;
    }
}

impl Dialog for Done {
    fn title(&self) -> String {
        "Exported".into()
    }

    fn show(&mut self, ui: &mut Ui, _: &mut DialogCx) -> Then {
        ui.add(
            egui::Label::new(self.exported.path.to_string_lossy())
                .wrap()
                .selectable(true),
        );
        match self.kind {
            ExportKind::Tmx => {
                dim(
                    ui,
                    "The other scenes, the tile sets and the images are in the same folder.",
                );
            }
            _ => self.sizes(ui),
        }
        if let count @ 1.. = self.exported.warnings.len() {
            ui.colored_label(
                colors(ui).accent_text,
                format!("The Console has {count} warning{}.", if count == 1 { "" } else { "s" }),
            );
        }
        let verb = match self.kind {
            ExportKind::Web | ExportKind::WebZip => Some("Preview in a browser"),
            desktop => (desktop.system() == Some(System::OWN)).then_some("Run the game"),
        };
        let (run, done) = buttons(ui, |ui| {
            (
                verb.is_some_and(|verb| widgets::primary(ui, verb, true).clicked()),
                secondary(ui, "Done"),
            )
        });
        if run {
            self.run.send(self.exported.path.clone());
        }
        if run || done { Then::Close } else { Then::Stay }
    }
}
