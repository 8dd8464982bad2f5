//! The History panel: every undo step. A click undoes or redoes up to one.

use super::register_panel;
use crate::context::{Cx, Panel, PanelInfo};
use crate::preferences::layout::{PanelId, Place};
use crate::theme::colors;
use crate::theme::icons::{self, ICON_EDIT, ICON_FOLDER_OPEN, ICON_REDO};
use crate::widgets::{self, empty, list_row};
use egui::Ui;

pub const ID: PanelId = PanelId::new("History");

#[derive(Default)]
pub struct History;

register_panel!(History, 80);

impl Panel for History {
    fn info() -> PanelInfo {
        PanelInfo {
            id: ID,
            title: "History".into(),
            icon: icons::ICON_HISTORY,
            place: Place::UnderViewport,
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (done, steps) = cx.editor.steps();
        if steps == 0 {
            empty(ui, "Every change will be listed here. Click one to go back to it.", &[]);
            return;
        }
        let first = cx.editor.first_step();
        widgets::padded_rows(ui, steps + 1 - first, true, |ui, row| {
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
                cx.edit(move |editor| editor.go_to_step(step));
            }
        });
    }
}
