//! One track as curves, whose keys and tangents are dragged.

use super::rows::{self, Row};
use super::sheet::{key_menu, key_shape, visible};
use super::{Axis, ROW, round_steps};
use crate::context::Cx;
use crate::theme::{self, colors};
use crate::widgets;
use backlot_document::{Animation, Track};
use egui::{Align2, PointerButton, Pos2, Rangef, Rect, Role, Sense, Ui, UiBuilder, pos2, remap, vec2};
use std::sync::Arc;

/// How near to a point the pointer must be, in points.
const GRIP: f32 = 8.0;
/// With more keys than this in view, only the selected ones show their tangents.
const FEW: usize = 16;

/// One number of a key, or the handle on one side of that.
#[derive(Clone, Copy)]
struct Point {
    key: usize,
    part: usize,
    side: Option<usize>,
}

#[derive(Default)]
pub(super) struct Curves {
    /// The row that was last clicked.
    chosen: Option<usize>,
    /// What is dragged, and where that began as a time and a value, with the values that were in view.
    drag: Option<(Point, [f32; 2], Rangef)>,
}

fn spot(track: &Track, Point { key, part, side }: Point) -> [f32; 2] {
    let (slope, reach) = side.and_then(|side| track.handle(key, side)).unwrap_or_default();
    [
        track.keys[key].time + reach,
        track.keys[key].value.numbers[part] + slope[part] * reach,
    ]
}

