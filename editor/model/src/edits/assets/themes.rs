//! The project's theme.

use super::library;
use crate::editor::Editor;
use backlot_document::{Asset, AssetPath, Patch, Settings};
use std::sync::Arc;

/// The one that the project has. If it has the built-in one, that is copied for it to change.
pub fn own_theme(editor: &mut Editor) -> AssetPath {
    let document = editor.document();
    if let Some(path) = document
        .settings()
        .theme
        .as_ref()
        .filter(|path| document.asset(path).is_some())
    {
        return path.clone();
    }
    let (path, patch) = library::new_asset(editor, "Theme", &Asset::Theme(Arc::default()));
    let settings = Settings {
        theme: Some(path.clone()),
        ..document.settings().clone()
    };
    editor.apply("New theme", vec![patch, Patch::Settings(Arc::new(settings))]);
    path
}
