//! Asks which of the changes that were made in a game to keep.

use super::{Dialog, Then, buttons, secondary};
use crate::project::Request;
use crate::widgets::{self, dim};
use crate::{App, theme};
use backlot_model::Action;
use egui::{Label, Sense, Ui};

pub struct Keep {
    /// What waits for the answer.
    pub then: Option<Action>,
}

impl Dialog for Keep {
    fn title(&self) -> String {
        "Keep your changes?".into()
    }

    fn width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        let Some(editor) = app.project.as_mut().map(|project| &mut project.editor) else {
            return Then::Close;
        };
        let Some(tweaks) = editor.tweaks() else {
            return Then::Close;
        };
        dim(
            ui,
            "You made these while the game played. The ticked ones go into the scene, as one undo step.",
        );
        ui.add_space(theme::GAP);
        let count = tweaks.list.len();
        egui::ScrollArea::vertical()
            .max_height(340.0)
            .auto_shrink([false, true])
            .show_rows(ui, theme::ROW, count, |ui, rows| {
                for tweak in &mut tweaks.list[rows] {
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
        let (any, all) = (
            tweaks.list.iter().any(|tweak| tweak.wanted),
            tweaks.list.iter().all(|tweak| tweak.wanted),
        );
        let (keep, discard, flip) = buttons(ui, |ui| {
            let (keep, discard) = (
                widgets::primary(ui, "Keep", any).clicked(),
                secondary(ui, "Discard all"),
            );
            (
                keep,
                discard,
                count > 2 && secondary(ui, if all { "Tick none" } else { "Tick all" }),
            )
        });
        tweaks
            .list
            .iter_mut()
            .filter(|_| flip)
            .for_each(|tweak| tweak.wanted = !all);
        match (keep, discard) {
            (true, _) => editor.keep_tweaks(),
            (_, true) => editor.drop_tweaks(),
            _ => return Then::Stay,
        }
        app.requests.extend(self.then.map(Request::Do));
        Then::Close
    }
}
