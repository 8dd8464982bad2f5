//! A language that a game is translated into.

use crate::components::component;
use std::collections::BTreeMap;

component! {
    /// A game's texts in one language.
    Language {
        /// Its BCP 47 code, such as de or pt-BR. It gives the plural forms and the direction of writing.
        code: String = String::new(),
        /// What those who speak it call it. Players choose it by this.
        name: String = String::new(),
        /// Each text as it was written, with its translation.
        #[schemars(extend("x-row" = false))]
        lines: BTreeMap<String, String> = BTreeMap::new(),
    }
}

/// Codes, with their languages' own names. Any other code can be typed.
const COMMON: &str = "ar العربية|bg Български|bn বাংলা|ca Català|cs Čeština|da Dansk|de Deutsch|el Ελληνικά|en English|\
    es Español|fa فارسی|fi Suomi|fr Français|he עברית|hi हिन्दी|hu Magyar|id Bahasa Indonesia|it Italiano|ja 日本語|ko 한국어|\
    nb Norsk|nl Nederlands|pl Polski|pt Português|pt-BR Português do Brasil|ro Română|ru Русский|sv Svenska|th ไทย|tr Türkçe|\
    uk Українська|ur اردو|vi Tiếng Việt|zh-Hans 简体中文|zh-Hant 繁體中文";
const RIGHT_TO_LEFT: [&str; 10] = ["ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"];

/// The subtags of a code, or of a system's locale such as `pt_BR.UTF-8`, in lower case.
fn subtags(code: &str) -> Vec<String> {
    let tag = code.split(['.', '@']).next().unwrap_or_default();
    let mut parts: Vec<String> = tag.split(['-', '_']).map(str::to_ascii_lowercase).collect();
    // Systems name Chinese by its region, and translators by its script.
    if let [language, region] = &parts[..]
        && language == "zh"
        && region.len() == 2
    {
        let is_traditional = matches!(region.as_str(), "tw" | "hk" | "mo");
        parts.insert(1, if is_traditional { "hant" } else { "hans" }.into());
    }
    parts
}

impl Language {
    /// The game's variable that holds the code of the one in use.
    pub const VARIABLE: &str = "language";

    /// Codes and names to choose from.
    pub fn common<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
        COMMON.split('|').filter_map(|entry| entry.split_once(' '))
    }

    /// One with nothing translated yet.
    pub fn of_code(code: &str) -> Self {
        Self {
            code: code.into(),
            name: Self::name_of(code).into(),
            lines: BTreeMap::new(),
        }
    }

    /// The code itself, if it is not a common one.
    pub fn name_of(code: &str) -> &str {
        let mut common = Self::common();
        common
            .find(|(known, _)| known.eq_ignore_ascii_case(code))
            .map_or(code, |(_, name)| name)
    }

    pub fn is_a_code(code: &str) -> bool {
        let mut parts = code.split('-');
        let first = parts.next().unwrap_or_default();
        (2..=3).contains(&first.len())
            && first.bytes().all(|byte| byte.is_ascii_alphabetic())
            && parts.all(|part| (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    }

    pub fn is_right_to_left(code: &str) -> bool {
        let first = code.split(['-', '_']).next().unwrap_or_default();
        RIGHT_TO_LEFT.iter().any(|known| known.eq_ignore_ascii_case(first))
    }

    /// Of some codes, the one that best suits a locale: `pt-BR` before `pt`, and that before `pt-PT`.
    pub fn best_for<'a>(locale: &str, codes: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let wanted = subtags(locale);
        let rate = |code: &'a str| {
            let offered = subtags(code);
            let shared = offered.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
            (shared > 0).then_some(((std::cmp::Reverse(shared), offered.len()), code))
        };
        let (_, code) = codes.into_iter().filter_map(rate).min_by_key(|(rating, _)| *rating)?;
        Some(code)
    }

    /// The text itself, if it has not been translated.
    pub fn translate<'a>(&'a self, text: &'a str) -> &'a str {
        self.lines
            .get(text)
            .filter(|line| !line.is_empty())
            .map_or(text, String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::Language;

    #[test]
    fn a_locale_gets_the_nearest_language() {
        let codes = ["en", "pt-PT", "pt", "pt-BR", "zh-Hans", "zh-Hant"];
        let cases = [
            ("pt_BR.UTF-8", Some("pt-BR")),
            ("pt-AO", Some("pt")),
            ("zh-TW", Some("zh-Hant")),
            ("zh_CN", Some("zh-Hans")),
            ("EN-gb", Some("en")),
            ("C", None),
        ];
        for (locale, wanted) in cases {
            assert_eq!(Language::best_for(locale, codes), wanted, "{locale}");
        }
    }
}
