//! The clip as rows of keys, to select, move and stretch.

use super::rows::{self, Row};
use super::{Axis, ROW};
use crate::project::Cx;
use crate::theme::{self, colors};
use crate::widgets::{self, paint_text};
use backlot_document::{Animation, Ease, Id, Track};
use backlot_model::{Action, KeyId};
use egui::{Align2, Color32, CursorIcon, PointerButton, Pos2, Rect, Response, Role, Sense, Shape, Ui, pos2, vec2};
use std::collections::BTreeSet;

/// How near to a key the pointer must be, in points.
const GRIP: f32 = 6.0;
/// Keys that are closer than this, in points, are drawn as one. A long capture then costs what its width does.
const CLOSEST: f32 = 4.0;

pub(super) enum Drag {
    /// The selection's span as it was, the time that is held, and which ends of the span go with that.
    Keys {
        span: [f32; 2],
        held: f32,
        ends: [bool; 2],
    },
    Box {
        kept: BTreeSet<KeyId>,
    },
}

#[derive(Default)]
pub(super) struct Sheet {
    drag: Option<(Pos2, Drag)>,
    /// The entity whose tracks were last scrolled to.
    revealed: Option<Id>,
}

/// The keys of a track that show, with where they are.
pub(super) fn visible(track: &Track, axis: Axis) -> impl Iterator<Item = (usize, f32)> {
    let first = track
        .keys
        .partition_point(|key| key.time < axis.time(axis.across.min - GRIP));
    let apart = CLOSEST / axis.scale();
    let next = move |at: &usize| {
        let (clear, rest) = (track.keys.get(*at)?.time + apart, &track.keys[at + 1..]);
        if rest.first()?.time >= clear {
            return Some(at + 1);
        }
        // Doubling keeps the search near, which is much the quicker in a long track.
        let reach = (0..usize::BITS)
            .map(|power| 1usize << power)
            .find(|reach| rest.get(*reach).is_none_or(|key| key.time >= clear))?;
        Some(at + 1 + rest[..reach.min(rest.len())].partition_point(|key| key.time < clear))
    };
    let keys =
        std::iter::successors(Some(first), next).map_while(move |at| Some((at, axis.x(track.keys.get(at)?.time))));
    keys.take_while(move |(_, x)| *x <= axis.across.max + GRIP)
}

/// A square steps, a diamond is linear, and a round key has a curve.
pub(super) fn key_shape(at: Pos2, ease: Ease, color: Color32) -> Shape {
    match ease {
        Ease::Step => Shape::rect_filled(Rect::from_center_size(at, vec2(8.0, 8.0)), 0, color),
        Ease::Linear => Shape::convex_polygon(
            [(0.0, -5.5), (5.5, 0.0), (0.0, 5.5), (-5.5, 0.0)]
                .map(|by| at + egui::Vec2::from(by))
                .into(),
            color,
            egui::Stroke::NONE,
        ),
        _ => Shape::circle_filled(at, 4.6, color),
    }
}

pub(super) fn key_menu(response: &Response, cx: &mut Cx) {
    response.context_menu(|ui| {
        cx.menu_items(
            ui,
            &[
                Action::Cut,
                Action::Copy,
                Action::Paste,
                Action::Delete,
                Action::SelectAll,
            ],
        );
        ui.separator();
        cx.menu_items(ui, &super::bar::EASES);
    });
}

