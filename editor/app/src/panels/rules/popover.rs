//! What opens at a word that is clicked: the rows of its event, condition or action, or the list to choose one from.

use super::picker::Picker;
use super::sheet::Sheet;
use super::{RulesPanel, headings, parameters};
use crate::context::Cx;
use crate::theme;
use crate::theme::icons::{
    ICON_ARROW_BACK, ICON_ARROW_FORWARD, ICON_CONTENT_COPY, ICON_CONTENT_CUT, ICON_DELETE, ICON_SWAP_HORIZ,
};
use crate::widgets::{self, FormCx, IconButton, Overridden};
use backlot_document::components::Rules;
use backlot_document::{ComponentType, Field, FieldKind, Form, Id};
use backlot_model::RuleOwner;
use backlot_model::edits::rules;
use backlot_model::sentences::{Item, form_at, holds_steps, item_at};
use egui::{Key, Order, Rect, Ui};
use serde_json::Value;
use std::cell::RefCell;

const WIDTH: f32 = 480.0;

#[derive(Clone)]
pub enum Purpose {
    /// The rows of an item.
    Edit,
    /// Another kind for an item.
    Replace,
    /// A new item for a list.
    Add,
    /// One of a group's, by its index.
    Parameter(usize),
}

pub struct Popover {
    owner: RuleOwner,
    host: Option<Id>,
    place: Vec<String>,
    purpose: Purpose,
    anchor: Rect,
    picker: Picker,
    /// How many frames it has been shown for its present purpose.
    age: u32,
    /// Whether a list or a menu of one of its rows was open as the last frame ended.
    was_covered: bool,
    /// Whether anything had the keyboard then.
    had_focus: bool,
}

impl Popover {
    pub fn new(owner: RuleOwner, host: Option<Id>, place: Vec<String>, purpose: Purpose, anchor: Rect) -> Self {
        Self {
            owner,
            host,
            place,
            purpose,
            anchor,
            picker: Picker::default(),
            age: 0,
            was_covered: false,
            had_focus: false,
        }
    }

    fn turn_to(&mut self, purpose: Purpose) {
        self.purpose = purpose;
        self.picker = Picker::default();
        self.age = 0;
    }

    /// By Escape, or by a press anywhere but on it and on its own lists.
    fn is_dismissed(&self, ui: &Ui) -> bool {
        let (escape, pressed_at) = ui.input(|input| {
            let pressed_at = if input.pointer.any_pressed() {
                input.pointer.interact_pos()
            } else {
                None
            };
            (input.key_pressed(Key::Escape), pressed_at)
        });
        let is_outside = |at| {
            ui.ctx()
                .layer_id_at(at)
                .is_none_or(|layer| layer.order < Order::Foreground)
        };
        self.age > 0 && ((escape && !self.was_covered) || pressed_at.is_some_and(is_outside))
    }
}

/// Whether a new item of a kind has anything to fill in. An event mostly does as it is.
fn needs_values(form: &Form, kind: &str) -> bool {
    let Some(first) = form.fields.first() else { return false };
    let mut values: Value = form
        .fields
        .iter()
        .map(|field| (field.name.clone(), field.default.clone()))
        .collect();
    values[&first.name] = kind.into();
    let is_its_own =
        |field: &&Field| field.depends_on(&first.name) && field.applies(&values) && !holds_steps(form, field);
    let mut fields = form.fields.iter().filter(is_its_own);
    fields.any(|field| form.title != "Rule" || !matches!(field.kind, FieldKind::Choice(_) | FieldKind::Flag))
}

