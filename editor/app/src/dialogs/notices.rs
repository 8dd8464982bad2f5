//! The small dialogs: an error, unsaved work, and the choice of a template.

use super::{Dialog, Then, buttons, close_button, secondary};
use crate::jobs::Finish;
use crate::shell::start::template_cards;
use crate::{App, theme, widgets};
use egui::Ui;

pub struct Message {
    pub title: String,
    pub text: String,
}

impl Dialog for Message {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, _: &mut App) -> Then {
        egui::ScrollArea::vertical()
            .max_height(360.0)
            .show(ui, |ui| ui.add(egui::Label::new(&self.text).selectable(true)));
        close_button(ui, "OK")
    }
}

pub struct Unsaved {
    name: String,
    then: Option<Finish>,
}

impl Unsaved {
    /// `then` runs once the work is saved or given up.
    pub fn new(name: &str, then: Finish) -> Self {
        Self {
            name: name.to_owned(),
            then: Some(then),
        }
    }
}

impl Dialog for Unsaved {
    fn title(&self) -> String {
        "Save your changes?".into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        ui.label(format!("{} has changes that are not saved.", self.name));
        match buttons(ui, |ui| {
            (
                widgets::primary(ui, "Save", true).clicked(),
                secondary(ui, "Cancel"),
                secondary(ui, "Don't save"),
            )
        }) {
            (true, ..) => app.save(false, self.then.take()),
            (_, true, _) => {}
            (.., true) => self.then.take().into_iter().for_each(|then| then(app)),
            _ => return Then::Stay,
        }
        Then::Close
    }
}

/// Why a save failed, and what waits for one that does not.
pub struct NotSaved(pub String, pub Option<Finish>);

impl Dialog for NotSaved {
    fn title(&self) -> String {
        "The project was not saved".into()
    }

    fn width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        ui.add(egui::Label::new(format!("{}.\n\nYour work is still open.", self.0)).selectable(true));
        match buttons(ui, |ui| {
            (
                widgets::primary(ui, "Save as…", true).clicked(),
                secondary(ui, "Try again"),
                secondary(ui, "Cancel"),
            )
        }) {
            (false, false, false) => return Then::Stay,
            (.., true) => {}
            (elsewhere, ..) => app.save(elsewhere, self.1.take()),
        }
        Then::Close
    }
}

pub struct NewProject;

impl Dialog for NewProject {
    fn title(&self) -> String {
        "New project".into()
    }

    fn width(&self) -> f32 {
        740.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        widgets::dim(ui, "Choose what to start from. You then name a folder for it.");
        ui.add_space(theme::GAP);
        ui.spacing_mut().item_spacing.x = theme::PAD;
        let width = ((ui.available_width() - 2.0 * theme::PAD) / 3.0).floor();
        let chosen = ui.horizontal_wrapped(|ui| template_cards(app, ui, width)).inner;
        chosen.into_iter().for_each(|template| app.new_project(template));
        if buttons(ui, |ui| secondary(ui, "Cancel")) || chosen.is_some() {
            Then::Close
        } else {
            Then::Stay
        }
    }
}
