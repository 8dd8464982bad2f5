//! The picture of one track's curves, and the way between that and its values.

use super::sheet::{key_shape, visible};
use super::{Axis, round_steps};
use crate::theme::{self, colors};
use crate::widgets;
use backlot_document::Track;
use backlot_model::Editor;
use egui::{Align2, Pos2, Rangef, Rect, Role, Sense, Ui, pos2, remap, vec2};

/// How near to a point the pointer must be, in points.
const GRIP: f32 = 8.0;

/// With more keys than this in view, only the selected ones show their tangents.
const FEW: usize = 16;

/// One number of a key, or the handle on one side of that.
#[derive(Clone, Copy)]
pub struct Point {
    pub key: usize,
    pub part: usize,
    pub side: Option<usize>,
}

/// Its time and its value.
pub fn spot(track: &Track, point: Point) -> [f32; 2] {
    let Point { key, part, side } = point;
    let (slope, reach) = side.and_then(|side| track.handle(key, side)).unwrap_or_default();
    [
        track.keys[key].time + reach,
        track.keys[key].value.numbers[part] + slope[part] * reach,
    ]
}

pub struct Graph<'a> {
    pub track: &'a Track,
    /// The track's place in its clip.
    pub index: usize,
    pub axis: Axis,
    /// The values in view.
    pub range: Rangef,
    area: Rect,
    /// The numbers of the track. Those that change come last, so that they are drawn on top and win a click.
    parts: Vec<usize>,
    /// Those that change, or all if none does.
    bent: Vec<usize>,
    points: Vec<Point>,
}

impl<'a> Graph<'a> {
    /// Without a `range`, it fits the curves.
    pub fn new(editor: &Editor, index: usize, track: &'a Track, area: Rect, axis: Axis, range: Option<Rangef>) -> Self {
        let keys: Vec<_> = visible(track, axis).map(|(key, _)| key).collect();
        let number = |key: usize, part: usize| track.keys[key].value.numbers[part];
        let varies = |part: &usize| keys.iter().any(|key| number(*key, *part) != number(0, *part));
        let mut parts: Vec<_> = (0..track.width).collect();
        parts.sort_by_key(varies);
        let mut bent = parts.clone();
        if parts.iter().any(varies) {
            bent.retain(varies);
        }
        let mut points = Vec::new();
        for &part in &parts {
            for &key in &keys {
                let has_handles =
                    bent.contains(&part) && (keys.len() <= FEW || editor.timeline().keys.contains(&(index, key)));
                let sides = (0..2)
                    .filter(|side| has_handles && track.handle(key, *side).is_some())
                    .map(Some);
                points.extend(sides.chain([None]).map(|side| Point { key, part, side }));
            }
        }
        let range = range.unwrap_or_else(|| {
            let at_left = track.sample(axis.time(area.left())).numbers;
            let of_points = points
                .iter()
                .filter(|point| bent.contains(&point.part))
                .map(|point| spot(track, *point)[1]);
            range_around(of_points.chain(bent.iter().map(|part| at_left[*part])))
        });
        Self {
            track,
            index,
            axis,
            range,
            area,
            parts,
            bent,
            points,
        }
    }

    /// A 2D position counts downwards, so that what rises in the viewport rises here.
    fn heights(&self) -> Rangef {
        if self.track.field == "position" && self.track.width == 2 {
            self.area.y_range()
        } else {
            self.area.y_range().flipped()
        }
    }

    fn y(&self, value: f32) -> f32 {
        remap(value, self.range, self.heights())
    }

    pub fn value_at(&self, y: f32) -> f32 {
        remap(y, self.heights(), self.range)
    }

    pub fn place(&self, [time, value]: [f32; 2]) -> Pos2 {
        pos2(self.axis.x(time), self.y(value))
    }

    fn place_of(&self, point: Point) -> Pos2 {
        self.place(spot(self.track, point))
    }

    /// Between the lines of the grid.
    pub fn step(&self) -> f32 {
        round_steps(-4..8)
            .find(|step| step / self.range.span() * self.area.height() > 22.0)
            .unwrap_or(1e8)
    }

    pub fn point_near(&self, at: Pos2) -> Option<Point> {
        let away = |point: &Point| self.place_of(*point).distance(at);
        let near = self.points.iter().rev().copied().filter(|point| away(point) <= GRIP);
        near.min_by(|a, b| away(a).total_cmp(&away(b)))
    }

    pub fn paint_grid(&self, ui: &Ui) {
        let painter = ui.painter_at(self.area);
        let step = self.step();
        let lines = (self.range.min / step).ceil() as i64..=(self.range.max / step).floor() as i64;
        for line in lines.take(100) {
            let value = line as f32 * step;
            let y = self.y(value);
            painter.hline(self.area.x_range(), y, (1.0, colors(ui).line));
            painter.text(
                pos2(self.area.right() - theme::PAD, y),
                Align2::RIGHT_BOTTOM,
                (value * 1e4).round() / 1e4 + 0.0,
                theme::font(theme::SMALL),
                colors(ui).dim,
            );
        }
    }

    pub fn paint_curves(&self, ui: &Ui) {
        let samples: Vec<_> = (0..=(self.area.width() / 2.0) as u32)
            .map(|step| self.area.left() + 2.0 * step as f32)
            .map(|x| (x, self.track.sample(self.axis.time(x)).numbers))
            .collect();
        for &part in &self.parts {
            let color = match theme::AXES.get(part) {
                Some(color) if self.track.width > 1 => *color,
                _ => colors(ui).prefab,
            };
            let width = if self.bent.contains(&part) { 2.0 } else { 1.0 };
            let line = samples.iter().map(|(x, numbers)| pos2(*x, self.y(numbers[part])));
            ui.painter_at(self.area)
                .add(egui::Shape::line(line.collect(), (width, color)));
        }
    }

    /// The keys, over their handles.
    pub fn paint_points(&self, ui: &Ui, editor: &Editor, id: egui::Id) {
        let painter = ui.painter_at(self.area);
        let colors = colors(ui);
        let mut marks = Vec::new();
        for &point in &self.points {
            let at = self.place_of(point);
            let Some(side) = point.side else {
                let selected = editor.timeline().keys.contains(&(self.index, point.key));
                let color = if selected { colors.accent } else { colors.text };
                marks.push(key_shape(at, self.track.keys[point.key].ease, color));
                continue;
            };
            painter.line_segment([self.place_of(Point { side: None, ..point }), at], (1.0, colors.dim));
            painter.circle(at, 3.5, colors.panel, (1.5, colors.text));
            let name = format!(
                "Handle {} key {}",
                if side == 0 { "before" } else { "after" },
                point.key + 1
            );
            let grip = Rect::from_center_size(at, vec2(8.0, 8.0));
            widgets::named(
                ui.interact(grip, id.with((&name, point.part)), Sense::hover()),
                Role::Slider,
                &name,
            );
        }
        painter.extend(marks);
    }
}

/// With a margin above and below.
fn range_around(values: impl Iterator<Item = f32>) -> Rangef {
    let mut least = f32::MAX;
    let mut most = f32::MIN;
    for value in values {
        least = least.min(value);
        most = most.max(value);
    }
    let margin = if most > least {
        (most - least) * 0.15
    } else {
        least.abs().max(10.0) / 2.0
    };
    Rangef::new(least - margin, most + margin)
}
