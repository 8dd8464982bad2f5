//! What a box says, and the text that it is drawn as.

use super::lists::Item;
use super::state::UiState;
use crate::text::{Font, Text, Wording};
use crate::world::World;
use backlot_document::components::{ScreenText, TextStyle};
use backlot_document::{Bounds, Document, Id, Language, Variable};
use glam::Vec4;

/// Fills in the texts of one box.
#[derive(Clone, Copy)]
pub struct BoxWords<'a> {
    pub world: &'a World,
    pub state: &'a dyn UiState,
    pub id: Id,
    /// That of the List's row that it is in.
    pub item: Option<&'a Item>,
}

impl BoxWords<'_> {
    fn numbered(&self, name: &str) -> String {
        match (name.strip_suffix('#'), self.state.player(self.id)) {
            (Some(stem), Some(player)) => format!("{stem}{player}"),
            _ => name.into(),
        }
    }

    pub fn variable(&self, name: &str) -> Option<Variable> {
        let of_item = self.item.and_then(|item| item.get(name));
        of_item.or_else(|| self.state.variable(self.world, self.id, &self.numbered(name)))
    }

    fn filled(&self, text: &str, language: &str, guards_brackets: bool) -> String {
        let wording = Wording {
            assets: self.world.assets(),
            language,
            player: self.state.player(self.id),
            guards_brackets,
            variable: &|name| self.variable(name),
        };
        wording.fill_in(text)
    }

    /// For the name of something, which is the same in every language.
    pub fn name(&self, text: &str) -> String {
        self.filled(text, "", false)
    }

    /// In the player's language. In a field that is typed in, it ends with a caret.
    pub fn words(&self, text: &str, is_rich: bool) -> String {
        let mut words = self.filled(text, self.state.language(self.world), is_rich);
        if self.state.has_caret(self.id) {
            words.push('_');
        }
        words
    }
}

/// Some words with the look of a screen text, for a picture that has `scale` pixels for each of the UI's. They have no area yet.
pub fn text_of<'a>(
    assets: &'a Document,
    settings: &ScreenText,
    words: String,
    language: &str,
    scale: f32,
    control_of: &dyn Fn(&str) -> String,
) -> Text<'a> {
    let theme = assets.theme();
    let (font, color, outline) = match settings.style {
        TextStyle::Own => (
            Font::of(
                assets,
                settings.font.as_ref(),
                settings.sheet.as_ref(),
                &settings.letters,
            ),
            settings.color,
            settings.outline,
        ),
        TextStyle::Body => (Font::of_theme(assets), theme.text, theme.outline),
        TextStyle::Heading => (Font::of_theme(assets), theme.accent, theme.outline),
    };
    let mut align = settings.align.share();
    if Language::is_right_to_left(language) {
        align.x = 1.0 - align.x;
    }
    let mut text = Text::plain(words, Bounds::UNIT, align, settings.size * scale, Vec4::ONE);
    text.color = color.to_unit();
    text.outline = outline.to_unit();
    text.with_markup(settings.rich, assets, control_of)
        .in_font(font, assets, language)
}
