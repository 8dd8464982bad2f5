//! The widget for each kind of value.

use super::color::color;
use super::picking::Shown;
use super::tile::tile;
use super::{FormCx, Rewrite, set};
use crate::theme;
use crate::theme::icons::{ICON_ADD, ICON_CLOSE, ICON_EXPAND_MORE};
use crate::widgets::{IconButton, checkbox, choice, from_right, menu_item, number, text};
use backlot_document::{Entity, Field, FieldKind, Range, Scene};
use egui::{Response, Ui, vec2};
use serde_json::{Value, json};

/// A row for each item of the first value, and a button that adds one. An edit gives every entity the same list.
fn list(ui: &mut Ui, cx: FormCx, field: &Field, first: &Value) -> Option<Rewrite> {
    const FEW: usize = 8;
    const MOST_SHOWN: usize = 200;
    let old = field.kind.items(first);
    let mut items = old.to_vec();
    let mut removed = None;
    ui.vertical(|ui| {
        // A long list starts folded, so that it does not push the rest of the Inspector away.
        let id = ui.scope_id().with("unfolded");
        let long = old.len() > FEW;
        let mut open = !long || ui.data(|data| data.get_temp(id)).unwrap_or(false);
        open ^= long
            && ui
                .add(egui::Button::new(format!("{} items", old.len())).selected(open))
                .clicked();
        ui.data_mut(|data| data.insert_temp(id, open && long));
        if !open {
            return;
        }
        for (index, item) in items.iter_mut().enumerate().take(MOST_SHOWN) {
            let row = |ui: &mut Ui| {
                let width = ui.available_width() - theme::ROW - ui.spacing().item_spacing.x;
                let name = format!("Remove {} {}", field.label, index + 1);
                let edit = ui
                    .allocate_ui(vec2(width, theme::ROW), |ui| {
                        widget(ui, cx, field, Some(index), &[item])
                    })
                    .inner;
                if let Some(rewrite) = edit {
                    *item = rewrite(item);
                }
                if ui.add(IconButton::new(ICON_CLOSE, &name)).clicked() {
                    removed = Some(index);
                }
            };
            ui.push_id(index, |ui| ui.horizontal(row));
        }
        if ui
            .add(IconButton::new(ICON_ADD, &format!("Add to {}", field.label)))
            .clicked()
        {
            ui.data_mut(|data| data.insert_temp(id, true));
            // A new point lies beside the last, where its handle can be found.
            let step = f64::from(cx.document.settings().metre(cx.scene.is_some_and(Scene::is_spatial)));
            let beside = items.last().and_then(|last| {
                Some(
                    [(last[0].as_f64()? + step).into()]
                        .into_iter()
                        .chain(last.as_array()?[1..].to_vec())
                        .collect(),
                )
            });
            items.push(beside.unwrap_or(field.kind.item().blank()));
        }
    });
    if let Some(index) = removed {
        items.remove(index);
    }
    (items != old).then(|| set(items))
}

/// The widget for a field, or for the item of its list at `index`.
pub(super) fn widget(ui: &mut Ui, cx: FormCx, field: &Field, index: Option<usize>, held: &[&Value]) -> Option<Rewrite> {
    let first = *held.first()?;
    let name = index.map_or(field.label.clone(), |index| format!("{} {}", field.label, index + 1));
    let shown = Shown {
        name: &name,
        word: first.as_str().unwrap_or_default(),
        mixed: held.iter().any(|value| *value != first),
    };
    let kind = if index.is_some() {
        field.kind.item()
    } else {
        &field.kind
    };
    let anywhere = Range { min: -1e7, max: 1e7 };
    match kind {
        FieldKind::List(_) => list(ui, cx, field, first),
        FieldKind::Record(_) | FieldKind::Nested | FieldKind::Expressions(_) | FieldKind::EntityVariable => None,
        FieldKind::Declared => crate::widgets::name(ui, shown.common_word(), &name).map(set),
        FieldKind::Expression => typed_expression(ui, cx, &name, shown.common_word()),
        FieldKind::Variable
        | FieldKind::Parameter
        | FieldKind::Message
        | FieldKind::Bus
        | FieldKind::Tag
        | FieldKind::TileName
        | FieldKind::Slot
        | FieldKind::State => known_name(ui, cx, kind, &name, shown.common_word()),
        FieldKind::Assignment => assignment(ui, cx, &name, first),
        FieldKind::Flag => {
            let on = if shown.mixed { None } else { first.as_bool() };
            checkbox(ui, on, &name).clicked().then(|| set(on != Some(true)))
        }
        FieldKind::Number { whole, range } => one_number(ui, cx, field, &shown, first, *whole, *range),
        FieldKind::Place if cx.scene.is_some_and(Scene::is_spatial) => Vector {
            size: 3,
            whole: false,
            range: anywhere,
            step: 0.02,
        }
        .show(ui, field, &name, held),
        FieldKind::Point | FieldKind::Place => Vector {
            size: 2,
            whole: false,
            range: anywhere,
            step: field.step,
        }
        .show(ui, field, &name, held),
        &FieldKind::Vector { size, whole, range } => Vector {
            size,
            whole,
            range,
            step: field.step,
        }
        .show(ui, field, &name, held),
        FieldKind::Text | FieldKind::Template | FieldKind::EntityName | FieldKind::AssetName(_) | FieldKind::Field => {
            let mut value = shown.common_word().to_owned();
            let response = text(ui, &mut value, &name, if shown.mixed { "—" } else { "" });
            response.changed().then(|| set(value))
        }
        FieldKind::Color => color(ui, &name, shown.word, shown.mixed).map(|color| set(String::from(color))),
        FieldKind::Choice(words) => shown.choice(ui, field, words),
        FieldKind::Component => shown.component(ui, cx),
        FieldKind::Tile => tile(
            ui,
            cx,
            &shown,
            if field.name == "tile" { "Nothing" } else { "Any tile" },
        ),
        FieldKind::Layer => shown.layer(ui, cx.document),
        FieldKind::Asset(kind) => shown.asset(ui, cx.document, *kind, field),
        FieldKind::Entity => shown.entity(ui, cx, field, index),
        FieldKind::Clip => shown.name_among(ui, "None", || {
            cx.image
                .iter()
                .flat_map(|image| &image.settings().clips)
                .map(|clip| clip.name.clone())
                .collect()
        }),
        FieldKind::Stretch => shown.name_among(ui, "Whole clip", || {
            cx.clip
                .iter()
                .flat_map(|clip| &clip.ranges)
                .map(|range| range.name.clone())
                .collect()
        }),
        FieldKind::Part => shown.name_among(ui, "Whole model", || {
            let content = cx.model.and_then(|model| model.content().ok());
            content
                .into_iter()
                .flat_map(|content| content.part_names())
                .cloned()
                .collect()
        }),
        FieldKind::Knot => shown.name_among(ui, "The top", || knots(cx)),
        FieldKind::Action => shown.name_among(ui, "None", || {
            let actions = &cx.document.settings().actions;
            actions.iter().map(|action| action.name.clone()).collect()
        }),
    }
}

