//! The clip as rows of keys, to select, move and stretch.

use super::rows::{self, Row};
use super::{Axis, ROW};
use crate::context::Cx;
use crate::theme::{self, colors};
use crate::widgets::{self, paint_text};
use backlot_document::{Animation, Ease, Id, Track};
use backlot_model::edits::animation::{keys, playback};
use backlot_model::{Editor, KeyId};
use egui::{Align2, Color32, CursorIcon, PointerButton, Pos2, Rect, Response, Role, Sense, Shape, Ui, pos2, vec2};
use std::collections::BTreeSet;

/// How near to a key the pointer must be, in points.
const GRIP: f32 = 6.0;
/// Keys that are closer than this, in points, are drawn as one. A long capture then costs what its width does.
const CLOSEST: f32 = 4.0;

pub(super) enum Drag {
    /// The press has changed the selection, which shows in the next frame. It was on an end of the span, or a key's
    /// time.
    Begun {
        end: Option<usize>,
        key_time: Option<f32>,
    },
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

impl Drag {
    /// Decides what a drag that has begun is to move.
    fn take_hold(&mut self, editor: &Editor) {
        let Self::Begun { end, key_time } = *self else { return };
        *self = match (keys::selected_span(editor), end, key_time) {
            (Some(span), Some(end), _) => Self::Keys {
                span,
                held: span[end],
                ends: [end == 0, end == 1],
            },
            (Some(span), _, Some(held)) => Self::Keys {
                span,
                held,
                ends: [true; 2],
            },
            _ => Self::Box {
                kept: editor.timeline().keys.clone(),
            },
        };
    }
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
        let clear = track.keys.get(*at)?.time + apart;
        let rest = &track.keys[at + 1..];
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
        cx.menu_items(ui, &["Cut", "Copy", "Paste", "Delete", "SelectAll"]);
        ui.separator();
        cx.menu_items(ui, &super::bar::EASES);
    });
}

