//! The project's settings, and its collision layers.

use crate::icons::ICON_DELETE;
use crate::project::Cx;
use crate::theme;
use crate::widgets::{self, FormCx, IconButton, dim};
use backlot_document::{Form, Settings};
use backlot_model::Action;
use egui::{Align2, Sense, Ui, vec2};
use std::sync::LazyLock;

/// The buses take much room, so they come last.
static FORMS: LazyLock<[Form; 2]> = LazyLock::new(|| {
    [false, true].map(|buses| {
        let mut form = Form::of::<Settings>();
        form.fields.retain(|field| (field.name == "buses") == buses);
        form
    })
});

fn fields(ui: &mut Ui, cx: &mut Cx, form: &Form) {
    let document = cx.editor.document();
    if let Some((field, settings)) = widgets::edit_struct(ui, FormCx::of(document), form, document.settings()) {
        cx.editor.preview_settings(settings);
        cx.editing(ui, format!("Change the game's {field}"));
    }
}

pub fn show(ui: &mut Ui, cx: &mut Cx) {
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        egui::Frame::NONE.inner_margin(2.0 * theme::PAD).show(ui, |ui| {
            ui.set_max_width(ui.available_width().min(560.0));
            ui.heading("Game");
fields(ui, cx, &FORMS[0]);
if widgets::row(ui, "", "", |ui| ui.button(Action::InputSettings.label())).clicked() {
                cx.request(Action::InputSettings);
            }
            ui.add_space(2.0 * theme::PAD);
            ui.heading("Collision layers");
            dim(ui, "Each collider is on one layer. Two layers collide if the box is ticked in the row of one, under the number of the other.");
            layers(ui, cx);
ui.add_space(2.0 * theme::PAD);
ui.heading("Sound buses");
fields(ui, cx, &FORMS[1]);
 });
    });
}

/// The lower half of the matrix, with the columns numbered as the rows are.
fn layers(ui: &mut Ui, cx: &mut Cx) {
    const NAME: f32 = 150.0;
    let settings = cx.editor.document().settings().clone();
    let names = Vec::from_iter(settings.layer_names());
    let title = |name: &str| if name.is_empty() { "Default".to_owned() } else { name.to_owned() };
    let cell = |ui: &mut Ui, width: f32, text: &str, align| {
        let rect = ui.allocate_exact_size(vec2(width, theme::ROW), Sense::hover()).0;
        widgets::paint_text(ui, rect, align, text, theme::font(theme::TEXT), theme::colors(ui).dim);
    };
    let number = |ui: &mut Ui, index: usize| cell(ui, 18.0, &(index + 1).to_string(), Align2::CENTER_CENTER);
    ui.horizontal(|ui| {
        [18.0, NAME, theme::ROW].into_iter().for_each(|width| cell(ui, width, "", Align2::LEFT_CENTER));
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
                let removed = ui.add(IconButton::new(ICON_DELETE, &format!("Remove the layer {name}"))).clicked();
                renamed
                    .inner
                    .or(removed.then(String::new))
                    .into_iter()
                    .for_each(|new| cx.editor.rename_collision_layer(name, &new));
            }
            for other in &names[..=index] {
                let (meet, label) =
                    (settings.layers_meet(name, other), format!("{} meets {}", title(name), title(other)));
                if widgets::checkbox(ui, Some(meet), &label).on_hover_text(&label).clicked() {
                    cx.editor.set_layers_meet(name, other, !meet);
                }
            }
        };
        ui.push_id(index, |ui| ui.horizontal(row));
    }
    if ui.add_enabled(names.len() < Settings::MOST_LAYERS, egui::Button::new("Add layer")).clicked() {
        cx.editor.add_collision_layer();
    }
}
