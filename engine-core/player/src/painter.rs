//! Draws the player's own panels and words over a game's frame.

use backlot_document::Bounds;
use backlot_world::{Frame, Piece, Text};
use glam::{Vec2, Vec4, vec2};

/// Where text lies across its area.
#[derive(Clone, Copy)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
}

/// Its areas are in pixels of the screen, which lies within what the frame has cut off.
pub(crate) struct Painter<'a, 'b> {
    frame: &'a mut Frame<'b>,
    scale: f32,
}

impl<'a, 'b> Painter<'a, 'b> {
    /// `scale` is the screen's pixels for each of the built-in font's.
    pub(crate) fn new(frame: &'a mut Frame<'b>, scale: f32) -> Self {
        Self { frame, scale }
    }

    pub(crate) fn scale(&self) -> f32 {
        self.scale
    }

    /// For small print.
    pub(crate) fn at_half_scale(&mut self) -> Painter<'_, 'b> {
        Painter::new(self.frame, (self.scale / 2.0).ceil())
    }

    pub(crate) fn screen(&self) -> Bounds {
        Bounds {
            min: Vec2::ZERO,
            max: self.frame.shown_size().as_vec2(),
        }
    }

    /// A strip along the top of the screen, whose height is in pixels of the font.
    pub(crate) fn top_band(&self, height: f32) -> Bounds {
        let mut band = self.screen();
        band.max.y = height * self.scale;
        band
    }

    pub(crate) fn shows(&self, words: &str) -> bool {
        self.frame.texts().any(|shown| shown.text.contains(words))
    }

    fn in_frame(&self, area: Bounds) -> Bounds {
        let cut = self.frame.cut.as_vec2();
        Bounds {
            min: (area.min + cut).round(),
            max: (area.max + cut).round(),
        }
    }

    pub(crate) fn fill(&mut self, area: Bounds, tint: Vec4) {
        let area = self.in_frame(area);
        self.frame.screen.push(Piece::Image {
            picture: None,
            area,
            tint,
        });
    }

    pub(crate) fn write(&mut self, text: &str, area: Bounds, align: Align, color: Vec4) {
        let across = match align {
            Align::Left => 0.0,
            Align::Centre => 0.5,
            Align::Right => 1.0,
        };
        let text = Text::plain(
            text.into(),
            self.in_frame(area),
            vec2(across, 0.5),
            8.0 * self.scale,
            color,
        );
        self.frame.screen.push(Piece::Text(text));
    }

    /// Darkens the game. Its black bars come under what follows.
    pub(crate) fn dim(&mut self) {
        let screen = self.screen();
        let bars = std::mem::take(&mut self.frame.bars).as_vec2();
        for bar in [screen.max.with_x(bars.x), screen.max.with_y(bars.y)] {
            for min in [Vec2::ZERO, screen.max - bar] {
                self.fill(Bounds { min, max: min + bar }, Vec4::W);
            }
        }
        self.fill(screen, Vec4::new(0.07, 0.06, 0.1, 0.88));
    }
}
