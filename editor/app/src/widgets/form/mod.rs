//! Rows generated from a form: a widget for each kind of field.

mod color;
mod marks;
mod picking;
mod records;
mod switch;
mod tile;
mod value;

pub use color::swatch;
pub use marks::override_menu;
pub use switch::value_or_expression;

use super::row_of;
use crate::theme;
use backlot_document::{Animation, Document, Expressions, Field, FieldKind, Form, Image, Model, Scene};
use backlot_model::KeyMark;
use egui::Ui;
use marks::{diamond, override_mark};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::cell::RefCell;

/// Makes a field's new value from its old one, so that each of several entities keeps what the edit does not touch.
pub type Rewrite = Box<dyn Fn(&Value) -> Value>;

/// The name of a field, and the JSON pointer to a value within it.
type Slot = (String, String);

type Marks<'a> = dyn Fn(&str) -> Option<KeyMark> + 'a;

/// What differs from a prefab in the component that a form shows.
#[derive(Clone, Copy)]
pub struct Overridden<'a> {
    /// Each place is a field's name, and then the steps within that.
    pub places: &'a [Vec<String>],
    /// The steps that lead to the form, if it is that of a card.
    pub at: &'a [String],
    /// Where a request goes to revert a place, or with `true` to apply it.
    pub settled: &'a RefCell<Option<(Vec<String>, bool)>>,
}

impl Overridden<'_> {
    /// The place that these steps lead to from the form, if that differs from the prefab.
    pub(super) fn place(&self, steps: &[&str]) -> Option<Vec<String>> {
        let place: Vec<String> = self
            .at
            .iter()
            .cloned()
            .chain(steps.iter().map(|step| (*step).to_owned()))
            .collect();
        self.places.contains(&place).then_some(place)
    }

    /// Shows the mark of a place, with its menu, on the row at `corner`.
    pub(super) fn mark(&self, ui: &Ui, corner: egui::Pos2, column: f32, label: &str, place: Vec<String>) {
        if let Some(apply) = override_mark(ui, corner, column, label) {
            self.settled.replace(Some((place, apply)));
        }
    }
}

/// Where the lists that references are picked from come from.
#[derive(Clone, Copy)]
pub struct FormCx<'a> {
    pub document: &'a Document,
    pub scene: Option<&'a Scene>,
    /// The entity that is `this` in expressions, and the names that they know besides its variables.
    pub entity: Option<backlot_document::Id>,
    pub locals: &'a [String],
    /// The action of a rule that the field is in.
    pub action: Option<&'a Value>,
    /// The image whose clips are offered.
    pub image: Option<&'a Image>,
    /// The clip whose ranges are offered.
    pub clip: Option<&'a Animation>,
    /// What each field's diamond shows, and where the name of one that is clicked goes.
    pub keys: Option<(&'a Marks<'a>, &'a RefCell<Option<String>>)>,

    /// How many cards the form is in.
    pub depth: usize,
    /// The model whose parts are offered.
    pub model: Option<&'a Model>,
    pub overridden: Option<Overridden<'a>>,
    /// Where a request goes to pick an entity in the viewport, for a field or an item of it.
    pub wanted: Option<&'a RefCell<Option<Slot>>>,
}

impl<'a> FormCx<'a> {
    /// For a form that belongs to no entity.
    pub fn of(document: &'a Document) -> Self {
        Self {
            document,
            scene: None,
            entity: None,
            locals: &[],
            action: None,
            image: None,
            clip: None,
            keys: None,

            depth: 0,
            model: None,
            overridden: None,
            wanted: None,
        }
    }

    /// For the fields of some records, which may be actions.
    fn within(self, records: &'a [Value]) -> Self {
        let action = records.first().filter(|record| record["do"].is_string());
        Self {
            action: action.or(self.action),
            ..self
        }
    }
}

/// Shows the fields of one or more values of the same form. Returns the field that was edited.
pub fn form<'a>(ui: &mut Ui, cx: FormCx, form: &'a Form, values: &[Value]) -> Option<(&'a Field, Rewrite)> {
    let clip = values
        .first()
        .and_then(|value| cx.document.clip(&value["clip"].as_str()?.to_owned().try_into().ok()?));
    let cx = FormCx {
        clip: clip.map(|clip| &**clip),
        ..cx.within(values)
    };
    let mut edit = None;
    for field in form
        .fields
        .iter()
        .filter(|field| values.iter().any(|value| field.applies(value)))
        .filter(|field| {
            field
                .scene
                .is_none_or(|kind| cx.scene.is_none_or(|scene| scene.kind == kind))
        })
    {
        if matches!(field.kind, FieldKind::Expressions(_)) {
            continue;
        }
        let held: Vec<&Value> = values.iter().map(|value| &value[&field.name]).collect();
        if let FieldKind::Record(record) = field.kind.item() {
            edit = records::cards(ui, cx, field, record, held[0])
                .map(|rewrite| (field, rewrite))
                .or(edit);
            continue;
        }
        let corner = ui.cursor().min;
        let column = if cx.depth > 0 { 76.0 } else { theme::LABEL_COLUMN };
        edit = row_of(ui, column, &field.label, &field.doc, |ui| {
            value_or_expression(ui, cx, form, field, values)
        })
        .or(edit);
        if let Some((mark, clicked)) = cx
            .keys
            .and_then(|(marks, clicked)| Some((marks(&field.name)?, clicked)))
            && diamond(ui, corner, &field.label, mark)
        {
            clicked.replace(Some(field.name.clone()));
        }
        if let Some(overridden) = cx.overridden
            && let Some(place) = overridden
                .place(&[Expressions::KEY, &field.name])
                .or_else(|| overridden.place(&[&field.name]))
                .or_else(|| overridden.place(&[Expressions::KEY]).filter(|_| field.is_condition))
        {
            // The label of a card's row has no diamond after it.
            overridden.mark(
                ui,
                corner,
                if cx.depth > 0 { column + 13.0 } else { column },
                &field.label,
                place,
            );
        }
    }
    edit
}

/// A form without the fields that would do nothing where it is shown.
pub fn without(form: &Form, is_idle: impl Fn(&str) -> bool) -> std::borrow::Cow<'_, Form> {
    let mut form = std::borrow::Cow::Borrowed(form);
    if form.fields.iter().any(|field| is_idle(&field.name)) {
        form.to_mut().fields.retain(|field| !is_idle(&field.name));
    }
    form
}

/// Shows the fields of one struct. Returns the edited field's label and the new struct.
pub fn edit_struct<T: Serialize + DeserializeOwned>(
    ui: &mut Ui,
    cx: FormCx,
    fields: &Form,
    value: &T,
) -> Option<(String, T)> {
    let (field, rewrite) = form(ui, cx, fields, &[serde_json::to_value(value).ok()?])?;
    Some((field.label.to_lowercase(), rewritten(value, field, &rewrite)?))
}

/// A struct with one field edited.
pub fn rewritten<T: Serialize + DeserializeOwned>(value: &T, field: &Field, rewrite: &Rewrite) -> Option<T> {
    let mut value = serde_json::to_value(value).ok()?;
    value[&field.name] = rewrite(&value[&field.name]);
    serde_json::from_value(value).ok()
}

pub(super) fn set(value: impl Into<Value>) -> Rewrite {
    let value = value.into();
    Box::new(move |_| value.clone())
}
