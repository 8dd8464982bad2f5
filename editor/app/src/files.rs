//! New, Open, Save, Import and Locate: what each asks, the work that it hands to a job, and what follows.

use crate::App;
use crate::dialogs::{ChooseEncoding, NotSaved, Retarget, Unsaved};
use crate::jobs::{Finish, Kind};
use crate::panels::Level;
use crate::pickers::{Question, Wanted};
use crate::project::Project;
use crate::shell::dock::Pane;
use backlot_document::{AssetKind, AssetPath, Document, Encoding, Error, ErrorKind, IdSource, Result, Store, limits};
use backlot_model::{Action, Template, ViewState};
use std::path::{Path, PathBuf};

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

impl App {
    /// Does something that drops the open project, once its work is saved or given up.
    pub(crate) fn after_closing(&mut self, then: impl FnOnce(&mut App) + Send + 'static) {
        if self.jobs.has(Kind::Writing) {
            return self.after_writing.push(Box::new(|app| app.after_closing(then)));
        }
        match &self.project {
            Some(project) if !project.editor.is_saved() => self.show(Unsaved::new(project.name(), Box::new(then))),
            _ => then(self),
        }
    }

    pub(crate) fn set_project(&mut self, mut project: Option<Project>) {
        self.remember_view();
        project
            .iter_mut()
            .zip(self.startup.seed)
            .for_each(|(project, seed)| project.editor.set_ids(IdSource::seeded(seed)));
        self.jobs.cancel(Kind::Quiet);
        self.jobs.cancel(Kind::Baking);
        let closed = std::mem::replace(&mut self.project, project);
        closed
            .and_then(|closed| closed.journal)
            .into_iter()
            .for_each(crate::keeping::Journal::discard);
        self.pictures.forget_project();
        if let Some(root) = self.project.as_ref().and_then(Project::root) {
            self.preferences.remember(root);
        }
        self.save_preferences();
    }

    /// Keeps the view, and a picture for the start screen, beside the project.
    fn remember_view(&mut self) {
        if let Some((project, root)) = self
            .project
            .as_ref()
            .and_then(|project| Some((project, project.root()?)))
        {
            // Both can be made again, so a folder that is read-only or gone is no error.
            if root.exists() && project.editor.view.save(root).is_ok() {
                self.pictures.save_cover(&project.editor, root);
            }
        }
    }

    fn opened(&mut self, title: &str, result: Result<Project>) {
        match result {
            Ok(project) => self.set_project(Some(project)),
            Err(error) => self.fail(title, error),
        }
    }

    /// Opens a template as a project that has no folder until it is saved.
    pub(crate) fn open_copy(&mut self, template: Template) {
        let document = template.document(None, &mut IdSource::random());
        self.opened(
            "The template could not be opened",
            document.map(|document| Project::new(document, None, ViewState::default())),
        );
    }

    pub(crate) fn new_project(&mut self, template: Template) {
        self.ask(Question {
            title: "Name a folder for the new project",
            verb: "Create",
            wanted: Wanted::NewFolder("My game".into()),
            answer: Box::new(move |app, folders| {
                for folder in folders {
                    let made = template.create(&folder, &mut IdSource::random());
                    app.opened("The project could not be made", made.map(Project::stored));
                }
            }),
        });
    }

    pub(crate) fn ask_to_open(&mut self) {
        let answer = Box::new(|app: &mut App, paths: Vec<PathBuf>| paths.into_iter().for_each(|path| app.open(path)));
        self.ask(Question {
            title: "Open a project",
            verb: "Open",
            wanted: Wanted::Project,
            answer,
        });
    }

    pub(crate) fn open(&mut self, path: PathBuf) {
        self.jobs.spawn(
            Kind::Reading,
            format!("Opening {}", file_name(Store::root_of(&path))),
            move || {
                let opened = backlot_import::open_project(&path).map(Project::stored);
                |app: &mut App| app.opened("The project could not be opened", opened)
            },
        );
    }

    /// Saves, asking for a folder if need be or if `elsewhere`. `then` runs only if that succeeds.
    pub(crate) fn save(&mut self, elsewhere: bool, then: Option<Finish>) {
        let Some(project) = &self.project else { return };
        if project.store.is_some() && !elsewhere {
            return self.write(None, then);
        }
        self.ask(Question {
            title: "Name a folder for the project",
            verb: "Save",
            wanted: Wanted::NewFolder(AssetPath::for_name("", project.name(), "").to_string()),
            answer: Box::new(|app, folders| app.write(folders.into_iter().next(), then)),
        });
    }

