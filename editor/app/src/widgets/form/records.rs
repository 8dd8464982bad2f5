//! Lists of records as cards.

use super::{FormCx, Overridden, Rewrite, form, override_menu, set};
use crate::theme::icons::{ICON_ARROW_UPWARD, ICON_CLOSE};
use crate::theme::{self, colors};
use crate::widgets::{IconButton, from_right, paint_text};
use backlot_document::{Field, Form};
use egui::Ui;
use serde_json::Value;

/// A card for each item of the first value, and a button that adds one. An edit gives every entity the same list.
pub(super) fn cards(ui: &mut Ui, cx: FormCx, field: &Field, record: &Form, first: &Value) -> Option<Rewrite> {
    let old = field.kind.items(first);
    let noun = record.title.to_lowercase();
    let mut items = old.to_vec();
    let mut removed = None;
    let mut raised = None;
    let wanted = std::cell::RefCell::new(None);
    let inner = FormCx {
        keys: None,
        wanted: cx.wanted.and(Some(&wanted)),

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
        let card = card_frame(ui, cx);
        ui.push_id((&field.name, index), |ui| {
            card.show(ui, |ui| {
                let mut buttons = |ui: &mut Ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    if ui
                        .add(IconButton::new(ICON_CLOSE, &format!("Remove {noun} {}", index + 1)))
                        .clicked()
                    {
                        removed = Some(index);
                    }
                    if index > 0
                        && ui
                            .add(IconButton::new(
                                ICON_ARROW_UPWARD,
                                &format!("Move {noun} {} up", index + 1),
                            ))
                            .clicked()
                    {
                        raised = Some(index);
                    }
                    if let Some((overridden, place)) = added.clone() {
                        settle_button(ui, "Added", overridden, place);
                    }
                    paint_text(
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
    let add = ui.button(format!("Add {article} {noun}"));
    if add.on_hover_text(&field.doc).clicked() {
        items.push(field.kind.item().blank());
    }
    if let Some(index) = raised {
        items.swap(index - 1, index);
    }
    if let Some(index) = removed {
        items.remove(index);
    }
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

/// A card that stands on its own has an edge.
fn card_frame(ui: &Ui, cx: FormCx) -> egui::Frame {
    let edge = colors(ui).line;
    let fill = if cx.depth == 0 {
        colors(ui).window
    } else {
        colors(ui).panel
    };
    egui::Frame::NONE
        .fill(fill)
        .stroke((if cx.depth == 0 { 1.5 } else { 0.0 }, edge))
        .corner_radius(theme::RADIUS)
        .inner_margin(theme::GAP)
}
