//! What stands under the text of a dialogue: a preview that plays it, and a map of its knots.

use crate::context::Cx;
use crate::theme::icons::{ICON_REPLAY, ICON_UNDO};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton, dim, in_painting_order};
use backlot_document::{AssetPath, Blob, Ink, Knot, Variable};
use backlot_model::language::{Passage, Reading, Route, knot_places, read_dialogue};
use egui::{Align2, Rect, RichText, Role, Sense, Ui, Vec2, vec2};

const KNOT: Vec2 = vec2(124.0, 38.0);
const PITCH: Vec2 = vec2(160.0, 50.0);

#[derive(Default)]
pub(super) struct DialogueView {
    shows_map: bool,
    route: Route,
    /// With the editor's revision, the text and the route that it is of.
    reading: Option<((u64, Blob, Route), Reading)>,
}

fn title_of(knot: &str) -> &str {
    if knot.is_empty() { "The top" } else { knot }
}

fn paint_arrow(ui: &Ui, from: Rect, to: Rect) {
    let stroke = egui::Stroke::new(1.5, colors(ui).dim);
    let leads_on = to.left() > from.left();
    // One that leads back swings out below, so that it does not lie on the one that led there.
    let (start, end, pulls) = if leads_on {
        (
            from.right_center(),
            to.left_center(),
            [vec2(18.0, 0.0), vec2(-18.0, 0.0)],
        )
    } else {
        (
            from.center_bottom() - vec2(20.0, 0.0),
            to.center_bottom() + vec2(20.0, 0.0),
            [vec2(0.0, 14.0); 2],
        )
    };
    let points = [start, start + pulls[0], end + pulls[1], end];
    let curve = egui::epaint::CubicBezierShape::from_points_stroke(points, false, egui::Color32::TRANSPARENT, stroke);
    ui.painter().add(curve);
    let back = pulls[1].normalized() * 6.0;
    let head = vec![end, end + back + back.rot90() * 0.6, end + back - back.rot90() * 0.6];
    ui.painter()
        .add(egui::Shape::convex_polygon(head, stroke.color, egui::Stroke::NONE));
}

fn summary(knot: &Knot) -> String {
    let choices = match knot.choices {
        0 => None,
        1 => Some("1 choice".into()),
        count => Some(format!("{count} choices")),
    };
    let ends = knot.diverts.iter().any(|divert| divert == "END" || divert == "DONE");
    let parts: Vec<String> = choices.into_iter().chain(ends.then(|| "ends".into())).collect();
    if parts.is_empty() {
        format!("line {}", knot.line)
    } else {
        parts.join(", ")
    }
}

/// Returns the knot that is clicked.
fn map<'a>(ui: &mut Ui, ink: &'a Ink, cursor_line: usize) -> Option<&'a Knot> {
    let corners: Vec<Vec2> = knot_places(ink)
        .into_iter()
        .map(|[x, y]| vec2(x as f32, y as f32) * PITCH)
        .collect();
    let (_, room) = ui.allocate_space(corners.iter().fold(Vec2::ZERO, |most, corner| most.max(*corner)) + PITCH);
    let rect_of = |index: usize| Rect::from_min_size(room.min + corners[index] + Vec2::splat(2.0), KNOT);
    for (index, knot) in ink.knots.iter().enumerate() {
        for target in knot.diverts.iter().filter_map(|divert| ink.target_of(knot, divert)) {
            paint_arrow(ui, rect_of(index), rect_of(target));
        }
    }
    let current = ink.knots.iter().rposition(|knot| knot.line <= cursor_line);
    let mut clicked = None;
    for (index, knot) in ink.knots.iter().enumerate() {
        let rect = rect_of(index);
        let response = ui.interact(rect, egui::Id::unique(("knot", index)), Sense::click());
        let colors = colors(ui);
        let fill = if response.hovered() { colors.hover } else { colors.field };
        let edge = if current == Some(index) {
            colors.accent
        } else {
            colors.line
        };
        ui.painter()
            .rect(rect, theme::RADIUS, fill, (1.5, edge), egui::StrokeKind::Inside);
        let inner = rect.shrink2(vec2(8.0, 3.0));
        widgets::paint_text(
            ui,
            inner,
            Align2::LEFT_TOP,
            title_of(&knot.name),
            theme::bold(theme::TEXT),
            colors.text,
        );
        widgets::paint_text(
            ui,
            inner,
            Align2::LEFT_BOTTOM,
            &summary(knot),
            theme::font(theme::SMALL),
            colors.dim,
        );
        if widgets::named(response, Role::Button, &format!("Knot {}", title_of(&knot.name))).clicked() {
            clicked = Some(knot);
        }
    }
    clicked
}

