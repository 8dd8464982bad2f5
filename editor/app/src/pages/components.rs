//! Where designers define their own components.

use crate::context::{Cx, Page};
use crate::theme::icons::{ICON_ADD, ICON_CLOSE, ICON_DELETE, ICON_EXTENSION};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton, dim};
use backlot_document::{CustomComponent, CustomField, CustomKind, Document, Form, unique_name};
use backlot_model::edits::project::custom;
use egui::{Ui, vec2};

#[derive(Default)]
pub struct ComponentsPage {
    shown: usize,
}

fn sized<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.allocate_ui(vec2(width, theme::ROW), contents).inner
}

impl Page for ComponentsPage {
    fn title(&self, _: &Document) -> Option<String> {
        Some("Your own components".into())
    }

    fn help(&self) -> &'static str {
        "editing.md#your-own-components"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let components = cx.editor.document().settings().components.clone();
        self.shown = self.shown.min(components.len().saturating_sub(1));
        let shown = self.shown;
        let frame = egui::Frame::NONE.inner_margin(theme::PAD);
        egui::Panel::left("components")
            .exact_size((ui.available_width() / 4.0).clamp(130.0, 200.0))
            .resizable(false)
            .frame(frame)
            .show(ui, |ui| {
                if ui.button("New component").clicked() {
                    self.shown = components.len();
                    cx.edit(|editor| {
                        custom::define_component(editor);
                    });
                }
                egui::ScrollArea::vertical().show(ui, |ui| {
                    for (index, component) in components.iter().enumerate() {
                        if widgets::list_row(ui, ICON_EXTENSION, colors(ui).dim, &component.name, index == shown)
                            .clicked()
                        {
                            self.shown = index;
                        }
                    }
                });
            });
        let Some(component) = components.get(shown) else {
            widgets::empty(
                ui,
                "A component of your own holds the data that your game needs, such as an enemy's health or a door's key.",
                &[],
            );
            return;
        };
        // With little room, the fields keep their widths and scroll.
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            frame.show(ui, |ui| ui.push_id(shown, |ui| definition(ui, cx, shown, component)))
        });
    }
}

fn definition(ui: &mut Ui, cx: &mut Cx, index: usize, component: &CustomComponent) {
    ui.horizontal(|ui| {
        if let Some(name) = sized(ui, 240.0, |ui| {
            widgets::name(ui, &component.name, "Name of the component")
        }) {
            cx.edit(move |editor| custom::rename_component(editor, index, &name));
        }
        if ui
            .add(IconButton::new(
                ICON_DELETE,
                "Delete the component, from every entity too",
            ))
            .clicked()
        {
            cx.edit(move |editor| custom::undefine_component(editor, index));
        }
    });
    dim(
        ui,
        "Add component, in the Inspector, gives it to an entity. Tiles can have it too.",
    );
    widgets::heading(ui, "Fields");
    for (at, old) in component.fields.iter().enumerate() {
        let mut field = old.clone();
        let removed = ui.push_id(at, |ui| field_rows(ui, &mut field, at + 1)).inner;
        if removed {
            cx.edit(move |editor| custom::change_field(editor, index, at, None));
        } else if field != *old {
            cx.edit(move |editor| custom::change_field(editor, index, at, Some(field)));
        }
    }
    if ui.button("Add field").clicked() {
        cx.edit(move |editor| editor.submit(custom::add_field(editor, index)));
    }
}

/// Returns whether the field is to be removed.
fn field_rows(ui: &mut Ui, field: &mut CustomField, number: usize) -> bool {
    let label = |kind: CustomKind| Form::label(&format!("{kind:?}"));
    let row = ui.horizontal(|ui| {
        if let Some(new) = sized(ui, 170.0, |ui| {
            widgets::name(ui, &field.name, &format!("Name of field {number}"))
        }) {
            field.name = new;
        }
        let kinds = || CustomKind::ALL.map(|kind| (kind, label(kind))).into();
        if let Some(kind) = sized(ui, 140.0, |ui| {
            widgets::choice(ui, &format!("Kind of field {number}"), &label(field.kind), kinds)
        })
        .filter(|kind| *kind != field.kind)
        {
            field.kind = kind;
            field.options = if kind == CustomKind::Choice {
                vec!["Option".into()]
            } else {
                Vec::new()
            };
        }
        field.list ^= widgets::checkbox(ui, Some(field.list), &format!("Field {number} is a list")).clicked();
        ui.weak("List");
        ui.add(IconButton::new(ICON_DELETE, &format!("Remove field {number}")))
            .clicked()
    });
    if field.kind == CustomKind::Choice {
        ui.indent("options", |ui| options(ui, &mut field.options, number));
    }
    row.inner
}

fn options(ui: &mut Ui, options: &mut Vec<String>, number: usize) {
    let old = options.clone();
    let free = |wanted: &str| unique_name(wanted, |name| old.iter().any(|option| option == name));
    let mut removed = None;
    for (index, option) in options.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            if let Some(name) = sized(ui, 156.0, |ui| {
                widgets::name(ui, option, &format!("Option {} of field {number}", index + 1))
            }) {
                *option = free(&name);
            }
            if ui
                .add(IconButton::new(ICON_CLOSE, &format!("Remove the option {option}")))
                .clicked()
            {
                removed = Some(index);
            }
        });
    }
    if let Some(index) = removed {
        options.remove(index);
    }
    if ui
        .add(IconButton::new(ICON_ADD, &format!("Add an option to field {number}")))
        .clicked()
    {
        options.push(free("Option"));
    }
}
