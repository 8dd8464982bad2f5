//! The status bar: what the mouse does just now, where it is, the zoom, the frame time and the count of problems.

use crate::context::Request;
use crate::panels;
use crate::theme::{self, colors};
use crate::widgets::{from_right, paint_text};
use crate::workspace::Workspace;
use crate::workspace::jobs::JobKind;
use backlot_model::tools::tiles::canvas;
use backlot_model::viewport::{framing, surfaces};
use egui::{Align2, Label, RichText, Sense, Ui};

pub fn show(workspace: &mut Workspace, ui: &mut Ui, hint: &[String], frame_time: Option<f32>) {
    let Some(project) = &workspace.project else { return };
    let colors = colors(ui);
    let editor = &project.editor;
    let small =
        |text: String, color| Label::new(RichText::new(text).font(theme::font(theme::SMALL + 0.5)).color(color));
    from_right(ui, theme::STATUS_BAR, |ui| {
        ui.spacing_mut().item_spacing.x = 16.0;
        let (problems, color) = match project.count_problems() {
            0 => ("no problems".to_owned(), colors.dim),
            1 => ("1 problem".to_owned(), colors.error),
            count => (format!("{count} problems"), colors.error),
        };
        if ui.add(small(problems, color).sense(Sense::click())).clicked() {
            workspace.requests.push(Request::Reveal(panels::problems::ID));
        }
        let mut facts = vec![frame_time.map(|seconds| format!("{:.1} ms", seconds * 1e3))];
        if editor.is_spatial() {
            let point = editor
                .pointer()
                .map(|pointer| surfaces::point_under(editor, pointer.at));
            facts.push(point.map(|point| {
                point
                    .to_array()
                    .map(|side| format!("{:.2}", (side * 100.0).round() / 100.0 + 0.0))
                    .join(", ")
            }));
        } else {
            facts.extend([
                editor
                    .world()
                    .map(|_| crate::viewport::zoom_text(framing::eye(editor).zoom)),
                canvas::cell_under_pointer(editor).map(|cell| format!("cell {}, {}", cell.x, cell.y)),
                editor
                    .pointer()
                    .map(|pointer| format!("{}, {}", pointer.at.x.floor(), pointer.at.y.floor())),
            ]);
        }
        for fact in facts.into_iter().flatten() {
            ui.add(small(fact, colors.dim));
        }

        let news = workspace
            .jobs
            .slow(JobKind::Writing)
            .or(workspace.jobs.slow(JobKind::Baking))
            .map(|job| format!("{job}…"))
            .or(workspace.log.news(ui.ctx()).map(str::to_owned));
        let waiting = editor
            .world()
            .map(|world| world.waiting_chunks())
            .filter(|chunks| *chunks > 0);
        let news = waiting
            .map(|chunks| format!("Running the rules: {chunks} chunks to go"))
            .or(news);
        let (text, color) = news.map_or((hint.join("   ·   "), colors.dim), |news| (news, colors.text));
        paint_text(
            ui,
            ui.available_rect_before_wrap(),
            Align2::LEFT_CENTER,
            &text,
            theme::font(theme::SMALL + 0.5),
            color,
        );
    });
}
