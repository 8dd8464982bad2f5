//! The small dialogs: an error, unsaved work, the choice of a template, and the scripts' reference.

use super::{buttons, choose_button, close_button, secondary};
use crate::context::{Dialog, DialogCx, Reply, Then};
use crate::{theme, widgets};
use backlot_document::Error;
use backlot_model::Template;
use egui::{Ui, vec2};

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

    fn show(&mut self, ui: &mut Ui, _: &mut DialogCx) -> Then {
        egui::ScrollArea::vertical()
            .max_height(360.0)
            .show(ui, |ui| ui.add(egui::Label::new(&self.text).selectable(true)));
        close_button(ui, "OK")
    }
}

#[derive(Clone, Copy)]
pub enum UnsavedChoice {
    Save,
    Discard,
}

pub struct Unsaved {
    name: String,
    reply: Reply<UnsavedChoice>,
}

impl Unsaved {
    pub fn new(name: &str, reply: Reply<UnsavedChoice>) -> Self {
        Self {
            name: name.to_owned(),
            reply,
        }
    }
}

impl Dialog for Unsaved {
    fn title(&self) -> String {
        "Save your changes?".into()
    }

    fn show(&mut self, ui: &mut Ui, _: &mut DialogCx) -> Then {
        ui.label(format!("{} has changes that are not saved.", self.name));
        let offered = [
            ("Save", Some(UnsavedChoice::Save)),
            ("Cancel", None),
            ("Don't save", Some(UnsavedChoice::Discard)),
        ];
        let Some(clicked) = choose_button(ui, &offered) else {
            return Then::Stay;
        };
        if let Some(choice) = clicked {
            self.reply.send(choice);
        }
        Then::Close
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SaveTo {
    OwnFolder,
    NewFolder,
}

/// Says why a save failed, and asks where to try again.
pub struct NotSaved {
    error: Error,
    retry: Reply<SaveTo>,
}

impl NotSaved {
    pub fn new(error: Error, retry: Reply<SaveTo>) -> Self {
        Self { error, retry }
    }
}

impl Dialog for NotSaved {
    fn title(&self) -> String {
        "The project was not saved".into()
    }

    fn width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, _: &mut DialogCx) -> Then {
        ui.add(egui::Label::new(format!("{}.\n\nYour work is still open.", self.error)).selectable(true));
        let offered = [
            ("Save as…", Some(SaveTo::NewFolder)),
            ("Try again", Some(SaveTo::OwnFolder)),
            ("Cancel", None),
        ];
        let Some(clicked) = choose_button(ui, &offered) else {
            return Then::Stay;
        };
        if let Some(to) = clicked {
            self.retry.send(to);
        }
        Then::Close
    }
}

pub struct NewProject {
    reply: Reply<Template>,
}

impl NewProject {
    pub fn new(reply: Reply<Template>) -> Self {
        Self { reply }
    }
}

impl Dialog for NewProject {
    fn title(&self) -> String {
        "New project".into()
    }

    fn width(&self) -> f32 {
        740.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        widgets::dim(ui, "Choose what to start from. You then name a folder for it.");
        ui.add_space(theme::GAP);
        ui.spacing_mut().item_spacing.x = theme::PAD;
        let width = ((ui.available_width() - 3.0 * theme::PAD) / 4.0).floor();
        let chosen = ui
            .horizontal_wrapped(|ui| widgets::template_cards(ui, cx.pictures, width))
            .inner;
        if let Some(template) = chosen {
            self.reply.send(template);
        }
        if buttons(ui, |ui| secondary(ui, "Cancel")) || chosen.is_some() {
            Then::Close
        } else {
            Then::Stay
        }
    }
}

#[derive(Default)]
pub struct ScriptReference(String);

impl Dialog for ScriptReference {
    fn title(&self) -> String {
        "Script reference".into()
    }

    fn show(&mut self, ui: &mut Ui, _: &mut DialogCx) -> Then {
        ui.allocate_ui(vec2(ui.available_width(), 420.0), |ui| {
            widgets::script_reference(ui, &mut self.0)
        });
        if buttons(ui, |ui| widgets::primary(ui, "Done", true).clicked()) {
            Then::Close
        } else {
            Then::Stay
        }
    }
}
