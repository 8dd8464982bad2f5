//! The functions that draw lines, shapes and text for one tick.

use super::builder::{Builder, functions};
use crate::systems::drawing::{MOST_SKETCHES, add_sketch};
use crate::systems::scripts::error::{Result, RhaiResult, ScriptError};
use crate::systems::scripts::host::{Host, in_game};
use crate::systems::scripts::values::float;
use backlot_document::Color;
use backlot_document::components::{DrawnKind, DrawnShape, Line, MOST_DRAWN_POINTS, WorldText};
use backlot_world::drawing::{Sketch, polygon_through};
use glam::{Affine3A, Vec2, Vec3};
use rhai::{Array, Dynamic, ImmutableString as Text};

/// In metres, which in 2D are 16 pixels unless the project says otherwise.
const USUAL_WIDTH: f32 = 1.0 / 16.0;
const USUAL_TEXT_SIZE: f32 = 0.5;
const LONGEST_TEXT: usize = 2000;

pub(super) fn register(api: &mut Builder) {
    functions! { api, "Drawing":
        "draw_line(from, to, colour, width)"
            "Draws a line in the scene until the next tick. A colour is a text such as `\"#ff8000\"`. The width may be left out" =>
            |from: Vec3, to: Vec3, color: Text| line(from, to, &color, None),
            |from: Vec3, to: Vec3, color: Text, width: Dynamic| line(from, to, &color, Some(width));
        "draw_rect(centre, size, colour, width)"
            "Draws a filled rectangle until the next tick, or with a width only its outline. In 3D it faces the camera" =>
            |centre: Vec3, size: Vec3, color: Text| rect(centre, size, &color, None),
            |centre: Vec3, size: Vec3, color: Text, width: Dynamic| rect(centre, size, &color, Some(width));
        "draw_circle(centre, radius, colour, width)"
            "Draws a filled circle until the next tick, or with a width only its outline. In 3D it faces the camera" =>
            |centre: Vec3, radius: Dynamic, color: Text| circle(centre, &radius, &color, None),
            |centre: Vec3, radius: Dynamic, color: Text, width: Dynamic| circle(centre, &radius, &color, Some(width));
        "draw_polygon(points, colour, width)"
            "Draws a filled polygon through a list of vectors until the next tick, or with a width only its outline" =>
            |points: Array, color: Text| polygon(&points, &color, None),
            |points: Array, color: Text, width: Dynamic| polygon(&points, &color, Some(width));
        "draw_text(text, centre, colour, size)"
            "Draws a text or a number in the scene until the next tick. The last two may be left out" =>
            |words: Dynamic, centre: Vec3| text(&words, centre, "#ffffff", None),
            |words: Dynamic, centre: Vec3, color: Text| text(&words, centre, &color, None),
            |words: Dynamic, centre: Vec3, color: Text, size: Dynamic| text(&words, centre, &color, Some(size));
    }
}

fn draw(make: impl FnOnce(&Host) -> Result<Sketch>) -> RhaiResult<()> {
    in_game(|host| {
        let sketch = make(host)?;
        if add_sketch(&mut host.sim, sketch) {
            Ok(())
        } else {
            Err(ScriptError::TooMuchDrawn(MOST_SKETCHES))
        }
    })
}

fn color_named(name: &str) -> Result<Color> {
    Color::try_from(name.to_owned()).map_err(|error| ScriptError::NotAColor(error.to_string()))
}

/// A length that a script has given, or else so many metres.
fn length(host: &Host, given: Option<Dynamic>, metres: f32) -> Result<f32> {
    given.map_or(Ok(metres * host.sim.world.metre()), |given| float(&given))
}

fn line(from: Vec3, to: Vec3, color: &str, width: Option<Dynamic>) -> RhaiResult<()> {
    draw(|host| {
        Ok(Sketch::Line(Line {
            points: vec![host.vector(from)?, host.vector(to)?],
            width: length(host, width, USUAL_WIDTH)?,
            color: color_named(color)?,
            closed: false,
            round: false,
        }))
    })
}

fn shape(kind: DrawnKind, centre: Vec3, size: Vec2, color: &str, width: Option<Dynamic>) -> RhaiResult<()> {
    draw(|host| {
        let color = color_named(color)?;
        let shape = DrawnShape {
            kind,
            size: host.vector(size.extend(0.0))?.truncate().abs(),
            fill: if width.is_some() { Color::TRANSPARENT } else { color },
            outline: color,
            outline_width: length(host, width, 0.0)?,
            face_camera: true,
            ..DrawnShape::default()
        };
        Ok(Sketch::Shape(shape, Affine3A::from_translation(host.vector(centre)?)))
    })
}

fn rect(centre: Vec3, size: Vec3, color: &str, width: Option<Dynamic>) -> RhaiResult<()> {
    shape(DrawnKind::Rectangle, centre, size.truncate(), color, width)
}

fn circle(centre: Vec3, radius: &Dynamic, color: &str, width: Option<Dynamic>) -> RhaiResult<()> {
    let size = Vec2::splat(2.0 * float(radius)?);
    shape(DrawnKind::Ellipse, centre, size, color, width)
}

fn polygon(points: &Array, color: &str, width: Option<Dynamic>) -> RhaiResult<()> {
    draw(|host| {
        if points.len() > MOST_DRAWN_POINTS {
            return Err(ScriptError::TooManyPoints(MOST_DRAWN_POINTS));
        }
        let point = |value: &Dynamic| match value.read_lock::<Vec3>() {
            Some(point) => host.vector(*point),
            None => Err(ScriptError::NotAPoint(host.describe(value))),
        };
        let points = points.iter().map(point).collect::<Result<Vec<Vec3>>>()?;
        let color = color_named(color)?;
        if let Some(width) = width {
            return Ok(Sketch::Line(Line {
                points,
                width: float(&width)?,
                color,
                closed: true,
                round: false,
            }));
        }
        let (points, place) = if host.sim.world.scene().is_spatial() {
            polygon_through(&points)
        } else {
            (
                points.iter().map(|point| point.truncate()).collect(),
                Affine3A::IDENTITY,
            )
        };
        let shape = DrawnShape {
            kind: DrawnKind::Polygon,
            points,
            fill: color,
            ..DrawnShape::default()
        };
        Ok(Sketch::Shape(shape, place))
    })
}

fn text(words: &Dynamic, centre: Vec3, color: &str, size: Option<Dynamic>) -> RhaiResult<()> {
    draw(|host| {
        let text = WorldText {
            text: host.describe(words).chars().take(LONGEST_TEXT).collect(),
            size: length(host, size, USUAL_TEXT_SIZE)?,
            color: color_named(color)?,
            ..WorldText::default()
        };
        Ok(Sketch::Text(text, Affine3A::from_translation(host.vector(centre)?)))
    })
}
