//! The list that offers names at the cursor of a script.

use crate::context::Cx;
use crate::theme;
use crate::widgets;
use backlot_document::{AssetPath, VariableReader};
use backlot_model::language::{self, Completion, Surroundings};
use egui::{Align2, Key, Modifiers, Rect, Ui};

/// While it is open.
pub struct Suggestions {
    /// The byte that the cursor was at as it was made.
    pub cursor: usize,
    /// All that came before that.
    before: String,
    completion: Completion,
    /// The one that the arrows have gone to.
    chosen: Option<usize>,
    rect: Rect,
}

impl Suggestions {
    /// `None` if there is nothing to offer. Unless it `is_asked_for`, that is so until a name has been begun.
    pub fn at(ui: &Ui, cx: &Cx, script: &AssetPath, text: &str, cursor: usize, is_asked_for: bool) -> Option<Self> {
        let before = &text[..cursor];
        let has_begun = before.ends_with(|last: char| last.is_alphanumeric() || last == '_')
            || [".", "::", "(\"", "import \""]
                .iter()
                .any(|lead| before.ends_with(lead));
        if !(is_asked_for || has_begun) {
            return None;
        }
        let scene = cx.editor.scene();
        let has_script = |entity: &&backlot_document::Entity| entity.component(script.as_str()).is_some();
        let all = scene
            .into_iter()
            .flat_map(|scene| scene.entities())
            .map(|entity| &**entity);
        let selected = cx.editor.selected().map(|entity| &**entity);
        let around = Surroundings {
            document: cx.editor.document(),
            names: &widgets::variable_names(ui.ctx()),
            reader: VariableReader {
                scene,
                entity: selected.chain(all).find(has_script),
            },
            locals: &[],
            is_a_script: true,
        };
        let completion = language::complete_in_script(text, cursor, around);
        let typed = &before[completion.start..];
        if completion.suggestions.iter().all(|one| one.before == typed) {
            return None;
        }
        Some(Self {
            cursor,
            before: before.into(),
            completion,
            chosen: None,
            rect: Rect::NOTHING,
        })
    }

    pub fn is_for(&self, text: &str) -> bool {
        text.starts_with(&self.before)
    }

    /// A click in it takes the keyboard from the text for a moment.
    pub fn is_clicked(&self, ui: &Ui) -> bool {
        ui.input(|input| {
            let pointer = &input.pointer;
            let is_clicking = pointer.any_down() || pointer.any_released();
            is_clicking && pointer.interact_pos().is_some_and(|at| self.rect.contains(at))
        })
    }

    /// Takes the keys that are meant for it. Returns the suggestion that they accept.
    pub fn read_keys(&mut self, ui: &Ui) -> Option<usize> {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let count = self.completion.suggestions.len();
        for (key, step) in [(Key::ArrowDown, 1), (Key::ArrowUp, count - 1)] {
            if pressed(key) {
                self.chosen = Some((self.chosen.unwrap_or(0) + step) % count);
            }
        }
        // After a whole name, or before any, Enter begins a line.
        let typed = &self.before[self.completion.start..];
        let takes_enter = self.chosen.is_some() || !(typed.is_empty() || self.completion.suggestions[0].label == typed);
        (pressed(Key::Tab) || (takes_enter && pressed(Key::Enter))).then(|| self.chosen.unwrap_or(0))
    }

    /// Returns the byte that the cursor is at then.
    pub fn accept(&self, index: usize, text: &mut String) -> usize {
        self.completion
            .accept(&self.completion.suggestions[index], text, self.cursor)
    }

    /// `caret` is where the cursor is drawn. Returns the suggestion that was clicked.
    pub fn show(&mut self, ui: &Ui, caret: Rect) -> Option<usize> {
        let is_below = caret.bottom() + 11.0 * theme::ROW < ui.ctx().content_rect().bottom();
        let (pivot, at) = if is_below {
            (Align2::LEFT_TOP, caret.expand(2.0).left_bottom())
        } else {
            (Align2::LEFT_BOTTOM, caret.expand(2.0).left_top())
        };
        let area = egui::Area::new(egui::Id::unique("suggestions"))
            .order(egui::Order::Foreground)
            .pivot(pivot)
            .fixed_pos(at);
        let list = |ui: &mut Ui| widgets::suggestion_list(ui, &self.completion, self.chosen.or(Some(0)), false);
        let shown = area.show(ui.ctx(), |ui| egui::Frame::popup(ui.style()).show(ui, list).inner);
        self.rect = shown.response.rect;
        shown.inner
    }
}
