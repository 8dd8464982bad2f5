//! The bar that finds and replaces in the open text.

use crate::theme;
use crate::theme::icons::{
    ICON_CLOSE, ICON_FIND_REPLACE, ICON_KEYBOARD_ARROW_DOWN, ICON_KEYBOARD_ARROW_UP, ICON_MATCH_CASE,
};
use crate::widgets::{self, IconButton};
use egui::{Key, Ui};
use std::ops::Range;

#[derive(Default)]
pub struct Find {
    pub is_open: bool,
    wanted: String,
    replacement: String,
    replaces: bool,
    matches_case: bool,
    /// The match that is shown is the first from this byte on.
    from: usize,
    takes_keyboard: bool,
    /// Whether one of its fields had the keyboard in the last frame.
    pub has_focus: bool,
}

/// What the bar has found or done in a frame. Ranges are in bytes.
#[derive(Default)]
pub struct Found {
    pub matches: Vec<Range<usize>>,
    pub current: Option<Range<usize>>,
    /// Whether the current one is to be selected, and scrolled to.
    pub has_moved: bool,
    pub has_closed: bool,
    pub new_text: Option<String>,
}

impl Find {
    /// It looks for what is selected, if that is within one line.
    pub fn open(&mut self, replaces: bool, text: &str, selection: Range<usize>) {
        let selected = text.get(selection.clone()).unwrap_or_default();
        if !selected.is_empty() && !selected.contains('\n') {
            selected.clone_into(&mut self.wanted);
        }
        self.from = selection.start;
        self.is_open = true;
        self.replaces = replaces;
        self.takes_keyboard = true;
    }

    /// The length of the match that a text begins with.
    fn match_at(&self, text: &str) -> Option<usize> {
        let mut letters = text.chars();
        for wanted in self.wanted.chars() {
            let letter = letters.next()?;
            if letter != wanted && (self.matches_case || letter.to_lowercase().ne(wanted.to_lowercase())) {
                return None;
            }
        }
        Some(text.len() - letters.as_str().len())
    }

    fn matches_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut matches: Vec<Range<usize>> = Vec::new();
        if self.wanted.is_empty() {
            return matches;
        }
        for (start, _) in text.char_indices() {
            if matches.last().is_none_or(|last| last.end <= start) {
                matches.extend(self.match_at(&text[start..]).map(|length| start..start + length));
            }
        }
        matches
    }

    fn index_in(&self, matches: &[Range<usize>]) -> usize {
        matches.iter().position(|found| found.start >= self.from).unwrap_or(0)
    }

    pub fn show(&mut self, ui: &mut Ui, text: &str) -> Found {
        let mut found = Found::default();
        let had_focus = std::mem::take(&mut self.has_focus);
        if !self.is_open {
            return found;
        }
        found.matches = self.matches_in(text);
        found.has_closed = had_focus && ui.input(|input| input.key_pressed(Key::Escape));
        widgets::strip(ui, |ui| {
            widgets::from_right(ui, theme::ROW, |ui| self.find_row(ui, text, &mut found));
        });
        found.current = found.matches.get(self.index_in(&found.matches)).cloned();
        if self.replaces {
            widgets::strip(ui, |ui| {
                widgets::from_right(ui, theme::ROW, |ui| self.replace_row(ui, text, &mut found));
            });
        }
        widgets::rule(ui);
        self.is_open = !found.has_closed;
        found
    }

    fn find_row(&mut self, ui: &mut Ui, text: &str, found: &mut Found) {
        ui.spacing_mut().item_spacing.x = 2.0;
        found.has_closed |= ui.add(IconButton::new(ICON_CLOSE, "Close the search")).clicked();
        self.replaces ^= ui
            .add(IconButton::new(ICON_FIND_REPLACE, "Show Replace").on(self.replaces))
            .clicked();
        let case = ui.add(IconButton::new(ICON_MATCH_CASE, "Match the letter case").on(self.matches_case));
        self.matches_case ^= case.clicked();
        let mut goes_on = ui
            .add(IconButton::new(ICON_KEYBOARD_ARROW_DOWN, "Next match"))
            .clicked();
        let mut goes_back = ui
            .add(IconButton::new(ICON_KEYBOARD_ARROW_UP, "Previous match"))
            .clicked();
        let count = match found.matches.len() {
            0 if self.wanted.is_empty() => String::new(),
            0 => "No match".into(),
            count => format!("{} of {count}", self.index_in(&found.matches) + 1),
        };
        ui.add_sized(
            [72.0, theme::ROW],
            egui::Label::new(egui::RichText::new(count).weak()).truncate(),
        );

        let field = widgets::text(ui, &mut self.wanted, "Find", "Find");
        if std::mem::take(&mut self.takes_keyboard) {
            widgets::focus_all(&field, &self.wanted);
        }
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            goes_back = ui.input(|input| input.modifiers.shift);
            goes_on = !goes_back;
            field.request_focus();
        }
        self.has_focus |= field.has_focus();
        if field.changed() || case.clicked() {
            found.matches = self.matches_in(text);
            found.has_moved = true;
        }
        if let count @ 1.. = found.matches.len()
            && (goes_on || goes_back)
        {
            let next = self.index_in(&found.matches) + if goes_on { 1 } else { count - 1 };
            self.from = found.matches[next % count].start;
            found.has_moved = true;
        }
        if found.has_moved {
            ui.ctx().request_repaint();
        }
    }

    fn replace_row(&mut self, ui: &mut Ui, text: &str, found: &mut Found) {
        let mut button = |label| {
            ui.add_enabled(found.current.is_some(), egui::Button::new(label))
                .clicked()
        };
        let replaces_all = button("Replace all");
        let mut replaces_one = button("Replace");
        let field = widgets::text(ui, &mut self.replacement, "Replace with", "Replace with");
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            replaces_one = true;
            field.request_focus();
        }
        self.has_focus |= field.has_focus();
        let replaced = match &found.current {
            Some(_) if replaces_all => &found.matches[..],
            Some(current) if replaces_one => std::slice::from_ref(current),
            _ => return,
        };
        let mut new = String::new();
        let mut done = 0;
        for range in replaced {
            new += &text[done..range.start];
            new += &self.replacement;
            done = range.end;
        }
        self.from = new.len();
        found.new_text = Some(new + &text[done..]);
    }
}
