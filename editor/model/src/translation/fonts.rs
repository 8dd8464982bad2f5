//! The letters that a game's fonts cannot draw, and the fonts on this machine that can.

use backlot_document::components::{ScreenText, TextStyle};
use backlot_document::{AssetKind, Document, PROJECT_FILE, Problem, ProblemKind, Remedy};
use backlot_world::text::{Font, letters_lacking};
use skrifa::{FontRef, MetadataProvider};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

const MOST_NAMED: usize = 16;
const MOST_OFFERED: usize = 40;

/// By the file that has them.
type Lacking<'a> = BTreeMap<&'a str, BTreeSet<char>>;

/// A screen text is known to be drawn by one font.
fn check_screen_texts<'a>(document: &'a Document, lacking: &mut Lacking<'a>) {
    for (path, scene) in document.scenes() {
        for settings in scene.entities().filter_map(|entity| entity.get::<ScreenText>()) {
            let font = match settings.style {
                TextStyle::Own => Font::of(
                    document,
                    settings.font.as_ref(),
                    settings.sheet.as_ref(),
                    &settings.letters,
                ),
                _ => Font::of_theme(document),
            };
            let translations = document
                .languages()
                .filter_map(|(path, language)| Some((path, language.lines.get(&settings.text)?)));
            for (file, text) in translations
                .chain([(path, &settings.text)])
                .filter(|(_, text)| !text.is_ascii())
            {
                lacking
                    .entry(file.as_str())
                    .or_default()
                    .extend(letters_lacking(&font, text, document));
            }
        }
    }
}

/// One for each file that has such letters.
pub fn letter_problems(document: &Document) -> Vec<Problem> {
    let mut lacking = Lacking::new();
    check_screen_texts(document, &mut lacking);
    let texts = document.player_texts();
    let mut letters = Lacking::new();
    for source in texts.iter().filter(|source| !source.text.is_ascii()) {
        letters
            .entry(source.found.file())
            .or_default()
            .extend(source.text.chars());
    }
    for (path, language) in document.languages() {
        let lines = language.lines.values().chain([&language.name]);
        letters
            .entry(path.as_str())
            .or_default()
            .extend(lines.flat_map(|line| line.chars()));
    }
    if let [(_, name), _, ..] = document.language_choices()[..] {
        letters.entry(PROJECT_FILE).or_default().extend(name.chars());
    }
    // Any of the fonts may be the one that shows what is said.
    let files = document
        .paths(AssetKind::Font)
        .map(|path| Font::of(document, Some(path), None, ""));
    let mut fonts: Vec<Font> = files.collect();
    let screen_texts = document
        .scenes()
        .flat_map(|(_, scene)| scene.entities())
        .filter_map(|entity| entity.get::<ScreenText>());
    let with_sheets = screen_texts.filter(|settings| settings.sheet.is_some());
    fonts.extend(with_sheets.map(|settings| Font::of(document, None, settings.sheet.as_ref(), &settings.letters)));
    for (file, letters) in letters {
        let text = String::from_iter(letters.into_iter().filter(|letter| !letter.is_ascii()));
        let mut missing = BTreeSet::new();
        for letter in text
            .chars()
            .filter(|letter| !fonts.iter().any(|font| font.draws(*letter)))
        {
            missing.extend(letters_lacking(
                &Font::of(document, None, None, ""),
                &letter.to_string(),
                document,
            ));
        }
        lacking.entry(file).or_default().extend(missing);
    }
    let problem_of = |(file, letters): (&str, BTreeSet<char>)| {
        let named: Vec<String> = letters.iter().take(MOST_NAMED).map(char::to_string).collect();
        let rest = letters.len() - named.len();
        let more = if rest > 0 {
            format!(" and {rest} more letters")
        } else {
            String::new()
        };
        let message = format!(
            "the game's fonts cannot draw {}{more}; add a fallback font that can",
            named.join(" ")
        );
        let mut problem = Problem::of_file(file, message);
        problem.kind = ProblemKind::LacksLetters(letters.into_iter().collect());
        problem.remedy = Some(Remedy::AddFont);
        problem
    };
    lacking
        .into_iter()
        .filter(|(_, letters)| !letters.is_empty())
        .map(problem_of)
        .collect()
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SystemFont {
    pub family: String,
    pub file: PathBuf,
    pub bytes: usize,
    /// How many of the wanted letters it has.
    pub letters: usize,
    /// What the file itself says of that, if anything.
    pub licence: String,
}

/// Those that have the most of some letters, the smallest first. It reads every font on the machine.
pub fn system_fonts_with(letters: &str) -> Vec<SystemFont> {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    let is_plain = |face: &&fontdb::FaceInfo| {
        face.index == 0 && face.style == fontdb::Style::Normal && face.weight == fontdb::Weight::NORMAL
    };
    let examine = |face: &fontdb::FaceInfo| {
        let fontdb::Source::File(file) = &face.source else {
            return None;
        };
        let bytes = std::fs::read(file).ok()?;
        let font = FontRef::from_index(&bytes, 0).ok()?;
        font.outline_glyphs().format()?;
        let charmap = font.charmap();
        let licence = font
            .localized_strings(skrifa::string::StringId::LICENSE_DESCRIPTION)
            .english_or_first();
        Some(SystemFont {
            family: face.families.first()?.0.clone(),
            file: file.clone(),
            bytes: bytes.len(),
            letters: letters.chars().filter(|letter| charmap.map(*letter).is_some()).count(),
            licence: licence.map(|licence| licence.to_string()).unwrap_or_default(),
        })
    };
    let mut fonts: Vec<SystemFont> = database.faces().filter(is_plain).filter_map(examine).collect();
    fonts.retain(|font| font.letters > 0);
    fonts.sort_by_key(|font| (std::cmp::Reverse(font.letters), font.bytes));
    fonts.truncate(MOST_OFFERED);
    fonts
}
