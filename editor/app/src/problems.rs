//! All that is wrong with a project: what the document finds, and what compiling its scripts, shaders and fonts does.

use backlot_document::{Asset, AssetKind, Blob, Document, Problem};

/// The line and the cause of the first fault in a script, a shader or a table.
pub fn fault(text: &Blob) -> Option<(usize, String)> {
    match text.kind() {
        AssetKind::Script => backlot_sim::check_script(text),
        AssetKind::Shader => backlot_render::check_shader(text),
        AssetKind::Table => text.table().err().cloned(),
        _ => None,
    }
}

pub fn check(document: &Document) -> Vec<Problem> {
    let compiled = document.assets().filter_map(|(path, asset)| match asset {
        Asset::Blob(own) if own.kind() == AssetKind::Font => {
            Some(Problem::at(path, None, backlot_render::check_font(own)?))
        }
        Asset::Blob(own) if own.kind().is_code() => {
            fault(own).map(|(line, cause)| Problem::at(path, Some(line), cause))
        }
        _ => None,
    });
    compiled.chain(backlot_document::check(document)).collect()
}
