//! The Rules panel: each rule as a sentence whose words are clicked to edit, and that lights up in a game.

mod headings;
mod parameters;
mod picker;
mod popover;
mod row;
mod sheet;
pub mod summary;

use super::register_panel;
use crate::context::{Cx, Page, Panel, PanelInfo, Request};
use crate::preferences::layout::{PanelId, Place};
use crate::theme;
use crate::theme::icons::{self, ICON_ARROW_BACK, ICON_LIBRARY_BOOKS, ICON_TRAVEL_EXPLORE};
use crate::widgets::{self, IconButton, menu_item};
use backlot_document::{AssetKind, AssetPath, Id};
use backlot_model::edits::components::fields;
use backlot_model::edits::rules::{chosen, groups};
use backlot_model::{Editor, RuleOwner};
use egui::{Ui, vec2};
use popover::{Popover, Purpose};
use sheet::{Sheets, Shown};
use std::collections::{BTreeSet, HashSet};

/// Of a larger selection, or of more that are found, only so many rules are listed.
const MOST_SHOWN: usize = 200;
const SEARCH_WIDTH: f32 = 190.0;

pub const ID: PanelId = PanelId::new("Rules");

#[derive(Default)]
pub struct RulesPanel {
    search: String,
    /// Whether the rules of all entities are listed, and not only those of the selection.
    whole_scene: bool,
    folded: HashSet<(RuleOwner, Id)>,
    /// The rule whose name is being typed, and that name.
    naming: Option<(RuleOwner, Id, String)>,
    popover: Option<Popover>,
    /// A condition or an action, with the title of its form.
    copied_step: Option<(String, serde_json::Value)>,
    /// As it was in the last frame.
    selection: BTreeSet<Id>,
    sheets: Sheets,
}

register_panel!(RulesPanel, 45);

impl Panel for RulesPanel {
    fn info() -> PanelInfo {
        PanelInfo {
            id: ID,
            title: "Rules".into(),
            icon: icons::ICON_BOLT,
            place: Place::UnderViewport,
        }
    }

    fn works_on_scene(&self) -> bool {
        true
    }

    fn help(&self, _: &Editor, _: Option<&dyn Page>) -> &'static str {
        "rules.md"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if self.selection != *cx.editor.selection() {
            self.selection.clone_from(cx.editor.selection());
            self.popover = None;
        }
        let (shown, is_cut_short) = self.gather(cx.editor);
        widgets::strip(ui, |ui| self.bar(ui, cx));
        widgets::rule(ui);
        let is_searching = !self.search.trim().is_empty();
        let has_more_than_rules = |shown: &Shown| !shown.indices.is_empty() || shown.sheet.group().is_some();
        if shown.iter().any(has_more_than_rules) {
            let area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
            area.id_salt(self.selection.first()).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for one in &shown {
                    ui.push_id((&one.sheet.owner, one.host), |ui| {
                        self.sheet(ui, cx, one, shown.len() > 1)
                    });
                }
                if is_cut_short {
                    widgets::padded(ui, |ui| widgets::dim(ui, "There are more. Search to narrow them down."));
                }
            });
        } else if is_searching && !self.whole_scene {
            let buttons = ["Search the whole scene"];
            self.whole_scene = widgets::empty(ui, "No rule of the selection has those words.", &buttons).is_some();
        } else if is_searching {
            widgets::empty(ui, "No rule of the scene has those words.", &[]);
        } else if let Some(one) = shown.first() {
            widgets::empty(
                ui,
                "A rule says: when something happens, do this. Choose Add a rule to begin.",
                &[],
            );
            headings::structure_overrides(ui, cx, &one.sheet);
        } else if self.whole_scene {
            widgets::empty(
                ui,
                "No entity of the scene has rules yet. Select one to give it some.",
                &[],
            );
        } else {
            let buttons = ["List all the scene's rules"];
            self.whole_scene = widgets::empty(ui, "Select an entity to see its rules.", &buttons).is_some();
        }
        self.show_popover(ui, cx);
        cx.hint([
            "Click a word: change it",
            "Click beside it: choose the rule",
            "Drag: reorder",
            "Right click: more",
        ]);
    }
}

/// Brings the panel to the front, with a group by itself or with the selection's rules.
pub fn open(cx: &mut Cx, group: Option<AssetPath>) {
    cx.edit(move |editor| groups::open_group(editor, group));
    cx.requests.push(Request::Reveal(ID));
}

fn open_group(editor: &Editor) -> Option<&AssetPath> {
    let path = editor.rule_desk().group.as_ref()?;
    editor.document().rule_group(path).map(|_| path)
}

