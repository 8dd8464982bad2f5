//! Exporting: what to make and where, and then what was made.

use super::{Dialog, Then, buttons, confirm_or_cancel, secondary};
use crate::App;
use crate::pickers::{Question, Wanted};
use crate::theme::colors;
use crate::widgets::{self, dim, row};
use backlot_document::AssetPath;
use backlot_model::Target;
use egui::Ui;
use std::path::PathBuf;

const TARGETS: [(Option<Target>, &str, &str); 3] = [
    (None, "Desktop game", "One file that plays on computers like this one, without Backlot."),
    (Some(Target::Pack), "Pack", "The game's data alone, for backlot-player."),
    (Some(Target::Tmx), "Tiled maps", "A TMX file for each scene, for other engines."),
];

pub struct Export {
    target: usize,
    /// Where this project was last exported.
    last: Option<PathBuf>,
}

impl Export {
    pub fn new(app: &App) -> Self {
        Self { target: 0, last: app.project.as_ref().and_then(|project| project.export_folder.clone()) }
    }
}

impl Dialog for Export {
    fn title(&self) -> String {
        "Export".into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        let Some(project) = &mut app.project else { return Then::Close };
        let targets = || TARGETS.iter().enumerate().map(|(index, (_, name, _))| (index, (*name).to_owned())).collect();
        self.target = row(ui, "Export as", "", |ui| widgets::choice(ui, "Export as", TARGETS[self.target].1, targets))
            .unwrap_or(self.target);
        let (target, _, summary) = TARGETS[self.target].clone();
        row(ui, "", "", |ui| dim(ui, summary));
        let document = project.editor.document();
        let start = document
            .find_scene(None)
            .ok()
            .and_then(|path| document.scene(path))
            .map(|scene| scene.properties.name.clone());
        let scenes = || document.scenes().map(|(path, scene)| (path.clone(), scene.properties.name.clone())).collect();
        if target != Some(Target::Tmx)
            && let Some(scene) = row(ui, "Starts in", "", |ui| {
                widgets::choice(ui, "Starts in", start.as_deref().unwrap_or("No scene"), scenes)
            })
        {
            project.editor.make_start_scene(&scene);
        }
        if let Some(last) = self.last.clone() {
            let elsewhere = row(ui, "Folder", "", |ui| {
                ui.add(egui::Button::new(last.to_string_lossy()).truncate())
                    .on_hover_text("Click to choose another on export")
                    .clicked()
            });
            self.last = self.last.take().filter(|_| !elsewhere);
        }
        if let count @ 1.. = project.problems.len() {
            ui.colored_label(
                colors(ui).error,
                format!("The Problems panel lists {count}. The game may not look or play as you mean it to."),
            );
        }
        let name = AssetPath::for_name("", project.name(), "-export").to_string();
        confirm_or_cancel(ui, if self.last.is_some() { "Export" } else { "Export to…" }, start.is_some(), || {
            match self.last.take() {
                Some(folder) => app.export(target, folder),
                None => app.ask(Question {
                    title: "Name a folder for the game",
                    verb: "Export",
                    wanted: Wanted::NewFolder(name),
                    answer: Box::new(move |app, folders| {
                        folders.into_iter().for_each(|folder| app.export(target.clone(), folder))
                    }),
                }),
            }
        })
    }
}

pub struct Exported {
    pub path: PathBuf,
    /// Whether it is a program.
    pub runs: bool,
}

impl Dialog for Exported {
    fn title(&self) -> String {
        "Exported".into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        ui.add(egui::Label::new(self.path.to_string_lossy()).selectable(true));
        if self.path.extension().is_some_and(|ending| ending == "tmx") {
            dim(ui, "The other scenes, the tile sets and the images are in the same folder.");
        }
        let (run, done) = buttons(ui, |ui| {
            (self.runs && widgets::primary(ui, "Run the game", true).clicked(), secondary(ui, "Done"))
        });
        if run {
            match std::process::Command::new(&self.path)
                .args(["--backend", &app.preferences.backend.name()])
                .stdout(std::process::Stdio::null())
                .spawn()
            {
                Ok(mut game) => drop(std::thread::spawn(move || game.wait())),
                Err(error) => {
                    app.fail("The game could not be started", backlot_document::Error::io(&self.path, &error))
                }
            }
        }
        if run || done { Then::Close } else { Then::Stay }
    }
}
