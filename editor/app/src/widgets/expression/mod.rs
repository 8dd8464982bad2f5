//! The field in which an expression is typed, or put together by clicking.

mod picker;

pub use picker::suggestion_list;

use super::{FormCx, focus_on, relabel};
use crate::theme::{self, colors};
use backlot_document::{VariableNames, VariableReader};
use backlot_model::language::{self, Completion, Surroundings};
use egui::{Align2, Context, Id, Key, Modifiers, Rect, TextEdit, Ui, vec2};
use picker::Picked;
use std::sync::Arc;

/// Gives all fields the variables that the last check of the project has found.
pub fn set_variable_names(ctx: &Context, names: VariableNames) {
    ctx.data_mut(|data| data.insert_temp(Id::unique("variable names"), Arc::new(names)));
}

pub fn variable_names(ctx: &Context) -> Arc<VariableNames> {
    ctx.data(|data| data.get_temp(Id::unique("variable names")))
        .unwrap_or_default()
}

/// The next field with this name that is drawn takes the keyboard, with all its text selected.
pub(super) fn focus_next(ui: &Ui, name: &str) {
    ui.data_mut(|data| data.insert_temp(ui.scope_id().with(("focus", name)), true));
}

/// What is remembered of a field while its list is open.
#[derive(Clone, Copy)]
struct Open {
    /// In characters.
    selection: (usize, usize),
    /// The suggestion that the arrows have gone to.
    chosen: Option<usize>,
    list: Rect,
    /// Whether the list was being clicked in the last frame, which leaves the field without the keyboard.
    is_held: bool,
}

fn byte_at(text: &str, characters: usize) -> usize {
    text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at)
}

fn is_clicking_in(ui: &Ui, rect: Rect) -> bool {
    ui.input(|input| {
        let pointer = &input.pointer;
        let is_clicking = pointer.any_down() || pointer.any_released();
        is_clicking && pointer.interact_pos().is_some_and(|at| rect.contains(at))
    })
}

/// Takes the keys that are meant for the list. Returns the suggestion that they accept.
fn read_keys(ui: &Ui, open: &mut Open, completion: &Completion, typed: &str) -> Option<usize> {
    let last = completion.suggestions.len().checked_sub(1)?;
    let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let best = if typed.is_empty() { None } else { Some(0) };
    if pressed(Key::ArrowDown) {
        open.chosen = Some(open.chosen.or(best).map_or(0, |chosen| chosen + 1).min(last));
    }
    if pressed(Key::ArrowUp) {
        open.chosen = open.chosen.map(|chosen| chosen.saturating_sub(1));
    }
    let chosen = open.chosen.or(best)?.min(last);
    // After a whole name, Enter ends the typing.
    let is_whole = completion.suggestions[chosen].label == typed;
    (pressed(Key::Tab) || (!is_whole && pressed(Key::Enter))).then_some(chosen)
}

/// Returns where the cursor is afterwards, in characters.
fn put_in(text: &mut String, selection: (usize, usize), picked: Picked, completion: &Completion) -> usize {
    let [from, to] = [selection.0, selection.1].map(|at| byte_at(text, at));
    let cursor = match picked {
        Picked::Suggestion(index) => {
            text.replace_range(from..to, "");
            completion.accept(&completion.suggestions[index], text, from)
        }
        // A function comes with its closing bracket.
        Picked::Mark(")") if text[to..].starts_with(')') => to + 1,
        Picked::Mark(mark) => {
            // An operator goes after what is selected, and anything else in its place.
            let start = if mark.ends_with(' ') { to } else { from };
            text.replace_range(start..to, mark);
            start + mark.len()
        }
        Picked::Erase => {
            let last = text[..to].chars().next_back().map_or(0, char::len_utf8);
            let start = from.min(to - last);
            text.replace_range(start..to, "");
            start
        }
    };
    text[..cursor].chars().count()
}