    fn write(&mut self, new_folder: Option<PathBuf>, then: Option<Finish>) {
        if self.jobs.has(Kind::Writing) {
            return self.after_writing.push(Box::new(|app| app.write(new_folder, then)));
        }
        if let Some(error) = self.catch_up().err().filter(|_| new_folder.is_none()) {
            return self.written(Err(error), then);
        }
        let Some(project) = &mut self.project else { return };
        if let Some(folder) = new_folder.as_ref().filter(|_| project.name() == Template::UNTITLED) {
            let settings = backlot_document::Settings {
                name: file_name(folder),
                ..project.editor.document().settings().clone()
            };
            project.editor.preview_settings(settings);
            project.editor.commit("Name the project");
        }
        let (document, store) = (project.editor.document().clone(), project.store.clone());
        // Edits made while the job runs count from here.
        project.editor.set_saved(true);
        let sealing = project.journal.as_ref().map(|journal| journal.seal(&document));
        self.jobs.spawn(Kind::Writing, "Saving", move || {
            sealing.map(|seal| seal.wait());
            let saved = match (new_folder, store) {
                (folder, Some(mut store)) if folder.as_ref().is_none_or(|folder| folder == store.root()) => {
                    store.save(&document).map(|_| store)
                }
                (folder, _) => Store::create(&folder.unwrap_or_default(), &document),
            };
            move |app: &mut App| app.written(saved, then)
        });
    }

    fn written(&mut self, saved: Result<Store>, then: Option<Finish>) {
        let Some(project) = &mut self.project else { return };
        match saved {
            Ok(store) => {
                self.preferences.remember(store.root());
                self.console
                    .say(Level::Note, format!("Saved {}", store.root().display()));
                for [file, copy] in store.put_aside() {
                    self.console.say(
                        Level::Warning,
                        format!("{file} could not be read, so that text is kept as {copy}"),
                    );
                }
                project.editor.take_damage(store.document());
                project
                    .journal
                    .iter()
                    .for_each(|journal| journal.start_from(&store, project.editor.document()));
                project.store = Some(store);
                self.save_preferences();
                self.remember_view();
                self.back_up();
                then.into_iter().for_each(|then| then(self));
            }
            Err(error) => {
                project.editor.set_saved(false);
                self.console
                    .say(Level::Error, format!("The project was not saved: {error}"));
                self.show(NotSaved(error.to_string(), then));
            }
        }
    }

    pub(crate) fn ask_to_import(&mut self) {
        self.ask(Question {
            title: "Import maps, models, images, sounds and more",
            verb: "Import",
            wanted: Wanted::Imports,
            answer: Box::new(Self::import),
        });
    }

    pub(crate) fn ask_to_locate(&mut self, missing: AssetPath) {
        let Some((kind, _)) = AssetKind::of(missing.as_str()) else {
            return;
        };
        let answer = Box::new(move |app: &mut App, files: Vec<PathBuf>| {
            let Some((project, file)) = app.project.as_mut().zip(files.first()) else {
                return;
            };
            if let Err(error) = project
                .editor
                .locate(&missing, file, project.store.as_ref().map(Store::root))
            {
                app.fail("That file cannot take its place", error);
            }
        });
        self.ask(Question {
            title: "Find the missing file",
            verb: "Use",
            wanted: Wanted::Asset(kind),
            answer,
        });
    }

    /// A dropped project opens; anything else is imported.
    pub(crate) fn take_dropped(&mut self, paths: Vec<PathBuf>) {
        match paths.iter().find(|path| Store::is_project(path)).cloned() {
            // A game's changes are asked about before anything is closed.
            Some(_)
                if self
                    .editor()
                    .is_some_and(|editor| editor.playing().is_some_and(|_| editor.steps().0 > 0)) =>
            {
                self.perform(Action::Stop)
            }
            Some(project) => self.after_closing(|app| app.open(project)),
            None => self.import(paths),
        }
    }

    /// Converts a text of the project that is not UTF-8.
    pub(crate) fn ask_for_encoding(&mut self, file: String) {
        let Ok(path) = AssetPath::try_from(file) else { return };
        let Some(blob) = self.editor().and_then(|editor| editor.document().blob(&path)).cloned() else {
            return;
        };
        self.show(ChooseEncoding::new(
            path.file_name().into(),
            blob.bytes().clone(),
            move |app, encoding| {
                if let Some(project) = &mut app.project {
                    project.editor.preview_text(&path, &encoding.decode(blob.bytes()).0);
                    project.editor.commit(format!("Convert {} to UTF-8", path.file_name()));
                }
            },
        ));
    }

