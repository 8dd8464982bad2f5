//! The rows of one parameter of a rule group.

use super::sheet::Sheet;
use crate::context::Cx;
use crate::widgets::{self, FormCx};
use backlot_document::{AssetPath, Form, ParameterKind};
use backlot_model::edits::rules::groups;
use egui::Ui;
use serde_json::json;

/// Returns whether it is still there.
pub fn show(ui: &mut Ui, cx: &mut Cx, sheet: &Sheet, path: &AssetPath, index: usize) -> bool {
    let document = cx.editor.document();
    let parameter = sheet.group().and_then(|group| group.parameters.get(index));
    let Some((parameter, descriptor)) = parameter.zip(document.registry().get(path.as_str())) else {
        return false;
    };
    let change = |cx: &mut Cx, kind: Option<ParameterKind>| {
        let path = path.clone();
        cx.edit(move |editor| editor.attempt(|editor| groups::change_parameter(editor, &path, index, kind)));
    };

    let tip = "What the group's expressions call it, and its row in the Inspector.";
    if let Some(name) = widgets::row(ui, "Name", tip, |ui| {
        widgets::name(ui, &parameter.name, "Parameter name")
    }) {
        let path = path.clone();
        cx.edit(move |editor| editor.attempt(|editor| groups::rename_parameter(editor, &path, index, &name)));
    }
    let label = |kind: ParameterKind| Form::label(&format!("{kind:?}"));
    let kinds = || ParameterKind::ALL.map(|kind| (kind, label(kind))).into();
    let picked = widgets::row(ui, "Kind", "What it holds.", |ui| {
        widgets::choice(ui, "Parameter kind", &label(parameter.kind), kinds)
    });
    if picked.is_some() {
        change(cx, picked);
    }

    // A group is in no scene, so it has no entity to fall back on.
    if parameter.kind != ParameterKind::Entity {
        let mut field = parameter.field();
        field.label = "Default".into();
        field.doc = "For an entity that gives it no value of its own.".into();
        let old = field.default.clone();
        let mut form = descriptor.form.clone();
        form.fields = vec![field];
        let lists = FormCx {
            scene: cx.editor.scene(),
            ..FormCx::of(document)
        };
        if let Some((_, rewrite)) = widgets::form(ui, lists, &form, &[json!({ &parameter.name: old })]) {
            let path = path.clone();
            cx.edit(move |editor| groups::preview_default(editor, &path, index, rewrite(&old)));
            cx.editing(ui, format!("Change the default of {}", parameter.name));
        }
    }
    let is_removed = ui.button("Remove the parameter").clicked();
    if is_removed {
        change(cx, None);
    }
    !is_removed
}
