//! Lists of records as cards, which is what rules are; and the widgets for names and assignments in those.

use super::form::{FormCx, Overridden, Rewrite, form, override_menu, set, widget};
use super::{IconButton, choice, from_right};
use crate::icons::{ICON_ARROW_UPWARD, ICON_CLOSE, ICON_EXPAND_MORE};
use crate::theme::{self, colors};
use backlot_document::{Field, FieldKind, Form};
use egui::Ui;
use serde_json::{Value, json};

/// A card for each item of the first value, and a button that adds one. An edit gives every entity the same list.
pub(super) fn cards(ui: &mut Ui, cx: FormCx, field: &Field, record: &Form, first: &Value) -> Option<Rewrite> {
    let (old, noun) = (field.kind.items(first), record.title.to_lowercase());
    let (mut items, mut removed, mut raised) = (old.to_vec(), None, None);
    let wanted = std::cell::RefCell::new(None);
    let inner = FormCx {
        keys: None,
        wanted: cx.wanted.and(Some(&wanted)),
        glow: None,
        depth: cx.depth + 1,
        ..cx
    };
    for (index, item) in items.iter_mut().enumerate() {
        let id = item["id"].as_str().unwrap_or_default().to_owned();
        let steps: Vec<String> = cx
            .overridden
            .iter()
            .flat_map(|outer| outer.at)
            .chain([&field.name, &id])
            .cloned()
            .collect();
        let inner = FormCx {
            overridden: cx.overridden.map(|outer| Overridden { at: &steps, ..outer }),
            ..inner
        };
        let added = cx
            .overridden
            .and_then(|outer| Some((outer, outer.place(&[&field.name, &id])?)));
        let edge = colors(ui)
            .line
            .lerp_to_gamma(colors(ui).accent, cx.glow.map_or(0.0, |glow| glow(index)));
        let fill = if cx.depth == 0 {
            colors(ui).window
        } else {
            colors(ui).panel
        };
        let card = egui::Frame::NONE
            .fill(fill)
            .stroke((if cx.depth == 0 { 1.5 } else { 0.0 }, edge))
            .corner_radius(theme::RADIUS)
            .inner_margin(theme::GAP);
        ui.push_id((&field.name, index), |ui| {
            card.show(ui, |ui| {
                let mut buttons = |ui: &mut Ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    removed = ui
                        .add(IconButton::new(ICON_CLOSE, &format!("Remove {noun} {}", index + 1)))
                        .clicked()
                        .then_some(index)
                        .or(removed);
                    raised = (index > 0
                        && ui
                            .add(IconButton::new(
                                ICON_ARROW_UPWARD,
                                &format!("Move {noun} {} up", index + 1),
                            ))
                            .clicked())
                    .then_some(index)
                    .or(raised);
                    if let Some((overridden, place)) = added.clone() {
                        settle_button(ui, "Added", overridden, place);
                    }
                    super::paint_text(
                        ui,
                        ui.available_rect_before_wrap(),
                        egui::Align2::LEFT_CENTER,
                        &format!("{} {}", record.title, index + 1),
                        theme::bold(theme::SMALL),
                        colors(ui).dim,
                    );
                };
                from_right(ui, theme::ROW, &mut buttons);
                if let Some((changed, rewrite)) = form(ui, inner, record, std::slice::from_ref(item)) {
                    item[&changed.name] = rewrite(&item[&changed.name]);
                }
                if let Some(((wanted_field, within), outer)) = wanted.take().zip(cx.wanted) {
                    outer.replace(Some((field.name.clone(), format!("/{index}/{wanted_field}{within}"))));
                }
            })
        });
    }
    if let Some(overridden) = cx.overridden {
        list_overrides(ui, overridden, field, old, &noun);
    }
    let article = if noun.starts_with(['a', 'e', 'i', 'o', 'u']) {
        "an"
    } else {
        "a"
    };
    items.extend(
        ui.button(format!("Add {article} {noun}"))
            .on_hover_text(&field.doc)
            .clicked()
            .then(|| field.kind.item().blank()),
    );
    raised.into_iter().for_each(|index| items.swap(index - 1, index));
    removed.map(|index| items.remove(index));
    (items != old).then(|| set(items))
}

/// A word in the colour of prefabs, with the menu that reverts or applies one override.
fn settle_button(ui: &mut Ui, text: &str, overridden: Overridden, place: Vec<String>) {
    let button = ui.add(egui::Button::new(egui::RichText::new(text).color(colors(ui).prefab)).frame(false));
    let menu = egui::Popup::menu(&button.on_hover_text("This differs from the prefab")).show(override_menu);
    if let Some(apply) = menu.and_then(|shown| shown.inner) {
        overridden.settled.replace(Some((place, apply)));
    }
}

/// A row for each override of a list that has no card to be shown on.
fn list_overrides(ui: &mut Ui, overridden: Overridden, field: &Field, items: &[Value], noun: &str) {
    for place in overridden.places {
        let text = match place.strip_prefix(overridden.at) {
            Some([list]) if *list == field.name => format!("These {noun}s take the place of the prefab's"),
            Some([list, step]) if *list == field.name && step == "order" => {
                "The order differs from the prefab's".into()
            }
            Some([list, id]) if *list == field.name && items.iter().all(|item| item["id"] != **id) => {
                format!("One {noun} of the prefab is removed")
            }
            _ => continue,
        };
        ui.push_id(place, |ui| settle_button(ui, &text, overridden, place.clone()));
    }
}

/// A name to type, or to pick from those that are in use.
pub(super) fn known_name(ui: &mut Ui, cx: FormCx, kind: &FieldKind, label: &str, current: &str) -> Option<Rewrite> {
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
                        .filter(|name| super::menu_item(ui, name, "", Some(name == current), true).clicked())
                        .last()
                })
                .inner
        };
        let picked = egui::Popup::menu(&ui.add(IconButton::new(ICON_EXPAND_MORE, &format!("Choose {label}"))))
            .show(list)
            .and_then(|shown| shown.inner);
        let mut typed = current.to_owned();
        super::text(ui, &mut typed, label, "")
            .changed()
            .then_some(typed)
            .or(picked)
            .map(set)
    })
}

/// A field of any component, and under that the widget for its value.
pub(super) fn assignment(ui: &mut Ui, cx: FormCx, label: &str, current: &Value) -> Option<Rewrite> {
    let (registry, kind) = (
        cx.document.registry(),
        cx.scene.map(|scene| scene.kind).unwrap_or_default(),
    );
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
