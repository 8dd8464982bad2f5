//! The project's settings, and its collision layers.

use crate::context::{Cx, Page};
use crate::theme;
use crate::theme::icons::ICON_DELETE;
use crate::widgets::{self, IconButton, dim};
use backlot_document::{Document, Settings};
use backlot_model::edits::project::bindings;
use backlot_model::edits::settings;
use egui::{Align2, Sense, Ui, vec2};

pub struct SettingsPage;

impl Page for SettingsPage {
    fn title(&self, _: &Document) -> Option<String> {
        Some("Project settings".into())
    }

    fn help(&self) -> &'static str {
        "components.md#project-settings"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        const LAYERS: &str = "Each collider is on one layer. Two layers collide if the box is ticked in the row of one, under the number of the other.";
        column(ui, |ui| {
            ui.heading("Game");
            fields(ui, cx, |name| !["buses", "profiles"].contains(&name));
            widgets::row(ui, "", "", |ui| {
                for action in ["InputSettings", "Devices", "Translations"] {
                    if ui.button(cx.label(action)).clicked() {
                        cx.request(action);
                    }
                }
            });
            ui.add_space(2.0 * theme::PAD);
            ui.heading("Collision layers");
            dim(ui, LAYERS);
            layers(ui, cx);
            ui.add_space(2.0 * theme::PAD);
            ui.heading("Sound buses");
            fields(ui, cx, |name| name == "buses");
        });
    }
}

/// Some of the settings' fields. Those that take much room stand apart from the rest.
pub fn fields(ui: &mut Ui, cx: &mut Cx, wanted: impl Fn(&str) -> bool) {
    if let Some((field, settings)) = widgets::edit_settings(ui, cx.editor.document(), wanted) {
        cx.edit(move |editor| settings::preview_settings(editor, settings));
        cx.editing(ui, format!("Change the game's {field}"));
    }
}

/// A page that is one narrow column.
pub(super) fn column(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        egui::Frame::NONE.inner_margin(2.0 * theme::PAD).show(ui, |ui| {
            ui.set_max_width(ui.available_width().min(560.0));
            contents(ui);
        });
    });
}

/// The lower half of the matrix, with the columns numbered as the rows are.
fn layers(ui: &mut Ui, cx: &mut Cx) {
    const NAME: f32 = 150.0;
    let settings = cx.editor.document().settings().clone();
    let names: Vec<_> = settings.layer_names().collect();
    let title = |name: &str| {
        if name.is_empty() {
            "Default".to_owned()
        } else {
            name.to_owned()
        }
    };
    let cell = |ui: &mut Ui, width: f32, text: &str, align| {
        let rect = ui.allocate_exact_size(vec2(width, theme::ROW), Sense::hover()).0;
        widgets::paint_text(ui, rect, align, text, theme::font(theme::TEXT), theme::colors(ui).dim);
    };
    let number = |ui: &mut Ui, index: usize| cell(ui, 18.0, &(index + 1).to_string(), Align2::CENTER_CENTER);
    ui.horizontal(|ui| {
        for width in [18.0, NAME, theme::ROW] {
            cell(ui, width, "", Align2::LEFT_CENTER);
        }
        for index in 0..names.len() {
            number(ui, index);
        }
    });
    for (index, name) in names.iter().enumerate() {
        let row = |ui: &mut Ui| {
            number(ui, index);
            if index == 0 {
                cell(ui, NAME, "  Default", Align2::LEFT_CENTER);
                cell(ui, theme::ROW, "", Align2::LEFT_CENTER);
            } else {
                let renamed = ui.allocate_ui(vec2(NAME, theme::ROW), |ui| {
                    widgets::name(ui, name, &format!("Name of layer {}", index + 1))
                });
                let removed = ui
                    .add(IconButton::new(ICON_DELETE, &format!("Remove the layer {name}")))
                    .clicked();
                // A layer is removed by taking its name away.
                if let Some(new) = renamed.inner.or(removed.then(String::new)) {
                    let old = name.to_string();
                    cx.edit(move |editor| {
                        editor.attempt(|editor| bindings::rename_collision_layer(editor, &old, &new))
                    });
                }
            }
            for other in &names[..=index] {
                let meet = settings.layers_meet(name, other);
                let label = format!("{} meets {}", title(name), title(other));
                if widgets::checkbox(ui, Some(meet), &label)
                    .on_hover_text(&label)
                    .clicked()
                {
                    let [first, second] = [name, other].map(|layer| layer.to_string());
                    cx.edit(move |editor| editor.submit(bindings::set_layers_meet(editor, &first, &second, !meet)));
                }
            }
        };
        ui.push_id(index, |ui| ui.horizontal(row));
    }
    if ui
        .add_enabled(names.len() < Settings::MOST_LAYERS, egui::Button::new("Add layer"))
        .clicked()
    {
        cx.edit(|editor| editor.submit(bindings::add_collision_layer(editor)));
    }
}