/// Returns the value that it is given.
fn variable_row(ui: &mut Ui, name: &str, value: &Variable) -> Option<Variable> {
    widgets::row(ui, name, "What it holds as the preview begins.", |ui| match value {
        Variable::Flag(is_on) => widgets::checkbox(ui, Some(*is_on), name)
            .clicked()
            .then_some(Variable::Flag(!is_on)),
        Variable::Text(text) => {
            let mut text = text.clone();
            widgets::text(ui, &mut text, name, "")
                .changed()
                .then_some(Variable::Text(text))
        }
        _ => {
            let mut number = value.amount();
            let has_changed = widgets::number(&mut number, name, -1e9..=1e9, 0.1)
                .show(ui, 100.0)
                .changed();
            let is_whole = matches!(value, Variable::Count(_));
            has_changed.then(|| Variable::of_number(if is_whole { number.round() } else { number }))
        }
    })
}

fn passage(ui: &mut Ui, passage: &Passage) {
    match passage {
        Passage::Said { speaker, words } => {
            if !speaker.is_empty() {
                ui.label(
                    RichText::new(in_painting_order(speaker))
                        .font(theme::bold(theme::SMALL))
                        .color(colors(ui).accent_text),
                );
            }
            ui.add(egui::Label::new(in_painting_order(words)).wrap())
        }
        Passage::Chosen(choice) => dim(ui, format!("› {}", in_painting_order(choice))),
        Passage::Effect(effect) => ui.label(RichText::new(effect).font(theme::code_font()).color(colors(ui).dim)),
        Passage::Fault(cause) => ui.colored_label(colors(ui).error, cause),
    };
}

impl DialogueView {
    fn bar(&mut self, ui: &mut Ui, ink: &Ink) {
        widgets::strip(ui, |ui| {
            for (label, is_map) in [("Preview", false), ("Map", true)] {
                if widgets::tab(
                    ui,
                    egui::Id::unique(("dialogue", label)),
                    label,
                    self.shows_map == is_map,
                    Sense::click(),
                    0.0,
                )
                .clicked()
                {
                    self.shows_map = is_map;
                }
            }
            if self.shows_map {
                return;
            }
            if ui.add(IconButton::new(ICON_REPLAY, "Begin again")).clicked() {
                self.route.picks.clear();
            }
            if ui
                .add_enabled(
                    !self.route.picks.is_empty(),
                    IconButton::new(ICON_UNDO, "Take back the last choice"),
                )
                .clicked()
            {
                self.route.picks.pop();
            }
            let options = || {
                Vec::from_iter(
                    ink.knots
                        .iter()
                        .map(|knot| (knot.name.clone(), title_of(&knot.name).into())),
                )
            };
            let size = vec2(ui.available_width().min(150.0), theme::ROW);
            if let Some(knot) = ui
                .allocate_ui(size, |ui| {
                    widgets::choice(ui, "Begin at", title_of(&self.route.knot), options)
                })
                .inner
            {
                self.route.knot = knot;
                self.route.picks.clear();
            }
        });
    }

    fn preview(&mut self, ui: &mut Ui, cx: &Cx, path: &AssetPath, file: &Blob) {
        self.route.language.clone_from(&cx.editor.view().language);
        let key = (cx.editor.revision(), file.clone(), self.route.clone());
        self.reading.take_if(|(known, _)| *known != key);
        let (_, reading) = self
            .reading
            .get_or_insert_with(|| (key, read_dialogue(cx.editor.document(), path, &self.route)));
        for (name, value) in &reading.first_values {
            if let Some(new) = variable_row(ui, name, value) {
                self.route.values.insert(name.clone(), new);
            }
        }
        for shown in &reading.passages {
            passage(ui, shown);
        }
        for (index, choice) in reading.choices.iter().enumerate() {
            if ui.add(egui::Button::new(in_painting_order(choice)).wrap()).clicked() {
                self.route.picks.truncate(reading.picks_taken);
                self.route.picks.push(index);
            }
        }
        if reading.choices.is_empty() {
            dim(ui, "The end");
        }
    }

    /// Returns the line to go to.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        cx: &Cx,
        path: &AssetPath,
        file: &Blob,
        cursor_line: usize,
    ) -> Option<usize> {
        let before = self.route.clone();
        self.bar(ui, file.ink());
        ui.spacing_mut().item_spacing.y = theme::GAP;
        let line = if self.shows_map {
            let area = egui::ScrollArea::both().id_salt("map").auto_shrink(false);
            area.show(ui, |ui| widgets::padded(ui, |ui| map(ui, file.ink(), cursor_line)))
                .inner
                .map(|knot| knot.line)
        } else {
            let area = egui::ScrollArea::vertical()
                .id_salt("preview")
                .auto_shrink(false)
                .stick_to_bottom(true);
            area.show(ui, |ui| widgets::padded(ui, |ui| self.preview(ui, cx, path, file)));
            None
        };
        if self.route != before {
            ui.ctx().request_repaint();
        }
        line
    }
}