impl RulesPanel {
    pub(super) fn show_popover(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(mut popover) = self.popover.take() else { return };
        let Some(sheet) = self.sheets.get(cx.editor, popover.owner.clone()) else {
            return;
        };
        // It is drawn once more, so that what was typed into it is taken.
        let is_dismissed = popover.is_dismissed(ui);
        let id = ui
            .scope_id()
            .with(("popover", std::mem::discriminant(&popover.purpose)));
        let popup = egui::Popup::new(id, ui.ctx().clone(), popover.anchor, ui.layer_id())
            .close_behavior(egui::PopupCloseBehavior::IgnoreClicks)
            .align(egui::RectAlign::TOP_START)
            .frame(egui::Frame::popup(ui.style()).stroke((1.0, theme::colors(ui).dim)))
            .gap(2.0)
            .width(WIDTH);
        popover.age += 1;
        let stays = popup.show(|ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = theme::GAP;
            if is_dismissed && let Some(focused) = ui.memory(egui::Memory::focused) {
                ui.memory_mut(|memory| memory.surrender_focus(focused));
            }
            let salt = (popover.owner.clone(), popover.place.len());
            ui.push_id(salt, |ui| match (popover.purpose.clone(), &sheet.owner) {
                (Purpose::Edit, _) => self.edit(ui, cx, &mut popover, &sheet),
                (Purpose::Replace, _) => replace(ui, cx, &mut popover),
                (Purpose::Add, _) => self.add(ui, cx, &mut popover, &sheet),
                (Purpose::Parameter(index), RuleOwner::Group(path)) => {
                    // A new one is there from the next frame on.
                    parameters::show(ui, cx, &sheet, path, index) || popover.age == 1
                }
                (Purpose::Parameter(_), RuleOwner::Entity(_)) => false,
            })
            .inner
        });
        popover.was_covered = egui::Popup::is_any_open(ui.ctx());
        popover.had_focus = ui.memory(egui::Memory::focused).is_some();
        if popover.age < 3 || is_dismissed {
            ui.ctx().request_repaint();
        }
        if !is_dismissed && stays.is_some_and(|shown| shown.inner) {
            self.popover = Some(popover);
        }
    }

    /// Each of these returns whether the popover stays.
    fn add(&mut self, ui: &mut Ui, cx: &mut Cx, popover: &mut Popover, sheet: &Sheet) -> bool {
        let document = cx.editor.document();
        let Some(form) = form_at(document, &popover.place) else {
            return false;
        };
        let submit = |cx: &mut Cx, item: Value| {
            let owner = popover.owner.clone();
            let list = popover.place.clone();
            cx.edit(move |editor| editor.submit(rules::add_item(editor, &owner, &list, item)));
        };
        if let Some((title, copied)) = &self.copied_step
            && *title == form.title
            && ui.button(format!("Paste the {}", title.to_lowercase())).clicked()
        {
            submit(cx, copied.clone());
            return false;
        }
        let Some(kind) = popover.picker.show(ui, form) else {
            return true;
        };
        submit(cx, rules::new_item(cx.editor, &popover.place, &kind));
        let list = match popover.place.split_last() {
            Some((list, holder)) => item_at(document, &sheet.json, holder).map(|holder| &holder.value[list]),
            None => Some(&sheet.json),
        };
        let count = list.and_then(Value::as_array).map_or(0, Vec::len);
        popover.place.push(count.to_string());
        popover.turn_to(Purpose::Edit);
        needs_values(form, &kind)
    }

    fn edit(&mut self, ui: &mut Ui, cx: &mut Cx, popover: &mut Popover, sheet: &Sheet) -> bool {
        let Some(item) = item_at(cx.editor.document(), &sheet.json, &popover.place) else {
            return false;
        };
        popover.place.clone_from(&item.place);
        let stays = widgets::from_right(ui, theme::ROW, |ui| self.title_bar(ui, cx, popover, sheet, &item));
        let height = ui.ctx().content_rect().height() * 0.6;
        let area = egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height);
        if !popover.had_focus && ui.input(|input| input.key_pressed(Key::Tab)) {
            focus_the_next_widget(ui);
        }
        area.show(ui, |ui| rows(ui, cx, popover, sheet, &item));
        stays
    }

    /// Laid out from the right.
    fn title_bar(&mut self, ui: &mut Ui, cx: &mut Cx, popover: &mut Popover, sheet: &Sheet, item: &Item) -> bool {
        ui.spacing_mut().item_spacing.x = 0.0;
        let owner = popover.owner.clone();
        let place = item.place.clone();
        let noun = if place.len() == 1 {
            "event".into()
        } else {
            item.form.title.to_lowercase()
        };
        let mut stays = true;
        if place.len() > 1 {
            let mut button = |icon, verb: &str, enabled| {
                let name = verb.replace('_', &noun);
                ui.add_enabled(enabled, IconButton::new(icon, &name)).clicked()
            };
            let is_removed = button(ICON_DELETE, "Remove the _", true);
            let is_copied = button(ICON_CONTENT_COPY, "Copy the _", true);
            let is_cut = button(ICON_CONTENT_CUT, "Cut the _", true);
            let is_later = button(ICON_ARROW_FORWARD, "Move the _ later", item.index + 1 < item.count);
            let is_sooner = button(ICON_ARROW_BACK, "Move the _ sooner", item.index > 0);
            if is_copied || is_cut {
                self.copied_step = Some((item.form.title.clone(), item.value.clone()));
                cx.edit(|editor| editor.tell("Click a + in any rule to paste it"));
            }
            stays = !(is_removed || is_copied || is_cut);
            if is_removed || is_cut {
                cx.edit(move |editor| editor.submit(rules::remove_item(editor, &owner, &place)));
            } else if is_later || is_sooner {
                let to = if is_later { item.index + 1 } else { item.index - 1 };
                cx.edit(move |editor| editor.submit(rules::move_item(editor, &owner, &place, to)));
            }
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = theme::GAP;
            let Some(first) = item.form.fields.first() else { return };
            widgets::strong(ui, Form::label(item.value[&first.name].as_str().unwrap_or_default()));
            if ui
                .add(IconButton::new(ICON_SWAP_HORIZ, &format!("Choose another {noun}")))
                .clicked()
            {
                popover.turn_to(Purpose::Replace);
            }
            let kind_place = [&item.place[..], std::slice::from_ref(&first.name)].concat();
            for (text, place) in [("Added", &item.place), ("Changed", &kind_place)] {
                if sheet.overridden.contains(place) {
                    headings::settle_button(ui, cx, &sheet.owner, text, place);
                }
            }
        });
        stays
    }
}

