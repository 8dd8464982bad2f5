//! Asks which of the changes that were made in a game to keep.

use super::{buttons, secondary};
use crate::context::{Dialog, DialogCx, Request, Then};
use crate::theme;
use crate::widgets::{self, dim};
use backlot_model::play::keeping;
use backlot_model::{CommandId, Tweak, Tweaks};
use egui::{Label, Sense, Ui};

pub struct Keep {
    rows: Vec<Row>,
    /// What waits for the answer.
    then: Option<CommandId>,
}

struct Row {
    subject: String,
    what: String,
    wanted: bool,
}

impl Keep {
    pub fn new(tweaks: &Tweaks, then: Option<CommandId>) -> Self {
        let row = |tweak: &Tweak| Row {
            subject: tweak.subject.clone(),
            what: tweak.what.clone(),
            wanted: tweak.wanted,
        };
        Self {
            rows: tweaks.list.iter().map(row).collect(),
            then,
        }
    }

    fn ticks(&self) -> Vec<bool> {
        self.rows.iter().map(|row| row.wanted).collect()
    }
}

impl Dialog for Keep {
    fn title(&self) -> String {
        "Keep your changes?".into()
    }

    fn width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        if cx.editor.is_none() {
            return Then::Close;
        }
        let before = self.ticks();
        dim(
            ui,
            "You made these while the game played. The ticked ones go into the scene, as one undo step.",
        );
        ui.add_space(theme::GAP);
        let count = self.rows.len();
        egui::ScrollArea::vertical()
            .max_height(340.0)
            .auto_shrink([false, true])
            .show_rows(ui, theme::ROW, count, |ui, rows| {
                for tweak in &mut self.rows[rows] {
                    ui.horizontal(|ui| {
                        let tick = widgets::checkbox(
                            ui,
                            Some(tweak.wanted),
                            &format!("Keep {}: {}", tweak.subject, tweak.what),
                        );
                        widgets::strong(ui, tweak.subject.chars().take(24).collect::<String>());
                        tweak.wanted ^= tick.clicked()
                            | ui.add(Label::new(&tweak.what).truncate().sense(Sense::click()))
                                .clicked();
                    });
                }
            });
        let any = self.rows.iter().any(|row| row.wanted);
        let all = self.rows.iter().all(|row| row.wanted);
        let (keep, discard, flip) = buttons(ui, |ui| {
            let keep = widgets::primary(ui, "Keep", any).clicked();
            let discard = secondary(ui, "Discard all");
            (
                keep,
                discard,
                count > 2 && secondary(ui, if all { "Tick none" } else { "Tick all" }),
            )
        });
        if flip {
            for row in &mut self.rows {
                row.wanted = !all;
            }
        }
        let ticks = self.ticks();
        if ticks != before {
            cx.edit(move |editor| {
                let Some(tweaks) = editor.playtests_mut().tweaks.as_mut() else {
                    return;
                };
                for (tweak, wanted) in tweaks.list.iter_mut().zip(ticks) {
                    tweak.wanted = wanted;
                }
            });
        }
        match (keep, discard) {
            (true, _) => cx.edit(keeping::keep_tweaks),
            (_, true) => cx.edit(|editor| editor.playtests_mut().tweaks = None),
            _ => return Then::Stay,
        }
        cx.requests.extend(self.then.map(Request::Do));
        Then::Close
    }
}
