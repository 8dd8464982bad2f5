//! The ruler: the times to scrub through, with the clip's events and ranges.

use super::details::{add_event, add_range, inspect};
use super::{Axis, round_steps};
use crate::context::Cx;
use crate::theme::icons::ICON_FLAG;
use crate::theme::{self, colors};
use crate::widgets::{self, menu_item};
use backlot_document::Animation;
use backlot_model::edits::animation::{clips, keys, playback};
use egui::{Align2, PointerButton, Rect, Role, Sense, Ui, pos2, vec2};

pub(super) const HEIGHT: f32 = 24.0;

pub(super) fn show(ui: &mut Ui, cx: &mut Cx, clip: &Animation, rect: Rect, axis: Axis) {
    let colors = colors(ui);
    let painter = ui.painter_at(rect);
    let font = theme::font(theme::SMALL);
    let response = widgets::named(
        ui.interact(rect, ui.scope_id().with("ruler"), Sense::click_and_drag()),
        Role::Slider,
        "Ruler",
    );
    let held = ui.input(|input| input.pointer.primary_down())
        || response.clicked()
        || response.drag_stopped_by(PointerButton::Primary);
    if let Some(at) = response.interact_pointer_pos()
        && (held || response.secondary_clicked())
    {
        let time = playback::snapped_time(cx.editor, axis.time(at.x));
        cx.edit(move |editor| playback::scrub(editor, time));
        ui.ctx().request_repaint();
    }
    response.context_menu(|ui| menu(ui, cx));
    let between =
        |from: f32, to: f32| Rect::from_x_y_ranges(axis.x(from.min(to))..=axis.x(from.max(to)), rect.y_range());
    painter.rect_filled(between(0.0, clip.length), 0, colors.field);
    let marks = |step: f32| {
        ((axis.seconds[0].max(0.0) / step) as u32..=(axis.seconds[1] / step) as u32)
            .take(2000)
            .map(move |count| count as f32 * step)
    };
    let frame = 1.0 / clip.rate.max(1) as f32;
    if frame * axis.scale() > 5.0 {
        for time in marks(frame) {
            painter.vline(axis.x(time), rect.bottom() - 3.0..=rect.bottom(), (1.0, colors.dim));
        }
    }
    for time in marks(
        round_steps(-2..6)
            .find(|step| step * axis.scale() > 46.0)
            .unwrap_or(1e6),
    ) {
        painter.vline(axis.x(time), rect.bottom() - 8.0..=rect.bottom(), (1.0, colors.dim));
        painter.text(
            pos2(axis.x(time) + 3.0, rect.top() + 3.0),
            Align2::LEFT_TOP,
            (time * 100.0).round() / 100.0,
            font.clone(),
            colors.dim,
        );
    }
    for range in &clip.ranges {
        let bar = between(range.from, range.to).with_max_y(rect.top() + 3.0);
        painter.rect_filled(
            bar,
            1,
            if range.name == cx.editor.timeline().range {
                colors.accent
            } else {
                colors.prefab
            },
        );
        ui.interact(
            bar.expand(1.0).intersect(rect),
            response.id.with(&range.name),
            Sense::hover(),
        )
        .on_hover_text(&range.name);
    }
    for (index, cue) in clip
        .events
        .iter()
        .enumerate()
        .filter(|(_, cue)| axis.across.contains(axis.x(cue.time)))
    {
        let at = Rect::from_min_size(pos2(axis.x(cue.time) - 3.0, rect.top() + 11.0), vec2(14.0, 13.0));
        let flag = widgets::named(
            ui.interact(at, response.id.with(index), Sense::click_and_drag()),
            Role::Button,
            &format!("Event {}", cue.name),
        );
        widgets::paint_icon(
            &painter,
            at.center(),
            ICON_FLAG,
            theme::ICON,
            if flag.hovered() { colors.text } else { colors.prefab },
        );
        if let Some(to) = flag.interact_pointer_pos()
            && flag.dragged()
        {
            let time = playback::snapped_time(cx.editor, axis.time(to.x))
                .min(clip.length)
                .max(0.0);
            cx.edit(move |editor| clips::preview_clip(editor, |clip| clip.events[index].time = time));
            cx.editing(ui, format!("Move the event {}", cue.name));
        }
        if flag
            .on_hover_text(format!("{}\nDrag to move it; click to rename or remove it", cue.name))
            .clicked()
        {
            inspect(cx);
        }
    }
}

pub(super) fn menu(ui: &mut Ui, cx: &mut Cx) {
    let time = cx.editor.timeline().time();
    let span = keys::selected_span(cx.editor).filter(|[from, to]| from < to);
    if menu_item(ui, "Add an event here", "", None, true).clicked() {
        cx.edit(move |editor| {
            clips::preview_clip(editor, |clip| add_event(clip, time));
            editor.commit("Add an event");
        });
        inspect(cx);
    }
    if menu_item(
        ui,
        if span.is_some() {
            "Add a range of the selected keys"
        } else {
            "Add a range from here"
        },
        "",
        None,
        true,
    )
    .clicked()
    {
        cx.edit(move |editor| {
            clips::preview_clip(editor, |clip| add_range(clip, span.unwrap_or([time, clip.length])));
            editor.commit("Add a range");
        });
        inspect(cx);
    }
}

pub(super) fn playhead(ui: &Ui, cx: &Cx, area: Rect, axis: Axis) {
    let x = axis.x(cx.editor.timeline().time()).round();
    let painter = ui.painter_at(area);
    let color = if cx.editor.timeline().is_posing() {
        colors(ui).accent
    } else {
        colors(ui).dim
    };
    painter.vline(x, area.y_range(), (1.5, color));
    let head =
        [(-5.0, 0.0), (5.0, 0.0), (5.0, 7.0), (0.0, 12.0), (-5.0, 7.0)].map(|(dx, dy)| pos2(x + dx, area.top() + dy));
    painter.add(egui::Shape::convex_polygon(head.into(), color, egui::Stroke::NONE));
}
