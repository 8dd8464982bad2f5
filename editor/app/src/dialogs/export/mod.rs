//! Exporting: what to make, and where.

mod marks;
mod outcome;

pub use outcome::{Done, Running, Stopped};

use super::confirm_or_cancel;
use crate::checks::export::ExportKind;
use crate::context::{Dialog, DialogCx, Reply, Then};
use crate::theme::colors;
use crate::widgets::{self, dim, row};
use backlot_document::{AssetPath, Document, Error, Settings};
use backlot_model::edits::settings;
use backlot_model::{System, Target};
use egui::Ui;
use std::path::PathBuf;

const KINDS: [(ExportKind, &str, &str); 9] = [
    (
        ExportKind::Desktop,
        "Desktop game",
        "Plays on computers like this one, without Backlot.",
    ),
    (
        ExportKind::Web,
        "Web page",
        "A folder for any web server. It plays on phones too.",
    ),
    (
        ExportKind::WebZip,
        "Web zip",
        "The web page as one file, to upload to a game portal.",
    ),
    (ExportKind::Windows, "Windows game", "One executable for Windows."),
    (ExportKind::Macos, "macOS game", "An application for macOS."),
    (ExportKind::Linux, "Linux game", "One executable for Linux."),
    (ExportKind::Pack, "Pack", "The game's data alone, for backlot-player."),
    (
        ExportKind::Mod,
        "Mod",
        "A pack with every asset. In the folder \"mods\" beside a game, its files replace those with their paths.",
    ),
    (
        ExportKind::Tmx,
        "Tiled maps",
        "A TMX file for each scene, for other engines.",
    ),
];

pub enum Destination {
    Folder(PathBuf),
    Ask { suggested: String },
}

/// What the designer has asked to be exported.
pub struct Order {
    pub kind: ExportKind,
    pub target: Target,
    pub destination: Destination,
}

pub struct Export {
    /// Among [`KINDS`].
    kind: usize,
    /// That with its player, or why there is none.
    target: Result<Target, Error>,
    /// `None` to ask for one.
    folder: Option<PathBuf>,
    /// What this project was last exported as, and where.
    last: Option<(ExportKind, PathBuf)>,
    player: Option<PathBuf>,
    /// The assets that the game has asked for in the editor, and that an export would lack.
    pub left_out: Vec<AssetPath>,
    reply: Reply<Order>,
}

impl Export {
    /// `player` stands in for that of this system.
    pub fn new(last: Option<(ExportKind, PathBuf)>, player: Option<PathBuf>, reply: Reply<Order>) -> Self {
        let (last_kind, folder) = last.clone().unzip();
        let kind = KINDS
            .iter()
            .position(|(offered, ..)| Some(*offered) == last_kind)
            .unwrap_or(0);
        Self {
            kind,
            target: KINDS[kind].0.target(player.clone()),
            folder,
            last,
            player,
            left_out: Vec::new(),
            reply,
        }
    }
}

/// The rows that change the project's settings.
fn settings(ui: &mut Ui, cx: &mut DialogCx, document: &Document) {
    let mut edit = widgets::edit_settings(ui, document, |name| ["name", "icon"].contains(&name));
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
        cx.edit(move |editor| settings::preview_settings(editor, settings));
        cx.editing(ui, format!("Change the game's {field}"));
    }
}

impl Dialog for Export {
    fn title(&self) -> String {
        "Export".into()
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        let Some(editor) = cx.editor else {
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
            self.folder = self
                .last
                .clone()
                .filter(|(last_kind, _)| *last_kind == KINDS[kind].0)
                .map(|(_, folder)| folder);
            self.kind = kind;
            self.target = KINDS[kind].0.target(self.player.clone());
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
        if kind != ExportKind::Tmx {
            settings(ui, cx, editor.document());
        }
        if !matches!(kind, ExportKind::Tmx | ExportKind::Mod) {
            marks::show(ui, cx, editor, &self.left_out);
        }
        if let Some(last) = self.folder.clone() {
            let elsewhere = row(ui, "Folder", "", |ui| {
                ui.add(egui::Button::new(last.to_string_lossy()).truncate())
                    .on_hover_text("Click to choose another on export")
                    .clicked()
            });
            if elsewhere {
                self.folder = None;
            }
        }
        let name = AssetPath::for_name(
            "",
            &format!("{} {}", editor.document().settings().name, KINDS[self.kind].1),
            "",
        )
        .to_string();
        let has_scene = kind == ExportKind::Mod || editor.document().find_scene(None).is_ok();
        let verb = if self.folder.is_some() {
            "Export"
        } else {
            "Export to…"
        };
        confirm_or_cancel(ui, verb, has_scene && self.target.is_ok(), || {
            let Ok(target) = self.target.clone() else { return };
            let destination = self
                .folder
                .take()
                .map_or(Destination::Ask { suggested: name }, Destination::Folder);
            self.reply.send(Order {
                kind,
                target,
                destination,
            });
        })
    }
}
