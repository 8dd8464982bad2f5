//! What keeps work from being lost: the journal, backups, and taking in what others change on disk.

mod git;
mod journal;
mod watch;

pub use journal::Journal;
pub use watch::Watch;

use crate::App;
use crate::dialogs::{Message, Recover};
use crate::jobs::Kind;
use crate::panels::Level;
use crate::project::Project;
use crate::shell::dock::Pane;
use backlot_document::{Abandoned, AssetKind, Backups, Error, Result, Store};
use backlot_model::ViewState;
use egui::{Context, Event};

/// `None` if nothing has changed. A running game keeps its scenes, so those wait for its end.
fn reread(store: &Store, is_playing: bool) -> Option<Result<Store>> {
    let read = || store.reread(|kind| !is_playing || kind != AssetKind::Scene);
    store
        .is_outdated()
        .then(|| read().inspect(|reread| backlot_import::read_models(reread.document())))
}

impl App {
    /// Is called in every frame.
    pub(crate) fn keep_work(&mut self, ctx: &Context) {
        let Some(project) = &mut self.project else { return };
        if let Some(data) = &self.startup.data {
            let journal = project
                .journal
                .get_or_insert_with(|| Journal::new(data, project.store.as_ref(), ctx.clone()));
            journal.follow(&project.editor, ctx);
            if let Ok(error) = journal.failures.try_recv() {
                return self.fail(
                    "Unsaved work is not being kept safe",
                    format!("{error}.\n\nA crash would now lose what is not saved. Your work is still open."),
                );
            }
        }
        let Some(store) = project.store.as_ref() else { return };
        let Some(watch) = project.watch.as_ref().filter(|watch| watch.root == store.root()) else {
            return self.begin_watching(ctx);
        };
        let is_playing = project.editor.playing().is_some();
        if std::mem::replace(&mut project.was_playing, is_playing) && !is_playing
            || ctx.input(|input| input.events.contains(&Event::WindowFocused(true)))
        {
            watch.stir();
            // A merge that dropped the other side's changes has changed no file.
            project.checked = None;
        }
        if project.editor.is_busy()
            || self.jobs.has(Kind::Writing)
            || self.jobs.has(Kind::Reading)
            || !watch.is_due(ctx)
        {
            return;
        }
        let store = store.clone();
        self.jobs.spawn(Kind::Writing, "Reading outside changes", move || {
            let read = reread(&store, is_playing);
            move |app: &mut App| {
                let Some((project, read)) = app
                    .project
                    .as_mut()
                    .filter(|project| project.root() == Some(store.root()))
                    .zip(read)
                else {
                    return;
                };
                if project.editor.is_busy() || project.editor.playing().is_some() != is_playing {
                    return project.watch.iter().for_each(Watch::stir);
                }
                if let Err(error) = app.take_in(read) {
                    app.console
                        .say(Level::Error, format!("Outside changes could not be read: {error}"));
                }
            }
        });
    }

    fn begin_watching(&mut self, ctx: &Context) {
        let Some(project) = &mut self.project else { return };
        project.watch = None;
        project.watch = project.root().map(|root| Watch::new(root, ctx));
        let (document, has_a_rival) = (
            project.editor.document(),
            project.watch.as_ref().is_some_and(|watch| watch.has_a_rival),
        );
        if document.conflicts().next().is_some() || !document.damaged().is_empty() {
            self.preferences.layout.reveal(Pane::Problems);
        }
        for note in project.store.iter().flat_map(Store::upgrade_notes) {
            self.console.say(Level::Warning, note);
            self.preferences.layout.reveal(Pane::Console);
        }
        let roots = Vec::from_iter(project.root().map(std::path::Path::to_owned));
        self.repair_merge_drivers(roots);
        if has_a_rival {
            self.show(Message {
                title: "This project is open in another editor".into(),
                text: "You can go on. What either of them saves is merged into the other, as a teammate's changes are."
                    .into(),
            });
        }
        self.back_up();
    }

    /// Is the first step of a save, so that it overwrites nothing unseen.
    pub(crate) fn catch_up(&mut self) -> Result<()> {
        let read = self
            .project
            .as_ref()
            .and_then(|project| reread(project.store.as_ref()?, project.editor.playing().is_some()));
        read.map_or(Ok(()), |read| self.take_in(read))
    }

