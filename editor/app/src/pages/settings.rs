//! The project's settings, and its input actions with their keys.

use crate::icons::{ICON_ADD, ICON_DELETE};
use crate::project::Cx;
use crate::widgets::{self, FormCx, IconButton, dim};
use crate::{keys, theme};
use backlot_document::{Form, InputAction, Settings, unique_name};
use egui::{Ui, vec2};
use std::sync::LazyLock;

static FORM: LazyLock<Form> = LazyLock::new(Form::of::<Settings>);

#[derive(Default)]
pub struct SettingsPage {
    /// The action that the next key pressed is bound to.
    pub listening: Option<usize>,
}

impl SettingsPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        self.listen(ui, cx);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            egui::Frame::NONE.inner_margin(2.0 * theme::PAD).show(ui, |ui| {
                ui.set_max_width(ui.available_width().min(560.0));
                ui.heading("Game");
                let document = cx.editor.document();
                if let Some((field, settings)) = widgets::edit_struct(ui, FormCx::of(document), &FORM, document.settings()) {
                    cx.editor.preview_settings(settings);
                    cx.editing(ui, format!("Change the game's {field}"));
                }
                ui.add_space(2.0 * theme::PAD);
                ui.heading("Input actions");
                dim(ui, "Components listen to actions, and keys trigger them. A key is known by its place on the keyboard, so W, A, S and D lie the same on every layout.");
                ui.add_space(theme::GAP);
                for (index, action) in cx.editor.document().settings().actions.clone().iter().enumerate() {
                    ui.push_id(index, |ui| ui.horizontal_wrapped(|ui| self.action(ui, cx, index, action)));
                }
                ui.add_space(theme::GAP);
                if ui.button("Add action").clicked() {
                    cx.editor.edit_actions("Add input action", |actions| {
                        let name = unique_name("action", |name| actions.iter().any(|action| action.name == name));
                        actions.push(InputAction { name, keys: Vec::new() });
                    });
                }
            });
        });
    }

    fn listen(&mut self, ui: &Ui, cx: &mut Cx) {
        let pressed = ui.input(|input| input.events.iter().filter_map(keys::physical).find(|(_, down)| *down));
        let Some((index, (code, _))) = self.listening.zip(pressed) else { return };
        self.listening = None;
        if code != "Escape" {
            cx.editor.edit_actions(format!("Bind {}", keys::code_label(&code)), |actions| {
                actions
                    .get_mut(index)
                    .filter(|action| !action.keys.contains(&code))
                    .into_iter()
                    .for_each(|action| action.keys.push(code.clone()));
            });
        }
    }

    fn action(&mut self, ui: &mut Ui, cx: &mut Cx, index: usize, action: &InputAction) {
        if ui.add(IconButton::new(ICON_DELETE, &format!("Remove the action {}", action.name))).clicked() {
            cx.editor.edit_actions(format!("Remove action {}", action.name), |actions| drop(actions.remove(index)));
        }
        let field = ui.allocate_ui(vec2(130.0, theme::ROW), |ui| {
            widgets::name(ui, &action.name, &format!("Name of action {}", index + 1))
        });
        field.inner.into_iter().for_each(|name| cx.editor.rename_action(&action.name, &name));
        for code in &action.keys {
            let label = keys::code_label(code);
            let key = ui.button(format!("{label}  ×")).on_hover_text("Click to unbind");
            widgets::relabel(&key, &format!("Unbind {label} from {}", action.name));
            if key.clicked() {
                cx.editor.edit_actions(format!("Unbind {label}"), |actions| {
                    actions[index].keys.retain(|other| other != code)
                });
            }
        }
        if self.listening == Some(index) {
            let waiting = widgets::primary(ui, "Press a key…", true);
            self.listening = self.listening.filter(|_| !waiting.clicked());
        } else if ui.add(IconButton::new(ICON_ADD, &format!("Bind a key to {}", action.name))).clicked() {
            self.listening = Some(index);
        }
    }
}
