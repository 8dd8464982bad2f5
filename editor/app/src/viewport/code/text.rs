//! The text itself, with its gutter and its marks.

use super::find::Found;
use super::highlight;
use super::suggestions::Suggestions;
use crate::context::Cx;
use crate::theme::{self, colors};
use crate::widgets;
use backlot_document::{AssetKind, AssetPath};
use backlot_model::play::debugging;
use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditOutput;
use egui::{Align2, EventFilter, Key, Modifiers, Rect, Role, Sense, Shape, TextEdit, Ui, pos2, vec2};
use std::ops::Range;

const GUTTER: f32 = 54.0;
/// Between the gutter and the text.
const INSET: f32 = 10.0;
const DOT: f32 = 4.5;

/// What is shown, and what is to be pointed out in it.
pub struct Marks<'a> {
    pub path: &'a AssetPath,
    pub kind: AssetKind,
    pub faulty: Option<usize>,
    /// The line at which a breakpoint has halted the game.
    pub halted: Option<usize>,
    pub found: &'a Found,
}

#[derive(Default)]
pub struct TextView {
    /// In bytes.
    selection: Range<usize>,
    /// What is to be selected and scrolled to, and whether the text then takes the keyboard.
    jump: Option<(Range<usize>, bool)>,
    suggestions: Option<Suggestions>,
}

fn byte_at(text: &str, characters: usize) -> usize {
    text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at)
}

fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(byte)].chars().count())
}

fn caret(output: &TextEditOutput, cursor: CCursor) -> Rect {
    output
        .galley
        .pos_from_cursor(cursor)
        .translate(output.galley_pos.to_vec2())
}

fn select(ui: &Ui, id: egui::Id, text: &str, bytes: &Range<usize>) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    let range = CCursorRange::two(cursor_at(text, bytes.start), cursor_at(text, bytes.end));
    state.cursor.set_char_range(Some(range));
    state.store(ui.ctx(), id);
}

impl TextView {
    /// In bytes. The text may have changed since it was last shown.
    pub fn selection(&self, text: &str) -> Range<usize> {
        text.floor_char_boundary(self.selection.start)..text.floor_char_boundary(self.selection.end)
    }

    pub fn go_to(&mut self, bytes: Range<usize>, takes_keyboard: bool) {
        self.jump = Some((bytes, takes_keyboard));
    }

    pub fn is_suggesting(&self) -> bool {
        self.suggestions.is_some()
    }