    fn take_in(&mut self, read: Result<Store>) -> Result<()> {
        let Some(project) = &mut self.project else {
            return read.map(drop);
        };
        project.checked = None;
        project.unreadable = read.as_ref().err().map(|error| {
            let message = format!("{}; until it is mended, no outside change is taken in", error.cause);
            let mut problem = backlot_document::Problem::of_file(&error.file, message);
            problem.place = error.place.clone().unwrap_or_default();
            problem
        });
        let new = read?;
        let Some(old) = project.store.replace(new.clone()) else {
            return Ok(());
        };
        let (editor, count) = (&mut project.editor, |editor: &backlot_model::Editor| {
            editor.document().conflicts().count()
        });
        let (conflicts, steps) = (count(editor), editor.revision());
        let mut warnings = editor.take_outside_changes(old.document(), new.document());
        warnings.extend(
            new.document()
                .damaged()
                .iter()
                .filter(|damage| !old.document().damaged().contains(damage))
                .map(Error::to_string),
        );
        project
            .journal
            .iter()
            .for_each(|journal| journal.start_from(&new, editor.document()));
        if editor.revision() != steps {
            self.console
                .say(Level::Note, "Took in changes that were made outside Backlot");
        }
        if count(editor) > conflicts {
            self.console.say(
                Level::Warning,
                "Some outside changes conflict with yours; both are kept, and Problems has the choice",
            );
            self.preferences.layout.reveal(Pane::Problems);
        } else if !warnings.is_empty() {
            self.preferences.layout.reveal(Pane::Console);
        }
        warnings
            .into_iter()
            .for_each(|warning| self.console.say(Level::Warning, warning));
        self.back_up();
        Ok(())
    }

    pub(crate) fn backups(&self) -> Option<Backups> {
        Some(Backups::of(self.startup.data.as_ref()?, self.project.as_ref()?.root()?))
    }

    pub(crate) fn back_up(&mut self) {
        let Some((backups, store)) = self
            .backups()
            .zip(self.project.as_ref().and_then(|project| project.store.clone()))
        else {
            return;
        };
        self.jobs.spawn(Kind::Backing, "Making a backup", move || {
            let taken = backups.take(&store, std::time::SystemTime::now());
            |app: &mut App| {
                taken
                    .err()
                    .into_iter()
                    .for_each(|error| app.console.say(Level::Warning, format!("No backup was made: {error}")))
            }
        });
    }

    pub(crate) fn offer_recovery(&mut self) {
        let found = self.startup.data.as_deref().map(Abandoned::find).unwrap_or_default();
        if !found.is_empty() {
            self.show(Recover(found));
        }
    }

    pub(crate) fn recover(&mut self, abandoned: Abandoned) {
        let data = self.startup.data.clone().unwrap_or_default();
        self.jobs.cancel(Kind::Reading);
        self.jobs
            .spawn(Kind::Reading, format!("Restoring {}", abandoned.name), move || {
                let restored = restored(&abandoned, &data);
                move |app: &mut App| match restored {
                    Ok((mut project, notes)) => {
                        let journal = Journal::new(&data, project.store.as_ref(), app.ctx.clone());
                        // The old journal goes only once the new one holds the work.
                        (journal.seal(project.editor.document()).wait()).then(|| abandoned.discard());
                        project.journal = Some(journal);
                        app.set_project(Some(project));
                        app.console.say(Level::Note, "Restored the unsaved work");
                        if !notes.is_empty() {
                            app.show(Message {
                                title: "The work was restored".into(),
                                text: notes.join("\n\n"),
                            });
                        }
                    }
                    Err(error) => app.fail(
                        "The work could not be restored",
                        format!("{error}.\n\nIt is kept, and will be offered again at the next start."),
                    ),
                }
            });
    }
}

/// A project whose folder cannot be opened is put together from its last backup, and has no folder until it is saved.
fn restored(abandoned: &Abandoned, data: &std::path::Path) -> Result<(Project, Vec<String>)> {
    let (store, saved, mut notes) = match abandoned
        .root
        .as_deref()
        .map(|root| (root, backlot_import::open_project(root)))
    {
        None => (None, None, Vec::new()),
        Some((_, Ok((store, document)))) => (Some(store), Some(document), Vec::new()),
        Some((root, Err(error))) => {
            let backups = Backups::of(data, root);
            let document = backups.read(backups.list().first().ok_or_else(|| error.clone())?)?;
            (
                None,
                Some(document),
                vec![format!(
                    "{error}. The work was put on top of the last backup instead; save it to a new folder."
                )],
            )
        }
    };
    let (document, said) = abandoned.restore(saved.as_ref());
    backlot_import::read_models(&document);
    notes.extend(said);
    let mut project = store.zip(saved).map_or_else(
        || Project::new(document.clone(), None, ViewState::default()),
        Project::stored,
    );
    project.editor.become_like("Restore unsaved work", &document);
    project.store.is_none().then(|| project.editor.set_saved(false));
    Ok((project, notes))
}
