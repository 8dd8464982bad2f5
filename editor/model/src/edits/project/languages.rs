//! Adding languages and fallback fonts, and changing translations.

use crate::editor::Editor;
use crate::editor::refusal::Refusal;
use crate::editor::transaction::{EditResult, Transaction};
use crate::translation::Delivery;
use backlot_document::{Asset, AssetKind, AssetPath, Blob, Document, Language, Patch, Settings};
use std::collections::HashMap;
use std::sync::Arc;

fn put(path: &AssetPath, language: Language) -> Patch {
    Patch::put_asset(path, Asset::Language(Arc::new(language)))
}

/// The language with a code, which is made and listed in `settings` if the project lacks it.
fn found_or_new(document: &Document, settings: &mut Settings, code: &str) -> (AssetPath, Language) {
    let has_code = |(path, asset): (&AssetPath, &Asset)| match asset {
        Asset::Language(language) if language.code.eq_ignore_ascii_case(code) => {
            Some((path.clone(), Language::clone(language)))
        }
        _ => None,
    };
    let (path, language) = document.assets().find_map(has_code).unwrap_or_else(|| {
        let kind = AssetKind::Language;
        (
            document.free_path(kind.folder(), code, kind.endings()[0]),
            Language::of_code(code),
        )
    });
    if !settings.languages.contains(&Some(path.clone())) {
        settings.languages.push(Some(path.clone()));
    }
    (path, language)
}

pub fn add_language(editor: &Editor, code: &str) -> EditResult {
    let code = code.trim().replace('_', "-");
    if !Language::is_a_code(&code) {
        return Err(Refusal::NoLanguageCode(code));
    }
    let mut settings = editor.document().settings().clone();
    let (path, language) = found_or_new(editor.document(), &mut settings, &code);
    let label = format!("Add the language {}", language.name);
    Ok(Transaction::new(
        label,
        vec![put(&path, language), Patch::Settings(Arc::new(settings))],
    ))
}

fn changed(editor: &Editor, path: &AssetPath, change: impl FnOnce(&mut Language)) -> Vec<Patch> {
    let Some(Asset::Language(language)) = editor.document().asset(path) else {
        return Vec::new();
    };
    let mut language = Language::clone(language);
    change(&mut language);
    language.lines.retain(|_, line| !line.is_empty());
    vec![put(path, language)]
}

/// Shows a text's new translation, which takes the place of the one for an `earlier` wording. A gesture is then open.
pub fn preview_line(editor: &mut Editor, path: &AssetPath, text: &str, translation: String, earlier: Option<&str>) {
    editor.preview(changed(editor, path, |language| {
        if let Some(earlier) = earlier {
            language.lines.remove(earlier);
        }
        language.lines.insert(text.into(), translation);
    }));
}

pub fn remove_lines(editor: &Editor, path: &AssetPath, texts: &[String]) -> EditResult {
    let patches = changed(editor, path, |language| {
        for text in texts {
            language.lines.remove(text);
        }
    });
    Ok(Transaction::new("Remove unused translations", patches))
}

/// Takes in a translator's file as one undo step. Returns how many translations have changed.
pub fn take_delivery(editor: &mut Editor, file_name: &str, delivery: &Delivery) -> usize {
    let document = editor.document();
    let texts = document.player_texts();
    // A sheet loses the spaces at the ends of its cells.
    let by_trimmed: HashMap<&str, &str> = texts
        .iter()
        .map(|source| (source.text.trim(), source.text.as_str()))
        .collect();
    let mut settings = document.settings().clone();
    let mut patches = Vec::new();
    let mut count = 0;
    for (code, lines) in &delivery.languages {
        let (path, mut language) = found_or_new(document, &mut settings, code);
        for (text, translation) in lines {
            let source = if text.trim() == text {
                by_trimmed.get(text.as_str()).copied().unwrap_or(text)
            } else {
                text
            };
            let translation = source.replacen(text, translation, 1);
            if language
                .lines
                .get(source)
                .is_none_or(|old| old.trim() != translation.trim())
            {
                language.lines.insert(source.into(), translation);
                count += 1;
            }
        }
        patches.push(put(&path, language));
    }
    patches.push(Patch::Settings(Arc::new(settings)));
    editor.apply(format!("Import {file_name}"), patches);
    count
}

/// Copies a font into the project, as the last of its fallback fonts.
pub fn add_fallback_font(editor: &Editor, name: &str, bytes: Vec<u8>) -> EditResult {
    let document = editor.document();
    let ending = if bytes.starts_with(b"OTTO") { ".otf" } else { ".ttf" };
    let path = document.free_path(AssetKind::Font.folder(), name, ending);
    let mut settings = document.settings().clone();
    settings.fonts.push(Some(path.clone()));
    let file = Patch::put_asset(&path, Asset::Blob(Blob::new(AssetKind::Font, bytes)));
    Ok(Transaction::new(
        format!("Add the font {name}"),
        vec![file, Patch::Settings(Arc::new(settings))],
    ))
}
