//! Earlier states of a project: unsaved work that an editor left behind, and backups.

use super::{buttons, choose_button, secondary};
use crate::context::{Dialog, DialogCx, Reply, Then};
use crate::theme::{self, icons};
use crate::widgets;
use backlot_document::{Abandoned, Backup};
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

pub struct Recover {
    found: Vec<Abandoned>,
    restore: Reply<Abandoned>,
}

#[derive(Clone, Copy)]
enum RecoverChoice {
    Restore,
    Later,
    Discard,
}

impl Recover {
    pub fn new(found: Vec<Abandoned>, restore: Reply<Abandoned>) -> Self {
        Self { found, restore }
    }
}

impl Dialog for Recover {
    fn title(&self) -> String {
        "Restore unsaved work?".into()
    }

    fn width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, _: &mut DialogCx) -> Then {
        let Some(first) = self.found.first() else {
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
        if self.found.len() > 1 {
            widgets::dim(
                ui,
                format!(
                    "{} more will be offered after this one, or at the next start.",
                    self.found.len() - 1
                ),
            );
        }
        let offered = [
            ("Restore", RecoverChoice::Restore),
            ("Later", RecoverChoice::Later),
            ("Discard", RecoverChoice::Discard),
        ];
        let Some(choice) = choose_button(ui, &offered) else {
            return Then::Stay;
        };
        let first = self.found.remove(0);
        match choice {
            RecoverChoice::Restore => {
                self.restore.send(first);
                return Then::Close;
            }
            RecoverChoice::Later => {}
            RecoverChoice::Discard => first.discard(),
        }
        if self.found.is_empty() { Then::Close } else { Then::Stay }
    }
}

pub enum BackupUse {
    CompareScene,
    RestoreScene,
    RestoreDamaged,
    RestoreAll,
}

pub struct ChosenBackup {
    pub backup: Backup,
    /// Such as "the backup of 2 hours ago".
    pub name: String,
    pub purpose: BackupUse,
}

pub struct Backups {
    /// The latest first, each with its row.
    all: Vec<(Backup, String)>,
    chosen: usize,
    reply: Reply<ChosenBackup>,
}

impl Backups {
    pub fn new(all: &[Backup], reply: Reply<ChosenBackup>) -> Self {
        let row = |(at, backup): (usize, &Backup)| {
            let changes = all.get(at + 1).map(|older| backup.changes(older));
            let names = |all: std::collections::BTreeSet<String>| {
                all.iter()
                    .filter_map(|path| path.rsplit('/').next())
                    .take(8)
                    .collect::<Vec<_>>()
                    .join(", ")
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
            reply,
        }
    }

    fn answer(&mut self, purpose: BackupUse) -> Then {
        if let Some((backup, _)) = self.all.get(self.chosen) {
            let name = format!("the backup of {}", ago(backup.time()));
            self.reply.send(ChosenBackup {
                backup: backup.clone(),
                name,
                purpose,
            });
        }
        Then::Close
    }
}

impl Dialog for Backups {
    fn title(&self) -> String {
        "Backups".into()
    }

    fn width(&self) -> f32 {
        680.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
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
                    widgets::list_row(ui, icons::ICON_HISTORY, theme::colors(ui).dim, row, is_chosen).clicked()
                });
                if clicked {
                    self.chosen = at;
                }
            }
        });
        if self.all.is_empty() {
            ui.label("There are none yet. The first is made when the project is saved.");
        }
        let (has_scene, has_damage) = cx.editor.map_or((false, false), |editor| {
            (editor.scene().is_some(), !editor.document().damaged().is_empty())
        });
        let any = !self.all.is_empty();
        buttons(ui, |ui| {
            if widgets::primary(ui, "Compare this scene", any && has_scene).clicked() {
                self.answer(BackupUse::CompareScene)
            } else if any && has_scene && secondary(ui, "Restore this scene") {
                self.answer(BackupUse::RestoreScene)
            } else if any && has_damage && secondary(ui, "Restore damaged files") {
                self.answer(BackupUse::RestoreDamaged)
            } else if any && secondary(ui, "Restore all") {
                self.answer(BackupUse::RestoreAll)
            } else if secondary(ui, "Close") {
                Then::Close
            } else {
                Then::Stay
            }
        })
    }
}