/// What Add a rule adds to.
fn receiver(editor: &Editor) -> Option<RuleOwner> {
    match open_group(editor) {
        Some(path) => Some(RuleOwner::Group(path.clone())),
        None => Some(RuleOwner::Entity(editor.sole_selected()?.id)),
    }
}

impl RulesPanel {
    /// The sheets to show, and whether there would be more.
    fn gather(&mut self, editor: &Editor) -> (Vec<Shown>, bool) {
        let hosts: Vec<Id> = match editor.world() {
            Some(world) if self.whole_scene => world.with_rules().collect(),
            _ => editor.selection().iter().copied().collect(),
        };
        let mut owners = Vec::new();
        if let Some(path) = open_group(editor) {
            let has_it = |id: &&Id| {
                editor
                    .scene()
                    .and_then(|scene| scene.get(**id)?.component(path.as_str()))
                    .is_some()
            };
            owners.push((RuleOwner::Group(path.clone()), hosts.iter().find(has_it).copied()));
        } else if let Some(scene) = editor.scene() {
            let mut listed = HashSet::new();
            for entity in hosts.iter().filter_map(|id| scene.get(*id)) {
                owners.push((RuleOwner::Entity(entity.id), Some(entity.id)));
                let groups = entity.rule_groups().filter(|path| listed.insert(path.clone()));
                owners.extend(groups.map(|path| (RuleOwner::Group(path), Some(entity.id))));
            }
        }
        let is_alone = hosts.len() == 1 || open_group(editor).is_some();
        let shows_empty_ones = is_alone && self.search.trim().is_empty();
        let mut shown = Vec::new();
        let mut count = 0;
        for (owner, host) in owners {
            if count >= MOST_SHOWN {
                return (shown, true);
            }
            let Some(sheet) = self.sheets.get(editor, owner) else {
                continue;
            };
            let indices = sheet.matching(&self.search);
            count += indices.len();
            if shows_empty_ones || !indices.is_empty() {
                shown.push(Shown { sheet, host, indices });
            }
        }
        (shown, false)
    }

    fn bar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        if open_group(cx.editor).is_some()
            && ui
                .add(IconButton::new(ICON_ARROW_BACK, "Back to the selection's rules"))
                .clicked()
        {
            open(cx, None);
        }
        let receiver = receiver(cx.editor);
        let add = ui.add_enabled(receiver.is_some(), egui::Button::new("Add a rule"));
        if let Some(owner) = receiver
            && add.clicked()
        {
            self.search.clear();
            self.popover = Some(Popover::new(owner, None, Vec::new(), Purpose::Add, add.rect));
        }
        if chosen::can_paste(cx.editor) && ui.button("Paste rules").clicked() {
            cx.edit(|editor| editor.submit(chosen::paste(editor)));
        }
        widgets::dropdown(ui, ICON_LIBRARY_BOOKS, "Rule groups", "Groups", |ui| group_menu(ui, cx));
        widgets::strip_end(ui, theme::ROW + 80.0, |ui| {
            let everywhere = IconButton::new(ICON_TRAVEL_EXPLORE, "Rules of the whole scene").on(self.whole_scene);
            self.whole_scene ^= ui.add(everywhere).clicked();
            let size = vec2(SEARCH_WIDTH.min(ui.available_width()), theme::ROW);
            ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
                widgets::search(ui, &mut self.search, "Search the rules")
            });
        });
    }

    fn sheet(&mut self, ui: &mut Ui, cx: &mut Cx, shown: &Shown, is_one_of_several: bool) {
        if is_one_of_several || self.whole_scene || shown.sheet.group().is_some() {
            self.heading(ui, cx, shown);
        }
        for &index in &shown.indices {
            ui.push_id(index, |ui| self.row(ui, cx, shown, index));
        }
        headings::structure_overrides(ui, cx, &shown.sheet);
    }
}

fn group_menu(ui: &mut Ui, cx: &mut Cx) {
    for id in ["MakeRuleGroup", "NewRuleGroup"] {
        if menu_item(ui, cx.label(id), "", None, cx.editor.can(id)).clicked() {
            cx.request(id);
            ui.close();
        }
    }
    let editor = cx.editor;
    let mut paths = editor.document().paths(AssetKind::RuleGroup).peekable();
    if paths.peek().is_some() {
        ui.separator();
    }
    egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        for path in paths {
            let lacks_it = editor
                .selected()
                .any(|entity| entity.component(path.as_str()).is_none());
            let verb = if lacks_it { "Use" } else { "Open" };
            if menu_item(ui, &format!("{verb} {}", path.stem()), "", None, true).clicked() {
                let path = path.clone();
                if lacks_it {
                    cx.edit(move |editor| editor.submit(fields::add_component(editor, path.as_str())));
                } else {
                    open(cx, Some(path));
                }
                ui.close();
            }
        }
    });
}
