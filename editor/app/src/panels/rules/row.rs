//! One rule in the list: its switch, its name, the words of its sentence, and its menu.

use super::RulesPanel;
use super::popover::{Popover, Purpose};
use super::sheet::{Sheet, Shown};
use crate::context::Cx;
use crate::theme::icons::{ICON_CHEVRON_RIGHT, ICON_EXPAND_MORE, ICON_MORE_HORIZ};
use crate::theme::{self, Syntax, colors};
use crate::widgets::{self, IconButton, menu_item};
use backlot_document::Id;
use backlot_model::RuleOwner;
use backlot_model::edits::rules::{self, chosen};
use backlot_model::sentences::{Word, WordKind, form_at};
use backlot_sim::RuleActivity;
use egui::{Align, Key, Layout, Rect, Response, Role, Sense, Ui, UiBuilder, vec2};

/// The seconds that a rule stays lit once it has fired.
const FLASH: f32 = 0.6;
const WIDEST_WORD: f32 = 340.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    Name,
    Joint,
    Verb,
    Value,
    Blank,
    Add,
    Overridden,
    /// Where a rule of the running game waits.
    Waiting,
}

/// One that has no `name` for screen readers cannot be clicked.
pub(super) fn word(ui: &mut Ui, text: &str, name: &str, look: Look) -> Response {
    let colors = colors(ui);
    let (ink, fill) = match look {
        Look::Name | Look::Verb => (colors.text, None),
        Look::Joint => (theme::syntax(ui, Syntax::Keyword), None),
        Look::Value => (colors.accent_text, Some(colors.field)),
        Look::Blank => (colors.error, Some(colors.field)),
        Look::Add => (colors.dim, None),
        Look::Overridden => (colors.prefab, Some(colors.field)),
        Look::Waiting => (colors.on_accent, Some(colors.accent)),
    };
    let font = match look {
        Look::Name => theme::bold(theme::TEXT),
        Look::Add => theme::font(theme::SMALL),
        _ => theme::font(theme::TEXT),
    };
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), font, ink);
    job.wrap =
        egui::text::TextWrapping::truncate_at_width(WIDEST_WORD.min(ui.max_rect().width() - theme::PAD).max(0.0));
    let galley = ui.painter().layout_job(job);
    let margin = if fill.is_some() || look == Look::Add {
        theme::GAP
    } else {
        0.0
    };
    let size = vec2(galley.size().x + 2.0 * margin, theme::ROW);
    let (rect, response) = ui.allocate_exact_size(
        size,
        if name.is_empty() {
            Sense::hover()
        } else {
            Sense::click()
        },
    );
    let is_pointed_at = !name.is_empty() && response.hovered() && look != Look::Waiting;
    if let Some(fill) = if is_pointed_at { Some(colors.hover) } else { fill } {
        let chip = rect.expand2(vec2(if margin == 0.0 { 2.0 } else { 0.0 }, -2.0));
        ui.painter().rect_filled(chip, theme::RADIUS, fill);
    }
    let is_cut_short = galley.elided;
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, ink);
    if name.is_empty() {
        return response;
    }
    let response = widgets::named(response, Role::Button, name).on_hover_cursor(egui::CursorIcon::PointingHand);
    if is_cut_short {
        response.on_hover_text(text)
    } else {
        response
    }
}

/// A rule that is being dragged.
struct Dragged(RuleOwner, Id);

fn activity(cx: &Cx, shown: &Shown, index: usize) -> Option<RuleActivity> {
    let group = match &shown.sheet.owner {
        RuleOwner::Group(path) => Some(path),
        RuleOwner::Entity(_) => None,
    };
    cx.editor
        .playing()?
        .runner
        .game()
        .rule_activity(shown.host?, group, index)
}

/// How brightly a rule is lit, from 0 to 1.
fn glow(cx: &Cx, activity: &RuleActivity) -> Option<f32> {
    let clock = cx.editor.playing()?.runner.game().clock();
    let ago = clock.checked_sub(activity.fired.max(activity.fired_else)?)?;
    Some((1.0 - ago as f32 * cx.editor.document().settings().tick() / FLASH).max(0.0))
}

