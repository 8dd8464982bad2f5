//! Exporting: what to make, and where.

mod outcome;

use super::{Dialog, Then, confirm_or_cancel};
use crate::App;
use crate::exporting::Kind;
use crate::pickers::{Question, Wanted};
use crate::theme::colors;
use crate::widgets::{self, dim, row};
use backlot_document::{AssetPath, Error, Settings};
use backlot_model::{System, Target};
use egui::Ui;
use std::path::PathBuf;

const KINDS: [(Kind, &str, &str); 9] = [
    (
        Kind::Desktop,
        "Desktop game",
        "Plays on computers like this one, without Backlot.",
    ),
    (
        Kind::Web,
        "Web page",
        "A folder for any web server. It plays on phones too.",
    ),
    (
        Kind::WebZip,
        "Web zip",
        "The web page as one file, to upload to a game portal.",
    ),
    (Kind::Windows, "Windows game", "One executable for Windows."),
    (Kind::Macos, "macOS game", "An application for macOS."),
    (Kind::Linux, "Linux game", "One executable for Linux."),
    (Kind::Pack, "Pack", "The game's data alone, for backlot-player."),
    (
        Kind::Mod,
        "Mod",
        "A pack with every asset. In the folder \"mods\" beside a game, its files replace those with their paths.",
    ),
    (Kind::Tmx, "Tiled maps", "A TMX file for each scene, for other engines."),
];

pub struct Export {
    kind: usize,
    /// That with its player, or why there is none.
    target: Result<Target, Error>,
    /// Where this project was last exported.
    last: Option<PathBuf>,
}

impl Export {
    pub fn new(app: &App) -> Self {
        let (kind, last) = app
            .project
            .as_ref()
            .and_then(|project| project.last_export.clone())
            .unzip();
        let kind = KINDS
            .iter()
            .position(|(offered, ..)| Some(*offered) == kind)
            .unwrap_or(0);
        Self {
            kind,
            target: KINDS[kind].0.target(app.startup.player.clone()),
            last,
        }
    }
}

/// The rows that change the project's settings.
fn settings(ui: &mut Ui, project: &mut crate::project::Project) {
    let document = project.editor.document();
    let mut edit = crate::pages::edit_settings(ui, document, |name| ["name", "icon"].contains(&name));
    let start = document
        .find_scene(None)
        .ok()
        .and_then(|path| document.scene(path))
        .map(|scene| &*scene.properties.name);
    let levels = document.scenes().filter(|(_, scene)| scene.properties.root.is_none());
    let scenes = || {
        levels
            .map(|(path, scene)| (path.clone(), scene.properties.name.clone()))
            .collect()
    };
    let current = document.settings();
    if let Some(scene) = row(ui, "Starts in", "", |ui| {
        widgets::choice(ui, "Starts in", start.unwrap_or("No scene"), scenes)
    }) {
        edit = Some((
            "start scene".into(),
            Settings {
                start_scene: Some(scene),
                ..current.clone()
            },
        ));
    }
    let title = |name: &str| {
        if name.is_empty() {
            "Any device".to_owned()
        } else {
            name.to_owned()
        }
    };
    let names = [String::new()]
        .into_iter()
        .chain(current.all_profiles().into_iter().map(|profile| profile.name));
    let devices = || names.map(|name| (name.clone(), title(&name))).collect();
    let tip = "With a device, the game keeps to its limits wherever it runs.";
    if let Some(made_for) = row(ui, "Made for", tip, |ui| {
        widgets::choice(ui, "Made for", &title(&current.made_for), devices)
    }) {
        edit = Some((
            "device".into(),
            Settings {
                made_for,
                ..current.clone()
            },
        ));
    }
    if let Some((field, settings)) = edit {
        project.editor.preview_settings(settings);
        project.editing = Some((format!("Change the game's {field}"), ui.memory(egui::Memory::focused)));
    }
}

impl Dialog for Export {
    fn title(&self) -> String {
        "Export".into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        let Some(project) = &mut app.project else {
            return Then::Close;
        };
        let offered = KINDS
            .iter()
            .enumerate()
            .filter(|(index, (kind, ..))| *index == 0 || kind.system() != Some(System::OWN));
        let kinds = || {
            offered
                .map(|(index, (_, name, _))| (index, (*name).to_owned()))
                .collect()
        };
        if let Some(kind) = row(ui, "Export as", "", |ui| {
            widgets::choice(ui, "Export as", KINDS[self.kind].1, kinds)
        }) {
            // Another kind of export would mix its files with the last one's.
            self.last = project
                .last_export
                .clone()
                .filter(|(last_kind, _)| *last_kind == KINDS[kind].0)
                .map(|(_, folder)| folder);
            (self.kind, self.target) = (kind, KINDS[kind].0.target(app.startup.player.clone()));
        }
        let (kind, _, summary) = KINDS[self.kind];
        row(ui, "", "", |ui| dim(ui, summary));
        if let Err(error) = &self.target {
            ui.add(
                egui::Label::new(egui::RichText::new(error.to_string()).color(colors(ui).error))
                    .wrap()
                    .selectable(true),
            );
        }
        if kind != Kind::Tmx {
            settings(ui, project);
        }
        if let Some(last) = self.last.clone() {
            let elsewhere = row(ui, "Folder", "", |ui| {
                ui.add(egui::Button::new(last.to_string_lossy()).truncate())
                    .on_hover_text("Click to choose another on export")
                    .clicked()
            });
            self.last = self.last.take().filter(|_| !elsewhere);
        }
        let name = AssetPath::for_name("", &format!("{} {}", project.name(), KINDS[self.kind].1), "").to_string();
        let has_scene = kind == Kind::Mod || project.editor.document().find_scene(None).is_ok();
        let target = self.target.clone().ok().filter(|_| has_scene);
        confirm_or_cancel(
            ui,
            if self.last.is_some() { "Export" } else { "Export to…" },
            target.is_some(),
            || {
                let Some(target) = target else { return };
                match self.last.take() {
                    Some(folder) => outcome::export(app, kind, target, folder),
                    None => app.ask(Question {
                        title: "Name a folder for the game",
                        verb: "Export",
                        wanted: Wanted::NewFolder(name),
                        answer: Box::new(move |app, folders| {
                            folders
                                .into_iter()
                                .for_each(|folder| outcome::export(app, kind, target.clone(), folder))
                        }),
                    }),
                }
            },
        )
    }
}