impl Sheet {
    /// The first row has the keys of all the others.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        clip: &Animation,
        rows: &[Row],
        axis: Axis,
    ) -> &'static [&'static str] {
        if rows.is_empty() {
            let advice = "Click the diamond beside a field in the Inspector to key it. Then drag the playhead, and change the value.";
            widgets::empty(ui, advice, &[]);
            return &[];
        }
        let height = ui.available_height().max(ROW * (rows.len() + 1) as f32);
        egui::ScrollArea::vertical()
            .id_salt("keys")
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show(ui, |ui| {
                let (_, all) = ui.allocate_space(vec2(ui.available_width(), height));
                let (area, colors, mut marks) = (all.with_min_x(axis.across.min), colors(ui), Vec::new());
                let response = widgets::named(
                    ui.interact(area, ui.scope_id().with("sheet"), Sense::click_and_drag()),
                    Role::Canvas,
                    "Key rows",
                );
                self.steer(ui, cx, &response, (clip, rows, axis));
                let (painter, line) = (ui.painter_at(area), |index: usize| {
                    Rect::from_min_size(all.min + vec2(0.0, ROW * index as f32), vec2(all.width(), ROW))
                });
                let Some(clip) = cx
                    .editor
                    .clip()
                    .map(|(_, clip)| clip.clone())
                    .filter(|now| now.tracks.len() == clip.tracks.len())
                else {
                    return;
                };
                painter.rect_filled(
                    area.with_min_x(axis.x(clip.length)),
                    0,
                    colors.window.gamma_multiply(0.6),
                );
                paint_text(
                    ui,
                    line(0).shrink2(vec2(theme::PAD, 0.0)),
                    Align2::LEFT_CENTER,
                    "All",
                    theme::bold(theme::SMALL + 0.5),
                    colors.text,
                );
                let (mut columns, summed) = (
                    vec![None; (area.width().max(0.0) / CLOSEST) as usize + 4],
                    ui.is_rect_visible(line(0)),
                );
                let mut filled = 0;
                for (index, row) in rows.iter().enumerate() {
                    let (rect, track) = (line(index + 1), &clip.tracks[row.track]);
                    let (shown, lit) = (
                        ui.is_rect_visible(rect),
                        row.entity.is_some_and(|id| cx.editor.selection().contains(&id)),
                    );
                    if lit
                        && row.entity == cx.editor.selection().first().copied()
                        && std::mem::replace(&mut self.revealed, row.entity) != row.entity
                    {
                        ui.scroll_to_rect(rect, None);
                        ui.ctx().request_repaint();
                    }
                    if shown {
                        rows::name(ui, cx, &clip, row, rect.with_max_x(area.left()), lit);
                        painter.hline(area.x_range(), rect.top(), (1.0, colors.line));
                    } else if !summed || filled > columns.len() / 2 {
                        continue;
                    }
                    for (key, x) in visible(track, axis) {
                        let selected = cx.editor.timeline.keys.contains(&(row.track, key));
                        if let Some(column) = columns.get_mut(((x - area.left()) / CLOSEST) as usize) {
                            filled += usize::from(column.is_none());
                            column.get_or_insert((x, false)).1 |= selected;
                        }
                        if shown {
                            marks.push(key_shape(
                                pos2(x, rect.center().y),
                                track.keys[key].ease,
                                if selected { colors.accent } else { colors.text },
                            ));
                        }
                    }
                }
                if let Some(ends) = stretchers(cx, axis) {
                    painter.rect_filled(
                        Rect::from_x_y_ranges(ends[0]..=ends[1], line(0).y_range().shrink(3.0)),
                        3,
                        colors.selected,
                    );
                    ends.into_iter()
                        .for_each(|x| _ = painter.vline(x, line(0).y_range().shrink(3.0), (3.0, colors.accent)));
                }
                columns.into_iter().flatten().for_each(|(x, selected)| {
                    marks.push(key_shape(
                        pos2(x, line(0).center().y),
                        Ease::Linear,
                        if selected { colors.accent } else { colors.dim },
                    ))
                });
                painter.extend(marks);
                if let Some(((start, Drag::Box { .. }), at)) = self.drag.as_ref().zip(response.interact_pointer_pos()) {
                    painter.rect(
                        Rect::from_two_pos(*start, at),
                        0,
                        colors.accent.gamma_multiply(0.15),
                        (1.0, colors.accent),
                        egui::StrokeKind::Inside,
                    );
                }
                key_menu(&response, cx);
            });
        &[
            "Drag a key: move",
            "Drag elsewhere: box select",
            "Drag the bar's ends: stretch",
            "Double-click: go there",
            "Right-click: curve, copy, delete",
            "Ctrl+wheel: zoom",
        ]
    }

    fn steer(&mut self, ui: &Ui, cx: &mut Cx, response: &Response, (clip, rows, axis): (&Animation, &[Row], Axis)) {
        let line = |y: f32| ((y - response.rect.top()) / ROW).max(0.0) as usize;
        let tracks = |from: usize, to: usize| {
            rows.iter()
                .take(if from == 0 { usize::MAX } else { to })
                .skip(from.saturating_sub(1))
                .map(|row| row.track)
        };
        let end_at = |cx: &Cx, at: Pos2| {
            stretchers(cx, axis)
                .filter(|_| line(at.y) == 0)?
                .iter()
                .position(|x| (x - at.x).abs() <= 4.0)
        };
        if response.hover_pos().and_then(|at| end_at(cx, at)).is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        let Some(at) = response.interact_pointer_pos() else {
            return self.drag = None;
        };
        let (adds, dragged) = (
            ui.input(|input| input.modifiers.shift || input.modifiers.command),
            response.drag_started_by(PointerButton::Primary),
        );
        if dragged || response.clicked() || response.secondary_clicked() {
            let start = ui.input(|input| input.pointer.press_origin()).unwrap_or(at);
            let (row, time, end) = (line(start.y), axis.time(start.x), end_at(cx, start));
            let beside = |index: usize| {
                let (keys, after) = (
                    &clip.tracks[index].keys,
                    clip.tracks[index].keys.partition_point(|key| key.time < time),
                );
                (after.saturating_sub(1)..keys.len().min(after + 1)).map(move |key| ((index, key), keys[key].time))
            };
            let near = tracks(row, row)
                .flat_map(beside)
                .filter(|(_, key_time)| (key_time - time).abs() * axis.scale() <= GRIP);
            let found = near.min_by(|a, b| (a.1 - time).abs().total_cmp(&(b.1 - time).abs()));
            let keeps = adds
                || end.is_some()
                || (!response.clicked() && found.is_some_and(|(key, _)| cx.editor.timeline.keys.contains(&key)));
            if !keeps {
                cx.editor.timeline.keys.clear();
            }
            found
                .filter(|_| end.is_none())
                .into_iter()
                .for_each(|(_, key_time)| cx.editor.select_keys(tracks(row, row), [key_time; 2]));
            if response.double_clicked() {
                cx.editor
                    .scrub(found.map_or(cx.editor.snapped_time(time), |(_, key_time)| key_time));
            }
            let drag = match (cx.editor.selected_span(), end, found) {
                (Some(span), Some(end), _) => Drag::Keys {
                    span,
                    held: span[end],
                    ends: [end == 0, end == 1],
                },
                (Some(span), _, Some((_, held))) => Drag::Keys {
                    span,
                    held,
                    ends: [true; 2],
                },
                _ => Drag::Box {
                    kept: cx.editor.timeline.keys.clone(),
                },
            };
            self.drag = dragged.then_some((start, drag));
        }
        match &self.drag {
            Some((start, Drag::Keys { span, held, ends })) => {
                let by = cx.editor.snapped_time(held + (at.x - start.x) / axis.scale()) - held;
                let by = by.max(-span[usize::from(!ends[0])]);
                cx.editor
                    .preview_key_times(*span, [0, 1].map(|end| span[end] + if ends[end] { by } else { 0.0 }));
                cx.editing(
                    ui,
                    if *ends == [true; 2] {
                        "Move keys"
                    } else {
                        "Stretch keys"
                    },
                );
            }
            Some((start, Drag::Box { kept })) => {
                let area = Rect::from_two_pos(*start, at);
                cx.editor.timeline.keys.clone_from(kept);
                cx.editor.select_keys(
                    tracks(line(area.top()), line(area.bottom())),
                    [axis.time(area.left()), axis.time(area.right())],
                );
            }
            None => {}
        }
    }
}

/// Where the two handles are that stretch the selected keys.
fn stretchers(cx: &Cx, axis: Axis) -> Option<[f32; 2]> {
    cx.editor
        .selected_span()
        .filter(|[from, to]| from < to)
        .map(|[from, to]| [axis.x(from) - 11.0, axis.x(to) + 11.0])
}
