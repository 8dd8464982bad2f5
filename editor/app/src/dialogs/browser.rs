//! The editor's own file browser, for systems without a file dialog.

use super::{buttons, entered, secondary};
use crate::context::{Dialog, DialogCx, Reply, Then};
use crate::theme::icons::{ICON_ARROW_UPWARD, ICON_DRAFT, ICON_FOLDER, ICON_MOVIE};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton, dim};
use backlot_document::{Error, PROJECT_FILE};
use egui::Ui;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    Project,
    /// A folder that need not exist yet, with a name to suggest.
    NewFolder(String),
    Imports,
    Replay,
    NewReplay,
    /// A file that need not exist yet, with a name to suggest.
    NewFile(String),
    Translations,
    /// One file of this kind.
    Asset(backlot_document::AssetKind),
}

impl Wanted {
    fn is_a_new_file(&self) -> bool {
        matches!(self, Self::NewReplay | Self::NewFile(_))
    }

    fn is_new(&self) -> bool {
        self.is_a_new_file() || matches!(self, Self::NewFolder(_))
    }
    /// The name to suggest, for something that need not exist yet.
    pub fn new_name(&self, folder: &std::path::Path) -> Option<String> {
        let free = || backlot_document::unique_name("run", |name| folder.join(format!("{name}.json")).exists());
        match self {
            Self::NewFolder(name) | Self::NewFile(name) => Some(name.clone()),
            Self::NewReplay => Some(format!("{}.json", free())),
            _ => None,
        }
    }
}

pub struct Question {
    pub title: &'static str,
    /// What the button that answers it says.
    pub verb: &'static str,
    pub wanted: Wanted,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Project,
    Folder,
    File,
}

pub struct Browser {
    question: Question,
    reply: Reply<Vec<PathBuf>>,
    folder: PathBuf,
    entries: Result<Vec<(Kind, String)>, Error>,
    /// A name in the folder, or a whole path.
    typed: String,
    fresh: bool,
}

fn list(folder: &Path, wanted: &Wanted) -> Result<Vec<(Kind, String)>, Error> {
    let entry = |entry: std::fs::DirEntry| {
        let path = entry.path();
        let name = entry
            .file_name()
            .into_string()
            .ok()
            .filter(|name| !name.starts_with('.'))?;
        match (path.is_dir(), wanted) {
            (true, Wanted::Project) if path.join(PROJECT_FILE).exists() => Some((Kind::Project, name)),
            (true, _) => Some((Kind::Folder, name)),
            (false, Wanted::Asset(kind))
                if backlot_document::AssetKind::of(&name).is_some_and(|(found_kind, _)| found_kind == *kind) =>
            {
                Some((Kind::File, name))
            }
            (false, Wanted::Translations | Wanted::NewFile(_))
                if [".csv", ".po"]
                    .iter()
                    .any(|ending| name.to_lowercase().ends_with(ending)) =>
            {
                Some((Kind::File, name))
            }
            (false, Wanted::Imports) if backlot_import::is_importable(&path) => Some((Kind::File, name)),
            (false, Wanted::Replay | Wanted::NewReplay) if name.to_lowercase().ends_with(".json") => {
                Some((Kind::File, name))
            }
            _ => None,
        }
    };
    let mut entries: Vec<_> = std::fs::read_dir(folder)
        .map_err(|error| Error::io(folder, &error))?
        .flatten()
        .filter_map(entry)
        .collect();
    entries.sort_by_cached_key(|(kind, name)| (*kind, name.to_lowercase()));
    Ok(entries)
}

impl Browser {
    pub fn new(question: Question, folder: PathBuf, reply: Reply<Vec<PathBuf>>) -> Self {
        let typed = question.wanted.new_name(&folder).unwrap_or_default();
        Self {
            entries: list(&folder, &question.wanted),
            question,
            reply,
            folder,
            typed,
            fresh: true,
        }
    }

    fn enter(&mut self, folder: PathBuf, wanted: &Wanted) {
        self.entries = list(&folder, wanted);
        self.folder = folder;
        self.fresh = true;
        if !wanted.is_new() {
            self.typed.clear();
        }
    }

    fn chosen(&self) -> PathBuf {
        let typed = self.typed.trim().trim_matches('"');
        let in_home = typed
            .strip_prefix("~/")
            .zip(dirs::home_dir())
            .map(|(rest, home)| home.join(rest));
        in_home.unwrap_or_else(|| self.folder.join(typed))
    }

