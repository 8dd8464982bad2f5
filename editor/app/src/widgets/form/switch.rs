//! The row of a value that an expression may take the place of, with the switch between the two.

use super::value::{assigned_field, assigned_value, value_line, widget};
use super::{FormCx, Rewrite};
use crate::theme;
use crate::theme::icons::ICON_FUNCTION;
use crate::widgets::expression::focus_next;
use crate::widgets::{IconButton, expression};
use backlot_document::{Expressions, Field, FieldKind, Form, Variable, spelled};
use backlot_model::edits::project::variables::literal;
use egui::{Ui, vec2};
use serde_json::Value;

/// What an expression begins as: the value that it takes the place of.
fn as_expression(cx: FormCx, kind: &FieldKind, value: &Value) -> Option<String> {
    let document = cx.document;
    let text = |text: &str| literal(&Variable::Text(text.into()));
    match (kind, value) {
        (FieldKind::Assignment, _) => as_expression(cx, &document.registry().assigned(value)?.kind, &value["value"]),
        (FieldKind::Entity, _) => {
            let entity = cx.scene?.get(serde_json::from_value(value.clone()).ok()?)?;
            Some(format!("find({})", text(&entity.name)?))
        }
        (FieldKind::Asset(_), _) => {
            let path = serde_json::from_value(value.clone()).ok()?;
            text(document.asset(&path)?.name(&path))
        }
        (_, Value::Array(_)) => {
            let parts = [0, 1, 2]
                .map(|axis| value[axis].as_f64().unwrap_or_default() as f32)
                .into();
            literal(&Variable::Vector { parts })
        }
        (_, Value::Null) => None,
        _ => Some(value.to_string()),
    }
}

/// Gives a field an expression, or with `None` takes it away.
fn with_expression(field: &Field, text: Option<String>) -> Rewrite {
    let name = field.name.clone();
    Box::new(move |old| {
        let mut all = old.as_object().cloned().unwrap_or_default();
        match &text {
            Some(text) => all.insert(name.clone(), text.as_str().into()),
            None => all.shift_remove(&name),
        };
        all.into()
    })
}

/// The widget for one field of some records. Returns the field that is edited, which for an expression is their map of those.
pub fn value_or_expression<'a>(
    ui: &mut Ui,
    cx: FormCx,
    form: &'a Form,
    field: &'a Field,
    records: &[Value],
) -> Option<(&'a Field, Rewrite)> {
    let cx = cx.within(records);
    let held: Vec<&Value> = records.iter().map(|record| &record[&field.name]).collect();
    if !form.takes_expression(field) {
        return widget(ui, cx, field, None, &held).map(|rewrite| (field, rewrite));
    }
    let row = Switchable {
        field,
        expressions: form.field(Expressions::KEY)?,
        record: records.first()?,
    };
    if field.kind != FieldKind::Assignment {
        return switchable(ui, cx, &row, |ui| widget(ui, cx, field, None, &held));
    }
    // The switch stands beside the value, which is what an expression takes the place of.
    let lines = |ui: &mut Ui| {
        let picked = assigned_field(ui, cx, &field.label, held[0]).map(|rewrite| (field, rewrite));
        let value = |ui: &mut Ui| switchable(ui, cx, &row, |ui| assigned_value(ui, cx, held[0]));
        picked.or(value_line(ui, cx, held[0], value))
    };
    ui.vertical(lines).inner
}

struct Switchable<'a, 'record> {
    field: &'a Field,
    /// The field that holds the record's expressions.
    expressions: &'a Field,
    record: &'record Value,
}

/// The plain widget or the field for an expression, and the switch between them.
fn switchable<'a>(
    ui: &mut Ui,
    cx: FormCx,
    row: &Switchable<'a, '_>,
    plain: impl FnOnce(&mut Ui) -> Option<Rewrite>,
) -> Option<(&'a Field, Rewrite)> {
    let &Switchable {
        field,
        expressions,
        record,
    } = row;
    let current = record[Expressions::KEY][&field.name].as_str();
    let name = format!("{} as an expression", field.label);
    let tip = match current {
        Some(_) => "Go back to the plain value",
        None => "Work it out with an expression",
    };
    let switch = IconButton::new(ICON_FUNCTION, &name)
        .tip(tip.into())
        .on(current.is_some());
    let switched = ui.scope_id().with(("switched", &field.name));
    let width = (ui.available_width() - theme::ROW).max(0.0);
    let gap = std::mem::take(&mut ui.spacing_mut().item_spacing.x);
    let layout = *ui.layout();
    let value = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = gap;
        ui.set_width(width);
        let Some(current) = current else {
            return plain(ui).map(|rewrite| (field, rewrite));
        };
        let name = format!("{} expression", field.label);
        if ui.data_mut(|data| data.remove_temp::<bool>(switched)).is_some() {
            focus_next(ui, &name);
        }
        let mut typed = current.to_owned();
        expression(ui, cx, &mut typed, &name).then(|| (expressions, with_expression(field, Some(typed))))
    };
    let edit = ui.allocate_ui_with_layout(vec2(width, theme::ROW), layout, value).inner;
    if !ui.add(switch).clicked() {
        return edit;
    }
    if current.is_some() {
        return Some((expressions, with_expression(field, None)));
    }
    ui.data_mut(|data| data.insert_temp(switched, true));
    let first = match record[&field.name].as_str().filter(|_| field.is_condition) {
        Some("") => "true".into(),
        Some(variable) => spelled(variable),
        None => as_expression(cx, &field.kind, &record[&field.name]).unwrap_or_default(),
    };
    Some((expressions, with_expression(field, Some(first))))
}