    /// Imports a file again once the designer has said which encoding it has, or the file that it needs and `error` names.
    fn ask_to_import_as(&mut self, file: PathBuf, error: &Error) {
        let text = Path::new(&error.file);
        match limits::read_file(text) {
            Ok(bytes) => self.show(ChooseEncoding::new(
                file_name(text),
                bytes.into(),
                move |app, encoding| {
                    app.import_as(vec![file], Some(encoding));
                },
            )),
            Err(_) => self.fail("Could not import", error),
        }
    }

    fn import(&mut self, paths: Vec<PathBuf>) {
        self.import_as(paths, None);
    }

    /// With no project open, the files go into a new one.
    fn import_as(&mut self, paths: Vec<PathBuf>, encoding: Option<&'static Encoding>) {
        let opened = |path: &PathBuf| {
            if path.is_dir() {
                backlot_import::files_in(path)
            } else {
                Ok(vec![path.clone()])
            }
        };
        let files = match paths.iter().map(opened).collect::<Result<Vec<_>>>() {
            Ok(files) => files.concat(),
            Err(error) => return self.fail("Could not import", error),
        };
        let Some(first) = files.first() else {
            let why = |folder: &PathBuf| format!("{}: it holds no map, model or image", folder.display());
            return paths
                .first()
                .into_iter()
                .for_each(|folder| self.fail("Could not import", why(folder)));
        };
        self.last_import = first.parent().map(Path::to_owned);
        let name = first.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (mut document, mut ids) = match &mut self.project {
            Some(project) => (project.editor.document().clone(), project.editor.fork_ids()),
            None => (Document::new(&name), IdSource::random()),
        };
        let mut options = backlot_import::Options::default();
        options.scene_for_asset = self.project.is_none();
        options.encoding = encoding;
        let label = if files.len() > 1 {
            format!("{} files", files.len())
        } else {
            file_name(first)
        };
        self.jobs.spawn(Kind::Reading, format!("Importing {label}"), move || {
            let mut results = Vec::new();
            let mut undecoded = Vec::new();
            for file in files {
                match backlot_import::import(&file, &document, &mut ids, options) {
                    Ok(imported) => {
                        for patch in &imported.patches {
                            document.apply(&mut patch.clone());
                        }
                        results.push(Ok((file_name(&file), imported)));
                    }
                    Err(error) if error.kind == ErrorKind::Encoding && encoding.is_none() => {
                        undecoded.push((file, error))
                    }
                    Err(error) => results.push(Err(error)),
                }
            }
            move |app: &mut App| {
                app.imported(&name, results);
                for (file, error) in undecoded.into_iter().rev() {
                    app.ask_to_import_as(file, &error);
                }
            }
        });
    }

    fn imported(&mut self, project_name: &str, results: Vec<Result<(String, backlot_import::Imported)>>) {
        let errors: Vec<String> = results
            .iter()
            .filter_map(|result| Some(result.as_ref().err()?.to_string()))
            .collect();
        let count = results.len() - errors.len();
        let all = results.into_iter().flatten().reduce(|(_, mut all), (_, later)| {
            all.append(later);
            (format!("{count} files"), all)
        });
        if let Some((name, mut imported)) = all {
            let project = self.project.get_or_insert_with(|| {
                let document = Document::new(project_name).with_id(IdSource::random().fresh());
                Project::new(document, None, ViewState::default())
            });
            // A motion is for the skeleton in hand, so the scene in view stays.
            let retargets = name.to_lowercase().ends_with(".bvh")
                && project.editor.scene().is_some()
                && project.editor.can(Action::Retarget);
            let motion = imported.scenes.pop_if(|_| retargets);
            project.editor.add_imported(&name, &imported);
            if motion.is_some() {
                self.dialogs
                    .push(Box::new(Retarget::new(&project.editor, motion.as_ref())));
            }
            project.panels.assets.selected.clone_from(&imported.asset);
            project.page = project.page.take().filter(|_| imported.scenes.is_empty());
            imported
                .warnings
                .iter()
                .for_each(|warning| self.console.say(Level::Warning, warning));
            let stored = imported.asset.iter().filter(|path| path.file_name() != name);
            let stored: String = stored.map(|path| format!(" as {path}")).collect();
            self.console.say(Level::Note, format!("Imported {name}{stored}"));
            if !imported.warnings.is_empty() {
                self.preferences.layout.reveal(Pane::Console);
            }
        }
        if !errors.is_empty() {
            self.fail("Could not import", errors.join("\n\n"));
        }
    }
}