/// Those of the dialogue that the action names.
fn knots(cx: FormCx) -> Vec<String> {
    let path = cx
        .action
        .and_then(|action| serde_json::from_value(action["dialogue"].clone()).ok());
    let file = path.and_then(|path| cx.document.blob(&path));
    let knots = file.into_iter().flat_map(|file| &file.ink().knots);
    knots
        .map(|knot| knot.name.clone())
        .filter(|name| !name.is_empty())
        .collect()
}

fn typed_expression(ui: &mut Ui, cx: FormCx, name: &str, current: &str) -> Option<Rewrite> {
    let mut typed = current.to_owned();
    crate::widgets::expression(ui, cx, &mut typed, name).then(|| set(typed))
}

fn one_number(
    ui: &mut Ui,
    cx: FormCx,
    field: &Field,
    shown: &Shown,
    old: &Value,
    whole: bool,
    range: Range,
) -> Option<Rewrite> {
    let mut value = old.as_f64().unwrap_or_default();
    // A speed in the scene's own units.
    let unit = match field.unit.as_str() {
        " px/s" if cx.scene.is_some_and(Scene::is_spatial) => " m/s",
        unit => unit,
    };
    let input = number(&mut value, shown.name, range.min..=range.max, field.step)
        .unit(unit)
        .mixed(shown.mixed);
    let response = input.show(ui, ui.available_width());
    new_number(&response, old, value, whole, range)
}

/// Several numbers side by side.
struct Vector {
    size: usize,
    whole: bool,
    range: Range,
    step: f64,
}

impl Vector {
    fn show(self, ui: &mut Ui, field: &Field, name: &str, held: &[&Value]) -> Option<Rewrite> {
        let Self {
            size,
            whole,
            range,
            step,
        } = self;
        let first = *held.first()?;
        let mut values: Vec<_> = (0..size).map(|axis| first[axis].as_f64().unwrap_or_default()).collect();
        let inputs = values.iter_mut().enumerate().map(|(axis, value)| {
            number(value, name, range.min..=range.max, step)
                .unit(&field.unit)
                .mixed(held.iter().any(|other| other[axis] != first[axis]))
        });
        let responses = crate::widgets::fields::parts(ui, inputs.collect(), &field.parts);
        let axis = responses.iter().position(Response::changed)?;
        let rewrite = new_number(&responses[axis], &first[axis], values[axis], whole, range)?;
        Some(Box::new(move |old| {
            let size = old.as_array().map_or(size, |all| all.len().max(size));
            (0..size)
                .map(|at| if at == axis { rewrite(&old[at]) } else { old[at].clone() })
                .collect()
        }))
    }
}

/// Typing sets every entity to the number; dragging moves each from where it is.
fn new_number(response: &Response, shown: &Value, value: f64, whole: bool, range: Range) -> Option<Rewrite> {
    let shift = response.dragged().then(|| value - shown.as_f64().unwrap_or_default());
    let rewrite = move |old: &Value| {
        let new = shift
            .map_or(value, |shift| old.as_f64().unwrap_or_default() + shift)
            .clamp(range.min, range.max);
        // Adding zero keeps -0 out of the file.
        if whole {
            Value::from(new.round() as i64)
        } else {
            Value::from((new * 1e5).round() / 1e5 + 0.0)
        }
    };
    response.changed().then(|| Box::new(rewrite) as Rewrite)
}

