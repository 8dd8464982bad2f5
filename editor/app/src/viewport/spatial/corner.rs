//! What stands in the corners of a 3D view: its name, the axes, and the statistics.

use crate::context::Cx;
use crate::theme::{self, HALO};
use crate::widgets;
use backlot_model::viewport::space;
use backlot_model::{CommandId, Editor, Ink, Orbit};
use backlot_render::Stats;
use egui::{Align2, Painter, Rect, Role, Sense, Ui, vec2};
use glam::Vec3;

const RADIUS: f32 = 28.0;
const KNOB: f32 = 8.5;
const SIDES: [[CommandId; 2]; 3] = [
    ["RightView", "LeftView"],
    ["TopView", "BottomView"],
    ["FrontView", "BackView"],
];

fn note(painter: &Painter, at: egui::Pos2, align: Align2, text: String) -> Rect {
    let galley = painter.layout_no_wrap(text, theme::font(theme::SMALL), theme::ink(Ink::Hover));
    let rect = align.anchor_size(at, galley.size() + vec2(14.0, 8.0));
    painter.rect_filled(rect, theme::RADIUS, HALO);
    painter.galley(rect.min + vec2(7.0, 4.0), galley, theme::ink(Ink::Hover));
    rect
}

/// A click on an axis looks along it, and a drag orbits. A click on the name switches the projection.
pub(super) fn compass(ui: &Ui, cx: &mut Cx, view: Rect, pane: usize, orbit: Orbit) {
    let painter = ui.painter_at(view);
    let id = egui::Id::unique(("compass", pane));
    let name = note(
        &painter,
        view.min + vec2(8.0, 8.0),
        Align2::LEFT_TOP,
        orbit.name().into(),
    );
    let name = widgets::named(
        ui.interact(name, id.with("name"), Sense::click()),
        Role::Button,
        orbit.name(),
    );
    let mut clicked = name
        .on_hover_text(cx.keys.tip("Orthographic"))
        .clicked()
        .then_some("Orthographic");

    let centre = view.right_top() + vec2(-1.0, 1.0) * (RADIUS + KNOB + 8.0);
    let ball = ui.interact(
        Rect::from_center_size(centre, egui::Vec2::splat(2.0 * (RADIUS + KNOB))),
        id,
        Sense::drag(),
    );
    painter.circle_filled(
        centre,
        RADIUS + KNOB + 2.0,
        HALO.gamma_multiply(if ball.contains_pointer() { 0.7 } else { 0.3 }),
    );
    let end = |(axis, side): (usize, usize)| {
        (
            orbit.turn().inverse() * Vec3::AXES[axis] * [1.0, -1.0][side],
            axis,
            side,
        )
    };
    let mut ends: Vec<_> = (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]).map(end).collect();
    ends.sort_by(|a, b| a.0.z.total_cmp(&b.0.z));
    for (way, axis, side) in ends {
        let at = centre + vec2(way.x, -way.y) * RADIUS;
        let color = theme::AXES[axis];
        let command = SIDES[axis][side];
        let knob = ui.interact(
            Rect::from_center_size(at, egui::Vec2::splat(2.0 * KNOB)),
            id.with((axis, side)),
            Sense::click(),
        );
        let rim = if knob.hovered() { theme::ink(Ink::Hover) } else { color };
        if side == 0 {
            painter.line_segment([centre, at], (2.0, color));
            painter.circle(at, KNOB, color, (1.0, rim));
            painter.text(
                at,
                Align2::CENTER_CENTER,
                ["X", "Y", "Z"][axis],
                theme::bold(theme::SMALL),
                theme::colors(ui).on_accent,
            );
        } else {
            painter.circle(at, KNOB - 2.0, color.gamma_multiply(0.3), (1.0, rim));
        }
        // The end that already faces the viewer hides the other, so a click on it goes there.
        let command = if way.z > 0.999 && orbit.flat {
            SIDES[axis][1 - side]
        } else {
            command
        };
        if widgets::named(knob, Role::Button, cx.label(command))
            .on_hover_text(cx.keys.tip(command))
            .clicked()
        {
            clicked = Some(command);
        }
    }
    if ball.dragged() || clicked.is_some() {
        let by = glam::vec2(ball.drag_delta().x, ball.drag_delta().y) * 2.0;
        cx.edit(move |editor| {
            space::set_pane(editor, pane);
            let mut orbit = space::orbit(editor);
            orbit.orbit(by);
            space::set_orbit(editor, orbit);
            if let Some(id) = clicked {
                editor.perform(id);
            }
        });
    }
}

/// With a comma after each thousand.
fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

pub(super) fn statistics(painter: &Painter, editor: &Editor, stats: Stats) {
    let rows = [
        (stats.draw_calls, "draw calls"),
        (stats.triangles, "triangles"),
        (stats.shadow_triangles, "more for shadows"),
        (stats.objects, "objects drawn"),
        (stats.out_of_view, "culled: out of view"),
        (stats.too_small, "culled: too small"),
        (stats.hidden, "culled: behind walls"),
    ];
    let frozen = editor
        .is_on("FreezeCulling")
        .filter(|frozen| *frozen)
        .map(|_| "The culling is frozen".to_owned());
    let cell = space::sight(editor).and_then(|sight| sight.standing()).map(|map| {
        let seen = map
            .leaves()
            .map(|leaf| leaf.cell)
            .collect::<std::collections::BTreeSet<_>>()
            .len();
        format!("Cell {} sees {seen} of {} cells", map.cell, map.partition.cells)
    });
    let lines: Vec<_> = rows
        .into_iter()
        .map(|(count, what)| format!("{} {what}", grouped(count)))
        .chain(cell)
        .chain(frozen)
        .collect();
    note(
        painter,
        painter.clip_rect().left_bottom() + vec2(8.0, -8.0),
        Align2::LEFT_BOTTOM,
        lines.join("\n"),
    );
}