impl Sheet {
    /// The first row has the keys of all the others.
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut Cx, clip: &Animation, rows: &[Row], axis: Axis) {
        if rows.is_empty() {
            let advice = "Click the diamond beside a field in the Inspector to key it. Then drag the playhead, and change the value.";
            widgets::empty(ui, advice, &[]);
            return;
        }
        let height = ui.available_height().max(ROW * (rows.len() + 1) as f32);
        egui::ScrollArea::vertical()
            .id_salt("keys")
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show(ui, |ui| {
                let (_, all) = ui.allocate_space(vec2(ui.available_width(), height));
                let area = all.with_min_x(axis.across.min);
                let colors = colors(ui);
                let response = widgets::named(
                    ui.interact(area, ui.scope_id().with("sheet"), Sense::click_and_drag()),
                    Role::Canvas,
                    "Key rows",
                );
                self.steer(ui, cx, &response, clip, rows, axis);
                let painter = ui.painter_at(area);

                painter.rect_filled(
                    area.with_min_x(axis.x(clip.length)),
                    0,
                    colors.window.gamma_multiply(0.6),
                );
                paint_text(
                    ui,
                    row_rect(all, 0).shrink2(vec2(theme::PAD, 0.0)),
                    Align2::LEFT_CENTER,
                    "All",
                    theme::bold(theme::SMALL + 0.5),
                    colors.text,
                );
                self.paint_rows(ui, cx, clip, rows, axis, all);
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
        cx.hint([
            "Drag a key: move",
            "Drag elsewhere: box select",
            "Drag the bar's ends: stretch",
            "Double-click: go there",
            "Right-click: curve, copy, delete",
            "Ctrl+wheel: zoom",
        ]);
    }

    /// Paints each row's name and keys into `all`, and the keys of them all in the first row.
    fn paint_rows(&mut self, ui: &mut Ui, cx: &mut Cx, clip: &Animation, rows: &[Row], axis: Axis, all: Rect) {
        let area = all.with_min_x(axis.across.min);
        let colors = colors(ui);
        let painter = ui.painter_at(area);
        let line = |index| row_rect(all, index);
        let mut marks = Vec::new();
        let mut columns = vec![None; (area.width().max(0.0) / CLOSEST) as usize + 4];
        let summed = ui.is_rect_visible(line(0));
        let mut filled = 0;
        for (index, row) in rows.iter().enumerate() {
            let rect = line(index + 1);
            let track = &clip.tracks[row.track];
            let shown = ui.is_rect_visible(rect);
            let lit = row.entity.is_some_and(|id| cx.editor.selection().contains(&id));
            if lit
                && row.entity == cx.editor.selection().first().copied()
                && std::mem::replace(&mut self.revealed, row.entity) != row.entity
            {
                ui.scroll_to_rect(rect, None);
                ui.ctx().request_repaint();
            }
            if shown {
                rows::name(ui, cx, clip, row, rect.with_max_x(area.left()), lit);
                painter.hline(area.x_range(), rect.top(), (1.0, colors.line));
            } else if !summed || filled > columns.len() / 2 {
                continue;
            }
            for (key, x) in visible(track, axis) {
                let selected = cx.editor.timeline().keys.contains(&(row.track, key));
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
            for x in ends {
                painter.vline(x, line(0).y_range().shrink(3.0), (3.0, colors.accent));
            }
        }
        for (x, selected) in columns.into_iter().flatten() {
            marks.push(key_shape(
                pos2(x, line(0).center().y),
                Ease::Linear,
                if selected { colors.accent } else { colors.dim },
            ));
        }
        painter.extend(marks);
    }

    fn steer(&mut self, ui: &Ui, cx: &mut Cx, response: &Response, clip: &Animation, rows: &[Row], axis: Axis) {
        let line = |y: f32| ((y - response.rect.top()) / ROW).max(0.0) as usize;
        let tracks = |from: usize, to: usize| {
            rows.iter()
                .take(if from == 0 { usize::MAX } else { to })
                .skip(from.saturating_sub(1))
                .map(|row| row.track)
        };
        let end_at = |cx: &Cx, at: Pos2| {
            if line(at.y) > 0 {
                return None;
            }
            stretchers(cx, axis)?.iter().position(|x| (x - at.x).abs() <= 4.0)
        };
        if response.hover_pos().and_then(|at| end_at(cx, at)).is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        let Some(at) = response.interact_pointer_pos() else {
            self.drag = None;
            return;
        };
        let adds = ui.input(|input| input.modifiers.shift || input.modifiers.command);
        let dragged = response.drag_started_by(PointerButton::Primary);
        if dragged || response.clicked() || response.secondary_clicked() {
            let start = ui.input(|input| input.pointer.press_origin()).unwrap_or(at);
            let row = line(start.y);
            let time = axis.time(start.x);
            let end = end_at(cx, start);
            let beside = |index: usize| {
                let keys = &clip.tracks[index].keys;
                let after = clip.tracks[index].keys.partition_point(|key| key.time < time);
                (after.saturating_sub(1)..keys.len().min(after + 1)).map(move |key| ((index, key), keys[key].time))
            };
            let near = tracks(row, row)
                .flat_map(beside)
                .filter(|(_, key_time)| (key_time - time).abs() * axis.scale() <= GRIP);
            let found = near.min_by(|a, b| (a.1 - time).abs().total_cmp(&(b.1 - time).abs()));
            let keeps = adds
                || end.is_some()
                || (!response.clicked() && found.is_some_and(|(key, _)| cx.editor.timeline().keys.contains(&key)));
            let key_time = found.map(|(_, key_time)| key_time);
            let pressed: Vec<_> = tracks(row, row).collect();
            let goes_there = response.double_clicked();
            cx.edit(move |editor| {
                if !keeps {
                    editor.timeline_mut().keys.clear();
                }
                if end.is_none()
                    && let Some(key_time) = key_time
                {
                    keys::select_keys(editor, pressed, [key_time; 2]);
                }
                if goes_there {
                    playback::scrub(editor, key_time.unwrap_or(playback::snapped_time(editor, time)));
                }
            });
            self.drag = dragged.then_some((start, Drag::Begun { end, key_time }));
            return;
        }
        if let Some((_, drag)) = &mut self.drag {
            drag.take_hold(cx.editor);
        }
        match &self.drag {
            Some((start, Drag::Keys { span, held, ends })) => {
                let by = playback::snapped_time(cx.editor, held + (at.x - start.x) / axis.scale()) - held;
                let by = by.max(-span[usize::from(!ends[0])]);
                let from = *span;
                let to = [0, 1].map(|end| span[end] + if ends[end] { by } else { 0.0 });
                cx.edit(move |editor| keys::preview_key_times(editor, from, to));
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
                let kept = kept.clone();
                let boxed: Vec<_> = tracks(line(area.top()), line(area.bottom())).collect();
                let times = [axis.time(area.left()), axis.time(area.right())];
                cx.edit(move |editor| {
                    editor.timeline_mut().keys = kept;
                    keys::select_keys(editor, boxed, times);
                });
            }
            Some((_, Drag::Begun { .. })) | None => {}
        }
    }
}

/// Where the two handles are that stretch the selected keys.
fn stretchers(cx: &Cx, axis: Axis) -> Option<[f32; 2]> {
    keys::selected_span(cx.editor)
        .filter(|[from, to]| from < to)
        .map(|[from, to]| [axis.x(from) - 11.0, axis.x(to) + 11.0])
}

fn row_rect(all: Rect, index: usize) -> Rect {
    Rect::from_min_size(all.min + vec2(0.0, ROW * index as f32), vec2(all.width(), ROW))
}
