//! One row of the Variables panel.

use super::listing::Row;
use crate::context::Cx;
use crate::theme::icons::{ICON_CLOSE, ICON_SAVE};
use crate::theme::{self, colors};
use crate::widgets::{self, FormCx, IconButton};
use backlot_document::components::{Declaration, VariableType};
use backlot_document::{Field, Form, Id, Variable};
use backlot_model::edits::project::variables::{self, Declarer, declarations};
use egui::{Align, Align2, Layout, Sense, Ui, vec2};
use std::sync::LazyLock;

static FORM: LazyLock<Form> = LazyLock::new(Form::of::<Declaration>);

#[derive(Clone, Copy)]
pub(super) struct Columns {
    width: f32,
    is_playing: bool,
}

impl Columns {
    pub(super) fn within(room: f32, is_playing: bool) -> Self {
        let count = if is_playing { 4.0 } else { 3.0 };
        Self {
            width: ((room - 4.0 * theme::ROW) / count).clamp(60.0, 200.0),
            is_playing,
        }
    }

    pub(super) fn titles(self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for title in &["Name", "Type", "First value", "Now"][..3 + usize::from(self.is_playing)] {
                self.label(ui, title, colors(ui).dim);
            }
        });
    }

    fn cell<R>(self, ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
        let (id, rect) = ui.allocate_space(vec2(self.width, theme::ROW));
        let builder = egui::UiBuilder::new().id_salt(id).max_rect(rect);
        contents(&mut ui.new_child(builder.layout(Layout::left_to_right(Align::Center))))
    }

    fn label(self, ui: &mut Ui, text: &str, color: egui::Color32) {
        let (rect, response) = ui.allocate_exact_size(vec2(self.width, theme::ROW), Sense::hover());
        let room = rect.with_min_x(rect.left() + 8.0);
        widgets::paint_text(ui, room, Align2::LEFT_CENTER, text, theme::font(theme::TEXT), color);
        if !text.is_empty() {
            widgets::named(response, egui::Role::Label, text).on_hover_text(text);
        }
    }
}

/// The field that holds a variable's first value. A list has none.
fn first_value_field(declared: &Declaration) -> Option<&'static Field> {
    let record = serde_json::to_value(declared).ok()?;
    let mut fields = FORM
        .fields
        .iter()
        .filter(|field| !matches!(&*field.name, "name" | "type"));
    fields.find(|field| field.applies(&record))
}

/// One field of a declaration, under a name for screen readers. Returns the declaration as it is edited.
fn edit(ui: &mut Ui, cx: FormCx, declared: &Declaration, field: &Field, name: String) -> Option<Declaration> {
    let mut field = field.clone();
    field.label = name;
    let record = serde_json::to_value(declared).ok()?;
    let (_, rewrite) = widgets::value_or_expression(ui, cx, &FORM, &field, &[record])?;
    widgets::rewritten(declared, &field, &rewrite)
}

fn form_cx<'a>(cx: &Cx<'a>) -> FormCx<'a> {
    FormCx {
        scene: cx.editor.scene(),
        ..FormCx::of(cx.editor.document())
    }
}

/// `is_new` gives its name the keyboard.
pub(super) fn show(ui: &mut Ui, cx: &mut Cx, columns: Columns, row: &Row, is_new: bool) {
    match row {
        Row::Heading(title, entity) => {
            let text = egui::RichText::new(title).font(theme::bold(theme::TEXT));
            ui.set_min_height(theme::ROW);
            let Some(id) = *entity else {
                ui.label(text);
                return;
            };
            let button = ui.add(egui::Button::new(text).frame(false));
            widgets::relabel(&button, &format!("Select {title}"));
            if button.on_hover_text("Select it").clicked() {
                cx.edit(move |editor| editor.select([id]));
            }
        }
        Row::Declared(declarer, index) => declared(ui, cx, columns, *declarer, *index, is_new),
        Row::Undeclared { entity, name, first } => {
            columns.label(ui, name, colors(ui).text);
            if columns.is_playing {
                columns.label(ui, "", colors(ui).dim);
                columns.label(ui, "", colors(ui).dim);
                present_value(ui, cx, columns, *entity, name);
            } else if let Some(first) = first {
                let button = ui.button("Declare");
                widgets::relabel(&button, &format!("Declare {name}"));
                if button
                    .on_hover_text("Give it a type and a first value, as the game's")
                    .clicked()
                {
                    let new = Declaration::new(name, first);
                    cx.edit(move |editor| editor.submit(variables::declare(editor, Declarer::Game, new)));
                }
            } else {
                widgets::dim(ui, "A Health gives it its first value");
            }
        }
    }
}