/// A name to type, or to pick from those that are in use.
fn known_name(ui: &mut Ui, cx: FormCx, kind: &FieldKind, label: &str, current: &str) -> Option<Rewrite> {
    from_right(ui, theme::ROW, |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let list = |ui: &mut Ui| {
            let names = cx.document.names(kind);
            if names.is_empty() {
                ui.weak("None is in use yet; type a name");
            }
            egui::ScrollArea::vertical()
                .max_height(320.0)
                .show(ui, |ui| {
                    names
                        .into_iter()
                        .filter(|name| menu_item(ui, name, "", Some(name == current), true).clicked())
                        .last()
                })
                .inner
        };
        let picked = egui::Popup::menu(&ui.add(IconButton::new(ICON_EXPAND_MORE, &format!("Choose {label}"))))
            .show(list)
            .and_then(|shown| shown.inner);
        let mut typed = current.to_owned();
        text(ui, &mut typed, label, "")
            .changed()
            .then_some(typed)
            .or(picked)
            .map(set)
    })
}

/// The entity whose fields an action sets, if that is known before the game plays.
fn subject<'a>(cx: FormCx<'a>) -> Option<&'a Entity> {
    let action = cx.action?;
    if action["do"] == "spawn" {
        let prefab = cx
            .document
            .scene(&serde_json::from_value(action["prefab"].clone()).ok()?)?;
        return Some(prefab.get(prefab.properties.root?)?);
    }
    let id = match action["who"].as_str()? {
        "this" => cx.entity?,
        "entity" => serde_json::from_value(action["entity"].clone()).ok()?,
        _ => return None,
    };
    Some(cx.scene?.get(id)?)
}

/// The list from which the field of an assignment is picked. The components that the action's entity has come first.
pub(super) fn assigned_field(ui: &mut Ui, cx: FormCx, label: &str, current: &Value) -> Option<Rewrite> {
    let registry = cx.document.registry();
    let kind = cx.scene.map(|scene| scene.kind).unwrap_or_default();
    let all = || {
        registry
            .descriptors()
            .iter()
            .filter(|descriptor| descriptor.suits(kind))
            .flat_map(|descriptor| descriptor.form.fields.iter().map(move |field| (descriptor, field)))
    };
    let options = || {
        let is_a_tween = cx.action.is_some_and(|action| action["do"] == "tween");
        let suits = |kind: &FieldKind| {
            kind.can_be_blended() || !(is_a_tween || matches!(kind, FieldKind::List(_) | FieldKind::Expressions(_)))
        };
        let subject = subject(cx);
        let mut fields: Vec<_> = all().filter(|(_, field)| suits(&field.kind)).collect();
        if let Some(subject) = subject {
            fields.sort_by_key(|(descriptor, _)| subject.component(&descriptor.name).is_none());
        }
        fields
            .into_iter()
            .map(|(descriptor, field)| {
                let now = subject.and_then(|subject| subject.field(&descriptor.name, &field.name));
                let value = now.unwrap_or_else(|| field.default.clone());
                (
                    json!({ "component": descriptor.name, "field": field.name, "value": value }),
                    format!("{} › {}", descriptor.label, field.label),
                )
            })
            .collect()
    };
    let component = current["component"].as_str().and_then(|name| registry.get(name));
    let chosen = match component.zip(registry.assigned(current)) {
        Some((descriptor, field)) => format!("{} › {}", descriptor.label, field.label),
        None => "Choose…".into(),
    };
    choice(ui, label, &chosen, options).map(set)
}

/// A field of any component, and under that the widget for its value.
fn assignment(ui: &mut Ui, cx: FormCx, label: &str, current: &Value) -> Option<Rewrite> {
    let lines = |ui: &mut Ui| {
        let picked = assigned_field(ui, cx, label, current);
        picked.or(value_line(ui, cx, current, |ui| assigned_value(ui, cx, current)))
    };
    ui.vertical(lines).inner
}

/// The second line of an assignment, which it has once its field is chosen.
pub(super) fn value_line<T>(
    ui: &mut Ui,
    cx: FormCx,
    current: &Value,
    show: impl FnOnce(&mut Ui) -> Option<T>,
) -> Option<T> {
    cx.document.registry().assigned(current)?;
    let labelled = |ui: &mut Ui| {
        crate::widgets::dim(ui, "Value");
        show(ui)
    };
    ui.horizontal(labelled).inner
}

pub(super) fn assigned_value(ui: &mut Ui, cx: FormCx, current: &Value) -> Option<Rewrite> {
    let field = cx.document.registry().assigned(current)?;
    let value = widget(ui, cx, field, None, &[&current["value"]])?(&current["value"]);
    Some(set(
        json!({ "component": current["component"], "field": current["field"], "value": value }),
    ))
}