/// Fills the row. While it has the keyboard, a list under it offers what can be put in, and says what is wrong. Returns
/// whether the text has changed.
pub fn expression(ui: &mut Ui, cx: FormCx, text: &mut String, name: &str) -> bool {
    let names = variable_names(ui.ctx());
    let around = Surroundings {
        document: cx.document,
        names: &names,
        reader: VariableReader {
            scene: cx.scene,
            entity: cx
                .scene
                .zip(cx.entity)
                .and_then(|(scene, id)| scene.get(id))
                .map(|entity| &**entity),
        },
        locals: cx.locals,
        is_a_script: false,
    };
    let id = ui.scope_id().with(("expression", name));
    let is_wanted = ui.data_mut(|data| data.remove_temp::<bool>(ui.scope_id().with(("focus", name))));
    let before = text.clone();
    let mut open: Option<Open> = ui.data(|data| data.get_temp(id));
    if open.is_some_and(|open| open.is_held) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let mut cursor = None;
    let mut is_completing = false;
    if let Some(open) = &mut open
        && ui.memory(|memory| memory.has_focus(id))
    {
        let at = byte_at(text, open.selection.0);
        let completion = language::complete(&text[..at], around);
        is_completing = !completion.suggestions.is_empty() && (completion.start < at || open.chosen.is_some());
        if let Some(index) = read_keys(ui, open, &completion, &text[completion.start..at]) {
            cursor = Some(put_in(text, open.selection, Picked::Suggestion(index), &completion));
        }
    }

    let show = |ui: &mut Ui| {
        let edit = TextEdit::singleline(text)
            .id(id)
            .font(theme::code_font())
            .hint_text("An expression")
            .lock_focus(is_completing)
            .margin(vec2(8.0, 3.0))
            .align(Align2::LEFT_CENTER);
        let field = ui.add_sized(vec2(ui.available_width(), theme::ROW), edit);
        relabel(&field, name);
        let fault = language::fault_in(text, around);
        if fault.is_some() {
            let stroke = (1.0, colors(ui).error);
            ui.painter()
                .rect_stroke(field.rect, theme::RADIUS, stroke, egui::StrokeKind::Inside);
        }
        if is_wanted.is_some() {
            super::focus_all(&field, text);
        }
        // A click in the list takes the keyboard from the field for a moment.
        let is_held = open.is_some_and(|open| is_clicking_in(ui, open.list));
        if !field.has_focus() && !is_held {
            ui.data_mut(|data| data.remove::<Open>(id));
            if !text.is_empty() {
                field.on_hover_text(fault.as_ref().unwrap_or(text));
            }
            return;
        }
        let range = TextEdit::load_state(ui.ctx(), id).and_then(|state| state.cursor.char_range());
        let selection = match (cursor, range.map(|range| range.as_sorted_char_range()), open) {
            (Some(at), ..) => (at, at),
            (_, _, Some(open)) if is_held => open.selection,
            (_, Some(range), _) => (range.start.into(), range.end.into()),
            _ => (text.chars().count(), text.chars().count()),
        };
        let chosen = open
            .filter(|open| open.selection == selection)
            .and_then(|open| open.chosen);
        let at = byte_at(text, selection.0);
        let completion = language::complete(&text[..at], around);
        let shown = chosen.or((completion.start < at).then_some(0));
        let (list, picked) = picker::show(ui, &field, &completion, shown, fault.as_deref());
        let cursor = picked
            .map(|picked| put_in(text, selection, picked, &completion))
            .or(cursor);
        let selection = cursor.map_or(selection, |at| (at, at));
        if cursor.is_some() || is_held {
            focus_on(&field, selection.0..selection.1);
            ui.ctx().request_repaint();
        }
        let chosen = if cursor.is_some() { None } else { chosen };
        ui.data_mut(|data| {
            data.insert_temp(
                id,
                Open {
                    selection,
                    chosen,
                    list,
                    is_held,
                },
            )
        });
    };
    ui.vertical(show);
    *text != before
}
