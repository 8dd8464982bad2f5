//! All that is wrong with a project: what the document finds, and what compiling its scripts and shaders and
//! decoding its fonts and sounds does.

use backlot_document::{Asset, AssetKind, AssetPath, Blob, Document, Fit, Problem};
use backlot_model::translation;
use backlot_world::text::Face;

/// The line and the cause of the first fault in a script, a shader, a table or a dialogue.
pub fn fault(document: &Document, path: &AssetPath) -> Option<(usize, String)> {
    let text = document.blob(path)?;
    if let Some(error) = text.encoding_error() {
        return Some((error.line, error.to_string()));
    }
    match text.kind() {
        AssetKind::Script => backlot_sim::check_script(document, path),
        AssetKind::Shader => backlot_render::check_shader(text)
            .err()
            .map(|error| (error.line, error.to_string())),
        AssetKind::Dialogue => backlot_model::language::dialogue_fault(document, path),
        AssetKind::Table => text.table().err().map(|error| (error.line, error.to_string())),
        _ => None,
    }
}

/// What only a decoder finds in a font or a sound. The document checks bitmap fonts, and the headers of sounds.
fn decoding_fault(file: &Blob) -> Option<String> {
    match file.kind() {
        AssetKind::Font if file.is_an_outline_font() && Face::of(file).is_none() => {
            Some("this is not a TrueType or OpenType font that can be used".into())
        }
        AssetKind::Sound if file.sound().is_ok() => Some(backlot_player::check_sound(file).err()?.to_string()),
        _ => None,
    }
}

pub fn check(document: &Document) -> Vec<Problem> {
    let compiled = document.assets().filter_map(|(path, asset)| match asset {
        Asset::Blob(blob) if !blob.kind().is_text() => {
            Some(Problem::at(path, None, blob.decoding_fault(decoding_fault)?.to_owned()))
        }
        Asset::Blob(blob) if blob.kind() != AssetKind::Table && blob.encoding_error().is_none() => {
            fault(document, path).map(|(line, cause)| Problem::at(path, Some(line), cause))
        }
        _ => None,
    });
    compiled
        .chain(backlot_document::check(document))
        .chain(backlot_model::language::expression_problems(document))
        .chain(backlot_model::language::conversation_problems(document))
        .chain(translation::letter_problems(document))
        .chain(translation::translation_problems(document))
        .chain(backlot_model::navigation_problems(document))
        .collect()
}

/// Those of the assets that a game uses and of the device that it is made for. Those that break it stop an export.
pub fn of_export(document: &Document) -> Vec<Problem> {
    let device = document.settings().profile(None).ok().flatten();
    check(&document.used())
        .into_iter()
        .chain(
            device
                .into_iter()
                .flat_map(|profile| Fit::new(document, &profile).losses),
        )
        .collect()
}
