//! Draws the player's own panels and words over a game's frame.

use backlot_document::Bounds;
use backlot_world::{Font, Frame, Piece, Text};
use glam::{Vec2, Vec4, vec2};

const SHADE: Vec4 = Vec4::new(0.07, 0.06, 0.1, 0.97);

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
    /// The code of the one that it translates into.
    language: &'a str,
}

impl<'a, 'b> Painter<'a, 'b> {
    /// `scale` is the screen's pixels for each of the built-in font's.
    pub(crate) fn new(frame: &'a mut Frame<'b>, scale: f32, language: &'a str) -> Self {
        Self { frame, scale, language }
    }

    /// The theme's colour for letters.
    pub(crate) fn ink(&self) -> Vec4 {
        self.frame.assets.theme().text.to_unit()
    }

    pub(crate) fn accent(&self) -> Vec4 {
        self.frame.assets.theme().accent.to_unit()
    }

    pub(crate) fn language_name(&self) -> &'b str {
        let mut choices = self.frame.assets.language_choices().into_iter();
        choices
            .find(|(code, _)| *code == self.language)
            .map_or("", |(_, name)| name)
    }

    pub(crate) fn translated(&self, text: &str) -> String {
        let language = self.frame.assets.language(self.language);
        language.map_or(text, |language| language.translate(text)).into()
    }

    pub(crate) fn scale(&self) -> f32 {
        self.scale
    }

    /// For small print.
    pub(crate) fn at_half_scale(&mut self) -> Painter<'_, 'b> {
        Painter::new(self.frame, (self.scale / 2.0).ceil(), self.language)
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

    fn text(&self, words: String, area: Bounds, align: Align, color: Vec4) -> Text<'b> {
        let across = match align {
            Align::Left => 0.0,
            Align::Centre => 0.5,
            Align::Right => 1.0,
        };
        let assets = self.frame.assets;
        let mut text = Text::plain(words, self.in_frame(area), vec2(across, 0.5), 8.0 * self.scale, color);
        text.outline = assets.theme().outline.to_unit();
        text.in_font(Font::of_theme(assets), assets, self.language)
    }

    /// In the player's language, and the theme's font.
    pub(crate) fn write(&mut self, words: &str, area: Bounds, align: Align, color: Vec4) {
        let text = self.text(self.translated(words), area, align, color);
        self.frame.screen.push(Piece::Text(text));
    }

    /// The same, cut short where it would not fit.
    pub(crate) fn write_line(&mut self, words: &str, area: Bounds, align: Align, color: Vec4) {
        const MOST_LETTERS: usize = 60;
        let words = self.translated(words).chars().take(MOST_LETTERS).collect();
        let mut text = self.text(words, area, align, color);
        while text.size_within(f32::MAX).x > area.size().x && text.text.pop().is_some() {}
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
        let panel = self.frame.assets.theme().panel.to_unit();
        // A panel with a picture has its colour from that.
        let has_picture = self.frame.assets.theme().panel_image.is_some();
        self.fill(screen, if has_picture { SHADE } else { panel.with_w(SHADE.w) });
    }
}
