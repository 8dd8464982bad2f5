//! The strips over the viewport that explain its marks, of a merge's conflicts and of a comparison, or why a level
//! cannot be played.

use crate::context::{Cx, Request};
use crate::widgets::{self, strip};
use crate::{panels, theme};
use backlot_document::Side;
use backlot_model::edits::project::versions;
use backlot_model::edits::tiles::layers;
use backlot_model::viewport::framing;
use backlot_model::{Difference, Editor, Ink};
use egui::Ui;

fn count(ui: &mut Ui, count: usize, what: &str, ink: Ink) {
    if count > 0 {
        let (_, patch) = ui.allocate_space(egui::Vec2::splat(10.0));
        ui.painter().rect_filled(patch, 2, theme::ink(ink));
        ui.label(format!("{count} {what}"));
    }
}

pub(super) fn conflicts(ui: &mut Ui, cx: &mut Cx) {
    let editor = cx.editor;
    let path = editor.scene_path();
    let all: Vec<_> = editor
        .document()
        .conflicts()
        .filter(|conflict| Some(conflict.file.as_str()) == path.map(|path| path.as_str()))
        .cloned()
        .collect();
    if all.is_empty() {
        return;
    }
    strip(ui, |ui| {
        ui.add_space(theme::GAP);
        count(
            ui,
            all.len(),
            if all.len() == 1 {
                "conflict from a merge"
            } else {
                "conflicts from a merge"
            },
            Ink::Conflict,
        );
        widgets::from_right(ui, theme::ROW, |ui| {
            for (side, label) in [(Side::Theirs, "Take all of theirs"), (Side::Mine, "Keep all of mine")] {
                if ui.button(label).clicked() {
                    let all = all.clone();
                    cx.edit(move |editor| editor.attempt(|editor| versions::resolve(editor, &all, side)));
                }
            }
            if ui.button("Choose one by one").clicked() {
                cx.requests.push(Request::Reveal(panels::problems::ID));
            }
        });
    });
    widgets::rule(ui);
}

pub(super) fn no_ground(ui: &mut Ui, cx: &mut Cx) {
    if layers::lacks_ground(cx.editor) {
        strip(ui, |ui| {
            ui.add_space(theme::GAP);
            ui.label("No tile is solid yet, so the character would fall through.");
            let button = ui
                .button("Make the painted tiles solid")
                .on_hover_text("The shield under the palette marks them one by one");
            if button.clicked() {
                cx.edit(layers::make_painted_tiles_solid);
            }
        });
        widgets::rule(ui);
    }
}

pub(super) fn comparison(ui: &mut Ui, cx: &mut Cx) {
    let Some(comparison) = cx.editor.comparison() else {
        return;
    };
    let mut counts = [0; 3];
    let mut done = false;
    let mut chosen = None;
    for (_, difference) in &comparison.differences {
        match difference {
            Difference::Added => counts[0] += 1,
            Difference::Removed => counts[1] += 1,
            Difference::Changed(_) => counts[2] += 1,
            Difference::Cells(areas) => {
                for (count, area) in counts.iter_mut().zip(areas) {
                    *count += area.count() as usize;
                }
            }
        }
    }
    strip(ui, |ui| {
        ui.add_space(theme::GAP);
        widgets::strong(
            ui,
            format!(
                "{} {}",
                if counts == [0; 3] { "The same as in" } else { "Since" },
                comparison.with
            ),
        );
        let kinds = [("added", Ink::Added), ("removed", Ink::Erase), ("changed", Ink::Posed)];
        for (number, (what, ink)) in counts.into_iter().zip(kinds) {
            count(ui, number, what, ink);
        }
        widgets::from_right(ui, theme::ROW, |ui| {
            done = ui.button("Stop comparing").clicked();
            egui::Popup::menu(&ui.add_enabled(counts != [0; 3], egui::Button::new("List"))).show(|ui| {
                egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
                    for (id, difference) in comparison.differences.iter().take(300) {
                        let (what, cell) = match difference {
                            Difference::Cells(areas) => ("tiles", areas.iter().find_map(|area| area.cells().next())),
                            Difference::Changed(what) => (what.as_str(), None),
                            other => (
                                if *other == Difference::Added {
                                    "added"
                                } else {
                                    "removed"
                                },
                                None,
                            ),
                        };
                        let row = egui::Button::new(format!("{}: {what}", comparison.name(cx.editor.scene(), *id)));
                        if ui.add_enabled(*difference != Difference::Removed, row).clicked() {
                            chosen = Some((*id, cell));
                        }
                    }
                });
            });
        });
    });
    widgets::rule(ui);
    match chosen {
        Some((layer, Some(cell))) => cx.edit(move |editor| framing::look_at_cell(editor, layer, cell)),
        Some((id, None)) => {
            cx.edit(move |editor| editor.select([id]));
            cx.request("FrameSelection");
        }
        None if done => cx.edit(Editor::stop_comparing),
        None => {}
    }
}
