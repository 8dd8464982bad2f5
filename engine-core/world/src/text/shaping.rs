//! Shapes a text with outline fonts: cuts it by direction, script and font, and has HarfBuzz's rules choose the glyphs.

use super::faces::Face;
use super::rich::is_drawn;
use super::run::{Edge, Glyph, GlyphSource, Run, plain_edges};
use backlot_document::{Bounds, Language, guarded};
use glam::{Vec2, vec2};
use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use icu_segmenter::LineSegmenter;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;
use unicode_bidi::{BidiInfo, Level};
use unicode_script::{Script, UnicodeScript};

/// The scripts below this run from left to right, and part their words with spaces.
const HEBREW: char = '\u{590}';
/// A fallback font may make a line taller, but not by all that Arabic and Thai fonts keep free for marks upon marks.
const MOST_FALLBACK_REACH: [f32; 2] = [1.1, 0.4];
const MOST_KEPT: usize = 4096;

struct ShapedGlyph {
    letter: usize,
    face: usize,
    number: u32,
    /// From the left of its letter, on the baseline.
    offset: Vec2,
}

/// Its lengths are shares of the letters' height.
struct Shaped {
    glyphs: Vec<ShapedGlyph>,
    advances: Vec<f32>,
    edges: Vec<Edge>,
    levels: Vec<u8>,
    /// As [`Face::line`].
    line: [f32; 3],
}

thread_local! {
    /// By a hash of the text, its language and its fonts.
    static SHAPED: RefCell<HashMap<u64, Rc<Shaped>>> = RefCell::default();
}

/// A paragraph runs as its first letter does, and one without letters as the language does.
fn levels_of(text: &str, language: &str) -> Vec<u8> {
    let mut levels = Vec::new();
    for paragraph in text.split_inclusive('\n') {
        let has_no_letter = unicode_bidi::get_base_direction(paragraph) == unicode_bidi::Direction::Mixed;
        let base = (has_no_letter && Language::is_right_to_left(language)).then(Level::rtl);
        let by_byte = BidiInfo::new(paragraph, base).levels;
        levels.extend(paragraph.char_indices().map(|(at, _)| by_byte[at].number()));
    }
    levels
}

/// By Unicode's rules, and for Thai, Lao, Khmer and Burmese by a model of their words.
fn unicode_edges(text: &str) -> Vec<Edge> {
    let mut breaks = LineSegmenter::new_lstm(Default::default()).segment_str(text).peekable();
    let edge_at = |(at, _): (usize, char)| {
        while breaks.next_if(|found| *found < at).is_some() {}
        if breaks.peek() == Some(&at) {
            Edge::Word
        } else {
            Edge::Letter
        }
    };
    text.char_indices().map(edge_at).collect()
}

/// What the letters of one piece share.
#[derive(Clone, Copy, PartialEq)]
struct Item {
    face: usize,
    script: Script,
    level: u8,
}

/// Marks, spaces and punctuation go with the letters before them, as long as the font of those has them.
fn items_of(letters: &[char], levels: &[u8], faces: &[Face]) -> Vec<Item> {
    let own_script =
        |letter: char| Some(letter.script()).filter(|script| !matches!(script, Script::Common | Script::Inherited));
    let first_letter = letters.iter().find(|letter| own_script(**letter).is_some());
    let first_having = |letter: char| faces.iter().position(|face| face.has(letter));
    let mut last = Item {
        face: first_letter.and_then(|letter| first_having(*letter)).unwrap_or(0),
        script: first_letter.map_or(Script::Common, UnicodeScript::script),
        level: 0,
    };
    let mut items = Vec::with_capacity(letters.len());
    for (index, &letter) in letters.iter().enumerate() {
        let script = own_script(letter);
        let is_invisible = !is_drawn(letter) && !letter.is_whitespace();
        let follows = script.is_none() && (is_invisible || faces[last.face].has(letter));
        last = Item {
            face: if follows {
                last.face
            } else {
                first_having(letter).unwrap_or(last.face)
            },
            script: script.unwrap_or(last.script),
            level: levels.get(index).copied().unwrap_or(0),
        };
        items.push(last);
    }
    items
}

