//! The Problems and History panels.

use crate::icons::{ICON_EDIT, ICON_ERROR, ICON_FOLDER_OPEN, ICON_REDO};
use crate::project::{Cx, Request};
use crate::theme::{self, colors};
use crate::widgets::{empty, list_row, padded};
use backlot_document::{AssetPath, Problem};
use backlot_model::Action;
use egui::{ScrollArea, Ui};

pub(super) fn rows_within(ui: &mut Ui, count: usize, follow_end: bool, mut row: impl FnMut(&mut Ui, usize)) {
    // The list follows its end a frame late.
    let id = ui.scope_id().with("count");
    (ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), count)) != count)
        .then(|| ui.ctx().request_repaint());
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).stick_to_bottom(follow_end);
    area.show_rows(ui, theme::ROW, count, |ui, shown| shown.for_each(|index| row(ui, index)));
}

fn rows(ui: &mut Ui, count: usize, follow_end: bool, row: impl FnMut(&mut Ui, usize)) {
    padded(ui, |ui| rows_within(ui, count, follow_end, row));
}

/// A click selects the problem's cause: an entity, an asset, or the settings.
pub fn problems(ui: &mut Ui, cx: &mut Cx, problems: &[Problem], selected_asset: &mut Option<AssetPath>) {
    if problems.is_empty() {
        empty(ui, "No problems. Missing images and broken references would be listed here.", &[]);
    }
    rows(ui, problems.len(), false, |ui, index| {
        let (problem, text) = (&problems[index], problems[index].to_string());
        if !list_row(ui, ICON_ERROR, colors(ui).error, &text, false).on_hover_text(&text).clicked() {
            return;
        }
        *selected_asset = problem.asset.clone().filter(|_| problem.entity.is_none());
        match (&problem.asset, problem.entity) {
            (Some(scene), Some(entity)) => {
                cx.editor.open_scene(scene);
                cx.editor.select([entity]);
                cx.requests.extend([Request::Page(None), Request::Do(Action::FrameSelection)]);
            }
            (Some(text), None) => {
                cx.requests.extend(problem.line().map(|line| Request::Code(text.clone(), Some(line))))
            }
            (None, _) => cx.request(Action::ProjectSettings),
        }
    });
}

/// A click undoes or redoes up to that step.
pub fn history(ui: &mut Ui, cx: &mut Cx) {
    let (done, steps) = cx.editor.steps();
    if steps == 0 {
        empty(ui, "Every change will be listed here. Click one to go back to it.", &[]);
        return;
    }
    rows(ui, steps + 1, true, |ui, step| {
        let label = step
            .checked_sub(1)
            .and_then(|step| cx.editor.step_label(step))
            .unwrap_or(if cx.editor.playing().is_some() { "Began to play" } else { "Opened" });
        let icon = if step == 0 {
            ICON_FOLDER_OPEN
        } else if step > done {
            ICON_REDO
        } else {
            ICON_EDIT
        };
        ui.visuals_mut().override_text_color = (step > done).then_some(colors(ui).dim);
        if list_row(ui, icon, colors(ui).dim, label, step == done).clicked() {
            cx.editor.go_to_step(step);
        }
    });
}
