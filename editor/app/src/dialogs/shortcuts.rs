//! The list of shortcuts where they are rebound.

use super::palette::matching;
use super::{buttons, secondary};
use crate::context::{Dialog, DialogCx, Then};
use crate::input::keys;
use crate::theme;
use crate::widgets::{self, dim};
use backlot_model::CommandId;
use egui::{Key, Modifiers, Ui, vec2};

#[derive(Default)]
pub struct Shortcuts {
    query: String,
    listening: Option<CommandId>,
    /// The command that has just lost its keys to another.
    robbed: Option<CommandId>,
}

impl Dialog for Shortcuts {
    fn title(&self) -> String {
        "Keyboard shortcuts".into()
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut DialogCx) -> Then {
        let before = cx.preferences.keys.changed.clone();
        if let Some(id) = self.listening {
            if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
                self.listening = None;
            } else if let Some(chord) = ui.input(|input| input.events.iter().find_map(keys::chord)) {
                self.robbed = cx.preferences.keys.bind(id, Some(chord));
                self.listening = None;
            }
        }
        widgets::search(ui, &mut self.query, "Search shortcuts");
        dim(ui, "Click a shortcut and press the new keys. A right click removes it.");
        egui::ScrollArea::vertical()
            .max_height(340.0)
            .min_scrolled_height(340.0)
            .auto_shrink(false)
            .show(ui, |ui| {
                for command in matching(cx.commands, &self.query) {
                    let id = command.id;
                    ui.horizontal(|ui| {
                        ui.label(command.label);
                        let listening = self.listening == Some(id);
                        let text = if listening {
                            "Press keys…".to_owned()
                        } else {
                            cx.preferences.keys.text(id)
                        };
                        let button = widgets::from_right(ui, theme::ROW, |ui| {
                            ui.add_space(theme::PAD);
                            ui.add(
                                egui::Button::new(text)
                                    .selected(listening)
                                    .min_size(vec2(130.0, theme::ROW)),
                            )
                        });
                        widgets::relabel(&button, &format!("Shortcut for {}", command.label));
                        if button.clicked() {
                            self.listening = Some(id);
                        } else if button.secondary_clicked() {
                            cx.preferences.keys.bind(id, None);
                        }
                    });
                }
            });
        if let Some(robbed) = self.robbed {
            ui.colored_label(
                theme::colors(ui).error,
                format!(
                    "Those keys were for {}, which has now lost them.",
                    cx.commands[robbed].label
                ),
            );
        }
        let (done, reset) = buttons(ui, |ui| {
            (widgets::primary(ui, "Done", true).clicked(), secondary(ui, "Reset all"))
        });
        if reset {
            cx.preferences.keys.changed.clear();
        }
        if cx.preferences.keys.changed != before {
            cx.preferences.save();
        }
        if done { Then::Close } else { Then::Stay }
    }
}
