//! Finds uses and unused assets on another thread, for as long as the Assets panel shows them.

use super::Workspace;
use super::jobs::JobKind;
use crate::context::{Answer, Inquiry};
use std::sync::Arc;

/// Is called in every frame.
pub fn follow(workspace: &mut Workspace) {
    let Some(project) = &mut workspace.project else { return };
    let Some(inquiry) = project.shared.library.inquiry() else {
        project.searched = None;
        project.shared.library.answer = None;
        return;
    };
    let wanted = Some((project.editor.revision(), inquiry.clone()));
    if project.searched == wanted || project.editor.is_busy() || workspace.jobs.has(JobKind::Searching) {
        return;
    }
    project.searched = wanted;
    let serial = project.serial();
    let document = project.editor.document().clone();
    let catalog = project.editor.catalog().clone();
    workspace
        .jobs
        .spawn(JobKind::Searching, "Searching the project", move || {
            let answer = match inquiry {
                Inquiry::Uses(of) => Answer::Uses {
                    found: document.uses_of(&catalog.with_prefabs(&of)).into(),
                    of,
                },
                Inquiry::Unused => Answer::Unused(Arc::new(document.unused())),
            };
            move |workspace: &mut Workspace| {
                if let Some(project) = workspace.project.as_mut().filter(|open| open.serial() == serial) {
                    project.shared.library.answer = Some(answer);
                }
            }
        });
}
