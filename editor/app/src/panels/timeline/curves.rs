//! One track as curves, whose keys and tangents are dragged.

use super::graph::{Graph, Point, spot};
use super::rows::{self, Row};
use super::sheet::key_menu;
use super::{Axis, ROW};
use crate::context::Cx;
use crate::widgets;
use backlot_document::{Animation, Track};
use backlot_model::edits::animation::{clips, keys, playback};
use egui::{PointerButton, Pos2, Rangef, Rect, Role, Sense, Ui, UiBuilder, vec2};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Curves {
    /// The row that was last clicked.
    chosen: Option<usize>,
    drag: Option<Drag>,
}

#[derive(Clone, Copy)]
struct Drag {
    point: Point,
    /// Where it began, as a time and a value.
    from: [f32; 2],
    /// The values that were in view then, which stay so.
    range: Rangef,
}

impl Drag {
    /// With `shift`, a handle bends only its own side, and a key changes only its time or its value.
    fn follow(self, ui: &Ui, cx: &mut Cx, graph: &Graph, at: Pos2, shift: bool) {
        let Point { key, part, side } = self.point;
        let index = graph.index;
        let value = graph.value_at(at.y);
        if let Some(side) = side
            && let Some((mut slope, reach)) = graph.track.handle(key, side)
        {
            slope[part] = ((value - graph.track.keys[key].value.numbers[part]) / reach * 1e3).round() / 1e3;
            cx.edit(move |editor| {
                clips::preview_clip(editor, |clip| {
                    let track = Arc::make_mut(&mut clip.tracks[index]);
                    if !shift {
                        track.bend(key, 1 - side, slope);
                    }
                    track.bend(key, side, slope);
                })
            });
            return cx.editing(ui, "Bend the curve");
        }
        let by = at - graph.place(self.from);
        let is_sideways = by.x.abs() > by.y.abs();
        let fine = 10f32.powf(graph.step().log10().floor() - 1.0);
        let [mut time, mut number] = self.from;
        if is_sideways || !shift {
            time = playback::snapped_time(cx.editor, graph.axis.time(at.x));
        }
        if !is_sideways || !shift {
            number = (value / fine).round() * fine;
        }
        cx.edit(move |editor| {
            keys::preview_keys(editor, |_, key| {
                key.time = time;
                key.value.numbers[part] = number;
            })
        });
        cx.editing(ui, "Move a key");
    }
}

impl Curves {
    /// That of the selected keys, or else one of the selected entity.
    fn shown(&self, cx: &Cx, clip: &Animation, rows: &[Row]) -> Option<usize> {
        let rank = |row: &&Row| {
            let has_keys = cx
                .editor
                .timeline()
                .keys
                .range((row.track, 0)..(row.track + 1, 0))
                .next()
                .is_some();
            (
                !has_keys,
                !row.entity.is_some_and(|id| cx.editor.selection().contains(&id)),
                self.chosen != Some(row.track),
            )
        };
        rows.iter()
            .filter(|row| clip.tracks[row.track].width > 0)
            .min_by_key(rank)
            .map(|row| row.track)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut Cx, clip: &Animation, rows: &[Row], axis: Axis) {
        let Some(index) = self.shown(cx, clip, rows) else {
            widgets::empty(ui, "Key a number, such as a position, to see its curve here.", &[]);
            return;
        };
        let (names, area) = ui.max_rect().split_left_right_at_x(axis.across.min);
        let list = &mut ui.new_child(UiBuilder::new().max_rect(names));
        list.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical()
            .id_salt("curves")
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show_rows(list, ROW, rows.len(), |ui, shown| {
                for row in &rows[shown] {
                    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
                    if rows::name(ui, cx, clip, row, rect, row.track == index) {
                        self.chosen = Some(row.track);
                        cx.edit(|editor| editor.timeline_mut().keys.clear());
                    }
                }
            });
        self.graph(ui, cx, index, &clip.tracks[index], area, axis);
        cx.hint([
            "Drag a key: its time and value",
            "With Shift: only one of them",
            "Drag a handle: bend the curve",
            "With Shift: only that side",
            "Right-click: kind of curve",
        ]);
    }

    fn graph(&mut self, ui: &Ui, cx: &mut Cx, index: usize, track: &Track, area: Rect, axis: Axis) {
        let graph = Graph::new(cx.editor, index, track, area, axis, self.drag.map(|drag| drag.range));
        let response = ui.interact(area, ui.scope_id().with("graph"), Sense::click_and_drag());
        let response = widgets::named(response, Role::Canvas, "Curve graph");
        graph.paint_grid(ui);
        graph.paint_curves(ui);
        graph.paint_points(ui, cx.editor, response.id);
        key_menu(&response, cx);
        let Some(at) = response.interact_pointer_pos() else {
            self.drag = None;
            return;
        };
        let shift = ui.input(|input| input.modifiers.shift);
        let dragged = response.drag_started_by(PointerButton::Primary);
        if dragged || response.clicked() || response.secondary_clicked() {
            let found = graph.point_near(ui.input(|input| input.pointer.press_origin()).unwrap_or(at));
            cx.edit(move |editor| {
                if !shift || dragged {
                    editor.timeline_mut().keys.clear();
                }
                editor.timeline_mut().keys.extend(found.map(|point| (index, point.key)));
            });
            self.chosen = Some(index);
            self.drag = match found {
                Some(point) if dragged => Some(Drag {
                    point,
                    from: spot(track, point),
                    range: graph.range,
                }),
                _ => None,
            };
        }
        if let Some(drag) = self.drag {
            drag.follow(ui, cx, &graph, at, shift);
        }
    }
}
