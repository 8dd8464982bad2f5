//! Earlier states of a project: unsaved work that an editor left behind, and backups.

use super::{Dialog, Then, buttons, secondary};
use crate::jobs::Kind;
use crate::{App, theme, widgets};
use backlot_document::{Abandoned, Backup, Document, Patch};
use backlot_model::Editor;
use egui::Ui;
use std::time::{SystemTime, UNIX_EPOCH};

fn ago(time: SystemTime) -> String {
    let seconds = time.elapsed().unwrap_or_default().as_secs();
    let unit = [(86_400, "day"), (3600, "hour"), (60, "minute")]
        .into_iter()
        .find(|(length, _)| seconds >= *length);
    unit.map_or("a moment ago".into(), |(length, name)| {
        format!(
            "{} {name}{} ago",
            seconds / length,
            if seconds / length == 1 { "" } else { "s" }
        )
    })
}

/// In UTC, since the standard library knows no time zones.
fn clock(time: SystemTime) -> String {
    let minutes = time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() / 60;
    format!("{:02}:{:02} UTC", minutes / 60 % 24, minutes % 60)
}

pub struct Recover(pub Vec<Abandoned>);

impl Dialog for Recover {
    fn title(&self) -> String {
        "Restore unsaved work?".into()
    }

    fn width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        let Some(first) = self.0.first() else {
            return Then::Close;
        };
        ui.label(format!(
            "Backlot ended while {} had changes that were not saved. The last was made {}.",
            first.name,
            ago(first.time)
        ));
        widgets::dim(
            ui,
            first
                .root
                .as_ref()
                .map_or("It was never saved to a folder.".into(), |root| {
                    root.display().to_string()
                }),
        );
        (self.0.len() > 1).then(|| {
            widgets::dim(
                ui,
                format!(
                    "{} more will be offered after this one, or at the next start.",
                    self.0.len() - 1
                ),
            )
        });
        match buttons(ui, |ui| {
            (
                widgets::primary(ui, "Restore", true).clicked(),
                secondary(ui, "Later"),
                secondary(ui, "Discard"),
            )
        }) {
            (true, ..) => {
                let first = self.0.remove(0);
                app.after_closing(|app| app.recover(first));
                return Then::Close;
            }
            (_, true, _) => _ = self.0.remove(0),
            (.., true) => self.0.remove(0).discard(),
            _ => {}
        }
        if self.0.is_empty() { Then::Close } else { Then::Stay }
    }
}

pub struct Backups {
    /// The latest first, each with its row.
    all: Vec<(Backup, String)>,
    chosen: usize,
}

impl Backups {
    pub fn new(app: &App) -> Self {
        let all = app.backups().map(|backups| backups.list()).unwrap_or_default();
        let row = |(at, backup): (usize, &Backup)| {
            let changes = all.get(at + 1).map(|older| backup.changes(older));
            let names = |all: std::collections::BTreeSet<String>| {
                Vec::from_iter(all.iter().filter_map(|path| path.rsplit('/').next()).take(8)).join(", ")
            };
            (
                backup.clone(),
                format!(
                    "{}   ·   {}",
                    ago(backup.time()),
                    changes.map_or("the oldest".into(), names)
                ),
            )
        };
        Self {
            all: all.iter().enumerate().map(row).collect(),
            chosen: 0,
        }
    }

    fn open(&self, app: &mut App, then: fn(&mut Editor, String, Document)) -> Then {
        let Some((backups, (backup, _))) = app.backups().zip(self.all.get(self.chosen).cloned()) else {
            return Then::Close;
        };
        app.jobs.spawn(Kind::Reading, "Reading the backup", move || {
            let read = backups.read(&backup).inspect(backlot_import::read_models);
            move |app: &mut App| match (read, &mut app.project) {
                (Ok(document), Some(project)) => {
                    document.damaged().iter().for_each(|error| {
                        app.console
                            .say(crate::panels::Level::Warning, format!("In the backup, {error}"))
                    });
                    then(
                        &mut project.editor,
                        format!("the backup of {}", ago(backup.time())),
                        document,
                    )
                }
                (Err(error), _) => app.fail("The backup could not be read", error),
                _ => {}
            }
        });
        Then::Close
    }
}

fn compare(editor: &mut Editor, name: String, backup: Document) {
    editor.compare(name, editor.scene_path().and_then(|path| backup.scene(path)).cloned());
}

/// What cannot be read of the backup stays as it is.
fn restore(editor: &mut Editor, name: String, backup: Document, wanted: impl Fn(&Patch) -> bool) {
    let mut patches = editor.document().patches_to(&backup);
    patches.retain(|patch| {
        wanted(patch) && (backup.damaged().is_empty() || !matches!(patch, Patch::Asset { asset: None, .. }))
    });
    editor.stop();
    editor.apply(format!("Restore {name}"), patches);
}

fn restore_scene(editor: &mut Editor, name: String, backup: Document) {
    let path = editor.edited_scene().cloned();
    restore(editor, format!("the scene from {name}"), backup, |patch| match patch {
        Patch::Entity { scene, .. }
        | Patch::SceneProperties { scene, .. }
        | Patch::Asset {
            path: scene,
            asset: Some(_),
        } => Some(scene) == path.as_ref(),
        _ => false,
    });
}

fn restore_damaged(editor: &mut Editor, name: String, backup: Document) {
    let document = editor.document().clone();
    restore(
        editor,
        format!("damaged files from {name}"),
        backup,
        |patch| match patch {
            Patch::Asset { path, asset: Some(_) } => document.damage_of(path).is_some(),
            // A scene that has lost the file of a region is open, without those cells.
            Patch::Entity {
                scene,
                entity: Some(layer),
                ..
            } => document.damage_of(scene).is_some() && !layer.tiles.is_empty(),
            _ => false,
        },
    );
}

impl Dialog for Backups {
    fn title(&self) -> String {
        "Backups".into()
    }

    fn width(&self) -> f32 {
        680.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        widgets::dim(
            ui,
            "One is made whenever the project's files change. Restoring is an edit, which you can undo.",
        );
        ui.add_space(theme::GAP);
        egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (at, (backup, row)) in self.all.iter().enumerate() {
                let is_chosen = at == self.chosen;
                let clicked = widgets::from_right(ui, theme::ROW, |ui| {
                    ui.add_space(theme::PAD);
                    ui.weak(clock(backup.time()));
                    widgets::list_row(ui, crate::icons::ICON_HISTORY, theme::colors(ui).dim, row, is_chosen).clicked()
                });
                self.chosen = if clicked { at } else { self.chosen };
            }
        });
        self.all
            .is_empty()
            .then(|| ui.label("There are none yet. The first is made when the project is saved."));
        let (has_scene, has_damage) = app.editor().map_or((false, false), |editor| {
            (editor.scene().is_some(), !editor.document().damaged().is_empty())
        });
        let any = !self.all.is_empty();
        buttons(ui, |ui| match () {
            () if widgets::primary(ui, "Compare this scene", any && has_scene).clicked() => self.open(app, compare),
            () if any && has_scene && secondary(ui, "Restore this scene") => self.open(app, restore_scene),
            () if any && has_damage && secondary(ui, "Restore damaged files") => self.open(app, restore_damaged),
            () if any && secondary(ui, "Restore all") => {
                self.open(app, |editor, name, backup| restore(editor, name, backup, |_| true))
            }
            () if secondary(ui, "Close") => Then::Close,
            () => Then::Stay,
        })
    }
}
