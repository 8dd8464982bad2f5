//! What the editor does with git: comparing a scene with the last commit, and looking after the merge driver.

use crate::App;
use crate::dialogs::Message;
use crate::jobs::Kind;
use crate::panels::Level;
use crate::project::Project;
use backlot_document::Error;
use std::path::PathBuf;
use std::sync::Mutex;

impl App {
    pub(crate) fn compare_with_commit(&mut self) {
        let Some((root, path)) = self
            .project
            .as_ref()
            .and_then(|project| Some((project.root()?.to_owned(), project.editor.scene_path()?.clone())))
        else {
            return;
        };
        self.jobs.spawn(Kind::Reading, "Reading the last commit", move || {
            let found = backlot_model::committed_scene(&root, &path);
            |app: &mut App| match (found, &mut app.project) {
                (Ok(scene), Some(project)) => project.editor.compare("the last commit".into(), scene),
                (Err(error), _) => app.fail("There is nothing to compare with", error),
                _ => {}
            }
        });
    }

    /// Git knows the driver by its path, which changes when Backlot is moved or updated.
    pub(crate) fn repair_merge_drivers(&mut self, roots: Vec<PathBuf>) {
        let Some(editor) = self.startup.program.clone() else {
            return;
        };
        self.jobs.spawn(Kind::Backing, "Checking git's settings", move || {
            // Git lets one program at a time change its settings.
            static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
            let _turn = ONE_AT_A_TIME.lock();
            let repair = |root: PathBuf| (backlot_model::repair_merge_driver(&root, &editor), root);
            let results: Vec<_> = roots.into_iter().map(repair).collect();
            move |app: &mut App| {
                for (result, root) in results {
                    match result {
                        Ok(None) => continue,
                        Ok(Some(old)) => app.console.say(
                            Level::Note,
                            format!(
                                "Git now merges {} with this Backlot, in place of {}",
                                root.display(),
                                old.display()
                            ),
                        ),
                        Err(error) => app
                            .console
                            .say(Level::Warning, format!("Git's merge driver was not mended: {error}")),
                    }
                    if let Some(project) = &mut app.project {
                        project.checked = None;
                    }
                }
            }
        });
    }

    pub(crate) fn merge_again(&mut self, file: String) {
        let Some(root) = self
            .project
            .as_ref()
            .and_then(Project::root)
            .map(std::path::Path::to_owned)
        else {
            return;
        };
        self.jobs.spawn(Kind::Writing, format!("Merging {file}"), move || {
            let merged = backlot_model::merge_again(&root, &file);
            move |app: &mut App| {
                if let Err(error) = merged.and_then(|()| app.catch_up()) {
                    app.fail("The file could not be merged", error);
                }
                if let Some(project) = &mut app.project {
                    project.checked = None;
                }
            }
        });
    }

    pub(crate) fn delete_unused_regions(&mut self) {
        if self.jobs.has(Kind::Writing) {
            return self.after_writing.push(Box::new(Self::delete_unused_regions));
        }
        let Some(store) = self.project.as_mut().and_then(|project| project.store.as_mut()) else {
            return;
        };
        match store.delete_unused_regions() {
            Ok(0) => self.console.say(Level::Note, "No deleted layer has left files behind"),
            Ok(count) => self
                .console
                .say(Level::Note, format!("Deleted {count} files of layers that are gone")),
            Err(error) => self.fail("The files could not be deleted", error),
        }
    }

    pub(crate) fn use_merge_driver(&mut self) {
        let Some(root) = self.project.as_ref().and_then(Project::root) else {
            return;
        };
        let editor = std::env::current_exe().map_err(|error| Error::new("backlot", error));
        match editor.and_then(|editor| backlot_model::use_merge_driver(root, &editor)) {
            Ok(()) => self.show(Message {
                title: "Git now merges with Backlot".into(),
                text: "Commit .gitattributes, and ask each teammate to choose this once in their own clone.".into(),
            }),
            Err(error) => self.fail("Git was not set up", error),
        }
    }
}
