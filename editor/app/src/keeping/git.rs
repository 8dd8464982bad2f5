//! What the editor does with git: comparing a scene with the last commit, and setting up the merge driver.

use crate::App;
use crate::dialogs::Message;
use crate::jobs::Kind;
use crate::project::Project;
use backlot_document::Error;

impl App {
    pub(crate) fn compare_with_commit(&mut self) {
        let Some((root, path)) =
            self.project.as_ref().and_then(|own| Some((own.root()?.to_owned(), own.editor.scene_path()?.clone())))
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

    pub(crate) fn use_merge_driver(&mut self) {
        let Some(root) = self.project.as_ref().and_then(Project::root) else { return };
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