    /// Returns the folder to go into, and whether a choice was double-clicked.
    fn listing(&mut self, ui: &mut Ui) -> (Option<PathBuf>, bool) {
        let mut enter = None;
        let mut confirmed = false;
        egui::Frame::NONE
            .fill(colors(ui).window)
            .corner_radius(theme::RADIUS)
            .inner_margin(theme::GAP)
            .show(ui, |ui| {
                ui.set_height(280.0);
                ui.set_width(ui.available_width());
                ui.spacing_mut().item_spacing.y = 0.0;
                let entries = match &self.entries {
                    Ok(entries) => entries,
                    Err(error) => {
                        dim(ui, error.to_string());
                        return;
                    }
                };
                egui::ScrollArea::vertical()
                    .id_salt(&self.folder)
                    .auto_shrink(false)
                    .show_rows(ui, theme::ROW, entries.len(), |ui, shown| {
                        for (kind, name) in &entries[shown] {
                            let (icon, color) = match kind {
                                Kind::Project => (ICON_MOVIE, colors(ui).accent_text),
                                Kind::Folder => (ICON_FOLDER, colors(ui).dim),
                                Kind::File => (ICON_DRAFT, colors(ui).text),
                            };
                            let row = widgets::list_row(ui, icon, color, name, self.typed == *name);
                            if row.clicked() && *kind == Kind::Folder {
                                // The second click of a double-click lands in the folder that the first one opened.
                                enter = (!row.double_clicked()).then(|| self.folder.join(name));
                            } else if row.clicked() {
                                confirmed = row.double_clicked() && self.typed == *name;
                                self.typed.clone_from(name);
                            }
                        }
                    });
            });
        (enter, confirmed)
    }
}

impl Dialog for Browser {
    fn title(&self) -> String {
        self.question.title.into()
    }

    fn width(&self) -> f32 {
        600.0
    }

    fn show(&mut self, ui: &mut Ui, _: &mut DialogCx) -> Then {
        let wanted = self.question.wanted.clone();
        let verb = self.question.verb;
        let up = ui.horizontal(|ui| {
            let up = ui
                .add_enabled(
                    self.folder.parent().is_some(),
                    IconButton::new(ICON_ARROW_UPWARD, "Up one folder"),
                )
                .clicked();
            ui.add(egui::Label::new(self.folder.to_string_lossy()).truncate());
            if up {
                self.folder.parent().map(Path::to_owned)
            } else {
                None
            }
        });
        let (mut enter, mut confirmed) = self.listing(ui);
        let field = widgets::row(ui, "Name or path", "", |ui| {
            widgets::text(ui, &mut self.typed, "Name or path", "")
        });
        if !ui.is_sizing_pass() && std::mem::take(&mut self.fresh) {
            widgets::focus_all(&field, &self.typed);
        }
        confirmed |= entered(&field);
        let chosen = self.chosen();
        let ready = !self.typed.trim().is_empty() || (wanted == Wanted::Project && chosen.join(PROJECT_FILE).exists());
        let absent = !chosen.exists() && !wanted.is_new();
        let replaces = wanted.is_a_new_file() && chosen.is_file();
        dim(
            ui,
            if ready && absent {
                "There is nothing of this name."
            } else if replaces {
                "This file will be replaced."
            } else {
                ""
            },
        );
        let ready = ready && !absent;
        self.fresh |= confirmed && absent;
        confirmed &= !absent;
        let several = self.entries.iter().flatten().nth(1).is_some();
        let (clicked, cancelled, whole) = buttons(ui, |ui| {
            let clicked = widgets::primary(ui, verb, ready).clicked();
            let cancelled = secondary(ui, "Cancel");
            (
                clicked,
                cancelled,
                several && wanted == Wanted::Imports && secondary(ui, "Import the whole folder"),
            )
        });
        confirmed |= clicked;
        let chosen = if whole { self.folder.clone() } else { chosen };
        let then = if cancelled { Then::Close } else { Then::Stay };
        let only_a_way = chosen.is_dir()
            && (matches!(
                wanted,
                Wanted::Imports
                    | Wanted::Asset(_)
                    | Wanted::Replay
                    | Wanted::NewReplay
                    | Wanted::NewFile(_)
                    | Wanted::Translations
            ) || (wanted == Wanted::Project && !chosen.join(PROJECT_FILE).exists()));
        if whole || (confirmed && ready && !only_a_way) {
            self.reply.send(vec![chosen]);
            return Then::Close;
        }
        enter = enter.or(up.inner);
        if confirmed {
            enter.get_or_insert(chosen);
        }
        let Some(folder) = enter else { return then };
        self.enter(folder, &wanted);
        Then::Stay
    }
}
