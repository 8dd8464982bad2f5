//! The preferences that are no single action's: the theme, the memory for rewinding, and the graphics API.

use super::{Dialog, Then, close_button};
use crate::App;
use crate::project::Request;
use crate::widgets::{self, dim, row};
use backlot_model::Action;
use backlot_render::Backend;
use egui::Ui;

pub struct Preferences;

impl Dialog for Preferences {
    fn title(&self) -> String {
        "Preferences".into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        if row(ui, "Light theme", "", |ui| {
            widgets::checkbox(ui, Some(app.preferences.light), "Light theme")
        })
        .clicked()
        {
            app.requests.push(Request::Do(Action::LightTheme));
        }
        let (mut memory, tip) = (
            (app.preferences.rewind_budget() / 1_000_000) as u32,
            "The most memory that a game takes for rewinding. With less, seeking is slower.",
        );
        let field = row(ui, "Rewind up to", tip, |ui| {
            widgets::number(&mut memory, "Rewind memory", 1.0..=16_000.0, 2.0)
                .unit(" MB")
                .show(ui, 110.0)
        });
        if field.changed() {
            app.preferences.rewind_memory = Some(memory);
            app.save_preferences();
        }
        let foreign = [
            (Backend::Metal, cfg!(target_os = "macos")),
            (Backend::Dx12, cfg!(windows)),
        ];
        let offered = |backend: &&Backend| !foreign.contains(&(**backend, false));
        let options = || {
            Backend::ALL
                .iter()
                .filter(offered)
                .map(|backend| (*backend, backend.title().to_owned()))
                .collect()
        };
        let tip = "The graphics API of the editor, and of a game that it runs after an export.";
        if let Some(backend) = row(ui, "Graphics", tip, |ui| {
            widgets::choice(ui, "Graphics", app.preferences.backend.title(), options)
        }) {
            app.preferences.backend = backend;
            app.save_preferences();
        }
        row(ui, "", "", |ui| {
            dim(
                ui,
                format!(
                    "Now using {}. A change applies at the next start.",
                    Backend::describe(app.pictures.adapter())
                ),
            )
        });
        close_button(ui, "Done")
    }
}
