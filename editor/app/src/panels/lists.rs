//! The Problems and History panels.

use crate::icons::{ICON_EDIT, ICON_ERROR, ICON_FOLDER_OPEN, ICON_MOBILE, ICON_REDO};
use crate::project::{Cx, Request};
use crate::theme::{self, colors};
use crate::widgets::{empty, from_right, list_row, padded};
use backlot_document::{AssetPath, Problem, Remedy};
use backlot_model::{Action, Editor};
use egui::{ScrollArea, Ui};
use std::collections::BTreeSet;

pub(super) fn rows_within(ui: &mut Ui, count: usize, follow_end: bool, mut row: impl FnMut(&mut Ui, usize)) {
    // The list follows its end a frame late.
    let id = ui.scope_id().with("count");
    (ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), count)) != count)
        .then(|| ui.ctx().request_repaint());
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical()
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .stick_to_bottom(follow_end);
    area.show_rows(ui, theme::ROW, count, |ui, shown| {
        shown.for_each(|index| row(ui, index))
    });
}

fn rows(ui: &mut Ui, count: usize, follow_end: bool, row: impl FnMut(&mut Ui, usize)) {
    padded(ui, |ui| rows_within(ui, count, follow_end, row));
}

pub fn problems(
    ui: &mut Ui,
    cx: &mut Cx,
    (problems, missing): (&[Problem], &BTreeSet<AssetPath>),
    selected_asset: &mut Option<AssetPath>,
) {
    let conflicts = Vec::from_iter(cx.editor.document().conflicts().cloned());
    let conflicts = super::conflicts::groups(&conflicts);
    if problems.is_empty() && conflicts.is_empty() {
        empty(
            ui,
            "No problems. Missing images and broken references would be listed here.",
            &[],
        );
    }
    rows(ui, conflicts.len() + problems.len(), false, |ui, index| {
        let Some(problem) = index.checked_sub(conflicts.len()).map(|index| &problems[index]) else {
            return super::conflicts::row(ui, cx, conflicts[index]);
        };
        let (text, lost) = (
            problem.to_string(),
            missing
                .iter()
                .find(|path| problem.message.contains(&format!(" {path} "))),
        );
        let is_damaged = cx
            .editor
            .document()
            .damaged()
            .iter()
            .any(|error| error.file == problem.file);
        let row = |ui: &mut Ui| {
            cx.requests.extend(
                lost.filter(|_| ui.small_button("Locate…").clicked())
                    .cloned()
                    .map(Request::Locate),
            );
            (is_damaged && ui.small_button("Backups…").clicked()).then(|| cx.request(Action::Backups));
            if let Some(remedy) = problem.remedy {
                let label = match remedy {
                    Remedy::ChooseEncoding => "Choose its encoding…",
                    Remedy::MergeAgain => "Merge it now",
                    Remedy::UpdateNames => "Update the names",
                };
                if ui.small_button(label).clicked() {
                    cx.requests.push(Request::Remedy(remedy, problem.file.clone()));
                }
            }
            let is_mild = problem.is_a_loss() && !problem.breaks;
            let (icon, ink) = if is_mild {
                (ICON_MOBILE, colors(ui).accent_text)
            } else {
                (ICON_ERROR, colors(ui).error)
            };
            list_row(ui, icon, ink, &text, false).on_hover_text(&text).clicked()
        };
        if !from_right(ui, theme::ROW, row) || is_damaged {
            return;
        }
        go_to(problem, cx.editor, cx.requests, selected_asset);
    });
}

/// Selects a problem's cause: an entity, an asset, or the settings.
pub fn go_to(
    problem: &Problem,
    editor: &mut Editor,
    requests: &mut Vec<Request>,
    selected_asset: &mut Option<AssetPath>,
) {
    *selected_asset = problem.asset.clone().filter(|_| problem.entity.is_none());
    match (&problem.asset, problem.entity) {
        (Some(scene), Some(entity)) => {
            editor.open_scene(scene);
            editor.select([entity]);
            requests.extend([Request::Page(None), Request::Do(Action::FrameSelection)]);
        }
        (Some(text), None) => requests.extend(problem.line().map(|line| Request::Code(text.clone(), Some(line)))),
        (None, _) if problem.is_a_loss() => requests.push(Request::Do(Action::Devices)),
        (None, _) if problem.file != backlot_document::PROJECT_FILE => {}
        (None, _) => requests.push(Request::Do(Action::ProjectSettings)),
    }
}

/// A click undoes or redoes up to that step.
pub fn history(ui: &mut Ui, cx: &mut Cx) {
    let (done, steps) = cx.editor.steps();
    if steps == 0 {
        empty(ui, "Every change will be listed here. Click one to go back to it.", &[]);
        return;
    }
    let first = cx.editor.first_step();
    rows(ui, steps + 1 - first, true, |ui, row| {
        let step = first + row;
        let label = step
            .checked_sub(1)
            .and_then(|step| cx.editor.step_label(step))
            .unwrap_or(if cx.editor.playing().is_some() {
                "Began to play"
            } else {
                "Opened"
            });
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
