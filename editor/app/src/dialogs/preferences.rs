//! The preferences that are no single action's: the theme, the memory for rewinding, and the graphics API.

use super::close_button;
use crate::context::{Dialog, DialogCx, Then};
use crate::widgets::{self, dim, row};
use backlot_render::Backend;
use egui::Ui;

pub struct Preferences;

impl Dialog for Preferences {
    fn title(&self) -> String {
        "Preferences".into()
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        if row(ui, "Light theme", "", |ui| {
            widgets::checkbox(ui, Some(cx.preferences.light), "Light theme")
        })
        .clicked()
        {
            cx.request("LightTheme");
        }
        let tip = "The most memory that a game takes for rewinding. With less, seeking is slower.";
        let mut memory = (cx.preferences.rewind_budget() / 1_000_000) as u32;
        let field = row(ui, "Rewind up to", tip, |ui| {
            widgets::number(&mut memory, "Rewind memory", 1.0..=16_000.0, 2.0)
                .unit(" MB")
                .show(ui, 110.0)
        });
        if field.changed() {
            cx.preferences.rewind_memory = Some(memory);
            cx.preferences.save();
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
            widgets::choice(ui, "Graphics", cx.preferences.backend.title(), options)
        }) {
            cx.preferences.backend = backend;
            cx.preferences.save();
        }
        row(ui, "", "", |ui| {
            dim(
                ui,
                format!(
                    "Now using {}. A change applies at the next start.",
                    Backend::describe(cx.pictures.adapter())
                ),
            )
        });
        close_button(ui, "Done")
    }
}
