//! Gives an export the fonts that the editor draws its texts with, cut down to the letters that it has.

use backlot_document::components::{Button, ScreenText, WorldText};
use backlot_document::{Asset, AssetKind, AssetPath, Blob, Document, Entity, Patch, guarded};
use backlot_world::text::{Face, Font};
use skera::{DEFAULT_DROP_TABLES, DEFAULT_LAYOUT_FEATURES, Plan, SubsetFlags, subset_font};
use skrifa::FontRef;
use skrifa::raw::collections::IntSet;
use std::collections::BTreeSet;
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

fn any_entity(game: &Document, holds: impl Fn(&Entity) -> bool) -> bool {
    game.scenes()
        .flat_map(|(_, scene)| scene.entities())
        .any(|entity| holds(entity))
}

fn takes_typed_text(game: &Document) -> bool {
    any_entity(game, |entity| {
        let mut overrides = entity.prefab.iter().flat_map(|instance| &instance.overrides);
        entity
            .get::<Button>()
            .is_some_and(|button| !button.types_into.is_empty())
            || overrides.any(|change| change.field == "types_into")
    })
}

/// All in its files, in both letter cases, since a script may put any of them on the screen.
fn letters_of(game: &Document) -> BTreeSet<char> {
    let mut letters = BTreeSet::new();
    for (name, bytes) in &game.to_files() {
        let is_text = name.ends_with(".json") || AssetKind::of(name).is_some_and(|(kind, _)| kind.is_text());
        if is_text && !bytes.is_ascii() {
            let text = String::from_utf8_lossy(bytes);
            letters.extend(text.chars().chain(text.nfc()).filter(|letter| *letter != '\u{feff}'));
        }
    }
    for script in game.paths(AssetKind::Script).filter_map(|path| game.blob(path)) {
        letters.extend(script.texts().iter().flat_map(|text| text.chars()));
    }
    if let [(_, name), _, ..] = game.language_choices()[..] {
        letters.extend(name.chars());
    }
    for (code, _) in game.language_choices() {
        letters.extend(backlot_world::text::typical_letter(code).chars());
    }
    let other_cases: Vec<char> = letters
        .iter()
        .flat_map(|letter| letter.to_uppercase().chain(letter.to_lowercase()))
        .collect();
    letters.extend(other_cases.into_iter().chain(' '..='~'));
    letters
}

/// With those that shaping puts in their place or beside them, as it parts the Thai ำ into two.
fn with_their_parts(letters: &BTreeSet<char>) -> BTreeSet<char> {
    // The first half of Khmer's split vowels, which Unicode does not part; a stray mark's dotted circle; and a hyphen.
    let added = ['\u{17c1}', '\u{25cc}', '\u{2010}'];
    let parts = letters.iter().flat_map(|letter| letter.nfd().chain(letter.nfkd()));
    letters.iter().copied().chain(parts).chain(added).collect()
}

/// Whether any text may fall back on it.
fn needs_built_in(game: &Document, letters: &BTreeSet<char>) -> bool {
    let Some(built_in) = Face::built_in() else { return false };
    let has_a_sheet = any_entity(game, |entity| {
        entity.get::<ScreenText>().is_some_and(|text| text.sheet.is_some())
            || entity.get::<WorldText>().is_some_and(|text| text.sheet.is_some())
    });
    let files = game.paths(AssetKind::Font).map(Some);
    let mut fonts = files.chain([None]).map(|path| Font::of(game, path, None, ""));
    has_a_sheet
        || fonts.any(|font| {
            letters
                .iter()
                .any(|letter| !font.draws(*letter) && built_in.has(*letter))
        })
}

/// Its names stay, since they hold its licence.
fn subset(file: &Blob, letters: &BTreeSet<char>) -> Option<Blob> {
    let font = FontRef::from_index(file.bytes(), 0).ok()?;
    let plan = Plan::new(
        &IntSet::empty(),
        &letters.iter().map(|letter| u32::from(*letter)).collect(),
        &font,
        SubsetFlags::SUBSET_FLAGS_NO_HINTING | SubsetFlags::SUBSET_FLAGS_NOTDEF_OUTLINE,
        &DEFAULT_DROP_TABLES
            .iter()
            .copied()
            .filter(|tag| *tag != skera::KERN)
            .collect(),
        &IntSet::all(),
        &DEFAULT_LAYOUT_FEATURES.iter().copied().collect(),
        &IntSet::all(),
        &IntSet::all(),
    );
    let smaller = Blob::new(AssetKind::Font, subset_font(&font, &plan).ok()?);
    // Apple's tables and the old one for kerning cannot be cut down, so a font that has those stays whole.
    let is_kept = |tag| font.table_data(tag).is_none() || font.table_data(skrifa::Tag::new(b"GPOS")).is_some();
    ([skera::KERN, skera::MORX, skera::KERX].into_iter().all(is_kept) && Face::of(&smaller).is_some())
        .then_some(smaller)
}

pub(super) fn with_its_glyphs(mut game: Document) -> Document {
    let letters = letters_of(&game);
    let stays_whole = takes_typed_text(&game);
    if let Some(file) = Face::built_in_file().filter(|_| stays_whole || needs_built_in(&game, &letters)) {
        let path = game.free_path(AssetKind::Font.folder(), "Inter", ".ttf");
        let mut settings = game.settings().clone();
        settings.fonts.push(Some(path.clone()));
        game.apply(&mut Patch::put_asset(&path, Asset::Blob(file.clone())));
        game.apply(&mut Patch::Settings(Arc::new(settings)));
    }
    if stays_whole {
        return game;
    }
    let letters = with_their_parts(&letters);
    let paths: Vec<AssetPath> = game.paths(AssetKind::Font).cloned().collect();
    for path in paths {
        let file = game.blob(&path).filter(|file| file.is_an_outline_font());
        if let Some(smaller) = file.and_then(|file| guarded(|| subset(file, &letters))?) {
            game.apply(&mut Patch::put_asset(&path, Asset::Blob(smaller)));
        }
    }
    game
}

#[cfg(test)]
mod tests {
    use super::with_their_parts;

    #[test]
    fn the_parts_of_letters_are_kept_for_shaping() {
        let kept = with_their_parts(&"ำຳோ".chars().collect());
        assert!(
            "\u{e4d}\u{e32}\u{ecd}\u{eb2}\u{bc7}\u{bbe}"
                .chars()
                .all(|part| kept.contains(&part))
        );
    }
}