impl Shaped {
    fn of(letters: &[char], faces: &[Face], language: &str) -> Self {
        let text = String::from_iter(letters);
        let is_simple = letters.iter().all(|letter| *letter < HEBREW);
        let mut shaped = Self {
            glyphs: Vec::with_capacity(letters.len()),
            advances: vec![0.0; letters.len()],
            edges: if is_simple {
                plain_edges(letters)
            } else {
                unicode_edges(&text)
            },
            levels: if is_simple {
                Vec::new()
            } else {
                levels_of(&text, language)
            },
            line: [0.0; 3],
        };
        let items = items_of(letters, &shaped.levels, faces);
        let mut start = 0;
        for piece in items.chunk_by(|a, b| a == b) {
            let range = start..start + piece.len();
            start = range.end;
            let face = &faces[piece[0].face];
            guarded(|| shaped.shape(letters, range, piece[0], face, language));
            let mut line = face.line();
            if faces.len() > 1 {
                line = [
                    line[0].min(MOST_FALLBACK_REACH[0]),
                    line[1].min(MOST_FALLBACK_REACH[1]),
                    0.0,
                ];
            }
            shaped.line = [0, 1, 2].map(|part| shaped.line[part].max(line[part]));
        }
        if items.is_empty() {
            shaped.line = faces[0].line();
        }
        shaped.glyphs.sort_by_key(|glyph| glyph.letter);
        shaped
    }

    fn shape(&mut self, letters: &[char], range: Range<usize>, item: Item, face: &Face, language: &str) {
        let mut buffer = Buffer::new();
        for index in range.clone() {
            let letter = if letters[index].is_control() {
                ' '
            } else {
                letters[index]
            };
            buffer.push(letter.into(), index as u32);
        }
        let runs_leftwards = item.level % 2 == 1;
        buffer.set_direction(if runs_leftwards {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        buffer.set_language(harfrust::Language::new(language));
        buffer.guess_segment_properties();
        if harfrust::shape(&ShaperFont::new(&face.font), &mut buffer, ShapeOptions::new()).is_err() {
            return;
        }

        let edges = self.edges[range.clone()].to_vec();
        self.edges[range.clone()].fill(Edge::Joined);
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let letter = (info.cluster as usize).clamp(range.start, range.end - 1);
            self.edges[letter] = edges[letter - range.start];
            let offset = vec2(position.x_offset as f32, -position.y_offset as f32) * face.unit();
            // A mark may follow a space.
            if info.glyph_id != 0 || is_drawn(letters[letter]) {
                self.glyphs.push(ShapedGlyph {
                    letter,
                    face: item.face,
                    number: info.glyph_id,
                    offset: offset + Vec2::X * self.advances[letter],
                });
            }
            self.advances[letter] += position.x_advance as f32 * face.unit();
        }
    }
}

/// There must be a face.
pub(super) fn run<'a>(letters: &[char], faces: &[Face], language: &str, height: f32) -> Run<'a> {
    let mut hash = xxhash_rust::xxh3::Xxh3Default::new();
    hash.update(format!("{faces:?}{language} {}", String::from_iter(letters)).as_bytes());
    let shaped = SHAPED.with_borrow_mut(|known| {
        if known.len() > MOST_KEPT {
            known.clear();
        }
        let entry = known.entry(hash.digest());
        entry
            .or_insert_with(|| Rc::new(Shaped::of(letters, faces, language)))
            .clone()
    });
    let [above, below, between] = shaped.line.map(|share| share * height);
    let glyph = |glyph: &ShapedGlyph| {
        let origin = glyph.offset * height + Vec2::Y * above.round();
        Glyph {
            letter: glyph.letter,
            source: GlyphSource::Outline(faces[glyph.face].clone(), glyph.number),
            area: Bounds {
                min: origin,
                max: origin,
            },
        }
    };
    Run {
        glyphs: shaped.glyphs.iter().map(glyph).collect(),
        advances: shaped.advances.iter().map(|advance| advance * height).collect(),
        edges: shaped.edges.clone(),
        levels: shaped.levels.clone(),
        line_height: above + below + between,
        leading: 0.0,
        outline_width: (height / 16.0).round().max(1.0),
    }
}

/// The letters of a line from left to right, by their places in it.
pub(super) fn visual_order(levels: &[u8]) -> Vec<usize> {
    let levels: Vec<Level> = levels.iter().map(|level| Level::from(*level)).collect();
    BidiInfo::reorder_visual(&levels)
}