    /// Returns whether the text was changed.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx, text: &mut String, marks: &Marks, room: egui::Vec2) -> bool {
        // They are of no use for a text that something else has changed.
        self.suggestions.take_if(|list| !list.is_for(text));
        let id = ui.scope_id().with("code");
        let behind = ui.painter().add(Shape::Noop);
        let is_code = marks.kind.is_code();
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let is_asked = has_focus && ui.input_mut(|input| input.consume_key(Modifiers::CTRL, Key::Space));
        let mut is_completed = has_focus && self.read_keys(ui, id, text);
        if has_focus && is_code {
            indent(ui, id, text);
            type_over_closings(ui, text, &self.selection(text));
        }
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _| {
            ui.painter().layout_job(highlight::job(ui, text.as_str(), marks.kind))
        };
        let margin = egui::Margin {
            left: GUTTER as i8,
            top: 6,
            right: 12,
            bottom: 6,
        };
        let keys = EventFilter {
            tab: true,
            horizontal_arrows: true,
            vertical_arrows: true,
            escape: self.is_suggesting(),
        };
        let edit = TextEdit::multiline(text)
            .id(id)
            .code_editor()
            .event_filter(keys)
            .frame(egui::Frame::NONE.inner_margin(margin))
            .layouter(&mut layouter);
        let output = edit.desired_width(f32::INFINITY).min_size(room).show(ui);
        widgets::relabel(&output.response, "Code");
        if let Some(range) = output.cursor_range.map(|range| range.as_sorted_char_range()) {
            self.selection = byte_at(text, range.start.into())..byte_at(text, range.end.into());
        }
        let mut shapes = lines(ui, cx, &output, marks);
        shapes.extend(matches(ui, &output, text, marks.found));
        ui.painter().set(behind, shapes);
        if marks.kind == AssetKind::Script {
            self.gutter(ui, cx, &output, text, marks.path);
            let is_typed = output.response.changed()
                && (self.is_suggesting() || ui.input(|input| input.events.iter().any(is_a_letter)));
            if (is_typed || is_completed || is_asked) && self.selection.is_empty() {
                self.suggestions = Suggestions::at(ui, cx, marks.path, text, self.selection.start, is_asked);
                // A name that has just been taken is whole, unless it ends with a dot or the like.
                if is_completed && text[..self.selection.start].ends_with(|last: char| last.is_alphanumeric()) {
                    self.suggestions = None;
                }
            }
            is_completed |= self.suggest(ui, &output, text);
        }
        if let Some((bytes, takes_keyboard)) = self.jump.take() {
            select(ui, id, text, &bytes);
            if takes_keyboard {
                output.response.request_focus();
            }
            let place = caret(&output, cursor_at(text, bytes.start)).expand2(vec2(GUTTER, 0.0));
            if !ui.clip_rect().contains_rect(place.expand2(vec2(-1.0, theme::GAP))) {
                ui.scroll_to_rect(place, Some(egui::Align::Center));
            }
            self.selection = bytes;
        }
        output.response.changed() || is_completed
    }

    /// Those that are meant for the suggestions. Returns whether one of those was taken.
    fn read_keys(&mut self, ui: &Ui, id: egui::Id, text: &mut String) -> bool {
        let Some(list) = &mut self.suggestions else {
            return false;
        };
        if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            self.suggestions = None;
            return false;
        }
        let Some(index) = list.read_keys(ui) else {
            return false;
        };
        let cursor = list.accept(index, text);
        select(ui, id, text, &(cursor..cursor));
        true
    }

    /// Shows them for as long as the cursor stays. Returns whether one was clicked.
    fn suggest(&mut self, ui: &Ui, output: &TextEditOutput, text: &mut String) -> bool {
        let is_kept = |list: &Suggestions| {
            self.selection == (list.cursor..list.cursor) && (output.response.has_focus() || list.is_clicked(ui))
        };
        let Some(mut list) = self.suggestions.take().filter(is_kept) else {
            return false;
        };
        let Some(index) = list.show(ui, caret(output, cursor_at(text, list.cursor))) else {
            if list.is_clicked(ui) {
                output.response.request_focus();
            }
            self.suggestions = Some(list);
            return false;
        };
        let cursor = list.accept(index, text);
        self.go_to(cursor..cursor, true);
        true
    }

    /// A click sets or removes a breakpoint. The keyboard does that for the cursor's line.
    fn gutter(&self, ui: &Ui, cx: &mut Cx, output: &TextEditOutput, text: &str, script: &AssetPath) {
        let corner = output.galley_pos - vec2(GUTTER, 0.0);
        let rect = Rect::from_min_size(corner, vec2(GUTTER - INSET / 2.0, output.galley.size().y));
        let response = ui.interact(rect, output.response.id.with("gutter"), Sense::click());
        let response =
            widgets::named(response, Role::Button, "Breakpoints").on_hover_cursor(egui::CursorIcon::PointingHand);
        let pointed = response.hover_pos().and_then(|at| {
            let mut rows = output.galley.rows.iter().zip(1..);
            rows.find(|(row, _)| at.y < corner.y + row.rect().bottom())
        });
        if let Some((row, _)) = pointed {
            let centre = corner + vec2(2.0 * DOT, row.rect().center().y);
            ui.painter()
                .circle_filled(centre, DOT, colors(ui).error.gamma_multiply(0.4));
            cx.hint(["Click: set or remove a breakpoint"]);
        }
        if response.clicked() {
            let line = pointed.map_or_else(|| self.line(text), |(_, line)| line);
            let script = script.clone();
            cx.edit(move |editor| debugging::toggle_breakpoint(editor, &script, line));
        }
    }

    /// The one that the cursor is on.
    pub fn line(&self, text: &str) -> usize {
        text[..self.selection(text).start].matches('\n').count() + 1
    }
}

/// One key's worth of text.
fn is_a_letter(event: &egui::Event) -> bool {
    matches!(event, egui::Event::Text(text) if !text.trim().is_empty())
}

