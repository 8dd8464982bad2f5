//! Help that stays open beside the work: the manual, and the tour.

mod manual;
mod markdown;
mod tour;

use super::dock::Dock;
use crate::preferences::layout::PanelId;
use crate::workspace::Workspace;
use egui::Context;

pub const TUTORIAL: &str = "tutorial.md";

#[derive(Default)]
pub struct Help {
    manual: Option<manual::Manual>,
    /// The step that the tour is at.
    tour: Option<usize>,
}

impl Help {
    /// A page of the manual, with `#` and a heading if it is to begin there.
    pub fn read(&mut self, place: &str) {
        self.manual.get_or_insert_default().go_to(place);
    }

    /// Opens the manual at what the pointer is over.
    pub fn read_about_pointer(&mut self, workspace: &Workspace, dock: &Dock) {
        let Some(project) = &workspace.project else {
            return self.read(TUTORIAL);
        };
        let pointed_at = workspace
            .ctx
            .pointer_latest_pos()
            .and_then(|at| workspace.preferences.layout.panel_at(at));
        let page = project.shared.page.as_deref();
        self.read(match pointed_at.and_then(|id| dock.panel(id)) {
            Some(panel) => panel.help(&project.editor, page),
            None => dock.viewport.help(&project.editor, page),
        });
    }

    pub fn begin_tour(&mut self) {
        self.tour = Some(0);
        self.manual = None;
    }

    pub(super) fn show(&mut self, workspace: &mut Workspace, ctx: &Context) {
        let has_project = workspace.project.is_some();
        let viewport = if has_project {
            workspace.preferences.layout.rect_of(&PanelId::VIEWPORT)
        } else {
            None
        };
        self.manual
            .take_if(|manual| !manual.show(ctx, viewport, &mut workspace.pictures));
        if !has_project {
            return;
        }
        // Without a place for preferences, it would come at every start. It waits for the manual, which would cover it.
        if self.manual.is_none() && workspace.startup.config.is_some() && !workspace.preferences.has_toured {
            workspace.preferences.has_toured = true;
            workspace.preferences.save();
            self.begin_tour();
        }
        if let Some(step) = self.tour
            && workspace.dialogs.is_empty()
        {
            match tour::show(workspace, ctx, step) {
                tour::Next::Step(next) => self.tour = Some(next),
                tour::Next::End => self.tour = None,
                tour::Next::Tutorial => {
                    self.tour = None;
                    self.read(TUTORIAL);
                }
            }
        }
    }
}
