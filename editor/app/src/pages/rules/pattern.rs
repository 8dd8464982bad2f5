//! A rule's pattern: its picture, and the grid that it is painted in.

use crate::theme::icons::ICON_CLOSE;
use crate::theme::{self, colors};
use crate::widgets::{self, paint_icon};
use backlot_document::{TileRule, TileSet};
use backlot_model::Ink;
use egui::{Color32, Rect, Role, Sense, StrokeKind, Ui, Vec2};

/// What a pattern can ask for: each value, each group of several, and any value at all.
fn demands(ui: &Ui, set: &TileSet) -> Vec<(i32, String, Color32)> {
    let mut demands: Vec<_> = set
        .values()
        .map(|(id, value)| {
            (
                id.number() as i32,
                value.name.clone(),
                theme::ink(Ink::Own(value.color)),
            )
        })
        .collect();
    let groups: std::collections::BTreeSet<u32> = set
        .values()
        .map(|(_, value)| value.group)
        .filter(|group| (1..1000).contains(group))
        .collect();
    if groups.len() > 1 {
        for group in groups {
            demands.push((
                group as i32 * TileRule::GROUP,
                format!("Any of group {group}"),
                colors(ui).dim,
            ));
        }
    }
    demands.push((TileRule::ANY, "Any value".into(), colors(ui).text));
    demands
}

fn cell(rect: Rect, side: usize, index: usize) -> Rect {
    let step = rect.width() / side as f32;
    Rect::from_min_size(
        rect.min + egui::vec2((index % side) as f32, (index / side) as f32) * step,
        Vec2::splat(step),
    )
    .shrink((step / 24.0).max(0.5))
}

/// A cell that is asked for is filled, and one that is forbidden is crossed.
pub fn paint(ui: &Ui, rect: Rect, rule: &TileRule, set: &TileSet) {
    let demands = demands(ui, set);
    let side = rule.side().max(1);
    let painter = ui.painter();
    for (index, demand) in rule.pattern.iter().enumerate().take(side * side) {
        let color = demands
            .iter()
            .find(|(known, ..)| *known == demand.saturating_abs())
            .map_or(colors(ui).error, |(.., color)| *color);
        let cell = cell(rect, side, index);
        painter.rect_filled(
            cell,
            cell.width() / 10.0,
            if *demand > 0 { color } else { colors(ui).hover },
        );
        if *demand < 0 {
            let cross = cell.shrink(cell.width() / 5.0);
            painter.extend(
                [[cross.min, cross.max], [cross.left_bottom(), cross.right_top()]]
                    .map(|ends| egui::Shape::line_segment(ends, ((cell.width() / 12.0).max(1.0), color))),
            );
        }
    }
}

pub fn editor(ui: &mut Ui, rule: &mut TileRule, set: &TileSet, demand: &mut i32) {
    widgets::strong(ui, "Pattern");
    ui.horizontal(|ui| {
        for side in [1, 3, 5, 7] {
            if ui
                .add(egui::Button::selectable(rule.side() == side, format!("{side}×{side}")))
                .clicked()
            {
                rule.resize(side);
            }
        }
    });
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(ui.available_width()), Sense::hover());
    paint(ui, rect, rule, set);
    let side = rule.side();
    for (index, held) in rule.pattern.iter_mut().enumerate().take(side * side) {
        let at = cell(rect, side, index);
        let name = format!("Pattern cell {}, {}", index % side + 1, index / side + 1);
        let response = widgets::named(
            ui.interact(at, ui.scope_id().with(index), Sense::click()),
            Role::Button,
            &name,
        );
        if index == side * side / 2 || response.hovered() {
            ui.painter().rect_stroke(
                at,
                at.width() / 10.0,
                (
                    2.0,
                    if response.hovered() {
                        colors(ui).text
                    } else {
                        colors(ui).dim
                    },
                ),
                StrokeKind::Inside,
            );
        }
        // Clicks go round: asked for, forbidden, free.
        if response.clicked() {
            *held = if *held == *demand {
                -*demand
            } else if *held == -*demand {
                0
            } else {
                *demand
            };
        } else if response.secondary_clicked() {
            *held = if *held == 0 { -*demand } else { 0 };
        }
    }
    ui.horizontal(|ui| {
        let (at, _) = ui.allocate_exact_size(Vec2::splat(theme::ICON), Sense::hover());
        paint_icon(ui.painter(), at.center(), ICON_CLOSE, theme::ICON, colors(ui).dim);
        widgets::dim(ui, "A second click forbids it.");
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    for (offered, name, color) in demands(ui, set) {
        if widgets::color_row(ui, color, &name, offered == *demand).clicked() {
            *demand = offered;
        }
    }
}
