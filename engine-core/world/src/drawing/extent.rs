//! How much room shapes, lines and texts take in their entity's own space.

use backlot_document::components::{DrawnKind, DrawnShape, Line, Traits, WorldText};
use backlot_document::{Bounds, Document, Entity};
use glam::{Vec2, vec2};

/// That of a rectangle or an ellipse.
pub(super) fn shape_rect(shape: &DrawnShape) -> Bounds {
    Bounds::spanning(-shape.anchor * shape.size, (1.0 - shape.anchor) * shape.size)
}

pub fn shape_extent(shape: &DrawnShape) -> Option<Bounds> {
    if shape.kind == DrawnKind::Polygon {
        Some(Bounds::around(shape.points.iter().copied())?.grown(shape.outline_width / 2.0))
    } else {
        Some(shape_rect(shape))
    }
}

/// In a 2D scene.
pub fn line_extent(line: &Line) -> Option<Bounds> {
    Some(Bounds::around(line.points.iter().map(|point| point.truncate()))?.grown(line.width / 2.0))
}

/// The width of a letter and the height of a line, for each unit of a text's size.
struct Metrics<'a> {
    advance: Box<dyn Fn(char) -> f32 + 'a>,
    line_height: f32,
}

/// Only the renderer reads outlines and the built-in font, so for those it goes by the usual widths of letters.
fn metrics<'a>(text: &WorldText, assets: &'a Document) -> Metrics<'a> {
    let usual = |narrow: f32, wide: f32, line_height: f32| Metrics {
        advance: Box::new(move |letter| if "iIl.,:;!'| ".contains(letter) { narrow } else { wide }),
        line_height,
    };
    if let Some(file) = text.font.as_ref().and_then(|path| assets.blob(path)) {
        let Some(Ok(font)) = file.bitmap_font() else {
            return usual(0.3, 0.58, 1.2);
        };
        let size = font.size.max(1) as f32;
        return Metrics {
            advance: Box::new(move |letter| {
                font.glyphs
                    .get(&letter)
                    .map_or(0.6, |glyph| glyph.advance as f32 / size)
            }),
            line_height: font.line_height as f32 / size,
        };
    }
    match text.sheet.as_ref().and_then(|path| assets.image(path)?.frame(0)) {
        Some(cell) => {
            let width = cell.size.x as f32 / cell.size.y.max(1) as f32;
            usual(width, width, 1.1)
        }
        None => usual(0.52, 0.96, 1.25),
    }
}

/// About what a text covers that says these words.
pub fn text_extent(text: &WorldText, words: &str, assets: &Document) -> Bounds {
    let Metrics { advance, line_height } = metrics(text, assets);
    let mut size = Vec2::ZERO;
    for line in words.split('\n').flat_map(|line| line.split("\\n")) {
        let mut width = line.chars().map(&advance).sum::<f32>() * text.size;
        let mut rows = 1.0;
        if text.wrap_width > 0.0 && width > text.wrap_width {
            // Lines are broken at spaces, and so are seldom full.
            rows = (width * 1.15 / text.wrap_width).ceil();
            width = text.wrap_width;
        }
        size = vec2(size.x.max(width), size.y + rows * line_height * text.size);
    }
    let size = size.max(Vec2::splat(text.size));
    Bounds::spanning(-text.align.share() * size, (1.0 - text.align.share()) * size)
}

/// What an entity's shape, line and text cover in a 2D scene.
pub fn drawn_extent(entity: &Entity, assets: &Document) -> Option<Bounds> {
    if !entity.has_trait(Traits::DRAWN) {
        return None;
    }
    let shape = entity.get::<DrawnShape>().and_then(shape_extent);
    let line = entity.get::<Line>().and_then(line_extent);
    let text = entity
        .get::<WorldText>()
        .map(|text| text_extent(text, &text.text, assets));
    [shape, line, text].into_iter().flatten().reduce(Bounds::union)
}