fn look_of(word: &Word, sheet: &Sheet, activity: &RuleActivity) -> Look {
    let differs = |place: &Vec<String>| match place.strip_prefix(&word.place[..]) {
        Some([field]) => word.field.as_ref() == Some(field) || is_its_kind(word, field),
        Some([all, field]) if all == backlot_document::Expressions::KEY => word.field.as_ref() == Some(field),
        // An item that the instance has added, and all in it.
        _ => !place.is_empty() && word.place.starts_with(place),
    };
    let is_waited_at = || {
        let last = word.place.last();
        activity.waiting_at.iter().any(|id| last == Some(&id.to_string()))
    };
    match word.kind {
        WordKind::Joint => Look::Joint,
        WordKind::Add => Look::Add,
        WordKind::Blank => Look::Blank,
        _ if word.place.len() > 1 && is_waited_at() => Look::Waiting,
        _ if sheet.overridden.iter().any(differs) => Look::Overridden,
        WordKind::Verb => Look::Verb,
        WordKind::Value => Look::Value,
    }
}

fn is_its_kind(word: &Word, field: &str) -> bool {
    word.kind == WordKind::Verb && matches!(field, "when" | "kind" | "do")
}

/// What the button is called that adds to a list.
fn adding_name(cx: &Cx, list: &[String]) -> &'static str {
    match form_at(cx.editor.document(), list).map(|form| form.title.as_str()) {
        Some("Condition") => "Add a condition",
        _ if list.last().is_some_and(|name| name == "else") => "Add an action to else",
        _ => "Add an action",
    }
}

fn choose(cx: &mut Cx, owner: &RuleOwner, id: Id, is_adding: bool) {
    let rule = (owner.clone(), id);
    cx.edit(move |editor| {
        let desk = editor.rule_desk_mut();
        desk.focused = true;
        if !is_adding {
            desk.chosen = vec![rule];
        } else if desk.chosen.contains(&rule) {
            desk.chosen.retain(|other| *other != rule);
        } else {
            desk.chosen.push(rule);
        }
    });
}

fn set_field(
    cx: &mut Cx,
    owner: &RuleOwner,
    id: Id,
    field: &'static str,
    value: serde_json::Value,
    label: &'static str,
) {
    let owner = owner.clone();
    cx.edit(move |editor| {
        rules::preview_field(editor, &owner, &[id.to_string()], field, |_| value);
        editor.commit(label);
    });
}

fn move_rule(cx: &mut Cx, owner: &RuleOwner, id: Id, to: usize) {
    let owner = owner.clone();
    cx.edit(move |editor| editor.submit(rules::move_item(editor, &owner, &[id.to_string()], to)));
}

