//! Rich text: emphasis, colours, icons and the names of controls among the letters.

use backlot_document::{AssetKind, Color, Document, Image, Markup, PixelRect, markup_in};

/// The letter that an icon or a control takes the place of.
const OBJECT: char = '\u{fffc}';
/// After a bracket, this keeps it from beginning a tag. It is never drawn.
pub(super) const GUARD: char = '\u{2060}';

#[derive(Clone, Debug)]
pub enum Object<'a> {
    Icon(&'a Image, PixelRect),
    /// The name of a key or a button, on a cap.
    Control(String),
}

/// How one letter differs from the rest of its text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Look<'a> {
    pub is_bold: bool,
    pub is_italic: bool,
    pub color: Option<Color>,
    pub object: Option<Object<'a>>,
}

/// Whether a font needs a glyph for it.
pub(super) fn is_drawn(letter: char) -> bool {
    let is_invisible = matches!(
        letter,
        OBJECT | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
    );
    !letter.is_whitespace() && !letter.is_control() && !is_invisible
}

fn letters_of(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|letter| *letter != GUARD)
}

/// How many letters a text has as it is drawn.
pub fn letter_count(text: &str, is_rich: bool) -> usize {
    let mut count = letters_of(text).count();
    for (range, tag) in if is_rich { markup_in(text) } else { Vec::new() } {
        count -= letters_of(&text[range]).count() - usize::from(matches!(tag, Markup::Icon(..) | Markup::Control(_)));
    }
    count
}

impl<'a> super::Text<'a> {
    /// Takes the tags out of its words, if it `is_rich`. `control_of` names the key or the button of an input action.
    #[must_use]
    pub fn with_markup(self, is_rich: bool, assets: &'a Document, control_of: &dyn Fn(&str) -> String) -> Self {
        let source = &self.text;
        let tags = if is_rich { markup_in(source) } else { Vec::new() };
        if tags.is_empty() {
            return Self {
                text: letters_of(source).collect(),
                ..self
            };
        }
        let mut letters = Vec::new();
        let mut look = Look::default();
        let mut colors = Vec::new();
        let mut at = 0;
        for (range, tag) in tags {
            letters.extend(letters_of(&source[at..range.start]).map(|letter| (letter, look.clone())));
            at = range.end;
            let with = |object| (OBJECT, Look { object, ..look.clone() });
            match tag {
                Markup::Bold(is_on) => look.is_bold = is_on,
                Markup::Italic(is_on) => look.is_italic = is_on,
                Markup::Color(Some(color)) => colors.push(look.color.replace(color)),
                Markup::Color(None) => look.color = colors.pop().flatten(),
                Markup::Icon(name, frame) => {
                    let image = assets
                        .named(AssetKind::Image, &source[name])
                        .and_then(|path| assets.image(path));
                    letters.push(with(
                        image.and_then(|image| Some(Object::Icon(image, image.frame(frame)?))),
                    ));
                }
                Markup::Control(action) => letters.push(with(Some(Object::Control(control_of(&source[action]))))),
            }
        }
        letters.extend(letters_of(&source[at..]).map(|letter| (letter, look.clone())));
        let (text, looks) = letters.into_iter().unzip();
        Self { text, looks, ..self }
    }
}
