//! Translations, and the files that translators work in.

use super::registry::{Handler, WindowCommands};
use crate::pages::TranslationsPage;
use crate::workspace::translating;
use backlot_model::Editor;
use backlot_model::editor::menus;

fn has_languages(editor: &Editor) -> bool {
    editor.document().languages().next().is_some()
}

pub fn register(commands: &mut WindowCommands) {
    let page = Handler::in_project(|project| project.shared.page = Some(Box::new(TranslationsPage::default())));
    commands
        .add("Translations", "Translations…", page)
        .menu(menus::SETTINGS, 35)
        .keywords("languages localisation localization i18n translate")
        .project_wide()
        .unless_playing();
    commands
        .add(
            "ImportTranslations",
            "Import CSV or PO…",
            Handler::in_workspace(translating::ask_to_import),
        )
        .menu(menus::TRANSLATORS, 10)
        .keywords("translations languages gettext")
        .project_wide()
        .unless_playing();
    commands
        .add(
            "ExportTranslationSheet",
            "Export CSV…",
            Handler::in_workspace(translating::ask_to_export_sheet),
        )
        .menu(menus::TRANSLATORS, 20)
        .keywords("translations languages texts spreadsheet")
        .project_wide()
        .when(has_languages);
    commands
        .add(
            "ExportPo",
            "Export PO…",
            Handler::in_workspace(translating::ask_to_export_po),
        )
        .menu(menus::TRANSLATORS, 30)
        .keywords("translations languages texts gettext poedit")
        .project_wide()
        .when(has_languages);
}
