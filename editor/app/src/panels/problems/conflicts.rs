//! The conflicts of a merge, as rows of the Problems panel.

use crate::context::{Cx, Request};
use crate::theme::icons::ICON_MERGE;
use crate::theme::{self, colors};
use crate::widgets::{from_right, list_row};
use backlot_document::{Conflict, Side};
use backlot_model::edits::project::versions;
use backlot_model::viewport::framing;
use egui::Ui;

/// The cells of one layer share a row, unless they are few.
pub fn groups(all: &[Conflict]) -> Vec<&[Conflict]> {
    let runs = all.chunk_by(|a, b| a.cell().and(b.cell()).is_some() && (&a.file, a.entity()) == (&b.file, b.entity()));
    runs.flat_map(|run| run.chunks(if run.len() > 30 { run.len() } else { 1 }))
        .collect()
}

pub fn row(ui: &mut Ui, cx: &mut Cx, group: &[Conflict]) {
    let first = &group[0];
    let document = cx.editor.document();
    let scene = first
        .asset()
        .and_then(|path| document.scene(&path))
        .map(|scene| &**scene);
    let place = first.place(scene);
    let more = if group.len() > 1 {
        format!(" and {} more cells", group.len() - 1)
    } else {
        String::new()
    };
    let text = format!("{}, {place}{more}", first.file.rsplit('/').next().unwrap_or_default());
    let sides =
        [(Side::Theirs, "Theirs"), (Side::Mine, "Mine")].map(|(side, name)| (side, name, first.words(side, document)));
    from_right(ui, theme::ROW, |ui| {
        for (side, name, words) in sides {
            let short: String = words
                .chars()
                .take(24)
                .chain(words.chars().nth(24).map(|_| '…'))
                .collect();
            let label = if group.len() > 1 {
                name.to_owned()
            } else {
                format!("{name}: {short}")
            };
            if ui.small_button(label).on_hover_text(words).clicked() {
                let group = group.to_owned();
                cx.edit(move |editor| editor.attempt(|editor| versions::resolve(editor, &group, side)));
            }
        }
        if list_row(ui, ICON_MERGE, colors(ui).accent_text, &text, false)
            .on_hover_text(&text)
            .clicked()
        {
            match (first.asset(), first.entity()) {
                (Some(scene), Some(entity)) => {
                    cx.edit(move |editor| {
                        editor.open_scene(&scene);
                        editor.select([entity]);
                    });
                    cx.close_page();
                    match first.cell() {
                        Some(cell) => cx.edit(move |editor| framing::look_at_cell(editor, entity, cell)),
                        None => cx.request("FrameSelection"),
                    }
                }
                (Some(asset), None) => cx.requests.push(Request::Inspect(asset)),
                (None, _) => cx.request("ProjectSettings"),
            }
        }
    });
}
