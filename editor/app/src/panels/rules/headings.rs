//! What stands above and below a list of rules: whose they are, and how the list differs from the prefab's.

use super::RulesPanel;
use super::popover::{Popover, Purpose};
use super::row::{Look, word};
use super::sheet::{Sheet, Shown};
use crate::context::Cx;
use crate::theme::{self, colors};
use crate::widgets;
use backlot_document::ComponentType;
use backlot_document::components::Rules;
use backlot_model::edits::entities::overrides;
use backlot_model::edits::rules::groups;
use backlot_model::sentences::{form_at, item_at};
use backlot_model::{Overrides, RuleOwner};
use egui::Ui;

impl RulesPanel {
    pub(super) fn heading(&mut self, ui: &mut Ui, cx: &mut Cx, shown: &Shown) {
        let owner = &shown.sheet.owner;
        let frame = egui::Frame::NONE
            .fill(colors(ui).window)
            .inner_margin(egui::vec2(theme::PAD, 2.0));
        frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = theme::GAP;
                match owner {
                    RuleOwner::Entity(id) => {
                        let entity = cx.editor.scene().and_then(|scene| scene.get(*id));
                        let name = entity.map_or("", |entity| &entity.name);
                        let title = word(ui, name, &format!("Rules of {name}"), Look::Name);
                        if title.on_hover_text("Select it").clicked() {
                            let id = *id;
                            cx.edit(move |editor| editor.select([id]));
                        }
                    }
                    RuleOwner::Group(path) => {
                        let title = word(ui, path.stem(), &format!("Rules of {path}"), Look::Name);
                        if title
                            .on_hover_text("A change here is for every entity that has this group")
                            .clicked()
                        {
                            super::open(cx, Some(path.clone()));
                        }
                        word(ui, "(group)", "", Look::Joint);
                        self.parameters(ui, cx, shown, path);
                    }
                }
                let name = match owner {
                    RuleOwner::Entity(_) => "Add a rule to this entity",
                    RuleOwner::Group(_) => "Add a rule to this group",
                };
                let add = word(ui, "+ rule", name, Look::Add);
                if add.clicked() {
                    self.search.clear();
                    self.popover = Some(Popover::new(
                        owner.clone(),
                        shown.host,
                        Vec::new(),
                        Purpose::Add,
                        add.rect,
                    ));
                }
            });
        });
    }

    fn parameters(&mut self, ui: &mut Ui, cx: &mut Cx, shown: &Shown, path: &backlot_document::AssetPath) {
        let parameters = shown.sheet.group().map_or(&[][..], |group| &group.parameters);
        let mut edit = |index: usize, rect| {
            let owner = shown.sheet.owner.clone();
            self.popover = Some(Popover::new(
                owner,
                shown.host,
                Vec::new(),
                Purpose::Parameter(index),
                rect,
            ));
        };
        for (index, parameter) in parameters.iter().enumerate() {
            let chip = word(
                ui,
                &parameter.name,
                &format!("Parameter {}", parameter.name),
                Look::Value,
            );
            if chip.clicked() {
                edit(index, chip.rect);
            }
        }
        let add = word(ui, "+ parameter", "Add a parameter", Look::Add);
        if add.clicked() {
            let path = path.clone();
            cx.edit(move |editor| editor.submit(groups::add_parameter(editor, &path)));
            edit(parameters.len(), add.rect);
        }
    }
}

/// Reverts an override, or applies it to the prefab.
pub(super) fn settle(cx: &mut Cx, owner: &RuleOwner, within: Vec<String>, apply: bool) {
    let RuleOwner::Entity(id) = *owner else { return };
    cx.edit(move |editor| {
        if editor.sole_selected().is_none_or(|selected| selected.id != id) {
            editor.select([id]);
        }
        let which = Overrides::Within(Rules::NAME, "rules", &within);
        if apply {
            overrides::apply_overrides(editor, which);
        } else {
            editor.submit(overrides::revert_overrides(editor, which));
        }
    });
}

/// A word in the colour of prefabs, with the menu that reverts or applies one override.
pub(super) fn settle_button(ui: &mut Ui, cx: &mut Cx, owner: &RuleOwner, text: &str, within: &[String]) {
    let button = word(ui, text, text, Look::Overridden).on_hover_text("This differs from the prefab");
    if let Some(apply) = egui::Popup::menu(&button)
        .show(widgets::override_menu)
        .and_then(|menu| menu.inner)
    {
        settle(cx, owner, within.to_vec(), apply);
    }
}

/// A line for each override that has no word to be shown on.
pub(super) fn structure_overrides(ui: &mut Ui, cx: &mut Cx, sheet: &Sheet) {
    let document = cx.editor.document();
    for place in &sheet.overridden {
        let noun = form_at(document, place).map_or(String::new(), |form| form.title.to_lowercase());
        let text = match place.last() {
            None => "These rules take the place of the prefab's".to_owned(),
            Some(_)
                if place.len().is_multiple_of(2)
                    || place.iter().any(|step| step == backlot_document::Expressions::KEY) =>
            {
                continue;
            }
            Some(step) if step == "order" => format!("The order of {noun}s differs from the prefab's"),
            Some(_) if item_at(document, &sheet.json, place).is_none() => {
                format!("One {noun} of the prefab is removed")
            }
            Some(_) => continue,
        };
        ui.push_id(place, |ui| {
            ui.horizontal(|ui| {
                ui.add_space(theme::PAD);
                settle_button(ui, cx, &sheet.owner, &text, place);
            })
        });
    }
}