fn declared(ui: &mut Ui, cx: &mut Cx, columns: Columns, declarer: Declarer, index: usize, is_new: bool) {
    let editor = cx.editor;
    let Some(declared) = declarations(editor, declarer).get(index) else {
        return;
    };
    let name = &declared.name;
    let mut lists = form_cx(cx);
    let mut edited = None;
    if columns.is_playing {
        columns.label(ui, name, colors(ui).text);
        columns.label(ui, &Form::label(&format!("{:?}", declared.kind)), colors(ui).dim);
        columns.label(ui, &described(cx, &declared.first_value()), colors(ui).dim);
        let entity = match declarer {
            Declarer::Entity(id) => Some(id),
            Declarer::Game | Declarer::Scene => None,
        };
        return present_value(ui, cx, columns, entity, name);
    }
    let label = format!("Name of {name}");
    if let Some(new) = columns.cell(ui, |ui| widgets::name_with_focus(ui, name, &label, is_new)) {
        cx.edit(move |editor| editor.submit(variables::rename(editor, declarer, index, &new)));
    }
    columns.cell(ui, |ui| {
        let kind = FORM.field("type");
        edited = kind.and_then(|kind| edit(ui, lists, declared, kind, format!("Type of {name}")));
    });
    columns.cell(ui, |ui| {
        // The game has no entities of its own to begin as.
        if declarer == Declarer::Game && declared.kind == VariableType::Entity {
            lists.scene = None;
        }
        let first = first_value_field(declared);
        let new = first.and_then(|field| edit(ui, lists, declared, field, format!("First value of {name}")));
        edited = new.or(edited.take());
    });
    if let Some(new) = edited {
        cx.edit(move |editor| variables::preview(editor, declarer, index, new));
        cx.editing(ui, format!("Change {name}"));
    }
    if ui.add(IconButton::new(ICON_CLOSE, &format!("Remove {name}"))).clicked() {
        cx.edit(move |editor| editor.submit(variables::remove(editor, declarer, index)));
    }
    if declarer == Declarer::Game {
        let lasts = editor.document().settings().lasting.contains(name);
        let label = format!("{name} is lasting");
        let tip = "Lasting: it outlives a game, as a high score does";
        if ui
            .add(IconButton::new(ICON_SAVE, &label).tip(tip.into()).on(lasts))
            .clicked()
        {
            let name = name.clone();
            cx.edit(move |editor| editor.submit(variables::set_lasting(editor, &name, !lasts)));
        }
    }
}

fn described(cx: &Cx, value: &Variable) -> String {
    match value {
        Variable::Entity { id } => {
            let entity = cx.editor.scene().and_then(|scene| scene.get(*id));
            entity.map_or("(gone)".into(), |entity| entity.name.clone())
        }
        Variable::List(items) => {
            let items: Vec<String> = items.iter().take(20).map(|item| described(cx, item)).collect();
            format!("[{}]", items.join(", "))
        }
        _ => value.to_string().chars().take(200).collect(),
    }
}

/// Its value in the game that plays, which can be changed there.
fn present_value(ui: &mut Ui, cx: &mut Cx, columns: Columns, entity: Option<Id>, name: &str) {
    let Some(play) = cx.editor.playing() else { return };
    let game = play.runner.game();
    let value = match entity {
        Some(id) => game.entity_variables(id).remove(name),
        // One with a # has a row of its own for each player.
        None if name.ends_with('#') => None,
        None => game.variable(name),
    };
    let Some(value) = value else { return };
    let held = Declaration::new(name, &value);
    let Some(field) = variables::literal(&value).and(first_value_field(&held)) else {
        return columns.label(ui, &described(cx, &value), colors(ui).text);
    };
    let lists = form_cx(cx);
    if let Some(new) = columns.cell(ui, |ui| edit(ui, lists, &held, field, format!("Value of {name}"))) {
        cx.edit(move |editor| variables::set_in_game(editor, entity, &new.name, &new.first_value()));
    }
}
