//! The files of a game's languages: those that go to translators and come back, and fallback fonts.

use super::Workspace;
use super::files::file_name;
use super::jobs::JobKind;
use super::pickers::ask_for_one;
use crate::context::Level;
use crate::dialogs::{ChooseFont, Question, Wanted};
use crate::pages::TranslationsPage;
use backlot_document::{AssetKind, AssetPath, Blob, Error, Language, decode_text, read_file, write_atomically};
use backlot_model::edits::project::languages;
use backlot_model::translation::{self, SystemFont};
use backlot_world::text::Face;
use std::path::Path;

/// That of the Translations page, or else the first.
fn language_in_view(workspace: &Workspace) -> Option<&Language> {
    let project = workspace.project.as_ref()?;
    let document = project.editor.document();
    let of_page = project
        .page::<TranslationsPage>()
        .and_then(|page| page.language(document));
    of_page.or(document.languages().next()).map(|(_, language)| language)
}

fn ask_to_write(workspace: &mut Workspace, name: &str, ending: &'static str, text: String) {
    let question = Question {
        title: "Export the texts to translate",
        verb: "Export",
        wanted: Wanted::NewFile(AssetPath::for_name("", name, &format!(".{ending}")).to_string()),
    };
    ask_for_one(workspace, question, move |workspace, mut file| {
        if file.extension().is_none() {
            file.set_extension(ending);
        }
        match write_atomically(&file, text.as_bytes()) {
            Ok(()) => workspace.log.say(Level::Note, format!("Exported {}", file.display())),
            Err(error) => workspace.fail("The texts were not exported", error),
        }
    });
}

pub fn ask_to_export_sheet(workspace: &mut Workspace) {
    let Some(document) = workspace.editor().map(|editor| editor.document()) else {
        return;
    };
    let name = format!("{} texts", document.settings().name);
    ask_to_write(workspace, &name, "csv", translation::to_csv(document));
}

pub fn ask_to_export_po(workspace: &mut Workspace) {
    let Some((editor, language)) = workspace.editor().zip(language_in_view(workspace)) else {
        return;
    };
    let code = language.code.clone();
    ask_to_write(workspace, &code, "po", translation::to_po(editor.document(), language));
}

fn import(workspace: &mut Workspace, file: &Path) -> Result<(), Error> {
    let code = language_in_view(workspace).map(|language| language.code.clone());
    let Some(editor) = workspace.editor_mut() else {
        return Ok(());
    };
    let name = file_name(file);
    let bytes = read_file(file)?;
    let text = decode_text(&name, &bytes)?;
    let delivery = if name.to_lowercase().ends_with(".po") {
        translation::from_po(&name, &text, code.as_deref())?
    } else {
        translation::from_csv(editor.document(), &name, &text)?
    };
    let count = languages::take_delivery(editor, &name, &delivery);
    for note in delivery.notes {
        workspace.log.say(Level::Warning, note);
    }
    workspace
        .log
        .say(Level::Note, format!("Translations that {name} has changed: {count}"));
    Ok(())
}

pub fn ask_to_import(workspace: &mut Workspace) {
    let question = Question {
        title: "Import translations",
        verb: "Import",
        wanted: Wanted::Translations,
    };
    ask_for_one(workspace, question, |workspace, file| {
        if let Err(error) = import(workspace, &file) {
            workspace.fail("Nothing was imported", error);
        }
    });
}

fn add_font(workspace: &mut Workspace, name: &str, file: &Path) {
    let usable = read_file(file).and_then(|bytes| match Face::of(&Blob::new(AssetKind::Font, bytes.clone())) {
        Some(_) => Ok(bytes),
        None => Err(Error::new(file.display(), "this is not a TrueType or OpenType font")),
    });
    match (usable, workspace.editor_mut()) {
        (Ok(bytes), Some(editor)) => editor.submit(languages::add_fallback_font(editor, name, bytes)),
        (Ok(_), None) => {}
        (Err(error), _) => workspace.fail("The font was not added", error),
    }
}

fn ask_for_font_file(workspace: &mut Workspace) {
    let question = Question {
        title: "Add a fallback font",
        verb: "Add",
        wanted: Wanted::Asset(AssetKind::Font),
    };
    ask_for_one(workspace, question, |workspace, file| {
        add_font(
            workspace,
            &file.file_stem().unwrap_or_default().to_string_lossy(),
            &file,
        );
    });
}

pub fn offer_fonts(workspace: &mut Workspace, letters: String) {
    workspace.jobs.spawn(JobKind::Reading, "Looking for fonts", move || {
        let fonts = translation::system_fonts_with(&letters);
        move |workspace: &mut Workspace| {
            let reply = workspace.reply(|workspace, font: Option<SystemFont>| match font {
                Some(font) => add_font(workspace, &font.family, &font.file),
                None => ask_for_font_file(workspace),
            });
            workspace.show(ChooseFont::new(fonts, &letters, reply));
        }
    });
}