impl Curves {
    /// That of the selected keys, or else one of the selected entity.
    fn shown(&self, cx: &Cx, clip: &Animation, rows: &[Row]) -> Option<usize> {
        let rank = |row: &&Row| {
            let has_keys = cx
                .editor
                .timeline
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
                        cx.edit(|editor| editor.timeline.keys.clear());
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
        let colors = colors(ui);
        let painter = ui.painter_at(area);
        let keys: Vec<_> = visible(track, axis).map(|(key, _)| key).collect();
        let varies = |part: &usize| {
            keys.iter()
                .any(|key| track.keys[*key].value.numbers[*part] != track.keys[0].value.numbers[*part])
        };
        let mut parts: Vec<_> = (0..track.width).collect();
        // Those that change win a click, and are drawn last.
        parts.sort_by_key(varies);
        let bent: Vec<_> = parts
            .iter()
            .copied()
            .filter(|part| varies(part) || !parts.iter().any(varies))
            .collect();
        let mut points = Vec::new();
        for (part, key) in parts.iter().flat_map(|part| keys.iter().map(move |key| (*part, *key))) {
            let has_handles =
                bent.contains(&part) && (keys.len() <= FEW || cx.editor.timeline.keys.contains(&(index, key)));
            let sides = (0..2)
                .filter(|side| has_handles && track.handle(key, *side).is_some())
                .map(Some);
            points.extend(sides.chain([None]).map(|side| Point { key, part, side }));
        }
        let curve: Vec<_> = (0..=(area.width() / 2.0) as u32)
            .map(|step| area.left() + 2.0 * step as f32)
            .map(|x| (x, track.sample(axis.time(x)).numbers))
            .collect();
        let values = points
            .iter()
            .filter(|point| bent.contains(&point.part))
            .map(|point| spot(track, *point)[1])
            .chain(bent.iter().map(|part| curve[0].1[*part]));
        let [least, most] = values.fold([f32::MAX, f32::MIN], |[least, most], value| {
            [least.min(value), most.max(value)]
        });
        let margin = if most > least {
            (most - least) * 0.15
        } else {
            least.abs().max(10.0) / 2.0
        };
        let range = self
            .drag
            .map_or(Rangef::new(least - margin, most + margin), |(.., range)| range);
        // A 2D position counts downwards, so that what rises in the viewport rises here.
        let heights = if track.field == "position" && track.width == 2 {
            area.y_range()
        } else {
            area.y_range().flipped()
        };
        let place = |[time, value]: [f32; 2]| pos2(axis.x(time), remap(value, range, heights));
        let step = round_steps(-4..8)
            .find(|step| step / range.span() * area.height() > 22.0)
            .unwrap_or(1e8);
        for value in ((range.min / step).ceil() as i64..=(range.max / step).floor() as i64)
            .take(100)
            .map(|count| count as f32 * step)
        {
            let y = place([0.0, value]).y;
            painter.hline(area.x_range(), y, (1.0, colors.line));
            painter.text(
                pos2(area.right() - theme::PAD, y),
                Align2::RIGHT_BOTTOM,
                (value * 1e4).round() / 1e4 + 0.0,
                theme::font(theme::SMALL),
                colors.dim,
            );
        }
        let color = |part: usize| {
            theme::AXES
                .get(part)
                .copied()
                .filter(|_| track.width > 1)
                .unwrap_or(colors.prefab)
        };
        for part in parts {
            let line = curve
                .iter()
                .map(|(x, numbers)| pos2(*x, place([0.0, numbers[part]]).y))
                .collect();
            painter.add(egui::Shape::line(
                line,
                (if bent.contains(&part) { 2.0 } else { 1.0 }, color(part)),
            ));
        }
        let mut marks = Vec::new();
        let response = widgets::named(
            ui.interact(area, ui.scope_id().with("graph"), Sense::click_and_drag()),
            Role::Canvas,
            "Curve graph",
        );
        for point in &points {
            let at = place(spot(track, *point));
            let selected = cx.editor.timeline.keys.contains(&(index, point.key));
            if point.side.is_none() {
                marks.push(key_shape(
                    at,
                    track.keys[point.key].ease,
                    if selected { colors.accent } else { colors.text },
                ));
                continue;
            }
            painter.line_segment(
                [place(spot(track, Point { side: None, ..*point })), at],
                (1.0, colors.dim),
            );
            painter.circle(at, 3.5, colors.panel, (1.5, colors.text));
            let name = format!(
                "Handle {} key {}",
                if point.side == Some(0) { "before" } else { "after" },
                point.key + 1
            );
            widgets::named(
                ui.interact(
                    Rect::from_center_size(at, vec2(8.0, 8.0)),
                    response.id.with((&name, point.part)),
                    Sense::hover(),
                ),
                Role::Slider,
                &name,
            );
        }
        painter.extend(marks);
        key_menu(&response, cx);
        let (Some(at), shift) = (response.interact_pointer_pos(), ui.input(|input| input.modifiers.shift)) else {
            return self.drag = None;
        };
        let dragged = response.drag_started_by(PointerButton::Primary);
        if dragged || response.clicked() || response.secondary_clicked() {
            let start: Pos2 = ui.input(|input| input.pointer.press_origin()).unwrap_or(at);
            let near = points
                .iter()
                .rev()
                .map(|point| (*point, place(spot(track, *point)).distance(start)))
                .filter(|(_, away)| *away <= GRIP);
            let found = near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(point, _)| point);
            cx.edit(move |editor| {
                if !shift || dragged {
                    editor.timeline.keys.clear();
                }
                editor.timeline.keys.extend(found.map(|point| (index, point.key)));
            });
            self.chosen = Some(index);
            self.drag = found
                .filter(|_| dragged)
                .map(|point| (point, spot(track, point), range));
        }
        let Some((Point { key, part, side }, from, _)) = self.drag else {
            return;
        };
        let value = remap(at.y, heights, range);
        if let Some((side, (mut slope, reach))) = side.and_then(|side| Some((side, track.handle(key, side)?))) {
            slope[part] = ((value - track.keys[key].value.numbers[part]) / reach * 1e3).round() / 1e3;
            let sides = [1 - side, side].into_iter().skip(usize::from(shift));
            cx.edit(move |editor| {
                editor.preview_clip(|clip| {
                    for side in sides {
                        Arc::make_mut(&mut clip.tracks[index]).bend(key, side, slope);
                    }
                })
            });
            return cx.editing(ui, "Bend the curve");
        }
        let by = at - place(from);
        let fine = 10f32.powf(step.log10().floor() - 1.0);
        let [moves, lifts] = [by.x.abs() > by.y.abs(), by.x.abs() <= by.y.abs()].map(|mostly| mostly || !shift);
        let time = if moves {
            cx.editor.snapped_time(axis.time(at.x))
        } else {
            from[0]
        };
        cx.edit(move |editor| {
            editor.preview_keys(|_, key| {
                key.time = time;
                key.value.numbers[part] = if lifts { (value / fine).round() * fine } else { from[1] };
            })
        });
        cx.editing(ui, "Move a key");
    }
}
