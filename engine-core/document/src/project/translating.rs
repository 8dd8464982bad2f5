//! What a project's screen UI goes by: its theme and its languages.

use super::document::Document;
use crate::assets::{Asset, Language, Theme};
use crate::base::AssetPath;
use std::sync::LazyLock;

impl Document {
    /// The one that the settings name, or else the built-in one.
    pub fn theme(&self) -> &Theme {
        static BUILT_IN: LazyLock<Theme> = LazyLock::new(Theme::default);
        match self.settings().theme.as_ref().and_then(|path| self.asset(path)) {
            Some(Asset::Theme(theme)) => theme,
            _ => &BUILT_IN,
        }
    }

    /// Those that the settings list, in their order.
    pub fn languages(&self) -> impl Iterator<Item = (&AssetPath, &Language)> {
        let listed = self.settings().languages.iter().flatten();
        listed.filter_map(|path| match self.asset(path)? {
            Asset::Language(language) => Some((path, &**language)),
            _ => None,
        })
    }

    pub fn language(&self, code: &str) -> Option<&Language> {
        self.languages()
            .map(|(_, language)| language)
            .find(|language| language.code == code)
    }

    /// The codes and names that players choose from: that of the language which the game is written in, and then the others.
    pub fn language_choices(&self) -> Vec<(&str, &str)> {
        let source = self.settings().language.as_str();
        let name = self
            .language(source)
            .map_or(Language::name_of(source), |language| &language.name);
        let others = self.languages().filter(|(_, language)| language.code != source);
        let others = others.map(|(_, language)| (language.code.as_str(), language.name.as_str()));
        std::iter::once((source, name)).chain(others).collect()
    }
}