impl RulesPanel {
    pub(super) fn row(&mut self, ui: &mut Ui, cx: &mut Cx, shown: &Shown, index: usize) {
        let sheet = &*shown.sheet;
        let rule = &sheet.rules()[index];
        let title = rule.title(index);
        let activity = activity(cx, shown, index).unwrap_or_default();
        let background = ui.painter().add(egui::Shape::Noop);
        let whole = ui.scope_builder(UiBuilder::new().sense(Sense::click_and_drag()), |ui| {
            ui.set_width(ui.available_width());
            ui.add_space(2.0);
            ui.horizontal_top(|ui| {
                ui.spacing_mut().item_spacing = vec2(theme::GAP, 0.0);
                ui.add_space(theme::GAP);
                let is_folded = self.switches(ui, cx, sheet, index);
                let size = vec2(
                    (ui.available_width() - theme::ROW - 2.0 * theme::PAD).max(theme::ROW),
                    theme::ROW,
                );
                ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
                    ui.set_width(size.x);
                    if rule.off {
                        ui.multiply_opacity(0.45);
                    }
                    if is_folded {
                        return self.folded_line(ui, cx, sheet, index);
                    }
                    for number in 0..sheet.sentences[index].lines.len() {
                        ui.push_id(number, |ui| self.line(ui, cx, shown, index, number, &activity));
                    }
                    if activity.is_stopped {
                        ui.colored_label(colors(ui).error, "It was stopped, since it loops without end.");
                    }
                });
                let more = ui.add(IconButton::new(ICON_MORE_HORIZ, &format!("More for {title}")));
                if let Some(id) = rule.id
                    && more.clicked()
                    && !chosen::is_chosen(cx.editor, &sheet.owner, rule)
                {
                    choose(cx, &sheet.owner, id, false);
                }
                egui::Popup::menu(&more).show(|ui| self.menu(ui, cx, sheet, index));
            });
            ui.add_space(2.0);
        });
        let response = widgets::named(whole.response, Role::ListItem, &title);
        let rect = response.rect;

        let colors = colors(ui);
        let is_chosen = chosen::is_chosen(cx.editor, &sheet.owner, rule);
        let fill = if is_chosen { colors.selected } else { colors.panel };
        let fill = fill.lerp_to_gamma(colors.accent, 0.3 * glow(cx, &activity).unwrap_or(0.0));
        ui.painter().set(background, egui::Shape::rect_filled(rect, 0, fill));
        ui.painter()
            .hline(rect.x_range(), rect.bottom() - 0.5, (1.0, colors.line));

        let Some(id) = rule.id else { return };
        if sheet
            .overridden
            .iter()
            .any(|place| place.first() == Some(&id.to_string()))
        {
            let bar = Rect::from_min_size(rect.min + vec2(1.0, 3.0), vec2(3.0, rect.height() - 6.0));
            ui.painter().rect_filled(bar, 1, colors.prefab);
        }
        if response.clicked() || (response.secondary_clicked() && !is_chosen) {
            let is_adding = ui.input(|input| input.modifiers.command || input.modifiers.shift);
            choose(cx, &sheet.owner, id, is_adding);
        }
        response.context_menu(|ui| self.menu(ui, cx, sheet, index));
        response.dnd_set_drag_payload(Dragged(sheet.owner.clone(), id));
        drop_on(ui, cx, &response, sheet, index);
    }

    /// The arrow that folds a rule, and the box that turns it off. Returns whether it is folded.
    fn switches(&mut self, ui: &mut Ui, cx: &mut Cx, sheet: &Sheet, index: usize) -> bool {
        let rule = &sheet.rules()[index];
        let Some(id) = rule.id else { return false };
        let title = rule.title(index);
        let key = (sheet.owner.clone(), id);
        let is_folded = self.folded.contains(&key);
        let (arrow, verb) = if is_folded {
            (ICON_CHEVRON_RIGHT, "Unfold")
        } else {
            (ICON_EXPAND_MORE, "Fold")
        };
        if ui.add(IconButton::new(arrow, &format!("{verb} {title}"))).clicked() && !self.folded.remove(&key) {
            self.folded.insert(key);
        }
        let switch = widgets::checkbox(ui, Some(!rule.off), &format!("{title} is on"));
        if switch.on_hover_text("Turn the rule on or off").clicked() {
            let label = if rule.off { "Turn a rule on" } else { "Turn a rule off" };
            set_field(cx, &sheet.owner, id, "off", (!rule.off).into(), label);
        }
        ui.add_space(2.0);
        is_folded
    }

    fn name(&mut self, ui: &mut Ui, cx: &mut Cx, sheet: &Sheet, index: usize) {
        let rule = &sheet.rules()[index];
        let Some(id) = rule.id else { return };
        let is_its_own = |(owner, named, _): &&mut (RuleOwner, Id, String)| *owner == sheet.owner && *named == id;
        let Some((_, _, typed)) = self.naming.as_mut().filter(is_its_own) else {
            let label = format!("Rename {}", rule.name);
            if !rule.name.is_empty() && word(ui, &rule.name, &label, Look::Name).clicked() {
                self.naming = Some((sheet.owner.clone(), id, rule.name.clone()));
            }
            if !rule.name.is_empty() && !self.folded.contains(&(sheet.owner.clone(), id)) {
                word(ui, "·", "", Look::Joint);
            }
            return;
        };
        let size = vec2(180.0, theme::ROW);
        let field = ui
            .allocate_ui(size, |ui| widgets::text(ui, typed, "Name of the rule", "Name"))
            .inner;
        if field.lost_focus() {
            if !ui.input(|input| input.key_pressed(Key::Escape)) {
                set_field(cx, &sheet.owner, id, "name", typed.trim().into(), "Rename a rule");
            }
            self.naming = None;
        } else if !field.has_focus() {
            widgets::focus_all(&field, typed);
        }
    }

    fn folded_line(&mut self, ui: &mut Ui, cx: &mut Cx, sheet: &Sheet, index: usize) {
        ui.horizontal(|ui| {
            self.name(ui, cx, sheet, index);
            if sheet.rules()[index].name.is_empty() {
                let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::hover());
                let text = sheet.sentences[index].to_string();
                widgets::paint_text(
                    ui,
                    rect,
                    egui::Align2::LEFT_CENTER,
                    &text,
                    theme::font(theme::TEXT),
                    colors(ui).dim,
                );
            }
        });
    }

    /// One line of a rule, of which the first begins with its name.
    fn line(&mut self, ui: &mut Ui, cx: &mut Cx, shown: &Shown, index: usize, number: usize, activity: &RuleActivity) {
        let sheet = &*shown.sheet;
        let is_chosen = chosen::is_chosen(cx.editor, &sheet.owner, &sheet.rules()[index]);
        let line = &sheet.sentences[index].lines[number];
        ui.horizontal_top(|ui| {
            ui.add_space(line.depth as f32 * 1.5 * theme::INDENT);
            let layout = Layout::left_to_right(Align::Min).with_main_wrap(true);
            ui.allocate_ui_with_layout(vec2(ui.available_width().max(theme::ROW), theme::ROW), layout, |ui| {
                if number == 0 {
                    self.name(ui, cx, sheet, index);
                }
                for (number, one) in line.words.iter().enumerate().filter(|(_, one)| !one.clings()) {
                    // It would cost most rules a second line.
                    let is_spare = one.kind == WordKind::Add && one.place.len() == 2 && one.text == "+ else";
                    if is_spare && !is_chosen {
                        continue;
                    }
                    // Marks are painted into the gap after a word, so that none begins a line.
                    let marks = line.words[number + 1..].iter().take_while(|next| next.clings());
                    let marks: String = marks.map(|mark| mark.text.as_str()).collect();
                    let ink = theme::syntax(ui, Syntax::Keyword);
                    let marks = ui.painter().layout_no_wrap(marks, theme::font(theme::TEXT), ink);
                    ui.spacing_mut().item_spacing.x = theme::GAP + marks.size().x;
                    let name = match one.kind {
                        WordKind::Joint => "",
                        WordKind::Add => adding_name(cx, &one.place),
                        _ => &one.text,
                    };
                    let response = word(ui, &one.text, name, look_of(one, sheet, activity));
                    let corner = response.rect.right_center() - vec2(0.0, marks.size().y / 2.0);
                    ui.painter().galley(corner, marks, ink);
                    if !response.clicked() {
                        continue;
                    }
                    let purpose = match one.kind {
                        WordKind::Add => Purpose::Add,
                        _ => Purpose::Edit,
                    };
                    self.popover = Some(Popover::new(
                        sheet.owner.clone(),
                        shown.host,
                        one.place.clone(),
                        purpose,
                        response.rect,
                    ));
                    if let Some(id) = one.place.first().and_then(|step| Id::try_from(step.clone()).ok()) {
                        choose(cx, &sheet.owner, id, false);
                    }
                }
            });
        });
    }

    fn menu(&mut self, ui: &mut Ui, cx: &mut Cx, sheet: &Sheet, index: usize) {
        let rule = &sheet.rules()[index];
        let Some(id) = rule.id else { return };
        if menu_item(ui, "Name the rule", "", None, true).clicked() {
            self.naming = Some((sheet.owner.clone(), id, rule.name.clone()));
        }
        if menu_item(ui, "Move up", "", None, index > 0).clicked() {
            move_rule(cx, &sheet.owner, id, index - 1);
        }
        if menu_item(ui, "Move down", "", None, index + 1 < sheet.rules().len()).clicked() {
            move_rule(cx, &sheet.owner, id, index + 1);
        }
        let all = || {
            sheet
                .rules()
                .iter()
                .filter_map(|rule| Some((sheet.owner.clone(), rule.id?)))
        };
        if all().all(|key| self.folded.contains(&key)) {
            if menu_item(ui, "Unfold all", "", None, true).clicked() {
                self.folded.retain(|(owner, _)| *owner != sheet.owner);
            }
        } else if menu_item(ui, "Fold all", "", None, true).clicked() {
            self.folded.extend(all());
        }
        ui.separator();
        cx.menu_items(ui, &["Cut", "Copy", "Paste", "Duplicate", "Delete"]);
        if sheet.group().is_none() {
            ui.separator();
            cx.menu_items(ui, &["MakeRuleGroup"]);
        }
    }
}

/// A rule that is dragged onto another takes its place.
fn drop_on(ui: &Ui, cx: &mut Cx, row: &Response, sheet: &Sheet, index: usize) {
    let Some(dragged) = row
        .dnd_hover_payload::<Dragged>()
        .filter(|dragged| dragged.0 == sheet.owner)
    else {
        return;
    };
    let from = sheet.rules().iter().position(|rule| rule.id == Some(dragged.1));
    let Some(from) = from.filter(|from| *from != index) else {
        return;
    };
    let y = if from < index {
        row.rect.bottom() - 1.0
    } else {
        row.rect.top() + 1.0
    };
    ui.painter().hline(row.rect.x_range(), y, (2.0, colors(ui).accent));
    if row.dnd_release_payload::<Dragged>().is_some() {
        move_rule(cx, &sheet.owner, dragged.1, index);
    }
}
