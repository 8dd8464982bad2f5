//! TrueType and OpenType fonts.

use backlot_document::{Blob, guarded};
use glam::{Vec2, vec2};
use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use harfrust::{Font, GlyphId};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A font file that has been read. Cheap to clone.
#[derive(Clone)]
pub struct Face {
    key: u64,
    pub(super) font: Arc<Font>,
}

/// A piece of a glyph's outline, in pixels right of and below its origin.
pub enum Segment {
    Line([Vec2; 2]),
    Quadratic([Vec2; 3]),
    Cubic([Vec2; 4]),
}

const MOST_KEPT: usize = 32;

thread_local! {
    /// By their files' keys. `None` for one that is no font.
    static READ: RefCell<BTreeMap<u64, Option<Face>>> = RefCell::default();
}

impl Face {
    /// `None` if the file is no such font. Of a collection, it is the first.
    pub fn of(file: &Blob) -> Option<Self> {
        let read = || {
            let bytes: Arc<dyn AsRef<[u8]> + Send + Sync> = Arc::new(file.bytes().clone());
            let font = Font::new(bytes, 0)?;
            (font.num_glyphs() > 0 && font.charmap().has_unicode()).then(|| Self {
                key: file.key(),
                font: Arc::new(font),
            })
        };
        READ.with_borrow_mut(|known| {
            if known.len() > MOST_KEPT {
                known.clear();
            }
            known
                .entry(file.key())
                .or_insert_with(|| guarded(read).flatten())
                .clone()
        })
    }

    /// The last of all fallback fonts, for Latin, Greek and Cyrillic. An export holds it as a file, if it needs it.
    pub fn built_in_file() -> Option<&'static Blob> {
        #[cfg(feature = "built-in-font")]
        {
            use backlot_document::AssetKind;
            static FILE: std::sync::LazyLock<Blob> =
                std::sync::LazyLock::new(|| Blob::new(AssetKind::Font, damascene_fonts_inter::INTER_VARIABLE));
            Some(&FILE)
        }
        #[cfg(not(feature = "built-in-font"))]
        None
    }

    pub fn built_in() -> Option<Self> {
        Self::of(Self::built_in_file()?)
    }

    /// Equal for equal files.
    pub fn key(&self) -> u64 {
        self.key
    }

    pub fn has(&self, letter: char) -> bool {
        self.font
            .charmap()
            .map_unicode(letter)
            .is_some_and(|glyph| glyph != GlyphId::NOTDEF)
    }

    /// The share of the letters' height that one of its units is.
    pub(super) fn unit(&self) -> f32 {
        1.0 / f32::from(self.font.units_per_em().max(1))
    }

    /// How far its lines reach above and below the baseline, and the room between two, as shares of the letters' height.
    pub(super) fn line(&self) -> [f32; 3] {
        self.font.metrics().h_line().map_or([1.0, 0.2, 0.0], |line| {
            let lengths = [line.ascender.to_f32(), -line.descender.to_f32(), line.line_gap.to_f32()];
            lengths.map(|length| (length * self.unit()).clamp(0.0, 4.0))
        })
    }

    /// Empty for a glyph that has none, or a damaged one.
    pub fn outline(&self, glyph: u32, height: f32) -> Vec<Segment> {
        let mut pen = Pen {
            scale: vec2(1.0, -1.0) * height * self.unit(),
            ..Pen::default()
        };
        let draw = || {
            let outline = self.font.outline_glyphs().get(GlyphId::new(glyph))?;
            outline
                .draw(&DrawOptions::default(), DrawMemory::Scratch, &mut pen)
                .ok()
        };
        match guarded(draw).flatten() {
            Some(_) => pen.segments,
            None => Vec::new(),
        }
    }
}

impl std::fmt::Debug for Face {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Face({:x})", self.key)
    }
}

#[derive(Default)]
struct Pen {
    scale: Vec2,
    start: Vec2,
    at: Vec2,
    segments: Vec<Segment>,
}

impl Pen {
    /// Returns where it was, and where it is now.
    fn go_to(&mut self, x: f32, y: f32) -> [Vec2; 2] {
        [std::mem::replace(&mut self.at, vec2(x, y) * self.scale), self.at]
    }
}

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.close();
        [_, self.start] = self.go_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let ends = self.go_to(x, y);
        self.segments.push(Segment::Line(ends));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let [from, to] = self.go_to(x, y);
        self.segments
            .push(Segment::Quadratic([from, vec2(control_x, control_y) * self.scale, to]));
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        let [from, to] = self.go_to(x, y);
        let [first, second] = [vec2(first_x, first_y), vec2(second_x, second_y)].map(|control| control * self.scale);
        self.segments.push(Segment::Cubic([from, first, second, to]));
    }

    fn close(&mut self) {
        if self.at != self.start {
            self.segments.push(Segment::Line([self.at, self.start]));
            self.at = self.start;
        }
    }
}
