//! The project's settings, and its collision layers.

use crate::icons::ICON_DELETE;
use crate::project::Cx;
use crate::theme;
use crate::widgets::{self, FormCx, IconButton, dim};
use backlot_document::{Document, Form, Settings};
use backlot_model::Action;
use egui::{Align2, Sense, Ui, vec2};
use std::sync::LazyLock;

/// Some of the settings' fields. Those that take much room stand apart from the rest.
pub fn fields(ui: &mut Ui, cx: &mut Cx, wanted: impl Fn(&str) -> bool) {
    if let Some((field, settings)) = edit(ui, cx.editor.document(), wanted) {
        cx.editor.preview_settings(settings);
        cx.editing(ui, format!("Change the game's {field}"));
    }
}

/// Returns the label of the field that was edited, and the new settings.
pub fn edit(ui: &mut Ui, document: &Document, wanted: impl Fn(&str) -> bool) -> Option<(String, Settings)> {
    static ALL: LazyLock<Form> = LazyLock::new(Form::of::<Settings>);
    let mut form = ALL.clone();
    form.fields.retain(|field| wanted(&field.name));
    widgets::edit_struct(ui, FormCx::of(document), &form, document.settings())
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

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    const LAYERS: &str = "Each collider is on one layer. Two layers collide if the box is ticked in the row of one, under the number of the other.";
    column(ui, |ui| {
        ui.heading("Game");
        fields(ui, cx, |name| !["buses", "profiles"].contains(&name));
        widgets::row(ui, "", "", |ui| {
            for action in [Action::InputSettings, Action::Devices] {
                ui.button(action.label()).clicked().then(|| cx.request(action));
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

/// The lower half of the matrix, with the columns numbered as the rows are.
fn layers(ui: &mut Ui, cx: &mut Cx) {
    const NAME: f32 = 150.0;
    let settings = cx.editor.document().settings().clone();
    let names = Vec::from_iter(settings.layer_names());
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
        [18.0, NAME, theme::ROW]
            .into_iter()
            .for_each(|width| cell(ui, width, "", Align2::LEFT_CENTER));
        (0..names.len()).for_each(|index| number(ui, index));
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
                renamed
                    .inner
                    .or(removed.then(String::new))
                    .into_iter()
                    .for_each(|new| cx.editor.rename_collision_layer(name, &new));
            }
            for other in &names[..=index] {
                let (meet, label) = (
                    settings.layers_meet(name, other),
                    format!("{} meets {}", title(name), title(other)),
                );
                if widgets::checkbox(ui, Some(meet), &label)
                    .on_hover_text(&label)
                    .clicked()
                {
                    cx.editor.set_layers_meet(name, other, !meet);
                }
            }
        };
        ui.push_id(index, |ui| ui.horizontal(row));
    }
    if ui
        .add_enabled(names.len() < Settings::MOST_LAYERS, egui::Button::new("Add layer"))
        .clicked()
    {
        cx.editor.add_collision_layer();
    }
}
