//! Brings files into the project: imported, dropped on the window, or found in place of a missing one.

use super::Workspace;
use super::files::{after_closing, file_name, open};
use super::jobs::JobKind;
use super::pickers::{ask, ask_for_one};
use super::project::Project;
use super::sources::{linked, remember};
use crate::context::Level;
use crate::dialogs::{ChooseEncoding, Question, Retarget, Wanted};
use crate::panels;
use backlot_document::{AssetKind, AssetPath, Document, Encoding, Error, IdSource, Store, read_file};
use backlot_import::{Imported, Sources};
use backlot_model::edits::assets::library;
use backlot_model::edits::components::code;
use backlot_model::edits::project::versions;
use std::path::{Path, PathBuf};

/// What became of the files of one import.
#[derive(Default)]
struct Batch {
    /// Each with its file's name.
    imported: Vec<(String, Imported)>,
    failures: Vec<Error>,
    /// Those that need to be told their encoding.
    undecoded: Vec<(PathBuf, Error)>,
}

pub fn ask_to_import(workspace: &mut Workspace) {
    let question = Question {
        title: "Import maps, models, images, sounds and more",
        verb: "Import",
        wanted: Wanted::Imports,
    };
    ask(workspace, question, |workspace, paths| import(workspace, paths, None));
}

pub fn ask_to_locate(workspace: &mut Workspace, missing: AssetPath) {
    let Some((kind, _)) = AssetKind::of(missing.as_str()) else {
        return;
    };
    let question = Question {
        title: "Find the missing file",
        verb: "Use",
        wanted: Wanted::Asset(kind),
    };
    ask_for_one(workspace, question, move |workspace, file| {
        let Some(project) = &mut workspace.project else { return };
        let root = project.store.as_ref().map(Store::root);
        if let Err(error) = versions::locate(&mut project.editor, &missing, &file, root) {
            workspace.fail("That file cannot take its place", error);
        }
    });
}

/// A dropped project opens; anything else is imported.
pub fn take_dropped(workspace: &mut Workspace, paths: Vec<PathBuf>) {
    let Some(project) = paths.iter().find(|path| Store::is_project(path)).cloned() else {
        return import(workspace, paths, None);
    };
    // A game's changes are asked about before anything is closed.
    if workspace
        .editor()
        .is_some_and(|editor| editor.playing().is_some() && editor.steps().0 > 0)
    {
        workspace.request("Stop");
    } else {
        after_closing(workspace, |workspace| open(workspace, project));
    }
}

/// Converts a text of the project that is not UTF-8.
pub fn ask_for_encoding(workspace: &mut Workspace, file: String) {
    let Ok(path) = AssetPath::try_from(file) else { return };
    let Some(blob) = workspace
        .editor()
        .and_then(|editor| editor.document().blob(&path))
        .cloned()
    else {
        return;
    };
    let name = path.file_name().to_owned();
    let bytes = blob.bytes().clone();
    let reply = workspace.reply(move |workspace, encoding: &'static Encoding| {
        if let Some(editor) = workspace.editor_mut() {
            code::preview_text(editor, &path, &encoding.decode(blob.bytes()).0);
            editor.commit(format!("Convert {} to UTF-8", path.file_name()));
        }
    });
    workspace.show(ChooseEncoding::new(name, bytes, reply));
}

/// Imports a file again once the designer has said which encoding it has, or the file that it needs and `error` names.
fn ask_to_import_as(workspace: &mut Workspace, file: PathBuf, error: &Error) {
    let text = Path::new(&error.file);
    let Ok(bytes) = read_file(text) else {
        return workspace.fail("Could not import", error);
    };
    let reply = workspace.reply(|workspace, encoding| import(workspace, vec![file], Some(encoding)));
    workspace.show(ChooseEncoding::new(file_name(text), bytes.into(), reply));
}

