//! The short guide, and the list of shortcuts where they are rebound.

use super::palette::matching;
use super::{Dialog, Then, buttons, close_button, secondary};
use crate::widgets::{self, dim, strong};
use crate::{App, keys, theme};
use backlot_model::Action;
use egui::{Key, Modifiers, Ui, vec2};

pub struct Guide;

impl Dialog for Guide {
    fn title(&self) -> String {
        "Getting started".into()
    }

    fn width(&self) -> f32 {
        520.0
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        let key = |action| app.preferences.keys.text(action);
        for (title, text) in [
            ("Paint", "Click a tile layer in the Outliner, pick tiles in the Inspector, and drag in the viewport. The shield under the tiles marks the ones that are solid.".to_owned()),
            ("Place", "Drag an image from Assets into the viewport, or use the Add menu. Add component, in the Inspector, makes a sprite a character, a pickup or a goal.".to_owned()),
            ("Look around", "The wheel zooms. Drag with the middle button, or with Space held, to pan.".to_owned()),
            ("Build in 3D", "File › New 3D scene. Drag models in from Assets, or press B and drag out blocks. The middle button, or Alt and the left, orbits; the right button with W, A, S and D flies.".to_owned()),
            ("Play", format!("{} plays and {} stops. {} pauses: drag the time bar to rewind, and change what you like. On stopping, you choose which changes to keep.", key(Action::PlayGame), key(Action::Stop), key(Action::Pause))),
            ("Make it a game", "The Add menu has hazards, doors, counters and a win screen that work at once. Rules, built from lists in the Inspector, do the rest without code.".to_owned()),
            ("Share", "Export, at the top right, writes one file that plays without Backlot.".to_owned()),
        ] {
            strong(ui, title);
            dim(ui, text);
            ui.add_space(theme::GAP);
        }
        dim(ui, format!("Backlot {}", env!("CARGO_PKG_VERSION")));
        close_button(ui, "Close")
    }
}

#[derive(Default)]
pub struct Shortcuts {
    query: String,
    listening: Option<Action>,
    /// The action that has just lost its keys to another.
    robbed: Option<Action>,
}

impl Dialog for Shortcuts {
    fn title(&self) -> String {
        "Keyboard shortcuts".into()
    }

    fn show(&mut self, ui: &mut Ui, app: &mut App) -> Then {
        let before = app.preferences.keys.clone();
        if let Some(action) = self.listening {
            if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
                self.listening = None;
            } else if let Some(chord) = ui.input(|input| input.events.iter().find_map(keys::chord)) {
                self.robbed = app.preferences.keys.bind(action, Some(chord));
                self.listening = None;
            }
        }
        widgets::search(ui, &mut self.query, "Search shortcuts");
        dim(ui, "Click a shortcut and press the new keys. A right click removes it.");
        egui::ScrollArea::vertical().max_height(340.0).min_scrolled_height(340.0).auto_shrink(false).show(ui, |ui| {
            for (action, _) in matching(&self.query) {
                ui.horizontal(|ui| {
                    ui.label(action.label());
                    let listening = self.listening == Some(action);
                    let text = if listening { "Press keys…".to_owned() } else { app.preferences.keys.text(action) };
                    let button = widgets::from_right(ui, theme::ROW, |ui| {
                        ui.add_space(theme::PAD);
                        ui.add(egui::Button::new(text).selected(listening).min_size(vec2(130.0, theme::ROW)))
                    });
                    widgets::relabel(&button, &format!("Shortcut for {}", action.label()));
                    if button.clicked() {
                        self.listening = Some(action);
                    } else if button.secondary_clicked() {
                        app.preferences.keys.bind(action, None);
                    }
                });
            }
        });
        if let Some(robbed) = self.robbed {
            ui.colored_label(
                theme::colors(ui).error,
                format!("Those keys were for {}, which has now lost them.", robbed.label()),
            );
        }
        let (done, reset) =
            buttons(ui, |ui| (widgets::primary(ui, "Done", true).clicked(), secondary(ui, "Reset all")));
        if reset {
            app.preferences.keys = Default::default();
        }
        if app.preferences.keys != before {
            app.preferences.save(app.startup.config.as_deref());
        }
        if done { Then::Close } else { Then::Stay }
    }
}

#[derive(Default)]
pub struct ScriptReference(String);

impl Dialog for ScriptReference {
    fn title(&self) -> String {
        "Script reference".into()
    }

    fn show(&mut self, ui: &mut Ui, _: &mut App) -> Then {
        ui.allocate_ui(vec2(ui.available_width(), 420.0), |ui| crate::code::reference::show(ui, &mut self.0));
        if buttons(ui, |ui| widgets::primary(ui, "Done", true).clicked()) { Then::Close } else { Then::Stay }
    }
}
