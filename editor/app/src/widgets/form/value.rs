//! The widget for each kind of value.

use super::color::color;
use super::{FormCx, Rewrite, set};
use crate::theme;
use crate::theme::icons::{ICON_ADD, ICON_CLOSE, ICON_COLORIZE, ICON_EXPAND_MORE};
use crate::widgets::{IconButton, checkbox, choice, from_right, menu_item, number, text};
use backlot_document::{AssetPath, Field, FieldKind, Form, Id, Range, Scene};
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
    let mixed = held.iter().any(|value| *value != first);
    let name = name.as_str();
    let sides = if *field.kind.item() == FieldKind::Place && cx.scene.is_some_and(Scene::is_spatial) {
        3
    } else {
        2
    };
    let kind = match if index.is_some() {
        field.kind.item()
    } else {
        &field.kind
    } {
        FieldKind::Point | FieldKind::Place => &FieldKind::Vector {
            size: sides,
            whole: false,
            range: Range { min: -1e7, max: 1e7 },
        },
        kind => kind,
    };
    let word = first.as_str().unwrap_or_default();
    let pick = |ui: &mut Ui, current: Option<String>, options: &dyn Fn() -> Vec<(Value, String)>| {
        let current = if mixed {
            "—".to_owned()
        } else {
            current.unwrap_or("None".to_owned())
        };
        choice(ui, name, &current, options).map(set)
    };
    // For a field that holds one of some names, or is empty and then says `blank`.
    let pick_word = |ui: &mut Ui, blank: &str, words: &dyn Fn() -> Vec<String>| {
        pick(ui, Some(if word.is_empty() { blank } else { word }.to_owned()), &|| {
            let named = words().into_iter().map(|word| (Value::from(word.as_str()), word));
            std::iter::once((Value::from(""), blank.to_owned()))
                .chain(named)
                .collect()
        })
    };
    let none = || std::iter::once((Value::Null, "None".to_owned()));
    match kind {
        FieldKind::List(_) | FieldKind::Point | FieldKind::Place => list(ui, cx, field, first),
        FieldKind::Record(_) => None,
        FieldKind::Variable
        | FieldKind::Parameter
        | FieldKind::Message
        | FieldKind::Bus
        | FieldKind::Slot
        | FieldKind::State => known_name(ui, cx, kind, name, if mixed { "" } else { word }),
        FieldKind::Assignment => assignment(ui, cx, name, first),
        FieldKind::Layer => {
            let title = |layer: &str| if layer.is_empty() { "Default" } else { layer }.to_owned();
            pick(ui, Some(title(word)), &|| {
                cx.document
                    .settings()
                    .layer_names()
                    .map(|layer| (layer.into(), title(layer)))
                    .collect()
            })
        }
        FieldKind::Clip => pick_word(ui, "None", &|| {
            cx.image
                .iter()
                .flat_map(|image| &image.settings().clips)
                .map(|clip| clip.name.clone())
                .collect()
        }),
        FieldKind::Stretch => pick_word(ui, "Whole clip", &|| {
            cx.clip
                .iter()
                .flat_map(|clip| &clip.ranges)
                .map(|range| range.name.clone())
                .collect()
        }),
        FieldKind::Part => pick_word(ui, "Whole model", &|| {
            let content = cx.model.and_then(|model| model.content().ok());
            content
                .into_iter()
                .flat_map(|content| content.part_names())
                .cloned()
                .collect()
        }),
        FieldKind::Flag => {
            let on = first.as_bool().filter(|_| !mixed);
            checkbox(ui, on, name).clicked().then(|| set(on != Some(true)))
        }
        FieldKind::Number { whole, range } => {
            let mut value = first.as_f64().unwrap_or_default();
            let input = number(&mut value, name, range.min..=range.max, field.step)
                .unit(&field.unit)
                .mixed(mixed);
            let response = input.show(ui, ui.available_width());
            new_number(&response, first, value, *whole, *range)
        }
        FieldKind::Vector { size, whole, range } => {
            let mut values: Vec<_> = (0..*size)
                .map(|axis| first[axis].as_f64().unwrap_or_default())
                .collect();
            let size = *size;
            let inputs = values.iter_mut().enumerate().map(|(axis, value)| {
                number(
                    value,
                    name,
                    range.min..=range.max,
                    if sides == 3 { 0.02 } else { field.step },
                )
                .mixed(held.iter().any(|other| other[axis] != first[axis]))
            });
            let responses = crate::widgets::fields::parts(ui, inputs.collect(), &field.parts);
            let edited = |axis: usize| {
                Some((
                    axis,
                    new_number(&responses[axis], &first[axis], values[axis], *whole, *range)?,
                ))
            };
            let (axis, rewrite) = (0..size).find_map(edited)?;
            Some(Box::new(move |old| {
                let size = old.as_array().map_or(size, |all| all.len().max(size));
                (0..size)
                    .map(|at| if at == axis { rewrite(&old[at]) } else { old[at].clone() })
                    .collect()
            }))
        }
        FieldKind::Text
        | FieldKind::Template
        | FieldKind::EntityName
        | FieldKind::AssetName(_)
        | FieldKind::Component
        | FieldKind::Field => {
            let mut value = if mixed { String::new() } else { word.to_owned() };
            text(ui, &mut value, name, if mixed { "—" } else { "" })
                .changed()
                .then(|| set(value))
        }
        FieldKind::Color => color(ui, name, word, mixed).map(|color| set(String::from(color))),
        FieldKind::Choice(words) => {
            // A designer's own words are shown as they were typed.
            let label = |word: &str| {
                if field.doc.is_empty() {
                    word.to_owned()
                } else {
                    Form::label(word)
                }
            };
            pick(ui, Some(label(word)), &|| {
                words.iter().map(|word| (word.as_str().into(), label(word))).collect()
            })
        }
        FieldKind::Asset(kind) => {
            let label = |path: &AssetPath| match cx.document.asset(path) {
                Some(asset) => asset.name(path).to_owned(),
                None => format!("{} (missing)", path.file_name()),
            };
            let current = word.to_owned().try_into().ok().map(|path| label(&path));
            pick(ui, current, &|| {
                none()
                    .chain(cx.document.paths(*kind).map(|path| (path.as_str().into(), label(path))))
                    .collect()
            })
        }
        FieldKind::Entity => {
            let scene = cx.scene?;
            let current = Id::try_from(word.to_owned())
                .ok()
                .map(|id| scene.get(id).map_or("(gone)".into(), |entity| entity.name.clone()));
            from_right(ui, theme::ROW, |ui| {
                if let Some(wanted) = cx.wanted
                    && ui
                        .add(IconButton::new(ICON_COLORIZE, &format!("Pick {name} in the viewport")))
                        .clicked()
                {
                    wanted.replace(Some((
                        field.name.clone(),
                        index.map(|index| format!("/{index}")).unwrap_or_default(),
                    )));
                }
                pick(ui, current, &|| {
                    none()
                        .chain(
                            scene
                                .descendants(None)
                                .map(|entity| (entity.id.to_string().into(), entity.name.clone())),
                        )
                        .collect()
                })
            })
        }
        FieldKind::Action => pick_word(ui, "None", &|| {
            cx.document
                .settings()
                .actions
                .iter()
                .map(|action| action.name.clone())
                .collect()
        }),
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

/// A field of any component, and under that the widget for its value.
fn assignment(ui: &mut Ui, cx: FormCx, label: &str, current: &Value) -> Option<Rewrite> {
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
        let plain = all().filter(|(_, field)| !matches!(field.kind, FieldKind::List(_)));
        plain
            .map(|(descriptor, field)| {
                (
                    json!({ "component": descriptor.name, "field": field.name, "value": field.default }),
                    format!("{} › {}", descriptor.label, field.label),
                )
            })
            .collect()
    };
    let chosen = registry.assigned(current);
    let with_value = |rewrite: Rewrite| {
        let value = rewrite(&current["value"]);
        set(json!({ "component": current["component"], "field": current["field"], "value": value }))
    };
    ui.vertical(|ui| {
        let picked = choice(ui, label, chosen.map_or("Choose…", |field| &field.label), options).map(set);
        let edit = chosen.and_then(|field| {
            ui.horizontal(|ui| widget(ui, cx, field, None, &[&current["value"]]))
                .inner
        });
        picked.or(edit.map(with_value))
    })
    .inner
}