/// Draws the numbers and the breakpoints. Returns what goes behind the text.
fn lines(ui: &Ui, cx: &Cx, output: &TextEditOutput, marks: &Marks) -> Vec<Shape> {
    let colors = colors(ui);
    let breakpoints = debugging::breakpoints(cx.editor, marks.path);
    let left = output.galley_pos.x;
    let mut behind = Vec::new();
    for (line, row) in (1..).zip(&output.galley.rows) {
        let row = row.rect().translate(output.galley_pos.to_vec2());
        let whole = Rect::from_x_y_ranges(ui.clip_rect().x_range(), row.y_range());
        if !ui.is_rect_visible(whole) {
            continue;
        }
        let marked = [(marks.halted, colors.accent_text), (marks.faulty, colors.error)];
        let ink = marked.into_iter().find(|(at, _)| *at == Some(line)).map(|(_, ink)| ink);
        behind.extend(ink.map(|ink| Shape::rect_filled(whole, 0, ink.gamma_multiply(0.22))));
        ui.painter().text(
            pos2(left - INSET, row.top()),
            Align2::RIGHT_TOP,
            line.to_string(),
            theme::code_font(),
            ink.unwrap_or(colors.dim.gamma_multiply(0.6)),
        );
        if breakpoints.contains(&line) {
            let centre = pos2(left - GUTTER + 2.0 * DOT, row.center().y);
            ui.painter().circle_filled(centre, DOT, colors.error);
        }
    }
    behind
}

/// What goes behind those that are in view.
fn matches(ui: &Ui, output: &TextEditOutput, text: &str, found: &Found) -> Vec<Shape> {
    if found.matches.is_empty() {
        return Vec::new();
    }
    let view = ui.clip_rect().expand(theme::ROW);
    let [first, last] = [view.min, view.max].map(|corner| {
        byte_at(
            text,
            output.galley.cursor_from_pos(corner - output.galley_pos).index.into(),
        )
    });
    let in_view = found
        .matches
        .iter()
        .filter(|bytes| (first..=last).contains(&bytes.start));
    let patch = |bytes: &Range<usize>| {
        let rect = caret(output, cursor_at(text, bytes.start)).union(caret(output, cursor_at(text, bytes.end)));
        let strength = if found.current.as_ref() == Some(bytes) {
            0.5
        } else {
            0.18
        };
        Shape::rect_filled(rect, 2, colors(ui).accent.gamma_multiply(strength))
    };
    in_view.map(patch).collect()
}

/// A suggestion brings its closing quote and bracket. Typing those again steps over them.
fn type_over_closings(ui: &Ui, text: &str, selection: &Range<usize>) {
    if !selection.is_empty() {
        return;
    }
    let start = text[..selection.start].rfind('\n').map_or(0, |at| at + 1);
    let mut line = text[start..].lines().next().unwrap_or_default().to_owned();
    let mut cursor = (selection.start - start).min(line.len());
    ui.input_mut(|input| {
        for event in &mut input.events {
            let egui::Event::Text(typed) = event else { continue };
            let count = |mark: char| line.matches(mark).count();
            let is_spare = match typed.as_str() {
                "\"" => count('"').is_multiple_of(2) && !line[..cursor].matches('"').count().is_multiple_of(2),
                ")" => count('(') == count(')'),
                _ => false,
            };
            let length = typed.len();
            if is_spare && line[cursor..].starts_with(typed.as_str()) {
                *event = egui::Event::Key {
                    key: Key::ArrowRight,
                    physical_key: None,
                    pressed: true,
                    repeat: false,
                    modifiers: Modifiers::NONE,
                };
            } else {
                line.insert_str(cursor, typed);
            }
            cursor += length;
        }
    });
}

/// Makes Tab four spaces, and Enter keep the indent of its line, with more after an opening brace.
fn indent(ui: &Ui, id: egui::Id, text: &str) {
    let cursor = TextEdit::load_state(ui.ctx(), id).and_then(|state| state.cursor.char_range());
    let before: String = text
        .chars()
        .take(cursor.map_or(0, |range| range.primary.index.into()))
        .collect();
    let line = before.rsplit('\n').next().unwrap_or_default();
    let depth = line.len() - line.trim_start_matches(' ').len() + if line.trim_end().ends_with('{') { 4 } else { 0 };
    ui.input_mut(|input| {
        for event in std::mem::take(&mut input.events) {
            match event {
                egui::Event::Key {
                    key: egui::Key::Tab,
                    pressed: true,
                    modifiers,
                    ..
                } if modifiers.is_none() => input.events.push(egui::Event::Text("    ".into())),
                egui::Event::Key {
                    key: egui::Key::Enter,
                    pressed: true,
                    ..
                } if depth > 0 => input.events.extend([event, egui::Event::Text(" ".repeat(depth))]),
                event => input.events.push(event),
            }
        }
    });
}
