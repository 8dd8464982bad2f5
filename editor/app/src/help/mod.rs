//! Help that stays open beside the work: the manual, and the tour.

mod manual;
mod markdown;
mod tour;

use crate::App;
use crate::pages::Page;
use crate::project::Project;
use crate::shell::dock::Pane;
use backlot_model::Action;
use egui::Context;

pub const TUTORIAL: &str = "tutorial.md";

#[derive(Default)]
pub struct Help {
    manual: Option<manual::Manual>,
    /// The step that the tour is at.
    tour: Option<usize>,
}

impl App {
    /// A page of the manual, with `#` and a heading if it is to begin there.
    pub(crate) fn read(&mut self, place: &str) {
        self.help.manual.get_or_insert_default().go_to(place);
    }

    /// Opens the manual at what the pointer is over.
    pub(crate) fn read_about_pointer(&mut self) {
        let pane = self
            .ctx
            .pointer_latest_pos()
            .and_then(|at| self.preferences.layout.pane_at(at));
        let place = self
            .project
            .as_ref()
            .map_or(TUTORIAL, |project| topic(project, pane.unwrap_or(Pane::Viewport)));
        self.read(place);
    }

    pub(crate) fn begin_tour(&mut self) {
        (self.help.tour, self.help.manual) = (Some(0), None);
    }

    pub(crate) fn show_help(&mut self, ctx: &Context) {
        let viewport = self
            .preferences
            .layout
            .rect_of(Pane::Viewport)
            .filter(|_| self.project.is_some());
        self.help
            .manual
            .take_if(|manual| !manual.show(ctx, viewport, &mut self.pictures));
        // Without a place for preferences, it would come at every start. It waits for the manual, which would cover it.
        if self.project.is_some()
            && self.help.manual.is_none()
            && self.startup.config.is_some()
            && !std::mem::replace(&mut self.preferences.has_toured, true)
        {
            self.save_preferences();
            self.begin_tour();
        }
        if let Some(step) = self
            .help
            .tour
            .filter(|_| self.project.is_some() && self.dialogs.is_empty())
        {
            self.help.tour = tour::show(self, ctx, step);
        }
    }
}

fn topic(project: &Project, pane: Pane) -> &'static str {
    let editor = &project.editor;
    match (pane, &project.page) {
        (Pane::Outliner | Pane::Assets | Pane::History | Pane::Problems, _) => "editing.md#panels",
        (Pane::Timeline, _) => "animation.md",
        (Pane::States, _) => "animation.md#states",
        (Pane::Console, _) => "scripts.md#editing",
        (Pane::Viewport, None) if project.panels.code.open.is_some() => "scripts.md",
        (_, Some(Page::TileSet(_))) => "tiles.md#tile-sets",
        (_, Some(Page::Rules(_))) => "tiles.md#value-layers-and-rules",
        (Pane::Viewport, Some(Page::Settings)) => "components.md#project-settings",
        (Pane::Viewport, Some(Page::Devices)) => "devices.md",
        (Pane::Viewport, Some(Page::Input(_))) => "cameras-and-input.md#input",
        (Pane::Viewport, Some(Page::Components(_))) => "editing.md#your-own-components",
        (Pane::Viewport, Some(Page::World(_))) => "editing.md#projects",
        (Pane::Viewport, Some(Page::Together(_))) => "network.md",
        (Pane::Viewport, _) if editor.playing().is_some() => "playing.md",
        _ if editor.is_on(Action::LayOutScreen) == Some(true) => "screen-ui.md",
        _ if editor.tile_layer().is_some() => "tiles.md",
        (Pane::Inspector, _) => "components.md",
        _ if editor.is_spatial() => "3d.md",
        _ => "editing.md#the-viewport",
    }
}