/// With no project open, the files go into a new one.
fn import(workspace: &mut Workspace, paths: Vec<PathBuf>, encoding: Option<&'static Encoding>) {
    let files = match backlot_import::files_of(&paths) {
        Ok(files) => files,
        Err(error) => return workspace.fail("Could not import", error),
    };
    let Some(first) = files.first() else {
        if let Some(folder) = paths.first() {
            workspace.fail(
                "Could not import",
                format!("{}: it holds no map, model or image", folder.display()),
            );
        }
        return;
    };
    workspace.last_import = first.parent().map(Path::to_owned);
    let name = first.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut document = workspace
        .editor()
        .map_or_else(|| Document::new(&name), |editor| editor.document().clone());
    let data = workspace.startup.data.clone();
    let mut sources =
        linked(workspace).map_or_else(|| Sources::open(None, data.as_deref()), |linked| linked.sources.clone());
    let mut options = backlot_import::Options::default();
    options.scene_for_asset = workspace.project.is_none();
    options.encoding = encoding;
    let label = if files.len() > 1 {
        format!("{} files", files.len())
    } else {
        file_name(first)
    };
    workspace
        .jobs
        .spawn(JobKind::Reading, format!("Importing {label}"), move || {
            let mut batch = Batch::default();
            for file in files {
                match sources.import(&file, &document, options) {
                    Ok(imported) => {
                        for patch in &imported.patches {
                            document.apply(&mut patch.clone());
                        }
                        batch.imported.push((file_name(&file), imported));
                    }
                    Err(error) if error.needs_encoding() && encoding.is_none() => batch.undecoded.push((file, error)),
                    Err(error) => batch.failures.push(error),
                }
            }
            move |workspace: &mut Workspace| {
                take_in(workspace, &name, batch);
                if let Some(linked) = linked(workspace) {
                    linked.take(sources);
                }
                remember(workspace);
            }
        });
}

fn take_in(workspace: &mut Workspace, project_name: &str, batch: Batch) {
    let count = batch.imported.len();
    let mut each = batch.imported.into_iter();
    if let Some((first_name, mut all)) = each.next() {
        for (_, later) in each {
            all.append(later);
        }
        let name = if count > 1 {
            format!("{count} files")
        } else {
            first_name
        };
        add_to_project(workspace, project_name, &name, all);
    }
    if !batch.failures.is_empty() {
        let failures: Vec<_> = batch.failures.iter().map(Error::to_string).collect();
        workspace.fail("Could not import", failures.join("\n\n"));
    }
    for (file, error) in batch.undecoded.into_iter().rev() {
        ask_to_import_as(workspace, file, &error);
    }
}

fn add_to_project(workspace: &mut Workspace, project_name: &str, name: &str, mut imported: Imported) {
    let project = workspace.project.get_or_insert_with(|| {
        let mut project = Project::unsaved(Document::new(project_name).with_id(IdSource::random().fresh()));
        project.editor.set_commands(workspace.commands.clone());
        project
    });
    // A motion is for the skeleton in hand, so the scene in view stays.
    let retargets = imported.is_motion && project.editor.scene().is_some() && project.editor.can("Retarget");
    let motion = if retargets { imported.scenes.pop() } else { None };
    library::add_imported(&mut project.editor, name, &imported);
    project.shared.selected_asset.clone_from(&imported.asset);
    if !imported.scenes.is_empty() {
        project.shared.page = None;
    }
    if let Some(motion) = motion {
        let dialog = Retarget::new(&project.editor, Some(&motion));
        workspace.show(dialog);
    }
    for warning in &imported.warnings {
        workspace.log.say(Level::Warning, warning);
    }
    let verb = if imported.is_an_update { "Updated" } else { "Imported" };
    let stored = match &imported.asset {
        Some(path) if path.file_name() != name => format!(" as {path}"),
        _ => String::new(),
    };
    workspace.log.say(Level::Note, format!("{verb} {name}{stored}"));
    if !imported.warnings.is_empty() {
        workspace.reveal(panels::console::ID);
    }
}