/// With nothing in focus, egui would give Tab to the window's first menu.
fn focus_the_next_widget(ui: &Ui) {
    let here = ui.scope_id().with("before the rows");
    ui.memory_mut(|memory| {
        memory.request_focus(here);
        memory.move_focus(egui::FocusDirection::Next);
        memory.interested_in_focus(here, ui.layer_id());
    });
}

fn replace(ui: &mut Ui, cx: &mut Cx, popover: &mut Popover) -> bool {
    let Some(form) = form_at(cx.editor.document(), &popover.place) else {
        return false;
    };
    let Some((kind, first)) = popover.picker.show(ui, form).zip(form.fields.first()) else {
        return true;
    };
    let stays = needs_values(form, &kind);
    let owner = popover.owner.clone();
    let place = popover.place.clone();
    let field = first.name.clone();
    let label = format!("Change to {}", Form::label(&kind));
    cx.edit(move |editor| {
        rules::preview_field(editor, &owner, &place, &field, |_| kind.into());
        editor.commit(label);
    });
    popover.turn_to(Purpose::Edit);
    stays
}

/// The names that the expressions of an item know besides the variables.
fn locals(cx: &Cx, sheet: &Sheet, item: &Item) -> Vec<String> {
    let parameters = sheet.group().into_iter().flat_map(|group| &group.parameters);
    let mut names: Vec<String> = parameters.map(|parameter| parameter.name.clone()).collect();
    for length in (3..item.place.len()).step_by(2) {
        let around = item_at(cx.editor.document(), &sheet.json, &item.place[..length]);
        match around.and_then(|around| around.value["do"].as_str()) {
            Some("for_each") => names.extend(["item".into(), "index".into()]),
            Some("repeat" | "while") => names.push("index".into()),
            _ => {}
        }
    }
    names.sort();
    names.dedup();
    names
}

fn rows(ui: &mut Ui, cx: &mut Cx, popover: &Popover, sheet: &Sheet, item: &Item) {
    let editor = cx.editor;
    let is_selected = editor
        .sole_selected()
        .is_some_and(|entity| sheet.owner == RuleOwner::Entity(entity.id));
    let wanted = RefCell::new(None);
    let settled = RefCell::new(None);
    let locals = locals(cx, sheet, item);
    let lists = FormCx {
        scene: sheet.scene(editor),
        entity: match sheet.owner {
            RuleOwner::Entity(id) => Some(id),
            RuleOwner::Group(_) => popover.host,
        },
        locals: &locals,
        wanted: is_selected.then_some(&wanted),
        overridden: Some(Overridden {
            places: &sheet.overridden,
            at: &item.place,
            settled: &settled,
        }),
        ..FormCx::of(editor.document())
    };
    let mut form = item.form.clone();
    let fields = item
        .form
        .fields
        .iter()
        .skip(1)
        .filter(|field| !holds_steps(item.form, field));
    form.fields = fields.cloned().collect();
    if let Some((field, rewrite)) = widgets::form(ui, lists, &form, std::slice::from_ref(item.value)) {
        let owner = sheet.owner.clone();
        let place = item.place.clone();
        let name = field.name.clone();
        cx.edit(move |editor| rules::preview_field(editor, &owner, &place, &name, rewrite));
        cx.editing(ui, format!("Change {} in a rule", field.label.to_lowercase()));
    }
    if let Some((place, apply)) = settled.into_inner() {
        headings::settle(cx, &sheet.owner, place, apply);
    }
    if let Some((field, within)) = wanted.into_inner() {
        let pointer = format!("{}/{field}{within}", item.pointer);
        cx.edit(move |editor| editor.pick_for(Rules::NAME, "rules", &pointer));
    }
}
