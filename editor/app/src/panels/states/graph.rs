//! One layer's states as boxes, and its transitions as arrows.

use super::{Chosen, States};
use crate::context::Cx;
use crate::theme::icons::ICON_PLAY_ARROW;
use crate::theme::{self, colors};
use crate::widgets::{self, paint_text};
use backlot_document::{Layer, Transition};
use backlot_model::edits::components::minds;
use egui::{Align2, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

const SIZE: Vec2 = vec2(120.0, 30.0);

/// From the edge of one box to that of another, a little to its own right so that the way back has room.
fn arrow(from: Rect, to: Rect) -> [egui::Pos2; 2] {
    let way = (to.center() - from.center()).normalized();
    let edge = (SIZE / 2.0 / way.abs().max(Vec2::splat(1e-3))).min_elem() + 3.0;
    let aside = way.rot90() * -6.0;
    [from.center() + way * edge + aside, to.center() - way * edge + aside]
}

impl States {
    pub(super) fn graph(&mut self, ui: &mut Ui, cx: &Cx, layer: &mut Layer) {
        let area = ui.available_rect_before_wrap();
        let colors = colors(ui);
        ui.shrink_clip_rect(area);
        let back = widgets::named(
            ui.interact(area, ui.scope_id().with("graph"), Sense::click_and_drag()),
            Role::Canvas,
            "State graph",
        );
        self.pan += back.drag_delta();
        if back.clicked() {
            self.chosen = Chosen::Layer;
        }
        let origin = area.min + vec2(theme::PAD, 2.0) + self.pan;

        self.arrows(ui, layer, &back, origin);
        let lit =
            cx.editor
                .playing()
                .map(|play| play.runner.game())
                .and_then(|game| match minds::selected_mind(cx.editor) {
                    Some((agent, _)) => Some(vec![(game.agent(agent.id)?.state?.0, 1.0)]),
                    None => game.states_of(cx.editor.animator()?.id).into_iter().nth(self.layer),
                });
        for state in [None].into_iter().chain((0..layer.states.len()).map(Some)) {
            let rect = place(origin, layer, state);
            let name = state.map_or("Any state".to_owned(), |at| layer.states[at].name.clone());
            let share: f32 = lit
                .iter()
                .flatten()
                .filter(|(at, _)| Some(*at) == state)
                .map(|(_, share)| share)
                .sum();
            let response = ui.interact(rect, back.id.with(state), Sense::click_and_drag());
            response
                .widget_info(|| egui::WidgetInfo::selected(Role::Button, true, share > 0.5, format!("State {name}")));
            if let Some(at) = state
                && (response.clicked() || response.dragged())
            {
                self.chosen = Chosen::State(at);
                layer.states[at].place =
                    (layer.states[at].place + glam::vec2(response.drag_delta().x, response.drag_delta().y)).round();
            }
            let edge = if state.is_some_and(|at| self.chosen == Chosen::State(at)) {
                Stroke::new(2.0, colors.accent)
            } else {
                Stroke::new(1.0, colors.dim)
            };
            let fill =
                if state.is_some() { colors.field } else { colors.panel }.lerp_to_gamma(colors.accent, share.min(1.0));
            let ink = if share > 0.5 {
                colors.on_accent
            } else if state.is_some() {
                colors.text
            } else {
                colors.dim
            };
            ui.painter().rect(rect, theme::RADIUS, fill, edge, StrokeKind::Inside);
            paint_text(
                ui,
                rect.shrink2(vec2(18.0, 0.0)),
                Align2::CENTER_CENTER,
                &name,
                theme::font(theme::TEXT),
                ink,
            );
            if state == Some(0) {
                widgets::paint_icon(
                    ui.painter(),
                    rect.left_center() + vec2(11.0, 0.0),
                    ICON_PLAY_ARROW,
                    theme::TEXT,
                    ink,
                );
            }
            self.new_transition(ui, layer, state, &name, response.id, origin);
        }
    }

    fn arrows(&mut self, ui: &Ui, layer: &Layer, back: &Response, origin: Pos2) {
        let colors = colors(ui);
        for (index, way) in layer.transitions.iter().enumerate() {
            let Some(to) = layer.state(&way.to) else { continue };
            let from = way.from.as_ref().and_then(|name| layer.state(name));
            let [start, end] = arrow(place(origin, layer, from), place(origin, layer, Some(to)));
            let name = format!("{} to {}", way.from.as_deref().unwrap_or("Any state"), way.to);
            let twins = layer.transitions[..index]
                .iter()
                .filter(|other| (&other.from, &other.to) == (&way.from, &way.to))
                .count();
            let along = (end - start).normalized();
            let middle = start.lerp(end, 0.55 - 0.18 * twins as f32);
            let head = widgets::named(
                ui.interact(
                    Rect::from_center_size(middle, Vec2::splat(16.0)),
                    back.id.with(("way", index)),
                    Sense::click(),
                ),
                Role::Button,
                &name,
            );
            let on_line = back.interact_pointer_pos().is_some_and(|at| {
                (at - start).dot(along.rot90()).abs() < 5.0
                    && (0.0..start.distance(end)).contains(&(at - start).dot(along))
            });
            if head.clicked() || (back.clicked() && on_line) {
                self.chosen = Chosen::Transition(index);
            }
            let color = if self.chosen == Chosen::Transition(index) {
                colors.accent_text
            } else if head.hovered() {
                colors.text
            } else {
                colors.dim
            };
            ui.painter().line_segment([start, end], (1.5, color));
            ui.painter().add(egui::Shape::convex_polygon(
                vec![
                    middle + along * 7.0,
                    middle - along * 5.0 - along.rot90() * 6.0,
                    middle - along * 5.0 + along.rot90() * 6.0,
                ],
                color,
                Stroke::NONE,
            ));
            head.on_hover_text(name);
        }
    }

    /// The dot of a state, which is dragged to another.
    fn new_transition(
        &mut self,
        ui: &Ui,
        layer: &mut Layer,
        state: Option<usize>,
        name: &str,
        id: egui::Id,
        origin: Pos2,
    ) {
        let colors = colors(ui);
        let rect = place(origin, layer, state);
        let dot = rect.right_center() - vec2(9.0, 0.0);
        let tail = ui.interact(
            Rect::from_center_size(dot, Vec2::splat(18.0)),
            id.with("dot"),
            Sense::drag(),
        );
        let tail = widgets::named(tail, Role::Button, &format!("New transition from {name}"))
            .on_hover_text("Drag to another state");
        ui.painter()
            .circle_filled(dot, 4.0, if tail.hovered() { colors.accent } else { colors.dim });
        let Some(at) = tail.interact_pointer_pos() else {
            return;
        };
        ui.painter().line_segment([dot, at], (1.5, colors.accent));
        if let Some(to) = (0..layer.states.len())
            .find(|to| tail.drag_stopped() && Some(*to) != state && place(origin, layer, Some(*to)).contains(at))
        {
            self.chosen = Chosen::Transition(layer.transitions.len());
            layer.transitions.push(Transition {
                from: state.map(|_| name.to_owned()),
                to: layer.states[to].name.clone(),
                at_end: true,
                ..Transition::default()
            });
        }
    }
}

/// The box of a state, or with `None` that of "Any state".
fn place(origin: Pos2, layer: &Layer, state: Option<usize>) -> Rect {
    let offset = state.map_or(vec2(0.0, 46.0), |at| layer.states[at].place.to_array().into());
    Rect::from_min_size(origin + offset, SIZE)
}
